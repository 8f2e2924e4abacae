import type { TabSet } from "../session/tab-set.ts";

export const TABS: unique symbol = Symbol("tabs");

/** An object that works on the tabs of one page or context. */
export abstract class TabPart {
  readonly #tabs: TabSet;

  constructor(tabs: TabSet) {
    this.#tabs = tabs;
  }

  /** As a field, it would be printed with the object. */
  get [TABS](): TabSet {
    return this.#tabs;
  }
}
