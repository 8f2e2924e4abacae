// Decides which controls are in the row, card or section that has some text.
import { hasWholeWords, normalize, textMatcher, type TextPattern } from "../../../core/text.ts";
import { holdsNoText } from "../../dom/cache.ts";
import { isSecret } from "../../dom/states.ts";
import { attribute, flatChildren, flatContains, flatParent, isElement, selfAndAncestors } from "../../dom/tree.ts";
import { isRendered } from "../../dom/visibility.ts";
import { mayContain } from "../../selectors/text-engine.ts";
import { saysMoreThanMarkup, siblingKind } from "../snapshot/repeated-rows.ts";

export const ROWS = "tr,li,article,[role=row],[role=listitem],[role=article],[role=treeitem]";
const SECTIONS = `${ROWS},section,fieldset,details,dialog,nav,aside,[role=dialog],[role=region],[role=navigation]`;
const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader]";
const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
const WITHIN_A_WORD = /^(b|i|em|strong|mark|u|wbr)$/;
/** Boxes that are side by side and lower than this are the cells of a row, not cards. */
const ROW_PX = 70;

/** What an element shows or is called beside its content. */
function otherWords(element: Element): string {
  if (element instanceof HTMLInputElement)
    return /^(checkbox|radio)$/.test(element.type) || isSecret(element) ? "" : element.value;
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  return attribute(element, "aria-label") ?? attribute(element, "alt") ?? "";
}

/** The smallest drawn elements that have the text. Those of which it is the whole text come first, as a list of their own. */
export function findMentions(pattern: TextPattern): Element[][] {
  // A row's text may be copied from a look, which puts bars between its parts.
  const wanted = "text" in pattern ? normalize(pattern.text.replaceAll(" | ", " ")).toLowerCase() : undefined;
  const matches = textMatcher(pattern);
  const test = (text: string): boolean => (wanted ? hasWholeWords(text.toLowerCase(), wanted) : matches(text));
  const mayMatch = wanted ? mayContain(pattern) : () => true;
  const saysMore = saysMoreThanMarkup("input:not([type=checkbox],[type=radio]),select,[aria-label],[alt]");
  const whole: Element[] = [];
  const partial: Element[] = [];
  /** Gives the element's text, or nothing once a match has been found in it. */
  const visit = (element: Element): string | undefined => {
    if (holdsNoText(element)) return "";
    if (element.localName === "tr" && !mayMatch(element.textContent) && !saysMore(element)) return "";
    let content = "";
    let hasMatch = false;
    for (const child of element.localName === "select" ? [] : flatChildren(element)) {
      if (child instanceof Text) content += child.data;
      if (!isElement(child)) continue;
      const text = visit(child);
      hasMatch ||= text === undefined;
      content += WITHIN_A_WORD.test(child.localName) ? (text ?? "") : ` ${text ?? ""} `;
    }
    const text = [content, otherWords(element)].map(normalize).find((each) => each && test(each));
    if (text === undefined) return hasMatch ? undefined : content;
    if (!isRendered(element)) return "";
    (text.toLowerCase() === wanted ? whole : partial).push(element);
    return undefined;
  };
  visit(document.body ?? document.documentElement);
  // Where one row is "Bitcoin", the row "Bitcoin Cash" is never meant, even if only that one has the control.
  const placeOf = (element: Element): string => selfAndAncestors(element).take(3).map(siblingKind).toArray().join();
  const places = new Set(whole.map(placeOf));
  return [whole, partial.filter((each) => !places.has(placeOf(each)))];
}

function levelOf(heading: Element): number {
  return Number(attribute(heading, "aria-level") ?? heading.localName[1]) || 2;
}

function areAlike(a: Element, b: Element): boolean {
  if (a === b || siblingKind(a) !== siblingKind(b)) return false;
  if (a.hasAttribute("class")) return true;
  const [first, other] = [a, b].map(({ firstElementChild }) => firstElementChild && siblingKind(firstElementChild));
  return first === other;
}

/** Whether two like siblings are separate rows or cards, rather than the cells of one row. */
function areSeparateItems(a: Element, b: Element): boolean {
  if (!areAlike(a, b) || a.matches(CELLS)) return false;
  const [one, other] = [a, b].map((each) => each.getBoundingClientRect()) as [DOMRect, DOMRect];
  return one.bottom <= other.top + 1 || other.bottom <= one.top + 1 || Math.min(one.height, other.height) > ROW_PX;
}

/** Whether a box has letters that are in none of its buttons, nor in these controls. */
export function hasWordsBeside(box: Element, controls: Element[]): boolean {
  if (controls.includes(box) || box.matches("button,[role=button]")) return false;
  return flatChildren(box).some((child) =>
    isElement(child) ? hasWordsBeside(child, controls) : child instanceof Text && /\p{L}/u.test(child.data),
  );
}

