// Goes through a list from its first item to its last, also where it takes a click to get further, and checks that it is whole.
import { clickAction, tryPointer } from "../actions/pointer.ts";
import { ContextLostError, ignoreContextLost } from "../cdp/errors.ts";
import { isBlocked } from "../core/blocked.ts";
import { ignore, isError } from "../core/errors.ts";
import type { ClockState } from "../core/shared/clock.ts";
import { plural, quote } from "../core/text.ts";
import type { Pager } from "../injected/on-demand/lists/pager.ts";
import { suggestLocators } from "../query/diagnosis/suggest.ts";
import { findMatches, keepTrying, type Target } from "../query/resolve.ts";
import { shortAddress } from "../tab/network.ts";
import { settle, SETTLE_TIMEOUT_MS, settleIfNeeded } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import type { PageElement } from "../tab/world.ts";
import { isRow } from "./items.ts";
import { type ListScan, type Look, POLL_MS } from "./scan.ts";
import { StatedTotals } from "./totals.ts";
import { BACKGROUND_MS, QUIET_MS } from "./waiting.ts";

/** What to click for further items. With `true`, that is the list's own control. */
export type More = Target | true;

/** A click that has set nothing off gets this long to show something. */
const CLICK_MS = 300;
const MOST_LOST_CLICKS = 5;
const MOST_BLANK_ROWS = 5;

function rowsOf<R>({ items }: Look<R>, by: "fingerprint" | "label" = "fingerprint"): string[] {
  return items.filter(isRow).map((item) => item[by] || item.fingerprint);
}

/** Where items are added, the old ones are still there, and in the same order. */
function isExtension<R>(before: Look<R>, after: Look<R>): boolean {
  const lines = (rows: string[]): string => `\n${rows.join("\n")}\n`;
  const old = rowsOf(before, "label");
  const now = rowsOf(after, "label");
  const isLonger = now.length > old.length || after.list.end > before.list.end;
  // The last of the old ones may have been the control.
  const keepsOld =
    lines(now).includes(lines(old.slice(-3))) || (old.length > 2 && lines(now).startsWith(lines(old.slice(0, -1))));
  const hasOnlyOtherValues = lines(now) === lines(old) && lines(rowsOf(after)) !== lines(rowsOf(before));
  return isLonger && keepsOld && !hasOnlyOtherValues;
}

/** The same for the addresses of all pages of one list. */
function pathOf(url: string): string {
  return (URL.parse(url)?.pathname ?? "").replace(/\d+|\/$/g, "");
}

class PagedList<R> {
  readonly #scan: ListScan<R>;
  readonly #more: More | undefined;
  /** The content of each page's start, to tell when the list goes round. */
  readonly #pages = new Set<string>();
  readonly #totals = new StatedTotals();
  #hasClicked = false;
  #wentRound = false;
  /** How many rows each page has had, or each click has added. */
  readonly #batches: number[] = [];

  constructor(scan: ListScan<R>, more: More | undefined) {
    this.#scan = scan;
    this.#more = more;
  }

