import type { WaitOptions } from "../../core/progress.ts";
import type { UrlPattern } from "../../core/url-match.ts";
import { clearJournal, readJournal } from "../../session/journal.ts";
import type { EventWait, Listener } from "../../session/listeners.ts";
import { NetworkLog } from "../../tab/network.ts";
import { LISTENERS } from "../emitter.ts";
import { Request } from "../network/request.ts";
import type { Response } from "../network/response.ts";
import { TabControls } from "../tab-controls.ts";
import { TABS } from "../tab-part.ts";
import { type ConsoleMessage, consoleMessageOf, pageErrorOf } from "./console-message.ts";
import { Dialog } from "./dialog.ts";
import { type PageEvents, waitForTraffic } from "./events.ts";

export type TrafficMatch<T> = Exclude<UrlPattern, (url: URL) => boolean> | Listener<T>;

export interface JournalOptions {
  /** By default, all requests, and the messages and errors since the last navigation. */
  filter?: "all" | "since-navigation";
}

/** What happens in a page: its events as they come, and the messages and requests that it has had. */
export abstract class PageActivity extends TabControls<PageEvents> {
  /**
   * Listens until the script ends, for `dialog`, `popup`, `download`, `filechooser`, `console`, `pageerror`,
   * `request`, `response`, `requestfinished`, `requestfailed`, `framenavigated`, `frameattached`, `framedetached`,
   * `load`, `domcontentloaded`, `websocket`, `worker`, `dialogclosed`, `close` or `crash`.
   * @example page.on("dialog", (dialog) => dialog.accept());
   */
  override on<E extends keyof PageEvents>(event: E, listener: Listener<PageEvents[E]>): this {
    this[LISTENERS].add(event, listener);
    return this;
  }

  /**
   * Waits for an event. Call it before the action that causes it.
   * @example
   * const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Terms" }).click()]);
   * console.log(await popup.title());
   */
  async waitForEvent<E extends keyof PageEvents>(event: E, wait?: EventWait<PageEvents[E]>): Promise<PageEvents[E]> {
    return await this[LISTENERS].waitFor(event, wait, (options, work) =>
      this[TABS].onTab("page.waitForEvent", "aside", options, (progress, { evidence }) => {
        const inputs = evidence.inputs;
        progress.explain = async () =>
          evidence.inputs > inputs ? [] : ["It sees only what happens after it is called: start it before the action."];
        return work(progress);
      }),
    );
  }

  /** Waits for a request whose URL matches, or that passes a test. Call it before the action. */
  async waitForRequest(match: TrafficMatch<Request>, options?: WaitOptions): Promise<Request> {
    return await waitForTraffic(this[TABS], this[LISTENERS], "request", match, options);
  }

  /**
   * Waits for a response whose URL matches, or that passes a test. Call it before the action.
   * @example
   * const [response] = await Promise.all([page.waitForResponse(/api/), page.getByRole("button", { name: "Sign in" }).click()]);
   * console.log(response.status());
   */
  async waitForResponse(match: TrafficMatch<Response>, options?: WaitOptions): Promise<Response> {
    return await waitForTraffic(this[TABS], this[LISTENERS], "response", match, options);
  }

  /**
   * The open `confirm` or `prompt`, or null. One that no listener answers stays open, between calls too.
   * @example await (await page.dialog())?.accept();
   */
  async dialog(): Promise<Dialog | null> {
    const tabs = this[TABS];
    return await tabs.onTab("page.dialog", "aside", {}, async (_, tab) =>
      tab.dialog ? Dialog.of(tabs, tab, tab.dialog) : null,
    );
  }

  /**
   * The page's latest 200 console messages, also from before this script.
   * @example console.log(await page.consoleMessages());
   */
  async consoleMessages(options?: JournalOptions): Promise<ConsoleMessage[]> {
    return await readJournal(this[TABS], "consoleMessages", "console", options, async (events, tab) => {
      const { readMessages } = await import("../../tab/console-objects.ts");
      const sources = await readMessages(tab, events);
      return events.flatMap((event) => consoleMessageOf(this[TABS], tab, event, sources) ?? []);
    });
  }

  /** The page's latest 200 uncaught errors, also from before this script. Their stacks follow source maps. */
  async pageErrors(options?: JournalOptions): Promise<Error[]> {
    return await readJournal(this[TABS], "pageErrors", "errors", options, async (events, tab) => {
      const sources = await (await import("../../tab/source-maps.ts")).SourcePlaces.ofEvents(tab, events);
      return events.flatMap((event) => pageErrorOf(event, sources) ?? []);
    });
  }

  /**
   * The tab's latest 200 requests, also from before this script. `filter: "since-navigation"` gives only the current document's.
   * @example console.log((await page.requests()).filter((request) => request.resourceType() === "fetch"));
   */
  async requests(options?: JournalOptions): Promise<Request[]> {
    return await readJournal(this[TABS], "requests", "requests", options, (events, tab) => {
      const past = new NetworkLog();
      for (const event of events) past.apply(event);
      return tab.network.absorb(past).map((exchange) => Request.of(this[TABS], tab, exchange));
    });
  }

  /** Forgets the console messages so far. */
  async clearConsoleMessages(): Promise<void> {
    await clearJournal(this[TABS], "clearConsoleMessages", "console");
  }

  /** Forgets the errors so far. */
  async clearPageErrors(): Promise<void> {
    await clearJournal(this[TABS], "clearPageErrors", "errors");
  }
}
