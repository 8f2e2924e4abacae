// The one way in which a value is set: read, write, wait, leave the control, read again, compare, and undo on a miss.
import { type Blocked, isBlocked } from "../core/blocked.ts";
import type { Identity } from "../injected/input/forms.ts";
import { findOne, type Target } from "../query/resolve.ts";
import { waitForParser } from "../tab/navigation.ts";
import { networkWork, settle } from "../tab/settle.ts";
import type { PageElement } from "../tab/world.ts";
import { LostEntriesError, pollFrames, REACTION_MS } from "./gestures.ts";

/** How long the page may take to answer a change. */
const ANSWER_MS = 2000;

/** What it takes to check a control, and perhaps to undo a change. */
export interface Reading<Value> {
  /** Undefined if the page does not show it. */
  read(): Promise<Value | undefined>;
  write?(value: Value): Promise<Blocked | undefined>;
  /** Closes its pop-up, or does whatever else makes the page take the value. Says whether there was anything to do. */
  leave?(): Promise<boolean>;
  /** For one that cannot simply write what it has read. */
  restore?(before: Value): Promise<unknown>;
  /** What it shows now in place of its old text, for one whose `read` may not understand that. */
  leftover?(): Promise<string | undefined>;
  isSame(shown: Value, wanted: Value): boolean;
  describe(value: Value): string;
  /** Says what went wrong, in place of the usual words. */
  explain?(shown: Value, wanted: Value): string;
  /** What an error calls its value. */
  noun?: string;
  answerMs?: number;
  /** How to read it if the change loads a new document. Without this, that document is the change's result. */
  afterLoad?: { identity: Identity | undefined; read(control: PageElement): Promise<Value | undefined> };
}

export interface Widget<Value> extends Reading<Value> {
  write(value: Value): Promise<Blocked | undefined>;
}

/** The value that a control had, and the time at which it got another. */
export interface Change<Value> {
  before: Value | undefined;
  since: number;
}

/** The request may be for a new document, which has come already. */
export function hasSentRequest({ frame, world }: PageElement, since: number): boolean {
  return !world.isCurrent || (networkWork(frame.tab)?.ageMs ?? Infinity) <= Date.now() - since;
}

/** The element, or the one that the page has drawn in its place. Undefined if there is none. */
export async function stillThere(element: PageElement, target: Target): Promise<PageElement | undefined> {
  if ((await element.call("isConnected")) === true) return element;
  // Several matches are no successor.
  const found = await findOne(element.world.progress, target).catch(() => undefined);
  return found && !isBlocked(found) && (await found.call("isConnected")) === true ? found : undefined;
}

/** Waits for the work that has started since then. */
export async function waitForAnswer({ world }: PageElement, since: number, answerMs = ANSWER_MS): Promise<void> {
  const limitMs = Math.min(answerMs, world.progress.remainingMs / 3);
  await settle(world.progress, world.frame.tab, { limitMs, staleAfterMs: Date.now() - since + limitMs });
}

async function leave<Value>(field: PageElement, widget: Reading<Value>): Promise<void> {
  const since = Date.now();
  if (await widget.leave?.()) await waitForAnswer(field, since, widget.answerMs);
}

/** Gives a sentence on what is left changed, if anything is. */
async function putBack<Value>(field: PageElement, widget: Reading<Value>, before: Value | undefined): Promise<string> {
  if (before === undefined) return "";
  const hasChanged = (now: Value | undefined): now is Value => now !== undefined && !widget.isSame(now, before);
  let now: Value | undefined = await widget.read();
  if (hasChanged(now)) {
    const since = Date.now();
    await (widget.restore ? widget.restore(before) : widget.write?.(before));
    await waitForAnswer(field, since, widget.answerMs);
    await leave(field, widget);
    now = await widget.read();
    if (hasChanged(now)) return ` It now shows ${widget.describe(now)}.`;
  }
  const leftover = await widget.leftover?.();
  if (leftover) return ` It now shows ${leftover}.`;
  return now === undefined ? " It may have been left changed." : "";
}

