// The globals of an ego-browser script. Written by `npm run manual` from the doc comments in src/api.
/// <reference lib="esnext" />
/// <reference lib="dom" />

/**
 * Playwright's `Page`, on the current tab. It also has `look()`, `snapshot()`, `markdown()` and `locator("@12")` for a ref.
 * @example
 * console.log(await page.getByRole("heading").textContent());
 */
declare var page: Ego.Page;
/**
 * The tabs of the selected task space.
 * @example
 * await browser.openOrReuseTab("https://example.com");
 */
declare var browser: Ego.Browser;
/**
 * Named sets of tabs, one for each task, and handing them to the user.
 * @example
 * await taskSpaces.useOrCreate("compare prices");
 */
declare var taskSpaces: Ego.TaskSpaces;
/**
 * An object that is saved with the task space, for later calls. It keeps JSON values, Date, Map, Set, BigInt and bytes.
 * @example
 * state.seen = [...(state.seen ?? []), await page.title()];
 */
declare var state: Record<string, any>;
/**
 * The values of `--arg name=value`, as strings, or of the MCP tool's `args`.
 * @example
 * const { city = "Oslo" } = args; console.log(city);
 */
declare var args: Record<string, any>;
/**
 * Writes rows as `.csv`, `.json` or `.jsonl`, and gives the path. In CSV a record's `fields` are its columns, and no text is a formula.
 * @example
 * console.log(await saveData("fruit.csv", await page.getByRole("listitem").records()));
 */
declare function saveData(path: string, rows: any[] | object): Promise<string>;
/**
 * Playwright's assertions. Those on a locator or a page retry, so await them.
 * @example
 * await expect(page.getByRole("listitem")).toContainText(["Apples", "Pears"]);
 */
declare var expect: Ego.Expect;
/**
 * Sends a DevTools Protocol command: `Target.*` and `Browser.*` to the browser, the rest to the current tab.
 * @example
 * await cdp("Emulation.setTimezoneOverride", { timezoneId: "Europe/Oslo" });
 */
declare function cdp(method: string, params?: object, sessionId?: string): Promise<any>;
/**
 * Stands for a value that the user has stored with `ego-browser secret set`. `fill`, `pressSequentially` and `keyboard.type` take it in place of text, and only in a frame of its own domains.
 * @example
 * await page.getByLabel("Password").fill(secret("SHOP_PASSWORD"));
 */
declare function secret(name: string): Ego.Secret;
/**
 * Context options for common phones, tablets and desktops, under Playwright's names.
 * @example
 * await taskSpaces.useOrCreate("on a phone", { ...devices["iPhone 15"] });
 */
declare var devices: Record<string, Ego.Device>;
declare namespace fetch {
  const server: Ego.Fetch["server"];
  const browser: Ego.Fetch["browser"];
}
/** Saved notes and tools for particular sites. */
declare var site: Ego.Site;
/**
 * Gives this manual as a string: the overview, or a page on a member, class or guide.
 * @example
 * console.log(help("page.goto"));
 */
declare function help(topic?: string): string;

