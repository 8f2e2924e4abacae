// Widgets that state little of themselves. Each is set in a page that takes the value, and in one that refuses it.
import assert from "node:assert/strict";
import { check } from "../../support/outcomes.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("drawn widgets");
const SIZES = ["Small", "Medium", "Large"];
const many = (count, draw) => Array.from({ length: count }, (_, at) => draw(at)).join("");
const twoDigits = (number) => String(number).padStart(2, "0");

/** `draw` shows the page's `model`, and the markup calls `set`. */
function bothWays(name, html, draw, old, wanted) {
  const pageThat = (takes) => `<div><div>Value</div><div id=box>${html}</div></div><script>
    model = ${JSON.stringify(old)};
    draw = ${draw};
    set = (value) => draw(model = ${takes} ? value : model);
    draw()</script>`;
  const script = `() => page.fillForm({ Value: ${JSON.stringify(wanted)} }, { timeout: 5000 })`;
  return [
    [name, pageThat(true), script, wanted],
    [`${name}, refused`, pageThat(false), script, old, /as it was/],
  ];
}

const BUTTONS = SIZES.map((size) => `<button onclick="set('${size}')">${size}</button>`).join("");
const SWITCH = `<span role=switch onclick="set(!model)" style="display:block;width:40px;height:20px;border-radius:10px;background:grey"><i
  style="display:block;width:18px;height:18px;background:white"></i></span>`;
const drawSwitch = `() => (box.querySelector("i").style.marginLeft = model ? "22px" : 0)`;

test.full("buttons, switches and stars are read by how they are drawn", (context) =>
  check(context, [
    ...bothWays(
      "buttons with a class",
      BUTTONS,
      `() => [...box.children].forEach((each) => (each.className = each.innerText === model ? "is-selected" : "hover:is-selected"))`,
      "Small",
      "Large",
    ),
    ...bothWays(
      "pressed buttons",
      BUTTONS,
      `() => [...box.children].forEach((each) => (each.ariaPressed = each.innerText === model))`,
      "Small",
      "Large",
    ),
    ...bothWays("a switch that states nothing, turned on", SWITCH, drawSwitch, false, true),
    ...bothWays("a switch that states nothing, turned off", SWITCH, drawSwitch, true, false),
    ...bothWays(
      "a checkbox in a switch",
      `<label role=switch><input type=checkbox aria-label=Value onchange="set(checked)"></label>`,
      "() => (box.firstChild.ariaChecked = model)",
      false,
      true,
    ),
    ...bothWays(
      "radio roles around real radio buttons",
      SIZES.map((size) => `<label role=radio><input type=radio onclick="set('${size}')">${size}</label>`).join(""),
      `() => box.querySelectorAll("input").forEach((each) => (each.checked = each.parentNode.innerText === model))`,
      "Small",
      "Large",
    ),
    ...bothWays(
      "radio buttons under buttons",
      SIZES.map(
        (size) => `<label><input type=radio style=position:absolute;opacity:0><button style=position:relative
          onclick="set('${size}')">${size}</button></label>`,
      ).join(""),
      `() => box.querySelectorAll("input").forEach((each) => (each.checked = each.parentNode.innerText === model))`,
      "Small",
      "Large",
    ),
    ...bothWays(
      "stars over radio buttons whose values count from 0",
      many(
        5,
        (at) => `<label><input type=radio value=${at} aria-label="${at + 1} stars" onclick=set(${at + 1})>★</label>`,
      ),
      `() => box.querySelectorAll("input").forEach((each, at) => (each.checked = at + 1 === model))`,
      1,
      4,
    ),
    ...bothWays(
      "stars that light up under the pointer",
      `<div id=stars onmouseleave=draw()>${many(5, (at) => `<span onmouseenter=draw(${at + 1}) onclick="set(${at + 1}); draw(${at + 1})"></span>`)}</div>`,
      `(lit = model) => [...stars.children].forEach((each, at) => (each.textContent = at < lit ? "★" : "☆"))`,
      1,
      4,
    ),
  ]),
);

test.full("a row of buttons of which none is marked is no field", (context) =>
  check(context, [
    [
      "actions",
      `<div><div>Actions</div><div><button onclick="model = 1">Edit</button><button onclick="model = 2">Delete</button></div></div>`,
      () => page.fillForm({ Actions: "Delete" }, { timeout: 5000 }),
      null,
      /no such control/,
    ],
  ]),
);

