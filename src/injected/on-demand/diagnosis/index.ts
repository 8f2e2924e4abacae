export { menusTo } from "./closed-menus.ts";
export { whatHides, whatReveals } from "./hidden-reason.ts";
export { locatorCandidates } from "./locator-candidates.ts";
export { closedBranches, isMostlyCanvas, nearMatches } from "./near-matches.ts";
