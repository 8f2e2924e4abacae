import type { WorkerState } from "../../protocol/tab-model.ts";
import { type EventWait, Listeners } from "../../session/listeners.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { evaluate, evaluateHandle, type PageFunction } from "../../tab/evaluate.ts";
import type { Tab } from "../../tab/tab.ts";
import { World } from "../../tab/world.ts";
import { Emitter, LISTENERS } from "../emitter.ts";
import { create } from "../factory.ts";
import type { JSHandle } from "../locator/handles.ts";
import { type ConsoleMessage, consoleMessageOf } from "./console-message.ts";

export interface WorkerEvents {
  close: Worker;
  console: ConsoleMessage;
}

/** A Web Worker of the page. */
export class Worker extends Emitter<WorkerEvents> {
  static readonly #known = new WeakMap<WorkerState, Worker>();
  readonly #tabs: TabSet;
  readonly #tab: Tab;
  readonly #state: WorkerState;

  private constructor(tabs: TabSet, tab: Tab, state: WorkerState) {
    super(
      new Listeners(tabs.session, ["close", "console"], (name, emit) =>
        tab.events.listen((event) => {
          if (event.sessionId !== state.sessionId) return;
          const value =
            name === "close" ? event.method === "Ego.sessionClosed" && this : consoleMessageOf(tabs, tab, event);
          if (value) emit(value);
        }),
      ),
    );
    this.#tabs = tabs;
    this.#tab = tab;
    this.#state = state;
  }

  /** @internal */
  static of(tabs: TabSet, tab: Tab, state: WorkerState): Worker {
    return Worker.#known.getOrInsertComputed(state, () => new Worker(tabs, tab, state));
  }

  /** The address of its script. */
  url(): string {
    return this.#state.url;
  }

  /** Runs a function in the worker and gives its result. */
  async evaluate<R, A>(fn: PageFunction<[A], R>, arg?: A): Promise<R> {
    return (await this.#run("evaluate", (world) => evaluate(world, fn, [arg]))) as R;
  }

  /** Like `evaluate`, but the result stays in the worker. */
  async evaluateHandle<A>(fn: PageFunction<[A]>, arg?: A): Promise<JSHandle> {
    const handle = await this.#run("evaluateHandle", (world) => evaluateHandle(world, fn, [arg]));
    return create.handle(this.#tabs, handle) as JSHandle;
  }

  /** Waits for `console` or `close`. */
  async waitForEvent<E extends keyof WorkerEvents>(
    event: E,
    wait?: EventWait<WorkerEvents[E]>,
  ): Promise<WorkerEvents[E]> {
    return await this[LISTENERS].waitFor(event, wait, (options, work) =>
      this.#tabs.onTab("worker.waitForEvent", "aside", options, work, this.#tab),
    );
  }

  toJSON(): object {
    return { url: this.url() };
  }

  #run<T>(method: string, run: (world: World) => Promise<T>): Promise<T> {
    const work: Parameters<TabSet["onTab"]>[3] = async (progress, { events, model, mainFrame }) => {
      const { sessionId } = this.#state;
      const context = await progress.until(events, () => {
        const state = model.workers.get(sessionId);
        if (!state) throw new Error(`${progress.title}: the worker has ended`);
        return state.hasRun && state.context;
      });
      return await run(new World(mainFrame, context, progress));
    };
    return this.#tabs.onTab(`worker.${method}`, "read", {}, work, this.#tab) as Promise<T>;
  }
}
