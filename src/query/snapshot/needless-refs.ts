// Finds the controls that need no ref, since `control` reaches them by their names.
import { ITEM, type OutlineNode } from "../../core/shared/outline.ts";
import { isField, membersIn, namesIn } from "./fold.ts";
import { blocksOf, type Line } from "./format.ts";

const FEWEST_REPEATED = 3;

/** The named controls of these lines that have no namesake among them. */
function uniqueIn(lines: Line[]): OutlineNode[] {
  const named = membersIn(lines).filter(({ id, name }) => id !== undefined && name);
  const namesakes = Map.groupBy(named, ({ name }) => name!.toLowerCase().replace(/[\s:：*]/g, ""));
  return [...namesakes.values()].flatMap((same) => (same.length === 1 ? same : []));
}

/** The controls that a row or a card repeats from one above it, if it has a text of its own to give as `in`. */
function repeatedInRows(lines: Line[]): OutlineNode[] {
  const above = new Set<string>();
  return blocksOf(lines).flatMap((block) => {
    const { role, parts = [] } = block[0]!.node;
    // Each cell of a grid of plain elements may take clicks, and is known by its text.
    const cells = parts.filter((part) => part.role === "clickable" && part.name && !part.states);
    if (cells.length >= FEWEST_REPEATED) return uniqueIn(block).filter((node) => cells.includes(node));
    if (!ITEM.test(role)) return repeatedInRows(block.slice(1));
    const names = namesIn(block);
    const repeated = uniqueIn(block).filter((node) => !isField(node) && above.has(node.name!));
    const hasOwnText = names.some((name) => !above.has(name));
    for (const name of names) above.add(name);
    return hasOwnText && repeated.length >= FEWEST_REPEATED ? repeated : repeatedInRows(block.slice(1));
  });
}

export function findNeedlessRefs(page: Line[]): OutlineNode[] {
  return [...uniqueIn(page), ...repeatedInRows(page)];
}
