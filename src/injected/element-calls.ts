// All that a script can ask of one element. Each takes the element first.
import { DomCache } from "./dom/cache.ts";
import { elementOf, idOf } from "./dom/registry.ts";
import { controlOf, isDisabled, isReadOnly, isTextField, isUnloadedFrame } from "./dom/states.ts";
import { attribute, preview, selfAndAncestors } from "./dom/tree.ts";
import { isVisible } from "./dom/visibility.ts";
import { innerTexts } from "./dom/visible-text.ts";
import { actionPoint, boundingBox, pointThroughFrame, reveal } from "./input/actionability.ts";
import { pointsFromFrame } from "./input/click-points.ts";
import { editorOf, isInputProxy } from "./input/editors.ts";
import { DRAWN_DROPDOWNS, DROPDOWNS, fieldOf, keptText, whyNotFillable } from "./input/fields.ts";
import { beginFill, focusField, leaveFilled } from "./input/fill.ts";
import { focusForKeys, guardField, hasFocus, selectContents } from "./input/forms.ts";
import { selectOptions } from "./input/select.ts";
import { checked, isFinallyChecked } from "./input/toggle.ts";
import { drop, dropFiles, fileInput, setFiles, uploadedFiles, watchUpload } from "./input/uploads.ts";

/** Whether the two are, or are close parts of, like items of one list. Two plain boxes are a thing and its drop zone. */
function isInListWith(element: Element, otherId: number): boolean {
  const others = selfAndAncestors(elementOf(otherId)).take(4).toArray();
  const kindOf = (each: Element): string => `${each.localName} ${each.role} ${each.classList[0]} ${each.clientWidth}`;
  return selfAndAncestors(element)
    .take(4)
    .some((item) => {
      const parent = item.parentElement;
      const kind = kindOf(item);
      const isAlike = (each: Element): boolean =>
        each !== item && each.parentElement === parent && kindOf(each) === kind;
      if (!parent || !others.some(isAlike)) return false;
      return item.role !== null || Iterator.from(parent.children).filter(isAlike).take(2).toArray().length > 1;
    });
}

/** These work on an element that has left the page too. */
export const reads = {
  preview,
  isVisible,
  checked,
  isFinallyChecked,
  keptText,
  whyNotFillable,
  boundingBox,
  pointsFromFrame,
  attribute,
  hasFocus,
  takesTyping: (element: Element) => element.matches(":read-write"),
  isVisibleField: (element: Element) => isVisible(element) || editorOf(element) !== undefined,
  isNativelyDraggable: (element: Element) => element.closest("[draggable=true]") !== null,
  isInListWith,
  isConnected: (element: Element) => element.isConnected,
  textContent: (element: Element) => element.textContent,
  /** The text that `getByText` goes by. */
  matchedText: (element: Element) => new DomCache().shownText(element),
  innerHTML: (element: Element) => element.innerHTML,
  isDisabled: (element: Element) => isDisabled(controlOf(element)),

  // Pages often open the file chooser from an input that they never attach.
  setFiles,
  watchUpload,
  uploadedFiles,
  fileInput,

  innerText(element: Element): string {
    if (element instanceof HTMLElement) return innerTexts([element])[0]!;
    throw new Error(`${preview(element)} is not an HTMLElement; use textContent()`);
  },

  /** For a widget, it gives the element through which that has to be read. */
  inputValue(element: Element): string | { widget: "editor" | "dropdown"; id: number } {
    const control = controlOf(element);
    // A form's hidden textarea is read for what will be sent.
    const field = control.matches("input,select,textarea") ? control : fieldOf(element);
    if (
      isInputProxy(field) ||
      (field as HTMLElement).isContentEditable ||
      (!isTextField(field) && field.matches("iframe,[role=textbox]"))
    )
      return { widget: "editor", id: idOf(field) };
    // A dropdown may draw its choice beside an input that stays empty.
    const dropdown = field.matches("select,[list],[type=search],textarea")
      ? null
      : (field.closest(DROPDOWNS) ?? field.querySelector(DROPDOWNS));
    if (dropdown && !(isTextField(field) && field.value && field.role !== "presentation"))
      return { widget: "dropdown", id: idOf(field) };
    if (field.matches("input,textarea,select")) return (field as HTMLInputElement).value;
    if (field.matches("[role=slider],[role=spinbutton]")) return attribute(field, "aria-valuenow") ?? "";
    const readOnly = field.querySelectorAll("[role=textbox]");
    if (readOnly.length === 1) return { widget: "editor", id: idOf(readOnly[0]!) };
    const selects = new DomCache(true).queryAll(field, "select").filter(isVisible);
    if (selects.length === 1) return (selects[0] as HTMLSelectElement).value;
    if (field.matches(`${DRAWN_DROPDOWNS},:has(${DRAWN_DROPDOWNS})`) && field.clientHeight < 100)
      return { widget: "dropdown", id: idOf(field) };
    throw new Error(
      `${preview(control)} is not an <input>, <textarea>, <select>, a dropdown or an editor; use textContent()`,
    );
  },

  selectedValues(element: Element): string[] {
    const control = controlOf(element);
    if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ value }) => value);
    throw new Error(`${preview(control)} is not a <select>`);
  },
  isEditable(element: Element): boolean {
    const control = controlOf(element);
    const readOnly = isReadOnly(control);
    if (readOnly !== undefined) return !readOnly && !isDisabled(control);
    throw new Error(`${preview(control)} is not an <input>, <textarea>, <select> or [contenteditable]`);
  },

  viewportRatio(element: Element): Promise<number> {
    return new Promise((resolve) => {
      const observer = new IntersectionObserver(([entry]) => {
        observer.disconnect();
        resolve(entry!.intersectionRatio);
      });
      observer.observe(element);
    });
  },
};

export const actions = {
  actionPoint,
  pointThroughFrame,
  reveal,
  beginFill,
  leaveFilled,
  focusField,
  focusForKeys,
  selectContents,
  selectOptions,
  focus: (element: Element) => (element as HTMLElement).focus(),
  focusSegment(element: Element): void {
    (element as HTMLElement).focus();
    if (isTextField(element)) element.select();
  },
  repeatFocusEvents(element: Element): void {
    for (const type of ["focus", "focusin"])
      element.dispatchEvent(new FocusEvent(type, { bubbles: type === "focusin", composed: true }));
  },
  blur: (element: Element) => (element as HTMLElement).blur(),

  wakeLazyFrame(element: Element): void {
    if (isUnloadedFrame(element)) element.scrollIntoView({ block: "nearest", behavior: "instant" });
  },

  drop,
  dropFiles,
  guardField: (element: Element) => guardField(element),
};

export type ElementCalls = typeof reads & typeof actions;

type Tail<T> = T extends [unknown, ...infer Rest] ? Rest : [];
export type ElementArguments<K extends keyof ElementCalls> = Tail<Parameters<ElementCalls[K]>>;

/** One of them, as data. */
export type ElementCall = { [K in keyof ElementCalls]: { name: K; args: ElementArguments<K> } }[keyof ElementCalls];
