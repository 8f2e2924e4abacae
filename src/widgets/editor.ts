// Code and rich-text editors. They keep a model of their own, which follows only what a person could do.
import { insertText, paste, sendInput } from "../actions/input.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { ignore } from "../core/errors.ts";
import { parseSelector } from "../core/selectors/selector-parser.ts";
import { quote } from "../core/text.ts";
import { findOne } from "../query/resolve.ts";
import type { PageElement, Reply, World } from "../tab/world.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, clickOn, type KeyPair, pollFrames, press, REACTION_MS, sendTo, stepTo } from "./gestures.ts";

const SHORTCUTS = {
  mac: { selectAll: "Meta+a", undo: "Meta+z", toStart: "Meta+ArrowUp", toEnd: "Meta+ArrowDown" },
  other: { selectAll: "Control+a", undo: "Control+z", toStart: "Control+Home", toEnd: "Control+End" },
};
/** Editors keep timers running for their carets and their checks, so a late change is not waited for as long. */
const ANSWER_MS = 400;
const MOST_UNDOS = 6;

type Focus = Reply<"widgets.focusEditor">;

const pagesOnMac = new WeakSet<World>();

/** The browser goes by its own platform, and some editors by the user agent. Where the two differ, both get their keys. */
function shortcut({ world }: PageElement, name: keyof typeof SHORTCUTS.mac, prefix = ""): string[] {
  const platforms = new Set([world.frame.tab.session.welcome.isMac === true, pagesOnMac.has(world)]);
  return [...platforms].map((isMac) => prefix + SHORTCUTS[isMac ? "mac" : "other"][name]);
}

function normalized(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replaceAll("\xa0", " ")
    .replace(/[\ufeff\u200b]/g, "");
}

async function focus(editor: PageElement): Promise<Focus> {
  const { world } = editor;
  const first = await ask(editor, "focusEditor");
  if (first.isMac) pagesOnMac.add(world);
  if (first.isTerminal)
    throw new Error(
      `${world.progress.title}: it is a terminal, which has no document. Click it and use keyboard.type().`,
    );
  if (first.isFocused) return first;
  await clickOn(editor.world.element(first.frameId));
  if ((await ask(editor, "focusEditor")).isFocused) return first;
  throw new Error(`${world.progress.title}: the editor does not take the focus`);
}

/** What is selected after these keys. With nothing selected, most editors copy the caret's line. */
async function copyAfter(editor: PageElement, keys?: string[]): Promise<string> {
  if (keys && (await sendTo(editor, () => press(editor, keys))))
    throw new Error(`${editor.world.progress.title}: the editor lost the focus`);
  return await ask(editor, "copiedText");
}

async function copyAll(editor: PageElement): Promise<string> {
  const text = await copyAfter(editor, shortcut(editor, "selectAll"));
  return text === "\n" ? "" : text;
}

/** Selects by the arrow keys, and checks how far they have got by what a copy would give. */
async function selectByKeys(editor: PageElement, whole: string, start: number, end: number): Promise<boolean> {
  const extend = async (from: number, to: number): Promise<boolean> => {
    // One character is selected first, since a copy of nothing would give a whole line.
    await press(editor, "Shift+ArrowRight");
    const length = async (): Promise<number> => (await copyAfter(editor)).length;
    const linesIn = (count: number): number => whole.slice(from, from + count).split("\n").length;
    const pages: KeyPair[] = linesIn(to - from) > 100 ? [["Shift+PageDown", "Shift+PageUp"]] : [];
    await stepTo(editor, async () => linesIn(await length()), linesIn(to - from), [
      ...pages,
      ["Shift+ArrowDown", "Shift+ArrowUp"],
    ]);
    for (let rounds = 0, left; (left = to - from - (await length())) !== 0; rounds++) {
      if (rounds > 30) return false;
      // A key may go over several characters, as in an indent or an emoji.
      await press(
        editor,
        left > 0 ? "Shift+ArrowRight" : "Shift+ArrowLeft",
        Math.ceil(Math.abs(left) / (left > 0 ? 2 : 4)),
      );
    }
    return true;
  };
  await press(editor, shortcut(editor, start === whole.length ? "toEnd" : "toStart"));
  if (start > 0 && start < whole.length) {
    if (!(await extend(0, start))) return false;
    await press(editor, "ArrowRight");
  }
  return start === end || ((await extend(start, end)) && (await copyAfter(editor)) === whole.slice(start, end));
}