test.full("a snapshot shows the state of a switch that states none", async ({ ego, open }) => {
  await open(`<div id=box>${SWITCH}</div><script>model = true; (${drawSwitch})()</script>`);
  assert.match(await ego.value(() => page.snapshot()), /switch \[ref=\d+\] \[checked\]/);
});

const timePicker = (parts) => `<input id=field readonly onclick="popup.hidden = false"><div id=popup hidden
  style=position:absolute;background:white><div style=display:flex>${parts}</div><button
  onclick="popup.hidden = true; set(hour.value + ':' + minute.value)">OK</button></div>`;
const column = (name, count) =>
  `<ul id=${name} style=height:90px;overflow:auto onclick="value = this.value = event.target.innerText">${many(count, (at) => `<li>${twoDigits(at)}`)}</ul>`;

test.full("a time that cannot be typed is set part by part", (context) =>
  check(context, [
    ...bothWays(
      "columns",
      timePicker(column("hour", 24) + column("minute", 60)),
      "() => (field.value = model)",
      "09:00",
      "14:30",
    ),
    ...bothWays(
      "inputs",
      timePicker("<input id=hour size=2 value=09><input id=minute size=2 value=00>"),
      "() => (field.value = model)",
      "09:00",
      "14:30",
    ),
    [
      "a dialog with other fields",
      `<input id=field readonly value=09:00 onclick="popup.show()"><dialog id=popup oninput="model = 1"><input value=Lunch><input><button>OK</button></dialog>`,
      (field) => field.fill("14:30"),
      null,
      /does not offer 14:30/,
    ],
  ]),
);

/** `header` may call `turn`, and `pick` is given the day. */
const calendar = (fields, header, pick, blanks = "") => `${fields}<div id=popup style=position:absolute;background:white
  onmousedown="return false"></div><script>
  month = 0;
  nameOf = (at) => new Date(2027, at).toLocaleString("en", { month: "long" });
  pick = (day) => (${pick})("2027-0" + (month + 1) + "-" + day);
  turn = (by) => {
    month += by;
    popup.innerHTML = ${header} + "<div style='display:grid;grid-template-columns:repeat(7,30px)'>" +
      ${JSON.stringify(many(28, (at) => `<b onclick=pick(${at + 1})>${at + 1}</b>`) + blanks)};
  }</script>`;
const FIELD = "<input id=field readonly onclick=turn(0)>";
const TAKE = `(day) => { field.value = model = day; popup.innerHTML = ""; }`;
const between = (before, after) => `${JSON.stringify(before)} + nameOf(month) + " 2027" + ${JSON.stringify(after)}`;
const ARROWS = between("<button onclick=turn(-1)>‹</button>", "<button onclick=turn(1)>›</button>");
const inMarch = (field) => field.fill("2027-03-23");

test.full("a calendar is turned by whatever it has for that", (context) =>
  check(context, [
    [
      "a list of months alone",
      `${calendar(FIELD, `"<button onclick=list()>" + nameOf(month) + "</button> <button>2027</button>"`, TAKE)}<script>
        list = () => (popup.innerHTML = "<button>2027</button>" +
          Array.from({ length: 12 }, (_, at) => "<p onclick='turn(" + (at - month) + ")'>" + nameOf(at)).join(""))</script>`,
      inMarch,
      "2027-03-23",
    ],
    [
      "blank places that are called next",
      calendar(FIELD, `"<b>" + ${ARROWS} + "</b>"`, TAKE, `<i class="day next-month">&nbsp;</i>`),
      inMarch,
      "2027-03-23",
    ],
    [
      "bare arrows after a button for the years",
      calendar(
        FIELD,
        between(
          "",
          "<button aria-expanded=false>&nbsp;</button><button onclick=turn(-1)>&nbsp;</button><button onclick=turn(1)>&nbsp;</button>",
        ),
        TAKE,
      ),
      inMarch,
      "2027-03-23",
    ],
    ...[
      ["2027-02-21", "2027-03-24"],
      ["2027-02-21", "2027-02-21"],
    ].map((days) => [
      "a range that stays in its start",
      calendar(
        `<div>${FIELD}<input id=end readonly onclick=turn(0)></div>`,
        ARROWS,
        `(day) => { document.activeElement.value = day; model = [field.value, end.value]; }`,
      ),
      `(field) => field.fill("${days.join(" to ")}")`,
      days,
    ]),
  ]),
);

