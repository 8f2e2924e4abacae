// The assertions that look at the page again until they hold.
import { type Blocked, isBlocked } from "../../core/blocked.ts";
import { checkValue, type OptionRules } from "../../core/options.ts";
import type { Progress, WaitOptions } from "../../core/progress.ts";
import { rememberSecret } from "../../core/secrets.ts";
import { describeType, isRegExp, normalize, truncate } from "../../core/text.ts";
import { urlMatcher, type UrlPattern } from "../../core/url-match.ts";
import { readAxNodes } from "../../query/accessibility-tree.ts";
import { findMatches, findOne, keepTrying, queryDocument, type Target } from "../../query/resolve.ts";
import { asCode, callOn, type LocatorSpec } from "../../session/locator-spec.ts";
import { evaluate } from "../../tab/evaluate.ts";
import { Handle } from "../../tab/handle.ts";
import { PageElement } from "../../tab/world.ts";
import { readToggle } from "../../widgets/toggle.ts";
import { inputValue } from "../../widgets/verbs.ts";
import { equals } from "./equality.ts";
import type { PageMatcherName } from "./expect.ts";

type Text = string | RegExp;
type MatcherName = Exclude<PageMatcherName, "toHaveScreenshot">;

interface Options extends WaitOptions {
  ignoreCase?: boolean;
  useInnerText?: boolean;
  ratio?: number;
  indeterminate?: boolean;
  [flag: string]: unknown;
}

interface Finding {
  holds: boolean;
  actual: unknown;
}

interface Check {
  look(progress: Progress, target: Target, baseURL?: string): Promise<Finding | Blocked>;
  /** Whether it holds when nothing matches. If that is left open, neither it nor its opposite does. */
  whenAbsent?: boolean;
  options?: Options;
  rules?: OptionRules;
}

/** However short the timeout, the page gets this long for one look. */
const FIRST_LOOK_MS = 2000;
/** These could show what a password field holds. */
const HOLDS_VALUE = /^to(HaveValue|BeEmpty|HaveAttribute|HaveJSProperty|HaveText|ContainText)$/;
const IGNORE_CASE = { ignoreCase: "boolean" } as const;

function textTest(
  expected: Text,
  { ignoreCase }: Options = {},
  how: { part?: boolean; tidy?: boolean } = {},
): (text: string) => boolean {
  if (isRegExp(expected)) {
    const flags = ignoreCase === undefined ? expected.flags : expected.flags.replace("i", "") + (ignoreCase ? "i" : "");
    return (text) => text.search(new RegExp(expected.source, flags)) !== -1;
  }
  if (typeof expected !== "string")
    throw new TypeError(`expect: the text must be a string or a RegExp, not ${describeType(expected)}`);
  const prepare = (text: string): string => {
    const tidy = how.tidy ? normalize(text) : text;
    return ignoreCase ? tidy.toLowerCase() : tidy;
  };
  return (text) => (how.part ? prepare(text).includes(prepare(expected)) : prepare(text) === prepare(expected));
}

function ofElement<T>(
  read: (element: PageElement) => Promise<T | Blocked>,
  holds: (actual: T) => boolean,
  rest: Omit<Check, "look">,
): Check {
  const look = async (progress: Progress, target: Target): Promise<Finding | Blocked> => {
    const element = await findOne(progress, target);
    const actual = isBlocked(element) ? element : await read(element);
    return isBlocked(actual) ? actual : { holds: holds(actual), actual };
  };
  return { ...rest, look };
}

/** A yes or no that one option can turn around, as in `toBeChecked({ checked: false })`. */
function state(
  read: (element: PageElement) => Promise<boolean | Blocked>,
  [yes, no]: [string, string],
  options?: Options,
  absent?: boolean,
): Check {
  const wanted = options?.[yes] !== false;
  const describe = async (element: PageElement): Promise<string | Blocked> => {
    const actual = await read(element);
    if (isBlocked(actual)) return actual;
    return actual ? yes : no;
  };
  const whenAbsent = absent === undefined ? undefined : absent === wanted;
  return ofElement(describe, (actual) => (actual === yes) === wanted, {
    options,
    rules: { [yes]: "boolean" },
    whenAbsent,
  });
}

function inPage<A, R>(read: (element: HTMLElement, arg: A) => R, arg?: A) {
  return async (element: PageElement): Promise<R> =>
    (await evaluate(await element.frame.world(element.world.progress, "main"), read, [
      Handle.ofElement(element),
      arg,
    ])) as R;
}

/** With a list, each match is compared with its entry. With `inOrder`, other matches may come between. */
function ofEach(
  read: (element: PageElement) => Promise<string | null | Blocked>,
  tests: ((text: string) => boolean)[],
  inOrder: boolean,
  rest: Omit<Check, "look">,
): Check {
  const look = async (progress: Progress, target: Target): Promise<Finding | Blocked> => {
    const matches = await findMatches(progress, target, "all");
    const texts = isBlocked(matches) ? [] : await Promise.all(matches.ids.map((id) => read(matches.world.element(id))));
    const actual = texts.map((text) => (typeof text === "string" ? text : ""));
    const passed = actual.reduce((count, text) => count + Number(tests[count]?.(text) ?? false), 0);
    return { holds: passed === tests.length && (inOrder || actual.length === tests.length), actual };
  };
  return { ...rest, look };
}

