import { createInterface, type Interface } from "node:readline";
import { throwSoftFailures } from "../api/expect/soft.ts";
import { print, printError, printNote, writeOrExit } from "../client/output.ts";
import { readSettings } from "../client/settings.ts";
import { Transcript } from "../client/transcript.ts";
import { LONGEST_DELAY_MS } from "../core/duration.ts";
import { EXIT, ignore, messageOf, UsageError } from "../core/errors.ts";
import { LIMITS, megabytes } from "../core/limits.ts";
import { format } from "../script/console.ts";
import { rewriteInput } from "../script/repl-input.ts";
import { describeFailure } from "../script/report.ts";
import type { Runtime } from "../script/runtime.ts";
import { ScriptSyntaxError } from "../script/syntax.ts";
import { abortCalls } from "../session/instrumentation.ts";
import { attempt } from "../system/os.ts";
import { openRuntime } from "./open-runtime.ts";
import type { RunOptions } from "./run.ts";

const HISTORY_LINES = 500;
/** Over a pipe, a line that starts with a dot goes on from the one before it, if it comes with that one. */
const CONTINUES = /^\s*(\??\.\s*[\w$]|else\b|catch\b|finally\b|[?:|&])/;

class Repl {
  readonly #runtime: Runtime;
  readonly #transcript: Transcript;
  readonly #reader: Interface;
  readonly #isTerminal = Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
  readonly #lines: string[] = [];
  #hasEnded = false;
  #wake = ignore;
  #unfinished = "";
  #inputs = 0;
  /** Set while an input runs. */
  #interrupt: ((error: Error) => void) | undefined;

  constructor(runtime: Runtime, transcript: Transcript, historyPath: string | undefined) {
    this.#runtime = runtime;
    this.#transcript = transcript;
    const terminal = this.#isTerminal;
    const saved = terminal && historyPath ? attempt(() => Deno.readTextFileSync(historyPath)) : undefined;
    this.#reader = createInterface({
      input: process.stdin,
      output: terminal ? process.stdout : undefined,
      terminal,
      history: saved?.split("\n").filter(Boolean).reverse() ?? [],
      historySize: HISTORY_LINES,
      crlfDelay: Infinity,
    })
      .on("line", (line) => {
        this.#lines.push(line.replace(/^\ufeff/, ""));
        return this.#wake();
      })
      .on("close", () => {
        this.#hasEnded = true;
        return this.#wake();
      })
      .on("SIGINT", () => this.#onInterrupt())
      .on(
        "history",
        (lines) =>
          historyPath &&
          void Deno.writeTextFile(historyPath, `${lines.toReversed().join("\n")}\n`, { mode: 0o600 }).catch(ignore),
      );
    process.on("SIGINT", () => this.#onInterrupt());
    const uncaught = (event: Event, error: unknown): void => {
      event.preventDefault();
      void this.#report(error);
    };
    addEventListener("error", (event) => uncaught(event, event.error));
    addEventListener("unhandledrejection", (event) => uncaught(event, event.reason));
  }

  async run(): Promise<void> {
    for (let line; (line = await this.#nextLine()) !== undefined && line.trim() !== ".exit";) {
      const source = (this.#unfinished += `${line}\n`);
      if (source.length <= LIMITS.scriptBytes && this.#goesOn(source)) continue;
      this.#unfinished = "";
      await this.#answer(source);
    }
    if (this.#unfinished) await this.#answer(this.#unfinished);
    this.#reader.close();
  }

  async #nextLine(): Promise<string | undefined> {
    while (this.#lines.length === 0 && !this.#hasEnded) {
      this.#prompt();
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    return this.#lines.shift();
  }

  #prompt(): void {
    if (!this.#isTerminal) return;
    this.#reader.setPrompt(this.#unfinished ? "... " : "ego> ");
    this.#reader.prompt();
  }

  #goesOn(source: string): boolean {
    try {
      rewriteInput(source);
    } catch (error) {
      return error instanceof ScriptSyntaxError && error.isUnfinished;
    }
    const [next = ""] = this.#lines;
    return CONTINUES.test(next) && next.trim() !== ".exit";
  }

  async #answer(source: string): Promise<void> {
    const runtime = this.#runtime;
    const name = `input-${++this.#inputs}`;
    runtime.sources.set(name, source);
    const { promise: interrupted, reject } = Promise.withResolvers<never>();
    this.#interrupt = reject;
    // The terminal's own keys work meanwhile, so that Ctrl-\ can end an endless loop.
    if (this.#isTerminal) process.stdin.setRawMode(false);
    let isOk = true;
    const fail = async (error: unknown): Promise<void> => {
      isOk = false;
      await this.#report(error);
    };
    try {
      if (source.length > LIMITS.scriptBytes)
        throw new RangeError(`The input is over the limit of ${megabytes(LIMITS.scriptBytes)}`);
      const { body, names, isEmpty } = rewriteInput(source);
      if (isEmpty) return;
      for (const declared of names) if (!(declared in runtime.globals)) runtime.globals[declared] = undefined;
      const value = await Promise.race([runtime.compile(name, body)(), interrupted]);
      if (value !== undefined) print(this.#transcript.maskOutput(format(value)));
    } catch (error) {
      await fail(error);
    } finally {
      this.#interrupt = undefined;
      if (this.#isTerminal && !this.#hasEnded) process.stdin.setRawMode(true);
    }
    await Promise.try(throwSoftFailures).catch(fail);
    await runtime.state.save().catch(fail);
    await runtime.session.flush().catch(fail);
    // A program that reads a pipe has no prompt to go by.
    if (!this.#isTerminal) print(isOk ? "[ok]" : "[error]");
  }

  async #report(error: unknown): Promise<void> {
    printError(this.#transcript.maskReport((await describeFailure(error, this.#runtime)).report));
  }

  #onInterrupt(): void {
    if (this.#interrupt) {
      const error = (): Error => Object.assign(new Error("stopped by Ctrl-C"), { name: "Interrupted" });
      abortCalls(error);
      // An aborted call has its line to show; a sleep of the script's own has not.
      setTimeout(this.#interrupt, 20, error());
    } else if (this.#isTerminal) {
      const isBlank = this.#unfinished === "" && this.#reader.line === "";
      this.#unfinished = "";
      this.#reader.write(null, { ctrl: true, name: "e" });
      this.#reader.write(null, { ctrl: true, name: "u" });
      writeOrExit("stdout", isBlank ? "\n(Ctrl-D or .exit leaves)\n" : "\n");
      this.#prompt();
    }
  }
}

export async function runRepl(options: RunOptions): Promise<number> {
  const settings = readSettings(options);
  if (settings.isConfined) throw new UsageError("The REPL cannot be confined. Send scripts, or use `ego-browser mcp`.");
  const transcript = new Transcript();
  const runtime = await openRuntime(settings, options.once, transcript);
  const { session } = runtime;
  await runtime.addHelpers();
  setInterval(ignore, LONGEST_DELAY_MS);
  session.connection.closed.listen(() => {
    if (options.once) return;
    printError(`ego-browser: ${session.connection.closeReason}`);
    Deno.exit(EXIT.noBrowser);
  });
  addEventListener("unload", () => {
    try {
      runtime.state.saveAtExit();
    } catch (error) {
      printNote(messageOf(error));
    }
  });
  await new Repl(runtime, transcript, options.once ? undefined : `${settings.profileFolder}/repl-history`).run();
  await session.finish();
  return await session.host.exit({ code: EXIT.ok });
}
