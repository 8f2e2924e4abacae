// Runs a locator's steps within one document.
import type { Step } from "../core/selectors/locator-steps.ts";
import type { QueryRequest, QueryResult } from "../injected/selectors/query.ts";
import type { World } from "../tab/world.ts";
import { readAxNodes } from "./accessibility-tree.ts";
import { revealClosedRoots } from "./closed-roots.ts";

export interface Matches extends QueryResult {
  world: World;
  /** They were found by `control`. */
  isControl?: boolean;
  /** They all have the very name that was given. */
  areNamesakes?: boolean;
}

export async function ask(world: World, request: QueryRequest): Promise<Matches> {
  const { reply, backendNodeIds } = await world.callForNodes("find", request);
  if ("token" in reply)
    return await ask(world, { ...request, answer: { ...reply, facts: await readAxNodes(world, backendNodeIds) } });
  if (!reply.toLookUp) return { ...reply, world };
  const { shownIn } = await import("./names.ts");
  const shown = [...(request.shown ?? [])];
  for (const step of reply.toLookUp) shown.push([step, await shownIn(world, step)]);
  return await ask(world, { ...request, shown, answer: undefined });
}

export async function queryDocument(
  world: World,
  steps: Step[],
  want: QueryRequest["want"],
  extras?: Pick<QueryRequest, "first" | "describes">,
): Promise<Matches> {
  const open = await ask(world, { steps, want, ...extras, seesClosedRoots: false });
  const mayBeInClosedRoot = open.count === 0 && open.roleFoundNothing && (await revealClosedRoots(world));
  return mayBeInClosedRoot ? await ask(world, { steps, want, ...extras, seesClosedRoots: true }) : open;
}
