import { checkOptions, type OptionRules, WAIT_RULES } from "../core/options.ts";
import type { Progress, WaitOptions } from "../core/progress.ts";
import type { Step } from "../core/selectors/locator-steps.ts";
import { parseSelector } from "../core/selectors/selector-parser.ts";
import { describeType, isRegExp, quote } from "../core/text.ts";
import type { Target } from "../query/resolve.ts";
import type { TabFrame } from "../tab/frame.ts";
import type { Handle } from "../tab/handle.ts";
import { settleBeforeRead } from "../tab/settle.ts";
import type { CallKind, Tab } from "../tab/tab.ts";
import type { World } from "../tab/world.ts";
import type { TabSet } from "./tab-set.ts";

/** What a page, frame, locator or element handle stands for. */
export interface LocatorSpec {
  tabs: TabSet;
  /** Absent for the main frame of whichever tab the page has at the time. */
  frame?: TabFrame;
  root?: Handle;
  steps: Step[];
  /** The code that made it, for messages. */
  label: string;
  description?: string;
}

/** A symbol, so that scripts are not offered it. */
export const SPEC: unique symbol = Symbol("locator spec");

export function specOf(locator: unknown, what: string): LocatorSpec {
  const spec = (locator as { [SPEC]?: LocatorSpec } | undefined)?.[SPEC];
  if (spec && (spec.steps.length > 0 || spec.root)) return spec;
  throw new TypeError(`${what} must be a locator, not ${describeType(locator)}`);
}

/** A value as it would be written in a script. */
export function asCode(value: unknown, depth = 0): string {
  if (typeof value === "string") return quote(value, 200);
  if (typeof value !== "object" || value === null || isRegExp(value)) return String(value);
  if (Array.isArray(value))
    return `[${value
      .slice(0, 20)
      .map((item) => asCode(item, depth + 1))
      .join(", ")}]`;
  if (depth > 3 || ArrayBuffer.isView(value)) return "…";
  if (Symbol.toPrimitive in value && "toJSON" in value && !(value instanceof Date))
    return String((value.toJSON as () => unknown)());
  if (SPEC in value) return (value[SPEC] as LocatorSpec).label;
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return fields.length > 0 ? `{ ${fields.map(([key, item]) => `${key}: ${asCode(item, depth + 1)}`).join(", ")} }` : "";
}

/** The place that a call such as `getByText("Save")` leads to. */
export function narrow(spec: LocatorSpec, method: string, args: unknown[], steps: Step[]): LocatorSpec {
  const code = `${method}(${args.flatMap((each) => (each === undefined ? [] : asCode(each) || [])).join(", ")})`;
  const label = spec.steps.length > 0 || spec.root ? `${spec.label}.${code}` : code;
  // An inner locator that did not parse fails the whole at once, also while the outer one matches nothing.
  const invalid = steps.flatMap((step) => ("steps" in step ? step.steps.filter(({ kind }) => kind === "invalid") : []));
  return { ...spec, steps: [...spec.steps, ...invalid, ...steps], label, description: undefined };
}

export function targetIn(tab: Tab, { frame, root, steps }: LocatorSpec): Target {
  return { frame: frame ?? tab.mainFrame, root, steps };
}

export function titleOf({ label, description, steps }: LocatorSpec, method: string): string {
  return `${description ?? label}.${method}${steps.length > 0 && !method.endsWith(")") ? "()" : ""}`;
}

/** These are meant for a field, though a menu may have an entry of the same name. */
const FIELD_VERBS =
  /^(fill|clear|selectOption|(un)?check|setChecked|isChecked|inputValue|setInputFiles|pressSequentially)$/;

/** These wait for what they want by themselves, so they can start on a document that is still arriving. */
const WAITING_READS =
  /^(waitFor|to[A-Z]|not\.|elementHandle$|getAttribute|inputValue|boundingBox|is(Checked|Disabled|Enabled|Editable))/;

/** These read the whole page or all matches, and would give the page as it was before the last step. */
const SETTLING_READS =
  /^(count|all|allInnerTexts|allTextContents|evaluateAll|elementHandles|markdown|content|ariaSnapshot(JSON)?)$/;
