import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { executable as built, findOnPath } from "../../build/paths.js";
import { eventually } from "./processes.js";

export const executable = resolve(process.env.EGO_BROWSER_TEST_EXECUTABLE ?? built);
const CALL_LIMIT_MS = Number(process.env.EGO_BROWSER_TEST_CALL_LIMIT ?? 120_000);

// Some tests change PATH.
if (process.env.EGO_BROWSER_CHROME)
  process.env.EGO_BROWSER_CHROME = findOnPath(process.env.EGO_BROWSER_CHROME) ?? process.env.EGO_BROWSER_CHROME;

/** A script's text, from a string or from a function that is called with `argument`. */
export function sourceOf(script, argument) {
  return typeof script === "string" ? script : `return await (${script})(${JSON.stringify(argument)});`;
}

let calls = 0;

/** A spare runner takes only a script with its own locale variables. Only the charset differs here, which is ignored. */
function awayFromRunners() {
  return process.env.EGO_BROWSER_TEST_IN_CALLER ? { LC_MESSAGES: `en_US.${++calls}` } : {};
}

/** The executable with a home and a working folder of its own, outside the checkout. */
export class Ego {
  program = executable;
  /** A script that is run before the next command. It cannot load a page, since the test's server waits meanwhile. */
  prelude = "";
  constructor(env = {}) {
    this.folder = mkdtempSync(join(tmpdir(), "ego-"));
    this.home = env.EGO_BROWSER_HOME ?? join(this.folder, "home");
    this.env = { ...process.env, EGO_BROWSER_HOME: this.home, ...env };
  }

  takePrelude() {
    const { prelude } = this;
    this.prelude = "";
    return prelude;
  }

  /** Runs a script whose report no test reads, and so can share its call with the prelude. */
  async prepare(script, argument) {
    const prelude = this.takePrelude();
    const space = JSON.stringify(this.env.EGO_BROWSER_SPACE);
    await this.value(
      `${prelude && `${prelude} await taskSpaces.useOrCreate(${space});`} ${sourceOf(script, argument)}`,
    );
  }

  runPrelude() {
    if (this.prelude) spawnSync(executable, ["-e", this.takePrelude()], { cwd: this.folder, env: this.env });
  }

  /** Starts a command. `output` grows as it prints, and `done` gives `{code, signal, stdout, stderr}`. */
  start(args, { input = "", env, program = executable, ...spawnOptions } = {}) {
    this.runPrelude();
    const child = spawn(program, args, {
      cwd: this.folder,
      env: { ...this.env, ...awayFromRunners(), ...env },
      timeout: CALL_LIMIT_MS,
      killSignal: "SIGKILL",
      ...spawnOptions,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    // A command may exit without reading its input.
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const done = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
    return { child, output, done };
  }

  command(args, options) {
    return this.start(args, options).done;
  }

  /** Runs a script from stdin. */
  run(script, { args = [], argument, ...options } = {}) {
    return this.command(["nodejs", ...args], { input: sourceOf(script, argument), ...options });
  }

  /** Runs a script and gives its `--json` report. */
  async report(script, argument, { args = [], ...options } = {}) {
    const { stdout, stderr, code } = await this.run(script, { argument, args: ["--json", ...args], ...options });
    if (!stdout) throw new Error(`No report, exit code ${code}: ${stderr}`);
    return { ...JSON.parse(stdout), code };
  }

  /** Runs a script that must succeed and gives the value that it returned. */
  async value(script, argument, options) {
    const { ok, value, error } = await this.report(script, argument, options);
    if (!ok) throw new Error(`The script failed: ${error.report}`);
    return value;
  }

  /** Runs a script that must fail and gives the failure report. */
  async failure(script, argument, options) {
    const { ok, value, error } = await this.report(script, argument, options);
    if (ok) throw new Error(`The script should have failed, but returned ${JSON.stringify(value)}`);
    return error.report;
  }

  /**
   * The report of a script whose call must time out. The script gets the timeout as its argument or as `{ timeout }`.
   * A short one can pass before a slow machine has looked at the page at all, and is then made longer.
   */
  async timeoutReport(script, timeout = 200) {
    const source = typeof script === "string" ? script.replaceAll("{ timeout }", `{ timeout: ${timeout} }`) : script;
    const report = await this.failure(source, timeout);
    const wasTooShort = /^TimeoutError: .* did not finish in /.test(report) && timeout < 10_000;
    return wasTooShort ? await this.timeoutReport(script, timeout * 4) : report;
  }

  async status(args = []) {
    return JSON.parse((await this.command(["status", "--json", ...args])).stdout);
  }

  /** Waits for a spare runner, and gives its pid. */
  async spare() {
    if (!(await this.status()).spare) await this.run("1");
    return (await eventually(async () => [(await this.status()).spare].find((spare) => spare?.ready))).pid;
  }

  async dispose() {
    await this.command(["stop"]);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs `body` with a new `Ego`, and stops its keeper afterwards. */
export async function withEgo(body, env) {
  const ego = new Ego(env);
  try {
    return await body(ego);
  } finally {
    await ego.dispose();
  }
}
