// Waits for a locator's elements, and explains it if they do not come.
import { ContextLostError } from "../cdp/errors.ts";
import { type Blocked, isBlocked, NAVIGATING, NOT_VISIBLE } from "../core/blocked.ts";
import { NamesakesError, WrongGuessError } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { ElementCall } from "../injected/element-calls.ts";
import { watchIdleness } from "../tab/idle.ts";
import { waitForParser } from "../tab/navigation.ts";
import type { Tab } from "../tab/tab.ts";
import type { PageElement, World } from "../tab/world.ts";
import { type Absent, findMatches, findOne, isAbsent, NO_MATCH, type Target } from "./find.ts";
import { type Matches, queryDocument } from "./matches.ts";

export { type Absent, findMatches, findOne, isAbsent, type Matches, queryDocument, type Target };

/** The first tries scroll the element out from under a banner, and a short wait must not pay for the search. */
const FIRST_CLEARING = 4;
const CLEARING_TRIES = 5;

export function endReportWithLook(progress: Progress, tab: Tab): void {
  progress.look = async () => (await import("./snapshot/describe-page.ts")).lookForReport(tab);
}

/** Repeats a look at the page until it is not blocked. A navigation in between only means another try. */
export function keepTrying<T>(
  progress: Progress,
  target: Target,
  attempt: (tries: number) => Promise<T | Blocked>,
): Promise<T> {
  const { tab } = target.frame;
  let last: unknown;
  let giveUpIfIdle: ReturnType<typeof watchIdleness> | undefined;
  let whilePresent: Blocked | undefined;
  progress.explain = async () => {
    const silence = await tab.explainSilence(target.frame.state.sessionId);
    if (silence) return [silence];
    if (!isBlocked(last)) return [];
    endReportWithLook(progress, tab);
    const { describeHidden, describeMiss } = await import("./diagnosis/diagnose.ts");
    if (!isAbsent(last)) return "hidden" in last ? await describeHidden(target) : [];
    const { lines, isPlain } = await describeMiss(target);
    if (isPlain) progress.look = undefined;
    return whilePresent ? [`It was there for a while, and the call ${whilePresent.blocked}`, ...lines] : lines;
  };
  return progress.retry<T>(async (tries) => {
    try {
      const result = await attempt(tries);
      if (isBlocked(result) && !isAbsent(result)) whilePresent = result;
      if (isAbsent(result) && result.final) throw new WrongGuessError(`${progress.title}: ${result.final}`);
      last = result;
      if (isBlocked(result) && target.givesUpWhenIdle) {
        giveUpIfIdle ??= watchIdleness(progress, tab);
        await giveUpIfIdle(result, target.givesUpWhenIdle());
      }
      return result;
    } catch (error) {
      if (error instanceof ContextLostError) return NAVIGATING;
      if (error instanceof WrongGuessError && !(error instanceof NamesakesError)) endReportWithLook(progress, tab);
      throw error;
    }
  });
}

export interface Use {
  /** The call that `use` starts with, which can then go along with the lookup. */
  first?: (tries: number) => ElementCall;
  /** Each try has the tab's keyboard and mouse to itself. */
  withInput?: boolean;
}

/** Waits for the target's one element and uses it. The element is found again for every try. */
export function withElement<T>(
  progress: Progress,
  target: Target,
  use: (element: PageElement, tries: number) => Promise<T | Blocked>,
  { first, withInput }: Use = {},
): Promise<T> {
  const attempt = async (tries: number): Promise<T | Blocked> => {
    const element = await findOne(progress, target, first?.(tries));
    if (isBlocked(element)) return element;
    const result = await use(element, tries);
    const isOwnHandle = target.root && target.steps.length === 0;
    if (isBlocked(result) && isOwnHandle && (await element.call("isConnected")) !== true) {
      return { ...NO_MATCH, final: "Element is not attached to the DOM" } as Absent;
    }
    return result;
  };
  let { clearWay } = target;
  return keepTrying<T>(progress, target, async (tries) => {
    await target.beforeTry?.();
    if (tries % CLEARING_TRIES === FIRST_CLEARING && (await clearWay?.(target))) clearWay = undefined;
    return await (withInput ? target.frame.tab.withInput(progress, () => attempt(tries)) : attempt(tries));
  });
}

/** Reads a locator's one element, or else the document. It starts again if the page navigates meanwhile. */
export async function readTarget<T>(
  progress: Progress,
  target: Target,
  read: (world: World, rootId?: number) => Promise<T>,
): Promise<T> {
  if (target.steps.length > 0 || target.root)
    return await withElement(progress, target, ({ world, id }) => read(world, id));
  return await target.frame.inWorld(progress, "isolated", async (world) => {
    await waitForParser(progress, target.frame, true);
    return await read(world);
  });
}

/** Uses whatever matches now, without waiting for more. */
export async function withMatches<T>(
  progress: Progress,
  target: Target,
  want: "all" | "count",
  use: (matches: Matches) => Promise<T> | T,
): Promise<T> {
  const { value } = await keepTrying<{ value: T }>(progress, target, async () => {
    const matches = await findMatches(progress, target, want);
    return {
      value: await use(isBlocked(matches) ? { world: await target.frame.world(progress), count: 0, ids: [] } : matches),
    };
  });
  return value;
}

export const ELEMENT_STATES: readonly ElementState[] = ["attached", "detached", "visible", "hidden"];
export type ElementState = "attached" | "detached" | "visible" | "hidden";

/** Whether the target is in a state now, and its element if it has one. */
export async function inspect(
  progress: Progress,
  target: Target,
  state: ElementState,
): Promise<{ element?: PageElement } | Blocked> {
  const element = await findOne(progress, target, { name: "isVisible", args: [] });
  if (isBlocked(element)) return state === "hidden" || state === "detached" ? {} : element;
  if (state === "attached") return { element };
  if (state === "detached") return { blocked: "found it still attached: it did not leave the page" };
  const isVisible = (await element.call("isVisible")) === true;
  if (state === "visible") return isVisible ? { element } : NOT_VISIBLE;
  return isVisible ? { blocked: "found it still visible: it did not hide" } : {};
}
