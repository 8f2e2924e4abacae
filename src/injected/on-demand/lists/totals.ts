// Reads what a page says of a list's length.
import { normalize } from "../../../core/text.ts";
import { flatChildren, isElement, selfAndAncestors } from "../../dom/tree.ts";
import { isRendered } from "../../dom/visibility.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { CONTROLS } from "./text.ts";
import { ESTIMATE_WORDS, NO_TOTAL_WORDS, OF_WORDS, PAGE_WORDS, SHOWING_WORDS, TOTAL_WORDS } from "./words.ts";

/** Numbers that read like "11–20 of 95". */
export interface StatedRange {
  from: number;
  to: number;
  total: number;
  /** They were only two, as in "20 of 95", and may count pages. */
  isCount?: boolean;
  /** Its words show that it counts rows. Otherwise it takes a pager to show that. */
  isWorded: boolean;
  countsPages?: boolean;
}

export interface Totals {
  ranges: StatedRange[];
  /** As in "57 results". It may count something else, so it never shows that a list is whole. */
  loneTotal?: number;
  /** By `aria-rowcount` or `aria-setsize`. Grids differ in which rows they count, by up to `rowCountSlack`. */
  rowCount?: number;
  rowCountSlack: number;
  /** That count is more than this page's. */
  isRowCountOfAll?: boolean;
}

const LONGEST_TEXT = 400;
const NUMBER = String.raw`(\d{1,3}(?:[,.'\s]\d{3})+(?!\d)|\d+)`;
const WORDS = String.raw`[^\d]{0,12}?[\p{L}/][^\d]{0,20}?`;
const SPAN = String.raw`${NUMBER}\s*(?:[-–—~～]|\p{L}{1,6})\s*${NUMBER}`;
const RANGE = new RegExp(`(?<![\\d-])${SPAN}${WORDS}${NUMBER}`, "u");
const TOTAL_FIRST = new RegExp(`${NUMBER}${WORDS}${SPAN}`, "u");
const COUNT = new RegExp(String.raw`^\D*${NUMBER}\s*(?:/|\p{L}[\p{L} ]{0,14})\s*${NUMBER}\D*$`, "u");
const LONE_NUMBER = new RegExp(String.raw`^\D{0,30}${NUMBER}\D{0,30}$`, "u");
const OWN_TEXTS = `tr,td,li,select,input,${CONTROLS}`;

function numbersIn(text: string, pattern: RegExp): number[] {
  return (pattern.exec(text)?.slice(1) ?? []).map((digits) => Number(digits.replace(/\D/g, "")));
}

/** A part of a line of text. What has a text of its own breaks the line. */
function textOfPart(part: Node): string {
  if (!isElement(part)) return part instanceof Text ? part.data : "";
  if (!isRendered(part)) return "\0";
  if (part instanceof HTMLInputElement && /^(text|number)$/.test(part.type)) return ` ${part.value} `;
  const isOfPages = part instanceof HTMLSelectElement && [...part.options].every(({ text }, at) => +text === at + 1);
  if (isOfPages) return `\0page ${part.selectedIndex + 1}/${part.length}\0`;
  return part.matches(OWN_TEXTS) || part.querySelector(OWN_TEXTS) ? "\0" : ` ${visibleText(part)} `;
}

export function readStatedCounts(nearby: Element[]): Pick<Totals, "ranges" | "loneTotal"> {
  const texts = nearby
    .filter(({ textContent }) => textContent.length < LONGEST_TEXT && /\d/.test(textContent))
    .flatMap((each) => flatChildren(each).map(textOfPart).join("").split("\0").map(normalize))
    .filter((text) => !ESTIMATE_WORDS.test(text));
  const ranges = [...new Set(texts)].flatMap((text): StatedRange[] => {
    const [from = 0, to = 0, total = 0] = numbersIn(text, RANGE);
    const [leadingTotal = 0, laterFrom = 0, laterTo = 0] = numbersIn(text, TOTAL_FIRST);
    const [count = 0, all = 0] = numbersIn(text, COUNT);
    const countsRows = SHOWING_WORDS.test(text);
    const countsPages = !countsRows && PAGE_WORDS.test(text);
    const isWorded = OF_WORDS.test(text);
    return [
      { from, to, total, isWorded },
      { from: laterFrom, to: laterTo, total: leadingTotal, isWorded: /[件共]/.test(text) },
      { from: 1, to: count, total: all, isCount: true, isWorded: isWorded && countsRows, countsPages },
    ];
  });
  const lone = texts.filter((text) => TOTAL_WORDS.test(text) && !NO_TOTAL_WORDS.test(text));
  return {
    ranges: ranges.filter(({ from, to, total }) => from >= 1 && to >= from && total >= to),
    loneTotal: lone.flatMap((text) => numbersIn(text, LONE_NUMBER))[0],
  };
}

export function readRowCount(row: Element, rows: Element[]): Omit<Totals, "ranges"> {
  const grid = selfAndAncestors(row).find((each) => each.ariaRowCount !== null);
  // A tree counts rows that are folded away, or only those of one level.
  const isTree = rows.some((each) => each.ariaExpanded !== null || each.ariaLevel !== null || each.role === "treeitem");
  const headerCells = [...(grid?.querySelectorAll("thead th,tr:first-child>th,[role=columnheader]") ?? [])];
  const headers = new Set(headerCells.map((cell) => cell.closest("tr,[role=row]")?.ariaRowIndex)).size;
  const isOneSet = rows.every(({ ariaSetSize }) => ariaSetSize === row.ariaSetSize);
  const count = grid ? Number(grid.ariaRowCount) - headers : Number(isOneSet && row.ariaSetSize);
  if (isTree || !(count > 0)) return { rowCountSlack: 0 };
  const lastIndex = Number(rows.at(-1)!.ariaRowIndex ?? rows.at(-1)!.ariaPosInSet ?? rows.length);
  return { rowCount: count, rowCountSlack: grid ? 1 : 0, isRowCountOfAll: count > lastIndex };
}
