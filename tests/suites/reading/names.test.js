// Captions, control() and frameLocator(): one name for an element in a snapshot and in every locator.
import assert from "node:assert/strict";
import { repeat, shadow } from "../../support/pages.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("names");
const BOX = "display:inline-block;width:12px;height:12px;border:1px solid";
const POINTER = "cursor:pointer";
const ICONS = "<style>i { font-family: 'Material Symbols' } i:after { content: attr(data-icon) }</style>";
const toggle = (left) =>
  `<div style="${POINTER};position:relative;width:40px;height:20px;border-radius:10px;background:#ccc"><div style="position:absolute;left:${left}px;top:2px;width:16px;height:16px"></div></div>`;

/** Each page, and the lines that its snapshot has for controls and groups. */
const SHOWN = [
  [
    "<div><div>City:</div><input></div><div><div>Zip *</div><input placeholder=12345></div>",
    'textbox "City"',
    'textbox "Zip" [placeholder="12345"]',
  ],
  ["<table><tr><th><script>void 0</script>Qty<th>Item<tr><td><input><td>Pears</table>", 'textbox "Qty"'],
  ["Name <input><br>Size <select><option>S</select>", 'textbox "Name"', 'combobox "Size" [value="S"]'],
  ["<div><b>Rate</b><div style='font-size:11px'>Per hour, before tax</div><input></div>", 'textbox "Rate"'],
  [
    "<div style='display:grid;grid-template-columns:300px 300px'><div>First</div><div>Last</div><input><input></div>",
    'textbox "First"',
    'textbox "Last"',
  ],
  ["<div><div>Phone</div><input></div><div><input></div>", 'textbox "Phone"', "textbox"],
  ["<h1>Tasks</h1><input placeholder='New task'>", 'textbox "New task"'],
  ["<p>Please tell us who you are.</p><input placeholder=Email>", 'textbox "Email"'],
  ["<div><label>Price</label><div><span>USD</span><input></div></div>", 'textbox "Price"'],
  [
    "<div style='position:relative'><input><label style='position:absolute;left:4px'>Floating</label></div>",
    'textbox "Floating"',
  ],
  ["<table><tr><td>Host<td><input><tr><td>Port<td><input></table>", 'textbox "Host"', 'textbox "Port"'],
  [
    "<table><tr><td>Version<td>5<tr><td><a href=/t>Title</a><td><input><tr><td><td><input></table>",
    'link "Title"',
    'textbox "Title"',
    "textbox",
  ],
  [
    `<div><div>Tags</div><div><span style="background:#fc6;border-radius:9px">Work<button>×</button></span><input></div></div>`,
    'button "×"',
    'textbox "Tags"',
  ],
  [
    `<div><div>Move to:</div>${"<div>".repeat(5)}<table><tr><td><div><input type=checkbox></div><td><input></table>`,
    'checkbox "Move to"',
    'textbox "Move to"',
  ],
  ["<table><thead><tr><th><input type=checkbox><th>Name<tbody><tr><td><td>Ann</table>", "checkbox"],
  ["<label for=r>Edit</label><label><input id=r type=radio> Edit</label>", 'radio "Edit"'],
  ["<table><tr><td><input type=checkbox> <a href=/e>Edit</a></table>", "checkbox", 'link "Edit"'],
  ["<input title=[F] placeholder=Search>", 'textbox "Search"'],
  ["<label for=a>Server</label><select id=a hidden></select><input id=a>", 'textbox "Server"'],
  [
    `<span style="${POINTER}" title="${"The unit in which stock is counted. ".repeat(2)}">Unit</span>`,
    'clickable "Unit"',
  ],
  ["<div role=dialog><div onmousedown=void(0)><h4>Hello</h4><button>OK</button></div></div>", 'button "OK"'],
  ["<div aria-hidden=true style='position:absolute;left:-9999em'><button>Parked</button></div>"],
  ["<div><input> Some help</div><div><input></div>", "textbox", "textbox"],
  ["<table><tr><th>Item<th>Qty<tr><td>Pears<td><input></table>", 'textbox "Qty"'],
  ["<input type=checkbox> Milk <input type=checkbox checked> Eggs", 'checkbox "Milk"', 'checkbox "Eggs" [checked]'],
  ["Milk <input type=checkbox> Eggs <input type=checkbox>", 'checkbox "Milk"', 'checkbox "Eggs"'],
  [
    "<div><div>Size</div><div><input type=radio> Small <input type=radio> Large</div></div>",
    'group "Size"',
    'radio "Small"',
    'radio "Large"',
  ],
  [
    "<div><label>Days</label><ul><li><label><input type=checkbox>Mon</label><li><label><input type=checkbox>Tue</label></ul></div>",
    'group "Days"',
    'checkbox "Mon"',
    'checkbox "Tue"',
  ],
  [
    "<label for=box>Data</label><p>Some JSON<div id=box><div role=textbox contenteditable>{}</div></div>",
    'textbox "Data": {}',
  ],
  [
    `<div><div>Currency</div><div style="${POINTER};border:1px solid">Euro <span>▾</span></div></div>`,
    'clickable "Currency": Euro',
  ],
  [
    `<div style="${POINTER}"><div>📄</div><div>Invoices</div></div><button>💾 Save</button><button>👍</button>`,
    'clickable "Invoices"',
    'button "Save"',
    'button "👍"',
  ],
  [
    `<div><div>Status</div><div style="${POINTER};border:1px solid;width:200px">Open</div></div>`,
    'clickable "Status": Open',
  ],
  ["<button><i class=material-icons>delete</i> Remove</button>", 'button "Remove"'],
  [`${ICONS}<button><i data-icon=delete></i> Remove</button>`, 'button "Remove"'],
  [
    `${ICONS}<button role=checkbox aria-pressed=true><i data-icon=check_box></i></button>`,
    'checkbox [checked] [icon="check_box"]',
  ],
  ["<style>a:before { content: '\\f049' }</style><a role=button title='First page'></a>", 'button "First page"'],
  [
    "<label for=a>Quota</label><label style='display:inline-block;width:30px;height:9px'><input id=a type=checkbox hidden></label>",
    'clickable "Quota" [type=checkbox]',
  ],
  ["<button><span role=img class=anticon aria-label=caret-down>&emsp;</span>Settings</button>", 'button "Settings"'],
  ["<button><i class='ui-icon ui-icon-close'></i></button>", 'button [icon="close"]'],
  [
    `<p style="${POINTER}"><span class="box checked" style="${BOX}"></span> Mon<p style="${POINTER}"><span class=box style="${BOX}"></span> Tue`,
    'clickable "Mon" [type=checkbox] [checked]',
    'clickable "Tue" [type=checkbox]',
  ],
  [
    [22, 2]
      .map(
        (left, n) =>
          `<div style="display:flex;justify-content:space-between"><div>Alarm ${n}</div>${toggle(left)}</div>`,
      )
      .join(""),
    'clickable "Alarm 0" [type=switch] [checked]',
    'clickable "Alarm 1" [type=switch]',
  ],
  [
    `<div>${["#eee", "#26f", "#eee"].map((colour, n) => `<span style="${POINTER};border-radius:9px;background:${colour}">Tag ${n}</span> `).join("")}</div>`,
    'clickable "Tag 0"',
    'clickable "Tag 1" [selected]',
    'clickable "Tag 2"',
  ],
  [
    `<label for=a>Watch</label><span style=position:relative><input id=a type=checkbox style=opacity:0;margin:0><span class=icon-check
      style="${POINTER};${BOX};position:absolute;left:0;background:#26f"></span></span>`,
    'checkbox "Watch"',
  ],
];

