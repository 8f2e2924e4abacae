// Finds a calendar's days by what it shows: a grid of the numbers from 1 to the month's last, under the name of a month.
import { monthAsText } from "../../../core/shared/date-format.ts";
import { findMonth, withLatinDigits } from "../../../core/shared/month-names.ts";
import { idOf } from "../../dom/registry.ts";
import { attribute, classesOf, flatContains, selfAndAncestors } from "../../dom/tree.ts";
import { elementOver, shownElements } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { fieldsIn } from "../../input/fields.ts";
import { looksDisabled, layerOf } from "../popups.ts";

export interface Day {
  id: number;
  isDisabled: boolean;
  isMarked: boolean;
}

export const WIDEST_CELL_PX = 120;

export function languageOf(element: Element): string {
  return element.closest("[lang]")?.getAttribute("lang") ?? "";
}

export function middleOf(element: Element): number {
  const { x, width } = element.getBoundingClientRect();
  return x + width / 2;
}

/** The cells of each month, without the days of its neighbours and the numbers of weeks. */
export function findGrids(shown: Element[]): Element[][] {
  const cells = shown.filter((each) => /^\p{Nd}{1,2}[日일.]?$/u.test(ownText(each)));
  const numbers = cells.map((each) => parseInt(withLatinDigits(ownText(each))));
  const runs: Element[][] = [];
  numbers.forEach((number, index) => {
    const run = runs.at(-1);
    if (number === 1 && numbers.slice(index + 1, index + 3).includes(2) && numbers[index + 1] !== 1)
      runs.push([cells[index]!]);
    else if (run && number === run.length + 1 && numbers[index + 1] !== number) run.push(cells[index]!);
  });
  return runs.filter(
    (run) =>
      run.length >= 28 &&
      run.length <= 31 &&
      Math.abs(middleOf(run[9]!) - middleOf(run[16]!)) < 4 &&
      middleOf(run[9]!) !== middleOf(run[10]!),
  );
}

export function wordsOf(element: Element): string {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  return element instanceof HTMLInputElement ? element.value : ownText(element);
}

/** The month of a grid, and the element that holds both. */
export function monthOf(
  cells: Element[],
  shown: Element[],
  field: Element,
): { month: number; root: Element } | undefined {
  const arounds = selfAndAncestors(cells[0])
    .filter((each) => flatContains(each, cells.at(-1)))
    .take(8)
    .toArray();
  const statedIn = (...names: string[]): number | undefined =>
    selfAndAncestors(cells[14], 3)
      .flatMap((each) => names.flatMap((name) => findMonth(attribute(each, name) ?? "", languageOf(each)) ?? []))
      .next().value;
  const stated = statedIn("aria-label", "title", "datetime");
  const above = shown
    .slice(0, shown.indexOf(cells[0]!))
    .slice(-200)
    .filter((each) => !flatContains(field, each) || flatContains(field, cells[0]));
  for (const root of arounds) {
    const words = above.filter((each) => flatContains(root, each)).map(wordsOf);
    const month = findMonth(words.filter((word) => !/^\p{Nd}{1,2}$/u.test(word)).join(" "), languageOf(root));
    if (month !== undefined) return { month: stated ?? month, root };
  }
  // What is not for people comes last, since it may count the months from 0.
  const month = stated ?? statedIn("data-date", "data-day", "data-value");
  return month === undefined ? undefined : { month, root: arounds[0]! };
}

/** A cell may be drawn over its own text, which then lets the pointer through as a disabled one does. */
export function targetOf(text: Element): Element {
  const isCell = (each: Element): boolean => each === elementOver(text) && each.clientWidth < WIDEST_CELL_PX;
  return selfAndAncestors(text, 3).find(isCell) ?? text;
}

function partsOfDay(cell: Element, otherCell: Element): Element[] {
  return [...selfAndAncestors(cell, 3)].filter((each) => !flatContains(each, otherCell));
}

function isChosenDay(part: Element): boolean {
  const isStated = part.matches("[aria-selected=true],[aria-pressed=true],[data-selected]:not([data-selected=false])");
  return isStated || /(^|[\s_-])(selected|highlight)(?!\w)/i.test(classesOf(part));
}

export function describeDay(cell: Element, otherCell: Element): Day {
  const parts = partsOfDay(cell, otherCell);
  return {
    id: idOf(targetOf(cell)),
    isDisabled: !parts.some((each) => each.ariaDisabled === "false") && parts.some(looksDisabled),
    isMarked: parts.some((each) => each.matches("[aria-selected=true],[class*=start i],[class*=selected i]")),
  };
}

/** Undefined unless the field is itself a calendar, which has no text but its marks. */
export function markedDays(field: Element): string[] | undefined {
  const shown = shownElements(field);
  const grids = findGrids(shown).filter(([first]) => !layerOf(first!, field));
  if (
    grids.length === 0 ||
    fieldsIn(field).some((each) => each.matches(":is([type=text],input:not([type])):not([aria-haspopup=listbox])"))
  )
    return undefined;
  const days = grids.flatMap((cells) => {
    const month = monthOf(cells, shown, field)?.month ?? 0;
    const isMarked = (cell: Element, at: number): boolean =>
      partsOfDay(cell, cells[at === 0 ? 1 : 0]!).some(isChosenDay);
    return cells.flatMap((cell, at) =>
      isMarked(cell, at) ? `${monthAsText(month)}-${String(at + 1).padStart(2, "0")}` : [],
    );
  });
  return days.length > 2 ? [days[0]!, days.at(-1)!] : days;
}
