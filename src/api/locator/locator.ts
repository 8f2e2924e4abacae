import { drag, type DragOptions } from "../../actions/drag.ts";
import { boxInTab } from "../../actions/pointer.ts";
import { isBlocked } from "../../core/blocked.ts";
import { checkOptions, checkPoint, checkValue } from "../../core/options.ts";
import type { WaitOptions } from "../../core/progress.ts";
import type { Step } from "../../core/selectors/locator-steps.ts";
import type { Point } from "../../core/shared/geometry.ts";
import type { CollectOptions } from "../../lists/collection.ts";
import type { ListRecord, RecordsOptions } from "../../lists/records.ts";
import type { AriaJson, AriaOptions } from "../../query/aria.ts";
import type { MarkdownOptions } from "../../query/markdown.ts";
import { type ElementState, type Matches, withElement, withMatches } from "../../query/resolve.ts";
import type { LookOptions } from "../../query/snapshot/look.ts";
import type { SnapshotOptions } from "../../query/snapshot/snapshot.ts";
import { pollInPage, waitForState } from "../../query/waits.ts";
import { callOn, innerSteps, narrow, SPEC, specOf, targetIn } from "../../session/locator-spec.ts";
import {
  ariaSnapshot,
  ariaSnapshotJSON,
  collect,
  normalizeLocator,
  readMarkdown,
  readRecords,
  takeLook,
  takeSnapshot,
} from "../../session/page-reads.ts";
import { evaluate, type PageFunction, toPageArray } from "../../tab/evaluate.ts";
import { Handle } from "../../tab/handle.ts";
import type { InputFiles } from "../../widgets/uploads.ts";
import { create } from "../factory.ts";
import { DRAG, WAIT_FOR } from "../option-schemas.ts";
import type { Page } from "../page/page.ts";
import { undoable, type Undoable } from "../undoable.ts";
import { ElementBase } from "./element-base.ts";
import type { FrameLocator } from "./frame-locator.ts";
import type { ElementHandle } from "./handles.ts";
import { type FilterOptions, filterSteps } from "./locator-source.ts";

export interface MoreOption {
  /** `true` goes through all pages by the list's own pager or "Show more". A locator is clicked until it is gone or disabled. */
  more?: Locator | boolean;
}

/** A way to find elements. It finds them anew for each call, so it survives redraws and navigations. */
export class Locator extends ElementBase {
  /**
   * Keeps the matches that have, or lack, a text or an inner element.
   * @example await page.getByRole("listitem").filter({ hasText: "Pears" }).click();
   */
  filter(options?: FilterOptions & { visible?: boolean }): Locator {
    return this.#then("filter", [options], ...filterSteps(this[SPEC], "filter", options));
  }

  /** Keeps the visible matches. */
  visible(): Locator {
    return this.#then("visible", [], { kind: "visible", visible: true });
  }

  /** What both locators match. */
  and(other: Locator): Locator {
    return this.#then("and", [other], { kind: "and", steps: innerSteps(this[SPEC], other, "and: its argument") });
  }

  /**
   * What either locator matches.
   * @example
   * await page.getByRole("button", { name: "Sign in" }).click();
   * await page.getByText("Welcome").or(page.getByText("Wrong password")).waitFor();
   */
  or(other: Locator): Locator {
    return this.#then("or", [other], { kind: "or", steps: innerSteps(this[SPEC], other, "or: its argument") });
  }

  /** Its matches inside each match of `parent`. */
  within(parent: Locator): Locator {
    const outer = specOf(parent, "within: its argument");
    const steps = [...outer.steps, { kind: "each", steps: innerSteps(outer, this, "within: the locator") } as const];
    return new Locator({ ...narrow(this[SPEC], "within", [parent], []), steps });
  }

  /** The first match. */
  first(): Locator {
    return this.#then("first", [], { kind: "nth", index: 0 });
  }

  /** The last match. */
  last(): Locator {
    return this.#then("last", [], { kind: "nth", index: -1 });
  }

  /**
   * One match, counted from 0.
   * @example console.log(await page.getByRole("listitem").nth(1).textContent());
   */
  nth(index: number): Locator {
    checkValue("nth: the index", index, "number");
    if (!Number.isInteger(index)) throw new TypeError(`nth: the index must be a whole number, not ${index}`);
    return this.#then("nth", [index], { kind: "nth", index });
  }

  /** The inside of the iframe that it matches. */
  contentFrame(): FrameLocator {
    return create.frameLocator(this[SPEC]);
  }

