// `browser.map`: runs a function for each item, in a pool of tabs.
import { EXIT, exitCodeOf, isError, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { checkOptions, checkValue } from "../../core/options.ts";
import { Progress } from "../../core/progress.ts";
import { userFrames } from "../../core/stack.ts";
import { describeType, plural, truncate } from "../../core/text.ts";
import { asCode } from "../../session/locator-spec.ts";
import type { Session } from "../../session/session.ts";
import type { Page } from "../page/page.ts";
import { isUrl, MapTab } from "./map-tab.ts";
import { Pacer } from "./pacer.ts";
import { RateLimits, SiteRefusedError } from "./rate-limits.ts";
import { SavedResults } from "./saved-results.ts";

export interface MapOptions {
  /** How many items are worked on at once: 4 by default. */
  tabs?: number;
  /** Keeps each result in the space under this name, so that a later call does only what is left. */
  resume?: string;
  /** False runs none of the pages' scripts and loads no pictures. */
  render?: boolean;
}

export type MapFunction<T, R> = (page: Page, item: T, index: number) => R | Promise<R>;

const PROGRESS_MS = 250;
const MOST_NAMED = 50;

function checkArguments(items: unknown, fn: unknown, options: MapOptions | undefined): void {
  if (typeof items !== "object" || !items || !(Symbol.iterator in items))
    throw new TypeError(`browser.map takes an array of items, not ${describeType(items)}`);
  checkValue("browser.map: the second argument", fn, "function");
  checkOptions("browser.map", options, { tabs: "count", resume: "string", render: "boolean" });
  const { tabs = 1, resume = "unused" } = options ?? {};
  if (tabs > LIMITS.mapTabs) throw new RangeError(`browser.map: the limit is ${LIMITS.mapTabs} tabs, not ${tabs}`);
  if (resume === "" || Buffer.byteLength(resume) > LIMITS.resumeNameBytes)
    throw new RangeError(`browser.map: resume takes a name of 1 to ${LIMITS.resumeNameBytes} bytes`);
}

class MapJob<T, R> {
  readonly #session: Session;
  readonly #spaceId: number;
  readonly #items: T[];
  readonly #fn: MapFunction<T, R>;
  readonly #options: MapOptions;
  readonly #results: (R | undefined)[];
  readonly #failures: { index: number; item: T; error: unknown }[] = [];
  /** It is aborted when the map stops early. */
  readonly #waits = new Progress("browser.map", 0);
  readonly #limits = new RateLimits(this.#waits);
  readonly #saved: SavedResults | undefined;
  #done = 0;
  #stop: { error: unknown; index: number } | undefined;

  constructor(session: Session, spaceId: number, items: T[], fn: MapFunction<T, R>, options: MapOptions) {
    this.#session = session;
    this.#spaceId = spaceId;
    this.#items = items;
    this.#fn = fn;
    this.#options = options;
    this.#results = items.map(() => undefined);
    this.#saved = options.resume ? new SavedResults(session, spaceId, options.resume, items) : undefined;
  }

  async run(progress: Progress): Promise<R[]> {
    const earlier = (await this.#saved?.read()) ?? new Map<number, unknown>();
    for (const [index, result] of earlier) this.#results[index] = result as R;
    this.#done = earlier.size;
    const left = [...this.#items.keys()].filter((index) => !earlier.has(index));
    const queue = left.values();
    const tabs = Math.min(this.#options.tabs ?? 4, left.length);
    const pacer = new Pacer(tabs);
    const workers = Array.from({ length: tabs }, () => this.#work(queue, pacer));
    const timer = setInterval(() => this.#report(progress), PROGRESS_MS);
    try {
      await progress.race(Promise.all(workers));
    } catch (error) {
      this.#stopAt(-1, error);
    } finally {
      clearInterval(timer);
      this.#session.host.progress("");
    }
    if (this.#stop || this.#failures.length > 0) throw this.#error();
    if (left.length > 0) await this.#saved?.finish();
    return this.#results as R[];
  }

  async #work(queue: Iterable<number>, pacer: Pacer): Promise<void> {
    let tab: MapTab | undefined;
    for (const index of queue) {
      if (this.#stop) break;
      try {
        if (tab && !tab.isReusable) await tab.close();
        if (!tab?.isReusable) tab = await this.#openTab();
        const delayMs = pacer.delayMs(performance.now());
        if (delayMs >= 1) await this.#waits.sleep(delayMs);
        const started = performance.now();
        await this.#doItem(tab, index);
        pacer.onItemDone(performance.now() - started);
      } catch (error) {
        this.#stopAt(index, error);
      }
    }
    await tab?.close();
  }

  async #openTab(): Promise<MapTab> {
    const tab = await this.#session.openTab(this.#spaceId, { render: this.#options.render ?? true });
    return new MapTab(tab, this.#session.currentPage.fixedTo(tab), this.#limits);
  }

  /** Throws only what ends the whole map. */
  async #doItem(tab: MapTab, index: number): Promise<void> {
    const item = this.#items[index]!;
    let encoded: string | undefined;
    try {
      const result = await tab.run(item, (page) => this.#fn(page, item, index));
      encoded = this.#saved?.encode(result);
      this.#results[index] = result;
      this.#done++;
    } catch (error) {
      if (error instanceof SiteRefusedError || exitCodeOf(error) !== EXIT.failed || error === this.#stop?.error)
        throw error;
      this.#failures.push({ index, item, error });
    }
    if (encoded !== undefined) await this.#saved!.add(index, encoded);
  }

  #stopAt(index: number, error: unknown): void {
    this.#stop ??= { error, index };
    this.#waits.abort(this.#stop.error as Error);
  }

  #report(progress: Progress): void {
    const { waitingFor } = this.#limits;
    const failed = this.#failures.length > 0 ? `, ${this.#failures.length} failed` : "";
    const text = `${this.#done} of ${plural(this.#items.length, "item")} done${failed}${waitingFor ? `, waiting out ${waitingFor}` : ""}`;
    progress.status = `had ${text}${this.#saved ? "; the same call goes on from there" : ""}`;
    this.#session.host.progress(`browser.map: ${text}`);
  }

  #name(index: number): string {
    const item = this.#items[index];
    return `[${index}] ${truncate(isUrl(item) ? String(item) : asCode(item), 120)}`;
  }

  /** A line for each reason with its items, and for the first reason also its details. */
  #describeFailures(): string[] {
    const reasons = Map.groupBy(this.#failures.slice(0, MOST_NAMED), ({ error }) => messageOf(error).split("\n")[0]!);
    const lines = [...reasons].map(
      ([reason, failures]) => `${truncate(reason, 200)}: ${failures.map(({ index }) => this.#name(index)).join(", ")}`,
    );
    const unnamed = this.#failures.length - MOST_NAMED;
    const [first] = this.#failures;
    const [, ...details] = first ? messageOf(first.error).split("\n") : [];
    if (unnamed > 0) lines.push(`and ${unnamed} more`);
    return details.length > 0 ? [...lines, `For item ${first!.index}:`, ...details] : lines;
  }

  #error(): Error {
    const failures = this.#failures.sort((a, b) => a.index - b.index);
    const { error: cause, index = -1 } = this.#stop ?? {};
    const total = plural(this.#items.length, "item");
    const headline = this.#stop
      ? `browser.map stopped${index >= 0 ? ` at ${this.#name(index)}` : ""}, with ${this.#done} of ${total} done: ${messageOf(cause)}`
      : `browser.map: ${failures.length} of ${total} failed`;
    const rest = this.#saved
      ? "The same call again does only what is left."
      : 'With { resume: "name" } a later call would do only what is left.';
    const advice = `error.results has the results, and error.failures the failed items. ${rest}`;
    // The error of a held space or a lost browser decides the exit code.
    const error = isError(cause) && exitCodeOf(cause) !== EXIT.failed ? cause : new Error();
    error.message = [headline, advice, ...this.#describeFailures()].join("\n");
    const [line] = isError(failures[0]?.error) ? userFrames(failures[0].error.stack) : [];
    if (line) error.message += `\nThe first failed ${line.trim()}`;
    return Object.assign(error, { results: this.#results, failures });
  }
}

export async function map<T, R>(
  progress: Progress,
  session: Session,
  items: Iterable<T>,
  fn: MapFunction<T, R>,
  options?: MapOptions,
): Promise<R[]> {
  checkArguments(items, fn, options);
  const { id } = await progress.race(session.ensureSpace());
  return await new MapJob(session, id, [...items], fn, options ?? {}).run(progress);
}
