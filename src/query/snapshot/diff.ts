// Compares the lines of two snapshots.
import { diffArrays } from "diff";
import { membersOf, type OutlineNode } from "../../core/shared/outline.ts";
import { truncate } from "../../core/text.ts";
import { type Line, parentsOf } from "./format.ts";
import type { Remembered } from "./memory.ts";

/** Past this many changed lines, a comparison is slow and says less than the page does. */
const MOST_CHANGES = 2000;
const ANCHOR_LEVELS = 4;
/** With more than these, the page has changed its theme or its layout, and not a selection. */
const MOST_RESTYLED = 6;
const PASSING_CLASS = /^(odd|even)$|focus|hover|over$|ripple|anim|transition|enter|leave|touched|dirty|valid|pristine/i;

type Entry = Remembered["lines"][number];

type KeyOf = (entry: Entry) => string;

/** Pairs the lines that have stayed. Headings are paired first, so that an item moves past them and not they past it. */
function pairLines(before: Entry[], now: Entry[], pairs: Map<Entry, Entry>, keyOf: KeyOf, level = 1): boolean {
  const isLast = level > ANCHOR_LEVELS;
  const isAnchor = ([, written]: Entry): boolean =>
    isLast || (written.startsWith("heading") && written.includes(`[level=${level}]`));
  const old = before.filter(isAnchor);
  const fresh = now.filter(isAnchor);
  const changes = diffArrays(old.map(keyOf), fresh.map(keyOf), { maxEditLength: MOST_CHANGES });
  if (!changes) return false;
  let oldAt = 0;
  let newAt = 0;
  let oldStart = 0;
  let newStart = 0;
  const pairUpTo = (oldEnd: number, newEnd: number): boolean =>
    isLast || pairLines(before.slice(oldStart, oldEnd), now.slice(newStart, newEnd), pairs, keyOf, level + 1);
  for (const { added, removed, count } of changes) {
    for (let step = 0; !added && !removed && step < count; step++) {
      const was = old[oldAt + step]!;
      const is = fresh[newAt + step]!;
      const oldEnd = before.indexOf(was, oldStart);
      const newEnd = now.indexOf(is, newStart);
      if (!pairUpTo(oldEnd, newEnd)) return false;
      pairs.set(is, was);
      oldStart = oldEnd + 1;
      newStart = newEnd + 1;
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairUpTo(before.length, now.length);
}

/** Maps the new index of each moved line to its old one. A line with duplicates counts only next to a unique line that moved. */
function findMoves(before: Entry[], now: Entry[], pairs: Map<Entry, Entry>): Map<number, number> {
  const stayed = new Set(pairs.values());
  const gapsOf = (entries: Entry[], stays: (entry: Entry) => boolean): number[] => {
    let gap = 0;
    return entries.map((entry) => {
      if (!stays(entry)) return gap;
      gap++;
      return -1;
    });
  };
  const oldGaps = gapsOf(before, (entry) => stayed.has(entry));
  const newGaps = gapsOf(now, (entry) => pairs.has(entry));
  const oldPlaces = Map.groupBy(before.keys(), (at) => before[at]![1]);
  const newPlaces = Map.groupBy(now.keys(), (at) => now[at]![1]);
  const moves = new Map<number, number>();
  const taken = new Set<number>();
  const isMove = (from: number, to: number): boolean =>
    oldGaps[from]! >= 0 &&
    newGaps[to]! >= 0 &&
    oldGaps[from] !== newGaps[to] &&
    !moves.has(to) &&
    !taken.has(from) &&
    before[from]![1] === now[to]![1];
  for (const [written, [to, ...others]] of newPlaces) {
    const [from, ...duplicates] = oldPlaces.get(written) ?? [];
    if (from === undefined || others.length + duplicates.length > 0 || !isMove(from, to!)) continue;
    let step = 0;
    while (isMove(from + step - 1, to! + step - 1)) step--;
    for (; isMove(from + step, to! + step); step++) {
      moves.set(to! + step, from + step);
      taken.add(from + step);
    }
  }
  return moves;
}

function classChange([, , , was = ""]: Entry, [, , , is = ""]: Entry): OutlineNode["states"] {
  if (was === is) return undefined;
  const [old, fresh] = [was, is].map(
    (text) => new Set(text.split(/\s+/).filter((name) => name && !PASSING_CLASS.test(name))),
  ) as [Set<string>, Set<string>];
  const changes = Object.entries({ "gained-class": fresh.difference(old), "lost-class": old.difference(fresh) }).filter(
    ([, { size }]) => size > 0,
  );
  return changes.length > 0
    ? Object.fromEntries(changes.map(([state, names]) => [state, truncate([...names].join(" "), 60)]))
    : undefined;
}

/** The lines that came, went, moved or were restyled, under their ancestors. Undefined if too much has changed. */
export function changedLines(before: Entry[], now: Entry[], lines: Line[], isLook = false): Line[] | undefined {
  // To a look, what is redrawn as it was is no change, unless it has no name and so needs its new ref.
  const hasNames = ({ node }: Line): boolean =>
    membersOf(node).every(({ id, name, text, children }) => id === undefined || name || text || children);
  const named = new Set(isLook ? now.filter((_, at) => hasNames(lines[at]!)).map(([, written]) => written) : []);
  const keyOf: KeyOf = (entry) => entry.slice(0, named.has(entry[1]) ? 2 : 3).join("\t");
  const pairs = new Map<Entry, Entry>();
  if (!pairLines(before, now, pairs, keyOf) || before.length + now.length - pairs.size * 2 > MOST_CHANGES)
    return undefined;
  const moves = findMoves(before, now, pairs);
  const movedAway = new Set(moves.values());
  const restyled = new Map(
    [...pairs].map(([is, was]) => [is, classChange(was, is)] as const).filter(([, states]) => states),
  );
  if (restyled.size > MOST_RESTYLED) restyled.clear();

  const merged: Line[] = [];
  const stayed = new Set(pairs.values());
  let oldAt = 0;
  const addGone = (leastDepth: number): void => {
    for (; oldAt < before.length && !stayed.has(before[oldAt]!) && before[oldAt]![0] >= leastDepth; oldAt++) {
      const [depth, written, element] = before[oldAt]!;
      if (!movedAway.has(oldAt)) merged.push({ depth, written, element, sign: "-", node: { role: "text" } });
    }
  };
  lines.forEach((line, at) => {
    const entry = now[at]!;
    // Removed lines come after the added lines that are nested deeper, which still belong to the previous parent.
    addGone(pairs.has(entry) ? 0 : line.depth);
    if (pairs.has(entry)) oldAt++;
    const startsMove = moves.has(at) && moves.get(at - 1) !== moves.get(at)! - 1;
    const marks = startsMove ? { moved: true as const } : restyled.get(entry);
    const sign = pairs.has(entry) ? " " : "+";
    merged.push({ ...line, marks, element: entry[2], sign: marks || moves.has(at) ? "~" : sign });
  });
  addGone(0);

  const parents = parentsOf(merged);
  const shown = new Set<number>();
  const show = (index: number): void => {
    for (let at = index; at >= 0 && !shown.has(at); at = parents[at]!) shown.add(at);
  };
  merged.forEach(({ sign, marks, depth }, index) => {
    if (sign !== " ") show(index);
    if (!marks?.moved) return;
    // Its new place is told by the line before it, and by its heading.
    const isBefore = (line: Line, at: number): boolean => at < index && line.sign !== "-";
    show(merged.findLastIndex((line, at) => isBefore(line, at) && line.depth <= depth));
    show(merged.findLastIndex((line, at) => isBefore(line, at) && line.node.role === "heading" && line.depth <= depth));
  });
  return merged.filter((_, index) => shown.has(index));
}
