// Reads the cells of rows, each under the header of its column.
import { DomCache } from "../../dom/cache.ts";
import { attribute, flatParent } from "../../dom/tree.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { layOut, type TableLayout } from "../table-spans.ts";
import { ancestry, CELLS, isHeaderRow, partsOf, rowIndexOf, TABLE_ROWS, tableOf } from "./cells.ts";
import { areAligned, findHeaders, type Header, nativeTableOf, underHeaders } from "./headers.ts";
import { CONTROLS, type Findings, hasText, labelOf, linesOf } from "./text.ts";
import { MORE_WORDS, NEXT_WORDS, PREVIOUS_WORDS } from "./words.ts";

export interface Cell extends Findings {
  column: number;
  header: string;
  text: string;
}

function repeatsHeader(row: Element): boolean {
  const heads = row.parentElement?.localName === "tfoot" ? row.closest("table")?.tHead?.rows : undefined;
  return [...(heads ?? [])].some((head) => visibleText(head) === visibleText(row));
}

/** False for a header, and for a row of one cell that is a spacer, a pager or a message. */
function isDataRow(row: Element): boolean {
  if (isHeaderRow(row) || repeatsHeader(row)) return false;
  if (!(row instanceof HTMLTableRowElement) || row.childElementCount > 1) return true;
  // It stands in for the rows that a virtual table does not draw.
  if (!row.firstElementChild?.firstElementChild && !hasText(row)) return false;
  const controls = row.querySelectorAll(CONTROLS).length;
  if (row.closest("tfoot") && controls > 1) return false;
  const table = row.closest("table")!;
  const isLast = row === table.rows[table.rows.length - 1] || !row.nextElementSibling;
  if ((row.cells[0]?.colSpan ?? 1) === 1 || (!isLast && row.rowIndex > 1)) return true;
  const text = visibleText(row);
  const pages = !/\p{L}/u.test(text) || [NEXT_WORDS, PREVIOUS_WORDS, MORE_WORDS].some((words) => words.test(text));
  if (controls > 0 && text.length < 60 && pages) return false;
  if (!isLast || table.tBodies[1] || row.closest("tfoot")) return true;
  // The only such row says that there is no data, or no more.
  const others = [...row.parentElement!.children].filter((each) => each !== row && !isHeaderRow(each));
  return others.some((each) => each.childElementCount === 1) || (others.length > 0 && !/^\D{1,40}$/.test(text));
}

/** The rows of one table at one moment. It must not outlive a change to the page. */
export interface Table {
  element: Element;
  headers: Header[];
  rows: Element[];
  /** Its headers are a table of their own, and it draws only some of the columns under them. */
  lacksColumns: boolean;
  layout?: TableLayout;
}

function toTable([element, rows]: [Element, Element[]]): Table {
  const headers = findHeaders(rows);
  const table = nativeTableOf(rows[rows.length >> 1]!);
  const cells = partsOf(rows[rows.length >> 1]!);
  const heads = headers.map(({ cell }) => cell);
  const isShort = table && cells.length < heads.length && !table.contains(heads[0]!);
  const lacksColumns = !!isShort && !table.querySelector("[colspan],[rowspan]") && areAligned(cells, heads);
  return { element, headers, rows, lacksColumns, layout: table && !lacksColumns ? layOut(table.rows) : undefined };
}

export function readRow({ layout, headers }: Table, row: Element): Cell[] {
  const laidOut = layout?.get(row)?.flatMap((cell, column, cells): [Element, number, string][] => {
    const name = headers[column]?.name ?? "";
    const isDrawn = cell && cell !== cells[column - 1] && (name || cell.firstChild || cell.clientWidth > 2);
    return isDrawn ? [[cell, column + 1, name]] : [];
  });
  return (laidOut ?? underHeaders(partsOf(row), headers)).map(([cell, column, header]) => {
    const found = { struck: [], links: [] };
    const text = linesOf(cell, found).join(" ") || labelOf(cell);
    return { column, header: header || (attribute(cell, "data-label") ?? ""), text, ...found };
  });
}

/** Sorts rows into their tables, and leaves out those that are the headers of others. Rows with no roles are one table. */
export function tablesOf(all: Element[]): Table[] {
  const cache = new DomCache();
  const tableAround = (row: Element): Element => {
    const hasRoles = row.matches(`${TABLE_ROWS},${CELLS}`) || rowIndexOf(row);
    return hasRoles ? (cache.once(tableOf, flatParent(row)!) ?? flatParent(row)!) : flatParent(all[0]!)!;
  };
  const tables = [...Map.groupBy(all.filter(isDataRow), tableAround)].map(toTable);
  const aroundHeaders = new Set(tables.flatMap(({ headers }) => headers.flatMap(({ cell }) => ancestry(cell))));
  for (const table of tables) {
    const hasOwn = table.headers.some(({ cell }) => table.element.contains(cell));
    const isHeaderOfOther = !hasOwn && table.element.localName === "table" && aroundHeaders.has(table.element);
    table.rows = isHeaderOfOther ? [] : table.rows.filter((row) => !aroundHeaders.has(row));
  }
  return tables.filter(({ rows }) => rows.length > 0);
}
