// A task's page looks for a selector in the top document, and then in each frame.
import { create } from "../../api/factory.ts";
import type { Locator } from "../../api/locator/locator.ts";
import { type Blocked, isBlocked, NOT_VISIBLE } from "../../core/blocked.ts";
import { settlesWithin } from "../../core/duration.ts";
import type { Progress, WaitOptions } from "../../core/progress.ts";
import type { Step } from "../../core/selectors/locator-steps.ts";
import { NO_MATCH } from "../../query/find.ts";
import { findMatches, findOne, keepTrying, type Matches, type Target } from "../../query/resolve.ts";
import { runCall } from "../../session/instrumentation.ts";
import { callOn, type LocatorSpec, narrow, selectorSteps } from "../../session/locator-spec.ts";

export interface Search extends WaitOptions {
  /** The action takes a hidden element, if no visible one matches. */
  takesHidden?: boolean;
  /** A disabled or covered match is as good as any. */
  takesUnusable?: boolean;
  /** False takes the first of several usable matches. */
  strict?: boolean;
}

const VISIBLE: Step = { kind: "visible", visible: true };
/** A frame that is stuck must not hide what appears elsewhere. */
const FRAME_PATIENCE_MS = 1000;

async function matchesIn(progress: Progress, target: Target): Promise<Matches | undefined> {
  const finding = findMatches(progress, target, "all").then((found) =>
    isBlocked(found) || found.count === 0 ? undefined : found,
  );
  if (!target.frame.parent) return await finding;
  const lenient = finding.catch(() => undefined);
  return (await progress.race(settlesWithin(lenient, FRAME_PATIENCE_MS))) ? await lenient : undefined;
}

/** Where no match is usable, it gives the first frame's, for the action to wait for or to report. */
async function search(progress: Progress, target: Target, options: Search): Promise<Target | Blocked> {
  const frames = target.frame.tab.frames().filter(({ parent, state }) => !parent || state.isolated);
  let hidden: Target | undefined;
  let unusable: Target | undefined;
  for (const frame of frames) {
    const all = { ...target, frame };
    const count = (await matchesIn(progress, all))?.count;
    if (!count) continue;
    hidden ??= all;
    const visible = { ...all, steps: [...all.steps, VISIBLE] };
    const matches = await matchesIn(progress, visible);
    if (!matches) continue;
    const found = count === 1 ? all : visible;
    const hasNoRival = matches.count === 1 && !unusable && frame === frames.at(-1);
    if (options.takesUnusable || hasNoRival) return found;
    const [index, other] = await matches.world.call("targets.firstUsable", matches.ids);
    if (index === undefined) unusable ??= found;
    else if (matches.count === 1 || (other !== undefined && options.strict !== false)) return found;
    else return { ...found, steps: [...found.steps, { kind: "nth", index }] };
  }
  if (unusable || !hidden) return unusable ?? NO_MATCH;
  return options.takesHidden ? hidden : NOT_VISIBLE;
}

async function focusTarget(progress: Progress, target: Target, method: string): Promise<Target | Blocked> {
  const element = await findOne(progress, target);
  if (isBlocked(element)) return element;
  const id = await element.world.call("targets.focusStandIn", element.id, method === "focus");
  return id === null ? target : { frame: element.frame, steps: [{ kind: "element", id }] };
}

/** Waits for a match in any frame, and gives a locator for it. `method` is the action that it is for. */
export async function locate(page: LocatorSpec, method: string, selector: string, options: Search): Promise<Locator> {
  const spec = narrow(page, "locator", [selector], selectorSteps(`page.${method}`, selector));
  // A ref is unique in its tab, and is found in any frame as it is.
  const isRef = spec.steps.some(({ kind }) => kind === "ref");
  const needsFocus = method === "focus" || method === "press";
  if (isRef && !needsFocus) return create.locator(spec);
  const { timeout, signal, strict = true } = options;

  const look = async (progress: Progress, target: Target): Promise<Target | Blocked> => {
    const found = isRef ? target : await search(progress, target, options);
    if (isBlocked(found)) return found;
    const one: Target = strict ? found : { ...found, steps: [...found.steps, { kind: "nth", index: 0 }] };
    return needsFocus ? await focusTarget(progress, one, method) : one;
  };
  const { frame, steps } = await runCall("page.locator", [selector], () =>
    callOn(spec, method, "read", [{ timeout, signal }], (progress, given) => {
      const target = { ...given, needsWholeDocument: false };
      return keepTrying<Target>(progress, target, () => look(progress, target));
    }),
  );
  return create.locator({ ...spec, steps, frame: frame.parent ? frame : undefined });
}
