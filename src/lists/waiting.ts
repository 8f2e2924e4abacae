// Asks the tracker of the page's work whether a list may yet get more, and whether a request for more has failed.
import { ignore } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { ListState, PlaceholderKind } from "../injected/on-demand/lists/scan.ts";
import { AWAITED_TYPES, type OpenRequest, REACTION_MS, STREAM_TYPES } from "../protocol/page-work.ts";
import { type Exchange, type NetworkEventName, shortAddress } from "../tab/network.ts";
import { SETTLE_TIMEOUT_MS } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import type { World } from "../tab/world.ts";
import type { Item } from "./items.ts";

/** How long a list gets where nothing tells whether it is loading. */
export const QUIET_MS = 1500;
/** How long a spinner, a placeholder or the request of the script's last input may hold a list up. */
const LOADING_MS = 10_000;
/** A request for more that takes longer has failed. */
const ANSWER_MS = 30_000;
/** How long a timer or a request that has nothing to do with our scrolling may hold up a page, such as a debounce. */
export const BACKGROUND_MS = 2000;
/** How long a timer, a socket or a worker may take to answer our scrolling. */
const REACTION_LIMIT_MS = 5000;
/** Some lists look at their scroll position this often, instead of listening. */
const POSITION_POLL_MS = 1000;

