// Picks the element that an action of a task's page is meant for.
import { DomCache } from "../dom/cache.ts";
import { elementOf, idOf } from "../dom/registry.ts";
import { controlOf, isDisabled, isInert } from "../dom/states.ts";
import { flatContains, preview, rootOf, selfAndAncestors } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { pointsOn } from "../input/click-points.ts";
import { listFields } from "../input/fields.ts";

const CONTROLS =
  "a[href],button,summary,[tabindex]:is([role=button],[role=link],[role=tab],[role=option],[role^=menuitem],[role=treeitem],[role=checkbox],[role=radio],[role=switch])";
const KEEPS_FOCUS = `${CONTROLS},input,select,textarea,iframe,:read-write,[tabindex]:is([role],:not([tabindex='-1'])),html,body`;
const FIELDS =
  "input:not([type=button],[type=submit],[type=reset]),select,textarea,[contenteditable]:read-write,[role=combobox][tabindex]";

function isHit(element: Element): boolean {
  return pointsOn(element).some(({ x, y }) => {
    const hit = rootOf(element).elementFromPoint(x, y);
    return hit && (flatContains(element, hit) || controlOf(hit) === controlOf(element));
  });
}

/** One that is only out of view, or under a sticky bar, is not covered. The page is left as it was scrolled. */
function isCovered(element: Element): boolean {
  if (isHit(element)) return false;
  const positions = [...selfAndAncestors(element)].map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const isStillCovered = !isHit(element);
  for (const { box, left, top } of positions) box.scrollTo({ left, top, behavior: "instant" });
  return isStillCovered;
}

/** The indexes of the first two that are neither disabled nor covered. */
export function firstUsable(ids: number[]): number[] {
  const isUsable = (element: Element): boolean =>
    !isDisabled(controlOf(element)) && !isInert(element) && !isCovered(element);
  return ids
    .keys()
    .filter((index) => isUsable(elementOf(ids[index]!)))
    .take(2)
    .toArray();
}

/** For a wrapper: the one field in it, or else the control around it. With `refusesSeveral`, several fields are an error. */
export function focusStandIn(id: number, refusesSeveral: boolean): number | null {
  const element = elementOf(id);
  if (element.matches(KEEPS_FOCUS)) return null;
  const fields = new DomCache(true).queryAll(element, FIELDS).filter((each) => isVisible(each) && !isDisabled(each));
  if (fields.length > 1 && refusesSeveral && !element.hasAttribute("tabindex"))
    throw new Error(`${preview(element)} takes no focus, and holds several fields. Name one of ${listFields(fields)}`);
  const control = controlOf(element);
  const around = control === element ? selfAndAncestors(element).find((each) => each.matches(CONTROLS)) : control;
  const standIn = fields.length === 1 ? fields[0] : around;
  return standIn ? idOf(standIn) : null;
}
