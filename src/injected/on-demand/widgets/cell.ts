// Follows a cell that turns into a field, and back into text.
import { meets } from "../../../core/shared/geometry.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { flatContains, focusedElement, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible, shownElements } from "../../dom/visibility.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { fieldText } from "../../input/fields.ts";

/** The cell and its ancestors, each with its place among its siblings. The page may draw any of them anew. */
let trail: { element: Element; index: number }[] = [];
let fieldsBefore = new Set<Element>();

const isField = (element: Element): boolean => element.matches(":is(input,textarea,[contenteditable]):read-write");

/** Says whether it looks like a button, which must not be clicked again if one click opens no field. */
export function beginCell(id: number): boolean {
  trail = [...selfAndAncestors(elementOf(id))].map((element) => ({
    element,
    index: [...(element.parentElement?.children ?? [])].indexOf(element),
  }));
  fieldsBefore = new Set(shownElements().filter(isField));
  return getComputedStyle(elementOf(id)).cursor === "pointer" && !elementOf(id).closest("td,[role=gridcell]");
}

function currentCell(): Element | undefined {
  const level = trail.findIndex(({ element }) => element.isConnected && isVisible(element));
  let cell = trail[level]?.element;
  for (const { index } of trail.slice(0, level).reverse()) {
    const child: Element | undefined = cell?.children[index];
    if (child && isVisible(child)) cell = child;
    else break;
  }
  return cell;
}

/** The field that has appeared in the cell or over it. */
export function cellEditor(): { id: number; takesEnter: boolean } | null {
  const cell = currentCell();
  const isInCell = (field: Element): boolean =>
    flatContains(cell!, field) || meets(field.getBoundingClientRect(), cell!.getBoundingClientRect());
  const fields = cell
    ? shownElements().filter((each) => isField(each) && !fieldsBefore.has(each) && isInCell(each))
    : [];
  const field = fields.length === 1 ? fields[0] : fields.find((each) => each === focusedElement());
  return field ? { id: idOf(field), takesEnter: field instanceof HTMLInputElement && !field.form } : null;
}

export function cellText(): string | null {
  const editor = cellEditor();
  const cell = currentCell();
  if (editor) return fieldText(elementOf(editor.id));
  return cell instanceof HTMLElement ? visibleText(cell) : null;
}
