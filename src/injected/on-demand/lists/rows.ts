// Finds the rows of a table, a list or a feed, given its container.
import { normalize } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf } from "../../dom/registry.ts";
import { flatClosest, flatContains, flatParent } from "../../dom/tree.ts";
import { isClippedAway, isHiddenCopy, isRendered, isShown } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { siblingKind } from "../snapshot/repeated-rows.ts";
import { ancestry, childrenOf, isHeaderRow, lines, partsOf, TABLE_ROWS, TABLES, toLines } from "./cells.ts";
import { areAligned, findHeaders } from "./headers.ts";
import { CONTROLS, hasText, textLength } from "./text.ts";

const ITEMS = "li,article,[role=listitem],[role=article],[role=option],[role=treeitem]";
const LISTS = `${TABLES},tbody,ul,ol,[role=rowgroup],[role=list],[role=feed],[role=listbox],[role=tree]`;
const NO_CELLS = ":not(td,th,[role$=cell],[role$=header],svg *,script,style,br,option)";
/** The locator's matches are the rows themselves. */
export const MATCHES = "matches";
/** The grid gives a role only to its cells. */
const LOOSE_CELLS = "[role=gridcell][aria-rowindex]:not(tr *,[role=row] *)";
/** Before a kind of element: those and their siblings are cells, and each line of them is a row. */
const CELLS_OF = "cells of ";
/** Before a tag: each such element and the siblings after it are a row, as a heading and its text, or a term and its descriptions. */
export const RUNS_OF = "runs of ";
/** The parts of a page that lead to its lists, and hold lists of their own. */
export const AROUND_CONTENT =
  "nav,:is(header,footer):not(article *,main *,li *),[role=navigation],[role=banner],[role=contentinfo],[role=menu],[role=menubar],[role=tablist]";
/** Older grids lay out their pager and their toolbar as a table of one row. */
const ROWS_OF_BARS =
  ":is([role=toolbar],[class*=toolbar i],[class*=pager i]) table:not(:has(>thead))>tbody>tr:only-child";

const CLONES = "[class*=clone i],[class*=slide-duplicate]";

/** So many like elements are no parts of one card. */
const MANY = 20;

const NO_ROWS = "it holds many texts, but none that repeat as rows do. Give a locator of the rows, or use markdown().";
const ON_CANVAS =
  "the rows are drawn on a <canvas>, and cannot be read whole. Use the page's own export, or the response that it got them from.";

function depthOf(element: Element, cache: DomCache): number {
  const parent = flatParent(element);
  return parent ? cache.once(depthOf, parent) + 1 : 1;
}

function signatureOf(element: Element, cache: DomCache): string {
  if (element.matches(TABLE_ROWS)) return TABLE_ROWS;
  if (element.matches(ITEMS)) return ITEMS;
  const parent = flatParent(element)!;
  const [outer, own] = [parent, element].map((each) => cache.once(siblingKind, each));
  // Where classes say nothing, only its depth tells a row from its wrappers and its parts.
  const isPlain = outer === own || (parent.localName === element.localName && own!.endsWith("."));
  return isPlain ? `${outer}>${own} ${depthOf(element, cache)}` : `${outer}>${own}`;
}

function outermost(elements: Element[], container: Element): Element[] {
  const all = new Set(elements);
  const isNested = (element: Element): boolean =>
    flatClosest(flatParent(element), (each) => each === container || all.has(each)) !== container;
  // A tree's items are all rows of it.
  return elements.filter((element) => element.role === "treeitem" || !isNested(element));
}

function contentOf(container: Element, selector: string, cache: DomCache): Element[] {
  // Help for screen readers may be a list too.
  const unseen = cache.queryAll(container, "ul,ol").filter((list) => ancestry(list, 4).some(isClippedAway));
  const around = [...cache.queryAll(container, AROUND_CONTENT), ...unseen];
  const all = cache.queryAll(container, selector);
  const own = around.length > 0 ? all.filter((each) => !around.some((part) => flatContains(part, each))) : all;
  return own.length > 0 ? own : all;
}

