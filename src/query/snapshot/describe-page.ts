// Writes a look: the page, or what has changed in it, in as few characters as will do.
import { Progress } from "../../core/progress.ts";
import type { OutlineNode } from "../../core/shared/outline.ts";
import { settle } from "../../tab/settle.ts";
import { Tab } from "../../tab/tab.ts";
import { describeWall } from "../../tab/walls.ts";
import { World } from "../../tab/world.ts";
import { changedLines } from "./diff.ts";
import { type EarlierLine, foldAsBefore, foldKnown, type Known, titledBlocks, updateKnown } from "./as-before.ts";
import { condense } from "./condense.ts";
import { foldRows, foldGone, markEntered, membersIn, summarizeBlocked } from "./fold.ts";
import { type Line, nodesOf, sizeOf, toLines } from "./format.ts";
import { PLAIN_SNAPSHOT, remember, type Remembered, store, swapStored } from "./memory.ts";
import { takeNews } from "./news.ts";
import { pageLine, remarks, writeLines } from "./print.ts";
import { readOutline } from "./read.ts";
import { tighten } from "./tighten.ts";

/** The lines that a look has read, and the indexes of those among them that the agent has not been given. */
interface Part {
  lines: Remembered["lines"];
  unseen: number[];
}

/** What a modal blocks was not shown, so the page and the modal are remembered apart. */
interface Seen {
  document: string;
  url: string;
  /** The uncaught errors that it told of. */
  errors?: string[];
  /** What its text fields held, which the next step may send. */
  values?: string[];
  maxChars: number;
  isCut: boolean;
  page?: Part;
  modal?: Part;
  known?: Known;
}

export interface LookRequest {
  rootId?: number;
  /** Looks with the same key are compared. */
  key: string;
  maxChars: number;
  /** What the page is still doing. */
  work?: string;
  /** A report has lines of its own on a wall, what was sent and what failed. */
  isForReport?: boolean;
}

export const DEFAULT_MAX_CHARS = 6000;
const REPORT_CHARS = 2500;
const REPORT_LIMIT_MS = 3000;
const REPORT_SETTLE_MS = 600;
/** The whole is easier to read, so the changes have to be clearly shorter. */
const DIFF_SHARE = 0.85;
const DIFF_SLACK = 400;
const MOST_VALUES = 20;
const WAYS_TO_MORE = 'Use records(), snapshot({ find: "text" }) or a larger maxChars.';

/** A list that a field in the modal has opened, and a toast, are often outside it in the document. */
function isReachable(node: OutlineNode, index: number): boolean {
  return index === 0 || node.isOverModal || /^(listbox|menu|alert|status|tooltip|(alert)?dialog)$/.test(node.role);
}

/** The answer to a form often adds a parameter for its message. */
function isSameAddress(before: string, now: string): boolean {
  const [old, own] = [before, now].map((url) => new Set(url.split(/[?&]/))) as [Set<string>, Set<string>];
  return old.isSubsetOf(own);
}

function earlierLines({ lines, unseen }: Part): EarlierLine[] {
  const hidden = new Set(unseen);
  return lines.map(([depth, written], index) => [depth, hidden.has(index) ? undefined : written]);
}

