/* oxlint-disable typescript/no-unsafe-declaration-merging -- see the end */
import { isBlocked } from "../../core/blocked.ts";
import { checkValue } from "../../core/options.ts";
import type { WaitOptions } from "../../core/progress.ts";
import { INSPECT } from "../../core/text.ts";
import { withElement } from "../../query/resolve.ts";
import { waitForState } from "../../query/waits.ts";
import { callOn, type LocatorSpec, SPEC } from "../../session/locator-spec.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { evaluate, evaluateHandle, type PageFunction, propertyHandle } from "../../tab/evaluate.ts";
import { type Handle, handles } from "../../tab/handle.ts";
import type { World } from "../../tab/world.ts";
import { create } from "../factory.ts";
import type { Frame } from "../page/frame.ts";
import { TABS } from "../tab-part.ts";
import { ElementBase } from "./element-base.ts";
import type { SelectorQueries } from "./selector-queries.ts";

function runOn<T>(owner: HandleBase, method: string, run: (world: World, handle: Handle) => Promise<T>): Promise<T> {
  const handle = handles.get(owner)!;
  const spec = { tabs: owner[TABS], frame: handle.frame, steps: [], label: "jsHandle" };
  return callOn(spec, method, "read", [undefined], async (progress) => {
    using _watching = spec.tabs.whileAnswering(progress, spec.frame);
    return await run(await handle.mainWorld(progress), handle);
  });
}

/** What every handle has. */
export abstract class HandleBase {
  declare readonly [TABS]: TabSet;

  /** A copy of the value. */
  async jsonValue(): Promise<unknown> {
    return await runOn(this, "evaluate", (world, handle) => evaluate(world, (value: unknown) => value, [handle]));
  }

  /** A handle to one property. */
  async getProperty(name: string): Promise<JSHandle | ElementHandle> {
    const property = await runOn(this, "getProperty", (world, handle) => propertyHandle(world, handle, name));
    return create.handle(this[TABS], property);
  }

  /** A handle to each of its own properties. */
  async getProperties(): Promise<Map<string, JSHandle | ElementHandle>> {
    return await runOn(this, "getProperties", async (world, handle) => {
      const keys = (value: unknown): string[] => (typeof value === "object" && value ? Object.keys(value) : []);
      const names = (await evaluate(world, keys, [handle])) as string[];
      const values = await Promise.all(names.map((name) => propertyHandle(world, handle, name)));
      return new Map(names.map((name, index) => [name, create.handle(this[TABS], values[index]!)]));
    });
  }

  /** Lets the page free the value. */
  async dispose(): Promise<void> {
    handles.get(this)!.dispose();
  }

  toString(): string {
    return handles.get(this)!.description;
  }

  [INSPECT](): string {
    return this.toString();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.dispose();
  }
}

/** A value that stays in the page. It ends with its document, or with the script. */
export class JSHandle extends HandleBase {
  constructor(tabs: TabSet, handle: Handle) {
    super();
    Object.defineProperty(this, TABS, { value: tabs });
    handles.set(this, handle);
  }

  /** Runs a function in the page, with the value and `arg`. */
  async evaluate<R, A>(fn: PageFunction<[never, A], R>, arg?: A): Promise<R> {
    return (await runOn(this, "evaluate", (world, handle) => evaluate(world, fn, [handle, arg]))) as R;
  }

  /** Like `evaluate`, but the result stays in the page. */
  async evaluateHandle<A>(fn: PageFunction<[never, A]>, arg?: A): Promise<JSHandle | ElementHandle> {
    const result = await runOn(this, "evaluateHandle", (world, handle) => evaluateHandle(world, fn, [handle, arg]));
    return create.handle(this[TABS], result);
  }

  /** Null, since it is no element. */
  asElement(): null {
    return null;
  }
}

const HANDLE_STATES = ["visible", "hidden", "stable", "enabled", "disabled", "editable"] as const;
const STATE_READS = {
  visible: "isVisible",
  editable: "isEditable",
  enabled: "isDisabled",
  disabled: "isDisabled",
} as const;
const STABLE_FOR_MS = 35;

/** One very element. It has a locator's reads and actions, but is not found again after a redraw. */
export class ElementHandle extends ElementBase {
  constructor(spec: LocatorSpec & { root: Handle }) {
    super(spec);
    Object.defineProperty(this, TABS, { value: spec.tabs });
    handles.set(this, spec.root);
  }

  /** Waits until it is in a state. */
  async waitForElementState(state: (typeof HANDLE_STATES)[number], options?: WaitOptions): Promise<true> {
    checkValue("waitForElementState: the state", state, HANDLE_STATES);
    await callOn(this[SPEC], "waitForElementState", "read", [options], async (progress, target) => {
      if (state === "hidden") return await waitForState(progress, target, state);
      return await withElement(progress, target, async (element) => {
        const box = async (): Promise<string> => JSON.stringify(await element.call("boundingBox"));
        const isMet =
          state === "stable"
            ? (await box()) === (await progress.sleep(STABLE_FOR_MS).then(box))
            : (await element.call(STATE_READS[state])) === (state !== "enabled");
        if (isMet && (await element.call("isConnected")) === true) return true;
        return { blocked: `found that it did not become ${state}` };
      });
    });
    return true;
  }

  /** The frame that an iframe shows, or null. */
  async contentFrame(): Promise<Frame | null> {
    const frame = await callOn(this[SPEC], "contentFrame", "read", [undefined], (progress, target) =>
      withElement(progress, target, (element) => element.contentFrame()),
    );
    return frame && !isBlocked(frame) ? create.frame(this[SPEC].tabs, frame) : null;
  }

  /** The frame that it is in. */
  async ownerFrame(): Promise<Frame> {
    return create.frame(this[SPEC].tabs, this[SPEC].frame);
  }

  /** Itself. */
  asElement(): ElementHandle {
    return this;
  }

  toJSON(): string {
    return this.toString();
  }
}

// A class has one base, so `defineApi` copies the members of these.
export interface ElementHandle extends SelectorQueries, HandleBase {}
