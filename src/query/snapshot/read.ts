// Reads the outline of a document and of all the frames in it.
import { ContextLostError } from "../../cdp/errors.ts";
import { isBlocked } from "../../core/blocked.ts";
import type { Point } from "../../core/shared/geometry.ts";
import { descendants, type OutlineNode, type Placement, wordsOf } from "../../core/shared/outline.ts";
import { textMatcher } from "../../core/text.ts";
import type { Outline, OutlineRequest } from "../../injected/on-demand/snapshot/outline.ts";
import type { World } from "../../tab/world.ts";
import { revealClosedRoots } from "../closed-roots.ts";
import { answer, readFrame, refsOf } from "../on-demand.ts";

const POINTER_EVENT = /^(click|dblclick|contextmenu|(mouse|pointer)(down|up))$/;
/** A framework's root listens for everything, on behalf of what is inside. */
const TYPES_OF_A_ROOT = 25;
const FEW_LISTENING = 200;

/** One tree over all frames. */
export interface PageOutline extends Pick<
  Outline,
  "title" | "nodes" | "hasModal" | "isPdf" | "work" | "collapsedMatches"
> {
  /** The document of each node that is to have a ref. */
  worlds: Map<OutlineNode, World>;
}

/** The backend ids of the nodes that listen for the pointer. Only the browser knows them. */
async function findListening({ frame, progress }: World): Promise<Set<number>> {
  if (!frame.state.main) return new Set();
  // Asked about a document of an isolated world, Chrome soon crashes the page.
  const world = await frame.world(progress, "main");
  // Outside an object group, the listeners come without a handle to each function.
  const { objectId } = await world.callFunction("function(){return document}", [], { objectGroup: undefined });
  const { listeners } = await world.send("DOMDebugger.getEventListeners", {
    objectId: objectId!,
    depth: -1,
    pierce: true,
  });
  world.release(objectId);
  const byNode = [...Map.groupBy(listeners, ({ backendNodeId }) => backendNodeId!)];
  const listening = byNode.filter(
    ([, own]) =>
      own.some(({ type }) => POINTER_EVENT.test(type)) && new Set(own.map(({ type }) => type)).size < TYPES_OF_A_ROOT,
  );
  return new Set(listening.map(([backendNodeId]) => backendNodeId));
}

export async function readDocument(world: World, request: OutlineRequest): Promise<Outline> {
  const [listeners] = await Promise.all([findListening(world), revealClosedRoots(world)]);
  // The listeners of frames in the same process are among them. A node keeps the classes of the document in which our
  // world first meets it, so one that is resolved from here would fail every `instanceof` in its own frame.
  const { frame } = world;
  const hasInnerDocuments = frame.children().some(({ state }) => state.sessionId === frame.state.sessionId);
  const isFew = listeners.size <= FEW_LISTENING && !hasInnerDocuments;
  let listening: number[] | undefined;
  if (isFew) listening = listeners.size > 0 ? await world.callOnNodes("snapshot.identify", listeners) : [];
  const { reply, backendNodeIds } = await world.callForNodes("snapshot.outline", { ...request, listening });
  if (backendNodeIds.length === 0) return reply;
  const { questions, mayListen } = reply;
  listening ??= mayListen.filter((_, index) => listeners.has(backendNodeIds[questions.length + index]!));
  const answers = await answer(world, questions, backendNodeIds);
  return (await world.callForNodes("snapshot.outline", { ...request, listening, answers })).reply;
}

/** A search keeps every frame until it has been read. This drops those that had no match, and what only led to them. */
function withoutEmptyFrames(nodes: OutlineNode[], isMatch: (node: OutlineNode) => boolean): OutlineNode[] {
  return nodes.filter((node) => {
    if (isMatch(node)) return true;
    if (!node.children) return node.role !== "iframe" || node.states?.unreadable;
    return (node.children = withoutEmptyFrames(node.children, isMatch)).length > 0;
  });
}

/** Where a frame's viewport lies in the tab's. */
async function placementOf({ frame, progress }: World): Promise<Placement> {
  if (!frame.parent) return { x: 0, y: 0, scale: 1 };
  const owner = await frame.owner(progress);
  const outer = await placementOf(owner.world);
  const points = await owner.call("pointsFromFrame", [
    { x: 0, y: 0 },
    { x: 1, y: 0 },
  ]);
  if (isBlocked(points)) throw new ContextLostError("The frame was detached");
  const [corner, unit] = points as [Point, Point];
  return {
    x: outer.x + corner.x * outer.scale,
    y: outer.y + corner.y * outer.scale,
    scale: outer.scale * Math.hypot(unit.x - corner.x, unit.y - corner.y),
  };
}

export async function readOutline(world: World, wanted: Partial<OutlineRequest>, boxes = false): Promise<PageOutline> {
  const origin = URL.parse(world.frame.tab.url)?.origin ?? "";
  const placement = boxes ? await placementOf(world) : undefined;
  const request = { interactive: false, onlyInView: false, origin, ...wanted, placement };
  const { nodes, ...facts } = await readDocument(world, request);
  const worlds = new Map<OutlineNode, World>();
  for (const node of descendants(nodes)) if (node.id !== undefined) worlds.set(node, world);
  const frames = [...worlds.keys()].filter(({ role }) => role === "iframe");
  await Promise.all(
    frames.map(async (node) => {
      // A frame that is in the section which `in` names need not have that text itself.
      const named =
        request.named?.kind === "control" && node.rank !== undefined
          ? { ...request.named, within: undefined }
          : request.named;
      const inner = await readFrame(world, node.id!, (frame) =>
        readOutline(frame, { ...request, named, rootId: undefined, scopeIds: undefined, view: node.view }, boxes),
      );
      facts.collapsedMatches.push(...(inner?.collapsedMatches ?? []));
      if (!inner) node.states = { ...node.states, unreadable: true };
      node.children = inner?.nodes.length ? inner.nodes : undefined;
      for (const entry of inner?.worlds ?? []) worlds.set(...entry);
    }),
  );
  if (!request.find || frames.length === 0) return { ...facts, nodes, worlds };
  const test = textMatcher(request.find);
  return { ...facts, nodes: withoutEmptyFrames(nodes, (node) => test(wordsOf(node))), worlds };
}

/** Gives a ref to each of these nodes that needs one. */
export async function assignRefs({ worlds }: PageOutline, nodes: Iterable<OutlineNode>): Promise<void> {
  const wanting = [...nodes].filter((node) => worlds.has(node) && node.ref === undefined);
  for (const [world, own] of Map.groupBy(wanting, (node) => worlds.get(node)!)) {
    const ids = own.map(({ id }) => id!);
    const refs = await refsOf(world, ids);
    own.forEach((node, index) => (node.ref = refs[index]));
  }
}
