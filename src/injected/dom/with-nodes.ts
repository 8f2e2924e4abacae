export type { WithNodes } from "./registry.ts";
export { withNodes } from "./registry.ts";
