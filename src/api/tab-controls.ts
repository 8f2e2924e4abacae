import { checkOptions, checkValue } from "../core/options.ts";
import type { UrlPattern } from "../core/url-match.ts";
import type { RouteEntry } from "../network/router.ts";
import type { Listeners } from "../session/listeners.ts";
import { addInitScript, exposeBinding, headersSetup, type InitScript, setLasting } from "../session/page-setup.ts";
import type { RouteFromHarOptions } from "../session/recording/har.ts";
import {
  addMock,
  addRoute,
  type MockOptions,
  removeAllRoutes,
  removeRoutes,
  type UnrouteOptions,
} from "../session/routes.ts";
import type { TabSet } from "../session/tab-set.ts";
import type { BrowserContext } from "./context.ts";
import { Emitter } from "./emitter.ts";
import { create } from "./factory.ts";
import { Route, type RouteHandler } from "./network/route.ts";
import type { WebSocketHandler } from "./network/web-socket-route.ts";
import type { Frame } from "./page/frame.ts";
import type { Page } from "./page/page.ts";
import { TABS } from "./tab-part.ts";
import { type Undoable, undoable } from "./undoable.ts";

export type Binding = (source: { context: BrowserContext; page: Page; frame: Frame }, ...args: never[]) => unknown;

/** What a page sets up for its tab, and a context for all of its tabs, popups included. */
export abstract class TabControls<Events> extends Emitter<Events> {
  readonly [TABS]: TabSet;

  constructor(tabs: TabSet, listeners: Listeners) {
    super(listeners);
    this[TABS] = tabs;
  }

  /** The timeout of actions and waits, in milliseconds: 10,000 at first. 0 is none. */
  setDefaultTimeout(timeout: number): void {
    checkValue(`${this[TABS].kind}.setDefaultTimeout: the timeout`, timeout, "number");
    this[TABS].timeouts.action = timeout;
  }

  /** The timeout of navigations, in milliseconds: 30,000 at first. */
  setDefaultNavigationTimeout(timeout: number): void {
    checkValue(`${this[TABS].kind}.setDefaultNavigationTimeout: the timeout`, timeout, "number");
    this[TABS].timeouts.navigation = timeout;
  }

  /**
   * Runs a script in each new document, before the page's own.
   * @example await page.addInitScript((seed) => (Math.random = () => seed), 0.5);
   */
  async addInitScript<A>(script: InitScript<A>, arg?: A): Promise<Undoable> {
    return undoable(await addInitScript(this[TABS], script, arg));
  }

  /**
   * Adds headers to each request. It lasts between calls, and `{}` removes them.
   * @example await page.setExtraHTTPHeaders({ "accept-language": "de" });
   */
  async setExtraHTTPHeaders(headers: Record<string, string>): Promise<void> {
    const setup = headersSetup(`${this[TABS].kind}.setExtraHTTPHeaders`, headers);
    await setLasting(this[TABS], "setExtraHTTPHeaders", setup);
  }

  /**
   * Gives the page a function that runs in the script.
   * @example await page.exposeFunction("double", (n) => n * 2); console.log(await page.evaluate(() => double(21)));
   */
  async exposeFunction(name: string, callback: (...args: never[]) => unknown): Promise<Undoable> {
    checkValue(`${this[TABS].kind}.exposeFunction: the callback`, callback, "function");
    return await this.exposeBinding(name, (_source, ...args) => callback(...args));
  }

  /** Like `exposeFunction`, with `{ context, page, frame }` as the first argument. */
  async exposeBinding(name: string, callback: Binding): Promise<Undoable> {
    const remove = await exposeBinding(this[TABS], name, (page, frame, args) =>
      callback({ context: create.context(page), page: create.page(page), frame: create.frame(page, frame) }, ...args),
    );
    return undoable(remove);
  }

  /**
   * Decides on each request whose URL matches, until the script ends. The handler calls one of `fulfill`, `abort`,
   * `continue` and `fallback`. An object in its place is a mock, which lasts between calls until `unroute`.
   * @example await page.route(/api/, (route) => route.fulfill({ json: [] }));
   * @example await page.route(/api/, { status: 500, json: { error: "down" } });
   */
  async route(url: UrlPattern, handler: RouteHandler | MockOptions, options?: { times?: number }): Promise<Undoable> {
    const tabs = this[TABS];
    if (typeof handler !== "function") return undoable(await addMock(tabs, url, handler, options));
    checkOptions(`${tabs.kind}.route`, options, { times: "number" });
    const run: RouteEntry["run"] = (paused, decide) => {
      const route = new Route(tabs.pageOf(paused.tab), paused, decide);
      return handler(route, route.request());
    };
    // This comes first so that the route holds for the next call, even if the script does not await it.
    const adding = addRoute(tabs, { pattern: url, handler, run, timesLeft: options?.times ?? Infinity });
    return undoable(await tabs.configure("route", () => adding));
  }

  /**
   * Answers requests from a HAR file, until the script ends. With `update`, it records that file instead.
   * @example await page.routeFromHAR("api.har", { url: /api/, update: true }); await page.getByText("Sign in").click();
   */
  async routeFromHAR(har: string, options: RouteFromHarOptions = {}): Promise<void> {
    await this[TABS].configure("routeFromHAR", async ({ title }, scope) =>
      (await import("../session/recording/har.ts")).routeFromHar(title, this[TABS], scope, har, options),
    );
  }

  /**
   * Stands in for the server of each WebSocket that is opened from now on, until the script ends.
   * @example await page.routeWebSocket(/chat/, (socket) => socket.onMessage((message) => socket.send(`echo ${message}`)));
   */
  async routeWebSocket(url: UrlPattern, handler: WebSocketHandler): Promise<void> {
    checkValue(`${this[TABS].kind}.routeWebSocket: the handler`, handler, "function");
    await this[TABS].configure("routeWebSocket", async () =>
      (await import("./network/web-socket-route.ts")).addSocketRoute(this[TABS], url, handler),
    );
  }

  /** Removes the routes and the mock of a pattern, or one handler of it. */
  async unroute(url: UrlPattern, handler?: RouteHandler): Promise<void> {
    await removeRoutes(this[TABS], url, handler);
  }

  /** Removes all of its routes and mocks. */
  async unrouteAll(options?: UnrouteOptions): Promise<void> {
    await removeAllRoutes(this[TABS], options);
  }
}
