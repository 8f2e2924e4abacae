import { elementOf, idOf } from "../../dom/registry.ts";
import { isVisible } from "../../dom/visibility.ts";
import { rowOfBoxes } from "../../input/fields.ts";

/** Empty if the page has taken them away, as it does with a code that is complete. */
export function readBoxes(firstId: number): { id: number; value: string }[] {
  const first = elementOf(firstId);
  return isVisible(first) ? rowOfBoxes(first).map((box) => ({ id: idOf(box), value: box.value })) : [];
}
