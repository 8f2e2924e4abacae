// A task of the original's `taskSpace()` interface: a task space whose pages go by labels.
import type { TaskSpaces } from "../../api/task-spaces.ts";
import { checkOptions, checkValue } from "../../core/options.ts";
import { describeType, INSPECT, quote } from "../../core/text.ts";
import { heldError, type Ownership, type SpaceInfo } from "../../protocol/messages.ts";
import { runCall, startCall } from "../../session/instrumentation.ts";
import type { Session } from "../../session/session.ts";
import { listTabs, type Tab } from "../../tab/tab.ts";
import { labelOf, type Labels, type OpenedBy } from "./labels.ts";
import { sendCommand } from "./requests.ts";
import { pageWithLabel, taskPage, type TaskPage } from "./task-page.ts";

interface TabEntry {
  label?: string;
  page: TaskPage;
  targetId: string;
  title: string;
  url: string;
  active: boolean;
  openedBy: OpenedBy;
}

interface Finished {
  spaceId: number;
  closedSpace: boolean;
  keptManagedLabels: string[];
  closedManagedLabels: string[];
  preservedUnmanagedCount: number;
}

const labelsOf = (tabs: Tab[]): string[] => tabs.flatMap((tab) => labelOf(tab).label ?? []);

export class Task {
  readonly #session: Session;
  readonly #spaces: TaskSpaces;
  readonly #labels: Labels;
  readonly #info: SpaceInfo;
  #userTab: Tab | undefined;

  /** With `isFromUser`, a person has just had the space. */
  constructor(session: Session, spaces: TaskSpaces, labels: Labels, info: SpaceInfo, isFromUser: boolean) {
    this.#session = session;
    this.#spaces = spaces;
    this.#labels = labels;
    this.#info = info;
    if (isFromUser) this.#userTab = this.#activeTab;
  }

  get id(): number {
    return this.#info.id;
  }

  get spaceId(): number {
    return this.#info.id;
  }

  get name(): string {
    return this.#info.name;
  }

  /** As it was when the task was given out. */
  get ownership(): Ownership {
    return this.#info.ownership;
  }

  page(label: string): TaskPage {
    checkValue("task.page: the label", label, "string");
    return pageWithLabel(this.#session, this.#labels, this.spaceId, label);
  }

  userPage(): TaskPage | undefined {
    return this.#userTab && taskPage(this.#session, this.#userTab);
  }

  pages(): Promise<TaskPage[]> {
    return this.#call("pages", "look", async () => this.#labels.tabs.map((tab) => taskPage(this.#session, tab)));
  }

  tabs(): Promise<TabEntry[]> {
    return this.#call("tabs", "look", async () => {
      const summaries = await this.#session.connection.send("Ego.listTabs", { spaceId: this.spaceId });
      return summaries.flatMap((summary) => {
        const tab = this.#session.tabs.get(summary.targetId);
        if (!tab) return [];
        return { ...labelOf(tab), page: taskPage(this.#session, tab), ...summary, active: tab === this.#activeTab };
      });
    });
  }

  newPage(): Promise<TaskPage> {
    return this.#call("newPage", "change", async () => {
      const tab = await this.#session.openTab(this.spaceId);
      await this.#labels.refresh();
      await this.#labels.give(tab, "agent");
      this.#session.setCurrentTab(tab);
      return taskPage(this.#session, tab);
    });
  }

