import { ignore } from "../../core/errors.ts";
import { type Header, headerList, headerObject } from "../../protocol/headers.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { Traffic } from "../../session/traffic.ts";
import type { Exchange } from "../../tab/network.ts";
import type { Tab } from "../../tab/tab.ts";
import { create } from "../factory.ts";
import type { Frame } from "../page/frame.ts";
import { Response } from "./response.ts";

/** A request of the page. */
export class Request {
  static readonly #known = new WeakMap<Exchange, Request>();
  readonly #traffic: Traffic;
  readonly #exchange: Exchange;
  #response: Response | undefined;

  private constructor(traffic: Traffic) {
    this.#traffic = traffic;
    this.#exchange = traffic.exchange;
  }

  /** @internal */
  static of(tabs: TabSet, tab: Tab, exchange: Exchange): Request {
    return Request.#known.getOrInsertComputed(exchange, () => new Request(new Traffic(tabs, tab, exchange)));
  }

  /** Its address. */
  url(): string {
    return this.#exchange.request.url;
  }

  /** `GET`, `POST` and so on. */
  method(): string {
    return this.#exchange.request.method;
  }

  /** `document`, `fetch`, `xhr`, `image`, `script` and so on. */
  resourceType(): string {
    return this.#exchange.type.toLowerCase();
  }

  /** Whether it loads a frame's document. */
  isNavigationRequest(): boolean {
    return this.#exchange.isNavigation;
  }

  /** Its headers in lower case, without cookies. */
  headers(): Record<string, string> {
    return headerObject(headerList(this.#exchange.request.headers));
  }

  /** Its headers as they were sent, with cookies. */
  async allHeaders(): Promise<Record<string, string>> {
    return headerObject(await this.headersArray());
  }

  /** The same as a list. */
  async headersArray(): Promise<Header[]> {
    return await this.#traffic.wireHeaders("sentHeaders", this.#exchange.request.headers);
  }

  /** One header, or null. */
  async headerValue(name: string): Promise<string | null> {
    return (await this.allHeaders())[name.toLowerCase()] ?? null;
  }

  /** Its body as text, or null. */
  postData(): string | null {
    return this.postDataBuffer()?.toString() ?? null;
  }

  /** Its body, or null. */
  postDataBuffer(): Buffer | null {
    const { postDataEntries, postData } = this.#exchange.request;
    const parts = postDataEntries?.flatMap(({ bytes }) => (bytes ? Buffer.from(bytes, "base64") : []));
    if (parts?.length) return Buffer.concat(parts);
    return postData ? Buffer.from(postData) : null;
  }

  /** Its JSON or form body as an object, or null. */
  postDataJSON(): unknown {
    const text = this.postData();
    if (text === null) return null;
    if (this.headers()["content-type"]?.includes("x-www-form-urlencoded"))
      return Object.fromEntries(new URLSearchParams(text));
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`POST data is not a valid JSON object: ${text.slice(0, 200)}`);
    }
  }

  /** Waits for its response. Null if it fails. */
  async response(): Promise<Response | null> {
    const exchange = this.#exchange;
    return await this.#traffic.when(
      "request.response",
      () => exchange.response ?? exchange.end,
      () => this.existingResponse(),
    );
  }

  /** Its response if that has come, or null. */
  existingResponse(): Response | null {
    return this.#exchange.response ? (this.#response ??= new Response(this, this.#traffic)) : null;
  }

  /** Why it failed, or null. */
  failure(): { errorText: string } | null {
    const errorText = this.#exchange.end?.failure;
    return errorText ? { errorText } : null;
  }

  /** The frame that made it. */
  frame(): Frame {
    const { tabs, tab } = this.#traffic;
    return create.frame(tabs, tab.frame(this.#exchange.frameId ?? tab.mainFrame.id));
  }

  /** The request that was redirected to this one, or null. */
  redirectedFrom(): Request | null {
    return this.#neighbour(-1);
  }

  /** The request that this one was redirected to, or null. */
  redirectedTo(): Request | null {
    return this.#neighbour(1);
  }

  /** Null: service workers are not followed. */
  serviceWorker(): null {
    return null;
  }

  /** `startTime` in milliseconds since 1970, and each phase in milliseconds after it, or -1. */
  timing(): Record<string, number> {
    const { startedAt, response, end } = this.#exchange;
    const timing = response?.timing;
    return {
      startTime: startedAt,
      domainLookupStart: timing?.dnsStart ?? -1,
      domainLookupEnd: timing?.dnsEnd ?? -1,
      connectStart: timing?.connectStart ?? -1,
      secureConnectionStart: timing?.sslStart ?? -1,
      connectEnd: timing?.connectEnd ?? -1,
      requestStart: timing?.sendStart ?? -1,
      responseStart: timing?.receiveHeadersEnd ?? -1,
      responseEnd: timing && end ? (end.timestamp - timing.requestTime) * 1000 : -1,
    };
  }

  /** Waits for it to finish, and gives its sizes in bytes. */
  async sizes(): Promise<Record<`${"request" | "response"}${"Body" | "Headers"}Size`, number>> {
    const exchange = this.#exchange;
    await this.#traffic.when("request.sizes", () => exchange.end, ignore);
    if (!exchange.response) throw new Error("request.sizes: the request failed");
    const size = (headers: Record<string, string>): number =>
      headerList(headers).reduce((sum, { name, value }) => sum + name.length + value.length + 4, 0);
    const responseHeadersSize = this.#exchange.response!.encodedDataLength;
    return {
      requestBodySize: this.postDataBuffer()?.length ?? 0,
      requestHeadersSize: size(exchange.chain.sentHeaders[this.#traffic.hop] ?? exchange.request.headers),
      responseBodySize: Math.max(0, (this.#exchange.end?.bytes ?? 0) - responseHeadersSize),
      responseHeadersSize,
    };
  }

  toJSON(): object {
    const { response, end } = this.#exchange;
    const outcome = end?.failure ? { failure: end.failure } : response && { status: response.status };
    return { method: this.method(), url: this.url(), ...outcome };
  }

  #neighbour(step: number): Request | null {
    const { tabs, tab, hop } = this.#traffic;
    const exchange = this.#exchange.chain.hops[hop + step];
    return exchange ? Request.of(tabs, tab, exchange) : null;
  }
}

export function navigationResponse(tabs: TabSet, tab: Tab, exchange: Exchange | undefined): Response | null {
  const response = exchange && Request.of(tabs, tab, exchange).existingResponse();
  return response ? Object.assign(response, { loaded: !exchange.isPartlyLoaded }) : null;
}
