// Several choices in one group of toggles. Each click is verified alone, but a later one may undo an earlier.
import { quote } from "../core/text.ts";
import type { GroupControl } from "../injected/on-demand/widgets/group.ts";
import type { PageElement } from "../tab/world.ts";
import { ask } from "./gestures.ts";
import { setChecked } from "./toggle.ts";

/** A toggle's label may change with its state, and its element when it is drawn anew. */
function isAmong(chosen: GroupControl[], { id, name, labels }: GroupControl): boolean {
  return chosen.some((each) => each.id === id || (each.name === name && each.labels[0] === labels[0]));
}

async function readToggles(group: PageElement): Promise<GroupControl[]> {
  return ((await ask(group, "readGroup")) ?? []).filter(({ kind }) => kind === "toggle");
}

export async function confirmStillChecked(group: PageElement, chosen: GroupControl[]): Promise<void> {
  const lost = (await readToggles(group)).filter((each) => !each.isChecked && isAmong(chosen, each));
  if (lost.length === 0) return;
  const labels = lost.map((each) => quote(each.labels[0]!)).join(", ");
  throw new Error(`${group.world.progress.title}: the page did not keep ${labels} beside the other choices`);
}

/** Unchecks all but the toggles that had these labels `before`. */
export async function keepOnly(group: PageElement, before: GroupControl[], labels: string[]): Promise<void> {
  const { frame, world } = group;
  const chosen = before.filter((each) => labels.includes(each.labels[0]!));
  const isOther = (each: GroupControl): unknown =>
    each.isChecked && !isAmong(chosen, each) && !labels.includes(each.labels[0]!);
  const others = (await readToggles(group)).filter(isOther);
  for (const { id } of others) await setChecked(world.progress, { frame, steps: [{ kind: "element", id }] }, false, {});
  if (others.length > 0) await confirmStillChecked(group, chosen);
}