  adopt(page: { targetId?: string }, options?: { as?: string }): Promise<TaskPage> {
    return this.#call("adopt", "change", async () => {
      checkOptions("task.adopt", options, { as: "string" });
      await this.#labels.refresh();
      const tabs = this.#session.tabsOf(this.spaceId);
      const tab = tabs.find(({ id }) => id === page?.targetId);
      if (!tab)
        throw new TypeError(`task.adopt takes a page of task.tabs(), not ${describeType(page)}.\n${listTabs(tabs)}`);
      const { label, openedBy } = labelOf(tab);
      const wanted = options?.as;
      if (wanted?.trim() === "") throw new TypeError("task.adopt: a label cannot be empty");
      if (wanted !== undefined && (this.#labels.find(wanted) ?? tab) !== tab)
        throw new Error(`task.adopt: another page has the label ${quote(wanted)}`);
      if (label === undefined || wanted !== undefined) await this.#labels.give(tab, openedBy, wanted);
      return taskPage(this.#session, tab);
    });
  }

  release(label: string): Promise<TaskPage> {
    return this.#call("release", "change", async () => {
      checkValue("task.release: the label", label, "string");
      const tab = this.#labels.get(label, "task.release");
      await this.#labels.take(tab);
      return taskPage(this.#session, tab);
    });
  }

  async handOff(options?: { reason?: string }): Promise<void> {
    await this.#spaces.handOff(this.spaceId, options);
  }

  /** The keeper tells when control is back, so `interval` means nothing. */
  async waitForControl(options?: { interval?: number; timeout?: number }): Promise<void> {
    checkOptions("task.waitForControl", options, { interval: "number", timeout: "number" });
    await this.#spaces.waitForAgentControl(this.spaceId, { timeout: options?.timeout && options.timeout / 1000 });
    this.#userTab = this.#activeTab;
  }

  finish(options: { keep: "all" | string[] }): Promise<Finished> {
    const title = "task.finish";
    return this.#call("finish", "change", async () => {
      checkOptions(title, options, { keep: "any" });
      const keep = options?.keep;
      if (keep !== "all" && !(Array.isArray(keep) && keep.every((label) => typeof label === "string")))
        throw new TypeError(`${title}({ keep }) needs keep: "all", or the labels to leave to the user, such as []`);
      const kept = keep === "all" ? this.#labels.tabs : keep.map((label) => this.#labels.get(label, title));
      const closed = this.#labels.tabs.filter((tab) => labelOf(tab).openedBy === "agent" && !kept.includes(tab));
      for (const tab of closed) if (!tab.closed) await this.#session.closeTab(tab);
      const left = this.#session.tabsOf(this.spaceId);
      await this.#spaces.complete(this.spaceId, { keep: left.length > 0 });
      return {
        spaceId: this.spaceId,
        closedSpace: left.length === 0,
        keptManagedLabels: labelsOf(left),
        closedManagedLabels: labelsOf(closed),
        preservedUnmanagedCount: left.length - labelsOf(left).length,
      };
    });
  }

  async cdp(method: string, params?: object, options?: { timeout?: number }): Promise<unknown> {
    checkValue("task.cdp: the method", method, "string");
    if (!/^(Target|Browser)\./.test(method))
      throw new TypeError(`task.cdp takes Target.* and Browser.*. Send ${quote(method)} with a page's cdp().`);
    // The keeper puts a new target into the selected space.
    if (this.#session.spaceId !== this.spaceId) await this.#spaces.switch(this.spaceId);
    return await sendCommand(this.#session.currentPage, method, params, options);
  }

  [INSPECT](): object {
    return { ...this };
  }

  get #activeTab(): Tab | undefined {
    return this.#session.tabs.get(this.#session.spaces.get(this.spaceId)?.currentTabId ?? "");
  }

  /** A `look` works while a person holds the space. */
  #call<T>(method: string, kind: "look" | "change", work: () => Promise<T>): Promise<T> {
    const title = `task.${method}`;
    return runCall(title, [], () => {
      const { progress } = startCall(title, { timeout: this.#session.currentPage.timeoutFor("navigation") });
      const space = this.#session.spaces.get(this.spaceId);
      if (!space) throw new Error(`${title} failed: its task space has been closed`);
      const held = kind === "change" && heldError(space, this.#session.welcome.isConfined);
      if (held) throw held;
      return progress.race(work());
    });
  }
}
