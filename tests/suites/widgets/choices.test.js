import assert from "node:assert/strict";
import { openLibrary, serveLibraries } from "../../support/libraries.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("choices", { "*": serveLibraries });
const model = ({ ego }) => ego.value(() => page.evaluate(() => window.model()));

function onEach(libraries, name, body) {
  for (const library of libraries)
    test.variant(`${library}: ${name}`, async (context) => {
      await openLibrary(context, library);
      await body(context);
    });
}

onEach(
  ["mui", "mui?dialog", "antd", "radix", "react-select"],
  "a select takes a whole label or whole words, and refuses the rest",
  async (context) => {
    const seen = await context.ego.value(async () => {
      const seen = [];
      for (const label of ["blood", "pear", "Pear", "Mango", "Ap", "Banana"]) {
        const outcome = await page
          .getByRole("combobox", { name: "Fruit" })
          .selectOption(label)
          .catch((error) => error.message.replace(/.*?\(\): /, ""));
        seen.push([outcome, await page.evaluate(() => window.model().fruit)]);
      }
      return seen;
    });
    assert.deepEqual(seen.slice(0, 3), [
      [["Blood orange"], "Blood orange"],
      [["Pear"], "Pear"],
      [["Pear"], "Pear"],
    ]);
    assert.match(seen[3][0], /no option "Mango". It showed "Apple", "Apricot", "Banana"/);
    assert.match(seen[4][0], /no option "Ap"/);
    assert.match(seen[5][0], /"Banana" is disabled/);
    assert.deepEqual(
      seen.slice(3).map(([, fruit]) => fruit),
      ["Pear", "Pear", "Pear"],
    );
  },
);

onEach(["mui", "antd", "react-select"], "a select for several ends with exactly those given", async (context) => {
  await context.ego.value(() =>
    page.getByRole("combobox", { name: "Basket" }).selectOption(["Apple", "Pear", "Orange"]),
  );
  assert.deepEqual((await model(context)).basket, ["Apple", "Pear", "Orange"]);
  await context.ego.value(() => page.getByRole("combobox", { name: "Basket" }).selectOption(["Apricot", "Pear"]));
  const withMiss = () => page.getByRole("combobox", { name: "Basket" }).selectOption(["Apple", "Mango"]);
  assert.match(await context.ego.failure(withMiss), /no option "Mango"/);
  assert.deepEqual((await model(context)).basket, ["Pear", "Apricot"]);
});

onEach(
  ["choices", "tom-select", "slim-select"],
  "a dressed select holds exactly those given, whichever is highlighted",
  async (context) => {
    for (const basket of [["Apple"], ["Apricot", "Orange", "Pear"], ["Apple", "Pear"], []]) {
      const { notes } = await context.ego.report((all) => page.getByRole("combobox").selectOption(all), basket);
      assert.deepEqual([(await model(context)).basket.sort(), notes], [basket, []]);
    }
  },
);

onEach(["choices", "tom-select", "slim-select"], "a dressed select can be named itself", async (context) => {
  const { notes } = await context.ego.report(() => page.locator("select").selectOption(["Pear", "Apple"]));
  assert.deepEqual([(await model(context)).basket.sort(), notes], [["Apple", "Pear"], []]);
});

test.full(
  "a list without roles that draws its options late is scanned to the end, and is left closed",
  async ({ ego, open }) => {
    function widget() {
      const [box, list] = document.querySelectorAll("div");
      const draw = (first = Math.floor(list.scrollTop / 20)) =>
        (list.firstChild.innerHTML = Array.from(
          { length: Math.min(12, 200 - first) },
          (_, row) =>
            `<p style="position:absolute;margin:0;top:${(first + row) * 20}px">Pier ${((first + row) * 37) % 200}</p>`,
        ).join(""));
      list.onscroll = () => setTimeout(draw, 60);
      box.onclick = () => {
        list.hidden = !list.hidden;
        return draw();
      };
      list.onclick = ({ target }) => {
        box.firstChild.outerHTML = `<b>${target.textContent}</b>`;
        return (list.hidden = true);
      };
    }
    await open(
      `<div><b>None</b><input readonly style="width:9px"></div><div hidden style="position:absolute;width:150px;height:200px;overflow:auto"><section style="height:4000px"></section></div><script>(${widget})()</script>`,
    );
    const seen = await ego.value(async () => {
      await page.locator("input").selectOption(`Pier ${(150 * 37) % 200}`, { timeout: 30_000 });
      return [await page.locator("b").innerText(), await page.locator("section").isVisible()];
    });
    assert.deepEqual(seen, ["Pier 150", false]);
  },
);

