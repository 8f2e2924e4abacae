import { ignore } from "../core/errors.ts";
import type { BrowserPrompt } from "../core/shared/page-hooks.ts";
import type { LoggedStep, SpaceStatus } from "../protocol/messages.ts";
import {
  CONTROL_GIVEN,
  CONTROL_TAKEN,
  SCRIPT_FAILED,
  SCRIPT_KILLED,
  SCRIPT_STOPPED,
  TAB_CRASHED,
  UNDER_WAY,
} from "../protocol/steps.ts";
import type { Session } from "../session/session.ts";
import type { Tab } from "../tab/tab.ts";
import { listenToSignals } from "../tab/world.ts";
import type { WatchedSpace, WatchedTab } from "./messages.ts";

interface DocumentFacts {
  loaderId: string;
  isUnauthorized?: boolean;
  prompted?: BrowserPrompt;
}

/** What a space's scripts are doing, or how the last one ended. */
function describeScripts(steps: LoggedStep[]): Pick<WatchedSpace, "activity" | "failure" | "wasStopped"> {
  const last = steps.findLast(({ action }) => ![CONTROL_TAKEN, CONTROL_GIVEN, TAB_CRASHED].includes(action));
  if (last?.outcome === UNDER_WAY) return { activity: last.action };
  if (last?.action === SCRIPT_FAILED) return { failure: { title: "The last script failed", detail: last.outcome } };
  if (last?.action === SCRIPT_KILLED) return { failure: { title: "The last script was killed", detail: last.outcome } };
  return { wasStopped: last?.action === SCRIPT_STOPPED };
}

/** Reads what each space and its tabs are doing. */
export class Overview {
  readonly #session: Session;
  /** A space's entry is dropped when it has new steps. */
  readonly #steps = new Map<number, Promise<LoggedStep[]>>();
  readonly #crashedIds = new Set<string>();
  readonly #documents = new WeakMap<Tab, DocumentFacts>();

  constructor(session: Session) {
    this.#session = session;
    session.connection.events.listen(({ method, params }) => {
      if (method === "Ego.steps" || method === "Ego.spaceClosed") this.#steps.delete(params.spaceId);
      if (method === "Ego.tab") this.#crashedIds[params.hasCrashed ? "add" : "delete"](params.id);
    });
    session.tabAdded.listen((tab) => {
      listenToSignals(tab, ({ prompted }) => {
        if (prompted) this.#documentOf(tab).prompted = prompted;
      });
    });
  }

  /** The person has moved on from what the page asked for. */
  forgetPrompt(tab: Tab): void {
    this.#documentOf(tab).prompted = undefined;
  }

  steps(spaceId: number): Promise<LoggedStep[]> {
    const { connection } = this.#session;
    return this.#steps.getOrInsertComputed(spaceId, () =>
      connection.send("Ego.readSteps", { spaceId }).catch(() => []),
    );
  }

  async spaces(): Promise<WatchedSpace[]> {
    const { connection, spaces: known, tabs } = this.#session;
    const { spaces } = await connection.send("Ego.status");
    const unknown = spaces.filter(({ id }) => !known.has(id));
    await Promise.allSettled(unknown.map(({ id }) => connection.send("Ego.followSpace", { spaceId: id })));
    const logs = await Promise.all(spaces.map(({ id }) => this.steps(id)));
    return spaces.flatMap((space, index) => {
      // Events are newer than the status, and the space may have closed since.
      const latest = known.get(space.id);
      if (!latest) return [];
      const { ownership, isolated, handOff, isAwaited } = latest;
      const watched = space.tabs.map((summary) => ({ ...summary, ...this.#describe(tabs.get(summary.targetId)) }));
      return { ...space, ownership, isolated, handOff, isAwaited, ...describeScripts(logs[index]!), tabs: watched };
    });
  }

  #describe(tab: Tab | undefined): Omit<WatchedTab, keyof SpaceStatus["tabs"][number]> {
    if (!tab?.sessionId) return { asleep: true, hasCrashed: tab && this.#crashedIds.has(tab.id) };
    const { isUnauthorized, prompted } = this.#documentOf(tab);
    let obstacle: WatchedTab["obstacle"];
    if (isUnauthorized) obstacle = "unauthorized";
    else if (tab.model.mainFrame.unreachableUrl) obstacle = "unreachable";
    return { asleep: false, dialog: tab.dialog, obstacle, prompted };
  }

  #documentOf(tab: Tab): DocumentFacts {
    const { loaderId, isolated } = tab.model.mainFrame;
    if (this.#documents.get(tab)?.loaderId !== loaderId) this.#documents.set(tab, { loaderId });
    const facts = this.#documents.get(tab)!;
    if (facts.isUnauthorized === undefined && isolated) {
      facts.isUnauthorized = false;
      // The response may have come before the person did.
      const expression = `performance.getEntriesByType("navigation")[0]?.responseStatus`;
      tab
        .send("Runtime.evaluate", { expression, uniqueContextId: isolated.uniqueId })
        .then(({ result }) => (facts.isUnauthorized = result.value === 401), ignore);
    }
    return facts;
  }
}
