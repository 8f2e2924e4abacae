// Chooses the lines of an outline that fit a budget.
import { ITEM, membersOf } from "../../core/shared/outline.ts";
import { truncate } from "../../core/text.ts";
import { hiddenNames, isField, membersIn } from "./fold.ts";
import { blocksOf, formatLine, type Line, parentsOf, sizeOf } from "./format.ts";

const LANDMARK = /^(main|navigation|banner|contentinfo|complementary|search|form|region|table|grid|iframe|dialog)$/;
/** The part of the budget that the outline gets even when what is in view could fill it all. */
const OUTLINE_SHARE = 0.25;
const CONTROLS_SHARE = 0.15;
const FORM_SHARE = 0.7;
/** A form's buttons come within this many lines of its last field. */
const BUTTONS_AFTER_FIELD = 5;

/** A fold has to save more than this, or its few lines are shown. */
const FOLD_GAIN = 15;
const MOST_UNFOLDED = 4;

/** The indexes of the lines, the most needed first. */
function byNeed(lines: Line[], parents: number[], room: number, isLook: boolean): number[] {
  const inherit = (has: (line: Line, index: number) => unknown): boolean[] => {
    const flags: boolean[] = [];
    lines.forEach((line, index) => flags.push(Boolean(has(line, index)) || flags[parents[index]!] === true));
    return flags;
  };
  const inModal = inherit(({ node }) => node.states?.modal);
  const isRepeated = inherit(({ node }) => node.repeated);
  const lists = new Set(parents.filter((_, index) => lines[index]!.node.repeated));
  const inListItem = inherit(({ node }, index) => lists.has(parents[index]!) && ITEM.test(node.role));
  const inNavigation = inherit(({ node }) => node.role === "navigation");
  const all = [...lines.keys()].filter((index) => !lines[index]!.node.unread);
  const where = (test: (node: Line["node"], index: number) => unknown): number[] =>
    all.filter((index) => test(lines[index]!.node, index));
  const within = (share: number, indexes: number[]): number[] => {
    let left = room * share;
    return indexes.filter((index) => (left -= formatLine(lines[index]!).length + 20) > 0);
  };
  const rank = (index: number): number => Number(lines[index]!.node.states?.level ?? 1.5);
  const isHeading = (index: number): boolean => lines[index]?.node.role === "heading";
  const isHeaderRow = (index: number): boolean => lines[index]!.node.role === "row" && parents[index] === index - 1;
  const outline = where(
    ({ role }, index) =>
      isHeading(index) ||
      isHeading(parents[index]!) ||
      isHeaderRow(index) ||
      (LANDMARK.test(role) && !isRepeated[index]),
  ).sort((a, b) => rank(isHeading(parents[a]!) ? parents[a]! : a) - rank(isHeading(parents[b]!) ? parents[b]! : b));
  const inList = (index: number): boolean => isRepeated[index]! || inListItem[index]!;
  const controls = where(
    ({ id, role }, at) => id !== undefined && !inList(at) && (role !== "link" || inNavigation[at]),
  );
  const has = (index: number, test: (node: Line["node"]) => unknown): boolean =>
    index in lines && membersOf(lines[index]!.node).some(test);
  const isButton = (index: number): boolean => has(index, ({ role }) => role === "button");
  const fields = new Set(where((node, index) => has(index, isField) && !(node.role === "row" && isRepeated[index])));
  const inDialog = inherit(({ node }) => node.role.endsWith("dialog"));
  const questions = new Set(
    where((node, index) => /[?？]$/.test(node.text ?? node.name ?? "") && node.id === undefined && isButton(index + 1)),
  );
  const follows = (index: number, others: Set<number>): boolean =>
    Array.from({ length: BUTTONS_AFTER_FIELD }, (_, back) => index - back - 1).some((each) => others.has(each));
  const form = where(
    (_, index) =>
      fields.has(index) ||
      questions.has(index) ||
      (isButton(index) && (inDialog[index] || follows(index, fields) || follows(index, questions))),
  );
  const inView = (index: number): boolean => lines[index]!.node.inView === true;
  const isOutOfView = (index: number): boolean => !inView(index);
  const order = [
    where(
      ({ role }, index) =>
        has(index, ({ states }) => states?.focused) || role === "alert" || (inModal[index] && inView(index)),
    ),
    within(FORM_SHARE, [...form.filter(inView), ...form.filter((index) => !inView(index) && !isRepeated[index])]),
    within(OUTLINE_SHARE, outline),
    within(FORM_SHARE, isLook ? where(({ isRaised }, index) => isRaised && inView(index)) : []),
    isLook ? [] : within(CONTROLS_SHARE, controls.filter(isOutOfView)),
    // A sidebar comes before the content in the document, but matters less.
    isLook ? where(({ role }, index) => inView(index) && !inNavigation[index] && role !== "link") : [],
    all.filter(inView),
    where((_, index) => inModal[index]),
    within(OUTLINE_SHARE * 2, outline),
    where((_, index) => !isRepeated[index]),
    all,
  ];
  return [...new Set(order.flat())];
}

