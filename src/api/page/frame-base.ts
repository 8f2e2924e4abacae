/* oxlint-disable typescript/no-unsafe-declaration-merging, typescript/no-empty-object-type -- see the end */
import * as navigation from "../../tab/navigation.ts";
import { addTag, type TagOptions } from "../../actions/add-tag.ts";
import type { DragOptions } from "../../actions/drag.ts";
import { checkOptions, checkValue, WAIT_RULES } from "../../core/options.ts";
import type { Progress, WaitOptions } from "../../core/progress.ts";
import { truncate } from "../../core/text.ts";
import { describePattern, urlMatcher, type UrlPattern } from "../../core/url-match.ts";
import { failIfInPopup, waitForFunction } from "../../query/waits.ts";
import { callOn, SPEC } from "../../session/locator-spec.ts";
import { evaluate, evaluateHandle, type PageFunction } from "../../tab/evaluate.ts";
import type { TabFrame } from "../../tab/frame.ts";
import { LOAD_STATES, type LoadState } from "../../tab/navigation.ts";
import type { World } from "../../tab/world.ts";
import { create } from "../factory.ts";
import type { ElementHandle, JSHandle } from "../locator/handles.ts";
import type { Locator } from "../locator/locator.ts";
import { selected, type SelectorOptions, SelectorQueries } from "../locator/selector-queries.ts";
import { navigationResponse } from "../network/request.ts";
import type { Response } from "../network/response.ts";
import { NAVIGATE } from "../option-schemas.ts";
import { type SelectorActions, withoutStrict } from "./selector-actions.ts";
import { WebMCP } from "./webmcp.ts";

export type NavigateOptions = WaitOptions & {
  /** By default `load`, but late images, media and frames get only 2 s. */ waitUntil?: LoadState;
};

/** What a page and a frame share: navigation, waits, code in the page, and the older calls that take a selector. */
export abstract class FrameBase extends SelectorQueries {
  /** The tools that the site offers to agents. */
  readonly webmcp: WebMCP = new WebMCP(this[SPEC]);

  /**
   * Goes to a URL and waits for it to load. A 404 is a response; a network failure throws.
   * @example console.log((await page.goto("https://example.com")).status());
   */
  async goto(url: string, options?: NavigateOptions & { referer?: string }): Promise<Response | null> {
    const { tabs, frame, label } = this[SPEC];
    const title = `${label}.goto`;
    checkOptions(title, options, { ...NAVIGATE, referer: "string", ...WAIT_RULES });
    const href = tabs.completeUrl(url, title, frame);
    const go = async (progress: Progress, tab: TabFrame["tab"]): Promise<Response | null> =>
      navigationResponse(tabs, tab, await navigation.navigate(progress, frame ?? tab.mainFrame, href, options ?? {}));
    return await tabs.onTab(title, "navigation", { ...options, replacesPage: !frame }, go, frame?.tab);
  }

  /** Its address now. */
  url(): string {
    const { tabs, frame } = this[SPEC];
    if (!frame) tabs.checkUsable("page.url");
    return (frame ?? tabs.tab?.mainFrame)?.state.url ?? "about:blank";
  }

  /** The document's title. */
  async title(): Promise<string> {
    return await this.#inIsolated("title", (world) => world.call("title"));
  }

