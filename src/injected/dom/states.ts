// The states of an element: disabled, checked and the like.
import { type RoleStates, STATE_ROLES } from "../../core/selectors/locator-steps.ts";
import { TOGGLE } from "../../core/shared/outline.ts";
import { domRole } from "../aria/roles.ts";
import { attribute, flatClosest, flatContains, selfAndAncestors } from "./tree.ts";
import { shared } from "./world-globals.ts";

const NATIVE_CONTROLS = "button,input,select,textarea,option,optgroup";
const ROLES_THAT_DISABLE =
  /^(application|button|checkbox|columnheader|combobox|grid|gridcell|group|link|listbox|menu.*|option|radio|radiogroup|row|rowheader|scrollbar|searchbox|separator|slider|spinbutton|switch|tab|tablist|textbox|toolbar|tree.*)$/;
const ROLES_THAT_EDIT =
  /^(checkbox|columnheader|combobox|grid|gridcell|listbox|radiogroup|rowheader|searchbox|slider|spinbutton|switch|textbox|treegrid)$/;

export function isDisabled(element: Element, role = domRole(element)): boolean {
  if (element.matches(`:is(${NATIVE_CONTROLS}):disabled`)) return true;
  if (!ROLES_THAT_DISABLE.test(role ?? "")) return false;
  const stated = (each: Element): string | undefined => attribute(each, "aria-disabled")?.toLowerCase();
  const nearest = flatClosest(element, (each) => stated(each) === "true" || stated(each) === "false");
  return nearest !== undefined && stated(nearest) === "true";
}

/** Undefined for an element that is not for editing at all. */
export function isReadOnly(element: Element): boolean | undefined {
  if (element.matches("input,textarea,select")) return element.hasAttribute("readonly");
  if (ROLES_THAT_EDIT.test(domRole(element) ?? "")) return attribute(element, "aria-readonly") === "true";
  return (element as HTMLElement).isContentEditable ? false : undefined;
}

/** Dropdowns call themselves a `new-password` only to keep Chrome's own suggestions away. */
const SECRET_FIELDS =
  "input:is([type=password i],[autocomplete*=password i]:not([role=combobox],[type^=select]),[autocomplete~=one-time-code i],[autocomplete~=cc-csc i],[name*=password i]:not([type=checkbox],[type=radio],[type=submit],[type=button]))";

/** The fields that a "show password" button has made plain. */
const formerPasswords = shared("formerPasswords", new WeakSet<Node>());

export function watchPasswordFields(): void {
  const observer = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === "password") formerPasswords.add(target);
  });
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** A password or a one-time code, also while the page shows it in a plain field. */
export function isSecret(element: Element): boolean {
  // The observer does not see into shadow roots.
  if (element.matches("input[type=password i]")) formerPasswords.add(element);
  return (
    formerPasswords.has(element) ||
    element.matches(SECRET_FIELDS) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))
  );
}

/** Chrome loads such a frame only once it is near the viewport. */
export function isUnloadedFrame(element: Element): boolean {
  if (!(element instanceof HTMLIFrameElement) || element.loading !== "lazy") return false;
  return /^https?:/.test(element.src) && element.contentDocument?.URL === "about:blank";
}

/** A switch whose state can only be seen. */
export const UNSTATED_SWITCH = "[role=switch]:not(input,[aria-checked],[aria-pressed],:has(input))";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export function isTextField(element: Element): element is TextField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function isNativeToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

function tristate(value: string | null): boolean | "mixed" {
  return value === "mixed" ? value : value === "true";
}

/** Undefined for an element that cannot be checked. */
export function checkedState(element: Element, role = domRole(element)): boolean | "mixed" | undefined {
  if (isNativeToggle(element)) return element.indeterminate ? "mixed" : element.checked;
  if (!STATE_ROLES.checked.includes(role ?? "")) return undefined;
  // A checkbox that is made of a button may state it as a button does, and one around a real one may leave it to that.
  const stated = attribute(element, "aria-checked") ?? attribute(element, "aria-pressed");
  const inner = stated === null && TOGGLE.test(role!) && element.querySelector("input");
  return inner && isNativeToggle(inner) ? inner.checked : tristate(stated);
}

/** The states that the role has. Where Chrome's tree leaves one out, scripts expect `false`. */
export function domStates(element: Element, role: string): RoleStates {
  const has = (state: keyof typeof STATE_ROLES): boolean => STATE_ROLES[state].includes(role);
  const states: RoleStates = { disabled: isDisabled(element, role), checked: checkedState(element, role) };
  if (has("pressed")) states.pressed = tristate(attribute(element, "aria-pressed"));
  if (has("expanded") && element.hasAttribute("aria-expanded")) {
    states.expanded = attribute(element, "aria-expanded") === "true";
  }
  if (has("selected")) {
    const isOption = element instanceof HTMLOptionElement;
    states.selected = isOption ? element.selected : attribute(element, "aria-selected") === "true";
  }
  if (has("level")) {
    states.level =
      Number(/^h([1-6])$/.exec(element.localName)?.[1]) || Number(attribute(element, "aria-level")) || undefined;
  }
  return states;
}

/** What a user means by this element: the button around a text, or the control of a label. */
export function controlOf(element: Element): Element {
  if (element.matches("input,textarea,select") || (element as HTMLElement).isContentEditable) return element;
  const control = element.closest("button,[role=button],[role=checkbox],[role=radio],[role=switch]");
  if (control || element.matches("a,[role=link]")) return control ?? element;
  return element.closest("label")?.control ?? element;
}

/** Under `inert`, or behind a modal dialog. */
export function isInert(element: Element): boolean {
  const modal = [...document.querySelectorAll("dialog:modal")];
  if (modal.some((each) => flatContains(each, element))) return false;
  return modal.length > 0 || selfAndAncestors(element).some((each) => attribute(each, "inert") !== null);
}

export function invitesPointer({ cursor }: CSSStyleDeclaration): boolean {
  return /^(pointer|grab|move|zoom-in)$/.test(cursor);
}
