// What holds for several choices together, and for the step after fillForm.
import { check } from "../../support/outcomes.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("whole forms");
const group = (draw) =>
  `<fieldset id=field><legend>Channels</legend>${["Email", "Post", "Phone"].map(draw).join("")}</fieldset>`;
const TAGS = `<div class=tags><input id=field><div id=made></div></div><script>model = [];
        field.onkeydown = ({ key }) => {
          if (key !== "Enter") return;
          model.push(field.value);
          field.value = "";
          made.innerHTML = model.map((tag) => "<button>" + tag + "</button>").join("");
        }</script>`;
const SEARCH = `<form onsubmit="model = q.value; return false"><input name=q aria-label=Search></form><p>Results`;

test.full("a group ends with all of the given choices, or fails", (context) =>
  check(context, [
    [
      "labels that change with their state",
      `${group((name) => `<button role=checkbox aria-checked=${name === "Phone"} id=${name}>${name}</button>`)}<script>
        field.onclick = ({ target }) => {
          target.ariaChecked = target.ariaChecked === "false";
          target.textContent = target.id + " is " + target.ariaChecked;
          model = [...field.querySelectorAll("[aria-checked=true]")].map(({ id }) => id);
        }</script>`,
      () => page.fillForm({ Channels: ["Email", "Post"] }),
      ["Email", "Post"],
    ],
    [
      "a choice that takes away the one before",
      group((name) => `<label><input type=radio name=channel>${name}</label>`),
      (field) => field.selectOption(["Email", "Post"]),
      null,
      /did not keep "Email"/,
    ],
    ["tags that stand below their field", TAGS, (field) => field.selectOption(["new", "nordic"]), ["new", "nordic"]],
    ["one such tag", TAGS, (field) => field.selectOption(["new"]), ["new"]],
  ]),
);

test.full("a toggle's state is read from all that shows it", (context) => {
  const BOX = "display:inline-block;width:12px;height:12px;border:1px solid";
  return check(context, [
    [
      "a refused radio button that draws itself as checked",
      `<div role=radiogroup><p role=radio aria-checked=true>Small<p role=radio id=field aria-checked=false onclick="ariaChecked = true">Large</div>`,
      (field) => field.check(),
      null,
      /did not change its state/,
    ],
    [
      "a switch that holds a label for each state",
      `<div id=field class=switch style="cursor:pointer;width:40px;height:20px" onclick="className = 'switch is-on'; model = true"><b
        class=label-on></b><b class=label-off></b></div>`,
      (field) => field.check(),
      true,
    ],
    [
      "a group that is only drawn",
      `<div id=field>${["Small", "Medium", "Large"]
        .map(
          (
            size,
          ) => `<label class=radio style=cursor:pointer onclick="className = 'radio checked'; model = '${size}'"><span
            class=radio-box style="${BOX}"></span> ${size}</label>`,
        )
        .join("")}</div>`,
      (field) => field.selectOption("Small"),
      "Small",
    ],
  ]);
});

test.full("Enter after fillForm goes to its last field, unless a click came between", (context) =>
  check(context, [
    ["at once", SEARCH, () => page.fillForm({ Search: "pear" }).then(() => page.keyboard.press("Enter")), "pear"],
    [
      "in a frame",
      `<iframe srcdoc='${SEARCH.replace("model", "top.model")}'></iframe>`,
      () => page.fillForm({ Search: "pear" }).then(() => page.keyboard.press("Enter")),
      "pear",
    ],
    [
      "after a click",
      SEARCH,
      async () => {
        await page.fillForm({ Search: "pear" });
        await page.getByText("Results").click();
        await page.keyboard.press("Enter");
      },
      null,
    ],
  ]),
);

const field = (name) =>
  `<label>${name} <input oninput="model[this.parentNode.parentNode.id + ' ${name}'] = value"></label>`;
const tabs = (first, second) => `<div role=tablist>
  <button type=button role=tab aria-controls=one>One</button>
  <button type=button role=tab aria-controls=two onclick="one.hidden = true; two.hidden = false">Two</button></div>
  <div id=one>${first.map(field).join("")}</div><div id=two hidden>${second.map(field).join("")}</div><script>model = {}</script>`;

