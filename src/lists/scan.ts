// Scrolls through one page of a list, which may load or draw its items only as they come into view.
import { ContextLostError } from "../cdp/errors.ts";
import { isBlocked } from "../core/blocked.ts";
import { Progress } from "../core/progress.ts";
import { plural } from "../core/text.ts";
import type { ListState } from "../injected/on-demand/lists/scan.ts";
import { findMatches, type Target } from "../query/resolve.ts";
import type { Tab } from "../tab/tab.ts";
import { World } from "../tab/world.ts";
import { type Collection, fingerprintOf } from "./collection.ts";
import { isRow, type Item, looksAlike } from "./items.ts";
import { ListWork, Placeholders, QUIET_MS } from "./waiting.ts";
import { Wheel } from "./wheel.ts";

export const POLL_MS = 20;
/** A list that has loaded rows before may do so again by a way that nothing shows, such as from a database. */
const QUIET_IF_LAZY_MS = 250;
const STUCK_MS = 2000;
const MOST_TRIES = 60;
const STEP = 0.8;
/** A list of this many items is read again only when the document has changed. */
const LONG_LIST = 300;
const MOST_RESTARTS = 3;

/** The items that a list has drawn at one moment. */
export interface Look<R> {
  world: World;
  list: ListState;
  items: Item<R>[];
}

/** Reads what a locator has matched. There is a result for each of the list's items. */
export type ReadItems<R> = (world: World, ids: number[], scrollerId?: number) => Promise<[R[], ListState]>;

/** How far down the list the items reach, by their starts or their ends. */
function reachOf<R>(items: Item<R>[], edge: "start" | "end"): number {
  const places = items.flatMap(({ place, pinned }) => (place && !pinned ? place : []));
  return places.reduce((most, { along, size }) => Math.max(most, edge === "end" ? along + size : along), 0);
}

/** Whether a look begins after the end of the one before, though the list was only scrolled to `goal`, within that one. */
function leavesHole<R>(before: Item<R>[], { items, list }: Look<R>, goal: number): boolean {
  const rows = items.filter(isRow);
  const reach = reachOf(before, "end");
  const { along = 0, size = 0 } = items.find(({ pinned }) => !pinned)?.place ?? {};
  const skipsNumbers =
    !list.isSelection && (rows[0]?.position ?? 0) > (before.findLast(isRow)?.position ?? Infinity) + 1;
  const isBeyond = skipsNumbers || (goal < reach && along > reach + size / 2);
  return isBeyond && !rows.some((row) => before.some((each) => looksAlike(each, row)));
}

/** Leaves out a footer before the end, and a row that a grid keeps drawn far down because it has the focus, or is spare. */
function reachedItems<R>({ items, list }: Look<R>, isAtEnd: boolean, isVirtual: boolean): Item<R>[] {
  const rows = items.filter(({ pinned }) => isAtEnd || pinned !== "bottom");
  const [before, last] = rows.slice(-2).map(({ place }) => place);
  if (!before || !last || last.along < list.offset + list.window - 1) return rows;
  const isApart = list.isAbsolutelyPositioned && last.along - before.along > (before.size + last.size) * 2;
  return (isAtEnd ? isVirtual && list.hasOwnScroller : isApart) ? rows.slice(0, -1) : rows;
}

export class ListScan<R> {
  readonly progress: Progress;
  readonly target: Target;
  readonly collection: Collection<R>;
  readonly tab: Tab;
  readonly work: ListWork;
  last: Look<R> | undefined;
  /** The last look as the page gave it, with no account of the wheel. */
  plain: Look<R> | undefined;
  /** The locator has left out some of the list's rows, so the list's own count says nothing. */
  isSelection = false;
  /** The list has grown as it was scrolled. */
  isLazy = false;
  /** How many rows each look has added to a list that keeps them all. */
  readonly batches: number[] = [];
  readonly #read: ReadItems<R>;
  readonly #placeholders: Placeholders;
  #wheel: Wheel<R> | undefined;
  /** How many items the list had when the wheel did not move it. */
  #stillLength: number | undefined;
  #document: string | undefined;
  #quietLook: Look<R> | undefined;
  #askedForPassword: boolean | undefined;

