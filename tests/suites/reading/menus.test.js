// A click by name reaches a link in a site's closed menus, and nothing else that is hidden.
import assert from "node:assert/strict";
import { check } from "../../support/outcomes.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("menus");
const LISTEN = "<script>onclick = ({ target }) => { if (target.hash) model = target.hash }</script>";
const ON_HOVER = "<style>li ul { display: none } li:hover > ul { display: block }</style>";
const link = (name, hash = name) => `<a href=#${hash}>${name}</a>`;
const menu = (name, content) => `<li>${link(name)}<ul>${content}</ul></li>`;
const nav = (content) => `${ON_HOVER}<nav><ul>${content}</ul></nav>${LISTEN}`;
const onClick = (content) =>
  `<button aria-expanded=false onclick="list.style.height = 'auto'; ariaExpanded = true">More</button><div id=list style=height:0;overflow:hidden>${content}</div>`;
const toQueues = () => page.control("queues").click();

test("a link is reached through menus that open on a hover or a click", (context) =>
  check(
    context,
    [
      ["two hovers", nav(menu("Admin", menu("Mail", `<li>${link("Queues")}`))), toQueues, "#Queues"],
      ["a click", `<header>${onClick(link("Queues"))}</header>${LISTEN}`, toQueues, "#Queues"],
      [
        "the nearer of two",
        nav(menu("Admin", menu("Fields", `<li>${link("Queues", "far")}`) + `<li>${link("Queues", "near")}`)),
        toQueues,
        "#near",
      ],
    ],
    [/opened the menu "Admin > Mail"/, /opened the menu "More"/, /opened the menu "Admin"/],
  ));

test.full("what is hidden elsewhere, may act, or has a namesake stays a miss", (context) =>
  check(
    context,
    Object.entries({
      "no menu of the site": `<main>${onClick(link("Queues"))}</main>${LISTEN}`,
      "a button": nav(menu("Admin", `<li><button onclick="model = 1">Queues</button>`)),
      "a link that posts": nav(menu("Admin", "<li><a href=#Queues data-method=delete>Queues</a>")),
      "two pages": nav(menu("Mail", `<li>${link("Queues", "mail")}`) + menu("Jobs", `<li>${link("Queues", "jobs")}`)),
      "a plain button before it": `<nav><button onclick="model = 1">Sign out</button><div hidden>${link("Queues")}</div></nav>`,
    }).map(([name, html]) => [name, html, toQueues, null, /found no match/]),
  ),
);

test.full("of two menus that have the name, a miss names both, and `in` chooses", async ({ ego, open }) => {
  await open(nav(menu("Mail", `<li>${link("Queues", "mail")}`) + menu("Jobs", `<li>${link("Queues", "jobs")}`)));
  assert.match(await ego.failure(toQueues), /{ in: "Mail" }\)\n {2}control\("queues", { in: "Jobs" }\)/);
  const model = await ego.value(async () => {
    await page.control("Queues", { in: "Jobs" }).click();
    return await page.evaluate("model");
  });
  assert.equal(model, "#jobs");
});

test.full("a link of the menu and its copy in the page are one, unless they lead apart", (context) =>
  check(context, [
    ["the same", `${nav(link("Queues"))}<p>${link("Queues")}`, toQueues, "#Queues"],
    ["apart", `${nav(link("Queues"))}<p>${link("Queues", "other")}`, toQueues, null, /strict mode/],
  ]),
);

test.full("a link that is about to appear in the page is not passed over for one in a menu", async ({ ego, open }) => {
  await open(nav(menu("Admin", `<li>${link("Queues", "menu")}`)));
  const model = await ego.value(async () => {
    await page.evaluate(
      `setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<a href=#page>Queues</a>"), 800)`,
    );
    await page.control("Queues").click();
    return await page.evaluate("model");
  });
  assert.equal(model, "#page");
});

test.run();
