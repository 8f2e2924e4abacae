// Turns what happens in a tab into Playwright's events.
import { isLocalSite } from "../../core/addresses.ts";
import { ignore } from "../../core/errors.ts";
import { checkOptions, WAIT_RULES } from "../../core/options.ts";
import { Progress, type WaitOptions } from "../../core/progress.ts";
import { disposable } from "../../core/signal.ts";
import { type UrlPattern, urlMatcher, describePattern } from "../../core/url-match.ts";
import { placesOf } from "../../protocol/stacks.ts";
import { type CdpEvent, command } from "../../protocol/types.ts";
import { attendDialogs } from "../../session/dialog-listeners.ts";
import { describeLatestRequests } from "../../session/journal.ts";
import type { EventSource, Listener, Listeners } from "../../session/listeners.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { Handle } from "../../tab/handle.ts";
import type { Tab } from "../../tab/tab.ts";
import { create } from "../factory.ts";
import { Request } from "../network/request.ts";
import type { Response } from "../network/response.ts";
import { WebSocket } from "../network/web-socket.ts";
import { type ConsoleMessage, consoleMessageOf, pageErrorOf } from "./console-message.ts";
import { Dialog } from "./dialog.ts";
import { Download } from "./download.ts";
import { FileChooser } from "./file-chooser.ts";
import type { Frame } from "./frame.ts";
import type { Page } from "./page.ts";
import { Worker } from "./worker.ts";

interface SharedEvents {
  console: ConsoleMessage;
  dialog: Dialog;
  dialogclosed: Dialog;
  download: Download;
  frameattached: Frame;
  framedetached: Frame;
  framenavigated: Frame;
  request: Request;
  requestfailed: Request;
  requestfinished: Request;
  response: Response;
}

export interface PageEvents extends SharedEvents {
  close: Page;
  crash: Page;
  domcontentloaded: Page;
  filechooser: FileChooser;
  load: Page;
  pageerror: Error;
  popup: Page;
  websocket: WebSocket;
  worker: Worker;
}

export interface ContextEvents extends SharedEvents {
  page: Page;
  pageclose: Page;
  pageload: Page;
  weberror: { page(): Page; error(): Error };
}

const NETWORK_EVENTS = ["request", "response", "requestfinished", "requestfailed"];
const SHARED_EVENTS = [
  ...NETWORK_EVENTS,
  "console",
  "dialog",
  "dialogclosed",
  "download",
  "frameattached",
  "framedetached",
  "framenavigated",
];
export const PAGE_EVENTS = [
  ...SHARED_EVENTS,
  "close",
  "crash",
  "domcontentloaded",
  "filechooser",
  "load",
  "pageerror",
  "popup",
  "websocket",
  "worker",
];
export const CONTEXT_EVENTS = [...SHARED_EVENTS, "page", "pageclose", "pageload", "weberror"];

async function fileChooserOf(
  tabs: TabSet,
  tab: Tab,
  { params }: CdpEvent<"Page.fileChooserOpened">,
): Promise<FileChooser | undefined> {
  // A chooser that no input element opened, as with showDirectoryPicker(), cannot be given files.
  if (params.backendNodeId === undefined) return undefined;
  const world = await tab.frame(params.frameId).world(new Progress("filechooser", 0), "main");
  // This kind of handle keeps alive an input that is not in the page.
  const input = Handle.ofValue(world, await world.resolveNode(params.backendNodeId));
  return new FileChooser(create.page(tabs), create.element(tabs, input), params.mode === "selectMultiple");
}

/** The value of the event `name`, if this is one. */
function translate(name: string, event: CdpEvent, tabs: TabSet, tab: Tab): unknown {
  const { method, params } = event;
  const isTop = event.sessionId === tab.sessionId;
  switch (name) {
    case "console":
      return consoleMessageOf(tabs, tab, event);
    case "close":
    case "pageclose":
      return method === "Ego.tabClosed" && create.page(tabs);
    case "crash":
      return method === "Ego.tabCrashed" && create.page(tabs);
    case "load":
    case "pageload":
      return method === "Page.loadEventFired" && isTop && create.page(tabs);
    case "domcontentloaded":
      return method === "Page.domContentEventFired" && isTop && create.page(tabs);
    case "dialog":
      return method === "Ego.dialog" && params.dialog?.attended && Dialog.of(tabs, tab, params.dialog);
    case "download":
      return method === "Ego.download" && !params.outcome && Download.of(tabs, tab, params);
    case "framenavigated":
      if (method === "Page.frameNavigated") return create.frame(tabs, tab.frame(params.frame.id));
      return method === "Page.navigatedWithinDocument" && create.frame(tabs, tab.frame(params.frameId));
    case "worker":
      return method === "Ego.worker" && Worker.of(tabs, tab, tab.model.workers.get(event.sessionId!)!);
    case "websocket":
      return method === "Network.webSocketCreated" && new WebSocket(tabs, tab, params);
  }
  return undefined;
}

