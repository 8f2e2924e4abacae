import { ContextLostError } from "../cdp/errors.ts";
import { kindOf } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { checkOptions } from "../core/options.ts";
import type { Progress } from "../core/progress.ts";
import { CLOCK_KEY, type ClockState, type ClockStep, type PageClock, timeOf } from "../core/shared/clock.ts";
import { asCode } from "../session/locator-spec.ts";
import { evaluate, EvaluationInterruptedError } from "../tab/evaluate.ts";
import type { Tab } from "../tab/tab.ts";
import { TabPart, TABS } from "./tab-part.ts";

/** Milliseconds since 1970, or what `new Date` takes. */
export type ClockTime = number | string | Date;

function toTime(title: string, given: ClockTime): number {
  const time = /^(Number|String|Date)$/.test(kindOf(given)) ? new Date(given).getTime() : NaN;
  if (Number.isNaN(time)) throw new TypeError(`${title}: Invalid date: ${asCode(given) || "it is no time"}`);
  return time;
}

function toMilliseconds(title: string, given: number | string): number {
  if (typeof given === "number" && Number.isFinite(given) && given >= 0) return given;
  if (typeof given === "string" && /^(\d\d?:)?([0-5]?\d:)?[0-5]?\d$/.test(given))
    return given.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
  throw new TypeError(`${title} takes milliseconds from 0, "ss", "mm:ss" or "hh:mm:ss", not ${asCode(given)}`);
}

async function changeInTab(progress: Progress, tab: Tab, state?: ClockState, step?: ClockStep): Promise<void> {
  const change = (key: string, state?: ClockState, step?: ClockStep): unknown =>
    (Reflect.get(window, Symbol.for(key)) as PageClock | undefined)?.change(state, step);
  using _guard = tab.guard(progress, "read");
  // What the timers set off is waited for, as after a click.
  if (step) tab.evidence.onInput();
  const frames = tab.frames().filter((frame) => frame.state.main);
  const changing = frames.map(async (frame) => {
    try {
      await evaluate(await frame.world(progress, "main"), change, [CLOCK_KEY, state, step]);
    } catch (error) {
      // A timer may navigate, and the next document starts from the new state.
      if (!(error instanceof ContextLostError || error instanceof EvaluationInterruptedError)) throw error;
    }
  });
  await Promise.all(changing);
}

/**
 * Fakes `Date`, timers and `performance.now()` in all pages of a task space, between calls too, until `uninstall`.
 * It has only the timers that a page sets afterwards, so start it before `goto`.
 */
export class Clock extends TabPart {
  /**
   * Starts the clock at a time, by default the real one. It then runs.
   * @example await page.clock.install({ time: "2030-01-01T08:00" }); await page.reload(); await page.clock.fastForward("30:00");
   */
  async install(options?: { time?: ClockTime }): Promise<void> {
    checkOptions("clock.install", options, { time: "any" });
    const time = toTime("clock.install", options?.time ?? Date.now());
    await this.#change("install", () => ({ time, isPaused: false, isFixed: false }));
  }

  /** Jumps ahead by milliseconds, or by `"mm:ss"` or `"hh:mm:ss"`. Each timer that comes due fires once. */
  async fastForward(ticks: number | string): Promise<void> {
    await this.#advance("fastForward", "jump", ticks);
  }

  /** Like `fastForward`, but each timer fires as often as it comes due. */
  async runFor(ticks: number | string): Promise<void> {
    await this.#advance("runFor", "run", ticks);
  }

  /** Jumps ahead to a time and stops there. Timers then fire only by `runFor` and `fastForward`. */
  async pauseAt(time: ClockTime): Promise<void> {
    const end = toTime("clock.pauseAt", time);
    await this.#change("pauseAt", ({ time: now }) => {
      if (end >= now) return { time: end, isPaused: true, step: { how: "jump", ms: end - now } };
      throw new Error(`clock.pauseAt: Cannot fast-forward to the past. The clock is at ${new Date(now).toISOString()}`);
    });
  }

  /** Lets a paused clock run again. */
  async resume(): Promise<void> {
    await this.#change("resume", () => ({ isPaused: false }));
  }

  /**
   * Makes the date stand still. Timers go on.
   * @example await page.clock.setFixedTime("2030-02-02T10:00Z"); console.log(await page.evaluate(() => new Date()));
   */
  async setFixedTime(time: ClockTime): Promise<void> {
    await this.#change("setFixedTime", () => ({ time: toTime("clock.setFixedTime", time), isFixed: true }));
  }

  /** Sets the date, without firing a timer. */
  async setSystemTime(time: ClockTime): Promise<void> {
    await this.#change("setSystemTime", () => ({ time: toTime("clock.setSystemTime", time), isFixed: false }));
  }

  /** Gives the pages the real time back, and lets their timers run. */
  async uninstall(): Promise<void> {
    await this.#change("uninstall", () => undefined);
  }

  #advance(method: string, how: ClockStep["how"], ticks: number | string): Promise<void> {
    const ms = toMilliseconds(`clock.${method}`, ticks);
    return this.#change(method, ({ time, isFixed }) => ({ time: isFixed ? time : time + ms, step: { how, ms } }));
  }

  #change(
    method: string,
    change: (now: ClockState) => (Partial<ClockState> & { step?: ClockStep }) | undefined,
  ): Promise<void> {
    const tabs = this[TABS];
    // Hours of animation frames take a page longer than an action may.
    const timeout = method === "runFor" ? LIMITS.untimedCallMs : undefined;
    return tabs.inSpace(`clock.${method}`, { timeout }, async (progress, { id: spaceId, settings }) => {
      const since = Date.now();
      const before = settings.clock as ClockState | undefined;
      const now = { isPaused: false, isFixed: false, ...before, time: before ? timeOf(before, since) : since, since };
      const changes = change(now);
      const { step, ...changed } = { ...now, ...changes };
      toTime(progress.title, changed.time);
      const value = changes && changed;
      const awake = tabs.all.filter((tab) => tab.sessionId);
      // A page that shows a dialog would take no setting, and this says so at once.
      for (const tab of awake) tab.guard(progress, "read")[Symbol.dispose]();
      await tabs.session.setUp({ spaceId }, { key: "clock", commands: [], value });
      await Promise.all(awake.map((tab) => changeInTab(progress, tab, value, step)));
    });
  }
}
