// What the next look has to tell: the writes that the script's steps sent, the requests that failed, and uncaught errors.
import { describeThrown } from "./console-text.ts";
import { type OpenRequest, type PageWork, REACTION_MS } from "./page-work.ts";
import { type Place, placesOf } from "./stacks.ts";
import type { CdpEvent } from "./types.ts";

export interface News {
  /** The same in the keeper's copy and in a script's. */
  key: string;
  method?: string;
  url?: string;
  /** When a write was sent. */
  sentAt?: number;
  /** A status, the reason for having none, or an error's message. Absent while a write has no answer. */
  outcome?: number | string;
  /** The top of an error's stack, and the session whose scripts those are. */
  stack?: { sessionId?: string; places: Place[] };
}

export interface PageNewsState {
  items: News[];
  ownKeys: string[];
}

export const WRITES = /^(POST|PUT|PATCH|DELETE)$/;
/** A request that starts later than this after the last input, or after the answer to such a request, is the page's own doing. */
export const CAUSE_MS = 3000;
const MOST_KEPT = 30;
const MOST_PLACES = 4;

export class PageNews {
  #items: News[];
  /** The requests that the page has sent with no input before them. */
  #ownKeys: string[];
  #answeredAt = 0;

  constructor({ items = [], ownKeys = [] }: Partial<PageNewsState> = {}) {
    this.#items = items;
    this.#ownKeys = ownKeys;
  }

  toJSON(): PageNewsState {
    return { items: this.#items, ownKeys: this.#ownKeys };
  }

  get items(): News[] {
    return this.#items;
  }

  forget(keys: string[]): void {
    this.#items = this.#items.filter(({ key }) => !keys.includes(key));
  }

  onRequest(key: string, request: OpenRequest, { lastInputAt }: PageWork, isWrite: boolean): void {
    const { method, url, type = "", startedAt } = request;
    request.isPagesOwn = !request.isPrompted && this.#ownKeys.includes(request.key ?? "");
    if (!isWrite || !/^(Document|XHR|Fetch)$/.test(type)) return;
    const followsAnswer = startedAt - this.#answeredAt < REACTION_MS * 3;
    const isCaused = startedAt - lastInputAt < CAUSE_MS || followsAnswer;
    // A batch of writes repeats itself as a poll does, but without a pause.
    const isPoll = request.isLongPoll || (request.workUntil === 0 && !followsAnswer);
    if (isCaused && !request.isPagesOwn && !isPoll)
      this.#add({ key, method, url: url.split(/[?#]/)[0], sentAt: startedAt });
    else if (!isCaused && request.key && !this.#ownKeys.includes(request.key))
      this.#ownKeys = [...this.#ownKeys, request.key].slice(-MOST_KEPT);
  }

  /** It has to see an event before the request is taken off `inFlight`. */
  onEvent(event: CdpEvent, inFlight: Map<string, OpenRequest>): void {
    const { method, params, sessionId } = event;
    if (method === "Runtime.exceptionThrown") {
      const outcome = describeThrown(params.exceptionDetails).split("\n")[0]!.slice(0, 150);
      const places = placesOf(event).slice(0, MOST_PLACES);
      const key = `${outcome} ${places[0]?.line}`;
      this.forget([key]);
      this.#add({ key, outcome, stack: { sessionId, places } });
    } else if (method === "Network.requestWillBeSent" && params.redirectResponse) {
      this.#onOutcome(params.requestId, undefined, params.redirectResponse.status);
    } else if (method === "Network.responseReceived") {
      this.#onOutcome(params.requestId, inFlight.get(params.requestId), params.response.status);
    } else if (method === "Network.loadingFailed") {
      // A page that cancels a request means to.
      if (params.canceled) this.#onOutcome(params.requestId, undefined, "not waited for");
      else this.#onOutcome(params.requestId, inFlight.get(params.requestId), params.errorText);
    }
  }

  #onOutcome(key: string, request: OpenRequest | undefined, outcome: number | string): void {
    const write = this.#items.find((each) => each.key === key && each.outcome === undefined);
    if (write) {
      write.outcome = outcome;
      this.#answeredAt = Date.now();
    } else if (
      request &&
      /^(XHR|Fetch)$/.test(request.type ?? "") &&
      request.workUntil !== 0 &&
      !/^(HEAD|OPTIONS)$/.test(request.method) &&
      !(Number(outcome) < 400)
    ) {
      this.#add({ key, method: request.method, url: request.url.split(/[?#]/)[0], outcome });
    }
  }

  #add(news: News): void {
    this.#items = [...this.#items, news].slice(-MOST_KEPT);
  }
}
