// Finds the headers of a list's columns, also where they are drawn apart from its rows or are not marked up as headers.
import { normalize } from "../../../core/text.ts";
import { withoutGlyphs } from "../../aria/icons.ts";
import { DomCache } from "../../dom/cache.ts";
import { flatParent } from "../../dom/tree.ts";
import { isClippedAway, isRendered, isVisible } from "../../dom/visibility.ts";
import { ownText, visibleText } from "../../dom/visible-text.ts";
import { layOut } from "../table-spans.ts";
import { ancestry, CELLS, childrenOf, isHeaderRow, partsOf, TABLE_ROWS, tableOf } from "./cells.ts";
import { hasText, linesOf } from "./text.ts";

const SCROLL_BAR_PX = 20;
const SORT_ARROWS = /[▲▼△▽▴▾▵▿↑↓⇅⇵↕⬆⬇⬍⇧⇩⌃⌄˄˅🔼🔽]\ufe0f?/gu;
const MOST_ELEMENTS_OF_A_HEADER = 300;
const HEADER_CLASS = /(?<![a-z])(t|td|tr|col|table|list)?head(er|ings?)?(?![a-z])/i;

export interface Header {
  cell: Element;
  name: string;
}

/** An icon's ligature, the rank of a sort key, or words for screen readers such as "sorted ascending". */
function isSortMark(part: Element): boolean {
  const text = part.textContent.trim();
  if (part.firstElementChild || !text) return false;
  const isIcon = /icon|symbol/i.test(part.classList.value) && /^[a-z_]+$/.test(text);
  const isRank = /^\d$/.test(text) && /sort/i.test(part.classList.value + part.parentElement!.classList.value);
  return isIcon || isRank || part.closest("[aria-hidden=true]") !== null || isClippedAway(part);
}

/** For each header that a style has put in another case, how the markup spells it, as a look does. */
export const spellings = new Map<string, string>();

function headerText(cell: Element): string {
  const shown = visibleText(cell);
  let bare = shown;
  for (const part of [...cell.querySelectorAll<HTMLElement>("*")].filter(isSortMark)) {
    const mark = normalize(part.innerText ?? "");
    const at = bare.lastIndexOf(mark);
    if (at !== -1) bare = bare.slice(0, at) + bare.slice(at + mark.length);
  }
  const own = normalize(bare) || shown || linesOf(cell).join(" ");
  // An arrow changes with the order, and a count such as "1-50 of 120" with the page.
  const text = normalize(withoutGlyphs(own).replace(SORT_ARROWS, " ")).replace(/\s+\d+ ?[-–] ?\d+ of [\d,]+\.?$/, "");
  const markup = normalize(cell.textContent);
  const at = markup.includes(text) ? -1 : markup.toLowerCase().indexOf(text.toLowerCase());
  if (at !== -1) spellings.set(text, markup.slice(at, at + text.length));
  return text;
}

/** The boxes that are drawn right above a list's body, nearest first, each with the part of the list that lies under it. */
function* boxesAbove(body: Element): Generator<[box: Element, part: Element]> {
  for (const part of ancestry(body, 8)) {
    // What is above a heading belongs to another list.
    if (part === document.body || part.querySelector(":is(h1,h2,h3,h4,h5,h6,caption):not(td *)")) return;
    const { top } = part.getBoundingClientRect();
    let isBefore = true;
    for (const box of childrenOf(flatParent(part))) {
      isBefore &&= box !== part;
      const own = box.getBoundingClientRect();
      const gap = top - own.bottom;
      if (box === part || gap >= SCROLL_BAR_PX) continue;
      // One that sticks lies over the rows that have been scrolled past.
      const isAbove = own.top <= top + 1 || /sticky|fixed/.test(getComputedStyle(box).position);
      if (isBefore ? isAbove : gap > -SCROLL_BAR_PX) yield [box, part];
    }
  }
}

function toHeader(cell: Element): Header {
  return { cell, name: headerText(cell) };
}

export function areAligned(cells: Element[], headers: Element[]): boolean {
  const leftOf = (each: Element): number => Math.round(each.getBoundingClientRect().left);
  const lefts = new Set(cells.map(leftOf));
  const isUnderOne = (left: number): boolean => headers.some((header) => Math.abs(leftOf(header) - left) < 3);
  return (lefts.size > 1 || cells[0]?.role === "gridcell") && lefts.values().every(isUnderOne);
}