test.full("a day is typed in the format of the one that it replaces, if that is plain", (context) =>
  check(
    context,
    [
      ["10.01.2027", "23.03.2027"],
      ["01/25/2027", "03/23/2027"],
      ["25/01/2027", "23/03/2027"],
      ["01/02/2027", "2027-03-23"],
    ].map(([old, typed]) => [old, `<input id=field value=${old} oninput="model = value">`, inMarch, typed]),
    [/typed 23\.03\.2027/, /typed 03\/23\/2027/, /typed 23\/03\/2027/],
  ),
);

test.full("a control's second part is no rival for its name, and a conditional class is no state", (context) =>
  check(context, [
    [
      "a slider with its number",
      `<p><input type=range aria-label=Volume value=10><input type=number aria-label=Volume value=10 oninput="model = value"></p>`,
      () => page.fillForm({ Volume: 60 }),
      "60",
    ],
    [
      "a row that is named by its link",
      `<table>${["read", "write"].map((name) => `<tr><td><input type=checkbox aria-label="Select row" onchange="model = '${name}'"><td><input type=checkbox aria-label=Pin><td><a href=/${name}>${name}</a>`).join("")}</table>`,
      () => page.fillForm({ write: true }),
      "write",
    ],
    [
      "a link that calls itself a button",
      `<a href=/limits role=button>Limit</a><label>Daily limit <input oninput="model = value"></label>`,
      () => page.fillForm({ Limit: 3 }),
      "3",
    ],
    [
      "a field with its list",
      `<div role=combobox><input id=field aria-label=Plan aria-controls=plans readonly onclick="plans.firstChild.hidden = false"></div><div
        id=plans role=listbox aria-label=Plan style=height:2px><p role=option hidden class="disabled:text-disabled"
        onclick="hidden = true; model = field.value = 'Pro'">Pro</div>`,
      () => page.fillForm({ Plan: "Pro" }),
      "Pro",
    ],
    [
      "labels of checkboxes as options",
      `<button id=field aria-haspopup=true onclick="list.hidden = !list.hidden">Red</button><div id=list hidden style=position:absolute
        onchange="model = [...this.querySelectorAll(':checked')].map(({ id }) => id); field.innerText = model.length + ' selected'">${[
          "Red",
          "Green",
          "Blue",
        ]
          .map(
            (id, at) =>
              `<div><input type=checkbox id=${id} ${at ? "" : "checked"}><label for=${id}>${id}</label></div>`,
          )
          .join("")}</div>`,
      (field) => field.selectOption(["Green", "Blue"]),
      ["Green", "Blue"],
    ],
  ]),
);

test.full("text that no option has is no value for a field that the form does not send", (context) =>
  check(
    context,
    [
      ["", null, /no option "Oslo"/],
      ["name=search", "Oslo"],
    ].map(([name, ...outcome]) => [
      name,
      `<form><p><label for=zone>Zone</label> <input id=zone ${name} class=autocomplete onchange="if (value) model = value"><input type=hidden name=zone></form>`,
      () => page.fillForm({ Zone: "Oslo" }),
      ...outcome,
    ]),
  ),
);

/** Its list has no roles, and stays in the box, closed or not. */
const plainList = (
  face,
  pick,
) => `<div id=field style=position:relative;width:300px;border:solid;cursor:pointer onclick="list.hidden = false">${face}<ul
  id=list hidden style=position:absolute;top:30px;background:white onclick="event.stopPropagation(); (${pick})(event.target.innerText)">${SIZES.map((size) => `<li>${size}`).join("")}</ul></div>`;

test.full("a choice is read from a placeholder or from chips without a cross, and never from the list", (context) =>
  check(context, [
    [
      "a placeholder",
      plainList(
        "<input id=search placeholder=Small>",
        "(size) => { model = search.placeholder = size; search.value = ''; list.hidden = true }",
      ),
      (field) => field.selectOption("Large"),
      "Large",
    ],
    [
      "chips",
      `${plainList(
        "<span id=chips><b>Small</b></span><input placeholder=Select size=5>",
        "(size) => { model = [...new Set(model).symmetricDifference(new Set([size]))]; chips.innerHTML = model.map((each) => '<b>' + each + '</b>').join(' ') }",
      )}<script>model = ["Small"]; onkeydown = () => (list.hidden = true)</script>`,
      (field) => field.selectOption(["Medium", "Large"]),
      ["Medium", "Large"],
    ],
    [
      "a list that stays open",
      `${plainList("<b id=shown>Small</b>", "(size) => model.push(shown.innerText = size)")}<script>model = []; onkeydown = () => (list.hidden = true)</script>`,
      (field) => field.selectOption("Large"),
      ["Large"],
    ],
  ]),
);

test.run();
