// Picks a month, such as "2027-06", in a field that opens the months of a year.
import { clickAction, tryPointer } from "../actions/pointer.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { monthOfDay, showsMonth } from "../core/shared/date-format.ts";
import { quote } from "../core/text.ts";
import type { Overview } from "../injected/on-demand/widgets/calendar.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { clickInCalendar, MonthTurner } from "./calendar-months.ts";
import { setValue, stillThere, type Widget } from "./driver.ts";
import { chooseInDropdown } from "./dropdown.ts";
import { ask, clickOn, closePopup, leavePicker, lookWhenSettled, pollUntilStill, pollWhileBusy } from "./gestures.ts";

/** Gives "plain" for a field that opens no months, but can be typed in. */
export async function fillMonth(
  field: PageElement,
  target: Target,
  month: string,
): Promise<Blocked | "plain" | undefined> {
  const { world } = field;
  const { surfaceIds, isTypable, language } = await ask(field, "beginPicking", true);
  const turner = new MonthTurner(field, monthOfDay(month), async () => null);
  const read = async (): Promise<string | undefined> => {
    const current = await stillThere(field, target);
    return current && (await ask(current, "shownDate"));
  };
  let view: Overview | null = null;
  for (const id of surfaceIds) {
    // A plain field need not be clickable to be filled.
    const click = (): Promise<unknown> => tryPointer(world.element(id), clickAction({}), {}, 0);
    if (view || (isTypable ? isBlocked(await click()) : !(await clickOn(world.element(id))))) continue;
    view = await (isTypable
      ? pollUntilStill(field, turner.readOverview)
      : pollWhileBusy(field, turner.readOverview, Boolean));
  }
  if (isTypable && !view) return "plain";
  if (!view) {
    // The month may be the label of an option.
    await closePopup(field);
    const outcome = await lookWhenSettled(field, () => chooseInDropdown(field, target, [month]));
    return isBlocked(outcome) ? outcome : undefined;
  }
  let isOffered = true;
  const widget: Widget<string> = {
    read,
    async write() {
      const opened = await lookWhenSettled(field, turner.readOverview);
      isOffered = opened !== null && (await turner.pickInOverview(opened));
      if (!isOffered) throw new Error(`${world.progress.title}: its calendar does not offer ${month}`);
      const confirmId = world.canAnswer ? (await lookWhenSettled(field, turner.readOverview))?.confirmId : undefined;
      if (confirmId !== undefined) await clickInCalendar(field, confirmId);
      return undefined;
    },
    leave: () => leavePicker(field, turner.readOverview),
    // The old text need not tell its month, so the error says what is left.
    restore: async () => undefined,
    isSame: (shown, wanted) => (wanted === month ? showsMonth(shown, month, language) : shown === wanted),
    describe: (text) => quote(text),
  };
  return await setValue(field, widget, month).catch((error: unknown) => {
    if (!isTypable || isOffered || world.progress.timedOut) throw error;
    return "plain" as const;
  });
}