/** One for each column. Headers that are stacked give it one name together. */
function headersOfTable(table: HTMLTableElement, unmarked?: Element): Header[] {
  const isHead = (row: Element): boolean => row === unmarked || isHeaderRow(row);
  const end = [...table.rows].findIndex((row) => isRendered(row) && hasText(row) && !isHead(row));
  const heads = [...table.rows].slice(0, end === -1 ? undefined : end).filter(isHead);
  const rows = [...layOut(heads).values()];
  const levels = rows.filter((cells) => rows.length === 1 || new Set(cells).size > 1);
  return Array.from({ length: Math.max(0, ...levels.map(({ length }) => length)) }, (_, column) => {
    const stack = [...new Set(levels.flatMap((cells) => cells[column] ?? []))];
    const named = stack.filter((cell) => !cell.querySelector("input[type=text],input:not([type]),select"));
    return { cell: stack.at(-1)!, name: named.map(headerText).filter(Boolean).join(" ") };
  });
}

/** A header that stays in view is often a table of its own. It may have a row of filters. */
function headerTableOf(body: Element): HTMLTableElement | undefined {
  const { left, right } = body.getBoundingClientRect();
  for (const [box, part] of boxesAbove(body)) {
    const { top } = part.getBoundingClientRect();
    const tables = box instanceof HTMLTableElement ? [box] : [...box.querySelectorAll("table")];
    const found = tables.find((table) => {
      const own = table.getBoundingClientRect();
      const rows = [...table.rows].filter((row) => isHeaderRow(row) || (hasText(row) && !row.querySelector("select")));
      const isAbove = own.left < right - 2 && own.right > left + 2 && top - own.bottom < SCROLL_BAR_PX;
      return isAbove && rows.length > 0 && rows.every(isHeaderRow);
    });
    if (found) return found;
  }
  return undefined;
}