declare namespace Ego {
  type Buffer = typeof globalThis extends { Buffer: { alloc(size: number): infer B } } ? B : Uint8Array;
  type Readable = AsyncIterable<Buffer> & { pipe<T>(destination: T): T };
  /** A tab, with Playwright's `Page` interface. The global `page` follows the current tab. */
  interface Page extends FrameBase, PageActivity, OriginalPage {
    /** Keys for whatever has the focus. */
    keyboard: Keyboard;
    /** The mouse. */
    mouse: Mouse;
    /** Touch input. */
    touchscreen: Touchscreen;
    /** HTTP requests with the browser's cookies. */
    request: APIRequestContext;
    /** Records the tab as a video. */
    screencast: Screencast;
    /** The current origin's `localStorage`. */
    localStorage: WebStorage;
    /** The current origin's `sessionStorage`. */
    sessionStorage: WebStorage;
    /** The fake clock of its task space. */
    clock: Clock;
    /** Its tab's id, so a page can be given to `browser.switchTab` and `browser.closeTab`. */
    targetId: string | undefined;
    /**
     * Loads the page again. It also frees a page that is stuck in a loop.
     * @example
     * await page.reload();
     */
    reload(options?: NavigateOptions): Promise<Response | null>;
    /** Goes back in the tab's history. */
    goBack(options?: NavigateOptions): Promise<Response | null>;
    /** Goes forward in the tab's history. */
    goForward(options?: NavigateOptions): Promise<Response | null>;
    /**
     * Waits for the work that the last navigation or input set off: requests, loading frames, short timers, the answers of sockets and workers, transitions, spinners and `aria-busy`. Gives false if that is not over at the timeout, 5,000 by default.
     * @example
     * await page.getByRole("button", { name: "Sign in" }).click(); await page.settle();
     */
    settle(options?: WaitOptions): Promise<boolean>;
    /**
     * Declines consent banners, in any frame, and closes an offer or a tour by its close control. It accepts nothing, answers no question, and says in a note what it did.
     * @example
     * await page.dismissOverlays();
     */
    dismissOverlays(options?: WaitOptions): Promise<void>;
    /**
     * What to print last. It settles, and gives a short snapshot, or only the changes since the last look.
     * @example
     * console.log(await page.look());
     */
    look(options?: LookOptions & WaitOptions): Promise<string>;
    /**
     * Checks your own app, and gives a short report on the current document: uncaught and console errors at their source lines, failed requests, what overflows on a phone, accessibility faults, slow interactions, layout shifts and text that flashed by. Use the page's controls first: it clicks nothing. After an edit, reload, repeat those steps and audit again: it says what is fixed, still there, new or not checked.
     * @example
     * console.log(await page.audit());
     */
    audit(options?: AuditOptions & WaitOptions): Promise<string>;
    /**
     * The text of a PDF, page by page. It takes a URL, fetched with the page's cookies, a path, bytes or a download.
     * @example
     * console.log(await page.readPdf(await page.pdf()));
     */
    readPdf(source: string | Uint8Array | Download, options?: ReadPdfOptions & WaitOptions): Promise<string>;
    /**
     * The page as text, over all frames: a line for each thing, with a ref for `locator("@12")` on what can be acted on.
     * @example
     * console.log(await page.snapshot());
     * @example
     * console.log(await page.snapshot({ find: "Sign in" }));
     */
    snapshot(options?: SnapshotOptions & WaitOptions): Promise<string>;
    /**
     * What the page shows as Markdown: headings, text, links, lists and tables, from frames too.
     * @example
     * console.log(await page.markdown());
     */
    markdown(options?: MarkdownOptions & WaitOptions): Promise<string>;
    /** Roles and names in Playwright's YAML. `snapshot` is shorter and has refs. */
    ariaSnapshot(options?: AriaOptions & WaitOptions): Promise<string>;
    /** The tree of `ariaSnapshot`, as objects. */
    ariaSnapshotJSON(options?: AriaOptions & WaitOptions): Promise<AriaJson[]>;
    /** The element that has this ref in a snapshot. The same as `locator("@12")`. */
    getByRef(ref: string | number): Locator;
    /**
     * A picture of the viewport. It is always saved; the Buffer has `.path` and prints as that path.
     * @example
     * console.log(await page.screenshot({ fullPage: true }));
     */
    screenshot(options?: ScreenshotOptions): Promise<SavedFile>;
    /**
     * Prints the page. Like a screenshot, it is always saved.
     * @example
     * console.log(await page.pdf({ format: "A4" }));
     */
    pdf(options?: PdfOptions): Promise<SavedFile>;
    /**
     * Where the page is and how far it is scrolled, or the dialog that is open.
     * @example
     * console.log(await page.info());
     */
    info(): Promise<PageInfo>;
    /** The top frame. */
    mainFrame(): Frame;
    /**
     * All frames, the main one first.
     * @example
     * console.log(page.frames().map((frame) => frame.url()));
     */
    frames(): Frame[];
    /**
     * Its Web Workers.
     * @example
     * console.log(page.workers().map((worker) => worker.url()));
     */
    workers(): Worker[];
    /** The frame with a name, or with a URL that matches, or null. */
    frame(selector: string | { name?: string; url?: UrlPattern }): Frame | null;
    /**
     * The tabs, cookies and shared settings of its task space.
     * @example
     * console.log(await page.context().cookies());
     */
    context(): BrowserContext;
    /** The page that opened this popup, or null. */
    opener(): Promise<Page | null>;
    /** Makes it the current tab of later calls. Within this script, use `browser.switchTab` to move the global `page`. */
    bringToFront(): Promise<void>;
    /** Closes its tab. With `runBeforeUnload`, the page may ask first, and this does not wait. */
    close(options?: { reason?: string; runBeforeUnload?: boolean }): Promise<void>;
    /** Whether its tab has been closed. */
    isClosed(): boolean;
    /** Removes the outlines of `locator.highlight`. */
    hideHighlight(): Promise<void>;
    /** Has the page collect its garbage. */
    requestGC(): Promise<void>;
    /** Null, as in Playwright without `recordVideo`. `page.screencast` records. */
    video(): null;
    /**
     * Resizes the viewport, which is 1280 by 720 at first.
     * @example
     * await page.setViewportSize({ width: 390, height: 844 });
     */
    setViewportSize(size: Size): Promise<void>;
    /** The viewport's size, or null where it follows a window. */
    viewportSize(): Size | null;
    /**
     * Emulates a medium or a preference.
     * @example
     * await page.emulateMedia({ colorScheme: "dark" });
     */
    emulateMedia(options?: MediaOptions): Promise<void>;
    /**
     * Clears an overlay away whenever it shows before an action.
     * @example
     * await page.addLocatorHandler(page.getByText("Accept cookies"), (button) => button.click());
     */
    addLocatorHandler(locator: Locator, handler: (locator: Locator) => unknown, options?: { noWaitAfter?: boolean; times?: number }): Promise<void>;
    /** Removes the handlers of a locator. */
    removeLocatorHandler(locator: Locator): Promise<void>;
  }
  /** The tabs of the selected task space. */
  interface Browser extends Emitter<{ disconnected: Browser }>, OriginalBrowser {
    /**
     * Makes a tab with this URL current: an open one, which is not reloaded, or else a new one. Waits for it to load.
     * @example
     * console.log(await browser.openOrReuseTab("https://example.com"));
     */
    openOrReuseTab(url: string, options?: OpenOptions): Promise<TabInfo & { reused: boolean }>;
    /**
     * The space's tabs. `includeChrome: false` leaves out `about:` and `chrome:` ones.
     * @example
     * console.log(await browser.listTabs());
     */
    listTabs(options?: { includeChrome?: boolean }): Promise<TabInfo[]>;
    /** The current tab, or null. */
    currentTab(): Promise<TabInfo | null>;
    /**
     * Makes a tab current, so that the global `page` means it. Gives its `targetId`.
     * @example
     * await browser.switchTab((await browser.listTabs()).at(-1));
     */
    switchTab(target: TabTarget): Promise<string>;
    /**
     * Closes a tab, by default the current one. Gives its `targetId`.
     * @example
     * await browser.closeTab();
     */
    closeTab(target?: TabTarget): Promise<string>;
    /**
     * Opens a blank tab, as a `Page` that is fixed to it. The global `page` stays where it is. With options, the tab is in a new isolated space, which closes with it.
     * @example
     * const other = await browser.newPage(); await other.goto("https://example.com");
     */
    newPage(options?: ContextOptions): Promise<Page>;
    /**
     * Runs `fn(page, item, index)` for each item in tabs of its own, and gives the results in order. An item that is a URL is opened first. It waits out a 429 or a 503, and stops at a sign-in page or a challenge. If items fail, the others go on, and it then throws an error with `results` and `failures`. See `help("data-jobs")`.
     * @example
     * console.log(await browser.map(["https://example.com"], (page) => page.title()));
     */
    map<T, R>(items: Iterable<T>, fn: MapFunction<T, R>, options?: MapOptions): Promise<R[]>;
    /** A `Page` for each tab, fixed to it. */
    pages(): Page[];
    /**
     * Makes a new isolated space, without selecting it. `close()` removes it.
     * @example
     * const phone = await browser.newContext(devices["iPhone 15"]); await phone.newPage(); await phone.close();
     */
    newContext(options?: ContextOptions): Promise<BrowserContext>;
    /** The selected space, and those that this script has made with `newContext`. */
    contexts(): BrowserContext[];
    /**
     * Chrome's version, such as `156.0.7890.1`.
     * @example
     * console.log(browser.version());
     */
    version(): string;
    /** Its `name()` is `chromium`. It launches nothing. */
    browserType(): { name(): string };
    /** False once the browser has stopped or crashed. */
    isConnected(): boolean;
    /** Does nothing but say so: the browser is shared. `ego-browser stop` closes it. */
    close(): Promise<void>;
  }
  /** A task space is a named set of tabs with a current tab. It stays open between calls. */
  interface TaskSpaces {
    /**
     * All spaces of the profile.
     * @example
     * console.log(await taskSpaces.list());
     */
    list(): Promise<SpaceInfo[]>;
    /**
     * Creates a space and selects it. The name must be free.
     * @example
     * await taskSpaces.new("second account", { isolated: true });
     * @example
     * await taskSpaces.new("on a phone", { ...devices["iPhone 15"], locale: "de-DE" });
     */
    "new"(name: string, options?: NewSpaceOptions): Promise<SpaceInfo>;
    /**
     * Selects a space, and creates it if no space has that name. A number is an id and never creates one.
     * @example
     * await taskSpaces.useOrCreate("book a flight");
     */
    useOrCreate(space: SpaceTarget, options?: NewSpaceOptions): Promise<SpaceInfo>;
    /**
     * Selects a space that exists and is not the user's.
     * @example
     * await taskSpaces.switch((await taskSpaces.list())[0].id);
     */
    switch(space: SpaceTarget): Promise<SpaceInfo>;
    /**
     * Makes a user's space the agent's, and selects it. Ask the user first.
     * @example
     * await taskSpaces.claim((await taskSpaces.list())[0].id);
     */
    claim(space: SpaceTarget): Promise<SpaceInfo>;
    /**
     * Gives control to the user, for a login or a challenge. Page calls fail until it comes back.
     * @example
     * await taskSpaces.handOff(undefined, { reason: "Please sign in" });
     */
    handOff(space?: SpaceTarget, options?: HandOffOptions): Promise<SpaceOutcome>;
    /**
     * Takes control back after `handOff`, once the user says that they are done.
     * @example
     * await taskSpaces.takeOver();
     */
    takeOver(space?: SpaceTarget): Promise<SpaceOutcome>;
    /**
     * Waits until the user gives control back; it never takes it. `timeout` is in seconds, 600 by default.
     * @example
     * await taskSpaces.waitForAgentControl(undefined, { timeout: 120 });
     */
    waitForAgentControl(space?: SpaceTarget, options?: { timeout?: number; interval?: number }): Promise<true>;
    /**
     * Ends a task. `keep: false` closes the space, its tabs and its `state`; `keep: true` leaves it to the user. A space that is with the user has to be claimed before it can be closed.
     * @example
     * await taskSpaces.complete(await taskSpaces.useOrCreate("finished"), { keep: false });
     */
    complete(space: SpaceTarget, options: { keep: boolean }): Promise<SpaceOutcome>;
  }
  /** The global `expect`. `expect(value)` gives the `Assertions`. */
  interface Expect {
    (actual: unknown, message?: string): Assertions;
    /**
     * Calls a function again until its result passes a value matcher.
     * @example
     * await expect.poll(() => page.getByRole("listitem").count()).toBeGreaterThan(1);
     */
    poll(read: () => unknown, options?: RetryOptions): Assertions;
    /**
     * An `expect` after whose failure the script goes on. It then fails at its end, and lists them all.
     * @example
     * await expect.soft(page.getByRole("listitem")).toHaveCount(2);
     */
    soft: Expect;
    /** An `expect` with other defaults. */
    configure(options: ExpectOptions): Expect;
    /** The opposites of the stand-ins, as in `expect.not.stringContaining("error")`. */
    not: Pick<Expect, "arrayContaining" | "arrayOf" | "closeTo" | "objectContaining" | "stringContaining" | "stringMatching">;
    /** Within `toEqual`, stands for anything but null and undefined. */
    anything(): unknown;
    /** Stands for any value of a class. */
    any(type: unknown): unknown;
    /** Stands for a string that holds this part. */
    stringContaining(part: string): unknown;
    /** Stands for a string that matches. */
    stringMatching(pattern: string | RegExp): unknown;
    /** Stands for an array that holds these items. */
    arrayContaining(items: unknown[]): unknown;
    /** Stands for an array whose every item is this. */
    arrayOf(item: unknown): unknown;
    /** Stands for a number that is the same to so many decimal digits, 2 by default. */
    closeTo(expected: number, digits?: number): unknown;
    /** Stands for an object that has these fields. */
    objectContaining(fields: object): unknown;
  }
  /** Stands for a stored secret. `fill`, `pressSequentially` and `keyboard.type` take it in place of text. */
  interface Secret {
    /** The name that it is stored under. */
    name: string;
  }
  /** The context options of a device. */
  interface Device {
    userAgent: string;
    viewport: Size;
    deviceScaleFactor: number;
    isMobile: boolean;
    hasTouch: boolean;
  }
  /** The standard `fetch`, with two short forms that give the body as text and throw on a status that is not 2xx. */
  interface Fetch {
    /**
     * Fetches from the script's process, without the browser's cookies. `timeout` is in seconds.
     * @example
     * console.log(await fetch.server("https://example.com/api/items"));
     */
    server(url: string, options?: TextFetchOptions): Promise<string>;
    /**
     * Fetches in the page, with its cookies and from its origin. `timeout` is in seconds.
     * @example
     * console.log(await fetch.browser("/api/items"));
     */
    browser(url: string, options?: TextFetchOptions): Promise<string>;
  }
  /** Site packs: notes and tools for a site, kept in `learnings/<id>/` of the workspace. */
  interface Site {
    /**
     * The packs for a URL, by default the page's.
     * @example
     * console.log(await site.skills());
     */
    skills(url?: string): Promise<Pack[]>;
    /** The packs for a URL or a host name. */
    skillsForUrl(url: string): Promise<Pack[]>;
    /**
     * The notes and tools of the packs for a URL, by default the page's.
     * @example
     * console.log(await site.learnContext());
     */
    learnContext(url?: string): Promise<PackKnowledge>;
    /** Runs one of a pack's `nodeTools` in the script, as `callable(globals, args)`. */
    runTool(id: string, tool: string, args?: object): Promise<unknown>;
    /** Runs one of a pack's `browserTools` in the page. */
    runBrowserTool(id: string, tool: string, args?: object): Promise<unknown>;
  }
  /** What a page and a frame share: navigation, waits, code in the page, and the older calls that take a selector. */
  interface FrameBase extends SelectorQueries, SelectorActions {
    /** The tools that the site offers to agents. */
    webmcp: WebMCP;
    /**
     * Goes to a URL and waits for it to load. A 404 is a response; a network failure throws.
     * @example
     * console.log((await page.goto("https://example.com")).status());
     */
    goto(url: string, options?: NavigateOptions & { referer?: string }): Promise<Response | null>;
    /** Its address now. */
    url(): string;
    /** The document's title. */
    title(): Promise<string>;
    /** The document's whole HTML. `markdown()` and `snapshot()` are far shorter. */
    content(options?: { includeShadow?: boolean }): Promise<string>;
    /**
     * Replaces the document with some HTML.
     * @example
     * await page.setContent("<h1>Draft</h1>");
     */
    setContent(html: string, options?: NavigateOptions): Promise<void>;
    /**
     * Runs a function in the page and gives its result. It cannot see the script's variables: pass them as `arg`. A string is an expression, or a function body with `return`.
     * @example
     * console.log(await page.evaluate((tag) => document.querySelectorAll(tag).length, "li"));
     */
    evaluate<R, A>(fn: PageFunction<[A], R>, arg?: A, ...tooMany: never[]): Promise<R>;
    /** Like `evaluate`, but the result stays in the page. */
    evaluateHandle<A>(fn: PageFunction<[A]>, arg?: A, ...tooMany: never[]): Promise<JSHandle | ElementHandle>;
    /** Adds a script, and waits for it to load. */
    addScriptTag(options: TagOptions & { type?: string }): Promise<ElementHandle>;
    /** Adds a style sheet, and waits for it to load. */
    addStyleTag(options: TagOptions): Promise<ElementHandle>;
    /**
     * Waits until the document has reached `load`, `domcontentloaded` or `networkidle`.
     * @example
     * await page.waitForLoadState("networkidle");
     */
    waitForLoadState(state?: LoadState, options?: WaitOptions): Promise<true>;
    /**
     * Waits until the address matches a glob, a RegExp or a test, and the document has loaded.
     * @example
     * await page.getByRole("link", { name: "Help" }).click(); await page.waitForURL(/help/);
     */
    waitForURL(url: UrlPattern, options?: NavigateOptions): Promise<true>;
    /** Waits for the next navigation. Call it before the action that starts one, or prefer `waitForURL`. */
    waitForNavigation(options?: NavigateOptions & { url?: UrlPattern }): Promise<Response | null>;
    /**
     * Waits until a function in the page gives something truthy, and gives a handle to that.
     * @example
     * await page.waitForFunction((least) => document.querySelectorAll("li").length >= least, 2);
     */
    waitForFunction<A>(fn: PageFunction<[A]>, arg?: A, options?: WaitOptions & { polling?: "raf" | number }): Promise<JSHandle | ElementHandle>;
    /** Sleeps. Waiting for what you expect is faster and surer. */
    waitForTimeout(milliseconds: number): Promise<true>;
    /** `locator.dragTo`, between the first matches. */
    dragAndDrop(source: string, target: string, options?: DragOptions & SelectorOptions): Promise<void>;
  }
  /** What happens in a page: its events as they come, and the messages and requests that it has had. */
  interface PageActivity extends TabControls<PageEvents> {
    /**
     * Listens until the script ends, for `dialog`, `popup`, `download`, `filechooser`, `console`, `pageerror`, `request`, `response`, `requestfinished`, `requestfailed`, `framenavigated`, `frameattached`, `framedetached`, `load`, `domcontentloaded`, `websocket`, `worker`, `dialogclosed`, `close` or `crash`.
     * @example
     * page.on("dialog", (dialog) => dialog.accept());
     */
    on<E extends keyof PageEvents>(event: E, listener: Listener<PageEvents[E]>): this;
    /**
     * Waits for an event. Call it before the action that causes it.
     * @example
     * const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Terms" }).click()]);
     * console.log(await popup.title());
     */
    waitForEvent<E extends keyof PageEvents>(event: E, wait?: EventWait<PageEvents[E]>): Promise<PageEvents[E]>;
    /** Waits for a request whose URL matches, or that passes a test. Call it before the action. */
    waitForRequest(match: TrafficMatch<Request>, options?: WaitOptions): Promise<Request>;
    /**
     * Waits for a response whose URL matches, or that passes a test. Call it before the action.
     * @example
     * const [response] = await Promise.all([page.waitForResponse(/api/), page.getByRole("button", { name: "Sign in" }).click()]);
     * console.log(response.status());
     */
    waitForResponse(match: TrafficMatch<Response>, options?: WaitOptions): Promise<Response>;
    /**
     * The open `confirm` or `prompt`, or null. One that no listener answers stays open, between calls too.
     * @example
     * await (await page.dialog())?.accept();
     */
    dialog(): Promise<Dialog | null>;
    /**
     * The page's latest 200 console messages, also from before this script.
     * @example
     * console.log(await page.consoleMessages());
     */
    consoleMessages(options?: JournalOptions): Promise<ConsoleMessage[]>;
    /** The page's latest 200 uncaught errors, also from before this script. Their stacks follow source maps. */
    pageErrors(options?: JournalOptions): Promise<Error[]>;
    /**
     * The tab's latest 200 requests, also from before this script. `filter: "since-navigation"` gives only the current document's.
     * @example
     * console.log((await page.requests()).filter((request) => request.resourceType() === "fetch"));
     */
    requests(options?: JournalOptions): Promise<Request[]>;
    /** Forgets the console messages so far. */
    clearConsoleMessages(): Promise<void>;
    /** Forgets the errors so far. */
    clearPageErrors(): Promise<void>;
  }
  interface OriginalPage {
    /** A snapshot, with its refs as a list. */
    snapshotRaw(options?: SnapshotOptions & WaitOptions): Promise<RawSnapshot>;
    /**
     * The middle of an element in the viewport, once it is scrolled into view.
     * @example
     * console.log(await page.elementCenter("h1"));
     */
    elementCenter(selector: string): Promise<Point>;
    /**
     * The raw CDP events since the last call: those of `Page`, and of each domain that the script has enabled.
     * @example
     * await cdp("Network.enable"); await page.reload(); console.log((await page.drainEvents()).length);
     */
    drainEvents(): Promise<{ method: string; params: unknown }[]>;
  }
  /** Sends keys to whatever has the focus. */
  interface Keyboard extends TabPart {
    /**
     * Presses a key or a combination: `Enter`, `Escape`, `Shift+Tab`, `ControlOrMeta+A`.
     * @example
     * await page.keyboard.press("Escape");
     */
    press(key: string, options?: { delay?: number }): Promise<void>;
    /**
     * Types text key by key.
     * @example
     * await page.getByLabel("Email").focus(); await page.keyboard.type("ada@example.com");
     */
    type(text: string | Secret, options?: { delay?: number }): Promise<void>;
    /** Inserts text at once, without key events. */
    insertText(text: string): Promise<void>;
    /**
     * Pastes text, or `{ text, html }`, by a real `paste` event. The clipboard keeps what it had.
     * @example
     * await page.getByLabel("Email").focus(); await page.keyboard.paste("ada@example.com");
     */
    paste(content: string | { text: string; html?: string }): Promise<void>;
    /** Holds a key down, until `up` or the end of the script. */
    down(key: string): Promise<void>;
    /** Releases a key. */
    up(key: string): Promise<void>;
  }
  /** The mouse, in CSS pixels of the viewport. */
  interface Mouse extends TabPart, OriginalMouse {
    /**
     * Clicks at a point.
     * @example
     * await page.mouse.click(200, 150);
     */
    click(x: number, y: number, options?: Omit<ClickStyle, "steps">): Promise<void>;
    /** Double-clicks at a point. */
    dblclick(x: number, y: number, options?: Pick<ClickStyle, "button" | "delay">): Promise<void>;
    /** Moves to a point, in `steps` moves. */
    move(x: number, y: number, options?: { steps?: number }): Promise<void>;
    /** Presses a button where the mouse is. */
    down(options?: Pick<ClickStyle, "button" | "clickCount">): Promise<void>;
    /** Releases a button. */
    up(options?: Pick<ClickStyle, "button" | "clickCount">): Promise<void>;
    /**
     * Turns the wheel where the mouse is, and waits until the page has seen it.
     * @example
     * await page.mouse.wheel(0, 600);
     */
    wheel(deltaX: number, deltaY: number, options?: Partial<Point> & { label?: string }): Promise<void>;
  }
  /** Touch input. */
  interface Touchscreen extends TabPart {
    /** Taps a point in the viewport. */
    tap(x: number, y: number): Promise<void>;
  }
  /** HTTP requests from the script with the browser's cookies. Cookies that they set reach the browser. */
  interface APIRequestContext extends TabPart {
    /** Sends a request, or repeats one of the page. A path is relative to `baseURL`, or else to the page's address. */
    fetch(target: string | Request, options?: FetchOptions): Promise<APIResponse>;
    /**
     * Sends a GET request.
     * @example
     * console.log(await (await page.request.get("/api/items")).json());
     */
    get(url: string, options?: FetchOptions): Promise<APIResponse>;
    /**
     * Sends a POST request.
     * @example
     * console.log((await page.request.post("/api/items", { data: { name: "Plums" } })).status());
     */
    post(url: string, options?: FetchOptions): Promise<APIResponse>;
    /** Sends a PUT request. */
    put(url: string, options?: FetchOptions): Promise<APIResponse>;
    /** Sends a PATCH request. */
    patch(url: string, options?: FetchOptions): Promise<APIResponse>;
    /** Sends a DELETE request. */
    delete(url: string, options?: FetchOptions): Promise<APIResponse>;
    /** Sends a HEAD request. */
    head(url: string, options?: FetchOptions): Promise<APIResponse>;
    /** The same as `context.cookies`. */
    cookies(urls?: string | readonly string[]): Promise<Cookie[]>;
    /** The same as `context.addCookies`. */
    addCookies(cookies: readonly NewCookie[]): Promise<void>;
    /** The same as `context.clearCookies`. */
    clearCookies(filter?: CookieFilter): Promise<void>;
    /** The same as `context.storageState`. */
    storageState(options?: ExportOptions): Promise<StorageState>;
    /** Nothing: it holds nothing open. */
    dispose(): Promise<void>;
  }
  /** Records a tab as a video. */
  interface Screencast extends TabPart {
    /**
     * Records the tab until `stop` or the end of the script.
     * @example
     * await page.screencast.start({ path: "sign-in.mp4" }); await page.getByText("Sign in").click();
     */
    start(options: ScreencastOptions): Promise<Undoable>;
    /** Ends the recording, and waits until its file is whole. */
    stop(): Promise<void>;
  }
  /** The `localStorage` or `sessionStorage` of the page's current origin. */
  interface WebStorage {
    /**
     * One value, or null.
     * @example
     * console.log(await page.localStorage.getItem("token"));
     */
    getItem(name: string): Promise<string | null>;
    /** Stores a value. */
    setItem(name: string, value: string): Promise<void>;
    /** Removes a value. */
    removeItem(name: string): Promise<void>;
    /** All names and values. */
    items(): Promise<{ name: string; value: string }[]>;
    /** Removes all values. */
    clear(): Promise<void>;
  }
  /** Fakes `Date`, timers and `performance.now()` in all pages of a task space, between calls too, until `uninstall`. It has only the timers that a page sets afterwards, so start it before `goto`. */
  interface Clock extends TabPart {
    /**
     * Starts the clock at a time, by default the real one. It then runs.
     * @example
     * await page.clock.install({ time: "2030-01-01T08:00" }); await page.reload(); await page.clock.fastForward("30:00");
     */
    install(options?: { time?: ClockTime }): Promise<void>;
    /** Jumps ahead by milliseconds, or by `"mm:ss"` or `"hh:mm:ss"`. Each timer that comes due fires once. */
    fastForward(ticks: number | string): Promise<void>;
    /** Like `fastForward`, but each timer fires as often as it comes due. */
    runFor(ticks: number | string): Promise<void>;
    /** Jumps ahead to a time and stops there. Timers then fire only by `runFor` and `fastForward`. */
    pauseAt(time: ClockTime): Promise<void>;
    /** Lets a paused clock run again. */
    resume(): Promise<void>;
    /**
     * Makes the date stand still. Timers go on.
     * @example
     * await page.clock.setFixedTime("2030-02-02T10:00Z"); console.log(await page.evaluate(() => new Date()));
     */
    setFixedTime(time: ClockTime): Promise<void>;
    /** Sets the date, without firing a timer. */
    setSystemTime(time: ClockTime): Promise<void>;
    /** Gives the pages the real time back, and lets their timers run. */
    uninstall(): Promise<void>;
  }
  type NavigateOptions = WaitOptions & { waitUntil?: LoadState };
  /** The answer to a request of the page. */
  interface Response {
    /** On the result of `goto` and `reload`: false if they did not wait for a late image or frame. */
    loaded?: boolean;
    /** Its address. */
    url(): string;
    /** The HTTP status. */
    status(): number;
    /** The status as words. */
    statusText(): string;
    /** Whether the status is from 200 to 299. */
    ok(): boolean;
    /** Its headers in lower case, without cookies. */
    headers(): Record<string, string>;
    /** Its headers as they arrived, with cookies. */
    allHeaders(): Promise<Record<string, string>>;
    /** The same as a list. */
    headersArray(): Promise<Header[]>;
    /** One header, or null. */
    headerValue(name: string): Promise<string | null>;
    /** Each value of a repeated header. */
    headerValues(name: string): Promise<string[]>;
    /** Waits for the whole body. For a stream that stays open it fails, and tells what has come so far. */
    body(): Promise<Buffer>;
    /** The body as text, by its declared charset. */
    text(): Promise<string>;
    /**
     * The body as JSON.
     * @example
     * const [response] = await Promise.all([page.waitForResponse(/api/), page.getByRole("button", { name: "Sign in" }).click()]);
     * console.log(await response.json());
     */
    json(): Promise<unknown>;
    /** Waits for the body to end. Gives null, or why it broke off. */
    finished(): Promise<Error | null>;
    /** The request that it answers. */
    request(): Request;
    /** The frame that asked for it. */
    frame(): Frame;
    /** Whether a service worker gave it. */
    fromServiceWorker(): boolean;
    /** `HTTP/1.1`, `HTTP/2.0` and the like. */
    httpVersion(): Promise<string>;
    /** The certificate's details, or null. */
    securityDetails(): Promise<object | null>;
    /** The server's address, or null. */
    serverAddr(): Promise<{ ipAddress: string; port: number } | null>;
  }
  interface WaitOptions {
    /** Milliseconds; 0 waits without limit. */
    timeout?: number;
    signal?: AbortSignal;
  }
  interface LookOptions {
    /** The most characters in the whole result: 6,000 by default. */
    maxChars?: number;
  }
  interface AuditOptions {
    /** The viewports to look for overflow in: 390 by 844 and the current one by default. */
    sizes?: Size[];
  }
  /** A file that the page downloads. Unless it is saved elsewhere, it is kept in the downloads folder, under a safe form of its name. */
  interface Download {
    /** Where it comes from. */
    url(): string;
    /** The name that the site gives it. */
    suggestedFilename(): string;
    /** The page that started it. */
    page(): Page;
    /** Waits for it to finish, and gives the file's path. */
    path(): Promise<string>;
    /**
     * Waits for it to finish, and saves the file. The one in the downloads folder is removed when the script ends.
     * @example
     * const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export").click()]);
     * await download.saveAs("export.csv");
     */
    saveAs(path: string): Promise<void>;
    /** Waits for it to end, and gives why it failed, or null. */
    failure(): Promise<string | null>;
    /** Waits for it to finish, and reads the file. */
    createReadStream(): Promise<Readable>;
    /** Stops it, unless it has finished. */
    cancel(): Promise<void>;
    /** Waits for it to finish, and removes the file. */
    delete(): Promise<void>;
  }
  interface ReadPdfOptions {
    /** Which pages, counted from 1: `2`, `[1, 3]` or `"1-3, 7-"`. All by default. */
    pages?: number | number[] | string;
    /** The most characters in the whole result: 20,000 by default, or `Infinity`. */
    maxChars?: number;
  }
  interface SnapshotOptions {
    /** The most characters in the whole result: 20,000 by default, or `Infinity`. */
    maxChars?: number;
    /** Only what can be acted on. */
    interactive?: boolean;
    /** Only the lines with this text, and their rows and ancestors. It searches the whole page. */
    find?: string | RegExp;
    /** Only what has changed since the tab's last snapshot with the same options. */
    diff?: boolean;
    /** Adds `[box=x,y,w,h]` to each ref, and lists shapes and swatches with their colours. */
    boxes?: boolean;
    scope?: "full_page" | "only_within_viewport";
  }
  interface MarkdownOptions {
    /** The most characters in the whole result: 20,000 by default, or `Infinity`. */
    maxChars?: number;
    /** Only the section under this heading. */
    section?: string | RegExp;
    /** Goes on after a cut, from the number that the cut gave, or from a heading. */
    from?: number | string;
  }
  interface AriaOptions {
    /** Adds each element's box in the viewport. */
    boxes?: boolean;
    /** How many levels to show below the top one. */
    depth?: number;
    /** `ai` gives the tree of `snapshot()`, with its frames and refs. */
    mode?: "default" | "ai";
  }
  /** A node as `ariaSnapshotJSON` gives it. */
  interface AriaJson {
    role: string;
    name?: string;
    checked?: true | "mixed";
    disabled?: true;
    expanded?: true;
    active?: true;
    invalid?: true | string;
    level?: number;
    pressed?: true | "mixed";
    required?: true;
    selected?: true;
    ref?: string;
    cursor?: "pointer";
    box?: Box;
    url?: string;
    placeholder?: string;
    /** Its content, if that is only text. */
    text?: string;
    children?: (AriaJson | string)[];
  }
  /** A way to find elements. It finds them anew for each call, so it survives redraws and navigations. */
  interface Locator extends ElementBase {
    /**
     * Keeps the matches that have, or lack, a text or an inner element.
     * @example
     * await page.getByRole("listitem").filter({ hasText: "Pears" }).click();
     */
    filter(options?: FilterOptions & { visible?: boolean }): Locator;
    /** Keeps the visible matches. */
    visible(): Locator;
    /** What both locators match. */
    and(other: Locator): Locator;
    /**
     * What either locator matches.
     * @example
     * await page.getByRole("button", { name: "Sign in" }).click();
     * await page.getByText("Welcome").or(page.getByText("Wrong password")).waitFor();
     */
    or(other: Locator): Locator;
    /** Its matches inside each match of `parent`. */
    within(parent: Locator): Locator;
    /** The first match. */
    first(): Locator;
    /** The last match. */
    last(): Locator;
    /**
     * One match, counted from 0.
     * @example
     * console.log(await page.getByRole("listitem").nth(1).textContent());
     */
    nth(index: number): Locator;
    /** The inside of the iframe that it matches. */
    contentFrame(): FrameLocator;
    /** The same locator, under a name that its errors use. */
    describe(description: string): Locator;
    /** What `describe` gave it, or null. */
    description(): string | null;
    /** The page that it looks in. */
    page(): Page;
    /**
     * How many elements match now. It does not wait.
     * @example
     * console.log(await page.getByRole("listitem").count());
     */
    count(): Promise<number>;
    /**
     * A locator for each element that matches now. It does not wait.
     * @example
     * for (const item of await page.getByRole("listitem").all()) console.log(await item.innerText());
     */
    all(): Promise<Locator[]>;
    /**
     * The rendered text of each match.
     * @example
     * console.log(await page.getByRole("listitem").allInnerTexts());
     */
    allInnerTexts(): Promise<string[]>;
    /** The `textContent` of each match. */
    allTextContents(): Promise<string[]>;
    /**
     * Runs a function in the page, with all matches as an array. The fast way to read many elements.
     * @example
     * console.log(await page.getByRole("link").evaluateAll((links) => links.map((link) => link.href)));
     */
    evaluateAll<R, A>(fn: PageFunction<[HTMLElement[], A], R>, arg?: A): Promise<R>;
    /**
     * Like `page.snapshot`, for this element and what is in it.
     * @example
     * console.log(await page.getByRole("list").snapshot());
     */
    snapshot(options?: SnapshotOptions & WaitOptions): Promise<string>;
    /**
     * What it shows as Markdown: headings, text, links, lists and tables, from frames too.
     * @example
     * console.log(await page.getByRole("list").markdown());
     */
    markdown(options?: MarkdownOptions & WaitOptions): Promise<string>;
    /** Roles and names in Playwright's YAML. `snapshot` is shorter and has refs. */
    ariaSnapshot(options?: AriaOptions & WaitOptions): Promise<string>;
    /** The tree of `ariaSnapshot`, as objects. */
    ariaSnapshotJSON(options?: AriaOptions & WaitOptions): Promise<AriaJson[]>;
    /**
     * Scrolls through a lazy or virtualised list and gives `fn(element)` for each item once, in order. `fn` runs in the page; without it, each item gives its text.
     * @example
     * console.log(await page.getByRole("listitem").collect((item) => item.innerText, { limit: 2 }));
     */
    collect<R = string>(fn?: PageFunction<[HTMLElement], R>, options?: CollectOptions<R> & MoreOption & WaitOptions): Promise<R[]>;
    /**
     * Every row of a table, grid, list or feed, given its container or its rows. It scrolls both ways. If it cannot get them all it throws, and the error has the `rows` so far.
     * @example
     * console.log(await page.getByRole("list").records());
     */
    records(options?: RecordsOptions & MoreOption & WaitOptions): Promise<ListRecord[]>;
    /**
     * Like `page.look`, for this element and what is in it.
     * @example
     * console.log(await page.getByRole("list").look());
     */
    look(options?: LookOptions & WaitOptions): Promise<string>;
    /**
     * A locator for the same element that goes by its test id, role or text, and so outlives a ref.
     * @example
     * console.log(await page.locator("h1").normalize());
     */
    normalize(): Promise<Locator>;
    /**
     * Waits until it is `visible` (the default), `hidden`, `attached` or `detached`.
     * @example
     * await page.getByRole("button", { name: "Sign in" }).click();
     * await page.getByText("Welcome").waitFor();
     */
    waitFor(options?: WaitOptions & { state?: ElementState }): Promise<true>;
    /**
     * Waits until a function of the element gives something truthy.
     * @example
     * await page.getByRole("list").waitForFunction((list) => list.children.length > 1);
     */
    waitForFunction<A>(fn: PageFunction<[HTMLElement, A]>, arg?: A, options?: WaitOptions): Promise<true>;
    /** A handle to the very element that it matches now. */
    elementHandle(options?: WaitOptions): Promise<ElementHandle>;
    /** Handles to all that it matches now. */
    elementHandles(): Promise<ElementHandle[]>;
    /**
     * Drags it to another element. It serves pointer-driven and HTML drags alike.
     * @example
     * await page.getByText("Apples").dragTo(page.getByText("Pears"));
     */
    dragTo(target: Locator, options?: DragOptions & WaitOptions): Promise<void>;
    /** Drops files, or text by MIME type, on it, as if they were dragged in from outside the browser. */
    drop(payload: { files?: InputFiles; data?: Record<string, string> }, options?: WaitOptions & { position?: Point }): Promise<void>;
    /** Outlines its matches, for a person or a screenshot. */
    highlight(options?: { style?: unknown }): Promise<Undoable>;
    /** Removes the outlines of `highlight`. */
    hideHighlight(): Promise<void>;
    /** The code that makes this locator. */
    toString(): string;
  }
  type ScreenshotOptions = CaptureOptions & WaitOptions & { mask?: Locator[] };
  /** A Buffer that knows where it was saved, and prints as that path. */
  type SavedFile = Buffer & { path: string };
  interface PdfOptions {
    displayHeaderFooter?: boolean;
    footerTemplate?: string;
    /** Letter, Legal, Tabloid, Ledger or A0 to A6. */
    format?: string;
    headerTemplate?: string;
    height?: Length;
    landscape?: boolean;
    margin?: { top?: Length; right?: Length; bottom?: Length; left?: Length };
    outline?: boolean;
    pageRanges?: string;
    path?: string;
    preferCSSPageSize?: boolean;
    printBackground?: boolean;
    scale?: number;
    tagged?: boolean;
    width?: Length;
  }
  /** The viewport's size (`w`, `h`), its scroll offset (`sx`, `sy`) and the page's size (`pw`, `ph`). */
  type PageInfo = ({ url: string; title: string } & Record<"w" | "h" | "sx" | "sy" | "pw" | "ph", number>) | { dialog: { type: string; message: string; defaultValue: string } };
  /** The main frame or an iframe. It has a page's locators, navigation and `evaluate`. */
  interface Frame extends FrameBase {
    /** Its iframe's `name`, or else its `id`. */
    name(): string;
    /** The page that it is in. */
    page(): Page;
    /** Null for the main frame. */
    parentFrame(): Frame | null;
    /** The frames directly inside it. */
    childFrames(): Frame[];
    /** Whether it has left the page. */
    isDetached(): boolean;
    /** Its `<iframe>` element. */
    frameElement(): Promise<ElementHandle>;
  }
  /** A Web Worker of the page. */
  interface Worker extends Emitter<WorkerEvents> {
    /** The address of its script. */
    url(): string;
    /** Runs a function in the worker and gives its result. */
    evaluate<R, A>(fn: PageFunction<[A], R>, arg?: A): Promise<R>;
    /** Like `evaluate`, but the result stays in the worker. */
    evaluateHandle<A>(fn: PageFunction<[A]>, arg?: A): Promise<JSHandle>;
    /** Waits for `console` or `close`. */
    waitForEvent<E extends keyof WorkerEvents>(event: E, wait?: EventWait<WorkerEvents[E]>): Promise<WorkerEvents[E]>;
  }
  /** A glob (`*` stops at a slash, `**` does not, `{a,b}` is either), a RegExp, a URLPattern or a test. */
  type UrlPattern = string | RegExp | URLPattern | ((url: URL) => boolean);
  /** A task space as Playwright's `BrowserContext`. Its routes, headers and offline mode reach no other space. */
  interface BrowserContext extends TabControls<ContextEvents> {
    /** HTTP requests with the browser's cookies. */
    request: APIRequestContext;
    /** Records the steps of its scripts, for Playwright's trace viewer. */
    tracing: Tracing;
    /** Fakes the time in all its pages. */
    clock: Clock;
    /** Its tabs. The current one is the global `page`. */
    pages(): Page[];
    /** Opens a blank tab. The global `page` stays where it is. */
    newPage(): Promise<Page>;
    /** The global `browser`. */
    browser(): Browser;
    /** Saves its HARs and closes its tabs. The space and its `state` stay, unless `browser.newContext` made it. */
    close(options?: { reason?: string }): Promise<void>;
    /** Whether its space has been closed. */
    isClosed(): boolean;
    /** None: Chrome no longer has them. */
    backgroundPages(): Page[];
    /**
     * Waits for an event of any of its tabs, such as `page` for a new one.
     * @example
     * const [tab] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Terms").click()]);
     */
    waitForEvent<E extends keyof ContextEvents>(event: E, wait?: EventWait<ContextEvents[E]>): Promise<ContextEvents[E]>;
    /** All cookies, or those that would be sent to some URLs. */
    cookies(urls?: string | readonly string[]): Promise<Cookie[]>;
    /**
     * Adds cookies. They reach every space of the profile, unless this one is isolated.
     * @example
     * await page.context().addCookies([{ name: "theme", value: "dark", url: page.url() }]);
     */
    addCookies(cookies: readonly NewCookie[]): Promise<void>;
    /**
     * Removes cookies. It needs a filter unless the space is isolated, since the profile's logins are shared.
     * @example
     * await page.context().clearCookies({ domain: "example.com" });
     */
    clearCookies(filter?: CookieFilter): Promise<void>;
    /**
     * The cookies and storage of the sites that this space has used, in Playwright's format. With `path` it is also saved.
     * @example
     * await page.context().storageState({ path: "login.json" });
     */
    storageState(options?: ExportOptions): Promise<StorageState>;
    /**
     * Adds the cookies and storage of a storage state, or of its file. A malformed one changes nothing.
     * @example
     * await page.context().setStorageState(await page.context().storageState());
     */
    setStorageState(state: string | StorageState): Promise<void>;
    /**
     * Grants permissions, to one origin or to all. Like cookies, they are the profile's. They add up until the browser stops.
     * @example
     * await page.context().grantPermissions(["geolocation", "clipboard-read"]);
     */
    grantPermissions(permissions: readonly string[], options?: { origin?: string }): Promise<void>;
    /** Takes all permissions back. */
    clearPermissions(): Promise<void>;
    /**
     * Sets the position that its pages get, once they have the permission. Null makes it unavailable.
     * @example
     * await page.context().setGeolocation({ latitude: 59.91, longitude: 10.75 });
     */
    setGeolocation(position: { latitude: number; longitude: number; accuracy?: number } | null): Promise<void>;
    /** Takes its tabs off the network, or back on. It lasts between calls. */
    setOffline(offline: boolean): Promise<void>;
    /** Answers HTTP authentication, until the script ends. */
    setHTTPCredentials(credentials: Credentials | null): Promise<void>;
    /** The raw protocol of a page, with its events. */
    newCDPSession(page: Page | Frame): Promise<CDPSession>;
  }
  interface Size {
    width: number;
    height: number;
  }
  /** Null ends the emulation of one. */
  interface MediaOptions {
    colorScheme?: "light" | "dark" | "no-preference" | null;
    contrast?: "no-preference" | "more" | null;
    forcedColors?: "active" | "none" | null;
    media?: "screen" | "print" | null;
    reducedMotion?: "reduce" | "no-preference" | null;
  }
  /** The listener methods of an object whose events are `Events`. */
  interface Emitter<Events> {
    /** Listens for an event until the script ends. */
    on<E extends keyof Events & string>(event: E, listener: Listener<Events[E]>): this;
    /** Listens for the next such event. */
    once<E extends keyof Events & string>(event: E, listener: Listener<Events[E]>): this;
    /** Stops listening. */
    off<E extends keyof Events & string>(event: E, listener: Listener<Events[E]>): this;
    /** The same as `on`. */
    addListener<E extends keyof Events & string>(event: E, listener: Listener<Events[E]>): this;
    /** The same as `off`. */
    removeListener<E extends keyof Events & string>(event: E, listener: Listener<Events[E]>): this;
    /** Like `on`, ahead of the other listeners. */
    prependListener<E extends keyof Events & string>(event: E, listener: Listener<Events[E]>): this;
    /** Removes the listeners of one event, or of all. */
    removeAllListeners(event?: keyof Events & string): this;
  }
  interface OriginalBrowser {
    /** The current tab if it shows a site, else the first tab that does, which becomes current, else null. */
    ensureRealTab(): Promise<TabInfo | null>;
    /** The `targetId` of a cross-process frame whose URL has this part, or null. Locators reach frames without it. */
    iframeTarget(urlPart: string): Promise<string | null>;
  }
  interface OpenOptions {
    /** Which open tab counts as the same: `exact` by default. */
    match?: "exact" | "origin" | "origin+path" | "includes";
    /** False returns as soon as the page has begun to arrive. */
    wait?: boolean;
    timeout?: number;
    /** Milliseconds to sleep afterwards. */
    settle?: number;
  }
  interface TabInfo {
    targetId: string;
    url: string;
    title: string;
    /** It is this script's current tab. */
    active: boolean;
    index: number;
  }
  /** A `targetId`, or a tab or page that has one. */
  type TabTarget = string | { targetId?: string };
  interface ContextOptions extends Omit<MediaOptions, "media"> {
    /** What a relative URL or URL pattern starts from, in `goto`, `route`, `request`, the waits and `toHaveURL`. */
    baseURL?: string;
    acceptDownloads?: boolean;
    javaScriptEnabled?: boolean;
    bypassCSP?: boolean;
    serviceWorkers?: "allow" | "block";
    offline?: boolean;
    /** Like `tracing.startHar`. It is saved by `context.close()`, or when the space closes. */
    recordHar?: HarOptions & { path: string };
    /** Null follows the window. */
    viewport?: Size | null;
    userAgent?: string;
    deviceScaleFactor?: number;
    isMobile?: boolean;
    hasTouch?: boolean;
    locale?: string;
    timezoneId?: string;
    geolocation?: { latitude: number; longitude: number; accuracy?: number };
    /** Like cookies, they are the profile's unless the space is isolated. */
    permissions?: string[];
    extraHTTPHeaders?: Record<string, string>;
    httpCredentials?: Credentials;
    ignoreHTTPSErrors?: boolean;
    /** It is loaded only when the space is created, so that it never replaces a newer login. */
    storageState?: string | StorageState;
    /** Only for an isolated space. */
    proxy?: { server: string; bypass?: string; username?: string; password?: string };
  }
  type MapFunction<T, R> = (page: Page, item: T, index: number) => R | Promise<R>;
  interface MapOptions {
    /** How many items are worked on at once: 4 by default. */
    tabs?: number;
    /** Keeps each result in the space under this name, so that a later call does only what is left. */
    resume?: string;
    /** False runs none of the pages' scripts and loads no pictures. */
    render?: boolean;
  }
  /** A task space: a named set of tabs. */
  interface SpaceInfo {
    id: number;
    name: string;
    taskId: string;
    ownership: Ownership;
  }
  interface NewSpaceOptions extends ContextOptions {
    /** Gives the space cookies and storage of its own. */
    isolated?: boolean;
  }
  /** A space's name or id, or the space itself. */
  type SpaceTarget = string | number | { id: number };
  interface HandOffOptions {
    /** What the person is needed for. They are shown it. */
    reason?: string;
  }
  type SpaceOutcome = { done: true } | { done: false; skipped: "user-owned" };
  /** What `expect(...)` gives. Those that return a promise look again until they hold, and the others check a value once. */
  interface Assertions {
    /** The opposite of the assertion that follows. */
    not: Assertions;
    /** The assertion that follows is about a promise's value. Await it. */
    resolves: Assertions;
    /** The assertion that follows is about a promise's error. Await it. */
    rejects: Assertions;
    /** The element is in the document. */
    toBeAttached(options?: AssertOptions & { attached?: boolean }): Promise<void>;
    /** The checkbox or radio button is checked. */
    toBeChecked(options?: AssertOptions & { checked?: boolean; indeterminate?: boolean }): Promise<void>;
    /** The element is disabled. */
    toBeDisabled(options?: AssertOptions): Promise<void>;
    /** The field takes input. */
    toBeEditable(options?: AssertOptions & { editable?: boolean }): Promise<void>;
    /** The field or element has no text. */
    toBeEmpty(options?: AssertOptions): Promise<void>;
    /** The element is enabled. */
    toBeEnabled(options?: AssertOptions & { enabled?: boolean }): Promise<void>;
    /** The element has the focus. */
    toBeFocused(options?: AssertOptions): Promise<void>;
    /** The element is invisible or absent. */
    toBeHidden(options?: AssertOptions): Promise<void>;
    /** Some of the element, or this ratio of it, is in the viewport. */
    toBeInViewport(options?: AssertOptions & { ratio?: number }): Promise<void>;
    /**
     * The element is visible.
     * @example
     * await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
     */
    toBeVisible(options?: AssertOptions & { visible?: boolean }): Promise<void>;
    /** The element has these classes, among others. */
    toContainClass(classes: string | string[], options?: AssertOptions): Promise<void>;
    /**
     * The element's text holds this. With an array, the matches hold these in order.
     * @example
     * await expect(page.getByRole("list")).toContainText("Pears");
     */
    toContainText(text: ExpectedText | ExpectedText[], options?: TextAssertOptions & { useInnerText?: boolean }): Promise<void>;
    /** The element has this accessible description. */
    toHaveAccessibleDescription(text: ExpectedText, options?: TextAssertOptions): Promise<void>;
    /** The element has this accessible name. */
    toHaveAccessibleName(text: ExpectedText, options?: TextAssertOptions): Promise<void>;
    /** The element has the attribute, with this value if one is given. */
    toHaveAttribute(name: string, value?: ExpectedText, options?: TextAssertOptions): Promise<void>;
    /** The element's whole `class` is this. */
    toHaveClass(classes: ExpectedText | ExpectedText[], options?: AssertOptions): Promise<void>;
    /**
     * The locator has this many matches.
     * @example
     * await expect(page.getByRole("heading")).toHaveCount(1);
     */
    toHaveCount(count: number, options?: AssertOptions): Promise<void>;
    /** The element has this computed style. */
    toHaveCSS(name: string, value: ExpectedText, options?: AssertOptions): Promise<void>;
    /** The element has this id. */
    toHaveId(id: ExpectedText, options?: AssertOptions): Promise<void>;
    /** The element's DOM property has this value. */
    toHaveJSProperty(name: string, value: unknown, options?: AssertOptions): Promise<void>;
    /** The element has this role. */
    toHaveRole(role: string, options?: AssertOptions): Promise<void>;
    /**
     * The page or the element looks like the PNG at this path. A failure saves a picture of the difference. If the file is missing, it is written and the assertion fails. Animations are stopped.
     * @example
     * await page.getByRole("list").screenshot({ path: "list.png" });
     * await expect(page.getByRole("list")).toHaveScreenshot("list.png");
     */
    toHaveScreenshot(path: string, options?: ScreenshotAssertOptions): Promise<void>;
    /**
     * The element's whole text is this. With an array, there is one match for each.
     * @example
     * await expect(page.getByRole("listitem")).toHaveText(["Apples", "Pears"]);
     */
    toHaveText(text: ExpectedText | ExpectedText[], options?: TextAssertOptions & { useInnerText?: boolean }): Promise<void>;
    /**
     * The field has this value.
     * @example
     * await expect(page.getByLabel("Email")).toHaveValue("");
     */
    toHaveValue(value: ExpectedText, options?: AssertOptions): Promise<void>;
    /** The options with these values are the selected ones. */
    toHaveValues(values: ExpectedText[], options?: AssertOptions): Promise<void>;
    /**
     * Its `ariaSnapshot` has these lines, in this order. Other lines may come between.
     * @example
     * await expect(page.getByRole("list")).toMatchAriaSnapshot("- listitem: Apples");
     */
    toMatchAriaSnapshot(template: string, options?: AssertOptions): Promise<void>;
    /** The page has this title. */
    toHaveTitle(title: ExpectedText, options?: AssertOptions): Promise<void>;
    /**
     * The page is at this URL.
     * @example
     * await expect(page).not.toHaveURL(/login/);
     */
    toHaveURL(url: UrlPattern, options?: TextAssertOptions): Promise<void>;
    /** The function no longer throws. It has 30 s by default. */
    toPass(options?: RetryOptions): Promise<void>;
    /** The response's status is 2xx. */
    toBeOK(): Promise<void>;
    /** The same by `Object.is`. */
    toBe(expected: unknown): void;
    /**
     * Deeply equal, leaving aside fields that are undefined.
     * @example
     * expect(await page.getByRole("listitem").allInnerTexts()).toEqual(["Apples", "Pears"]);
     */
    toEqual(expected: unknown): void;
    /** Deeply equal, undefined fields included. */
    toStrictEqual(expected: unknown): void;
    /** The object has at least these fields. */
    toMatchObject(expected: object): void;
    toBeTruthy(): void;
    toBeFalsy(): void;
    toBeNull(): void;
    toBeUndefined(): void;
    toBeDefined(): void;
    toBeNaN(): void;
    toBeInstanceOf(type: unknown): void;
    toBeGreaterThan(bound: number | bigint): void;
    toBeGreaterThanOrEqual(bound: number | bigint): void;
    toBeLessThan(bound: number | bigint): void;
    toBeLessThanOrEqual(bound: number | bigint): void;
    /** The same to so many decimal digits, 2 by default. */
    toBeCloseTo(expected: number, digits?: number): void;
    /** The string holds this part, or the collection this item. */
    toContain(part: unknown): void;
    /** The collection holds an item that is deeply equal. */
    toContainEqual(item: unknown): void;
    toHaveLength(length: number): void;
    /** The value has this path, with this value if one is given. */
    toHaveProperty(path: string | PropertyKey[], value?: unknown): void;
    /** The string holds this part or matches. */
    toMatch(pattern: string | RegExp): void;
    /** The function throws, with this message or class if one is given. */
    toThrow(expected?: unknown): void;
    /** The same as `toThrow`. */
    toThrowError(expected?: unknown): void;
  }
  interface RetryOptions extends AssertOptions {
    /** The pauses between tries. */
    intervals?: number[];
    message?: string;
  }
  type ExpectOptions = AssertOptions & { message?: string; soft?: boolean };
  /** The options of the standard `fetch`, and a `timeout` in seconds, 20 by default. */
  type TextFetchOptions = RequestInit & { timeout?: number };
  interface Pack {
    id: string;
    name: string;
    path: string;
    domains: string[];
    notes: string[];
    nodeTools: Record<string, PackTool>;
    browserTools: Record<string, PackTool>;
  }
  interface PackKnowledge {
    exists: boolean;
    siteId: string | null;
    siteName: string | null;
    domain: string;
    knowledge: { siteId: string; fileName: string; content: string }[];
    tools: ({ siteId: string; toolName: string; toolType: ToolType } & Omit<PackTool, "path" | "callable">)[];
  }
  /** Playwright's older ways to look inside a page, a frame or an element handle. */
  interface SelectorQueries extends LocatorSource {
    /** The first match inside it now, or null. */
    $(selector: string, options?: SelectorOptions): Promise<ElementHandle | null>;
    /** All matches inside it now. */
    $$(selector: string): Promise<ElementHandle[]>;
    /**
     * Runs a function in the page on the first match inside it. It does not wait for one.
     * @example
     * console.log(await page.$eval("h1", (heading) => heading.textContent));
     */
    $eval<R, A>(selector: string, fn: PageFunction<[HTMLElement, A], R>, arg?: A): Promise<R>;
    /**
     * Runs a function in the page on all matches inside it.
     * @example
     * console.log(await page.$$eval("li", (items) => items.map((item) => item.textContent)));
     */
    $$eval<R, A>(selector: string, fn: PageFunction<[HTMLElement[], A], R>, arg?: A): Promise<R>;
    /**
     * Waits for a match inside it to be in a state, `visible` by default. Gives null for `hidden` and `detached`.
     * @example
     * await page.waitForSelector("li");
     */
    waitForSelector(selector: string, options?: WaitForSelectorOptions): Promise<ElementHandle | null>;
  }
  interface SelectorActions {
    /** `locator.click`, on the first match. */
    click(selector: string, options?: ClickOptions & SelectorOptions): Promise<void>;
    /** `locator.dblclick`, on the first match. */
    dblclick(selector: string, options?: ClickOptions & SelectorOptions): Promise<void>;
    /** `locator.hover`, on the first match. */
    hover(selector: string, options?: HoverOptions & SelectorOptions): Promise<void>;
    /** `locator.tap`, on the first match. */
    tap(selector: string, options?: HoverOptions & SelectorOptions): Promise<void>;
    /** `locator.fill`, on the first match. */
    fill(selector: string, text: string | Secret, options?: ForceOptions & SelectorOptions): Promise<void>;
    /** `locator.press`, on the first match. */
    press(selector: string, key: string, options?: KeyOptions & SelectorOptions): Promise<void>;
    /** `locator.type`, on the first match. */
    type(selector: string, text: string | Secret, options?: KeyOptions & SelectorOptions): Promise<void>;
    /** `locator.check`, on the first match. */
    check(selector: string, options?: CheckOptions & SelectorOptions): Promise<void>;
    /** `locator.uncheck`, on the first match. */
    uncheck(selector: string, options?: CheckOptions & SelectorOptions): Promise<void>;
    /** `locator.setChecked`, on the first match. */
    setChecked(selector: string, checked: boolean, options?: CheckOptions & SelectorOptions): Promise<void>;
    /** `locator.selectOption`, on the first match. */
    selectOption(selector: string, values: Choices, options?: ForceOptions & SelectorOptions): Promise<string[]>;
    /** `locator.setInputFiles`, on the first match. */
    setInputFiles(selector: string, files: InputFiles, options?: SelectorOptions): Promise<void>;
    /** `locator.focus`, on the first match. */
    focus(selector: string, options?: SelectorOptions): Promise<void>;
    /** `locator.dispatchEvent`, on the first match. */
    dispatchEvent(selector: string, type: string, eventInit?: object, options?: SelectorOptions): Promise<void>;
    /** `locator.textContent`, on the first match. */
    textContent(selector: string, options?: SelectorOptions): Promise<string | null>;
    /** `locator.innerText`, on the first match. */
    innerText(selector: string, options?: SelectorOptions): Promise<string>;
    /** `locator.innerHTML`, on the first match. */
    innerHTML(selector: string, options?: SelectorOptions): Promise<string>;
    /** `locator.inputValue`, on the first match. */
    inputValue(selector: string, options?: SelectorOptions): Promise<string>;
    /** `locator.getAttribute`, on the first match. */
    getAttribute(selector: string, name: string, options?: SelectorOptions): Promise<string | null>;
    /** `locator.isChecked`, on the first match. */
    isChecked(selector: string, options?: SelectorOptions): Promise<boolean>;
    /** `locator.isDisabled`, on the first match. */
    isDisabled(selector: string, options?: SelectorOptions): Promise<boolean>;
    /** `locator.isEditable`, on the first match. */
    isEditable(selector: string, options?: SelectorOptions): Promise<boolean>;
    /** `locator.isEnabled`, on the first match. */
    isEnabled(selector: string, options?: SelectorOptions): Promise<boolean>;
    /** `locator.isHidden`, on the first match. */
    isHidden(selector: string, options?: SelectorOptions): Promise<boolean>;
    /** `locator.isVisible`, on the first match. */
    isVisible(selector: string, options?: SelectorOptions): Promise<boolean>;
  }
  /** The tools that a frame offers to agents through WebMCP. Their names, descriptions and results are the page's text. */
  interface WebMCP {
    /**
     * The tools that the frame has now.
     * @example
     * console.log(await page.webmcp.tools());
     */
    tools(options?: WaitOptions): Promise<WebMCPTool[]>;
    /**
     * Calls a tool, and gives what it returns. It fails if the tool throws.
     * @example
     * console.log(await page.webmcp.callTool("search", { query: "pears" }));
     */
    callTool(name: string, input?: object, options?: WaitOptions): Promise<unknown>;
  }
  /** A function to run in the page, or its source. It cannot see the script's variables. */
  type PageFunction<Args extends unknown[] = never[], R = unknown> = string | ((...args: Args) => R | Promise<R>);
  /** A value that stays in the page. It ends with its document, or with the script. */
  interface JSHandle extends HandleBase {
    /** Runs a function in the page, with the value and `arg`. */
    evaluate<R, A>(fn: PageFunction<[never, A], R>, arg?: A): Promise<R>;
    /** Like `evaluate`, but the result stays in the page. */
    evaluateHandle<A>(fn: PageFunction<[never, A]>, arg?: A): Promise<JSHandle | ElementHandle>;
    /** Null, since it is no element. */
    asElement(): null;
  }
  /** One very element. It has a locator's reads and actions, but is not found again after a redraw. */
  interface ElementHandle extends ElementBase, SelectorQueries, HandleBase {
    /** Waits until it is in a state. */
    waitForElementState(state: "visible" | "hidden" | "stable" | "enabled" | "disabled" | "editable", options?: WaitOptions): Promise<true>;
    /** The frame that an iframe shows, or null. */
    contentFrame(): Promise<Frame | null>;
    /** The frame that it is in. */
    ownerFrame(): Promise<Frame>;
    /** Itself. */
    asElement(): ElementHandle;
  }
  interface TagOptions {
    content?: string;
    path?: string;
    url?: string;
  }
  /** `networkidle0` is an older name of `networkidle`. */
  type LoadState = "commit" | "domcontentloaded" | "load" | "networkidle" | "networkidle0";
  interface DragOptions extends Omit<PointerOptions, "position" | "modifiers"> {
    sourcePosition?: Point;
    targetPosition?: Point;
    steps?: number;
  }
  interface SelectorOptions extends WaitOptions {
    /** Refuses several matches instead of taking the first. */
    strict?: boolean;
  }
  /** What a page sets up for its tab, and a context for all of its tabs, popups included. */
  interface TabControls<Events> extends Emitter<Events> {
    /** The timeout of actions and waits, in milliseconds: 10,000 at first. 0 is none. */
    setDefaultTimeout(timeout: number): void;
    /** The timeout of navigations, in milliseconds: 30,000 at first. */
    setDefaultNavigationTimeout(timeout: number): void;
    /**
     * Runs a script in each new document, before the page's own.
     * @example
     * await page.addInitScript((seed) => (Math.random = () => seed), 0.5);
     */
    addInitScript<A>(script: InitScript<A>, arg?: A): Promise<Undoable>;
    /**
     * Adds headers to each request. It lasts between calls, and `{}` removes them.
     * @example
     * await page.setExtraHTTPHeaders({ "accept-language": "de" });
     */
    setExtraHTTPHeaders(headers: Record<string, string>): Promise<void>;
    /**
     * Gives the page a function that runs in the script.
     * @example
     * await page.exposeFunction("double", (n) => n * 2); console.log(await page.evaluate(() => double(21)));
     */
    exposeFunction(name: string, callback: (...args: never[]) => unknown): Promise<Undoable>;
    /** Like `exposeFunction`, with `{ context, page, frame }` as the first argument. */
    exposeBinding(name: string, callback: Binding): Promise<Undoable>;
    /**
     * Decides on each request whose URL matches, until the script ends. The handler calls one of `fulfill`, `abort`, `continue` and `fallback`. An object in its place is a mock, which lasts between calls until `unroute`.
     * @example
     * await page.route(/api/, (route) => route.fulfill({ json: [] }));
     * @example
     * await page.route(/api/, { status: 500, json: { error: "down" } });
     */
    route(url: UrlPattern, handler: RouteHandler | MockOptions, options?: { times?: number }): Promise<Undoable>;
    /**
     * Answers requests from a HAR file, until the script ends. With `update`, it records that file instead.
     * @example
     * await page.routeFromHAR("api.har", { url: /api/, update: true }); await page.getByText("Sign in").click();
     */
    routeFromHAR(har: string, options?: RouteFromHarOptions): Promise<void>;
    /**
     * Stands in for the server of each WebSocket that is opened from now on, until the script ends.
     * @example
     * await page.routeWebSocket(/chat/, (socket) => socket.onMessage((message) => socket.send(`echo ${message}`)));
     */
    routeWebSocket(url: UrlPattern, handler: WebSocketHandler): Promise<void>;
    /** Removes the routes and the mock of a pattern, or one handler of it. */
    unroute(url: UrlPattern, handler?: RouteHandler): Promise<void>;
    /** Removes all of its routes and mocks. */
    unrouteAll(options?: UnrouteOptions): Promise<void>;
  }
  interface PageEvents extends SharedEvents {
    close: Page;
    crash: Page;
    domcontentloaded: Page;
    filechooser: FileChooser;
    load: Page;
    pageerror: Error;
    popup: Page;
    websocket: WebSocket;
    worker: Worker;
  }
  type Listener<T = never> = (value: T) => unknown;
  type EventWait<T = never> = Listener<T> | (WaitOptions & { predicate?: Listener<T> });
  type TrafficMatch<T> = Exclude<UrlPattern, (url: URL) => boolean> | Listener<T>;
  /** A request of the page. */
  interface Request {
    /** Its address. */
    url(): string;
    /** `GET`, `POST` and so on. */
    method(): string;
    /** `document`, `fetch`, `xhr`, `image`, `script` and so on. */
    resourceType(): string;
    /** Whether it loads a frame's document. */
    isNavigationRequest(): boolean;
    /** Its headers in lower case, without cookies. */
    headers(): Record<string, string>;
    /** Its headers as they were sent, with cookies. */
    allHeaders(): Promise<Record<string, string>>;
    /** The same as a list. */
    headersArray(): Promise<Header[]>;
    /** One header, or null. */
    headerValue(name: string): Promise<string | null>;
    /** Its body as text, or null. */
    postData(): string | null;
    /** Its body, or null. */
    postDataBuffer(): Buffer | null;
    /** Its JSON or form body as an object, or null. */
    postDataJSON(): unknown;
    /** Waits for its response. Null if it fails. */
    response(): Promise<Response | null>;
    /** Its response if that has come, or null. */
    existingResponse(): Response | null;
    /** Why it failed, or null. */
    failure(): { errorText: string } | null;
    /** The frame that made it. */
    frame(): Frame;
    /** The request that was redirected to this one, or null. */
    redirectedFrom(): Request | null;
    /** The request that this one was redirected to, or null. */
    redirectedTo(): Request | null;
    /** Null: service workers are not followed. */
    serviceWorker(): null;
    /** `startTime` in milliseconds since 1970, and each phase in milliseconds after it, or -1. */
    timing(): Record<string, number>;
    /** Waits for it to finish, and gives its sizes in bytes. */
    sizes(): Promise<Record<`${"request" | "response"}${"Body" | "Headers"}Size`, number>>;
  }
  /** An `alert`, `confirm`, `prompt` or `beforeunload` dialog. The page stands still until it is answered. */
  interface Dialog {
    /** Which of the four it is. */
    type(): string;
    /** Its text. */
    message(): string;
    /** What a prompt's field holds. */
    defaultValue(): string;
    /** The page that raised it. */
    page(): Page;
    /**
     * Presses OK, with the text for a prompt.
     * @example
     * page.once("dialog", (dialog) => dialog.accept("Ada")); console.log(await page.evaluate(() => prompt("Name?")));
     */
    accept(promptText?: string): Promise<void>;
    /** Presses Cancel. */
    dismiss(): Promise<void>;
  }
  interface JournalOptions {
    /** By default, all requests, and the messages and errors since the last navigation. */
    filter?: "all" | "since-navigation";
  }
  /** A line of the page's console. It prints as in DevTools, with `%s` filled in and the values of objects. */
  interface ConsoleMessage {
    /** `log`, `error`, `warning` and the like. */
    type(): string;
    /** Its values as text. */
    text(): string;
    /** Handles to its values, while their document lasts. */
    args(): (JSHandle | ElementHandle)[];
    /** Where it was logged. Lines and columns count from 0. */
    location(): { url: string; line: number; column: number; lineNumber: number; columnNumber: number };
    /** Milliseconds since 1970. */
    timestamp(): number;
    /** The page that logged it. */
    page(): Page;
    /** The worker that logged it, if that still runs. */
    worker(): Worker | null;
    toString(): string;
  }
  interface RawSnapshot {
    content: string;
    /** `backendNodeId` is the ref. */
    refs: { backendNodeId: number; role: string; name: string }[];
  }
  interface Point {
    x: number;
    y: number;
  }
  /** An object that works on the tabs of one page or context. */
  interface TabPart {
  }
  interface OriginalMouse extends TabPart {
    /**
     * Presses at the first point, moves through the others, and releases at the last.
     * @example
     * await page.mouse.drag([[100, 100], [200, 150], { x: 300, y: 100 }]);
     */
    drag(points: MouseTarget[], options?: Pick<ClickStyle, "button" | "delay" | "steps">): Promise<void>;
  }
  interface ClickStyle {
    button?: MouseButton;
    clickCount?: number;
    /** Milliseconds between press and release. */
    delay?: number;
    /** How many moves lead to the point. */
    steps?: number;
  }
  interface FetchOptions extends WaitOptions {
    /** Text, bytes, or a value to send as JSON. */
    data?: unknown;
    failOnStatusCode?: boolean;
    form?: Fields | FormData;
    headers?: Record<string, string | undefined>;
    ignoreHTTPSErrors?: boolean;
    maxRedirects?: number;
    maxRetries?: number;
    method?: string;
    multipart?: FormData | Record<string, string | number | boolean | { name: string; mimeType: string; buffer: Uint8Array }>;
    params?: Fields | URLSearchParams | string;
  }
  /** The answer to a call of `page.request`. */
  interface APIResponse {
    /** Its address, after any redirects. */
    url(): string;
    /** The HTTP status. */
    status(): number;
    /** The status as words. */
    statusText(): string;
    /** Whether the status is from 200 to 299. */
    ok(): boolean;
    /** Its headers in lower case. */
    headers(): Record<string, string>;
    /** Its headers as a list. */
    headersArray(): Header[];
    /** The body. */
    body(): Promise<Buffer>;
    /** The body as text. */
    text(): Promise<string>;
    /** The body as JSON. */
    json(): Promise<unknown>;
    /** Nothing: the body is freed with the object. */
    dispose(): Promise<void>;
  }
  interface Cookie {
    name: string;
    value: string;
    domain: string;
    path: string;
    /** Seconds since 1970, or -1 for a session cookie. */
    expires: number;
    httpOnly: boolean;
    secure: boolean;
    sameSite: "Strict" | "Lax" | "None";
    /** The top-level site under which a partitioned cookie is sent. */
    partitionKey?: string;
    /** It is for frames inside another site. Chrome keeps those apart from the site's own, and Playwright names it so. */
    _crHasCrossSiteAncestor?: boolean;
  }
  /** It needs a `url`, or a `domain` and a `path`. */
  type NewCookie = Pick<Cookie, "name" | "value"> & Partial<Cookie> & { url?: string };
  type CookieFilter = Partial<Record<"name" | "domain" | "path", string | RegExp>>;
  interface ExportOptions {
    /** Also saves it there, for you alone to read. */
    path?: string;
    /** Includes the sites that only other spaces have used. */
    all?: boolean;
    indexedDB?: boolean;
  }
  interface StorageState {
    cookies: Cookie[];
    origins: OriginStorage[];
  }
  interface ScreencastOptions {
    /** An `.mp4` file, or a `.webm` file, which needs `ffmpeg` on PATH. */
    path?: string;
    /** Gets each frame as a JPEG. */
    onFrame?: (frame: { data: Buffer; timestamp: number; viewportWidth: number; viewportHeight: number }) => unknown;
    /** By default, the viewport scaled down to fit 800 pixels. */
    size?: { width: number; height: number };
    /** Of each JPEG frame, from 0 to 100; 90 by default. */
    quality?: number;
    /** 25 by default. */
    fps?: number;
  }
  /** What Playwright gives for something that can be taken back. */
  interface Undoable extends AsyncDisposable {
    dispose(): Promise<void>;
  }
  /** Milliseconds since 1970, or what `new Date` takes. */
  type ClockTime = number | string | Date;
  interface Header {
    name: string;
    value: string;
  }
  interface Box extends Point {
    width: number;
    height: number;
  }
  /** What a locator and an element handle share. Each call waits for the element, and refuses several matches. */
  interface ElementBase extends LocatorSource {
    /**
     * All its text, hidden text too.
     * @example
     * console.log(await page.getByRole("heading").textContent());
     */
    textContent(options?: WaitOptions): Promise<string | null>;
    /**
     * Its text as it is rendered.
     * @example
     * console.log(await page.getByRole("list").innerText());
     */
    innerText(options?: WaitOptions): Promise<string>;
    /** The HTML inside it. */
    innerHTML(options?: WaitOptions): Promise<string>;
    /**
     * The value of an input, textarea or select, the choice that a custom dropdown shows, or the whole document of an editor.
     * @example
     * console.log(await page.getByLabel("Email").inputValue());
     */
    inputValue(options?: WaitOptions): Promise<string>;
    /**
     * An attribute's value, or null.
     * @example
     * console.log(await page.getByRole("link", { name: "Help" }).getAttribute("href"));
     */
    getAttribute(name: string, options?: WaitOptions): Promise<string | null>;
    /** Whether a checkbox or radio button is checked. */
    isChecked(options?: WaitOptions): Promise<boolean>;
    /** Whether it is disabled, also by a fieldset or `aria-disabled`. */
    isDisabled(options?: WaitOptions): Promise<boolean>;
    /** The opposite of `isDisabled`. */
    isEnabled(options?: WaitOptions): Promise<boolean>;
    /** Whether a field is enabled and not read-only. */
    isEditable(options?: WaitOptions): Promise<boolean>;
    /**
     * Whether it is visible now. It does not wait; `waitFor` does.
     * @example
     * if (await page.getByText("Accept cookies").isVisible()) console.log("a banner");
     */
    isVisible(options?: WaitOptions): Promise<boolean>;
    /** Whether it is hidden or absent now. It does not wait. */
    isHidden(options?: WaitOptions): Promise<boolean>;
    /** Its box in the tab's viewport, or null if it is not rendered. */
    boundingBox(options?: WaitOptions): Promise<Box | null>;
    /**
     * Runs a function in the page, with the element and `arg`.
     * @example
     * console.log(await page.getByRole("heading").evaluate((element) => element.tagName));
     */
    evaluate<R, A>(fn: PageFunction<[HTMLElement, A], R>, arg?: A, options?: WaitOptions): Promise<R>;
    /** Like `evaluate`, but the result stays in the page. */
    evaluateHandle<A>(fn: PageFunction<[HTMLElement, A]>, arg?: A, options?: WaitOptions): Promise<JSHandle | ElementHandle>;
    /**
     * A picture of the element. It is always saved; the Buffer has `.path` and prints as that path.
     * @example
     * console.log(await page.getByRole("list").screenshot());
     */
    screenshot(options?: Omit<ScreenshotOptions, "clip" | "fullPage">): Promise<SavedFile>;
    /**
     * Clicks it once it is visible, enabled, still and not covered, and waits for a navigation that this starts.
     * @example
     * await page.getByRole("button", { name: "Sign in" }).click();
     */
    click(options?: ClickOptions): Promise<void>;
    /** Double-clicks it. */
    dblclick(options?: Omit<ClickOptions, "clickCount">): Promise<void>;
    /**
     * Moves the mouse over it.
     * @example
     * await page.getByRole("link", { name: "Help" }).hover();
     */
    hover(options?: HoverOptions): Promise<void>;
    /** Taps it with touch events. */
    tap(options?: HoverOptions): Promise<void>;
    /**
     * Replaces the text of a field, or of a code or rich-text editor. It also takes `"2027-02-23"` for a field with a calendar, `"40"` for a slider, and a whole code for the first of a row of boxes. It fails if the page drops, caps or reorders the text; `force` skips that check for a plain field.
     * @example
     * await page.getByLabel("Email").fill("ada@example.com");
     */
    fill(text: string | Secret, options?: ForceOptions): Promise<void>;
    /** Empties a field. */
    clear(options?: ForceOptions): Promise<void>;
    /**
     * Focuses it and presses a key or a combination: `Enter`, `ArrowDown`, `Control+A`.
     * @example
     * await page.getByPlaceholder("Search").press("Enter");
     */
    press(key: string, options?: KeyOptions): Promise<void>;
    /**
     * Types key by key, for a field that listens to keys, such as an autocomplete.
     * @example
     * await page.getByPlaceholder("Search").pressSequentially("pea", { delay: 20 });
     */
    pressSequentially(text: string | Secret, options?: KeyOptions): Promise<void>;
    /** The older name of `pressSequentially`. */
    type(text: string | Secret, options?: KeyOptions): Promise<void>;
    /**
     * Checks a checkbox or radio button, and confirms that it is checked.
     * @example
     * await page.getByLabel("Remember me").check();
     */
    check(options?: CheckOptions): Promise<void>;
    /** Unchecks a checkbox, and confirms it. */
    uncheck(options?: CheckOptions): Promise<void>;
    /** Checks or unchecks it. */
    setChecked(checked: boolean, options?: CheckOptions): Promise<void>;
    /**
     * Picks options of a `<select>` by value or label, and gives their values. In a custom dropdown, an autocomplete, a listbox or a menu, it picks by label and gives the labels. Text is a whole label, or else whole words of only one. A RegExp stands for the only label that it matches. On a form or any part of a page, it finds the radio button, checkbox or dropdown that offers the label. It fails if the page does not keep the choice.
     * @example
     * await page.getByLabel("Country").selectOption("Norway");
     */
    selectOption(values: Choices, options?: ForceOptions): Promise<string[]>;
    /**
     * Selects all its text, or the one place that has `text`. It works in fields and editors too.
     * @example
     * await page.getByRole("heading").selectText(/^\w+/);
     */
    selectText(text?: string | RegExp | ForceOptions, options?: ForceOptions): Promise<void>;
    /**
     * Uploads files through a file input, hidden or not, or a button or drop zone that stands for one: paths, or `{ name, mimeType, buffer }`. `[]` clears it.
     * @example
     * await page.getByLabel("CV").setInputFiles({ name: "cv.txt", mimeType: "text/plain", buffer: Buffer.from("Ada") });
     */
    setInputFiles(files: InputFiles, options?: WaitOptions): Promise<void>;
    /** Gives it the focus. */
    focus(options?: WaitOptions): Promise<void>;
    /** Takes the focus from it. */
    blur(options?: WaitOptions): Promise<void>;
    /** Scrolls until it is in view. */
    scrollIntoViewIfNeeded(options?: WaitOptions): Promise<void>;
    /**
     * Dispatches a synthetic event on it, visible or not.
     * @example
     * await page.getByRole("button", { name: "Sign in" }).dispatchEvent("click");
     */
    dispatchEvent(type: string, eventInit?: object, options?: WaitOptions): Promise<void>;
  }
  interface FilterOptions {
    has?: Locator;
    hasNot?: Locator;
    hasText?: string | RegExp;
    hasNotText?: string | RegExp;
  }
  /** The inside of an iframe, found anew for each call. */
  interface FrameLocator extends LocatorSource {
    /** The `<iframe>` element itself. */
    owner(): Locator;
    /** The first of the matching iframes. */
    first(): FrameLocator;
    /** The last of the matching iframes. */
    last(): FrameLocator;
    /** One of the matching iframes, counted from 0. */
    nth(index: number): FrameLocator;
  }
  interface CollectOptions<R> {
    /** What tells one item from another, given its result. By default, that is its result and its place in the list. */
    key?: (result: R) => unknown;
    /** Stops at the first item for which this is true. That item is the last one returned. */
    until?: (result: R) => unknown;
    /** The most items to return. */
    limit?: number;
  }
  interface MoreOption {
    /** `true` goes through all pages by the list's own pager or "Show more". A locator is clicked until it is gone or disabled. */
    more?: Locator | boolean;
  }
  interface RecordsOptions {
    /** The most rows to return. */
    limit?: number;
    /** Stops at the first row for which this is true. That row is the last one returned. */
    until?: (record: ListRecord) => unknown;
  }
  /** One row of a table, a list or a feed. */
  interface ListRecord {
    /** For `page.locator(ref)`. It is stale if the row has left the page, as in a virtualised or a paged list. */
    ref: number;
    /** All that the row shows, with `|` between its cells or lines. */
    text: string;
    /** Plain values by column header. For cards, by the best name that the markup gives, the same for the same place in each. */
    fields: Record<string, string>;
    links: { name: string; href: string }[];
    /** Some of its text is struck through. */
    struck?: true;
    /** Its depth in a tree, from 1. */
    level?: number;
    /** It is folded, so what lies under it is not among the rows. */
    collapsed?: true;
  }
  type ElementState = "attached" | "detached" | "visible" | "hidden";
  type InputFiles = string | FilePayload | readonly (string | FilePayload)[];
  interface CaptureOptions {
    animations?: "disabled" | "allow";
    caret?: "hide" | "initial";
    /** Draws each ref of a snapshot on the picture. */
    annotate?: boolean;
    clip?: Box;
    fullPage?: boolean;
    maskColor?: string;
    omitBackground?: boolean;
    /** Where to save it; a temporary file by default. */
    path?: string;
    quality?: number;
    /** CSS pixels by default. */
    scale?: "css" | "device";
    /** A style sheet that applies while the picture is taken. */
    style?: string;
    type?: "png" | "jpeg" | "webp";
  }
  type Length = string | number;
  interface WorkerEvents {
    close: Worker;
    console: ConsoleMessage;
  }
  interface ContextEvents extends SharedEvents {
    page: Page;
    pageclose: Page;
    pageload: Page;
    weberror: { page(): Page; error(): Error };
  }
  /** Records the steps of a space's scripts, across calls, for Playwright's trace viewer. */
  interface Tracing extends TabPart {
    /**
     * Starts a trace. It goes on in later calls, until `stop`.
     * @example
     * await page.context().tracing.start(); await page.reload(); await page.context().tracing.stop({ path: "trace.zip" });
     */
    start(options?: TracingOptions): Promise<void>;
    /** Ends the trace, and saves it as a zip. Without a path, it is dropped. */
    stop(options?: { path?: string }): Promise<void>;
    /**
     * Records the requests of the space's pages, in later calls too, until `stopHar`. Secrets, typed passwords, cookies and tokens are masked.
     * @example
     * await page.context().tracing.startHar("run.har"); await page.reload(); await page.context().tracing.stopHar();
     */
    startHar(path: string, options?: HarOptions): Promise<Undoable>;
    /** Saves the HAR at the path that `startHar` was given. */
    stopHar(): Promise<void>;
  }
  interface Credentials {
    username: string;
    password: string;
    origin?: string;
  }
  /** The raw protocol of one tab, with its events. */
  interface CDPSession extends Emitter<Record<string, unknown>> {
    /** Sends a command, as `cdp` does. */
    send(method: string, params?: object): Promise<unknown>;
    /** Ends its listeners. */
    detach(): Promise<void>;
  }
  interface HarOptions {
    /** `omit` leaves the bodies out. Otherwise they are in the HAR itself. */
    content?: "omit" | "embed" | "attach";
    /** Taken and ignored. */
    mode?: "full" | "minimal";
    /** Only requests that match are recorded. */
    urlFilter?: string | RegExp;
  }
  type Ownership = "agent" | "agentDelegatedToUser" | "user";
  interface AssertOptions {
    /** 5,000 by default. */
    timeout?: number;
  }
  type ExpectedText = string | RegExp;
  interface TextAssertOptions extends AssertOptions {
    ignoreCase?: boolean;
  }
  interface ScreenshotAssertOptions extends Omit<ScreenshotOptions, "path" | "type" | "quality" | "annotate"> {
    /** How far a pixel's colour may be off, from 0 to 1. It is 0.1 by default. */
    threshold?: number;
    /** How many pixels may differ. None by default. */
    maxDiffPixels?: number;
    maxDiffPixelRatio?: number;
  }
  interface PackTool {
    description?: string;
    path: string;
    callable?: string;
    args?: object;
    returns?: object;
  }
  type ToolType = "node" | "browser";
  /** What can look for elements: a page, a frame, a locator or a frame locator. */
  interface LocatorSource {
    /**
     * Finds by CSS (through open shadow roots), XPath, `text=…`, `role=…`, or a snapshot's ref as `@12`.
     * @example
     * await page.locator("ul > li", { hasText: "Pears" }).click();
     */
    locator(selector: string | number | Locator, options?: FilterOptions): Locator;
    /**
     * Finds by ARIA role and accessible name, as a snapshot shows them.
     * @example
     * await page.getByRole("button", { name: "Sign in" }).click();
     */
    getByRole(role: string, options?: RoleOptions): Locator;
    /**
     * Finds the control that a snapshot shows under a name, of any role or none, in any visible frame, and inside the modal if one is open. A whole name beats a part. `in` is text of its row, card or section.
     * @example
     * await page.control("Remove", { in: "Pears" }).click();
     */
    control(name: string | RegExp, options?: ControlOptions): Locator;
    /**
     * Sets each control, named as for `control`, by the verb that suits it, and then reads them all back. A value is text, a number, a day, a label, a boolean, an array of choices, a file's path or a `secret()`. One error lists every miss. It never submits. `timeout` is for each control.
     * @example
     * await page.fillForm({ Email: "ada@example.com", Country: "Norway", "Remember me": true });
     */
    fillForm(values: Record<string, FormValue>, options?: WaitOptions): Promise<void>;
    /**
     * Finds the smallest elements that have the text.
     * @example
     * await page.getByText("Pears").click();
     */
    getByText(text: string | RegExp, options?: TextOptions): Locator;
    /**
     * Finds a control by its label or `aria-label`, or else by its caption.
     * @example
     * await page.getByLabel("Email").fill("ada@example.com");
     */
    getByLabel(text: string | RegExp, options?: TextOptions): Locator;
    /**
     * Finds a field by its placeholder.
     * @example
     * await page.getByPlaceholder("Search").fill("pears");
     */
    getByPlaceholder(text: string | RegExp, options?: TextOptions): Locator;
    /**
     * Finds an image by its `alt` text.
     * @example
     * console.log(await page.getByAltText("Logo").isVisible());
     */
    getByAltText(text: string | RegExp, options?: TextOptions): Locator;
    /**
     * Finds by the `title` attribute.
     * @example
     * console.log(await page.getByTitle("Payment").count());
     */
    getByTitle(text: string | RegExp, options?: TextOptions): Locator;
    /**
     * Finds by the whole `data-testid` attribute.
     * @example
     * console.log(await page.getByTestId("total").textContent());
     */
    getByTestId(testId: string | RegExp): Locator;
    /**
     * Looks inside an iframe, of any site. Without a selector, a page or a frame looks in itself and in all its frames.
     * @example
     * await page.frameLocator("iframe").getByLabel("Card number").fill("4242");
     */
    frameLocator(selector?: string): FrameLocator;
  }
  type WaitForSelectorOptions = SelectorOptions & { state?: ElementState };
  type ClickOptions = HoverOptions & ClickStyle;
  type HoverOptions = PointerOptions & WaitOptions;
  type ForceOptions = WaitOptions & { force?: boolean; noWaitAfter?: boolean };
  type KeyOptions = WaitOptions & { delay?: number; noWaitAfter?: boolean };
  type CheckOptions = Omit<HoverOptions, "modifiers">;
  type Choices = Choice | readonly Choice[] | null;
  interface WebMCPTool {
    name: string;
    description: string;
    /** JSON Schema. */
    inputSchema?: unknown;
    annotations?: { readOnly?: boolean; untrustedContent?: boolean; consequential?: boolean };
  }
  /** What every handle has. */
  interface HandleBase {
    /** A copy of the value. */
    jsonValue(): Promise<unknown>;
    /** A handle to one property. */
    getProperty(name: string): Promise<JSHandle | ElementHandle>;
    /** A handle to each of its own properties. */
    getProperties(): Promise<Map<string, JSHandle | ElementHandle>>;
    /** Lets the page free the value. */
    dispose(): Promise<void>;
    toString(): string;
  }
  interface PointerOptions {
    /** Skips the checks, except that the element is visible. */
    force?: boolean;
    modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[];
    noWaitAfter?: boolean;
    /** From the top left of the element's padding box. */
    position?: Point;
    scroll?: "auto" | "none";
    /** Only makes the checks. */
    trial?: boolean;
  }
  type InitScript<A> = string | ((arg: A) => unknown) | { content?: string; path?: string };
  type Binding = (source: { context: BrowserContext; page: Page; frame: Frame }, ...args: never[]) => unknown;
  type RouteHandler = (route: Route, request: Request) => unknown;
  /** The answer of a mock, as for `route.fulfill`. A `path` is read once, when the mock is made. */
  interface MockOptions extends Fulfillment {
    /** Fails the request instead: true, or an error code of `route.abort`. */
    abort?: boolean | string;
  }
  interface RouteFromHarOptions {
    /** Only requests that match are answered, or recorded. */
    url?: string | RegExp;
    /** A request that the file lacks is aborted, unless this is `fallback`. */
    notFound?: "abort" | "fallback";
    /** Records the file anew. It is written when the script ends, or the context closes. */
    update?: boolean;
    /** These two are taken and ignored. */
    updateContent?: "embed" | "attach";
    updateMode?: "full" | "minimal";
  }
  type WebSocketHandler = (route: WebSocketRoute) => unknown;
  interface UnrouteOptions {
    /** What becomes of handlers that are running: `wait` waits for them, and `ignoreErrors` lets them fail. */
    behavior?: "wait" | "ignoreErrors" | "default";
  }
  interface SharedEvents {
    console: ConsoleMessage;
    dialog: Dialog;
    dialogclosed: Dialog;
    download: Download;
    frameattached: Frame;
    framedetached: Frame;
    framenavigated: Frame;
    request: Request;
    requestfailed: Request;
    requestfinished: Request;
    response: Response;
  }
  /** The file picker that a click has opened. */
  interface FileChooser {
    /**
     * Picks files: paths, or `{ name, mimeType, buffer }`.
     * @example
     * const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByLabel("CV").click()]);
     * await chooser.setFiles({ name: "cv.txt", mimeType: "text/plain", buffer: Buffer.from("Ada") });
     */
    setFiles(files: InputFiles, options?: WaitOptions): Promise<void>;
    /** Its file input. */
    element(): ElementHandle;
    /** Whether it takes several files. */
    isMultiple(): boolean;
    /** The page that opened it. */
    page(): Page;
  }
  /** A WebSocket that the page has opened. */
  interface WebSocket extends Emitter<WebSocketEvents> {
    /** Its address. */
    url(): string;
    /** Whether it has closed. */
    isClosed(): boolean;
    /** Waits for `framereceived`, `framesent`, `socketerror` or `close`. */
    waitForEvent<E extends keyof WebSocketEvents>(event: E, wait?: EventWait<WebSocketEvents[E]>): Promise<WebSocketEvents[E]>;
  }
  /** A point in the viewport, an element's middle, or a point counted from an element's top left. */
  type MouseTarget = [x: number, y: number] | Point | string | { selector: string; x?: number; y?: number };
  type MouseButton = "left" | "right" | "middle";
  type Fields = Record<string, string | number | boolean>;
  interface OriginStorage {
    origin: string;
    localStorage: StorageItem[];
    indexedDB?: Database[];
  }
  interface FilePayload {
    name: string;
    mimeType: string;
    buffer: Uint8Array;
  }
  interface TracingOptions {
    /** A picture after each step that may change the page. True by default. */
    screenshots?: boolean;
    /** What the viewer calls the trace. */
    title?: string;
    /** Taken and ignored: a trace has no copies of the DOM, and no sources. */
    snapshots?: boolean;
    sources?: boolean;
    name?: string;
  }
  interface RoleOptions extends RoleStates, TextOptions {
    name?: string | RegExp;
    description?: string | RegExp;
    includeHidden?: boolean;
  }
  interface ControlOptions extends TextOptions {
    /** Text of the control's row, card or section. */
    in?: string | RegExp;
  }
  type FormValue = string | number | boolean | Date | RegExp | Secret | InputFiles | readonly (string | number | RegExp)[];
  interface TextOptions {
    /** Matches the whole text, in case. Otherwise any part matches, in any case. */
    exact?: boolean;
  }
  type Choice = string | RegExp | ElementHandle | { value?: string; label?: string | RegExp; index?: number };
  /** A request that a handler of `page.route` decides on. */
  interface Route {
    /** The request. */
    request(): Request;
    /**
     * Answers it without the server.
     * @example
     * await page.route(/api/, (route) => route.fulfill({ json: { ok: true } }));
     */
    fulfill(options?: FulfillOptions): Promise<void>;
    /**
     * Fails it, as the network would.
     * @example
     * await page.route(/\.(png|jpg)$/, (route) => route.abort());
     */
    abort(errorCode?: string): Promise<void>;
    /** Sends it to the server, with any changes. No other handler sees it. */
    continue(options?: RequestChanges): Promise<void>;
    /** Passes it to the next handler, with any changes. */
    fallback(options?: RequestChanges): Promise<void>;
    /**
     * Gets the server's answer without giving it to the page.
     * @example
     * await page.route(/api/, async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), ok: false } }));
     */
    fetch(options?: RequestChanges & WaitOptions & { maxRedirects?: number; maxRetries?: number }): Promise<APIResponse>;
  }
  interface Fulfillment {
    body?: string | Uint8Array;
    contentType?: string;
    headers?: Record<string, string | number>;
    json?: unknown;
    path?: string;
    status?: number;
  }
  /** The page's end of a routed WebSocket, or from `connectToServer` the server's. */
  interface WebSocketRoute {
    /** The socket's address. */
    url(): string;
    /** The subprotocols that the page has asked for. */
    protocols(): string[];
    /** Sends a message to this end. */
    send(message: string | Buffer): void;
    /** Takes the messages from this end, which then no longer go on to the other. */
    onMessage(handler: (message: string | Buffer) => unknown): void;
    /** Hears when this end closes, which then no longer closes the other. */
    onClose(handler: (code: number | undefined, reason: string | undefined) => unknown): void;
    /** Closes this end. */
    close(options?: { code?: number; reason?: string }): Promise<void>;
    /** Connects to the real server, and gives that end. Messages pass both ways unless `onMessage` takes them. */
    connectToServer(): WebSocketRoute;
  }
  interface WebSocketEvents {
    close: WebSocket;
    framereceived: { payload: string | Buffer };
    framesent: { payload: string | Buffer };
    socketerror: string;
  }
  interface StorageItem {
    name: string;
    value: string;
  }
  interface Database {
    name: string;
    version: number;
    stores: ObjectStore[];
  }
  interface RoleStates {
    checked?: boolean | "mixed";
    disabled?: boolean;
    expanded?: boolean;
    level?: number;
    pressed?: boolean | "mixed";
    selected?: boolean;
  }
  interface FulfillOptions extends Fulfillment {
    /** From `route.fetch()`; the other options override its parts. */
    response?: APIResponse | Response;
  }
  interface RequestChanges {
    headers?: Record<string, string | undefined>;
    method?: string;
    /** Text, bytes, or a value to send as JSON. */
    postData?: unknown;
    url?: string;
  }
  interface ObjectStore extends KeyPath {
    name: string;
    autoIncrement: boolean;
    records: StoredRecord[];
    indexes: (KeyPath & { name: string; multiEntry: boolean; unique: boolean })[];
  }
  interface KeyPath {
    keyPath?: string;
    keyPathArray?: string[];
  }
  /** A key or a value that is not plain JSON is in the `Encoded` field instead. */
  interface StoredRecord {
    key?: unknown;
    keyEncoded?: unknown;
    value?: unknown;
    valueEncoded?: unknown;
  }
}
