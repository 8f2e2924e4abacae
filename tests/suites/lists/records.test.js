import assert from "node:assert/strict";
import { openLibrary, serveLibraries } from "../../support/libraries.js";
import { repeat } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("records", { "*": serveLibraries });
const numbers = (count, name) => Array.from({ length: count }, (_, index) => `${name} ${index}`);
const fieldsOf = (selector) =>
  page
    .locator(selector)
    .records()
    .then((rows) => rows.map(({ fields }) => fields));

for (const library of [
  "ag-grid?",
  "ag-grid?wide",
  "ag-grid?wide&nested",
  "mui-grid?",
  "mui-grid?wide",
  "tabulator?",
  "tabulator?wide",
  "virtuoso?",
  "tui-grid?wide",
  "revogrid?wide",
  "antd-table?",
]) {
  test.variant(`${library}: every cell of every row, under its header`, async (context) => {
    await openLibrary(context, library);
    const { value, notes } = await context.ego.report(async () => {
      const rows = await page.locator("#grid").records({ more: page.getByRole("button", { name: "Go to next page" }) });
      return [rows.map(({ fields }) => fields), await page.evaluate(() => window.model())];
    });
    assert.deepEqual(notes, []);
    assert.equal(value[0].length, value[1].length);
    assert.deepEqual(value[0], value[1]);
  });
}

test.full("one page of a paged grid says that it is a part, and how to get the rest", async (context) => {
  await openLibrary(context, "mui-grid");
  const { value, notes } = await context.ego.report(async () => (await page.getByRole("row").records()).length);
  assert.equal(value, 100);
  assert.match(
    notes[0],
    /gave 100 of the 400 items.*only a part. For all, pass \{ more: page.getByRole\("button", \{ name: "Go to next page" \}\) \}/,
  );
});

test.full(
  "a copy that a grid measures with is no row, and a count in a header is no part of its name",
  async ({ ego, open }) => {
    const table = (rows) => `<tr><th>Boat <span>1-2 of 2</span><th>Tons${rows}</table>`;
    await open(`<div role=grid><table aria-hidden=true style="opacity:0;position:absolute">${table("<tr><td>Longest<td>999")}
    <table>${table("<tr><td>Ask<td>12<tr><td>Embla<td>7")}</div>`);
    assert.deepEqual(await ego.value(fieldsOf, "[role=grid]"), [
      { Boat: "Ask", Tons: "12" },
      { Boat: "Embla", Tons: "7" },
    ]);
    assert.doesNotMatch(await ego.value(async () => (await page.snapshot()) + (await page.markdown())), /Longest/);
  },
);

test.full("headers may be a table of their own, and a pager may have no words", async ({ ego, open }) => {
  await open(
    `<main><table><tr><th>Boat<th>Tons</table><table><tr><td>Ask<td>12</table><button class=next-page>›</button></main>`,
  );
  const { value, notes } = await ego.report(fieldsOf, "main");
  assert.deepEqual(value, [{ Boat: "Ask", Tons: "12" }]);
  assert.match(notes[0], /only a part/);
});

test.full("a control for more that matches nothing does not hide that there is more", async ({ ego, open }) => {
  await open(`<main><table><tr><th>Boat<th>Tons<tr><td>Ask<td>12</table><button>Next page</button></main>`);
  const { notes } = await ego.report(() => page.locator("table").records({ more: page.getByText("Older") }));
  assert.match(notes[0], /only a part.*Next page/);
});

