// Decides the name under which an element is shown. Snapshots print it, and locators and suggestions go by it.
import { TOGGLE } from "../../../core/shared/outline.ts";
import { normalize } from "../../../core/text.ts";
import { withoutGlyphs, withoutIcons } from "../../aria/icons.ts";
import { drawnToggle, toggleBefore } from "../../dom/drawn-toggle.ts";
import { isNativeToggle } from "../../dom/states.ts";
import { attribute, flatParent, rootOf, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { iconName } from "../unlabelled-hints.ts";
import { type Caption, withoutMarks } from "./caption.ts";
import type { NameLookup } from "./name-lookup.ts";
import { FIELDS, looksLikeDropdown } from "./text-runs.ts";

export interface ShownName {
  name: string;
  /** The caption as it is written, if the name comes from one. */
  caption?: string;
}

const WRAPPER_LEVELS = 6;
const LONGEST_TITLE = 60;
const FIELD = /^(textbox|searchbox|combobox|listbox|slider|spinbutton|radiogroup|editable)$/;
/** These are ours, so ARIA gives them no name. */
const NOT_ARIA = /^(clickable|editable|scrollable|overlay|shape|pdf|iframe|canvas|video|audio)$/;
const HAS_ICONS = /^(button|link|tab|option|treeitem|menuitem.*|clickable|heading)$/;

/** A long tooltip explains a control that has a few words of its own, and does not name it. */
function isExplained(element: Element): boolean {
  const { length } = attribute(element, "title") ?? "";
  const words = length > LONGEST_TITLE && !element.hasAttribute("aria-label") ? normalize(element.textContent) : "";
  return /\p{L}/u.test(words) && words.length < length / 2 && !/(…|\.\.\.)$/.test(words);
}

export function ownLabel(element: Element): string {
  const drawnTitle = element instanceof SVGElement ? element.querySelector(":scope>title")?.textContent : undefined;
  return normalize(attribute(element, "aria-label") ?? attribute(element, "title") ?? drawnTitle ?? "");
}

/** A real checkbox or radio button has the name already, which its drawn part would only make ambiguous. */
function isFaceOfToggle(element: Element): boolean {
  const labelled = toggleBefore(element) ?? element.closest("label")?.control;
  if (labelled && labelled !== element && isNativeToggle(labelled) && isVisible(labelled)) return true;
  return selfAndAncestors(flatParent(element)).some(({ role }) => TOGGLE.test(role ?? ""));
}

/** Whether it has all that is shown after a label, in the element around the two. */
function isUnderLabel(element: Element): boolean {
  for (const each of selfAndAncestors(element).take(WRAPPER_LEVELS)) {
    // A chip is a part of the field that is around it.
    if (each !== element && getComputedStyle(each).cursor === "pointer") return false;
    const next = each.nextElementSibling;
    if (next && (next.textContent.trim() !== "" || next.matches(FIELDS) || next.querySelector(FIELDS))) return false;
    const before = each.previousElementSibling;
    if (each.previousSibling instanceof Text && each.previousSibling.data.trim()) return false;
    if (before) return before.matches("label,[class*=label i],[class*=caption i]");
  }
  return false;
}

/** The caption of a button or a plain element that stands for a field: a drawn toggle or dropdown. */
export function captionOfDrawnField({ captions }: NameLookup, element: Element): Caption | undefined {
  const hasWords = /[\p{L}\p{N}]/u.test(element.textContent);
  if (!hasWords && drawnToggle(element)) return isFaceOfToggle(element) ? undefined : captions.of(element, "toggle");
  if (looksLikeDropdown(element)) return captions.of(element, "field", true);
  // Without the looks of one, it is a field only as the one thing under a text that the markup calls a label.
  const isPair = (hasWords || element.querySelectorAll("input").length > 1) && isUnderLabel(element);
  return isPair && !drawnToggle(element) ? captions.of(element, "field", true) : undefined;
}

function captionFor(names: NameLookup, element: Element, role: string, own: string): Caption | undefined {
  const { captions, cache } = names;
  if (TOGGLE.test(role)) return own ? undefined : captions.of(element, "toggle");
  if (FIELD.test(role)) {
    const isPlaceholder = own !== "" && own === normalize(attribute(element, "placeholder") ?? "");
    const isLabelled = element.matches("[aria-label],[aria-labelledby]") || cache.labels(element).length > 0;
    // The label around a slider may hold only its value.
    const isValue = role === "slider" && !/\p{L}/u.test(own);
    if (own && !isValue && (!isPlaceholder || isLabelled)) return undefined;
    // An open list is no field, and what stands above it is its dropdown. One that opens a list is the dropdown.
    if (role === "listbox" && !element.matches("select,[aria-haspopup][aria-expanded]")) return undefined;
    return captions.of(element, "field", isPlaceholder);
  }
  // The label of a date's or a time's parts may be that of a hidden input among them.
  if (role === "group" && !own && element.querySelectorAll(":scope>[role=spinbutton]").length > 1) {
    const [label] = element.querySelector("input")?.labels ?? [];
    return label ? { text: normalize(label.textContent), isMarked: true } : captions.of(element, "field");
  }
  if (role === "button" && element instanceof HTMLInputElement && element.type === "file") {
    if (ownLabel(element) || element.hasAttribute("aria-labelledby") || cache.labels(element).length > 0)
      return undefined;
    const box = isVisible(element) ? element : (flatParent(element) ?? element);
    const caption = captions.of(box, "field");
    const [first, second] = box.parentElement?.querySelectorAll(FIELDS) ?? [];
    // A heading above the first of several fields is the form's, so the words before the input's button come first.
    const isFormTitle = first === element && second && caption?.text !== captions.of(box, "field", true)?.text;
    const inner = isFormTitle && element.previousElementSibling && captions.of(element.previousElementSibling, "field");
    return inner && box.textContent.includes(inner.text) ? inner : caption;
  }
  const mayBeDrawn = !own && (role === "clickable" || role === "button") && element.localName !== "summary";
  return mayBeDrawn ? captionOfDrawnField(names, element) : undefined;
}

/** A radio button's own label, if the markup gives it the same name as the others of its group. */
export function labelOfRadio(element: Element): string | undefined {
  if (!element.matches("input[type=radio][aria-labelledby]")) return undefined;
  const alike = `input[type=radio][aria-labelledby="${CSS.escape(attribute(element, "aria-labelledby")!)}"]`;
  const own = [...(element as HTMLInputElement).labels!].at(-1);
  return own && rootOf(element).querySelectorAll(alike).length > 1 ? normalize(own.textContent) : undefined;
}

function halfOfDoubled(name: string): string | undefined {
  return name.length <= LONGEST_TITLE ? /^(.+) \1$/.exec(name)?.[1] : undefined;
}

/** An icon may have the words that stand beside it as its own name. */
function withoutIconsName(element: Element, name: string): string {
  const half = halfOfDoubled(name);
  return half && drawnText(element) === half ? half : name;
}

/** What a person would say in place of a name that the markup has doubled, or has taken from a tooltip. */
function plainerName(element: Element, role: string, name: string): string | undefined {
  if (TOGGLE.test(role)) return halfOfDoubled(name);
  if (!FIELD.test(role) || name !== normalize(attribute(element, "title") ?? "")) return undefined;
  const isPoor = name.length > LONGEST_TITLE || /^\[.\]$/.test(name);
  return isPoor ? normalize(attribute(element, "placeholder") ?? "") : undefined;
}

/** Its accessible name without icons, or its caption if it has no label. A `clickable` may yet be named by its content. */
export function shownName(names: NameLookup, element: Element, role: string, includeHidden = false): ShownName {
  if (role === "clickable" && isExplained(element)) return { name: "" };
  const stated = NOT_ARIA.test(role) ? ownLabel(element) : names.name(element, role, includeHidden);
  const words = HAS_ICONS.test(role) || TOGGLE.test(role) ? withoutIcons(stated, element) : withoutGlyphs(stated);
  const isStateIcon = TOGGLE.test(role) && words.includes("_") && words === iconName(element);
  const name = isStateIcon ? "" : words;
  const caption =
    captionFor(names, element, role, name)?.text ?? labelOfRadio(element) ?? plainerName(element, role, name);
  return caption
    ? { name: withoutMarks(caption), caption }
    : { name: HAS_ICONS.test(role) ? withoutIconsName(element, name) : name };
}
