// The options of the calls on an element. option-schemas.ts has the rules that check them.
import type { CaptureOptions } from "../actions/capture.ts";
import type { ClickStyle } from "../actions/devices.ts";
import type { PointerOptions } from "../actions/pointer.ts";
import type { WaitOptions } from "../core/progress.ts";
import type { ElementHandle } from "./locator/handles.ts";
import type { Locator } from "./locator/locator.ts";

export type ScreenshotOptions = CaptureOptions & WaitOptions & { /** Paints over these elements. */ mask?: Locator[] };
export type HoverOptions = PointerOptions & WaitOptions;
export type ClickOptions = HoverOptions & ClickStyle;
export type CheckOptions = Omit<HoverOptions, "modifiers">;
export type ForceOptions = WaitOptions & { /** Skips the checks. */ force?: boolean; noWaitAfter?: boolean };
export type KeyOptions = WaitOptions & {
  /** Milliseconds that each key is held. */ delay?: number;
  noWaitAfter?: boolean;
};
type Choice = string | RegExp | ElementHandle | { value?: string; label?: string | RegExp; index?: number };
export type Choices = Choice | readonly Choice[] | null;
