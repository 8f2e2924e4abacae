// Plain input to form controls: text, keys and changes from inside the page.
import { type Blocked, isBlocked, LOST_FOCUS } from "../core/blocked.ts";
import { settlesWithin } from "../core/duration.ts";
import { Progress } from "../core/progress.ts";
import { disposable } from "../core/signal.ts";
import { describeType, isRegExp } from "../core/text.ts";
import type { FillOutcome } from "../injected/input/fill.ts";
import type { Arrival } from "../injected/input/focus-guard.ts";
import type { OptionChoice } from "../injected/input/select.ts";
import { type Target, withElement } from "../query/resolve.ts";
import { evaluate } from "../tab/evaluate.ts";
import type { TabFrame } from "../tab/frame.ts";
import { handles } from "../tab/handle.ts";
import { watchNavigations } from "../tab/navigation.ts";
import { DialogOpenError } from "../tab/tab.ts";
import type { PageElement } from "../tab/world.ts";
import { enterSecret, sendInput } from "./input.ts";
import { keyNamed } from "./key-layout.ts";

const GUARD_PATIENCE_MS = 100;

/** For a call that changes the page from inside. Like input, it has done its work if it raises a dialog. */
export async function changeInPage<T>(element: PageElement, change: () => Promise<T>): Promise<T | undefined> {
  using navigations = watchNavigations(element.world.progress, element.frame);
  element.frame.tab.evidence.onInput();
  try {
    const result = await change();
    if (isBlocked(result)) element.frame.tab.evidence.blockedInputs++;
    await navigations.finished();
    return result;
  } catch (error) {
    if (error instanceof DialogOpenError) return undefined;
    throw error;
  }
}

/** Keeps the text out of the tab's other frames, one of which may take the focus just before it arrives. */
async function guardOtherFrames(progress: Progress, own: TabFrame): Promise<Disposable> {
  const others = own.tab.frames().filter((frame) => frame !== own && frame.state.isolated);
  const callAll = (during: Progress, name: "guardFocus" | "endFocusGuard"): Promise<unknown> =>
    Promise.allSettled(others.map((frame) => frame.call(during, name)));
  if (others.length > 0) await settlesWithin(callAll(progress, "guardFocus"), GUARD_PATIENCE_MS);
  return disposable(() => void callAll(new Progress(progress.title, 0), "endFocusGuard"));
}

/** Gives undefined if the field has confirmed the text at once. */
export async function insertInto(
  { world, frame }: PageElement,
  text: string,
): Promise<FillOutcome | Blocked | undefined> {
  const { promise: confirmed, resolve } = Promise.withResolvers<undefined>();
  using _listening = world.listen(({ filled }) => filled && resolve(undefined));
  using _guards = await guardOtherFrames(world.progress, frame);
  return await sendInput<FillOutcome | Blocked | undefined>(
    world.progress,
    frame,
    (devices, batch) => (text ? devices.insertText(batch, text) : devices.press(batch, [keyNamed("Delete")])),
    // A key has yet to come up when the field confirms.
    { confirmed: text ? confirmed : undefined, after: () => world.call("endFill") },
  );
}

/** Focuses the target and has `type` send keys to it. */
export async function withFocus(
  progress: Progress,
  target: Target,
  type: (element: PageElement, after: () => Promise<Arrival>) => Promise<Arrival | undefined>,
): Promise<void> {
  await withElement(
    progress,
    target,
    async (element) => {
      const focus = await element.call("focusForKeys");
      if (focus) return focus;
      return (await type(element, () => element.world.call("endFocusGuard"))) === "focusLost" ? LOST_FOCUS : undefined;
    },
    {
      first: () => ({ name: "focusForKeys", args: [] }),
      withInput: true,
    },
  );
}

export async function toChoice(progress: Progress, choice: unknown): Promise<OptionChoice> {
  if (typeof choice === "string") return { valueOrLabel: choice };
  const pattern = [choice, (choice as OptionChoice | null)?.label].find(isRegExp);
  if (pattern) return { pattern: { source: pattern.source, flags: pattern.flags } };
  const handle = handles.get(choice as object);
  if (handle) {
    const world = await handle.frame.world(progress, "main");
    return { index: (await evaluate(world, (option: HTMLOptionElement) => option.index, [handle])) as number };
  }
  const { value, label, index, ...others } = (choice ?? {}) as OptionChoice;
  const isText = [value, label].every((text) => text === undefined || typeof text === "string");
  if ((value ?? label ?? index) !== undefined && isText && Object.keys(others).length === 0)
    return { value, label, index };
  throw new TypeError(
    `${progress.title} takes strings, RegExps, { value }, { label } or { index }, not ${describeType(choice)}`,
  );
}

export async function fillSecret(progress: Progress, target: Target, name: string, force?: boolean): Promise<void> {
  const fillOnce = async (element: PageElement): Promise<unknown> => {
    const obstacle = await element.call("focusField", force);
    if (obstacle) return obstacle;
    return await enterSecret(progress, element.frame, { name, frameId: element.frame.id });
  };
  await withElement(progress, target, fillOnce, { withInput: true });
}
