/* oxlint-disable typescript/no-unsafe-declaration-merging, typescript/no-empty-object-type -- see the end */
import type { PdfOptions, SavedFile } from "../../actions/capture.ts";
import { checkOptions, checkValue, WAIT_RULES } from "../../core/options.ts";
import type { Progress, WaitOptions } from "../../core/progress.ts";
import type { Size } from "../../core/shared/geometry.ts";
import { INSPECT } from "../../core/text.ts";
import { urlMatcher, type UrlPattern } from "../../core/url-match.ts";
import type { AriaJson, AriaOptions } from "../../query/aria.ts";
import type { MarkdownOptions } from "../../query/markdown.ts";
import type { LookOptions } from "../../query/snapshot/look.ts";
import type { SnapshotOptions } from "../../query/snapshot/snapshot.ts";
import { checkBranch } from "../../session/branches.ts";
import { emulateMedia, type MediaOptions, settingOf, setViewportSize } from "../../session/emulation.ts";
import { startCall } from "../../session/instrumentation.ts";
import { Listeners } from "../../session/listeners.ts";
import { callOn, SPEC, specOf } from "../../session/locator-spec.ts";
import {
  ariaSnapshot,
  ariaSnapshotJSON,
  type AuditOptions,
  type PageInfo,
  readInfo,
  readMarkdown,
  readPdf,
  takeAudit,
  takeLook,
  takeScreenshot,
  takeSnapshot,
} from "../../session/page-reads.ts";
import type { ReadPdfOptions } from "../../session/read-pdf.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { reload, traverseHistory } from "../../tab/navigation.ts";
import type { Exchange } from "../../tab/network.ts";
import { settle, SETTLE_TIMEOUT_MS } from "../../tab/settle.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Clock } from "../clock.ts";
import type { BrowserContext } from "../context.ts";
import { LISTENERS } from "../emitter.ts";
import { create } from "../factory.ts";
import type { Locator } from "../locator/locator.ts";
import { APIRequestContext } from "../network/api-request.ts";
import { navigationResponse } from "../network/request.ts";
import type { Response } from "../network/response.ts";
import { NAVIGATE, PDF, SCREENSHOT } from "../option-schemas.ts";
import type { ScreenshotOptions } from "../option-types.ts";
import { TABS } from "../tab-part.ts";
import type { Download } from "./download.ts";
import { eventSource, PAGE_EVENTS } from "./events.ts";
import { FrameBase, type NavigateOptions } from "./frame-base.ts";
import type { Frame } from "./frame.ts";
import { Keyboard, Mouse, Touchscreen } from "./input.ts";
import type { PageActivity } from "./page-activity.ts";
import { Screencast } from "./screencast.ts";
import { WebStorage } from "./web-storage.ts";
import { Worker } from "./worker.ts";

/** A tab, with Playwright's `Page` interface. The global `page` follows the current tab. */
export class Page extends FrameBase {
  /** Keys for whatever has the focus. */
  readonly keyboard = new Keyboard(this[SPEC].tabs);
  /** The mouse. */
  readonly mouse = new Mouse(this[SPEC].tabs);
  /** Touch input. */
  readonly touchscreen = new Touchscreen(this[SPEC].tabs);
  /** HTTP requests with the browser's cookies. */
  readonly request = new APIRequestContext(this[SPEC].tabs);
  /** Records the tab as a video. */
  readonly screencast = new Screencast(this[SPEC].tabs);
  /** The current origin's `localStorage`. */
  readonly localStorage = new WebStorage(this, "localStorage");
  /** The current origin's `sessionStorage`. */
  readonly sessionStorage = new WebStorage(this, "sessionStorage");
  readonly #tabs: TabSet;

  constructor(tabs: TabSet) {
    super({ tabs, steps: [], label: "page" });
    this.#tabs = tabs;
    Object.assign(this, { [TABS]: tabs, [LISTENERS]: new Listeners(tabs.session, PAGE_EVENTS, eventSource(tabs)) });
  }

  /** The fake clock of its task space. */
  get clock(): Clock {
    return this.context().clock;
  }