test.full(
  "pinned columns may be a table over the main one, and tiles may be a grid without rows",
  async ({ ego, open }) => {
    const table = (style, ...rows) =>
      `<table style="position:absolute;top:0;left:0;${style}">${rows.map((row) => `<tr style="height:30px">${row}`).join("")}</table>`;
    await open(`<main>${table("width:400px", "<th style='visibility:hidden'>Boat<th>Tons", "<td><td>12", "<td><td>7")}
    ${table("width:100px", "<th>Boat", "<td>Ask", "<td>Embla")}</main>
    <div role=grid style="margin-top:200px">${repeat(3, (index) => `<div role=gridcell><div><b>Tile ${index}</b><p>Blue</p></div></div>`)}</div>`);
    assert.deepEqual(await ego.value(fieldsOf, "main"), [
      { Boat: "Ask", Tons: "12" },
      { Boat: "Embla", Tons: "7" },
    ]);
    assert.equal((await ego.value(fieldsOf, "[role=grid]")).length, 3);
  },
);

test.full(
  "a grid may be laid out with tables, and number only the headers that it has drawn",
  async ({ ego, open }) => {
    const table = (part) => `<table role=presentation style="width:300px;table-layout:fixed">${part}</table>`;
    await open(`<div role=grid>${table("<thead><tr><th aria-colindex=1>Boat<th aria-colindex=2>Tons")}
    ${table("<tr><td aria-colindex=2>Ask<td aria-colindex=3>12")}</div>`);
    assert.deepEqual(await ego.value(fieldsOf, "[role=grid]"), [{ Boat: "Ask", Tons: "12" }]);
  },
);

test.full("headers and labels that are not marked up as such name the fields", async ({ ego, open }) => {
  const strip = (...cells) => `<div class=line>${cells.map((text) => `<div class=cell>${text}</div>`).join("")}</div>`;
  const gridRow = (...cells) =>
    strip(...cells)
      .replace("class", "role=row aria-rowindex=1 class")
      .replaceAll("class=cell", "role=gridcell class=cell");
  const pair = (label, value) => `<div class=pair><div class=label>${label}</div><div class=value>${value}</div></div>`;
  const each = (draw) => repeat(3, (index) => draw(`Boat ${index}`, index));
  const body = `<div style="overflow:auto"><table>${each((name, tons) => `<tr><td>${name}<td>${tons}`)}</table></div>`;
  await open(`<style>.line{display:flex} .cell,td,th{width:90px}</style>
    <section><table><tr><th>Name<th>Tons<tr><td><input size=1><td><input size=1></table>${body}</section>
    <section><table><tr><td>Name<td>Tons</table>${body}<div class=pager><table><tr><td>All shown</table></div></section>
    <section><div class=head>${strip("Name", "Tons")}</div><div class=body>${each(strip)}</div></section>
    <section><div>${strip("Name", "Tons").replace("line", "'line header'")}${each(strip)}</div></section>
    <section><table><tr><th>Name<th>Tons</table><div>${each(gridRow)}</div></section>
    <section><div role=table><div>${gridRow("Name", "Tons")}</div><div style="overflow:auto">${each(gridRow)}</div></div></section>
    <section>${each((name, tons) => `<div class=card>${pair("Name", name)}${pair("Tons", tons)}</div>`)}</section>
    <section><div role=grid><div role=row><b role=columnheader>Name</b><b role=columnheader>Tons</b></div><div role=row>
      ${each((name, tons) => `<div role=row><i role=gridcell>${name}</i><i role=gridcell>${tons}</i></div>`)}</div></div></section>`);
  const lists = await ego.value(async () => {
    const lists = await Promise.all((await page.locator("section").all()).map((list) => list.records()));
    return lists.map((rows) => rows.map(({ fields }) => fields));
  });
  assert.deepEqual(lists, Array(8).fill([0, 1, 2].map((index) => ({ Name: `Boat ${index}`, Tons: `${index}` }))));
});