test.full(
  "options that hold checkboxes are a list for several, and a page finds those that are on show",
  async ({ ego, open }) => {
    const options = (type, labels) =>
      labels
        .map(
          (label) =>
            `<label role=option style="display:block"><input type=${type} name=${type} value=${label} ${label === "Apple" ? "checked" : ""}>${label}</label>`,
        )
        .join("");
    await open(
      `<div role=listbox>${options("radio", ["Van", "Rail"])}</div><div role=listbox id=fruit>${options("checkbox", ["Apple", "Pear", "Plum"])}</div>`,
    );
    const checked = await ego.value(async () => {
      await page.locator("body").selectOption("Rail");
      await page.locator("#fruit").selectOption(["Pear", "Plum"]);
      return await page.locator(":checked").evaluateAll((all) => all.map(({ value }) => value));
    });
    assert.deepEqual(checked, ["Rail", "Pear", "Plum"]);
  },
);

for (const [name, kind] of Object.entries({
  "is a menu of checkboxes": { list: "role=menu", option: "role=menuitemcheckbox", mark: "aria-checked" },
  "closes after each click": { list: "role=listbox aria-multiselectable=true", closes: true },
  "does not say that it is for several": { closes: true },
  "has words for screen readers": { list: "role=listbox aria-multiselectable=true", speaks: true },
  "counts its choices in a badge": { list: "role=listbox aria-multiselectable=true", counts: true },
})) {
  test.full(`a list for several that ${name} ends with exactly those given`, async ({ ego, open }) => {
    function widget({ list = "role=listbox", option = "role=option", mark = "aria-selected", closes, speaks, counts }) {
      const [badge, field, popup] = document.querySelector("div").children;
      const chosen = (window.chosen = new Set(["Ask", "Bor"]));
      const words = (boat) =>
        `<span style="position:absolute;left:-9999px">${chosen.has(boat) ? "" : "not "}chosen</span>`;
      const draw = (isOpen) => {
        field.ariaExpanded = isOpen;
        badge.innerHTML = counts ? `<b>${chosen.size}</b><i role=button class=close>×</i>` : "";
        const rows = ["Ask", "Bor", "Embla", "Odin"].map(
          (boat) => `<li ${option} ${mark}=${chosen.has(boat)} id=${boat}>${boat}${speaks ? words(boat) : ""}`,
        );
        popup.innerHTML = isOpen ? `<ul ${list}>${rows.join("")}</ul>` : "";
        field.textContent = closes ? [...chosen].join("+") : "Boats";
      };
      badge.onclick = () => {
        chosen.clear();
        return draw(false);
      };
      field.onclick = () => draw(field.ariaExpanded !== "true");
      popup.onclick = ({ target: { id } }) => {
        chosen.delete(id) || chosen.add(id);
        return draw(!closes);
      };
      onkeydown = () => draw(false);
      draw(false);
    }
    await open(`<div><span></span><button role=combobox></button><section style="position:absolute"></section></div>
      <script>(${widget})(${JSON.stringify(kind)})</script>`);
    const seen = await ego.value(async () => {
      await page.getByRole("combobox").selectOption(["Embla", "Bor"]);
      return await page.evaluate(() => [[...window.chosen], document.querySelectorAll("li").length]);
    });
    assert.deepEqual(seen, [["Bor", "Embla"], 0]);
  });
}

test.full(
  "a select gives way to its widget, be that without roles or with options that the select lacks",
  async ({ ego, open }) => {
    const hide = ["display:none", "position:absolute;clip:rect(0,0,0,0)"];
    const widget = (
      style,
    ) => `<p><select style="${style}"></select><span class=select-face onclick="lastChild.style.clip = ''">Pick<u
    style="position:absolute;margin-top:20px;clip:rect(0,0,0,0)" onclick="event.stopPropagation(); parentNode.firstChild.data = 'Oslo';
    style.clip = 'rect(0,0,0,0)'"><b>Oslo</b></u></span>`;
    for (const style of hide) {
      await open(widget(style));
      await ego.value(() => page.locator("select").selectOption("Oslo"));
      assert.equal(await ego.value(() => page.evaluate("document.querySelector('span').firstChild.data")), "Oslo");
    }
  },
);

