// A row of stars, which are radio buttons or show the value only by their looks.
import type { Blocked } from "../core/blocked.ts";
import { showWanted, textIn, type Wanted } from "../core/shared/option-matching.ts";
import { plural } from "../core/text.ts";
import type { Rating } from "../injected/on-demand/widgets/rating.ts";
import type { PageElement } from "../tab/world.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, clickOn, lookWhenSettled, pointAway, pointTo } from "./gestures.ts";

export async function setRating(row: PageElement, wanted: Wanted[], { stars }: Rating): Promise<Blocked | undefined> {
  const { world } = row;
  const values = stars.map(({ value }) => value);
  // "4 stars" may be the name of a radio button.
  const goal = wanted.length === 1 ? parseFloat(textIn(wanted[0]!)) : NaN;
  if (!values.includes(goal)) {
    const given = wanted.map(showWanted).join(", ") || "nothing";
    throw new Error(`${world.progress.title}: it takes one of ${values.join(", ")}, not ${given}`);
  }
  // Stars also light up under the pointer.
  const read = async (): Promise<number | undefined> => {
    await pointAway(row);
    return (await lookWhenSettled(row, () => ask(row, "readRating")))?.value;
  };
  const widget: Widget<number> = {
    read,
    async write(value) {
      const id = (await ask(row, "readRating"))?.stars.find((each) => each.value === value)?.id;
      // A second click may take the rating away.
      if (id === undefined || (await read()) === value) return undefined;
      // The click may take the value that the stars show under the pointer.
      await pointTo(world.element(id));
      await world.call("nextFrame");
      await clickOn(world.element(id));
      return undefined;
    },
    isSame: (shown, value) => shown === value,
    describe: (value) => plural(value, "star"),
  };
  return await setValue(row, widget, goal);
}
