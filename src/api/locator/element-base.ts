import type { SavedFile } from "../../actions/capture.ts";
import { dispatchEvent } from "../../actions/dispatch-event.ts";
import { changeInPage, fillSecret, toChoice, withFocus } from "../../actions/forms.ts";
import { enterSecret, sendInput, typeText } from "../../actions/input.ts";
import { parseChord } from "../../actions/key-layout.ts";
import { boxInTab, clickAction, HOVER, pointAt, type PointerAction, TAP } from "../../actions/pointer.ts";
import { type Blocked, isBlocked } from "../../core/blocked.ts";
import { checkPoint, checkValue, type OptionRules } from "../../core/options.ts";
import type { Progress, WaitOptions } from "../../core/progress.ts";
import type { Box } from "../../core/shared/geometry.ts";
import { isRegExp } from "../../core/text.ts";
import type { ElementArguments, ElementCall, ElementCalls } from "../../injected/element-calls.ts";
import { inspect, keepTrying, type Target, withElement } from "../../query/resolve.ts";
import { callOn, runOnHandle, SPEC, titleOf } from "../../session/locator-spec.ts";
import { takeScreenshot } from "../../session/page-reads.ts";
import { evaluate, evaluateHandle, type PageFunction } from "../../tab/evaluate.ts";
import { Handle } from "../../tab/handle.ts";
import type { PageElement, World } from "../../tab/world.ts";
import { readToggle, setChecked } from "../../widgets/toggle.ts";
import type { InputFiles } from "../../widgets/uploads.ts";
import { fill, inputValue, selectOptions, selectText } from "../../widgets/verbs.ts";
import { create } from "../factory.ts";
import { CHECK, CLICK, FORCE, KEYS, POINTER, SCREENSHOT } from "../option-schemas.ts";
import type {
  CheckOptions,
  Choices,
  ClickOptions,
  ForceOptions,
  HoverOptions,
  KeyOptions,
  ScreenshotOptions,
} from "../option-types.ts";
import { Secret } from "../secret.ts";
import type { ElementHandle, JSHandle } from "./handles.ts";
import { LocatorSource } from "./locator-source.ts";

type Work<T> = (progress: Progress, target: Target) => Promise<T>;

const MODIFIERS = ["Alt", "Control", "ControlOrMeta", "Meta", "Shift"];

