// Waits for the work that the last navigation or input has set off.
import { resultWithin, settlesWithin } from "../core/duration.ts";
import type { Progress } from "../core/progress.ts";
import type { PendingWork } from "../injected/pending-work.ts";
import type { TabFrame } from "./frame.ts";
import { shortAddress } from "./network.ts";
import type { Tab } from "./tab.ts";
import type { World } from "./world.ts";

export const SETTLE_TIMEOUT_MS = 5000;
/** A page that changes in every frame for this long, with nothing else under way, is animating. */
const RENDERING_MS = 300;
const FRAME_PATIENCE_MS = 500;
const OVERDUE_TIMER_MS = 50;
const MOST_FRAMES = 10;
const READ_LIMIT_MS = 2000;
const NEW_ANSWER: PendingWork = { what: "a request has just been answered" };

/** The tab's open requests and navigations that count as work, the youngest first. */
export function networkWork({ model }: Tab): PendingWork | undefined {
  const requests = [...model.inFlight.values()].filter((request) => model.work.isWork(request));
  const { method, url, startedAt } = requests.at(-1) ?? {};
  const more = requests.length > 1 ? ` and ${requests.length - 1} more` : "";
  if (url) return { what: `waiting for ${method} ${shortAddress(url)}${more}`, ageMs: Date.now() - startedAt! };
  if (model.mainFrame.requestedUrl) return { what: "a navigation is starting" };
  const awaitsSocket = model.work.channels.some(({ question }) => question && Date.now() < question.awaitedUntil);
  return awaitsSocket ? { what: "waiting for an answer on a WebSocket" } : undefined;
}

/** Asks the documents in the tab's frames. One that is stuck or goes away gives undefined. */
export function askFrames<T>(
  progress: Progress,
  frames: TabFrame[],
  ask: (world: World) => Promise<T>,
): Promise<(T | undefined)[]> {
  const asking = frames
    .filter(({ state }) => state.isolated)
    .slice(0, MOST_FRAMES)
    .map((frame) => resultWithin(frame.world(progress).then(ask), FRAME_PATIENCE_MS));
  return Promise.all(asking);
}

function workInFrames(progress: Progress, tab: Tab): Promise<PendingWork | null | undefined> {
  const ask = (world: World): Promise<PendingWork | null> => world.call("pendingWork", { graceMs: OVERDUE_TIMER_MS });
  return askFrames(progress, tab.frames().slice(1), ask).then((all) => all.find(Boolean));
}

/** Looks at each frame once, which takes the main one a frame's time. */
async function documentWork(
  progress: Progress,
  tab: Tab,
): Promise<{ work?: PendingWork | null; hasChanged?: boolean }> {
  const inFrames = workInFrames(progress, tab);
  const main = await tab.mainFrame.call(progress, "workAfterAFrame", tab.model.work.sinceAnswerMs);
  return main.work ? main : { ...main, work: await inFrames };
}

export interface SettleOptions {
  limitMs?: number;
  /** Work that has gone on for this long is not waited for. */
  staleAfterMs?: number;
  /** Ends the wait early, as if the page had settled. */
  until?: () => Promise<unknown>;
}

/** For each tab, the input or navigation after which it has settled. */
const settledAfter = new WeakMap<Tab, string>();

function lastCause({ model, evidence }: Tab): string {
  return `${evidence.inputs} ${model.mainFrame.loaderId} ${model.mainFrame.navigations}`;
}

/** Gives what is still under way at the limit, or undefined once nothing is. */
export async function settle(
  progress: Progress,
  tab: Tab,
  { limitMs = SETTLE_TIMEOUT_MS, staleAfterMs = Infinity, until }: SettleOptions = {},
): Promise<string | undefined> {
  const deadline = Date.now() + limitMs;
  let what = "the page has not answered";
  for (let busyAt = Date.now(); !(await until?.());) {
    const cause = lastCause(tab);
    const before = networkWork(tab);
    const lookedAt = Date.now();
    const looking = documentWork(progress, tab);
    // Even the shortest limit allows for one look.
    if (!(await settlesWithin(looking, Math.max(deadline - Date.now(), FRAME_PATIENCE_MS)))) return what;
    const { work, hasChanged } = await looking;
    // A request that ended during the look has yet to have its effect.
    const isAnswerNew = tab.model.work.sinceAnswerMs < Date.now() - lookedAt;
    const all = [networkWork(tab), before, work, isAnswerNew ? NEW_ANSWER : null].filter((each) => each != null);
    const fresh = all.find(({ ageMs = 0 }) => ageMs < staleAfterMs);
    if (fresh) {
      what = fresh.what;
      busyAt = Date.now();
    } else if (hasChanged && Date.now() - busyAt <= RENDERING_MS) {
      what = "the page is being drawn";
    } else {
      settledAfter.set(tab, cause);
      return all[0]?.what;
    }
    if (Date.now() >= deadline) return what;
  }
  return undefined;
}

/** Settles, unless there has been no input or navigation since the tab last did. A quiet page takes no frame. */
export async function settleIfNeeded(
  progress: Progress,
  tab: Tab,
  options: SettleOptions,
): Promise<string | undefined> {
  const cause = lastCause(tab);
  if (settledAfter.get(tab) === cause) return undefined;
  const isQuiet = async (): Promise<boolean> => {
    const inFrames = workInFrames(progress, tab);
    const [isAtRest] = await askFrames(progress, [tab.mainFrame], (world) =>
      world.call("isAtRest", tab.model.work.sinceAnswerMs),
    );
    return isAtRest === true && !(await inFrames) && !networkWork(tab);
  };
  const work = !networkWork(tab) && (await isQuiet()) ? undefined : await settle(progress, tab, options);
  // Work that has outlasted one read does not hold up the next.
  if (work === undefined || settledAfter.get(tab) !== lastCause(tab)) settledAfter.set(tab, cause);
  return work;
}

/** Lets a read of the whole page, or of all matches, see the result of the step before it. */
export async function settleBeforeRead(progress: Progress, tab: Tab): Promise<void> {
  const limitMs = Math.min(READ_LIMIT_MS, progress.remainingMs / 2);
  const work = await settleIfNeeded(progress, tab, { limitMs, staleAfterMs: SETTLE_TIMEOUT_MS });
  const request = work && networkWork(tab);
  if (request && (request.ageMs ?? 0) < SETTLE_TIMEOUT_MS && tab.model.mainFrame.lifecycle.reached.includes("load"))
    tab.note(`${progress.title} read the page while it was still ${request.what}. page.settle() waits longer`);
}
