// Takes a fresh checkout to a built executable and a browser. --tests adds the libraries that the suites drive, inside the
// checkout. --tools installs on the system the programs that only the full tier needs.
// It runs before the dependencies are there, so it imports none of them.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { executable, isOnPath, root, toolsFolder } from "./paths.js";

const isRoot = process.getuid() === 0;
const TEST_PACKAGES = [
  ...[
    "chromium",
    "chromium-headless-shell",
    "xvfb",
    "xauth",
    "shellcheck",
    "ffmpeg",
    "tmux",
    "curl",
    "wget",
    "git",
    "procps",
  ],
  // For the Selenium Grid.
  ...["chromium-driver", "default-jre-headless"],
  // For a root without glibc, and for a sandbox like an agent's.
  ...["busybox-static", "musl", "bubblewrap"],
  ...["fonts-liberation", "fonts-noto-cjk", "fonts-noto-color-emoji"],
  // Only root can enter the minimal Debian root that this makes.
  ...(isRoot ? ["mmdebstrap"] : []),
];

function succeeds(command, args, options) {
  return new Promise((resolve) =>
    spawn(command, args, { cwd: root, stdio: "inherit", ...options })
      .on("error", () => resolve(false))
      .on("exit", (code) => resolve(code === 0)),
  );
}

async function run(command, ...args) {
  if (!(await succeeds(command, args))) throw new Error(`${[command, ...args].join(" ")} failed`);
}

function hasDependencies(folder) {
  const read = (...path) => JSON.parse(readFileSync(join(folder, ...path), "utf8"));
  return Object.entries(read("package-lock.json").packages).every(([path, { version, optional }]) => {
    if (path === "" || optional) return true;
    return existsSync(join(folder, path, "package.json")) && read(path, "package.json").version === version;
  });
}

function lacksPackage(name) {
  const { stdout } = spawnSync("dpkg-query", ["--show", "--showformat=${db:Status-Status}", name], {
    encoding: "utf8",
  });
  return stdout !== "installed";
}

async function addTestPackages() {
  const missing = isOnPath("apt-get") ? TEST_PACKAGES.filter(lacksPackage) : TEST_PACKAGES;
  if (missing.length === 0) return;
  if (!isOnPath("apt-get") || !(isRoot || isOnPath("sudo"))) {
    return console.log(`Not installing ${missing.join(", ")}. A test that needs one that is absent will say so.`);
  }
  console.log(`Installing packages for the tests: ${missing.join(", ")}`);
  const asRoot = isRoot ? [] : ["sudo"];
  const apt = (...args) =>
    succeeds("env", [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", ...args], {
      stdio: ["inherit", "ignore", "inherit"],
    });
  const install = (...names) => apt("install", "-y", "--no-install-recommends", ...names);
  // An update fails if any one source is down, and the install may still work.
  await apt("update");
  if (await install(...missing)) return;
  // Not every release has every package.
  for (const name of missing) if (!(await install(name))) console.log(`Could not install ${name}.`);
}

async function addActionlint() {
  if (isOnPath("actionlint") || !isOnPath("micromamba")) return;
  console.log("Installing actionlint for the tests, with micromamba");
  const args = ["create", "--yes", "--quiet", "--prefix", toolsFolder, "--channel", "conda-forge", "actionlint"];
  if (!(await succeeds("micromamba", args, { timeout: 120_000 }))) console.log("Could not install actionlint.");
}

async function addDependencies(folder) {
  // npm ci would empty the folder behind a link, which is another checkout's.
  const isLinked = lstatSync(join(folder, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLinked || hasDependencies(folder)) return;
  console.log(`Installing the dependencies: npm ci in ${folder}`);
  await run(
    "npm",
    "ci",
    "--prefix",
    folder,
    "--include=dev",
    "--include=optional",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  );
}

async function addProgram() {
  await addDependencies(root);
  await Promise.all([
    // The packed form needs no download, so it comes out the same on every machine.
    run(process.execPath, "build/build.js", "--packed"),
    // actionlint goes into node_modules, which npm ci has emptied by now.
    ...(process.argv.includes("--tools") ? [addTestPackages(), addActionlint()] : []),
  ]);
  await run(executable, "install");
}

try {
  // Side by side, since each spends much of its time waiting for downloads.
  await Promise.all([
    addProgram(),
    process.argv.includes("--tests") && addDependencies(join(root, "tests", "libraries")),
  ]);
} catch (error) {
  console.error(`Setup stopped: ${error.message}.`);
  process.exitCode = 1;
}
