import { AsyncLocalStorage } from "node:async_hooks";
import type { Progress } from "../core/progress.ts";
import type { TabSet } from "./tab-set.ts";

interface Entry {
  /** The locator's code. */
  name: string;
  isVisible: () => Promise<boolean>;
  run: () => unknown;
  waitUntilHidden: () => Promise<unknown>;
  noWaitAfter?: boolean;
  times?: number;
}

/** Handlers that clear overlays out of the way of actions. */
export class LocatorHandlers {
  static readonly #known = new WeakMap<TabSet, LocatorHandlers>();
  #entries: Entry[] = [];
  /** Set for the actions of a handler itself. */
  readonly #inHandler = new AsyncLocalStorage<true>();
  #running: Promise<void> | undefined;

  static of(tabs: TabSet): LocatorHandlers {
    const handlers = LocatorHandlers.#known.getOrInsertComputed(tabs, () => new LocatorHandlers());
    tabs.beforeTry = handlers.#beforeTry;
    return handlers;
  }

  add(entry: Entry): void {
    this.#entries.push(entry);
  }

  remove(name: string): void {
    this.#entries = this.#entries.filter((entry) => entry.name !== name);
  }

  readonly #beforeTry = (progress: Progress) => async (): Promise<void> => {
    if (this.#inHandler.getStore()) return;
    this.#running ??= this.#inHandler.run(true, () => this.#clear(progress)).finally(() => (this.#running = undefined));
    await progress.race(this.#running);
  };

  async #clear(progress: Progress): Promise<void> {
    for (const entry of this.#entries) {
      const { name, isVisible, run, waitUntilHidden, noWaitAfter, times = Infinity } = entry;
      if (times <= 0 || !(await isVisible())) continue;
      entry.times = times - 1;
      progress.status = `was waiting for the handler of ${name} to hide it`;
      await run();
      if (!noWaitAfter) await waitUntilHidden();
    }
  }
}
