import { type PageSignal, SIGNAL_BINDING } from "../core/shared/page-signal.ts";
import { ISOLATED_WORLD } from "./messages.ts";
import { PageNews, type PageNewsState, WRITES } from "./page-news.ts";
import { effectiveMethod } from "./reads.ts";
import { type OpenRequest, PageWork, type PageWorkState } from "./page-work.ts";
import type { CdpEvent, Protocol } from "./types.ts";

export type WorldName = "main" | "isolated";

/** A JavaScript context. `id` repeats across processes; `uniqueId` never does. */
export interface ContextState {
  id: number;
  uniqueId: string;
  sessionId: string;
}

export interface FrameState {
  id: string;
  parentId?: string;
  sessionId: string;
  url: string;
  name: string;
  loaderId: string;
  /** Counts commits, same-document ones too. */
  navigations: number;
  /** The lifecycle events that the document `loaderId` has had. */
  lifecycle: { loaderId: string; reached: string[] };
  /** When its document arrived. */
  committedAt?: number;
  /** A URL that the page has asked for and not yet reached or given up on. */
  requestedUrl?: string;
  /** What an error page stands in for. */
  unreachableUrl?: string;
  main?: ContextState;
  isolated?: ContextState;
}

/** A dedicated worker. */
export interface WorkerState {
  sessionId: string;
  url: string;
  context?: ContextState;
  /** Its script has run to its end. */
  hasRun?: boolean;
}

export interface Alert {
  text: string;
  time: number;
}

export interface TabModelState {
  mainFrameId: string;
  frames: FrameState[];
  workers?: WorkerState[];
  inFlight: [string, OpenRequest][];
  quietSince: number;
  hasBeenIdle: boolean;
  work?: PageWorkState;
  alerts?: Alert[];
  news?: PageNewsState;
}

export const NETWORK_IDLE_MS = 500;
const MOST_ALERTS = 10;

export function isFavicon(url: string): boolean {
  return url.endsWith("/favicon.ico");
}

/** A CORS preflight is sent by the browser, and does not count as a request of the page. */
export function isPreflight({ type, initiator }: Protocol.Network.RequestWillBeSentEvent): boolean {
  return type === "Preflight" || (initiator as Protocol.Network.Initiator | undefined)?.type === "preflight";
}

/** A tab's frames, contexts and open requests. The keeper and each script keep a copy, fed by the same events. */
export class TabModel {
  readonly frames: Map<string, FrameState>;
  /** By the id of its session. */
  readonly workers: Map<string, WorkerState>;
  readonly inFlight: Map<string, OpenRequest>;
  readonly mainFrame: FrameState;
  readonly work: PageWork;
  readonly news: PageNews;
  /** The alerts and toasts that no look has told of. */
  alerts: Alert[];
  #quietSince: number;
  #hasBeenIdle: boolean;

  constructor(state: TabModelState) {
    this.frames = new Map(state.frames.map((frame) => [frame.id, frame]));
    this.workers = new Map(state.workers?.map((worker) => [worker.sessionId, worker]));
    this.inFlight = new Map(state.inFlight);
    this.mainFrame = this.frames.get(state.mainFrameId)!;
    this.work = new PageWork(state.work);
    this.alerts = state.alerts ?? [];
    this.news = new PageNews(state.news);
    this.#quietSince = state.quietSince;
    this.#hasBeenIdle = state.hasBeenIdle;
  }

  /** A tab's target id is the id of its main frame. */
  static blank(targetId: string, sessionId: string, url = "about:blank"): TabModel {
    const frames = [{ ...newFrame(targetId, sessionId), url }];
    return new TabModel({ mainFrameId: targetId, frames, inFlight: [], quietSince: Date.now(), hasBeenIdle: false });
  }

  toJSON(): TabModelState {
    return {
      mainFrameId: this.mainFrame.id,
      frames: [...this.frames.values()],
      workers: [...this.workers.values()],
      inFlight: [...this.inFlight],
      quietSince: this.#quietSince,
      hasBeenIdle: this.#hasBeenIdle,
      work: this.work.toJSON(),
      alerts: this.alerts,
      news: this.news.toJSON(),
    };
  }

  get lastRequestEndedAt(): number {
    return this.#quietSince;
  }

  get quietForMs(): number {
    return this.inFlight.size > 0 ? 0 : Date.now() - this.#quietSince;
  }

