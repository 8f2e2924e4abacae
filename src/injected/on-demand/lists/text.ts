import { withoutPasswords } from "../../../core/addresses.ts";
import { normalize } from "../../../core/text.ts";
import { withoutGlyphs } from "../../aria/icons.ts";
import { holdsCredential } from "../../dom/credentials.ts";
import { checkedState, isNativeToggle, isTextField } from "../../dom/states.ts";
import { attribute, isElement } from "../../dom/tree.ts";
import { drawnChildren, isDrawn, isVisible } from "../../dom/visibility.ts";
import { isMasked } from "../../dom/visible-text.ts";
import { formulaOf } from "../formulas.ts";
import { edgesOf, isStruck } from "../inline-marks.ts";
import { isDecoration } from "../letters.ts";
import { ratingOf } from "../rating.ts";

export interface Link {
  name: string;
  href: string;
}

/** What is met on the way through a row's text. */
export interface Findings {
  /** The texts that are struck through. */
  struck: string[];
  links: Link[];
  datetime?: string;
}

export const CONTROLS =
  "a,button,input:is([type=button],[type=submit],[type=image]),[role=button],[role=link],[onclick]";
export const WORDLESS_CONTENT = "img,svg,picture,video,canvas,iframe,input,textarea,select,button,a[href]";

export function hasText({ textContent }: Element): boolean {
  return textContent.trim() !== "";
}

export function textLength(elements: Element[]): number {
  return elements.reduce((sum, { textContent }) => sum + normalize(textContent).length, 0);
}

/** The label of an icon, a picture or a count. */
export function labelOf(element: Element): string {
  const drawnTitle = element.localName === "svg" ? element.querySelector(":scope>title")?.textContent : undefined;
  return normalize(
    attribute(element, "aria-label") ?? attribute(element, "alt") ?? attribute(element, "title") ?? drawnTitle ?? "",
  );
}

const TOGGLES = "input[type=checkbox],input[type=radio],[role=checkbox],[role=switch],[role=radio]";
const STATEFUL = `${TOGGLES},input,select,textarea,meter,progress,[aria-valuenow]`;

/** The state of a box, a switch, a field or a rating. */
export function controlText(element: Element): string | undefined {
  const state = element.matches(STATEFUL) ? statedValue(element) : undefined;
  if (state !== undefined) return state;
  const rating = ratingOf(element);
  return rating && /\d/.test(labelOf(element)) ? labelOf(element) : rating;
}

function statedValue(element: Element): string | undefined {
  // A switch may hold the words for both of its states.
  if (element.matches(TOGGLES) && (element.role === "switch" || !element.textContent.trim())) {
    const state = checkedState(element);
    if (state === "mixed") return "▣";
    return state ? "☑" : "☐";
  }
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (isTextField(element)) return holdsCredential(element) ? "" : element.value;
  if (element instanceof HTMLMeterElement || element instanceof HTMLProgressElement)
    return element.hasAttribute("value") ? `${element.value}/${element.max}` : undefined;
  const { ariaValueNow, ariaValueMax, ariaValueText } = element;
  if (ariaValueNow === null || /\d/.test(element.textContent)) return undefined;
  return ariaValueText ?? [ariaValueNow, ariaValueMax ?? []].flat().join("/");
}

/** A box that the page hides, and draws in its own way through the label. */
export function isRestyledToggle(element: Element): boolean {
  return isNativeToggle(element) && [...(element.labels ?? [])].some(isVisible);
}

function toLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => withoutGlyphs(normalize(line)))
    .filter(Boolean);
}

function addLink(element: Element, text: string, { links }: Findings): void {
  const href = element instanceof HTMLAnchorElement ? element.href : "";
  if (href && !/^(javascript|data):/.test(href))
    links.push({ name: toLines(text).join(" ") || labelOf(element), href: withoutPasswords(href) });
}

function piecesOf(element: Element, isRoot: boolean, found: Findings): string {
  const style = getComputedStyle(element);
  if (!isDrawn(element, style) && !isRestyledToggle(element)) return "";
  const value = formulaOf(element) ?? controlText(element);
  if (value !== undefined) {
    addLink(element, value, found);
    return ` ${value} `;
  }
  if (element.localName === "br") return "\n";
  if (element.hasAttributes() && !isRoot) {
    // A tree's items are rows of their own.
    if (element.role === "treeitem" || (isDecoration(element) && !labelOf(element))) return "";
    if (element.hasAttribute("datetime") && !element.matches("del,ins"))
      found.datetime ??= attribute(element, "datetime")!;
  }
  const isShown = style.visibility === "visible" && !isMasked(style);
  let text = "";
  for (const child of drawnChildren(element, style)) {
    if (isElement(child)) text += piecesOf(child, false, found);
    else if (isShown && child instanceof Text) text += child.data.replace(/\s+/g, " ");
  }
  addLink(element, text, found);
  if (isShown && !isRoot && !/[\p{L}\p{N}☑☐]/u.test(text) && labelOf(element)) text = ` ${labelOf(element)} `;
  if (isStruck(style) && text.trim()) found.struck.push(normalize(text));
  const { display } = style;
  if (display === "inline" || display === "contents") return edgesOf(element, style).join(text);
  return display.startsWith("inline") ? ` ${text} ` : `\n${text}\n`;
}

/** What an element shows, line by line, with labels in the place of icons. Unlike `innerText`, it needs no drawing. */
export function linesOf(element: Element, found: Findings = { struck: [], links: [] }): string[] {
  return toLines(piecesOf(element, true, found));
}
