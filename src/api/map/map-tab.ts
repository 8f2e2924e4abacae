// One tab of `browser.map`, which takes item after item and checks that each page is the one that was asked for.
import { ignore } from "../../core/errors.ts";
import { Progress } from "../../core/progress.ts";
import { truncate } from "../../core/text.ts";
import { nameWall, remedyFor } from "../../protocol/walls.ts";
import { inMapItem } from "../../session/branches.ts";
import { type ApiCall, calls } from "../../session/instrumentation.ts";
import type { TabSet } from "../../session/tab-set.ts";
import type { Tab } from "../../tab/tab.ts";
import { findWall } from "../../tab/walls.ts";
import { create } from "../factory.ts";
import type { Response } from "../network/response.ts";
import type { Page } from "../page/page.ts";
import { isBusyStatus, type RateLimits, SiteRefusedError } from "./rate-limits.ts";

/** What these set up would still hold for the next item. */
const SETS_UP = /^page\.(route|add(InitScript|LocatorHandler)|expose|set(Extra|Viewport)|emulate)/;

/** A tab's process grows a little with each page, so a long job gets new ones. */
const ITEMS_PER_TAB = 100;

export function isUrl(item: unknown): item is string | URL {
  return (
    item instanceof URL ||
    (typeof item === "string" && /^(https?:\/\/|file:\/|data:|localhost:|127\.0\.0\.1:)/i.test(item))
  );
}

/** Such an item is easily taken for a URL, and its function would then read a blank page. */
function resemblesUrl(item: unknown): boolean {
  if (typeof item === "string") return /^(\/|[\w-]+(\.[\w-]+)+\/|www\.)/.test(item);
  return typeof item === "object" && item !== null && ("url" in item || "href" in item);
}

export class MapTab {
  readonly #tab: Tab;
  readonly #tabs: TabSet;
  readonly #page: Page;
  readonly #limits: RateLimits;
  readonly #goto: Page["goto"];
  #hasSetups = false;
  #items = 0;
  /** Of the item in hand. */
  #visit: { asked?: string; loaderId?: string; refusal?: SiteRefusedError; hasUsedPage?: boolean } = {};

  constructor(tab: Tab, tabs: TabSet, limits: RateLimits) {
    this.#tab = tab;
    this.#tabs = tabs;
    this.#limits = limits;
    this.#page = create.page(tabs);
    this.#goto = this.#page.goto.bind(this.#page);
    // What the script's function opens itself gets the same waits and checks.
    this.#page.goto = (url, options) => this.#open(url, options);
  }

  get isReusable(): boolean {
    const isSpent = this.#hasSetups || this.#items >= ITEMS_PER_TAB;
    return !isSpent && !this.#tab.closed && !this.#tab.dialog && this.#tab.sessionId !== undefined;
  }

  async run<R>(item: unknown, work: (page: Page) => R | Promise<R>): Promise<R> {
    const tab = this.#tab;
    const { session } = this.#tabs;
    this.#items++;
    this.#visit = {};
    this.#tabs.timeouts.action = session.currentPage.timeouts.action;
    this.#tabs.timeouts.navigation = session.currentPage.timeouts.navigation;
    using _listening = calls.ended.listen((call) => this.#onCall(call));
    const { loaderId } = tab.model.mainFrame;
    try {
      return await inMapItem(async () => {
        const response = isUrl(item) ? await this.#open(String(item)) : null;
        if (response && response.status() >= 400)
          throw new Error(`the page came with HTTP status ${response.status()}`);
        const outcome = Promise.try(work, this.#page);
        const hasFailed = await outcome.then(() => false, Boolean);
        if (this.#visit.refusal) throw this.#visit.refusal;
        if (tab.model.mainFrame.loaderId !== loaderId) await this.#checkAfterwards(hasFailed);
        else if (this.#visit.hasUsedPage && resemblesUrl(item))
          throw new Error("no page was opened: give whole URLs as items, or call goto() in the function");
        return await outcome;
      });
    } finally {
      this.#page.removeAllListeners();
      tab.network.clear();
      await this.#closePopups();
    }
  }

  async close(): Promise<void> {
    // The keeper closes what is left when the script ends.
    await this.#tabs.session.closeTab(this.#tab).catch(ignore);
  }

  async #closePopups(): Promise<void> {
    const { session } = this.#tabs;
    const popups = session.tabsOf(this.#tab.spaceId).filter(({ openerId }) => openerId === this.#tab.id);
    await Promise.all(popups.map((popup) => session.closeTab(popup).catch(ignore)));
  }

  #onCall({ tab, name, kind }: ApiCall): void {
    if (tab !== this.#tab) return;
    this.#hasSetups ||= SETS_UP.test(name);
    this.#visit.hasUsedPage ||= kind === "read" || kind === "input";
  }

  async #open(given: string, options?: Parameters<Page["goto"]>[1]): Promise<Response | null> {
    const tab = this.#tab;
    const url = this.#tabs.completeUrl(given, "page.goto");
    // A change of the fragment alone would leave the last item's content on the page.
    const staysInDocument = url.includes("#") && url.split("#")[0] === tab.url.split("#")[0];
    if (staysInDocument && !this.#visit.asked) await this.#goto("about:blank");
    this.#visit.asked = url;
    const go = async (): Promise<Response | null> => {
      const { loaderId } = tab.model.mainFrame;
      const response = await this.#goto(url, options).catch((error: unknown) => {
        const { mainFrame } = tab.model;
        if (!mainFrame.unreachableUrl || mainFrame.loaderId === loaderId) throw error;
        return this.#goto(url, options);
      });
      this.#visit.loaderId = tab.model.mainFrame.loaderId;
      await this.#checkPage();
      return response;
    };
    return await this.#limits.send(new URL(url).host, go).catch((error: unknown) => {
      if (error instanceof SiteRefusedError) this.#visit.refusal = error;
      throw error;
    });
  }

  /** The page's own code, or a click, may have led to a sign-in page since it was opened. */
  async #checkAfterwards(hasFailed: boolean): Promise<void> {
    const tab = this.#tab;
    if (tab.closed || tab.dialog || !tab.sessionId) return;
    const isOpenedDocument = tab.model.mainFrame.loaderId === this.#visit.loaderId;
    if (isOpenedDocument && tab.temporary?.render === false) return;
    await this.#checkPage().catch((error: unknown) => {
      if (!hasFailed || error instanceof SiteRefusedError) throw error;
    });
    const status = tab.network.latest(tab.model.mainFrame.loaderId)?.response?.status;
    if (isBusyStatus(status)) throw new Error(`${truncate(tab.url, 150)} came with HTTP status ${status}`);
  }

  async #checkPage(): Promise<void> {
    const tab = this.#tab;
    using progress = new Progress("browser.map: checking the page", this.#tabs.timeoutFor("read"));
    using _guard = tab.guard(progress, "read");
    const asked = this.#visit.asked ?? tab.url;
    const wall = await tab.mainFrame.inWorld(progress, "isolated", (world) => findWall(world, asked));
    if (!wall || wall.kind === "a rate limit" || wall.kind === "an outage") return;
    const shown = truncate(tab.model.mainFrame.unreachableUrl ?? tab.url, 150);
    const remedy = `This tab is closed, so open that address with page.goto(). ${remedyFor(wall, tab.session.welcome)}`;
    throw new SiteRefusedError(`the site answered with ${nameWall(wall)}, at ${shown}\n${remedy}`);
  }
}
