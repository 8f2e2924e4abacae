import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as assert from "uvu/assert";
import { filesUnder, root } from "../../../build/paths.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("manual");
const read = (...path) => readFileSync(resolve(root, ...path), "utf8");
const skill = read("skills/ego-browser/SKILL.md");
const inHome = (folder, env) => ({
  env: {
    HOME: folder,
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
    CLAUDE_CONFIG_DIR: "",
    ...env,
  },
});

test.full("the committed reference is that of the doc comments", async () => {
  // It loads the TypeScript compiler, which the quick tier does without.
  const { manualFiles } = await import("../../../build/manual/files.js");
  for (const [path, text] of Object.entries(await manualFiles())) {
    assert.ok(read(path) === text, `${path} is out of date: run npm run manual`);
  }
});

test("every link between the pages leads to a file", () => {
  for (const path of [...filesUnder(join(root, "docs")), join(root, "README.md")].filter((path) =>
    path.endsWith(".md"),
  )) {
    const prose = read(path).replace(/```[^]*?```|`.*?`/g, "");
    for (const [, target] of prose.matchAll(/\]\((?!\w+:|#)([^)#]+)/g)) {
      assert.ok(existsSync(resolve(dirname(path), target)), `${path}: ${target}`);
    }
  }
});

const TOPICS = [
  ["", /^Globals:\n {2}page: [^]*^ {2}taskSpaces: [^]*a guide: .*playwright/m],
  ["page.goto", /^page\.goto\(url: string[^]*waitUntil\?[^]*"networkidle"[^]*Example:\n.*page\.goto/],
  ["goto", /^page\.goto\([^]*See also: frame\.goto/],
  ["Page", /^Page: [^]*page\.snapshot\(\): [^]*Also: .*goBack/],
  ["locator", /^Locator: [^]*locator\.fill\(\)[^]*See also: page\.locator/],
  ["click", /^locator\.click\([^]*force\?: boolean/],
  ["PAGE.GOTO()", /^page\.goto\(/],
  ['await page.getByRole("button", { name: "a.b (c)" }).first().click();', /^locator\.click\(/],
  ["page.keyboard", /^Keyboard: /],
  ["page.context().cookies", /^context\.cookies\(/],
  ["expect", /toHaveText[^]*expect\.poll/],
  ["state", /saved with the task space/],
  ["ClickOptions", /^ClickOptions:[^]*clickCount/],
  ["gotoAndWait", /^gotoAndWait\(url[^]*seconds/],
  ["playwright", /^# Playwright/],
  ["install", /^# Install[^]*See also: clock\.install$/],
  ["page.pause", /not supported.*handOff/],
  ["setViewport", /Use page\.setViewportSize/],
  ["page.gotto", /^No help on "page.gotto". Closest:\n {2}page\.goto\(\)/],
  ["Locater", /Closest:\n {2}Locator\n/],
  ["upload", /locator\.setInputFiles/],
  ["__proto__", /^No help on/],
  ["zzzz", /^No help on "zzzz".\nhelp\(\) lists the topics/],
];

test("help gives a string at once, for a name in any form and for a slip", async ({ ego }) => {
  const pages = await ego.value(
    (topics) => topics.map((topic) => help(topic)),
    TOPICS.map(([topic]) => topic),
  );
  for (const [index, [topic, expected]] of TOPICS.entries())
    assert.match(pages[index], expected, `${topic}: ${pages[index]}`);
});

test("help takes the thing itself, or nothing", async ({ ego }) => {
  const pages = await ego.value(() => [help(), help(page), help(taskSpaces), help(page.goto), help(page.locator("a"))]);
  assert.equal(
    pages.map((text) => /^[\w.-]+/.exec(text)[0]),
    ["ego-browser", "Page", "TaskSpaces", "page.goto", "Locator"],
  );
});

test("the help command needs no browser, and fails for an unknown topic", async ({ ego }) => {
  const env = { EGO_BROWSER_CHROME: "/nonexistent", EGO_BROWSER_HOME: "/nonexistent" };
  const known = await ego.command(["help", "page", "goto"], { env });
  assert.equal([known.code, known.stdout], [0, `${await ego.value(() => help("page.goto"))}\n`]);
  const unknown = await ego.command(["help", "gotto"], { env });
  assert.equal([unknown.code, unknown.stdout], [2, ""]);
  assert.match(unknown.stderr, "page.goto()");
});

test("the declarations accept the skill's scripts and refuse mistakes", async ({ ego }) => {
  const declarations = join(ego.folder, "ego-browser.d.ts");
  writeFileSync(declarations, (await ego.command(["help", "types"])).stdout);
  const scripts = {
    ...[...skill.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => `declare const Buffer: any;\n${code}`),
    wrong: 'await page.gotto("/"); await page.getByRole("button").click({ forced: true }); expect(1).toBee(1);',
  };
  const files = Object.entries(scripts).map(([name, code]) => {
    writeFileSync(join(ego.folder, `${name}.mts`), code);
    return join(ego.folder, `${name}.mts`);
  });
  const flags = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--module", "preserve", "--pretty", "false"];
  const { stdout, stderr } = await ego.command([...flags, declarations, ...files], {
    program: join(root, "node_modules/.bin/tsgo"),
  });
  // The further lines of an error are indented.
  const errors = (stdout + stderr).match(/^\S.*/gm) ?? [];
  assert.equal(
    errors.map((text) => /'(gotto|forced|toBee)'/.exec(text)?.[1] ?? text),
    ["gotto", "forced", "toBee"],
  );
});

test("the skill is in the Agent Skills format, and short", async ({ ego }) => {
  assert.match(skill, /^---\nname: ego-browser\ndescription: [^\n]{50,1024}\n---\n/);
  // 1,500 tokens, at the three characters a token of dense code.
  assert.ok(skill.length < 4500, `${skill.length} characters`);
  assert.is((await ego.command(["skill"])).stdout, `${skill}\n[ego-browser:skill] end of guide\n`);
});

test("skill install serves both agents, and keeps a file that was edited", async ({ ego }) => {
  const home = join(ego.folder, "a user");
  const [claude, codex] = [".claude", ".agents"].map((name) => join(home, name, "skills/ego-browser/SKILL.md"));
  assert.is((await ego.command(["skill", "install"], inHome(home))).code, 0);
  assert.equal([read(claude), read(codex)], [skill, skill]);
  writeFileSync(codex, "my own notes");
  const { stdout } = await ego.command(["skill", "install"], inHome(home));
  assert.match(stdout, /Claude Code: .* is up to date\nCodex: wrote .*SKILL\.md\.old/);
  assert.equal([read(codex), read(`${codex}.old`)], [skill, "my own notes"]);
});

test("skill install fails if one folder cannot be written, and still writes the other", async ({ ego }) => {
  const home = join(ego.folder, "other user");
  mkdirSync(home);
  writeFileSync(join(home, ".agents"), "");
  const { code, stderr } = await ego.command(
    ["skill", "install"],
    inHome(home, { CLAUDE_CONFIG_DIR: join(home, "c") }),
  );
  assert.is(code, 1);
  assert.match(stderr, "not installed for Codex");
  assert.is(read(home, "c/skills/ego-browser/SKILL.md"), skill);
  assert.is((await ego.command(["skill", "instal"], inHome(home))).code, 2);
});

test.run();
