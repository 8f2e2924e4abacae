// What holds for several choices together, and for the step after fillForm.
import { check } from "../../support/outcomes.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("whole forms");
const group = (draw) =>
  `<fieldset id=field><legend>Channels</legend>${["Email", "Post", "Phone"].map(draw).join("")}</fieldset>`;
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
    [
      "tags that stand below their field",
      `<div class=tags><input id=field><div id=made></div></div><script>model = [];
        field.onkeydown = ({ key }) => {
          if (key !== "Enter") return;
          model.push(field.value);
          field.value = "";
          made.innerHTML = model.map((tag) => "<button>" + tag + "</button>").join("");
        }</script>`,
      (field) => field.selectOption(["new", "nordic"]),
      ["new", "nordic"],
    ],
  ]),
);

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