function countTexts(element: Element): number {
  return [element, ...element.querySelectorAll("*")].slice(0, 30).filter((each) => ownText(each)).length;
}

/** Such as "Size" and "Colour", which each of several cards has. They are fields, and no rows. */
function areLabelledValues(members: Element[]): boolean {
  const labelOf = (each: Element): string => (each.childElementCount === 2 ? each.firstElementChild!.textContent : "");
  if (!members.every((each) => /\p{L}/u.test(labelOf(each)))) return false;
  const labels = [...Map.groupBy(members, flatParent).values()].map((own) => [...new Set(own.map(labelOf))]);
  return labels.length > 1 && labels[0]!.length > 1 && new Set(labels.map(String)).size === 1;
}

function shownLength(element: Element, cache: DomCache): number {
  return normalize(cache.shownText(element)).length;
}

/** The kind of element of which the container holds the most that are alike in size. */
function commonestKind(container: Element, cache: DomCache): string | undefined {
  const candidates = contentOf(container, NO_CELLS, cache).filter(isRendered);
  const scored = [...Map.groupBy(candidates, (each) => cache.once(signatureOf, each))].map(([signature, group]) => {
    const isStated = signature === TABLE_ROWS || signature === ITEMS;
    const members = isStated ? outermost(group, container) : withoutStrays(outermost(group, container), cache);
    const lengths = members.map((each) => shownLength(each, cache)).sort((a, b) => a - b);
    const total = lengths.reduce((sum, length) => sum + length, 0);
    const size = Math.min(total, (lengths[(lengths.length - 1) >> 1] ?? 0) * members.length);
    const isRich = members.length > 0 && countTexts(members[members.length >> 1]!) > 1;
    const isMost = (members.length > 5 ? total : size) * 2 > cache.once(shownLength, container);
    const isEnough =
      !areLabelledValues(members) &&
      (isStated || members.length > 2 || (members.length === 2 && buildOf(members[0]!) === buildOf(members[1]!))) &&
      (isRich || isStated || members.length >= MANY || isMost);
    const weight = (isStated ? 1.5 : 1) * (isRich ? 1 : 0.6) * (1 + Math.log2(members.length) / 10);
    return { signature, depth: ancestry(members[0]).length, score: isEnough ? size * weight : 0 };
  });
  // Of a row and its main part, only the row has what a few rows have beside that.
  const [best] = scored.sort((a, b) => b.score - a.score || a.depth - b.depth);
  return best?.score ? best.signature : undefined;
}

/** The few sections of a page may be alike. If one holds a table of data that outnumbers them, they are no rows. */
function isInSection(table: Element, members: Element[]): boolean {
  const isData = table.querySelector("thead,[role=columnheader]") !== null;
  return (
    isData &&
    members.some((each) => each.contains(table)) &&
    table.querySelectorAll(TABLE_ROWS).length > members.length + 1
  );
}

/** A grid may mark up its header alone, and draw plain elements under it. */
function unmarkedKind(container: Element, cache: DomCache): string | undefined {
  const marked = cache.queryAll(container, TABLE_ROWS);
  if (marked.length === 0 || !marked.every(isHeaderRow)) return undefined;
  const kind = commonestKind(container, cache);
  const [member] = kind && kind !== TABLE_ROWS ? membersOf(container, kind, cache) : [];
  return member && !marked.some((row) => row.contains(member)) && areAligned(partsOf(member), partsOf(marked.at(-1)!))
    ? kind
    : undefined;
}

