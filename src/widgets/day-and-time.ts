// Sets a field for both a day and a time. Once the day is picked, the field shows the format that it takes.
import type { Blocked } from "../core/blocked.ts";
import { isError } from "../core/errors.ts";
import { ISO_DAY_AND_TIME, SHOWN_TIME } from "../core/shared/date-format.ts";
import { keepsText } from "../core/shared/same-text.ts";
import { quote } from "../core/text.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { fillDate } from "./calendar.ts";
import { ask } from "./gestures.ts";
import { fillTime } from "./time.ts";

export async function fillDayAndTime(
  field: PageElement,
  target: Target,
  text: string,
): Promise<Blocked | "plain" | undefined> {
  const [, day, time] = ISO_DAY_AND_TIME.exec(text)! as string[];
  const outcome = await fillDate(field, target, day!);
  if (outcome === "plain") return await fillTime(field, target, text);
  if (outcome || !field.world.canAnswer) return outcome;
  const shown = await ask(field, "shownDate");
  if (!SHOWN_TIME.test(shown))
    throw new Error(`${field.world.progress.title}: it has no time. The day is set, and it shows ${quote(shown)}.`);
  if (keepsText(shown, text)) return undefined;
  return await fillTime(field, target, `${day} ${time}`, true).catch((error: unknown) => {
    if (isError(error)) error.message = `${error.message.replace("Its value is", "Its time is")}\nThe day is set.`;
    throw error;
  });
}
