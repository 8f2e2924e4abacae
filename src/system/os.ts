// Small helpers for files, streams and processes.
import { LIMITS, megabytes } from "../core/limits.ts";
import { disposable } from "../core/signal.ts";

/** Undefined if the action throws. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** False if the action throws, or gives false. */
export function succeeds(action: () => unknown): boolean {
  return attempt(() => action() !== false) ?? false;
}

export function pathExists(path: string): boolean {
  return succeeds(() => Deno.lstatSync(path));
}

export function removeIfPresent(path: string): void {
  succeeds(() => Deno.removeSync(path));
}

/** Says whether the process was there. A negative id stands for a process group. */
export function signalProcess(pid: number, signal: Deno.Signal): boolean {
  return succeeds(() => Deno.kill(pid, signal));
}

/** Changes this process's variables until it is disposed. Undefined unsets one. */
export function withVariables(changes: Record<string, string | undefined>): Disposable {
  const apply = (values: typeof changes): void =>
    Object.entries(values).forEach(([name, value]) =>
      value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value),
    );
  const before = Object.fromEntries(Object.keys(changes).map((name) => [name, Deno.env.get(name)]));
  apply(changes);
  return disposable(() => apply(before));
}

export function describeExit({ code, signal }: Deno.CommandStatus): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

/** Writes all of the text before it returns. */
export function writeAll(stream: typeof Deno.stdout, text: string): void {
  for (let bytes = new TextEncoder().encode(text); bytes.length > 0;) {
    try {
      bytes = bytes.subarray(stream.writeSync(bytes));
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Reads a body, unless that is past the limit. */
export async function readBody(response: Response): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > LIMITS.responseBytes)
      throw new RangeError(
        `the response is over the limit of ${megabytes(LIMITS.responseBytes)}; a download in the page has none`,
      );
    chunks.push(chunk);
  }
  return await new Blob(chunks).bytes();
}

/** Nothing if it has been removed. */
export function workingFolder(): string | undefined {
  return attempt(() => Deno.cwd());
}
