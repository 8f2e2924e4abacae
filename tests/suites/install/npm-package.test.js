// npm installs from a tarball or from git, globally or into a project.
// They take the dependencies from npm's cache, or else from its registry.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as assert from "uvu/assert";
import { root } from "../../../build/paths.js";
import { Ego, withEgo } from "../../support/ego.js";
import { MACHINE_ROOTS } from "../../support/machine-roots.js";
import { HEADING, needing, withMainJob, writeProgram } from "../../support/machine.js";
import { suite } from "../../support/tiers.js";

const test = suite("npm", { tier: "full" });
const STEP_LIMIT_MS = 10 * 60_000;
/** `npm test` passes its settings on, the checkout's ignore-scripts among them. */
const AS_A_USER = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^npm_(config_(ignore|omit|\w*prefix)|package|lifecycle|command)/.test(name))
    .map((name) => [name, undefined]),
);

async function step(ego, program, args, cwd = ego.folder) {
  const env = { ...MACHINE_ROOTS, ...AS_A_USER };
  const { code, stdout, stderr } = await ego.command(args, { program, cwd, timeout: STEP_LIMIT_MS, env });
  assert.is(code, 0, stdout + stderr);
  return stdout.trim();
}

const FLAGS = ["--prefer-offline", "--no-audit"];

async function installGlobally(ego, ...args) {
  const prefix = join(ego.folder, "global prefix");
  await step(ego, "npm", ["install", "--global", "--prefix", prefix, ...FLAGS, ...args]);
  const isBuilt = existsSync(join(prefix, "lib/node_modules/ego-browser/dist/ego-browser"));
  return { program: join(prefix, "bin", "ego-browser"), isBuilt };
}

/** Here npm puts our dependencies beside us, not inside our folder. */
async function installInProject(ego, ...args) {
  const project = join(ego.folder, "a project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  await step(ego, "npm", ["install", ...FLAGS, ...args], project);
  assert.ok(existsSync(join(project, "node_modules/pdfjs-dist")));
  return { program: join(project, "node_modules/.bin/ego-browser") };
}

async function makeTarball(ego, source = root) {
  return join(ego.folder, await step(ego, "npm", ["pack", "--silent", "--prefer-offline", source]));
}

async function makeGitUrl(ego) {
  const repository = join(ego.folder, "repository");
  const filter = (path) => !["node_modules", "dist", ".git"].includes(basename(path));
  cpSync(root, repository, { recursive: true, filter });
  const git = (...args) =>
    step(ego, "git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], repository);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--no-verify", "-m", "The working tree");
  return `git+file://${repository}`;
}

const publisher = new Ego();
const made = {};
const sharedTarball = () => (made.tarball ??= makeTarball(publisher));
const sharedGitUrl = () => (made.gitUrl ??= makeGitUrl(publisher));
test.after(() => publisher.dispose());

/** The first call may build the executable. The next has a `node` that would fail it. */
function checkMainJob(ego, program) {
  return withMainJob(async (script) => {
    const first = await ego.run(script, { program });
    assert.is(first.stdout, `${HEADING}\n`, first.stderr);
    writeProgram(join(ego.folder, "bin", "node"), "echo Node was started; exit 1");
    const env = { PATH: `${join(ego.folder, "bin")}:${process.env.PATH}` };
    const { stdout, stderr } = await ego.run(`${script}\nconsole.log(help("goto").slice(0, 9))`, { program, env });
    assert.equal([stdout, stderr], [`${HEADING}\npage.goto\n`, ""]);
  });
}

test("a tarball installs globally and runs the main job, with no install script run", () =>
  withEgo(async (ego) => {
    const { program, isBuilt } = await installGlobally(ego, "--ignore-scripts", await sharedTarball());
    assert.not.ok(isBuilt);
    await checkMainJob(ego, program);
  }));

test("a tarball installs into a project and runs the main job", () =>
  withEgo(async (ego) => checkMainJob(ego, (await installInProject(ego, await sharedTarball())).program)));

needing(test, "git")("a git URL installs globally and runs the main job", () =>
  withEgo(async (ego) =>
    checkMainJob(ego, (await installGlobally(ego, await makeTarball(ego, await sharedGitUrl()))).program),
  ),
);

needing(test, "git")("a git URL installs into a project and runs the main job", () =>
  withEgo(async (ego) => checkMainJob(ego, (await installInProject(ego, await sharedGitUrl())).program)),
);

test.run();
