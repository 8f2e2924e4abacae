// markdown() and collect().
import assert from "node:assert/strict";
import { repeat, shadow, tablePage } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const after = (delay) => (_, response) => setTimeout(() => response.end(), delay);
const test = browserSuite("reading", { "/slow": after(2200), "/soon": after(400) });

function reads(name, html, lines) {
  test.variant(`markdown: ${name}`, async ({ ego, server, open }) => {
    await open(typeof html === "function" ? html(server) : html);
    const text = await ego.value(() => page.markdown());
    assert.deepEqual(text.replaceAll(server.origin, "ORIGIN").split("\n").filter(Boolean), lines);
  });
}

reads(
  "headings, links, lists and code",
  `<h1>Title</h1><div role=heading aria-level=3>Sub</div><p>A <b>bold</b> <a href="/a(1)">link</a>, <code>x_y</code> <img alt=Logo src=/l.png></p>
   <ol start=3><li>One<ul><li>Inner</ul><li><p>Two</ol><blockquote>Said</blockquote><pre>if (a)\n  *b*</pre><a href=/card><h2>Card</h2></a>`,
  [
    "# Title",
    "### Sub",
    "A **bold** [link](ORIGIN/a\\(1\\)), `x_y` ![Logo](ORIGIN/l.png)",
    "3. One",
    "   - Inner",
    "4. Two",
    "> Said",
    "```",
    "if (a)",
    "  *b*",
    "```",
    "## [Card](ORIGIN/card)",
  ],
);

reads(
  "numbers mean what they show",
  `<style>.minus::before{content:"-"}</style><p>Owed <span class=minus>40</span><p>10<sup>6</sup> <span style="text-decoration:line-through"><span>$</span>20</span> <del style="text-decoration:none">$30</del>
   <p><span style="margin-right:8px">Qty 1</span><span>5 left</span><p>Total <input readonly value=42> <input readonly type=password value=secret>
   <ol start=5><li>a<li value=10>b<li>c</ol><ol reversed><li>d<li>e</ol>`,
  ["Owed -40", "10^6 ~~$20~~ ~~$30~~", "Qty 1 5 left", "Total 42", "5. a", "10. b", "11. c", "2. d", "1. e"],
);

reads(
  "lists keep their letters and Roman numerals",
  `<ol type=a start=26><li>z<li>after<ol type=I start=1994><li>year<li value=4000>beyond</ol></ol>
   <ol style="list-style:lower-roman" start=0><li>none<li>one<li value=9>nine<li type=A>ten</ol>`,
  ["z. z", "aa. after", "    MCMXCIV. year", "    4000. beyond", "0. none", "i. one", "ix. nine", "J. ten"],
);

reads(
  "icons give their labels",
  `<table><tr><th>A<th>B<th>C<th>D<th>E<tr><td><svg role=img aria-label=No width=9 height=9></svg><td><svg width=9 height=9><title>Yes</title></svg>
   <td><i title=Soon></i><td><span role=img aria-label="3 of 5">★★★★★</span><td><svg aria-hidden=true aria-label=no></svg><span title=no>Text</span></table>`,
  ["| A | B | C | D | E |", "| --- | --- | --- | --- | --- |", "| No | Yes | Soon | 3 of 5 ★★★★★ | Text |"],
);

reads(
  "tables keep their columns",
  `<table><caption>Stock</caption><thead><tr><th>A<th>B<th>C<tbody><tr><td rowspan=2>1<td colspan=2>x|y<tr><td><td><p>p<p>q<tr hidden><td>no</table>
   <div role=grid><div role=row><div role=columnheader>D</div><div role=columnheader>E</div></div><div role=row><div role=gridcell>4</div><div role=gridcell>5</div></div></div>
   <table role=presentation><tr><td>Laid<td>out</table>`,
  [
    "Stock",
    "| A | B | C |",
    "| --- | --- | --- |",
    "| 1 | x\\|y |  |",
    "|  |  | p q |",
    "| D | E |",
    "| --- | --- |",
    "| 4 | 5 |",
    "Laid out",
  ],
);