function text(part: boolean) {
  return (expected: Text | Text[], options?: Options): Check => {
    const read = (element: PageElement): Promise<string | Blocked> =>
      element.call(options?.useInnerText ? "innerText" : "matchedText");
    const test = (each: Text): ((text: string) => boolean) => textTest(each, options, { part, tidy: true });
    const rest = { options, rules: { ...IGNORE_CASE, useInnerText: "boolean" } } as const;
    return Array.isArray(expected)
      ? ofEach(read, expected.map(test), part, rest)
      : ofElement(read, test(expected), rest);
  };
}

function classes(test: (expected: Text) => (text: string) => boolean) {
  return (expected: Text | Text[], options?: Options): Check => {
    const read = async (element: PageElement): Promise<string | Blocked> =>
      (await element.call("attribute", "class")) ?? "";
    return Array.isArray(expected)
      ? ofEach(read, expected.map(test), false, { options })
      : ofElement(read, test(expected), { options });
  };
}

function accessible(field: "name" | "description") {
  return (expected: Text, options?: Options): Check =>
    ofElement(
      async (element) => (await readAxNodes(element.world, [await element.backendNodeId()]))[0]![field],
      textTest(expected, options, { tidy: true }),
      { options, rules: IGNORE_CASE },
    );
}

const not = async (answer: Promise<boolean | Blocked>): Promise<boolean | Blocked> =>
  isBlocked(await answer) ? answer : !(await answer);

const MATCHERS: Record<MatcherName, (...args: never[]) => Check> = {
  toBeAttached: (options?: Options) =>
    state((element) => element.call("isConnected"), ["attached", "detached"], options, false),
  toBeVisible: (options?: Options) =>
    state((element) => element.call("isVisible"), ["visible", "hidden"], options, false),
  toBeHidden: (options?: Options) =>
    state((element) => not(element.call("isVisible")), ["hidden", "visible"], options, true),
  toBeEnabled: (options?: Options) =>
    state((element) => not(element.call("isDisabled")), ["enabled", "disabled"], options),
  toBeDisabled: (options?: Options) => state((element) => element.call("isDisabled"), ["disabled", "enabled"], options),
  toBeEditable: (options?: Options) =>
    state((element) => element.call("isEditable"), ["editable", "read-only"], options),
  toBeFocused: (options?: Options) => state((element) => element.call("hasFocus"), ["focused", "not focused"], options),
  toBeChecked: (options?: Options) =>
    ofElement(
      readToggle,
      ({ checked, mixed }) => (options?.indeterminate ? mixed : checked === (options?.checked ?? true)),
      { options, rules: { checked: "boolean", indeterminate: "boolean" } },
    ),
  toBeEmpty: (options?: Options) =>
    ofElement(
      inPage((element) =>
        element.matches("input,textarea") ? (element as HTMLInputElement).value : element.textContent.trim(),
      ),
      (actual) => actual === "",
      { options },
    ),
  toBeInViewport: (options?: Options) =>
    ofElement(
      (element) => element.call("viewportRatio"),
      (ratio) => ratio > 0 && ratio > (options?.ratio ?? 0) - 1e-9,
      { options, rules: { ratio: "number" }, whenAbsent: false },
    ),
  toHaveText: text(false),
  toContainText: text(true),
  toHaveClass: classes((expected) => textTest(expected, {}, { tidy: true })),
  toContainClass: classes(
    (expected) => (actual) =>
      normalize(expected as string)
        .split(" ")
        .every((name) => normalize(actual).split(" ").includes(name)),
  ),
  toHaveAccessibleName: accessible("name"),
  toHaveAccessibleDescription: accessible("description"),
  toHaveValue: (expected: Text, options?: Options) => ofElement(inputValue, textTest(expected), { options }),
  toHaveValues: (expected: Text[], options?: Options) =>
    ofElement(
      (element) => element.call("selectedValues"),
      (values) =>
        values.length === expected.length && values.every((value, index) => textTest(expected[index]!)(value)),
      { options },
    ),
  toHaveId: (expected: Text, options?: Options) =>
    ofElement(async (element) => (await element.call("attribute", "id")) ?? "", textTest(expected), { options }),
  toHaveAttribute(name: string, expected?: Text | Options, given?: Options) {
    const hasValue = typeof expected === "string" || isRegExp(expected);
    const options = hasValue ? given : (given ?? expected);
    const test = hasValue ? textTest(expected, options) : (): boolean => true;
    return ofElement(
      (element) => element.call("attribute", name),
      (actual) => actual !== null && test(actual),
      { options, rules: IGNORE_CASE },
    );
  },
  toHaveCSS: (name: string, expected: Text, options?: Options) =>
    ofElement(
      inPage((element, property: string) => getComputedStyle(element).getPropertyValue(property), name),
      textTest(expected),
      { options },
    ),
  toHaveJSProperty: (name: string, expected: unknown, options?: Options) =>
    ofElement(
      inPage(
        (element, path: string) => [
          path.split(".").reduce<unknown>((value, key) => (value as Record<string, unknown>)?.[key], element),
        ],
        name,
      ),
      ([actual]) => equals(actual, expected),
      { options },
    ),
  toHaveRole: (role: string, options?: Options) =>
    ofElement(
      async ({ world, id }) => {
        const steps = [
          { kind: "element", id } as const,
          { kind: "and" as const, steps: [{ kind: "role", role, states: {}, includeHidden: true } as const] },
        ];
        return (await queryDocument(world, steps, "count")).count > 0 ? role : "another role";
      },
      (actual) => actual === role,
      { options },
    ),
  toHaveCount(expected: number, options?: Options) {
    checkValue("toHaveCount: the count", expected, "number");
    const look = async (progress: Progress, target: Target): Promise<Finding> => {
      const matches = await findMatches(progress, target, "count");
      const actual = isBlocked(matches) ? 0 : matches.count;
      return { holds: actual === expected, actual };
    };
    return { look, options };
  },
  toMatchAriaSnapshot(expected: string, options?: Options) {
    checkValue("toMatchAriaSnapshot: the template", expected, "string");
    const look = async (progress: Progress, target: Target): Promise<Finding | Blocked> => {
      const [{ parseTemplate, fitsTemplate }, { readAriaOf, toYaml }] = await Promise.all([
        import("./aria-template.ts"),
        import("../../query/aria.ts"),
      ]);
      const template = parseTemplate(expected);
      const isPage = target.steps.length === 0 && !target.root;
      const root = isPage
        ? { world: await target.frame.world(progress), id: undefined }
        : await findOne(progress, target);
      if (isBlocked(root)) return root;
      const nodes = await readAriaOf(root.world, root.id);
      return { holds: fitsTemplate(nodes, template), actual: toYaml(nodes) };
    };
    return { look, options };
  },
  toHaveTitle(expected: Text, options?: Options) {
    const test = textTest(expected, options, { tidy: true });
    const look = async (progress: Progress, { frame }: Target): Promise<Finding> => {
      const actual = await (await frame.world(progress)).call("title");
      return { holds: test(actual), actual };
    };
    return { look, options };
  },
  toHaveURL(expected: UrlPattern, options?: Options) {
    const look = async (_: Progress, { frame }: Target, baseURL?: string): Promise<Finding> => {
      const actual = frame.state.url;
      const whole =
        typeof expected === "string" ? (URL.parse(expected, baseURL ?? actual)?.href ?? expected) : expected;
      const test = typeof whole === "string" || isRegExp(whole) ? textTest(whole, options) : urlMatcher(whole);
      return { holds: test(actual), actual };
    };
    return { look, options, rules: IGNORE_CASE };
  },
};

