// Finds the controls around a list that lead to more of it.
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute, flatClosest, flatContains, flatParent, referencedElements } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { countsOn, isOnLaterPage, isPageOfList, isRenumbered } from "./addresses.ts";
import { ancestry, boxOf, lines } from "./cells.ts";
import {
  type Control,
  isControl,
  leadsBack,
  rankControls,
  readArrows,
  says,
  signatureOf,
  toControl,
} from "./controls.ts";
import { readPageNumbers } from "./page-numbers.ts";
import { PAGERS, surroundingsOf } from "./surroundings.ts";
import { textLength } from "./text.ts";
import { readRowCount, readStatedCounts, type StatedRange, type Totals } from "./totals.ts";
import { LOADING_FAILED, MORE_WORDS, OTHER_ACTIONS, OTHER_MORE, PREVIOUS_WORDS } from "./words.ts";

export interface Pager extends Totals {
  /** The rows have been drawn anew since they were read. */
  isStale?: boolean;
  page?: number;
  /** The highest page that it names. */
  lastPage?: number;
  /** Undefined if no number tells. */
  isPastFirst?: boolean;
  /** The controls that can be clicked now: "next" or "show more", the next page's number, and a way towards the first. */
  nextId?: number;
  nextPageId?: number;
  backId?: number;
  /** Finds the `nextId` of this page again on later ones. */
  nextSignature?: string;
  /** A button right under the list that shows neither that it is for more, nor that it is for something else. */
  unknownButtonId?: number;
  /** An alert at the list's end that tells of a failure. */
  alert?: string;
  /** A selector for what holds the rows. */
  container: string;
}

const RIGHT_BELOW_PX = 150;
const SLIDES = "[class*=swiper i],[class*=carousel i],[class*=slide i],[class*=gallery i]";
const NO_PAGING = "[aria-haspopup],[role=combobox],label,summary,[type=checkbox],body>footer *,[role=contentinfo] *";

/** Whether a link leads to another page of this list, and not to another chapter. Chapters are mostly prose. */
function staysInList({ element, address }: Control, rows: Element[]): boolean {
  if (!address || isPageOfList(address)) return true;
  if (!isRenumbered(address)) return false;
  const section = flatClosest(element, (each) => flatContains(each, rows[0]))!;
  const prose = [...section.querySelectorAll("p")].filter((each) => !rows.some((row) => row.contains(each)));
  return textLength(prose) < textLength(rows) / 2;
}

function isUnknown({ element, text, names, marks, isUsable }: Control, rows: Element[]): boolean {
  const last = rows.at(-1)!;
  const gap = element.getBoundingClientRect().top - boxOf(lines.get(last)?.at(-1) ?? last).bottom;
  // A locator may match only a part of each row, and the rest of the last one then follows it.
  const shared = flatClosest(element, (each) => flatContains(each, last))!;
  const isRightBelow = gap > -2 && gap < RIGHT_BELOW_PX && flatContains(shared, rows[0]);
  const mayPage = isRightBelow || text === "2" || element.closest(PAGERS)?.contains(last) === false;
  const isOther = [OTHER_ACTIONS, OTHER_MORE].some((words) => words.test([...names, marks].join(" ")));
  return mayPage && isUsable && !isOther && !element.matches(NO_PAGING);
}

function failureAtEnd(rows: Element[], after: Element[]): string | undefined {
  const alertIn = (row: Element | undefined): Element | null | undefined => row?.querySelector("[role=alert]");
  // The rows of a log may all be alerts.
  const last = alertIn(rows.at(-2)) ? null : alertIn(rows.at(-1));
  const alerts = [...(last ? [last] : []), ...after.filter(({ role }) => role === "alert")];
  return alerts.map(visibleText).find((text) => LOADING_FAILED.test(text));
}

export function hasContainer(selector: string): boolean {
  return selector !== "" && document.querySelector(selector) !== null;
}

function selectorOf(box: Element): string {
  const id = attribute(box, "id");
  const marks = id ? `#${CSS.escape(id)}` : [...box.classList].map((name) => `.${CSS.escape(name)}`).join("");
  return marks || box.matches("ul,ol,tbody") ? CSS.escape(box.localName) + marks : "";
}

