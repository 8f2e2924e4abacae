import { SocketTransport } from "../cdp/socket-transport.ts";
import { withoutPasswords } from "../core/addresses.ts";
import { settlesWithin } from "../core/duration.ts";
import { LIMITS } from "../core/limits.ts";
import { removeIfPresent, succeeds } from "../system/os.ts";
import { Keeper, type KeeperOptions } from "./keeper.ts";
import type { SpawnRunner } from "./runners.ts";

const LOG_LIMIT_BYTES = 256 * 1024;
const SOCKET_CHECK_MS = 2000;

function log(path: string, error: unknown): void {
  using file = Deno.openSync(path, { create: true, append: true, mode: 0o600 });
  if (file.statSync().size > LOG_LIMIT_BYTES) file.truncateSync();
  file.writeSync(new TextEncoder().encode(`${new Date().toISOString()} ${withoutPasswords(Deno.inspect(error))}\n`));
}

/** Serves a profile on its Unix socket until the keeper ends. `onListening` runs once clients can connect. */
export async function runDaemon(
  options: KeeperOptions,
  socket: string,
  spawnRunner: SpawnRunner,
  onListening: () => void,
): Promise<never> {
  // The socket is named from here, since a whole path may be too long for a socket address.
  Deno.chdir(options.folder);
  // The lock lasts as long as this keeper has the profile, so this also waits for a predecessor to finish.
  const lock = await Deno.open("keeper.lock", { create: true, write: true, mode: 0o600 });
  await lock.lock(true);
  removeIfPresent(socket);
  const listener = Deno.listen({ transport: "unix", path: socket });
  Deno.chmodSync(socket, 0o600);
  const { ino } = Deno.statSync(socket);
  onListening();

  // One client's fault must not end the browser of all the others.
  const logFault = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    // If this fails, there is nowhere else to tell.
    succeeds(() => log("keeper.log", "reason" in event ? event.reason : event.error));
  };
  addEventListener("error", logFault);
  addEventListener("unhandledrejection", logFault);

  const keeper = new Keeper(options, spawnRunner);
  const ended = new Promise<void>((resolve) => keeper.ended.listen(resolve));
  keeper.ending.listen(() => listener.close());
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, () => void keeper.stop(signal));
  }
  // Without its socket no one can reach this keeper, not even to stop it.
  setInterval(() => {
    const isOurs = Deno.stat(`${options.folder}/${socket}`).then((file) => file.ino === ino);
    void isOurs.catch(() => false).then((ours) => (ours ? undefined : keeper.stop("the loss of its socket")));
  }, SOCKET_CHECK_MS);

  for await (const connection of listener) {
    keeper.accept(new SocketTransport(connection, { backlogBytes: LIMITS.backlogBytes }));
  }
  const runnersEnded = keeper.runners.stop();
  await ended;
  // Only the output of scripts that are still running passes through from here on, so the profile is free.
  if (!(await settlesWithin(runnersEnded, 100))) lock.close();
  await runnersEnded;
  Deno.exit(0);
}
