// Finds controls by the names under which a snapshot shows them.
import type { NamedStep } from "../core/selectors/locator-steps.ts";
import { BEHIND_MODAL, descendants } from "../core/shared/outline.ts";
import type { Shown } from "../injected/selectors/shown-names.ts";
import type { World } from "../tab/world.ts";
import { readDocument, readOutline } from "./snapshot/read.ts";

export interface FoundControl {
  world: World;
  id: number;
  name?: string;
}

/** All that a step could mean in one document. */
export async function shownIn(world: World, named: NamedStep): Promise<Shown[]> {
  const { nodes } = await readDocument(world, { named, interactive: false, onlyInView: false, origin: "" });
  return nodes.filter(({ role }) => role !== "iframe").map(({ id, name, rank }) => ({ id: id!, name, rank }));
}

/** The best matches in a document and its visible frames, and those that would match but for a modal. */
export async function findControls(
  world: World,
  named: NamedStep,
  scopeIds?: number[],
): Promise<{ reachable: FoundControl[]; covered: FoundControl[] }> {
  const { nodes, worlds } = await readOutline(world, { named, scopeIds });
  const all = [...descendants(nodes)].filter(({ role }) => role !== "iframe");
  const best = all.reduce((least, { rank }) => Math.min(least, rank!), Infinity);
  const found = all
    .filter(({ rank }) => rank === best)
    .map((node) => ({ world: worlds.get(node)!, id: node.id!, name: node.name }));
  return best < BEHIND_MODAL ? { reachable: found, covered: [] } : { reachable: [], covered: found };
}
