import { ContextLostError } from "../cdp/errors.ts";
import { describeBlocked } from "../core/domains.ts";
import { settlesWithin } from "../core/duration.ts";
import { CERTIFICATE_REMEDY, ignore } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import { describeType, quote, truncate } from "../core/text.ts";
import { NETWORK_IDLE_MS } from "../protocol/tab-model.ts";
import type { TabFrame } from "./frame.ts";
import { type Exchange, shortAddress } from "./network.ts";
import { networkWork, settle } from "./settle.ts";
import type { Tab } from "./tab.ts";

/** `networkidle0` is an older name of `networkidle`. */
export type LoadState = "commit" | "domcontentloaded" | "load" | "networkidle" | "networkidle0";
export const LOAD_STATES = ["load", "domcontentloaded", "networkidle", "commit", "networkidle0"] as const;

/** A handler may need seconds to save its work, so only a longer silence counts as a loop. */
const STUCK_AFTER_MS = 8000;
const PING_MS = 500;
const IDLE_POLL_MS = 25;
const ERROR_PAGE_LIMIT_MS = 2000;
const PARSER_PATIENCE_MS = 8000;
const LATE_MEDIA_MS = 2000;
const LATE_CODE_POLL_MS = 250;

/** Makes a URL whole. Only a path or a fragment is taken as relative, since "example.com" could be either. */
export function completeUrl(url: unknown, base: string, title: string): string {
  if (typeof url !== "string" && !(url instanceof URL))
    throw new TypeError(`${title} takes a URL, not ${describeType(url)}`);
  const text = String(url).trim();
  if (/^(localhost|127\.0\.0\.1)(:\d+)?([/?#]|$)/.test(text)) return new URL(`http://${text}`).href;
  // "example.com:8080" would parse, with the host as its scheme.
  const isHostAndPort = /^\w[\w.-]*:\d+(\/|$)/.test(text);
  const parsed = URL.parse(text, /^[#?/.]/.test(text) ? base : undefined);
  if (parsed && !isHostAndPort) return parsed.href;
  const guess = text.startsWith("/") ? `file://${text}` : `https://${text}`;
  const advice = URL.canParse(guess) && !text.includes("://") ? ` Did you mean ${quote(guess)}?` : "";
  throw new TypeError(`${title}: Cannot navigate to invalid URL ${quote(text)}.${advice}`);
}

function hasHad(frame: TabFrame, event: "load" | "DOMContentLoaded"): boolean {
  const { lifecycle, loaderId } = frame.state;
  return lifecycle.loaderId === loaderId && lifecycle.reached.includes(event);
}

function untilInFrame<T>(progress: Progress, frame: TabFrame, check: () => T | false | undefined): Promise<T> {
  return progress.until(frame.tab.events, () => {
    if (frame.isDetached && !frame.tab.closed) throw new Error(`${progress.title}: the frame was detached`);
    return check();
  });
}

async function explainLoading(frame: TabFrame): Promise<string[]> {
  const silence = await frame.tab.explainSilence();
  if (silence) return [silence];
  const pending = [...frame.tab.model.inFlight.values()].map(({ url }) => `  ${truncate(url, 150)}`);
  const isReady = hasHad(frame, "DOMContentLoaded");
  return [
    isReady
      ? 'The DOM is ready, so the page can be used; { waitUntil: "domcontentloaded" } waits for no more.'
      : "The DOM is not ready.",
    ...(pending.length > 0 ? [`Still pending (${pending.length}):`, ...pending.slice(0, 5)] : []),
  ];
}

/** Whether the `load` event waits for nothing but images, media and frames. If so, a note says that we do not. */
function skipsLateMedia(progress: Progress, frame: TabFrame): boolean {
  const { tab, state } = frame;
  const open = [...tab.model.inFlight.values()];
  const needsCode = open.some(({ frameId, type }) => frameId === frame.id && /^(Script|Stylesheet)$/.test(type ?? ""));
  if (needsCode || state.requestedUrl) return false;
  const late = open.filter(({ type }) => type !== "XHR" && type !== "Fetch");
  // Nor should the next read wait for them.
  for (const request of late) request.workUntil = 0;
  const first = late[0] && shortAddress(late[0].url);
  const others = late.length > 1 ? ` and ${late.length - 1} more` : "";
  tab.note(
    `${progress.title}: the page can be used, but ${first ?? "a part of it"}${others} had not loaded. { waitUntil: "load" } waits for all`,
  );
  const exchange = tab.network.latest(state.loaderId);
  if (exchange) exchange.isPartlyLoaded = true;
  return true;
}

async function waitForUsablePage(progress: Progress, frame: TabFrame): Promise<void> {
  while (true) {
    await untilInFrame(progress, frame, () => hasHad(frame, "DOMContentLoaded") || hasHad(frame, "load"));
    if (hasHad(frame, "load")) return;
    const { loaderId } = frame.state;
    const isOver = (): boolean => hasHad(frame, "load") || frame.state.loaderId !== loaderId;
    const over = untilInFrame(progress, frame, isOver);
    let patience = LATE_MEDIA_MS;
    while (!(await settlesWithin(over, patience))) {
      if (skipsLateMedia(progress, frame)) return;
      patience = LATE_CODE_POLL_MS;
    }
    await over;
  }
}

/** With no `state`, it waits for `load`, but only briefly for images, media and frames. */
export async function waitForLoadState(progress: Progress, frame: TabFrame, given?: LoadState): Promise<void> {
  const state = given ?? "load";
  if (state === "commit") return;
  progress.status = `did not reach "${state}"`;
  progress.explain = () => explainLoading(frame);
  if (!given) return await waitForUsablePage(progress, frame);
  await untilInFrame(progress, frame, () => hasHad(frame, state === "domcontentloaded" ? "DOMContentLoaded" : "load"));
  if (!state.startsWith("networkidle")) return;
  const { tab } = frame;
  while (!tab.model.hasBeenIdle) await progress.sleep(IDLE_POLL_MS);
  // A page that was idle before may have been set to work again by input, whose request may be behind a debounce.
  if (tab.evidence.inputs === 0 || tab.dialog) return;
  do await settle(progress, tab);
  while (networkWork(tab));
}

/** The documents that a script has opened itself and chosen not to wait for, by loader id. */
const notAwaited = new Set<string>();
const reportedAsLoading = new Set<string>();

/**
 * Lets a read see the whole of a document that input has opened. One that `goto` has left at its commit is waited for
 * only if `always` is set.
 */
export async function waitForParser(progress: Progress, frame: TabFrame, always = false): Promise<void> {
  const { committedAt, loaderId } = frame.state;
  if (!committedAt || hasHad(frame, "DOMContentLoaded") || (!always && notAwaited.has(loaderId))) return;
  const isOver = (): boolean => frame.isDetached || hasHad(frame, "DOMContentLoaded");
  const patience = Math.min(committedAt + PARSER_PATIENCE_MS - Date.now(), progress.remainingMs * 0.8);
  if (patience > 0) await settlesWithin(progress.until(frame.tab.events, isOver), patience);
  if (
    isOver() ||
    reportedAsLoading.has(loaderId) ||
    (await (await frame.world(progress)).call("hasLoaded", "domcontentloaded"))
  )
    return;
  reportedAsLoading.add(loaderId);
  frame.tab.note(`${progress.title}: the document is still arriving, so this is only the part of it that has come`);
}

/** A page that is stuck in a loop could not even be left, so its script is ended first. */
async function freeIfStuck(progress: Progress, tab: Tab): Promise<void> {
  const { model } = tab;
  const isNavigating = [...model.inFlight].some(
    ([id, { loaderId }]) => id === loaderId && id !== model.mainFrame.loaderId,
  );
  // While a navigation is pending, the page is silent for that reason.
  if (isNavigating) await progress.race(tab.send("Page.stopLoading").catch(ignore));
  const sessions = new Set([...model.frames.values()].map(({ sessionId }) => sessionId));
  const freeing = [...sessions].map(async (sessionId) => {
    for (let silence = 0; silence < STUCK_AFTER_MS;) {
      if (tab.dialog) return;
      const { silentForMs, isBrowserSilent } = await progress.race(
        tab.connection.send("Ego.pingPage", { sessionId, patience: PING_MS }),
      );
      if (silentForMs === undefined) return;
      const blocker = tab.explainRelatedDialog();
      if (blocker) throw new Error(`${progress.title} cannot start. ${blocker}`);
      progress.status = `was waiting for the page's script, which is stopped after ${STUCK_AFTER_MS / 1000} s,`;
      if (!isBrowserSilent) silence = silentForMs;
    }
    tab.note(`the page ${truncate(tab.url, 200)} was stuck in a script, which was ended`);
    tab.connection.post("Runtime.terminateExecution", undefined, sessionId);
  });
  await progress.race(Promise.all(freeing));
}

function documentExchange(frame: TabFrame, loaderId = frame.state.loaderId): Exchange | undefined {
  const exchange = frame.tab.network.latest(loaderId);
  return exchange?.response ? exchange : undefined;
}

const PROXY_REMEDY =
  "The proxy could not be reached, or refused. Check --proxy, or the proxy variables, and the password in it.";

function failure(progress: Progress, { tab, state }: TabFrame, errorText: string, url: string): Error {
  // A redirect may have led to the host that is blocked.
  const blocked = [url, state.unreachableUrl ?? ""]
    .map((each) => describeBlocked(tab.session.welcome.allowDomains, each))
    .find(Boolean);
  if (blocked) return new Error(`${progress.title}: ${blocked}`);
  const lines = [`${progress.title}: ${errorText} at ${truncate(url, 300)}`];
  if (/_CERT_/.test(errorText)) lines.push(CERTIFICATE_REMEDY);
  else if (/PROXY|TUNNEL|SOCKS/.test(errorText)) lines.push(PROXY_REMEDY);
  return new Error(lines.join("\n"));
}

/** Gives the document's exchange; none for a navigation within the document, or one without a server. */
export async function navigate(
  progress: Progress,
  frame: TabFrame,
  url: string,
  { waitUntil, referer }: { waitUntil?: LoadState; referer?: string },
): Promise<Exchange | undefined> {
  const { tab } = frame;
  const hasRunScripts = frame.state.navigations > 0 && tab.temporary?.render !== false;
  if (frame === tab.mainFrame && hasRunScripts) await freeIfStuck(progress, tab);
  const before = { ...frame.state };
  progress.status = `got no response from ${truncate(url, 200)}`;
  const referrerPolicy = referer ? "unsafeUrl" : undefined;
  const request = { url, frameId: frame.id, referrer: referer, referrerPolicy } as const;
  const { loaderId, errorText, isDownload } = await progress.race(tab.send("Page.navigate", request)).catch((error) => {
    // Left pending, it would stall every call, and then replace the page under the script.
    if (progress.timedOut && frame === tab.mainFrame) tab.send("Page.stopLoading").catch(ignore);
    throw error;
  });
  if (isDownload)
    throw new Error(`${progress.title}: Download is starting. page.waitForEvent("download") gives the file.`);
  if (errorText) {
    // Were the error page still on its way, it would interrupt the script's next navigation.
    if (errorText !== "net::ERR_ABORTED") {
      await settlesWithin(
        untilInFrame(progress, frame, () => frame.state.loaderId === loaderId && hasHad(frame, "load")),
        ERROR_PAGE_LIMIT_MS,
      );
    }
    // Chrome calls an error status with an empty body a failure, but it is a response.
    const answered = errorText === "net::ERR_HTTP_RESPONSE_CODE_FAILURE" && documentExchange(frame, loaderId);
    if (answered) return answered;
    throw failure(progress, frame, errorText, url);
  }
  if (!loaderId) {
    await untilInFrame(progress, frame, () => frame.state.navigations > before.navigations || frame.state.url === url);
    return undefined;
  }
  if (waitUntil === "commit") notAwaited.add(loaderId);
  await untilInFrame(progress, frame, () => frame.state.loaderId !== before.loaderId);
  await waitForLoadState(progress, frame, waitUntil);
  return documentExchange(frame, loaderId);
}

/** Waits for the frame's next navigation to a matching URL. It listens from the moment that it is called. */
export async function waitForNavigation(
  progress: Progress,
  frame: TabFrame,
  waitUntil: LoadState | undefined,
  matches: (url: string, isNewDocument: boolean) => boolean = () => true,
): Promise<Exchange | undefined> {
  let { navigations, loaderId } = frame.state;
  const isNewDocument = await untilInFrame(progress, frame, () => {
    const { state } = frame;
    if (state.navigations === navigations) return undefined;
    const changed = state.loaderId !== loaderId;
    ({ navigations, loaderId } = state);
    const exchange = frame.tab.network.latest(loaderId);
    if (state.unreachableUrl && !exchange?.response) {
      throw failure(progress, frame, exchange?.end?.failure ?? "the navigation failed", state.unreachableUrl);
    }
    return matches(state.url, changed) && { changed };
  });
  if (!isNewDocument.changed) return undefined;
  await waitForLoadState(progress, frame, waitUntil);
  return documentExchange(frame, loaderId);
}

async function navigateBy(
  progress: Progress,
  tab: Tab,
  waitUntil: LoadState | undefined,
  start: () => Promise<unknown>,
  matches?: (url: string, isNewDocument: boolean) => boolean,
): Promise<Exchange | undefined> {
  progress.status = "got no response";
  const arrival = waitForNavigation(progress, tab.mainFrame, waitUntil, matches);
  arrival.catch(ignore);
  let isAsked = false;
  // Chrome tells of no cancelled navigation after "Leave this page?" has been dismissed.
  using _listening = tab.events.listen(({ method, params }) => {
    if (method === "Page.javascriptDialogOpening") isAsked = params.type === "beforeunload";
    if (method === "Page.javascriptDialogClosed" && isAsked && !params.result)
      progress.abort(new Error(`${progress.title}: the page stays, since its beforeunload dialog was dismissed`));
  });
  await progress.race(start()).catch((error) => {
    // Chrome drops the reply when the navigation changes process.
    if (!(error instanceof ContextLostError)) throw error;
  });
  return await arrival;
}

export async function reload(progress: Progress, tab: Tab, waitUntil?: LoadState): Promise<Exchange | undefined> {
  await freeIfStuck(progress, tab);
  return await navigateBy(
    progress,
    tab,
    waitUntil,
    () => tab.send("Page.reload", {}),
    (_, isNewDocument) => isNewDocument,
  );
}

export async function traverseHistory(
  progress: Progress,
  tab: Tab,
  step: number,
  waitUntil?: LoadState,
): Promise<Exchange | undefined> {
  const { entries, currentIndex } = await tab.mainFrame.inWorld(progress, "isolated", (world) =>
    world.send("Page.getNavigationHistory"),
  );
  const entry = entries[currentIndex + step];
  if (!entry) return void tab.note(`${progress.title} did nothing: the history has no such entry`);
  const start = (): Promise<unknown> => tab.send("Page.navigateToHistoryEntry", { entryId: entry.id });
  // The old document may rewrite its own entry meanwhile.
  const arrival = navigateBy(
    progress,
    tab,
    waitUntil,
    start,
    (url, isNewDocument) => isNewDocument || url === entry.url || url !== entries[currentIndex]!.url,
  );
  if (entry.url !== entries[currentIndex]!.url) return await arrival;
  // The entry may be that of a frame, which leaves the main one where it is.
  const inFrames = tab
    .frames()
    .slice(1)
    .map((frame) => waitForNavigation(progress, frame, waitUntil));
  const movedFrame = Promise.any(inFrames).then(
    () => undefined,
    () => arrival,
  );
  try {
    return await Promise.race([arrival, movedFrame]);
  } finally {
    progress.abort(new Error(`${progress.title} is over`));
  }
}

export async function setContent(progress: Progress, frame: TabFrame, html: string, given?: LoadState): Promise<void> {
  const state = given ?? "load";
  await frame.call(progress, "write", html);
  if (state === "commit") return;
  progress.explain = () => explainLoading(frame);
  let readyAt = Infinity;
  // The document stays the same one to Chrome, so its lifecycle events tell nothing.
  await progress.retry(async () => {
    const hasLoaded = await frame.call(progress, "hasLoaded", state === "domcontentloaded" ? state : "load");
    const isDone = hasLoaded && (!state.startsWith("networkidle") || frame.tab.model.quietForMs >= NETWORK_IDLE_MS);
    if (!isDone && !given) {
      const isReady = await frame.call(progress, "hasLoaded", "domcontentloaded");
      if (isReady) readyAt = Math.min(readyAt, Date.now());
      if (Date.now() - readyAt > LATE_MEDIA_MS && skipsLateMedia(progress, frame)) return true;
    }
    return isDone || { blocked: `did not reach "${state}"` };
  });
}

export interface NavigationWatch extends Disposable {
  started: Promise<void>;
  isPending(): boolean;
  /** Waits for it to commit or fail. */
  finished(): Promise<void>;
}

/** Watches, while an action runs, for a navigation that it starts in its own frame or in the main one. */
export function watchNavigations(progress: Progress, frame: TabFrame): NavigationWatch {
  const { tab } = frame;
  const requested = new Set<string>();
  const { promise: started, resolve } = Promise.withResolvers<void>();
  const pendingUrl = (): string | undefined =>
    [...requested].map((id) => tab.model.frames.get(id)?.requestedUrl).find(Boolean);
  const listening = tab.events.listen(({ method, params }) => {
    if (method !== "Page.frameRequestedNavigation" || ![frame.id, tab.mainFrame.id].includes(params.frameId)) return;
    requested.add(params.frameId);
    if (pendingUrl()) resolve();
  });
  return {
    ...listening,
    started,
    isPending: () => pendingUrl() !== undefined,
    async finished() {
      if (!pendingUrl()) return;
      progress.status = `was done, but the navigation that it started, to ${truncate(pendingUrl()!, 200)}, got no response`;
      await progress.until(tab.events, () => !pendingUrl());
    },
  };
}
