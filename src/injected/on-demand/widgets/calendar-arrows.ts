// Finds the arrows that turn a calendar, by their names, their classes or their places.
import { normalize } from "../../../core/text.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { invitesPointer } from "../../dom/states.ts";
import { attribute, classesOf, flatContains, flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { looksDisabled } from "../popups.ts";
import { middleOf, WIDEST_CELL_PX } from "./calendar-days.ts";

export interface Arrow {
  id: number;
  direction: 1 | -1;
  /** By its looks. What it really does is seen when it is clicked. */
  isYear: boolean;
}

const NAMED_ARROW = /(\b|_)(prev(ious)?|next)(\b|_)|^(?=.*(arrow|chevron)).*[-_](left|right)\b/i;

function arrowOf(element: Element): Arrow | undefined {
  const text = normalize(element.textContent);
  const hints = [element, ...element.querySelectorAll("*")]
    .slice(0, 3)
    .flatMap((each) =>
      ["aria-label", "title", "class", "data-testid", "data-action"].map((name) => attribute(each, name) ?? ""),
    );
  // Its name says more than its classes, of which some are only about layout.
  const classes = hints.join(" ").replace(/(text|align|float|pull)-(left|right)|\S*:\S+|background/gi, "");
  for (const hint of [`${hints[0]} ${hints[1]} ${text}`, classes, classes.replace(/left|right/gi, "")]) {
    const isNext = /next|forward|later|[›>→»▶❯]|right/i.test(hint);
    const isPrevious = /prev|back|earlier|[‹<←«◀❮]|left/i.test(hint);
    if (isNext !== isPrevious)
      return {
        id: idOf(element),
        direction: isNext ? 1 : -1,
        isYear: /year|super|double|[«»]|<<|>>/i.test(`${hint} ${text}`) && !/month/i.test(hint),
      };
  }
  return undefined;
}

export function isClickable(element: Element): boolean {
  return (
    element.matches("button,a,[role=button]") ||
    (invitesPointer(getComputedStyle(element)) && !invitesPointer(getComputedStyle(flatParent(element)!)))
  );
}

/** A list of months or years has an arrow of its own. */
function isListOfMonths(element: Element): boolean {
  return element.matches("[class*=select i]:has(input)") && element.clientWidth < WIDEST_CELL_PX;
}

export function arrowsIn(root: Element, shown: Element[], cells: Element[]): Arrow[] {
  const inside = shown.filter((each) => flatContains(root, each));
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  // The blank places of other months' days may be called "prev" and "next".
  const isBlankDay = ({ left, right, bottom }: DOMRect): boolean =>
    boxes.some((box) => box.left < right && box.right > left) && bottom > boxes[0]!.top;
  const mayBeArrow = (each: Element): boolean =>
    !each.ariaExpanded &&
    !selfAndAncestors(each, 6).some(isListOfMonths) &&
    !(/day/i.test(classesOf(each)) && isBlankDay(each.getBoundingClientRect())) &&
    !cells.some((cell) => flatContains(each, cell)) &&
    !/\p{Nd}/u.test(drawnText(each));
  const controls = inside.filter((each) => isClickable(each) && mayBeArrow(each));
  // An arrow may have no role, and keep the plain cursor.
  for (const each of inside.filter((each) => NAMED_ARROW.test(attribute(each, "class") ?? "") && mayBeArrow(each)))
    if (!controls.some((other) => flatContains(other, each) || flatContains(each, other))) controls.push(each);
  const icons = controls.filter((each) => !/\p{L}/u.test(drawnText(each))).sort((a, b) => middleOf(a) - middleOf(b));
  // Two months may have four each, of which the inner ones do not turn past the other month.
  const wordless = icons.length === 8 ? icons.toSpliced(2, 4) : icons;
  const named = (among: Element[]): Arrow[] => among.flatMap((each) => arrowOf(each) ?? []);
  const half = wordless.length / 2;
  const placed = wordless.map((each, at): Arrow => ({ id: idOf(each), direction: at < half ? -1 : 1, isYear: false }));
  // The classes of a button with words may say "next" by chance.
  const goBothWays = new Set(named(wordless).map(({ direction }) => direction)).size === 2;
  let arrows = named(goBothWays ? wordless : controls);
  const isInPlace = ({ id, direction }: Arrow): boolean =>
    placed.some((at) => at.id === id && at.direction === direction);
  if (!goBothWays && (half === 1 || half === 2) && arrows.every(isInPlace)) arrows = placed;
  // If all look alike, as a lone « and » do, only the outer two of four turn the year.
  if (new Set(arrows.map(({ isYear }) => isYear)).size === 1)
    arrows = arrows.map((arrow, index, { length }) => ({ ...arrow, isYear: length === 4 && index % 3 === 0 }));
  return arrows.filter(({ id }) => !looksDisabled(elementOf(id)));
}
