import { computeName } from "../../aria/accessible-name.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { checkedState, controlOf } from "../../dom/states.ts";
import { attribute, flatContains, selfAndAncestors } from "../../dom/tree.ts";
import { floats, isClippedAway, isVisible, shownElements } from "../../dom/visibility.ts";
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
  const all = boxes.map((each) => cache.queryAll(each, RADIOS)).find(({ length }) => length > 2) ?? [];
  const row = selfAndAncestors(all[0]).find((each) => flatContains(each, all.at(-1)));
  if (!row || /[\p{L}\p{N}]/u.test(drawnText(row))) return null;
  const radios = all.filter((each) => attribute(each, "value") !== "");
  // The values that a form sends may count from 0.
  const numberOf = (radio: Element): unknown =>
    /\d+(\.\d+)?/.exec(computeName(cache, radio, true))?.[0] ?? attribute(radio, "value") ?? radio.ariaPosInSet;
  const values = radios.map((each) => Number(numberOf(each) ?? NaN));
  if (new Set(values).size < values.length || values.some(Number.isNaN)) return null;
  const stars = radios.map((radio, at) => {
    const clipped = selfAndAncestors(radio, 2).toArray().findLast(isClippedAway);
    const label = cache.labels(radio).find(isVisible);
    // A transparent radio button may lie over its label.
    const isOnTop = label && isVisible(radio) && !clipped && floats(radio) && radio.clientWidth * 2 > label.clientWidth;
    const face = isOnTop ? radio : (label ?? clipped?.parentElement ?? radio);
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