test.full(
  "a field on another tab or in a folded section of its form is opened, and one of another form is not",
  (context) =>
    check(
      context,
      [
        [
          "a tab",
          `<form>${tabs(["Name"], ["Role"])}</form>`,
          () => page.fillForm({ Role: "Editor", Name: "Ada" }),
          { "one Name": "Ada", "two Role": "Editor" },
        ],
        [
          "a section",
          `<details id=more><summary>Advanced</summary>${field("Port")}</details><script>model = {}</script>`,
          () => page.fillForm({ Port: 80 }),
          { "more Port": "80" },
        ],
        [
          "signing up beside logging in",
          tabs(["Email"], ["Email", "Nickname"]),
          () => page.fillForm({ Email: "a@example.com", Nickname: "Ada" }),
          { "one Email": "a@example.com" },
          /"Nickname": there is no such control/,
        ],
      ],
      [/opened "Two" for "Role"/, /opened "Advanced" for "Port"/],
    ),
);

const CANCELLED_BY_ESCAPE = (closesBy) => `<div id=editor style=padding:20px><p><input aria-label=Title></p>
  <input role=combobox aria-label=Colour onclick="popup.hidden = false">
  <div id=popup role=listbox style=position:absolute hidden><div role=option>Red</div></div></div><script>
  model = "open";
  onkeydown = ({ key }) => key === "Escape" && (editor.hidden = model = "cancelled");
  ${closesBy} = ({ target }) => target.matches("input") || (popup.hidden = true)</script>`;
const CITIES = ["Oslo", "Bern", "Rome", "Cairo", "Paris"];

test.full("fillForm does nothing else to a page than it says", (context) =>
  check(context, [
    [
      "a button that sorts a table",
      `<div><button onclick=draw(-1)>City</button></div><div id=rows style=position:relative></div><script>
        (draw = (way) => (rows.innerHTML = ${JSON.stringify(CITIES)}.sort(() => way).map((city, at) =>
          "<div onclick=model=innerText style=position:absolute;top:" + at * 20 + "px>" + city + "</div>").join("")))(1)</script>`,
      () => page.fillForm({ City: "Bern" }),
      null,
      /a click showed no options/,
    ],
    [
      "a form that Escape cancels",
      CANCELLED_BY_ESCAPE("onclick"),
      () => page.fillForm({ Colour: "Blue" }),
      "open",
      /no option/,
    ],
    [
      "one whose list a click does not close",
      CANCELLED_BY_ESCAPE("ondblclick"),
      () => page.fillForm({ Colour: "Red" }),
      "cancelled",
      /Escape closed its whole form/,
    ],
    [
      "a field that changes a task and a frame after it is left",
      `<input aria-label=Code id=code><script>
        const { port1, port2 } = new MessageChannel();
        port2.onmessage = () => requestAnimationFrame(() => (code.value = model = "0"));
        code.onblur = () => port1.postMessage(0)</script>`,
      () => page.fillForm({ Code: "12" }),
      "0",
      /changed it to "0"|held "0"/,
    ],
    [
      "a row of plain cells, in an application that is fixed inside wrappers without height",
      `<div style=overflow:auto><div><div style=position:fixed>${CITIES.map(
        (city) =>
          `<div style=display:flex><input type=checkbox onclick="model.push('${city}')"><span tabindex=0>7</span>&nbsp;<span tabindex=0>${city}</span></div>`,
      ).join(
        "",
      )}<p id=note ondblclick="innerHTML = '<input oninput=model.push(value)>'">old</div></div></div><script>model = []</script>`,
      async () => {
        await page.fillForm({ Rome: true });
        await page.locator("#note").fill("new");
      },
      ["Rome", "new"],
    ],
    [
      "an editor below its toolbar",
      `<div><div>Body</div><div><div>${["Bold", "Italic", "Link"].map((name) => `<button style=height:60px>${name}</button>`).join("")}</div>
        <div contenteditable oninput="model = textContent" style=min-height:80px></div></div></div>`,
      () => page.fillForm({ Body: "Hello" }),
      "Hello",
    ],
    [
      "text that turns into a field",
      `<div><div>Note</div><div class=inline-edit tabindex=0 onclick="firstElementChild || (innerHTML = '<input onblur=done(this)>', firstChild.focus())">old</div></div>
        <script>done = (input) => setTimeout(() => (input.parentNode.textContent = model = input.value))</script>`,
      () => page.fillForm({ Note: "new" }),
      "new",
    ],
  ]),
);

test.run();
