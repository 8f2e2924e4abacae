import { ignore } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { Point } from "../core/shared/geometry.ts";
import type { Protocol } from "../protocol/types.ts";
import type { Tab } from "../tab/tab.ts";
import { findKey, type Key, keyNamed, macCommands, type Modifier, MODIFIER_BITS } from "./key-layout.ts";

export type MouseButton = "left" | "right" | "middle";

export interface ClickStyle {
  button?: MouseButton;
  clickCount?: number;
  /** Milliseconds between press and release. */
  delay?: number;
  /** How many moves lead to the point. */
  steps?: number;
}

/** Asks how far a press has moved its target, so that the release can follow and make it a click. */
export type PressOffset = () => Promise<Point | null | undefined>;

const BUTTON_BITS = { left: 1, right: 2, middle: 4 } as const;
/** Not 229, which marks a composition that is still going on, and which many pages therefore ignore. */
const UNLISTED_KEY_CODE = 0;

/** Sends events one after another without waiting for each: Chrome keeps their order. */
export class InputBatch {
  readonly #progress: Progress;
  #sent: Promise<unknown>[] = [];

  constructor(progress: Progress) {
    progress.throwIfAborted();
    this.#progress = progress;
  }

  add(acknowledged: Promise<unknown>): void {
    acknowledged.catch(ignore);
    this.#sent.push(acknowledged);
  }

  /** Resolves once the page has handled all that was sent. */
  async handled(): Promise<void> {
    await this.#progress.race(Promise.all(this.#sent.splice(0)));
  }

  async pause(milliseconds: number | undefined): Promise<void> {
    if (!milliseconds) return;
    await this.handled();
    await this.#progress.sleep(milliseconds);
  }
}

/** A tab's keyboard, mouse and touch screen, with the keys and buttons that this script holds. */
export class Devices {
  static readonly #ofTab = new WeakMap<Tab, Devices>();
  readonly #tab: Tab;
  readonly #keys = new Map<string, Key>();
  readonly #buttons = new Set<MouseButton>();

  private constructor(tab: Tab) {
    this.#tab = tab;
  }

  static of(tab: Tab): Devices {
    return Devices.#ofTab.getOrInsertComputed(tab, () => new Devices(tab));
  }

  get isDragging(): boolean {
    return this.#buttons.size > 0;
  }

  get #modifiers(): number {
    return [...this.#keys.values()].reduce((bits, { key }) => bits | (MODIFIER_BITS[key as Modifier] ?? 0), 0);
  }

  #forPlatform(key: Key): Key {
    return (this.#tab.session.welcome.isMac && key.onMac) || key;
  }

