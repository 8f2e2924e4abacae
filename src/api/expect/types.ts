// What `expect` looks like to a script. It is put together from tables, so its types and manual are written here.
import type { UrlPattern } from "../../core/url-match.ts";
import type { ScreenshotOptions } from "../option-types.ts";

export type ExpectedText = string | RegExp;

export interface AssertOptions {
  /** 5,000 by default. */
  timeout?: number;
}

export interface TextAssertOptions extends AssertOptions {
  ignoreCase?: boolean;
}

export interface RetryOptions extends AssertOptions {
  /** The pauses between tries. */
  intervals?: number[];
  message?: string;
}

export type ExpectOptions = AssertOptions & { message?: string; soft?: boolean };

export interface ScreenshotAssertOptions extends Omit<ScreenshotOptions, "path" | "type" | "quality" | "annotate"> {
  /** How far a pixel's colour may be off, from 0 to 1. It is 0.1 by default. */
  threshold?: number;
  /** How many pixels may differ. None by default. */
  maxDiffPixels?: number;
  maxDiffPixelRatio?: number;
}

/** The global `expect`. `expect(value)` gives the `Assertions`. */
export interface Expect {
  (actual: unknown, message?: string): Assertions;
  /**
   * Calls a function again until its result passes a value matcher.
   * @example await expect.poll(() => page.getByRole("listitem").count()).toBeGreaterThan(1);
   */
  poll(read: () => unknown, options?: RetryOptions): Assertions;
  /**
   * An `expect` after whose failure the script goes on. It then fails at its end, and lists them all.
   * @example await expect.soft(page.getByRole("listitem")).toHaveCount(2);
   */
  soft: Expect;
  /** An `expect` with other defaults. */
  configure(options: ExpectOptions): Expect;
  /** The opposites of the stand-ins, as in `expect.not.stringContaining("error")`. */
  not: Pick<
    Expect,
    "arrayContaining" | "arrayOf" | "closeTo" | "objectContaining" | "stringContaining" | "stringMatching"
  >;
  /** Within `toEqual`, stands for anything but null and undefined. */
  anything(): unknown;
  /** Stands for any value of a class. */
  any(type: unknown): unknown;
  /** Stands for a string that holds this part. */
  stringContaining(part: string): unknown;
  /** Stands for a string that matches. */
  stringMatching(pattern: string | RegExp): unknown;
  /** Stands for an array that holds these items. */
  arrayContaining(items: unknown[]): unknown;
  /** Stands for an array whose every item is this. */
  arrayOf(item: unknown): unknown;
  /** Stands for a number that is the same to so many decimal digits, 2 by default. */
  closeTo(expected: number, digits?: number): unknown;
  /** Stands for an object that has these fields. */
  objectContaining(fields: object): unknown;
}