/** An empty body, or JSON with an empty list or an empty piece of HTML. */
const NO_ROWS = /^\s*$|\[\s*\]|"html"\s*:\s*""/;
const ROWS = /\[\s*\{/;
/** An answer with the status 200 may tell of a failure all the same, as GraphQL's do. */
const ERROR = /"errors?"\s*:\s*("[^"]|\{\s*"|true|\[\s*[{"])|^\s*\{\s*"(success|ok)"\s*:\s*false/;
const HAS_MORE = /"has_?(?:more|next)\w*"\s*:\s*(true|false)/gi;

/** The same for all pages of one source. */
function sourceOf({ method, url }: { method: string; url: string }): string {
  return `${method} ${url.replace(/\?.*/, "").replace(/(?<!\/)\/[^/]*\d[^/]*/g, "/*")}`;
}

function describeRequest({ method, url }: { method: string; url: string }): string {
  return `${method} ${shortAddress(url)}`;
}

function outcomeOf({ response, end, chain, request }: Exchange): string | undefined {
  if (response && response.status >= 400) return `gave ${response.status}`;
  if (end?.failure && end.failure !== "net::ERR_ABORTED") return `gave ${end.failure}`;
  const [first] = chain.hops as [Exchange];
  const isDiverted = sourceOf(first.request).replace(/\/$/, "") !== sourceOf(request).replace(/\/$/, "");
  return isDiverted && response?.mimeType === "text/html" ? `led to ${describeRequest(request)}` : undefined;
}

export class ListWork implements Disposable {
  readonly #progress: Progress;
  readonly #tab: Tab;
  readonly #listening = new DisposableStack();
  /** The sources whose answers have been followed by more rows. */
  readonly #rowSources = new Set<string>();
  /** Those that have failed, and rows came all the same. */
  readonly #otherSources = new Set<string>();
  /** The failed requests that have not been sent again with success, by their address and body. */
  readonly #failures = new Map<string, { source: string; text: string; isSuspect: boolean }>();
  readonly #startedAt = Date.now();
  #pageStartedAt = Date.now();
  #lastAnswer: { source: string; time: number; exchange?: Exchange } = { source: "", time: 0 };
  #firstMoveAt: number | undefined;
  #lastMoveAt = 0;
  #grownAt = Date.now();
  #socketSentAt = 0;
  #isClicking = false;

  constructor(progress: Progress, tab: Tab) {
    this.#progress = progress;
    this.#tab = tab;
    this.#listening.use(tab.network.events.listen(({ name, exchange }) => this.#onExchange(name, exchange)));
    this.#listening.use(
      tab.events.listen(({ method }) => {
        if (method === "Network.webSocketFrameSent" && Date.now() - this.#lastMoveAt < QUIET_MS)
          this.#socketSentAt = Date.now();
      }),
    );
  }

  [Symbol.dispose](): void {
    this.#listening.dispose();
  }

  /** The list has been scrolled, or its control for more has been clicked. */
  onMove(isClick = false): void {
    this.#tab.model.work.onInput();
    this.#lastMoveAt = Date.now();
    this.#firstMoveAt ??= this.#lastMoveAt;
    this.#isClicking = isClick;
  }

  /** The list has got longer. */
  onGrowth(): void {
    this.#grownAt = Date.now();
    this.#socketSentAt = 0;
    if (Date.now() - this.#lastAnswer.time < QUIET_MS) this.#rowSources.add(this.#lastAnswer.source);
    for (const { source } of this.#failures.values()) this.#otherSources.add(source);
  }

  /** A click has brought other rows. If they are few and its request has failed, they may only tell of that. */
  onClickAnswered(areFewer: boolean): void {
    const hasAnswer = this.#lastAnswer.time > this.#lastMoveAt;
    if (hasAnswer || !areFewer) this.onGrowth();
    this.#pageStartedAt = Date.now();
    this.#firstMoveAt = undefined;
  }

  get isRequesting(): boolean {
    return this.#tab.model.inFlight
      .values()
      .some((request) => Date.now() - request.startedAt < this.#patience(request));
  }

  /** The request for more that has failed, or has had no answer. */
  get failure(): string | undefined {
    const failed = this.#failures
      .values()
      .find(({ isSuspect, source }) => this.#rowSources.has(source) || (isSuspect && !this.#otherSources.has(source)));
    const hung = this.#tab.model.inFlight
      .values()
      .find((request) => this.#patience(request) === ANSWER_MS && Date.now() - request.startedAt >= ANSWER_MS);
    return failed?.text ?? (hung && `${describeRequest(hung)} got no answer in ${ANSWER_MS / 1000} s`);
  }

  /** What the server's last answer to the list says: that it has no more rows, that it has, or that it failed. */
  async lastAnswerSays(): Promise<"none" | "more" | "error" | undefined> {
    const { time, exchange, source } = this.#lastAnswer;
    if (!exchange) return undefined;
    const reading = this.#tab.send("Network.getResponseBody", { requestId: exchange.id }, exchange.sessionId);
    const reply = await this.#progress.race(reading.catch(ignore));
    const broughtNothing = time > this.#grownAt;
    if (!reply) return broughtNothing && exchange.receivedBytes <= "[]".length ? "none" : undefined;
    const body = reply.base64Encoded ? atob(reply.body) : reply.body;
    const isForRows = this.#rowSources.has(source) || this.#rowSources.size === 0;
    if (broughtNothing && ERROR.test(body)) return isForRows ? "error" : undefined;
    if (broughtNothing && NO_ROWS.test(body) && !ROWS.test(body)) return "none";
    // With several such flags, some are those of lists within the rows.
    const flags = [...body.matchAll(HAS_MORE)].map(([, flag]) => flag);
    if (!this.#rowSources.has(source) || flags.length !== 1) return undefined;
    return flags[0] === "true" ? "more" : "none";
  }

  /** Whether something is under way that may bring rows. */
  async isPending({ world, list }: { world: World; list?: ListState }): Promise<boolean> {
    const now = Date.now();
    const quietMs = now - Math.max(this.#grownAt, this.#lastMoveAt);
    const { work, mainFrame } = this.#tab.model;
    if (list?.isBusy || mainFrame.requestedUrl || (list?.showsSpinner && quietMs < LOADING_MS)) return true;
    // A page that polls may have a request open at every moment.
    const isNetworkBusy = (): boolean =>
      (this.isRequesting || Date.now() - this.#lastAnswer.time < REACTION_MS) && quietMs < ANSWER_MS + QUIET_MS;
    const awaitsSocket =
      now - this.#socketSentAt < QUIET_MS ||
      work.channels.some(({ question }) => question && question.askedAt > (this.#firstMoveAt ?? now));
    if (isNetworkBusy() || (awaitsSocket && quietMs < REACTION_LIMIT_MS)) return true;
    const hasMoved = this.#firstMoveAt !== undefined;
    const slow = await world.call("slowWork", {
      timersMs: this.#startedAt + BACKGROUND_MS - now,
      newTimers: hasMoved
        ? { sinceMs: now - this.#firstMoveAt! + REACTION_MS, dueMs: REACTION_LIMIT_MS - quietMs }
        : undefined,
      repeating: hasMoved ? { sinceMs: now - this.#lastMoveAt, dueMs: POSITION_POLL_MS } : undefined,
      answerMs: hasMoved && quietMs < REACTION_LIMIT_MS ? now - this.#firstMoveAt! + REACTION_MS : 0,
    });
    this.#progress.throwIfAborted();
    return (slow === undefined ? hasMoved && quietMs < QUIET_MS : slow !== null) || isNetworkBusy();
  }

  #isForRows(request: OpenRequest): boolean {
    return request.isPrompted === true || this.#rowSources.has(sourceOf(request));
  }

  /** How long an open request is waited for. */
  #patience(request: OpenRequest): number {
    const { type = "", isLongPoll, hasResponse, startedAt, workUntil, unreadFrom = Infinity } = request;
    const isRowSource = this.#rowSources.has(sourceOf(request));
    const isUnread = Date.now() > unreadFrom + (request.isPrompted ? REACTION_LIMIT_MS : 0);
    if (!AWAITED_TYPES.test(type) || ((isLongPoll || isUnread) && !isRowSource)) return 0;
    // The page may never read the body, and a poll may be the request for more all the same.
    if (workUntil !== undefined && !isRowSource) return startedAt > this.#pageStartedAt ? QUIET_MS : 0;
    if (this.#isForRows(request) && hasResponse) return LOADING_MS;
    if (this.#isForRows(request) && startedAt >= this.#pageStartedAt) return ANSWER_MS;
    if (this.#pageStartedAt > this.#startedAt + 1) return BACKGROUND_MS;
    return request.isPrompted ? LOADING_MS : SETTLE_TIMEOUT_MS;
  }

  #onExchange(name: NetworkEventName, exchange: Exchange): void {
    const { id, type, chain, response } = exchange;
    const open = this.#tab.model.inFlight.get(id);
    if (name === "request" || !open || !this.#isForRows(open) || (type !== "XHR" && type !== "Fetch")) return;
    const { request } = chain.hops[0]!;
    const source = sourceOf(request);
    const key = `${request.url} ${request.postData}`.replace(/\b\d{13}\b/g, "");
    const outcome = outcomeOf(exchange);
    if (outcome) {
      // A report to another site, which a blocker or the allow-list stops, says nothing of the list.
      const isOwn = URL.parse(request.url)?.origin === URL.parse(this.#tab.url)?.origin;
      const isSuspect = this.#isClicking || isOwn || (response !== undefined && request.method === "GET");
      this.#failures.set(key, { source, text: `${describeRequest(request)} ${outcome}`, isSuspect });
    } else if (name === "requestfinished" && !STREAM_TYPES.test(response?.mimeType ?? "")) {
      if ((response?.status ?? 0) < 300) this.#failures.delete(key);
      this.#lastAnswer = { source, time: Date.now(), exchange };
    }
  }
}

type Sign = PlaceholderKind | "duplicateRows";

/** A virtualised list forgets a row that is scrolled past, so its placeholder has to be filled in before that. */
export class Placeholders {
  readonly #work: ListWork;
  /** The kinds of placeholder that never got filled in. In this list they are real items. */
  readonly #lasting = new Set<Sign>();
  #wait: { since: number; activeAt: number; quietLooks: number } | undefined;

  constructor(work: ListWork) {
    this.#work = work;
  }

  /** The items of a look that can be taken in, or nothing if it is too early. */
  async ready<R>(all: Item<R>[], world: World, list: ListState): Promise<Item<R>[] | undefined> {
    const { offset, window, end, isAbsolutelyPositioned } = list;
    // Some lists empty the rows that have been scrolled past.
    const items = all.filter(({ placeholder, place }) => !placeholder || !place || place.along + place.size > offset);
    const signOf = ({ placeholder, place }: Item<R>): Sign[] =>
      placeholder && place && !this.#lasting.has(placeholder) ? [placeholder] : [];
    // One that is still out of view may load only when it is reached.
    const cut = items.findIndex(
      (item) => signOf(item).length > 0 && offset < end - 1 && item.place!.along >= offset + window,
    );
    const near = cut === -1 ? items : items.slice(0, cut);
    const signs = near.flatMap(signOf);
    // Identical rows during a load are placeholders, whatever their language.
    const hasDuplicateRows =
      isAbsolutelyPositioned && new Set(near.map(({ fingerprint }) => fingerprint)).size < near.length;
    if (hasDuplicateRows && this.#work.isRequesting && !this.#lasting.has("duplicateRows")) signs.push("duplicateRows");
    if (signs.length > 0) {
      const now = Date.now();
      const wait = (this.#wait ??= { since: now, activeAt: now, quietLooks: 0 });
      const isPending = await this.#work.isPending({ world });
      wait.quietLooks = isPending ? 0 : wait.quietLooks + 1;
      if (isPending) wait.activeAt = now;
      const isPlainBlank = !isAbsolutelyPositioned && signs.every((sign) => sign === "blank");
      const isOver = isPlainBlank ? wait.quietLooks > 1 : now - wait.activeAt >= QUIET_MS;
      if (!isOver && now - wait.since < LOADING_MS) return undefined;
      if (now - wait.since >= QUIET_MS) for (const sign of signs) this.#lasting.add(sign);
    }
    this.#wait = undefined;
    return near;
  }
}