  keyDown(batch: InputBatch, given: Key): void {
    const pressed = this.#forPlatform(given);
    // An HTML drag is the browser's, which gets no keys from us.
    if (pressed.key === "Escape" && this.isDragging) batch.add(this.#tab.send("Input.cancelDragging"));
    const autoRepeat = this.#keys.has(pressed.code);
    this.#keys.set(pressed.code, pressed);
    const { text: keyText, ...event } = this.#describe(pressed);
    // Any modifier but Shift makes a shortcut, which types nothing.
    const text = event.modifiers & ~MODIFIER_BITS.Shift ? undefined : keyText;
    const commands = this.#tab.session.welcome.isMac ? macCommands(event.modifiers, pressed.code) : undefined;
    const details = { text, unmodifiedText: text, autoRepeat, commands };
    batch.add(
      this.#tab.send("Input.dispatchKeyEvent", { type: text ? "keyDown" : "rawKeyDown", ...event, ...details }),
    );
  }

  keyUp(batch: InputBatch, given: Key): void {
    const released = this.#forPlatform(given);
    this.#keys.delete(released.code);
    batch.add(
      this.#tab.send("Input.dispatchKeyEvent", { type: "keyUp", ...this.#describe(released), text: undefined }),
    );
  }

  async press(batch: InputBatch, chord: Key[], delay?: number): Promise<void> {
    for (const key of chord) this.keyDown(batch, key);
    try {
      await batch.pause(delay);
    } finally {
      for (const key of chord.toReversed()) this.keyUp(batch, key);
    }
  }

  /** A character that is not on the keyboard is inserted between two key events, as by an input method. */
  async typeCharacter(batch: InputBatch, character: string, delay?: number): Promise<void> {
    const key = findKey(character);
    if (key) return await this.press(batch, [key], delay);
    const unlisted = { key: character, code: "", keyCode: UNLISTED_KEY_CODE };
    this.keyDown(batch, unlisted);
    this.insertText(batch, character);
    await batch.pause(delay).finally(() => this.keyUp(batch, unlisted));
  }

  insertText(batch: InputBatch, text: string): void {
    batch.add(this.#tab.send("Input.insertText", { text }));
  }

  /** Holds these modifiers, and no others, while `action` sends its events. */
  async withModifiers(
    batch: InputBatch,
    modifiers: string[] | undefined,
    action: () => Promise<void> | void,
  ): Promise<void> {
    if (!modifiers) return await action();
    const wanted = modifiers.map((name) => this.#forPlatform(keyNamed(name)));
    const held = [...this.#keys.values()].filter(({ key }) => key in MODIFIER_BITS);
    const added = wanted.filter(({ key }) => !held.some((each) => each.key === key));
    const lifted = held.filter(({ key }) => !wanted.some((each) => each.key === key));
    for (const key of lifted) this.keyUp(batch, key);
    for (const key of added) this.keyDown(batch, key);
    try {
      await action();
    } finally {
      for (const key of added.toReversed()) this.keyUp(batch, key);
      for (const key of lifted) this.keyDown(batch, key);
    }
  }

  async move(batch: InputBatch, to: Point, steps = 1): Promise<void> {
    const from = this.#tab.pointer;
    for (let step = 1; step <= steps; step++) {
      // Chrome would merge moves that it has not yet delivered.
      if (step > 1) await batch.handled();
      this.#tab.pointer = {
        x: from.x + ((to.x - from.x) * step) / steps,
        y: from.y + ((to.y - from.y) * step) / steps,
      };
      this.#mouse(batch, { type: "mouseMoved", button: [...this.#buttons].at(-1) ?? "none" });
    }
  }

  mouseDown(batch: InputBatch, { button = "left", clickCount = 1 }: ClickStyle = {}): void {
    this.#buttons.add(button);
    this.#mouse(batch, { type: "mousePressed", button, clickCount });
  }

  mouseUp(batch: InputBatch, { button = "left", clickCount = 1 }: ClickStyle = {}): void {
    this.#buttons.delete(button);
    this.#mouse(batch, { type: "mouseReleased", button, clickCount });
  }

  async click(batch: InputBatch, point: Point, style: ClickStyle, drift?: PressOffset): Promise<void> {
    const { button, clickCount = 1, delay, steps } = style;
    await this.move(batch, point, steps);
    for (let count = 1; count <= clickCount; count++) {
      if (count > 1) await batch.pause(delay);
      this.mouseDown(batch, { button, clickCount: count });
      try {
        await batch.pause(delay);
        const moved = count === 1 && drift && (await batch.handled().then(drift));
        // Without a move event, which could start a drag.
        if (moved) this.#tab.pointer = { x: point.x + moved.x, y: point.y + moved.y };
      } finally {
        this.mouseUp(batch, { button, clickCount: count });
      }
    }
  }

  wheel(batch: InputBatch, deltaX: number, deltaY: number): void {
    this.#mouse(batch, { type: "mouseWheel", deltaX, deltaY });
  }

  tap(batch: InputBatch, { x, y }: Point): void {
    const modifiers = this.#modifiers;
    batch.add(this.#tab.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], modifiers }));
    batch.add(this.#tab.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], modifiers }));
  }

  #describe(pressed: Key): Omit<Protocol.Input.DispatchKeyEventRequest, "type"> & { modifiers: number } {
    const modifiers = this.#modifiers;
    const { key, code, keyCode, location, text } = (modifiers & MODIFIER_BITS.Shift && pressed.shifted) || pressed;
    return { key, code, windowsVirtualKeyCode: keyCode, location, isKeypad: location === 3, text, modifiers };
  }

  #mouse(batch: InputBatch, event: Omit<Protocol.Input.DispatchMouseEventRequest, "x" | "y">): void {
    const buttons = [...this.#buttons].reduce((bits, button) => bits | BUTTON_BITS[button], 0);
    const state = { ...this.#tab.pointer, buttons, force: buttons ? 0.5 : 0, modifiers: this.#modifiers };
    batch.add(this.#tab.send("Input.dispatchMouseEvent", { ...state, ...event }));
  }
}
