import type { Progress } from "../core/progress.ts";
import type { ListState } from "../injected/on-demand/lists/scan.ts";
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
  const read: ReadItems<R> = async (world, ids, scrollerId) => {
    const main = await world.frame.world(progress, "main");
    const elements = await toPageArray(world, main, ids);
    const before = await world.call("lists.placeItems", ids, scrollerId);
    const results = (await evaluate(main, forEach(fn ?? ((element: HTMLElement) => element.innerText)), [
      elements,
    ])) as R[];
    elements.dispose();
    const list = await world.call("lists.placeItems", ids, scrollerId);
    const placesIn = ({ items }: ListState): string => JSON.stringify(items.map(({ place }) => place));
    // A result belongs to a place only if the list was not redrawn in between.
    list.isWhole &&= before.isWhole && (!before.isAbsolutelyPositioned || placesIn(before) === placesIn(list));
    // A placeholder may have been filled in since its result was read.
    list.items = list.items.map(({ place, placeholder }, at) => {
      const item = before.items[at] ?? list.items[at]!;
      return { ...item, place, placeholder: item.placeholder ?? placeholder };
    });
    return [results, list];
  };
  const scan = new ListScan(progress, target, read, new Collection(options));
  await scanList(scan, more);
  return scan.collection.results;
}
