// Sets a time in a picker: from its list, by typing, or part by part in its pop-up.
import { changeInPage } from "../actions/forms.ts";
import { clickAction, tryPointer } from "../actions/pointer.ts";
import type { Blocked } from "../core/blocked.ts";
import { ISO_DAY_AND_TIME, SHOWN_TIME, showsDays } from "../core/shared/date-format.ts";
import { keepsText } from "../core/shared/same-text.ts";
import { quote } from "../core/text.ts";
import type { OptionList } from "../injected/on-demand/widgets/option-popup.ts";
import type { ListOption } from "../injected/on-demand/widgets/options.ts";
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

/** In a calendar's column, the numbers are a week apart. */
function isColumnOfTime(column: ListOption[]): boolean {
  return column.length > 1 && !column.some(({ label }, at) => Number(label) - Number(column[at - 1]?.label) === 7);
}

async function setPart(input: PageElement, part: string): Promise<unknown> {
  if ((await input.call("takesTyping")) === true) return await retype(input, part);
  const pattern = { source: `^0?${Number(part)}$`, flags: "" };
  return await changeInPage(input, () => input.call("selectOptions", [{ pattern }], true));
}

/** The pop-up of a field that takes no typing has an input, a select or a column for each part. */
async function pickParts(field: PageElement, time: string): Promise<undefined> {
  const { world } = field;
  const { options, inputIds } = await readPopup(field);
  const hasHours = inputIds.length > 1 && (await ask(world.element(inputIds[0]!), "greatestNumber")) > 12;
  const hasPeriod = (/m$/i.test(time) && !hasHours) || options.some(({ label }) => PERIOD.test(label));
  const { hour, minute, second, period } = partsOfTime(time, hasPeriod);
  for (const [index, part] of [hour, minute, second].entries()) {
    if (inputIds.length > 1) {
      if (part && index < inputIds.length) await setPart(world.element(inputIds[index]!), part);
      continue;
    }
    const numbers = (await readPopup(field)).options.filter(({ label }) => /^\d\d?$/.test(label));
    const column = [...Map.groupBy(numbers, ({ left }) => left).values()].filter(isColumnOfTime)[index];
    const option = column?.find(({ label }) => Number(label) === Number(part));
    if (!option && index < 2)
      throw new Error(`${world.progress.title}: it did not take typing, and its pop-up does not offer ${time}`);
    if (option) await clickInCalendar(field, option.id);
  }
  const periods = hasPeriod ? (await readPopup(field)).options.filter(({ label }) => PERIOD.test(label)) : [];
  const own = periods.find(({ label }) => label[0]!.toLowerCase() === period);
  if (own) await clickInCalendar(field, own.id);
}

/** Writes a time as the field shows its own. It may go on showing one in another clock that it has not understood. */
function inFormatOf(shown: string, text: string): string {
  const [, day, hour, minute, second] = /^(\d{4}-\d\d-\d\d[T ])?([01]?\d|2[0-3])(:\d\d)(:\d\d)?$/.exec(text) ?? [];
  const [old, zero, hasSeconds, gap, letter] = /(0?)\d\d?:\d\d(:\d\d)?(?:(\s?)([ap])m\b)?/i.exec(shown) ?? [];
  if (!hour || !old) return text.replace("T", " ");
  const rest = minute! + (second ?? (hasSeconds ? ":00" : ""));
  const period = Number(hour) < 12 ? "am" : "pm";
  // An hour of two digits does not tell whether one is padded, but a day may.
  const pads = zero || (/^1\d/.test(old) && /(^|\D)0\d/.test(shown.replace(old, "")));
  const ofTwelve = String(Number(hour) % 12 || 12).padStart(pads ? 2 : 1, "0");
  const time = letter ? ofTwelve + rest + gap! + (/[AP]/.test(letter) ? period.toUpperCase() : period) : hour + rest;
  if (!day) return time;
  return showsDays(shown.replace(old, " "), [day.slice(0, -1)]) ? shown.replace(old, time) : text.replace("T", " ");
}

/**
 * Picks the time if it is listed. A picker may take typing only once it is open, and then only with its OK or Enter.
 * A day before the time is typed with it, and never picked.
 */
export async function fillTime(
  field: PageElement,
  target: Target,
  text: string,
  leaves?: boolean,
): Promise<Blocked | undefined> {
  const typing = textWidget(field, target, { force: true });
  const open = (): Promise<unknown> => tryPointer(field, clickAction({}), {}, 0);
  const isInput = (await field.call("takesTyping")) === true;
  const isInvalid = async (): Promise<boolean> => (await field.call("attribute", "aria-invalid")) === "true";
  const wasInvalid = await isInvalid();
  // A list of times may show its choice beside its input.
  const readShown = async (): Promise<string | undefined> => {
    const typed = await typing.read();
    const beside = typed === "" ? (await ask(field, "readChoice"))?.values : undefined;
    return beside?.find((each) => SHOWN_TIME.test(each)) ?? typed;
  };
  let hasParts = false;
  const widgetThat = (types: boolean): Widget<string> => ({
    ...typing,
    // A picker may go on showing a text that is no time to it.
    read: async () => (!wasInvalid && (await isInvalid()) ? "" : await readShown()),
    isSame: (shown, wanted) => typing.isSame(shown, wanted === inFormatOf(before, text) ? text : wanted),
    async write(written) {
      const [time = ""] = SHOWN_TIME.exec(written) ?? [];
      await ask(field, "beginChoosing", true);
      await open();
      let opened = await readPopup(field);
      // Only a button beside the field may open it.
      const buttonId = types || isOpen(opened) ? undefined : (await ask(field, "beginPicking")).surfaceIds[1];
      if (buttonId !== undefined && (await clickOn(field.world.element(buttonId)))) opened = await readPopup(field);
      const { options } = opened;
      hasParts = options.some(({ label }) => label === "00");
      const listed = options.find(({ label }) => /^\d+:/.test(label) && keepsText(label, time, label));
      const isPicked = listed && (!types || time === written) && (await clickOn(field.world.element(listed.id)));
      const obstacle = isPicked ? undefined : await (types ? typing.write(written) : pickParts(field, time));
      if (obstacle || !field.world.canAnswer) return obstacle;
      const popup = await readPopup(field);
      const isExpanded = isOpen(popup) || (await field.call("attribute", "aria-expanded")) === "true";
      if (popup.confirmId) await clickInCalendar(field, popup.confirmId);
      else if (isExpanded && !isPicked && types) await pressEnter(field);
      return undefined;
    },
    leave: () => leavePicker(field, async () => isOpen(await ask(field, "readOptions"))),
    explain: (shown, time) =>
      `the page did not keep ${quote(time)}: it ${shown ? `showed ${quote(shown)}` : "took it for no time"}`,
  });
  const before = (await readShown()) ?? "";
  const inAnotherWay = (error: unknown): Promise<Blocked | undefined> => {
    if (!isInput || field.world.progress.timedOut) throw error;
    if (hasParts) return setValue(field, widgetThat(false), text);
    // An empty field does not tell its clock.
    const other = inFormatOf("1:00 AM", text);
    if (before || other === text || ISO_DAY_AND_TIME.test(text)) throw error;
    return setValue(field, widgetThat(true), other);
  };
  const obstacle = await setValue(field, widgetThat(isInput), inFormatOf(before, text)).catch(inAnotherWay);
  // The script may be about to pick from its suggestions.
  if (!leaves && field.world.canAnswer && (await field.call("attribute", "aria-autocomplete")) === "list") await open();
  return obstacle;
}
