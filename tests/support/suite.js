import { suite } from "./tiers.js";
import { Ego } from "./ego.js";
import { startServer } from "./server.js";

async function closeSpaces() {
  for (const space of await taskSpaces.list()) {
    if (space.ownership !== "agent") await taskSpaces.claim(space.id);
    await taskSpaces.complete(space.id, { keep: false });
  }
}

/**
 * A uvu suite whose tests share one browser and one server, given as `{ego, server}`. Each test has a space of its own.
 * `open(html)` serves a page and makes it the current tab.
 */
export function browserSuite(name, routes, options) {
  const test = suite(name, options);
  let spaces = 0;
  test.before(async (context) => {
    const ego = (context.ego = new Ego());
    const server = (context.server = await startServer(routes));
    context.open = async (html) => {
      const url = server.page(html);
      await ego.prepare(`await browser.openOrReuseTab(${JSON.stringify(url)})`);
      return url;
    };
  });
  test.before.each(({ ego }) => {
    ego.env.EGO_BROWSER_SPACE = `test ${++spaces}`;
    // Most tests start with `open`, whose call can then do this too.
    if (spaces > 1) ego.prelude = `await (${closeSpaces})();`;
  });
  test.after(async ({ ego, server }) => {
    await ego.dispose();
    await server.close();
  });
  return test;
}