  /** Like `load`, this is a state that a document reaches once. */
  get hasBeenIdle(): boolean {
    return (this.#hasBeenIdle ||= this.quietForMs >= NETWORK_IDLE_MS);
  }

  /** Drops the alerts with these texts and the news with these keys, which a look has told of. */
  forgetTold(told: string[]): void {
    this.alerts = this.alerts.filter(({ text }) => !told.includes(text));
    this.news.forget(told);
  }

  children(frameId: string): FrameState[] {
    return [...this.frames.values()].filter((frame) => frame.parentId === frameId);
  }

  apply(event: CdpEvent): void {
    const { method, params, sessionId = "" } = event;
    this.news.onEvent(event, this.inFlight);
    switch (method) {
      case "Ego.frameTree":
        return this.#addTree(params, sessionId);
      case "Page.frameAttached":
        this.#frame(params.frameId, sessionId).parentId = params.parentFrameId;
        return;
      case "Page.frameDetached":
        // A swap moves the frame to another process, whose events may have come already.
        if (params.reason === "remove") return this.#remove(params.frameId);
        return this.#removeChildren(params.frameId, sessionId);
      case "Page.frameNavigated": {
        const frame = this.#commit(params.frame, sessionId);
        // Such a page has loaded before, and has no lifecycle events again.
        if (params.type === "BackForwardCacheRestore")
          frame.lifecycle = { loaderId: frame.loaderId, reached: ["DOMContentLoaded", "load"] };
        return;
      }
      case "Page.documentOpened":
        for (const [id, { frameId }] of this.inFlight) if (frameId === params.frame.id) this.#endRequest(id);
        return this.#resetIdle();
      case "Page.navigatedWithinDocument": {
        const frame = this.#frame(params.frameId, sessionId);
        frame.url = params.url;
        frame.navigations++;
        if (frame.requestedUrl === params.url) frame.requestedUrl = undefined;
        return;
      }
      case "Page.frameRequestedNavigation":
        if (params.disposition === "currentTab" && /^(https?|file|blob|about):/.test(params.url)) {
          this.#frame(params.frameId, sessionId).requestedUrl = params.url;
        }
        return;
      case "Page.frameStoppedLoading":
      case "Page.downloadWillBegin":
        return this.#giveUpNavigation(params.frameId);
      case "Page.lifecycleEvent": {
        const frame = this.#frame(params.frameId, sessionId);
        if (frame.lifecycle.loaderId !== params.loaderId) frame.lifecycle = { loaderId: params.loaderId, reached: [] };
        if (!frame.lifecycle.reached.includes(params.name)) frame.lifecycle.reached.push(params.name);
        return;
      }
      case "Runtime.executionContextCreated":
        return this.#addContext(params.context, sessionId);
      case "Runtime.executionContextDestroyed":
        return this.#dropContexts((context) => context.uniqueId === params.executionContextUniqueId);
      case "Ego.worker":
        return void this.workers.set(sessionId, { sessionId, ...params });
      case "Inspector.workerScriptLoaded":
        if (this.workers.has(sessionId)) this.workers.get(sessionId)!.hasRun = true;
        return;
      case "Runtime.executionContextsCleared":
      case "Ego.sessionClosed":
        this.workers.delete(sessionId);
        return this.#dropContexts((context) => context.sessionId === sessionId);
      case "Network.requestWillBeSent": {
        const { request, frameId, loaderId, type } = params;
        if (type === "EventSource") return this.work.onChannelEvent(event);
        // A worker's script has no loader, and its end is reported to the worker alone.
        if (!loaderId || isFavicon(request.url) || request.url.startsWith("data:") || isPreflight(params)) return;
        this.#hasBeenIdle = this.hasBeenIdle;
        const open = {
          url: request.url.slice(0, 300),
          method: request.method,
          frameId,
          loaderId,
          type,
          startedAt: Date.now(),
        };
        this.inFlight.set(params.requestId, open);
        this.work.onRequest(open, request.postData ?? "", this.inFlight.values());
        return this.news.onRequest(params.requestId, open, this.work, WRITES.test(effectiveMethod(request)));
      }
      case "Runtime.bindingCalled": {
        if (params.name !== SIGNAL_BINDING || !params.payload.startsWith('{"alert"')) return;
        const { text, replaces } = (JSON.parse(params.payload) as PageSignal).alert!;
        const others = this.alerts.filter((each) => each.text !== text && each.text !== replaces);
        this.alerts = [...others, ...(text ? [{ text, time: Date.now() }] : [])].slice(-MOST_ALERTS);
        return;
      }
      case "Network.responseReceived": {
        const request = this.inFlight.get(params.requestId);
        return request && this.work.onResponse(request, params.response);
      }
      case "Network.dataReceived": {
        const request = this.inFlight.get(params.requestId);
        return request && this.work.onData(request);
      }
      case "Network.webSocketCreated":
      case "Network.webSocketClosed":
      case "Network.webSocketFrameSent":
      case "Network.webSocketFrameReceived":
      case "Network.eventSourceMessageReceived":
        return this.work.onChannelEvent(event);
      case "Network.loadingFailed": {
        this.work.onChannelEvent(event);
        const request = this.inFlight.get(params.requestId);
        this.#endRequest(params.requestId);
        if (params.type === "Document" && params.canceled && request?.frameId) {
          if (this.frames.get(request.frameId)?.requestedUrl?.startsWith(request.url)) {
            this.#giveUpNavigation(request.frameId);
          }
        }
        return;
      }
      case "Network.loadingFinished":
        this.work.onChannelEvent(event);
        return this.#endRequest(params.requestId);
    }
  }

  #frame(id: string, sessionId: string): FrameState {
    return this.frames.getOrInsertComputed(id, () => newFrame(id, sessionId));
  }

