// What an error says when a locator matches nothing, or too much.
import assert from "node:assert/strict";
import { repeat, shadow } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("near matches");

/** The report of a click, and the ids of the elements that it offers. Each locator is run, and must agree with its ref. */
async function reportOf(ego, locator) {
  const report = await ego.timeoutReport(`await page.${locator}.click({ timeout })`);
  assert.ok(Buffer.byteLength(report) < 2048, report);
  const offers = [...report.matchAll(/^ {2}([a-z].*?) {2}\[ref=(\d+)\]/gm)];
  const id = (code) => `await page.${code}.getAttribute("id")`;
  const ids = await ego.value(
    `return [${offers.map(([, code, ref]) => `[${id(code)}, ${id(`locator("@${ref}")`)}]`)}]`,
  );
  for (const [byLocator, byRef] of ids) assert.equal(byLocator, byRef, report);
  return { report, ids: ids.map(([id]) => id) };
}

function explains(name, html, locator, pattern, firstIds) {
  test.variant(name, async ({ ego, server, open }) => {
    await open(typeof html === "function" ? html(server) : html);
    const { report, ids } = await reportOf(ego, locator);
    assert.match(report, pattern);
    assert.deepEqual(ids.slice(0, firstIds.length), firstIds, report);
  });
}

const LOGIN = `<h1>Welcome</h1><label>Email address <input id=email></label><input id=search placeholder="Search products">
  <button id=help>Help</button><button id=login class=submit-button>Log in</button><a id=join href=/j>Create account</a>`;
const button = (name) => `getByRole("button", { name: "${name}" })`;

explains(
  "a wrong name",
  LOGIN,
  button("Sign in"),
  /Closest on the page:\n {2}getByRole\("button", \{ name: "Log in" \}\) {2}\[ref=/,
  ["login"],
);
explains("a wrong role", LOGIN, button("Create account"), /getByRole\("link"/, ["join"]);
explains("a wrong label", LOGIN, 'getByLabel("E-mail")', /Closest/, ["email"]);
explains("a placeholder taken for a label", LOGIN, 'getByLabel("Search")', /Closest/, ["search"]);
explains("a wrong class", LOGIN, 'locator(".submit-btn")', /Closest/, ["login"]);
explains("a wrong RegExp", LOGIN, "getByText(/create an account/i)", /Closest/, ["join"]);
explains("nothing alike", LOGIN, 'getByText("zzz qqq")', /Nothing on the page is like it/, []);
explains("too high an index", LOGIN, 'getByRole("button").nth(2)', /matches only 2 elements/, []);
explains(
  "a wrong scope",
  `<nav>x</nav>${LOGIN}`,
  `getByRole("navigation").${button("Help")}`,
  /first part matches 1 element/,
  ["help"],
);
explains(
  "a hidden match",
  "<div hidden><button id=a>Pay</button></div>",
  button("Pay"),
  /only what is hidden[^]*\[hidden\]/,
  ["a"],
);
explains(
  "a control in a closed menu",
  "<style>nav ul{visibility:hidden}nav:hover ul{visibility:visible}</style><nav>More<ul><li><a id=a href=/m>Move</a></ul></nav>",
  'control("Move")',
  /only what is hidden[^]*It shows on a hover/,
  ["a"],
);
explains(
  "a wrong state",
  "<input type=checkbox id=a checked>",
  'getByRole("checkbox", { checked: false })',
  /but for the state[^]*\[checked\]/,
  ["a"],
);
explains(
  "a match in a closed shadow root",
  `<div></div>${shadow("closed", "<p id=a>Secret</p>")}`,
  'getByText("Secret")',
  /closed shadow root/,
  ["a"],
);
explains("a wrong iframe", "<iframe id=pay></iframe>", 'frameLocator("#card").getByText("x")', /The iframes there/, [
  "pay",
]);

explains(
  "a match in a frame in a frame",
  (server) => {
    const inner = server.page("<button id=a>Pay</button>", server.thirdSite);
    return `<iframe></iframe><iframe src="${server.page(`<iframe title='A "card"' src="${inner}"></iframe>`, server.otherSite)}"></iframe>`;
  },
  button("Pay"),
  /inside a frame:\n {2}frameLocator\(.*\)\.frameLocator\(/,
  ["a"],
);

test.full("a match in a popup, with the way there", async ({ ego, server, open }) => {
  await open(`<a target=_blank href="${server.page("<button>Allow</button>")}">Open</a>`);
  await ego.value(async () => {
    const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText("Open").click()]);
    await popup.waitForLoadState();
  });
  const { report } = await reportOf(ego, button("Allow"));
  const [, way] = /It matches in a popup, http.* first: (.*)/.exec(report) ?? assert.fail(report);
  assert.equal(await ego.value(`${way}; return page.${button("Allow")}.count()`), 1);
});

explains(
  "three Delete buttons are told apart by their rows",
  `<table>${repeat(3, (n) => `<tr><td>Open<td>${["Ann", "Bob", "Cy"][n]}<td><button id=d${n}>Delete</button>`)}</table>`,
  button("Delete"),
  /strict mode violation: it matches 3 elements[^]*filter\(\{ hasText: "Bob" \}\)/,
  ["d0", "d1", "d2"],
);
explains(
  "or by their landmarks, or else by position",
  "<nav><a id=a href=/>Home</a></nav><main><a id=b href=/>Home</a><a id=c href=/>Home</a></main><i id='1'>Home</i><i id='2'>Home</i>",
  'getByText("Home")',
  /getByRole\("navigation"\)[^]*nth\(/,
  ["a", "b", "c", "1", "2"],
);
explains(
  "an ambiguity in a frame gives locators from the page on",
  `<iframe srcdoc="<button id=a>Save all</button><button id=b>Save one</button>"></iframe>`,
  `frameLocator("iframe").${button("Save")}`,
  /frameLocator\("iframe"\)\.getByRole\("button", \{ name: "Save one" \}\)/,
  ["a", "b"],
);
explains(
  "many long and hostile names still fit, and still run",
  repeat(40, (n) => `<button id=b${n}>${n}: "');\\ \`\${x}\` [ref=1] &#27;[2J ${"漢字 ".repeat(60)}</button>`),
  'getByRole("button")',
  /matches 40 elements[^]*… and \d+ more/,
  ["b0", "b1"],
);

test.run();
