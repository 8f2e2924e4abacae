// Reads the cells of rows, each under the header of its column.
import { attribute, flatParent } from "../../dom/tree.ts";
import { layOut, type TableLayout } from "../table-spans.ts";
import { cellsOf, headersOfGridRow, headerTableOf, headerText, isHeaderRow, partsOf, underHeaders } from "./headers.ts";
import { tableOf } from "./rows.ts";
import { type Findings, labelOf, linesOf } from "./text.ts";

export interface Cell extends Findings {
  column: number;
  header: string;
  text: string;
}

/** False for a header, and for a row of one cell that is a spacer, a pager or a message. */
export function isDataRow(row: Element): boolean {
  if (isHeaderRow(row)) return false;
  if (!(row instanceof HTMLTableRowElement)) return true;
  const cells = row.childElementCount > 1 && row.cells[0]?.colSpan === 1 ? undefined : cellsOf(row);
  if (!cells || cells.length > 1) return true;
  // It stands in for the rows that a virtual table does not draw.
  if (!row.firstElementChild?.firstElementChild && !row.textContent.trim()) return false;
  if (row.closest("tfoot")) return row.querySelectorAll("a,button").length <= 1;
  // The only row of a table, with one cell for all columns, says that there is no data, or why.
  const isAlone = Iterator.from(row.parentElement!.children).every((each) => each === row || isHeaderRow(each));
  return !isAlone || !!row.closest("table")?.tBodies[1] || !row.querySelector(":scope>[colspan]:not([colspan='1'])");
}

/** Reads rows at one moment. It must not outlive a change to the page. */
export class TableReader {
  readonly #layouts = new Map<HTMLTableElement, TableLayout>();
  readonly #headers = new Map<Element, string[]>();
  readonly #gridHeaders = new Map<Element, Element[]>();

  /** With `headers`, each of the row's children is read under the one that is drawn above it. */
  read(row: Element, headers?: Element[]): Cell[] {
    return this.#locate(row, headers).map(([cell, column, header]) => {
      const found = { struck: [], links: [] };
      const text = linesOf(cell, found).join(" ") || labelOf(cell);
      return { column, header: header || (attribute(cell, "data-label") ?? ""), text, ...found };
    });
  }

  #locate(row: Element, headers?: Element[]): [Element, number, string][] {
    if (headers) return underHeaders(partsOf(row), headers);
    const table = row instanceof HTMLTableRowElement ? row.closest("table") : null;
    if (table && !row.querySelector(":scope>[aria-colindex]")) return this.#inTable(row, table);
    const grid = tableOf(row) ?? flatParent(row)!;
    return underHeaders(
      cellsOf(row),
      this.#gridHeaders.getOrInsertComputed(grid, () => headersOfGridRow(row)),
    );
  }

  #layout(table: HTMLTableElement): TableLayout {
    return this.#layouts.getOrInsertComputed(table, () => layOut(table));
  }

  #headersOf(table: HTMLTableElement): string[] {
    const all = [...this.#layout(table)];
    const end = all.findIndex(([row]) => !isHeaderRow(row));
    const own = all.slice(0, end === -1 ? undefined : end).map(([, cells]) => cells);
    const apart = own.length === 0 ? headerTableOf(table) : undefined;
    const rows = apart
      ? [...this.#layout(apart).values()].filter((cells) => cells.some((cell) => cell?.textContent.trim()))
      : own;
    const width = Math.max(0, ...rows.map(({ length }) => length));
    const levels = rows.filter((cells) => rows.length === 1 || new Set(cells).size > 1);
    return Array.from({ length: width }, (_, column) =>
      [...new Set(levels.map((cells) => cells[column]))]
        .flatMap(
          (cell) =>
            (cell && !cell.querySelector("input[type=text],input:not([type]),select") && headerText(cell)) || [],
        )
        .join(" "),
    );
  }

  #inTable(row: Element, table: HTMLTableElement): [Element, number, string][] {
    const headers = this.#headers.getOrInsertComputed(table, () => this.#headersOf(table));
    const cells = this.#layout(table).get(row) ?? [];
    return cells.flatMap((cell, column) =>
      cell && cell !== cells[column - 1] && (headers[column] || cell.firstChild || cell.clientWidth > 2)
        ? [[cell, column + 1, headers[column] ?? ""] as [Element, number, string]]
        : [],
    );
  }
}
