// What the keeper holds of a snapshot or a look, for the next to be compared with.
import { membersOf, type OutlineNode } from "../../core/shared/outline.ts";
import type { World } from "../../tab/world.ts";
import { formatNode, type Line } from "./format.ts";
import type { PageOutline } from "./read.ts";

/** What a later diff compares with: all that was read, whether or not it was shown. */
export interface Remembered {
  document: string;
  lines: [depth: number, written: string, element: string, classes?: string][];
}

/** The key under which a page's last snapshot without options is stored. */
export const PLAIN_SNAPSHOT = "[null,false,false,null,false]";

export function remember(world: World, { worlds }: PageOutline, lines: Line[]): Remembered {
  const elementOf = (node: OutlineNode): string[] =>
    node.id === undefined ? [] : [`${worlds.get(node)!.context.uniqueId.slice(-6)} ${node.formerId ?? node.id}`];
  // The classes of a line's parts are told apart by the part's name.
  const classesOf = ({ classes = "", name = "" }: OutlineNode): string =>
    classes.replace(/\S+/g, (each) => `${name.replace(/\s/g, "_").slice(0, 20)}:${each}`);
  return {
    document: world.context.uniqueId,
    lines: lines.map(({ node, depth }) => [
      depth,
      formatNode(node, true),
      membersOf(node).flatMap(elementOf).join(),
      [node.classes ?? "", ...(node.parts ?? []).map(classesOf)].join(" ").trim(),
    ]),
  };
}

/** Gives what was stored under the key, and stores `value` in its place if there is one. */
export async function swapStored<T>(
  { frame: { tab }, progress }: World,
  key: string,
  value?: T,
): Promise<T | undefined> {
  const text = value && JSON.stringify(value);
  const { previous } = await progress.race(
    tab.connection.send("Ego.swapSnapshot", { tabId: tab.id, key, text, wantPrevious: true }),
  );
  return previous === undefined ? undefined : (JSON.parse(previous) as T);
}

export function store({ frame: { tab } }: World, key: string, value: object): void {
  tab.connection.post("Ego.swapSnapshot", { tabId: tab.id, key, text: JSON.stringify(value), wantPrevious: false });
}
