// The last resort in finding a control: whatever stands after a label, though the markup gives it another name or none.
import { meets } from "../../../core/shared/geometry.ts";
import { DomCache } from "../../dom/cache.ts";
import { invitesPointer } from "../../dom/states.ts";
import { flatChildren, flatParent, isElement, referencedElements, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible, shownElements } from "../../dom/visibility.ts";
import { DRAWN_DROPDOWNS, DRAWN_SLIDERS, fieldOf, handlesOfRange, INLINE_EDITS } from "../../input/fields.ts";
import { choiceButtons } from "../button-group.ts";
import { holdsCalendar } from "../popups.ts";
import { ratingOf } from "../rating.ts";
import { FIELDS, isLabelButton } from "./text-runs.ts";

const LABELS = "label,legend,[class*=label i]:not(:has(label,[class*=label i]))";
/** Their text is a title, a value or the name of another control. */
const NO_LABELS = "h1,h2,h3,th,a[href],button,option,[role=button],[role=tab],[role=option],[role^=menuitem]";
const TOGGLES = "[type=radio],[type=checkbox],[role=radio],[role=checkbox]";
const CHOICES = "[role=listbox],[role=tablist],[role=radiogroup]";
const HELP = ":is([class*=description i],[class*=help i],[class*=hint i]):not(:has(input,select,textarea,button))";
const TALLEST_ROW_PX = 60;
const LABEL_LEVELS = 4;

function isDrawnSelect(element: Element): boolean {
  return element.matches(`:is(${DRAWN_DROPDOWNS}):is([aria-haspopup=listbox],[class*=select i]):not(a,button)`);
}

/** The one field in a box. After a text that the markup calls a label, else the outermost part that is more than a wrapper. */
function controlIn(box: Element, isLabelled: boolean): Element | undefined {
  const shown = [...new Set([box, ...shownElements(box)])];
  const all = [box, ...new DomCache(true).queryAll(box, FIELDS)].filter((each) => each.matches(FIELDS));
  // A toggle is often transparent, over its drawn face.
  const fields = all.filter((each) => shown.includes(each) || (each.matches(TOGGLES) && isVisible(each)));
  if (
    fields.some(
      (each) => each.matches(":not([type=radio],[type=checkbox])") && (each as HTMLInputElement).labels?.length,
    )
  )
    return undefined;
  if (fields.length === 1) return fields[0];
  if (handlesOfRange(box).length > 0 || holdsCalendar(shown)) return box;
  if (fields.length > 1)
    return isLabelled || fields.every((each) => each.matches(TOGGLES)) || fieldOf(box) !== box ? box : undefined;
  if (all.length > 2 && all.every((each) => each.matches("[type=radio]"))) return box;
  if (all.length === 1 && box.matches("label,[aria-haspopup]")) return box;
  const drawn =
    shown.find((each) => each.matches(`${CHOICES},${DRAWN_SLIDERS}`) || isDrawnSelect(each)) ??
    shown.findLast((each) => each.matches(INLINE_EDITS));
  const buttons = shown.filter((each) => each.matches("button:not(button *)"));
  const arePressed = buttons.length > 1 && buttons.every(({ ariaPressed }) => ariaPressed);
  if (!drawn && (arePressed || choiceButtons(box).length > 0 || shown.some(ratingOf))) return box;
  if (drawn || !isLabelled) return drawn;
  if (buttons.length === 1 && buttons[0]!.clientWidth > box.clientWidth * 0.8) return buttons[0];
  // A value with a button or a link beside it is no field.
  const isClickable = (each: Element): boolean => invitesPointer(getComputedStyle(each));
  if (!shown.some(isClickable) || shown.some((each) => each.matches("label,button,a[href]"))) return undefined;
  return shown.find((each) => isClickable(each) || [...each.children].filter(isVisible).length !== 1);
}

function controlBeside(label: Element): Element | undefined {
  const [named] = referencedElements(label, "for");
  if (named && isVisible(named)) return named;
  const isLabelled = label.matches(LABELS);
  const button = label.closest("button,[role=button]");
  for (const each of selfAndAncestors(button && isLabelButton(button) ? button : label, LABEL_LEVELS)) {
    const parent = flatParent(each);
    const siblings = (parent ? flatChildren(parent) : []).filter(isElement).filter(isVisible);
    const before = siblings[siblings.indexOf(each) - 1];
    // A floating label comes after its field in the markup.
    if (before && meets(before.getBoundingClientRect(), label.getBoundingClientRect()))
      return controlIn(before, isLabelled);
    const after = siblings.slice(siblings.indexOf(each) + 1);
    // Past the element that holds both, the next field is another label's.
    const next = isLabelled && after.length > 1 && after[0]!.matches(HELP) ? after[1] : after[0];
    if (before || next) return next && controlIn(next, isLabelled);
  }
  return undefined;
}

/** The only checkbox or radio button of the row that has this text, or the only one that says that it selects. */
function toggleInRow(text: Element): Element | undefined {
  const isLine = (each: Element): boolean =>
    each.clientHeight < TALLEST_ROW_PX && each.querySelector("[type=checkbox]") !== null;
  const plainRow = selfAndAncestors(text, LABEL_LEVELS).find(isLine);
  const isOneOfMany = plainRow && plainRow.parentElement!.querySelectorAll(":scope>:has([type=checkbox])").length > 2;
  const row = text.closest("tr,[role=row]") ?? (isOneOfMany ? plainRow : undefined);
  const all = [...(row?.querySelectorAll(TOGGLES) ?? [])];
  const [toggle, other] = all.length > 1 ? all.filter(({ ariaLabel }) => /select/i.test(ariaLabel ?? "")) : all;
  if (!toggle || other) return undefined;
  return [toggle, ...((toggle as HTMLInputElement).labels ?? [])].find(isVisible);
}

export function besideLabels(scopes: Element[], isName: (text: string) => boolean, isForToggle: boolean): Set<Element> {
  const cache = new DomCache(true);
  const named = (selector: string): Element[] =>
    scopes
      .flatMap((scope) => cache.queryAll(scope, selector))
      .filter((each) => each.childElementCount < 5 && isName(each.textContent) && isVisible(each));
  const beside = (label: Element): Element | [] => controlBeside(label) ?? ((isForToggle && toggleInRow(label)) || []);
  const labelled = named(LABELS).flatMap(beside);
  if (labelled.length > 0) return new Set(labelled);
  const inRow = (text: Element): Element | [] => (isForToggle && text.closest("a[href]") && toggleInRow(text)) || [];
  return new Set(
    named(":not(:has(>*),:empty)").flatMap((text) => (text.closest(NO_LABELS) ? inRow(text) : beside(text))),
  );
}
