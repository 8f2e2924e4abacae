// Puts a grid's rows together from the parts and the columns that it draws at a time.
import { meets } from "../../../core/shared/geometry.ts";
import { DomCache } from "../../dom/cache.ts";
import { flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { viewport } from "../../dom/visibility.ts";
import { nextFrame } from "../../input/actionability.ts";
import { cellsOf, headersApartFrom, withoutHeaders } from "./headers.ts";
import { rowIndexOf, tableOf } from "./rows.ts";
import { type Cell, TableReader } from "./tables.ts";

/** How many frames a grid may take to draw the columns that have come into view. */
const DRAWING_FRAMES = 30;
const MOST_COLUMNS = 10_000;

export interface GridRow {
  element: Element;
  /** Its `aria-rowindex`. */
  position?: number;
  /** By a number that puts them in order. */
  cells: Map<number, Cell>;
}

export function sideScroller(row: Element): Element | undefined {
  const scrolls = (each: Element): boolean =>
    each.scrollWidth > each.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(each).overflowX);
  const grid = tableOf(row);
  // Some grids have a scroll bar apart from their rows.
  return (
    selfAndAncestors(flatParent(row))
      .take(8)
      .find((each) => each !== document.body && scrolls(each)) ??
    [...(grid?.querySelectorAll(":not([role=row] *)") ?? [])].findLast(scrolls)
  );
}

/** A row of pinned columns, which are a table of their own. */
interface PinnedPart {
  element: Element;
  isAtStart: boolean;
}

/** Finds the tables that are drawn over the widest one or right beside it, and gives their rows by those of that one. */
function pinnedParts(rows: Element[]): Map<Element, PinnedPart[]> {
  const parts = new Map<Element, PinnedPart[]>();
  const cache = new DomCache();
  const boxOf = (element: Element): DOMRect => element.getBoundingClientRect();
  const [main, ...others] = [...Map.groupBy(rows, (row) => cache.once(tableOf, flatParent(row)!))]
    .flatMap(([table, own]) => (table ? { table, box: boxOf(table), own } : []))
    .sort((a, b) => b.box.width - a.box.width);
  for (const { box, own } of others) {
    const touches = box.left < main!.box.right + 2 && box.right > main!.box.left - 2;
    if (!touches || Math.abs(box.top - main!.box.top) > 2 || rowIndexOf(own[0]!)) continue;
    const byTop = new Map(main!.own.map((row) => [Math.round(boxOf(row).top), row]));
    const isAtStart = box.left < boxOf(sideScroller(main!.own[0]!) ?? main!.table).left + 2;
    for (const element of own) {
      const top = Math.round(boxOf(element).top);
      const row = byTop.get(top) ?? byTop.get(top - 1) ?? byTop.get(top + 1);
      if (row) parts.getOrInsert(row, []).push({ element, isAtStart });
    }
  }
  return parts;
}

/** Some grids number the rows of each group from 1. */
function areNumbersReused(rows: Element[]): boolean {
  return Map.groupBy(rows.filter(rowIndexOf), rowIndexOf)
    .values()
    .some(([a, b]) => b && a!.parentElement === b.parentElement && a!.textContent !== b.textContent);
}

function put({ cells }: GridRow, order: number, cell: Cell): void {
  const before = cells.get(order);
  // Once the grid has scrolled, another column's header may lie under a pinned one.
  cells.set(order, { ...(cell.text || !before ? cell : before), header: before?.header || cell.header });
}

export class GridSweep {
  readonly rows = new Map<unknown, GridRow>();
  /** Set for a plain table that draws only some of its columns. */
  headers: Element[] | undefined;
  readonly #find: () => Element[];

  constructor(find: () => Element[]) {
    this.#find = find;
  }

  /** Takes in the cells that are drawn now. */
  take(): void {
    const reader = new TableReader();
    const isFirst = this.rows.size === 0;
    const found = withoutHeaders(this.#find());
    const parts = pinnedParts(found);
    const allParts = new Set([...parts.values()].flat().map(({ element }) => element));
    const elements = found.filter((each) => !allParts.has(each));
    const middle = elements[elements.length >> 1];
    if (isFirst) this.headers = middle?.localName === "tr" ? headersApartFrom(middle) : undefined;
    const isNumbered = !areNumbersReused(elements);
    for (const [index, element] of elements.entries()) {
      const position = (isNumbered && Number(rowIndexOf(element))) || undefined;
      // A grid without row numbers may draw its rows anew, in the same order.
      const key =
        (isNumbered ? rowIndexOf(element) : null) ??
        (isFirst || this.rows.has(element) ? element : [...this.rows.keys()][index]);
      const row = isFirst
        ? this.rows.getOrInsertComputed(key, () => ({ element, position, cells: new Map<number, Cell>() }))
        : this.rows.get(key);
      if (!row) continue;
      const isWider = element !== row.element && cellsOf(element).length > cellsOf(row.element).length;
      if (isWider || !row.element.isConnected) row.element = element;
      for (const cell of reader.read(element, this.headers)) put(row, cell.column, cell);
      for (const { element: part, isAtStart } of parts.get(element) ?? []) {
        for (const cell of reader.read(part).filter(({ header, text }) => header || text)) {
          // The main table may have a copy of the column, or keep its place blank.
          const isCopy = ({ header, text, column }: Cell): boolean =>
            header ? header === cell.header : !text && isAtStart && column === cell.column;
          const [copy] = row.cells.entries().find(([, each]) => isCopy(each)) ?? [];
          put(row, copy ?? cell.column + (isAtStart ? -MOST_COLUMNS : MOST_COLUMNS), cell);
        }
      }
    }
  }

  get width(): number {
    return Math.max(0, ...this.rows.values().map(({ cells }) => cells.size));
  }

  /** Whether the cells that are drawn reach across the scroller's window. */
  #fills(scroller: Element): boolean {
    const { left, right } = scroller.getBoundingClientRect();
    const rows = this.#find().filter((row) =>
      meets(row.getBoundingClientRect(), tableOf(scroller)?.getBoundingClientRect() ?? viewport()),
    );
    const parts = [...Map.groupBy(rows, (row) => rowIndexOf(row) ?? row).values()].map((row) =>
      row.flatMap(cellsOf).map((cell) => cell.getBoundingClientRect()),
    );
    const covered = (boxes: DOMRect[]): number =>
      boxes.reduce((sum, box) => sum + Math.max(0, Math.min(box.right, right) - Math.max(box.left, left)), 0);
    return parts.every((boxes) => boxes.length <= 1 || covered(boxes) > scroller.clientWidth - 30);
  }

  async sweep(scroller: Element): Promise<void> {
    const end = scroller.scrollWidth - scroller.clientWidth;
    const steps = Math.ceil(end / (scroller.clientWidth * 0.7));
    const offsets = Array.from(
      { length: steps + 1 },
      (_, step) => (end * step * (getComputedStyle(scroller).direction === "rtl" ? -1 : 1)) / steps,
    );
    if (Math.abs(scroller.scrollLeft) > end / 2) offsets.reverse();
    for (const left of offsets) {
      if (Math.abs(scroller.scrollLeft - left) < 1) continue;
      scroller.scrollTo({ left, behavior: "instant" });
      for (let frames = 0; frames < DRAWING_FRAMES && (frames < 2 || !this.#fills(scroller)); frames++)
        await nextFrame();
      this.take();
    }
  }
}
