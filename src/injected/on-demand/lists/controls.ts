// What a control near a list is called, whether it can be used, and where it leads.
import { listensFor } from "../../ask-hooks.ts";
import { elementOf } from "../../dom/registry.ts";
import { controlOf, isDisabled } from "../../dom/states.ts";
import { attribute, flatParent, referencedElements } from "../../dom/tree.ts";
import { isRendered, isVisible } from "../../dom/visibility.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { shapeName } from "../icon-shapes.ts";
import { looksDisabled } from "../popups.ts";
import { addressOf, skipsPages } from "./addresses.ts";
import { ancestry, childrenOf } from "./cells.ts";
import { PAGERS } from "./surroundings.ts";
import { CONTROLS, labelOf } from "./text.ts";
import { BACK_WORDS, JUMP_WORDS, MORE_WORDS, NEXT_WORDS, OTHER_MORE, PREVIOUS_WORDS } from "./words.ts";

const LONGEST_NAME = 50;
const MARKS = "class id rel part name icon data-testid data-test data-icon data-page data-dt-idx data-action".split(
  " ",
);
const NEXT_MARK = /\b(next|forward)\b/;
const BACK_MARK = /\b(prev(ious)?|back)\b/;
/** Words such as "end" and "ellipsis" may also be about a button's layout. */
const JUMP_MARK = /\b(last|jump|double|fast)\b|chevrons|angles|^(?!.*next).*\b(end|ellipsis|dots)\b/;
const MORE_MARK = /(load|show|see|view).?more|more.?(button|btn|link)|^ ?more ?$/;

export function isControl(element: Element): boolean {
  const pointsAt = (each = element): boolean => /^(pointer|not-allowed)$/.test(getComputedStyle(each).cursor);
  if (element.matches(CONTROLS)) return true;
  // A pager's plain parts may get the hand cursor only under the pointer.
  const listens = (): boolean =>
    element.textContent.trim().length < 5 && !!element.parentElement?.closest(PAGERS) && listensFor(element, /^click$/);
  const takesClicks = (pointsAt() && !pointsAt(flatParent(element))) || listens();
  return takesClicks && !element.querySelector(CONTROLS) && !element.closest(CONTROLS);
}

export function isUsable(element: Element): boolean {
  const control = controlOf(element);
  return isVisible(element) && !isDisabled(control) && !ancestry(control, 2).some(looksDisabled);
}

/** The first of them that can be clicked. */
export function firstUsable(elementIds: number[]): number | null {
  return elementIds.find((id) => isUsable(elementOf(id))) ?? null;
}

