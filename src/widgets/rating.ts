// A row of stars that only shows its value by their looks.
import type { Blocked } from "../core/blocked.ts";
import { showWanted, type Wanted } from "../core/shared/option-matching.ts";
import { plural } from "../core/text.ts";
import type { PageElement } from "../tab/world.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, clickOn, lookWhenSettled, pointAway } from "./gestures.ts";

export async function setRating(row: PageElement, wanted: Wanted, count: number): Promise<Blocked | undefined> {
  const { world } = row;
  const goal = Number(wanted);
  if (!Number.isInteger(goal) || goal < 1 || goal > count)
    throw new Error(`${world.progress.title}: it takes a whole number from 1 to ${count}, not ${showWanted(wanted)}`);
  // Stars also light up under the pointer.
  const read = async (): Promise<number | undefined> => {
    await pointAway(row);
    return (await lookWhenSettled(row, () => ask(row, "readRating")))?.value;
  };
  const widget: Widget<number> = {
    read,
    async write(value) {
      const id = (await ask(row, "readRating"))?.starIds[value - 1];
      // A second click may take the rating away.
      if (id !== undefined && (await read()) !== value) await clickOn(world.element(id));
      return undefined;
    },
    isSame: (shown, value) => shown === value,
    describe: (value) => plural(value, "star"),
  };
  return await setValue(row, widget, goal);
}
