import type { Connection } from "../../cdp/connection.ts";
import type { Browser } from "../../chrome/browser.ts";
import { holdsWithin, settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { Signal } from "../../core/signal.ts";
import { truncate } from "../../core/text.ts";
import type { TemporaryTab } from "../../protocol/messages.ts";
import type { LongPolls } from "../../protocol/page-work.ts";
import { TabModel } from "../../protocol/tab-model.ts";
import { type CdpEvent, command, type Protocol } from "../../protocol/types.ts";
import type { Client } from "../client.ts";
import { NO_RENDERING } from "../guards/interception.ts";
import type { Space } from "../space.ts";
import type { Spaces } from "../spaces.ts";
import { setDialog } from "./dialogs.ts";
import type { Sessions, SharedSession } from "./sessions.ts";
import { LOST_BY_CRASH, TabRecord } from "./tab-record.ts";
import { AUTO_ATTACH, giveDefaultViewport, TargetSetup } from "./target-setup.ts";
import { currentTabClosed, VanishedTabs } from "./vanished-tabs.ts";
import { trackVisit } from "./visits.ts";

type Attached = Protocol.Target.AttachedToTargetEvent;
type TabRequest = Partial<Protocol.Target.CreateTargetRequest>;

const PERSONAL_SPACE = "user";
const TITLES_PATIENCE_MS = 2000;

/** Opens and closes tabs, and attaches to each new tab or frame before it runs. */
export class Targets {
  /** Each event of a tab, once its model has taken that in. */
  readonly tabEvents = new Signal<{ shared: SharedSession; event: CdpEvent }>();
  readonly closed = new Signal<TabRecord>();
  readonly crashed = new Signal<TabRecord>();
  readonly vanished = new VanishedTabs();
  readonly #browser: Browser;
  readonly #connection: Connection;
  readonly #sessions: Sessions;
  readonly #spaces: Spaces;
  readonly #longPolls = new WeakMap<TabRecord["space"], LongPolls>();
  readonly #setup: TargetSetup;

  /** A tab that we ask for attaches before Chrome tells us its id, so unknown tabs wait here meanwhile. */
  readonly #unclaimed = new Map<string, Attached>();
  readonly #arrived = new Signal();
  #opening = 0;
  /** The latest request of a page for a new tab. One opened by a middle click has no opener to go by. */
  #lastRequest: { tab: TabRecord; url: string; time: number } | undefined;

  constructor(browser: Browser, sessions: Sessions, spaces: Spaces) {
    this.#browser = browser;
    this.#connection = browser.connection;
    this.#sessions = sessions;
    this.#spaces = spaces;
    this.#setup = new TargetSetup(browser.connection, sessions, (shared) => this.#readFrameTree(shared));
  }

  async start(): Promise<void> {
    const onlyTabs = { filter: [{ type: "page" }] };
    const existing = this.#browser.attachment ? (await this.#connection.send("Target.getTargets")).targetInfos : [];
    for (const tab of this.#spaces.tabs()) {
      if (!existing.some(({ targetId }) => targetId === tab.targetId)) tab.targetId = undefined;
    }
    await Promise.all([
      this.#connection.send("Target.setDiscoverTargets", { discover: true, ...onlyTabs }),
      this.#connection.send("Target.setAutoAttach", { ...AUTO_ATTACH, ...onlyTabs }),
    ]);
  }

  open(space: Space, request?: TabRequest): Promise<TabRecord> {
    return this.#open(space, request, {});
  }

  async openTemporary(space: Space, owner: Client, { render }: TemporaryTab): Promise<TabRecord> {
    const setups = new Map(render ? [] : [[NO_RENDERING.key, NO_RENDERING]]);
    // A minimized window draws no frames, which are a third of the cost of a small page.
    const request = render ? undefined : ({ windowState: "minimized" } as const);
    const tab = await this.#open(space, request, { temporary: { owner, render }, setups });
    if (owner.gone) this.closeTemporary(owner);
    return tab;
  }

  closeTemporary(owner: Client): void {
    for (const tab of this.#spaces.tabs()) if (tab.temporary?.owner === owner) this.close(tab).catch(ignore);
  }

  /** For the keeper's own work. It does not count against the limit of tabs. */
  openHidden(space: Space): Promise<TabRecord> {
    return this.#open(space, undefined, { isHidden: true });
  }

  async #open(
    space: Space,
    request: TabRequest | undefined,
    traits: Partial<Pick<TabRecord, "isHidden" | "temporary" | "setups">>,
  ): Promise<TabRecord> {
    const attached = await this.#create(space, request, traits.isHidden);
    const { targetId } = attached.targetInfo;
    const tab = Object.assign(new TabRecord(space, { id: targetId, targetId }), traits);
    space.tabs.push(tab);
    await this.#activate(tab, attached.sessionId, { isBlank: !request?.url });
    return tab;
  }

  /** Attaches to a sleeping tab, or reopens it. With `blank`, the caller is about to load something else. */
  wake(tab: TabRecord, blank: boolean): Promise<void> {
    if (tab.waking || tab.live) return tab.waking ?? Promise.resolve();
    return (tab.waking = this.#wake(tab, blank).finally(() => (tab.waking = undefined)));
  }

  async #wake(tab: TabRecord, blank: boolean): Promise<void> {
    // A tab that stayed open in an attached browser has kept its entries.
    if (tab.targetId || blank) tab.hasLostEntries = false;
    if (tab.targetId) return await this.#activate(tab, await this.#sessions.attach(tab.targetId));
    const { url } = tab;
    const attached = await this.#create(tab.space);
    tab.targetId = attached.targetInfo.targetId;
    await this.#activate(tab, attached.sessionId, { isBlank: true });
    if (blank || url === "about:blank") return;
    tab.space.note(`reopened ${tab.shortUrl} after ${tab.lostBy}: its form entries, history and refs are lost`);
    await settlesWithin(this.#connection.send("Page.navigate", { url }, attached.sessionId), 30_000);
  }

  /** With `byPerson`, scripts see it as closed from outside. */
  async close(tab: TabRecord, byPerson = false): Promise<void> {
    tab.closing = !byPerson;
    tab.isClosedByUs = true;
    if (!tab.targetId) return this.#remove(tab);
    // A close that meets a committing navigation is dropped by Chrome, so it is repeated.
    for (let tries = 0; tries < 20; tries++) {
      this.#connection.post("Target.closeTarget", { targetId: tab.targetId });
      if (await holdsWithin(this.closed, () => !tab.space.tabs.includes(tab), 500)) return;
    }
    throw new Error(`The browser did not close the tab ${tab.shortUrl}`);
  }

  /** Says whether the browser answered. */
  refreshTitles(): Promise<boolean> {
    const refreshing = this.#connection
      .send("Target.getTargets")
      .then(({ targetInfos }) => targetInfos.forEach((info) => this.#update(info)));
    return settlesWithin(refreshing, TITLES_PATIENCE_MS);
  }

  handle(event: CdpEvent): void {
    const shared = this.#sessions.shared.get(event.sessionId ?? "");
    switch (event.method) {
      case "Target.attachedToTarget":
        return this.#onAttached(event.params, shared);
      case "Target.detachedFromTarget":
        return this.#onDetached(event.params.sessionId);
      case "Target.targetInfoChanged":
        return this.#update(event.params.targetInfo);
      case "Target.targetDestroyed": {
        const tab = this.#tabOfTarget(event.params.targetId);
        return tab && this.#remove(tab);
      }
      default:
        if (shared) this.#onTabEvent(shared, event);
    }
  }

  /** Sleeping tabs cost the browser nothing, so they do not count. */
  get #isFull(): boolean {
    return this.#spaces.tabs().filter((tab) => tab.live && !tab.isHidden).length + this.#opening >= LIMITS.tabs;
  }

  async #create(space: Space, request?: TabRequest, isHidden = false): Promise<Attached> {
    if (this.#isFull && !isHidden) {
      throw new Error(
        `The limit of ${LIMITS.tabs} open tabs is reached. Close tabs, or complete spaces that are done.`,
      );
    }
    this.#opening++;
    try {
      const { browserContextId } = space;
      // In a window of its own, a tab renders although it is not in front. In the background, it steals no focus.
      const params = { url: "about:blank", newWindow: true, background: true, browserContextId, ...request };
      const { targetId } = await this.#connection.send("Target.createTarget", params);
      if (!this.#unclaimed.has(targetId)) await holdsWithin(this.#arrived, () => this.#unclaimed.has(targetId), 10_000);
      const attached = this.#unclaimed.get(targetId);
      this.#unclaimed.delete(targetId);
      if (!attached) throw new Error("The browser opened a tab but did not let us attach to it");
      return attached;
    } finally {
      if (--this.#opening === 0) {
        for (const attached of this.#unclaimed.values()) this.#onUnknownTab(attached);
        this.#unclaimed.clear();
      }
    }
  }

  #onAttached(attached: Attached, parent?: SharedSession): void {
    const { sessionId, targetInfo } = attached;
    const { targetId, type, openerId } = targetInfo;
    const byHand = !attached.waitingForDebugger && !parent && this.#sessions.attaching.includes(targetId);
    if (byHand || type === "browser") return;
    if (parent && type === "iframe") {
      return void this.#setup.document({ id: sessionId, targetId, tab: parent.tab, isTop: false }).catch(ignore);
    }
    if (parent && type === "worker") {
      // Before version 143, Chrome does not tell when a worker's script has run.
      const hasRun = !attached.waitingForDebugger || Number(/\d+/.exec(this.#browser.version)) < 143;
      this.#onTabEvent(parent, { method: "Ego.worker", params: { url: targetInfo.url, hasRun }, sessionId });
      return this.#setup.worker(attached, parent.tab);
    }
    if (parent && type === "service_worker" && !parent.tab.isHidden)
      return void this.#setup.serviceWorker(attached, parent.tab);
    if (parent || type !== "page" || targetInfo.subtype) return this.#setup.ignore(attached, parent?.id);
    const opener = this.#tabOfTarget(openerId);
    if (opener?.live) return this.#onPopup(attached, opener);
    if (this.#opening === 0) return this.#onUnknownTab(attached);
    this.#unclaimed.set(targetId, attached);
    this.#arrived.emit();
  }

  /** A tab that we did not open, and that names no opener of ours. */
  #onUnknownTab(attached: Attached): void {
    const { targetId, url, title } = attached.targetInfo;
    const request = this.#lastRequest;
    if (request?.tab.live && Date.now() - request.time < 2000) return this.#onPopup(attached, request.tab);
    this.#setup.ignore(attached);
    if (this.#browser.keepsProfile || this.#tabOfTarget(targetId)) return;
    // A claim covers the tabs that were open then, not those that the person opens later.
    let space = this.#spaces.all.find(({ personal, ownership }) => personal && ownership === "user");
    if (!space) {
      let name = PERSONAL_SPACE;
      for (let copy = 2; this.#spaces.find(name); copy++) name = `${PERSONAL_SPACE} ${copy}`;
      space = Object.assign(this.#spaces.create(name, false), { personal: true, ownership: "user" });
      this.#spaces.changed();
    }
    const tab = new TabRecord(space, { id: targetId, targetId, url, title });
    space.tabs.push(tab);
    space.currentTabId ??= tab.id;
    tab.announce();
  }

  #onPopup({ sessionId, targetInfo: { targetId, url } }: Attached, opener: TabRecord): void {
    const popupUrl = url || (this.#lastRequest?.tab === opener && this.#lastRequest.url) || "about:blank";
    this.#lastRequest = undefined;
    const { space } = opener;
    if (this.#isFull) {
      space.note(`a popup was closed: the limit of ${LIMITS.tabs} tabs is reached`);
      this.#connection.post("Runtime.runIfWaitingForDebugger", undefined, sessionId);
      return this.#connection.post("Target.closeTarget", { targetId });
    }
    const tab = new TabRecord(space, { id: targetId, targetId });
    tab.openerId = opener.id;
    tab.openedAt = Date.now();
    tab.temporary = opener.temporary && { ...opener.temporary, render: true };
    tab.openedAtAddress = /^(https?|blob):/.test(popupUrl);
    space.tabs.push(tab);
    if (!tab.temporary)
      space.note(`a popup opened: ${truncate(popupUrl, 200)}; browser.switchTab("${tab.id}") goes there`);
    this.#activate(tab, sessionId, { popupUrl }).catch(ignore);
  }

  async #activate(
    tab: TabRecord,
    sessionId: string,
    { popupUrl, isBlank }: { popupUrl?: string; isBlank?: boolean } = {},
  ): Promise<void> {
    const targetId = tab.targetId!;
    tab.live = { sessionId, model: TabModel.blank(targetId, sessionId) };
    tab.live.model.work.longPolls = this.#longPolls.getOrInsertComputed(tab.space, (): LongPolls => new Map());
    if (!this.#browser.headed || this.#browser.hasVirtualDisplay) giveDefaultViewport(tab);
    tab.announce(popupUrl);
    this.#spaces.changed();
    await this.#setup.document({ id: sessionId, targetId, tab, isTop: true }, isBlank);
  }

  #readFrameTree(shared: SharedSession): void {
    const { id: sessionId } = shared;
    this.#connection.request(command("Page.getFrameTree"), sessionId, ({ result }) => {
      const params = (result as Protocol.Page.GetFrameTreeResponse | undefined)?.frameTree;
      if (params) this.#onTabEvent(shared, { method: "Ego.frameTree", params, sessionId });
    });
  }

  #onDetached(sessionId: string): void {
    const shared = this.#sessions.shared.get(sessionId);
    if (shared?.isTop) this.#remove(shared.tab);
    else if (shared) this.#onTabEvent(shared, { method: "Ego.sessionClosed", params: {}, sessionId });
    this.#sessions.forget(sessionId);
  }

  #onTabEvent(shared: SharedSession, event: CdpEvent): void {
    const { tab } = shared;
    if (!tab.live) return;
    const { model } = tab.live;
    switch (event.method) {
      case "Inspector.targetCrashed":
        return this.#onCrash(shared);
      case "Page.javascriptDialogOpening": {
        const { type, message, defaultPrompt = "" } = event.params;
        setDialog(this.#connection, tab, { type, message, defaultValue: defaultPrompt });
        break;
      }
      case "Page.javascriptDialogClosed":
        setDialog(this.#connection, tab);
        break;
      case "Page.frameNavigated":
        // A page that comes back from this cache, which only an attached browser has, tells of none of its frames.
        if (event.params.type === "BackForwardCacheRestore") this.#readFrameTree(shared);
        break;
      case "Page.windowOpen":
        this.#lastRequest = { tab, url: event.params.url, time: Date.now() };
        break;
      case "Page.frameRequestedNavigation":
        if (event.params.disposition.startsWith("new"))
          this.#lastRequest = { tab, url: event.params.url, time: Date.now() };
    }
    if (!tab.isHidden) trackVisit(this.#browser, tab, model, event);
    const kept = tab.personsRequests.redact(event, tab.space.isHeld);
    model.apply(kept ?? event);
    if (kept) tab.journal.record(kept);
    this.tabEvents.emit({ shared, event });
    // These carry all that a page stores, and only the keeper asked for them.
    if (!(tab.space.savesStorage && event.method.startsWith("DOMStorage."))) tab.emit(event);
    if (tab.url !== model.mainFrame.url && !(tab.waking && model.mainFrame.navigations === 0)) {
      tab.url = model.mainFrame.unreachableUrl ?? model.mainFrame.url;
      if (event.method.includes("avigated") && !tab.temporary) this.#spaces.changed();
    }
  }

  #onCrash(shared: SharedSession): void {
    const { tab } = shared;
    if (shared.isWorker) return;
    if (!shared.isTop) {
      tab.space.note(`a frame in ${tab.shortUrl} crashed; page.reload() brings it back`);
      this.#onTabEvent(shared, { method: "Ego.sessionClosed", params: {}, sessionId: shared.id });
      return this.#connection.failSession(shared.id);
    }
    tab.space.note(`the tab ${tab.shortUrl} crashed; it is reopened when it is next used`);
    tab.emit({ method: "Ego.tabCrashed", params: {} });
    this.#connection.post("Target.closeTarget", { targetId: shared.targetId });
    tab.hasLostEntries ||= tab.hasEntries;
    Object.assign(tab, { live: undefined, targetId: undefined, dialog: undefined, lostBy: LOST_BY_CRASH });
    for (const { id } of this.#sessions.of(tab)) this.#sessions.forget(id);
    tab.announce();
    if (!tab.isHidden) this.crashed.emit(tab);
  }

  #remove(tab: TabRecord): void {
    const { space } = tab;
    if (!space.tabs.includes(tab)) return;
    this.vanished.record(tab);
    space.tabs = space.tabs.filter((each) => each !== tab);
    tab.live = undefined;
    if (space.currentTabId === tab.id) {
      const successor =
        space.tabs.find(({ id }) => id === tab.openerId) ?? space.shownTabs.findLast((each) => !each.temporary);
      if (tab.closing || space.personal) space.currentTabId = successor?.id;
      else space.note(currentTabClosed(tab));
      space.announce();
    }
    tab.emit({ method: "Ego.tabClosed", params: { onPurpose: tab.closing } });
    for (const { id } of this.#sessions.of(tab)) this.#sessions.forget(id);
    this.#spaces.changed();
    this.closed.emit(tab);
  }

  #update({ targetId, url, title }: Protocol.Target.TargetInfo): void {
    const tab = this.#tabOfTarget(targetId);
    if (!tab) return;
    // Chrome gives the address as the title of a page that has none.
    tab.title = url.replace(/\/$/, "").endsWith(title) && /[./:]/.test(title) ? "" : truncate(title, 500);
    if (!tab.live) tab.url = url;
  }

  #tabOfTarget(targetId: string | undefined): TabRecord | undefined {
    return targetId === undefined ? undefined : this.#spaces.tabs().find((tab) => tab.targetId === targetId);
  }
}
