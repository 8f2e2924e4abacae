// Finds the elements that a locator without a match may have meant.

import { overlap } from "../../../core/shared/geometry.ts";
import { similarity } from "../../../core/similarity.ts";
import { hasWholeWords, normalize } from "../../../core/text.ts";
import { domRole } from "../../aria/roles.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute, flatContains } from "../../dom/tree.ts";
import { isVisible, viewport } from "../../dom/visibility.ts";
import { labelTexts } from "../../selectors/text-engine.ts";
import { findModal } from "../modal.ts";
import { NameLookup } from "../names/name-lookup.ts";
import { shownName } from "../names/shown-name.ts";
import { FIELDS } from "../names/text-runs.ts";
import { iconName } from "../unlabelled-hints.ts";

export interface Wanted {
  texts: string[];
  role?: string;
  /** A selector for the kind of element, such as a field. */
  kind?: string;
  /** Any control may be meant, so one that is not at all like the name is no answer. */
  isAnyControl?: boolean;
  /** The texts are names from a selector, so ids and classes count. */
  isMarkup?: boolean;
  /** The elements to look inside, in place of the document. */
  scopeIds?: number[];
}

export interface NearMatch {
  id: number;
  score: number;
  /** Its name differs from the wanted one by little more than a slip. */
  isClose: boolean;
}

const CLOSE_LIKENESS = 0.75;
const MAY_BE_DRAWN = "div[class],div[tabindex],div[style],span[class]";
const CONTROLS = "a[href],button,input,select,textarea,summary,[role],[contenteditable],h1,h2,h3,h4,img[alt]";
const WITH_OWN_NAME =
  "a[href],button,summary,label,option,h1,h2,h3,h4,[role=button],[role=link],[role=option],[role=tab]";
const LONGEST_NAME = 60;
const TIME_LIMIT_MS = 500;
const MOST_BRANCHES = 6;
const LEAST_SCORE = 0.35;

function isSimilarRole(a: string | undefined, b: string): boolean {
  return a === b || [a, b].every((role) => /^(textbox|searchbox|combobox)$/.test(role ?? ""));
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** From 0 to 1, by the pairs of letters that two texts share, which is quick and forgives a change of word order. */
function likenessTo(wanted: string): (text: string) => number {
  const own = pairsOf(wanted);
  return (text) => {
    const other = pairsOf(text);
    const shared = own.intersection(other).size;
    const likeness = (2 * shared) / (own.size + other.size);
    if (wanted.length > 2 && text.includes(wanted)) return Math.max(likeness, text.length > LONGEST_NAME ? 0.5 : 0.8);
    if (text.length > 2 && hasWholeWords(wanted, text)) return Math.max(likeness, 0.65);
    // Two letters in the wrong order spoil three pairs.
    return likeness > 0.3 && text.length < 20 ? Math.max(likeness, similarity(wanted, text)) : likeness;
  };
}

function textsOf(element: Element, isControl: boolean, lookup: NameLookup, isMarkup = false): string[] {
  const { cache } = lookup;
  const isIcon = isControl && !element.matches(FIELDS) && element.textContent.trim() === "";
  const names = ["placeholder", "alt", "title", "data-testid", ...(isMarkup || isIcon ? ["id", "name"] : [])];
  const texts = element.hasAttributes() ? names.map((name) => attribute(element, name) ?? "") : [];
  if (isMarkup) texts.push(...element.classList);
  if (isIcon) texts.push(iconName(element) ?? "");
  const isDrawnField = !isControl && element.matches(MAY_BE_DRAWN) && getComputedStyle(element).cursor === "pointer";
  if (isDrawnField || element.matches(`input,${FIELDS}`))
    texts.push(shownName(lookup, element, domRole(element) ?? (isDrawnField ? "clickable" : "editable")).name);
  if (isControl) texts.push(...labelTexts(cache, element), ...cache.labels(element).map((label) => cache.text(label)));
  const hasOwnText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue!.trim());
  const isInName = !isControl && hasOwnText && element.closest(WITH_OWN_NAME);
  const isNamedByText = element.matches(`${WITH_OWN_NAME},input`) && element.localName !== "label";
  if (!element.matches("textarea") && (isNamedByText || (hasOwnText && !isInName))) texts.push(cache.text(element));
  return texts.filter(Boolean).map((text) => normalize(text.slice(0, 300)).toLowerCase());
}

