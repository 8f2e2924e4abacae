// A list is whole or an error: pagers of every build, lists that fail or change midway, and what a row's fields hold.
import assert from "node:assert/strict";
import fc from "fast-check";
import { repeat } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const html = (response, body) => response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(body);
const test = browserSuite("whole lists", {
  "/rows": (request, response) => response.writeHead(request.url.includes("fail") ? 500 : 200).end("[]"),
  "/answer": (request, response) => response.end(new URL(request.url, "http://host").searchParams.get("body")),
  "/login": (request, response) => html(response, "<ul><li>Help<li>Terms</ul><input type=password>"),
});
const named = (count) => Array.from({ length: count }, (_, at) => `Row ${at}`);

/** For each page, the texts of its list's rows, or else the error's message and rows. */
const readEach = async ({ urls, options }) => {
  const outcomes = [];
  const texts = (rows) => rows.map(({ text }) => text);
  for (const url of urls) {
    await page.goto(url);
    const reading = page.locator("#list").records(options);
    outcomes.push(await reading.then(texts, ({ message, rows }) => ({ message, rows: texts(rows) })));
  }
  return outcomes;
};

/** Three pages of three rows. `controls` is the source of the pager's HTML, given `n` from 1. */
const paged = (
  controls,
  { start = 1, adds = false } = {},
) => `<meta charset=utf-8><ul id=list></ul><div id=pager></div><script>
  const at = (page) => 'onclick="go(' + page + ')"' + (page < 1 || page > 3 ? " disabled" : "");
  function go(n) {
    list.innerHTML = ${JSON.stringify(named(9))}.slice(${adds ? 0 : "n * 3 - 3"}, n * 3).map((row) => "<li>" + row).join("");
    pager.innerHTML = \`${controls}\`;
  }
  go(${start})</script>`;
const NUMBERS = "${[1, 2, 3].map((p) => p === n ? `<b>${p}</b>` : `<button ${at(p)}>${p}</button>`).join(' ')}";

test("more: true finds the list's own control, by its build and in any language", async ({ ego, server }) => {
  const pages = [
    paged(NUMBERS),
    paged(NUMBERS, { start: 3 }),
    paged(
      "${n * 3 - 2}–${n * 3} o 9 <span><button ${at(n - 1)}>Cynt</button><button ${at(n + 1)}>Nesaf</button></span>",
    ),
    paged("<button ${at(n - 1)}>‹</button><button ${at(n + 1)}>›</button><button ${at(3)}>»</button>"),
    paged(`${NUMBERS} <button onclick="list.innerHTML += '<li>Again'">Show all</button>`),
    paged(
      "<button ${at(n - 1)}><i class=arrow-left></i>Mua</button><button ${at(n + 1)}>Muri<i class=arrow-right></i></button>",
    ),
    paged("<button>Poista kaikki</button> <button ${at(n + 1)}>Näytä lisää</button>", { adds: true }),
    (request, response) => {
      const n = Number(request.url.split("=")[1] ?? 1);
      const link = n < 3 ? `<a href="?tudalen=${n + 1}">Nesaf</a>` : "";
      html(response, `<ul id=list>${repeat(3, (at) => `<li>Row ${n * 3 - 3 + at}`)}</ul>${link}`);
    },
  ];
  const urls = pages.map((each) => server.page(each));
  const { value, notes } = await ego.report(readEach, { urls, options: { more: true } });
  assert.deepEqual([value, notes], [Array(pages.length).fill(named(9)), []]);
});

