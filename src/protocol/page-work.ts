// Tells the requests and messages that are part of a page's work from those that never end: polling, streams and beacons.
import { setLatest } from "../core/collections.ts";
import { asked, DEBOUNCE_MS, type Question, repeated, type Repetition } from "../core/shared/polling.ts";
import { headerOf } from "./headers.ts";
import type { CdpEvent, Protocol } from "./types.ts";

export interface OpenRequest {
  url: string;
  method: string;
  frameId?: string;
  loaderId: string;
  type?: string;
  startedAt: number;
  /** From when it no longer counts as work. */
  workUntil?: number;
  /** The same for requests that repeat one another. */
  key?: string;
  /** It followed input to its own document, and is no poll. */
  isPrompted?: boolean;
  /** It is a write that the page is known to send with no input, such as a heartbeat. */
  isPagesOwn?: boolean;
  isLongPoll?: boolean;
  hasResponse?: boolean;
  /** From when its body is taken to be one that the page does not read. Chrome never ends such a `no-store` fetch. */
  unreadFrom?: number;
}

/** A WebSocket or an event stream. */
interface Channel {
  /** When it was opened, or last carried a message. */
  activeAt: number;
  question?: Question;
}

/** How often each kind of request has been left unanswered. The tabs of a space share this. */
export type LongPolls = Map<string, number>;

export interface PageWorkState {
  lastInputAt: number;
  committedAt: number;
  lastPromptedAt: number;
  runs: [key: string, run: Repetition][];
  channels: [requestId: string, channel: Channel][];
  longPolls: [key: string, count: number][];
}

export const AWAITED_TYPES = /^(Document|XHR|Fetch|Script|Stylesheet)$/;
/** These change how a page looks, but hardly what it says. */
const BRIEFLY_AWAITED_TYPES = /^(Image|Font)$/;
export const STREAM_TYPES = /event-stream|ndjson|jsonl|json-seq|x-mixed-replace|grpc/;
const BRIEFLY_MS = 1000;
/** A request that follows input this closely is the answer to it, even if the page also polls with it. */
export const REACTION_MS = 100;
/** One that was this old at the last input is no longer what the page is about. */
const OUTDATED_MS = 3000;
/** A body that pauses for this long has all come. */
const UNREAD_MS = 400;
const MOST_REMEMBERED = 30;
/** A request that has had no answer for this long has outlasted the shortest of our waits. */
const OUTLASTING_MS = 1900;
const LONG_POLL_COUNT = 2;

/** A poller's address often holds the time or a cursor. */
function keyOf({ method, url }: OpenRequest, postData: string): string {
  const address = url.replace(/\?.*/, (query) => query.replace(/=[\w.-]*\d[\w.-]*/g, "="));
  // Remote procedure calls all have one address, and their bodies start alike.
  const body = postData.slice(0, 200).replace(/[\w+/=-]+/g, (word) => (/\d|.{40}/.test(word) ? "" : word));
  return `${method} ${address.slice(0, 200)} ${body.slice(0, 120)}`;
}

/** Each of a site's pages may poll under an id of its own. */
function kindOf(key: string): string {
  return key.replace(/(?<!\/)\/[^/?\s]*\d[^/?\s]*/g, "/*");
}

function hasOutlasted({ hasResponse, startedAt }: OpenRequest): boolean {
  return !hasResponse && Date.now() - startedAt > OUTLASTING_MS;
}

export class PageWork {
  longPolls: LongPolls;
  lastInputAt: number;
  #committedAt: number;
  /** When input last made the page send a request. Its result may come by another way, such as a socket. */
  lastPromptedAt: number;
  readonly #runs: Map<string, Repetition>;
  readonly #channels: Map<string, Channel>;
  #answeredAt = 0;
  #lastHeld: { key: string; endedAt: number } | undefined;

  constructor(state: Partial<PageWorkState> = {}) {
    this.lastInputAt = state.lastInputAt ?? 0;
    this.#committedAt = state.committedAt ?? 0;
    this.lastPromptedAt = state.lastPromptedAt ?? 0;
    this.#runs = new Map(state.runs);
    this.#channels = new Map(state.channels);
    this.longPolls = new Map(state.longPolls);
  }

