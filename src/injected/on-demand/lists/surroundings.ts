// Finds the elements around a list that may be its pager, or tell of its length.
import { flatChildren, flatParent } from "../../dom/tree.ts";
import { isClippedAway, isRendered, isVisible } from "../../dom/visibility.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { ancestry, childrenOf, lines, TABLES } from "./cells.ts";
import { AROUND_CONTENT } from "./rows.ts";

/** What calls itself a pager. */
export const PAGERS = "[class*=pagin i],[class*=pager i],[class*=paging i],[aria-label*=pagin i]";
const HEADINGS = ":is(h1,h2,h3,h4,h5,h6,[role=heading]):not(nav *)";
/** What comes after more text than this, or so many elements, no longer belongs to the list. */
const NEARBY_CHARS = 400;
const NEARBY_ELEMENTS = 600;
const MOST_LEVELS = 12;

/** The elements that follow or precede the rows, nearest first, up to a heading, another list or a stretch of text. */
function neighbours(row: Element, rows: Set<Element>, direction: 1 | -1): Element[] {
  const found: Element[] = [];
  const grid = row.closest(TABLES);
  const box = flatParent(row)!;
  let chars = 0;
  const inOrder = (elements: Element[]): Element[] => (direction > 0 ? elements : elements.toReversed());
  const isLikeRow = (each: Element): boolean => each.localName === row.localName && /\p{L}{2}/u.test(each.textContent);
  const isOtherList = (each: Element): boolean =>
    each.localName === box.localName &&
    each.classList.value === box.classList.value &&
    !box.matches("div:not([class]),div[class='']") &&
    !grid?.contains(each) &&
    childrenOf(each).filter(isLikeRow).length > 2 &&
    !childrenOf(each).some((child) => /^\d+$/.test(visibleText(child)));
  const { top, bottom } = row.getBoundingClientRect();
  const isBeside = (other: DOMRect): boolean => other.top < bottom && other.bottom > top;
  const isPinnedPart = (each: Element): boolean => each.localName === "table" && isBeside(each.getBoundingClientRect());
  /** False once it has gone too far. */
  const visit = (element: Element): boolean => {
    // A grid's header and its pinned columns lie between its rows and its pager.
    const isGridRow = element.matches("thead,[role=row],tr:has(>th)") && !element.closest("tfoot");
    if (rows.has(element) || isGridRow || isPinnedPart(element)) return true;
    if (element.localName === "option" || !isRendered(element)) return true;
    if ((element.matches(HEADINGS) && !isClippedAway(element)) || isOtherList(element)) return false;
    found.push(element);
    for (const child of flatChildren(element)) if (child instanceof Text) chars += child.data.trim().length;
    if (chars > NEARBY_CHARS || found.length > NEARBY_ELEMENTS) return false;
    return element.localName === "svg" || inOrder(childrenOf(element)).every(visit);
  };
  for (const around of ancestry(row, MOST_LEVELS)) {
    const siblings = inOrder(childrenOf(flatParent(around)));
    if (around === document.body || !siblings.slice(siblings.indexOf(around) + 1).every(visit)) break;
  }
  return found;
}

/** A pager that is further away is the list's if no list lies between, and the rows are most of what is around the two. */
function distantPager(rows: Element[]): Element | undefined {
  const first = rows[0]!;
  const pagers = [...document.querySelectorAll(PAGERS)].filter((each) => isVisible(each) && !each.contains(first));
  const around = ancestry(first, MOST_LEVELS).find((each) => pagers.some((pager) => each.contains(pager)));
  const pager = pagers.find((each) => around?.contains(each));
  if (!around || !pager || rows.some((row) => row.contains(pager))) return undefined;
  const apart = (selector: string): Element[] =>
    [...around.querySelectorAll(selector)].filter((each) => !each.contains(first));
  const isBefore = (a: Element, b: Element): boolean =>
    a.compareDocumentPosition(b) === Node.DOCUMENT_POSITION_FOLLOWING;
  const isBetween = (list: Element): boolean =>
    (isBefore(rows.at(-1)!, list) && isBefore(list, pager)) || (isBefore(pager, list) && isBefore(list, first));
  if (apart(":is(tbody,ul,ol):not(nav *,aside *)").some(isBetween)) return undefined;
  const lengthOf = (all: Element[]): number => all.reduce((sum, each) => sum + visibleText(each).length, 0);
  return lengthOf(rows) * 2 > lengthOf([around]) - lengthOf(apart(`${AROUND_CONTENT},aside`)) ? pager : undefined;
}

export function surroundingsOf(rows: Element[]): { after: Element[]; before: Element[] } {
  const own = new Set(rows);
  const after = neighbours(lines.get(rows.at(-1)!)?.at(-1) ?? rows.at(-1)!, own, 1);
  const before = neighbours(rows[0]!, own, -1).reverse();
  const pager = [...after, ...before].some((each) => each.closest(PAGERS)) ? undefined : distantPager(rows);
  return { after: pager ? [...after, pager, ...pager.querySelectorAll("*")] : after, before };
}