/** The script has asked these to wait, so they take their full time also on an idle page. */
const WAITS = /^(waitFor|to[A-Z]|not\.)/;

/** Does a public call's work on what a spec stands for, once its options have been checked. */
export async function callOn<T>(
  spec: LocatorSpec,
  method: string,
  kind: CallKind,
  [options, rules]: [options: WaitOptions | undefined, rules?: OptionRules],
  work: (progress: Progress, target: Target) => Promise<T>,
): Promise<T> {
  const title = titleOf(spec, method);
  checkOptions(title, options, { ...rules, ...WAIT_RULES }, ignoredOptions);
  return await spec.tabs.onTab(
    title,
    kind,
    { ...options, spec },
    async (progress, tab) => {
      if (SETTLING_READS.test(method)) await settleBeforeRead(progress, tab);
      const mayGiveUp = options?.timeout === undefined && !spec.tabs.hasOwnTimeout && !WAITS.test(method);
      const clearsOverlays =
        kind === "input" ? !(options as { force?: boolean } | undefined)?.force : /^waitFor(Selector)?$/.test(method);
      const beforeTry = clearsOverlays ? spec.tabs.beforeTry?.(progress) : undefined;
      const prefersFields = FIELD_VERBS.test(method);
      const steps = spec.steps.map((step) =>
        step.kind === "control" && (prefersFields || kind === "input") ? { prefersFields, ...step } : step,
      );
      const clearWay = async (target: Target): Promise<boolean> =>
        (await (await import("../actions/overlays.ts")).declineIfInTheWay(progress, target)) ||
        (method === "click" && (await (await import("../actions/menus.ts")).openMenusTo(progress, target)));
      return await work(progress, {
        ...targetIn(tab, { ...spec, steps }),
        isActedOn: kind === "input",
        needsWholeDocument: kind === "read" && !WAITING_READS.test(method),
        beforeTry,
        clearWay: kind === "input" && clearsOverlays ? clearWay : undefined,
        givesUpWhenIdle: mayGiveUp ? () => !spec.tabs.isScriptAtWork(progress) : undefined,
      });
    },
    spec.frame?.tab,
  );
}

/** The steps of a locator that is used inside another, from the frame that they share. */
export function innerSteps(outer: LocatorSpec, locator: unknown, what: string): Step[] {
  const inner = specOf(locator, what);
  const isSamePage = inner.tabs === outer.tabs || inner.tabs.tab === outer.tabs.tab;
  if (!isSamePage || inner.frame !== outer.frame || inner.root)
    throw new Error(`${what} must belong to the same frame`);
  const frameSteps = ({ steps }: LocatorSpec): Step[] =>
    steps.slice(0, steps.findLastIndex(({ kind }) => kind === "frame" || kind === "anyFrame") + 1);
  const isSameFrame = JSON.stringify(frameSteps(inner)) === JSON.stringify(frameSteps(outer));
  return isSameFrame ? inner.steps.slice(frameSteps(inner).length) : inner.steps;
}

/** `first()` or `or()` in an inner locator applies within each outer match, not to them all. */
export function insideEach(steps: Step[]): Step[] {
  const leavesDocument = steps.some(
    ({ kind }) => kind === "frame" || kind === "anyFrame" || kind === "ref" || kind === "invalid",
  );
  return leavesDocument || steps.length === 1 ? steps : [{ kind: "each", steps }];
}

export function selectorSteps(method: string, selector: unknown): Step[] {
  if (typeof selector === "string") return parseSelector(selector);
  throw new TypeError(`${method} takes a selector string, not ${describeType(selector)}`);
}

/** Runs a script's function on a value of the page. The result is boxed, since it could pass for a blocked try. */
export async function runOnHandle<T>(
  progress: Progress,
  tabs: TabSet,
  handle: Handle,
  run: (world: World, handle: Handle) => Promise<T>,
): Promise<{ value: T }> {
  const world = await handle.frame.world(progress, "main");
  await handle.remote(progress);
  using _watching = tabs.whileAnswering(progress, handle.frame);
  return { value: await run(world, handle) };
}

/** Options that every call accepts and ignores. `compat` adds them. */
export const ignoredOptions = new Set<string>();
