// Tabs that start together stay in step: all wait for the network, and then all want the processor. Starts that are
// spread out let one tab's work fill another's wait.

/** Slow items would otherwise hold a short job back for longer than it can gain. */
const LONGEST_GAP_MS = 25;

export class Pacer {
  readonly #tabs: number;
  #durations: number[] = [];
  #lastStart = -Infinity;

  constructor(tabs: number) {
    this.#tabs = tabs;
  }

  /** Books the next start, and gives the time until then. */
  delayMs(now: number): number {
    // Even if every item were as quick as the quickest of late, starts at this rate would keep all tabs busy.
    const gap = this.#durations.length > 0 ? Math.min(...this.#durations) / this.#tabs : 0;
    this.#lastStart = Math.max(now, this.#lastStart + Math.min(gap, LONGEST_GAP_MS));
    return this.#lastStart - now;
  }

  onItemDone(durationMs: number): void {
    this.#durations = [...this.#durations, durationMs].slice(-this.#tabs);
  }
}
