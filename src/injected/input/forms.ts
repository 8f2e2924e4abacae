import { type Blocked, NOT_VISIBLE } from "../../core/blocked.ts";
import { meets } from "../../core/shared/geometry.ts";
import { controlOf, isDisabled, isInert, isTextField, type TextField } from "../dom/states.ts";
import { flatContains, focusedElement, preview, rootOf } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { DISABLED, INERT } from "./actionability.ts";
import { editingHost, editorOf } from "./editors.ts";
import { guardFocus } from "./focus-guard.ts";
import { throwIfFieldChanged } from "./leaving.ts";

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** What tells a native control from the others, also in the next document that the server draws. */
export interface Identity {
  selector: string;
  /** Set for one that no form sends. On another path it may be a menu that leads there, and that shows no choice. */
  path?: string;
}

export function identityOf(control: Element): Identity | undefined {
  const { form, name, type, value } = control as HTMLInputElement;
  // A choice of addresses is a menu.
  if (!control.matches("input,select,textarea") || (/^select/.test(type) && /^(https?:|[/?])/.test(value)))
    return undefined;
  const having = (key: string): string =>
    control.hasAttribute(key) ? `[${key}="${CSS.escape(control.getAttribute(key)!)}"]` : `:not([${key}])`;
  const keys = ["type", name ? "name" : "id", ...(/checkbox|radio/.test(type) ? ["value"] : [])];
  const short = control.localName + keys.map(having).join("");
  const selector = [short, short + having("id")].find((each) => document.querySelectorAll(each).length === 1);
  return selector ? { selector, path: form && name ? undefined : location.pathname } : undefined;
}

export function unusable(element: Element, force?: boolean): Blocked | undefined {
  if (!force && !isVisible(element) && !isVisible(controlOf(element))) return NOT_VISIBLE;
  if (force) return undefined;
  const control = controlOf(element);
  if (isDisabled(control)) return DISABLED;
  if (!isInert(control)) return undefined;
  const modal = document.querySelector("dialog:modal");
  return modal ? { blocked: `found it behind the modal ${preview(modal)}, which did not close` } : INERT;
}

export function hasFocus(element: Element): boolean {
  const active = rootOf(element).activeElement;
  return (
    active === element ||
    ((element as HTMLElement).isContentEditable && active !== document.body && flatContains(active ?? element, element))
  );
}

export function focusMiss(element: Element): Blocked | null {
  if (hasFocus(element) || (document.designMode === "on" && (element as HTMLElement).isContentEditable)) return null;
  const modal = document.querySelector(":modal");
  const holder = modal && !flatContains(modal, element) ? modal : document.activeElement;
  if (!holder || holder === document.body) return { blocked: "could not focus it" };
  const advice = holder.matches(":read-write") ? ' (locator(":focus") is that field)' : "";
  return { blocked: `could not focus it: ${preview(holder)} kept the focus${advice}` };
}

export function selectContents(element: Element, force?: boolean): Blocked | null {
  if (!force && !isVisible(element)) return NOT_VISIBLE;
  const control = controlOf(element);
  editingHost(control).focus();
  if (isTextField(control)) control.select();
  else getSelection()?.selectAllChildren(control);
  return null;
}

/** Focuses an element for key presses, which must not go to some other field instead. */
export function focusForKeys(element: Element): Blocked | null {
  throwIfFieldChanged();
  const control = element.closest("label")?.control && !element.matches(":enabled,a") ? controlOf(element) : element;
  if (document.designMode === "on" && (control as HTMLElement).isContentEditable) {
    // Focusing an element would move the caret to the start.
    window.focus();
    return null;
  }
  const hadFocus = hasFocus(control);
  const focusedBefore = focusedElement();
  editingHost(control).focus();
  if (!control.matches("input,textarea,select,button") && !(control as HTMLElement).isContentEditable) {
    const focused = focusedElement();
    const isOwn = focused !== focusedBefore || flatContains(control, focused) || editorOf(control) === focused;
    if (isOwn || !focused?.matches(":read-write")) return null;
    throw new Error(
      `it cannot take the focus, so the keys would go to ${preview(focused)}. If that is meant, use page.keyboard.`,
    );
  }
  if (!hadFocus && control instanceof HTMLInputElement && control.selectionStart !== null)
    control.setSelectionRange(0, 0);
  if (hasFocus(control) && control.matches(":read-write")) guardField(control);
  return hasFocus(control) ? null : (unusable(control) ?? focusMiss(control));
}

/** The field that has taken another's place, as the one in a pop-up does when a search box gets the focus. */
export function standInFor(field: Element, box: DOMRect, focusedBefore: Element | null): TextField | undefined {
  const active = rootOf(field).activeElement;
  if (!active || active === field || active === focusedBefore || !isTextField(active)) return undefined;
  return meets(active.getBoundingClientRect(), box) || !isVisible(field) ? active : undefined;
}

/** From here on, keys reach the field, or one that takes its place, or else nothing. */
export function guardField(field: Element, onStandIn?: (standIn: TextField) => void): void {
  const box = field.getBoundingClientRect();
  guardFocus((focused) => {
    if (hasFocus(field) || document.designMode === "on" || focused === field) return true;
    const standIn = standInFor(field, box, null);
    if (standIn) onStandIn?.(standIn);
    return standIn !== undefined;
  });
}
