// A verb that returns has been verified. Each case runs on a new page, and gives its outcome and the application's value.
import assert from "node:assert/strict";
import { check } from "../../support/outcomes.js";
import { browserSuite } from "../../support/suite.js";
import { calendarIn, widgetPage, WIDGETS } from "../../support/widgets.js";

const test = browserSuite("outcomes", {
  "/slow": (_, response) => setTimeout(() => response.end(), 150),
  "/application.js": (_, response) => setTimeout(() => response.end(`field.onclick = () => (model = "done")`), 200),
  "/sandboxed": (_, response) =>
    response
      .writeHead(200, { "content-type": "text/html", "content-security-policy": "sandbox" })
      .end("<div contenteditable>old</div>"),
  "/refuse": (_, response) => response.writeHead(413).end(),
  "/postback": (request, response) => {
    const sent = new URL(request.url, "http://host").searchParams;
    const marked = (name, value, mark) => (sent.get(name) === value ? mark : "");
    response.writeHead(200, { "content-type": "text/html" })
      .end(`<form onchange="${sent.has("late") ? "setTimeout(() => this.submit())" : "submit()"}">
      <select name=size><option>S<option ${marked("size", "M", "selected")}>M<option>L</select>
      <input type=checkbox name=gift ${marked("gift", "on", "checked")}><input type=checkbox name=rush>
      <input type=radio name=way value=post checked><input type=radio name=way value=van ${marked("way", "van", "checked")}><input
      type=radio name=way value=air>
      <div><select name=plan hidden><option>Basic<option ${marked("plan", "Pro", "selected")}>Pro<option>Team</select><div id=face
      role=combobox onclick="list.hidden = false">${marked("plan", "Pro", "Pro") || "Basic"}</div></div><ul id=list role=listbox hidden
      onclick="document.forms[0].plan.value = event.target.textContent; document.forms[0].submit()"><li role=option>Pro<li role=option>Team</ul>
      <input type=number name=seats value=${Math.min(5, sent.get("seats"))} onchange=0></form>`);
  },
});

function caseOf(name, widget, mode) {
  const script = `(field) => (${widget.set})(field, ${JSON.stringify(widget.wanted)})`;
  const isTaken = /takes|already/.test(mode);
  const outcome = isTaken ? [widget.wanted] : [widget.old, /is as it was/];
  return [`${name} ${mode}`, widgetPage(widget, mode), script, ...outcome];
}

function everyWidget(mode, names = /./) {
  const widgets = Object.entries(WIDGETS).filter(
    ([name, { other }]) => names.test(name) && (other || mode !== "changes"),
  );
  return (context) =>
    check(
      context,
      widgets.map(([name, widget]) => caseOf(name, widget, mode)),
    );
}

test("every kind of widget takes a value", everyWidget("takes"));
test("a value that is undone by an answer is an error", everyWidget("undoes late", /^(select|switch|dropdown)$/));
test("a value that is changed is an error, and the old one is put back", everyWidget("changes", /^(amount|chips)$/));
for (const mode of ["has it already", "refuses", "changes", "undoes late"])
  test.full(`every kind of widget, in an application that ${mode}`, everyWidget(mode));

test("a calendar may be in any language", (context) =>
  check(
    context,
    ["zh-CN", "ar-EG", "th", "hr"].map((lang) => caseOf(lang, calendarIn(lang), "takes")),
  ));

const FILE = `{ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") }`;
const upload = (handler) => [
  `<input id=field type=file onchange="const [{ name }] = files; value = ''; ${handler}"><p id=out></p>`,
  `(field) => field.setInputFiles(${FILE})`,
  null,
];
/** Its timer may be a search for suggestions, so it is not left at once. */
const CAPPED = `<input id=field oninput="model = value; setTimeout(() => {}, 300)" onblur="model = value = value.slice(0, 3)"><input id=next><button onclick="model = 'sent'">Go</button>`;
const dropdownOf = (labels) =>
  widgetPage(
    {
      ...WIDGETS.dropdown,
      html: WIDGETS.dropdown.html.replace(/<li.*(?=<\/ul)/, labels.map((each) => `<li role=option>${each}`).join("")),
    },
    "takes",
  );