test.full(
  "more: true finds a pager that is far away or on its last page, and a feed that is out of view",
  async ({ ego, server }) => {
    const steps =
      "${n > 1 ? `<button ${at(n - 1)}>Previous</button>` : ''}${n < 3 ? `<button ${at(n + 1)}>Next</button>` : ''}";
    const lookOnly =
      "${[1, 2, 3].map((p) => `<button ${at(p)} style='font-weight:${p === n ? 700 : 400}'>${p}</button>`).join('')}";
    const urls = [
      paged(steps, { start: 3 }),
      paged(lookOnly, { start: 2 }),
      paged("<h3>Go</h3><div class=pagination><button ${at(n + 1)}>›</button></div>"),
      `<div style="height:2000px"></div><ul id=list style="height:100px;overflow:auto"></ul><style>li{height:50px}</style><script>
      const observer = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && list.children.length < 9 && add());
      function add() {
        for (let i = 0; i < 3; i++) list.insertAdjacentHTML("beforeend", "<li>Row " + list.children.length);
        observer.disconnect();
        observer.observe(list.lastChild);
      }
      add()</script>`,
    ].map((each) => server.page(each));
    const { value, notes } = await ego.report(readEach, { urls, options: { more: true } });
    assert.deepEqual([value, notes], [Array(urls.length).fill(named(9)), []]);
  },
);

test("more: true clicks nothing that is not the list's", async ({ ego, server }) => {
  const list = `<ul id=list>${repeat(3, (at) => `<li>Row ${at}`)}</ul>`;
  const urls = [
    `${list}<p>Rated 1-3 by 320 users</p><a href=/money.html rel=next>Next</a>`,
    `${list}<button onclick="list.remove()">Delete all</button>`,
    `${list}<h2>Others</h2><ol><li>One<li>Two</ol><button onclick="list.remove()">Show more</button>`,
  ].map((each) => server.page(each));
  const { value, notes } = await ego.report(readEach, { urls, options: { more: true } });
  assert.deepEqual([value, notes], [Array(3).fill(named(3)), []]);
});

test.full("a control that stays at the list's end is no error if the end shows otherwise", async ({ ego, server }) => {
  const next = "<button onclick='go(${Math.min(n + 1, 3)})'>Next</button>";
  const urls = [
    paged(`Page \${n} of 3 ${next}`),
    paged(next).replace(',"Row 8"', ""),
    paged(`<button onclick='fetch("/rows").then(() => go(\${n + 1}))'>Show more</button>`, { adds: true }),
  ].map((each) => server.page(each));
  const { value, notes } = await ego.report(readEach, { urls, options: { more: true } });
  assert.deepEqual([value, notes], [[named(9), named(8), named(9)], []]);
});

const feed = (load) => `<ul id=list></ul><style>li{height:50px}</style><script>let count = 0, busy;
  const add = () => { for (let i = 0; i < 20; i++) list.insertAdjacentHTML("beforeend", "<li>Row " + count++); busy = false };
  add(); onscroll = () => { if (!busy && scrollY + innerHeight > document.body.scrollHeight - 60) { busy = true; ${load} } }</script>`;

/** Each case is a page, the number of rows that can be read, and why there are no more. */
async function assertFailures({ ego, server }, cases) {
  const urls = cases.map(([each]) => server.page(each));
  const outcomes = await ego.value(readEach, { urls, options: { more: true } });
  for (const [index, [, count, reason]] of cases.entries()) {
    assert.match(outcomes[index].message ?? `case ${index} passed for whole`, reason);
    assert.deepEqual(outcomes[index].rows, named(count));
  }
}
const three = repeat(3, (at) => `<li>Row ${at}`);

test("a list that stops for another reason than its end is an error, with the rows so far", async (context) => {
  await assertFailures(context, [
    [feed("fetch('/rows?' + (count < 40 ? count : 'fail')).then(({ ok }) => ok && add())"), 40, /rows gave 500/],
    [`<ul id=list>${three}</ul><button onclick="location = '/login'">Next</button>`, 3, /a sign-in page, at .*\/login/],
    [paged("Seite ${n} von 5 <button onclick=go(2)>Weiter</button>"), 6, /could not get to page 3/],
    [`<ul id=list>${three}</ul><p>Zeige 1 bis 3 von 12 Einträgen`, 3, /the 12 items that the list says it has/],
    [`<ul id=list>${three}</ul><p role=alert>Could not load the rest`, 3, /announced "Could not load the rest"/],
    [paged("<button onclick=go(2)>Next</button>"), 6, /a click on it brought nothing/],
    [`<ul id=list>${three}</ul><button>Whakaatu anō</button>`, 3, /whether .*Whakaatu.* brings/],
    [`<ul id=list>${three}</ul><p>Page <input value=1> of 4`, 3, /could not get to page 2/],
    [`<ul id=list>${three}</ul><p>Showing 1–10 of 12`, 3, /the 12 items that the list says it has/],
    [`<ul id=list>${three}</ul><script>history.replaceState(0, "", "?cursor=abc")</script>`, 3, /no way back/],
    [`<p>57 results<ul id=list>${repeat(10, (at) => `<li>Row ${at}`)}</ul>`, 10, /the 57 items that the page tells of/],
  ]);
});

