// What lies around a field, for closing its pop-up without harm to the rest of its form.
import type { Point } from "../../../core/shared/geometry.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { invitesPointer } from "../../dom/states.ts";
import { flatContains, flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { elementAt, isVisible } from "../../dom/visibility.ts";
import { fieldsIn } from "../../input/fields.ts";
import { boxOf } from "../popups.ts";

const FORM_LEVELS = 10;
const GAP_PX = 3;
const TAKES_CLICKS = "a,button,label,summary,tr,li,[role=row],[role=button],[role=option],[onclick],[draggable=true]";

/** The nearest element that holds other fields too. */
export function formAround(id: number): number | null {
  const box = boxOf(elementOf(id));
  const holdsOthers = (each: Element): boolean => fieldsIn(each).some((field) => !flatContains(box, field));
  const form = selfAndAncestors(flatParent(box), FORM_LEVELS).find(holdsOthers);
  return form && isVisible(form) ? idOf(form) : null;
}

/** A point just outside the field at which there is only the background of its own form. */
export function blankSpotBeside(id: number): { id: number; position: Point } | null {
  const box = boxOf(elementOf(id));
  const formId = formAround(id);
  if (formId === null || box.parentElement?.closest(TAKES_CLICKS)) return null;
  const { left, right, top, bottom } = box.getBoundingClientRect();
  const points = [
    { x: right - GAP_PX, y: top - GAP_PX },
    { x: right + GAP_PX, y: (top + bottom) / 2 },
    { x: left - GAP_PX, y: (top + bottom) / 2 },
  ];
  for (const { x, y } of points) {
    const hit = elementAt(x, y);
    const isInForm = hit && flatContains(hit, box) && flatContains(elementOf(formId), hit);
    if (!isInForm || invitesPointer(getComputedStyle(hit))) continue;
    const own = hit.getBoundingClientRect();
    return { id: idOf(hit), position: { x: x - own.left - hit.clientLeft, y: y - own.top - hit.clientTop } };
  }
  return null;
}
