// Grids and pagers whose markup is unlike that of most.
import assert from "node:assert/strict";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("odd grids");
const ROWS = Array.from({ length: 6 }, (_, at) => ({ Name: `Client ${at}`, City: at % 2 ? "Oslo" : "Bern" }));
const HEADS = ["Name", "City"];
const WIDE = "style=display:inline-block;width:200px";
const cells = (texts, attributes = () => "") =>
  texts.map((text, at) => `<div ${WIDE} ${attributes(at)}>${text}</div>`).join("");
const rows = (draw) => ROWS.map((row) => draw(Object.values(row))).join("");
const HEAD = `<tr><th ${WIDE}>Name<th ${WIDE}>City`;
const allFields = async () => (await page.locator("main").records({ more: true })).map(({ fields }) => fields);

const GRIDS = {
  "columns that are counted from 0": `<div role=table><div role=row>${cells(HEADS, (at) => `role=columnheader aria-colindex=${at}`)}</div>${rows(
    (texts) => `<div role=row>${cells(texts, (at) => `role=cell aria-colindex=${at}`)}</div>`,
  )}</div>`,
  "a header that is repeated below": `<table><thead>${HEAD}<tbody>${rows((texts) => `<tr><td>${texts.join("<td>")}`)}<tfoot>${HEAD}</table>`,
  "plain rows under a header that is a table": `<div role=table><table style=border-spacing:0><thead><tr><th style=width:198px>Name<th style=width:198px>City</table><div>${rows(
    (texts) => `<div class=row>${cells(texts)}</div>`,
  )}</div></div>`,
  "a row for the focus alone": `<div role=grid><div role=row>${cells(HEADS, () => "role=columnheader")}</div>${rows(
    (texts) => `<div role=row>${cells(texts, () => "role=gridcell")}</div>`,
  )}<div role=row><div role=gridcell aria-label=Focus style=position:fixed></div></div></div>`,
};

for (const [name, html] of Object.entries(GRIDS))
  test.full(`a grid with ${name} gives its rows and no other`, async ({ ego, open }) => {
    await open(`<main>${html}</main>`);
    assert.deepEqual(await ego.value(allFields), ROWS);
  });

test.full("rows that have no box of their own are rows", async ({ ego, open }) => {
  await open(
    `<main><div style="display:grid;grid-template-columns:1fr 1fr">${rows(
      (texts) => `<div class=row style=display:contents>${cells(texts, () => "class=cell")}</div>`,
    )}</div></main>`,
  );
  assert.deepEqual(
    await ego.value(async () => (await page.locator("main").records()).map(({ text }) => text)),
    ROWS.map(({ Name, City }) => `${Name} | ${City}`),
  );
});

/** Five pages of six rows. `pager` is the source of an expression for its HTML. */
const paged = (
  pager,
) => `<main><table><thead>${HEAD}<tbody id=body></table><div id=bar class=pagination></div></main><script>
  (go = (at) => {
    body.innerHTML = Array.from({ length: 6 }, (_, row) => "<tr><td>Client " + at + row + "<td>Oslo").join("");
    bar.innerHTML = ${pager};
  })(1)</script>`;
const button = (name, goal) =>
  `"<button aria-label='${name}' onclick=go(" + ${goal} + ") " + (at < 5 ? "" : "disabled") + ">&nbsp;</button>"`;

test.full("page numbers that are plain elements are followed", async ({ ego, open }) => {
  await open(
    paged(`[1, 2, 3, 4, 5].map((n) => "<b data-n=" + n + (n === at ? " class=active>" : ">") + n + "</b>").join(" ")`) +
      "<script>bar.addEventListener('click', (event) => go(+event.target.dataset.n))</script>",
  );
  assert.equal((await ego.value(allFields)).length, 30);
});

test.full("the way to the last page is not taken for that to the next", async ({ ego, open }) => {
  const last = button("Navigate to last page", 5).replace("<button", "<button class=forward");
  await open(paged(`"<span>" + at + " / 5</span>" + ${button("Navigate to next page", "(at + 1)")} + ${last}`));
  assert.equal((await ego.value(allFields)).length, 30);
});

test.full("a control that passes over pages is an error, also where only a bare count tells", async ({ ego, open }) => {
  await open(paged(`"<span>" + at + " / 5</span>" + ${button("Next", 5)}`));
  assert.match(await ego.failure(allFields), /passed over a page/);
});

test.full(
  "a pager of plain arrows is followed, and one whose arrows cannot be found is an error",
  async ({ ego, open }) => {
    const arrow = (goal, isOff) =>
      `"<span onclick=go(" + ${goal} + ") class=" + (${isOff} ? "disabled" : "on") + ">&emsp;</span>"`;
    const count = `"<span>" + at + " / 5</span>"`;
    await open(paged(`${arrow("(at - 1)", "at === 1")} + ${count} + ${arrow("(at + 1)", "at === 5")}`));
    assert.equal((await ego.value(allFields)).length, 30);
    await open(paged(count));
    assert.match(await ego.failure(allFields), /could not get to page 2/);
  },
);

const card = (at) => `<b>Client ${at}</b> <span>Oslo</span>`;
const namesOfAll = async () => (await page.locator("main").records()).map(({ text }) => text.match(/\d+/)[0]);
const upTo = (count) => Array.from({ length: count }, (_, at) => String(at));

test.full(
  "a carousel gives the slides that it hides from screen readers, and not its copies",
  async ({ ego, open }) => {
    const slide = (at, kind = "") =>
      `<li class="slide ${kind}" style=flex:none;width:200px aria-hidden=${at > 1}>${card(at)}`;
    const slides = [slide(7, "slide--clone"), ...upTo(8).map((at) => slide(at)), slide(0, "slide--clone")];
    await open(`<main style=width:400px;overflow:hidden><ul style=display:flex>${slides.join("")}</ul></main>`);
    assert.deepEqual(await ego.value(namesOfAll), upTo(8));
  },
);

test.full("a virtualised list that is drawn upside down gives all its rows", async ({ ego, open }) => {
  await open(`<main><div id=box style=height:300px;overflow:auto;transform:scaleY(-1)></div></main><script>
    card = ${card};
    (box.onscroll = () => {
      const first = Math.min(85, Math.floor(box.scrollTop / 30));
      const row = (_, at) => "<div class=row style=height:30px;transform:scaleY(-1)>" + card(first + at) + "</div>";
      box.innerHTML = "<div style=box-sizing:border-box;height:3000px;padding-top:" + first * 30 + "px>" + Array.from({ length: 15 }, row).join("");
    })()</script>`);
  assert.deepEqual(await ego.value(namesOfAll), upTo(100));
});

test.full("a header in capitals also answers to the spelling that a look shows", async ({ ego, open }) => {
  await open(
    `<table><thead style=text-transform:uppercase>${HEAD}<tbody>${rows((texts) => `<tr><td>${texts.join("<td>")}`)}</table>`,
  );
  const seen = await ego.value(async () => {
    const [{ fields }] = await page.locator("table").records();
    return [fields.Name, Object.keys(fields)];
  });
  assert.deepEqual(seen, ["Client 0", ["NAME", "CITY"]]);
});

test.run();