/** What `expect(...)` gives. Those that return a promise look again until they hold, and the others check a value once. */
export interface Assertions {
  /** The opposite of the assertion that follows. */
  not: Assertions;
  /** The assertion that follows is about a promise's value. Await it. */
  resolves: Assertions;
  /** The assertion that follows is about a promise's error. Await it. */
  rejects: Assertions;
  /** The element is in the document. */
  toBeAttached(options?: AssertOptions & { attached?: boolean }): Promise<void>;
  /** The checkbox or radio button is checked. */
  toBeChecked(options?: AssertOptions & { checked?: boolean; indeterminate?: boolean }): Promise<void>;
  /** The element is disabled. */
  toBeDisabled(options?: AssertOptions): Promise<void>;
  /** The field takes input. */
  toBeEditable(options?: AssertOptions & { editable?: boolean }): Promise<void>;
  /** The field or element has no text. */
  toBeEmpty(options?: AssertOptions): Promise<void>;
  /** The element is enabled. */
  toBeEnabled(options?: AssertOptions & { enabled?: boolean }): Promise<void>;
  /** The element has the focus. */
  toBeFocused(options?: AssertOptions): Promise<void>;
  /** The element is invisible or absent. */
  toBeHidden(options?: AssertOptions): Promise<void>;
  /** Some of the element, or this ratio of it, is in the viewport. */
  toBeInViewport(options?: AssertOptions & { ratio?: number }): Promise<void>;
  /**
   * The element is visible.
   * @example await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
   */
  toBeVisible(options?: AssertOptions & { visible?: boolean }): Promise<void>;
  /** The element has these classes, among others. */
  toContainClass(classes: string | string[], options?: AssertOptions): Promise<void>;
  /**
   * The element's text holds this. With an array, the matches hold these in order.
   * @example await expect(page.getByRole("list")).toContainText("Pears");
   */
  toContainText(
    text: ExpectedText | ExpectedText[],
    options?: TextAssertOptions & { useInnerText?: boolean },
  ): Promise<void>;
  /** The element has this accessible description. */
  toHaveAccessibleDescription(text: ExpectedText, options?: TextAssertOptions): Promise<void>;
  /** The element has this accessible name. */
  toHaveAccessibleName(text: ExpectedText, options?: TextAssertOptions): Promise<void>;
  /** The element has the attribute, with this value if one is given. */
  toHaveAttribute(name: string, value?: ExpectedText, options?: TextAssertOptions): Promise<void>;
  /** The element's whole `class` is this. */
  toHaveClass(classes: ExpectedText | ExpectedText[], options?: AssertOptions): Promise<void>;
  /**
   * The locator has this many matches.
   * @example await expect(page.getByRole("heading")).toHaveCount(1);
   */
  toHaveCount(count: number, options?: AssertOptions): Promise<void>;
  /** The element has this computed style. */
  toHaveCSS(name: string, value: ExpectedText, options?: AssertOptions): Promise<void>;
  /** The element has this id. */
  toHaveId(id: ExpectedText, options?: AssertOptions): Promise<void>;
  /** The element's DOM property has this value. */
  toHaveJSProperty(name: string, value: unknown, options?: AssertOptions): Promise<void>;
  /** The element has this role. */
  toHaveRole(role: string, options?: AssertOptions): Promise<void>;
  /**
   * The page or the element looks like the PNG at this path. A failure saves a picture of the difference. If the file
   * is missing, it is written and the assertion fails. Animations are stopped.
   * @example
   * await page.getByRole("list").screenshot({ path: "list.png" });
   * await expect(page.getByRole("list")).toHaveScreenshot("list.png");
   */
  toHaveScreenshot(path: string, options?: ScreenshotAssertOptions): Promise<void>;
  /**
   * The element's whole text is this. With an array, there is one match for each.
   * @example await expect(page.getByRole("listitem")).toHaveText(["Apples", "Pears"]);
   */
  toHaveText(
    text: ExpectedText | ExpectedText[],
    options?: TextAssertOptions & { useInnerText?: boolean },
  ): Promise<void>;
  /**
   * The field has this value.
   * @example await expect(page.getByLabel("Email")).toHaveValue("");
   */
  toHaveValue(value: ExpectedText, options?: AssertOptions): Promise<void>;
  /** The options with these values are the selected ones. */
  toHaveValues(values: ExpectedText[], options?: AssertOptions): Promise<void>;
  /**
   * Its `ariaSnapshot` has these lines, in this order. Other lines may come between.
   * @example await expect(page.getByRole("list")).toMatchAriaSnapshot("- listitem: Apples");
   */
  toMatchAriaSnapshot(template: string, options?: AssertOptions): Promise<void>;
  /** The page has this title. */
  toHaveTitle(title: ExpectedText, options?: AssertOptions): Promise<void>;
  /**
   * The page is at this URL.
   * @example await expect(page).not.toHaveURL(/login/);
   */
  toHaveURL(url: UrlPattern, options?: TextAssertOptions): Promise<void>;
  /** The function no longer throws. It has 30 s by default. */
  toPass(options?: RetryOptions): Promise<void>;
  /** The response's status is 2xx. */
  toBeOK(): Promise<void>;
  /** The same by `Object.is`. */
  toBe(expected: unknown): void;
  /**
   * Deeply equal, leaving aside fields that are undefined.
   * @example expect(await page.getByRole("listitem").allInnerTexts()).toEqual(["Apples", "Pears"]);
   */
  toEqual(expected: unknown): void;
  /** Deeply equal, undefined fields included. */
  toStrictEqual(expected: unknown): void;
  /** The object has at least these fields. */
  toMatchObject(expected: object): void;
  toBeTruthy(): void;
  toBeFalsy(): void;
  toBeNull(): void;
  toBeUndefined(): void;
  toBeDefined(): void;
  toBeNaN(): void;
  toBeInstanceOf(type: unknown): void;
  toBeGreaterThan(bound: number | bigint): void;
  toBeGreaterThanOrEqual(bound: number | bigint): void;
  toBeLessThan(bound: number | bigint): void;
  toBeLessThanOrEqual(bound: number | bigint): void;
  /** The same to so many decimal digits, 2 by default. */
  toBeCloseTo(expected: number, digits?: number): void;
  /** The string holds this part, or the collection this item. */
  toContain(part: unknown): void;
  /** The collection holds an item that is deeply equal. */
  toContainEqual(item: unknown): void;
  toHaveLength(length: number): void;
  /** The value has this path, with this value if one is given. */
  toHaveProperty(path: string | PropertyKey[], value?: unknown): void;
  /** The string holds this part or matches. */
  toMatch(pattern: string | RegExp): void;
  /** The function throws, with this message or class if one is given. */
  toThrow(expected?: unknown): void;
  /** The same as `toThrow`. */
  toThrowError(expected?: unknown): void;
}
