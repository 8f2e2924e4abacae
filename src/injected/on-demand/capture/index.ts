export { uncoveredBoxes } from "../modal.ts";
export { foldBack, unfold } from "./unfold.ts";