/** The chosen lines with their ancestors, and a count in the place of each run of the others. */
function fold(lines: Line[], parents: number[], chosen: number[], isLook: boolean): Line[] {
  const isKept = new Uint8Array(lines.length);
  for (let index of chosen) for (; index >= 0 && !isKept[index]; index = parents[index]!) isKept[index] = 1;
  const result: Line[] = [];
  const hidden = new Map<Line, Line[]>();
  lines.forEach((line, index) => {
    if (isKept[index]) return void result.push(line);
    const last = result.at(-1);
    if (parents[index]! >= 0 && !isKept[parents[index]!]) return void hidden.get(last!)!.push(line);
    const { role, unread = (line.node.parts && line.standsFor?.length) ?? 1 } = line.node;
    if (last?.node.unread && last.depth === line.depth) {
      last.node = { role: last.node.role === role ? role : "item", unread: last.node.unread + unread };
      hidden.get(last)!.push(line);
    } else {
      result.push({ depth: line.depth, node: { role, unread }, sign: line.sign && " " });
      hidden.set(result.at(-1)!, [line]);
    }
  });
  if (!isLook) return result;
  return result.flatMap((line) => {
    const own = hidden.get(line);
    if (!own) return line;
    line.node.hides = own.length === 1 && own[0]!.node.unread ? own[0]!.node.hides : hiddenNames(blocksOf(own));
    return own.length <= MOST_UNFOLDED && sizeOf(own) <= sizeOf([line]) + FOLD_GAIN ? own : line;
  });
}

/** Cuts long texts, so that they cannot crowd out the rest. Each line keeps its node, which may get a ref. */
function shortenTexts(lines: Line[], room: number): void {
  const lengths = lines.map(({ node, written }) => (written ?? node.text ?? "").length).filter((n) => n > room / 8);
  const longest = Math.max(40, Math.floor((room * 0.6) / Math.min(lengths.length || 1, 5)));
  for (const line of lines) {
    const { node, written } = line;
    if (written) line.written = truncate(written, longest);
    if (node.text) node.text = truncate(node.text, longest);
    if (typeof node.states?.value === "string") node.states.value = truncate(node.states.value, longest);
  }
}

/** The most lines that take no more than `room` characters, line breaks included. A look first gives up its links' targets. */
export function fit(lines: Line[], room: number, isLook = false): Line[] {
  if (isLook) {
    for (const node of membersIn(lines)) if (node.role === "link" && node.name) delete node.url;
    if (sizeOf(lines) <= room) return lines;
  }
  shortenTexts(lines, room);
  const parents = parentsOf(lines);
  const order = byNeed(lines, parents, room, isLook);
  const withFirst = (count: number): Line[] => fold(lines, parents, order.slice(0, count), isLook);
  // No line is shorter than a few characters.
  let fits = 0;
  let tooMany = Math.min(order.length, Math.floor(room / 4)) + 1;
  while (tooMany - fits > 1) {
    const count = (fits + tooMany) >> 1;
    if (sizeOf(withFirst(count)) <= room) fits = count;
    else tooMany = count;
  }
  const kept = withFirst(fits);
  return sizeOf(kept) <= room ? kept : [];
}
