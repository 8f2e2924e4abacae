// Runs the examples of the README, the docs, the skill and the doc comments. `no-run` marks one that cannot be run.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import * as assert from "uvu/assert";
import { savedReference } from "../../../build/assets.js";
import { filesUnder, root } from "../../../build/paths.js";
import { Ego, executable } from "../../support/ego.js";
import { sampleRoutes } from "../../support/sample-page.js";
import { startServer } from "../../support/server.js";
import { test } from "../../support/tiers.js";

const SAMPLE = "https://example.com";
/** What would reach past the test's own server and folder, or wait for a person. */
const NOT_FOR_A_TEST = [
  /\b(https?|wss?):\/\/(?!example\.com\b(?!\.\w))/,
  /--cdp|EGO_BROWSER_(CDP|HOME)|--download|ego-browser watch/,
  /^\s*(npm|npx|sudo|curl|docker|ssh|git)\s/m,
];

function blocksOf(path) {
  const text = readFileSync(path, "utf8");
  return [...text.matchAll(/^( *)```(\w*)(.*)\n([^]*?)^\1```$/gm)].flatMap((match) => {
    const [, indent, language, mark, body] = match;
    const code = body.replaceAll(new RegExp(`^${indent}`, "gm"), "");
    const isShell = ["sh", "bash"].includes(language) && /^(\w+=\S+ )*ego-browser\b/m.test(code);
    if (mark.includes("no-run") || !(isShell || ["js", "javascript"].includes(language))) return [];
    return { name: `${relative(root, path)}:${text.slice(0, match.index).split("\n").length}`, code, isShell };
  });
}

const { members } = savedReference();
const pages = [join(root, "README.md"), ...filesUnder(join(root, "docs")), ...filesUnder(join(root, "skills"))];
const examples = [
  // The examples of docs/api.md are those of the doc comments.
  ...pages.filter((path) => path.endsWith(".md") && !path.endsWith("/api.md") && existsSync(path)).flatMap(blocksOf),
  ...Object.entries(members).flatMap(([name, { examples = [] }]) =>
    examples.filter((code) => !code.startsWith("// no-run")).map((code) => ({ name, code })),
  ),
];

let ego, server;

test.before(async () => {
  server = await startServer(sampleRoutes);
  ego = new Ego({ EGO_BROWSER_CHROME_ARGS: "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'" });
  const bin = join(ego.folder, "bin");
  mkdirSync(bin);
  symlinkSync(executable, join(bin, "ego-browser"));
  Object.assign(ego.env, {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: ego.folder,
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
    CLAUDE_CONFIG_DIR: "",
    EGO_BROWSER_CHROME_MIRROR: server.origin,
  });
});

test.after(async () => {
  for (const profile of readdirSync(join(ego.home, "profiles"))) await ego.command(["stop", "--profile", profile]);
  await ego.dispose();
  await server.close();
});

async function startAfresh(url) {
  const { taskSpaces, browser } = globalThis;
  for (const { id } of await taskSpaces.list()) {
    await taskSpaces.claim(id);
    await taskSpaces.complete(id, { keep: false });
  }
  await taskSpaces.useOrCreate("default");
  await browser.openOrReuseTab(url);
}

test("the pages and the doc comments both have examples", () => {
  assert.ok(examples.some(({ isShell, name }) => isShell && name.includes("SKILL.md")));
  assert.ok(examples.some(({ name }) => name === "FrameBase.goto"));
});

for (const { name, code, isShell } of examples) {
  // The others are many, and show what other suites cover.
  (/README|SKILL/.test(name) ? test : test.full)(name, async () => {
    for (const pattern of NOT_FOR_A_TEST) assert.not.match(code, pattern, `Mark it no-run: it has ${pattern}`);
    const local = code.replaceAll(SAMPLE, server.origin);
    const start = `await (${startAfresh})(${JSON.stringify(server.origin)});`;
    if (isShell) await ego.value(start);
    const { code: exitCode, stderr } = isShell
      ? await ego.command(["-ec", local], { program: "sh" })
      : await ego.run(`${start}\n${local}`);
    assert.is(exitCode, 0, `${code}\n${stderr}`);
  });
}

test.run();
