// Tells what a row's cells are, and whether it is a header.
import { flatChildren, isElement, selfAndAncestors } from "../../dom/tree.ts";
import { isRendered, isVisible, textRect } from "../../dom/visibility.ts";
import { hasText, WORDLESS_CONTENT } from "./text.ts";

const GRIDS = "[role=table],[role=grid],[role=treegrid]";
export const TABLES = `table,${GRIDS}`;
export const TABLE_ROWS = "tr,[role=row]";
export const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";

/** The parts of rows that have no element of their own. The first part stands for the row. */
export const lines = new Map<Element, Element[]>();

export function childrenOf(element: Element | undefined): Element[] {
  return element ? flatChildren(element).filter(isElement) : [];
}

/** The element and its nearest ancestors, `count` in all. */
export function ancestry(element: Element | undefined, count = Infinity): Element[] {
  return [...selfAndAncestors(element).take(count)];
}

/** A grid may be laid out with several tables, which then say that they are none. */
export function tableOf(row: Element): Element | undefined {
  const tables = selfAndAncestors(row).filter((each) => each.matches(TABLES));
  const nearest = tables.next().value;
  const isLayout = nearest?.role === "presentation" || nearest?.role === "none";
  return (isLayout && tables.find((each) => each.matches(GRIDS))) || nearest;
}

/** A row with `display: contents`, or whose cells are put in place one by one, has no box but that of its cells. */
export function boxOf(row: Element): DOMRect {
  const own = row.getBoundingClientRect();
  return own.height > 0 || (own.width > 0 && !row.firstElementChild) ? own : textRect(row);
}

export function rowIndexOf(row: Element): string | null {
  return row.ariaRowIndex ?? (row.matches(TABLE_ROWS) ? null : (row.firstElementChild?.ariaRowIndex ?? null));
}

/** Sorts cells into the lines that they are drawn on, and gives the first of each. */
export function toLines(cells: Element[]): Element[] {
  const lineOf = (cell: Element): unknown => cell.ariaRowIndex ?? Math.round(cell.getBoundingClientRect().top);
  const byTop = [...Map.groupBy(cells.filter(isVisible), lineOf).values()];
  for (const line of byTop) lines.set(line[0]!, line);
  return byTop.map(([first]) => first!);
}

/** Those that are marked as cells. */
export function cellsOf(row: Element): Element[] {
  const below = (element: Element): Element[] =>
    childrenOf(element)
      .filter((child) => child.matches(CELLS) || !child.matches(`${TABLE_ROWS},${TABLES}`))
      .flatMap((child) => (child.matches(CELLS) ? child : below(child)));
  return lines.get(row) ?? below(row).filter(isRendered);
}

/** A row's cells, or its parts if it has no roles. */
export function partsOf(row: Element): Element[] {
  const cells = cellsOf(row);
  if (cells.length > 0) return cells;
  const parts = childrenOf(row).filter(isRendered);
  return parts.length === 1 ? partsOf(parts[0]!) : parts;
}

export function isHeaderRow(row: Element): boolean {
  if (row.parentElement?.localName === "thead") return true;
  const mayBe = row.localName !== "tr" || row.querySelector("th,[role=columnheader]");
  if (!mayBe || !row.matches(TABLE_ROWS) || row.closest("tfoot")) return false;
  const cells = cellsOf(row);
  const isHeader = (cell: Element): boolean =>
    cell.matches("th:not([scope^=row],[role=rowheader]),[role=columnheader]");
  const others = cells.filter((cell) => !isHeader(cell));
  if (others.length === cells.length || others.some(hasText)) return false;
  // One wide header among the rows is the title of a group.
  if (others.length === 0) return cells.length > 1 || !row.previousElementSibling;
  // A row's own header may be followed by boxes, icons or nothing.
  const isAtTop = !(row instanceof HTMLTableRowElement) || row.rowIndex <= 0;
  const hasValues = others.some((cell) => cell.querySelector(WORDLESS_CONTENT));
  return others.length < cells.length - 1 || (isAtTop && (!hasValues || !isHeader(cells[0]!)));
}
