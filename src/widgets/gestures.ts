// The steps that the verbs for widgets are made of. Their callers hold the tab's input.
import type * as inPage from "../injected/on-demand/widgets/index.ts";
import { sendInput, typeText } from "../actions/input.ts";
import { parseChord } from "../actions/key-layout.ts";
import { clickAction, HOVER, tryPointer } from "../actions/pointer.ts";
import { ignoreContextLost } from "../cdp/errors.ts";
import { type Blocked, isBlocked, LOST_FOCUS } from "../core/blocked.ts";
import type { Point } from "../core/shared/geometry.ts";
import { settle, SETTLE_TIMEOUT_MS } from "../tab/settle.ts";
import type { PageElement } from "../tab/world.ts";

/** How long a widget may take to show what input did. */
export const REACTION_MS = 1000;
/** A widget opens over several frames, however long a busy machine takes for each. */
const SLOW_FRAME_MS = 60;

type InPage = typeof inPage;
type AfterId<K extends keyof InPage> = Parameters<InPage[K]> extends [number, ...infer Rest] ? Rest : never;

/** Calls the page's half of a widget, on one element. */
export function ask<K extends keyof InPage>(
  { world, id }: PageElement,
  name: K,
  ...args: AfterId<K>
): Promise<Awaited<ReturnType<InPage[K]>>> {
  return world.call(`widgets.${name}`, ...([id, ...args] as never)) as never;
}

/** Says whether it clicked. It has not if the element has left the page or the screen. */
export function clickOn(element: PageElement, position?: Point, clickCount = 1): Promise<boolean> {
  const action = { ...clickAction({ clickCount }), callerVerifies: true };
  return element.world.progress.retry(async (tries) => {
    const point = await tryPointer(element, action, { position }, tries);
    if (!isBlocked(point)) return true;
    const coverId = await ask(element, "coverOf");
    if (coverId && !isBlocked(await tryPointer(element.world.element(coverId), action, {}, tries))) return true;
    return (await element.call("isVisible")) === true ? point : false;
  });
}

export async function isReachable(element: PageElement): Promise<boolean> {
  return !isBlocked(await tryPointer(element, HOVER, { trial: true }, 0));
}

export function pointTo(element: PageElement, action = HOVER): Promise<Point> {
  return element.world.progress.retry((tries) => tryPointer(element, action, {}, tries));
}

export async function pointAway({ world, frame }: PageElement): Promise<void> {
  await sendInput(world.progress, frame, (devices, batch) => devices.move(batch, { x: 0, y: 0 }));
}

/** Presses each of the combinations in turn. */
export async function press({ world }: PageElement, keys: string | string[], times = 1): Promise<void> {
  const chords = [keys].flat().map(parseChord);
  await sendInput(world.progress, world.frame, async (devices, batch) => {
    for (let count = 0; count < times; count++) for (const chord of chords) await devices.press(batch, chord);
  });
}

/** Ends the entry in a field, without submitting its form. */
export async function pressEnter(field: PageElement): Promise<void> {
  await field.world.call("widgets.blockImplicitSubmit");
  await press(field, "Enter");
}

/** Sends input that is meant for this field alone. It is blocked if another has taken the focus. */
export async function sendTo(field: PageElement, send: () => Promise<unknown>): Promise<Blocked | undefined> {
  const obstacle = await field.call("guardField");
  if (obstacle) return obstacle;
  await send();
  const arrival = field.world.canAnswer && (await field.world.call("endFocusGuard").catch(ignoreContextLost));
  return arrival === "focusLost" ? LOST_FOCUS : undefined;
}

/** Replaces a field's text key by key. */
export async function retype(field: PageElement, text: string): Promise<Blocked | undefined> {
  const { progress, frame } = field.world;
  const focus = await field.call("focusForKeys");
  // The shortcut could also select the tags before the field.
  const obstacle = focus ?? (await field.call("selectContents", true));
  return obstacle ?? (await sendTo(field, () => (text ? typeText(progress, frame, text) : press(field, "Backspace"))));
}

/** Looks once a frame until `isDone`, or for `limitMs`, and gives the last look. A slow frame uses up only a part of that. */
export async function pollFrames<T>(
  { world }: PageElement,
  look: () => Promise<T>,
  isDone: (seen: T) => unknown,
  limitMs = REACTION_MS,
): Promise<T> {
  let last = Date.now();
  for (let left = limitMs; ; await world.call("nextFrame")) {
    const seen = await look();
    left -= Math.min(Date.now() - last, SLOW_FRAME_MS);
    last = Date.now();
    if (isDone(seen) || left <= 0) return seen;
  }
}