export async function describePage(world: World, request: LookRequest): Promise<{ content: string; isKnown: boolean }> {
  const { rootId, key, maxChars, work } = request;
  const { tab } = world.frame;
  const budget = Math.min(Math.max(maxChars, DEFAULT_MAX_CHARS) * 2, 1e9);
  const [outline, stored, wall] = await Promise.all([
    readOutline(world, { rootId, budget, kind: `${key} ${budget}`, isDiff: true, skipsParked: true }),
    swapStored<Seen>(world, key),
    request.isForReport || world.frame.parent ? [] : describeWall(world),
    world.call("reportAlerts"),
  ]);
  const part = outline.hasModal ? "modal" : "page";
  const raised = tab.model.news.items.filter(({ stack }) => stack).map((error) => error.key);
  const hasSent = tab.model.news.items.some(({ method = "GET" }) => method !== "GET");
  const errors = request.isForReport ? stored?.errors : raised;
  const news = [
    wall,
    (!request.isForReport && takeNews(tab, stored?.errors)) || [],
    remarks(tab, outline, work, rootId === undefined),
  ].flat();
  const lines = toLines(condense(outline.hasModal ? outline.nodes.filter(isReachable) : outline.nodes));
  const now = remember(world, outline, lines);
  markEntered(lines, [...(stored?.values ?? []), ...tab.session.enteredTexts].slice(-MOST_VALUES));
  const seen = stored?.document === now.document ? stored : undefined;
  if (seen?.modal && !outline.hasModal) news.push("The modal has closed.");

  // A look that is larger than the last one is asked for what that left out.
  const isLarge = maxChars > DEFAULT_MAX_CHARS;
  const wantsMore = !!seen && maxChars > seen.maxChars && (seen.isCut || isLarge);
  const fold = (some: Line[]): Line[] => (isLarge ? some : foldRows(some));
  const earlier = isLarge || rootId !== undefined ? undefined : (outline.hasModal ? seen : stored)?.[part];
  const titled = rootId === undefined ? titledBlocks(lines) : [];
  const known = stored?.known ?? [];
  const shorter = isLarge ? lines : foldKnown(lines, titled, known);
  const isSamePage = stored !== undefined && isSameAddress(stored.url, tab.url);
  // A long form that is sent comes back as a new document. What counts then is the answer, not what was cut before.
  const staysCut = !!earlier && !seen && isSamePage && stored.isCut && (hasSent || maxChars <= stored.maxChars);
  const whole = earlier
    ? foldAsBefore(shorter, earlierLines(staysCut ? { ...earlier, unseen: [] } : earlier), isSamePage)
    : shorter;
  const before = wantsMore ? undefined : seen?.[part];
  const changed = before && changedLines(before.lines, now.lines, lines, !request.isForReport);
  const changes = changed && foldGone(changed);
  // Only the changes tell what is gone, so they may be somewhat longer than the page with its known parts folded.
  const mostForDiff = Math.min(Math.min(sizeOf(fold(lines)), maxChars) * DIFF_SHARE, sizeOf(fold(whole)) + DIFF_SLACK);
  const isDiff = changes !== undefined && (changes.length === 0 || sizeOf(fold(changes)) < mostForDiff);
  const chosen = isDiff ? changes : whole;
  const { lines: tight, needless } = isLarge
    ? { lines: chosen, needless: [] }
    : tighten(chosen, lines, rootId === undefined);
  const noChanges = seen?.isCut
    ? "No changes since the last look, which was cut: raise maxChars."
    : "No changes since the last look.";
  const blocked = outline.nodes.filter((node, index) => !isReachable(node, index));
  const values = membersIn(lines).flatMap(({ role, states }) =>
    role === "textbox" && states?.value ? `${states.value}` : [],
  );
  // A form is what the script has come for.
  const isForm = values.length > 0;
  const head = [
    await pageLine(world, outline, maxChars),
    ...news,
    outline.hasModal &&
      !isDiff &&
      `A modal is open; deal with it first. ${seen?.page || isForm ? "" : summarizeBlocked(blocked)}`.trim(),
    isDiff && (changes.length > 0 ? "Changes since the last look:" : noChanges),
    staysCut && '"As before" includes what the last look cut: raise maxChars for that.',
    !isDiff && lines.length === 0 && "Nothing is visible.",
  ].filter((line) => typeof line === "string");
  const { content, shown, isCut } = await writeLines(outline, head, tight, maxChars, WAYS_TO_MORE, true);

  const given = new Set([...needless, ...nodesOf(shown)]);
  const givenBefore = new Set(isDiff ? earlierLines(before!).map(([, written]) => written) : []);
  const unseen = [...lines.keys()].filter(
    (index) => !given.has(lines[index]!.node) && !givenBefore.has(now.lines[index]![1]),
  );
  store(world, key, {
    document: now.document,
    url: tab.url,
    errors,
    values: values.slice(0, MOST_VALUES),
    maxChars: Math.min(maxChars, Number.MAX_SAFE_INTEGER),
    isCut: isCut || staysCut || (isDiff && seen!.isCut),
    page: seen?.page,
    known: updateKnown(known, titled, new Set(unseen.map((index) => lines[index]!))),
    [part]: { lines: now.lines, unseen },
  } satisfies Seen);
  return { content, isKnown: isDiff && changes.length + news.length === 0 };
}

/** A look for the report of a miss. Undefined if the agent has been given this page already. */
export async function lookForReport(tab: Tab): Promise<string | undefined> {
  using progress = new Progress("The look for the report", REPORT_LIMIT_MS);
  // Several matches fail a call at once, maybe on a page that has only begun to fill.
  const work = await settle(progress, tab, { limitMs: REPORT_SETTLE_MS, staleAfterMs: REPORT_SETTLE_MS });
  const world = await tab.mainFrame.world(progress);
  const snapshot = await swapStored<Remembered>(world, PLAIN_SNAPSHOT);
  if (snapshot?.document === world.context.uniqueId) {
    const outline = await readOutline(world, { budget: 20_000 });
    if (JSON.stringify(remember(world, outline, toLines(outline.nodes))) === JSON.stringify(snapshot)) return undefined;
  }
  const { content, isKnown } = await describePage(world, {
    key: "look []",
    maxChars: REPORT_CHARS,
    work,
    isForReport: true,
  });
  return isKnown ? undefined : content;
}
