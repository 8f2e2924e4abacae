// Writes what earlier looks have shown already, such as a site's menus, as one line.
import { membersOf, type OutlineNode } from "../../core/shared/outline.ts";
import { truncate } from "../../core/text.ts";
import { ENTRY, isField, membersIn, namesIn } from "./fold.ts";
import { blocksOf, formatNode, type Line, quoted, sizeOf } from "./format.ts";

const MENU = /^(navigation|banner|contentinfo|complementary|menubar)$/;
const CONTENT = /^(main|form|dialog|alertdialog|table|grid|row|article|listbox|alert|status)$/;
/** The same message after another step is news. */
const MESSAGE = /^(dialog|alertdialog|alert|status)$/;
/** Fewer entries than this, outside any landmark, are not taken for a menu. */
const FEWEST_ENTRIES = 4;
/** Content is folded only if that saves a good part of this. */
const LEAST_CHARS = 200;
const LINK_TARGET = /(link(?: "[^"]*")?(?: \[[^\]]*\])*) -> \S+/g;
const LONGEST_NAME = 30;
const CARD = /^(item|listitem|article)$/;
const MOST_KNOWN = 40;
const LONG_OPTIONS = 40;

/** A line of the last look: its depth, and its text if the agent was given it. */
export type EarlierLine = [depth: number, written: string | undefined];

/** A menu's links often carry the page's address. Which entry is selected changes too, and is told apart. */
function withoutSelection(written: string): string {
  return written.replace(/ \[(selected|current)\]/g, "").replace(LINK_TARGET, "$1");
}

function summary(lines: Line[], start: string): Line {
  const selected = membersIn(lines)
    .filter(({ states }) => states?.selected ?? states?.current)
    .map(({ name, text, parts, states }) => {
      const label = truncate(name ?? text ?? parts?.find((part) => part.name)?.name ?? "", LONGEST_NAME);
      return `${quoted(label)} [${states!.selected ? "selected" : "current"}]`;
    });
  const written = selected.length > 0 ? `${start}, with ${[...new Set(selected)].join(", ")}` : start;
  return { depth: lines[0]!.depth, node: { role: "text", inView: true }, written, standsFor: lines };
}

function entriesIn(lines: Line[]): OutlineNode[] {
  return membersIn(lines).filter(({ role, name }) => ENTRY.test(role) && name);
}

function summaryOfRun(lines: Line[], isSamePage: boolean): Line | undefined {
  const entries = entriesIn(lines);
  const isMenu = entries.length >= FEWEST_ENTRIES && entries.length * 3 >= lines.length;
  if (!isMenu && !(isSamePage && lines.length > 2 && sizeOf(lines) >= LEAST_CHARS)) return undefined;
  const names = lines.flatMap((line) => namesIn([line]).find((name) => /\p{L}/u.test(name)) ?? []);
  if (names.length === 0) return undefined;
  const [first, last] = [names[0]!, names.at(-1)!].map((name) => quoted(truncate(name, LONGEST_NAME)));
  return summary(lines, `… as before, from ${first} to ${last}`);
}

/** On another page only menus are folded: its rows and fields are others, even if they read the same. */
export function foldAsBefore(all: Line[], earlier: EarlierLine[], isSamePage: boolean): Line[] {
  const old = earlier.map(([, written]) => written && withoutSelection(written));
  const places = Map.groupBy(old.keys(), (at) => old[at]);
  const keys = new Map(all.map((line) => [line, withoutSelection(formatNode(line.node, true))]));
  const isAt = (block: Line[], at: number): boolean =>
    block.every((line, step) => keys.get(line) === old[at + step] && !line.node.unread && !line.written) &&
    (earlier[at + block.length]?.[0] ?? 0) <= earlier[at]![0];
  const placeOf = (block: Line[]): number | undefined => places.get(keys.get(block[0]!))?.find((at) => isAt(block, at));
  const isContent = ({ role }: OutlineNode): boolean => (isSamePage ? MESSAGE : CONTENT).test(role);
  // A field without a name is reached by its ref, which may be a new one.
  const isNeeded = (node: OutlineNode, inMenu: boolean): boolean =>
    isField(node) && !(node.name && (isSamePage || inMenu));
  const canFold = (block: Line[], inMenu: boolean): boolean =>
    block.every(
      ({ node }) =>
        !isContent(node) && !MENU.test(node.role) && !membersOf(node).some((each) => isNeeded(each, inMenu)),
    );

  const fold = (lines: Line[], inMenu: boolean): Line[] => {
    const result: Line[] = [];
    let run: Line[] = [];
    let next = -1;
    const endRun = (): void => {
      result.push(...[summaryOfRun(run, isSamePage) ?? run].flat());
      run = [];
    };
    for (const block of blocksOf(lines)) {
      const [first, ...rest] = block as [Line, ...Line[]];
      const goesOn = run.length > 0 && isAt(block, next);
      const at = goesOn ? next : placeOf(block);
      const isInRun = at !== undefined && canFold(block, inMenu);
      if (!goesOn || !isInRun) endRun();
      if (isInRun) {
        run.push(...block);
        next = at + block.length;
      } else result.push(first, ...(isContent(first.node) ? rest : fold(rest, inMenu || MENU.test(first.node.role))));
    }
    endRun();
    return result;
  };
  for (const { name = "", states } of membersIn(all)) {
    const options = quoted(`${states?.options}`);
    if (options.length > LONG_OPTIONS && old.some((line) => line?.includes(options) && line.includes(quoted(name))))
      states!.options = "as before";
  }
  return fold(all, false);
}

/** The menus and cards that a tab's looks have shown. Of those with one title, "as before" means the latest. */
export type Known = [title: string, written: string][];

export interface TitledBlock {
  title: string;
  written: string;
  block: Line[];
}

function isCard(block: Line[]): boolean {
  return entriesIn(block).length >= FEWEST_ENTRIES * Math.max(1, membersIn(block).filter(isField).length / 2);
}

/** The menus, and the cards that have a like neighbour. */
export function titledBlocks(lines: Line[]): TitledBlock[] {
  const blocks = blocksOf(lines);
  const byRole = Map.groupBy(blocks, ([line]) => line!.node.role);
  return blocks.flatMap((block) => {
    const { role, name } = block[0]!.node;
    const isMenu = MENU.test(role) && block.length > 2;
    const isTitled = isMenu || (CARD.test(role) && byRole.get(role)!.length > 1 && isCard(block));
    const isNews = ({ role, states, unread }: OutlineNode): unknown => MESSAGE.test(role) || states?.invalid || unread;
    if (!isTitled || membersIn(block).some(isNews)) return titledBlocks(block.slice(1));
    const firstName = (): string => truncate(membersIn(block).find((each) => each.name)!.name!, LONGEST_NAME);
    const title = isMenu ? `${formatNode({ role, name })}: as before` : `${role}: as before, ${quoted(firstName())}`;
    return { title, block, written: block.map(({ node }) => withoutSelection(formatNode(node, true))).join("\n") };
  });
}

/** Writes each menu or card that is known as one line. So is one that comes again further down, as a pager does. */
export function foldKnown(lines: Line[], titled: TitledBlock[], known: Known): Line[] {
  const replaced = new Map<Line, Line[]>();
  for (const [at, { title, written, block }] of titled.entries()) {
    const { role } = block[0]!.node;
    const versions = known.filter(([each]) => each === title).map(([, each]) => each);
    const isKnown = versions.includes(written) && (MENU.test(role) || new Set(versions).size === 1);
    const above = titled.slice(0, at).filter((each) => each.title === title);
    const isAgain = above.length === 1 && above[0]!.written === written && above[0] !== titled[at - 1];
    if (!isKnown && !isAgain) continue;
    for (const line of block) replaced.set(line, []);
    // With its own role, a card still counts in a long run of its like.
    const node = { role, name: namesIn(block)[0], inView: true };
    replaced.set(block[0]!, [{ ...summary(block, isKnown ? title : title.replace("before", "above")), node }]);
  }
  return lines.flatMap((line) => replaced.get(line) ?? line);
}

export function updateKnown(known: Known, titled: TitledBlock[], unseen: Set<Line>): Known {
  const older = known.filter(([each]) => !titled.some(({ title }) => title === each));
  const given = titled.filter(({ block }) => !block.some((line) => unseen.has(line)));
  return [...older, ...given.map(({ title, written }): Known[number] => [title, written])].slice(-MOST_KNOWN);
}
