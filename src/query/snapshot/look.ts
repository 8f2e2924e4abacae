// What an agent prints last: the page once it has settled.
import type { Progress } from "../../core/progress.ts";
import { askFrames, settle, SETTLE_TIMEOUT_MS } from "../../tab/settle.ts";
import type { Tab } from "../../tab/tab.ts";
import { checkMaxChars } from "../on-demand.ts";
import { readTarget, type Target } from "../resolve.ts";
import { DEFAULT_MAX_CHARS, describePage } from "./describe-page.ts";
import { followSourceMaps } from "./news.ts";

export interface LookOptions {
  /** The most characters in the whole result: 6,000 by default. */
  maxChars?: number;
}

const STARTING_MS = 1500;
const POLL_MS = 30;

/** An application may start by work that cannot be seen, such as reading its database. Says whether it has waited. */
async function waitForContent(progress: Progress, tab: Tab): Promise<boolean> {
  const isStarting = async (): Promise<unknown> =>
    (await askFrames(progress, [tab.mainFrame], (world) => world.call("isYetToBeDrawn")))[0];
  if (tab.session.writes.firstStepAt === undefined || !(await isStarting())) return false;
  const deadline = Date.now() + Math.min(STARTING_MS, progress.remainingMs / 4);
  while (Date.now() < deadline && (await isStarting())) await progress.sleep(POLL_MS);
  return true;
}

export async function look(progress: Progress, target: Target, options: LookOptions = {}): Promise<string> {
  const maxChars = checkMaxChars(progress, options.maxChars ?? DEFAULT_MAX_CHARS);
  const limitMs = Math.min(SETTLE_TIMEOUT_MS, progress.remainingMs / 2);
  const { tab } = target.frame;
  const settled = (): Promise<string | undefined> =>
    settle(progress, tab, { limitMs, staleAfterMs: SETTLE_TIMEOUT_MS });
  let work = await settled();
  if (!work && (await waitForContent(progress, tab))) work = await settled();
  await progress.race(followSourceMaps(tab));
  const request = { key: `look ${JSON.stringify(target.steps)}`, maxChars, work };
  return (await readTarget(progress, target, (world, rootId) => describePage(world, { ...request, rootId }))).content;
}
