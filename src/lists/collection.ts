// Puts many looks at a list together, so that each of its items counts once, and all are of one version of the list.
import { encode } from "../core/shared/serializer.ts";
import { drawsFromStart, hasDroppedOldest, hasOnlyMoved, isOtherVersion, pairByPlace } from "./pairing.ts";
import { isRow, type Item, type Layout, looksAlike, type Pairs } from "./items.ts";
import { findRepeats } from "./repeats.ts";

export interface CollectOptions<R> {
  /** What tells one item from another, given its result. By default, that is its result and its place in the list. */
  key?: (result: R) => unknown;
  /** Stops at the first item for which this is true. That item is the last one returned. */
  until?: (result: R) => unknown;
  /** The most items to return. */
  limit?: number;
}

/**
 * What a look has brought. After `outdated`, the items of this page that were out of view are of another version of the
 * list. After `swapped`, there is no telling whether the new items follow the old ones or replace them.
 */
export type News = "new" | "changed" | "same" | "outdated" | "swapped";

export function fingerprintOf(value: unknown): string {
  return JSON.stringify(encode(value));
}

function isAtEnd({ offset, end }: Layout): boolean {
  return end > 0 && offset >= end - 1;
}

class Page<R> {
  /** The index of its first item. */
  start = 0;
  /** The last look, and how the list was scrolled then. */
  before: Item<R>[] = [];
  layout?: Layout;
  /** The last look had all of its items so far. */
  isWhole = true;
  /** It has dropped its oldest items for good, so it cannot be read again. */
  isTrimmed = false;
  repeats = 0;
  hasSameTotal = false;
  firstKey?: string;
  previousFirstKey?: string;
}

export class Collection<R> {
  isComplete: boolean;
  readonly #options: CollectOptions<R>;
  /** Whether a result is a row at all, and not a gap between rows. */
  readonly #counts: (result: R) => boolean;
  /** Each item as it was when it last had content. */
  readonly #items: Item<R>[] = [];
  readonly #byKey = new Map<string, Item<R>>();
  /** What was pinned on earlier pages, such as a header, which each page has again. */
  readonly #pinned = new Set<string>();
  #counted = 0;
  #earlierRepeats = 0;
  #page = new Page<R>();

  constructor(options: CollectOptions<R>, counts: (result: R) => boolean = () => true) {
    this.#options = options;
    this.#counts = counts;
    this.isComplete = options.limit === 0;
  }

  get items(): Item<R>[] {
    return this.#items.filter(({ result }) => this.#counts(result));
  }

  get results(): R[] {
    return this.items.map(({ result }) => result);
  }

  /** With the gaps. */
  get length(): number {
    return this.#items.length;
  }

  /** How many items still show that they are loading. */
  get unfinished(): number {
    return this.#items.filter(({ placeholder }) => placeholder === "loading").length;
  }

  /** How many rows this page has shown, repeated ones too. */
  get pageLength(): number {
    return this.#items.length - this.#page.start + this.#page.repeats;
  }

  get repeats(): number {
    return this.#earlierRepeats + this.#page.repeats;
  }

  /** Whether items of this page have left the document. */
  get isVirtual(): boolean {
    return !this.#page.isWhole;
  }

