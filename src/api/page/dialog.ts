import { checkValue } from "../../core/options.ts";
import type { DialogState } from "../../protocol/messages.ts";
import { startCall } from "../../session/instrumentation.ts";
import type { TabSet } from "../../session/tab-set.ts";
import type { Tab } from "../../tab/tab.ts";
import { create } from "../factory.ts";
import type { Page } from "./page.ts";

/** An `alert`, `confirm`, `prompt` or `beforeunload` dialog. The page stands still until it is answered. */
export class Dialog {
  static readonly #known = new WeakMap<DialogState, Dialog>();
  readonly #tabs: TabSet;
  readonly #tab: Tab;
  readonly #state: DialogState;
  #isAnswered = false;

  private constructor(tabs: TabSet, tab: Tab, state: DialogState) {
    this.#tabs = tabs;
    this.#tab = tab;
    this.#state = state;
  }

  /** @internal */
  static of(tabs: TabSet, tab: Tab, state: DialogState): Dialog {
    return Dialog.#known.getOrInsertComputed(state, () => new Dialog(tabs, tab, state));
  }

  /** Which of the four it is. */
  type(): string {
    return this.#state.type;
  }

  /** Its text. */
  message(): string {
    return this.#state.message;
  }

  /** What a prompt's field holds. */
  defaultValue(): string {
    return this.#state.defaultValue;
  }

  /** The page that raised it. */
  page(): Page {
    return create.page(this.#tabs);
  }

  /**
   * Presses OK, with the text for a prompt.
   * @example page.once("dialog", (dialog) => dialog.accept("Ada")); console.log(await page.evaluate(() => prompt("Name?")));
   */
  async accept(promptText?: string): Promise<void> {
    if (promptText !== undefined) checkValue("dialog.accept: the text", promptText, "string");
    await this.#answer("accept", promptText);
  }

  /** Presses Cancel. */
  async dismiss(): Promise<void> {
    await this.#answer("dismiss");
  }

  toJSON(): { type: string; message: string } {
    return { type: this.type(), message: this.message() };
  }

  async #answer(method: "accept" | "dismiss", promptText?: string): Promise<void> {
    const tab = this.#tab;
    if (this.#isAnswered || !tab.dialog) throw new Error(`dialog.${method}: the dialog is already handled`);
    this.#isAnswered = true;
    const open = tab.dialog;
    const answer = { accept: method === "accept", promptText };
    // The tab's pending setups wait for the dialog, so this must not wait for them.
    const { progress } = startCall(`dialog.${method}`, { timeout: this.#tabs.timeoutFor("aside") });
    await progress.race(tab.send("Page.handleJavaScriptDialog", answer));
    await progress.until(tab.events, () => tab.dialog !== open || tab.closed);
  }
}
