// What an agent prints last: the page once it has settled.
import type { Progress } from "../../core/progress.ts";
import { settle, SETTLE_TIMEOUT_MS } from "../../tab/settle.ts";
import { checkMaxChars } from "../on-demand.ts";
import { readTarget, type Target } from "../resolve.ts";
import { DEFAULT_MAX_CHARS, describePage } from "./describe-page.ts";
import { followSourceMaps } from "./news.ts";

export interface LookOptions {
  /** The most characters in the whole result: 6,000 by default. */
  maxChars?: number;
}

export async function look(progress: Progress, target: Target, options: LookOptions = {}): Promise<string> {
  const maxChars = checkMaxChars(progress, options.maxChars ?? DEFAULT_MAX_CHARS);
  const limitMs = Math.min(SETTLE_TIMEOUT_MS, progress.remainingMs / 2);
  const work = await settle(progress, target.frame.tab, { limitMs, staleAfterMs: SETTLE_TIMEOUT_MS });
  await progress.race(followSourceMaps(target.frame.tab));
  const request = { key: `look ${JSON.stringify(target.steps)}`, maxChars, work };
  return (await readTarget(progress, target, (world, rootId) => describePage(world, { ...request, rootId }))).content;
}
