// What makes one look enough: its density, its news, and refs and suggestions that need no second one.
import assert from "node:assert/strict";
import { refOf, repeat, shadow } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("dense look", {
  "/orders": (request, response) => response.writeHead(201).end(),
  "/rates": (request, response) => response.writeHead(500).end(),
  "/orders/search": "",
  "/hello": "",
});
const body = (text) =>
  text
    .replace(/ \[ref=\d+\]/g, "")
    .split("\n")
    .slice(1);

test("a card is a line, and the menu of the last page is one too", async ({ ego, server }) => {
  const menu = (current) =>
    `<nav>${["Home", "Coins", "Help"].map((name) => `<a href=#${name} ${name === current ? "aria-current=page" : ""}>${name}</a>`).join(" ")}</nav>`;
  const cards = repeat(
    2,
    (n) =>
      `<div class=card><div>Coin ${n}</div><div>$${n}</div><div><button>Buy</button><button>Sell</button></div></div>`,
  );
  const urls = [
    `${menu("Home")}<h1>Hello</h1>`,
    `${menu("Coins")}<p>Total: $1<p>+5%<div>${cards}</div><div style="cursor:pointer">More</div><div hidden>Words</div>`,
  ];
  const second = await ego.value(
    async (urls) => {
      await page.goto(urls[0]);
      await page.look();
      await page.goto(urls[1]);
      return await page.look();
    },
    urls.map((html) => server.page(html)),
  );
  assert.deepEqual(body(second), [
    'navigation: as before, with "Coins" [current]',
    "text: Total: $1 | +5%",
    'item: Coin 0 | $0 | button "Buy" | button "Sell"',
    'item: Coin 1 | $1 | button "Buy" | button "Sell"',
    'clickable "More" [collapsed]',
  ]);
});

test("it tells once what the steps sent and raised, also in a later call", async ({ ego, open }) => {
  await open(
    `<button onclick="fetch('/orders?key=1', { method: 'POST' }).then(() => fetch('/rates')); null.rate = 1">Buy</button><button>Stay</button><script>fetch("/hello", { method: "POST" })</script>`,
  );
  await ego.value(async () => {
    await page.settle();
    await page.control("Buy").click();
    await page.settle();
  });
  const [, news] = (await ego.value(() => page.look())).split("\n");
  assert.deepEqual(
    news
      .replace(/ Cannot.*\(page-\d+:1\)/, "")
      .replace("Since the last look: ", "")
      .split("; ")
      .sort(),
    ["GET /rates 500", "POST /orders 201", "TypeError:"],
  );
  assert.doesNotMatch(await ego.value(() => page.look()), /Since/);
  await ego.value(() => page.control("Buy").click());
  const later = await ego.value(async () => {
    for (const name of ["Buy", "Stay"]) await page.control(name).click();
    return await page.look();
  });
  assert.match(later, /POST \/orders 201 in an earlier call;.* POST \/orders 201 by "Buy"/);
});

test("a cut keeps the form, and a larger look gives what was cut or folded", async ({ ego, open }) => {
  await open(`${repeat(40, (n) => `<div><a href=/section/${n}>Side ${n}</a><button>Tool ${n}</button></div><hr>`)}<form><input aria-label=Query><button>Run</button></form>
    <ul>${repeat(60, (n) => `<li>The entry with number ${n}`)}</ul>`);
  const [cut, usual, large] = await ego.value(async () => [
    await page.look({ maxChars: 700 }),
    await page.look(),
    await page.look({ maxChars: 20_000 }),
  ]);
  assert.match(cut, /textbox "Query".*\nbutton "Run"[^]*\nCut/);
  assert.match(usual, /more listitems: "The entry with number \d+", .*… "The entry with number 59"/);
  assert.equal(large.match(/The entry with number/g).length, 60);
});

