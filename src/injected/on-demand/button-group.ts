// Finds a row of plain buttons that stands for radio buttons, as a segmented control does.
import { invitesPointer } from "../dom/states.ts";
import { isVisible } from "../dom/visibility.ts";
import { isSelectedByClass } from "./unlabelled-hints.ts";

/** A click on one of these would do more than choose. */
const NO_CHOICES =
  "a[href]:not([href='#']),form button:not([type=button]),input,select,[aria-haspopup],[role=option],[role=combobox]";
const LONGEST_LABEL = 40;

/** Empty unless they are all that the box holds, and one is marked, so that a choice can be read back. */
export function choiceButtons(box: Element): Element[] {
  const children = [...box.children].filter((each) => each.textContent.trim() !== "" && isVisible(each));
  if (children.length === 1) return choiceButtons(children[0]!);
  const isButton = (each: Element): boolean =>
    each.localName === children[0]!.localName &&
    each.textContent.trim().length <= LONGEST_LABEL &&
    (each.localName === "button" || invitesPointer(getComputedStyle(each)));
  const isRow = children.every(isButton) && !box.querySelector(NO_CHOICES);
  return isRow && children.some(isSelectedByClass) ? children : [];
}