test("rows are found in a layout, among menus and messages, and where they have no element", async ({ ego, open }) => {
  const each = (draw) => repeat(3, (index) => draw(`Boat ${index}`, index));
  const body = each((name, tons) => `<tr><td>${name}<td>${tons}`);
  const table = `<table><tr><th>Name<th>Tons${body}</table>`;
  await open(`<section><table><tr><td>Menu<td>${table}<tr><td>Imprint</table></section>
    <section><table><tr><td>Find<td><input><td></table>${table}</section>
    <section><table><tr><td><b>Name</b><td><b>Tons</b>${body}<tr><td colspan=2>No more entries</table></section>
    <section><div style="display:grid;grid-template-columns:90px 90px"><b>Name</b><b>Tons</b>
      ${each((name, tons) => `<span>${name}</span><span>${tons}</span>`)}</div></section>
    <section><ul class=tabs><li><a href=/a>All</a><li><a href=/b>Sold</a></ul><div style="clip-path:inset(50%)"><ol><li>Press Enter</ol></div>
      <ul>${each((name, tons) => `<li><b data-field=Name>${name}</b> <i data-field=Tons>${tons}</i>`)}</ul></section>
    <main><h1>Boats</h1>${each((name, tons) => `<h2>${name}</h2><p>It carries ${tons} tons</p>`)}<form>Subscribe</form></main>`);
  const lists = await ego.value(async () => {
    const lists = await Promise.all((await page.locator("section,main").all()).map((list) => list.records()));
    return lists.map((rows) => rows.map(({ fields }) => fields));
  });
  const boats = (toRow) => [0, 1, 2].map((index) => toRow(`Boat ${index}`, `${index}`));
  const posts = boats((title, tons) => ({ title, text: `It carries ${tons} tons` }));
  assert.deepEqual(lists, [...Array(5).fill(boats((Name, Tons) => ({ Name, Tons }))), posts]);
});

test.full("a grid that is drawn on a canvas is never given as empty", async ({ ego, open }) => {
  await open(`<main><canvas><table role=grid aria-rowcount=500><tr><td>Ask<td>12</table></canvas></main>`);
  for (const selector of ["main", "canvas", "table"])
    assert.match(await ego.failure(fieldsOf, selector), /drawn on a <canvas>/);
  assert.match(
    await ego.timeoutReport((timeout) => page.getByRole("grid").records({ timeout })),
    /what a <canvas> has drawn/,
  );
});

test("a table has spans, stacked headers, times, icons, links and refs", async ({ ego, open, server }) => {
  await open(`<table><thead><tr><th rowspan=2>Team<th colspan=2>2026<th rowspan=2>Seen<th rowspan=2><tr><th>Won<th>Lost</thead>
    <tr><td rowspan=2><a href=/a>Ants</a><td>1<td>2<td><time datetime=2026-05-01>May</time><td><svg aria-label=Verified width=9 height=9></svg>
    <tr><td colspan=2>none<td><td><input type=checkbox checked><tr hidden><td>Hidden</table>`);
  const [rows, clicked] = await ego.value(async () => {
    const rows = await page.getByRole("table").records();
    return [rows, await page.locator(rows[1].ref).innerText()];
  });
  assert.deepEqual(
    rows.map(({ fields }) => fields),
    [
      {
        Team: "Ants",
        "2026 Won": "1",
        "2026 Lost": "2",
        Seen: "May",
        "Seen datetime": "2026-05-01",
        "column 5": "Verified",
      },
      { Team: "Ants", "2026 Won": "none", Seen: "", "column 5": "☑" },
    ],
  );
  assert.deepEqual(
    [rows[0].text, rows[0].links],
    ["Ants | 1 | 2 | May | Verified", [{ name: "Ants", href: `${server.origin}/a` }]],
  );
  assert.match(clicked, /^none/);
});

