import type { Connection } from "../cdp/connection.ts";
import { settlesWithin } from "../core/duration.ts";
import { ignore } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { Progress } from "../core/progress.ts";
import { disposable, Signal } from "../core/signal.ts";
import { quote, truncate } from "../core/text.ts";
import {
  BROWSER_SILENT,
  type DialogState,
  heldError,
  KEEPER_SILENT,
  type TabState,
  type Welcome,
} from "../protocol/messages.ts";
import { TabModel } from "../protocol/tab-model.ts";
import type { CdpEvent, Method, Params, Result } from "../protocol/types.ts";
import { TabFrame } from "./frame.ts";
import { InputLock } from "./input-lock.ts";
import { NetworkLog } from "./network.ts";
import { StepWork } from "./step-work.ts";
import { TimeoutEvidence } from "./timeout-evidence.ts";
import type { WriteLog } from "./write-log.ts";

export type SpaceView = CdpEvent<"Ego.space">["params"];

/** What a tab needs of the session that it belongs to. */
export interface TabOwner {
  readonly connection: Connection;
  readonly host: Host;
  readonly writes: WriteLog;
  readonly enteredTexts: string[];
  readonly welcome: Welcome;
  readonly spaces: ReadonlyMap<number, SpaceView>;
  readonly tabs: ReadonlyMap<string, Tab>;
  readonly tabOpened: Signal<Tab>;
  tabsOf(spaceId: number | undefined): Tab[];
}

/** An open dialog stands in a call's way. */
export class DialogOpenError extends Error {}

/**
 * How a call relates to the page. A `read` needs it to answer, and `input` does too until it has been sent.
 * A `wait` only listens, so a dialog that opens does not end it. `aside` does not involve the page at all.
 */
export type CallKind = "read" | "input" | "navigation" | "wait" | "aside";

const BUSY_AFTER_MS = 700;
const OUTAGE_AFTER_MS = 2200;
const SETUP_PATIENCE_MS = 3000;
const REPLY_PATIENCE_MS = 100;
const REOPEN_PATIENCE_MS = 5000;
export const BUSY_ADVICE =
  "The page is busy: its script has not stopped running. page.reload() or page.goto() frees it.";

/** A tab's live state in a script. */
export class Tab {
  readonly session: TabOwner;
  readonly connection: Connection;
  readonly id: string;
  readonly spaceId: number;
  readonly openerId: string | undefined;
  readonly openedAt: number | undefined;
  readonly temporary: TabState["temporary"];

  readonly mainFrame: TabFrame;
  readonly network = new NetworkLog();
  /** Fires once the model has taken the event in. */
  readonly events = new Signal<CdpEvent>();
  readonly evidence: TimeoutEvidence = new TimeoutEvidence(this);
  readonly lastStep: StepWork = new StepWork(this);
  opened: TabState["opened"];
  settings: Record<string, unknown> = {};
  dialog: DialogState | undefined;
  pointer = { x: 0, y: 0 };
  model!: TabModel;
  /** Undefined while the tab is asleep. */
  sessionId: string | undefined;
  /** A popup that is still on its way to its first document. */
  isOpening: boolean;
  closed: { onPurpose: boolean } | undefined;
  /** Listeners of this script that will answer a dialog while the action that raised it waits. */
  dialogHandlers = 0;
  /** Events that are being prepared for listeners. A call returns only once they have been told. */
  lateEvents: Promise<void> | undefined;

  readonly #frames = new Map<string, TabFrame>();
  readonly #guarded = new Map<Progress, CallKind>();
  readonly #setups = new Set<Promise<unknown>>();
  readonly #inputLock: InputLock = new InputLock(this);

  constructor(session: TabOwner, state: TabState & { popupUrl?: string }) {
    this.session = session;
    this.connection = session.connection;
    this.id = state.id;
    this.spaceId = state.spaceId;
    this.openerId = state.openerId;
    this.openedAt = state.openedAt;
    this.temporary = state.temporary;

    this.mainFrame = new TabFrame(this);
    this.isOpening = state.popupUrl !== undefined && !/^(about|javascript):/.test(state.popupUrl);
    this.adopt(state);
    this.network.events.listen(({ name, exchange }) => {
      const open = this.model.inFlight.get(exchange.id);
      const causes = [this, session.tabs.get(this.openerId ?? "") ?? this];
      session.writes.onExchange(name, exchange, causes, open?.isPagesOwn === true);
    });
  }

  get url(): string {
    return this.model.mainFrame.url;
  }

  adopt({ opened, settings, dialog, pointer, live, id, url }: TabState): void {
    Object.assign(this, { opened, settings, dialog, pointer, sessionId: live?.sessionId });
    this.model = live ? new TabModel(live.model) : TabModel.blank(id, "", url);
  }

  frame(id: string): TabFrame {
    if (id === this.model.mainFrame.id) return this.mainFrame;
    return this.#frames.getOrInsertComputed(id, () => new TabFrame(this, id));
  }

