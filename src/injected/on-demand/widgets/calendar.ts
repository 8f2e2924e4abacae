// Reads the calendar that belongs to a field, and the field itself.
import { monthsNamed, tokensOf, withLatinDigits, yearOf } from "../../../core/shared/month-names.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { controlOf } from "../../dom/states.ts";
import { attribute, flatContains, focusedElement, selfAndAncestors } from "../../dom/tree.ts";
import { clipsContent, isVisible, shownElements } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { fieldOf, fieldsIn } from "../../input/fields.ts";
import { dateAsAsked } from "../../input/fill.ts";
import { hasFocus } from "../../input/forms.ts";
import { boxOf, dialogAround, isConfirmation, isNear, surfaceOf, layerOf } from "../popups.ts";
import { type Arrow, arrowsIn, isClickable } from "./calendar-arrows.ts";
import {
  type Day,
  describeDay,
  findGrids,
  languageOf,
  markedDays,
  monthOf,
  targetOf,
  wordsOf,
} from "./calendar-days.ts";

export interface Calendar {
  /** Those that are shown, each counted in months since the year 0. */
  months: number[];
  /** The wanted day, if its month is shown. */
  day?: Day;
  /** It states which day is selected. */
  hasSelection: boolean;
  /** It is not a part of the page that stays. */
  isPopup: boolean;
  arrows: Arrow[];
  /** For months that scroll, one below the other: their window, and the height of each. */
  stack?: { id: number; monthPx: number };
  /** What shows the year and may change it. */
  year?: { id: number; kind: "select" | "input" | "button"; offered: number[] };
  /** What shows the month, apart from the year. */
  monthId?: number;
  confirmId?: number;
}

const ABOUT_DATES = /(?<!up|vali|candi)date|calendar|picker|📅/i;

let shownBefore = new WeakSet<Element>();
let popup: Element | undefined;
const fieldsWithCalendar = new WeakSet<Element>();

function stackOf(grids: Element[][]): Calendar["stack"] {
  const tops = grids.map(([first]) => first!.getBoundingClientRect().top);
  const monthPx = (Math.max(...tops) - Math.min(...tops)) / (grids.length - 1);
  const window = selfAndAncestors(grids[0]![0]).find(
    (each) => flatContains(each, grids.at(-1)![0]) && clipsContent(each, getComputedStyle(each)),
  );
  return window && monthPx > 100 ? { id: idOf(window), monthPx } : undefined;
}

export interface Picking {
  /** Where to click to open it: the field, and then a button of its own. */
  surfaceIds: number[];
  isTypable: boolean;
  hadCalendar: boolean;
  /** It says that it has a pop-up, which a key then opens. */
  hasPopup: boolean;
  language: string;
}

/** With `isForMonth`, no days will be shown, so the pop-up is whatever appears. */
export function beginPicking(fieldId: number, isForMonth = false): Picking {
  const field = elementOf(fieldId);
  const isForDates = selfAndAncestors(field, 3).some((each) => ABOUT_DATES.test(attribute(each, "class") ?? ""));
  const isOpener = (each: Element): boolean => {
    const html = each.outerHTML.slice(0, 1000);
    if (flatContains(each, field) || /clear/i.test(html) || /\p{L}{2}/u.test(each.textContent)) return false;
    return isClickable(each) && (ABOUT_DATES.test(html) || (isForDates && /arrow|trigger|toggle|expanded/i.test(html)));
  };
  // The two fields of a range may share their button.
  const pair = readRange(fieldId, 2) && field.parentElement;
  const button = shownElements(boxOf(field)).find(isOpener) ?? (pair ? shownElements(pair).find(isOpener) : undefined);
  const isOpen =
    field.closest("[aria-expanded=true]") !== null ||
    hasFocus(field) ||
    controlOf(focusedElement() ?? document.body).closest("[role=grid],[role=dialog]") !== null;
  // A range begins in the first of its two inputs.
  const inputs = fieldsIn(field).filter((each) => each.localName === "input");
  const face = surfaceOf(inputs.length === 2 ? inputs[0]! : field);
  const opensItself = field.matches("input,button,[role=button],[role=combobox]");
  const surfaces = button ? [...(opensItself ? [face] : []), button] : [face];
  if (isForMonth) popup = undefined;
  shownBefore = new WeakSet(isOpen && !isForMonth && dialogAround(fieldId) === null ? [] : shownElements());
  const isTypable = field.matches("input:read-write");
  const hadCalendar = fieldsWithCalendar.has(field);
  const hasPopup = field.matches("input[role=combobox]:not([aria-haspopup=listbox],[aria-expanded=true])");
  return { surfaceIds: surfaces.map(idOf), isTypable, hadCalendar, hasPopup, language: languageOf(field) };
}

