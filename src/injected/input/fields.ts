// Finds the field that an element stands for, and reads its text.
import { keepsText } from "../../core/shared/same-text.ts";
import { listSome, quote } from "../../core/text.ts";
import { computeName } from "../aria/accessible-name.ts";
import { DomCache } from "../dom/cache.ts";
import { controlOf, isNativeToggle, isTextField } from "../dom/states.ts";
import { preview, selfAndAncestors } from "../dom/tree.ts";
import { isRendered, isVisible } from "../dom/visibility.ts";
import { editorOf } from "./editors.ts";

export const SLIDERS = "[role=slider],[role=spinbutton]";
export const DRAWN_SLIDERS =
  ":is([class*=slider i]:has(*),:has(>[class*=slider i]),[class*=slider i]>[class*=handle i]):not(:has(input:not([type=hidden])))";
export const DRAWN_DROPDOWNS =
  "[aria-haspopup],[class*=select i]:not([class*=selected i],[class*=select-none]),[class*=dropdown i]";
/** Text that turns into a field when it is clicked. */
export const INLINE_EDITS =
  ":is([class*=editable i],[class*=inline-edit i],[class*=inplace i]):not([class*=select i],[class*=dropdown i])";
export const DROPDOWNS = "[role=combobox],[aria-haspopup=listbox],[role=listbox][aria-haspopup]";
const FIELDS = `input:not([type=hidden],[type=button],[type=submit],[role=presentation]),textarea,iframe,${SLIDERS}`;
const WIDEST_BOX_PX = 90;
const OTHER_ACTIONS: Record<string, string> = {
  checkbox: "check()",
  radio: "check()",
  file: "setInputFiles()",
  "select-one": "selectOption()",
  "select-multiple": "selectOption()",
};

export function fieldsIn(element: Element): Element[] {
  return new DomCache(true).queryAll(element, FIELDS).filter((each) => isVisible(each) && each.ariaHidden !== "true");
}

/** The field that an element stands for: itself, its label's, or the only one that it holds. Of a row of boxes, the first. */
export function fieldOf(element: Element): Element {
  const control = controlOf(element);
  const editor = editorOf(control);
  if (editor || control.matches(`${FIELDS},input,select,button`) || (control as HTMLElement).isContentEditable)
    return editor ?? control;
  const inside = fieldsIn(control);
  const isRow = inside.length > 2 && !isNativeToggle(inside[0]!) && rowOfBoxes(inside[0]!).length === inside.length;
  return inside.length === 1 || isRow ? inside[0]! : control;
}

/** The two handles of the slider that an element is, holds or is a part of. Empty if it has another number. */
export function handlesOfRange(element: Element): Element[] {
  const cache = new DomCache(true);
  const handlesIn = (box: Element): Element[] => {
    const stated = cache.queryAll(box, "[role=slider]");
    return (stated.length > 0 ? stated : cache.queryAll(box, "input[type=range]")).filter(isRendered);
  };
  const found = selfAndAncestors(element, element.matches("input,[role=slider]") ? 4 : 1).map(handlesIn);
  const handles = found.find(({ length }) => length > 1) ?? [];
  const [first, second] = handles.map((each) => each.getBoundingClientRect());
  const isOneTrack = handles.length === 2 && Math.abs(first!.top - second!.top) < 4;
  return isOneTrack ? handles : [];
}

/** The small fields of one size that stand in a line, from this one on. */
export function rowOfBoxes(first: Element): HTMLInputElement[] {
  const box = first.getBoundingClientRect();
  const isAlike = (input: HTMLInputElement): boolean => {
    const { top, left, width } = input.getBoundingClientRect();
    return (
      isVisible(input) &&
      input.type === (first as HTMLInputElement).type &&
      (width < WIDEST_BOX_PX || input.maxLength === 1 || input.autocomplete === "one-time-code" || input.size === 1) &&
      Math.abs(top - box.top) < 4 &&
      left >= box.left &&
      Math.abs(width - box.width) < 4
    );
  };
  const rows = [...selfAndAncestors(first, 6)].map((around) =>
    (new DomCache(true).queryAll(around, "input") as HTMLInputElement[]).filter(isAlike),
  );
  return rows.reduce((longest, row) => (row.length > longest.length ? row : longest));
}

/** A page may take a code through one invisible input, and draw what it has kept in boxes. */
function isCodeNotDrawn(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.autocomplete !== "one-time-code" || field.type === "password") return false;
  const { color, opacity } = getComputedStyle(field);
  const around = selfAndAncestors(field, 4).toArray().at(-1)!;
  return (opacity === "0" || color === "rgba(0, 0, 0, 0)") && around.textContent.trim() === "";
}

/** Without what the page has added to the `typed` text and selected, as a suggestion. */
export function fieldText(element: Element, typed = ""): string {
  const field = fieldOf(element);
  if (!isTextField(field)) return (field as HTMLElement).innerText;
  if (isCodeNotDrawn(field)) return "";
  const { value, selectionStart, selectionEnd } = field;
  const isCompleted = /\p{L}/u.test(typed) && selectionStart === typed.length && selectionEnd === value.length;
  return isCompleted ? value.slice(0, selectionStart) : value;
}

/** For a field that has been left. A spinbutton also states a number, and either may be the application's own. */
export function keptText(element: Element, wanted: string): string {
  const text = fieldText(element);
  const stated = fieldOf(element).matches("[role=spinbutton]") ? fieldOf(element).ariaValueNow : null;
  const isOtherNumber =
    stated && /\d/.test(stated) && /^[^\p{L}:]*\d[^\p{L}:]*$/u.test(text) && !keepsText(text, stated);
  return isOtherNumber && keepsText(text, wanted) ? stated : text;
}

export function listFields(fields: Element[]): string {
  const cache = new DomCache(true);
  return listSome(fields, 12, (each) => {
    const name = computeName(cache, each, true);
    return name ? quote(name, 40) : preview(each);
  });
}

export function whyNotFillable(element: Element): string {
  const start = `${preview(element)} cannot be filled`;
  const action = OTHER_ACTIONS[(element as HTMLInputElement).type];
  if (action) return `${start}; use ${action}`;
  if (element.matches("[role=combobox],[role=listbox],[aria-haspopup]")) return `${start}; use selectOption()`;
  const inside = fieldsIn(element);
  if (inside.length > 1) return `${start}: it holds several fields. Name one of ${listFields(inside)}`;
  return `${start}: it is not an <input>, <textarea> or [contenteditable], and holds no field or editor`;
}
