import type { Connection } from "../cdp/connection.ts";
import { resultWithin } from "../core/duration.ts";
import { BrowserUnavailableError, ignore } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { Progress } from "../core/progress.ts";
import { maskSecrets, secretRemembered } from "../core/secrets.ts";
import { Signal } from "../core/signal.ts";
import { printable, quote, truncate } from "../core/text.ts";
import { Router } from "../network/router.ts";
import {
  describeLostDownloads,
  type DownloadState,
  KEEPER_GONE,
  KEEPER_SILENT,
  LOGINS_UNSAVED,
  type RecordedHar,
  type Scope,
  type Setup,
  type SpaceInfo,
  type SpaceName,
  type TemporaryTab,
  type Welcome,
} from "../protocol/messages.ts";
import type { CdpEvent, Params, Result } from "../protocol/types.ts";
import { type SpaceView, Tab, tabGone, type TabOwner } from "../tab/tab.ts";
import { WriteLog } from "../tab/write-log.ts";
import { recordSwitch } from "./branches.ts";
import { abortCalls } from "./instrumentation.ts";
import { EventLog } from "./journal.ts";
import { StepRecorder } from "./recording/step-recorder.ts";
import { TabChanges } from "./tab-changes.ts";
import { TabSet } from "./tab-set.ts";

export interface SessionOptions {
  /** The space that is used until the script picks one. */
  space: string;
  /** The command that shows this browser to a person. The private one of `--once` has none. */
  watchCommand?: string;
  /** The browser ends with the script, as with `--once`. */
  endsBrowser?: boolean;
}

const DOWNLOAD_PATIENCE_MS = 1000;
const TITLE_PATIENCE_MS = 500;

/** A client's view of the keeper's spaces and tabs, kept up to date by events, and which of them it has selected. */
export class Session implements TabOwner {
  readonly connection: Connection;
  readonly host: Host;

  readonly spaces = new Map<number, SpaceView>();
  readonly tabs = new Map<string, Tab>();
  readonly savedStates = new Map<number, [string, string][]>();
  readonly runningDownloads = new Map<string, DownloadState>();
  /** For the downloads that the script may yet save elsewhere, the notes that tell their paths, by guid. */
  readonly downloadNotes = new Map<string, string | undefined>();
  /** The tabs of the global `page`: whichever one is current. */
  readonly currentPage: TabSet = TabSet.following(this);
  readonly router: Router = new Router(this);
  readonly writes = new WriteLog();
  /** What the script has filled in, so that a look can show where it has gone. */
  readonly enteredTexts: string[] = [];
  readonly tabChanges: TabChanges = new TabChanges(this);
  readonly steps: StepRecorder = new StepRecorder(this);
  readonly eventLog: EventLog;
  /** These two are set once the keeper has answered the greeting. */
  options!: SessionOptions;
  welcome!: Welcome;
  readonly tabAdded = new Signal<Tab>();
  /** A tab has opened and, if it is a popup, has its first document. */
  readonly tabOpened = new Signal<Tab>();
  /** Fires after every event. */
  readonly changed = new Signal();
  /** Runs before another space is selected. */
  beforeSwitch: () => Promise<void> = async () => {};
  /** Another space is selected, or the selected one is closed. */
  readonly switched = new Signal();
  /** The selected space or the current tab is another one. */
  readonly moved = new Signal();
  /** Listeners and routes, which may yet settle a promise of the script. */
  readonly holds = new Set<object>();
  /** What has to be wound up if the script ends first, such as a recording. */
  readonly endings = new Set<() => Promise<void>>();

  /** A tab that was closed from outside stays here, so that no neighbour takes its place. */
  readonly #currentTabIds = new Map<number, string | undefined>();
  /** The keeper has ended in order, and so has saved the logins. */
  #wasStopped = false;
  #spaceId: number | undefined;
  #selection: Promise<SpaceInfo> | undefined;
  #switching: Promise<unknown> | undefined;
  #openingBlank: Promise<Tab> | undefined;