test.full(
  "a drop zone's input for folders, and an editor's textarea for the clipboard, are passed over",
  async ({ ego, open }) => {
    await open(`<form><input type=file hidden><input type=file hidden webkitdirectory>Drop</form>
    <main><textarea style="opacity:0;position:fixed;left:-999px"></textarea><div contenteditable>old</div></main>`);
    const seen = await ego.value(async () => {
      await page.locator("form").setInputFiles({ name: "cv.txt", mimeType: "text/plain", buffer: Buffer.from("Ada") });
      await page.locator("main").fill("new");
      return await page.evaluate(() => [document.forms[0][0].files[0].name, document.querySelector("div").innerText]);
    });
    assert.deepEqual(seen, ["cv.txt", "new"]);
  },
);

onEach(["mui", "mui?dialog", "antd", "react-select"], "an autocomplete loads its options", async (context) => {
  const pick = (label) => page.getByRole("combobox", { name: "City" }).selectOption(label);
  assert.deepEqual(await context.ego.value(pick, "Osaka"), ["Osaka (KIX)"]);
  assert.deepEqual(await context.ego.value(pick, "Lisbon (LIS)"), ["Lisbon (LIS)"]);
  assert.match(await context.ego.failure(pick, "Ottawa"), /no option "Ottawa"/);
  assert.equal((await model(context)).city, "Lisbon (LIS)");
});

onEach(["react-select"], "a miss tells how to take up the offer to make a new option", async (context) => {
  const report = await context.ego.failure(() => page.getByRole("combobox", { name: "City" }).selectOption("Ottawa"));
  const [, typing, clicking] = /offers to make a new one: (fill\(.*?\)), then (page.*)/.exec(report);
  await context.ego.value(
    new Function(`return async () => { await page.getByLabel("City").${typing}; await ${clicking} }`)(),
  );
  assert.equal((await model(context)).city, "Ottawa");
});

