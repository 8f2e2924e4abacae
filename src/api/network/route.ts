import { checkOptions, WAIT_RULES } from "../../core/options.ts";
import type { WaitOptions } from "../../core/progress.ts";
import type { Fulfillment } from "../../network/fulfill.ts";
import {
  failureNamed,
  FULFILLMENT,
  type PausedRequest,
  REQUEST_CHANGES,
  type RequestChanges,
} from "../../network/paused-request.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { create } from "../factory.ts";
import type { APIResponse } from "./api-request.ts";
import { Request } from "./request.ts";
import type { Response } from "./response.ts";

export interface FulfillOptions extends Fulfillment {
  /** From `route.fetch()`; the other options override its parts. */
  response?: APIResponse | Response;
}

export type RouteHandler = (route: Route, request: Request) => unknown;

/** A request that a handler of `page.route` decides on. */
export class Route {
  readonly #tabs: TabSet;
  readonly #paused: PausedRequest;
  readonly #done: (isHandled: boolean) => void;
  #isDecided = false;

  constructor(tabs: TabSet, paused: PausedRequest, done: (isHandled: boolean) => void) {
    this.#tabs = tabs;
    this.#paused = paused;
    this.#done = done;
  }

  /** The request. */
  request(): Request {
    return Request.of(this.#tabs, this.#paused.tab, this.#paused.exchange);
  }

  /**
   * Answers it without the server.
   * @example await page.route(/api/, (route) => route.fulfill({ json: { ok: true } }));
   */
  async fulfill(options: FulfillOptions = {}): Promise<void> {
    const title = "route.fulfill";
    checkOptions(title, options, { ...FULFILLMENT, response: "object" });
    const { response, json, path } = options;
    const body = options.body ?? (path || json !== undefined ? undefined : await response?.body());
    const { status = response?.status(), headers = response?.headers() } = options;
    const { fulfillment } = await import("../../network/fulfill.ts");
    const answer = await fulfillment(title, this.#tabs.session.host, { ...options, status, headers, body });
    this.#decide(true);
    await this.#paused.fulfill(answer);
  }

  /**
   * Fails it, as the network would.
   * @example await page.route(/\.(png|jpg)$/, (route) => route.abort());
   */
  async abort(errorCode = "failed"): Promise<void> {
    const errorReason = failureNamed("route.abort: the error code", errorCode);
    this.#decide(true);
    await this.#paused.send("Fetch.failRequest", { errorReason });
  }

  /** Sends it to the server, with any changes. No other handler sees it. */
  async continue(options?: RequestChanges): Promise<void> {
    this.#paused.change("route.continue", options);
    this.#decide(true);
    await this.#paused.continue();
  }

  /** Passes it to the next handler, with any changes. */
  async fallback(options?: RequestChanges): Promise<void> {
    this.#paused.change("route.fallback", options);
    this.#decide(false);
  }

  /**
   * Gets the server's answer without giving it to the page.
   * @example await page.route(/api/, async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), ok: false } }));
   */
  async fetch(
    options?: RequestChanges & WaitOptions & { maxRedirects?: number; maxRetries?: number },
  ): Promise<APIResponse> {
    const rules = { ...REQUEST_CHANGES, maxRedirects: "number", maxRetries: "number", ...WAIT_RULES } as const;
    checkOptions("route.fetch", options, rules);
    const { url, method, headers, postData, ...others } = options ?? {};
    const request = this.request();
    const data = postData ?? request.postDataBuffer() ?? undefined;
    const copy = { method: method ?? request.method(), headers: headers ?? request.headers(), data };
    return await create.page(this.#tabs).request.fetch(url ?? request.url(), { ...copy, ...others });
  }

  #decide(isHandled: boolean): void {
    if (this.#isDecided) throw new Error("Route is already handled!");
    this.#isDecided = true;
    this.#done(isHandled);
  }
}
