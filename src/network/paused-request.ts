import { ProtocolError } from "../cdp/errors.ts";
import { checkOptions, checkValue } from "../core/options.ts";
import { allowingOrigin, type Fulfilled } from "../protocol/mocks.ts";
import type { Method, Params, Protocol } from "../protocol/types.ts";
import type { Exchange } from "../tab/network.ts";
import type { Tab } from "../tab/tab.ts";
import { checkHeaders, headerList } from "../protocol/headers.ts";

export interface RequestChanges {
  headers?: Record<string, string | undefined>;
  method?: string;
  /** Text, bytes, or a value to send as JSON. */
  postData?: unknown;
  url?: string;
}

export const REQUEST_CHANGES = { headers: "object", method: "string", postData: "any", url: "string" } as const;
export const FULFILLMENT = {
  body: "any",
  contentType: "string",
  headers: "object",
  json: "any",
  path: "string",
  status: "number",
} as const;
const NETWORK_FAILURES = (
  "Aborted AccessDenied AddressUnreachable BlockedByClient BlockedByResponse ConnectionAborted ConnectionClosed " +
  "ConnectionFailed ConnectionRefused ConnectionReset InternetDisconnected NameNotResolved TimedOut Failed"
).split(" ") as Protocol.Network.ErrorReason[];

/** A route cannot change these. The cookie comes from the jar as the request leaves. */
const BROWSERS_HEADERS =
  /^(cookie2?|host|connection|content-length|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*)$/i;

/** Chrome's name for one of Playwright's error codes. */
export function failureNamed(what: string, code: unknown): Protocol.Network.ErrorReason {
  const codes = NETWORK_FAILURES.map((name) => name.toLowerCase());
  checkValue(what, code, codes);
  return NETWORK_FAILURES[codes.indexOf(code as string)]!;
}

export function toBytes(data: unknown): Buffer {
  return ArrayBuffer.isView(data)
    ? Buffer.from(data as Uint8Array)
    : Buffer.from(typeof data === "string" ? data : JSON.stringify(data));
}

/** A request that Chrome holds, on its way through the handlers. */
export class PausedRequest {
  readonly tab: Tab;
  readonly exchange: Exchange;
  readonly changes: Omit<Protocol.Fetch.ContinueRequestRequest, "requestId"> = {};
  readonly #sessionId: string;
  readonly #requestId: string;

  constructor(tab: Tab, sessionId: string, paused: Protocol.Fetch.RequestPausedEvent) {
    const { request, resourceType: type, frameId, requestId, networkId = requestId } = paused;

    this.tab = tab;
    this.#sessionId = sessionId;
    this.#requestId = requestId;
    this.exchange = tab.network.latest(networkId) ?? tab.network.add(networkId, { request, type, frameId, sessionId });
    this.exchange.request = request;
  }

  change(title: string, options: RequestChanges | undefined): void {
    checkOptions(title, options, REQUEST_CHANGES);
    const { url, method, headers, postData } = options ?? {};
    const request = (this.exchange.request = { ...this.exchange.request });
    if (url !== undefined && URL.parse(url)?.protocol !== new URL(request.url).protocol)
      throw new TypeError(`${title}: New URL must have same protocol as overridden URL`);
    if (url !== undefined) request.url = this.changes.url = url;
    if (method !== undefined) request.method = this.changes.method = method;
    if (headers) {
      const pick = (from: Record<string, string>, isOwn: boolean): [string, string][] =>
        Object.entries(from).filter(([name]) => BROWSERS_HEADERS.test(name) === isOwn);
      request.headers = Object.fromEntries([
        ...pick(checkHeaders(title, headers), false),
        ...pick(request.headers, true),
      ]);
      this.exchange.chain.routedHeaders = this.changes.headers = headerList(request.headers).filter(
        ({ name }) => !/^cookie$/i.test(name),
      );
    }
    if (postData !== undefined)
      request.postDataEntries = [{ bytes: (this.changes.postData = toBytes(postData).toString("base64")) }];
  }

  fulfill(answer: Fulfilled): Promise<void> {
    this.exchange.fulfilledBody = Buffer.from(answer.body ?? "", "base64");
    return this.send("Fetch.fulfillRequest", allowingOrigin(answer, this.exchange.request));
  }

  continue(): Promise<void> {
    return this.send("Fetch.continueRequest", this.changes);
  }

  async send<M extends Method>(method: M, params: Omit<Params<M>, "requestId">): Promise<void> {
    try {
      const request = { ...params, requestId: this.#requestId };
      await this.tab.send(method, request, this.#sessionId);
    } catch (error) {
      // The page may have dropped the request meanwhile.
      const isDropped =
        error instanceof ProtocolError && /Invalid InterceptionId|not found|not enabled|closed/.test(error.message);
      if (!isDropped) throw error;
    }
  }
}