export function nearMatches(
  { texts, role, kind, isAnyControl, isMarkup, scopeIds }: Wanted,
  most: number,
): NearMatch[] {
  const names = new NameLookup();
  const { cache } = names;
  const measures = texts.map((text) => likenessTo(normalize(text).toLowerCase()));
  const modal = findModal();
  const deadline = performance.now() + TIME_LIMIT_MS;
  const scored: (Omit<NearMatch, "id"> & { element: Element })[] = [];
  const inScope = (selector: string): Element[] =>
    (scopeIds?.map(elementOf) ?? [document]).flatMap((scope) => cache.queryAll(scope, selector));
  const controls = new Set(inScope(CONTROLS));
  for (const element of new Set([...controls, ...inScope("body *, :host *")])) {
    if (performance.now() > deadline) break;
    const isControl = controls.has(element);
    const own = textsOf(element, isControl, names, isMarkup);
    const likenesses = own.flatMap((text) => measures.map((measure) => measure(text)));
    const likeness = Math.max(0, ...likenesses);
    const isOfKind =
      (role !== undefined && isSimilarRole(domRole(element), role)) ||
      (kind !== undefined && element.matches(kind)) ||
      (isAnyControl && isControl && likeness >= LEAST_SCORE);
    let score = likeness + Math.max(isOfKind ? LEAST_SCORE : 0, isControl ? 0.05 : 0);
    if (score < LEAST_SCORE) continue;
    // Of fields that are all unlike the name, the one that still has to be filled in is the likeliest.
    if (isOfKind && (element as Partial<HTMLInputElement>).validity?.valueMissing) score += 0.2;
    if (modal && !flatContains(modal, element)) score /= 2;
    // "Order 12" is much like "Order 13", and never the same.
    const hasSameNumbers = own.some((text) => texts.some((wanted) => digitsOf(wanted) === digitsOf(text)));
    scored.push({ element, score, isClose: hasSameNumbers && likeness >= CLOSE_LIKENESS });
  }
  // A caption is as like the wanted name as its field is, and is not what was meant.
  const close = scored.filter(({ isClose }) => isClose).slice(0, most * 4);
  const captions = new Set(
    close.map(({ element }) => shownName(names, element, domRole(element) ?? "clickable").caption),
  );
  const isCaptionOfMatch = (element: Element): boolean =>
    !controls.has(element) && captions.has(normalize(element.textContent));
  const visible = scored
    .sort((a, b) => b.score - a.score)
    .values()
    .filter(({ element }) => isVisible(element) && !isCaptionOfMatch(element));
  return visible
    .take(most)
    .map(({ element, ...rest }) => ({ id: idOf(element), ...rest }))
    .toArray();
}

/** The closed branches of trees, whose entries are often not in the document yet. */
export function closedBranches(): string[] {
  const names = new NameLookup();
  const closed = names.cache.queryAll(document, "[role=treeitem][aria-expanded=false]").filter(isVisible);
  return closed.slice(0, MOST_BRANCHES).map((branch) => shownName(names, branch, "treeitem").name);
}

export function isMostlyCanvas(): boolean {
  const view = viewport();
  const areas = [...document.querySelectorAll("canvas")]
    .filter(isVisible)
    .map((canvas) => overlap(canvas.getBoundingClientRect(), view));
  return areas.some(
    ({ left, top, right, bottom }) => right > left && (right - left) * (bottom - top) > (innerWidth * innerHeight) / 2,
  );
}
