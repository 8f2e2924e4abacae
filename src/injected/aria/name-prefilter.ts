// Rules out, cheaply, the elements that cannot have a name. It may keep too many, and must never drop a match:
// a name is some of the texts around an element, joined in some order, so the wanted name must be made of those.
import { normalize, textMatcher, type TextPattern } from "../../core/text.ts";
import type { DomCache } from "../dom/cache.ts";
import { MATCHES_NOTHING, selectorForGeneratedText } from "../dom/generated-content.ts";
import { isTextField } from "../dom/states.ts";
import { closedRoots, flatChildren, isElement, referencedElements, type Root, rootOf } from "../dom/tree.ts";
import { generatedText } from "../dom/visible-text.ts";
import { isCustomElement } from "./roles.ts";

const TEXT_ATTRIBUTES =
  /^(aria-(label|placeholder|valuetext|valuenow)|alt|title|placeholder|label|summary|xlink:title)$/;
/** The browser has words of its own for these, such as "Submit" or a list item's number. */
const WORDED_BY_BROWSER = /^(audio|video|details|object|embed|iframe|meter|progress|use|math|li|q)$/;
const WORDLESS_INPUTS = /^(text|search|email|url|tel|number|checkbox|radio|button|hidden)$/;
const REFERENCE_ATTRIBUTES = /^aria-(labell?edby|owns|activedescendant)$/;
const PLAIN_TAGS = /^(a|button|td|th|li|option|span|div|p|h\d)$/;
const MANY_CANDIDATES = 300;

/** Only letters and digits, in a form that `text-transform` cannot change. */
function fold(text: string): string {
  if (!/[^ -~\s]/.test(text)) return text.toLowerCase().replace(/[^a-z0-9]+/g, "");
  return text
    .toUpperCase()
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .toLowerCase()
    .replaceAll("ς", "σ");
}

/** Whether `wanted` can occur in some joining of `pieces`. */
function canBeJoined(wanted: string, pieces: string[]): boolean {
  if (wanted === "" || pieces.some((piece) => piece.includes(wanted))) return true;
  const reached = new Set<number>();
  for (let length = 1; length < wanted.length; length++) {
    const start = wanted.slice(0, length);
    if (!reached.has(length) && !pieces.some((piece) => piece.endsWith(start))) continue;
    for (const piece of pieces) {
      if (piece.startsWith(wanted.slice(length))) return true;
      if (wanted.startsWith(piece, length)) reached.add(length + piece.length);
    }
  }
  return false;
}

/** Keeps the candidates whose name might match. */
export function namePrefilter(
  cache: DomCache,
  scope: Root,
  pattern: TextPattern,
  candidates: number,
): (element: Element) => boolean {
  // Asking each element for its generated text costs more than reading the style sheets once.
  const generating = candidates > MANY_CANDIDATES ? selectorForGeneratedText() : "*";
  const hasShadowRoots = generating !== "*" && cache.meetsShadowRoots(scope);
  const mayGenerate = (element: Element): boolean =>
    generating === "*" ||
    (generating !== MATCHES_NOTHING && element.matches(generating)) ||
    (hasShadowRoots && (element.shadowRoot !== null || element.assignedSlot !== null || rootOf(element) !== document));

  /** Adds the texts that could be in the name, and says whether those are all of them. */
  function gather(element: Element, pieces: string[], visited: Set<Element>): boolean {
    if (visited.has(element)) return true;
    visited.add(element);
    const isContent = visited.size > 1;
    if (
      isCustomElement(element) ||
      closedRoots.has(element) ||
      (WORDED_BY_BROWSER.test(element.localName) && (isContent || element.localName !== "li"))
    ) {
      return false;
    }
    if (isTextField(element)) {
      const isWorded = element instanceof HTMLInputElement && !WORDLESS_INPUTS.test(element.type);
      if (isWorded && (isContent || /^(submit|reset|image|file)$/.test(element.type))) return false;
      pieces.push(element.value);
    }
    const related: Node[] = [...flatChildren(element), ...cache.labels(element)];
    for (const name of element.getAttributeNames()) {
      if (TEXT_ATTRIBUTES.test(name)) pieces.push(element.getAttribute(name)!);
      else if (REFERENCE_ATTRIBUTES.test(name)) related.push(...referencedElements(element, name));
      else if (name === "role" && isContent && /slider|spinbutton|scrollbar|meter|progressbar/.test(element.role ?? ""))
        return false;
    }
    for (const pseudo of mayGenerate(element) ? (["::before", "::after"] as const) : []) {
      const text = generatedText(element, pseudo);
      if (text === undefined) return false;
      pieces.push(text);
    }
    for (const node of related) {
      if (node.nodeType === Node.TEXT_NODE) pieces.push(node.nodeValue!);
      else if (isElement(node) && !gather(node, pieces, visited)) return false;
    }
    return true;
  }

  const wanted = "text" in pattern ? fold(pattern.text) : undefined;
  const matches = textMatcher(pattern);
  const hasLabels = generating === "*" || hasShadowRoots || document.querySelector("label") !== null;
  /** Whether its own text is all that could name it. In a long table, most candidates are such. */
  const isPlain = (element: Element): boolean =>
    !element.firstElementChild &&
    PLAIN_TAGS.test(element.localName) &&
    !mayGenerate(element) &&
    !closedRoots.has(element) &&
    !(hasLabels && cache.labels(element).length > 0) &&
    !element.getAttributeNames().some((name) => TEXT_ATTRIBUTES.test(name) || REFERENCE_ATTRIBUTES.test(name));
  return (element) => {
    const pieces: string[] = [];
    if (isPlain(element)) pieces.push(element.textContent);
    else if (!gather(element, pieces, new Set())) return true;
    if (wanted !== undefined) return canBeJoined(wanted, pieces.map(fold));
    // A RegExp can be tried only when there is no choice of how to join.
    const texts = pieces.map(normalize).filter(Boolean);
    return texts.length > 1 || matches("") || matches(texts[0] ?? "");
  };
}