/** Copies the whole document out, and puts the caret and the focus back. */
async function copyOut(editor: PageElement): Promise<string> {
  const { world } = editor;
  const { hadFocus } = await focus(editor);
  const selected = hadFocus ? await copyAfter(editor) : "";
  const head = hadFocus ? await copyAfter(editor, shortcut(editor, "toStart", "Shift+")) : "";
  const tail = hadFocus ? await copyAfter(editor, shortcut(editor, "toEnd", "Shift+")) : "";
  const whole = await copyAll(editor);
  let anchor = head === whole || !hadFocus ? whole.length : 0;
  if (head + tail === whole) anchor = head.length;
  const isCaret = /^.*\n$/.test(selected) && `\n${whole}\n`.includes(`\n${selected}`);
  const isBackwards = !isCaret && !whole.startsWith(selected, anchor) && whole.endsWith(selected, anchor);
  const start = isBackwards ? anchor - selected.length : anchor;
  const end = isCaret || !whole.startsWith(selected, start) ? start : start + selected.length;
  await selectByKeys(editor, whole, start, end);
  if (!hadFocus) await ask(editor, "giveFocusBack");
  if (whole === "" && (await ask(editor, "hidesItsText")))
    throw new Error(
      `${world.progress.title}: the editor does not give its text out. innerText() gives the part that is drawn.`,
    );
  return whole;
}

/** An editor in a frame of its own is that frame's body. */
export async function editorInFrame(iframe: PageElement): Promise<PageElement | undefined> {
  const frame = await iframe.contentFrame();
  const { progress } = iframe.world;
  const body = frame && (await findOne(progress, { frame, steps: parseSelector("body") }));
  const value = body && !isBlocked(body) ? await body.call("inputValue").catch(ignore) : undefined;
  return typeof value === "object" && "widget" in value && value.widget === "editor"
    ? (body as PageElement).world.element(value.id)
    : undefined;
}

export async function readEditor(given: PageElement): Promise<string> {
  const { progress } = given.world;
  const editor = (await editorInFrame(given)) ?? given;
  return (await ask(editor, "drawnText")) ?? (await editor.frame.tab.withInput(progress, () => copyOut(editor)));
}

function asParagraphs(text: string): string {
  const escaped = text.replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
  return escaped
    .split("\n")
    .map((line) => `<p style="white-space:pre-wrap">${line || "<br>"}</p>`)
    .join("");
}

function describeDifference(actual: string, wanted: string): string {
  const got = actual.split("\n");
  const expected = wanted.split("\n");
  const line = Math.max(
    0,
    [...expected, ""].findIndex((each, index) => each !== got[index] || index === expected.length),
  );
  return `line ${line + 1} became ${got[line] === undefined ? "nothing" : quote(got[line], 100)}`;
}

