// fillForm finds a widget by the text before it, whatever its library calls it.
import { check } from "../../support/outcomes.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("captions");
const under = (caption, html) => `<div><div>${caption}</div><div>${html}</div></div>`;
const AMOUNT = `<input aria-label="number picker" oninput="model = value">`;
const radios = (draw) =>
  ["Small", "Large"].map((size) => draw(size, `type=radio name=size onchange="model = '${size}'"`)).join("");
const large = () => page.fillForm({ Size: "Large" });

test.full("a widget with a name of its library's is found by the plain text above it", (context) =>
  check(context, [
    ["a field", under("Amount", AMOUNT), () => page.fillForm({ Amount: 42 }), "42"],
    [
      "a switch whose own words are its state",
      `<div><div>Active</div><label><input type=checkbox hidden onchange="model = checked">Off On</label></div>`,
      () => page.fillForm({ Active: true }),
      true,
    ],
    [
      "a list that is always open",
      under(
        "Size",
        `<ul role=listbox><li role=option>Small<li role=option onclick="ariaSelected = model = true">Large</ul>`,
      ),
      large,
      true,
    ],
    [
      "a select without a field, whose pop-up is called a tooltip",
      `${under(
        "Size",
        `<div tabindex=0><div class=my-select style="cursor:pointer;border:1px solid;width:200px" id=face onclick="list.hidden = false">Small</div></div>`,
      )}<div id=list role=tooltip hidden style=position:absolute;cursor:pointer
        onclick="hidden = true; model = face.textContent = event.target.textContent"><div>Small</div><div>Large</div></div>`,
      large,
      "Large",
    ],
    [
      "a title over several fields",
      under("Amount", AMOUNT + AMOUNT),
      () => page.fillForm({ Amount: 42 }),
      null,
      /no such control/,
    ],
    [
      "a field that has a label",
      under("Amount", `<label>Note <input oninput="model = value"></label>`),
      () => page.fillForm({ Amount: 42 }),
      null,
      /no such control/,
    ],
    [
      "a text before something that is only clickable",
      under("Size", `<b style=cursor:pointer onclick="model = 'deleted'">Delete</b>`),
      large,
      null,
      /no such control/,
    ],
  ]),
);

test.full("a part of a widget does not take its caption", (context) =>
  check(context, [
    [
      "the face of a radio button",
      under(
        "Size",
        radios(
          (
            size,
            input,
          ) => `<div style=display:flex><input id=${size} ${input} style=position:absolute;opacity:0><div class=radio-face
            style="cursor:pointer;width:18px;height:18px;border:1px solid"></div><label for=${size}>${size}</label></div>`,
        ),
      ),
      large,
      "Large",
    ],
    [
      "an input inside a radio button",
      under(
        "Size",
        `<div role=radiogroup>${radios(
          (size, input) =>
            `<label role=radio aria-checked=false onchange="ariaChecked = true"><input ${input}>${size}</label>`,
        )}</div>`,
      ),
      large,
      "Large",
    ],
    [
      "a legend that takes clicks",
      `<div><legend style=cursor:pointer>Size</legend><div>${radios((size, input) => `<label><input ${input}>${size}</label>`)}</div></div>`,
      large,
      "Large",
    ],
    [
      "the cross of a chip",
      under(
        "Colors",
        `<div class=select style="cursor:pointer;width:240px;border:1px solid" onclick="window.model ??= 'opened'"><span>Red</span><i
          class=select-tag-close style="display:inline-block;width:8px;height:8px" onclick="model = 'removed'"></i></div>`,
      ),
      () => page.control("Colors").click(),
      "opened",
    ],
  ]),
);

const labelled = (label, html) =>
  `<div><div class=field-label><button style="border:0;background:none" onclick="model = 'menu'">${label}</button></div><div>${html}</div></div>`;

test.full("a label may be a button, an icon is no field, and a row's text names its box", (context) =>
  check(context, [
    ["text", labelled("Name", `<input oninput="model = value">`), () => page.fillForm({ Name: "Ada" }), "Ada"],
    [
      "a checkbox that says it is pressed",
      labelled(
        "Active",
        `<button role=checkbox aria-pressed=false onclick="ariaPressed = model = true">Enabled</button>`,
      ),
      () => page.fillForm({ Active: true }),
      true,
    ],
    [
      "a search icon",
      `<button class=material-icons onclick="model = 'icon'">search</button><input placeholder="Search items" oninput="model = value">`,
      () => page.fillForm({ Search: "pear" }),
      "pear",
    ],
    [
      "a link whose row's box is named after it",
      `<input type=checkbox aria-label="Select Slow search box"> <a href=# onclick="model = 'opened'">Slow search box</a>`,
      () => page.control("Slow search").click(),
      "opened",
    ],
    [
      "a field beside the button that sends it",
      `<form><textarea placeholder="Leave a comment" oninput="model = value"></textarea><button>Close</button><button disabled>Comment</button></form>`,
      () => page.fillForm({ Comment: "Done" }),
      "Done",
    ],
    [
      "an entry of the menu that was just opened",
      `<a href=# onclick="model = 'went'">Ads</a><button aria-haspopup=true onclick="menu.hidden = false">Move</button>
        <div id=menu class=popover hidden style=position:absolute><a href=# onclick="model = 'moved'">Ads</a></div>`,
      async () => {
        await page.control("Move").click();
        await page.control("Ads").click();
      },
      "moved",
    ],
    [
      "an entry of a list that takes note of the pointer in a later task",
      `<ul style=position:absolute;z-index:1 onclick="model = window.pointed"
        onmouseover="const { textContent } = event.target; setTimeout(() => (pointed = textContent))"><li>Mi<li>Gi</ul>`,
      () => page.getByText("Gi").click(),
      "Gi",
    ],
    [
      "a menu of the site that starts with the name",
      `<nav><button aria-haspopup=true>Domain List</button></nav><select name=value[domain] onchange="model = value"><option>a<option>b</select>`,
      () => page.fillForm({ Domain: "b" }),
      "b",
    ],
    [
      "a row",
      `<table>${["read", "write"].map((name) => `<tr><td><input type=checkbox aria-label=Select onchange="model = '${name}'"><td>${name}`).join("")}</table>`,
      () => page.fillForm({ write: true }),
      "write",
    ],
  ]),
);

test.run();