reads(
  "frames and shadow roots are in their places",
  (server) => `<p>Before</p><iframe src="${server.page("<h2>Framed</h2>", server.otherSite)}"></iframe>
    <div>slotted</div>${shadow("closed", "<p>Closed <slot></slot></p>")}<p>After`,
  ["Before", "## Framed", "Closed slotted", "After"],
);

reads(
  "nothing hidden, typed or inlined, and text stays text",
  `<p hidden>a<p style="visibility:hidden">b</p><details><summary>Sum</summary>c</details><script>1</script><style>p{}</style>
   <input value=d><p><a href="data:,eeee">Data</a> <img src="data:,ffff" alt=Dot><p># &lt;script&gt; *not* snake_case`,
  ["Sum", "Data Dot", "\\# \\<script> \\*not\\* snake_case", '… Collapsed, so left out until clicked: "Sum".'],
);

test("markdown: maxChars counts the note of the cut, and a locator reads its part", async ({ ego, open }) => {
  await open(tablePage(600));
  const [cut, whole, part, row] = await ego.value(async () => [
    await page.markdown({ maxChars: 1000 }),
    await page.markdown({ maxChars: Infinity }),
    await page.locator("h2").markdown(),
    await page.locator("#r3").markdown(),
  ]);
  assert.ok(cut.length <= 1000 && cut.length > 800);
  assert.match(cut, /\|\n\n… Cut to 1000 characters/);
  assert.match(whole, /Edit 599 \|\n\n## The end\n\nNext page$/);
  assert.equal(part, "## The end");
  assert.match(row, /^3 \[User 3\]\(.*\) user3@example.com Edit 3$/);
});

const numbers = (count, label = String) => Array.from({ length: count }, (_, index) => label(index));

/** 150 rows, of which only those in view exist. `draw` fills `pad` with those from `first` on. */
function virtualList(label, draw) {
  return `<div id=box style="height:300px;overflow:auto;scroll-behavior:smooth"><div id=pad style="height:4500px;position:relative"></div></div>
    <style>.row{position:absolute;height:30px}</style><script>
    const label = ${label};
    const show = () => { const first = Math.min(138, Math.floor(box.scrollTop / 30)); ${draw} };
    box.onscroll = show; show();</script>`;
}
const REDRAW = `pad.innerHTML = Array.from({ length: 12 }, (_, i) => '<div class=row style="top:' + (first + i) * 30 + 'px">' + label(first + i) + '</div>').join("")`;
const RECYCLE = `for (let n = first; n < first + 12; n++) {
  while (pad.children.length < 12) pad.insertAdjacentHTML("beforeend", "<div class=row></div>");
  Object.assign(pad.children[n % 12], { textContent: label(n) }).style.transform = "translateY(" + n * 30 + "px)" }`;

for (const [name, label, draw] of [
  ["redraws its rows", (n) => `Row ${n}`, REDRAW],
  ["recycles its rows out of order", (n) => `Row ${n}`, RECYCLE],
  ["has rows that look alike", (n) => `Row ${n % 2}`, RECYCLE],
  ["draws late", (n) => `Row ${n % 20}`, `setTimeout(() => { ${REDRAW} }, 60)`],
]) {
  test.variant(`collect: a virtualised list that ${name} gives each once, in order`, async ({ ego, open }) => {
    await open(virtualList(label, draw));
    const rows = await ego.value(async () => {
      await page.locator("#box").evaluate((box) => box.scrollTo({ top: 2000, behavior: "instant" }));
      return page.locator(".row").collect((row) => row.textContent);
    });
    assert.deepEqual(rows, numbers(150, label));
  });
}

for (const [name, placeholder, wait] of [
  ["say that they are loading", "Loading…", "new Promise((go) => setTimeout(go, 400))"],
  ["are skeletons", "<i class=Skeleton-root></i>", "new Promise((go) => setTimeout(go, 400))"],
  ["are blank", "<i></i>", "new Promise((go) => setTimeout(go, 400))"],
  ["are in another language", "Lädt", "fetch('/soon?' + part)"],
]) {
  test.full(`collect: a virtualised list whose rows at first ${name} gives what they become`, async ({ ego, open }) => {
    const label = `(n) => { const part = Math.floor(n / 40);
      if (!(part in parts)) { parts[part] = false; ${wait}.then(() => { parts[part] = true; show() }) }
      return parts[part] ? "Row " + n : "${placeholder}" }`;
    await open(`<script>const parts = { 0: true }</script>${virtualList(label, REDRAW)}`);
    const { value, notes } = await ego.report(() => page.locator(".row").collect((row) => row.textContent));
    assert.deepEqual([value, notes], [numbers(150, (n) => `Row ${n}`), []]);
  });
}

test.full(
  "collect: placeholders that are never filled in are an error, and a list's own last one is reached",
  async ({ ego, open }) => {
    await open(`<li>a<li aria-busy=true>b<li>Loading...<li>Loading dock`);
    assert.match(
      await ego.failure(() => page.locator("li").collect()),
      /had 4 items, and 2 rows never finished loading/,
    );
    await open(`<ul><li id=end>Loading more…</ul><style>li{height:50px}</style><script>let count = 0;
    const add = () => { for (let i = 0; i < 30; i++) end.insertAdjacentHTML("beforebegin", "<li>" + count++); if (count === 90) end.remove() };
    add(); new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && fetch("/soon").then(add)).observe(end)</script>`);
    const { value, notes } = await ego.report(() => page.locator("li").collect());
    assert.deepEqual([value, notes], [numbers(90), []]);
  },
);

/** A box that adds 20 rows when it is scrolled near its end, up to 100, and then runs `after`. */
function feed(style, after = "") {
  return `<div id=box style="height:300px;overflow:auto;${style}"></div><script>let count = 0;
    const add = () => { for (let i = 0; i < 20 && count < 100; i++) box.insertAdjacentHTML("beforeend", "<p style='flex:none;height:40px;margin:0'>" + count++); ${after} };
    add(); box.onscroll = () => box.scrollHeight - Math.abs(box.scrollTop) < 350 && count < 100 && add()</script>`;
}

for (const [name, html] of [
  ["drops its oldest rows", feed("", "while (box.children.length > 30) box.firstChild.remove()")],
  ["starts at its bottom", feed("display:flex;flex-direction:column-reverse")],
  ["draws only what is near", repeat(100, (n) => `<p style="content-visibility:auto;height:100px">${n}</p>`)],
  [
    "hollows out what has been passed",
    `${repeat(100, (n) => `<p style="height:50px">${n}</p>`)}<script>onscroll = () => {
      for (const p of document.querySelectorAll("p")) if (p.getBoundingClientRect().bottom < -100) p.textContent = "" }</script>`,
  ],
  [
    "runs from right to left",
    `<div id=box dir=rtl style="width:400px;overflow:auto"><div id=pad style="width:5000px;height:80px;position:relative"></div></div><script>
      (box.onscroll = () => { const first = Math.min(90, Math.floor(-box.scrollLeft / 50));
        pad.innerHTML = Array.from({ length: 10 }, (_, i) => "<p style='position:absolute;width:50px;right:" + (first + i) * 50 + "px'>" + (first + i)).join("") })()</script>`,
  ],
  [
    "shows a spinner for a while",
    `${repeat(10, (n) => `<p>${n}</p>`)}<progress id=wait></progress><script>setTimeout(() => {
      for (let n = 10; n < 100; n++) wait.insertAdjacentHTML("beforebegin", "<p>" + n); wait.remove() }, 3000)</script>`,
  ],
]) {
  test.full(`collect: a list that ${name} gives each once, in order`, async ({ ego, open }) => {
    await open(html);
    assert.deepEqual(await ego.value(() => page.locator("p").collect()), numbers(100));
  });
}

test.full("collect: items that stay blank are items too", async ({ ego, open }) => {
  const label = (n) => (n % 7 === 3 ? "" : String(n));
  await open(repeat(60, (n) => `<p style="height:50px">${label(n)}</p>`));
  const { value, notes } = await ego.report(() => page.locator("p").collect());
  assert.deepEqual([value, notes], [numbers(60, label), []]);
});

test.full("collect: a chat that loads older messages at its top gives them all", async ({ ego, open }) => {
  await open(`<div id=box style="height:300px;overflow:auto"></div><script>let oldest = 60;
    const add = () => { const height = box.scrollHeight;
      for (let i = 0; i < 20; i++) box.insertAdjacentHTML("afterbegin", "<p>" + --oldest);
      box.scrollTop = box.scrollHeight - height };
    add(); box.onscroll = () => box.scrollTop === 0 && oldest > 0 && fetch("/soon").then(add)</script>`);
  assert.deepEqual(await ego.value(() => page.locator("p").collect()), numbers(60));
});

/** Adds 30 items whenever its end is in view, after `wait`. */
function lazyList(total, wait) {
  return `<ul id=list></ul><p id=end>End</p><style>li{height:50px}</style><script>let count = 0;
    new IntersectionObserver(async ([{ isIntersecting }]) => { if (!isIntersecting) return; if (count) await ${wait};
      for (let i = 0; i < 30 && count < ${total}; i++) list.insertAdjacentHTML("beforeend", "<li>" + count++) }).observe(end)</script>`;
}

test("collect: it waits for a timer and for a slow server", async ({ ego, open }) => {
  await open(lazyList(80, `(count < 60 ? new Promise((go) => setTimeout(go, 400)) : fetch("/slow"))`));
  assert.deepEqual(await ego.value(() => page.getByRole("listitem").collect()), numbers(80));
});

test("collect: limit, until and key end or thin an endless list, and a timeout says how far it got", async ({
  ego,
  open,
}) => {
  await open(lazyList(Infinity, "0"));
  const results = await ego.value(async () => {
    const items = page.locator("li");
    const read = (item) => Number(item.textContent);
    const last = 44;
    return [
      await items.collect(read, { limit: 70 }),
      await items.collect(read, { until: (n) => n === last }),
      await items.collect(read, { key: (n) => Math.floor(n / 10), limit: 3 }),
      await items.collect(read, { key: (n) => n.id }).catch(String),
      await items.collect(read, { timeout: 2500 }).catch(String),
    ];
  });
  assert.deepEqual(results.slice(0, 3), [numbers(70, Number), numbers(45, Number), [0, 10, 20]]);
  assert.match(results[3], /key gave undefined/);
  assert.match(results[4], /TimeoutError.*had \d+ items and did not reach the end/);
});

test.full("collect: placeholders give what they become, in a frame too", async ({ ego, server, open }) => {
  const inner = `${repeat(40, (n) => `<p style="height:60px" data-n=${n}>…</p>`)}<script>
    const filling = new IntersectionObserver((all) => all.forEach(({ target, isIntersecting }) => isIntersecting && (target.textContent = target.dataset.n)));
    for (const p of document.querySelectorAll("p")) filling.observe(p)</script>`;
  await open(`<iframe height=400 src="${server.page(inner, server.otherSite)}"></iframe>`);
  assert.deepEqual(await ego.value(() => page.frameLocator("iframe").locator("p").collect()), numbers(40));
});

test("collect: a miss, a throw and a navigation are errors", async ({ ego, open }) => {
  await open(`${repeat(99, (n) => `<p>Item ${n}`)}<script>onscroll = () => location.reload()</script>`);
  const messages = await ego.value(async () => [
    await page.locator("li").collect(undefined, { timeout: 500 }).catch(String),
    await page
      .locator("p")
      .collect((item) => item.no.such)
      .catch(String),
    await page.locator("p").collect({ limit: 1 }).catch(String),
    await page.locator("p").collect().catch(String),
  ]);
  [/found no match/, /reading 'such'/, /takes a function/, /navigat/].forEach((pattern, index) =>
    assert.match(messages[index], pattern),
  );
});

test.run();
