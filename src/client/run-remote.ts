// The caller's side of a script that runs in a runner: it prints what the script says, and is its host.
import type { Connection } from "../cdp/connection.ts";
import { whileAlive } from "../cdp/heartbeat.ts";
import { settlesWithin } from "../core/duration.ts";
import { BrowserUnavailableError, EXIT, messageOf } from "../core/errors.ts";
import {
  busyFailure,
  type Deadline,
  type HostServices,
  type Outcome,
  plainFailure,
  type Source,
  TIMEOUT_GRACE_MS,
} from "../core/host.ts";
import { callerVersion, KEEPER_GONE, KEEPER_SILENT } from "../protocol/messages.ts";
import {
  type FromRunner,
  type HostReply,
  localeVariables,
  packValues,
  unpackValues,
} from "../protocol/runner-messages.ts";
import { signalProcess, workingFolder } from "../system/os.ts";
import { confineServices, fenceOf } from "./guarded-services.ts";
import { hostServices } from "./host-services.ts";
import { OutputQueue, writeOrExit } from "./output.ts";
import { type Settings, watchCommandOf } from "./settings.ts";
import { connectionOver } from "./socket.ts";
import type { Transcript } from "./transcript.ts";

export interface ScriptCall {
  settings: Settings;
  source: Source & { file?: string };
  transcript: Transcript;
  deadline?: Deadline;
  /** Ends the script. */
  signal?: AbortSignal;
}

/** How long a runner may take over its own report of a timeout, and a slow reader over the last of the output. */
const TIMEOUT_REPORT_MS = 1500;

/** Gives a function that takes the runner's requests. */
function serveRequests(connection: Connection, services: HostServices): (message: FromRunner & { id: number }) => void {
  const running = new Map<number, AbortController>();
  const answer = async ({ id, service, args }: FromRunner & { kind: "request" }): Promise<void> => {
    const stop = running.getOrInsertComputed(id, () => new AbortController());
    try {
      if (!Object.hasOwn(services, service)) throw new Error("There is no such service");
      const serve = services[service].bind(services) as (...args: unknown[]) => Promise<unknown>;
      const given = unpackValues(args);
      const result = await serve(...(service === "http" ? [given[0], stop.signal] : given));

      connection.post("Ego.answerRunner", { id, result: packValues([result]) });
    } catch (error) {
      const { name, message, code, path } = error as NonNullable<HostReply["error"]>;
      connection.post("Ego.answerRunner", { id, error: { name, message, code, path } });
    }
    running.delete(id);
  };
  return (message) => (message.kind === "request" ? void answer(message) : running.get(message.id)?.abort());
}

/** Gives the exit code. Undefined means that no runner took the script, so that it can still be run elsewhere. */
export async function runInRunner(socket: Deno.Conn, call: ScriptCall): Promise<number | undefined> {
  const { settings, source, transcript, deadline } = call;
  const queue = deadline && transcript.write === writeOrExit ? new OutputQueue() : undefined;
  const connection = connectionOver(socket, queue && (() => queue.written));
  connection.closeReason = KEEPER_GONE;
  const fence = settings.isConfined ? fenceOf(settings) : undefined;
  const services = hostServices(settings, transcript);
  const serve = serveRequests(connection, fence ? confineServices(services, fence, connection) : services);
  const accepted = Promise.withResolvers<void>();
  const { promise: ended, resolve: end } = Promise.withResolvers<Outcome | undefined>();
  let runnerPid: number | undefined;
  let isExpiring = false;

  connection.events.listen(({ method, params }) => {
    if (method === "Ego.accepted") {
      runnerPid = params.pid;
      if (queue) transcript.write = queue.write;
      accepted.resolve();
    }
    if (method === "Ego.typedValues") transcript.setMask(params);
    if (method !== "Ego.fromRunner") return;
    if (params.kind === "print") transcript.print(params.stream, params.text);
    else if (params.kind === "note") transcript.note(params.text);
    else if (params.kind === "progress") transcript.progress(params.text);
    else if (params.kind === "exit") end(params.outcome);
    else if (params.kind === "expiring") isExpiring = true;
    else serve(params);
  });
  const cancel = (): void =>
    end({ code: EXIT.failed, failure: plainFailure("AbortError", messageOf(call.signal?.reason)) });
  call.signal?.addEventListener("abort", cancel);
  if (call.signal?.aborted) cancel();
  const { space } = settings;
  // Launch options may hold tokens, so a confined runner gets none. `runConfined` has already had the keeper check them.
  const launch = fence ? {} : settings.launch;
  const script = {
    source: { name: source.name, text: source.text, args: source.args },
    launch,
    space,
    folder: workingFolder(),
    workspace: settings.workspace,
    watchCommand: watchCommandOf(settings),
    deadline,
  };
  const fail = (code: number, message: string): void =>
    end(runnerPid === undefined ? undefined : { code, failure: plainFailure("Error", message) });
  connection.send("Ego.run", { ...callerVersion(), locale: localeVariables(), script, fence }).then(
    ({ ending }) => fail(EXIT.failed, `The script's process ${ending}. What it had done by then stays done.`),
    (error: unknown) => {
      // On Linux, the kernel ends a runner with its keeper.
      if (runnerPid && Deno.build.os !== "linux") signalProcess(runnerPid, "SIGKILL");
      fail(EXIT.noBrowser, messageOf(error));
    },
  );
  const watchDeadline = async (deadline: Deadline): Promise<void> => {
    if (await settlesWithin(ended, deadline.time + TIMEOUT_GRACE_MS - Date.now())) return;
    if (isExpiring) await settlesWithin(ended, TIMEOUT_REPORT_MS);
    const waited = plainFailure("TimeoutError", deadline.message, ["It was waiting for the keeper."]);
    end({ code: EXIT.timeout, failure: runnerPid ? busyFailure(deadline) : waited });
  };
  if (deadline) void watchDeadline(deadline);

  // While its output waits for a reader, this process hears nothing from the keeper either.
  await whileAlive(connection, Promise.race([...(queue ? [accepted.promise] : []), ended]));
  const outcome = await ended;
  if (!outcome && connection.closeReason === KEEPER_SILENT) throw new BrowserUnavailableError(KEEPER_SILENT);
  // The keeper ends a runner whose caller has left.
  if (!outcome || !queue) connection.close();
  if (!outcome) return undefined;
  transcript.close(outcome);
  if (!queue || (await settlesWithin(queue.written, Math.max(0, deadline!.time - Date.now()) + TIMEOUT_REPORT_MS)))
    return outcome.code;
  // The first queue is stuck behind stdout.
  const errors = new OutputQueue();
  errors.write("stderr", `TimeoutError: ${deadline!.message}: its output was not being read\n`);
  await settlesWithin(errors.written, TIMEOUT_GRACE_MS);
  return EXIT.timeout;
}