/** Names from code as words in lower case, without utility classes for states such as `hover:active`. */
export function asWords(names: string): string {
  const plain = names.replace(/\S*[:[]\S*/g, "");
  return plain.replace(/(?<=[a-z])(?=[A-Z])|[_\d]/g, "-").toLowerCase();
}

export interface Control {
  element: Element;
  /** The outermost of the wrappers that hold nothing else. */
  outer: Element;
  text: string;
  names: string[];
  /** What the page's authors call it in their code, which is English in pages of any language. */
  marks: string;
  address?: URL;
  isUsable: boolean;
  /** By its marks. An icon may be mirrored or turned, so it counts only where no name says. */
  direction?: "next" | "back";
}

function directionOf(marks: string): Control["direction"] {
  if (NEXT_MARK.test(marks) !== BACK_MARK.test(marks)) return NEXT_MARK.test(marks) ? "next" : "back";
  if (/(chevron|angle|arrow|caret).?right/.test(marks)) return "next";
  return /(chevron|angle|arrow|caret).?left/.test(marks) ? "back" : undefined;
}

export function toControl(element: Element): Control {
  const around = ancestry(element, 3);
  const crowded = around.findIndex((each) => each !== element && childrenOf(each).filter(isRendered).length > 1);
  const wrappers = crowded === -1 ? around : around.slice(0, crowded);
  const outer = wrappers.at(-1)!;
  const parts = [...wrappers, ...element.querySelectorAll("*").values().take(4)];
  const handler = /^(?:return )?([\w.]+)\(/.exec(attribute(element, "onclick") ?? "")?.[1];
  const [svg, secondSvg] = element.querySelectorAll("svg");
  const written = [
    ...parts.flatMap((each) => MARKS.map((name) => attribute(each, name))),
    handler,
    svg && !secondSvg && shapeName(svg),
  ];
  const marks = asWords(written.filter(Boolean).join(" "));
  const text = visibleText(element);
  const names = [
    element instanceof HTMLInputElement ? element.value : text || visibleText(outer),
    ...referencedElements(element, "aria-labelledby").map(({ textContent }) => textContent.trim()),
    ...[...wrappers, element.querySelector("img,svg,[aria-label]")].map((each) => (each ? labelOf(each) : "")),
  ].filter((name) => name !== "" && name.length <= LONGEST_NAME);
  const direction = directionOf(marks);
  return { element, outer, text, names, marks, direction, address: addressOf(element), isUsable: isUsable(element) };
}

export function says({ names }: Control, words: RegExp): boolean {
  return names.some((name) => words.test(name));
}

/** Finds a control again on another page. */
export function signatureOf({ element, outer, names }: Control): string {
  const place = names.length > 0 ? "" : childrenOf(flatParent(outer)).reverse().indexOf(outer);
  return `${element.localName} ${names.join().replace(/\d+/g, "#")} ${place}`;
}

export function leadsBack(control: Control): boolean {
  return says(control, PREVIOUS_WORDS) || says(control, BACK_WORDS) || control.direction === "back";
}

/** Those that say or show that they bring the next rows, the likeliest first. Only a `following` one may say "more". */
export function rankControls(controls: Control[], following: Control[], isPaged: boolean): Control[] {
  const steps = controls
    .filter(({ marks, address }) => !JUMP_MARK.test(marks) && !(address && skipsPages(address)))
    .filter((each) => !says(each, JUMP_WORDS))
    .filter(({ element }) => (element.ariaHasPopup ?? "false") === "false");
  const isMarkedNext = ({ direction, text, marks }: Control): boolean =>
    direction === "next" && (!/\p{L}{3}/u.test(text.replace(/\w+_\w+/, "")) || /next/.test(marks));
  const pagers = steps.filter((each) => says(each, NEXT_WORDS) || isMarkedNext(each));
  // After some of its pages, "Show all" would give their rows again.
  const isMore = (each: Control): boolean =>
    (MORE_MARK.test(each.marks) || (says(each, MORE_WORDS) && !says(each, OTHER_MORE))) &&
    !((isPaged || pagers.length > 0) && (says(each, /\ball\b/i) || !each.isUsable));
  return [
    ...steps.filter((each) => following.includes(each) && isMore(each)),
    ...pagers.filter((each) => !says(each, PREVIOUS_WORDS) && !says(each, BACK_WORDS)),
    ...[/^[›>→❯▶▸〉⟩➡⮕][\ufe0e\ufe0f]?$/, /^(»»?|>>)$/].flatMap((sign) => steps.filter((each) => says(each, sign))),
  ];
}

/**
 * Two or four like buttons in a row, of which the first half lead back. It takes two of these signs: they have no
 * words, that half is disabled, a count is near, they point apart.
 */
export function readArrows(controls: Control[], hasCount: boolean): { back?: Control; next?: Control } {
  const buttons = controls.filter(
    ({ text, element }) => !/\d/.test(text) && !element.matches("[aria-haspopup],[role=combobox]"),
  );
  for (const group of Map.groupBy(buttons, ({ outer }) => flatParent(outer)).values()) {
    const half = group.length / 2;
    if ((half !== 1 && half !== 2) || new Set(group.map(({ element }) => element.localName)).size > 1) continue;
    const isBare = !group.some((each) => says(each, /\p{L}/u));
    const isAtStart = group.slice(0, half).every((each) => !each.isUsable);
    const pointApart = group[0]!.direction === "back" && group[half]!.direction === "next";
    if ([isBare, isAtStart, hasCount, pointApart].filter(Boolean).length > 1)
      return { back: group[0], next: group[half] };
  }
  return {};
}
