import type { World } from "../tab/world.ts";

/** Shows our in-page code the closed shadow roots of its document, and says whether there are any. */
export async function revealClosedRoots(world: World): Promise<boolean> {
  const { reply, backendNodeIds } = await world.callForNodes("planClosedRootScan");
  const [backendNodeId] = backendNodeIds;
  if (backendNodeId === undefined) return reply.hasClosedRoots;
  // Most pages have none, and this is the cheapest way to find that out.
  const { outerHTML } = await world.send("DOM.getOuterHTML", { backendNodeId, includeShadowDOM: true });
  if (!outerHTML.includes('shadowrootmode="closed"')) return false;

  const { documents, strings } = await world.send("DOMSnapshot.captureSnapshot", { computedStyles: [] });
  const { nodes } = documents.find(({ frameId }) => strings[frameId] === world.frame.id) ?? {};
  const { index = [], value = [] } = nodes?.shadowRootType ?? {};
  const inClosedRoots = index.filter((_, position) => strings[value[position]!] === "closed");
  // One child of each parent is enough to reach every root.
  const byParent = new Map(inClosedRoots.map((node) => [nodes!.parentIndex![node], nodes!.backendNodeId![node]!]));
  await world.callOnNodes("addClosedRoots", byParent.values());
  return true;
}