function describeMiss<Value>(widget: Reading<Value>, shown: Value, wanted: Value): string {
  return (
    widget.explain?.(shown, wanted) ??
    `the page did not keep ${widget.describe(wanted)}: it showed ${widget.describe(shown)}`
  );
}

/** A server that answers a change with a whole page says there whether it has taken the value. */
async function confirmAfterLoad<Value>(field: PageElement, widget: Reading<Value>, wanted: Value): Promise<void> {
  const { frame, progress } = field.world;
  const { afterLoad } = widget;
  if (!afterLoad || frame.tab.dialog || frame.tab.closed) return;
  const read = async (identity: Identity): Promise<Value | undefined> => {
    await waitForParser(progress, frame);
    await waitForAnswer(field, Date.now());
    const world = await frame.world(progress);
    const found = await world.call("widgets.findByIdentity", identity);
    if (!found) return undefined;
    const now = await afterLoad.read(world.element(found.id));
    return now !== undefined && found.mayBeMenu && !widget.isSame(now, wanted) ? undefined : now;
  };
  // The new document may itself lead on, or raise a dialog.
  const shown =
    afterLoad.identity && !frame.isDetached ? await read(afterLoad.identity).catch(() => undefined) : undefined;
  if (shown === undefined) return frame.tab.note(`${progress.title} led to another page, so it was not read back`);
  if (widget.isSame(shown, wanted)) return;
  const what = `${progress.title}: ${describeMiss(widget, shown, wanted)}. That is on the new page that the change loaded.`;
  throw new Error([what, ...(await frame.tab.evidence.describe())].join("\n"));
}

/** The second half of `setValue`, for a plain control, which reads and writes in one round trip. */
export async function confirmValue<Value>(
  field: PageElement,
  widget: Reading<Value>,
  wanted: Value,
  { before, since }: Change<Value>,
): Promise<void> {
  const { world } = field;
  const { progress, frame } = world;
  const isOver = (): boolean => !world.canAnswer || Boolean(frame.tab.closed);
  let shown: Value | undefined;
  try {
    progress.status = "was done, but the page did not show the result";
    if (!isOver()) await waitForAnswer(field, since, widget.answerMs);
    if (!isOver()) await leave(field, widget);
    const isDone = (now: Value | undefined): boolean => now === undefined || widget.isSame(now, wanted);
    if (!isOver()) shown = await pollFrames(field, () => widget.read(), isDone, REACTION_MS / 2);
  } catch (error) {
    if (!isOver()) throw error;
  }
  if (shown === undefined && isOver()) return await confirmAfterLoad(field, widget, wanted);
  if (shown === undefined)
    return frame.tab.note(`${progress.title} was done, but the page does not show the result, so that is not checked`);
  if (widget.isSame(shown, wanted)) return;
  const what = describeMiss(widget, shown, wanted);
  const evidence = await frame.tab.evidence.describe();
  const outcome = await putBack(field, widget, before).catch(() => " The old value could not be put back.");
  const asItWas = before === undefined ? "" : ` Its ${widget.noun ?? "value"} is as it was.`;
  throw new Error([`${progress.title}: ${what}.${outcome || asItWas}`, ...evidence].join("\n"));
}

/** The first half of `setValue`. A write that fails midway is undone. */
export async function writeValue<Value>(
  field: PageElement,
  widget: Widget<Value>,
  wanted: Value,
  before: Value | undefined,
): Promise<Blocked | undefined> {
  try {
    return await widget.write(wanted);
  } catch (error) {
    if (!(error instanceof Error) || !field.world.canAnswer || field.world.progress.timedOut) throw error;
    const outcome = await leave(field, widget)
      .then(() => putBack(field, widget, before))
      .catch((other: unknown) =>
        other instanceof LostEntriesError ? other.message : " It may have been left changed.",
      );
    if (outcome) error.message += `\n${outcome.trim()}`;
    throw error;
  }
}

export async function setValue<Value>(
  field: PageElement,
  widget: Widget<Value>,
  wanted: Value,
): Promise<Blocked | undefined> {
  const change = { before: await widget.read(), since: Date.now() };
  const obstacle = await writeValue(field, widget, wanted, change.before);
  if (!obstacle) await confirmValue(field, widget, wanted, change);
  return obstacle;
}
