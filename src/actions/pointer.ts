// The one pipeline of every pointer action: find, wait until the element can take it, act, check where it landed.
import { ignoreContextLost } from "../cdp/errors.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import type { Box, Point } from "../core/shared/geometry.ts";
import type { Verdict } from "../core/shared/page-signal.ts";
import type { ActionPoint, ActionPointRequest } from "../injected/input/actionability.ts";
import type { AfterPress, Gesture } from "../injected/input/hit-target.ts";
import { type Target, withElement } from "../query/resolve.ts";
import type { TabFrame } from "../tab/frame.ts";
import { settleIfNeeded } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import type { PageElement } from "../tab/world.ts";
import { type ClickStyle, Devices, type InputBatch, type PressOffset } from "./devices.ts";
import { sendInput } from "./input.ts";

export interface PointerOptions {
  /** Skips the checks, except that the element is visible. */
  force?: boolean;
  modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[];
  noWaitAfter?: boolean;
  /** From the top left of the element's padding box. */
  position?: Point;
  scroll?: "auto" | "none";
  /** Only makes the checks. */
  trial?: boolean;
}

export interface PointerAction {
  gesture: Gesture;
  needsEnabled: boolean;
  /** The caller checks what came of it, so a click that may be lost is no error. */
  callerVerifies?: boolean;
  perform(devices: Devices, batch: InputBatch, point: Point, drift?: PressOffset): Promise<void> | void;
}

/** How long an application may take to start listening. */
const STARTING_MS = 2000;

export const HOVER: PointerAction = {
  gesture: "move",
  needsEnabled: false,
  perform: (devices, batch, point) => devices.move(batch, point),
};
export const TAP: PointerAction = {
  gesture: "press",
  needsEnabled: true,
  perform: (devices, batch, point) => devices.tap(batch, point),
};

export function wheelAction(deltaY: number): PointerAction {
  return {
    ...HOVER,
    perform: async (devices, batch, point) => {
      await devices.move(batch, point);
      return devices.wheel(batch, 0, deltaY);
    },
  };
}

export function clickAction(style: ClickStyle): PointerAction {
  return {
    gesture: "press",
    needsEnabled: true,
    perform: (devices, batch, point, drift) => devices.click(batch, point, style, drift),
  };
}

/** The point in the tab's viewport at which the element takes the pointer, checked in every frame around it. */
async function actionPointInTab(element: PageElement, request: ActionPointRequest): Promise<ActionPoint | Blocked> {
  const aimed = await element.call("actionPoint", request);
  if (isBlocked(aimed)) return aimed;
  let point: Point | Blocked = aimed;
  for (let frame = element.frame; frame.parent && !isBlocked(point); frame = frame.parent) {
    point = await (await frame.owner(element.world.progress)).call("pointThroughFrame", point, request.force === true);
  }
  if (!isBlocked(point)) return { ...aimed, x: point.x, y: point.y };
  await element.world.call("endHitCheck");
  return request.scroll === "ifNeeded" ? await actionPointInTab(element, { ...request, scroll: "always" }) : point;
}

