// Waits that locators, handles and frames share.
import { ContextLostError } from "../cdp/errors.ts";
import { type Blocked, isBlocked, NAVIGATING } from "../core/blocked.ts";
import { ignore } from "../core/errors.ts";
import { Progress } from "../core/progress.ts";
import { disposable } from "../core/signal.ts";
import { evaluateHandle, EvaluationInterruptedError } from "../tab/evaluate.ts";
import type { TabFrame } from "../tab/frame.ts";
import type { Handle } from "../tab/handle.ts";
import { settle, SETTLE_TIMEOUT_MS } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import type { PageElement } from "../tab/world.ts";
import { type ElementState, inspect, keepTrying, type Target } from "./resolve.ts";

export async function waitForState(
  progress: Progress,
  target: Target,
  state: ElementState = "visible",
): Promise<PageElement | undefined> {
  return (
    await keepTrying(progress, target, async () => {
      await target.beforeTry?.();
      return await inspect(progress, target, state);
    })
  ).element;
}

/** One try of a predicate. Unlike a script's `evaluate`, it may run again after a navigation. */
export async function pollInPage(
  progress: Progress,
  frame: TabFrame,
  fn: unknown,
  args: unknown[],
): Promise<Handle | Blocked> {
  try {
    const handle = await evaluateHandle(await frame.world(progress, "main"), fn, args);
    const remote = await handle.remote(progress);
    const isTruthy =
      remote.objectId ?? (remote.value as unknown) ?? !/^(NaN|-0|0n|)$/.test(remote.unserializableValue ?? "");
    return isTruthy ? handle : { blocked: `kept getting ${handle.description || '""'}` };
  } catch (error) {
    const wasInterrupted = error instanceof ContextLostError || error instanceof EvaluationInterruptedError;
    if (!wasInterrupted || frame.isDetached) throw error;
    return NAVIGATING;
  }
}

const POPUP_SETTLE_MS = 2000;

/** Ends a wait for an address once a popup has that address, and the frame itself is going nowhere. */
export function failIfInPopup(progress: Progress, frame: TabFrame, matches: (url: string) => boolean): Disposable {
  const { tab } = frame;
  const findPopup = (): Tab | undefined =>
    tab.session.tabs
      .values()
      .find(({ openerId, closed, url }) => openerId === tab.id && !closed && url !== "about:blank" && matches(url));
  const watching = new Progress(progress.title, 0);
  const watch = async (): Promise<void> => {
    for (;;) {
      await watching.until(tab.connection.events, findPopup);
      const isBusy = await settle(watching, tab, { limitMs: POPUP_SETTLE_MS, staleAfterMs: SETTLE_TIMEOUT_MS });
      const popup = findPopup();
      if (matches(frame.state.url)) return;
      if (isBusy) await watching.sleep(POPUP_SETTLE_MS / 10);
      if (!popup || isBusy) continue;
      const advice = `Go there with: await browser.switchTab("${popup.id}")`;
      return progress.abort(
        new Error(`${progress.title}: that address has opened in a popup, not in this tab. ${advice}`),
      );
    }
  };
  watch().catch(ignore);
  return disposable(() => watching.abort(new Error(`${progress.title} is over`)));
}

const FRAME_MS = 16;

export async function waitForFunction(
  progress: Progress,
  frame: TabFrame,
  fn: unknown,
  arg: unknown,
  polling: unknown,
): Promise<Handle> {
  if (polling !== undefined && polling !== "raf" && !(typeof polling === "number" && polling > 0))
    throw new TypeError(`${progress.title}: polling is "raf" or a number of milliseconds`);
  for (;;) {
    const result = await pollInPage(progress, frame, fn, [arg]);
    if (!isBlocked(result)) return result;
    progress.status = result.blocked;
    await progress.sleep(typeof polling === "number" ? polling : FRAME_MS);
  }
}
