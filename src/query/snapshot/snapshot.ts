import { Progress } from "../../core/progress.ts";
import { TIMER_WORK } from "../../core/shared/page-hooks.ts";
import { toPattern } from "../../core/text.ts";
import { networkWork } from "../../tab/settle.ts";
import { World } from "../../tab/world.ts";
import { checkMaxChars } from "../on-demand.ts";
import { readTarget, type Target } from "../resolve.ts";
import { type Line, toLines } from "./format.ts";
import { PLAIN_SNAPSHOT, remember, type Remembered, store, swapStored } from "./memory.ts";
import { pageLine, type RawSnapshot, remarks, writeLines } from "./print.ts";
import { readOutline } from "./read.ts";

export interface SnapshotOptions {
  /** The most characters in the whole result: 20,000 by default, or `Infinity`. */
  maxChars?: number;
  /** Only what can be acted on. */
  interactive?: boolean;
  /** Only the lines with this text, and their rows and ancestors. It searches the whole page. */
  find?: string | RegExp;
  /** Only what has changed since the tab's last snapshot with the same options. */
  diff?: boolean;
  /** Adds `[box=x,y,w,h]` to each ref, and lists shapes and swatches with their colours. */
  boxes?: boolean;
  scope?: "full_page" | "only_within_viewport";
}

const WAYS_TO_MORE = 'Use snapshot({ find: "text" }), locator.snapshot(), a larger maxChars, or scroll.';
const MODAL_NOTE = "A modal covers the rest of the page. It is listed first; deal with it before the rest.";
/** A page's own timers are news only this soon after input. */
const REACTION_MS = 5000;

/** The lines to show for a diff, and a word on what they are. */
async function compare(world: World, key: string, now: Remembered, lines: Line[]): Promise<[Line[], note?: string]> {
  const before = await swapStored(world, key, now);
  if (!before) return [lines, "There is no earlier snapshot with these options, so this one is whole."];
  if (before.document !== now.document) return [lines, "This is a new page, so the snapshot is whole."];
  const changed = (await import("./diff.ts")).changedLines(before.lines, now.lines, lines);
  if (!changed) return [lines, "Too much has changed to list, so the snapshot is whole."];
  return [changed, changed.length > 0 ? "Changes since the last snapshot:" : "No changes since the last snapshot."];
}

export async function snapshot(
  progress: Progress,
  target: Target,
  options: SnapshotOptions = {},
): Promise<RawSnapshot> {
  const maxChars = checkMaxChars(progress, options.maxChars);
  const find = options.find === undefined ? undefined : toPattern(options.find, false, `${progress.title}: find`);
  const { interactive = false, diff: isDiff = false, boxes = false } = options;
  const onlyInView = options.scope === "only_within_viewport";
  const { tab } = target.frame;
  return await readTarget(progress, target, async (world, rootId) => {
    const kind = JSON.stringify([rootId && target.steps, interactive, onlyInView, find, boxes]);
    const budget = find || maxChars === Infinity ? undefined : maxChars;
    const outline = await readOutline(world, { rootId, budget, interactive, onlyInView, find, kind, isDiff }, boxes);
    const all = toLines(outline.nodes);
    const now = remember(world, outline, all);
    if (!isDiff) store(world, kind, now);
    const [lines, diffNote] = isDiff ? await compare(world, kind, now, all) : [all];
    const isReacting =
      Date.now() - Math.max(tab.model.work.lastInputAt, tab.model.mainFrame.committedAt ?? 0) < REACTION_MS;
    const work = networkWork(tab)?.what ?? (isReacting || outline.work !== TIMER_WORK ? outline.work : undefined);
    const nothing = interactive ? "Nothing can be acted on." : "Nothing is visible.";
    const head = [
      await pageLine(world, outline, maxChars),
      ...remarks(tab, outline, work && `${work}. look() waits for that`, kind === PLAIN_SNAPSHOT),
      outline.hasModal && (find ? "A modal covers the rest of the page." : MODAL_NOTE),
      diffNote,
      all.length + outline.collapsedMatches.length === 0 && (find ? "Nothing matches." : nothing),
    ].filter((line) => typeof line === "string");
    const { content, refs } = await writeLines(outline, head, lines, maxChars, WAYS_TO_MORE);
    return { content, refs };
  });
}
