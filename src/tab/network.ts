import { withoutPasswords } from "../core/addresses.ts";
import { Signal } from "../core/signal.ts";
import { truncate } from "../core/text.ts";
import { isFavicon, isPreflight, type TabModel } from "../protocol/tab-model.ts";
import type { CdpEvent, Protocol } from "../protocol/types.ts";

type Headers = Protocol.Network.Headers;

/** A request and the redirects that followed it: Chrome gives them all one id. */
interface Chain {
  hops: Exchange[];
  /** Headers as they went over the wire, cookies included. They arrive apart from the hops, in the same order. */
  sentHeaders: Headers[];
  receivedHeaders: Headers[];
  /** What a route has set, which the redirects get too. */
  routedHeaders?: Protocol.Fetch.HeaderEntry[];
}

/** One request and its response. */
export interface Exchange {
  id: string;
  chain: Chain;
  sessionId?: string;
  frameId?: string;
  request: Pick<
    Protocol.Network.Request,
    "url" | "urlFragment" | "method" | "headers" | "postDataEntries" | "postData"
  >;
  type: string;
  isNavigation: boolean;
  /** The `request` event has fired. A route can see a request before that. */
  announced: boolean;
  /** The tab's model has it among the open requests, until it ends or its document goes away. */
  isTracked?: boolean;
  startedAt: number;
  /** Since when a route of the script has held it. */
  heldSince?: number;
  /** The document was given to the script before its `load` event, for which only images, media or frames were late. */
  isPartlyLoaded?: boolean;
  /** Of the body, once decompressed. */
  receivedBytes: number;
  response?: Protocol.Network.Response;
  /** The body that a route gave. Chrome does not always keep it. */
  fulfilledBody?: Uint8Array;
  end?: { failure?: string; timestamp: number; bytes?: number };
}

export type NetworkEventName = "request" | "response" | "requestfinished" | "requestfailed";

const MOST_CHAINS = 3000;

/** For a message. It leaves out the query, which may hold a token. */
export function shortAddress(url: string): string {
  return truncate(withoutPasswords(url.split(/[?#]/)[0]!), 100);
}

/** The error status, or the reason why there was no answer. */
export function failureOf({ response, end }: Exchange): string | number | undefined {
  if (response && response.status >= 400) return response.status;
  // A page that cancels a request means to.
  return end?.failure === "net::ERR_ABORTED" ? undefined : end?.failure;
}

/** Puts Chrome's network events together into exchanges. */
export class NetworkLog {
  readonly events = new Signal<{ name: NetworkEventName; exchange: Exchange }>();
  readonly #chains = new Map<string, Chain>();

  all(): Exchange[] {
    return [...this.#chains.values()].flatMap(({ hops }) => hops);
  }

  /** Merges in the exchanges replayed from the keeper's journal, and gives them. Those seen live from their start are kept. */
  absorb(past: NetworkLog): Exchange[] {
    return [...past.#chains].flatMap(([id, chain]) => {
      if (!this.#chains.get(id)?.hops[0]?.announced) this.#chains.set(id, chain);
      return this.#chains.get(id)!.hops;
    });
  }

  clear(): void {
    this.#chains.clear();
  }

  /** The last hop. A document's request id is its loader id. */
  latest(requestId: string): Exchange | undefined {
    return this.#chains.get(requestId)?.hops.at(-1);
  }

  add(id: string, fields: Pick<Exchange, "request" | "type" | "frameId" | "sessionId">): Exchange {
    const chain = this.#chain(id);
    const exchange = {
      id,
      chain,
      isNavigation: fields.type === "Document",
      announced: false,
      startedAt: Date.now(),
      receivedBytes: 0,
      ...fields,
    };
    chain.hops.push(exchange);
    return exchange;
  }

  apply({ method, params, sessionId }: CdpEvent, model?: TabModel): void {
    switch (method) {
      case "Network.requestWillBeSent":
        return this.#onRequest(params, sessionId);
      case "Network.requestWillBeSentExtraInfo":
        return void this.#chain(params.requestId).sentHeaders.push(params.headers);
      case "Network.responseReceivedExtraInfo":
        return void this.#chain(params.requestId).receivedHeaders.push(params.headers);
      case "Network.responseReceived": {
        const { requestId, response, type, frameId } = params;
        // A request from before this script began is known only from the tab's model.
        const earlier = model?.inFlight.get(requestId);
        const request = earlier && { url: response.url, method: earlier.method, headers: {} };
        const exchange = this.latest(requestId) ?? (request && this.add(requestId, { request, type, frameId }));
        if (exchange)
          this.events.emit({ name: "response", exchange: Object.assign(exchange, { response, sessionId }) });
        return;
      }
      case "Network.dataReceived": {
        const exchange = this.latest(params.requestId);
        if (exchange) exchange.receivedBytes += params.dataLength;
        return;
      }
      case "Network.loadingFinished":
        return this.#end(params.requestId, { timestamp: params.timestamp, bytes: params.encodedDataLength }, sessionId);
      case "Network.loadingFailed":
        return this.#end(
          params.requestId,
          { timestamp: params.timestamp, failure: params.errorText || params.blockedReason },
          sessionId,
        );
    }
  }

  #chain(id: string): Chain {
    const chain = this.#chains.getOrInsertComputed(id, () => ({ hops: [], sentHeaders: [], receivedHeaders: [] }));
    if (this.#chains.size > MOST_CHAINS) this.#chains.delete(this.#chains.keys().next().value!);
    return chain;
  }

  #onRequest(event: Protocol.Network.RequestWillBeSentEvent, sessionId?: string): void {
    const { requestId, request, redirectResponse, frameId, type = "Other", timestamp } = event;
    if (request.url.startsWith("data:") || isFavicon(request.url) || isPreflight(event)) return;
    const previous = this.latest(requestId);
    if (previous && redirectResponse) {
      previous.response = redirectResponse;
      this.events.emit({ name: "response", exchange: previous });
      this.#end(requestId, { timestamp }, sessionId);
    }
    const exchange =
      previous && !previous.announced ? previous : this.add(requestId, { request, type, frameId, sessionId });
    Object.assign(exchange, { type, announced: true, startedAt: event.wallTime * 1000 });
    exchange.isTracked = Boolean(event.loaderId) && type !== "EventSource";
    this.events.emit({ name: "request", exchange });
  }

  #end(requestId: string, end: NonNullable<Exchange["end"]>, sessionId?: string): void {
    const exchange = this.latest(requestId);
    if (!exchange || exchange.end) return;
    Object.assign(exchange, { end, sessionId });
    this.events.emit({ name: end.failure ? "requestfailed" : "requestfinished", exchange });
  }
}