  /** The same locator, under a name that its errors use. */
  describe(description: string): Locator {
    checkValue("describe: the description", description, "string");
    return new Locator({ ...this[SPEC], description });
  }

  /** What `describe` gave it, or null. */
  description(): string | null {
    return this[SPEC].description ?? null;
  }

  /** The page that it looks in. */
  page(): Page {
    return create.page(this[SPEC].tabs);
  }

  /**
   * How many elements match now. It does not wait.
   * @example console.log(await page.getByRole("listitem").count());
   */
  async count(): Promise<number> {
    return await this.#withAll("count", ({ count }) => count, "count");
  }

  /**
   * A locator for each element that matches now. It does not wait.
   * @example for (const item of await page.getByRole("listitem").all()) console.log(await item.innerText());
   */
  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.#withAll("all", ({ count }) => count, "count") }, (_, index) =>
      this.nth(index),
    );
  }

  /**
   * The rendered text of each match.
   * @example console.log(await page.getByRole("listitem").allInnerTexts());
   */
  async allInnerTexts(): Promise<string[]> {
    return await this.#withAll("allInnerTexts", ({ world, ids }) => world.call("texts", ids, "innerText"));
  }

  /** The `textContent` of each match. */
  async allTextContents(): Promise<string[]> {
    return await this.#withAll("allTextContents", ({ world, ids }) => world.call("texts", ids, "textContent"));
  }

  /**
   * Runs a function in the page, with all matches as an array. The fast way to read many elements.
   * @example console.log(await page.getByRole("link").evaluateAll((links) => links.map((link) => link.href)));
   */
  async evaluateAll<R, A>(fn: PageFunction<[HTMLElement[], A], R>, arg?: A): Promise<R> {
    return await this.#withAll("evaluateAll", async ({ world, ids }) => {
      const main = await world.frame.world(world.progress, "main");
      const elements = await toPageArray(world, main, ids);
      using _watching = this[SPEC].tabs.whileAnswering(world.progress, world.frame);
      return (await evaluate(main, fn, [elements, arg])) as R;
    });
  }

  /**
   * Like `page.snapshot`, for this element and what is in it.
   * @example console.log(await page.getByRole("list").snapshot());
   */
  async snapshot(options?: SnapshotOptions & WaitOptions): Promise<string> {
    return (await takeSnapshot(this[SPEC], "snapshot", options)).content;
  }

  /**
   * What it shows as Markdown: headings, text, links, lists and tables, from frames too.
   * @example console.log(await page.getByRole("list").markdown());
   */
  async markdown(options?: MarkdownOptions & WaitOptions): Promise<string> {
    return await readMarkdown(this[SPEC], options);
  }

  /** Roles and names in Playwright's YAML. `snapshot` is shorter and has refs. */
  async ariaSnapshot(options?: AriaOptions & WaitOptions): Promise<string> {
    return await ariaSnapshot(this[SPEC], options);
  }

  /** The tree of `ariaSnapshot`, as objects. */
  async ariaSnapshotJSON(options?: AriaOptions & WaitOptions): Promise<AriaJson[]> {
    return await ariaSnapshotJSON(this[SPEC], options);
  }

  /**
   * Scrolls through a lazy or virtualised list and gives `fn(element)` for each item once, in order. `fn` runs in the
   * page; without it, each item gives its text.
   * @example console.log(await page.getByRole("listitem").collect((item) => item.innerText, { limit: 2 }));
   */
  async collect<R = string>(
    fn?: PageFunction<[HTMLElement], R>,
    options?: CollectOptions<R> & MoreOption & WaitOptions,
  ): Promise<R[]> {
    return await collect(this[SPEC], fn, options);
  }

  /**
   * Every row of a table, grid, list or feed, given its container or its rows. It scrolls both ways. If it cannot get
   * them all it throws, and the error has the `rows` so far.
   * @example console.log(await page.getByRole("list").records());
   */
  async records(options?: RecordsOptions & MoreOption & WaitOptions): Promise<ListRecord[]> {
    return await readRecords(this[SPEC], options);
  }

  /**
   * Like `page.look`, for this element and what is in it.
   * @example console.log(await page.getByRole("list").look());
   */
  async look(options?: LookOptions & WaitOptions): Promise<string> {
    return await takeLook(this[SPEC], options);
  }

  /**
   * A locator for the same element that goes by its test id, role or text, and so outlives a ref.
   * @example console.log(await page.locator("h1").normalize());
   */
  async normalize(): Promise<Locator> {
    return new Locator(await normalizeLocator(this[SPEC]));
  }

  /**
   * Waits until it is `visible` (the default), `hidden`, `attached` or `detached`.
   * @example
   * await page.getByRole("button", { name: "Sign in" }).click();
   * await page.getByText("Welcome").waitFor();
   */
  async waitFor(options?: WaitOptions & { state?: ElementState }): Promise<true> {
    await callOn(this[SPEC], "waitFor", "read", [options, WAIT_FOR], (progress, target) =>
      waitForState(progress, target, options?.state),
    );
    return true;
  }

  /**
   * Waits until a function of the element gives something truthy.
   * @example await page.getByRole("list").waitForFunction((list) => list.children.length > 1);
   */
  async waitForFunction<A>(fn: PageFunction<[HTMLElement, A]>, arg?: A, options?: WaitOptions): Promise<true> {
    await callOn(this[SPEC], "waitForFunction", "read", [options], (progress, target) =>
      withElement(progress, target, (element) =>
        pollInPage(progress, element.frame, fn, [Handle.ofElement(element), arg]),
      ),
    );
    return true;
  }

  /** A handle to the very element that it matches now. */
  async elementHandle(options?: WaitOptions): Promise<ElementHandle> {
    return await callOn(this[SPEC], "elementHandle", "read", [options], (progress, target) =>
      withElement(progress, target, async (element) => create.element(this[SPEC].tabs, Handle.ofElement(element))),
    );
  }

  /** Handles to all that it matches now. */
  async elementHandles(): Promise<ElementHandle[]> {
    return await this.#withAll("elementHandles", ({ world, ids }) =>
      ids.map((id) => create.element(this[SPEC].tabs, Handle.ofElement(world.element(id)))),
    );
  }

  /**
   * Drags it to another element. It serves pointer-driven and HTML drags alike.
   * @example await page.getByText("Apples").dragTo(page.getByText("Pears"));
   */
  async dragTo(target: Locator, options?: DragOptions & WaitOptions): Promise<void> {
    const destination = specOf(target, "dragTo: the target");
    await callOn(this[SPEC], "dragTo", "input", [options, DRAG], (progress, source) => {
      for (const name of ["sourcePosition", "targetPosition"] as const) checkPoint(`dragTo: ${name}`, options?.[name]);
      return drag(progress, source, targetIn(source.frame.tab, destination), options ?? {});
    });
  }

  /** Drops files, or text by MIME type, on it, as if they were dragged in from outside the browser. */
  async drop(
    payload: { files?: InputFiles; data?: Record<string, string> },
    options?: WaitOptions & { position?: Point },
  ): Promise<void> {
    checkOptions("drop", payload, { files: "any", data: "object" });
    await callOn(this[SPEC], "drop", "input", [options, { position: "object" }], async (progress, target) =>
      (await import("../../widgets/uploads.ts")).drop(progress, target, payload ?? {}, options ?? {}),
    );
  }

  /** Outlines its matches, for a person or a screenshot. */
  async highlight(options?: { style?: unknown }): Promise<Undoable> {
    checkOptions("highlight", options, { style: "any" });
    await this.#withAll("highlight", async ({ world, ids }) => {
      const { progress, frame } = world;
      const boxes = await Promise.all(ids.map((id) => world.element(id).call("boundingBox")));
      const inTab = await Promise.all(
        boxes.flatMap((box) => (box && !isBlocked(box) ? boxInTab(progress, frame, box) : [])),
      );
      const marks = inTab.flatMap((box) => (isBlocked(box) ? [] : box));
      await frame.tab.mainFrame.call(progress, "showOverlay", "highlight", { marks });
    });
    return undoable(() => this.hideHighlight());
  }

  /** Removes the outlines of `highlight`. */
  async hideHighlight(): Promise<void> {
    await this.page().hideHighlight();
  }

  /** The code that makes this locator. */
  override toString(): string {
    return this[SPEC].description ?? this[SPEC].label;
  }

  toJSON(): string {
    return this.toString();
  }

  #then(method: string, args: unknown[], ...steps: Step[]): Locator {
    return new Locator(narrow(this[SPEC], method, args, steps));
  }

  #withAll<T>(method: string, use: (matches: Matches) => Promise<T> | T, want: "all" | "count" = "all"): Promise<T> {
    return callOn(this[SPEC], method, "read", [undefined], (progress, target) =>
      withMatches(progress, target, want, use),
    );
  }
}
