// The last resort in finding a control: whatever stands after a label, though the markup gives it another name or none.
import { meets } from "../../../core/shared/geometry.ts";
import { normalize } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { invitesPointer } from "../../dom/states.ts";
import { flatChildren, flatParent, isElement, referencedElements, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible, shownElements } from "../../dom/visibility.ts";
import { FIELDS } from "./text-runs.ts";

const LABELS = "label,legend,[class*=label i]:not(:has(label,[class*=label i]))";
const LABEL_LEVELS = 4;

/** The one field in a box, or else the outermost part of it that is more than a wrapper. */
function controlIn(box: Element): Element | undefined {
  const shown = shownElements(box);
  const fields = shown.filter((each) => each.matches(FIELDS));
  if (
    fields.some(
      (each) => each.matches(":not([type=radio],[type=checkbox])") && (each as HTMLInputElement).labels?.length,
    )
  )
    return undefined;
  if (fields.length > 0) return fields.length === 1 ? fields[0] : box;
  // A value with a button or a link beside it is no field.
  const isClickable = (each: Element): boolean => invitesPointer(getComputedStyle(each));
  if (!shown.some(isClickable) || shown.some((each) => each.matches("label,button,a[href]"))) return undefined;
  return shown.find((each) => isClickable(each) || [...each.children].filter(isVisible).length !== 1);
}

function controlBeside(label: Element): Element | undefined {
  const [named] = referencedElements(label, "for");
  if (named && isVisible(named)) return named;
  for (const each of selfAndAncestors(label, LABEL_LEVELS)) {
    const parent = flatParent(each);
    const siblings = (parent ? flatChildren(parent) : []).filter(isElement).filter(isVisible);
    const before = siblings[siblings.indexOf(each) - 1];
    // A floating label comes after its field in the markup.
    if (before && meets(before.getBoundingClientRect(), label.getBoundingClientRect())) return controlIn(before);
    const after = siblings.slice(siblings.indexOf(each) + 1);
    // Past the element that holds both, the next field is another label's.
    if (before || after.length > 0) return after[0] && controlIn(after[0]);
  }
  return undefined;
}

export function besideLabels(scopes: Element[], isName: (text: string) => boolean): Set<Element> {
  const labels = scopes
    .flatMap((scope) => new DomCache(true).queryAll(scope, LABELS))
    .filter((each) => each.childElementCount < 5 && isName(normalize(each.textContent)) && isVisible(each));
  return new Set(labels.flatMap((label) => controlBeside(label) ?? []));
}
