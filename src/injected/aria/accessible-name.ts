// Names come from Chrome's accessibility tree. The tree has none for rows, or for hidden and inert elements, and
// `text-transform` changes their case; there, the name that the markup spells out stands in.
import type { RoleStates } from "../../core/selectors/locator-steps.ts";
import { normalize } from "../../core/text.ts";
import { type DomCache, holdsNoText } from "../dom/cache.ts";
import { holdsCredential } from "../dom/credentials.ts";
import { isTextField } from "../dom/states.ts";
import { attribute, flatChildren, isElement, referencedElements } from "../dom/tree.ts";
import { isHiddenFromAria, isShown } from "../dom/visibility.ts";
import { generatedText, isMasked, placeGenerated } from "../dom/visible-text.ts";
import { domRole } from "./roles.ts";

/** What the tree says of one element. */
export interface AxNode {
  /** Absent when the tree ignores the element. */
  role?: string;
  name: string;
  description: string;
  states: RoleStates;
}

export const NAMED_BY_CONTENT =
  /^(button|cell|checkbox|columnheader|gridcell|heading|link|menuitem.*|option|radio|row|rowheader|switch|tab|tooltip|treeitem)$/;
const NEVER_NAMED =
  /^(caption|code|definition|deletion|emphasis|generic|insertion|mark|none|paragraph|presentation|strong|su(b|per)script|term|time)$/;
/** Inside a link or a row, other roles than these keep their content to themselves. */
const LENDS_CONTENT =
  /^(|caption|code|contentinfo|definition|deletion|emphasis|insertion|list|listitem|mark|none|paragraph|presentation|region|rowgroup|strong|su(b|per)script|table|term|time)$/;
const CAPTIONS: Record<string, string> = { fieldset: "legend", figure: "figcaption", table: "caption", svg: "title" };
const BUTTON_DEFAULTS: Record<string, string> = {
  submit: "Submit",
  reset: "Reset",
  image: "Submit",
  file: "Choose File",
};

/** What an element's styles add to a name. Reading them is most of the work, and a row, its cell and its link all ask. */
export interface Styling {
  /** Spaces set its text apart from its neighbours'. */
  isBlock: boolean;
  isShown: boolean;
  /** Its text is drawn as discs. */
  isMasked: boolean;
  before: string | undefined;
  after: string | undefined;
  /** What it adds to the name of an element around it, once that is known to depend on nothing outside it. */
  contribution?: string;
}

export function stylingOf(element: Element, cache: DomCache): Styling {
  const style = getComputedStyle(element);
  const mayGenerate = cache.mayGenerateText(element);
  return {
    isBlock: style.display !== "inline" || element.localName === "br",
    isShown: isShown(element),
    isMasked: isMasked(style),
    before: mayGenerate ? generatedText(element, "::before") : "",
    after: mayGenerate ? generatedText(element, "::after") : "",
  };
}

class NameComputation {
  /** It has met a label or the like, so an element may come up twice, and must then count only once. */
  followsReferences = false;
  /** It has taken a contribution from the cache, and so does not know all that it has visited. */
  hasReused = false;
  readonly #cache: DomCache;
  readonly #visited = new Set<Element>();
  #labelDepth = 0;

  constructor(cache: DomCache) {
    this.#cache = cache;
  }

  /** `inside` is set for an element that contributes to another's name. */
  compute(element: Element, inside: boolean, withHidden: boolean, followsLabelledBy = true): string {
    const labelledBy = followsLabelledBy ? referencedElements(element, "aria-labelledby") : [];
    const byReference = this.#join(labelledBy, false);
    if (byReference.trim()) return byReference;
    if (this.#visited.has(element)) return "";
    this.#visited.add(element);
    const role = this.#cache.once(domRole, element) ?? "";
    const value = inside ? controlValue(element, role) : undefined;
    if (value !== undefined) return value;
    const own = [
      () => attribute(element, "aria-label"),
      () => this.#join(this.#cache.labels(element)),
      () => this.#native(element),
      () => (this.#lendsContent(role, inside) ? this.#content(element, withHidden) : ""),
      () => attribute(element, "title"),
      () => (element.matches("input,textarea") ? attribute(element, "placeholder") : ""),
    ];
    let spaces = "";
    for (const source of own) {
      const text = source() ?? "";
      if (text.trim()) return text;
      spaces ||= text;
    }
    return spaces;
  }

  #lendsContent(role: string, inside: boolean): boolean {
    return this.#labelDepth > 0 || NAMED_BY_CONTENT.test(role) || (inside && LENDS_CONTENT.test(role));
  }

  #join(labels: Element[], followsLabelledBy = true): string {
    if (labels.length === 0) return "";
    this.followsReferences = true;
    this.#labelDepth++;
    const texts = labels.map((label) => this.compute(label, true, isHiddenFromAria(label), followsLabelledBy));
    this.#labelDepth--;
    return texts.join(" ");
  }

