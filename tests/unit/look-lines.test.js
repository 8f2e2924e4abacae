// How a look condenses, folds, cuts and compares its lines.
import fc from "fast-check";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { headingsOf, matchingHeadings, sectionsUnder } from "../../src/query/markdown/sections.ts";
import { foldAsBefore, foldKnown, titledBlocks, updateKnown } from "../../src/query/snapshot/as-before.ts";
import { condense } from "../../src/query/snapshot/condense.ts";
import { changedLines } from "../../src/query/snapshot/diff.ts";
import { fit } from "../../src/query/snapshot/fit.ts";
import { foldRows } from "../../src/query/snapshot/fold.ts";
import { formatLine, formatNode, sizeOf, toLines } from "../../src/query/snapshot/format.ts";
import { tighten } from "../../src/query/snapshot/tighten.ts";

const test = suite("the lines of a look");
const text = (words) => ({ role: "text", text: words });
const control = (role, name, more) => ({ role, name, id: 1, ref: 1, ...more });
const parent = (role, ...children) => ({ role, children });
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const linesOf = (nodes) => toLines(condense(nodes));
const written = (lines) => lines.map((line) => formatLine(line).replaceAll(" [ref=1]", ""));
const entries = (lines) => lines.map(({ node, depth }) => [depth, formatNode(node, true), ""]);
const coin = (n) => parent("item", text(`C${n}`), text(`Coin number ${n}`), control("button", "Sell"));

test("a row keeps its columns, and a page's own bars stay text", () => {
  const row = parent("row", { role: "cell" }, control("link", "Ann"), text("a | b"), {
    ...parent("cell", control("button", "Go")),
    text: "c",
  });
  assert.equal(written(linesOf([row, text("x|y"), text("z")])), [
    'row: | link "Ann" | a | b | c button "Go"',
    "text: x\\|y | z",
  ]);
});

test("tables that only arrange buttons are left out", () => {
  const framed = (name) => ({
    ...parent("table", { role: "row", text: "| |" }, parent("row", { role: "cell" }, control("button", name))),
    id: 2,
  });
  assert.equal(written(linesOf([parent("table", parent("row", framed("Yes"), framed("No")))])), [
    'button "Yes"',
    'button "No"',
  ]);
});

test("a table that lays out a form is left out, and one of data keeps its rows", () => {
  const table = (nameOf) =>
    parent(
      "table",
      ...times(2, (row) => parent("row", ...times(2, (n) => control("textbox", nameOf(row, n))), { role: "cell" })),
    );
  assert.equal(
    written(linesOf([table((row, n) => `F${row}${n}`)])).join(),
    'textbox "F00",textbox "F01",textbox "F10",textbox "F11"',
  );
  assert.is(written(linesOf([table((row, n) => `F${n}`)]))[1], '  row: textbox "F0" | textbox "F1" |');
});

test("a wrapper, a bar or an arrow that only goes with a control is left out", () => {
  const cell = (more) => ({ role: "cell", id: 2, ref: 2, ...more });
  const icon = (name) => control("img", undefined, { states: { class: name } });
  const nodes = [
    { ...parent("tablist", control("tab", "Tags", { children: [control("link", "Tags")] })), id: 2 },
    parent(
      "row",
      cell({ text: "Pears" }),
      cell({ children: [control("link", "Buy")] }),
      cell({ states: { class: "td-3" } }),
    ),
    parent("row", text("Plums"), cell({ text: "4" })),
    parent("form", control("textbox", "Size"), icon("spinner-up"), control("textbox", "Tag"), icon("remove")),
    parent("item", control("link", "Edit"), text("|"), control("link", "View")),
    { ...parent("scrollable", text("Terms")), id: 2 },
    { ...parent("scrollable", ...times(5, (n) => ({ role: "listitem", text: `${n}` }))), id: 2, ref: 2 },
  ];
  assert.equal(written(linesOf(nodes)).slice(0, -5), [
    "tablist",
    '  tab "Tags"',
    'row: Pears | link "Buy" | cell [ref=2]',
    "row: Plums | cell [ref=2]: 4",
    "form",
    '  textbox "Size"',
    '  textbox "Tag"',
    '  img [class="remove"]',
    'item: link "Edit" | link "View"',
    "text: Terms",
    "scrollable [ref=2]",
  ]);
});