/** A frame that changes process is told of again, and one whose parent navigates is not told of at all. */
function watchFrames(name: string, page: () => TabSet, tab: Tab, emit: (value: unknown) => void): Disposable {
  const childFrames = (): Set<ReturnType<Tab["frame"]>> => new Set(tab.frames().slice(1));
  let known = childFrames();
  return tab.events.listen(({ method }) => {
    if (!/^Page\.frame(Attached|Detached|Navigated)$/.test(method)) return;
    const before = known;
    const now = (known = childFrames());
    for (const frame of name === "frameattached" ? now.difference(before) : before.difference(now))
      emit(create.frame(page(), frame));
  });
}

/** An error of one's own app is told once its stack has followed the source maps. */
function watchErrors(tab: Tab, emit: (error: Error) => void): Disposable {
  let isListening = true;
  const listening = tab.events.listen((event) => {
    if (event.method !== "Runtime.exceptionThrown") return;
    const mayHaveMap = isLocalSite(tab.url) && placesOf(event).some(({ url }) => url !== tab.url);
    if (!mayHaveMap && !tab.lateEvents) return emit(pageErrorOf(event)!);
    const following = import("../../tab/source-maps.ts").then(({ SourcePlaces }) =>
      SourcePlaces.ofEvents(tab, [event]),
    );
    const telling = Promise.all([following, tab.lateEvents]).then(([sources]) => {
      if (tab.lateEvents === telling) tab.lateEvents = undefined;
      if (isListening) emit(pageErrorOf(event, sources)!);
    });
    tab.lateEvents = telling;
  });
  return disposable(() => {
    isListening = false;
    listening[Symbol.dispose]();
  });
}

function watchTab(name: string, tabs: TabSet, tab: Tab, emit: (value: unknown) => void): Disposable {
  const page = (): TabSet => tabs.pageOf(tab);
  if (name === "frameattached" || name === "framedetached") return watchFrames(name, page, tab, emit);
  if (name === "pageerror") return watchErrors(tab, emit);
  if (name === "weberror")
    return watchErrors(tab, (error) => emit({ page: () => create.page(page()), error: () => error }));
  if (NETWORK_EVENTS.includes(name)) {
    return tab.network.events.listen(({ name: happened, exchange }) => {
      if (happened !== name) return;
      const request = Request.of(page(), tab, exchange);
      emit(name === "response" ? request.existingResponse() : request);
    });
  }
  let lastDialog = tab.dialog;
  return tab.events.listen((event) => {
    if (name === "filechooser" && event.method === "Page.fileChooserOpened")
      return void fileChooserOf(page(), tab, event).then((chooser) => chooser && emit(chooser), ignore);
    if (name === "dialogclosed" && event.method === "Ego.dialog") {
      if (lastDialog && !tab.dialog) emit(Dialog.of(page(), tab, lastDialog));
      lastDialog = tab.dialog;
    }
    const value = translate(name, event, page(), tab);
    if (value) emit(value);
  });
}

export function eventSource(tabs: TabSet): EventSource {
  const { session } = tabs;
  const isPopup = ({ openerId }: Tab): boolean => openerId !== undefined && openerId === tabs.tab?.id;
  return (name, emit, isWait) => {
    if (name === "popup" || name === "page") {
      return session.tabOpened.listen((tab) => {
        const isOurs = tabs.kind === "page" ? isPopup(tab) : tab.spaceId === tabs.spaceId;
        if (isOurs) emit(create.page(tabs.fixedTo(tab)));
      });
    }
    const feeds = new DisposableStack();
    feeds.use(tabs.followTabs((tab) => watchTab(name, tabs, tab, emit)));
    // What a popup downloads is mostly what the click in its opener was for.
    if (name === "download" && tabs.kind === "page")
      feeds.use(
        session.connection.events.listen(({ method, params, tabId }) => {
          if (method !== "Ego.download" || params.outcome) return;
          const popup = session.tabs.get(tabId ?? "");
          if (popup && isPopup(popup)) emit(Download.of(tabs.fixedTo(popup), popup, params));
        }),
      );
    if (name === "filechooser")
      void tabs.keep({ key: name, commands: [command("Page.setInterceptFileChooserDialog", { enabled: true })] });
    if (name === "dialog") feeds.use(attendDialogs(tabs, !isWait));
    return feeds;
  };
}

export function waitForTraffic<T extends Request | Response>(
  tabs: TabSet,
  listeners: Listeners,
  event: "request" | "response",
  match: UrlPattern | Listener<T>,
  options: WaitOptions | undefined,
): Promise<T> {
  const title = event === "request" ? "page.waitForRequest" : "page.waitForResponse";
  checkOptions(title, options, WAIT_RULES);
  const matchesUrl = typeof match === "function" ? undefined : urlMatcher(match, tabs.baseURL);
  const predicate = matchesUrl ? (traffic: T): boolean => matchesUrl(traffic.url()) : (match as Listener<T>);
  return listeners.waitFor<T>(
    event,
    { ...options, predicate },
    (waitOptions, work) =>
      tabs.onTab(title, "aside", waitOptions, (progress, tab) => {
        progress.explain = async () => describeLatestRequests(tab);
        return work(progress);
      }),
    `saw no ${event} that matches ${matchesUrl ? describePattern(match) : "the test"}`,
  );
}
