import { isBlocked } from "../../core/blocked.ts";
import type { WaitOptions } from "../../core/progress.ts";
import { quote } from "../../core/text.ts";
import { type ElementState, findOne, keepTrying } from "../../query/resolve.ts";
import { waitForState } from "../../query/waits.ts";
import { callOn, type LocatorSpec, narrow, runOnHandle, selectorSteps, SPEC } from "../../session/locator-spec.ts";
import { evaluate, type PageFunction } from "../../tab/evaluate.ts";
import { Handle } from "../../tab/handle.ts";
import { create } from "../factory.ts";
import { WAIT_FOR } from "../option-schemas.ts";
import type { ElementHandle } from "./handles.ts";
import { LocatorSource } from "./locator-source.ts";

export interface SelectorOptions extends WaitOptions {
  /** Refuses several matches instead of taking the first. */
  strict?: boolean;
}

export type WaitForSelectorOptions = SelectorOptions & { state?: ElementState };

const STRICT = { strict: "boolean" } as const;

/** As in Playwright, the calls that take a selector use its first match unless they are `strict`. */
export function selected(spec: LocatorSpec, selector: string, strict: boolean | undefined): LocatorSpec {
  const steps = selectorSteps("This call", selector);
  return narrow(spec, "locator", [selector], strict ? steps : [...steps, { kind: "nth", index: 0 }]);
}

/** Playwright's older ways to look inside a page, a frame or an element handle. */
export abstract class SelectorQueries extends LocatorSource {
  /** The first match inside it now, or null. */
  async $(selector: string, options?: SelectorOptions): Promise<ElementHandle | null> {
    const spec = selected(this[SPEC], selector, options?.strict);
    return await callOn(spec, "$", "read", [options, STRICT], (progress, target) =>
      keepTrying(progress, target, async () => {
        const element = await findOne(progress, target);
        return isBlocked(element) ? null : create.element(spec.tabs, Handle.ofElement(element));
      }),
    );
  }

  /** All matches inside it now. */
  async $$(selector: string): Promise<ElementHandle[]> {
    return await this.locator(selector).elementHandles();
  }

  /**
   * Runs a function in the page on the first match inside it. It does not wait for one.
   * @example console.log(await page.$eval("h1", (heading) => heading.textContent));
   */
  async $eval<R, A>(selector: string, fn: PageFunction<[HTMLElement, A], R>, arg?: A): Promise<R> {
    const spec = this[SPEC];
    const { value } = await callOn(selected(spec, selector, false), "$eval", "read", [undefined], (progress, target) =>
      keepTrying(progress, target, async () => {
        const element = await findOne(progress, target);
        if (isBlocked(element))
          throw new Error(`${spec.label}.$eval: Failed to find element matching selector ${quote(selector)}`);
        return await runOnHandle(progress, spec.tabs, Handle.ofElement(element), (world, handle) =>
          evaluate(world, fn, [handle, arg]),
        );
      }),
    );
    return value as R;
  }

  /**
   * Runs a function in the page on all matches inside it.
   * @example console.log(await page.$$eval("li", (items) => items.map((item) => item.textContent)));
   */
  async $$eval<R, A>(selector: string, fn: PageFunction<[HTMLElement[], A], R>, arg?: A): Promise<R> {
    return await this.locator(selector).evaluateAll(fn, arg);
  }

  /**
   * Waits for a match inside it to be in a state, `visible` by default. Gives null for `hidden` and `detached`.
   * @example await page.waitForSelector("li");
   */
  async waitForSelector(selector: string, options?: WaitForSelectorOptions): Promise<ElementHandle | null> {
    const spec = selected(this[SPEC], selector, options?.strict);
    const element = await callOn(spec, "waitFor", "read", [options, { ...STRICT, ...WAIT_FOR }], (progress, target) =>
      waitForState(progress, target, options?.state),
    );
    return element ? create.element(spec.tabs, Handle.ofElement(element)) : null;
  }
}