test("code, an editor's text and a section of cards keep their lines", () => {
  const code = times(2, (n) => ({ ...text(`line ${n}`), isCode: true }));
  const editor = control("textbox", "Note", { children: [text("a"), text("b")] });
  assert.is(linesOf([...code, editor, parent("item", coin(1), coin(2))]).length, 8);
});

test("only over 15 like rows are folded, and the fold names them", () => {
  assert.is(foldRows(linesOf(times(15, coin))).length, 15);
  const folded = written(foldRows(linesOf(times(40, coin))));
  const shown = folded.length - 1;
  assert.is(
    folded.at(-1),
    `… ${40 - shown} more items: ${times(3, (n) => `"Coin number ${shown + n}"`).join(", ")}, … "Coin number 39"`,
  );
});

test("a form's sections and a menu are never folded", () => {
  const sections = times(40, (n) => parent("item", control("textbox", `Question ${n}`), text("A hint of some length")));
  const menu = parent("navigation", ...times(60, (n) => control("link", `Chapter ${n}`)));
  assert.is(foldRows(linesOf([...sections, menu])).length, 101);
});

test("past the budget, link targets go before any line does", () => {
  const lines = linesOf(times(10, (n) => control("link", `Page ${n}`, { url: `/a/long/way/to/page/${n}` })));
  assert.equal(
    written(fit(lines, 250, true)),
    times(10, (n) => `link "Page ${n}"`),
  );
});

test("a menu is as before only if it was shown whole, in this order", () => {
  const menu = (...names) => linesOf([parent("navigation", ...names.map((name) => control("link", name)))]);
  const after = (lines, unseen = []) => {
    const old = menu("A", "B", "C");
    const known = updateKnown([], titledBlocks(old), new Set(unseen.map((at) => old[at])));
    return written(foldKnown(lines, titledBlocks(lines), known));
  };
  assert.equal(after(menu("A", "B", "C")), ["navigation: as before"]);
  assert.is(after(menu("A", "C", "B")).length, 4);
  assert.is(after(menu("A", "B")).length, 3);
  assert.is(after(menu("A", "B", "C"), [2]).length, 4);
  const bare = () => linesOf([..."ABCDE"].map((name) => control("clickable", name)));
  assert.equal(written(foldAsBefore(bare(), entries(bare()))), ['… as before, from "A" to "E"']);
});

test("rows are as before only on the same page, and an alert never is", () => {
  const page = () => linesOf([parent("main", { role: "alert", text: "Saved" }, ...times(6, coin))]);
  assert.is(foldAsBefore(page(), entries(page()), false).length, 8);
  assert.equal(written(foldAsBefore(page(), entries(page()), true)), [
    "main",
    "  alert: Saved",
    '  … as before, from "C0" to "C5"',
  ]);
});

test("a long look has a toolbar on one line, and clips prose but no message", () => {
  const prose = "word ".repeat(99) + "end";
  const tools = ["Cut", "Copy", "Save"].map((name) => control("button", name));
  const lines = linesOf([
    parent("toolbar", ...tools),
    text(prose),
    { role: "alert", text: prose },
    control("link", "Title", { url: "/help" }),
    control("textbox", "Title"),
    control("link", "Save", { url: "/save" }),
    text("»"),
    control("link", "Home"),
  ]);
  assert.equal(tighten(lines, lines).lines.map(formatLine), [
    'buttons: "Cut" | "Copy" | "Save" [ref=1]',
    `text: ${prose.slice(0, 239)}… [+259 chars]`,
    `alert: ${prose}`,
    'textbox "Title" [ref=1]',
    'text: link "Save" [ref=1] » link "Home"',
  ]);
});

const card = (title, ...more) =>
  parent(
    "item",
    control("link", title),
    ...more,
    text("·"),
    ...["Edit", "Copy", "Drop"].map((name) => control("button", name)),
  );

