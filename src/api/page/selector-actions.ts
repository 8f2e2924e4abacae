// Playwright's older form of a locator's methods: `page.click(selector)`.
import { type LocatorSpec, SPEC } from "../../session/locator-spec.ts";
import type { InputFiles } from "../../widgets/uploads.ts";
import { create } from "../factory.ts";
import { ElementBase } from "../locator/element-base.ts";
import { selected, type SelectorOptions } from "../locator/selector-queries.ts";
import type { CheckOptions, Choices, ClickOptions, ForceOptions, HoverOptions, KeyOptions } from "../option-types.ts";
import type { Secret } from "../secret.ts";

export interface SelectorActions {
  /** `locator.click`, on the first match. */
  click(selector: string, options?: ClickOptions & SelectorOptions): Promise<void>;
  /** `locator.dblclick`, on the first match. */
  dblclick(selector: string, options?: ClickOptions & SelectorOptions): Promise<void>;
  /** `locator.hover`, on the first match. */
  hover(selector: string, options?: HoverOptions & SelectorOptions): Promise<void>;
  /** `locator.tap`, on the first match. */
  tap(selector: string, options?: HoverOptions & SelectorOptions): Promise<void>;
  /** `locator.fill`, on the first match. */
  fill(selector: string, text: string | Secret, options?: ForceOptions & SelectorOptions): Promise<void>;
  /** `locator.press`, on the first match. */
  press(selector: string, key: string, options?: KeyOptions & SelectorOptions): Promise<void>;
  /** `locator.type`, on the first match. */
  type(selector: string, text: string | Secret, options?: KeyOptions & SelectorOptions): Promise<void>;
  /** `locator.check`, on the first match. */
  check(selector: string, options?: CheckOptions & SelectorOptions): Promise<void>;
  /** `locator.uncheck`, on the first match. */
  uncheck(selector: string, options?: CheckOptions & SelectorOptions): Promise<void>;
  /** `locator.setChecked`, on the first match. */
  setChecked(selector: string, checked: boolean, options?: CheckOptions & SelectorOptions): Promise<void>;
  /** `locator.selectOption`, on the first match. */
  selectOption(selector: string, values: Choices, options?: ForceOptions & SelectorOptions): Promise<string[]>;
  /** `locator.setInputFiles`, on the first match. */
  setInputFiles(selector: string, files: InputFiles, options?: SelectorOptions): Promise<void>;
  /** `locator.focus`, on the first match. */
  focus(selector: string, options?: SelectorOptions): Promise<void>;
  /** `locator.dispatchEvent`, on the first match. */
  dispatchEvent(selector: string, type: string, eventInit?: object, options?: SelectorOptions): Promise<void>;
  /** `locator.textContent`, on the first match. */
  textContent(selector: string, options?: SelectorOptions): Promise<string | null>;
  /** `locator.innerText`, on the first match. */
  innerText(selector: string, options?: SelectorOptions): Promise<string>;
  /** `locator.innerHTML`, on the first match. */
  innerHTML(selector: string, options?: SelectorOptions): Promise<string>;
  /** `locator.inputValue`, on the first match. */
  inputValue(selector: string, options?: SelectorOptions): Promise<string>;
  /** `locator.getAttribute`, on the first match. */
  getAttribute(selector: string, name: string, options?: SelectorOptions): Promise<string | null>;
  /** `locator.isChecked`, on the first match. */
  isChecked(selector: string, options?: SelectorOptions): Promise<boolean>;
  /** `locator.isDisabled`, on the first match. */
  isDisabled(selector: string, options?: SelectorOptions): Promise<boolean>;
  /** `locator.isEditable`, on the first match. */
  isEditable(selector: string, options?: SelectorOptions): Promise<boolean>;
  /** `locator.isEnabled`, on the first match. */
  isEnabled(selector: string, options?: SelectorOptions): Promise<boolean>;
  /** `locator.isHidden`, on the first match. */
  isHidden(selector: string, options?: SelectorOptions): Promise<boolean>;
  /** `locator.isVisible`, on the first match. */
  isVisible(selector: string, options?: SelectorOptions): Promise<boolean>;
}

// prettier-ignore
const NAMES: (keyof SelectorActions)[] = [
  "click", "dblclick", "hover", "tap", "fill", "press", "type", "check", "uncheck", "setChecked", "selectOption",
  "setInputFiles", "focus", "dispatchEvent", "textContent", "innerText", "innerHTML", "inputValue",
  "getAttribute", "isChecked", "isDisabled", "isEditable", "isEnabled", "isHidden", "isVisible",
];

export function withoutStrict<T extends SelectorOptions>(options: T | undefined): T | undefined {
  if (typeof options !== "object" || !("strict" in options)) return options;
  return Object.fromEntries(Object.entries(options).filter(([name]) => name !== "strict")) as T;
}

export const selectorActions = {};
for (const name of NAMES) {
  // The options are the last parameter of each.
  const optionsAt = ElementBase.prototype[name].length - 1;
  Object.assign(selectorActions, {
    async [name](this: { [SPEC]: LocatorSpec }, selector: string, ...args: unknown[]): Promise<unknown> {
      const options = args[optionsAt] as SelectorOptions | undefined;
      const locator = create.locator(selected(this[SPEC], selector, options?.strict));
      args[optionsAt] = withoutStrict(options);
      return await (locator[name] as (...args: unknown[]) => Promise<unknown>)(...args);
    },
  });
}