test.full("an answer, a changed control or hidden room shows that a list is not whole", async (context) => {
  const asking = (body, then) =>
    feed(`fetch('/answer?body=${encodeURIComponent(body)}').then((answer) => answer.json()).then(() => ${then})`);
  await assertFailures(context, [
    [asking('{"data":null,"errors":[{"message":"Slow down"}]}', "0"), 20, /tells of an error/],
    [asking('{"has_more":true}', "{ add(); busy = true }"), 40, /says that there are more/],
    [paged("<button ${at(n + 1)}>${n < 2 ? 'Show more' : 'Toenga'}</button>", { adds: true }), 6, /whether .*Toenga/],
    [
      `<div style="height:60px;overflow:hidden"><ul id=list style="height:900px;margin:0">${three}</ul></div>`,
      0,
      /follows neither/,
    ],
  ]);
});

test("fields are plain values under one key for each column, and a row tells its states", async ({ ego, open }) => {
  const stars = (lit) => repeat(5, (at) => `<i style="color:${at < lit ? "orange" : "#ddd"}">★</i>`);
  const card = (style, name) => `<li><span class="${style}">${name}</span> <span class=amount><b>5</b></span>`;
  await open(`<meta charset=utf-8><table><tr><th>Ticket <span aria-hidden=true>arrow_upward</span><th>Paid ▲<th>Rating
    <tr aria-level=1 aria-expanded=false><td><s>Bug 7</s><td><label><input type=checkbox hidden checked><i>&nbsp;</i></label><td><div>${stars(2)}</div>
    <tr><th>Bug 8<td><input type=checkbox><td><div>${stars(0)}</div></table>
    <ul>${card("font-bold", "Ann")}${card("font-normal", "Bob")}</ul><dl><dt>Ash<dd>A tree<dd>Dust<dt>Elm<dd>A tree</dl>`);
  const [table, cards, terms] = await ego.value(() =>
    Promise.all(["table", "ul", "dl"].map((each) => page.locator(each).records())),
  );
  assert.deepEqual(
    table.map(({ fields, struck, level, collapsed }) => [fields, struck, level, collapsed]),
    [
      [{ Ticket: "Bug 7", Paid: "☑", Rating: "2/5" }, true, 1, true],
      [{ Ticket: "Bug 8", Paid: "☐", Rating: "0/5" }, undefined, undefined, undefined],
    ],
  );
  assert.deepEqual(cards[1].fields, { text: "Bob", amount: "5" });
  assert.deepEqual(terms[0].fields, { term: "Ash", description: "A tree Dust" });
  assert.equal(terms.length, 2);
});

