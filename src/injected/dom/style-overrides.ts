export { innerTexts } from "./visible-text.ts";
