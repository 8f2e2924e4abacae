// The text that a person sees, and the parts from which the readers of whole pages put it together.
import { hasArea } from "../../core/shared/geometry.ts";
import { normalize, unescapeCss } from "../../core/text.ts";
import { slottedInto } from "./cache.ts";
import { generatedTextFilter } from "./generated-content.ts";
import { flatChildren, isElement } from "./tree.ts";
import { shownElements, showSkippedContent, textRect } from "./visibility.ts";

/** Words, and the signs that change a number or stand for a yes or a no. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%‰°+\-−±*★☆✓✔✅✗✘✕✖×❌☑☐☒]/u;

/** Its text is drawn as discs, as a password's is. */
export function isMasked(style: CSSStyleDeclaration): boolean {
  return style.getPropertyValue("-webkit-text-security") !== "none";
}

export function keepsSpaces(style: CSSStyleDeclaration): boolean {
  return /^(preserve|break-spaces)$/.test(style.getPropertyValue("white-space-collapse"));
}

export function isMonospace({ fontFamily }: CSSStyleDeclaration): boolean {
  return /mono|courier|consol|menlo/i.test(fontFamily);
}

export function* textNodesIn(root: Node): Generator<Text> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode as Text;
}

/** Where its texts with a letter or a digit are. */
export function wordRects(root: Node): IteratorObject<DOMRect> {
  return textNodesIn(root)
    .filter(({ data }) => /[\p{L}\p{N}]/u.test(data))
    .map(textRect);
}

/** Without the text of its child elements. A custom element also owns the text that it draws through a slot. */
export function ownText(element: Element): string {
  const slotted = element.shadowRoot ? [...element.childNodes].filter((node) => hasArea(textRect(node))) : [];
  return normalize(
    [...flatChildren(element), ...slotted].map((node) => (node instanceof Text ? node.data : "")).join(""),
  );
}

/** The elements that may have an `ownText`. A slot's counts once, for its custom element if that is among them. */
export function textHolders(root: Element): Element[] {
  const shown = shownElements(root);
  return shown.filter((each) => each.localName !== "slot" || !shown.includes((each.getRootNode() as ShadowRoot).host));
}

/** Without what is there only for screen readers. */
export function drawnText(element: Element): string {
  return normalize(textHolders(element).map(ownText).join(" "));
}

/** The text that CSS puts before or after an element. Undefined if it is more than plain strings, such as a counter. */
export function generatedText(element: Element, pseudo: "::before" | "::after"): string | undefined {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || content === "") return "";
  if (
    style.display === "none" ||
    (style.visibility !== getComputedStyle(element).visibility && style.visibility !== "visible")
  )
    return "";
  const strings = /"((?:\\.|[^"\\])*)"/gs;
  const withoutImages = content.replace(/url\("(?:\\.|[^"\\])*"\)/gs, "");
  if (/[^\s/]/.test(withoutImages.replace(strings, ""))) return undefined;
  // What follows a slash is the alternative text.
  const tokens = [...withoutImages.matchAll(/"((?:\\.|[^"\\])*)"|\//gs)].map((match) => match[1]);
  return unescapeCss(tokens.slice(tokens.indexOf(undefined) + 1).join(""));
}

/** Generated text as it joins its element's: not at all if it is hidden, and set apart unless it is inline. */
export function placeGenerated(element: Element, pseudo: "::before" | "::after", text: string | undefined): string {
  if (!text) return "";
  const { display, visibility } = getComputedStyle(element, pseudo);
  if (display === "none" || visibility !== "visible") return "";
  return display === "inline" ? text : ` ${text} `;
}

/** Gives the words that CSS puts around elements. Icons and ornaments are left out. */
export function generatedWords(): (element: Element, pseudo: "::before" | "::after") => string {
  const mayGenerateText = generatedTextFilter();
  return (element, pseudo) => {
    if (!mayGenerateText(element)) return "";
    const text = generatedText(element, pseudo) ?? "";
    return MEANINGFUL.test(text) ? placeGenerated(element, pseudo, text) : "";
  };
}

function ownInnerText(element: Element): string {
  return (element as HTMLElement).innerText ?? element.textContent;
}

/** The browser's `innerText` leaves out what a slot shows. */
function textThroughSlots(node: Node): string {
  if (!isElement(node)) return node instanceof Text ? node.data.replace(/\s+/g, " ") : "";
  const { display } = getComputedStyle(node);
  if (display === "none") return "";
  const hasSlots = node.localName === "slot" || node.querySelector("slot") !== null;
  const text = hasSlots ? flatChildren(node).map(textThroughSlots).join("") : ownInnerText(node);
  return /^(inline|contents|ruby)/.test(display) && node.localName !== "br" ? text : `\n${text}\n`;
}

function innerTextOf(element: Element): string {
  if (slottedInto(element).length === 0) return ownInnerText(element);
  const lines = textThroughSlots(element).split("\n");
  return lines
    .map((line) => line.replace(/ +/g, " ").trim())
    .filter(Boolean)
    .join("\n");
}

/** What an element shows, on one line. */
export function visibleText(element: Element): string {
  return normalize(innerTextOf(element));
}

/** What some elements show, line by line, and also where Chrome has put off drawing them. */
export function innerTexts(elements: Element[]): string[] {
  const undos = showSkippedContent(elements);
  const texts = elements.map(innerTextOf);
  for (const undo of undos) undo();
  return texts;
}