function kindOfRows(matches: Element[], cache: DomCache): string | undefined {
  const [first] = matches as [Element];
  const list = first.localName === "dl" ? first : first.querySelector("dl");
  const isGlossary = matches.length === 1 && list && list.textContent.length >= first.textContent.length * 0.8;
  if (isGlossary) return `${RUNS_OF}dt`;
  if (!matches.every((each) => each.matches(LISTS)) && (matches.length > 1 || first.matches(`${TABLE_ROWS},${ITEMS}`)))
    return MATCHES;
  const isOwn = first.matches(`${TABLES},tbody,[role=rowgroup]`);
  const tables = isOwn ? [first] : cache.queryAll(first, TABLES).filter(isShown);
  const inTables = isOwn ? 0 : tables.reduce((sum, table) => sum + shownLength(table, cache), 0);
  const isTable = isOwn || (tables.length > 0 && inTables * 2 >= shownLength(first, cache));
  // A grid of tiles has no rows. A table without any text may still be loading.
  const hasRows = (table: Element): boolean => !hasText(table) || cache.queryAll(table, TABLE_ROWS).length > 0;
  if (isTable && cache.queryAll(first, LOOSE_CELLS).length > 0) return LOOSE_CELLS;
  if (isTable && tables.some(hasRows)) return unmarkedKind(first, cache) ?? TABLE_ROWS;
  if (first.matches(LISTS) && cache.queryAll(first, ITEMS).length > 0) return ITEMS;
  const kind = commonestKind(first, cache);
  const members = kind ? membersOf(first, kind, cache) : [];
  if (tables.length === 1 && isInSection(tables[0]!, withOddOnes(members))) return TABLE_ROWS;
  const heading = headingOfEach(members);
  if (heading) return RUNS_OF + heading;
  if (areCells(members)) return CELLS_OF + kind;
  if (kind || first.matches(LISTS) || countTexts(first) <= 1) return kind;
  if ([...first.querySelectorAll("*")].filter(ownText).length > MANY * 3) throw new Error(NO_ROWS);
  return MATCHES;
}

/** The tag of the headings that stand between the members, if each has one of its own. */
function headingOfEach(members: Element[]): string | undefined {
  const siblings = childrenOf(members[0] && flatParent(members[0]));
  if (!siblings.includes(members.at(-1)!)) return undefined;
  const least = members[0]!.localName === "p" ? 1 : Math.max(1, members.length / 1.5);
  return ["h5", "h4", "h3", "h2"].find((tag) => siblings.filter(({ localName }) => localName === tag).length > least);
}

function runsIn(container: Element, tag: string, cache: DomCache): Element[] {
  const all = contentOf(container, tag === "dt" ? "dt:not(dt+dt)" : tag, cache);
  const depth = depthOf(all[all.length >> 1] ?? container, cache);
  const leaders = new Set(all.filter((each) => depthOf(each, cache) === depth));
  const endsRun = (each: Element): boolean => leaders.has(each) || each.matches(`${AROUND_CONTENT},[class*=pagin i]`);
  const kinds = new Set<string>();
  for (const leader of leaders) {
    const run = [leader];
    for (let next = leader.nextElementSibling; next && !endsRun(next); next = next.nextElementSibling) run.push(next);
    // The last run is followed by the rest of the page.
    const isLast = tag !== "dt" && !leaders.has(run.at(-1)!.nextElementSibling!) && kinds.size > 0;
    lines.set(leader, isLast ? run.filter((each) => kinds.has(siblingKind(each))) : run);
    for (const each of run) kinds.add(siblingKind(each));
  }
  return [...leaders];
}

function buildOf(element: Element): string {
  return [...element.children].map(siblingKind).join();
}

/** A page may give its heading the classes of a row. That one stands elsewhere, and is built like none of the others. */
function withoutStrays(members: Element[], cache: DomCache): Element[] {
  const pathOf = (each: Element): string => ancestry(each, 3).map(siblingKind).join();
  const placeOf = (each: Element): string => cache.once(pathOf, flatParent(each)!);
  const [largest = [], ...others] = [...Map.groupBy(members, placeOf).values()].sort((a, b) => b.length - a.length);
  const builds = new Set(others.length > 0 ? largest.map(buildOf) : []);
  const strays = others.filter(([member, twin]) => largest.length > 1 && !twin && !builds.has(buildOf(member!))).flat();
  return members.filter((each) => !strays.includes(each));
}