  #native(element: Element): string | null {
    if (element instanceof HTMLInputElement) {
      const { type, alt, title } = element;
      if (type === "image") return alt || title || BUTTON_DEFAULTS.image!;
      return (/^(button|submit|reset)$/.test(type) && element.value) || (BUTTON_DEFAULTS[type] ?? "");
    }
    if (element.matches("img,area")) return attribute(element, "alt");
    if (element.matches("optgroup,option")) return attribute(element, "label");
    const caption =
      Object.hasOwn(CAPTIONS, element.localName) && element.querySelector(`:scope>${CAPTIONS[element.localName]}`);
    return caption ? this.#join([caption]) : "";
  }

  #content(element: Element, withHidden: boolean): string {
    const owned = referencedElements(element, "aria-owns");
    if (owned.length > 0) this.followsReferences = true;
    const { before, after } = this.#cache.once(stylingOf, element);
    let text = placeGenerated(element, "::before", before);
    for (const child of flatChildren(element).concat(owned)) {
      if (isElement(child)) text += this.#contribution(child, withHidden);
      else if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue!;
    }
    return text + placeGenerated(element, "::after", after);
  }

  #contribution(element: Element, withHidden: boolean): string {
    const styling = this.#cache.once(stylingOf, element);
    const mayUseCache = (): boolean => !withHidden && !this.followsReferences;
    if (styling.contribution !== undefined && mayUseCache()) {
      this.hasReused = true;
      return styling.contribution;
    }
    if (holdsNoText(element)) return "";
    const isHidden = !styling.isShown || attribute(element, "aria-hidden") === "true";
    const own = isHidden && !withHidden ? "" : this.compute(element, true, withHidden);
    const text = styling.isBlock ? ` ${own} ` : own;
    if (mayUseCache()) styling.contribution = text;
    return text;
  }
}

/** What a control contributes when it sits inside another element's name. A password contributes nothing. */
function controlValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(" ");
  if (isTextField(element)) {
    if (holdsCredential(element)) return "";
    if (/^(textbox|searchbox|combobox)$/.test(role)) return element.value;
  }
  if (!/^(progressbar|scrollbar|slider|spinbutton|meter)$/.test(role)) return undefined;
  const { value } = element as { value?: string | number };
  return attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? String(value ?? "");
}

export function computeName(cache: DomCache, element: Element, includeHidden = false): string {
  if (NEVER_NAMED.test(cache.once(domRole, element) ?? "")) return "";
  const first = new NameComputation(cache);
  const name = first.compute(element, false, includeHidden);
  if (!first.hasReused || !first.followsReferences) return normalize(name);
  const again = new NameComputation(cache);
  again.followsReferences = true;
  return normalize(again.compute(element, false, includeHidden));
}

/** Whether the tree could know the name better than the markup does. */
export function treeHasName(role: string): boolean {
  return role !== "row" && !NEVER_NAMED.test(role);
}

/** The names that an element answers to. Chrome shortens a long name, and has its own rules for spaces. */
export function namesOf(fromTree: string, computed: string): string[] {
  const isRespaced = normalize(fromTree).replaceAll(" ", "") === computed.replaceAll(" ", "");
  const name = isRespaced ? normalize(fromTree) : reconcileName(fromTree, computed);
  return computed ? [name, computed] : [name];
}

/** The tree's name, in the markup's case and spacing when those are all that differs. */
export function reconcileName(fromTree: string, computed: string): string {
  const letters = (text: string): string => normalize(text).replaceAll(" ", "").toUpperCase();
  return letters(fromTree) === "" || letters(fromTree) === letters(computed) ? computed : normalize(fromTree);
}
