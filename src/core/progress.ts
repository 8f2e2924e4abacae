import { type Blocked, isBlocked } from "./blocked.ts";
import { formatDuration, LONGEST_DELAY_MS } from "./duration.ts";
import { messageOf, TimeoutError } from "./errors.ts";
import type { Signal } from "./signal.ts";

export interface WaitOptions {
  /** Milliseconds; 0 waits without limit. */
  timeout?: number;
  signal?: AbortSignal;
}

const RETRY_DELAYS_MS = [0, 5, 10, 20, 20, 40, 50];

/** One public call: its deadline, its cancellation and what it is waiting for. Every await goes through it. */
export class Progress implements Disposable {
  /** Completes the sentence "`title` … in 10 s". */
  status = "did not finish";
  /** Gives the lines that a timeout adds to its message. It is called after the work has stopped. */
  explain: (() => Promise<string[]>) | undefined;
  /** Gives the lines that tell what the page did during the wait. */
  evidence: (() => Promise<string[]>) | undefined;
  timedOut = false;
  /** When a long call last got further. */
  advancedAt = 0;
  /** Gives a look at the page, for the report of a locator that was not found or not ready. */
  look: (() => Promise<string | undefined>) | undefined;

  readonly title: string;
  /** The element that the call has found, in a few words. */
  element: { description: string; isSecret: boolean } | undefined;
  #timeout = 0;
  #deadline = Infinity;
  readonly #waiters = new Set<(error: Error) => void>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #signal: AbortSignal | undefined;
  #failure: Error | undefined;

  constructor(title: string, timeout: number, signal?: AbortSignal) {
    this.title = title;
    this.#signal = signal;
    this.restartDeadline(timeout);
    if (signal?.aborted) this.#onAbortSignal();
    signal?.addEventListener("abort", this.#onAbortSignal);
  }

  readonly #expire = (): void => {
    this.timedOut = !this.#failure;
    this.abort(new TimeoutError(`${this.title} ${this.status} in ${formatDuration(this.#timeout)}`));
  };

  readonly #onAbortSignal = (): void => {
    const cause: unknown = this.#signal?.reason;
    const error = new Error(`${this.title} was aborted: ${messageOf(cause)}`, { cause });
    this.abort(Object.assign(error, { name: "AbortError" }));
  };

  /** The call may take this long from now. */
  restartDeadline(timeout: number): void {
    if (!(timeout >= 0)) throw new TypeError(`${this.title}: timeout must be 0 or more milliseconds`);
    this.#timeout = timeout;
    this.#expireIn(timeout || Infinity);
  }

  #expireIn(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#deadline = Date.now() + milliseconds;
    if (milliseconds < Infinity) this.#timer = setTimeout(this.#expire, Math.min(milliseconds, LONGEST_DELAY_MS));
  }

  /** Times out ahead of the deadline, since more time would not help. */
  giveUp(reason: string): never {
    const waitedMs = Math.round((this.#timeout - this.remainingMs) / 100) * 100;
    this.timedOut = !this.#failure;
    this.abort(new TimeoutError(`${this.title} ${this.status} in ${formatDuration(waitedMs)}\n${reason}`));
    throw this.#failure!;
  }

  /** From here on, only an abort ends the call. */
  liftDeadline(): void {
    this.#expireIn(Infinity);
  }

  /** Waits for work of our own, whose time is not taken from the call's. */
  async excluding(work: Promise<void>): Promise<void> {
    const { remainingMs } = this;
    this.liftDeadline();
    await this.race(work);
    this.#expireIn(remainingMs);
  }

  get remainingMs(): number {
    return this.#deadline - Date.now();
  }

  abort(error: Error): void {
    this.#failure ??= error;
    for (const reject of this.#waiters) reject(this.#failure);
  }

  throwIfAborted(): void {
    if (this.#failure) throw this.#failure;
  }

  race<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#failure) reject(this.#failure);
      this.#waiters.add(reject);
      void work.then(resolve, reject).finally(() => this.#waiters.delete(reject));
    });
  }

  async sleep(milliseconds: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, Math.min(milliseconds, LONGEST_DELAY_MS));
    await this.race(promise).finally(() => clearTimeout(timer));
  }

  /** Resolves with the first truthy result of `check`, which runs now and after each `change`. */
  async until<T, V>(change: Signal<V>, check: () => T | undefined | false): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const test = (): void => {
      try {
        const result = check();
        if (result) resolve(result);
      } catch (error) {
        reject(error);
      }
    };
    using _listening = change.listen(test);
    test();
    return await this.race(promise);
  }

  /** Repeats `attempt` until it is no longer blocked. */
  async retry<T>(attempt: (tries: number) => Promise<T | Blocked>): Promise<T> {
    for (let tries = 0; ; tries++) {
      this.throwIfAborted();
      const started = Date.now();
      const result = await attempt(tries);
      if (!isBlocked(result)) return result;
      this.status = result.blocked;
      // After a slow try the pause is longer, which leaves a large page time for its own work.
      await this.sleep(Math.max(RETRY_DELAYS_MS[tries] ?? 100, Math.min((Date.now() - started) / 2, 500)));
    }
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#signal?.removeEventListener("abort", this.#onAbortSignal);
  }
}
