// What `fillForm` has to know of a control: which verb suits it, and what it holds.
import { DomCache } from "../../dom/cache.ts";
import { drawnToggle } from "../../dom/drawn-toggle.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { controlOf, isDisabled, isInert, isSecret, UNSTATED_SWITCH } from "../../dom/states.ts";
import { attribute, preview, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible, shownElements } from "../../dom/visibility.ts";
import { isInputProxy } from "../../input/editors.ts";
import { DRAWN_SLIDERS, DROPDOWNS, fieldOf, fieldText, INLINE_EDITS, SLIDERS } from "../../input/fields.ts";
import type { Identity } from "../../input/forms.ts";
import { checked } from "../../input/toggle.ts";
import { choiceButtons } from "../button-group.ts";
import { formOf } from "../names/form-choice.ts";
import { NameLookup } from "../names/name-lookup.ts";
import { shownName } from "../names/shown-name.ts";
import { holdsCalendar } from "../popups.ts";
import { isSelectedByClass } from "../unlabelled-hints.ts";
import { shownDate } from "./calendar.ts";
import { readChoice } from "./dropdown.ts";
import { readGroup, TOGGLES } from "./group.ts";
import { readRating } from "./rating.ts";
import { readHandles, readSlider } from "./slider.ts";

const SUGGESTING = /combo|select(?!-(none|all|text)|ed)|autocomplete|dropdown($|\s)|typeahead|suggest/i;

export interface FormControl {
  /** A `suggesting` field is one for text that hints at a list, without calling itself a dropdown. */
  kind: "text" | "suggesting" | "choice" | "select" | "range" | "calendar" | "group" | "toggle" | "file";
  /** Null if it cannot be read, or must not be. */
  value: string | null;
  isDisabled: boolean;
}

/** Null for an element that is not drawn as a toggle. */
export function readDrawnToggle(id: number): { checked: boolean; isRadio: boolean } | null {
  const element = elementOf(id);
  if (element.ariaPressed) return { checked: element.ariaPressed === "true", isRadio: false };
  const toggle = drawnToggle(element);
  if (toggle) return { checked: toggle.checked, isRadio: toggle.type === "radio" };
  const isChoice = element.parentElement && choiceButtons(element.parentElement).includes(element);
  return isChoice ? { checked: isSelectedByClass(element), isRadio: false } : null;
}

function hintsAtList(field: Element): boolean {
  if (
    !field.matches("input:not([list],[aria-haspopup=dialog])") ||
    !/text|search/.test((field as HTMLInputElement).type)
  )
    return false;
  const isWrapper = (each: Element): boolean => each.clientHeight < field.clientHeight + 40;
  const names = selfAndAncestors(field, 8)
    .filter(isWrapper)
    .map((each) => `${each.role} ${attribute(each, "class")}`);
  const isStated = field.matches("[aria-expanded],[aria-autocomplete=list],input:only-of-type:has(~[role=listbox])");
  return isStated || names.some((name) => SUGGESTING.test(name));
}

/** A form sends no text of a field without a name. What is picked in it goes into a hidden input beside it. */
function onlySearches(field: Element): boolean {
  const hasHiddenInput = (each: Element): boolean => each.matches(":not(form):has(>input[type=hidden][name])");
  return field.matches("form input:not([name])") && selfAndAncestors(field, 5).some(hasHiddenInput);
}

function kindAndValue(id: number): [FormControl["kind"], string | null] {
  const control = controlOf(elementOf(id));
  if (control.matches("input[type=file],:has(input[type=file])")) return ["file", null];
  if (control instanceof HTMLSelectElement)
    return ["select", [...control.selectedOptions].map(({ label }) => label).join(", ")];
  const handles = control.matches(":read-write:not([type=range])") ? [] : readHandles(id);
  // A name may stand for one of the two alone, which a later step may push along.
  if (handles.length > 0)
    return [
      "range",
      handles.flatMap((each) => (handles.includes(id) && each !== id ? [] : readSlider(each).value)).join(" to "),
    ];
  if (!control.matches("form,fieldset,[role=listbox]") && holdsCalendar(shownElements(control)))
    return ["calendar", shownDate(id)];
  const rating = readRating(id);
  if (rating) return ["choice", String(rating.value)];
  const toggles = control.matches(TOGGLES) ? [] : (readGroup(id)?.filter(({ kind }) => kind === "toggle") ?? []);
  if (toggles.length > 0)
    return ["group", toggles.flatMap(({ isChecked, labels }) => (isChecked ? labels : [])).join(", ")];
  const toggle = control.matches(`:is(${TOGGLES}):not([aria-pressed],${UNSTATED_SWITCH})`)
    ? checked(control)
    : readDrawnToggle(idOf(control));
  if (toggle && "checked" in toggle) return ["toggle", toggle.checked ? "checked" : "unchecked"];
  const field = fieldOf(control);
  if (isInputProxy(field) || field.localName === "iframe" || isSecret(field)) return ["text", null];
  if (field.matches(`:is(${SLIDERS},${DRAWN_SLIDERS}):not(input)`)) return ["range", field.ariaValueNow];
  const isTyped = field.matches(":read-write,input[type]:not([readonly],[type=button])");
  const isDropdown = field.closest(DROPDOWNS) !== null && !field.matches("[list],[aria-haspopup=dialog]:read-write");
  if (isTyped && !isDropdown && hintsAtList(field))
    return [onlySearches(field) ? "choice" : "suggesting", fieldText(field)];
  const isText = isTyped ? !isDropdown : field.matches(`td,[role=gridcell],:has([role=spinbutton]),${INLINE_EDITS}`);
  return isText ? ["text", fieldText(field)] : ["choice", readChoice(id)?.values.join(", ") ?? null];
}

export function readFormControl(id: number): FormControl {
  const [kind, value] = kindAndValue(id);
  return { kind, value, isDisabled: isDisabled(controlOf(elementOf(id))) };
}

/** Null unless this document has exactly one such control. */
export function findByIdentity({
  selector,
  path = location.pathname,
}: Identity): { id: number; mayBeMenu: boolean } | null {
  const found = document.querySelectorAll(selector);
  return found.length === 1 ? { id: idOf(found[0]!), mayBeMenu: path !== location.pathname } : null;
}

/** The names of the required fields that have no value, in an element, in the form around it, or in the document. */
export function emptyRequiredFields(id?: number, isInForm = false): string[] {
  const names = new NameLookup();
  const given = id === undefined ? null : elementOf(id);
  const root = (given && isInForm ? formOf(given) : given) ?? document;
  const isEmpty = (field: Element): boolean =>
    field.matches("[required]:is(input,select,textarea):not([role=combobox])")
      ? (field as HTMLInputElement).validity.valueMissing
      : /^(unchecked)?$/.test(readFormControl(idOf(field)).value ?? "unknown");
  const nameOf = (field: Element): string => {
    const named = (field.matches("[type=radio]") && field.closest("fieldset,[role=radiogroup]")) || field;
    return shownName(names, named, names.role(named) ?? "textbox").name || preview(field);
  };
  const required = new DomCache(true).queryAll(root, "[required],[aria-required=true]");
  return [
    ...new Set(
      required.filter((each) => isVisible(each) && !isDisabled(each) && !isInert(each) && isEmpty(each)).map(nameOf),
    ),
  ];
}