  /** The frame whose own world an event names. */
  frameOfContext(contextId: number, sessionId: string | undefined): TabFrame | undefined {
    return this.frames().find(({ state: { main } }) => main?.id === contextId && main.sessionId === sessionId);
  }

  /** The main frame first, and each frame before its children. */
  frames(from = this.mainFrame): TabFrame[] {
    return [from, ...from.children().flatMap((child) => this.frames(child))];
  }

  /** With `progress`, the command is part of that call, and so of its turn with the input. */
  send<M extends Method>(
    method: M,
    params?: Params<M>,
    sessionId = this.sessionId,
    progress?: Progress,
  ): Promise<Result<M>> {
    const lease = this.#inputLock.leaseFor(method, progress);
    return this.connection.sendCommand({ method, params, lease }, sessionId ?? "asleep") as Promise<Result<M>>;
  }

  note(text: string): void {
    this.session.host.note(text);
  }

  /** Later calls wait for this work. */
  holdCallsFor(work: Promise<void>): void {
    const settled: Promise<unknown> = work.catch(ignore).then(() => this.#setups.delete(settled));
    this.#setups.add(settled);
  }

  setOpened(opened: TabState["opened"]): void {
    this.opened = opened;
    this.connection.post("Ego.setOpenedUrl", { tabId: this.id, opened });
  }

  /** Ends the call when the tab closes, crashes, goes to a person or shows a dialog. */
  guard(progress: Progress, kind: CallKind): Disposable {
    const obstacle =
      this.#goneError(progress) ?? this.#heldError() ?? (kind === "aside" ? undefined : this.#dialogError(progress));
    if (obstacle) throw obstacle;
    this.#guarded.set(progress, kind);
    return disposable(() => this.#guarded.delete(progress));
  }

  /** Waits until the tab can take commands. With `blank`, a sleeping tab need not load its page again. */
  async ready(progress: Progress, kind: CallKind, blank = false): Promise<void> {
    if (!this.sessionId) await this.#wake(progress, blank);
    if (this.isOpening) await progress.until(this.events, () => !this.isOpening);
    // A page that shows a dialog applies no setup until that is answered.
    if (this.#setups.size === 0 || (kind === "aside" && this.dialog)) return;
    const applied = Promise.all(this.#setups);
    // A stuck page applies no setup, and a navigation is what frees it.
    await progress.race<unknown>(kind === "navigation" ? settlesWithin(applied, SETUP_PATIENCE_MS) : applied);
  }

  /** One action at a time has the keyboard and the mouse, so that parallel ones do not type into each other's fields. */
  withInput<T>(progress: Progress, action: () => Promise<T>): Promise<T> {
    return this.#inputLock.run(progress, Promise.all(this.#setups), action);
  }

  /** Resolves once the page's main thread has had a turn. */
  ping(sessionId = this.sessionId): Promise<unknown> {
    return this.send("Runtime.evaluate", { expression: "0" }, sessionId).catch(ignore);
  }

  /** Why the page does not answer, if it does not. */
  async explainSilence(sessionId = this.sessionId): Promise<string | undefined> {
    if (this.dialog)
      return `A ${this.dialog.type} dialog ${quote(this.dialog.message)} is open and has not been answered.`;
    if (!sessionId) return await explainOutage(this.connection);
    const asking = this.connection.send("Ego.pingPage", { sessionId, patience: BUSY_AFTER_MS });
    if (!(await settlesWithin(asking, OUTAGE_AFTER_MS))) return KEEPER_SILENT;
    const { silentForMs, isBrowserSilent } = await asking;
    if (silentForMs === undefined) return undefined;
    if (isBrowserSilent) return BROWSER_SILENT;
    const blocker = this.explainRelatedDialog();
    if (blocker) return blocker;
    const loading = [...this.model.inFlight].find(
      ([id, { loaderId, frameId }]) => id === loaderId && frameId === this.model.mainFrame.id,
    );
    if (loading && loading[0] !== this.model.mainFrame.loaderId)
      return `The server has not answered for ${loading[1].url}.`;
    return BUSY_ADVICE;
  }

  /** For a page that does not answer: a dialog of its popup or opener stops it too. */
  explainRelatedDialog(): string | undefined {
    const related = this.#related().find(({ dialog }) => dialog);
    return (
      related &&
      `A dialog in tab ${related.id} blocks this one: ${quote(related.dialog!.message)}. ` +
        `Answer it: await browser.switchTab("${related.id}"); await (await page.dialog()).accept(), or .dismiss()`
    );
  }

  onOwnershipChanged(): void {
    // News of a space may come before the keeper's welcome, which the error is worded by. No call runs that early.
    if (this.#guarded.size === 0 || !this.#heldError()) return;
    for (const progress of this.#guarded.keys()) progress.abort(this.#heldError()!);
  }

  handle(event: CdpEvent): void {
    this.network.apply(event, this.model);
    this.model.apply(event);
    if (event.method === "Ego.dialog") this.dialog = event.params.dialog;
    if (event.method === "Ego.pointer") this.pointer = event.params;
    if (event.method === "Ego.tabClosed") this.closed = event.params;
    if (this.isOpening && this.#hasOpened(event)) {
      this.isOpening = false;
      this.session.tabOpened.emit(this);
    }
    this.events.emit(event);
    if (event.method === "Ego.dialog" && this.dialog) this.#onDialog();
    if (event.method === "Ego.tabClosed") this.#abortAll((progress) => this.#goneError(progress)!);
    if (event.method === "Ego.tabCrashed") {
      this.#abortAll(({ title }) => new Error(`${title} failed: the page crashed. The next call reopens the tab.`));
    }
  }

  async #wake(progress: Progress, blank: boolean): Promise<void> {
    const hasPage = !blank && this.url !== "about:blank";
    progress.status = `was waiting for the tab to reopen ${truncate(this.url, 200)}`;
    await progress.race(this.connection.send("Ego.wakeTab", { tabId: this.id, blank }));
    const hasLoaded = (): boolean => {
      const { url, lifecycle, loaderId } = this.model.mainFrame;
      return url !== "about:blank" && lifecycle.loaderId === loaderId && lifecycle.reached.includes("load");
    };
    if (hasPage) await settlesWithin(progress.until(this.events, hasLoaded), REOPEN_PATIENCE_MS);
    progress.status = "did not finish";
  }

  #hasOpened({ method }: CdpEvent): boolean {
    const hasDocument = this.model.mainFrame.navigations > 0 || this.url !== "about:blank";
    return (
      hasDocument || method === "Page.frameStoppedLoading" || method === "Ego.tabClosed" || method === "Ego.dialog"
    );
  }

  #abortAll(errorFor: (progress: Progress) => Error): void {
    // A wait that this very event has satisfied gets to resolve first.
    const guarded = [...this.#guarded];
    for (const [progress, kind] of guarded) if (kind !== "aside") progress.abort(errorFor(progress));
    setImmediate(() => guarded.forEach(([progress]) => progress.abort(errorFor(progress))));
  }

  #related(): Tab[] {
    return [...this.session.tabs.values()].filter((tab) => tab.openerId === this.id || tab.id === this.openerId);
  }

  #onDialog(): void {
    const willBeAnswered = this.dialog!.attended && this.dialogHandlers > 0;
    // A popup and its opener can share a process, which the dialog stops for both.
    for (const tab of [this, ...this.#related()]) {
      for (const [progress, kind] of tab.#guarded) {
        const isStopped =
          kind === "input"
            ? !willBeAnswered
            : tab === this && (kind === "read" || kind === "navigation") && !this.dialog!.attended;
        if (!isStopped) continue;
        const error = this.#describeDialog(progress);
        // A dialog's event can arrive before the reply to a read that had finished before it opened.
        if (kind === "read") setTimeout(() => progress.abort(error), REPLY_PATIENCE_MS).unref();
        else progress.abort(error);
      }
    }
  }

  #describeDialog({ title }: Progress): DialogOpenError {
    const { type, message } = this.dialog!;
    return new DialogOpenError(
      `${title} is blocked by an open ${type} dialog: ${quote(message)}\n` +
        `Answer it: await (await page.dialog()).accept(${type === "prompt" ? '"text"' : ""}), or .dismiss()`,
    );
  }

  #dialogError(progress: Progress): Error | undefined {
    return this.dialog && !this.dialog.attended ? this.#describeDialog(progress) : undefined;
  }

  #heldError(): Error | undefined {
    const space = this.session.spaces.get(this.spaceId);
    return space && heldError(space, this.session.welcome.isConfined);
  }

  #goneError({ title }: Progress): TabGoneError | undefined {
    return this.closed && tabGone(title, this.session.tabsOf(this.spaceId));
  }
}

export class TabGoneError extends Error {}

export function listTabs(tabs: Tab[]): string {
  const lines = tabs.slice(0, 10).map(({ id, url }) => `\n  ${id} ${truncate(url, 100)}`);
  return tabs.length > 0 ? `Open tabs:${lines.join("")}` : "No tab is open.";
}

export function tabGone(title: string, others: Tab[]): TabGoneError {
  return new TabGoneError(
    `${title} failed: the tab is gone, it has been closed. Use browser.switchTab or browser.openOrReuseTab.\n${listTabs(others)}`,
  );
}

/** Names the keeper or the browser, if one of them does not answer. */
export async function explainOutage(connection: Connection): Promise<string | undefined> {
  const answers = [connection.send("Ego.ping"), connection.send("Browser.getVersion")];
  const [keeper, browser] = await Promise.all(answers.map((answer) => settlesWithin(answer, OUTAGE_AFTER_MS)));
  if (!keeper) return KEEPER_SILENT;
  return browser ? undefined : BROWSER_SILENT;
}