/** The only button under a list that counts more rows than it shows, or that the button says it controls. */
function loneControl([lone, other]: Control[], rows: Element[], ranges: StatedRange[]): Control | undefined {
  if (!lone || other || lone.address || leadsBack(lone)) return undefined;
  const hasRest = ranges.some(({ from, to, total }) => from === 1 && to === rows.length && total > to && to > 2);
  const controlled = lone.element.ariaExpanded === "true" ? [] : referencedElements(lone.element, "aria-controls");
  return hasRest || controlled.some((each) => flatContains(each, rows[0])) ? lone : undefined;
}

/** A bare "1 / 5" counts pages if it stands in a pager. */
function barePageCount(after: Element[]): StatedRange | undefined {
  const inPagers = after.filter((each) => each.closest(PAGERS) && !each.closest(SLIDES));
  return readStatedCounts(inPagers).ranges.find(({ isCount, to }) => isCount && to === 1);
}

export function readPager(itemIds: number[], knownSignature?: string): Pager {
  const items = itemIds.map(elementOf);
  const middle = items[(items.length - 1) >> 1];
  const pager: Pager = { ranges: [], rowCountSlack: 0, container: "" };
  if (!middle?.isConnected) return { ...pager, isStale: middle !== undefined };
  // The last item may be the control itself, and the locator may match the items of the pager too.
  const mayBePagers = middle.closest("nav,[class*=pagin i]") ? ":not(*)" : "nav,tfoot,[class*=pagin i]";
  const isOfPager = (item: Element): boolean =>
    (item.closest(mayBePagers) !== null && item.textContent.length < 50) ||
    (item === items.at(-1) && visibleText(item).length < 25 && MORE_WORDS.test(visibleText(item)));
  const rows = items.filter((item) => item === middle || (item.isConnected && !isOfPager(item)));
  const { after, before } = surroundingsOf(rows);
  const { ranges, loneTotal } = readStatedCounts([...after, ...before]);
  const numbers = readPageNumbers(after) ?? readPageNumbers(before);
  const controlsIn = (elements: Element[]): Control[] =>
    elements.filter((each) => isControl(each) && isVisible(each)).map(toControl);
  const following = controlsIn(after).filter((each) => staysInList(each, rows));
  const all = [...following, ...controlsIn(before).filter((each) => staysInList(each, rows))];
  const controls = all.filter(({ text }) => !/^\d+$/.test(text));
  const arrows = readArrows(controls, ranges.length > 0);
  // If the best one is disabled, the list has ended, whatever else is near it.
  const best =
    controls.find((each) => signatureOf(each) === knownSignature) ??
    rankControls(controls, following, (numbers ?? knownSignature) !== undefined)[0] ??
    controls.find(({ address }) => address && countsOn(address, rows.length)) ??
    arrows.next ??
    loneControl(following, rows, ranges);
  const isInPager = (around: Element): boolean =>
    (flatContains(around, best?.element) || around.matches(PAGERS)) && !flatContains(around, middle);
  const back = [...controls.filter(leadsBack), arrows.back].find(
    (each) =>
      each?.isUsable && each !== best && (ancestry(each.element, 4).some(isInPager) || says(each, PREVIOUS_WORDS)),
  );
  const pageCount =
    ranges.find(({ countsPages }) => countsPages) ?? (rows.length > 1 ? barePageCount(after) : undefined);
  const page = numbers?.page ?? pageCount?.to;
  const range = ranges.find(({ isCount, to }) => !isCount || to !== rows.length);
  const start = page ?? (range?.isCount ? back && range.to : range?.from);
  const mayLeaveList = start === undefined && back?.address && !isPageOfList(back.address);
  const unknown = best || numbers ? undefined : all.find((each) => each !== back && isUnknown(each, rows));
  const next = best?.isUsable ? best : undefined;
  const seemsLater = !back && isOnLaterPage(best?.address);
  const idIfAny = (element: Element | undefined): number | undefined => element && idOf(element);
  return {
    ...pager,
    ...readRowCount(middle, rows),
    ranges,
    loneTotal,
    page,
    lastPage: page && Math.max(numbers?.lastPage ?? 0, pageCount?.total ?? 0),
    isPastFirst: start === undefined ? seemsLater || undefined : start > 1 && (page ?? back) !== undefined,
    nextId: idIfAny(next?.element),
    nextPageId: idIfAny(numbers?.next),
    backId: idIfAny(numbers?.back ?? (mayLeaveList ? undefined : back?.element)),
    nextSignature: next && signatureOf(next),
    unknownButtonId: idIfAny(unknown?.element),
    alert: failureAtEnd(rows, after),
    container: selectorOf(flatParent(middle)!),
  };
}
