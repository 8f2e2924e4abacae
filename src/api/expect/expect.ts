import { AssertionError, kindOf, messageOf, TimeoutError } from "../../core/errors.ts";
import { checkOptions } from "../../core/options.ts";
import { maskSecrets } from "../../core/secrets.ts";
import { describeType, INSPECT, truncate } from "../../core/text.ts";
import { runCall, startCall } from "../../session/instrumentation.ts";
import { type LocatorSpec, SPEC } from "../../session/locator-spec.ts";
import { withUnsupported } from "../unsupported.ts";
import { softly } from "./soft.ts";
import type { ExpectOptions, RetryOptions } from "./types.ts";
import { NEGATED_PATTERNS, PATTERNS, VALUE_MATCHERS } from "./value-matchers.ts";

// prettier-ignore
export const PAGE_MATCHERS = [
  "toBeAttached", "toBeChecked", "toBeDisabled", "toBeEditable", "toBeEmpty", "toBeEnabled", "toBeFocused",
  "toBeHidden", "toBeInViewport", "toBeVisible", "toContainClass", "toContainText", "toHaveAccessibleDescription",
  "toHaveAccessibleName", "toHaveAttribute", "toHaveClass", "toHaveCount", "toHaveCSS", "toHaveId", "toHaveJSProperty",
  "toHaveRole", "toHaveScreenshot", "toHaveText", "toHaveTitle", "toHaveURL", "toHaveValue", "toHaveValues",
  "toMatchAriaSnapshot",
] as const;
export type PageMatcherName = (typeof PAGE_MATCHERS)[number];

type ValueMatcherName = keyof typeof VALUE_MATCHERS;
type Run<Name> = (name: Name, args: unknown[], negated: boolean) => unknown;
type Matchers = Record<string, unknown>;

const DEFAULT_TIMEOUT_MS = 5000;
const VALUE_NAMES = Object.keys(VALUE_MATCHERS) as ValueMatcherName[];

function show(value: unknown): string {
  return truncate(Deno.inspect(value, { depth: 6, breakLength: Infinity, compact: true }), 500);
}

function assertValue(
  actual: unknown,
  name: ValueMatcherName,
  args: unknown[],
  negated: boolean,
  message?: string,
): void {
  const code = `expect(received).${negated ? "not." : ""}${name}(${args.map(show).join(", ")})`;
  // A promise or a locator is truthy whatever the page shows, so such an assertion could not fail.
  if (kindOf(actual) === "Promise" && name !== "toBeInstanceOf")
    throw new TypeError(`${code} got ${describeType(actual)}`);
  if (kindOf(actual) === "Locator" && /^toBe(Truthy|Defined)$/.test(name))
    throw new TypeError(`${code} holds for any locator. Use await expect(locator).toBeVisible() or toHaveCount().`);
  if ((VALUE_MATCHERS[name] as (...values: unknown[]) => boolean)(actual, ...args) !== negated) return;
  throw new AssertionError(maskSecrets(`${message ? `${message}: ` : ""}${code} failed\nReceived: ${show(actual)}`));
}

function matchers<Name extends string>(names: readonly Name[], { soft }: ExpectOptions, run: Run<Name>): Matchers {
  const matcher =
    (name: Name, negated: boolean) =>
    (...args: unknown[]): unknown =>
      soft ? softly(() => run(name, args, negated)) : run(name, args, negated);
  const all = (negated: boolean): Matchers => Object.fromEntries(names.map((name) => [name, matcher(name, negated)]));
  return { ...all(false), not: all(true) };
}

/** Repeats an attempt until it no longer throws. */
function untilItPasses(title: string, settings: RetryOptions, attempt: () => Promise<unknown>): Promise<void> {
  return runCall(title.replace(/\(\w*\)/g, ""), [], async () => {
    checkOptions(title, settings, { timeout: "number", intervals: "object", message: "string" });
    const { timeout, intervals = [50, 100, 250] } = settings;
    const { progress } = startCall(title, { timeout });
    progress.status = "did not pass";
    for (let tries = 0; ; tries++) {
      const failure = await progress.race(
        attempt().then(
          () => undefined,
          (error: unknown) => ({ error }),
        ),
      );
      if (!failure) return;
      progress.explain = async () => [messageOf(failure.error)];
      await progress.sleep(intervals[tries] ?? intervals.at(-1) ?? 250);
    }
  });
}