test("a ref outlives a redraw only if exactly one element is like it, in a like row", async ({ ego, open }) => {
  await open(`<div id=list></div><script>draw = (...names) => (list.innerHTML = names.map((name) => "<div class=card><b>" + name + "</b><div><button>Delete</button></div></div>").join(""));
    draw("Ann", "Bob", "Cy", "Di")</script>`);
  const [ann, bob, cy, di] = (await ego.value(() => page.look())).match(/(?<=ref=)\d+/g);
  const [owners, look] = await ego.value(
    async (refs) => {
      const ownerOf = (ref) =>
        page
          .locator(`@${ref}`)
          .locator("../..")
          .locator("b")
          .innerText()
          .catch(({ message }) => /is stale/.test(message));
      await page.evaluate(() => window.draw("Eve", "Bob", "Cy", "Cy", "Di"));
      const owners = [];
      for (const ref of refs) owners.push(await ownerOf(ref));
      return [owners, await page.snapshot({ find: "Di" })];
    },
    [ann, bob, cy],
  );
  assert.deepEqual(owners, [true, "Bob", true]);
  assert.equal(refOf(look, "Delete"), `@${di}`);
});

test("a miss is answered in the names that are shown, and with no page if the first is plainly right", async ({
  ego,
  open,
}) => {
  await open(
    `<div><div>Quote prefix</div><input></div><ul>${["Ann", "Bob"].map((name) => `<li>${name} <button>Delete</button>`).join("")}</ul>`,
  );
  const plain = await ego.failure(() => page.getByLabel("Quotes prefix").fill("Q", { timeout: 300 }));
  assert.match(plain, /Closest on the page:\n {2}getByRole\("textbox", \{ name: "Quote prefix" \}\)/);
  assert.doesNotMatch(plain, /listitem/);
  assert.match(
    await ego.failure(() => page.control("Delete", { in: "Cy" }).click({ timeout: 300 })),
    /in no row[^]*control\("Delete", \{ in: "Bob" \}\)[^]*listitem: Bob/,
  );
});

test("text reads through slots and soft hyphens, and find says what is collapsed", async ({ ego, open }) => {
  await open(
    `<span>Saved 3</span>${shadow("open", "<p role=status>Note: <slot></slot></p>")}<label>Ver&shy;trag <input></label><details><summary>Returns</summary>Within 45 days</details>`,
  );
  const [text, count, found] = await ego.value(async () => [
    await page.getByRole("status").innerText(),
    await page.getByLabel(/vertrag/i).count(),
    await page.snapshot({ find: "45 days" }),
  ]);
  assert.deepEqual([text, count], ["Note: Saved 3", 1]);
  assert.match(found, /collapsed.*"Returns"$/);
});

test("a key in a plain field is left out as a password is, and a value picks among fields of one name", async ({
  ego,
  open,
}) => {
  const key = "AbCd1234efGH5678ijKL";
  await open(`<table><tr><td>API Key<td><div><input readonly value=${key}></div><tr><td>Token name<td><input value=deployBot2027forStaging></table>
    <div><div>Move to:</div><input id=box type=checkbox><input id=path></div>`);
  const [texts, values] = await ego.value(async () => {
    await page.fillForm({ "Move to": true });
    await page.fillForm({ "Move to": "/tmp" });
    return [
      [await page.look(), await page.markdown(), await page.ariaSnapshot()],
      [await page.locator("#box").isChecked(), await page.locator("#path").inputValue()],
    ];
  });
  assert.ok(!texts.join().includes(key), texts.join("\n"));
  assert.match(texts[0], /"API Key".*\[filled\][^]*deployBot2027forStaging/);
  assert.deepEqual(values, [true, "/tmp"]);
});

test("fillForm takes the form with most of its names, and the field that can hold the value", async ({ ego, open }) => {
  const field = (label, id) => `<p><label>${label} <input id=${id}></label>`;
  await open(`<form>${field("User", "filter")}</form><form>${field("User:", "user")}<a href=/help>title</a>${field("Title of the site", "title")}${field("Prefix for the title", "prefix")}
    <table><tr><td>City<td><select id=how><option><option>NULL</select><td><input id=city></table></form>`);
  const [values, error] = await ego.value(async () => {
    await page.fillForm({ User: "jon", Title: "Hi", City: "Bergen" });
    const [ref] = /(?<=combobox.*ref=)\d+/.exec(await page.snapshot());
    await page.fillForm({ [`@${ref}`]: "NULL" });
    await page.fillForm({ City: "NULL" });
    return [
      await page.locator("input,select").evaluateAll((all) => all.map(({ value }) => value)),
      await page.fillForm({ User: "ann" }).catch(({ message }) => message),
    ];
  });
  assert.deepEqual(values, ["", "jon", "Hi", "", "NULL", "Bergen"]);
  assert.match(error, /it matches 2 elements/);
});