test("cards get the same key for the same place, with exact counts", async ({ ego, open }) => {
  const card = (
    n,
    badge = "",
  ) => `<div class="${badge ? "promoted" : "card"} p-4">${badge}<h3><a href=/${n}>Lamp ${n}</a></h3><span class="text-sm price">$${n}</span>
    <ul class=tags><li>new<li>red</ul><time datetime=2026-0${n}-01>then</time><button aria-label="1,23${n} likes">♡ 1.2K</button>
    <span><svg class="icon-comment" width=9 height=9></svg> ${n}</span><dl><dt>Weight<dd>${n} kg</dl></div>`;
  await open(
    `<main><h1>Lamps</h1><nav><a href=/>Home</a> <a href=/x>Help</a></nav><div>${card(1)}${card(2, "<b class=badge>Ad</b>")}${card(3)}</div></main>`,
  );
  const fields = (n) => ({
    title: `Lamp ${n}`,
    price: `$${n}`,
    tags: "new, red",
    time: `2026-0${n}-01`,
    likes: `1,23${n}`,
    comment: `${n}`,
    Weight: `${n} kg`,
  });
  assert.deepEqual(await ego.value(fieldsOf, "main"), [fields(1), { ...fields(2), badge: "Ad" }, fields(3)]);
});

test.full("an empty list is empty, and a single row is one", async ({ ego, open }) => {
  await open("<table><tr><th>Name</table><ul style='height:9px'></ul><ol><li>Only</ol>");
  assert.deepEqual(await Promise.all(["table", "ul", "ol", "li"].map((each) => ego.value(fieldsOf, each))), [
    [],
    [],
    [{ text: "Only" }],
    [{ text: "Only" }],
  ]);
});

const later = (
  body,
) => `<ul id=list></ul><button id=more onclick="setTimeout(draw, 200)">More</button><script>let n = 0;
  const items = () => [0, 1, 2].map((i) => "<li>Item " + (n * 3 + i)).join(""); function draw() { ${body}; n++; more.disabled = n === 3 } draw()</script>`;
for (const [name, html] of Object.entries({
  "adds rows": later(`list.insertAdjacentHTML("beforeend", items())`),
  "draws the longer list anew": later("list.innerHTML += items()"),
  "replaces the rows": later("list.innerHTML = items()"),
  "leads to another document": (request, response) => {
    const n = Number(request.url.split("=")[1] ?? 0);
    response.writeHead(200, { "content-type": "text/html" }).write(`<h1>Items</h1>${" ".repeat(2000)}<ul>`);
    setTimeout(
      () =>
        response.end(
          `${repeat(3, (i) => `<li>Item ${n * 3 + i}`)}</ul>${n < 2 ? `<a href="?n=${n + 1}">More</a>` : ""}`,
        ),
      200,
    );
  },
})) {
  test.variant(`more: a control that ${name}`, async ({ ego, open }) => {
    await open(html);
    const { value, notes } = await ego.report(async () => {
      const more = page.getByText("More");
      const url = page.url();
      const rows = await page.getByRole("list").records({ more });
      await page.goto(url);
      const texts = await page.getByRole("listitem").collect(undefined, { more, limit: 7 });
      await page.goto(url);
      return [
        rows.map(({ text }) => text),
        texts,
        (await page.getByRole("listitem").records({ more, until: ({ text }) => text === "Item 4" })).length,
      ];
    });
    assert.deepEqual([value, notes], [[numbers(9, "Item"), numbers(7, "Item"), 5], []]);
  });
}

test("more: a request that fails is an error, and no shorter list", async ({ ego, open }) => {
  await open(`<ul><li>One<li>Two</ul><button onclick="fetch('/missing')">More</button>`);
  assert.match(
    await ego.failure(() => page.getByRole("list").records({ more: page.getByText("More") })),
    /had 2 items, and the request for more failed: GET .*missing gave 404/,
  );
});

for (const pixelsPerRow of [20, 3]) {
  test.variant(`a list that follows only the wheel, a row for ${pixelsPerRow} px`, async ({ ego, open }) => {
    await open(`<div id=box role=list style="height:200px;overflow:hidden"></div><script>let top_ = 30;
      const draw = () => (box.innerHTML = Array.from({ length: 10 }, (_, i) => '<div role=listitem style="height:20px">Row ' + (top_ + i) + "</div>").join(""));
      box.addEventListener("wheel", (e) => { e.preventDefault(); top_ = Math.max(0, Math.min(50, top_ + Math.round(e.deltaY / ${pixelsPerRow}))); draw(); }); draw()</script>`);
    const texts = await ego.value(async () => [
      await page.getByRole("listitem").collect(),
      (await page.getByRole("list").records()).map(({ text }) => text),
    ]);
    assert.deepEqual(texts, [numbers(60, "Row"), numbers(60, "Row")]);
  });
}