/** For one of two fields that stand together, and so may be the start and the end of a range. */
export function readRange(fieldId: number, levels = 4): { isEnd: boolean; otherId: number; otherText: string } | null {
  const field = elementOf(fieldId);
  const inputs = selfAndAncestors(field, levels)
    .map((each) => [...each.querySelectorAll("input")].filter((input) => isVisible(input) && !popup?.contains(input)))
    .find(({ length }) => length > 1);
  const index = inputs?.length === 2 ? inputs.findIndex((input) => input === field) : -1;
  const other = index === -1 ? undefined : inputs![1 - index];
  return other ? { isEnd: index === 1, otherId: idOf(other), otherText: other.value } : null;
}

/** A calendar that stays in the page is another field's if words stand between the two. */
function standsBy(calendar: Element, field: Element, shown: Element[]): boolean {
  if (!isNear(calendar, field, 60, 100)) return false;
  const box = boxOf(field);
  const [from, to] = [shown.indexOf(field), shown.indexOf(calendar)].sort((a, b) => a - b);
  const isCaption = (each: Element): boolean =>
    /\p{L}/u.test(ownText(each)) && !flatContains(box, each) && !flatContains(calendar, each);
  return from === -1 || layerOf(calendar, field) !== undefined || !shown.slice(from, to).some(isCaption);
}

export function readCalendar(fieldId: number, month: number, day: number): Calendar | null {
  const field = elementOf(fieldId);
  const shown = shownElements();
  const grids = findGrids(shown).flatMap((cells) => {
    const found = monthOf(cells, shown, field);
    if (!found) return [];
    const isOwn = flatContains(field, found.root) || (popup?.isConnected && flatContains(popup, found.root));
    return isOwn || !shownBefore.has(found.root) || standsBy(found.root, field, shown) ? { ...found, cells } : [];
  });
  if (grids.length === 0) return null;
  fieldsWithCalendar.add(field);
  // Captions that all stand before the first grid would each be read as the last one.
  for (let index = grids.length - 2; index >= 0; index--)
    if (grids[index]!.month === grids[index + 1]!.month && grids[index]!.root === grids[index + 1]!.root)
      grids[index]!.month--;
  const cells = grids.flatMap((grid) => grid.cells);
  const arounds = selfAndAncestors(grids[0]!.root, 8)
    .filter(
      (each) =>
        flatContains(each, cells.at(-1)) && (each === field || !flatContains(each, field) || each === grids[0]!.root),
    )
    .toArray();
  const root = arounds.find((each) => arrowsIn(each, shown, cells).length > 0) ?? grids[0]!.root;
  popup = arounds.findLast((each) => !shownBefore.has(each)) ?? root;
  const shownYear = Math.floor(grids[0]!.month / 12);
  const caption = shown.find(
    (each) => flatContains(root, each) && tokensOf(wordsOf(each)).map(yearOf).includes(shownYear),
  );
  // A transparent list may lie over the year.
  const year = caption?.querySelector("select") ?? caption;
  const monthCaption = shown.find((each) => flatContains(root, each) && /\p{L}/u.test(ownText(each)));
  const cell = grids.find((grid) => grid.month === month)?.cells[day - 1];
  const confirm = shown.find((each) => isConfirmation(each) && flatContains(popup!, each));
  return {
    months: grids.map((grid) => grid.month),
    day: cell && describeDay(cell, cells[day === 1 ? 1 : 0]!),
    hasSelection: cells.some((each) => each.closest("[aria-selected=true]")),
    isPopup: layerOf(root, field) !== undefined,
    arrows: arrowsIn(root, shown, cells),
    stack: stackOf(grids.map((grid) => grid.cells)),
    year: year && {
      id: idOf(year),
      kind: year.localName === "select" || year.localName === "input" ? year.localName : "button",
      offered: year instanceof HTMLSelectElement ? [...year.options].map(({ label }) => parseInt(label)) : [],
    },
    monthId: monthCaption && idOf(monthCaption),
    confirmId: confirm && idOf(confirm),
  };
}

