export { hasWholeWords } from "../text.ts";
