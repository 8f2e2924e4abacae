import type { ClickStyle, Devices, InputBatch } from "../../actions/devices.ts";
import { enterSecret, insertText, paste, rememberIfSecret, sendInput, typeText } from "../../actions/input.ts";
import { keyNamed, parseChord } from "../../actions/key-layout.ts";
import { checkOptions, checkValue, type OptionRules } from "../../core/options.ts";
import type { Progress } from "../../core/progress.ts";
import type { Point } from "../../core/shared/geometry.ts";
import { describeType } from "../../core/text.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { askFrames } from "../../tab/settle.ts";
import type { Tab } from "../../tab/tab.ts";
import { BUTTON } from "../option-schemas.ts";
import { Secret } from "../secret.ts";
import { TabPart, TABS } from "../tab-part.ts";

export type Send = (devices: Devices, batch: InputBatch) => Promise<void> | void;
type SendAt = (devices: Devices, batch: InputBatch, point: Point) => Promise<void> | void;

const LABEL = { label: "any" } as const;

/** Does a call's work with the tab's input, for as long as the page keeps answering. */
async function withInput(
  tabs: TabSet,
  title: string,
  work: (progress: Progress, tab: Tab) => Promise<unknown>,
): Promise<void> {
  await tabs.onTab(title, "input", {}, async (progress, tab) => {
    using _watching = tabs.whileAnswering(progress, tab.mainFrame);
    await tab.withInput(progress, () => work(progress, tab));
  });
}

function input(tabs: TabSet, title: string, send: Send): Promise<void> {
  return withInput(tabs, title, (progress, tab) => sendInput(progress, tab.mainFrame, send));
}

/** Finds the point for a call, which may mean waiting for an element. */
type Locate = (progress: Progress, tab: Tab) => Promise<Point> | Point;

function at(x: number, y: number): Locate {
  return ({ title }) => {
    if (Number.isFinite(x) && Number.isFinite(y)) return { x, y };
    throw new TypeError(`${title} takes x and y, not ${describeType(x)} and ${describeType(y)}`);
  };
}

function inputAt(tabs: TabSet, title: string, locate: Locate, sendAt: SendAt): Promise<void> {
  return tabs.onTab(title, "input", {}, async (progress, tab) => {
    const point = await locate(progress, tab);
    const send: Send = (devices, batch) => sendAt(devices, batch, point);
    using _watching = tabs.whileAnswering(progress, tab.mainFrame);
    await tab.withInput(progress, () => sendInput(progress, tab.mainFrame, send));
  });
}

const AIMED_RULES = {
  click: { ...BUTTON, delay: "number" },
  dblclick: { button: BUTTON.button, delay: "number" },
  move: { steps: "count" },
} satisfies Record<string, OptionRules>;

export type AimedMethod = keyof typeof AIMED_RULES;

export function aimMouse(tabs: TabSet, method: AimedMethod, locate: Locate, options?: ClickStyle): Promise<void> {
  checkOptions(`mouse.${method}`, options, { ...AIMED_RULES[method], ...LABEL });
  const style = method === "dblclick" ? { ...options, clickCount: 2 } : { ...options };
  return inputAt(tabs, `mouse.${method}`, locate, (devices, batch, point) =>
    method === "move" ? devices.move(batch, point, style.steps) : devices.click(batch, point, style),
  );
}

/** Sends keys to whatever has the focus. */
export class Keyboard extends TabPart {
  /**
   * Presses a key or a combination: `Enter`, `Escape`, `Shift+Tab`, `ControlOrMeta+A`.
   * @example await page.keyboard.press("Escape");
   */
  async press(key: string, options?: { delay?: number }): Promise<void> {
    checkValue("keyboard.press: the key", key, "string");
    checkOptions("keyboard.press", options, { delay: "number", ...LABEL });
    const chord = parseChord(key);
    await withInput(this[TABS], "keyboard.press", async (progress, tab) => {
      if (key.endsWith("Enter")) await askFrames(progress, tab.frames(), (world) => world.call("refocusLeftField"));
      await sendInput(progress, tab.mainFrame, (devices, batch) => devices.press(batch, chord, options?.delay));
    });
  }

  /**
   * Types text key by key.
   * @example await page.getByLabel("Email").focus(); await page.keyboard.type("ada@example.com");
   */
  async type(text: string | Secret, options?: { delay?: number }): Promise<void> {
    if (!(text instanceof Secret)) checkValue("keyboard.type: the text", text, "string");
    checkOptions("keyboard.type", options, { delay: "number", ...LABEL });
    await withInput(this[TABS], "keyboard.type", (progress, { mainFrame }) =>
      typeof text === "string"
        ? typeText(progress, mainFrame, text, { ...options })
        : enterSecret(progress, mainFrame, { name: text.name, asKeys: { ...options } }),
    );
  }