  async read(): Promise<void> {
    const scan = this.#scan;
    const { collection, progress, tab } = scan;
    await settleIfNeeded(progress, tab, { staleAfterMs: SETTLE_TIMEOUT_MS });
    progress.status = "was waiting for the page's requests";
    await scan.lookWhenQuiet();
    if (this.#more === true) await this.#goToFirstPage();
    for (let isNewPage = true, readBefore = 0; !collection.isComplete;) {
      if (isNewPage) {
        await scan.scrollToStart();
        this.#wentRound = this.#pages.has(rowsOf(scan.last!).join());
        if (this.#wentRound) break;
        this.#pages.add(rowsOf(scan.last!).join());
      }
      await scan.scrollToEnd(this.#more && (() => this.#findMore()));
      if (collection.isComplete) break;
      const loss = this.#totals.take(await this.#readPager(), collection);
      if (loss) throw scan.failure(loss);
      const read = collection.length + collection.repeats;
      // What a list shows at first may be more than what a click adds to it.
      if (!isNewPage && this.#batches.length === 1) this.#batches[0] = 0;
      this.#batches.push(read - readBefore);
      readBefore = read;
      if (!(await this.#findMore())) break;
      const before = scan.last!;
      const seen = await this.#click(() => this.#findMore());
      if (!seen) break;
      isNewPage = !isExtension(before, seen);
      if (isNewPage) await this.#startPage();
    }
    await this.#finish();
  }

  async #readPager(): Promise<Pager> {
    for (let seen = this.#scan.last!; ; seen = await this.#scan.look()) {
      const ids = seen.items.filter(({ pinned }) => !pinned).map(({ id }) => id);
      const pager = await seen.world.call("lists.readPager", ids, this.#totals.pager?.nextSignature);
      if (!pager.isStale) return pager;
    }
  }

  async #findMore(): Promise<PageElement | undefined> {
    const more = this.#more;
    if (!more) return undefined;
    if (more === true) return await this.#findControl(({ nextPageId, nextId }) => nextPageId ?? nextId);
    const matches = await findMatches(this.#scan.progress, more, "all");
    if (isBlocked(matches)) return undefined;
    const id = await matches.world.call("lists.firstUsable", matches.ids);
    return id === null ? undefined : matches.world.element(id);
  }

  async #findControl(pick: (pager: Pager) => number | undefined): Promise<PageElement | undefined> {
    const id = pick(await this.#readPager());
    return id === undefined ? undefined : this.#scan.last!.world.element(id);
  }

  async #goToFirstPage(): Promise<void> {
    const scan = this.#scan;
    const findWayBack = (): Promise<PageElement | undefined> =>
      this.#findControl(({ isPastFirst, backId }) => (isPastFirst === false ? undefined : backId));
    // Some lists go round.
    for (const seen = new Set<string>(); !seen.has(rowsOf(scan.last!).join()) && (await findWayBack());) {
      seen.add(rowsOf(scan.last!).join());
      await this.#click(findWayBack);
      if (scan.last!.items.length === 0) throw scan.failure("the way back to its first page led to an empty one");
    }
    this.#hasClicked = false;
  }

  async #startPage(): Promise<void> {
    const pager = await this.#readPager();
    const isPaged = pager.ranges.length > 0 || (pager.page ?? pager.nextId ?? pager.backId) !== undefined;
    const kindOf = (container: string): string => container.replace(/\d+/g, "");
    // A locator such as `li` finds something on any page.
    if (!isPaged && kindOf(pager.container) !== kindOf(this.#totals.pager!.container) && !(await this.#findMore()))
      throw this.#scan.failure("then another list took its place");
    this.#scan.collection.startPage(this.#totals.hasSameTotal(pager));
  }

  /** Clicks, and waits for other items. Undefined if none come. */
  async #click(find: () => Promise<PageElement | undefined>, lostClicks = 0): Promise<Look<R> | undefined> {
    const scan = this.#scan;
    const { progress, tab, work, target } = scan;
    const before = scan.last!;
    const from = { url: target.frame.state.url, loaderId: target.frame.state.loaderId };
    const { container } = await this.#readPager();
    const click = async (tries: number): Promise<unknown> => {
      const control = await find();
      work.onMove(true);
      return control ? await tab.withInput(progress, () => tryPointer(control, clickAction({}), {}, tries)) : true;
    };
    const { givesUpWhenIdle } = target;
    await keepTrying(progress, { ...(this.#more === true ? target : this.#more!), givesUpWhenIdle }, click);
    progress.explain = undefined;
    progress.status = `${scan.had} and was waiting for those that the click brings`;
    this.#hasClicked = true;
    scan.allowNewDocument();
    const seen = await this.#awaitChange(before);
    const world = await target.frame.world(progress);
    const { url, loaderId } = target.frame.state;
    const place = shortAddress(url);
    const exchange = loaderId === from.loaderId ? undefined : tab.network.latest(loaderId);
    const status = exchange?.response?.status ?? 0;
    const asked = exchange?.chain.hops[0]!.request.url ?? url;
    const { list, items } = scan.last!;
    if (list.asksForPassword && !before.list.asksForPassword)
      throw scan.failure(`then came a sign-in page, at ${place}`);
    if (status >= 400) throw scan.failure(`the next page, ${place}, gave ${status}`);
    if (![asked, from.url].some((each) => pathOf(each) === pathOf(url)))
      throw scan.failure(`the way to the next page led to ${place}`);
    if (seen) work.onClickAnswered(seen.items.length < before.items.length);
    if (!seen && !work.failure && (await world.call("wasClickLost"))) {
      if (lostClicks === MOST_LOST_CLICKS)
        throw scan.failure("the page kept redrawing its control for more under the click");
      return await this.#click(find, lostClicks + 1);
    }
    // The page after the last may be an empty list.
    if (!seen && !work.failure && items.length === 0 && !(await world.call("lists.hasContainer", container)))
      throw scan.failure(`then the list went away, at ${place}`);
    return seen;
  }

  async #awaitChange(before: Look<R>): Promise<Look<R> | undefined> {
    const scan = this.#scan;
    const { progress, tab, work } = scan;
    const differs = (a: Look<R>, b: Look<R>, by?: "label"): boolean => rowsOf(a, by).join() !== rowsOf(b, by).join();
    await settle(progress, tab, { staleAfterMs: BACKGROUND_MS, limitMs: BACKGROUND_MS });
    for (let activeAt = Date.now(); ; await progress.sleep(POLL_MS)) {
      const world = await scan.target.frame.world(progress);
      const isPending = (await work.isPending({ world, list: scan.last?.list }).catch(ignoreContextLost)) ?? true;
      const seen = await scan.tryLook().catch(ignoreContextLost);
      const hasRows = seen !== undefined && rowsOf(seen).length > 0;
      // What a list shows while it loads, such as rows that all say so, is not its next page.
      const mayBeInterim =
        isPending && hasRows && new Set(rowsOf(seen)).size < Math.min(new Set(rowsOf(before)).size, 3);
      const isOther = hasRows && (differs(before, seen, "label") || seen.list.end > before.list.end);
      if (isOther && !mayBeInterim) return seen;
      if (isPending) activeAt = Date.now();
      if (Date.now() - activeAt < CLICK_MS) continue;
      if (!hasRows || !differs(before, seen)) return undefined;
      // The same rows have other values. They do so on the next page of some lists, and all the time in a live one.
      await progress.sleep(QUIET_MS);
      return differs(seen, await scan.look()) ? undefined : seen;
    }
  }

  async #suggest(id: number | undefined): Promise<string | undefined> {
    const [locator] = id === undefined ? [] : await suggestLocators(this.#scan.last!.world, [id]);
    return locator && `page.${locator.code}`;
  }

  /** Throws unless the list is whole, or its control for more was not asked for. */
  async #finish(): Promise<void> {
    const scan = this.#scan;
    const { collection, progress, tab, work } = scan;
    const { items, length, repeats, unfinished } = collection;
    const { expected, total, unreadPage, startsAfterFirstPage, statesRest, pager } = this.#totals;
    const note = (text: string): void => tab.note(`${progress.title}${text}`);
    const hasControl = (pager?.nextId ?? pager?.nextPageId) !== undefined;
    const isCounted = expected > 0 && !scan.isSelection;
    // A few blank rows may be the list's own. Many were never filled in.
    const isShort = isCounted && (length - items.length < MOST_BLANK_ROWS ? length : items.length) < expected;
    // The titles of groups may make up the number.
    const isFull = isCounted && !isShort && unfinished === 0 && !(statesRest && hasControl);
    const failure = work.failure ?? (length === 0 ? tab.evidence.failedRequest : undefined);
    if (failure && !isFull && (!collection.isComplete || unfinished > 0))
      throw scan.failure(`the request for more failed: ${failure}`);
    if (unfinished > 1) throw scan.failure(`${unfinished} rows never finished loading`);
    if (unfinished > 0) note(": one item had not finished loading");
    if (repeats > 0) note(` left out ${plural(repeats, "item")} that the list showed a second time`);
    if (this.#more === true && startsAfterFirstPage) throw scan.failure("found no way back to the list's first page");
    if (startsAfterFirstPage) note(" began after the list's first page, so it lacks the rows before that");
    if (collection.isComplete) return;

    const stated = `the ${total} items that the list says it has`;
    const hasCopies = (): boolean => new Set(items.map(({ fingerprint }) => fingerprint)).size === total;
    if (isCounted && items.length >= total! * 2 && hasCopies()) throw scan.failure(`that is more than ${stated}`);
    if (isFull) return;
    if (hasControl && !this.#hasClicked) {
      if (this.#more === true) throw scan.failure("could not click its control for more");
      const locator = await this.#suggest(pager?.nextId);
      // One with a number in it may find another control, or none, on the next page.
      const more = locator && !/\d/.test(locator) ? locator : "true";
      const count = isShort ? `${items.length} of ${stated}` : plural(items.length, "item");
      return note(` gave ${count}, which is only a part. For all, pass { more: ${more} }`);
    }
    if (isShort) throw scan.failure(`found no way to the rest of ${stated}`);
    if (unreadPage) throw scan.failure(`could not get to page ${unreadPage}, which the list has`);
    const sign = await this.#signOfMore();
    if (sign) throw scan.failure(sign);
  }

  /** For a list that no count shows to be whole: why it may not be. */
  async #signOfMore(): Promise<string | undefined> {
    const { progress, tab, work, last, collection, isLazy, isSelection, batches } = this.#scan;
    const { pager, isOnLastPage } = this.#totals;
    const note = (text: string): void => tab.note(`${progress.title}: ${text}`);
    const answer = await work.lastAnswerSays();
    if (answer === "error") return "the answer to its last request for more tells of an error";
    if (answer === "more" && !isOnLastPage) return "the server's last answer says that there are more";
    if (pager?.alert) return `then it announced ${quote(pager.alert, 120)}`;
    const hasShortBatch = this.#batches.at(-1)! < (this.#batches.at(-2) ?? 0);
    if (hasShortBatch || isOnLastPage || answer === "none") return undefined;
    if (this.#hasClicked && !this.#wentRound && last!.items.length > 0) {
      if (await this.#findMore()) return "its control for more is still there, but a click on it brought nothing";
      const own = await this.#suggest((await this.#readPager()).nextId);
      if (own) return `more found nothing further to click, but the list still offers ${own}`;
    }
    // A list that is cut off has a round length.
    const { length } = collection;
    if (!isSelection && (pager?.loneTotal ?? 0) > length && length >= 10 && (this.#hasClicked || length % 5 === 0))
      return `found no way to the rest of the ${pager!.loneTotal} items that the page tells of`;
    const clock = tab.session.spaces.get(tab.spaceId)?.settings.clock as ClockState | undefined;
    if (clock?.isPaused && last!.list.end > 0 && !last!.list.ignoresScrolling)
      note("the clock is paused, so rows that a timer would bring are missing");
    if (last!.list.showsSpinner || collection.unfinished > 0) {
      if (isLazy || this.#hasClicked) return "then the list kept showing that it was loading, but brought nothing";
      if (last!.list.showsSpinner) note("the list still showed a spinner when it ended");
    }
    // A control that adds rows may have changed its words. A feed has ended if a short batch follows even ones.
    const hasRunOut = batches.at(-1)! < batches.at(-2)! && batches.at(-2) === batches.at(-3);
    const unknown =
      this.#pages.size === 1 && !hasRunOut && !isSelection && (await this.#suggest(pager?.unknownButtonId));
    if (unknown && this.#more === true)
      return `cannot tell whether ${unknown} brings more. If it does, pass it as more; if not, leave more out`;
    if (unknown && !this.#hasClicked) note(`if ${unknown} brings more rows, this is only a part. Pass it as more`);
    return undefined;
  }
}

const turns = new WeakMap<Tab, Promise<unknown>>();

/** Lists in one tab may share a scroller, so they are read one after the other. An error gets the `rows` that were read. */
export async function scanList<R>(scan: ListScan<R>, more: More | undefined): Promise<void> {
  const { tab, progress } = scan;
  using _ = scan.work;
  const previous = turns.get(tab) ?? Promise.resolve();
  const reading = progress.race(previous).then(() => new PagedList(scan, more).read());
  turns.set(tab, Promise.all([previous, reading.catch(ignore)]).then(ignore));
  try {
    await reading;
  } catch (cause) {
    const error = cause instanceof ContextLostError ? scan.failure("then the page navigated away") : cause;
    if (isError(error)) Object.defineProperty(error, "rows", { value: scan.collection.results, configurable: true });
    throw error;
  }
}