export async function assertOnPage(
  name: MatcherName,
  spec: LocatorSpec,
  args: unknown[],
  negated: boolean,
  defaultTimeout: number,
): Promise<void> {
  const isPage = spec.steps.length === 0 && !spec.root;
  if (name !== "toMatchAriaSnapshot" && isPage !== (name === "toHaveTitle" || name === "toHaveURL"))
    throw new TypeError(`${name} takes ${isPage ? "a locator, not a page" : "a page, not a locator"}`);
  const check = MATCHERS[name](...(args as never[]));
  const shown = args.filter((each) => each !== check.options).map((each) => asCode(each));
  const method = `${negated ? "not." : ""}${name}(${truncate(shown.join(", "), 300)})`;
  const { timeout = defaultTimeout } = check.options ?? {};
  const isHasty = timeout > 0 && timeout < FIRST_LOOK_MS;
  const options = { ...check.options, timeout: isHasty ? FIRST_LOOK_MS : timeout };
  await callOn(spec, method, "read", [options, check.rules], (progress, target) =>
    keepTrying(progress, target, async (tries) => {
      if (isHasty && tries === 1) progress.restartDeadline(timeout);
      await spec.tabs.beforeTry?.(progress)();
      const finding = await check.look(progress, { ...target, isActedOn: HOLDS_VALUE.test(name) }, spec.tabs.baseURL);
      if (isBlocked(finding)) return check.whenAbsent === !negated || finding;
      const isSecret = progress.element?.isSecret && (name !== "toHaveAttribute" || args[0] === "value");
      if (isSecret) rememberSecret(args.findLast((each) => typeof each === "string" && each !== "value"));
      const actual =
        isSecret && finding.actual
          ? "another (secret) value"
          : truncate(JSON.stringify(finding.actual) ?? "undefined", 400);
      return finding.holds !== negated || { blocked: `kept getting ${actual}` };
    }),
  );
}
