import type { Progress } from "../core/progress.ts";
import type { Target } from "../query/resolve.ts";
import { evaluate, sourceOf, toPageArray } from "../tab/evaluate.ts";
import { Collection, type CollectOptions } from "./collection.ts";
import { type More, scanList } from "./pager.ts";
import { ListScan, type ReadItems } from "./scan.ts";

/** A page function that applies `fn` to each element of an array. Only its source is used. */
function forEach(fn: unknown): () => void {
  const source = `(all) => Promise.all(all.map((element) => ${sourceOf(fn, "collect")}(element)))`;
  return Object.assign(() => {}, { toString: () => source });
}

export async function collect<R>(
  progress: Progress,
  target: Target,
  fn: unknown,
  options: CollectOptions<R>,
  more?: More,
): Promise<R[]> {
  const read: ReadItems<R> = async (world, ids, scanId) => {
    const main = await world.frame.world(progress, "main");
    const elements = await toPageArray(world, main, ids);
    const before = await world.call("lists.placeItems", scanId, ids);
    const results = (await evaluate(main, forEach(fn ?? ((element: HTMLElement) => element.innerText)), [
      elements,
    ])) as R[];
    elements.dispose();
    return { ids, results, before };
  };
  using scan = new ListScan(progress, target, read, new Collection(options));
  await scanList(scan, more);
  return scan.collection.results;
}
