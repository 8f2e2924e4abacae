// The original's mouse takes other targets than x and y, and can drag.
import type { ClickStyle } from "../actions/devices.ts";
import { sendInput } from "../actions/input.ts";
import { HOVER, pointAt } from "../actions/pointer.ts";
import { BUTTON } from "../api/option-schemas.ts";
import { type AimedMethod, aimMouse, Mouse, type Send } from "../api/page/input.ts";
import { TabPart, TABS } from "../api/tab-part.ts";
import { checkOptions, checkValue } from "../core/options.ts";
import type { Progress } from "../core/progress.ts";
import { parseSelector } from "../core/selectors/selector-parser.ts";
import type { Point } from "../core/shared/geometry.ts";
import { describeType } from "../core/text.ts";
import type { Tab } from "../tab/tab.ts";

declare module "../api/page/input.ts" {
  // oxlint-disable-next-line typescript/no-empty-object-type -- it merges with the class of the same name
  interface Mouse extends OriginalMouse {}
}

const DRAG_STEPS = 5;

/** A point in the viewport, an element's middle, or a point counted from an element's top left. */
export type MouseTarget = [x: number, y: number] | Point | string | { selector: string; x?: number; y?: number };

/** An element is scrolled into view first, and has to be able to take the pointer. */
export async function pointOf(progress: Progress, tab: Tab, target: unknown, force = false): Promise<Point> {
  let given = target;
  if (Array.isArray(target)) given = { x: target[0] as unknown, y: target[1] as unknown };
  if (typeof target === "string") given = { selector: target };
  const { selector, x, y } = (given ?? {}) as { selector?: string; x?: number; y?: number };
  if (selector !== undefined) {
    checkValue(`${progress.title}: the selector`, selector, "string");
    const position = (x ?? y) === undefined ? undefined : { x: x ?? 0, y: y ?? 0 };
    const steps = parseSelector(selector);
    return await pointAt(progress, { frame: tab.mainFrame, steps }, HOVER, { trial: true, position, force });
  }
  if (Number.isFinite(x) && Number.isFinite(y)) return { x: x!, y: y! };
  throw new TypeError(
    `${progress.title} takes x and y, [x, y], { x, y }, a selector or { selector, x, y }, not ${describeType(target)}`,
  );
}

export class OriginalMouse extends TabPart {
  /**
   * Presses at the first point, moves through the others, and releases at the last.
   * @example await page.mouse.drag([[100, 100], [200, 150], { x: 300, y: 100 }]);
   */
  async drag(points: MouseTarget[], options?: Pick<ClickStyle, "button" | "delay" | "steps">): Promise<void> {
    if (!Array.isArray(points) || points.length < 2)
      throw new TypeError("mouse.drag takes an array of at least two points");
    checkOptions("mouse.drag", options, { button: BUTTON.button, delay: "number", steps: "count", label: "any" });
    const { button, delay, steps = DRAG_STEPS } = options ?? {};
    await this[TABS].onTab("mouse.drag", "input", {}, (progress, tab) =>
      tab.withInput(progress, async () => {
        const send = (events: Send): Promise<unknown> => sendInput(progress, tab.mainFrame, events);
        // Every point is checked before the button goes down; the first comes last, so that it is in view.
        for (const target of points.slice(1)) await pointOf(progress, tab, target, true);
        for (const [index, target] of points.entries()) {
          const point = await pointOf(progress, tab, target, index > 0);
          await send(async (devices, batch) => {
            await devices.move(batch, point, index > 0 ? steps : 1);
            if (index === 0) devices.mouseDown(batch, { button });
            await batch.pause(delay);
          });
        }
        await send((devices, batch) => devices.mouseUp(batch, { button }));
      }),
    );
  }
}

export type MouseWithTargets = Record<AimedMethod, (target: MouseTarget, options?: object) => Promise<void>>;

export function acceptMouseTargets(): void {
  for (const method of ["click", "dblclick", "move"] as const) {
    const withXAndY = Mouse.prototype[method] as (this: Mouse, ...args: unknown[]) => Promise<void>;
    // The computed key gives the member its name, by which `help` goes.
    Object.assign(Mouse.prototype, {
      async [method](this: Mouse, ...args: unknown[]): Promise<void> {
        const [target, options] = args as [unknown, ClickStyle?];
        if (typeof target === "number") await withXAndY.apply(this, args);
        else await aimMouse(this[TABS], method, (progress, tab) => pointOf(progress, tab, target), options);
      },
    });
  }
}