  constructor(progress: Progress, target: Target, read: ReadItems<R>, collection: Collection<R>) {
    this.progress = progress;
    this.target = target;
    this.#read = read;
    this.collection = collection;
    this.tab = target.frame.tab;
    this.work = new ListWork(progress, this.tab);
    this.#placeholders = new Placeholders(this.work);
  }

  get had(): string {
    return `had ${plural(this.collection.results.length, "item")}`;
  }

  /** The error for a list that cannot be read whole. */
  failure(reason: string): Error {
    return new Error(`${this.progress.title} failed: it ${this.had}, and ${reason}\nThe error's rows has those items.`);
  }

  /** Undefined while the list is being redrawn. */
  async tryLook(): Promise<Look<R> | undefined> {
    const seen = await this.#tryRead();
    if (!seen) return undefined;
    this.plain = seen;
    return (this.last = this.#wheel?.asScrolled(seen) ?? seen);
  }

  async #tryRead(): Promise<Look<R> | undefined> {
    const { progress, plain: last } = this;
    const isLong = last && last.items.length >= LONG_LIST && last.items.every(({ placeholder }) => !placeholder);
    if (isLong && last.world.isCurrent) {
      const state = await last.world.call("lists.scrollStateIfUnchanged", last.list.version);
      if (state) return { ...last, list: { ...last.list, ...state } };
    }
    const matches = await findMatches(progress, this.target, "all");
    if (isBlocked(matches)) return undefined;
    const { world } = matches;
    const scrollerId = last?.world.isCurrent ? last.list.scroller.id : undefined;
    const [results, list] = await this.#read(world, matches.ids, scrollerId);
    if (!list.isWhole) return undefined;
    if (list.isSelection && !this.isSelection) {
      // Rows that were drawn just after the lookup also seem left out, and a selection is not checked against a count.
      const again = await findMatches(progress, this.target, "all");
      if (isBlocked(again) || again.ids.join() !== matches.ids.join()) return undefined;
    }
    const items = results.map((result, at) => ({ ...list.items[at]!, result, fingerprint: fingerprintOf(result) }));
    if (items.every(({ position }) => position)) items.sort((a, b) => a.position! - b.position!);
    else if (list.isAbsolutelyPositioned && items.every(({ place }) => place))
      items.sort((a, b) => a.place!.along - b.place!.along || a.place!.across - b.place!.across);
    this.isSelection ||= list.isSelection;
    this.#askedForPassword ??= list.asksForPassword;
    return { world, list, items };
  }

