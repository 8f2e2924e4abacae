import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { checkedState, controlOf } from "../../dom/states.ts";
import { attribute, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible, shownElements } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { ratingOf, starsOf } from "../rating.ts";

export interface Rating {
  value: number;
  /** What to click for each value. */
  stars: { value: number; id: number }[];
}

const RADIOS = "input[type=radio],[role=radio]";

/** Radio buttons that are drawn without words, and have numbers for their values. */
function readRadios(element: Element, cache: DomCache): Rating | null {
  const boxes = selfAndAncestors(element, element.matches(RADIOS) ? 5 : 1);
  const box = boxes.find((each) => cache.queryAll(each, RADIOS).length > 2);
  if (!box || /[\p{L}\p{N}]/u.test(drawnText(box))) return null;
  const radios = cache.queryAll(box, RADIOS).filter((each) => attribute(each, "value") !== "");
  const values = radios.map((each) => Number(attribute(each, "value") ?? each.ariaPosInSet ?? NaN));
  if (values.some(Number.isNaN)) return null;
  const stars = radios.map((radio, at) => {
    const face = [...cache.labels(radio), radio].find(isVisible) ?? radio;
    return { value: values[at]!, id: idOf(face) };
  });
  // Some mark all up to the value as checked.
  const checked = values.filter((_, at) => checkedState(radios[at]!) === true);
  return { value: Math.max(0, ...checked), stars: stars.filter(({ value }) => value > 0) };
}

/** Null unless the element is a row of stars, or the box around one, and no slider or field says its value. */
export function readRating(id: number): Rating | null {
  const box = elementOf(id);
  const cache = new DomCache(true);
  const radios = readRadios(controlOf(box), cache);
  if (radios) return radios;
  if (/\p{L}/u.test(box.textContent) || cache.queryAll(box, "input:not([type=hidden])").length > 0) return null;
  if (box.matches("[role=slider][aria-valuenow][tabindex='0']")) return null;
  const row = [box.parentElement ?? box, ...shownElements(box)].find(
    (each) => each.childElementCount > 2 && ratingOf(each),
  );
  if (!row) return null;
  return {
    value: parseFloat(ratingOf(row)!),
    stars: starsOf(row).map((each, at) => ({ value: at + 1, id: idOf(each) })),
  };
}