  /** `hasSameTotal`: the list states its length, and that has not changed since the last page. */
  startPage(hasSameTotal = false): void {
    const { start, repeats, firstKey } = this.#page;
    for (const { pinned, fingerprint } of this.#items.slice(start)) if (pinned) this.#pinned.add(fingerprint);
    this.#earlierRepeats += repeats;
    this.#page = { ...new Page<R>(), start: this.#items.length, hasSameTotal, previousFirstKey: firstKey };
  }

  /** Forgets the items of this page. */
  restartPage(): void {
    const { start, hasSameTotal, previousFirstKey } = this.#page;
    this.#counted -= this.#items.splice(start).filter(({ result }) => this.#counts(result)).length;
    this.#page = { ...new Page<R>(), start, hasSameTotal, previousFirstKey };
  }

  /** Takes in one look at the list. */
  async add(look: Item<R>[], layout: Layout): Promise<News> {
    const items = look.filter(({ pinned, fingerprint }) => !pinned || !this.#pinned.has(fingerprint));
    if (items.length === 0) return "same";
    const { length } = this;
    const pairs = this.#options.key ? await this.#pairByKey(items) : this.#pair(items, layout);
    if (typeof pairs === "string") return pairs;
    let hasChanged = false;
    for (const item of items) {
      const earlier = pairs.get(item);
      item.index = earlier?.index ?? this.#items.length;
      item.isRepeat ||= earlier?.isRepeat;
      if (item.isRepeat) continue;
      const stored = this.#items[item.index];
      // A virtualised list leaves something blank in the place of the items that have gone by.
      if (stored && item.placeholder === "blank") continue;
      this.#items[item.index] = item;
      if (stored?.fingerprint === item.fingerprint) continue;
      hasChanged = true;
      this.#counted += Number(this.#counts(item.result)) - Number(stored !== undefined && this.#counts(stored.result));
      if (await this.#endsAt(item)) break;
    }
    this.#page.before = items;
    this.#page.layout = layout;
    if (this.length > length) return "new";
    return hasChanged ? "changed" : "same";
  }

  async #endsAt({ result, index }: Item<R>): Promise<boolean> {
    const { until, limit = Infinity } = this.#options;
    if (!this.#counts(result)) return false;
    if (await until?.(result)) this.#items.length = index! + 1;
    else if (this.#counted < limit) return false;
    return (this.isComplete = true);
  }

  async #pairByKey(items: Item<R>[]): Promise<Pairs<R>> {
    const pairs: Pairs<R> = new Map();
    for (const item of items) {
      const given: unknown = await this.#options.key!(item.result);
      // All such items would pass for one.
      if (given === undefined)
        throw new TypeError("collect: key gave undefined. It takes what fn returned, not the element.");
      const key = fingerprintOf(given);
      const earlier = this.#byKey.get(key);
      // Of several elements with one key, the first counts.
      if (earlier && earlier.id !== item.id) item.isRepeat = true;
      else this.#byKey.set(key, item);
      if (earlier) pairs.set(item, earlier);
    }
    return pairs;
  }

  #pair(items: Item<R>[], layout: Layout): Pairs<R> | "outdated" | "swapped" {
    const { before, isWhole, layout: last } = this.#page;
    if (!last) return this.#withRepeats(items, new Map(), true);
    const isScrolled = layout.offset > 0 || last.offset > 0;
    const isFromStart = drawsFromStart(before, items) && !(isScrolled && layout.isAbsolutelyPositioned);
    const isTrimmed = isFromStart && isScrolled && hasDroppedOldest(before, items);
    this.#page.isTrimmed ||= isTrimmed;
    const showsAll = isWhole && ((isFromStart && !isTrimmed) || hasOnlyMoved(before, items));
    if (!showsAll) return this.#pairInPart(items, layout);
    const isKept = (item: Item<R>, at: number): boolean => at < items.length && looksAlike(item, items[at]!);
    if (before.every(isKept)) {
      const pairs: Pairs<R> = new Map(before.map((item, at) => [items[at]!, item]));
      return this.#withRepeats(items, pairs, layout.end > last.end);
    }
    const labels = new Set(items.flatMap(({ label, pinned }) => (pinned ? [] : label)));
    const old = before.filter(isRow);
    const isAllNew = new Set(old.map(({ label }) => label)).size > 1 && !old.some(({ label }) => labels.has(label));
    if (isAllNew && isAtEnd(last)) return "swapped";
    // All of the list is in the document, so this look is its latest version.
    this.restartPage();
    return this.#withRepeats(items, new Map(), true);
  }

  /** For a list that has only some of its items in the document. */
  #pairInPart(items: Item<R>[], layout: Layout): Pairs<R> | "outdated" | "swapped" {
    const page = this.#page;
    const pairs = pairByPlace(page.before, items, layout);
    this.#pairReturned(items, pairs);
    if (isOtherVersion(page.before, items, pairs, layout.end !== page.layout!.end)) {
      const mayFollow = pairs.size === 0 && !layout.isAbsolutelyPositioned && isAtEnd(page.layout!);
      return mayFollow || page.isTrimmed ? "swapped" : "outdated";
    }
    const kept = new Set(pairs.values());
    page.isWhole &&= page.before.every((item) => kept.has(item));
    return this.#withRepeats(items, pairs, false);
  }

  /** A list that measures its items, or gets new ones at its top, draws some again that it had dropped. */
  #pairReturned(items: Item<R>[], pairs: Pairs<R>): void {
    const taken = new Set(pairs.values().map(({ index }) => index));
    for (const step of [-1, 1]) {
      let index: number | undefined;
      for (const item of step < 0 ? items.toReversed() : items) {
        const earlier = index === undefined ? undefined : this.#items[index + step];
        if (!pairs.has(item) && earlier && looksAlike(earlier, item) && !taken.has(earlier.index))
          pairs.set(item, earlier);
        index = pairs.get(item)?.isRepeat ? undefined : pairs.get(item)?.index;
      }
    }
  }

  /** `isAtSeam`: the unpaired items begin a page, or have been loaded onto the end of one. */
  #withRepeats(items: Item<R>[], pairs: Pairs<R>, isAtSeam: boolean): Pairs<R> {
    const page = this.#page;
    const fresh = items.filter((item) => !pairs.has(item) && !item.pinned);
    const isPageStart = page.before.length === 0;
    if (isPageStart) page.firstKey = fresh.find(({ key }) => key)?.key;
    const isOnSamePage = isAtSeam && !isPageStart;
    const earlier = isOnSamePage ? this.#items : this.#items.slice(0, page.start);
    if (fresh.length === 0 || earlier.length === 0) return pairs;
    const repeats = findRepeats(earlier, fresh, {
      isAtSeam,
      needsIdentity: isOnSamePage || page.hasSameTotal,
      hasSlotKeys: page.firstKey === page.previousFirstKey,
    });
    for (const [item, original] of repeats) {
      item.isRepeat = true;
      pairs.set(item, original);
    }
    page.repeats += repeats.size;
    return pairs;
  }
}
