// Keeps what a list says of its length from page to page, to check the rows against.
import type { Pager } from "../injected/on-demand/lists/pager.ts";
import type { StatedRange } from "../injected/on-demand/lists/totals.ts";

/** The rows that are read may include a header and a footer. */
const EXTRA_ROWS = 2;

export class StatedTotals {
  /** As it was at the end of the last page. */
  pager: Pager | undefined;
  /** The number of rows that the list last said it has. */
  total: number | undefined;
  /** How many there should be from the first page that was read, or 0. */
  expected = 0;
  startsAfterFirstPage = false;
  #range: StatedRange | undefined;
  #pages = 0;
  /** A count such as "2 of 5" that has gone up by one with a page. */
  #pageCount: StatedRange | undefined;

  /** Whether the pager shows the last page that was read to be the list's last. */
  get isOnLastPage(): boolean {
    const { page, ranges = [] } = this.pager ?? {};
    return !this.unreadPage && (page !== undefined || ranges.some(({ to, total }) => to === total));
  }

  /** A page that the list has, and that comes after the last one read. */
  get unreadPage(): number | undefined {
    const { page, lastPage, ranges = [] } = this.pager ?? {};
    if (page! < lastPage!) return page! + 1;
    const count = ranges.find(({ isCount, total }) => isCount && total === this.#pageCount?.total);
    return count && count.to < count.total ? count.to + 1 : undefined;
  }

  /** Whether the last page said that it ends before the list does. */
  get statesRest(): boolean {
    return this.#range !== undefined && this.#range.to < this.#range.total;
  }

  hasSameTotal({ rowCount, ranges, loneTotal }: Pager): boolean {
    const isSame = loneTotal !== undefined && loneTotal === this.pager?.loneTotal;
    return this.total ? [rowCount, ...ranges.map(({ total }) => total)].includes(this.total) : isSame;
  }

  /** Takes in the end of a page that showed `pageLength` of the `length` rows so far. Gives the reason if rows were lost on the way to it. */
  take(pager: Pager, { pageLength, length }: { pageLength: number; length: number }): string | undefined {
    const last = this.pager;
    const lastRange = this.#range;
    const hasControl = (pager.nextId ?? pager.nextPageId) !== undefined;
    const fitting = pager.ranges.find(({ from, to, isCount, isWorded }) => {
      const extra = pageLength - (to - from + 1);
      if (isCount && to !== length) return false;
      const isOfList = isWorded || last !== undefined || (hasControl && !isCount);
      return isOfList && extra >= 0 && extra <= EXTRA_ROWS;
    });
    // One that does not fit the rows is the list's all the same if its words say so. It then tells that some were missed.
    const range = fitting ?? pager.ranges.find(({ isCount, isWorded }) => isWorded && !isCount);
    const total = range?.total ?? pager.rowCount;
    const skipsRows = fitting && lastRange && fitting.from > lastRange.to + 1;
    // A bare "1 / 5" that becomes "5 / 5", and so does not count the rows.
    const skipsCount = pager.ranges.some(
      (now) =>
        now.isCount &&
        Math.abs(now.to - length) > EXTRA_ROWS &&
        last?.ranges.some(
          ({ isCount, to, total }) => isCount && total === now.total && to === this.#pages && to + 1 < now.to,
        ),
    );
    if (skipsRows || skipsCount || (pager.page ?? 0) > (last?.page ?? Infinity) + 1)
      return "a click on more passed over a page";
    const isComparable = range ? lastRange && !range.isCount : !lastRange && pager.isRowCountOfAll;
    if (length > pageLength && isComparable && total! < this.total!)
      return `the list shrank from ${this.total} to ${total} meanwhile, so rows may have slipped by`;

    this.#pageCount ??= pager.ranges.find(
      (now) => now.isCount && last?.ranges.some(({ to, total }) => total === now.total && to === now.to - 1),
    );
    // A grid may state the rows that are in view, and has then been scrolled past its first.
    const from = range && pageLength < range.total ? range.from : 1;
    if (!last) this.startsAfterFirstPage = range ? from > 1 : pager.isPastFirst === true;
    if (total && this.expected === 0)
      this.expected = range ? total - (last ? 0 : from - 1) : total - pager.rowCountSlack;
    this.total = total ?? this.total;
    this.pager = { ...pager, nextSignature: pager.nextSignature ?? last?.nextSignature };
    this.#range = range;
    this.#pages++;
    return undefined;
  }
}