  #describe(described: Protocol.Page.Frame, sessionId: string): FrameState {
    const frame = this.#frame(described.id, sessionId);
    const url = described.url + (described.urlFragment ?? "");
    frame.parentId = described.parentId ?? frame.parentId;
    frame.sessionId = sessionId;
    frame.url = url === ":" || url === "" ? "about:blank" : url;
    frame.name = described.name ?? "";
    frame.loaderId = described.loaderId;
    frame.unreachableUrl = described.unreachableUrl;
    return frame;
  }

  #addTree({ frame, childFrames = [] }: Protocol.Page.FrameTree, sessionId: string): void {
    this.#describe(frame, sessionId);
    for (const child of childFrames) this.#addTree(child, sessionId);
  }

  #commit(described: Protocol.Page.Frame, sessionId: string): FrameState {
    const frame = this.#describe(described, sessionId);
    frame.navigations++;
    frame.committedAt = Date.now();
    frame.requestedUrl = undefined;
    this.#removeChildren(frame.id);
    for (const [id, request] of this.inFlight) {
      if (request.frameId === frame.id && request.loaderId !== frame.loaderId) this.#endRequest(id);
    }
    if (frame !== this.mainFrame) return frame;
    this.#resetIdle();
    this.work.onNewDocument();
    return frame;
  }

  #resetIdle(): void {
    this.#hasBeenIdle = false;
    this.#quietSince = Date.now();
  }

  #giveUpNavigation(frameId: string): void {
    const frame = this.frames.get(frameId);
    if (frame) frame.requestedUrl = undefined;
  }

  #remove(frameId: string): void {
    this.#removeChildren(frameId);
    this.frames.delete(frameId);
    for (const [id, request] of this.inFlight) if (request.frameId === frameId) this.#endRequest(id);
  }

  #removeChildren(frameId: string, onlyOfSession?: string): void {
    for (const child of this.children(frameId)) {
      if (onlyOfSession === undefined || child.sessionId === onlyOfSession) this.#remove(child.id);
    }
  }

  #addContext({ id, uniqueId, name, auxData }: Protocol.Runtime.ExecutionContextDescription, sessionId: string): void {
    const { frameId, isDefault } = (auxData ?? {}) as { frameId?: string; isDefault?: boolean };
    const worker = this.workers.get(sessionId);
    if (worker) worker.context = { id, uniqueId, sessionId };
    if (!frameId || !(isDefault || name === ISOLATED_WORLD)) return;
    const frame = this.#frame(frameId, sessionId);
    frame.sessionId = sessionId;
    frame[isDefault ? "main" : "isolated"] = { id, uniqueId, sessionId };
  }

  #dropContexts(isGone: (context: ContextState) => boolean): void {
    for (const frame of this.frames.values()) {
      for (const world of ["main", "isolated"] as const) if (frame[world] && isGone(frame[world])) delete frame[world];
    }
  }

  #endRequest(requestId: string): void {
    const request = this.inFlight.get(requestId);
    if (!request) return;
    this.inFlight.delete(requestId);
    this.#quietSince = Date.now();
    this.work.onEnd(request);
  }
}

function newFrame(id: string, sessionId: string): FrameState {
  return { id, sessionId, url: "", name: "", loaderId: "", navigations: 0, lifecycle: { loaderId: "", reached: [] } };
}