test("what has no label is shown under its caption, and every name that is shown finds its element", async ({
  ego,
}) => {
  const results = await ego.value(
    async (pages) => {
      const results = [];
      for (const html of pages) {
        await page.setContent(html);
        const { content, refs } = await page.snapshotRaw();
        const lost = [];
        for (const { backendNodeId, role, name } of refs.filter(({ name }) => name))
          for (const locator of [page.control(name), page.getByRole(role, { name, exact: true })])
            if ((await page.locator(`@${backendNodeId}`).and(locator).count()) !== 1) lost.push(String(locator));
        const lines = content.split("\n").filter((line) => /\[ref=|^ *group/.test(line));
        results.push({ html, lines: lines.map((line) => line.trim().replace(/ \[ref=\d+\]| -> .*/g, "")), lost });
      }
      return results;
    },
    SHOWN.map(([html]) => html),
  );
  assert.deepEqual(
    results,
    SHOWN.map(([html, ...lines]) => ({ html, lines, lost: [] })),
  );
});

const card = (name, action = "Sell") =>
  `<div class=card><div>${name}</div><div>$5</div><div><button id="${name}">${action}</button></div></div>`;
const row = (name) => `<tr><td>${name}<td><button id="${name}">Edit</button>`;

/** Each page, with locators and the ids of what they match. */
const FOUND = [
  [
    "<div><nav><a id=a href=/all>Issues</a></nav><div><a href=/code>Code</a> <a id=b href=/own>Issues 4</a></div></div>",
    { 'control("Issues", { in: "Code" })': "b" },
  ],
  [
    "<div>Email</div><input id=a><label>Email <input id=b></label><div>Note:</div><textarea id=c></textarea>",
    {
      'getByLabel("Email")': "b",
      'getByLabel("note")': "c",
      'getByLabel("Note:")': "c",
      "getByLabel(/^Note$/)": "c",
      'getByLabel("note", { exact: true })': "",
      'control("Email")': "a b",
    },
  ],
  [
    "<input id=a placeholder='Search by name'><div><div>Name</div><input id=b></div>",
    { 'getByRole("textbox", { name: "Name" })': "b", 'getByRole("textbox", { name: "Search" })': "a" },
  ],
  [
    `<a id=a href=#1 aria-label="Pears (Edit)">Pears</a> <a id=b href=#2 aria-label="Move Pears to the bin">Trash</a>`,
    { 'control("Pears")': "a", 'control("Trash")': "b", 'control("bin")': "b" },
  ],
  [
    `<span>Gift wrap</span>${shadow("open", "<label><input id=a type=checkbox><slot></slot></label>")}`,
    { 'getByLabel("Gift wrap")': "a" },
  ],
  [
    `<button id=a>Save</button><a id=b href=#>Save all</a><p id=c style="${POINTER}">Unsaved work</p><button hidden>Save</button><p>Save`,
    {
      'control("save")': "a",
      'control("all")': "b",
      'control("Unsaved work")': "c",
      "control(/^Save/)": "a b",
      'control("saved")': "",
      'control("all").or(page.control("work"))': "b c",
    },
  ],
  [
    `<h1>Bitcoin and more</h1><div>${card("Bitcoin", "Buy")}${card("Bitcoin Cash")}${card("Chainlink")}${card("Neo", "Buy")}</div>`,
    {
      'control("Sell", { in: "chainlink" })': "Chainlink",
      'control("Sell", { in: /Cash/ })': "Bitcoin Cash",
      'control("Sell", { in: "Neo" })': "",
      'control("Sell", { in: "Bitcoin" })': "",
      'control("Buy", { in: "Bitcoin" })': "Bitcoin",
      'control("Sell", { in: "Monero" })': "",
      'locator(".card").filter({ has: page.control("Sell") }).last().control("Sell")': "Chainlink",
    },
  ],
  [
    `<p>Last opened: Order 7</p><table>${repeat(30, (n) => row(`Order ${n + 2}`))}</table>`,
    {
      'control("Edit", { in: "Order 2" })': "Order 2",
      'control("Edit", { in: "Order 7" })': "Order 7",
      'control("Edit", { in: "Order 1" })': "",
    },
  ],
  [
    `<div>${["Ann", "Bob"].map((name) => `<div><div><div>${name}</div><div>New</div></div><div><div>Due</div><button id=${name}>Pay</button></div></div>`).join("")}</div>`,
    { 'control("Pay", { in: "Bob" })': "Bob" },
  ],
  [
    "<div style='display:grid;grid-template-columns:1fr 1fr'><div>Ann</div><button id=a>Pay</button><div>Bob</div><button id=b>Pay</button><div>Cy</div></div>",
    { 'control("Pay", { in: "Bob" })': "b", 'control("Pay", { in: "Cy" })': "" },
  ],
  [
    `<div><input value=Cy><p>Deleted Di</p><table>${row("Ann")}</table></div>`,
    { 'control("Edit", { in: "Cy" })': "", 'control("Edit", { in: "Di" })': "" },
  ],
  [
    "<h2>Billing</h2><label>City <input id=a></label><h2>Shipping</h2><label>City <input id=b></label><h2>Notes</h2>",
    {
      'control("City", { in: "Billing" })': "a",
      'control("City", { in: "Shipping" })': "b",
      'control("City", { in: "Notes" })': "",
    },
  ],
  [
    "<button id=a>Delete</button><button>Edit</button><dialog id=d><button id=b>Delete</button></dialog><script>d.showModal()</script>",
    { 'control("Delete")': "b", 'control("Edit")': "" },
  ],
  [
    `<button id=a>Pay later</button><section><h2>Card</h2><iframe srcdoc="<button id=b>Pay</button><button id=c>Help</button>"></iframe></section><button id=d>Help</button><iframe hidden srcdoc="<button>Pay</button>"></iframe>`,
    {
      'control("Pay")': "b",
      'control("Help")': "d c",
      'control("Help", { in: "Card" })': "c",
      'locator("section").control("Help")': "c",
      'frameLocator().locator("#b")': "b",
      'frameLocator().locator("#a")': "a",
      'frameLocator().locator("#z")': "",
    },
  ],
];

test("a name finds the control that is meant, and never one of another row", async ({ ego }) => {
  const results = await ego.value(async (cases) => {
    const results = [];
    for (const [html, codes] of cases) {
      await page.setContent(html);
      const found = {};
      for (const code of Object.keys(codes)) {
        const all = await new Function("page", `return page.${code}`)(page).all();
        found[code] = (await Promise.all(all.map((each) => each.getAttribute("id")))).join(" ");
      }
      results.push([html, found]);
    }
    return results;
  }, FOUND);
  assert.deepEqual(results, FOUND);
});

test("control acts in a frame of another site, and is strict across frames", async ({ ego, server, open }) => {
  const inner = server.page("<div>Card number</div><input><button>Help</button>", server.otherSite);
  await open(`<a href=#>Card number</a><button>Help</button><iframe src="${inner}"></iframe>`);
  const [value, ...errors] = await ego.value(async () => {
    await page.control("Card number").fill("4242");
    const failure = (work) => Promise.try(work).catch((error) => error.message);
    return [
      await page.frameLocator().getByLabel("Card number").inputValue(),
      await failure(() => page.control("Help").click()),
      await failure(() => page.frameLocator().getByText("Help").click()),
      await failure(() => page.control(" ")),
    ];
  });
  assert.equal(value, "4242");
  for (const error of errors.slice(0, 2))
    assert.match(error, /strict mode violation: it matches 2 elements[^]*frameLocator\("iframe"\)/);
  assert.match(errors[2], /the name must not be empty/);
});

test.full("a click takes the button of the form just filled in over a link of its name", async ({ ego, open }) => {
  await open(`<a href=#login>Log in</a><form onsubmit="document.title = 'sent'; return false"><label>User <input
    autofocus></label><button>Log in</button><button>Delete</button></form><a href=#other>Delete</a>`);
  assert.match(await ego.failure(() => page.control("Log in").click()), /strict mode violation/);
  const title = await ego.value(async () => {
    await page.fillForm({ User: "ada" });
    await page.control("Log in").click();
    return await page.title();
  });
  assert.equal(title, "sent");
  assert.match(await ego.failure(() => page.control("Delete").click()), /strict mode violation/);
});

test.run();
