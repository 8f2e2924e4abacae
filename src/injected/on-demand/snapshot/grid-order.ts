// A grid's document order is often not what it shows: it moves rows and cells by style alone, and with pinned columns
// it draws each row in several parts.
import { isElement } from "../../dom/tree.ts";

const GRIDS = "[role=grid],[role=treegrid]";

const columnOf = (cell: Element): number => Number(cell.ariaColIndex);
const rowOf = (node: Node): number => (isElement(node) ? Number(node.ariaRowIndex) : 0);

/** Puts rows and cells in the order of their numbers, and a row's parts together in the place of the first. */
export class GridOrder {
  readonly #cells = new Map<Element, Element[]>();
  readonly #splitRows = new Map<Element, Element>();
  readonly #laterParts = new Set<Node>();
  readonly #bodies = new Set<Element | null>();

  /** What to read in the place of an element's children. A grid must be asked about before what is in it. */
  contentOf(element: Element, children: Node[]): Node[] {
    if (element.role === "grid" || element.role === "treegrid") this.#survey(element);
    if (!this.#bodies.has(element)) return this.#cells.get(element) ?? children;
    const content = children.filter((child) => !this.#laterParts.has(child));
    const rows = content.filter(rowOf).sort((a, b) => rowOf(a) - rowOf(b));
    let next = 0;
    return content.map((child) => (rowOf(child) ? rows[next++]! : child));
  }

  /** Set for a row that is read together with its other parts. */
  gridOfSplit(row: Element): Element | undefined {
    return this.#splitRows.get(row);
  }

  #survey(grid: Element): void {
    const partsByIndex = new Map<number, Element[]>();
    for (const row of grid.querySelectorAll("[role=row][aria-rowindex]")) {
      if (row.closest(GRIDS) !== grid || !row.firstElementChild || !row.checkVisibility()) continue;
      partsByIndex.getOrInsert(rowOf(row), []).push(row);
      this.#bodies.add(row.parentElement);
    }
    for (const [first, ...rest] of partsByIndex.values()) {
      const cells = [first!, ...rest].flatMap((row) => [...row.children]);
      // Two cells for one column belong to different rows, as while a grid fades from one to the other.
      if (!cells.every(columnOf) || new Set(cells.map(columnOf)).size < cells.length) continue;
      cells.sort((a, b) => columnOf(a) - columnOf(b));
      this.#cells.set(first!, cells);
      if (rest.length > 0) this.#splitRows.set(first!, grid);
      for (const part of rest) this.#laterParts.add(part);
    }
  }
}
