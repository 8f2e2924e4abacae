// Walks Playwright's public members, and the manual's, on the objects of a running script.
import * as assert from "uvu/assert";
import { savedReference } from "../../../build/assets.js";
import { playwrightMembers } from "../../../build/manual/playwright.js";
import { sampleRoutes } from "../../support/sample-page.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("API surface", sampleRoutes);
const { classes, members, advice } = savedReference();
const documented = (type) => classes[type].members.map((key) => members[key].name);
const playwright = playwrightMembers();

/** Gives the members that are absent, what each of the `refused` throws, and the matchers that `expect` has. */
async function survey({ url, wanted, refused }) {
  const response = await page.goto(url);
  const next = async (event, action) => (await Promise.all([page.waitForEvent(event), action()]))[0];
  const routed = Promise.withResolvers();
  await page.route(/api/, (route) => route.continue().then(() => routed.resolve(route)));
  await page.getByText("Sign in").click();
  page.on("dialog", (dialog) => dialog.dismiss());
  const instances = {
    globals: globalThis,
    flat: globalThis,
    Page: page,
    Locator: page.locator("h1"),
    Frame: page.mainFrame(),
    FrameLocator: page.frameLocator("iframe"),
    Keyboard: page.keyboard,
    Mouse: page.mouse,
    Request: response.request(),
    Response: response,
    Route: await routed.promise,
    Dialog: await next("dialog", () => page.evaluate(() => confirm("Sure?"))),
    Download: await next("download", () => page.getByText("Export").click()),
    FileChooser: await next("filechooser", () => page.getByLabel("CV").click()),
    Browser: browser,
    BrowserContext: page.context(),
    APIRequestContext: page.request,
    Tracing: page.context().tracing,
    Expect: expect,
    Assertions: expect(1),
  };
  const absent = Object.entries(wanted).flatMap(([type, names]) =>
    names.filter((name) => !(name in instances[type])).map((name) => `${type}.${name}`),
  );
  const errors = {};
  for (const [type, name] of refused) {
    try {
      const member = instances[type][name];
      await (typeof member === "function" ? instances[type][name]() : member.start());
    } catch (error) {
      errors[`${type}.${name}`] = error.message;
    }
  }
  return { absent, errors, matchers: Object.keys(instances.Assertions) };
}

const leftOut = Object.entries(playwright).flatMap(([type, names]) =>
  names.filter((name) => !documented(type).includes(name)).map((name) => [type, name]),
);

test("each of Playwright's members is implemented, or says what to use instead", async ({ ego, server }) => {
  const { absent, errors } = await ego.value(survey, { url: server.origin, wanted: playwright, refused: leftOut });
  assert.equal(absent, []);
  const keys = leftOut.map((each) => each.join("."));
  assert.equal(errors, Object.fromEntries(keys.map((key) => [key, `${key} is not supported. ${advice[key]}`])));
});

test("at least 90% of them are implemented", () => {
  const total = Object.values(playwright).flat().length;
  assert.ok(total > 300 && leftOut.length <= total / 10, `${leftOut.length} of ${total} are left out`);
});

test("a script has all that the manual says it has", async ({ ego, server }) => {
  const types = [...Object.keys(playwright), "globals", "flat"];
  const wanted = Object.fromEntries(types.map((type) => [type, documented(type)]));
  const { absent, matchers } = await ego.value(survey, { url: server.origin, wanted, refused: [] });
  assert.equal(absent, []);
  assert.equal(matchers.sort(), documented("Assertions").sort());
});

test.run();
