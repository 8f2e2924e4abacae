import { quote, truncate } from "../core/text.ts";
import { CAUSE_MS, WRITES } from "../protocol/page-news.ts";
import { effectiveMethod } from "../protocol/reads.ts";
import { type Exchange, type NetworkEventName, shortAddress } from "./network.ts";

interface Write {
  requestId?: string;
  method: string;
  url: string;
  /** The status, or why there was none. */
  outcome?: number | string;
  /** The call that sent it. */
  step?: string;
  isPagesOwn?: boolean;
}

const MOST_KEPT = 500;
const MOST_SHOWN = 5;
const LONGEST_STEP = 60;
const LONGEST_NAME = 30;

/** The requests of a script that may have changed something on a server. A retry must not send them twice unawares. */
export class WriteLog {
  /** The latest call that sends input, or goes to an address. */
  #step: string | undefined;
  readonly #writes: Write[] = [];
  readonly #ofExchange = new WeakMap<Exchange, Write>();
  readonly #causedUntil = new WeakMap<object, number>();
  #inputs = 0;
  firstStepAt: number | undefined;

  onStep(title: string): void {
    this.#step = title;
    this.firstStepAt ??= Date.now();
  }

  onInput(tab: object): void {
    this.#inputs++;
    this.#causedUntil.set(tab, Date.now() + CAUSE_MS);
  }

  /** What a script's own function sends follows no input, so it cannot be told from what the page sends by itself. */
  onEvaluate(tab: object): void {
    this.#step = undefined;
    this.onInput(tab);
  }

  /** Beacons and reports are of other types. `causes` are the tab and its opener. */
  onExchange(name: NetworkEventName, exchange: Exchange, causes: object[], isPagesOwn: boolean): void {
    const { type, request, response, end } = exchange;
    const isCaused = causes.some((tab) => Date.now() < (this.#causedUntil.get(tab) ?? 0));
    if (name === "request" && isCaused && /^(Document|XHR|Fetch)$/.test(type))
      this.#ofExchange.set(exchange, this.add(effectiveMethod(request), request.url, this.#step, exchange.id));
    const write = this.#ofExchange.get(exchange);
    if (!write || name === "request") return;
    write.isPagesOwn ||= isPagesOwn && write.step !== undefined;
    write.outcome = response?.status ?? end?.failure;
    // One step of a checkout often leads to the next, but a page that polls would go on for ever.
    const isFirst = this.#writes.find(({ url }) => url === write.url) === write;
    if (isFirst && !write.isPagesOwn) this.#causedUntil.set(causes[0]!, Date.now() + CAUSE_MS);
  }

  add(method: string, url: string, step?: string, requestId?: string): Write {
    const write = { requestId, method, step, url: shortAddress(url) };
    if (WRITES.test(method) && this.#writes.length < MOST_KEPT) this.#writes.push(write);
    return write;
  }

  /** A few words on what sent a write, unless that was the last click or key. */
  causeOf(requestId: string, sentAt: number): string | undefined {
    if (sentAt < (this.firstStepAt ?? 0)) return "in an earlier call";
    const write = this.#writes.find((each) => each.requestId === requestId);
    const step = write?.step;
    if (!step) return write || !this.#step ? undefined : "by the page";
    if (/\.(fill|selectOption|(un)?check|setChecked|setInputFiles)\(\)$/.test(step)) return "on input";
    if (/^(page\.)?goto\b/.test(step)) return "on load";
    const [, name = step] = /.*(?:name: |\()"([^"]*)"/.exec(step) ?? [];
    return step === this.#step ? undefined : `by ${quote(name, LONGEST_NAME)}`;
  }

  /** The ids of the writes that went well. Once a report has listed them, a look need not. */
  get succeeded(): string[] {
    return this.#writes.flatMap(({ requestId, outcome }) => (Number(outcome) < 400 && requestId) || []);
  }

  describe(): string[] {
    const groups = [
      ...Map.groupBy(
        this.#writes.filter(({ isPagesOwn }) => !isPagesOwn),
        ({ method, url, outcome = "no answer yet" }) => `${method} ${url} ${outcome}`,
      ),
    ];
    if (groups.length === 0) return [];
    // What is sent more often than there was input is likely a heartbeat, and so is the first to be left out.
    const { rare = [], frequent = [] } = Object.groupBy(groups, ([, { length }]) =>
      length > this.#inputs + 1 ? "frequent" : "rare",
    );
    const lines = [...frequent, ...rare].slice(-MOST_SHOWN).map(([line, writes]) => {
      const { step } = writes.at(-1)!;
      const by = step ? `, ${writes.length > 1 ? "last by" : "by"} ${truncate(step, LONGEST_STEP)}` : "";
      return `  ${line}${writes.length > 1 ? ` (${writes.length} times)` : ""}${by}`;
    });
    const more = groups.length - lines.length;
    return ["Already sent, so a retry may repeat it:", ...(more > 0 ? [`  … ${more} earlier`] : []), ...lines];
  }
}