test.full(
  "a click takes a row's link over its checkbox, and a miss lists only its own form's empty fields",
  async ({ ego, open }) => {
    await open(`<div><input type=checkbox id=box> <a href=#opened>Night shift</a></div><form><label>Login <input required></label></form>
    <form><h2>Application</h2><div><span>Your CV</span><button type=button>Upload</button><input type=file hidden></div>
    <label>Name <input></label><label>City <input required></label><label>Size <select><option>S</select></label></form>`);
    const [state, error, snapshot] = await ego.value(async () => {
      await page.control("Night shift").click();
      const state = [new URL(page.url()).hash, await page.control("Night shift").isChecked()];
      return [
        state,
        await page.fillForm({ Name: "Ann", Size: "XL" }).catch(({ message }) => message),
        await page.snapshot(),
      ];
    });
    assert.deepEqual(state, ["#opened", false]);
    assert.match(error, /no "XL".*\n *The page is idle.*\nRequired, and still empty: "City"$/);
    assert.match(snapshot, /checkbox "Night shift"[^]*button "Your CV".*\[type=file\]/);
  },
);

test("a look leaves out closed menus that are only out of reach, and a click prefers what can be seen", async ({
  ego,
  open,
}) => {
  const hit = (name) => `onclick="document.title = '${name}'"`;
  await open(`<ul style="position:absolute;left:-999em"><li><a href=# ${hit("parked")}>Tags</a><li><a href=#>Export</a></ul>
    <div style="position:fixed;bottom:0;opacity:0">Loading</div><p role=status style="position:absolute;left:-999em">Saved</p>
    <a href=#main style="position:absolute;clip:rect(0,0,0,0)">Skip</a>
    <ul role=listbox style="position:absolute;clip-path:inset(50%)"><li role=option>Week</ul>
    <a href=# ${hit("seen")}><img alt=Tags width=9 height=9>Tags</a>
    <div tabindex=0>Story <i class=material-icons onclick="parentNode.className = 'marked'">star</i></div>`);
  const [look, title, count] = await ego.value(async () => {
    await page.control("Tags").click();
    return [await page.look(), await page.title(), await page.control("Export").count()];
  });
  assert.deepEqual(body(look.replace(" [focused]", "")), [
    "status: Saved",
    'link "Tags"',
    'clickable: Story | clickable "star"',
  ]);
  assert.deepEqual([title, count], ["seen", 1]);
});

test("a click on a container keeps off the controls in it, or fails", async ({ ego, open }) => {
  const logs = (name) => `onclick="hits.push('${name}'); event.stopPropagation()"`;
  const flex = "display:flex;justify-content:space-between;width:300px";
  await open(`<script>hits = []</script><div id=card style="${flex}" ${logs("card")}><b>Ann</b><button ${logs("delete")}>Delete</button><b>Bob</b></div>
  <div id=wrapper style="width:fit-content"><button ${logs("only")}>Only</button></div>
  <div id=full style="${flex}">${repeat(3, (n) => `<button style="flex:1" ${logs("part")}>Part ${n}</button>`)}</div>`);
  const [hits, error] = await ego.value(async () => {
    await page.locator("#card").click();
    await page.locator("#wrapper").click();
    const error = await page
      .locator("#full")
      .click({ timeout: 1000 })
      .catch(({ message }) => message);
    return [await page.evaluate(() => hits), error];
  });
  assert.deepEqual(hits, ["card", "only"]);
  assert.match(error, /other controls all over it, such as <button>Part 1/);
});