/** What a locator and an element handle share. Each call waits for the element, and refuses several matches. */
export abstract class ElementBase extends LocatorSource {
  /**
   * All its text, hidden text too.
   * @example console.log(await page.getByRole("heading").textContent());
   */
  async textContent(options?: WaitOptions): Promise<string | null> {
    if (this[SPEC].steps.length > 0) return await this.#ask("textContent", options, "textContent");
    return (await this.#run("textContent", options, (world, node) =>
      evaluate(world, ({ textContent }: Node) => textContent, [node]),
    )) as string | null;
  }

  /**
   * Its text as it is rendered.
   * @example console.log(await page.getByRole("list").innerText());
   */
  async innerText(options?: WaitOptions): Promise<string> {
    return await this.#ask("innerText", options, "innerText");
  }

  /** The HTML inside it. */
  async innerHTML(options?: WaitOptions): Promise<string> {
    return await this.#ask("innerHTML", options, "innerHTML");
  }

  /**
   * The value of an input, textarea or select, the choice that a custom dropdown shows, or the whole document of an editor.
   * @example console.log(await page.getByLabel("Email").inputValue());
   */
  async inputValue(options?: WaitOptions): Promise<string> {
    return await callOn(this[SPEC], "inputValue", "read", [options], (progress, target) =>
      withElement<string>(progress, { ...target, isActedOn: true }, inputValue, {
        first: () => ({ name: "inputValue", args: [] }),
      }),
    );
  }

  /**
   * An attribute's value, or null.
   * @example console.log(await page.getByRole("link", { name: "Help" }).getAttribute("href"));
   */
  async getAttribute(name: string, options?: WaitOptions): Promise<string | null> {
    checkValue("getAttribute: the name", name, "string");
    return await this.#ask("getAttribute", options, "attribute", name);
  }

  /** Whether a checkbox or radio button is checked. */
  async isChecked(options?: WaitOptions): Promise<boolean> {
    const toggle = await callOn(this[SPEC], "isChecked", "read", [options], (progress, target) =>
      withElement(progress, target, readToggle, { first: () => ({ name: "checked", args: [] }) }),
    );
    return toggle.checked;
  }

  /** Whether it is disabled, also by a fieldset or `aria-disabled`. */
  async isDisabled(options?: WaitOptions): Promise<boolean> {
    return await this.#ask("isDisabled", options, "isDisabled");
  }

  /** The opposite of `isDisabled`. */
  async isEnabled(options?: WaitOptions): Promise<boolean> {
    return !(await this.#ask("isEnabled", options, "isDisabled"));
  }

  /** Whether a field is enabled and not read-only. */
  async isEditable(options?: WaitOptions): Promise<boolean> {
    return await this.#ask("isEditable", options, "isEditable");
  }

  /**
   * Whether it is visible now. It does not wait; `waitFor` does.
   * @example if (await page.getByText("Accept cookies").isVisible()) console.log("a banner");
   */
  async isVisible(options?: WaitOptions): Promise<boolean> {
    return await this.#isVisible("isVisible", options);
  }

  /** Whether it is hidden or absent now. It does not wait. */
  async isHidden(options?: WaitOptions): Promise<boolean> {
    return !(await this.#isVisible("isHidden", options));
  }

  /** Its box in the tab's viewport, or null if it is not rendered. */
  async boundingBox(options?: WaitOptions): Promise<Box | null> {
    return await callOn(this[SPEC], "boundingBox", "read", [options], (progress, target) =>
      withElement<Box | null>(progress, target, async (element) => {
        const box = await element.call("boundingBox");
        return !box || isBlocked(box) ? box : await boxInTab(progress, element.frame, box);
      }),
    );
  }

  /**
   * Runs a function in the page, with the element and `arg`.
   * @example console.log(await page.getByRole("heading").evaluate((element) => element.tagName));
   */
  async evaluate<R, A>(fn: PageFunction<[HTMLElement, A], R>, arg?: A, options?: WaitOptions): Promise<R> {
    return (await this.#run("evaluate", options, (world, element) => evaluate(world, fn, [element, arg]))) as R;
  }

  /** Like `evaluate`, but the result stays in the page. */
  async evaluateHandle<A>(
    fn: PageFunction<[HTMLElement, A]>,
    arg?: A,
    options?: WaitOptions,
  ): Promise<JSHandle | ElementHandle> {
    const handle = await this.#run("evaluateHandle", options, (world, element) =>
      evaluateHandle(world, fn, [element, arg]),
    );
    return create.handle(this[SPEC].tabs, handle);
  }

  /**
   * A picture of the element. It is always saved; the Buffer has `.path` and prints as that path.
   * @example console.log(await page.getByRole("list").screenshot());
   */
  async screenshot(options?: Omit<ScreenshotOptions, "clip" | "fullPage">): Promise<SavedFile> {
    return await callOn(this[SPEC], "screenshot", "read", [options, SCREENSHOT], (progress, target) =>
      takeScreenshot(progress, target, options),
    );
  }

  /**
   * Clicks it once it is visible, enabled, still and not covered, and waits for a navigation that this starts.
   * @example await page.getByRole("button", { name: "Sign in" }).click();
   */
  async click(options?: ClickOptions): Promise<void> {
    await this.#point("click", CLICK, clickAction({ ...options }), options);
  }

  /** Double-clicks it. */
  async dblclick(options?: Omit<ClickOptions, "clickCount">): Promise<void> {
    await this.#point("dblclick", CLICK, clickAction({ ...options, clickCount: 2 }), options);
  }

  /**
   * Moves the mouse over it.
   * @example await page.getByRole("link", { name: "Help" }).hover();
   */
  async hover(options?: HoverOptions): Promise<void> {
    await this.#point("hover", POINTER, HOVER, options);
  }

  /** Taps it with touch events. */
  async tap(options?: HoverOptions): Promise<void> {
    await this.#point("tap", POINTER, TAP, options);
  }

  /**
   * Replaces the text of a field, or of a code or rich-text editor. It also takes `"2027-02-23"` for a field with a
   * calendar, `"40"` for a slider, and a whole code for the first of a row of boxes. It fails if the page drops, caps or
   * reorders the text; `force` skips that check for a plain field.
   * @example await page.getByLabel("Email").fill("ada@example.com");
   */
  async fill(text: string | Secret, options?: ForceOptions): Promise<void> {
    if (text instanceof Secret)
      return await this.#act("fill", options, FORCE, (progress, target) =>
        fillSecret(progress, target, text.name, options?.force),
      );
    checkValue(`${titleOf(this[SPEC], "fill")}: the text`, text, "string");
    await this.#act("fill", options, FORCE, (progress, target) =>
      fill(progress, target, text, { force: options?.force }),
    );
  }

  /** Empties a field. */
  async clear(options?: ForceOptions): Promise<void> {
    await this.#act("clear", options, FORCE, (progress, target) =>
      fill(progress, target, "", { force: options?.force }),
    );
  }

  /**
   * Focuses it and presses a key or a combination: `Enter`, `ArrowDown`, `Control+A`.
   * @example await page.getByPlaceholder("Search").press("Enter");
   */
  async press(key: string, options?: KeyOptions): Promise<void> {
    checkValue("press: the key", key, "string");
    const chord = parseChord(key);
    await this.#act("press", options, KEYS, (progress, target) =>
      withFocus(progress, target, ({ frame }, after) =>
        sendInput(progress, frame, (devices, batch) => devices.press(batch, chord, options?.delay), {
          ...options,
          after,
        }),
      ),
    );
  }

  /**
   * Types key by key, for a field that listens to keys, such as an autocomplete.
   * @example await page.getByPlaceholder("Search").pressSequentially("pea", { delay: 20 });
   */
  async pressSequentially(text: string | Secret, options?: KeyOptions): Promise<void> {
    await this.#type("pressSequentially", text, options);
  }

  /** The older name of `pressSequentially`. */
  async type(text: string | Secret, options?: KeyOptions): Promise<void> {
    await this.#type("type", text, options);
  }

  /**
   * Checks a checkbox or radio button, and confirms that it is checked.
   * @example await page.getByLabel("Remember me").check();
   */
  async check(options?: CheckOptions): Promise<void> {
    await this.#setChecked("check", true, options);
  }

  /** Unchecks a checkbox, and confirms it. */
  async uncheck(options?: CheckOptions): Promise<void> {
    await this.#setChecked("uncheck", false, options);
  }

  /** Checks or unchecks it. */
  async setChecked(checked: boolean, options?: CheckOptions): Promise<void> {
    checkValue("setChecked: the state", checked, "boolean");
    await this.#setChecked("setChecked", checked, options);
  }

  /**
   * Picks options of a `<select>` by value or label, and gives their values. In a custom dropdown, an autocomplete, a
   * listbox or a menu, it picks by label and gives the labels. Text is a whole label, or else whole words of only one.
   * A RegExp stands for the only label that it matches. On a form or any part of a page, it finds the radio button,
   * checkbox or dropdown that offers the label. It fails if the page does not keep the choice.
   * @example await page.getByLabel("Country").selectOption("Norway");
   */
  async selectOption(values: Choices, options?: ForceOptions): Promise<string[]> {
    return await this.#act("selectOption", options, FORCE, async (progress, target) => {
      const given = values === null ? [] : [values].flat();
      const choices = await Promise.all(given.map((choice) => toChoice(progress, choice)));
      return await selectOptions(progress, target, choices, options?.force);
    });
  }

  /**
   * Selects all its text, or the one place that has `text`. It works in fields and editors too.
   * @example await page.getByRole("heading").selectText(/^\w+/);
   */
  async selectText(text?: string | RegExp | ForceOptions, options?: ForceOptions): Promise<void> {
    const [pattern, given] = typeof text === "string" || isRegExp(text) ? [text, options] : [undefined, text];
    await this.#act("selectText", given, FORCE, (progress, target) =>
      withElement(progress, target, (element) => selectText(element, pattern, given?.force), { withInput: true }),
    );
  }

  /**
   * Uploads files through a file input, hidden or not, or a button or drop zone that stands for one: paths, or `{ name, mimeType, buffer }`. `[]` clears it.
   * @example await page.getByLabel("CV").setInputFiles({ name: "cv.txt", mimeType: "text/plain", buffer: Buffer.from("Ada") });
   */
  async setInputFiles(files: InputFiles, options?: WaitOptions): Promise<void> {
    await this.#act("setInputFiles", options, { noWaitAfter: "boolean" }, async (progress, target) =>
      (await import("../../widgets/uploads.ts")).setInputFiles(progress, target, files),
    );
  }

  /** Gives it the focus. */
  async focus(options?: WaitOptions): Promise<void> {
    await this.#change("focus", options, (element) => element.call("focus"));
  }

  /** Takes the focus from it. */
  async blur(options?: WaitOptions): Promise<void> {
    await this.#change("blur", options, (element) => element.call("blur"));
  }

  /** Scrolls until it is in view. */
  async scrollIntoViewIfNeeded(options?: WaitOptions): Promise<void> {
    await this.#change("scrollIntoViewIfNeeded", options, (element) => element.call("reveal"));
  }

  /**
   * Dispatches a synthetic event on it, visible or not.
   * @example await page.getByRole("button", { name: "Sign in" }).dispatchEvent("click");
   */
  async dispatchEvent(type: string, eventInit?: object, options?: WaitOptions): Promise<void> {
    checkValue("dispatchEvent: the type", type, "string");
    await this.#change("dispatchEvent", options, (element) => dispatchEvent(element, type, eventInit));
  }

  #ask<K extends keyof ElementCalls>(
    method: string,
    options: WaitOptions | undefined,
    name: K,
    ...args: ElementArguments<K>
  ): Promise<Awaited<ReturnType<ElementCalls[K]>>> {
    return callOn(this[SPEC], method, "read", [options], (progress, target) =>
      withElement<Awaited<ReturnType<ElementCalls[K]>>>(progress, target, (element) => element.call(name, ...args), {
        first: () => ({ name, args }) as ElementCall,
      }),
    );
  }

  #isVisible(method: string, options: WaitOptions | undefined): Promise<boolean> {
    // Its timeout would not make it wait, as in Playwright; a short one should not fail the look either.
    const unhurried = options && { ...options, timeout: undefined };
    return callOn(this[SPEC], method, "read", [unhurried], (progress, target) =>
      keepTrying(progress, target, async () => !isBlocked(await inspect(progress, target, "visible"))),
    );
  }

  async #run<T>(
    method: string,
    options: WaitOptions | undefined,
    run: (world: World, element: Handle) => Promise<T>,
  ): Promise<T> {
    const spec = this[SPEC];
    const runOn = (progress: Progress, handle: Handle): Promise<{ value: T }> =>
      runOnHandle(progress, spec.tabs, handle, run);
    // A handle may be of a node that is no element, such as the document.
    const { value } = await callOn(spec, method, "read", [options], (progress, target) =>
      spec.steps.length === 0
        ? runOn(progress, spec.root!)
        : withElement(progress, target, (element) => runOn(progress, Handle.ofElement(element))),
    );
    return value;
  }

  #act<T>(method: string, options: WaitOptions | undefined, rules: OptionRules, work: Work<T>): Promise<T> {
    return callOn(this[SPEC], method, "input", [options, rules], work);
  }

  #change<T>(
    method: string,
    options: WaitOptions | undefined,
    change: (element: PageElement) => Promise<T | Blocked>,
  ): Promise<unknown> {
    return this.#act(method, options, {}, (progress, target) =>
      withElement(progress, target, (element) => changeInPage(element, () => change(element)), { withInput: true }),
    );
  }

  #point(method: string, rules: OptionRules, action: PointerAction, options?: HoverOptions): Promise<unknown> {
    return this.#act(method, options, rules, (progress, target) => {
      checkPoint(`${progress.title}: position`, options?.position);
      for (const key of options?.modifiers ?? []) checkValue(`${progress.title}: each modifier`, key, MODIFIERS);
      return pointAt(progress, target, action, options ?? {});
    });
  }

  #setChecked(method: string, checked: boolean, options: CheckOptions | undefined): Promise<void> {
    return this.#act(method, options, CHECK, (progress, target) => {
      checkPoint(`${progress.title}: position`, options?.position);
      return setChecked(progress, target, checked, options ?? {});
    });
  }

  #type(method: string, text: string | Secret, options: KeyOptions | undefined): Promise<void> {
    if (!(text instanceof Secret)) checkValue(`${method}: the text`, text, "string");
    return this.#act(method, options, KEYS, (progress, target) =>
      withFocus(progress, target, async ({ frame }, after) => {
        // Long text with a delay may take longer than the default timeout allows for finding the field.
        using _watching = options?.timeout === undefined ? this[SPEC].tabs.whileAnswering(progress, frame) : undefined;
        if (typeof text === "string") return await typeText(progress, frame, text, { delay: options?.delay, after });
        await after();
        const asKeys = { delay: options?.delay };
        return await enterSecret(progress, frame, { name: text.name, frameId: frame.id, asKeys });
      }),
    );
  }
}
