// Runs the checks, the unit tests and each suite, several at a time, and prints one total.
// `--tier quick` or `--tier full` picks a tier. Other arguments pick the jobs whose names hold one of them.
import { spawn, spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, rmSync, statfsSync, statSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, stripVTControlCharacters } from "node:util";
import { filesUnder, root } from "../build/paths.js";
import { executable } from "./support/ego.js";
import { MACHINE_ROOTS } from "./support/machine-roots.js";
import { eventually, processesUsing } from "./support/processes.js";
import { NO_TESTS } from "./support/tiers.js";

const JOB_LIMIT_MS = 15 * 60_000;
/** A suite waits for about half of its time, so two share a core. A third starts only while the processor has time to spare. */
const USUAL_JOBS = Math.min(2 * availableParallelism(), 8);
const MOST_JOBS = 1.5 * USUAL_JOBS;
const IDLE_CORES_FOR_ANOTHER_JOB = 0.3;
/** These take longest, so they start first. The others go by the size of their files, so that the run ends with short ones. */
const LONGEST =
  /^format|slim-image|npm-package|build|grid|soak|faults|timeouts|widgets|lists|tasks|examples|differential/;
/** A script runs in a runner where it can. The full tier runs these again with every script in the calling process. */
const ALSO_IN_CALLER = /^scripts\/(script|reports|state)\./;
const REACHES_A_REGISTRY = /slim-image|npm-package/;

const { values, positionals: wanted } = parseArgs({ options: { tier: { type: "string" } }, allowPositionals: true });
const { tier } = values;
if (![undefined, "quick", "full"].includes(tier)) throw new Error(`--tier is quick or full, not ${tier}`);

const suites = join(root, "tests", "suites");
const suiteJobs = filesUnder(suites).map((file) => ({
  name: relative(suites, file),
  size: statSync(file).size,
  command: [process.execPath, file],
  env: { EGO_BROWSER_TEST_TIER: tier, ...(REACHES_A_REGISTRY.test(file) && MACHINE_ROOTS) },
}));
const callerJobs = suiteJobs
  .filter(({ name }) => ALSO_IN_CALLER.test(name))
  .map((job) => ({ ...job, name: `${job.name} in the caller`, env: { EGO_BROWSER_TEST_IN_CALLER: "1" } }));
const staticJobs = [
  ...["lint", "typecheck", "format:check"].map((name) => ({ name, command: ["npm", "run", name], isCheck: true })),
  { name: "unit", command: [process.execPath, "tests/unit/run.js"] },
].map((job) => ({ ...job, size: Number.MAX_SAFE_INTEGER }));
const queue = [...(tier === "full" ? [] : staticJobs), ...suiteJobs, ...(tier === "quick" ? [] : callerJobs)]
  .filter(({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)))
  .sort((a, b) => LONGEST.test(b.name) - LONGEST.test(a.name) || b.size - a.size);

/** Browsers start faster from memory. In a container /dev/shm is small, or may hold no programs. */
function hasRoomInMemory() {
  if (process.platform !== "linux" || !/ \/dev\/shm tmpfs (?!\S*noexec)/.test(readFileSync("/proc/mounts", "utf8")))
    return false;
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 4 * 2 ** 30;
}

// The full tier makes whole systems, which belong on a disk.
const scratch = mkdtempSync(join(tier === "quick" && hasRoomInMemory() ? "/dev/shm" : tmpdir(), "ego-tests-"));
// Some tests run as another user.
chmodSync(scratch, 0o1777);
// esbuild, the type checker and the linter are Go programs, and spend less on collecting garbage with this GOGC.
const sharedEnv = { ...process.env, TMPDIR: scratch, XDG_CACHE_HOME: join(scratch, "cache"), GOGC: "400" };
const totals = { passed: 0, failed: 0, skipped: 0 };
/** Repeated at the end, since a long log is often cut. */
const failures = [];
const secondsSince = (time) => `${((Date.now() - time) / 1000).toFixed(1)} s`;

/** What uvu has counted. A suite that ends early has failed, whatever it has counted. */
function countsOf(output, code) {
  const summary = /Total: +(\d+)\s+Passed: +(\d+)\s+Skipped: +(\d+)/.exec(stripVTControlCharacters(output));
  const [total, passed, skipped] = summary ? summary.slice(1).map(Number) : [0, 0, 0];
  const endedEarly = total + skipped === 0 || (code !== 0 && passed === total);
  return { passed, failed: total - passed + Number(endedEarly), skipped };
}

async function runJob({ name, command: [program, ...args], env, isCheck }) {
  const started = Date.now();
  const child = spawn(program, args, {
    cwd: root,
    env: { ...sharedEnv, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: JOB_LIMIT_MS,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const code = await new Promise((resolve) => child.on("close", resolve));
  if (code === 0 && output.trim() === NO_TESTS) return;
  const counts = isCheck ? { passed: Number(code === 0), failed: Number(code !== 0) } : countsOf(output, code);
  for (const [kind, count] of Object.entries(counts)) totals[kind] += count;
  const { passed, failed } = counts;
  console.log(`${failed ? "FAIL" : "ok  "} ${name} (${passed}/${passed + failed}, ${secondsSince(started)})`);
  for (const line of output.match(/^Skipped ".*/gm) ?? []) console.log(`     ${line}`);
  if (!failed) return;
  console.log(`${output}\nExit code ${code}.`);
  failures.push(`FAIL ${name}`, ...(stripVTControlCharacters(output).match(/^ +FAIL .*\n.{0,200}/gm) ?? []));
}

/** Gives a function that tells how many cores have been idle since now, on average. */
function measureIdleCores() {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0);
  const before = idleMs();
  const since = Date.now();
  return () => (idleMs() - before) / (Date.now() - since);
}

async function runQueue() {
  const running = new Set();
  const startNext = () => {
    const job = runJob(queue.shift()).then(() => running.delete(job));
    running.add(job);
  };
  while (queue.length > 0) {
    if (running.size < USUAL_JOBS) {
      startNext();
      continue;
    }
    const idleCores = measureIdleCores();
    const hasOneEnded = await Promise.race([...running, sleep(1000, false)]);
    if (!hasOneEnded && running.size < MOST_JOBS && idleCores() > IDLE_CORES_FOR_ANOTHER_JOB) startNext();
  }
  await Promise.all(running);
}

const started = Date.now();
const idleCoresInRun = measureIdleCores();
// Or each of the first suites would unpack it.
spawnSync(executable, ["--version"], { env: sharedEnv });
await runQueue();

try {
  await eventually(() => processesUsing(scratch).length === 0);
} catch {
  totals.failed++;
  for (const { pid, command } of processesUsing(scratch)) {
    console.log(`FAIL left behind: ${pid} ${command.slice(0, 160)}`);
    spawn("kill", ["-9", String(pid)]);
  }
}
rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
for (const failure of failures) console.log(failure);
console.log(`Took ${secondsSince(started)}, with ${idleCoresInRun().toFixed(2)} of ${cpus().length} cores idle.`);
console.log(`${totals.passed} passed, ${totals.failed} failed${totals.skipped ? `, ${totals.skipped} skipped` : ""}`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