/** The same until it finds something, or a frame passes in which the page does nothing. */
export async function pollUntilStill<T>(
  field: PageElement,
  find: () => Promise<T>,
  limitMs = REACTION_MS / 2,
): Promise<T> {
  const look = async (): Promise<[T, isStill: boolean]> => {
    const { work, hasChanged, wantsFrame } = await field.world.call("workAfterAFrame");
    return [await find(), !work && !hasChanged && !wantsFrame];
  };
  return (await pollFrames(field, look, ([found, isStill]) => found ?? isStill, limitMs))[0];
}

/** The same for as long as the page is working on something. */
export async function pollWhileBusy<T>(
  { world }: PageElement,
  look: () => Promise<T>,
  isDone: (seen: T) => unknown,
): Promise<T> {
  let seen!: T;
  await settle(world.progress, world.frame.tab, {
    staleAfterMs: SETTLE_TIMEOUT_MS,
    until: async () => isDone((seen = await look())),
  });
  return isDone(seen) ? seen : await look();
}

/** Looks once the page has done its work. */
export function lookWhenSettled<T>(field: PageElement, look: () => Promise<T>): Promise<T> {
  return settle(field.world.progress, field.frame.tab, { staleAfterMs: SETTLE_TIMEOUT_MS }).then(look);
}

/** Two keys that change a number in opposite ways. */
export type KeyPair = [forward: string, back: string];

/** Brings a number towards a goal with each pair of keys in turn, from coarse to fine. How far a key goes is found by trying it. */
export async function stepTo(
  field: PageElement,
  read: () => Promise<number>,
  goal: number,
  pairs: KeyPair[],
): Promise<number> {
  let value = await read();
  for (const pair of pairs) {
    // The size of one step, which is negative if the keys work the other way round.
    let step: number | undefined;
    for (let rounds = 0; value !== goal && rounds < 20; rounds++) {
      const count = step ? Math.round((goal - value) / step) : Math.sign(goal - value);
      if (count === 0) break;
      const before = value;
      // Keys that overtake the page's own updates can leave it swinging between two values.
      for (let keys = 0; keys < Math.abs(count); keys++) {
        await press(field, pair[count > 0 ? 0 : 1]);
        await field.world.call("queuedTasks");
      }
      value = await pollFrames(field, read, (now) => now !== before, 60);
      if (value === before) break;
      // Some pages work through many keys over several frames.
      for (let frames = 0, last; Math.abs(count) > 1 && last !== value && frames < 20; frames++) {
        await field.world.call("workAfterAFrame");
        last = value;
        value = await read();
      }
      const isCloser = Math.abs(goal - value) < Math.abs(goal - before);
      if (step && !isCloser && Math.abs(count) === 1) break;
      // A page that draws late drops some of many keys, so the step is measured anew.
      step = step && !isCloser ? undefined : (value - before) / count;
    }
  }
  return value;
}

export class LostEntriesError extends Error {}

/** Escape may close a dialog, or cancel an edit, along with the pop-up. */
export async function closePopup(field: PageElement): Promise<void> {
  const { world, frame } = field;
  const dialogId = await ask(field, "dialogAround");
  if (dialogId !== null && (await field.call("takesTyping")) === true) return void (await field.call("blur"));
  const formId = dialogId ?? (await ask(field, "formAround"));
  await press(field, "Escape");
  if (formId === null || !world.canAnswer) return;
  if (dialogId !== null) await settle(world.progress, frame.tab, { limitMs: REACTION_MS, staleAfterMs: REACTION_MS });
  else await world.call("nextFrame");
  const part = dialogId === null ? "form" : "dialog";
  if ((await world.element(formId).call("isVisible")) !== true)
    throw new LostEntriesError(
      `${world.progress.title}: Escape closed its whole ${part}, so what was entered there may be lost`,
    );
}

/** Clicks on nothing, right by the field, as a person does to close its pop-up. */
export async function clickBeside(field: PageElement): Promise<void> {
  const spot = await ask(field, "blankSpotBeside");
  if (spot)
    await tryPointer(field.world.element(spot.id), clickAction({}), { position: spot.position, force: true }, 0);
}

/** Whether a pop-up goes, for as long as the page is at work. */
export async function closes(field: PageElement, isOpen: () => Promise<unknown>, limitMs: number): Promise<boolean> {
  return (
    !(await isOpen()) || (await pollUntilStill(field, async () => ((await isOpen()) ? null : true), limitMs)) === true
  );
}

/** An open picker may show a value that is only pointed at. Escape may undo a pick, so it comes second. */
export async function leavePicker(field: PageElement, isOpen: () => Promise<unknown>): Promise<true> {
  await ask(field, "leaveWidget");
  if (!(await lookWhenSettled(field, isOpen))) return true;
  await closePopup(field);
  // The focus would open one again that is only fading out.
  if (await closes(field, isOpen, REACTION_MS)) return true;
  // Only its field may hear Escape.
  await field.call("focus");
  await closePopup(field);
  return true;
}