/** What a calendar shows in place of its days, or beside them, to go further at once. */
export interface Overview {
  kind: "years" | "months";
  /** Those that are listed, or the one whose months are. */
  years: number[];
  wantedId?: number;
  captionId?: number;
  confirmId?: number;
  arrows: Arrow[];
}

export function readOverview(year: number, month: number): Overview | null {
  const all = shownElements();
  const appeared = all.filter((each) => !shownBefore.has(each));
  const list = appeared.findLast((each) => each.role === "listbox");
  const root = popup && list && !flatContains(popup, list) ? list : popup;
  const shown = root ? all.filter((each) => flatContains(root, each)) : appeared;
  const yearIn = (element: Element): number => tokensOf(ownText(element)).map(yearOf).find(Boolean) ?? NaN;
  const names = shown.map((each) => tokensOf(ownText(each)).join(" "));
  const numberedMonth = (name: string): number | undefined =>
    /^\d\d? [月월]$/.test(name) ? parseInt(name) - 1 : undefined;
  const months = monthsNamed(names, shown[0] && languageOf(shown[0])).map(
    (named, index) => named ?? numberedMonth(names[index]!),
  );
  const yearCells = shown.filter((each) => /^\d{4}[年년]?$/.test(withLatinDigits(ownText(each))) && yearIn(each));
  const monthCells = shown.filter((_, index) => months[index] !== undefined).slice(-12);
  const isOfYears = yearCells.length >= 8;
  if (!isOfYears && new Set(months).difference(new Set([undefined])).size < 12) return null;
  const cells = isOfYears ? yearCells.slice(-8) : monthCells;
  const caption = shown.slice(0, shown.indexOf(cells[0]!)).findLast(yearIn);
  const wanted = isOfYears ? yearCells.findLast((each) => yearIn(each) === year) : shown[months.lastIndexOf(month)];
  const arrows = selfAndAncestors(cells[0])
    .filter((each) => (popup ? flatContains(popup, each) : !shownBefore.has(each)) && flatContains(each, cells.at(-1)))
    .map((each) => arrowsIn(each, shown, cells))
    .find(({ length }) => length > 0);
  return {
    kind: isOfYears ? "years" : "months",
    years: isOfYears ? yearCells.map(yearIn) : [caption ? yearIn(caption) : year],
    wantedId: wanted && idOf(targetOf(wanted)),
    captionId: caption && idOf(caption),
    arrows: arrows ?? [],
    confirmId: shown.filter(isConfirmation).map(idOf)[0],
  };
}

/** The format that the field states, or else the usual ones. */
export function waysToType(fieldId: number, isoDate: string): string[] {
  const field = elementOf(fieldId);
  const stated = dateAsAsked(field, isoDate);
  const [year, month, day] = isoDate.split("-");
  const slashed = [`${month}/${day}/${year}`, `${day}/${month}/${year}`];
  const isMonthFirst = /^(en(-us)?)?$/i.test(languageOf(field));
  const name = new Date(isoDate).toLocaleString("en", { month: "short", timeZone: "UTC" });
  const unambiguous = [isoDate, `${day} ${name} ${year}`, `${name} ${day}, ${year}`, `${day}.${month}.${year}`];
  return stated ? [stated] : [...unambiguous, ...(isMonthFirst ? slashed : slashed.reverse())];
}

export function shownDate(fieldId: number): string {
  const field = fieldOf(elementOf(fieldId));
  if (field instanceof HTMLInputElement) return field.value;
  const marked = markedDays(field);
  if (marked) return marked.join(" to ");
  const parts = shownElements(field).filter((each) => !popup || !flatContains(popup, each));
  return parts.map(wordsOf).join(" ").trim() || (field.ariaLabel ?? "");
}