test("a long look keeps a ref only where a name and a row do not find the control", () => {
  const lines = linesOf([...times(14, (n) => card(`The note with number ${n}`)), card("Twin"), card("Twin")].slice(1));
  const tight = tighten(lines, lines).lines.map(formatLine);
  assert.is(
    tight[0],
    'item: link "The note with number 1" | buttons: "Edit" [ref=1] | "Copy" [ref=1] | "Drop" [ref=1]',
  );
  assert.is(tight[1], 'item: link "The note with number 2" | buttons: "Edit" | "Copy" | "Drop"');
  assert.is(tight.at(-1).match(/ref=/g).length, 4);
});

test("a card is as before only if it is as it was last shown", () => {
  let known = [];
  const look = (...cards) => {
    const lines = linesOf(cards);
    const shown = written(foldKnown(lines, titledBlocks(lines), known));
    known = updateKnown(known, titledBlocks(lines), new Set());
    return shown.filter((line) => line.includes("as before"));
  };
  assert.equal(look(card("A"), card("B")), []);
  assert.equal(look(card("A", text("Pinned")), card("C")), []);
  assert.equal(look(card("A"), card("B")), ['item: as before, "B"']);
});

test("to a look, a redrawn control is a change only if it has no name", () => {
  const lines = linesOf([control("button", "Add"), control("button")]);
  const drawn = (element) => entries(lines).map((entry) => entry.with(2, element));
  assert.equal(written(changedLines(drawn("a"), drawn("b"), lines, true)), ["- button", "+ button"]);
});

const word = fc.stringMatching(/^[a-e]{1,12}$/);
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    word.map(text),
    fc.tuple(fc.constantFrom("button", "link", "textbox"), word).map(([role, name]) => control(role, name)),
    fc
      .tuple(
        fc.constantFrom("item", "row", "list", "main", "listitem"),
        fc.array(tie("tree"), { minLength: 1, maxLength: 4 }),
      )
      .map(([role, children]) => parent(role, ...children)),
  ),
}));
const pages = fc.array(tree, { maxLength: 12 }).map((nodes) => JSON.parse(JSON.stringify(nodes)));
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 3, numRuns: 200 });

test("condensing loses no word and no ref, and keeps their order", () => {
  const content = (lines) =>
    lines
      .map(formatLine)
      .join("\n")
      .match(/\b[a-e]+\b|ref=/g);
  holds(pages, (nodes) => {
    const before = content(toLines(nodes));
    assert.equal(content(linesOf(nodes)), before);
  });
});

test("a cut never exceeds its room", () => {
  holds(pages, fc.nat(400), (nodes, room) => sizeOf(fit(linesOf(nodes), room, true)) <= room);
});

test("a diff has every line that is new or gone, and none for the same page", () => {
  holds(pages, pages, (old, fresh) => {
    const [before, now] = [old, fresh].map(linesOf);
    assert.equal(changedLines(entries(now), entries(now), now), []);
    const signed = changedLines(entries(before), entries(now), now).filter(({ sign }) => sign !== " ");
    const told = new Set(signed.map((line) => line.written ?? formatNode(line.node, true)));
    const [was, is] = [before, now].map((lines) => new Set(entries(lines).map(([, line]) => line)));
    assert.ok(was.symmetricDifference(is).isSubsetOf(told));
  });
});

test("a section ends at the next heading of its level, and code has no headings", () => {
  const markdown = "# Guide\n\n## [Set up](/a) ¶\n\n```\n# not one\n```\n\n### Linux\n\nOne\n\n## Set up again\n\nTwo";
  const headings = headingsOf(markdown);
  assert.equal(
    headings.map(({ title }) => title),
    ["Guide", "Set up", "Linux", "Set up again"],
  );
  const chosen = matchingHeadings(headings, { text: "set up", exact: false });
  assert.is(sectionsUnder(markdown, headings, chosen), markdown.slice(9, markdown.indexOf("\n\n## Set up again")));
});

test.run();