test("what is not done is an error, and what cannot be read gets a note", (context) =>
  check(
    context,
    [
      [
        "a length limit",
        `<input id=field maxlength=3 value=x oninput="model = value">`,
        (field) => field.fill("abcd"),
        "x",
        /held "abc"/,
      ],
      [
        "force",
        `<input id=field maxlength=3 oninput="model = value">`,
        (field) => field.fill("abcd", { force: true }),
        "abc",
      ],
      [
        "a password",
        `<input id=field type=password maxlength=3>`,
        (field) => field.fill("secret"),
        null,
        /^(?!.*"sec).*held 3 characters/,
      ],
      [
        "changed as it is left, by a listener at the root",
        `<input id=field value=x><script>document.oninput = () => {};
          document.addEventListener("focusout", () => (model = field.value = field.value.slice(0, 3)))</script>`,
        (field) => field.fill("abcd"),
        "x",
        /held "abc".*is as it was/,
      ],
      [
        "a radio button that leads to another",
        `<form onchange="model = size.value = size.value.replace('l', 'm')"><input type=radio name=size value=s checked><input
          type=radio name=size value=m><input id=field type=radio name=size value=l></form>`,
        (field) => field.check(),
        "s",
        /did not change its state.*is as it was/,
      ],
      [
        "a radio button whose label draws it as refused",
        `<p><label class=is-checked><input type=radio checked style=opacity:0>S</label><label><input id=field type=radio style=opacity:0>L</label>`,
        (field) => field.check(),
        null,
        /did not change its state/,
      ],
      [
        "buttons that stay pressed",
        `<p id=field onclick="event.target.ariaPressed = true; model = event.target.textContent"><button
          aria-pressed=false>Day</button><button aria-pressed=false>Week</button>`,
        (field) => field.selectOption("Week"),
        "Week",
      ],
      [
        "changed as a click leaves it",
        CAPPED,
        (field) => field.fill("abcd").then(() => page.click("button")),
        "abc",
        /not done: the page changed "abcd" to "abc"/,
      ],
      [
        "changed as the next field is filled",
        CAPPED,
        async (field) => {
          await field.fill("abcd");
          await page.fill("#next", "x");
          await page.press("#next", "Enter");
        },
        "abc",
        /not done: the page changed/,
      ],
      [
        "a button that leaving a field pushes out of the window",
        `<input id=field oninput="setTimeout(() => {}, 300)" onblur="gap.style.height = '3000px'"><p id=gap></p><button onclick="model = 'sent'">Go</button>`,
        (field) => field.fill("a").then(() => page.click("button")),
        "sent",
      ],
      [
        "two fields",
        `<p id=field><input aria-label=First><input aria-label=Last>`,
        (field) => field.fill("Ada"),
        null,
        /one of "First", "Last"/,
      ],
      [
        "two file inputs",
        `<p id=field><input type=file aria-label=CV><input type=file aria-label=Photo>`,
        `(field) => field.setInputFiles(${FILE})`,
        null,
        /one of "CV", "Photo"/,
      ],
      ["a file that is listed", ...upload("out.textContent = name")],
      [
        "a file that is refused",
        ...upload("out.innerHTML = `<b role=alert>${name} ist zu groß</b>`"),
        /refused "a.txt": "a.txt ist zu groß"/,
      ],
      [
        "a file that the server refuses",
        ...upload("out.textContent = name; fetch('/refuse', { method: 'POST' })"),
        /refused "a.txt"[^]*413/,
      ],
      [
        "a file that is refused in plain text",
        ...upload("out.textContent = name + ' is too large'"),
        /refused "a.txt"/,
      ],
      ["a file that leaves no trace", ...upload("")],
      [
        "part of a word",
        dropdownOf(["Inactive", "Pending"]),
        (field) => field.selectOption("active"),
        "Pro Plus",
        /no option "active"/,
      ],
      [
        "whole words",
        dropdownOf(["Inactive", "Active users"]),
        (field) => field.selectOption("active"),
        "Active users",
      ],
      ...["setTimeout", "requestAnimationFrame"].map((later) => [
        `a mask that waits for ${later}`,
        `<input id=field oninput="${later}(() => (value = value.slice(0, 3)))">`,
        (field) => field.fill("abcd"),
        null,
        /held "abc"/,
      ]),
      [
        "a password's signs",
        `<input id=field type=password oninput="value = value.replace('$', '')">`,
        (field) => field.fill("pa$s"),
        null,
        /held 3/,
      ],
      [
        "a listbox that marks nothing",
        `<ul id=field role=listbox><li role=option aria-selected=false>Red</ul>`,
        (field) => field.selectOption("Red"),
        null,
        /did not keep/,
      ],
      [
        "a spinbutton that states another number",
        `<input id=field role=spinbutton aria-valuenow=2 value=2 onblur=0>`,
        (field) => field.fill("7"),
        null,
        /held "2"/,
      ],
      [
        "a spinbutton that states the number, and shows another",
        `<input id=field role=spinbutton value=2 oninput="ariaValueNow = value" onblur="value = 2">`,
        (field) => field.fill("7"),
        null,
        /held "2"/,
      ],
      [
        "a menu of checkboxes",
        `<button id=field aria-haspopup=menu onclick="list.hidden = !list.hidden">Kinds</button><ul id=list role=menu hidden
          onchange="model = [...querySelectorAll(':checked')].map((each) => each.value)"><li role=menuitem><label><input
          type=checkbox value=a checked>Art</label><li role=menuitem><label><input type=checkbox value=b>Books</label></ul>
          <style>li { width: 80px } label { display: block }</style><script>onkeydown = () => (list.hidden = true)</script>`,
        (field) => field.selectOption(["Books"]),
        ["b"],
      ],
      [
        "a checkbox that is only drawn",
        `<div id=field onclick="model = classList.toggle('checked')"><i class=checkbox style="display:inline-block;width:16px;height:16px;border:1px solid"></i> Wifi</div>`,
        (field) => field.check().then(() => field.check()),
        true,
      ],
      [
        "the value of a dropdown",
        `<div style="border:1px solid"><b>Large</b><input id=field role=combobox style=border:0></div>`,
        async (field) => page.evaluate((value) => (window.model = value), await field.inputValue()),
        "Large",
      ],
      [
        "an editor that wants a click first",
        `<div id=field contenteditable onpointerdown="window.awake = true" onbeforeinput="return !!window.awake" oninput="model = innerText">old</div>`,
        (field) => field.fill("new"),
        "new",
      ],
      [
        "words that let the pointer through",
        `<li role=menuitem onclick="model = 'done'"><span id=field style="pointer-events:none">Rename</span>`,
        (field) => field.click(),
        "done",
      ],
    ],
    [/does not show the result/],
  ));

test("a change that loads a new page is read back there", (context) => {
  const at = (query, call) => `() => page.goto("${context.server.origin}/postback${query}").then(() => page.${call})`;
  const menu = `<select id=field onchange="location = '/postback'"><option>Go to<option>Order</select>`;
  return check(
    context,
    [
      ["a choice", "", at("", `selectOption("[name=size]", "M")`), null],
      ["a refused choice", "", at("", `selectOption("[name=size]", "L")`), null, /did not keep "L": it showed "S"/],
      ["sent by a timer", "", at("?late", `selectOption("[name=size]", "L")`), null, /did not keep "L"/],
      ["a box", "", at("", `check("[name=gift]")`), null],
      ["a refused box", "", at("", `check("[name=rush]")`), null, /changed it back/],
      ["a radio button", "", at("", `check("[value=van]")`), null],
      ["a refused radio button", "", at("", `check("[value=air]")`), null, /changed it back/],
      ["a hidden select", "", at("", `selectOption("#face", "Pro")`), null],
      ["a refused hidden select", "", at("", `selectOption("#face", "Team")`), null, /showed "Basic"/],
      ["a capped number", "", at("", `fill("[name=seats]", "9")`), null, /held "5"/],
      ["a menu", menu, (field) => field.selectOption("Order"), null],
    ],
    [/led to another page, so it was not read back/],
  );
});

function rangePicker() {
  const fields = [...document.querySelectorAll("input")];
  const popup = document.querySelector("section");
  const draw = () =>
    fields.forEach((each, index) => (each.value = fields[1] ? window.model[index] : window.model.join(" – ")));
  let start;
  window.model = ["2027-02-03", "2027-02-10"];
  popup.lastChild.innerHTML = Array.from({ length: 28 }, (_, day) => `<i>${day + 1}</i>`).join("");
  for (const each of fields) each.onclick = () => (popup.hidden = false);
  popup.onclick = ({ target }) => {
    const day = `2027-02-${target.textContent.padStart(2, "0")}`;
    if (!start) return (start = day);
    window.model = [start, day].sort();
    start = undefined;
    popup.hidden = true;
    return draw();
  };
  draw();
}

const rangeIn = (inputs) => `<p>${inputs}</p><section hidden><b>February 2027</b><div
  style="display:grid;grid-template-columns:repeat(7,40px)"></div></section><script>(${rangePicker})()</script>`;

test("a range is given whole, or only its end is changed", (context) => {
  const pair = rangeIn("<input readonly><input id=field readonly>");
  const whole = (field) => field.fill("2027-02-14 to 2027-02-20");
  return check(context, [
    ["one field", rangeIn("<input id=field readonly>"), whole, ["2027-02-14", "2027-02-20"]],
    ["two fields", pair, whole, ["2027-02-14", "2027-02-20"]],
    ["the end", pair, (field) => field.fill("2027-02-20"), ["2027-02-03", "2027-02-20"]],
  ]);
});

test("checking a value takes nothing from the script's next step", (context) => {
  const thenEnter = (field) => field.fill("12").then(() => page.keyboard.press("Enter"));
  const SENDS = `onkeydown="if (event.key === 'Enter') model = value"`;
  return check(context, [
    ["a number keeps the focus", `<input id=field type=number onchange=0 ${SENDS}>`, thenEnter, "12"],
    [
      "a cell's editor stays",
      `<input id=field type=number onblur="remove()" ${SENDS}><script>field.focus()</script>`,
      thenEnter,
      "12",
    ],
    [
      "suggestions stay",
      `<input id=field autocomplete=off oninput="hint.hidden = false" onblur="hint.hidden = true"><p id=hint hidden onmousedown="model = field.value = '12 High St'">High</p>`,
      (field) => field.fill("12").then(() => page.click("#hint")),
      "12 High St",
    ],
    [
      "suggestions for words stay",
      `<input id=field oninput="hint.innerHTML = '<li>High St'" onblur="hint.hidden = true"><ul id=hint onmousedown="model = field.value = 'High St'"></ul>`,
      (field) => field.fill("Hi").then(() => page.click("li")),
      "High St",
    ],
    [
      "a popover stays",
      `<p style="position:absolute"><input id=field><button onclick="model = field.value">Go</button></p>
        <script>field.parentNode.addEventListener("focusout", (event) => event.relatedTarget || field.parentNode.remove())</script>`,
      (field) => field.fill("Ada").then(() => page.click("button")),
      "Ada",
    ],
    [
      "text may become a tag as it is left",
      `<input id=field oninput=0 onblur="out.innerHTML = '<b>' + (model = value) + ' ×</b>'; value = ''"><p id=out>`,
      (field) => field.fill("art"),
      "art",
    ],
    [
      "a new tag submits no form",
      `<form onsubmit="model = 'sent'; return false"><p class=tags><input id=field></form>`,
      (field) => field.selectOption("art").catch(() => {}),
      null,
    ],
  ]);
});

test("the first action waits for an application that is still starting", (context) => {
  const click = (field) => field.click();
  const later = (start) => `<button id=field>Go</button><script>onload = () => ${start}</script>`;
  const script = `document.head.append(Object.assign(document.createElement("script"), { src: "/application.js" }))`;
  return check(context, [
    ["by a timer", later(`setTimeout(() => (field.onclick = () => (model = "done")), 200)`), click, "done"],
    ["by a script, in a page that counts clicks", later(`{ document.onclick = () => {}; ${script} }`), click, "done"],
  ]);
});

test("a form that is not submitted gets its note in every way of submitting", (context) => {
  const form = (button) => `<form><input id=field required>${button}</form>`;
  const click = () => page.click("button");
  const cases = [
    ["requestSubmit", form(`<button type=button onclick="form.requestSubmit()">Go</button>`), click, null],
    ["Enter", form(""), (field) => field.press("Enter"), null],
    [
      "a shadow root",
      `<p><template shadowrootmode=open>${form("<button id=go>Go</button>")}</template></p>`,
      () => page.click("#go"),
      null,
    ],
  ];
  return check(
    context,
    cases,
    cases.map(() => /did not submit the form/),
  );
});

const FORM = `<form id=field onsubmit="window.sent = true; return false">
  <label>Name <input name=name required></label><label>Seats <input name=seats type=number></label><a href=#>Seats</a>
  <label>Region <input name=region></label><label>Country <select name=country onchange="form.region.value = ''"><option><option>Norway</select></label>
  <label>Arrival <input name=arrival type=date></label><label>Password <input name=password type=password></label>
  <p id=more hidden><label>VAT number <input name=vat></label></p>
  <label><input type=checkbox name=company onchange="setTimeout(() => more.hidden = false, 50)">Company</label>
  <fieldset><legend>Size</legend><label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label></fieldset>
  <fieldset><legend>Extras</legend><label><input type=checkbox name=wifi checked>Wifi</label><label><input type=checkbox name=car>Car</label></fieldset>
  <label>CV <input type=file name=cv></label><label>Code <input name=code onblur="value = value.slice(0, 2)" oninput=0></label><button>Send</button></form>
  <script>Object.defineProperty(window, "model", { get: () => window.sent ?? [...new FormData(field)].flatMap(([name, value]) => (value.name ?? value) ? name + "=" + (value.name ?? value) : []).join(" ") })</script>`;

test("fillForm sets each control by its own verb, and one error lists every miss", async (context) => {
  const whole = `(form) => form.fillForm({ Name: "Ada", Seats: 3, Region: "Oslo", Country: "Norway", Arrival: new Date("2027-03-02"),
    Password: "hunter22", "VAT number": "NO1", Company: true, Size: "Large", Extras: ["Car"], CV: ${FILE} })`;
  const sent =
    "name=Ada seats=3 region=Oslo country=Norway arrival=2027-03-02 password=hunter22 vat=NO1 company=on size=l car=on cv=a.txt";
  await check(context, [
    ["a whole form", FORM, whole, sent],
    [
      "misses",
      FORM,
      () => page.fillForm({ Nmae: "Ada", Size: "Huge", Code: "abc", Seats: 2 }),
      "seats=2 wifi=on",
      /3 of 4 controls[^]*"Nmae": there is no such control[^]*"Name"[^]*"Size": .*"Huge"[^]*"Code": .*held "ab"[^]*still empty: "Name"$/,
    ],
    [
      "a hidden checkbox that its label draws",
      `<label style="cursor:pointer"><input type=checkbox style="opacity:0;width:1px" onchange="model = checked"><i
        data-state=unchecked onclick=0 style="display:inline-block;width:16px;height:16px"></i>Mail</label>`,
      () => page.fillForm({ Mail: true }),
      true,
    ],
    [
      "radio buttons by their roles",
      `<p role=radiogroup aria-label=Size onclick="event.target.ariaChecked = true; model = event.target.textContent"><b
        role=radio aria-checked=false>Small</b> <b role=radio aria-checked=false>Large</b>`,
      () => page.fillForm({ Size: "Large" }),
      "Large",
    ],
    ["no object", FORM, () => page.fillForm("Ada"), "wifi=on", /takes an object/],
    ["no value", FORM, () => page.fillForm({ Seats: 2, Name: undefined }), "wifi=on", /"Name" is undefined/],
    ...["dropdown", "chips", "calendar", "slider", "switch"].map((kind) => {
      const { html, wanted } = WIDGETS[kind];
      const widget = { ...WIDGETS[kind], html: html.replace("id=field", "id=field aria-label=Choice") };
      return [kind, widgetPage(widget, "takes"), `() => page.fillForm({ Choice: ${JSON.stringify(wanted)} })`, wanted];
    }),
  ]);
  const log = await context.ego.command(["log"]);
  assert.match(log.stdout, /control\("Region"\)\.fill\("Oslo"\)/);
  assert.doesNotMatch(log.stdout, /hunter22/);
});

test("fillForm takes a secret, and reaches into frames", async ({ ego, server }) => {
  await ego.command(["secret", "set", "WORD", "--domains", "127.0.0.1"], { input: "tr0ub4dor" });
  const inner = server.page(
    `<label>City <input id=city></label><label>Zip <input required></label><label><input id=gift type=checkbox>Gift</label>`,
    server.otherSite,
  );
  const url = server.page(`<label>Password <input id=word type=password></label><iframe src="${inner}"></iframe>`);
  const [failure, ...values] = await ego.value(async (url) => {
    await page.goto(url);
    const filling = page.fillForm({ Password: secret("WORD"), City: "Oslo", Gift: true, Street: "High" });
    return [
      await filling.catch((error) => error.message),
      await page.evaluate("word.value.length"),
      await page.frames()[1].evaluate("[city.value, gift.checked]"),
    ];
  }, url);
  assert.deepEqual(values, [9, ["Oslo", true]]);
  assert.match(failure, /1 of 4 controls[^]*"Street": there is no such control[^]*still empty: "Zip"$/);
});

test.full("fillForm goes on after a choice that leads to another page, and says so", async ({ ego, server }) => {
  const results = server.page("<label><input id=open type=checkbox>Open now</label>");
  const url = server.page(`<label>Note <input></label>
    <label>City <select onchange="location = '${results}'"><option><option>Oslo</select></label>`);
  const { value, notes } = await ego.report(async (url) => {
    await page.goto(url);
    await page.fillForm({ City: "Oslo", "Open now": true });
    const isChecked = await page.isChecked("#open");
    await page.goto(url);
    return [isChecked, await page.fillForm({ Note: "lost", City: "Oslo" }).catch((error) => error.message)];
  }, url);
  assert.equal(value[0], true);
  assert.match(value[1], /1 of 2 controls[^]*"Note": it was set, and has since left the page/);
  assert.match(notes.join("\n"), /"City".* led to another page, so it was not read back/);
});

test.full("what a dropdown still holds beside its face is evidence, and its visible label names it", (context) => {
  const list = `<ul id=list role=listbox hidden style=position:absolute onclick="field.textContent = event.target.textContent; hidden = true"><li role=option>Old<li role=option>New</ul>`;
  return check(context, [
    [
      "a hidden select",
      `<div><select hidden><option>Old</select><div id=field role=combobox onclick="list.hidden = false">Old</div></div>${list}`,
      (field) => field.selectOption("New"),
      null,
      /did not keep "New": it showed "Old"/,
    ],
    [
      "a tag that cannot be removed",
      `<div class=tags style="border:1px solid"><span id=out><b>old</b></span><input id=field
        onkeydown="if (event.key === 'Enter') { out.innerHTML += ' <b>' + value + '</b>'; value = '' }"></div>`,
      (field) => field.selectOption(["art"]),
      null,
      /it showed "old", "art"/,
    ],
    [
      "a field that is named by its kind",
      `<label for=field>Seats</label><input id=field aria-label=numerictextbox oninput="model = value">`,
      () => page.control("Seats").fill("7"),
      "7",
    ],
  ]);
});

test.full("widgets that keep their value or their name apart from where it seems to be", (context) => {
  const radio = (size) =>
    `<div><input type=radio name=size id=${size} aria-labelledby=title onchange="model = id"><label for=${size}>${size}</label></div>`;
  const part = (max) => `<input role=spinbutton aria-valuemax=${max} size=2 oninput="model = value">`;
  return check(context, [
    [
      "a number that is edited in another input",
      `<input id=field role=spinbutton value=2.00 onfocus="setTimeout(() => { hidden = true; real.hidden = false; real.focus() })"><input
        id=real role=spinbutton value=2 hidden onblur="model = field.value = value; hidden = true; field.hidden = false"><label for=real>Seats</label>`,
      (field) => field.fill("7"),
      "7",
    ],
    [
      "a clock of 12 hours",
      `<input id=field role=combobox value="9:15 AM" onchange="model = value">`,
      (field) => field.fill("14:30"),
      "2:30 PM",
    ],
    [
      "a day that is refused as it is left",
      `<input id=field aria-haspopup=grid oninput="setTimeout(() => {}, 100)" onchange="value = ''">`,
      (field) => field.fill("2027-03-02"),
      null,
      /did not keep/,
    ],
    [
      "an icon that marks the chosen options",
      `<ul id=field role=listbox aria-multiselectable=true onclick="const row = event.target; row.ariaSelected = row.lastChild.hidden;
        row.lastChild.hidden ^= 1; model = row.ariaSelected"><li role=option aria-selected=false>Art <i class=material-icons hidden>check</i></li></ul>`,
      (field) => field.selectOption(["Art"]),
      "true",
    ],
    [
      "radio buttons with one name",
      `<div><label id=title for=Large>Size</label>${radio("Small")}${radio("Large")}</div>`,
      () => page.control("Size").selectOption("Small"),
      "Small",
    ],
    [
      "a tab list",
      `<p role=tablist aria-label=Size onclick="event.target.ariaSelected = true; model = event.target.textContent"><button role=tab>S</button><button role=tab>L</button>`,
      () => page.control("Size").selectOption("L"),
      "L",
    ],
    [
      "a time in parts",
      `<label for=sent>Start</label><div role=group>${part(23)}${part(59)}</div>`.replace(
        "<input",
        "<input id=sent hidden><input",
      ),
      () => page.control("Start").fill("14:30"),
      "30",
    ],
  ]);
});

test.full("widgets without roles, and fields that only hint at what they are", (context) => {
  const row = (label, html) => `<div><label>${label}</label><div>${html}</div></div>`;
  const radio = (size) =>
    `<input type=radio name=size hidden><div style=cursor:pointer onclick="previousSibling.checked = true; model = innerText">${size}</div>`;
  const times = (
    label,
  ) => `<input id=field class=picker onclick="window.list.hidden = false" onkeydown="if (event.key === 'Enter') model = value"><ul
    id=list role=listbox hidden onclick="model = field.value = event.target.innerText; hidden = true"><li role=option>9:00am<li role=option>${label}</ul>`;
  const suggesting = `<label>City <input id=field class=typeahead oninput="window.list.hidden = false"></label><ul id=list
    hidden onclick="field.value = event.target.innerText; model = 'picked'; hidden = true"><li>Oslo<li>Bergen</ul>
    <script>var model; onkeydown = ({ key }) => key === "Escape" && (list.hidden = true); field.onchange = () => field.value === "Bodø" && (model = "typed")</script>`;
  const slider = `<div class=slider style="width:200px;height:20px;position:relative" onpointermove="if (event.buttons) {
    grip.style.left = event.x - 18 + 'px'; model = +(grip.textContent = Math.round((event.x - 8) / 4)) }"><b
    id=grip class=handle style="position:absolute;left:30px;width:20px;cursor:pointer;user-select:none">10</b></div>`;
  const calendar = WIDGETS.calendar;
  const behindButton = widgetPage(
    {
      ...calendar,
      html: calendar.html
        .replace("<section", "<dialog open style='width:0;height:0;padding:0;border:0;overflow:auto'><section")
        .replace("absolute", "fixed"),
    },
    "takes",
  ).replace(
    "<input id=field readonly>",
    `<span class=datebox><input id=field><a href=# class=arrow onclick="opens()">▾</a></span>`,
  );
  return check(context, [
    ["radio buttons that are drawn", row("Size", radio("S") + radio("L")), () => page.fillForm({ Size: "L" }), "L"],
    ["a slider without a role", row("Volume", slider), () => page.fillForm({ Volume: 35 }), 35],
    [
      "a label with only a value and a button after it",
      row("Plan", `Pro <button style=cursor:pointer onclick="model = 'cancelled'">Cancel</button>`),
      () => page.control("Plan").selectOption("Team"),
      null,
      /no match/,
    ],
    ["a listed time", times("2:30pm"), (field) => field.fill("14:30"), "2:30pm"],
    ["a time that wants Enter", times("3:00pm"), (field) => field.fill("14:30"), "14:30"],
    ["a suggestion", suggesting, () => page.fillForm({ City: "Oslo" }), "picked"],
    [
      "a suggestion of a field that only has a list beside it",
      suggesting.replace(
        /<label>City (.*)class=typeahead(.*)<\/label><ul/,
        "<label for=field>City</label> $1$2<ul role=listbox",
      ),
      () => page.fillForm({ City: "Oslo" }),
      "picked",
    ],
    ["free text", suggesting, () => page.fillForm({ City: "Bodø" }), "typed"],
    [
      "a calendar that only an arrow opens, out of a wrapper with no room",
      `${behindButton}<script>opens = field.onclick; field.onclick = null</script>`,
      (field) => field.fill("2027-03-02"),
      "2027-03-02",
    ],
    [
      "an option that a part of its row covers",
      `<div id=field role=combobox onclick="list.hidden = false">Old</div><div id=list hidden><p style=position:relative
        onclick="model = field.innerText = 'New'; list.hidden = true"><i style=position:absolute;inset:0></i><b>New</b></div>`,
      (field) => field.selectOption("New"),
      "New",
    ],
    [
      "a choice that is undone in the next frame",
      `<select id=field onchange="requestAnimationFrame(() => (value = 'S'))"><option>S<option>L</select>`,
      (field) => field.selectOption("L"),
      null,
      /did not keep/,
    ],
    [
      "a refusal while something else changes",
      `<input id=field oninput="clock.className += 'a'" onblur="value = ''"><p id=clock style=margin-top:300px>12:00`,
      (field) => field.fill("Ada"),
      null,
      /did not keep/,
    ],
  ]);
});

/** Options that `show` and `pick` work, for a field whose value is drawn by `#face`. */
const listed = (...labels) => `<ul id=list role=listbox hidden style="position:absolute;background:white;margin:0"
  onclick="pick(event.target.textContent)">${labels.map((label) => `<li role=option>${label}`).join("")}</ul><script>
  show = () => (list.hidden = false); onkeydown = ({ key }) => key === "Escape" && (list.hidden = true);
  pick = (label) => { model = face.textContent = label; list.hidden = true; }</script>`;
const choosePro = (field) => field.selectOption("Pro");

test.full("dropdowns are told from what lies on them and beside them", (context) =>
  check(context, [
    [
      "a hidden select that has only the old value",
      `<select id=field style=opacity:0><option>Pro Plus</select><span id=face role=combobox onclick=show()>Pro Plus</span>${listed("Pro Plus", "Pro")}
        <script>list.addEventListener("click", () => field.add(new Option(model, model, true, true)))</script>`,
      choosePro,
      "Pro",
    ],
    [
      "a value in the placeholder's element",
      `<div style=color:#666 onclick=show()><input id=field role=combobox readonly style=color:inherit;border:0><span id=face
        class=placeholder>Team</span></div>${listed("Team", "Pro")}`,
      choosePro,
      "Pro",
    ],
    [
      "a collapsed listbox",
      `<div id=field role=listbox aria-haspopup=true aria-expanded=false onclick=show()><span id=face role=option
        aria-selected=true>Pro Plus</span></div>${listed("Pro Plus", "Pro")}`,
      choosePro,
      "Pro",
    ],
    [
      "the chips of the field above",
      `<ul role=listbox><li role=option>Pro<li><input></ul><div id=field aria-haspopup=listbox onclick="setTimeout(show, 50)"><b
        id=face>Team</b></div>${listed("Team", "Pro")}`,
      choosePro,
      "Pro",
    ],
    [
      "a branch that the pointer opens and a click closes",
      `<div id=field role=combobox onclick="tree.hidden = false">Old</div><ul id=tree role=tree hidden><li role=treeitem aria-expanded=false><b
        onmouseenter="leaves.hidden = false" onclick="leaves.hidden = !leaves.hidden">Fruit</b><ul id=leaves hidden><li role=treeitem
        onclick="model = field.innerText = 'Pear'; tree.hidden = true">Pear</ul></ul>`,
      (field) => field.selectOption("Fruit > Pear"),
      "Pear",
    ],
    [
      "a time that is taken only with AM or PM",
      `<input id=field role=combobox onblur="ariaInvalid = !/M|^$/.test(value); model = /M/.test(value) ? value : null">`,
      (field) => field.fill("14:30"),
      "2:30 PM",
    ],
    [
      "a radio button whose mark stays on another",
      `<p class=is-checked><input type=radio name=a checked style=opacity:0><p><input id=field type=radio name=a style=opacity:0>`,
      (field) => field.check(),
      null,
      /did not change/,
    ],
    [
      "a group with the name of the one around it",
      `<div role=group aria-label=Way><span style=cursor:pointer>Way</span><div role=radiogroup aria-label=Way><label><input type=radio
        onclick="model = 1">Van</label></div></div>`,
      () => page.fillForm({ Way: "Van" }),
      1,
    ],
  ]),
);

const UNSEEN = "position:absolute;width:1px;height:1px;overflow:hidden";
/** A value that a click replaces with an input, as in a form that is edited in place. */
const swapped = (takes) => `<p>City<div id=slot style="border:1px solid;width:200px"></div><div id=list hidden
  style=position:absolute><div>Porto</div><div>Port Louis</div></div><script>
  draw = () => { list.hidden = true; slot.innerHTML = "<div role=textbox class=combo tabindex=0 style=height:20px>" + (window.model ?? ""); };
  slot.onclick = () => { slot.innerHTML = "<input onblur='setTimeout(draw)' oninput='window.list.hidden = false'>"; slot.firstChild.focus(); };
  list.onmousedown = (event) => event.preventDefault();
  list.onclick = ({ target }) => { if (${takes}) model = target.textContent; list.hidden = true; };
  draw()</script>`;
/** A calendar whose arrows are drawn by `arrow`, given "prev" or "next". */
const withArrows = (
  arrow,
) => `<input id=field readonly onclick=turn(0)><div id=popup style=position:absolute></div><script>
  month = new Date(2027, 0, 1);
  pick = (day) => { field.value = model = "2027-0" + (month.getMonth() + 1) + "-" + day; popup.innerHTML = ""; };
  turn = (by) => {
    month.setMonth(month.getMonth() + by);
    const days = Array.from({ length: 28 }, (_, at) => "<b onclick=pick(" + (at + 1) + ")>" + (at + 1) + "</b>").join("");
    popup.innerHTML = ${JSON.stringify(arrow("prev", -1))} + month.toLocaleString("en", { month: "long", year: "numeric" }) +
      ${JSON.stringify(arrow("next", 1))} + "<div style='display:grid;grid-template-columns:repeat(7,30px)'>" + days;
  }</script>`;

test.full("widgets are read by what they draw, through slots and past words for screen readers", (context) =>
  check(context, [
    [
      "a button that shows its value, under plain words",
      `<div><div>Plan</div><button id=face aria-haspopup=true onclick=show()>Team</button></div>${listed("Team", "Pro")}`,
      () => page.fillForm({ Plan: "Pro" }),
      "Pro",
    ],
    [
      "a slider whose label holds only its value",
      `<div><div>Volume</div><label><input type=range value=20 onchange="model = value">20</label></div>`,
      () => page.fillForm({ Volume: 65 }),
      "65",
    ],
    ["a field that a click replaces", swapped(true), () => page.fillForm({ City: "Porto" }), "Porto"],
    ["the same, refused", swapped(false), () => page.fillForm({ City: "Porto" }), null, /did not keep "Porto"/],
    [
      "a chip whose button has words for screen readers",
      `<div style="border:1px solid;width:300px"><span>Team<button class=remove onclick="model = parentNode.remove() ?? 'gone'"><span
        style=${UNSEEN}>Poista Team</span>&nbsp;</button></span><input id=field role=combobox></div>`,
      (field) => field.selectOption([]),
      "gone",
    ],
    [
      "a field whose one button is its chip",
      `<div id=field style="cursor:pointer;border:1px solid;width:400px" onclick=show()><button onclick="event.stopPropagation()"><span
        id=face>Team</span></button></div>${listed("Team", "Pro")}`,
      choosePro,
      "Pro",
    ],
    [
      "an amount that only keys replace",
      `<input id=field inputmode=decimal value=1 onkeydown="window.isKey = true"
        oninput="model = value = window.isKey ? value : 1 + value">`,
      (field) => field.fill("7"),
      "7",
    ],
    [
      "options that are drawn through slots",
      `<div id=host><div><template shadowrootmode=open><slot style=display:block></slot></template>Team</div><div><template
        shadowrootmode=open><slot style=display:block></slot></template>Pro</div></div><script>
        const root = host.attachShadow({ mode: "open" });
        root.innerHTML = "<div style=display:contents><input id=field readonly value=Team></div><p hidden style=position:fixed><slot>";
        const [field, list] = root.querySelectorAll("input,p");
        field.onclick = () => (list.hidden = false);
        list.onclick = ({ target }) => { model = field.value = target.textContent; list.hidden = true; }</script>`,
      choosePro,
      "Pro",
    ],
    [
      "arrows with nothing but a class",
      withArrows((way, by) => `<span class=cal-${way} onclick=turn(${by})>&emsp;</span>`),
      (field) => field.fill("2027-03-23"),
      "2027-03-23",
    ],
    [
      "arrows that are only called left and right",
      withArrows((_, by) => `<i class="icon-${by < 0 ? "left" : "right"} head-arrow" onclick=turn(${by})>&emsp;</i>`),
      (field) => field.fill("2027-03-23"),
      "2027-03-23",
    ],
    [
      "a day that is shown only until its input is left",
      `${widgetPage({ ...calendarIn("en"), html: calendarIn("en").html.replace("readonly", "") }, "takes")}<script>
        document.querySelector("section").onmousedown = () => false;
        commit = () => (field.value = "02/03/2027");
        field.onblur = () => (field.value = "03/02/2027")</script>`,
      (field) => field.fill("2027-03-02"),
      "2027-02-03",
      /did not keep "2027-03-02"/,
    ],
    [
      "a slider whose number shows only under the pointer, elsewhere in the document",
      `<div id=field class=slider style="position:relative;margin:60px 0;width:200px;height:16px"><div id=knob class=handle
        style="position:absolute;left:20px;width:16px;height:16px"></div></div><div id=tip hidden style=position:absolute;top:35px></div><script>
        model = 10;
        const draw = () => { knob.style.left = model * 2 + "px"; tip.style.left = model * 2 + 8 + "px"; tip.textContent = model; };
        knob.onmouseenter = () => { tip.hidden = false; draw(); };
        knob.onmousedown = ({ x }) => { const from = model; onmousemove = (event) => { model = from + Math.round((event.x - x) / 2); draw(); }; };
        onmouseup = () => { onmousemove = null; tip.hidden = true; }</script>`,
      (field) => field.fill("60"),
      60,
    ],
    [
      "a range with an OK for each end",
      `<p><input id=field readonly><input id=end readonly></p><div id=popup hidden style=position:absolute onmousedown="return false">March 2027<div
        style="display:grid;grid-template-columns:repeat(7,30px)">${Array.from({ length: 28 }, (_, at) => `<b>${at + 1}</b>`).join("")}</div><button>OK</button></div><script>
        field.onclick = () => (popup.hidden = false);
        popup.onclick = ({ target }) => {
          const input = document.activeElement;
          if (target.localName === "b") return void (input.value = "2027-03-" + target.textContent);
          if (input === field) return end.focus();
          popup.hidden = true;
          model = [field.value, end.value];
        }</script>`,
      (field) => field.fill("2027-03-21 to 2027-03-24"),
      ["2027-03-21", "2027-03-24"],
    ],
    [
      "an Enter after a picked day",
      `${widgetPage(calendarIn("en"), "takes")}<script>
        document.querySelector("section").onmousedown = () => false;
        field.onkeydown = ({ key }) => (model += " " + key)</script>`,
      (field) => field.fill("2027-03-02").then(() => page.keyboard.press("Enter")),
      "2027-03-02 Enter",
    ],
    [
      "arrows that name a month for screen readers",
      withArrows(
        (way, by) =>
          `<button class="${way}Icon hoverBackground" onclick=turn(${by})><i style=${UNSEEN}>Kuu 2027</i>&emsp;</button>`,
      ),
      (field) => field.fill("2027-03-23"),
      "2027-03-23",
    ],
  ]),
);

test.full("an empty cell that takes clicks has a ref", async ({ ego, open }) => {
  await open(`<table><tr><td>Shell<td style="width:90px"><div style="height:20px" onclick=0></div></table>`);
  assert.match(await ego.value(() => page.snapshot()), /\[ref=\d+\]/);
});

test.full("an editor takes text in a page whose scripts are off", async ({ ego, server }) => {
  const text = await ego.value(async (url) => {
    await page.goto(url);
    await page.fill("[contenteditable]", "a\nb");
    return await page.innerText("[contenteditable]");
  }, `${server.origin}/sandboxed`);
  assert.equal(text, "a\nb");
});

test("a reload that the page's question stops is an error at once", async ({ ego, open }) => {
  await open("<input><script>onbeforeunload = (event) => event.preventDefault()</script>");
  const report = await ego.failure(async () => {
    await page.click("input");
    page.once("dialog", (dialog) => dialog.dismiss());
    await page.reload();
  });
  assert.match(report, /the page stays/);
});

test.run();