  /** Its tab's id, so a page can be given to `browser.switchTab` and `browser.closeTab`. */
  get targetId(): string | undefined {
    return this.#tabs.tab?.id;
  }

  /**
   * Loads the page again. It also frees a page that is stuck in a loop.
   * @example await page.reload();
   */
  async reload(options?: NavigateOptions): Promise<Response | null> {
    return await this.#navigate("reload", options, (progress, tab) => reload(progress, tab, options?.waitUntil));
  }

  /** Goes back in the tab's history. */
  async goBack(options?: NavigateOptions): Promise<Response | null> {
    return await this.#navigate("goBack", options, (progress, tab) =>
      traverseHistory(progress, tab, -1, options?.waitUntil),
    );
  }

  /** Goes forward in the tab's history. */
  async goForward(options?: NavigateOptions): Promise<Response | null> {
    return await this.#navigate("goForward", options, (progress, tab) =>
      traverseHistory(progress, tab, 1, options?.waitUntil),
    );
  }

  /**
   * Waits for the work that the last navigation or input set off: requests, loading frames, short timers, the answers of
   * sockets and workers, transitions, spinners and `aria-busy`. Gives false if that is not over at the timeout, 5,000 by default.
   * @example await page.getByRole("button", { name: "Sign in" }).click(); await page.settle();
   */
  async settle(options?: WaitOptions): Promise<boolean> {
    checkOptions("page.settle", options, WAIT_RULES);
    const { timeout = SETTLE_TIMEOUT_MS, signal } = options ?? {};
    // What has outlasted two such waits is not waited for a third time.
    const staleAfterMs = options?.timeout === undefined ? 2 * SETTLE_TIMEOUT_MS : Infinity;
    return await this.#tabs.onTab(
      "page.settle",
      "read",
      { timeout: 0, signal },
      async (progress, tab) => !(await settle(progress, tab, { limitMs: timeout || Infinity, staleAfterMs })),
    );
  }

  /**
   * Declines consent banners, in any frame, and closes an offer or a tour by its close control. It accepts nothing,
   * answers no question, and says in a note what it did.
   * @example await page.dismissOverlays();
   */
  async dismissOverlays(options?: WaitOptions): Promise<void> {
    checkOptions("page.dismissOverlays", options, WAIT_RULES);
    await this.#tabs.onTab("page.dismissOverlays", "input", options, async (progress, tab) =>
      (await import("../../actions/overlays.ts")).dismissOverlays(progress, tab),
    );
  }

  /**
   * What to print last. It settles, and gives a short snapshot, or only the changes since the last look.
   * @example console.log(await page.look());
   */
  async look(options?: LookOptions & WaitOptions): Promise<string> {
    return await takeLook(this[SPEC], options);
  }

  /**
   * Checks your own app, and gives a short report on the current document: uncaught and console errors at their source
   * lines, failed requests, what overflows on a phone, accessibility faults, slow interactions, layout shifts and text
   * that flashed by. Use the page's controls first: it clicks nothing. After an edit, reload, repeat those steps and
   * audit again: it says what is fixed, still there, new or not checked.
   * @example console.log(await page.audit());
   */
  async audit(options?: AuditOptions & WaitOptions): Promise<string> {
    return await takeAudit(this.#tabs, options);
  }

  /**
   * The text of a PDF, page by page. It takes a URL, fetched with the page's cookies, a path, bytes or a download.
   * @example console.log(await page.readPdf(await page.pdf()));
   */
  async readPdf(source: string | Uint8Array | Download, options?: ReadPdfOptions & WaitOptions): Promise<string> {
    return await readPdf(this.#tabs, source, options);
  }

  /**
   * The page as text, over all frames: a line for each thing, with a ref for `locator("@12")` on what can be acted on.
   * @example console.log(await page.snapshot());
   * @example console.log(await page.snapshot({ find: "Sign in" }));
   */
  async snapshot(options?: SnapshotOptions & WaitOptions): Promise<string> {
    return (await takeSnapshot(this[SPEC], "snapshot", options)).content;
  }

  /**
   * What the page shows as Markdown: headings, text, links, lists and tables, from frames too.
   * @example console.log(await page.markdown());
   */
  async markdown(options?: MarkdownOptions & WaitOptions): Promise<string> {
    return await readMarkdown(this[SPEC], options);
  }

  /** Roles and names in Playwright's YAML. `snapshot` is shorter and has refs. */
  async ariaSnapshot(options?: AriaOptions & WaitOptions): Promise<string> {
    return await ariaSnapshot(this[SPEC], options);
  }

  /** The tree of `ariaSnapshot`, as objects. */
  async ariaSnapshotJSON(options?: AriaOptions & WaitOptions): Promise<AriaJson[]> {
    return await ariaSnapshotJSON(this[SPEC], options);
  }

  /** The element that has this ref in a snapshot. The same as `locator("@12")`. */
  getByRef(ref: string | number): Locator {
    return this.locator(`@${String(ref).replace(/^@/, "")}`);
  }

  /**
   * A picture of the viewport. It is always saved; the Buffer has `.path` and prints as that path.
   * @example console.log(await page.screenshot({ fullPage: true }));
   */
  async screenshot(options?: ScreenshotOptions): Promise<SavedFile> {
    const rules = { ...SCREENSHOT, clip: "object", fullPage: "boolean" } as const;
    return await callOn(this[SPEC], "screenshot", "read", [options, rules], (progress, target) =>
      takeScreenshot(progress, target, options),
    );
  }

  /**
   * Prints the page. Like a screenshot, it is always saved.
   * @example console.log(await page.pdf({ format: "A4" }));
   */
  async pdf(options?: PdfOptions): Promise<SavedFile> {
    checkOptions("page.pdf", options, PDF);
    return await this.#tabs.onTab("page.pdf", "navigation", {}, async (progress, tab) =>
      (await import("../../actions/capture.ts")).pdf(progress, tab, options ?? {}),
    );
  }

  /**
   * Where the page is and how far it is scrolled, or the dialog that is open.
   * @example console.log(await page.info());
   */
  async info(): Promise<PageInfo> {
    return await readInfo(this.#tabs);
  }

  /** The top frame. */
  mainFrame(): Frame {
    return create.frame(this.#tabs);
  }

  /**
   * All frames, the main one first.
   * @example console.log(page.frames().map((frame) => frame.url()));
   */
  frames(): Frame[] {
    return this.#tabs.tab?.frames().map((frame) => create.frame(this.#tabs, frame)) ?? [this.mainFrame()];
  }

  /**
   * Its Web Workers.
   * @example console.log(page.workers().map((worker) => worker.url()));
   */
  workers(): Worker[] {
    const { tab } = this.#tabs;
    return tab ? [...tab.model.workers.values()].map((state) => Worker.of(this.#tabs, tab, state)) : [];
  }

  /** The frame with a name, or with a URL that matches, or null. */
  frame(selector: string | { name?: string; url?: UrlPattern }): Frame | null {
    if (typeof selector !== "string") checkOptions("page.frame", selector, { name: "string", url: "any" });
    const { name, url } = typeof selector === "string" ? { name: selector, url: undefined } : (selector ?? {});
    if ((name ?? url) === undefined) throw new TypeError("page.frame takes a name, { name } or { url }");
    const matches = urlMatcher(url, this.#tabs.baseURL);
    return this.frames().find((frame) => (name === undefined || frame.name() === name) && matches(frame.url())) ?? null;
  }

  /**
   * The tabs, cookies and shared settings of its task space.
   * @example console.log(await page.context().cookies());
   */
  context(): BrowserContext {
    if (this.#tabs === this.#tabs.session.currentPage) checkBranch("page.context", "space");
    return create.context(this.#tabs);
  }

  /** The page that opened this popup, or null. */
  async opener(): Promise<Page | null> {
    const opener = this.#tabs.session.tabs.get(this.#tabs.tab?.openerId ?? "");
    return opener ? create.page(this.#tabs.context.pageOf(opener)) : null;
  }

  /** Makes it the current tab of later calls. Within this script, use `browser.switchTab` to move the global `page`. */
  async bringToFront(): Promise<void> {
    await this.#tabs.onTab("page.bringToFront", "aside", {}, (progress, tab) =>
      progress.race(tab.connection.send("Ego.setCurrentTab", { tabId: tab.id })),
    );
  }

  /** Closes its tab. With `runBeforeUnload`, the page may ask first, and this does not wait. */
  async close(options?: { reason?: string; runBeforeUnload?: boolean }): Promise<void> {
    checkOptions("page.close", options, { reason: "string", runBeforeUnload: "boolean" });
    const { session, tab } = this.#tabs;
    if (!tab || tab.closed) return;
    const { progress } = startCall("page.close");
    if (options?.runBeforeUnload) await progress.race(tab.send("Page.close"));
    else await progress.race(this.#tabs.ownsSpace ? session.closeSpace(tab.spaceId) : session.closeTab(tab));
  }

  /** Whether its tab has been closed. */
  isClosed(): boolean {
    return this.#tabs.isClosed || (!this.#tabs.tab && this.#tabs.session.hasClosedLastTab);
  }

  /** Removes the outlines of `locator.highlight`. */
  async hideHighlight(): Promise<void> {
    await this.#tabs.onTab("page.hideHighlight", "read", {}, (progress, { mainFrame }) =>
      mainFrame.call(progress, "hideOverlay", "highlight"),
    );
  }

  /** Has the page collect its garbage. */
  async requestGC(): Promise<void> {
    await this.#tabs.onTab("page.requestGC", "read", {}, (progress, tab) =>
      progress.race(tab.send("HeapProfiler.collectGarbage")),
    );
  }

  /** Null, as in Playwright without `recordVideo`. `page.screencast` records. */
  video(): null {
    return null;
  }

  /**
   * Resizes the viewport, which is 1280 by 720 at first.
   * @example await page.setViewportSize({ width: 390, height: 844 });
   */
  async setViewportSize(size: Size): Promise<void> {
    await setViewportSize(this.#tabs, size);
  }

  /** The viewport's size, or null where it follows a window. */
  viewportSize(): Size | null {
    const size = settingOf<Size>(this.#tabs, "viewport");
    return size ? { ...size } : null;
  }

  /**
   * Emulates a medium or a preference.
   * @example await page.emulateMedia({ colorScheme: "dark" });
   */
  async emulateMedia(options: MediaOptions = {}): Promise<void> {
    await emulateMedia(this.#tabs, options);
  }

  /**
   * Clears an overlay away whenever it shows before an action.
   * @example await page.addLocatorHandler(page.getByText("Accept cookies"), (button) => button.click());
   */
  async addLocatorHandler(
    locator: Locator,
    handler: (locator: Locator) => unknown,
    options?: { noWaitAfter?: boolean; times?: number },
  ): Promise<void> {
    specOf(locator, "page.addLocatorHandler: the first argument");
    checkValue("page.addLocatorHandler: the handler", handler, "function");
    checkOptions("page.addLocatorHandler", options, { noWaitAfter: "boolean", times: "number" });
    await this.#tabs.configure("addLocatorHandler", async () =>
      (await import("../../session/locator-handlers.ts")).LocatorHandlers.of(this.#tabs).add({
        ...options,
        name: String(locator),
        isVisible: () => locator.isVisible(),
        run: () => handler(locator),
        waitUntilHidden: () => locator.waitFor({ state: "hidden" }),
      }),
    );
  }

  /** Removes the handlers of a locator. */
  async removeLocatorHandler(locator: Locator): Promise<void> {
    (await import("../../session/locator-handlers.ts")).LocatorHandlers.of(this.#tabs).remove(String(locator));
  }

  toJSON(): object {
    return { targetId: this.targetId, url: this.#tabs.tab?.url ?? "about:blank" };
  }

  [INSPECT](): string {
    return `Page ${JSON.stringify(this.toJSON())}`;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  #navigate(
    method: string,
    options: NavigateOptions | undefined,
    go: (progress: Progress, tab: Tab) => Promise<Exchange | undefined>,
  ): Promise<Response | null> {
    return callOn(this[SPEC], method, "navigation", [options, NAVIGATE], async (progress, { frame: { tab } }) =>
      navigationResponse(this.#tabs, tab, await go(progress, tab)),
    );
  }
}

// A class has one base, so `defineApi` copies the members of this second one.
export interface Page extends PageActivity {}
