// Where the cells of a table lie when some span rows or columns.
import { isRendered } from "../dom/visibility.ts";

/** For each row, the cell in each column. One that spans is in all of its places. */
export type TableLayout = Map<Element, (Element | undefined)[]>;
export type Padding = [before: number, after: number];

const WIDEST_SPAN = 50;

export function layOut(rows: Iterable<HTMLTableRowElement>): TableLayout {
  const layout: TableLayout = new Map();
  let slots: ({ cell: Element; rowsLeft: number } | undefined)[] = [];
  for (const row of rows) {
    if (!isRendered(row)) continue;
    slots = row.previousElementSibling
      ? slots.map((slot) => (slot && slot.rowsLeft > 1 ? { ...slot, rowsLeft: slot.rowsLeft - 1 } : undefined))
      : [];
    let column = 0;
    for (const cell of [...row.cells].filter(isRendered)) {
      while (slots[column]) column++;
      for (let step = 0; step < Math.min(cell.colSpan, WIDEST_SPAN); step++)
        slots[column++] = { cell, rowsLeft: cell.rowSpan || Infinity };
    }
    layout.set(
      row,
      slots.map((slot) => slot?.cell),
    );
  }
  return layout;
}

/** Gives the number of empty cells to put on each side of a cell, since text cannot show a span. */
export function cellPadder(): (cell: Element) => Padding {
  const layouts = new Map<HTMLTableElement, TableLayout | null>();
  return (cell) => {
    const table = cell instanceof HTMLTableCellElement && cell.closest("table");
    const layout =
      table &&
      layouts.getOrInsertComputed(table, () => table.querySelector("[rowspan],[colspan]") && layOut(table.rows));
    const cells = layout && layout.get(cell.parentElement!);
    const start = cells ? cells.indexOf(cell) : -1;
    if (!cells || start === -1) return [0, 0];
    const previous = cells.findLastIndex(
      (each, column) => column < start && each?.parentElement === cell.parentElement,
    );
    return [start - previous - 1, cells.lastIndexOf(cell) - start];
  };
}
