// What dropdowns and date pickers have in common: a field, the box around it, and something that appears.
import { normalize } from "../../core/text.ts";
import { elementOf, idOf } from "../dom/registry.ts";
import { attribute, classesOf, flatContains, flatParent, focusedElement, selfAndAncestors } from "../dom/tree.ts";
import { elementOver, floatsApartFrom, isConcealed, isVisible } from "../dom/visibility.ts";
import { ownText } from "../dom/visible-text.ts";
import { isCutOff, nextFrame } from "../input/actionability.ts";
import { rememberLeaving, TAG_INPUT } from "../input/leaving.ts";
import { findModal } from "./modal.ts";
import { iconName } from "./unlabelled-hints.ts";

export const OPTIONS = "[role=option],[role^=menuitem],[role=treeitem],[role=radio],[role=tab]";
export const LISTS = "[role=listbox],[role=menu],[role=radiogroup],[role=tree],[role=tablist]";
/** A dropdown that calls itself a list, and its value an option. */
export const SHUT_LISTS = "[role=listbox][aria-haspopup][aria-expanded]";
const FIELDS = "input:not([type=hidden],[role=presentation]),textarea,select,[role=combobox]";
const BOX_LEVELS = 5;
const CONFIRMING =
  /^(ok(ay)?|apply|done|confirm|select|choose|set|save|übernehmen|anwenden|fertig|bestätigen|valider|appliquer|confirmer|aceptar|aplicar|confirmar|conferma|applica|toepassen|zastosuj|tamam|ок|применить|готово|确 ?[定认]|確[定認]|完成|決定|適用|확인|적용)( \(\d+\))?$/i;

/** A widget may keep a `<select>` out of sight, for its form. */
function isForPeople(field: Element): boolean {
  const isForForm = field.matches("select[tabindex='-1']") && selfAndAncestors(field, 2).some(isConcealed);
  return isVisible(field) && field.ariaHidden !== "true" && !isForForm;
}

/** As the search input of a picker may. */
export function liesOn(element: Element, field: Element): boolean {
  const inner = element.getBoundingClientRect();
  const outer = field.getBoundingClientRect();
  return (
    inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom
  );
}

/** The field with what is drawn around it as one control: its value, its chips, its arrow. */
export function boxOf(field: Element): Element {
  let box = field;
  for (const around of selfAndAncestors(flatParent(field), BOX_LEVELS)) {
    // A slot has no box of its own.
    if (getComputedStyle(around).display === "contents") continue;
    const hasOthers = [...around.querySelectorAll(FIELDS)].some(
      (each) => isForPeople(each) && !flatContains(each, field) && !flatContains(field, each) && !liesOn(each, field),
    );
    const grows = around.getBoundingClientRect().height - box.getBoundingClientRect().height;
    // Chips may take several lines.
    const hasChips = [...around.children].some(
      (each) => each !== box && TAG_INPUT.test(attribute(each, "class") ?? ""),
    );
    if (hasOthers || (grows > 70 && !hasChips) || around.matches("body,form,main,dialog,[role=dialog]")) break;
    box = around;
  }
  return box;
}

/** Whether an element comes within so many pixels of a field's box, across and down. */
export function isNear(element: Element, field: Element, across: number, down = across): boolean {
  const a = element.getBoundingClientRect();
  const b = boxOf(field).getBoundingClientRect();
  return a.left < b.right + across && a.right > b.left - across && a.top < b.bottom + down && a.bottom > b.top - down;
}

/** The pop-up that an element is in, apart from the field, at most so many levels up. */
export function layerOf(element: Element | null, field: Element, levels?: number): Element | undefined {
  return selfAndAncestors(element, levels).find((each) => floatsApartFrom(each, field));
}

/** Where a person would click it. A tiny or covered field is clicked through what is around it. */
export function surfaceOf(field: Element): Element {
  const box = boxOf(field);
  if (isCutOff(box)) box.scrollIntoView({ block: "center", behavior: "instant" });
  const takesClick = (each: Element): boolean => {
    const { width, height } = each.getBoundingClientRect();
    return width > 1 && height > 1 && flatContains(box, each) && flatContains(each, elementOver(each));
  };
  return selfAndAncestors(field).find(takesClick) ?? field;
}

