import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { shownElements } from "../../dom/visibility.ts";
import { ratingOf } from "../rating.ts";

/** Null unless the element is a row of stars, or the box around one, and has no real control to say its value. */
export function readRating(id: number): { value: number; starIds: number[] } | null {
  const box = elementOf(id);
  if (/\p{L}/u.test(box.textContent) || new DomCache(true).queryAll(box, "input:not([type=hidden])").length > 0)
    return null;
  const row = [box.parentElement ?? box, ...shownElements(box)].find(
    (each) => each.childElementCount > 2 && ratingOf(each),
  );
  return row ? { value: parseFloat(ratingOf(row)!), starIds: [...row.children].map(idOf) } : null;
}