/** A promoted card often has a class of its own, and is a row all the same. */
function withOddOnes(members: Element[]): Element[] {
  const all = new Set(members);
  const { localName, clientWidth } = members[0] ?? {};
  const isAlike = (each: Element): boolean =>
    all.has(each) ||
    (each.localName === localName &&
      Math.abs(each.clientWidth - clientWidth!) < 12 &&
      countTexts(each) > 1 &&
      !each.querySelector("nav,[aria-current=page]"));
  return [...new Set(members.map(flatParent))].flatMap((parent) => childrenOf(parent).filter(isAlike));
}

/** Plain texts side by side are cells, and not tiles, if they have headers or a column of numbers beside one of words. */
function areCells(members: Element[]): boolean {
  const [parent, other] = new Set(members.map(flatParent));
  if (!parent || other || countTexts(members[members.length >> 1]!) > 1) return false;
  const rows = toLines(childrenOf(parent));
  const body = rows.slice(1).map((row) => lines.get(row)!);
  const columns = [...(body[0]?.keys() ?? [])];
  if (columns.length < 2 || body.some(({ length }) => length !== columns.length)) return false;
  const wordsIn = (column: number): number => body.filter((line) => /\p{L}/u.test(line[column]!.textContent)).length;
  return [0, body.length].every((count) => columns.map(wordsIn).includes(count)) || findHeaders(rows).length > 0;
}

/** A pager is often a list too. All but its arrows are numbers. */
function isPageNumbers(list: Element, items: Element[]): boolean {
  const worded = items.filter((item) => !/^[\d\s.…]+$/.test(item.textContent));
  const isClickable = (item: Element): unknown =>
    item.querySelector("a,button") ?? getComputedStyle(item).cursor === "pointer";
  const hasNumbers = worded.length < items.length && worded.length <= 4 && items.some(isClickable);
  return list.closest(".pagination,.pager") !== null || (hasNumbers && worded.every((item) => textLength([item]) < 20));
}

/** Leaves out the lists that are pagers, and those of bare links beside a larger one of richer items. */
function withoutMenus(rows: Element[], mayHaveMenus: boolean): Element[] {
  const lists = [...Map.groupBy(rows, (row) => flatParent(row)!)];
  if (lists.length < 2) return rows;
  const [main, mainItems] = largest(lists, ([, items]) => textLength(items));
  const isBare = (item: Element): boolean => countTexts(item) <= 1 && !!item.querySelector(CONTROLS) && !ownText(item);
  const isRich = mayHaveMenus && !mainItems.some(isBare);
  const isMenu = ([list, items]: [Element, Element[]]): boolean =>
    isPageNumbers(list, items) || (isRich && items.every(isBare) && siblingKind(list) !== siblingKind(main));
  const menus = new Map(
    lists.filter(([list, { length }]) => list.matches("ul,ol,[role=list]") && length <= 25).filter(isMenu),
  );
  return menus.size < lists.length ? rows.filter((row) => !menus.has(flatParent(row)!)) : rows;
}

function largest<T>(all: T[], sizeOf: (each: T) => number): T {
  const sizes = all.map(sizeOf);
  return all[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))]!;
}

/** A grid may park the focus in a row that has no room. */
function parksFocus(row: Element): boolean {
  const isEmpty = row.role === "row" && row.childElementCount === 1 && row.clientHeight === 0 && row.textContent === "";
  return isEmpty && !row.firstElementChild!.shadowRoot;
}

/** A carousel hides the slides that are out of its window from screen readers. */
function isSlide(row: Element): boolean {
  const { top, height } = row.getBoundingClientRect();
  const beside = (row.previousElementSibling ?? row.nextElementSibling)?.getBoundingClientRect();
  return height > 0 && beside !== undefined && Math.abs(beside.top - top) < height / 2 && hasText(row);
}

/** One that goes round has copies of its last slides before the first, and of its first after the last. */
function withoutClones(rows: Element[]): Element[] {
  const isClone = (row: Element): boolean => ancestry(row, 3).some((each) => each.matches(CLONES));
  const { true: clones, false: others = [] } = Object.groupBy(rows, (row) => `${isClone(row)}`);
  if (!clones) return rows;
  const originals = new Set(others.map(({ textContent }) => textContent));
  return rows.filter((row) => !clones.includes(row) || !originals.has(row.textContent));
}

