// Notes when a worker owes the page an answer.
import { asked, DEBOUNCE_MS, type Question } from "../../core/shared/polling.ts";
import { addEventListener, now, Proxy, prototypeOf, SafeMap, SafeWeakMap } from "./built-ins.ts";
import { lastInputAt } from "./timers.ts";
import { guarded, observe, onQuestion, tellIsolatedWorld } from "./wrap.ts";

type Kind = typeof Worker | typeof SharedWorker;

const { construct } = Reflect;
/** A worker that has been silent for this long is forgotten, so that the page can let go of it. */
const FORGOTTEN_AFTER_MS = 60_000;
const PAUSE_MS = 150;

export function watchWorkers(): void {
  const prototype = prototypeOf("Worker");
  if (!prototype) return;
  /** A worker that has just been started has no question yet, but may speak first. */
  const awaited = new SafeMap<unknown, { since: number; question: Question | undefined }>();

  function expect(worker: unknown, question?: Question): void {
    const since = now();
    awaited.forEach((entry, each) => since - entry.since > FORGOTTEN_AFTER_MS && awaited.delete(each));
    awaited.set(worker, { since, question });
  }

  const ports = new SafeWeakMap<object, true>();
  /** How many messages the page has sent since the last input. */
  let posts = { inputAt: -Infinity, count: 0 };
  let talksUntil = 0;

  function onPost(worker: unknown): void {
    posts = { inputAt: lastInputAt, count: posts.inputAt === lastInputAt ? posts.count + 1 : 1 };
    expect(worker, asked(awaited.get(worker)?.question, now(), lastInputAt));
  }

  /** After several questions, one message need not be the answer to the last. */
  function onMessage(worker: unknown): void {
    awaited.delete(worker);
    const isBusy = posts.inputAt === lastInputAt && posts.count > 2 && now() - lastInputAt < DEBOUNCE_MS;
    if (isBusy) talksUntil = now() + PAUSE_MS;
  }

  let watchesPorts = false;
  function watchPort(port: object): void {
    ports.set(port, true);
    // Frameworks post to ports all the time, so a page without a shared worker is spared this.
    if (!watchesPorts)
      observe(prototypeOf("MessagePort"), "postMessage", (_, __, each) => ports.has(each as object) && onPost(each));
    watchesPorts = true;
  }

  const handler = {
    __proto__: null,
    construct(target: Kind, args: unknown[], newTarget: Kind): Worker | SharedWorker {
      const worker = construct(target, args, newTarget) as Worker | SharedWorker;
      guarded(() => {
        // A shared worker speaks through its port.
        const channel = "port" in worker ? worker.port : worker;
        if (channel !== worker) watchPort(channel);
        expect(channel);
        addEventListener(channel, "message", () => onMessage(channel));
        addEventListener(worker, "error", () => awaited.delete(channel));
      });
      return worker;
    },
  };
  window.Worker = new Proxy<typeof Worker>(Worker, handler);
  prototype.constructor = Worker;
  observe(prototype, "postMessage", (_, __, worker) => onPost(worker));
  const shared = prototypeOf("SharedWorker");
  if (shared) shared.constructor = window.SharedWorker = new Proxy<typeof SharedWorker>(SharedWorker, handler);
  observe(prototype, "terminate", (_, __, worker) => awaited.delete(worker));

  onQuestion("workers", () => {
    let workerAskedAt = -Infinity;
    let workerAwaitedUntil = talksUntil;
    awaited.forEach(({ since, question }) => {
      const askedAt = question?.askedAt ?? since;
      if (askedAt > workerAskedAt) workerAskedAt = askedAt;
      if (question && question.awaitedUntil > workerAwaitedUntil) workerAwaitedUntil = question.awaitedUntil;
    });
    tellIsolatedWorld({ workerAskedAt, workerAwaitedUntil });
  });
}
