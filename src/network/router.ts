import { ignore } from "../core/errors.ts";
import type { UrlPattern } from "../core/url-match.ts";
import { answerToPreflight } from "../protocol/mocks.ts";
import { isFavicon } from "../protocol/tab-model.ts";
import { type CdpEvent, command, type Protocol } from "../protocol/types.ts";
import type { Tab, TabOwner } from "../tab/tab.ts";
import { PausedRequest } from "./paused-request.ts";

export interface Credentials {
  username: string;
  password: string;
  origin?: string;
}

export const CREDENTIALS = { username: "string", password: "string", origin: "string" } as const;

export const INTERCEPT = [
  // This session needs no bodies. Chrome crashes the tab if a body fits the total but its decoded text does not.
  command("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
  // A response from the cache would pass the routes by.
  command("Network.setCacheDisabled", { cacheDisabled: true }),
  command("Fetch.enable", { patterns: [{ urlPattern: "*" }], handleAuthRequests: true }),
];

/** The page or the context that a route or a login belongs to. */
export interface RouteOwner {
  readonly kind: "page" | "context";
  readonly all: Tab[];
  readonly spaceId: number | undefined;
}

export interface RouteEntry {
  owner: RouteOwner;
  pattern: UrlPattern;
  matches: (url: string) => boolean;
  /** The script's own function, by which `unroute` knows the entry. */
  handler: unknown;
  /** Runs that function. `decide(false)` passes the request on to the next entry. */
  run: (request: PausedRequest, decide: (isHandled: boolean) => void) => unknown;
  timesLeft: number;
  /** It is also offered the requests that redirects lead to. */
  takesRedirects?: boolean;
  /** The calls of its handler that have not finished. */
  running: Set<Promise<unknown>>;
  ignoresErrors?: boolean;
}

/** As in the browser, another origin gets no credentials, and a request that lost its body gets no `content-` headers. */
function headersAfterRedirect(
  tab: Tab,
  { networkId = "", request }: Protocol.Fetch.RequestPausedEvent,
): Protocol.Fetch.HeaderEntry[] | undefined {
  const { hops, routedHeaders } = tab.network.latest(networkId)?.chain ?? {};
  const isSameOrigin = hops?.every((hop) => new URL(hop.request.url).origin === new URL(request.url).origin);
  return routedHeaders?.filter(
    ({ name }) => (isSameOrigin || name !== "authorization") && (request.hasPostData || !name.startsWith("content-")),
  );
}

/** A script's routes. Interception, once on, stays on until the script ends. */
export class Router {
  /** The latest first. */
  entries: RouteEntry[] = [];
  /** The script stands in for the server of a WebSocket. */
  hasRoutedSocket = false;
  readonly credentials = new Map<RouteOwner, Credentials | null>();
  readonly #session: TabOwner;
  readonly #challenged = new Set<string>();
  #isStarted = false;

  constructor(session: TabOwner) {
    this.#session = session;
  }

  /** Until this is called, paused requests are left to the script's raw `cdp` calls. */
  start(): void {
    if (!this.#isStarted) this.#session.connection.events.listen((event) => this.#handle(event));
    this.#isStarted = true;
  }

  credentialsOf(spaceId: number): Credentials | null | undefined {
    return [...this.credentials].find(([owner]) => owner.spaceId === spaceId)?.[1];
  }

  #handle({ method, params, tabId, sessionId }: CdpEvent): void {
    if (method !== "Fetch.requestPaused" && method !== "Fetch.authRequired") return;
    const { tabs, connection } = this.#session;
    const tab = tabs.get(tabId ?? "");
    if (!tab) return;
    if (method === "Fetch.authRequired") {
      const answer = { requestId: params.requestId, authChallengeResponse: this.#answerChallenge(tab, params) };
      return connection.post("Fetch.continueWithAuth", answer, sessionId);
    }
    // A page's routes come before its context's.
    const entries = this.entries
      .filter(({ owner }) => owner.all.includes(tab))
      .sort((a, b) => Number(a.owner.kind === "context") - Number(b.owner.kind === "context"));
    const { request, requestId, redirectedRequestId } = params;
    const preflight = answerToPreflight(request);
    if (preflight && entries.some((entry) => entry.matches(request.url)))
      return connection.post("Fetch.fulfillRequest", { ...preflight, requestId }, sessionId);
    const headers = redirectedRequestId ? headersAfterRedirect(tab, params) : undefined;
    const offered = entries.filter(({ takesRedirects }) => takesRedirects || !redirectedRequestId);
    if (offered.length === 0 || preflight || isFavicon(request.url))
      return connection.post("Fetch.continueRequest", { requestId, headers }, sessionId);
    const paused = new PausedRequest(tab, sessionId!, params);
    paused.changes.headers = headers;
    paused.exchange.heldSince = Date.now();
    void this.#offer(paused, offered).finally(() => (paused.exchange.heldSince = undefined));
  }

  /** Offers a request to each matching handler in turn. */
  async #offer(paused: PausedRequest, entries: RouteEntry[]): Promise<void> {
    for (const entry of entries) {
      if (!this.entries.includes(entry) || !entry.matches(paused.exchange.request.url) || entry.timesLeft-- <= 0)
        continue;
      const { promise, resolve, reject } = Promise.withResolvers<boolean>();
      const handling: Promise<unknown> = Promise.try(entry.run, paused, resolve)
        .catch((error) => {
          reject(error);
          return entry.ignoresErrors || reportError(error);
        })
        .finally(() => entry.running.delete(handling));
      entry.running.add(handling);
      if (await promise.catch(() => true)) return;
    }
    await paused.continue().catch(ignore);
  }

  #answerChallenge(
    tab: Tab,
    { requestId, authChallenge }: Protocol.Fetch.AuthRequiredEvent,
  ): Protocol.Fetch.AuthChallengeResponse {
    const credentials = this.credentialsOf(tab.spaceId);
    if (!credentials || (credentials.origin && credentials.origin !== authChallenge.origin))
      return { response: "Default" };
    if (this.#challenged.has(requestId)) return { response: "CancelAuth" };
    this.#challenged.add(requestId);
    return { response: "ProvideCredentials", username: credentials.username, password: credentials.password };
  }
}