  /** Within one page of the list. */
  async look(): Promise<Look<R>> {
    for (; ; await this.progress.sleep(POLL_MS)) {
      const seen = await this.tryLook();
      if (!seen) continue;
      this.#document ??= seen.world.context.uniqueId;
      if (this.#document !== seen.world.context.uniqueId) throw new ContextLostError("The page navigated");
      return seen;
    }
  }

  /** A link may have led to another page of the list, or to a longer version of it. */
  allowNewDocument(): void {
    this.#document = undefined;
  }

  /** Waits until nothing is under way that could change the list, and gives it as it is then. */
  async lookWhenQuiet(): Promise<Look<R>> {
    const world = await this.target.frame.world(this.progress);
    let wasPending = false;
    while (await this.work.isPending({ world })) {
      wasPending = true;
      await this.progress.sleep(POLL_MS);
    }
    if (wasPending) await world.call("workAfterAFrame");
    this.#quietLook = await this.look();
    return this.#quietLook;
  }

  async #scroll({ world, list }: Look<R>, offset: number): Promise<void> {
    if (this.#wheel) return await (offset === 0 ? this.#wheel.toStart() : this.#wheel.forward(offset));
    this.work.onMove();
    await world.call("lists.scrollList", list.scroller, offset);
  }

  /** Scrolls to the list's start, and waits for what that loads: a chat puts its older messages there. */
  async scrollToStart(): Promise<void> {
    const { wheelBox } = this.last!.list;
    const { length } = this.last!.items;
    // The trial takes a while, and the next page of as many rows would end it the same way.
    const wheel =
      wheelBox && (wheelBox.hidesRoom || length !== this.#stillLength) ? new Wheel(this, wheelBox) : undefined;
    this.#wheel = (await wheel?.follows()) ? wheel : undefined;
    if (wheel && !this.#wheel) this.#stillLength = length;
    await this.#wheel?.toStart();
    let seen = (this.last = this.#wheel?.asScrolled(this.plain!) ?? this.plain!);
    for (let length = -1; seen.list.offset > 0 && seen.list.end > length;) {
      this.progress.status = "did not reach the start of the list, which kept growing upwards,";
      if (length !== -1) this.work.onGrowth();
      length = seen.list.end;
      await this.#scroll(seen, 0);
      seen = await this.lookWhenQuiet();
    }
    const start = seen.items.find(({ pinned }) => !pinned)?.place?.along ?? 0;
    const { offset, window, isAbsolutelyPositioned, hasOwnScroller } = seen.list;
    if (offset > 1 && isAbsolutelyPositioned && start > window && hasOwnScroller)
      throw this.failure("the list could not be scrolled to its start");
  }

  /** Takes in the items from where the list is to its end. There, `canGoOn` spares the wait for more. */
  async scrollToEnd(canGoOn?: () => Promise<unknown>): Promise<void> {
    for (let restarts = 0; !(await this.#sweep(canGoOn)); restarts++) {
      if (restarts === MOST_RESTARTS) throw this.failure("the list kept changing while it was read");
      this.collection.restartPage();
      await this.lookWhenQuiet();
      await this.scrollToStart();
    }
  }

  /** False if the list has changed so that it has to be read again. */
  async #sweep(canGoOn?: () => Promise<unknown>): Promise<boolean> {
    const { progress, collection, work } = this;
    let activeAt = Date.now();
    let furthest = { offset: -1, time: 0, tries: 0 };
    let length = this.last!.list.end;
    let stride = 0;
    /** The last look came after a moment at which nothing was under way. */
    let wasQuiet = this.last === this.#quietLook;
    let isPastItems = false;
    let taken: Item<R>[] | undefined;
    /** The last items that were taken in, and where the list was scrolled to after them. */
    let previous: Item<R>[] = [];
    let goal = this.last!.list.offset;
    let holeSince: number | undefined;
    for (let seen = this.last!; ; seen = await this.look()) {
      const { world, list } = seen;
      // Scroll anchoring can keep a list at its end as it grows, which takes it past rows that were never drawn.
      if (leavesHole(previous, seen, goal)) {
        holeSince ??= Date.now();
        if (Date.now() - holeSince > STUCK_MS && !(await work.isPending(seen)))
          throw this.failure("the list jumped past rows as it was scrolled");
        if (Math.abs(list.offset - goal) > 1) await this.#scroll(seen, goal);
        else await progress.sleep(POLL_MS);
        furthest = { offset: goal, time: Date.now(), tries: 0 };
        continue;
      }
      holeSince = undefined;
      // Snap points, or rows that are measured anew, can keep a scroller from its very end.
      const isAtEnd = list.end - list.offset <= (furthest.tries > 1 ? list.window / 4 : 1);
      const shown = reachedItems(seen, isAtEnd, collection.isVirtual);
      const ready = seen.items === taken ? taken : await this.#placeholders.ready(shown, world, list);
      if (!ready) {
        progress.status = `${this.had} and was waiting for a placeholder to be filled in`;
        furthest.time = Date.now();
        await progress.sleep(POLL_MS);
        continue;
      }
      const news = ready === taken ? "same" : await collection.add(ready, list);
      if (news === "outdated") return false;
      if (news === "swapped") throw this.failure("then other items took the place of those that were drawn");
      if (collection.isComplete) return true;
      if (news === "new" && !collection.isVirtual)
        this.batches.push(ready.filter(isRow).length - previous.filter(isRow).length);
      if (ready.some(isRow)) previous = ready;
      if (ready.length === seen.items.length) taken = seen.items;
      if (news !== "same") progress.status = `${this.had} and did not reach the end (set limit, until or timeout)`;
      const isVirtual = list.isAbsolutelyPositioned || collection.isVirtual;
      const hasGrown = list.end > length + 1 || (news === "new" && stride > 0 && !list.isAbsolutelyPositioned);
      length = list.end;
      if (hasGrown) work.onGrowth();
      if (news === "new") {
        progress.advancedAt = Date.now();
        this.isLazy ||= hasGrown;
        activeAt = Date.now();
        wasQuiet &&= seen === this.#quietLook;
        isPastItems = false;
      }
      if (news === "new" || list.offset > furthest.offset + 1)
        furthest = { offset: list.offset, time: Date.now(), tries: 0 };

      // Where scrolling changes nothing, the items are all there and it can go faster.
      stride = news !== "new" && stride > 0 && !isVirtual ? Math.min(stride * 2, list.end) || 1 : list.window * STEP;
      if (list.ignoresScrolling) stride = list.end;
      // Two rows in common show whether the next look goes on from this one.
      const secondLast = reachOf(ready.slice(0, -1), "start");
      const last = secondLast > list.offset + list.window / 3 ? secondLast : reachOf(ready, "start");
      // Rows that have their numbers need less overlap, but a header may cover the first of them.
      const isNumbered = ready.length > 0 && ready.every(({ position }) => position);
      let next = Math.min(Math.max(list.offset + stride, isNumbered ? last - list.window / 3 : 0), last, list.end);
      if (isAtEnd || (next <= list.offset + 1 && !isPastItems)) {
        const isDrawn = !isVirtual || reachOf(ready, "end") > list.end + list.window / 2;
        if (isAtEnd && isDrawn && !list.isBusy && !work.isRequesting && (await canGoOn?.())) return true;
        // To scroll on before a virtualised list has drawn its next rows would lose them.
        let patience = this.isLazy && isAtEnd ? QUIET_IF_LAZY_MS : 0;
        if (!isDrawn && !this.isSelection && list.end > 0) patience = isAtEnd ? QUIET_IF_LAZY_MS : QUIET_MS;
        const isPending = await work.isPending(seen);
        if (isPending) activeAt = Date.now();
        furthest.time = Date.now();
        if (isPending || Date.now() - activeAt < patience) {
          wasQuiet = false;
          await progress.sleep(POLL_MS);
          continue;
        }
        if (!wasQuiet) {
          wasQuiet = true;
          await world.call("queuedTasks");
          continue;
        }
        if (isAtEnd) return this.#checkEnd(seen, ready);
        isPastItems = true;
      }
      if (next <= list.offset + 1) next = Math.min(list.offset + (isVirtual ? stride : stride * 4), list.end);
      if (furthest.tries > MOST_TRIES || (furthest.tries > 3 && Date.now() - furthest.time > STUCK_MS)) {
        if (!isVirtual && isPastItems) return true;
        throw this.failure("the list could not be scrolled further");
      }
      furthest.tries++;
      goal = next;
      await this.#scroll(seen, next);
      activeAt = Date.now();
      wasQuiet = false;
    }
  }

  #checkEnd({ list, items }: Look<R>, ready: Item<R>[]): true {
    if (list.asksForPassword && !this.#askedForPassword && (this.isLazy || items.length === 0))
      throw this.failure("then the page asked to sign in");
    if (this.isSelection || this.work.failure) return true;
    if (items.length === 0 && this.collection.pageLength > 0 && !this.collection.isVirtual)
      throw this.failure("then the list went away");
    const isVirtual = (list.isAbsolutelyPositioned || this.collection.isVirtual) && this.collection.pageLength > 1;
    if (isVirtual && list.hasOwnScroller && reachOf(ready, "end") < list.end - list.window)
      throw this.failure("the rest of the list stayed empty as it was scrolled");
    return true;
  }
}