  /** Inserts text at once, without key events. */
  async insertText(text: string): Promise<void> {
    checkValue("keyboard.insertText: the text", text, "string");
    await withInput(this[TABS], "keyboard.insertText", (progress, tab) => insertText(progress, tab, text));
  }

  /**
   * Pastes text, or `{ text, html }`, by a real `paste` event. The clipboard keeps what it had.
   * @example await page.getByLabel("Email").focus(); await page.keyboard.paste("ada@example.com");
   */
  async paste(content: string | { text: string; html?: string }): Promise<void> {
    const given = typeof content === "object" && content !== null ? content : { text: content };
    checkOptions("keyboard.paste", given, { text: "string", html: "string" });
    checkValue("keyboard.paste: the text", given.text, "string");
    await this[TABS].onTab("keyboard.paste", "input", {}, async (progress, tab) => {
      await rememberIfSecret(progress, tab, given.text);
      if (!(await tab.withInput(progress, () => paste(progress, tab.mainFrame, given))))
        throw new Error("keyboard.paste: the page kept the shortcut from pasting");
    });
  }

  /** Holds a key down, until `up` or the end of the script. */
  async down(key: string): Promise<void> {
    await input(this[TABS], "keyboard.down", (devices, batch) => devices.keyDown(batch, keyNamed(key)));
  }

  /** Releases a key. */
  async up(key: string): Promise<void> {
    await input(this[TABS], "keyboard.up", (devices, batch) => devices.keyUp(batch, keyNamed(key)));
  }
}

/** The mouse, in CSS pixels of the viewport. */
export class Mouse extends TabPart {
  /**
   * Clicks at a point.
   * @example await page.mouse.click(200, 150);
   */
  async click(x: number, y: number, options?: Omit<ClickStyle, "steps">): Promise<void> {
    await aimMouse(this[TABS], "click", at(x, y), options);
  }

  /** Double-clicks at a point. */
  async dblclick(x: number, y: number, options?: Pick<ClickStyle, "button" | "delay">): Promise<void> {
    await aimMouse(this[TABS], "dblclick", at(x, y), options);
  }

  /** Moves to a point, in `steps` moves. */
  async move(x: number, y: number, options?: { steps?: number }): Promise<void> {
    await aimMouse(this[TABS], "move", at(x, y), options);
  }

  /** Presses a button where the mouse is. */
  async down(options?: Pick<ClickStyle, "button" | "clickCount">): Promise<void> {
    checkOptions("mouse.down", options, { ...BUTTON, ...LABEL });
    await input(this[TABS], "mouse.down", (devices, batch) => devices.mouseDown(batch, options));
  }

  /** Releases a button. */
  async up(options?: Pick<ClickStyle, "button" | "clickCount">): Promise<void> {
    checkOptions("mouse.up", options, { ...BUTTON, ...LABEL });
    await input(this[TABS], "mouse.up", (devices, batch) => devices.mouseUp(batch, options));
  }

  /**
   * Turns the wheel where the mouse is, and waits until the page has seen it.
   * @example await page.mouse.wheel(0, 600);
   */
  async wheel(deltaX: number, deltaY: number, options?: Partial<Point> & { label?: string }): Promise<void> {
    for (const delta of [deltaX, deltaY]) checkValue("mouse.wheel: each of deltaX and deltaY", delta, "number");
    checkOptions("mouse.wheel", options, { ...LABEL, x: "number", y: "number" });
    await this[TABS].onTab("mouse.wheel", "input", {}, async (progress, tab) => {
      const turn: Send = async (devices, batch) => {
        const { x = tab.pointer.x, y = tab.pointer.y } = options ?? {};
        if (x !== tab.pointer.x || y !== tab.pointer.y) await devices.move(batch, { x, y });
        devices.wheel(batch, deltaX, deltaY);
      };
      const after = async (): Promise<void> => {
        await tab.mainFrame.call(progress, "nextFrame");
        await tab.mainFrame.call(progress, "nextFrame");
      };
      await tab.withInput(progress, () => sendInput(progress, tab.mainFrame, turn, { after }));
    });
  }
}

/** Touch input. */
export class Touchscreen extends TabPart {
  /** Taps a point in the viewport. */
  async tap(x: number, y: number): Promise<void> {
    await inputAt(this[TABS], "touchscreen.tap", at(x, y), (devices, batch, point) => devices.tap(batch, point));
  }
}