/** The assertions that are awaited, apart from those on a promise. */
async function assertLater(
  actual: unknown,
  name: PageMatcherName | "toPass" | "toBeOK",
  args: unknown[],
  negated: boolean,
  timeout = DEFAULT_TIMEOUT_MS,
): Promise<void> {
  if (name === "toPass") {
    if (typeof actual !== "function" || negated) throw new TypeError("toPass takes a function, and has no .not");
    const settings = { timeout: 30_000, ...(args[0] as RetryOptions) };
    return await untilItPasses("expect(function).toPass()", settings, async () => await (actual as () => unknown)());
  }
  if (name === "toBeOK") {
    if ((actual as { ok(): boolean }).ok() !== negated) return;
    throw new AssertionError(`expect(response).${negated ? "not." : ""}toBeOK() failed\nReceived: ${show(actual)}`);
  }
  const spec = (actual as { [SPEC]?: LocatorSpec } | undefined)?.[SPEC];
  if (!spec) throw new TypeError(`${name} takes a locator or a page, not ${describeType(actual)}`);
  const assert =
    name === "toHaveScreenshot"
      ? (await import("./screenshot.ts")).assertScreenshot
      : (await import("./page-matchers.ts")).assertOnPage.bind(undefined, name);
  const titled = { ...spec, description: `expect(${spec.description ?? spec.label})` };
  await runCall(`expect.${negated ? "not." : ""}${name}`, args, () =>
    assert(titled, args, negated, timeout).catch((error: unknown) => {
      if (error instanceof TimeoutError) error.name = "AssertionError";
      throw error;
    }),
  );
}

/** `resolves` and `rejects`. */
function promiseMatchers(actual: unknown, settings: ExpectOptions, wantsFailure: boolean): Matchers {
  return matchers(VALUE_NAMES, settings, async (name, args, negated) => {
    const [outcome] = await Promise.allSettled([typeof actual === "function" ? (actual as () => unknown)() : actual]);
    const value: unknown = outcome.status === "fulfilled" ? outcome.value : outcome.reason;
    if ((outcome.status === "rejected") !== wantsFailure)
      throw new AssertionError(`The promise was ${outcome.status}: ${show(value)}`);
    const rethrow = (): never => {
      throw value;
    };
    Object.assign(rethrow, { [INSPECT]: () => messageOf(value) });
    assertValue(wantsFailure && name.startsWith("toThrow") ? rethrow : value, name, args, negated, settings.message);
  });
}

function assertionsOn(actual: unknown, settings: ExpectOptions): Matchers {
  const { message, timeout } = settings;
  const run: Run<ValueMatcherName | PageMatcherName | "toPass" | "toBeOK"> = (name, args, negated) => {
    if (name in VALUE_MATCHERS) return assertValue(actual, name as ValueMatcherName, args, negated, message);
    return assertLater(actual, name as PageMatcherName, args, negated, timeout).catch((error: Error) => {
      if (message) error.message = `${message}: ${error.message}`;
      throw error;
    });
  };
  return withUnsupported("Assertions", {
    ...matchers([...VALUE_NAMES, ...PAGE_MATCHERS, "toPass", "toBeOK"], settings, run),
    resolves: promiseMatchers(actual, settings, false),
    rejects: promiseMatchers(actual, settings, true),
  });
}

/** The global `expect`. */
export function createExpect(settings: ExpectOptions = {}): object {
  const { timeout = DEFAULT_TIMEOUT_MS } = settings;
  function expect(actual: unknown, label?: string | { message?: string }): Matchers {
    const message = (typeof label === "object" ? label.message : label) ?? settings.message;
    return assertionsOn(actual, { ...settings, message });
  }

  Object.defineProperty(expect, "soft", { get: () => createExpect({ ...settings, soft: true }) });
  return Object.assign(withUnsupported("Expect", expect), PATTERNS, {
    not: NEGATED_PATTERNS,
    poll: (read: () => unknown, retry: RetryOptions = {}) =>
      matchers(VALUE_NAMES, settings, (name, args, negated) =>
        untilItPasses("expect.poll()", { timeout, ...retry }, async () =>
          assertValue(await read(), name, args, negated, retry.message ?? settings.message),
        ),
      ),
    configure(options: ExpectOptions): object {
      checkOptions("expect.configure", options, { timeout: "number", message: "string", soft: "boolean" });
      return createExpect({ ...settings, ...options });
    },
  });
}