  /** The document's whole HTML. `markdown()` and `snapshot()` are far shorter. */
  async content(options?: { includeShadow?: boolean }): Promise<string> {
    checkOptions("content", options, { includeShadow: "boolean" });
    return await this.#inIsolated("content", async (world) => {
      await navigation.waitForParser(world.progress, world.frame);
      return await world.call("content", options?.includeShadow === true);
    });
  }

  /**
   * Replaces the document with some HTML.
   * @example await page.setContent("<h1>Draft</h1>");
   */
  async setContent(html: string, options?: NavigateOptions): Promise<void> {
    checkValue("setContent: the HTML", html, "string");
    await callOn(this[SPEC], "setContent", "navigation", [options, NAVIGATE], async (progress, { frame }) => {
      // It is no longer an empty tab for `openOrReuseTab` to fill.
      if (frame.tab.opened?.requested === "") frame.tab.setOpened(undefined);
      if (frame === frame.tab.mainFrame) frame.tab.connection.post("Ego.replacePage", { tabId: frame.tab.id });
      await navigation.setContent(progress, frame, html, options?.waitUntil);
    });
  }

  /**
   * Runs a function in the page and gives its result. It cannot see the script's variables: pass them as `arg`.
   * A string is an expression, or a function body with `return`.
   * @example console.log(await page.evaluate((tag) => document.querySelectorAll(tag).length, "li"));
   */
  async evaluate<R, A>(fn: PageFunction<[A], R>, arg?: A, ...tooMany: never[]): Promise<R> {
    return (await this.#inMain("evaluate", tooMany, (world) => evaluate(world, fn, [arg]))) as R;
  }

  /** Like `evaluate`, but the result stays in the page. */
  async evaluateHandle<A>(fn: PageFunction<[A]>, arg?: A, ...tooMany: never[]): Promise<JSHandle | ElementHandle> {
    return create.handle(
      this[SPEC].tabs,
      await this.#inMain("evaluateHandle", tooMany, (world) => evaluateHandle(world, fn, [arg])),
    );
  }

  /** Adds a script, and waits for it to load. */
  async addScriptTag(options: TagOptions & { type?: string }): Promise<ElementHandle> {
    return await this.#addTag("addScriptTag", options);
  }

  /** Adds a style sheet, and waits for it to load. */
  async addStyleTag(options: TagOptions): Promise<ElementHandle> {
    return await this.#addTag("addStyleTag", options);
  }

  /**
   * Waits until the document has reached `load`, `domcontentloaded` or `networkidle`.
   * @example await page.waitForLoadState("networkidle");
   */
  async waitForLoadState(state: LoadState = "load", options?: WaitOptions): Promise<true> {
    checkValue("waitForLoadState: the state", state, LOAD_STATES);
    await this.#wait("waitForLoadState", options, {}, (progress, frame) =>
      navigation.waitForLoadState(progress, frame, state),
    );
    return true;
  }

  /**
   * Waits until the address matches a glob, a RegExp or a test, and the document has loaded.
   * @example await page.getByRole("link", { name: "Help" }).click(); await page.waitForURL(/help/);
   */
  async waitForURL(url: UrlPattern, options?: NavigateOptions): Promise<true> {
    const matches = urlMatcher(url, this[SPEC].tabs.baseURL);
    await this.#wait("waitForURL", options, NAVIGATE, async (progress, frame) => {
      if (matches(frame.state.url)) return await navigation.waitForLoadState(progress, frame, options?.waitUntil);
      progress.status = `did not reach ${describePattern(url)}`;
      const isPlain = typeof url === "string" && !url.includes("*") && !URL.canParse(url);
      progress.explain = async () => [
        `The address is ${truncate(frame.state.url, 300)}`,
        ...(isPlain ? [`A string has to match the whole URL: try ${JSON.stringify(`**${url}**`)} or a RegExp.`] : []),
      ];
      using _watching = failIfInPopup(progress, frame, matches);
      await navigation.waitForNavigation(progress, frame, options?.waitUntil, matches);
    });
    return true;
  }

  /** Waits for the next navigation. Call it before the action that starts one, or prefer `waitForURL`. */
  async waitForNavigation(options?: NavigateOptions & { url?: UrlPattern }): Promise<Response | null> {
    const matches = urlMatcher(options?.url, this[SPEC].tabs.baseURL);
    return await this.#wait("waitForNavigation", options, { ...NAVIGATE, url: "any" }, async (progress, frame) => {
      progress.status = "saw no navigation";
      progress.explain = async () => [
        "A click already waits for the navigation that it starts; page.waitForURL() can follow it.",
      ];
      const exchange = await navigation.waitForNavigation(progress, frame, options?.waitUntil, matches);
      return navigationResponse(this[SPEC].tabs, frame.tab, exchange);
    });
  }

  /**
   * Waits until a function in the page gives something truthy, and gives a handle to that.
   * @example await page.waitForFunction((least) => document.querySelectorAll("li").length >= least, 2);
   */
  async waitForFunction<A>(
    fn: PageFunction<[A]>,
    arg?: A,
    options?: WaitOptions & { polling?: "raf" | number },
  ): Promise<JSHandle | ElementHandle> {
    // Options in the argument's place would be ignored, and the wait would not be the one that was asked for.
    const takesNoArgument = typeof fn === "string" || fn?.length === 0;
    const looksLikeOptions = typeof arg === "object" && arg && ("timeout" in arg || "polling" in arg);
    if (options === undefined && takesNoArgument && looksLikeOptions) options = arg as WaitOptions;
    const handle = await callOn(
      this[SPEC],
      "waitForFunction",
      "read",
      [options, { polling: "any" }],
      (progress, { frame }) => waitForFunction(progress, frame, fn, arg, options?.polling),
    );
    return create.handle(this[SPEC].tabs, handle);
  }

  /** Sleeps. Waiting for what you expect is faster and surer. */
  async waitForTimeout(milliseconds: number): Promise<true> {
    checkValue("waitForTimeout: the time", milliseconds, "number");
    await callOn(this[SPEC], "waitForTimeout", "aside", [{ timeout: 0 }], (progress) => progress.sleep(milliseconds));
    return true;
  }

  /** `locator.dragTo`, between the first matches. */
  async dragAndDrop(source: string, target: string, options?: DragOptions & SelectorOptions): Promise<void> {
    const first = (selector: string): Locator => create.locator(selected(this[SPEC], selector, options?.strict));
    await first(source).dragTo(first(target), withoutStrict(options));
  }

  #inIsolated<T>(method: string, read: (world: World) => Promise<T>): Promise<T> {
    return callOn(this[SPEC], method, "read", [undefined], (progress, { frame }) =>
      frame.inWorld(progress, "isolated", read),
    );
  }

  #inMain<T>(method: string, tooMany: unknown[], run: (world: World) => Promise<T>): Promise<T> {
    return callOn(this[SPEC], method, "read", [undefined], async (progress, { frame }) => {
      if (tooMany.some((each) => each !== undefined))
        throw new TypeError(`${progress.title}: Too many arguments. Wrap them in one array or object.`);
      using _watching = this[SPEC].tabs.whileAnswering(progress, frame);
      return await frame.inWorld(progress, "main", run);
    });
  }

  #wait<T>(
    method: string,
    options: WaitOptions | undefined,
    rules: object,
    wait: (progress: Progress, frame: TabFrame) => Promise<T>,
  ): Promise<T> {
    const timed =
      typeof options === "object" || options === undefined
        ? { ...options, timeout: options?.timeout ?? this[SPEC].tabs.timeoutFor("navigation") }
        : options;
    return callOn(this[SPEC], method, "wait", [timed, { ...rules }], (progress, { frame }) => wait(progress, frame));
  }

  async #addTag(
    method: "addScriptTag" | "addStyleTag",
    options: TagOptions & { type?: string },
  ): Promise<ElementHandle> {
    checkOptions(method, options, { content: "string", path: "string", url: "string", type: "string" });
    return await callOn(this[SPEC], method, "read", [undefined], async (progress, { frame }) => {
      using _watching = this[SPEC].tabs.whileAnswering(progress, frame);
      return create.element(this[SPEC].tabs, await addTag(progress, frame, method === "addScriptTag", options ?? {}));
    });
  }
}

// `defineApi` adds these members.
export interface FrameBase extends SelectorActions {}