  constructor(connection: Connection, host: Host) {
    this.connection = connection;
    this.host = { ...host, note: (text) => host.note(maskSecrets(text)) };

    this.eventLog = new EventLog(connection);
    connection.closeReason = KEEPER_GONE;
    connection.events.listen((event) => {
      this.tabChanges.handle(event);
      this.#handle(event);
      this.changed.emit();
    });
    secretRemembered.listen((value) => connection.post("Ego.rememberPassword", { value }));
    this.moved.listen(() => recordSwitch({ spaceId: this.#spaceId, tabId: this.#currentTabId }));
    connection.closed.listen(() => abortCalls(() => new BrowserUnavailableError(connection.closeReason)));
  }

  begin(welcome: Welcome, options: SessionOptions): void {
    this.options = options;
    this.welcome = welcome;
    this.#enter(welcome.spaceId);
  }

  tabsOf(spaceId: number | undefined): Tab[] {
    return [...this.tabs.values()].filter((tab) => tab.spaceId === spaceId);
  }

  get spaceId(): number | undefined {
    return this.#spaceId;
  }

  get spaceTabs(): Tab[] {
    return this.tabsOf(this.#spaceId).filter((tab) => !tab.temporary);
  }

  get currentTabFirst(): Tab[] {
    return [this.currentTab ?? [], this.spaceTabs].flat();
  }

  get currentTab(): Tab | undefined {
    return this.tabs.get(this.#currentTabId ?? "");
  }

  /** The current tab was closed, and not by this script. */
  get hasLostTab(): boolean {
    return this.#currentTabId !== undefined && !this.currentTab;
  }

  /** This script has closed the last tab, and no page call has opened another. */
  hasClosedLastTab = false;

  get #currentTabId(): string | undefined {
    return this.#currentTabIds.get(this.#spaceId!);
  }

  /** Selects the default space unless the script has picked one. It is created only now, when it is needed. */
  async ensureSpace(): Promise<SpaceView> {
    this.#selection ??= this.#request({ space: this.#spaceId ?? { name: this.options.space }, mode: "useOrCreate" });
    await this.#selection;
    const space = this.spaces.get(this.#spaceId!);
    if (space) return space;
    throw new Error("The task space was closed by another caller. taskSpaces.useOrCreate(name) starts a new one.");
  }

  async select(
    space: SpaceName,
    mode: Params<"Ego.selectSpace">["mode"],
    options?: Pick<Params<"Ego.selectSpace">, "isolated" | "proxy">,
  ): Promise<Result<"Ego.selectSpace">> {
    const previous = this.#selection;
    const switching = (async () => {
      if (previous) await previous.catch(ignore);
      await this.beforeSwitch();
      const before = this.#spaceId;
      const info = await this.#request({ space, mode, ...options });
      // Selecting the same space again is still this branch's choice.
      (info.id === before ? this.moved : this.switched).emit();
      return info;
    })();
    // Calls that do not await the switch still go to the new space. If it fails, all stays as it was.
    this.#selection = this.#switching = switching;
    switching.catch(() => void (this.#selection === switching && (this.#selection = previous)));
    return await switching.finally(() => this.#switching === switching && (this.#switching = undefined));
  }

  async closeSpace(spaceId: number): Promise<void> {
    const hars = await this.connection.send("Ego.closeSpace", { spaceId });
    if (spaceId === this.#spaceId) {
      this.#selection = undefined;
      // The default space is next, as at the start.
      this.#enter(this.spaces.get(this.welcome.spaceId!)?.id);
      this.switched.emit();
    }
    await this.saveHars(hars);
  }

  async saveHars(hars: RecordedHar[] = []): Promise<void> {
    for (const { path, text, gaps } of hars) {
      const bytes = new TextEncoder().encode(text);
      const content = path.endsWith(".zip")
        ? await (await import("./recording/zip.ts")).zip([["har.har", bytes]])
        : bytes;
      const saved = await this.host.writeFile(path, content, { isPrivate: true });
      this.host.note([`the HAR was saved to ${saved}`, ...gaps].join("; it lacks "));
    }
  }

  /** The current tab if it can be used at once. The first use of a space asks for its notes, without waiting. */
  useTab(): Tab | undefined {
    if (this.#switching || !this.currentTab) return undefined;
    if (!this.#selection) this.ensureSpace().catch(ignore);
    return this.currentTab;
  }

  /** The current tab, or a new blank one. Only a call that loads a page of its own may replace a lost tab. */
  async ensureTab(title: string, replacesLost = false): Promise<Tab> {
    await this.ensureSpace();
    if (this.currentTab) return this.currentTab;
    if (this.hasLostTab && !replacesLost) throw this.lostTabError(title);
    return await (this.#openingBlank ??= this.#openBlank().finally(() => (this.#openingBlank = undefined)));
  }

  lostTabError(title: string): Error {
    return this.tabChanges.goneError(title, this.#currentTabId!, this.#spaceId);
  }

  async openTab(spaceId?: number, temporary?: TemporaryTab): Promise<Tab> {
    spaceId ??= (await this.ensureSpace()).id;
    const { tabId } = await this.connection.send("Ego.openTab", { spaceId, temporary });
    const tab = this.tabs.get(tabId);
    if (!tab) throw tabGone("Opening a tab", this.spaceTabs);
    return tab;
  }

  setCurrentTab(tab: Tab): void {
    this.tabChanges.accept(tab);
    this.#currentTabIds.set(tab.spaceId, tab.id);
    if (this.spaces.get(tab.spaceId)?.currentTabId !== tab.id) {
      this.connection.post("Ego.setCurrentTab", { tabId: tab.id });
    }
    this.moved.emit();
  }

  /** Closes a tab. If it was current, `successor` is next, or else its opener, or else the newest tab. */
  async closeTab(tab: Tab, successor?: Tab): Promise<void> {
    await this.connection.send("Ego.closeTab", { tabId: tab.id });
    if (this.#currentTabIds.get(tab.spaceId) !== tab.id) return;
    const others = this.tabsOf(tab.spaceId).filter((each) => !each.temporary);
    const next = others.find(({ id }) => id === (successor?.id ?? tab.openerId)) ?? others.at(-1);
    if (next) return this.setCurrentTab(next);
    this.#currentTabIds.set(tab.spaceId, undefined);
    this.hasClosedLastTab = true;
    this.moved.emit();
  }

  /** Later calls on the tabs of the scope wait for the setup, so it holds even if the script does not await it. */
  setUp(scope: Scope, setup: Setup): Promise<void> {
    const applied = this.connection.send("Ego.setup", { scope, setup });
    const tabs = "tabId" in scope ? [this.tabs.get(scope.tabId)] : this.tabsOf(scope.spaceId);
    for (const tab of tabs) tab?.holdCallsFor(applied);
    const owner = "tabId" in scope ? tabs[0] : this.spaces.get(scope.spaceId);
    if (owner && setup.value !== undefined) owner.settings[setup.key] = setup.value;
    else delete owner?.settings[setup.key];
    if (setup.key === "viewport" && "spaceId" in scope) for (const tab of tabs) delete tab?.settings.viewport;
    return applied;
  }

  /** The current tab's title and URL, for a report. */
  async describePage(): Promise<string | undefined> {
    const tab = this.currentTab;
    if (!tab || !this.#selection || this.connection.isClosed) return undefined;
    const tabs = await resultWithin(this.connection.send("Ego.listTabs", { spaceId: tab.spaceId }), TITLE_PATIENCE_MS);
    const title = tabs?.find(({ targetId }) => targetId === tab.id)?.title;
    const url = tab.model.mainFrame.unreachableUrl ?? tab.url;
    return `${title ? `${quote(title, 80)} ` : ""}${printable(truncate(maskSecrets(url), 200))}`;
  }

  /** Takes the notes that are due, and waits until all that has changed is saved. */
  async flush({ isLast = false } = {}): Promise<void> {
    if (this.connection.isClosed) return;
    if (this.#spaceId !== undefined && !this.#selection) this.ensureSpace().catch(ignore);
    const saving = this.connection.send("Ego.flush", { isLast });
    // The steps are described while the keeper waits for the browser. The answer to the ping says that it has them.
    this.steps.flush();
    await Promise.all([saving, this.connection.send("Ego.ping")]);
    this.tellDownloadPaths();
  }

  tellDownloadPaths(): void {
    for (const text of this.downloadNotes.values()) if (text) this.host.note(text);
    this.downloadNotes.clear();
  }

  /** The last exchange with the keeper. */
  async finish(): Promise<void> {
    for (const end of this.endings) await end();
    if (this.connection.closeReason === KEEPER_SILENT) throw new BrowserUnavailableError(KEEPER_SILENT);
    if (this.connection.isClosed && !this.#wasStopped && this.#spaceId !== undefined)
      throw new BrowserUnavailableError(LOGINS_UNSAVED);
    if (this.connection.isClosed) return;
    if (this.runningDownloads.size > 0 && this.options.endsBrowser) {
      const { lost } = await this.connection.send("Ego.finishDownloads");
      if (lost.length > 0) throw new Error(describeLostDownloads(lost));
    } else if (this.runningDownloads.size > 0) {
      using patience = new Progress("downloads", DOWNLOAD_PATIENCE_MS);
      await patience.until(this.changed, () => this.runningDownloads.size === 0).catch(ignore);
      for (const { suggestedFilename } of this.runningDownloads.values()) {
        this.host.note(`download ${quote(suggestedFilename)} is still running; a later call is told its path`);
      }
    }
    await this.flush({ isLast: true });
  }

  #handle(event: CdpEvent): void {
    switch (event.method) {
      case "Ego.note": {
        const { text, download = "" } = event.params;
        return this.downloadNotes.has(download) ? void this.downloadNotes.set(download, text) : this.host.note(text);
      }
      case "Ego.typedValues":
        return this.host.setMask?.(event.params);
      case "Ego.closing":
        this.connection.closeReason = event.params.reason;
        this.#wasStopped = !event.params.isCrash;
        return;
      case "Ego.space":
        this.spaces.set(event.params.id, event.params);
        for (const tab of this.tabsOf(event.params.id)) tab.onOwnershipChanged();
        return;
      case "Ego.spaceClosed":
        return void this.spaces.delete(event.params.spaceId);
      case "Ego.state":
        return void this.savedStates.set(event.params.spaceId, event.params.entries);
      case "Ego.tab": {
        const known = this.tabs.get(event.params.id);
        if (known) return known.adopt(event.params);
        const tab = new Tab(this, event.params);
        this.tabs.set(tab.id, tab);

        this.tabAdded.emit(tab);
        if (!tab.isOpening) this.tabOpened.emit(tab);
        return;
      }
      case "Ego.download":
        if (event.params.outcome) this.runningDownloads.delete(event.params.guid);
        else this.runningDownloads.set(event.params.guid, event.params);
    }
    const tab = this.tabs.get(event.tabId ?? "");
    if (event.method === "Ego.tabClosed") this.tabs.delete(event.tabId!);
    tab?.handle(event);
  }

  async #request(params: Params<"Ego.selectSpace">): Promise<Result<"Ego.selectSpace">> {
    const info = await this.connection.send("Ego.selectSpace", params);
    if (info.id !== this.#spaceId) this.#enter(info.id);
    return info;
  }

  #enter(spaceId: number | undefined): void {
    this.#spaceId = spaceId;
    if (spaceId !== undefined && !this.#currentTabIds.has(spaceId)) {
      this.#currentTabIds.set(spaceId, this.spaces.get(spaceId)?.currentTabId ?? this.spaceTabs.at(-1)?.id);
    }
    this.moved.emit();
  }

  async #openBlank(): Promise<Tab> {
    const tab = await this.openTab();
    tab.setOpened({ requested: "" });
    this.setCurrentTab(tab);
    return tab;
  }
}
