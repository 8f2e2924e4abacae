// Shortens the lines of a look.
import { descendants, FIELD, isToggle, membersOf, type OutlineNode } from "../../core/shared/outline.ts";
import { truncate, plural } from "../../core/text.ts";

import { blocksOf, type Line, quoted, sizeOf } from "./format.ts";

const LIKE_ROWS = /^(row|listitem|article|item|option)$/;
/** These are as often a menu, so it takes more of them to make a list. */
const LIKE_CONTROLS = /^(link|clickable|treeitem|button)$/;
export const ENTRY = /^(link|clickable|button|menuitem|tab|treeitem)$/;
const MENU = /^(navigation|banner|menu|menubar|toolbar|tablist)$/;
const FEWEST_ROWS = 16;
const NAMES_OF_A_FOLD = 3;
const LONGEST_NAME = 30;
const FEWEST_CONTROLS = 30;
const FIRST_ROWS = 2;
const MOST_EXCEPTIONS = 3;
/** Short rows are shown up to this size, and a rest that is smaller than half of it is not worth folding. */
const RUN_CHARS = 700;
const MOST_GONE = 3;
const LONGEST_GONE = 80;
const SUMMARY_CHARS = 150;

export function runsOf<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    if (runs.length > 0 && keyOf(runs.at(-1)![0]!) === keyOf(item)) runs.at(-1)!.push(item);
    else runs.push([item]);
  }
  return runs;
}

export function isField(node: OutlineNode): boolean {
  return FIELD.test(node.role) || isToggle(node) || node.caption !== undefined || node.states?.type === "file";
}

export function membersIn(block: Line[]): OutlineNode[] {
  return block.flatMap(({ node }) => membersOf(node));
}

/** The sections of a form are often alike in their markup, and none of them can be spared. A box that selects a row makes no form. */
function isForm(run: Line[][]): boolean {
  const names = run.flatMap((block) => {
    const members = membersIn(block);
    const fields = members.filter(isField);
    const selectsRow = fields.length === 1 && fields[0]!.role === "checkbox" && members.length > 3;
    return selectsRow ? [] : (fields[0]?.name ?? []);
  });
  return (
    new Set(names).size > run.length / 2 &&
    !run.every(([line]) => line!.node.role === "row" && (line!.node.unread ?? line!.node.text))
  );
}

/** The texts by which a block could be known, in order. */
export function namesIn(block: Line[]): string[] {
  return membersIn(block).flatMap(({ name, text }) => [name ?? [], text?.split(" | ") ?? []].flat());
}

/** Names the first and the last of the blocks that a fold hides, by the first column that is words and tells them apart. */
export function hiddenNames(blocks: Line[][]): OutlineNode["hides"] {
  const firstUnread = blocks.findIndex(([line]) => line!.node.unread);
  const first = blocks.slice(0, firstUnread === -1 ? NAMES_OF_A_FOLD : Math.min(firstUnread, NAMES_OF_A_FOLD));
  const rows = [...first, ...blocks.slice(first.length).slice(-1)].map(namesIn);
  const columns = (rows[0] ?? []).map((_, column) => rows.flatMap((row) => row[column] ?? []));
  const distinct = columns.filter((column) => new Set(column).size === column.length);
  const best = distinct.find((column) => /\p{Ll}|\p{Lo}/u.test(column[0]!)) ?? distinct[0];
  const names = rows.map((row) => truncate((best && row[columns.indexOf(best)]) ?? row[0] ?? "", LONGEST_NAME));
  return { first: names.slice(0, first.length).filter(Boolean), last: names[first.length] || undefined };
}

