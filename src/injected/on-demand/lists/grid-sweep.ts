// Puts a grid's rows together from the parts and the columns that it draws at a time.
import { meets } from "../../../core/shared/geometry.ts";
import { flatParent } from "../../dom/tree.ts";
import { viewport } from "../../dom/visibility.ts";
import { nextFrame } from "../../input/actionability.ts";
import { ancestry, partsOf, rowIndexOf, tableOf } from "./cells.ts";
import { type Cell, readRow, type Table, tablesOf } from "./tables.ts";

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

function sideScroller(row: Element): Element | undefined {
  const scrolls = (each: Element): boolean =>
    each.scrollWidth > each.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(each).overflowX);
  const around = ancestry(flatParent(row), 8).find((each) => each !== document.body && scrolls(each));
  // Some grids have a scroll bar apart from their rows.
  return around ?? [...(tableOf(row)?.querySelectorAll(":not([role=row] *)") ?? [])].findLast(scrolls);
}

/** Whether a table is drawn over the widest one or right beside it, and so holds its pinned columns. */
function isPinnedTo(main: Table, { element, rows }: Table): boolean {
  const own = element.getBoundingClientRect();
  const { left, right, top } = main.element.getBoundingClientRect();
  const touches = own.left < right + 2 && own.right > left - 2 && Math.abs(own.top - top) <= 2;
  return element !== main.element && touches && !rowIndexOf(rows[0]!);
}

/** Some grids number the rows of each group from 1. */
function areNumbersReused(rows: Element[]): boolean {
  const byNumber = Map.groupBy(rows.filter(rowIndexOf), rowIndexOf).values();
  return byNumber.some(([a, b]) => b && a!.parentElement === b.parentElement && a!.textContent !== b.textContent);
}

function put({ cells }: GridRow, order: number, cell: Cell): void {
  const before = cells.get(order);
  // Once the grid has scrolled, another column's header may lie under a pinned one.
  cells.set(order, { ...(cell.text || !before ? cell : before), header: before?.header || cell.header });
}

function putPinned(row: GridRow, table: Table, index: number): void {
  const { top, left } = row.element.getBoundingClientRect();
  const isLevel = (each: Element | undefined): boolean =>
    Math.abs((each?.getBoundingClientRect().top ?? NaN) - top) < 2;
  const part = isLevel(table.rows[index]) ? table.rows[index] : table.rows.find(isLevel);
  const start = sideScroller(row.element)?.getBoundingClientRect().left ?? left;
  const isAtStart = table.element.getBoundingClientRect().left < start + 2;
  for (const cell of part ? readRow(table, part).filter(({ header, text }) => header || text) : []) {
    // The main table may have a copy of the column, or keep its place blank.
    const isCopy = ({ header, text, column }: Cell): boolean =>
      header ? header === cell.header : !text && isAtStart && column === cell.column;
    const [copy] = row.cells.entries().find(([, each]) => isCopy(each)) ?? [];
    put(row, copy ?? cell.column + (isAtStart ? -MOST_COLUMNS : MOST_COLUMNS), cell);
  }
}

export class GridSweep {
  readonly rows = new Map<unknown, GridRow>();
  readonly #current: () => Element[];
  readonly #isPlainTable: boolean;

  /** `current` gives the rows again, since they may be drawn anew as the grid scrolls sideways. */
  constructor(rows: Element[], current: () => Element[]) {
    const middle = rows[rows.length >> 1]!;
    this.#current = current;
    const lacksColumns = this.#take(rows).some((table) => table.lacksColumns);
    const isGrid = lacksColumns || tableOf(middle)?.matches("[aria-colcount],[role=grid]");
    this.#isPlainTable = middle.localName === "tr" && !isGrid;
  }

  /** Takes in the cells that are drawn now. */
  #take(rows: Element[]): Table[] {
    const isFirst = this.rows.size === 0;
    const tables = tablesOf(rows);
    const [main] = tables.toSorted((a, b) => b.element.clientWidth - a.element.clientWidth);
    const pinned = tables.filter((table) => isPinnedTo(main!, table));
    const others = tables.filter((table) => !pinned.includes(table));
    const found = others.flatMap((table) => table.rows.map((element) => ({ table, element })));
    const isNumbered = !areNumbersReused(found.map(({ element }) => element));
    for (const [index, { table, element }] of found.entries()) {
      const number = isNumbered ? rowIndexOf(element) : null;
      // A grid without row numbers may draw its rows anew, in the same order.
      const key = number ?? (isFirst || this.rows.has(element) ? element : [...this.rows.keys()][index]);
      if (isFirst) this.rows.getOrInsert(key, { element, position: Number(number) || undefined, cells: new Map() });
      const row = this.rows.get(key);
      if (!row) continue;
      const isWider = element !== row.element && partsOf(element).length > partsOf(row.element).length;
      if (isWider || !row.element.isConnected) row.element = element;
      for (const cell of readRow(table, element)) put(row, cell.column, cell);
      for (const part of pinned) putPinned(row, part, index);
    }
    return tables;
  }

  get #width(): number {
    return Math.max(0, ...this.rows.values().map(({ cells }) => cells.size));
  }

  /** Whether the cells that are drawn reach across the scroller's window. */
  #fills(scroller: Element): boolean {
    const { left, right } = scroller.getBoundingClientRect();
    const window = tableOf(scroller)?.getBoundingClientRect() ?? viewport();
    const rows = this.#current().filter((row) => meets(row.getBoundingClientRect(), window));
    const boxesOf = (row: Element[]): DOMRect[] => row.flatMap(partsOf).map((cell) => cell.getBoundingClientRect());
    const parts = [...Map.groupBy(rows, (row) => rowIndexOf(row) ?? row).values()].map(boxesOf);
    const covered = (boxes: DOMRect[]): number =>
      boxes.reduce((sum, box) => sum + Math.max(0, Math.min(box.right, right) - Math.max(box.left, left)), 0);
    return parts.every((boxes) => boxes.length <= 1 || covered(boxes) > scroller.clientWidth - 30);
  }

  /** Scrolls sideways through the columns. Says whether that drew others, if the grid scrolls so at all. */
  async sweep(): Promise<boolean | undefined> {
    const middle = [...this.rows.values()][this.rows.size >> 1];
    const scroller = middle && !this.#isPlainTable ? sideScroller(middle.element) : undefined;
    if (!scroller) return undefined;
    const width = this.#width;
    const end = scroller.scrollWidth - scroller.clientWidth;
    const steps = Math.ceil(end / (scroller.clientWidth * 0.7));
    const sign = getComputedStyle(scroller).direction === "rtl" ? -1 : 1;
    const offsets = Array.from({ length: steps + 1 }, (_, step) => (sign * end * step) / steps);
    if (Math.abs(scroller.scrollLeft) > end / 2) offsets.reverse();
    for (const left of offsets) {
      if (Math.abs(scroller.scrollLeft - left) < 1) continue;
      scroller.scrollTo({ left, behavior: "instant" });
      for (let frames = 0; frames < DRAWING_FRAMES && (frames < 2 || !this.#fills(scroller)); frames++)
        await nextFrame();
      this.#take(this.#current());
    }
    return this.#width > width;
  }
}
