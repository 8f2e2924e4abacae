// Sets a time in a picker: from its list, by typing, or part by part in its pop-up.
import { clickAction, tryPointer } from "../actions/pointer.ts";
import type { Blocked } from "../core/blocked.ts";
import { keepsText } from "../core/shared/same-text.ts";
import { quote } from "../core/text.ts";
import type { OptionList } from "../injected/on-demand/widgets/option-popup.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { clickInCalendar } from "./calendar-months.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, clickOn, leavePicker, lookWhenSettled, pressEnter, retype } from "./gestures.ts";
import { partsOfTime } from "./segments.ts";
import { textWidget } from "./text.ts";

const PERIOD = /^[ap]\.?m\.?$/i;

function readPopup(field: PageElement): Promise<OptionList> {
  return lookWhenSettled(field, () => ask(field, "readOptions"));
}

function isOpen({ options, inputIds }: OptionList): boolean {
  return options.length > 1 || inputIds.length > 1;
}

/** The pop-up of a field that takes no typing has an input or a column for each part. */
async function pickParts(field: PageElement, time: string): Promise<undefined> {
  const { world } = field;
  const { options, inputIds } = await readPopup(field);
  const hasPeriod = /m$/i.test(time) || options.some(({ label }) => PERIOD.test(label));
  const { hour, minute, second, period } = partsOfTime(time, hasPeriod);
  for (const [index, part] of [hour, minute, second].entries()) {
    if (inputIds.length > 1) {
      if (part && index < inputIds.length) await retype(world.element(inputIds[index]!), part);
      continue;
    }
    const numbers = (await readPopup(field)).options.filter(({ label }) => /^\d\d?$/.test(label));
    const column = [...Map.groupBy(numbers, ({ left }) => left).values()].filter(({ length }) => length > 1)[index];
    const option = column?.find(({ label }) => Number(label) === Number(part));
    if (!option && index < 2)
      throw new Error(`${world.progress.title}: it cannot be typed in, and does not offer ${time}`);
    if (option) await clickInCalendar(field, option.id);
  }
  const periods = hasPeriod ? (await readPopup(field)).options.filter(({ label }) => PERIOD.test(label)) : [];
  const own = periods.find(({ label }) => label[0]!.toLowerCase() === period);
  if (own) await clickInCalendar(field, own.id);
}

/** A field that shows a time with AM or PM may go on showing one of 24 hours that it has not understood. */
function inClockOf(shown: string, time: string): string {
  const [, hour, rest] = /^([01]?\d|2[0-3])((?::\d\d){1,2})$/.exec(time) ?? [];
  const [, zero, gap, letter] = /^(0?)\d+(?::\d\d)+(\s?)([ap])m$/i.exec(shown) ?? [];
  if (!hour || !letter) return time;
  const period = Number(hour) < 12 ? "am" : "pm";
  const digits = String(Number(hour) % 12 || 12).padStart(zero ? 2 : 1, "0");
  return `${digits}${rest}${gap}${/[AP]/.test(letter) ? period.toUpperCase() : period}`;
}

/** Picks the time if it is listed. A picker may take typing only once it is open, and then only with its OK or Enter. */
export async function fillTime(
  field: PageElement,
  target: Target,
  text: string,
  leaves?: boolean,
): Promise<Blocked | undefined> {
  const typing = textWidget(field, target, { force: true });
  const open = (): Promise<unknown> => tryPointer(field, clickAction({}), {}, 0);
  const isTypable = (await field.call("attribute", "readonly")) === null;
  const enter = (time: string): Promise<Blocked | undefined> =>
    isTypable ? typing.write(time) : pickParts(field, time);
  const isInvalid = async (): Promise<boolean> => (await field.call("attribute", "aria-invalid")) === "true";
  const wasInvalid = await isInvalid();
  const widget: Widget<string> = {
    ...typing,
    // A picker may go on showing a text that is no time to it.
    read: async () => (!wasInvalid && (await isInvalid()) ? "" : await typing.read()),
    async write(time) {
      await ask(field, "beginChoosing", true);
      await open();
      const listed = (await readPopup(field)).options.find(
        ({ label }) => /^\d+:/.test(label) && keepsText(label, time, label),
      );
      const obstacle = listed && (await clickOn(field.world.element(listed.id))) ? undefined : await enter(time);
      if (obstacle || !field.world.canAnswer) return obstacle;
      const popup = await readPopup(field);
      const isExpanded = isOpen(popup) || (await field.call("attribute", "aria-expanded")) === "true";
      if (popup.confirmId) await clickInCalendar(field, popup.confirmId);
      else if (isExpanded && !listed && isTypable) await pressEnter(field);
      return undefined;
    },
    leave: () => leavePicker(field, async () => isOpen(await ask(field, "readOptions"))),
    explain: (shown, time) =>
      `the page did not keep ${quote(time)}: it ${shown ? `showed ${quote(shown)}` : "took it for no time"}`,
  };
  const shown = (await typing.read()) ?? "";
  // An empty field does not tell its clock.
  const inOtherClock = (error: unknown): Promise<Blocked | undefined> => {
    const other = inClockOf("1:00 AM", text);
    if (shown || other === text || field.world.progress.timedOut) throw error;
    return setValue(field, widget, other);
  };
  const obstacle = await setValue(field, widget, inClockOf(shown, text)).catch(inOtherClock);
  // The script may be about to pick from its suggestions.
  if (!leaves && field.world.canAnswer && (await field.call("attribute", "aria-autocomplete")) === "list") await open();
  return obstacle;
}
