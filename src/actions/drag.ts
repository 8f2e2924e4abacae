import { type Blocked, isBlocked } from "../core/blocked.ts";
import { ignore } from "../core/errors.ts";
import { Progress } from "../core/progress.ts";
import type { Point } from "../core/shared/geometry.ts";
import { findOne, type Target, withElement } from "../query/resolve.ts";
import { settle } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import type { PageElement } from "../tab/world.ts";
import { Devices, InputBatch } from "./devices.ts";
import { sendInput } from "./input.ts";
import { HOVER, pointAt, type PointerAction, type PointerOptions, tryPointer } from "./pointer.ts";

export interface DragOptions extends Omit<PointerOptions, "position" | "modifiers"> {
  sourcePosition?: Point;
  targetPosition?: Point;
  steps?: number;
}

/** A drag begins only after some pixels, and often only with the move after that. */
const FIRST_MOVES_PX = [3, 7, 12, 16];
const DEFAULT_STEPS = 5;
const OFF_CENTRE_PX = 2;
/** How long a list may take to make room before the next move. */
const REARRANGING_MS = 600;

/** Serves pointer-driven and HTML drags alike: Chrome starts the latter by itself from these events. */
export async function drag(
  progress: Progress,
  source: Target,
  destination: Target,
  options: DragOptions,
): Promise<void> {
  const { tab } = source.frame;
  // Nothing is picked up before it is known that there is somewhere to put it.
  for (const target of [destination, source]) await withElement(progress, target, async () => true);
  // The whole drag is one turn with the input, which a locator handler would wait for in vain.
  await tab.withInput(progress, async () => {
    try {
      await carryOver(progress, { ...source, beforeTry: undefined }, { ...destination, beforeTry: undefined }, options);
    } finally {
      if (Devices.of(tab).isDragging) abandonDrag(tab);
    }
  });
}

async function carryOver(progress: Progress, source: Target, destination: Target, options: DragOptions): Promise<void> {
  const { sourcePosition, targetPosition: position, steps = DEFAULT_STEPS, ...common } = options;
  const { tab } = source.frame;
  const start = await pointAt(progress, source, HOVER, { ...common, position: sourcePosition });
  if (options.trial) return void (await pointAt(progress, destination, HOVER, { ...common, position }));
  const held = await findOne(progress, source);
  const goal = await findOne(progress, destination);
  const preview = isBlocked(goal)
    ? goal
    : await tryPointer(goal, HOVER, { ...common, position, trial: true, scroll: "none" }, 0);
  const { world } = isBlocked(held) ? { world: await source.frame.world(progress) } : held;
  const moveTo = async (devices: Devices, batch: InputBatch, point: Point): Promise<void> => {
    await devices.move(batch, point);
    await batch.handled();
    await world.call("nextFrame");
  };
  const angle = isBlocked(preview) ? Math.PI / 4 : Math.atan2(preview.y - start.y, preview.x - start.x);
  const beyond = ({ x, y }: Point, length: number): Point => ({
    x: x + Math.cos(angle) * length,
    y: y + Math.sin(angle) * length,
  });
  // No hand hits the very centre. Some lists take a press there for a screen reader's, and a drop there for "before".
  const startsOffCentre = !sourcePosition && !isBlocked(held) && (await held.call("isNativelyDraggable")) === true;
  const mayReorder =
    !position && !isBlocked(held) && !isBlocked(goal) && !isBlocked(preview) && goal.frame === held.frame;
  const endsOffCentre = mayReorder && (await held.call("isInListWith", goal.id)) === true;
  await sendInput(progress, source.frame, async (devices, batch) => {
    if (startsOffCentre) await devices.move(batch, beyond(start, OFF_CENTRE_PX));
    const dueBefore = Date.now() + Math.max(0, await world.call("timersDueInMs"));
    devices.mouseDown(batch);
    await batch.handled();
    // A list that starts a drag only after a delay gives it up if the pointer moves before that.
    const delay = await world.call("timersDueInMs");
    if (delay > 0 && Date.now() + delay > dueBefore + 5) await progress.sleep(delay + 20);
    const reach = isBlocked(preview) ? Infinity : Math.hypot(preview.y - start.y, preview.x - start.x);
    for (const length of FIRST_MOVES_PX.filter((each, index) => index < 2 || each < reach))
      await moveTo(devices, batch, beyond(start, length + (startsOffCentre ? OFF_CENTRE_PX : 0)));
  });
  const carry: PointerAction = {
    ...HOVER,
    async perform(devices, batch, centre) {
      const from = tab.pointer;
      const point = endsOffCentre ? beyond(centre, OFF_CENTRE_PX) : centre;
      for (let step = 1; step <= steps; step++)
        await moveTo(devices, batch, {
          x: from.x + ((point.x - from.x) * step) / steps,
          y: from.y + ((point.y - from.y) * step) / steps,
        });
      // The first move enters the destination, and only the next is over it. A list ignores both while it makes room.
      for (let moves = 0; moves < 2; moves++) {
        await settle(progress, tab, { limitMs: REARRANGING_MS, staleAfterMs: REARRANGING_MS });
        await moveTo(devices, batch, point);
      }
      devices.mouseUp(batch);
    },
  };
  // What is carried now covers the destination, and may be a second match of its locator. So one that was found free is not checked again.
  const isFree = !isBlocked(goal) && (!isBlocked(preview) || "isOutOfView" in preview);
  const drop = async (element: PageElement, tries: number): Promise<Point | Blocked> => {
    const point = await tryPointer(
      element,
      carry,
      { ...common, position, force: common.force || (isFree && (await element.call("isVisible")) === true) },
      tries,
    );
    const canAsk = !isBlocked(point) && !tab.dialog && !tab.closed;
    if (canAsk && (await element.world.call("takeRejectedDrop").catch(() => false)))
      throw new Error(`${progress.title}: the destination did not accept the drop`);
    return point;
  };
  if (!isFree || (await goal.call("isVisible")) !== true || isBlocked(await drop(goal, 0)))
    await withElement(progress, destination, drop, { withInput: true });
  // Many lists take in the new order only once the item has slid into place.
  if (!tab.dialog && !tab.closed)
    await settle(progress, tab, { limitMs: REARRANGING_MS, staleAfterMs: REARRANGING_MS }).catch(ignore);
}

/** The drag's own call may have timed out, after which it sends nothing. */
function abandonDrag(tab: Tab): void {
  tab.send("Input.cancelDragging").catch(ignore);
  Devices.of(tab).mouseUp(new InputBatch(new Progress("The end of the drag", 0)));
}
