import { elementOf, idOf } from "../dom/registry.ts";
import { checkedState, controlOf, isNativeToggle, UNSTATED_SWITCH } from "../dom/states.ts";
import { classesOf, preview, rootOf, selfAndAncestors } from "../dom/tree.ts";
import { isConcealed, isVisible } from "../dom/visibility.ts";
import { type Identity, identityOf } from "./forms.ts";
import { hasNewTimer } from "./leaving.ts";

export interface Toggle {
  checked: boolean;
  mixed: boolean;
  isRadio: boolean;
  /** For a radio button: all of its group, and the places in it of this one and of the one that is checked. */
  group?: { ids: number[]; own: number; checked: number };
  identity?: Identity;
}

const CHECKED_CLASS = /(?<!not)[-_](checked|selected)( |$)/;
/** These may also stand for the pointer or the focus, so they never show that a radio button is checked. */
const MARKED_CLASS = /(?<!not)[-_](checked|selected|highlight)( |$)/;
const UNCHECKED_CLASS = /(^|[ _-])un(checked|selected)( |$)/;
const GROUP_LEVELS = 5;

function membersWith(radio: Element): Element[] {
  const { name, form } = radio as Partial<HTMLInputElement>;
  const kind = radio.localName === "input" ? "input[type=radio]" : "[role=radio]";
  const radiosIn = (root: ParentNode): HTMLInputElement[] => [...root.querySelectorAll<HTMLInputElement>(kind)];
  if (name && radio.localName === "input")
    return radiosIn(rootOf(radio)).filter((each) => each.name === name && each.form === form);
  const groups = selfAndAncestors(radio, GROUP_LEVELS).map(radiosIn);
  return groups.find(({ length }) => length > 1) ?? [];
}

function groupOf(radio: Element): Toggle["group"] {
  const members = membersWith(radio);
  const own = members.indexOf(radio);
  const checked = members.findIndex((each) => each !== radio && checkedState(each) === true);
  return own === -1 ? undefined : { ids: members.map(idOf), own, checked };
}

/** A label that draws the state knows better than its hidden input, which a refused click leaves checked. */
function drawnState(control: Element, group: Toggle["group"]): boolean | undefined {
  const stated = control.closest("label")?.dataset.state;
  if (stated === "checked" || stated === "unchecked") return stated === "checked";
  const outer = control.parentElement?.closest("[role=switch][aria-checked]");
  if (outer) return outer.ariaChecked === "true";
  const isUndrawn = !isVisible(control) || isConcealed(control) || getComputedStyle(control).appearance === "none";
  if (control.localName !== "input" || !isUndrawn) return undefined;
  if (UNCHECKED_CLASS.test(classesOf(control.parentElement))) return false;
  const isMarked = (each: Element): boolean => MARKED_CLASS.test(classesOf(each.parentElement));
  if (group?.ids.map(elementOf).some(isMarked) && !isMarked(control)) return false;
  const hasClass = (each: Element): boolean => CHECKED_CLASS.test(classesOf(each.closest("label")));
  return (group?.ids.map(elementOf) ?? [control]).some(hasClass) ? hasClass(control) : undefined;
}

/** The input of a control that is drawn: in its shadow tree, or hidden before it. */
function inputBehind(face: Element): Element | undefined {
  const inner = face.shadowRoot?.querySelectorAll("input:is([type=checkbox],[type=radio])");
  if (inner) return inner.length === 1 ? inner[0] : undefined;
  const before = face.previousElementSibling;
  return before && faceOfToggle(before) === face ? before : undefined;
}

/** What is drawn after a hidden input, in its place. */
export function faceOfToggle(input: Element): Element | undefined {
  // Where the last is an input, each comes after its face.
  const isFirst = isNativeToggle(input) && !isVisible(input) && !isNativeToggle(input.parentNode!.lastElementChild!);
  const face = isFirst ? input.nextElementSibling : null;
  return face?.matches("div,span") && getComputedStyle(face).cursor === "pointer" ? face : undefined;
}

/** Gives the id of one that declares no state. It may tell that only to the accessibility tree, or only draw it. */
export function checked(element: Element): Toggle | { customId: number } {
  const named = controlOf(element);
  const control = (checkedState(named) === undefined && inputBehind(named)) || named;
  const state = control.matches(UNSTATED_SWITCH) ? undefined : checkedState(control);
  if (state === undefined && !control.matches("input,select,textarea")) return { customId: idOf(control) };
  if (state === undefined) throw new Error(`Not a checkbox or radio button: ${preview(control)}`);
  let isChecked = control instanceof HTMLInputElement ? control.checked : state === true;
  // A switch may keep its input only for the focus, and never check it.
  if (control.matches("input[role=switch][aria-checked]")) isChecked = control.ariaChecked === "true";
  const isRadio = control.matches("input[type=radio]");
  const group = isRadio || control.role === "radio" ? groupOf(control) : undefined;
  // A refused radio button may draw itself as checked, beside the one that the application holds.
  if (group && group.checked !== -1 && control.matches("input,[role=radiogroup] *")) isChecked = false;
  const identity = identityOf(control);
  return { checked: drawnState(control, group) ?? isChecked, mixed: state === "mixed", isRadio, group, identity };
}

/** Whether it has this state, and the click of so long ago has set no timer that could take it back. */
export function isFinallyChecked(element: Element, wanted: boolean, clickedMsAgo: number): boolean {
  const toggle = element.isConnected && checked(element);
  return toggle && "checked" in toggle && toggle.checked === wanted && !hasNewTimer(clickedMsAgo);
}