/** Whether `inner` is a card without the control, among cards that have it. */
function isCardWithout(inner: Element, parent: Element, below: Map<Element, Element[]>): boolean {
  const children = flatChildren(parent).filter(isElement);
  const other = children.find(
    (each) => below.has(each) && areSeparateItems(inner, each) && hasWordsBeside(each, below.get(each)!),
  );
  if (!other) return false;
  // The two halves of a card can be alike too. Then the next card has its control in the same half.
  const hasSameShape = (card: Element | null): boolean =>
    !!card &&
    areAlike(parent, card) &&
    card.childElementCount === children.length &&
    children.every((each, at) => below.has(each) === below.has(card.children[at]!));
  return (
    below.get(parent)!.length > 1 || ![parent.previousElementSibling, parent.nextElementSibling].some(hasSameShape)
  );
}

/** In a grid with no element for a row, a control belongs to the text on its line. */
function onLineOf(inner: Element, controls: Element[], children: Element[]): Element[] {
  const onLine = (element: Element): Element[] => {
    const { top, bottom } = element.getBoundingClientRect();
    return controls.filter((control) => {
      const box = control.getBoundingClientRect();
      return box.top < bottom - 1 && box.bottom > top + 1;
    });
  };
  const own = onLine(inner);
  const isLabelOfAnother = (each: Element): boolean =>
    areAlike(inner, each) && !controls.some((control) => each.contains(control)) && onLine(each).length > 0;
  return own.length > 0 || children.slice(0, 20).some(isLabelOfAnother) ? own : controls;
}

/** The children of `parent` that belong with `title`: all of them, or else those up to the next title like it. */
function siblingsUnder(
  title: Element,
  mention: Element,
  children: Element[],
  holdsControl: (element: Element) => boolean,
): Element[] {
  const heading = mention.closest(HEADINGS);
  const isTitle = (each: Element): boolean =>
    heading === title
      ? each.matches(HEADINGS) && levelOf(each) <= levelOf(title)
      : !holdsControl(each) && (title.hasAttribute("class") || heading !== null) && areSeparateItems(title, each);
  if (!children.some((each) => each !== title && isTitle(each))) return children;
  const after = children.slice(children.indexOf(title) + 1);
  const end = after.findIndex(isTitle);
  return end === -1 ? after : after.slice(0, end);
}

/** The controls nearest to a mention, within its row, card or section. If it is a row without any, its list is added to `lacking`. */
function controlsNear(
  mention: Element,
  below: Map<Element, Element[]>,
  lacking: Set<Element>,
  isWhole: boolean,
): Element[] {
  for (const inner of selfAndAncestors(mention)) {
    if (below.has(inner)) return below.get(inner)!;
    const parent = flatParent(inner);
    if (parent && inner.matches(ROWS)) lacking.add(parent);
    if (!parent || inner.matches(SECTIONS)) return [];
    if (!below.has(parent)) continue;
    if (below.get(parent)!.includes(parent)) return [parent];
    const children = flatChildren(parent).filter(isElement);
    if (isCardWithout(inner, parent, below)) {
      lacking.add(parent);
      return [];
    }
    const own = siblingsUnder(inner, mention, children, (each) => below.has(each));
    const isBare = mention.textContent.trim() !== "" && normalize(inner.textContent) === normalize(mention.textContent);
    const startsBox = !parent.matches("body,main") && children.find((each) => each.textContent.trim()) === inner;
    const isTitle = mention.closest(HEADINGS) !== null || (isWhole && isBare && (startsBox || own !== children));
    // Only a title speaks for rows and menus that do not have the text themselves, and what is typed in a search box is none.
    if (!isTitle && !isBare && parent.matches("body,main")) return [];
    const isInRow = (control: Element): boolean => {
      const row = control.closest(`${ROWS},nav,[role=navigation]`);
      return row !== null && !flatContains(row, mention);
    };
    const controls = own.flatMap((each) => below.get(each) ?? []).filter((control) => isTitle || !isInRow(control));
    return mention.closest(`${HEADINGS},legend`) ? controls : onLineOf(inner, controls, children);
  }
  return [];
}

export function controlsWithin(controls: Element[], mentions: Element[][]): Set<Element> {
  const below = new Map<Element, Element[]>();
  for (const control of controls)
    for (const each of selfAndAncestors(control)) if (!below.get(each)?.push(control)) below.set(each, [control]);
  const lacking = new Set<Element>();
  for (const group of mentions) {
    const all = group.map((mention) => ({
      mention,
      near: controlsNear(mention, below, lacking, group === mentions[0]),
    }));
    // If the row with the text lacks the control, the same text in a title must not lead to another row's.
    const isInOtherRow = (control: Element, mention: Element): boolean =>
      lacking.values().some((list) => flatContains(list, control) && !flatContains(list, mention));
    const found = all
      .map(({ mention, near }) => near.filter((control) => !isInOtherRow(control, mention)))
      .filter(({ length }) => length > 0);
    // A mention in a row or a card beats one in a page's title or a filter, which stands above all of them.
    const isAboveAnother = (near: Element[]): boolean =>
      found.some((other) => other.length < near.length && near.includes(other[0]!));
    const nearest = found.flatMap((near) => (near.length > 1 && isAboveAnother(near) ? [] : near));
    if (nearest.length > 0) return new Set(nearest);
  }
  return new Set();
}
