// The Dockerfile's steps in a minimal Debian root with no Node, made from this machine's own package sources.
// The tests follow one another: the root has no browser at first.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { root } from "../../../build/paths.js";
import { Ego, executable } from "../../support/ego.js";
import { MACHINE_ROOTS } from "../../support/machine-roots.js";
import { checksOf, HEADING, needing, withMainJob } from "../../support/machine.js";
import { suite } from "../../support/tiers.js";

const test = suite("slim image", { tier: "full" });

const STEP_LIMIT_MS = 15 * 60_000;
const HOST_BROWSER = "/usr/lib/chromium/chromium-headless-shell";
const inImage = needing(test, "root", "mmdebstrap", "chromium-headless-shell", "namespaces");
const lastStage = readFileSync(join(root, "Dockerfile"), "utf8")
  .split(/^FROM /m)
  .at(-1);
const host = new Ego(MACHINE_ROOTS);
const image = join(host.folder, "image");

/**
 * Runs shell commands in the root, as a container would: with 64 MB of /dev/shm and no display. Its mounts and processes
 * are in namespaces of their own, so they end with the commands.
 */
function inside(commands, { input, user = 0, homeOptions } = {}) {
  const home = homeOptions ? `mount -t tmpfs -o ${homeOptions} home "$0/root" && ` : "";
  const enter = `${home}mount -t tmpfs -o size=64m,mode=1777 shm "$0/dev/shm" && exec chroot --userspec=${user}:${user} "$0" "$@"`;
  const environment = [
    "HOME=/root",
    "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    // Should the packages fail, nothing is downloaded in their place.
    "EGO_BROWSER_CHROME_MIRROR=file:///nonexistent",
    ...Object.entries(process.env).flatMap(([name, value]) => (/_proxy$/.test(name) ? `${name}=${value}` : [])),
  ];
  const namespaces = ["--mount", "--pid", "--kill-child", `--mount-proc=${image}/proc`];
  const args = [...namespaces, "sh", "-c", enter, image, "env", "-i", ...environment, "sh", "-c", commands];
  return host.command(args, { program: "unshare", input, timeout: STEP_LIMIT_MS });
}

async function checkMainJob(commands, options) {
  const { stdout, stderr } = await withMainJob((input) => inside(commands, { input, ...options }));
  assert.is(stdout, `${HEADING}\n`, stderr);
}

async function makeRoot() {
  const read = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();
  const format = ["--format", "deb $(REPO_URI) $(RELEASE) main"];
  const sources = () => read("apt-get", "indextargets", ...format, "Origin: Debian", "Component: main");
  if (!sources()) await host.command(["update"], { program: "apt-get", timeout: STEP_LIMIT_MS });
  const settings = ["http", "https", "Check-Valid-Until", "Check-Date"].map((name) => `Acquire::${name}`);
  writeFileSync(join(host.folder, "apt.conf"), `${read("apt-config", "dump", "--no-empty", ...settings)}\n`);
  const release = /^VERSION_CODENAME=(\w+)/m.exec(readFileSync("/etc/os-release", "utf8"))[1];
  const options = ["--mode=root", "--variant=apt", "--aptopt=apt.conf", "--dpkgopt=force-unsafe-io"];
  const { code, stderr } = await host.command(
    ["--mount", "mmdebstrap", ...options, release, image, ...new Set(sources().split("\n"))],
    { program: "unshare", timeout: STEP_LIMIT_MS },
  );
  assert.is(code, 0, stderr);
  copyFileSync("/etc/hosts", join(image, "etc/hosts"));
}

test.after(() => host.dispose());

inImage("with no browser, a script and doctor both say to run install", async () => {
  await makeRoot();
  copyFileSync(executable, join(image, /^COPY .* (\S+)$/m.exec(lastStage)[1]));
  assert.is((await inside("command -v node || command -v deno")).stdout, "");
  const { code, stderr } = await inside("ego-browser -e 1");
  assert.is(code, 3);
  assert.match(stderr, "Run `ego-browser install`");
  assert.is(checksOf(await inside("ego-browser doctor --json")).browser.fix, "ego-browser install");
});

inImage("for a user other than root, install turns to the download", async () => {
  const { code, stdout, stderr } = await inside("HOME=/tmp/user ego-browser install", { user: 65534 });
  assert.equal([code, stdout], [3, ""]);
  assert.match(stderr, "Chrome for Testing was not installed: file:///nonexistent/LATEST_RELEASE_STABLE");
});

let libraryFix;

inImage("a browser without its libraries has them all named", async () => {
  copyFileSync(HOST_BROWSER, join(image, "opt/headless_shell"));
  const withBareBrowser = (command) => inside(`EGO_BROWSER_CHROME=/opt/headless_shell ego-browser ${command}`);
  assert.match((await withBareBrowser("-e 1")).stderr, "A library is missing: `ego-browser doctor`");
  const { code, libraries } = checksOf(await withBareBrowser("doctor --json"));
  assert.is(code, 3);
  assert.match(libraries.detail, /libnss3\.so.*libgbm\.so\.1|libgbm\.so\.1.*libnss3\.so/);
  libraryFix = libraries.fix;
});

inImage("the Dockerfile's steps give a root that runs the main job", async () => {
  for (const [, commands] of lastStage.matchAll(/^RUN (.*)/gm)) {
    const { code, stdout, stderr } = await inside(commands);
    assert.is(code, 0, stdout + stderr);
    assert.match(stdout, "Installing the distribution's Chromium");
  }
  await checkMainJob("ego-browser nodejs; ego-browser stop");
});

inImage("doctor names the fonts that it lacks", async () => {
  const { code, fonts } = checksOf(await inside("ego-browser doctor --json"));
  assert.equal([code, fonts.detail], [0, "screenshots show boxes for CJK, emoji text"]);
  assert.match(fonts.fix, /apt-get install .* fonts-noto-cjk fonts-noto-color-emoji$/);
});

inImage("install puts a lost library back, and doctor's command names only real packages", async () => {
  await inside("dpkg --remove --force-depends libnss3");
  assert.match(checksOf(await inside("ego-browser doctor --json")).libraries.detail, "libnss3.so");
  const mended = await inside("ego-browser install");
  assert.is(mended.code, 0, mended.stdout + mended.stderr);
  const { code, stdout, stderr } = await inside(libraryFix.replace("apt-get update &&", ""));
  assert.is(code, 0, stdout + stderr);
});

inImage("with a read-only home, a script points to --once, which works", async () => {
  const { code, stderr } = await inside("ego-browser -e 1", { homeOptions: "ro" });
  assert.is(code, 3);
  assert.match(stderr, /Read-only file system[^]*--once/);
  await checkMainJob("ego-browser nodejs --once", { homeOptions: "ro" });
});

inImage("with a home that may not hold programs, it still runs", () =>
  checkMainJob("ego-browser nodejs; ego-browser stop", { homeOptions: "noexec" }),
);

inImage("where a user's sandbox cannot start, doctor's last resort works", async () => {
  // No process in a chroot may make a user namespace.
  const ego = "export HOME=/tmp/user; ego-browser";
  const { code, sandbox } = checksOf(await inside(`${ego} doctor --json`, { user: 65534 }));
  assert.equal([code, sandbox.status], [3, "fail"]);
  assert.match(sandbox.fix, /^sudo apt-get .* chromium-sandbox /);
  await checkMainJob(`${/export \S+$/.exec(sandbox.fix)[0]}; ${ego} nodejs; ${ego} stop`, { user: 65534 });
});

test.run();