function isShownRow(row: Element): boolean {
  // react-virtualized calls the box around its rows a row too.
  if (row.firstElementChild?.role === "row") return false;
  if (parksFocus(row)) return false;
  const hidden = row.closest("[aria-hidden=true]");
  if (hidden && ((hidden === row && !isSlide(row)) || isHiddenCopy(hidden))) return false;
  return isShown(row);
}

/** Older pages are laid out with tables, which hold the list's own, or a form or a pager beside it. */
function tableRowsIn(container: Element, cache: DomCache): Element[] {
  const all = cache.queryAll(container, TABLE_ROWS).filter(isShownRow);
  const rows = outermost(all, container);
  const inBars = new Set(cache.queryAll(container, ROWS_OF_BARS));
  const own = rows.filter((row) => !inBars.has(row));
  const tables = [...Map.groupBy(own, (row) => row.closest("table") ?? container)];
  if (tables.length === 0 || (tables.length === 1 && all.length === rows.length)) return own.length > 0 ? own : rows;
  const hasHeader = (table: Element): boolean => table.querySelector(":scope>thead,:scope>*>tr>th+th") !== null;
  const [main, mainRows] = largest(tables, ([table]) => textLength([table]));
  const inner = [...main.querySelectorAll("table")].find((table) => textLength([table]) * 2 > textLength([main]));
  const isLayout = inner && (hasHeader(inner) || inner.rows.length > mainRows.length || mainRows.length === 1);
  if (isLayout && main.localName === "table" && !hasHeader(main)) return tableRowsIn(inner.parentElement!, cache);
  const shapeOf = (table: Element, rows: Element[]): string =>
    table.className + rows[rows.length >> 1]!.childElementCount;
  const isOfList = ([table, rows]: [Element, Element[]]): boolean =>
    hasHeader(table) || rows.length * 2 > mainRows.length || shapeOf(table, rows) === shapeOf(main, mainRows);
  return tables.filter(isOfList).flatMap(([, each]) => each);
}

function membersOf(container: Element, kind: string, cache: DomCache): Element[] {
  const alike = contentOf(container, "*", cache).filter((each) => cache.once(signatureOf, each) === kind);
  return withoutStrays(outermost(alike, container), cache);
}

/** `kind` is what an earlier look found, so that a page with a single row is read like the others. */
export function findRecordRows(matchIds: number[], known: string | undefined): { rows: Element[]; kind?: string } {
  const matches = matchIds.map(elementOf);
  const cache = new DomCache(true);
  const kind = known ?? (matches.length > 0 ? kindOfRows(matches, cache) : undefined);
  // Such a grid keeps only the rows that are in view as elements, for screen readers.
  const holdsCanvas = (match: Element): unknown => kind !== TABLE_ROWS && match.querySelector(`canvas :is(${TABLES})`);
  if (matches.some((match) => match.closest("canvas") ?? holdsCanvas(match))) throw new Error(ON_CANVAS);
  lines.clear();
  if (!kind) return { rows: [] };
  const inside = (container: Element): Element[] => {
    if (kind === TABLE_ROWS) return tableRowsIn(container, cache);
    if (kind.startsWith(RUNS_OF)) return runsIn(container, kind.slice(RUNS_OF.length), cache);
    if (kind === LOOSE_CELLS) return toLines(cache.queryAll(container, kind));
    if (kind === ITEMS) return outermost(contentOf(container, kind, cache), container);
    if (!kind.startsWith(CELLS_OF)) return withOddOnes(membersOf(container, kind, cache));
    const [cell] = membersOf(container, kind.slice(CELLS_OF.length), cache);
    return toLines(childrenOf(cell && flatParent(cell)));
  };
  const rows = kind === MATCHES ? matches : matches.flatMap(inside);
  if (kind === TABLE_ROWS) return { rows, kind };
  return { rows: withoutMenus(withoutClones(rows.filter(isShownRow)), kind === ITEMS), kind };
}
