// Runners are processes that each run one script. The keeper starts one ahead of the call, so that the call need not
// wait for Deno and the API to load, and passes on what it and its caller say to each other.
import { readMessages } from "../cdp/transport.ts";
import { settlesWithin } from "../core/duration.ts";
import { LIMITS, megabytes } from "../core/limits.ts";
import { needsCaller } from "../core/needs-caller.ts";
import { type CallerVersion, canServe, type KeeperStatus } from "../protocol/messages.ts";
import { type FromRunner, type HostReply, localeVariables } from "../protocol/runner-messages.ts";
import type { Message, Params, Result } from "../protocol/types.ts";
import { describeExit, succeeds } from "../system/os.ts";
import type { Client } from "./client.ts";

export type SpawnRunner = (locale: Record<string, string>) => Deno.ChildProcess;

/** A runner that has not taken its script by then is given up, and the caller runs the script itself. */
const START_LIMIT_MS = 5000;
const CONFINED_START_LIMIT_MS = 180_000;
const MEMORY_CHECK_MS = 50;
/** A process closes its sockets a little before it is gone. */
const CALLER_EXIT_MS = 4;

export function startedBeforeKeeper({ startedAt = Infinity }: CallerVersion): boolean {
  return startedAt < performance.timeOrigin;
}

async function residentBytes(pid: number): Promise<number> {
  if (Deno.build.os === "linux")
    return Number(/^VmRSS:\s*(\d+)/m.exec(Deno.readTextFileSync(`/proc/${pid}/status`))?.[1]) * 1024;
  const { stdout } = await new Deno.Command("/bin/ps", { args: ["-o", "rss=", "-p", String(pid)] }).output();
  return Number(new TextDecoder().decode(stdout)) * 1024;
}

class Runner {
  readonly pid: number;
  readonly locale: string;
  /** Resolves, once all of its output has been passed on, with how it ended. */
  readonly ended: Promise<string>;
  readonly connected = Promise.withResolvers<Client>();
  readonly accepted = Promise.withResolvers<void>();
  /** Its own connection. */
  client: Client | undefined;
  caller: Client | undefined;
  readonly #child: Deno.ChildProcess;
  #isOverLimit = false;

  constructor(child: Deno.ChildProcess, locale: string) {
    this.#child = child;
    this.pid = child.pid;
    this.locale = locale;
    const relay = (message: Message): void =>
      this.caller?.emit({ method: "Ego.fromRunner", params: message.params as FromRunner });
    this.ended = readMessages(child.stdout, relay, () => this.caller?.drained(), LIMITS.messageBytes * 2)
      .catch(() => this.kill())
      .then(() => child.status)
      .then((status) =>
        this.#isOverLimit
          ? `was ended: it used more than the ${megabytes(LIMITS.confinedMemoryBytes)} of memory that --confined allows`
          : describeExit(status),
      );
  }

  /** V8's own limit would leave out buffers. */
  async limitMemory(): Promise<void> {
    while (!(await settlesWithin(this.ended, MEMORY_CHECK_MS))) {
      this.#isOverLimit ||= (await residentBytes(this.pid).catch(() => 0)) > LIMITS.confinedMemoryBytes;
      if (this.#isOverLimit) this.kill();
    }
  }

  kill(): void {
    succeeds(() => this.#child.kill("SIGKILL"));
  }
}

export class Runners {
  readonly #spawn: SpawnRunner | undefined;
  readonly #all = new Set<Runner>();
  #spare: Runner | undefined;
  /** That of the latest caller, whose next call is the likeliest. */
  #locale = localeVariables();
  #isStopped = false;

  /** The keeper of `--once` has no way to start one. */
  constructor(spawn?: SpawnRunner) {
    this.#spawn = spawn;
  }

  get spareStatus(): KeeperStatus["spare"] {
    return this.#spare ? { pid: this.#spare.pid, ready: this.#spare.client !== undefined } : null;
  }

  isSpare(client: Client): boolean {
    return this.#spare?.client === client;
  }

  onReady(client: Client, pid: number): void {
    const runner = [...this.#all].find((each) => each.pid === pid && !each.client);
    if (!runner) return client.close();
    runner.client = client;
    runner.connected.resolve(client);
  }

  async run(caller: Client, request: Params<"Ego.run">): Promise<Result<"Ego.run">> {
    const { build, locale, script, fence } = request;
    // A confined script has nowhere else to run, and its caller has already been welcomed. Other callers of another
    // build run their scripts themselves and may then replace this keeper, unless it is newer than they are.
    const isShared = fence !== undefined || (canServe(request) && startedBeforeKeeper(request));
    if (build !== BUILD_ID && !isShared) return {};
    // The check is here because a new process would first have to compile it.
    if (!fence && needsCaller(script.source.text)) return {};
    this.#locale = locale;
    // The caller is ready sooner than a spare that is still starting, which then serves the call after this one.
    if (!fence && !this.#spare?.client) return {};
    if (fence && this.#spare?.locale !== JSON.stringify(locale)) {
      this.#spare?.kill();
      this.#spare = undefined;
      this.#ensureSpare();
    }
    const runner = this.#spare;
    this.#spare = undefined;
    if (runner?.locale !== JSON.stringify(locale)) {
      runner?.kill();
      return {};
    }
    runner.caller = caller;
    void runner.connected.promise.then((client) => {
      client.fence = fence;
      client.emit({ method: "Ego.script", params: script });
    });
    if (fence) void runner.limitMemory();
    const starting = Promise.race([runner.accepted.promise, runner.ended]);
    if (!(await settlesWithin(starting, fence ? CONFINED_START_LIMIT_MS : START_LIMIT_MS))) runner.kill();
    return { ending: await runner.ended };
  }

  /** The caller hears of it before the script can do anything, so a script that has started is never run again. */
  onGreeted(client: Client): void {
    const runner = [...this.#all].find((each) => each.client === client);
    runner?.caller?.emit({ method: "Ego.accepted", params: { pid: runner.pid } });
    runner?.accepted.resolve();
    (runner?.caller ?? client).endsCall = !client.person;
  }

  answer(caller: Client, reply: HostReply): void {
    [...this.#all].find((each) => each.caller === caller)?.client?.emit({ method: "Ego.hostReply", params: reply });
  }

  /** The next spare starts only when a call is over, so that the two do not compete. */
  onClientClosed(client: Client): void {
    for (const runner of this.#all) if (runner.caller === client) runner.kill();
    if (client.endsCall) setTimeout(() => this.#ensureSpare(), CALLER_EXIT_MS).unref();
  }

  /** Ends the spare. It resolves once the busy runners have ended too, as their scripts see fit. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#spare?.kill();
    await Promise.all([...this.#all].map(({ ended, caller }) => ended.then(() => caller?.drained())));
  }

  #ensureSpare(): void {
    if (this.#spare || this.#isStopped || !this.#spawn) return;
    const runner = (this.#spare = new Runner(this.#spawn(this.#locale), JSON.stringify(this.#locale)));
    this.#all.add(runner);
    void runner.ended.then(() => {
      this.#all.delete(runner);
      if (this.#spare === runner) this.#spare = undefined;
    });
  }
}