function foldRun(run: Line[][]): Line[] {
  const { node, depth, sign } = run[0]![0]!;
  const { role } = node;
  const count = (blocks: Line[][]): number => blocks.reduce((sum, [line]) => sum + (line!.node.unread ?? 1), 0);
  const inner = run.map(([first, ...rest]) => [first!, ...(MENU.test(role) ? rest : foldRows(rest))]);
  const isLong = count(run) >= (LIKE_ROWS.test(role) ? FEWEST_ROWS : FEWEST_CONTROLS);
  if (!isLong || !(LIKE_ROWS.test(role) || LIKE_CONTROLS.test(role)) || sign === " " || isForm(run))
    return inner.flat();
  const standsOut = (block: Line[]): boolean =>
    block.some(({ marks }) => marks?.moved) ||
    membersIn(block).some(({ states = {} }) => states.focused ?? states.selected ?? states.invalid ?? states.current);
  const ifFew = (test: (node: OutlineNode) => unknown): Line[][] => {
    const blocks = inner.filter((block) => membersIn(block).some(test));
    return blocks.length > MOST_EXCEPTIONS ? [] : blocks;
  };
  const exceptions = new Set([
    ...inner.filter(standsOut).slice(0, MOST_EXCEPTIONS),
    ...ifFew(({ isEntered }) => isEntered),
    ...ifFew(({ states }) => states?.checked),
  ]);
  const folded = new Set<Line[]>();
  let size = 0;
  for (const [index, block] of inner.entries()) {
    size += sizeOf(block);
    const isSpare = size > RUN_CHARS || block.every(({ node: each }) => each.states?.class && !each.name && !each.text);
    if (block[0]!.node.unread || (isSpare && index >= FIRST_ROWS && !exceptions.has(block))) folded.add(block);
  }
  if (sizeOf([...folded].flat()) < RUN_CHARS / 2) return inner.flat();
  return runsOf(inner, (block) => folded.has(block)).flatMap((part) =>
    folded.has(part[0]!) ? { depth, sign, node: { role, unread: count(part), hides: hiddenNames(part) } } : part.flat(),
  );
}

/** A list that a form has just added to is read for the new row. A text that many rows have does not tell it. */
export function markEntered(lines: Line[], texts: string[]): void {
  if (texts.length === 0) return;
  const names = lines.map((line) => namesIn([line]));
  for (const text of new Set(texts)) {
    const hits = lines.filter((_, at) => names[at]!.includes(text));
    if (hits.length <= MOST_EXCEPTIONS) for (const { node } of hits) node.isEntered = true;
  }
}

/** Folds each long run of like rows to its first few, a count and some names. */
export function foldRows(lines: Line[]): Line[] {
  return runsOf(blocksOf(lines), ([line]) => `${line!.sign}${line!.node.role}`).flatMap(foldRun);
}

/** Of what is gone, a few lines are enough, and the old line of an element that has changed is not needed. */
export function foldGone(lines: Line[]): Line[] {
  const changed = new Set(lines.flatMap(({ sign, element }) => (sign === "+" && element) || []));
  const rest = lines.filter(({ sign, element }) => sign !== "-" || !changed.has(element!));
  return runsOf(rest, ({ sign }) => sign === "-").flatMap((run) => {
    if (run[0]!.sign !== "-") return run;
    const brief = run.map((line) => ({ ...line, written: truncate(line.written!, LONGEST_GONE) }));
    if (run.length <= MOST_GONE) return brief;
    return [brief[0]!, { ...run[1]!, written: `… ${plural(run.length - 1, "more line")}` }];
  });
}

/** One line for what a modal blocks. It names the first headings and fields, so that the steps after it can be guessed. */
export function summarizeBlocked(nodes: OutlineNode[]): string {
  const all = [...descendants(nodes)];
  const named = (roles: RegExp): string[] =>
    all.flatMap(({ role, name }) => (name && roles.test(role) ? `${role} ${quoted(truncate(name, 40))}` : []));
  const best = [
    ...named(/^heading$/).slice(0, 1),
    ...named(/box$|^(button|radio|switch|slider|tab)$/),
    ...named(/^link$/),
  ];
  let size = 0;
  const unique = [...new Set(best)];
  const shown = unique.filter((each) => (size += each.length + 2) <= SUMMARY_CHARS);
  return `Behind it: ${plural(all.length, "line")}${shown.length > 0 ? `, with ${shown.join(", ")}${shown.length < unique.length ? ", …" : ""}` : ""}`;
}
