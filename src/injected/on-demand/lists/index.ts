export { firstUsable } from "./controls.ts";
export { hasContainer, readPager } from "./pager.ts";
export { readRecords } from "./records.ts";
export { placeItems, scrollList, scrollStateIfUnchanged } from "./scan.ts";