export async function fillEditor(editor: PageElement, given: string): Promise<Blocked | undefined> {
  const { world, frame } = editor;
  const { progress } = world;
  const wanted = given.replace(/\r\n?/g, "\n");
  const { isProxy, frameId } = await focus(editor);
  const keys = (pressed: string | string[]): Promise<Blocked | undefined> =>
    sendTo(editor, () => press(editor, pressed));
  let before: string | undefined;
  /** What the first way made of the text, which says more than the last. */
  let firstResult: string | undefined;

  async function read(): Promise<string> {
    let text = await ask(editor, "drawnText");
    if (text === null) {
      text = await copyAll(editor);
      await press(editor, shortcut(editor, "toEnd"));
    }
    // Some editors answer no copy, and only draw their text.
    const isOnlyDrawn =
      text === "" &&
      isProxy &&
      before !== undefined &&
      (wanted === "\n" || (await ask(editor, "shownTexts")).includes(normalized(wanted)));
    text = normalized(isOnlyDrawn ? wanted : text);
    before ??= text;
    return text;
  }

  /** Typed text gets indented and its brackets closed; pasted text does not. Enter is never pressed, since it may send a message. */
  async function write(text: string): Promise<Blocked | undefined> {
    const insert = async (): Promise<unknown> => {
      await ask(editor, "selectEditContext");
      return await sendInput(progress, frame, (devices, batch) => devices.insertText(batch, text));
    };
    const contents = isProxy ? [{ text }] : [{ text }, { text, html: asParagraphs(text) }];
    const pastes = contents.map((content) => () => paste(progress, frame, content));
    let ways = isProxy || text.includes("\n") ? [...pastes, insert] : [insert, ...pastes];
    if (text === "") ways = [() => press(editor, "Delete")];
    let actual = before;
    // Some editors take no input before they have been clicked, so the first way gets a second try.
    for (const [index, way] of [ways[0]!, ...ways].entries()) {
      if (index === 1 && actual !== before) continue;
      if (index === 1) await clickOn(world.element(frameId));
      const previous = actual;
      // Pasted over a selection, an address would make a link of it, and new text would take on its formats.
      const deletes = !isProxy && previous !== "" && text !== "" && (index > 1 || way !== insert);
      const focusLost =
        (await keys(shortcut(editor, "selectAll"))) ??
        (deletes ? await keys("Delete") : undefined) ??
        (await sendTo(editor, way));
      if (focusLost || !world.canAnswer) return focusLost;
      await world.call("workAfterAFrame");
      const isDone = (now: string): boolean => now === normalized(text) || (now !== previous && now !== "");
      actual = await pollFrames(editor, read, isDone, REACTION_MS / 2);
      if (actual === normalized(text)) break;
      if (actual !== before) firstResult ??= actual;
    }
    return undefined;
  }

  /** Undoing keeps the old text's formats. */
  async function restore(old: string): Promise<void> {
    for (let undos = 0; undos < MOST_UNDOS; undos++) {
      await keys(shortcut(editor, "undo"));
      if ((await pollFrames(editor, read, (now) => now === old, 60)) === old) return;
    }
    await write(old);
  }

  const widget: Widget<string> = {
    read,
    write,
    restore,
    isSame: (shown, text) => shown === normalized(text),
    describe: (text) => quote(text, 200),
    explain(shown) {
      const result = firstResult ?? shown;
      const what =
        result === before ? "it took no text, and may be read-only" : describeDifference(result, normalized(wanted));
      return `the editor did not keep the text: ${what}`;
    },
    noun: "text",
    answerMs: ANSWER_MS,
  };
  return await setValue(editor, widget, wanted);
}

/** Adds text at the end, and leaves the formats of what is there. */
export async function typeAtEnd(editor: PageElement, text: string): Promise<Blocked | undefined> {
  await focus(editor);
  return (
    (await sendTo(editor, () => press(editor, shortcut(editor, "toEnd")))) ??
    (await sendTo(editor, () => insertText(editor.world.progress, editor.frame.tab, text)))
  );
}

function onlyMatch(
  title: string,
  text: string,
  pattern: string | RegExp,
  isSecret = false,
): [start: number, end: number] {
  const source =
    typeof pattern === "string"
      ? new RegExp(RegExp.escape(pattern), "g")
      : new RegExp(pattern.source, `${pattern.flags.replace(/[gy]/g, "")}g`);
  const matches = [...text.matchAll(source)].filter(([found]) => found !== "");
  if (matches.length === 1) return [matches[0]!.index, matches[0]!.index + matches[0]![0].length];
  const places = matches
    .slice(0, 5)
    .map(({ index, 0: found }) => `\n  ${quote(text.slice(Math.max(0, index - 20), index + found.length + 20))}`);
  if (matches.length === 0)
    throw new Error(`${title}: the text occurs nowhere${isSecret ? "" : ` in ${quote(text, 300)}`}`);
  const advice = `. Use a RegExp that also looks at what is around it, such as /(?<=before )word/:${places.join("")}`;
  throw new Error(`${title}: the text occurs ${matches.length} times${isSecret ? "" : advice}`);
}

/** Without a pattern, it selects all of an editor that has to be told by keys, and says whether this was one. */
export async function selectInText(element: PageElement, pattern?: string | RegExp): Promise<boolean> {
  const { world } = element;
  const { title } = world.progress;
  const found = await ask(element, "selectable");
  if (!("editorId" in found)) {
    if (pattern === undefined) return false;
    const range = onlyMatch(title, found.text, pattern, found.isSecret);
    if (await ask(world.element(found.id), "selectRange", ...range)) return true;
    throw new Error(`${title}: the page did not keep the selection`);
  }
  const editor = element.world.element(found.editorId);
  await focus(editor);
  const whole = await copyAll(editor);
  if (pattern === undefined) return true;
  // An error must not leave everything selected, where the next key would replace it.
  await press(editor, shortcut(editor, "toEnd"));
  if (await selectByKeys(editor, whole, ...onlyMatch(title, whole, pattern))) return true;
  throw new Error(`${title}: the editor's selection could not be brought there`);
}
