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

test.run();