test("markdown cuts the menus first, goes on from a cut, and gives a section", async ({ ego, open }) => {
  const links = repeat(40, (n) => `<li><a href=/topic/${n}>Topic ${n}</a>`);
  await open(
    `<ul>${links}</ul><h1><span style="display:flex">Guide</span></h1><p><ruby>港<rt>みなと</rt></ruby>で</p>${repeat(8, (n) => `<h2>Part ${n}</h2>${repeat(3, (m) => `<p>Line ${n}.${m} ${"word ".repeat(20)}`)}`)}`,
  );
  const { parts, whole, section, error } = await ego.value(async () => {
    const parts = [];
    for (let from = 0; !Number.isNaN(from); from = Number(/from: (\d+)/.exec(parts.at(-1))?.[1]))
      parts.push(await page.markdown({ maxChars: 1200, from }));
    return {
      parts,
      whole: await page.markdown(),
      section: await page.markdown({ section: "part 5" }),
      error: await page.markdown({ section: "Prices" }).catch(({ message }) => message),
    };
  });
  assert.match(parts[0], /^# Guide\n\n港\(みなと\)で\n[^]*menus are left out[^]*take a section: "Part \d"/);
  assert.ok(parts.length > 2 && parts.every(({ length }) => length <= 1200));
  assert.equal(
    parts
      .map((part) => part.split("\n\n… ")[0])
      .join("")
      .replace(/\s/g, ""),
    whole.slice(whole.indexOf("# Guide")).replace(/\s/g, ""),
  );
  assert.deepEqual(section.match(/^(## Part|Line) \S+/gm), ["## Part 5", "Line 5.0", "Line 5.1", "Line 5.2"]);
  assert.match(error, /no heading matches "Prices".*"Guide", "Part 0"/);
});

test.full(
  "a look leaves out wrappers, doubles, spacers, skip links and a run of blank squares",
  async ({ ego, open }) => {
    await open(`<ul style="position:absolute;height:1px;overflow:hidden"><li><a href=/page#main>Skip to content</a></ul>
    <div role=menu><div role=menuitem><button disabled>Reply</button></div><div role=menuitem class=spacer>&nbsp;</div></div>
    <section aria-label=Author><a href=/ada><img alt=ada width=9 height=9></a><a href=/ada>ada</a></section>
    <div>${repeat(60, () => "<b class=day style='cursor:pointer;display:inline-block;width:9px;height:9px;background:green'></b>")}</div>`);
    const look = await ego.value(() => page.look());
    assert.doesNotMatch(look, /Skip|menuitem|spacer/);
    assert.match(look, /button "Reply" \[ref=\d+\] \[disabled\]/);
    assert.equal(look.match(/link "ada"/g).length, 1);
    assert.match(look, /… 58 more/);
  },
);

test.full("a spinner that turns unseen in a pseudo-element is no work", async ({ ego, open }) => {
  await open(
    `<style>@keyframes turn { to { rotate: 1turn } } b:after { content: "o"; display: inline-block; animation: turn 1s infinite }</style><b>Hi</b>`,
  );
  const [seen, unseen] = await ego.value(async () => {
    const seen = await page.reload().then(() => page.snapshot());
    await page.reload();
    await page.addStyleTag({ content: "b:after { opacity: 0 }" });
    return [seen, await page.snapshot()];
  });
  assert.match(seen, /a spinner is turning/);
  assert.doesNotMatch(unseen, /spinner/);
});

test.full(
  "a long form that comes back with an answer gives that, and not what was cut before",
  async ({ ego, open }) => {
    await open(`<script>if (sessionStorage.sent) document.write("<p role=alert>Saved</p>"); sessionStorage.sent = 1</script>
    ${repeat(140, (n) => `<label>The setting with the number ${n} <input></label><br>`)}`);
    const [first, second, larger] = await ego.value(async () => {
      const first = await page.look();
      await page.goto(`${page.url()}?result=1`);
      return [first, await page.look(), await page.look({ maxChars: 20_000 })];
    });
    assert.match(first, /Cut to 6000/);
    assert.match(second, /includes what the last look cut[^]*alert: Saved\n… as before, from .*$/);
    assert.match(larger, /number 139/);
  },
);

test.full("a look says once what a form's widgets say twice", async ({ ego, open }) => {
  const formats = ["Bold", "Italic", "Underline", "Strike", "Quote", "Link"];
  await open(`<label>Status <select><option>new<option>open</select></label><button role=combobox title=new>new</button>
    <div role=toolbar>${formats.map((name) => `<button>${name}</button>`).join("")}</div>
    <label style=cursor:pointer><input type=checkbox id=on hidden><span onclick=0 style="display:inline-block;width:40px;height:20px;background:red"></span></label><label for=on>Enabled</label>
    <span title=Add><a href=/new><svg width=16 height=16></svg></a></span><label>City <input placeholder="Enter the city"></label>
    <a href=/timer><svg width=16 height=16 data-original-title="Open timer"></svg></a>
    ${repeat(9, (n) => `<div><div>Street ${n}</div><table><tr><td><input><td><button>+</button><td><a href=/help/${n}>Help</a></table></div>`)}`);
  const look = await ego.value(() => page.look());
  assert.equal(look.match(/combobox/g).length, 1);
  assert.match(look, /toolbar: … 6 buttons that format, from "Bold" to "Link"/);
  assert.match(look, /link \[ref=\d+\] \[title="Open timer"\]\n/);
  assert.equal(look.match(/clickable/g).length, 1);
  assert.match(look, /link \[ref=\d+\] \[title="Add"\]\ntextbox "City" \[ref=\d+\]\n/);
  assert.equal(look.match(/Street 5/g).length, 1);
  assert.equal(look.match(/"Help"/g).length, 2);
});

test.full("an icon without any name is known by its shape, and a plus also as Add", async ({ ego, open }) => {
  const SHAPES = {
    plus: "<path d='M12 4v16M4 12h16'/>",
    close: "<path d='M5 5L19 19'/><path d='M19 5L5 19'/>",
    more: repeat(3, (at) => `<circle cx=12 cy=${5 + at * 7} r=1 />`),
    "chevron-right": "<path d='M9 5l7 7l-7 7'/>",
    "chevron-down": "<path d='M9 5l7 7l-7 7' transform='rotate(90 12 12)'/>",
    line: "<path d='M12 4v16'/>",
    square: "<rect x=4 y=4 width=16 height=16 />",
  };
  await open(
    Object.entries(SHAPES)
      .map(
        ([name, shape]) =>
          `<button class="px-2 h-10" onclick="model = '${name}'"><svg width=24 height=24 fill=none stroke=black>${shape}</svg></button>`,
      )
      .join(""),
  );
  const [snapshot, model] = await ego.value(async () => {
    await page.control("Add").click();
    return [await page.snapshot(), await page.evaluate("model")];
  });
  assert.deepEqual(
    [...snapshot.matchAll(/icon="(.*?)"/g)].map(([, name]) => name),
    Object.keys(SHAPES).slice(0, 5),
  );
  assert.doesNotMatch(snapshot, /class=/);
  assert.equal(model, "plus");
});

test.full("a look only counts a POST that searches, unless it fails", async ({ ego, open }) => {
  await open(
    `<button onclick="for (const url of ['/orders/search', '/lost/search']) fetch(url, { method: 'POST' })">Go</button>`,
  );
  const look = await ego.value(() => page.click("button").then(() => page.look()));
  assert.match(look, /Since the last look: POST \/lost\/search 404; 1 search request\n/);
});

test.full(
  "a row of plain cells is a line, and a long look has refs only where a name is not enough",
  async ({ ego, open }) => {
    const cell = (text) => `<div style=flex:1;cursor:pointer>${text}</div>`;
    const rows = repeat(
      15,
      (n) => `<div class=row style=display:flex>${[`Client ${n}`, "Oslo", `${n}.50`].map(cell).join("")}</div>`,
    );
    await open(`<div><a href=/a>Home</a><button>Reports</button><a href=/b>Help</a></div><h1>Clients</h1><div>${rows}</div>
    <p>${"Some words. ".repeat(18)}</p><button>Save</button><h2>Others</h2><button>Edit</button><hr><button>Edit</button>${repeat(8, (n) => `<input aria-label="Field number ${n}">`)}`);
    const lines = (await ego.value(() => page.look())).replace(/=\d+/g, "").split("\n");
    for (const line of [
      'controls: "Home" | "Reports" | "Help"',
      'item: clickables: "Client 2" | "Oslo" | "2.50"',
      'button "Save"',
      'button "Edit" [ref]',
    ])
      assert.ok(lines.includes(line), lines.join("\n"));
    assert.equal(await ego.value(() => page.control("Oslo", { in: "Client 2" }).count()), 1);
  },
);

test.full("a look waits for a shared worker's answer", async ({ ego, open }) => {
  const source =
    "onconnect = ({ ports: [port] }) => (port.onmessage = () => setTimeout(() => port.postMessage('Saved'), 400))";
  await open(`<button onclick=port.postMessage(1)>Save</button><h1 id=out></h1><script>
    port = new SharedWorker(URL.createObjectURL(new Blob([${JSON.stringify(source)}]))).port;
    port.onmessage = ({ data }) => (out.textContent = data)</script>`);
  const look = await ego.value(async () => {
    await page.control("Save").click();
    return await page.look();
  });
  assert.match(look, /heading "Saved"/);
});

test.full("a look leaves out a GraphQL query, and tells of a mutation", async ({ ego, open }) => {
  const send = (path, query) =>
    `fetch("${path}", { method: "POST", body: JSON.stringify({ query: "${query} { id }" }) })`;
  await open(
    `<button>Go</button><script>onclick = () => ${send("/hello", "query Me")}.then(() => ${send("/orders", "mutation")})</script>`,
  );
  const look = await ego.value(async () => {
    await page.control("Go").click();
    return await page.look();
  });
  assert.match(look, /^Since the last look: POST \/orders 201$/m);
});

test.full("a look waits for an application that has drawn nothing yet", async ({ ego, server }) => {
  const url = server.page(`<div id=root></div><script src=/hello></script><script>
    setTimeout(() => (root.textContent = "Ready"), 1100)</script>`);
  const look = await ego.value(async (address) => {
    await page.goto(address);
    return await page.look();
  }, url);
  assert.match(look, /Ready/);
});

test.full("an icon's copy of a name, a field's outline and a footer's links take no room", async ({ ego, open }) => {
  await open(`<a href=/a><svg role=img aria-label=Orders width=9 height=9></svg> Orders</a><p>${"Some words. ".repeat(18)}
    <div><input aria-label=Email><fieldset aria-hidden=true><legend>Email</legend></fieldset></div>
    <footer>${repeat(30, (n) => `<p><a href=/page-${n}>Another page ${n}</a>`)}</footer>`);
  const lines = body(await ego.value(() => page.look())).filter((line) => !line.startsWith("text:"));
  assert.deepEqual(lines.slice(0, 2), ['link "Orders"', 'textbox "Email"']);
  assert.match(lines[2], /^contentinfo: … 30 lines, with 30 links from "Another page \d"/);
});

test.full("two controls of the very name are listed without the page", async ({ ego, open }) => {
  await open("<h1>Flags</h1><section><button>New flag</button></section><aside><button>New flag</button></aside>");
  assert.doesNotMatch(await ego.failure(() => page.control("New flag").click()), /heading "Flags"/);
  assert.match(await ego.failure(() => page.control("New").click()), /heading "Flags"/);
});

test.full("a long list is not folded over the row that a form has just added", async ({ ego, open }) => {
  await open(`<input aria-label=Name id=field><button onclick="rows.rows[40].cells[0].textContent = field.value; field.remove()">Add</button>
    <table id=rows>${repeat(60, (n) => `<tr><td>Client ${n}<td>Some words on the client`)}</table>`);
  const look = await ego.value(async () => {
    await page.fillForm({ Name: "Ada Lovelace" });
    await page.control("Add").click();
    return await page.look();
  });
  assert.match(look, /more rows.*\n *row: Ada Lovelace \| Some words on the client\n.*more rows/);
});

test.full("a look waits for a worker that has answered only the first of several questions", async ({ ego, open }) => {
  const source = "onmessage = ({ data }) => setTimeout(() => postMessage(data), data * 70)";
  await open(`<button onclick="[0, 1, 2].forEach((n) => worker.postMessage(n))">Save</button><h1 id=out></h1><script>
    worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(source)}])));
    worker.onmessage = ({ data }) => data === 2 && (out.textContent = "Saved")</script>`);
  const look = await ego.value(async () => {
    await page.control("Save").click();
    return await page.look();
  });
  assert.match(look, /heading "Saved"/);
});

test.run();