/** What lies over an element as a part of its own row, cell or label, and so takes the click for it. */
export function coverOf(id: number): number | null {
  const element = elementOf(id);
  const cover = elementOver(element);
  const label = element.matches("input") ? element.closest("label") : null;
  if (cover && label?.contains(cover) && cover.closest("button")?.textContent === label.textContent) return idOf(cover);
  const row = selfAndAncestors(element, 4).find((each) => flatContains(each, cover));
  const text = element.textContent.trim();
  return row && row !== element && text !== "" && row.textContent.trim() === text ? idOf(cover!) : null;
}

/** A pop-up that is fixed below its field may reach past the viewport, where only scrolling the field brings it back. */
export async function raiseField(fieldId: number, partId: number): Promise<void> {
  const part = elementOf(partId);
  const isFixed = selfAndAncestors(part).some((each) => getComputedStyle(each).position === "fixed");
  if (!isFixed || part.getBoundingClientRect().top < innerHeight) return;
  part.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (part.getBoundingClientRect().top < innerHeight) return;
  boxOf(elementOf(fieldId)).scrollIntoView({ block: "start", behavior: "instant" });
  await nextFrame();
  await nextFrame();
}

/** The field that a button opens the list of. */
export function comboboxBeside(button: Element): HTMLInputElement | undefined {
  const fields = button.parentElement?.querySelectorAll<HTMLInputElement>("input[role=combobox]");
  return button.localName === "button" && fields?.length === 1 ? fields[0] : undefined;
}

export function holdsCalendar(shown: Element[]): boolean {
  const days = shown.filter((each) => !each.closest("label,[role=option]"));
  const numbers = new Set(days.map((each) => Number(ownText(each))));
  return !numbers.has(32) && Array.from({ length: 28 }, (_, at) => at + 1).every((day) => numbers.has(day));
}

export function opensSubmenu(item: Element): boolean {
  const opener = ":is([aria-haspopup=true],[aria-haspopup=menu])";
  return item.matches("[role^=menuitem]") && item.matches(`${opener},:has(> a${opener}),:has([role=menu])`);
}

/** Shown by its role, attribute, class or style. */
export function looksDisabled(element: Element): boolean {
  const { pointerEvents, cursor } = getComputedStyle(element);
  return (
    element.matches(":disabled,[aria-disabled=true],[data-disabled]:not([data-disabled=false])") ||
    /(^|[\s_-])disabled($|\s)/i.test(classesOf(element)) ||
    cursor === "not-allowed" ||
    (pointerEvents === "none" && getComputedStyle(flatParent(element) ?? element).pointerEvents !== "none")
  );
}

/** What Escape could close along with a pop-up. */
export function dialogAround(id: number): number | null {
  const modal = findModal();
  const isDialog = (each: Element): boolean => each === modal || each.matches("dialog,[role=dialog],[aria-modal=true]");
  const dialog = selfAndAncestors(elementOf(id)).find(isDialog);
  return dialog ? idOf(dialog) : null;
}

/** Takes the focus out of a widget. Says whether it was there. With `takesEnter`, it returns for that key. */
export function leaveWidget(id: number, takesEnter = false): boolean {
  const focused = focusedElement() as HTMLElement | undefined;
  const isInside = flatContains(boxOf(elementOf(id)), focused);
  if (isInside && takesEnter) rememberLeaving(focused!);
  if (isInside) focused!.blur();
  return isInside;
}

/** The button with which a pop-up commits what has been picked in it. Missing it gives an error, never a wrong result. */
export function isConfirmation(element: Element): boolean {
  if (!element.matches("button,a,[role=button],span[class*=btn]:not(button *,a *)") || looksDisabled(element))
    return false;
  const words = normalize(element.textContent) || element.ariaLabel;
  return words && words !== "check" ? CONFIRMING.test(words) : iconName(element) === "check";
}

/** A form is submitted as the default action of Enter's `keypress`. This lasts for one key. */
export function blockImplicitSubmit(): void {
  const block = (event: Event): void => event.preventDefault();
  addEventListener("keypress", block, { once: true });
  addEventListener("keyup", () => removeEventListener("keypress", block), { capture: true, once: true });
}