test.full(
  "sticky rows count once, a recycled row's ref is stale, and a snapshot gives the count",
  async ({ ego, open }) => {
    await open(`<div role=grid aria-rowcount=102 id=grid style="height:300px;overflow:auto"><div role=row style="position:sticky;top:0;height:30px"><span role=columnheader>Name</span></div>
    <div id=rows style="position:relative;height:3000px">${repeat(12, () => '<div role=row style="position:absolute;height:30px"><span role=gridcell></span></div>')}</div>
    <div role=row style="position:sticky;bottom:0;height:30px"><span role=gridcell>Total</span></div></div>
    <script>(grid.onscroll = () => [...rows.children].forEach((row, i) => { const n = Math.min(88, Math.floor(grid.scrollTop / 30)) + i; row.style.top = n * 30 + "px"; row.firstChild.textContent = "Row " + n }))()</script>`);
    const [texts, names, first, last, snapshot] = await ego.value(async () => {
      const texts = await page.getByRole("row").collect();
      const rows = await page.getByRole("grid").records();
      const read = ({ ref }) =>
        page
          .locator(ref)
          .innerText()
          .catch((error) => error.message);
      return [
        texts,
        rows.map(({ fields }) => fields.Name),
        await read(rows[0]),
        await read(rows[99]),
        await page.snapshot(),
      ];
    });
    assert.deepEqual(
      [texts, names, last],
      [["Name", ...numbers(100, "Row"), "Total"], [...numbers(100, "Row"), "Total"], "Row 99"],
    );
    assert.match(first, /is stale/);
    assert.match(snapshot, /grid.*\[rows=102\]/);
  },
);

test.full(
  "a part of a page gives its rows whole, without its menus or a heading that has their classes",
  async ({ ego, open }) => {
    const row = (index) =>
      `<div class=item><div class=body><b>Issue ${index}</b><p>by Ada</div><div class=side>${index} replies</div></div>`;
    await open(`<main id=cards><header><div class=item><div class=body><h1>Orchard</h1></div></div></header>
    <div class=list>${repeat(4, row)}</div></main>
    <div id=items><nav><ul><li>Home<li>Help</ul></nav><ul><li>Pears from Oslo<li>Plums from Bergen</ul></div>`);
    const textsOf = async (selector) => (await page.locator(selector).records()).map(({ text }) => text);
    assert.deepEqual(
      await ego.value(textsOf, "#cards"),
      [0, 1, 2, 3].map((index) => `Issue ${index} | by Ada | ${index} replies`),
    );
    assert.deepEqual(await ego.value(textsOf, "#items"), ["Pears from Oslo", "Plums from Bergen"]);
  },
);

test.full(
  "a short grid among a page's sections gives its rows, also if it has no width itself",
  async ({ ego, open }) => {
    const row = (role, text) => `<div role=row style=width:400px><div role=${role}>${text}</div></div>`;
    const help = (title) => `<div class=part><b>${title}</b><p>${"Policies say who may do what. ".repeat(9)}</div>`;
    await open(
      `<main>${help("About")}<div class=part><b>Policies</b><div role=grid style=width:0>${row("columnheader", "Name")}${repeat(
        5,
        (index) => row("gridcell", `Policy ${index}`),
      )}</div></div>${help("More")}</main>`,
    );
    assert.deepEqual(
      await ego.value(fieldsOf, "main"),
      numbers(5, "Policy").map((Name) => ({ Name })),
    );
  },
);

test.run();
