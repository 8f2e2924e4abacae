import assert from "node:assert/strict";
import { repeat } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("look", {
  "/late": (request, response) => setTimeout(() => response.end("Fresh"), 400),
  "/now": "now",
  "/never": () => {},
  "/stream": (request, response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n"),
  "/slow-frame": (request, response) =>
    setTimeout(
      () =>
        response
          .writeHead(200, { "content-type": "text/html" })
          .end("<script>parent.out.textContent = 'Fresh'</script>"),
      400,
    ),
});
const look = () => page.look();
const clickAndLook = async (name) => {
  await page.getByText(name, { exact: true }).click();
  return await page.look();
};

for (const [name, work] of Object.entries({
  "a request behind a debounce": "setTimeout(async () => show(await (await fetch('/late')).text()), 300)",
  "one request after another": "fetch('/late').then(() => fetch('/late?2')).then(() => show('Fresh'))",
  "a frame": "document.body.append(Object.assign(document.createElement('iframe'), { src: '/slow-frame' }))",
  "a colour's transition":
    "out.style.transition = 'color 0.4s'; getComputedStyle(out).color; out.style.color = 'red'; out.ontransitionend = () => show('Fresh')",
  "a transition": "out.animate({ opacity: 0 }, 400).onfinish = () => show('Fresh')",
  "aria-busy": "out.ariaBusy = true; setTimeout(() => { out.ariaBusy = false; show('Fresh') }, 1200)",
})) {
  test.variant(`settle waits for ${name}`, async ({ ego, open }) => {
    await open(
      `<button onclick="${work}">Go</button><p id=out>Stale</p><script>show = (text) => (out.textContent = text)</script>`,
    );
    const seen = await ego.value(async () => {
      await page.getByText("Go").click();
      return [await page.settle(), await page.locator("#out").textContent()];
    });
    assert.deepEqual(seen, [true, "Fresh"]);
  });
}

test("polling, streams and endless animations do not hold it up, and work that never ends gives false", async ({
  ego,
  open,
}) => {
  await open(`<p id=out>0</p><button onclick="fetch('/never')">Hang</button><script>new EventSource("/stream"); fetch("/stream"); out.animate({ rotate: "1turn" }, { duration: 500, iterations: Infinity });
    setInterval(() => fetch("/now"), 300); (function tick() { out.textContent++; setTimeout(tick, 200) })()</script>`);
  const seen = await ego.value(async () => {
    const first = await page.settle();
    await page.getByText("Hang").click();
    return [first, await page.settle({ timeout: 500 }), await page.snapshot(), await page.look({ timeout: 1500 })];
  });
  assert.deepEqual(seen.slice(0, 2), [true, false]);
  // The latest request is named, and a poll that follows the click closely may be under way too.
  for (const text of seen.slice(2)) assert.match(text, /Still at work: waiting for GET \/(never|now and \d more)/);
});

test.full("networkidle waits again after input", async ({ ego, open }) => {
  await open(
    `<input oninput="setTimeout(async () => (out.textContent = await (await fetch('/late')).text()), 200)"><p id=out>Stale</p>`,
  );
  const text = await ego.value(async () => {
    await page.waitForLoadState("networkidle");
    await page.locator("input").fill("a");
    await page.waitForLoadState("networkidle");
    return await page.locator("#out").textContent();
  });
  assert.equal(text, "Fresh");
});

test.full("each read of everything waits for the document that a click has opened", async ({ ego, open }) => {
  await open((request, response) => {
    response
      .writeHead(200, { "content-type": "text/html" })
      .write(`<a href="?${Math.random()}">Next</a>${" ".repeat(2000)}`);
    setTimeout(() => response.end("<p>late</p>"), 150);
  });
  const seen = await ego.value(async () => {
    const late = page.locator("p");
    const reads = [
      () => late.count(),
      () => late.all(),
      () => late.allInnerTexts(),
      () => late.evaluateAll((all) => all.length),
      () => late.isVisible(),
    ];
    const seen = [];
    for (const read of reads) {
      await page.getByText("Next").click();
      seen.push(await read().then((value) => Number(value.length ?? value)));
    }
    for (const name of ["snapshot", "markdown", "content"]) {
      await page.getByText("Next").click();
      seen.push(Number((await page[name]()).includes("late")));
    }
    return seen;
  });
  assert.deepEqual(seen, Array(8).fill(1));
});

test("the first look folds long runs, and later ones give only the changes", async ({ ego, open }) => {
  await open(`<title>Shop</title><h1>Shop</h1><button onclick="out.textContent = 'Added'">Add</button><p id=out>Empty</p>
    <ul>${repeat(200, (n) => `<li><a href=/item/${n}>Item number ${n}</a> costs $${n}`)}</ul>${repeat(12, (n) => `<div class=field><label>${"ABCDEFGHIJKL"[n]} field <input></label> A hint that is long enough to count.</div>`)}`);
  const first = await ego.value(look);
  assert.match(first, /Item number 2"[^]*… 1[89]\d more listitems[^]*"L field"[^]*records\(\)/);
  assert.ok(first.length < 3000 && first.includes('"G field"'), first);
  assert.match(await ego.value(look), /^Page: .*\nNo changes since the last look.$/);
  assert.match(
    await ego.value(clickAndLook, "Add"),
    /^Page: .*\nChanges since the last look:\n- text: Empty\n\+ text: Added$/,
  );
  assert.ok((await ego.value(() => page.getByRole("list").look({ maxChars: 300 }))).length <= 300);
});

test("what a modal blocks is one line, and is shown once it has closed", async ({ ego, open }) => {
  await open(
    `<h1>Shop</h1><input aria-label=Search><p>Fresh fruit</p><dialog id=box><button onclick="box.close()">Accept</button></dialog><script>box.showModal()</script>`,
  );
  assert.match(
    await ego.value(look),
    /^Page: .*\nA modal is open.*heading "Shop", textbox "Search"\ndialog.*\n {2}button "Accept".*$/,
  );
  assert.match(await ego.value(clickAndLook, "Accept"), /The modal has closed.[^]*text: Fresh fruit/);
});

test.full("a list that is drawn over a modal is shown with it, though it has no role", async ({ ego, open }) => {
  await open(`<button style="position:fixed;top:0">Behind</button><div style="position:fixed;inset:0;background:#0008"></div>
    <div role=dialog aria-modal=true aria-label=Tags style="position:fixed;inset:30%;background:#fff"><input aria-label=Key></div>
    <div style="position:absolute;left:31%;top:40%;cursor:pointer">Add tag</div>`);
  assert.match(
    await ego.value(look),
    /Behind it: .*button "Behind"\ndialog "Tags"[^]*\nclickable "Add tag" \[ref=\d+\]$/,
  );
});

test.full("a grid's rows are whole and in the order in which they are drawn", async ({ ego, open }) => {
  const row = (index, cells) =>
    `<div role=row aria-rowindex=${index}>${cells.map(([column, text]) => `<div role=gridcell aria-colindex=${column}>${text}</div>`).join("")}</div>`;
  await open(`<div role=grid><div>${row(2, [[1, "Pear"]])}${row(1, [[1, "Apple"]])}</div>
    <div>${row(2, [
      [3, "green"],
      [2, "20"],
    ])}${row(1, [
      [2, "10"],
      [3, "red"],
    ])}</div></div>`);
  assert.match(await ego.value(look), /\ngrid\n {2}row: Apple \| 10 \| red\n {2}row: Pear \| 20 \| green$/);
  const part = (column, text) =>
    `<div style="width:200px;overflow:hidden">${repeat(30, (n) => row(n + 1, [[column, `${text} ${n}`]]))}</div>`;
  await open(`<div role=grid style="display:flex">${part(1, "Crate")}${part(2, "Shelf")}</div>`);
  for (const options of [{ find: "Shelf 17" }, { scope: "only_within_viewport" }])
    assert.match(await ego.value((options) => page.snapshot(options), options), /row: Crate 17 \| Shelf 17\n?/);
});

test("the report on a stale ref gives the ref of what has taken its place", async ({ ego, open }) => {
  await open(
    `<h1>Tags</h1><p id=box><button>Save</button></p><button onclick="box.innerHTML = '<button>Save all</button>'">Redraw</button>`,
  );
  const [, ref] = /"Save" \[ref=(\d+)/.exec(await ego.value(look));
  const report = await ego.failure(async (ref) => {
    await page.getByText("Redraw").click();
    await page.locator(`@${ref}`).click();
  }, ref);
  const [, fresh] = /is stale[^]*button "Save all" \[ref=(\d+)/.exec(report);
  assert.notEqual(fresh, ref);
});

test("an alert that came and went between calls is told once", async ({ ego, open }) => {
  await open(
    `<button onclick="setTimeout(() => { out.textContent = 'Quota exceeded'; setTimeout(() => { out.textContent = ''; done = true }, 600) }, 1200)">Save</button><div role=alert id=out></div>`,
  );
  assert.doesNotMatch(await ego.value(clickAndLook, "Save"), /Quota/);
  await ego.value(() => page.waitForFunction("window.done"));
  assert.match(await ego.value(look), /Came and went: alert "Quota exceeded"/);
  assert.doesNotMatch(await ego.value(look), /Quota/);
});

test.full("a moved item shows as moved, and so does a selection that only a class marks", async ({ ego, open }) => {
  await open(`<h2>Backlog</h2><div id=card><a href=#1>Card one</a> <a href=#2>bug</a> <a href=#3>ada</a></div><h2>Done</h2><div id=done></div>
    <button onclick="done.append(card)">Move</button><p><button class=x onclick="this.classList.add('q9')">S</button><button class=x onclick="this.className = 'x is-active'">M</button></p>${repeat(9, (n) => `<p>Filler text ${n}`)}`);
  await ego.value(look);
  assert.match(
    await ego.value(clickAndLook, "Move"),
    /look:\n {2}heading "Done".*\n~ link "Card one" \[ref=\d+\] \[moved\].*\n~ link "bug".*\n~ link "ada".*$/,
  );
  assert.match(await ego.value(clickAndLook, "S"), /~ button "S".*\[gained-class="q9"\]/);
  assert.match(await ego.value(clickAndLook, "M"), /\+ button "M".*\[selected\]/);
});

test("the report of a miss ends with a look, unless the page has been given already", async ({ ego, open }) => {
  const miss = (timeout) => page.getByText("Absent").click({ timeout });
  await open("<h1>Shop</h1><p>Fresh fruit</p>");
  assert.match(await ego.timeoutReport(miss), /\nPage: .*\nheading "Shop".*\ntext: Fresh fruit$/);
  assert.doesNotMatch(await ego.timeoutReport(miss), /text: Fresh fruit/);
  await open("<h1>Other</h1><p>Dried fruit</p>");
  await ego.value(() => page.snapshot());
  assert.doesNotMatch(await ego.timeoutReport(miss), /text: Dried fruit/);
});

test.run();
