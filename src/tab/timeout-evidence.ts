import { Progress } from "../core/progress.ts";
import type { ClockState } from "../core/shared/clock.ts";
import { quote } from "../core/text.ts";
import type { CdpEvent } from "../protocol/types.ts";
import { type Exchange, failureOf, shortAddress } from "./network.ts";
import type { Tab } from "./tab.ts";
import { describeWall } from "./walls.ts";
import { describeException, type World } from "./world.ts";

const LAST_LOOK_MS = 500;
const MOST_ALERTS = 2;

/** What a page has done since the script's last input, which may be why a wait for its result timed out. */
export class TimeoutEvidence {
  /** How many times the script has sent input. */
  inputs = 0;
  /** How many of those changed nothing, and so do not keep the page from being idle. */
  blockedInputs = 0;
  readonly #tab: Tab;
  #since = Date.now();
  #error: string | undefined;
  #request: string | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.events.listen((event) => this.#onEvent(event));
    tab.network.events.listen(({ exchange }) => this.#onExchange(exchange));
  }

  get failedRequest(): string | undefined {
    return this.#request;
  }

  onInput(): void {
    this.inputs++;
    this.#tab.model.work.onInput();
    this.#tab.lastStep.onInput();
    this.#tab.session.writes.onInput(this.#tab);
    this.#forget();
  }

  async describe(): Promise<string[]> {
    const { dialog, mainFrame, model } = this.#tab;
    using progress = new Progress("The look for alerts", LAST_LOOK_MS);
    const ask = async (question: (world: World) => Promise<string[]>): Promise<string[]> =>
      dialog ? [] : await mainFrame.inWorld(progress, "isolated", question).catch(() => []);
    const [shown, wall] = await Promise.all([ask((world) => world.call("reportAlerts")), ask(describeWall)]);
    const past = model.alerts.filter(({ time }) => time >= this.#since).map(({ text }) => text);
    const alerts = [...new Set([...past, ...shown])].slice(-MOST_ALERTS).map((text) => quote(text, 120));
    const clock = this.#tab.session.spaces.get(this.#tab.spaceId)?.settings.clock as ClockState | undefined;
    return [
      ...wall,
      clock?.isPaused && "The clock is paused, so the page's timers wait for page.clock.runFor() or resume().",
      alerts.length > 0 && `The page announced ${alerts.join(" and ")}`,
      this.#error && `The page threw ${quote(this.#error, 150)}`,
      this.#request && `A request failed: ${this.#request}`,
    ].filter((line) => typeof line === "string");
  }

  #forget(): void {
    this.#since = Date.now();
    this.#error = this.#request = undefined;
  }

  #onEvent({ method, params }: CdpEvent): void {
    if (method === "Runtime.exceptionThrown") this.#error ??= describeException(params.exceptionDetails);
    else if (method === "Page.frameNavigated" && !params.frame.parentId) this.#forget();
  }

  #onExchange(exchange: Exchange): void {
    const { type, request } = exchange;
    const outcome = (type === "XHR" || type === "Fetch") && failureOf(exchange);
    if (outcome) this.#request ??= `${request.method} ${shortAddress(request.url)} gave ${outcome}`;
  }
}
