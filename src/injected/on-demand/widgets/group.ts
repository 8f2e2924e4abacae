// The choices that a form, or any other part of a page with several controls, offers.
import { normalize } from "../../../core/text.ts";
import { computeName } from "../../aria/accessible-name.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { DomCache } from "../../dom/cache.ts";
import { drawnToggle } from "../../dom/drawn-toggle.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { checkedState, controlOf, isInert } from "../../dom/states.ts";
import { flatContains, selfAndAncestors } from "../../dom/tree.ts";
import { isClippedAway, isVisible } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { DROPDOWNS } from "../../input/fields.ts";
import { faceOfToggle } from "../../input/toggle.ts";
import { choiceButtons } from "../button-group.ts";
import { labelOfRadio } from "../names/shown-name.ts";
import { comboboxBeside, layerOf } from "../popups.ts";
import { isSelectedByClass } from "../unlabelled-hints.ts";

export interface GroupControl {
  id: number;
  /** What an error calls it. */
  name: string;
  /** Only a `dropdown` has to be opened to see its options. An `autocomplete` shows them only for typed text. */
  kind: "toggle" | "select" | "dropdown" | "autocomplete";
  labels: string[];
  isChecked?: boolean;
}

export const TOGGLES =
  "input:is([type=radio],[type=checkbox]),[role=radio],[role=checkbox],[role=switch],[aria-pressed]:not([aria-haspopup],[aria-expanded])";
const SINGLE_WIDGETS = `${DROPDOWNS},[aria-haspopup],[role=listbox],[role=menu],[role=tree],input,button`;
const REGIONS = "body,main,form,fieldset,dialog,[role=main],[role=form],[role=dialog]";

function describe(cache: DomCache, control: Element): GroupControl | undefined {
  // A checkbox is often drawn by its label.
  const shown =
    [control, ...cache.labels(control), control.closest("label") ?? control].find(isVisible) ?? faceOfToggle(control);
  if (!shown || control.ariaHidden === "true" || isInert(control)) return undefined;
  const stated = labelOfRadio(control) ?? computeName(cache, comboboxBeside(control) ?? control, true);
  const name = withoutIcons(normalize(stated || (shown === control ? "" : shown.textContent)), shown);
  if (control.matches(TOGGLES)) {
    const group = control.closest("fieldset,[role=group],[role=radiogroup]");
    const isChecked = checkedState(control) === true || control.ariaPressed === "true";
    return {
      id: idOf(shown),
      name: (group && computeName(cache, group)) || name,
      kind: "toggle",
      labels: [name],
      isChecked,
    };
  }
  if (shown !== control) return undefined;
  const id = idOf(control);
  if (control instanceof HTMLSelectElement)
    return { id, name, kind: "select", labels: [...control.options].map(({ label }) => normalize(label)) };
  const field = control.matches("input") ? control : control.querySelector("input:not([aria-hidden=true])");
  const takesText = field?.matches(":read-write:not([inputmode=none])");
  return { id, name, kind: takesText ? "autocomplete" : "dropdown", labels: [] };
}

/** The children of a box that holds a caption at most, and toggles which are only drawn. */
function drawnToggles(box: Element): GroupControl[] {
  const children = [...box.children].filter((child) => child.firstElementChild && isVisible(child));
  if (children.length === 1) return drawnToggles(children[0]!);
  const toggles = children.flatMap((child): GroupControl[] => {
    const name = withoutIcons(drawnText(child), child);
    const drawn = name ? drawnToggle(child) : undefined;
    return drawn ? [{ id: idOf(child), name, kind: "toggle", labels: [name], isChecked: drawn.checked }] : [];
  });
  return toggles.length === children.length ? toggles : [];
}

function buttonToggles(box: Element): GroupControl[] {
  return choiceButtons(box).map((button) => {
    const name = withoutIcons(drawnText(button), button);
    return { id: idOf(button), name, kind: "toggle", labels: [name], isChecked: isSelectedByClass(button) };
  });
}

/** Null for an element that is one widget, or the box around one. */
export function readGroup(elementId: number): GroupControl[] | null {
  const element = controlOf(elementOf(elementId));
  const cache = new DomCache(true);
  if (element.matches(`${SINGLE_WIDGETS},select`)) return null;
  const all = cache.queryAll(element, `${TOGGLES},${DROPDOWNS},select`);
  const drawn = all.length === 0 ? drawnToggles(element) : [];
  if (drawn.length > 0) return drawn;
  // Only the button that is pressed may say so.
  const buttons = all.length <= 1 ? buttonToggles(element) : [];
  if (buttons.length > 0) return buttons;
  const dropdowns = all.filter((each) => each.matches(DROPDOWNS));
  const isInPopup = (control: Element): unknown =>
    control.closest("[role=menu]") ?? layerOf(control.closest("[role=listbox]"), element, 4);
  // A dropdown may have a second control: its arrow, or one for keys and screen readers.
  const isUnseen = (control: Element): boolean => selfAndAncestors(control, 2).some(isClippedAway);
  const isArrow = (each: Element): boolean => !each.matches("select,[role=combobox]") && !each.textContent.trim();
  const isSecond = (control: Element, main: Element): boolean =>
    !control.matches(TOGGLES) &&
    !isUnseen(main) &&
    flatContains(main.parentElement!, control) &&
    (isUnseen(control) || (main.role === "combobox" && isArrow(control)));
  const controls = all
    .filter((each) => !isInPopup(each) && !each.matches(":is([role=radio],[role=checkbox],[role=switch]) input"))
    .filter((each) => !dropdowns.some((main) => main !== each && (flatContains(main, each) || isSecond(each, main))))
    .flatMap((each) => describe(cache, each) ?? []);
  const isOneWidget =
    controls.length < 2 && controls.every(({ kind }) => kind === "dropdown" || kind === "autocomplete");
  return isOneWidget && (controls[0]?.kind === "autocomplete" || !element.matches(REGIONS)) ? null : controls;
}