  toJSON(): PageWorkState {
    return {
      lastInputAt: this.lastInputAt,
      committedAt: this.#committedAt,
      lastPromptedAt: this.lastPromptedAt,
      runs: [...this.#runs],
      channels: [...this.#channels],
      longPolls: [...this.longPolls],
    };
  }

  /** How long ago the page last got an answer that was no poll's. */
  get sinceAnswerMs(): number {
    return Date.now() - this.#answeredAt;
  }

  get channels(): Channel[] {
    return [...this.#channels.values()];
  }

  onInput(): void {
    this.lastInputAt = Date.now();
  }

  onNewDocument(): void {
    this.#committedAt = Date.now();
    this.#runs.clear();
    this.#channels.clear();
  }

  /** `others` are the requests that are open. */
  onRequest(request: OpenRequest, postData: string, others: Iterable<OpenRequest>): void {
    const { type = "", startedAt } = request;
    if (!AWAITED_TYPES.test(type)) request.workUntil = BRIEFLY_AWAITED_TYPES.test(type) ? startedAt + BRIEFLY_MS : 0;
    if (type !== "XHR" && type !== "Fetch") return;
    const key = keyOf(request, postData);
    const run = repeated(this.#runs.get(key), startedAt, this.lastInputAt);
    const sinceInputMs = startedAt - this.lastInputAt;
    setLatest(this.#runs, key, run, MOST_REMEMBERED);
    request.key = key;
    // One that was held for long, and is sent again as soon as it is answered, is a long poll.
    const isResent = this.#lastHeld?.key === key && startedAt - this.#lastHeld.endedAt < REACTION_MS * 3;
    const followsOn = isResent && this.lastInputAt < this.#lastHeld!.endedAt;
    const kind = kindOf(key);
    if (followsOn) setLatest(this.longPolls, kind, LONG_POLL_COUNT, MOST_REMEMBERED);
    const stillOpen = [...others].filter((each) => each.key && hasOutlasted(each) && kindOf(each.key) === kind);
    request.isLongPoll = (this.longPolls.get(kind) ?? 0) + stillOpen.length >= LONG_POLL_COUNT;
    if (request.isLongPoll || (run.isPolling && sinceInputMs > REACTION_MS)) request.workUntil = 0;
    else request.isPrompted = sinceInputMs < DEBOUNCE_MS && this.lastInputAt > this.#committedAt;
    if (request.isPrompted) this.lastPromptedAt = startedAt;
  }

  onResponse(request: OpenRequest, { mimeType, headers }: Protocol.Network.Response): void {
    request.hasResponse = true;
    if (!request.key) return;
    const isBounded = headerOf(headers, "content-length") !== undefined || /json$|html$/.test(mimeType);
    if (request.type === "Fetch" && isBounded && headerOf(headers, "cache-control")?.includes("no-store"))
      request.unreadFrom = Date.now() + BRIEFLY_MS;
    if (STREAM_TYPES.test(mimeType)) request.workUntil = 0;
    else if (!isBounded) request.workUntil ??= Date.now() + BRIEFLY_MS;
  }

  onData(request: OpenRequest): void {
    request.unreadFrom &&= Date.now() + UNREAD_MS;
  }

  /** The request has been answered, has failed or has been abandoned. */
  onEnd(request: OpenRequest): void {
    const { key, startedAt, hasResponse } = request;
    if (!key) return;
    if (request.workUntil !== 0) this.#answeredAt = Date.now();
    const kind = kindOf(key);
    if (hasOutlasted(request)) setLatest(this.longPolls, kind, (this.longPolls.get(kind) ?? 0) + 1, MOST_REMEMBERED);
    // It may only have been slow. A long poll shows itself again by being sent anew.
    if (hasResponse) this.longPolls.delete(kind);
    const wasHeld = request.isLongPoll || Date.now() - startedAt > OUTLASTING_MS;
    if (hasResponse && wasHeld) this.#lastHeld = { key, endedAt: Date.now() };
  }

  /** Takes in the events of sockets and event streams. */
  onChannelEvent({ method, params }: CdpEvent): void {
    const activeAt = Date.now();
    switch (method) {
      case "Network.requestWillBeSent":
      case "Network.webSocketCreated":
      case "Network.webSocketFrameReceived":
      case "Network.eventSourceMessageReceived":
        return void setLatest(this.#channels, params.requestId, { activeAt }, MOST_REMEMBERED);
      case "Network.webSocketFrameSent": {
        const question = asked(this.#channels.get(params.requestId)?.question, activeAt, this.lastInputAt);
        return void setLatest(this.#channels, params.requestId, { activeAt, question }, MOST_REMEMBERED);
      }
      case "Network.webSocketClosed":
      case "Network.loadingFailed":
      case "Network.loadingFinished":
        this.#channels.delete(params.requestId);
    }
  }

  isWork({ workUntil = Infinity, unreadFrom = Infinity, startedAt, type }: OpenRequest): boolean {
    return (
      Date.now() < Math.min(workUntil, unreadFrom) &&
      (type === "Document" || startedAt > this.lastInputAt - OUTDATED_MS)
    );
  }
}
