// dismissOverlays(), and an action that a consent banner covers.
import assert from "node:assert/strict";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("overlays");
const PAGE = `<h1>Ferries</h1><button onclick="pressed.push('Go')">Go</button><script>pressed = []</script>`;
const button = (label, attributes = "") =>
  `<button ${attributes} onclick="pressed.push(this.innerText); this.closest('[data-layer]').remove()">${label}</button>`;
const bar = (text, ...labels) =>
  `<div data-layer style="position:fixed;inset:auto 0 0;padding:20px;background:#eee"><p>${text}</p>${labels.map((label) => button(label)).join("")}</div>`;
const dialog = (content, ...labels) =>
  `<div data-layer style="position:fixed;inset:0;background:#0008"><div role=dialog aria-modal=true style="margin:20vh 30vw;background:#fff">${content}${labels.map((label) => button(label)).join("")}</div></div>`;
const COOKIES = "We use cookies to improve this site.";

async function pressedOn(ego, cases) {
  const { value, notes } = await ego.report(
    async (pages) => {
      const all = [];
      for (const html of pages) {
        await page.setContent(html);
        await page.dismissOverlays();
        all.push(await page.evaluate(() => window.pressed.join()));
      }
      return all;
    },
    cases.map(([html]) => PAGE + html),
  );
  assert.deepEqual(
    value,
    cases.map(([, pressed]) => pressed),
    notes,
  );
  return notes.join("\n");
}

test("it declines a banner in any language and closes an offer, but leaves questions and forms alone", async ({
  ego,
}) => {
  const notes = await pressedOn(ego, [
    ["", ""],
    [bar(COOKIES, "Accept all", "Accept only necessary"), "Accept only necessary"],
    [dialog("Wir verwenden Cookies.", "Alle akzeptieren", "Alle ablehnen"), "Alle ablehnen"],
    [bar("当サイトはクッキーを使用します。", "同意する", "同意しない"), "同意しない"],
    [dialog("Get 10% off! <input type=email>", "Subscribe", "×"), "×"],
    [dialog("Join us <input placeholder=you@example.com>", "Sign up", "Skip", "×"), "×"],
    [dialog("This is your inbox.", "Next", "Skip tour"), "Skip tour"],
    [dialog("Welcome to the editor.", "Page 1 of 2", "Page 2 of 2", "Next", "×"), "×"],
    [dialog("Join our newsletter", "No thanks") + bar(COOKIES, "OK", "Decline"), "Decline,No thanks"],
    [dialog("Delete 3 files?", "Delete", "Cancel", "×"), ""],
    [dialog("Edit name <input value=Ann>", "Save", "×"), ""],
    [dialog("Approve the order of 12 cookies for Ann", "Accept", "Reject"), ""],
  ]);
  assert.match(notes, /Declined the consent banner "We use cookies.*with "Accept only necessary"/);
  assert.match(notes, /Closed "Get 10% off/);
});

test("an action declines the banner that is in its way, in a frame of another site too", async ({ ego, server }) => {
  const frame = server.page(
    `${COOKIES}${["Accept", "Reject"].map((label) => `<button onclick="parent.postMessage('${label}', '*')">${label}</button>`).join("")}`,
    server.otherSite,
  );
  const wall = dialog(COOKIES, "Accept", "Reject");
  const urls = [
    `${PAGE}<iframe id=wall src="${frame}" style="position:fixed;inset:0;width:100%;height:100%"></iframe><script>onmessage = ({ data }) => { pressed.push(data); wall.hidden = true }</script>`,
    PAGE + wall,
    PAGE + bar(COOKIES, "Accept", "Reject"),
  ].map((html) => server.page(html));
  const pressed = await ego.value(async (urls) => {
    const all = [];
    for (const url of urls) {
      await page.goto(url);
      await page.control("Go").click();
      all.push(await page.evaluate(() => window.pressed.join()));
    }
    return all;
  }, urls);
  assert.deepEqual(pressed, ["Reject,Go", "Reject,Go", "Go"]);
});

test("a banner with no plain way to decline goes by the library's rules or its settings, and is never accepted", async ({
  ego,
}) => {
  const settings = dialog(
    `Cookie settings <label><input type=checkbox checked disabled>Needed</label><label><input type=checkbox checked onclick="pressed.push('Ads ' + this.checked)">Ads</label>`,
    "Allow all",
    "Save choices",
  );
  const notes = await pressedOn(ego, [
    [
      `<div data-layer id=didomi-host><div id=didomi-notice style="position:fixed;inset:auto 0 0">Cookies.${button("Pipo", "class=didomi-continue-without-agreeing")}</div></div>`,
      "Pipo",
    ],
    [
      `${bar(COOKIES, "Accept", "Manage")}<template>${settings}</template><script>addEventListener("click", ({ target }) => target.innerText === "Manage" && document.body.append(document.querySelector("template").content))</script>`,
      "Manage,Ads false,Save choices",
    ],
    [bar(COOKIES, "Accept all, and opt out later", "Confirm", "Reject and subscribe"), ""],
  ]);
  assert.match(notes, /Left a consent banner that could not be declined/);
});

test.full("a toast that covers an action's element is closed, and a question is not", async ({ ego, open }) => {
  const under = (role) => `<button onclick="document.title = 'saved'">Save</button>
    <div role=${role} style="position:fixed;inset:0 0 auto;height:80px;background:white">The import failed
    <button aria-label=Close onclick=parentNode.remove()>×</button></div>`;
  await open(under("alert"));
  const { value, notes } = await ego.report(`await page.control("Save").click(); return await page.title()`);
  assert.equal(value, "saved");
  assert.match(notes.join("\n"), /Closed the message that was in the way, "The import failed/);
  await open(under("alertdialog"));
  assert.match(await ego.failure(() => page.getByText("Save").click({ timeout: 1500 })), /covered/);
});

test.run();