/** Moves a box from a frame's viewport to the tab's. */
export async function boxInTab(progress: Progress, frame: TabFrame, box: Box): Promise<Box | Blocked> {
  if (!frame.parent) return box;
  const corners = [0, box.width].flatMap((right) =>
    [0, box.height].map((down) => ({ x: box.x + right, y: box.y + down })),
  );
  const moved = await (await frame.owner(progress)).call("pointsFromFrame", corners);
  if (isBlocked(moved)) return moved;
  const xs = moved.map(({ x }) => x);
  const ys = moved.map(({ y }) => y);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  const outer = { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  return await boxInTab(progress, frame.parent, outer);
}

function missed(verdict: Verdict): Blocked | undefined {
  if (verdict === true) return undefined;
  return { blocked: verdict ? `kept hitting ${verdict} instead` : "could not get the pointer to reach it" };
}

/** Sends the events. If they land on something else, the page never sees the press and this is blocked. */
async function perform(
  element: PageElement,
  action: PointerAction,
  aimed: ActionPoint,
  options: PointerOptions,
): Promise<Blocked | undefined> {
  const { world, frame } = element;
  const { progress } = world;
  let verdict: Verdict | undefined;
  using _listening = world.listen((signal) => (verdict ??= signal.verdict));
  let press: AfterPress | undefined;
  const followPress: PressOffset = async () => {
    press = await world.call("afterPress").catch(ignoreContextLost);
    return press?.drift;
  };
  const drift = aimed.isHitChecked && aimed.leavesField ? followPress : undefined;
  const send = (devices: Devices, batch: InputBatch): Promise<void> =>
    devices.withModifiers(batch, options.modifiers, () => action.perform(devices, batch, aimed, drift));
  const after = (): Promise<Verdict> => world.call("endHitCheck");
  const last = await sendInput(progress, frame, send, { noWaitAfter: options.noWaitAfter, after });
  if (press?.changedField) throw new Error(`${progress.title}: it was not done: ${press.changedField}`);
  // It is not repeated, since the page may have acted on the press.
  if (press?.lostBecause && !action.callerVerifies)
    throw new Error(
      `${progress.title} made no click: the page ${press.lostBecause} the element as the press left a field. If nothing happened, click again.`,
    );
  if (!aimed.isHitChecked) return undefined;
  if ((verdict ?? last) !== undefined) return missed(verdict ?? last!);
  if (frame.tab.closed || frame.tab.dialog || (!frame.isDetached && world.isCurrent)) return undefined;
  throw new Error(
    `${progress.title}: the page navigated just as the pointer arrived, so it may or may not have landed`,
  );
}

/** The aims of one try. The last is for the action itself. */
function plan(tab: Tab, action: PointerAction, options: PointerOptions, tries: number): ActionPointRequest[] {
  const { force, position, trial } = options;
  const scroll = options.scroll === "none" ? "none" : "ifNeeded";
  const request = { needsEnabled: action.needsEnabled, force, position, tries, scroll } as const;
  // While a button is held, the page may have captured the pointer or started a drag.
  if (trial || Devices.of(tab).isDragging) return [request];
  // Between processes, Chrome routes input by a picture of the page that lags behind it. A press in the wrong
  // frame could not be taken back, so a move goes first and shows that the picture is current.
  const hasOtherProcesses = [...tab.model.frames.values()].some(({ sessionId }) => sessionId !== tab.sessionId);
  const needsTrialMove = hasOtherProcesses && action.gesture === "press" && action !== TAP;
  return [
    ...(needsTrialMove ? [{ ...request, hitCheck: "move" } as const] : []),
    { ...request, hitCheck: action.gesture },
  ];
}

/** Tries a pointer action once, for a caller that holds the tab's input. It gives the point in the tab's viewport. */
export async function tryPointer(
  element: PageElement,
  action: PointerAction,
  options: PointerOptions,
  tries: number,
): Promise<Point | Blocked> {
  const requests = plan(element.frame.tab, action, options, tries);
  if (requests.length > 1) {
    const trialPoint = await actionPointInTab(element, requests[0]!);
    const miss = isBlocked(trialPoint) ? trialPoint : await perform(element, HOVER, trialPoint, {});
    if (miss) return miss;
  }
  let aimed = await actionPointInTab(element, requests.at(-1)!);
  if (!isBlocked(aimed) && aimed.isUnheard) {
    const { progress, frame } = element.world;
    await settleIfNeeded(progress, frame.tab, { limitMs: Math.min(STARTING_MS, progress.remainingMs / 2) });
    aimed = await actionPointInTab(element, requests.at(-1)!);
  }
  if (!isBlocked(aimed) && aimed.needsHover && action !== TAP) {
    await perform(element, HOVER, aimed, {});
    await element.world.call("queuedTasks");
    aimed = await actionPointInTab(element, requests.at(-1)!);
  }
  if (isBlocked(aimed)) return aimed;
  return (options.trial ? undefined : await perform(element, action, aimed, options)) ?? { x: aimed.x, y: aimed.y };
}

export function pointAt(
  progress: Progress,
  target: Target,
  action: PointerAction,
  options: PointerOptions,
): Promise<Point> {
  return withElement(progress, target, (element, tries) => tryPointer(element, action, options, tries), {
    first: (tries) => ({ name: "actionPoint", args: [plan(target.frame.tab, action, options, tries)[0]!] }),
    withInput: true,
  });
}
