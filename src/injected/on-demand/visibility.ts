export { isOver } from "./modal.ts";
export { meets } from "../../core/shared/geometry.ts";
export { isDrawn } from "../dom/visibility.ts";
export { isDecoration } from "./letters.ts";
export { drawnChildren } from "../dom/visibility.ts";
