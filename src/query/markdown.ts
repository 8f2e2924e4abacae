// Reads a page and its frames as Markdown, whole or a part at a time.
import { WrongGuessError } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import { quote, type TextPattern, toPattern, truncate } from "../core/text.ts";
import type { Readable, ReadableRequest } from "../injected/on-demand/markdown/readable-html.ts";
import type { World } from "../tab/world.ts";
import { revealClosedRoots } from "./closed-roots.ts";
import { toMarkdown } from "./markdown/convert.ts";
import { type Heading, headingsOf, matchingHeadings, sectionsUnder } from "./markdown/sections.ts";
import { checkMaxChars, readFrame } from "./on-demand.ts";
import { readTarget, type Target } from "./resolve.ts";

export interface MarkdownOptions {
  /** The most characters in the whole result: 20,000 by default, or `Infinity`. */
  maxChars?: number;
  /** Only the section under this heading. */
  section?: string | RegExp;
  /** Goes on after a cut, from the number that the cut gave, or from a heading. */
  from?: number | string;
}

type Read = Omit<Readable, "parts"> & { text: string };

const LONGEST_TITLE = 60;
/** The share of the budget that a list of titles may take. */
const TITLES_SHARE = 0.1;
const MOST_TITLE_CHARS = 1500;
const UNREADABLE = {
  text: "<p>(A frame here could not be read.)</p>",
  isCut: false,
  headingsLeft: [],
  collapsed: [],
  hasMenus: false,
};

async function readHtml(world: World, request: ReadableRequest): Promise<Read> {
  await revealClosedRoots(world);
  const { parts, ...own } = await world.call("markdown.readableHtml", request);
  const pieces = await Promise.all(
    parts.map(async (part): Promise<string | Read> => {
      if (typeof part === "string") return part;
      return (
        (await readFrame(world, part, (frame) => readHtml(frame, { ...request, rootId: undefined }))) ?? UNREADABLE
      );
    }),
  );
  const all = [...pieces.filter((piece) => typeof piece !== "string"), own];
  return {
    text: pieces.map((piece) => (typeof piece === "string" ? piece : piece.text)).join(""),
    isCut: all.some(({ isCut }) => isCut),
    hasMenus: all.some(({ hasMenus }) => hasMenus),
    headingsLeft: all.flatMap(({ headingsLeft }) => headingsLeft),
    collapsed: all.flatMap(({ collapsed }) => collapsed),
  };
}

function listed(titles: string[], room: number): string {
  let left = Math.min(room, MOST_TITLE_CHARS);
  const shown = titles.map((title) => quote(title, LONGEST_TITLE)).filter((title) => (left -= title.length + 2) >= 0);
  return [...shown, ...(shown.length < titles.length ? [`… ${titles.length - shown.length} more`] : [])].join(", ");
}

function findHeadings({ title }: Progress, headings: Heading[], pattern: TextPattern): Heading[] {
  const found = matchingHeadings(headings, pattern);
  if (found.length > 0) return found;
  const wanted = "text" in pattern ? quote(pattern.text) : `/${pattern.source}/`;
  const titles = headings.map((heading) => heading.title);
  throw new WrongGuessError(
    `${title}: no heading matches ${wanted}. ${titles.length > 0 ? `The headings: ${listed(titles, Infinity)}` : "There are no headings."}`,
  );
}

/** The text from `start` on, cut to the budget, with what it leaves out said at its end. */
function writePart(read: Read, start: number, maxChars: number, notes: string[]): string {
  const text = read.text.slice(start).trimStart();
  const offset = read.text.length - text.length;
  const withNotes = (body: string, more: string[] = []): string =>
    [body, ...[...notes, ...more].map((note) => `… ${note}`)].join("\n\n");
  if (!read.isCut && withNotes(text).length <= maxChars) return withNotes(text);
  const cutNote = (end: number, titles: string): string =>
    `Cut to ${maxChars} characters. Add from: ${offset + end} for the rest${titles && `, or take a section: ${titles}`}.`;
  const titlesRoom = maxChars * TITLES_SHARE + LONGEST_TITLE;
  const titlesAfter = (end: number): string =>
    listed(
      [
        ...headingsOf(read.text).flatMap((each) => (each.start >= offset + end ? each.title : [])),
        ...read.headingsLeft,
      ],
      titlesRoom,
    );
  // Which titles are left depends on where the cut is, and that on their length.
  for (let room = Math.min(maxChars, text.length); room >= 20;) {
    const lineEnd = text.lastIndexOf("\n", room);
    const end = lineEnd > room * 0.8 ? lineEnd : text.slice(0, room).replace(/[\ud800-\udbff]$/, "").length;
    const result = withNotes(text.slice(0, end).trimEnd(), [cutNote(end, titlesAfter(end))]);
    if (result.length <= maxChars) return result;
    room = end - (result.length - maxChars);
  }
  return truncate(`${text}…`, maxChars);
}

export async function markdown(progress: Progress, target: Target, options: MarkdownOptions = {}): Promise<string> {
  const maxChars = checkMaxChars(progress, options.maxChars);
  const { from = 0 } = options;
  if (typeof from !== "string" && !(Number.isInteger(from) && from >= 0))
    throw new TypeError(`${progress.title}: from is the number that a cut gave, or a heading`);
  const section =
    options.section === undefined ? undefined : toPattern(options.section, false, `${progress.title}: section`);
  const budget = section || typeof from === "string" || maxChars === Infinity ? undefined : from + maxChars;
  const readWith = async (skipsMenus: boolean): Promise<Read> => {
    const read = await readTarget(progress, target, (world, rootId) => readHtml(world, { rootId, budget, skipsMenus }));
    return { ...read, text: toMarkdown(read.text) };
  };
  const collapsedNote = ({ collapsed }: Read): string[] =>
    collapsed.length > 0
      ? [`Collapsed, so left out until clicked: ${listed(collapsed, maxChars * TITLES_SHARE + LONGEST_TITLE)}.`]
      : [];

  // A cut's number counts in the text without the menus.
  let read = await readWith(section !== undefined || from !== 0);
  const notes: string[] = [];
  const isOver = read.isCut || [read.text, ...collapsedNote(read)].join("\n\n… ").length > maxChars;
  if (!section && from === 0 && read.hasMenus && isOver) {
    read = await readWith(true);
    notes.push("The site's menus are left out.");
  }
  if (section) {
    const headings = headingsOf(read.text);
    read.text = sectionsUnder(read.text, headings, findHeadings(progress, headings, section));
  }
  const start =
    typeof from === "string"
      ? findHeadings(progress, headingsOf(read.text), { text: from, exact: false })[0]!.start
      : from;
  if (start > 0 && start >= read.text.length)
    throw new RangeError(`${progress.title}: from is ${start}, past the end of the text at ${read.text.length}`);
  if (section || start > 0) {
    const shown = read.text.slice(start).replace(/[\\*`]/g, "");
    read.collapsed = read.collapsed.filter((title) => shown.includes(title.replace(/[\\*`]|…$/g, "")));
  }
  return writePart(read, start, maxChars, [...collapsedNote(read), ...notes]);
}
