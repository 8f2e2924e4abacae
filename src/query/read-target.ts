import type { Progress } from "../core/progress.ts";
import { waitForParser } from "../tab/navigation.ts";
import type { World } from "../tab/world.ts";
import { type Target, withElement } from "./resolve.ts";

/** Reads a locator's one element, or else the document. It starts again if the page navigates meanwhile. */
export async function readTarget<T>(
  progress: Progress,
  target: Target,
  read: (world: World, rootId?: number) => Promise<T>,
): Promise<T> {
  if (target.steps.length > 0 || target.root)
    return await withElement(progress, target, ({ world, id }) => read(world, id));
  return await target.frame.inWorld(progress, "isolated", async (world) => {
    await waitForParser(progress, target.frame, true);
    return await read(world);
  });
}