/** Whether a strip has words over each of a row's cells, and no number or labelled value as a record would. */
function readsAsHeader(strip: Element, rowParts: Element[]): boolean {
  const parts = partsOf(strip);
  // A row may end in something that only fills its line.
  const cells = rowParts.filter((each, at) => at < parts.length || !each.matches(":empty:last-child"));
  const texts = parts
    .map((part) => (part.shadowRoot ? linesOf(part).join(" ") : part.textContent).trim())
    .filter(Boolean);
  const areWords = texts.length > 0 && texts.every((text) => /[\p{L}#]/u.test(text) && !/\d{3}|:\s*\S/.test(text));
  const spans = strip.querySelector(":scope>[colspan]") !== null;
  return areWords && (spans ? areAligned(parts, cells) : parts.length === cells.length && areAligned(cells, parts));
}

/** A lone strip of words right above a list. */
function stripAbove(row: Element, cells: Element[], rows: Element[]): Element | undefined {
  for (const [box, part] of boxesAbove(row.closest("tbody")?.parentElement ?? flatParent(row)!)) {
    const isHeader = (strip: Element): boolean => {
      // What calls itself a row is a header only if it stays while the others scroll.
      const isRow = strip.matches(TABLE_ROWS);
      const between = ancestry(row).filter((each) => part.contains(each));
      if (
        isRow ? between.every((each) => getComputedStyle(each).overflowY === "visible") : childrenOf(strip).length < 2
      )
        return false;
      if (!isVisible(strip) || !readsAsHeader(strip, cells) || (!isRow && rows.some((each) => each.contains(strip))))
        return false;
      if (part.getBoundingClientRect().top - strip.getBoundingClientRect().bottom >= SCROLL_BAR_PX) return false;
      const beside = [strip.previousElementSibling, strip.nextElementSibling];
      return !beside.some((other) => other && other !== part && hasText(other) && areAligned(partsOf(other), cells));
    };
    const inside = box.querySelectorAll("*");
    const strip = inside.length <= MOST_ELEMENTS_OF_A_HEADER && [box, ...inside].findLast(isHeader);
    if (strip) return strip;
  }
  return undefined;
}

/** Whether the first row is called a header, is the only one in bold, or stands outside the box of the others. */
function isFirstApart([first, ...others]: Element[]): boolean {
  const isPlain = (each: Element): boolean => !!ownText(each) && Number(getComputedStyle(each).fontWeight) <= 500;
  const isBold = (row: Element): boolean =>
    !partsOf(row).some((part) => [part, ...part.querySelectorAll("*")].some(isPlain));
  const isCalledSo = (row: Element): boolean =>
    [[row], partsOf(row)].some((all) => all.every(({ classList }) => HEADER_CLASS.test(classList.value)));
  const box = others[0]?.parentElement;
  if (!first || !box) return false;
  if (isCalledSo(first) && !isCalledSo(others[0]!)) return true;
  const mayBeNewest = /\d/.test(first.textContent) || /unread/i.test(first.classList.value);
  if (isBold(first) && !mayBeNewest && !first.querySelector("th") && !others.some(isBold)) return true;
  return (
    first.localName !== "tr" &&
    first.parentElement !== box &&
    box.childElementCount === others.length &&
    others.length > 1
  );
}

/** The `<table>` whose layout tells a row's columns. */
export function nativeTableOf(row: Element): HTMLTableElement | null {
  return row.localName === "tr" && !row.querySelector(":scope>[aria-colindex]") ? row.closest("table") : null;
}

function headersOfRow(row: Element, rows: Element[]): Header[] {
  const table = nativeTableOf(row);
  const cells = partsOf(row);
  const hasRoles = cells[0]?.matches(CELLS);
  const grid = tableOf(row) ?? flatParent(row)!;
  const isLeaf = (each: Element): boolean => isVisible(each) && !each.querySelector("[role=columnheader]");
  const marked = (): Element[] => new DomCache(true).queryAll(grid, "[role=columnheader],thead th").filter(isLeaf);
  const own = hasRoles && (table ? headersOfTable(table) : marked().map(toHeader));
  if (own && own.length > 0) return own;
  const headerTable = headerTableOf(table ?? flatParent(row)!);
  const apart = headerTable ? headersOfTable(headerTable) : [];
  const heads = apart.map(({ cell }) => cell);
  if (apart.length > 0 && (hasRoles || areAligned(cells, heads))) return apart;
  const first = isFirstApart(rows) && readsAsHeader(rows[0]!, cells) ? rows[0] : undefined;
  const strip = stripAbove(row, cells, rows) ?? first;
  if (table && strip?.closest("table") === table) return headersOfTable(table, strip);
  return strip ? partsOf(strip).map(toHeader) : [];
}

/** The headers of the rows of one table. Of any two of those, one may be the title of a group. */
export function findHeaders(rows: Element[]): Header[] {
  const samples = rows.slice(rows.length >> 1, (rows.length >> 1) + 2).values();
  return samples.map((row) => headersOfRow(row, rows)).find(({ length }) => length > 0) ?? [];
}

function headersAbove(cell: Element, headers: Header[]): Header[] {
  const { left, width } = cell.getBoundingClientRect();
  // Some grids wrap a header in another, and number only the outer one.
  const numberOf = (header: Header): number =>
    Number(header.cell.closest("[role=columnheader][aria-colindex],th[aria-colindex]")?.ariaColIndex);
  const distanceOf = (header: Header): number => {
    const box = header.cell.getBoundingClientRect();
    return Math.abs(box.left + box.width / 2 - left - width / 2);
  };
  const isAbove = (header: Header): boolean => distanceOf(header) < width / 2;
  if (!cell.ariaColIndex) return headers.filter(isAbove);
  const stated = headers.filter((each) =>
    numberOf(each) ? numberOf(each) === Number(cell.ariaColIndex) : isAbove(each),
  );
  // Others number only the headers that they have drawn.
  const aligned = stated.some(isAbove) ? [] : headers.filter((each) => distanceOf(each) < 1.5);
  return aligned.length > 0 ? aligned : stated;
}

/** Each cell with the number and the name of its column. */
export function underHeaders(cells: Element[], headers: Header[]): [Element, number, string][] {
  // Some grids count from 0.
  const shift = Number([cells[0], headers[0]?.cell].some((each) => each?.ariaColIndex === "0"));
  return cells.map((cell, index) => {
    const stated = cell.ariaColIndex === null ? 0 : Number(cell.ariaColIndex) + shift;
    const above = !stated && headers.length === cells.length ? [headers[index]!] : headersAbove(cell, headers);
    const header = above.findLast(({ name }) => name) ?? above.at(-1);
    return [cell, stated || (header ? headers.indexOf(header) : index) + 1, header?.name ?? ""];
  });
}