onEach(["mui", "antd", "react-select"], "a RegExp stands for the only label that it matches", async (context) => {
  const { ego } = context;
  assert.match(
    await ego.failure(() => page.getByRole("combobox", { name: "Fruit" }).selectOption(/^Ap/)),
    /matches several options: "Apple", "Apricot"/,
  );
  await ego.value(() => page.getByRole("combobox", { name: "Fruit" }).selectOption(/^pear$/i));
  await ego.value(() => page.getByRole("combobox", { name: "City" }).selectOption({ label: /\bosaka \(/i }));
  const { fruit, city } = await model(context);
  assert.deepEqual([fruit, city], ["Pear", "Osaka (KIX)"]);
});

test.full("a code means a whole word, and a plain select takes a RegExp", async ({ ego, open }) => {
  const options = ["Parma (PMF)", "Paris (PAR)", "Ann @ann", "Fans @ann_fans"]
    .map((label) => `<option value="${label}">${label}`)
    .join("");
  await open(`<input list=places><datalist id=places>${options}</datalist><select>${options}</select>`);
  const picked = await ego.value(async () => [
    ...(await page.locator("input").selectOption("PAR")),
    ...(await page.locator("input").selectOption("@ann")),
    ...(await page.locator("select").selectOption(/fans/)),
  ]);
  assert.deepEqual(picked, ["Paris (PAR)", "Ann @ann", "Fans @ann_fans"]);
  assert.match(await ego.failure(() => page.locator("input").selectOption("Pari")), /no option "Pari"/);
});

test.full(
  "a menu that shows its choices only once it is closed, and takes no notice of Escape",
  async ({ ego, open }) => {
    await open(`<div style="width:200px"><div id=field role=combobox aria-expanded=false onclick="toggle(event)">Tags
    <div id=menu hidden style="position:absolute;background:white"><a>red</a><br><a>green</a></div></div><p id=shown>None</p></div>
    <script>function toggle({ target }) {
      if (target.matches("a")) return target.classList.toggle("checked");
      field.ariaExpanded = !(menu.hidden = !menu.hidden);
      shown.innerHTML = [...menu.querySelectorAll(".checked")].map((each) => "<b>" + each.text + "</b> ").join("") || "None";
    }</script>`);
    const seen = await ego.value(async () => {
      for (const label of ["red", "red", "green"]) await page.getByRole("combobox").selectOption(label);
      return [await page.locator("#shown").innerText(), await page.locator("#menu").isHidden()];
    });
    assert.deepEqual(seen, ["green", true]);
  },
);

onEach(["antd"], "a virtual list is scrolled to the option", async (context) => {
  await context.ego.value(() => page.getByLabel("Town").selectOption(`City ${(250 * 7919) % 2000}`));
  assert.equal((await model(context)).town, `City ${(250 * 7919) % 2000}`);
});

onEach(["mui", "antd", "radix"], "a menu button runs a command", async (context) => {
  await context.ego.value(() => page.getByRole("button", { name: "Actions" }).selectOption("Archive"));
  assert.equal((await model(context)).command, "Archive");
});

onEach(["antd", "radix", "react-aria"], "an item of a submenu is picked by its label or its path", async (context) => {
  const seen = await context.ego.value(async () => {
    const seen = [];
    for (const wanted of ["PDF", "Import > CSV", "CSV", /json/i, "XML", "Export > CSV", "CSV"]) {
      const menu = page.getByRole("button", { name: "Actions" });
      const outcome = await menu
        .selectOption(wanted, { timeout: 30_000 })
        .catch((error) => error.message.replace(/.*?\(\): /, ""));
      seen.push([
        String(outcome).replace('"Rename", "Archive", ', ""),
        await page.evaluate(() => window.model().command),
      ]);
    }
    return seen;
  });
  const all = '"Export", "Import", "Export > PDF", "Export > CSV", "Import > CSV", "Import > JSON"';
  assert.deepEqual(seen, [
    ["PDF", "Export PDF"],
    ["CSV", "Import CSV"],
    ['"CSV" is in several submenus. Give one of "Export > CSV", "Import > CSV"', "Import CSV"],
    ["JSON", "Import JSON"],
    [`there is no option "XML". It showed ${all}`, "Import JSON"],
    ["CSV", "Export CSV"],
    ['"CSV" is in several submenus. Give one of "Export > CSV", "Import > CSV"', "Export CSV"],
  ]);
});

test.full("a dropdown with a second control for screen readers is one dropdown", async ({ ego, open }) => {
  await open(`<div id=field onclick="list.hidden = !list.hidden"><div style="position:absolute;clip:rect(0 0 0 0)"><input readonly
    aria-haspopup=listbox></div><span id=shown>Pick</span> <span role=button aria-haspopup=listbox>v</span></div>
    <ul id=list hidden role=listbox onclick="shown.textContent = event.target.textContent; hidden = true"><li role=option>Pear</ul>`);
  const choose = async () => [await page.locator("#field").selectOption("Pear"), await page.innerText("#shown")];
  assert.deepEqual(await ego.value(choose), [["Pear"], "Pear"]);
});

test.full("closing a list leaves its dialog open, or is an error", async ({ ego, open }) => {
  const dialog = (
    onPick,
    onField = "list.hidden = !list.hidden",
  ) => `<div role=dialog id=box><label for=field>Repeat</label>
    <button id=field onclick="${onField}">Never</button>
    <ul id=list hidden style="position:absolute;background:white" onclick="field.textContent = event.target.textContent; ${onPick}"><li>Never<li>Weekly</ul>
    <div id=days hidden><p>Monday<p>Tuesday<p>Friday</div></div>
    <script>onkeydown = ({ key }) => (box.hidden ||= key === "Escape")</script>`;
  const choose = async (html) => {
    await open(html);
    return await ego.value(async () => {
      const outcome = await page.getByLabel("Repeat").selectOption("Weekly").catch(String);
      return [String(outcome).split(": ").at(-1), await page.isVisible("#box")];
    });
  };
  assert.deepEqual(await choose(dialog("hidden = true; days.hidden = false")), ["Weekly", true]);
  assert.deepEqual(await choose(dialog("")), ["Weekly", true]);
  assert.deepEqual(await choose(dialog("", "list.hidden = false")), [
    "Escape closed its whole dialog, so what was entered there may be lost",
    false,
  ]);
});

test.full("keys for a slider do not overtake the page's own updates", async ({ ego, open }) => {
  function widget() {
    const slider = document.querySelector("div");
    const updates = new MessageChannel();
    let behind = 0;
    updates.port1.onmessage = () => behind--;
    slider.onkeydown = ({ key }) => {
      window.mostBehind = Math.max(window.mostBehind ?? 0, behind++);
      slider.ariaValueNow = Number(slider.ariaValueNow) + (/Up|Right/.test(key) ? 1 : -1);
      updates.port2.postMessage(0);
      for (const end = Date.now() + 3; Date.now() < end;);
    };
  }
  await open(`<div role=slider tabindex=0 aria-valuenow=0>o</div><script>(${widget})()</script>`);
  await ego.value(() => page.getByRole("slider").fill("40"));
  assert.equal(await ego.value(() => page.evaluate("mostBehind")), 0);
});

test.full(
  "a custom element that tells its role only to the browser is found by its label and checked",
  async ({ ego, open }) => {
    function widget() {
      customElements.define(
        "x-radio",
        class extends HTMLElement {
          static formAssociated = true;
          internals = Object.assign(this.attachInternals(), { role: "radio", ariaChecked: "false" });
          connectedCallback() {
            this.onclick = () => (this.internals.ariaChecked = String(this.id !== "stuck"));
          }
        },
      );
    }
    await open(`<label><x-radio>o</x-radio>Post</label> <x-radio id=stuck>o</x-radio> <x-other>o</x-other>
    <script>(${widget})()</script>`);
    const states = await ego.value(async () => {
      const radio = page.getByLabel("Post");
      const before = await radio.isChecked();
      await radio.check();
      await expect(radio).toBeChecked();
      return [before, await radio.isChecked()];
    });
    assert.deepEqual(states, [false, true]);
    assert.match(await ego.failure(() => page.check("#stuck")), /did not change its state/);
    assert.match(await ego.failure(() => page.check("x-other")), /Not a checkbox or radio button/);
  },
);

onEach(["mui", "antd", "radix"], "fill picks in a select that takes no typing", async (context) => {
  const fill = (text) => page.getByRole("combobox", { name: "Fruit" }).fill(text);
  await context.ego.value(fill, "Pear");
  assert.match(await context.ego.failure(fill, "Quince"), /there is no option "Quince"/);
  assert.equal((await model(context)).fruit, "Pear");
});

const chooseOnPage = (label) => page.locator("body").selectOption(label);
const openOptions = ({ ego }) =>
  ego.value(() => page.getByText("Blood orange").or(page.getByText("City 1")).visible().count());

onEach(["antd", "radix"], "a page finds the dropdown that has a label, and leaves none open", async (context) => {
  assert.deepEqual(await context.ego.value(chooseOnPage, "Pear"), ["Pear"]);
  assert.match(await context.ego.failure(chooseOnPage, "Quince"), /nothing in it offers "Quince"[^]*"Fruit.*"Orange"/);
  assert.deepEqual([(await model(context)).fruit, await openOptions(context)], ["Pear", 0]);
});

onEach(["mui"], "a page refuses a label that two of its dropdowns have", async (context) => {
  const before = await model(context);
  assert.match(
    await context.ego.failure(chooseOnPage, "Pear"),
    /several choices[^]*"Fruit": "Pear"\n +"Basket": "Pear"/,
  );
  assert.deepEqual([await model(context), await openOptions(context)], [before, 0]);
});

onEach(
  ["mui", "antd", "flatpickr", "react-datepicker"],
  "a calendar is turned to a day, near and far",
  async (context) => {
    const days = ["2027-02-23", "2027-02-01", "2026-10-31", "2021-03-30", "2020-01-09"];
    const seen = await context.ego.value(async (days) => {
      const seen = [];
      for (const day of days) {
        const field = page.getByRole("textbox", { name: "Day" }).or(page.getByRole("group", { name: "Day" }));
        const failure = await field
          .fill(day, { timeout: 30_000 })
          .catch((error) => error.message.replace(/.*?\(\): /, ""));
        seen.push([await page.evaluate(() => window.model().day), failure ?? null]);
      }
      return seen;
    }, days);
    assert.deepEqual(seen, [
      ...days.slice(0, -1).map((day) => [day, null]),
      ["2021-03-30", "that day is disabled in the calendar"],
    ]);
  },
);

onEach(["air-datepicker", "pikaday", "jquery-ui"], "a day that is decades away is reached", async (context) => {
  for (const day of ["1968-05-31", "2031-11-02"]) {
    await context.ego.value((day) => page.getByRole("textbox").fill(day, { timeout: 30_000 }), day);
    assert.equal((await model(context)).day, day);
  }
});

onEach(
  ["jquery-ui", "jquery-ui?readonly"],
  "a calendar opens again for a field that has kept the focus",
  async (context) => {
    await context.ego.value(async () => {
      await page.getByRole("textbox").click();
      await page.settle();
      await page.keyboard.press("Escape");
      await page.getByText("Su", { exact: true }).waitFor({ state: "hidden" });
      await page.getByRole("textbox").fill("2027-02-23");
    });
    assert.equal((await model(context)).day, "2027-02-23");
  },
);

onEach(
  ["jquery-ui"],
  "a day is not typed as plain text in a field whose calendar has stopped opening",
  async (context) => {
    await context.ego.value(async () => {
      await page.getByRole("textbox").fill("2027-02-23");
      await page.getByText("Su", { exact: true }).waitFor({ state: "hidden" });
      await page.evaluate(() => void window.jQuery("input").off("focus"));
    });
    assert.match(await context.ego.failure(() => page.getByRole("textbox").fill("2027-03-01")), /did not open again/);
    assert.equal((await model(context)).day, "2027-02-23");
  },
);

onEach(["antd"], "a calendar that a slow machine takes long to draw is waited for", async (context) => {
  await context.ego.value(async () => {
    await cdp("Emulation.setCPUThrottlingRate", { rate: 8 });
    await page.getByRole("textbox", { name: "Day" }).fill("2026-11-23", { timeout: 90_000 });
  });
  assert.equal((await model(context)).day, "2026-11-23");
});

onEach(["jquery-ui?readonly"], "a day that only the arrows lead to, and not in time, is refused", async (context) => {
  const failure = await context.ego.failure(() => page.getByRole("textbox").fill("1901-05-31"));
  assert.match(failure, /its arrows would take too long/);
  assert.equal((await model(context)).day, undefined);
});

onEach(["antd"], "a time that needs the picker's OK gets it", async (context) => {
  await context.ego.value(() => page.getByLabel("Time").fill("14:30"));
  assert.equal((await model(context)).time, "14:30");
});

test.full("a range that shows nothing before it is whole takes its start, and then its end", async ({ ego, open }) => {
  function widget() {
    const fields = [...document.querySelectorAll("input")];
    const popup = document.querySelector("section");
    const days = [];
    popup.lastChild.innerHTML = Array.from({ length: 28 }, (_, day) => `<i>${day + 1}</i>`).join("");
    for (const field of fields) field.onclick = () => (popup.hidden = false);
    popup.onclick = ({ target }) => {
      target.ariaSelected = "true";
      if (days.push(target.textContent) < 2) return;
      fields.forEach((field, index) => (field.value = `${days[index]} Feb 2027`));
      popup.hidden = true;
    };
  }
  await open(`<p><input readonly><input readonly value="20 Feb 2027"></p><section hidden><b>February 2027</b><div
    style="display:grid;grid-template-columns:repeat(7,40px)"></div></section><script>(${widget})()</script>`);
  const { value, notes } = await ego.report(async () => {
    const fields = await page.locator("input").all();
    for (const day of ["2027-02-13", "2027-02-20"]) await fields.shift().fill(day);
    return await page.locator("input").evaluateAll((all) => all.map(({ value }) => value));
  });
  assert.deepEqual(value, ["13 Feb 2027", "20 Feb 2027"]);
  assert.match(notes.join(), /the start of a range/);
});

test.full(
  "a switch may be a hidden button with a label, or an input that only says that it is checked",
  async ({ ego, open }) => {
    const toggle = "role=switch aria-checked=false onclick=\"ariaChecked = ariaChecked === 'false'; return false\"";
    await open(
      `<button id=a ${toggle} style="position:fixed;left:-99px"></button><label for=a>Wifi</label><input type=checkbox ${toggle}>`,
    );
    const states = await ego.value(async () => {
      for (const each of await page.getByRole("switch").all()) await each.check();
      return await page.getByRole("switch").evaluateAll((all) => all.map(({ ariaChecked }) => ariaChecked));
    });
    assert.deepEqual(states, ["true", "true"]);
  },
);

onEach(["vaadin-date", "react-aria"], "a day is scrolled to, or typed from its first part on", async (context) => {
  for (const day of ["2027-09-04", "2025-11-30"]) {
    const field = () => page.getByRole("combobox").or(page.getByRole("spinbutton")).first();
    await context.ego.value(`await (${field})().fill("${day}")`);
    assert.equal((await model(context)).day, day);
  }
});

onEach(["mui"], "a date or a time in segments takes each of its parts", async (context) => {
  const fill = ([name, text]) => page.getByRole("group", { name }).fill(text);
  for (const time of ["14:30", "00:05", "12:00"]) {
    await context.ego.value(fill, ["Time", time]);
    assert.equal((await model(context)).time, time);
  }
  await context.ego.value(fill, ["Born", "1984-02-29"]);
  assert.equal((await model(context)).born, "1984-02-29");
  assert.match(await context.ego.failure(fill, ["Born", "14:30"]), /it has the parts month, day, year/);
});

onEach(
  ["mui", "antd", "radix", "nouislider"],
  "a slider takes a number, and keeps its own for one between steps",
  async (context) => {
    const set = (text) => page.getByRole("slider", { name: "Volume" }).fill(text);
    await context.ego.value(set, "65");
    assert.equal((await model(context)).volume, 65);
    assert.match(await context.ego.failure(set, "42"), /cannot be set to 42|Malformed value/);
    assert.equal((await model(context)).volume, 65);
  },
);

onEach(["antd", "input-otp", "react-otp-input"], "a row of boxes takes a whole code", async (context) => {
  for (const code of ["493817", "113355"]) {
    await context.ego.value((code) => page.locator("#code input").first().fill(code), code);
    assert.equal((await model(context)).code, code);
  }
});

onEach(["autonumeric"], "an amount that follows keys is kept after the field is left", async (context) => {
  await context.ego.value(async () => {
    await page.getByLabel("Price").fill("1234.5");
    await page.getByText("Pay").click();
  });
  assert.equal(await model(context), 1234.5);
});

onEach(["antd", "dropzone", "react-dropzone", "react-dropzone?drop"], "a drop zone takes files", async (context) => {
  await context.ego.value(async () => {
    await page
      .getByText("Drop files here")
      .setInputFiles({ name: "cv.txt", mimeType: "text/plain", buffer: Buffer.from("Ada") });
    await page.waitForFunction(() => window.model().files.length > 0);
  });
  assert.deepEqual((await model(context)).files, ["cv.txt"]);
});

const drag = ([from, to]) =>
  page
    .getByText(from, { exact: true })
    .dragTo(to.startsWith("#") ? page.locator(to) : page.getByText(to, { exact: true }));

onEach(
  ["dnd-kit", "dnd-kit?delay", "pangea-dnd", "sortable", "sortable?pointer", "sortable?delay", "react-aria"],
  "a card takes another's place",
  async (context) => {
    await context.ego.value(drag, ["Alpha", "Charlie"]);
    assert.deepEqual((await model(context)).cards, ["Bravo", "Charlie", "Alpha", "Delta"]);
    await context.ego.value(drag, ["Delta", "Bravo"]);
    assert.deepEqual((await model(context)).cards, ["Delta", "Bravo", "Charlie", "Alpha"]);
  },
);

onEach(["pangea-dnd", "sortable", "sortable?pointer"], "a card goes to an empty column", async (context) => {
  await context.ego.value(drag, ["Bravo", "#done"]);
  assert.deepEqual(await model(context), { cards: ["Alpha", "Charlie", "Delta"], done: ["Bravo"] });
});

test.run();
