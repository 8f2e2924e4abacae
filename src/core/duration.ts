import { UsageError } from "./errors.ts";
import type { Signal } from "./signal.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Timers overflow past this. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Reads `500ms`, `30s`, `2m`, `1h` or a bare number of seconds. */
export function parseDuration(text: string, what: string): number {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?|\.\d+) ?(ms|s|m|h)?$/.exec(text.trim()) ?? [];
  const milliseconds = Number(amount) * UNIT_MS[unit]!;
  if (!(milliseconds > 0)) {
    throw new UsageError(`${what} must be a duration such as 500ms, 30s or 2m, not ${JSON.stringify(text)}`);
  }
  return Math.min(milliseconds, LONGEST_DELAY_MS);
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${milliseconds / 1000} s`;
}

export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Whether `work` settles, either way, within the time. It keeps the process alive meanwhile. It does without
 * `setTimeout`, whose first use has Deno load Node's timers: a quarter of a short call's time.
 */
export function settlesWithin(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  const timer = AbortSignal.timeout(Math.max(0, Math.min(Math.ceil(milliseconds), LONGEST_DELAY_MS)));
  return new Promise((resolve) => {
    const expire = (): void => resolve(false);
    const settled = (): void => {
      timer.removeEventListener("abort", expire);
      resolve(true);
    };
    timer.addEventListener("abort", expire);
    work.then(settled, settled);
  });
}

/** Whether `check` holds within the time. It runs now and after each `change`. */
export async function holdsWithin<T>(change: Signal<T>, check: () => boolean, milliseconds: number): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<void>();
  using _listening = change.listen(() => check() && resolve());
  return check() || (await settlesWithin(promise, milliseconds));
}

/** The result of `work`, or undefined if it fails or is late. */
export async function resultWithin<T>(work: Promise<T>, milliseconds: number): Promise<T | undefined> {
  return (await settlesWithin(work, milliseconds)) ? await work.catch(() => undefined) : undefined;
}