/** A list of `count` rows that is drawn and goes wrong as `list` says. */
function generated({ build, count, delay, trouble }) {
  return `<div id=list role=list style="height:200px;overflow:auto"><div id=pad style="position:relative"></div></div><p id=pager></p><script>
    const build = "${build}", trouble = "${trouble}", STEP = 12;
    let rows = Array.from({ length: ${count} }, (_, at) => "Row " + at), from = 0, to = build === "virtual" ? Infinity : STEP, moves = 0, busy;
    const item = (name, at) => '<div role=listitem style="height:30px;' + (build === "virtual" ? "position:absolute;top:" + at * 30 + "px" : "") + '"><a href="/' + name + '">' + name + "</a></div>";
    function draw() {
      const first = Math.floor(list.scrollTop / 30);
      const items = rows.slice(from, to).map(item);
      if (build === "virtual") pad.style.height = rows.length * 30 + "px";
      pad.innerHTML = (build === "virtual" ? items.slice(first, first + 9) : items).join("");
      if (build === "paged") pager.innerHTML = "<button onclick=more() " + (to >= rows.length ? "disabled" : "") + ">Next</button>";
    }
    async function more() {
      busy = true;
      const isTroubled = ++moves === 2;
      await new Promise((go) => setTimeout(go, ${delay}));
      if (!(await fetch("/rows?" + (isTroubled && trouble === "fails" ? "fail" : moves))).ok) return;
      if (build === "paged") from = to;
      if (isTroubled && trouble === "shifts" && build === "paged") rows.unshift("New");
      to += STEP;
      draw();
      busy = false;
    }
    list.onscroll = () => {
      if (build === "feed" && !busy && to < rows.length && list.scrollTop > list.scrollHeight - 230) more();
      if (build !== "virtual") return;
      if (moves === 1 && trouble === "jumps") list.scrollTop = 9999;
      if (++moves === 2 && trouble === "shifts") rows.unshift("New");
      if (moves > 2 && trouble === "fails") list.scrollTop = 200;
      setTimeout(draw, ${delay});
    };
    if (trouble === "is redrawn") setInterval(draw, 90);
    draw()</script>`;
}

test("a click on a pager that is redrawn under it is made again", async ({ ego, server }) => {
  const redraws = "<script>addEventListener('mousedown', draw, { once: true })</script>";
  const urls = [server.page(generated({ build: "paged", count: 20, delay: 0, trouble: "none" }) + redraws)];
  assert.deepEqual(await ego.value(readEach, { urls, options: { more: true } }), [named(20)]);
});

const LISTS = fc.record({
  build: fc.constantFrom("virtual", "paged", "feed"),
  count: fc.integer({ min: 26, max: 45 }),
  delay: fc.constantFrom(0, 40, 120),
  trouble: fc.constantFrom("none", "fails", "shifts", "jumps", "is redrawn"),
});

for (const [add, seed, numRuns] of [
  [test, 1, 3],
  [test.full, 2, 20],
]) {
  add(`${numRuns} generated lists give their exact rows, or an error if they fail`, async ({ ego, server }) => {
    const lists = fc.sample(LISTS, { seed: Number(process.env.EGO_BROWSER_TEST_SEED ?? seed), numRuns });
    const urls = lists.map((list) => server.page(generated(list)));
    const outcomes = await ego.value(readEach, { urls, options: { more: true } }, { timeout: 300_000 });
    for (const [index, list] of lists.entries()) {
      const outcome = outcomes[index];
      const message = JSON.stringify({ list, outcome });
      if (list.trouble === "fails") assert.match(outcome.message ?? "", /gave 500|not be scrolled further/, message);
      else
        assert.deepEqual(
          outcome.filter?.((name, at) => name !== "New" || at > 0),
          named(list.count),
          message,
        );
    }
  });
}

test.full(
  "rows that are drawn while the list is looked up do not spare it the check of its count",
  async ({ ego, open }) => {
    await open(`<div style=height:200px;overflow:auto onscroll=grow()><ul id=list>${repeat(40, (at) => `<li>Row ${at}`)}</ul></div>
    <p>Showing 1–40 of 9000</p><script>
    const { port1, port2 } = new MessageChannel();
    grow = () => port1.postMessage(0);
    port2.onmessage = () => {
      if (list.children.length >= 300) return;
      list.insertAdjacentHTML("beforeend", "<li>Row " + list.children.length);
      for (const start = performance.now(); performance.now() - start < 1; );
      grow();
    }</script>`);
    const { error } = await ego.report(() => page.getByRole("listitem").records());
    assert.match(error?.message ?? "no error", /rest of the 9000 items/);
  },
);

test.run();
