// Picks a day, or a range of days, in the calendar that a field opens.
import { clickAction, tryPointer } from "../actions/pointer.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { daysIn, isRealDay, monthAsText, monthOfDay, showsDays } from "../core/shared/date-format.ts";
import { quote } from "../core/text.ts";
import type { Calendar, Picking } from "../injected/on-demand/widgets/calendar.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { clickInCalendar, MonthTurner } from "./calendar-months.ts";
import { confirmValue, stillThere, waitForAnswer, type Widget, writeValue } from "./driver.ts";
import {
  ask,
  clickOn,
  closePopup,
  leavePicker,
  lookWhenSettled,
  pollFrames,
  pollUntilStill,
  pollWhileBusy,
  press,
  retype,
} from "./gestures.ts";
import { fillSegments } from "./segments.ts";

/** From this many clicks on an arrow, the day is typed if it can be. */
const MOST_TURNS = 40;
/** How deep each field of a range may lie in what holds both. */
const RANGE_LEVELS = 8;
const TURN_MS = 40;
const WEEK_MS = 7 * 24 * 3_600_000;

function daysOf(text: string): string[] {
  return text.match(/\d{4}-\d\d-\d\d/g) ?? [];
}

/** Its value is the field's text. What is written is a day, or two. */
class DatePicker implements Widget<string> {
  picking!: Picking;
  readonly #field: PageElement;
  readonly #target: Target;
  readonly #text: string;
  /** The day that the calendar is being turned to. */
  #day: string;
  #wasOpen = false;
  #before: string | undefined;
  /** The days that the old text can be, as far as the month at which the calendar opened tells. */
  #oldDays: string[] = [];
  #hasBegunRange = false;

  constructor(field: PageElement, target: Target, text: string) {
    this.#field = field;
    this.#target = target;
    this.#text = text;
    this.#day = daysOf(text)[0]!;
  }

  readonly #look = (): Promise<Calendar | null> =>
    ask(this.#field, "readCalendar", monthOfDay(this.#day), Number(this.#day.slice(8)));

  async #shown(): Promise<string | undefined> {
    const field = await stillThere(this.#field, this.#target);
    if (!field) return undefined;
    const shown = await ask(field, "shownDate");
    // A whole range may have been given to one of its two fields.
    const range = daysOf(this.#text).length > 1 && (await ask(field, "readRange", RANGE_LEVELS));
    if (!range || this.#shows(shown, daysOf(this.#text))) return shown;
    return range.isEnd ? `${range.otherText} – ${shown}` : `${shown} – ${range.otherText}`;
  }

  #shows(shown: string | undefined, days: string[]): boolean {
    return showsDays(shown ?? "", days, this.picking.language);
  }

  async read(): Promise<string | undefined> {
    const shown = await this.#shown();
    if (this.#before === undefined) return (this.#before = shown);
    if (shown === this.#before) {
      // "02/03/2027" may have been the wanted day all along.
      const isUnclear = this.#oldDays.length > 1 && this.#oldDays.includes(this.#text);
      return isUnclear ? undefined : shown;
    }
    // A field may word the day as "Tomorrow".
    return /^\p{L}+$/u.test(shown ?? "") && Math.abs(Date.parse(this.#day) - Date.now()) < WEEK_MS ? undefined : shown;
  }

  isSame(shown: string, wanted: string): boolean {
    if (wanted !== this.#text) return shown === wanted;
    const days = daysOf(wanted);
    return shown === this.#before && days.length === 1 ? this.#oldDays.includes(wanted) : this.#shows(shown, days);
  }

  describe(text: string): string {
    return quote(text);
  }

  /** Null if the field opens none. */
  async open(): Promise<Calendar | null> {
    const { world } = this.#field;
    const isFirst = !this.picking;
    this.picking = await ask(this.#field, "beginPicking");
    const { surfaceIds, isTypable } = this.picking;
    let calendar = await this.#look();
    this.#wasOpen ||= isFirst && calendar !== null;
    const hadFocus = !calendar && (await this.#field.call("hasFocus")) === true;
    for (const surfaceId of surfaceIds) {
      if (calendar) break;
      const surface = world.element(surfaceId);
      // A plain field need not be clickable to be filled.
      if (!isTypable && !(await clickOn(surface))) continue;
      if (isTypable && isBlocked(await tryPointer(surface, clickAction({}), {}, 0))) await this.#field.call("focus");
      const mayBePlain = isTypable && surfaceId === surfaceIds[0];
      calendar = await (mayBePlain
        ? pollUntilStill(this.#field, this.#look)
        : pollWhileBusy(this.#field, this.#look, Boolean));
    }
    if (!calendar && this.picking.hasPopup) {
      await press(this.#field, "Alt+ArrowDown");
      calendar = await pollWhileBusy(this.#field, this.#look, Boolean);
    }
    // Some open only as the field gets the focus. Really leaving it first would end the editing of a table's cell.
    if (!calendar && hadFocus) {
      await this.#field.call("repeatFocusEvents");
      calendar = await pollUntilStill(this.#field, this.#look);
    }
    if (isFirst && calendar) {
      const readings = daysIn((await this.#shown()) ?? "", this.#day, this.picking.language);
      const isRuledOut = readings.length > 1 && calendar.hasSelection && calendar.day?.isMarked === false;
      const days = readings.filter((day) => !isRuledOut || day !== this.#day);
      const onShow = days.filter((day) => calendar.months.includes(monthOfDay(day)));
      // A calendar may open where it was last turned to.
      const isInDoubt = this.picking.hadCalendar && onShow.includes(this.#day) && !calendar.day?.isMarked;
      this.#oldDays = onShow.length > 0 && !isInDoubt ? onShow : days;
    }
    return calendar;
  }

  async #reopen(): Promise<Calendar | null> {
    return (await this.#look()) ?? (await this.open()) ?? (await pollFrames(this.#field, this.#look, Boolean));
  }

  /** A calendar turns to a day that its field has understood. The field is not left, so a wrong guess is not committed. */
  async #turnByTyping(): Promise<Calendar | null> {
    for (const text of await ask(this.#field, "waysToType", this.#day)) {
      await retype(this.#field, text);
      const calendar = await pollWhileBusy(this.#field, this.#look, (now) => now?.day);
      if (calendar?.day) return calendar;
    }
    await retype(this.#field, this.#before ?? "");
    return await this.#reopen();
  }

  /** How many months there are to go, one click at a time. */
  #turnsFrom({ months, arrows, stack }: Calendar): number {
    return stack || arrows.some(({ isYear }) => isYear) ? 0 : Math.abs(monthOfDay(this.#day) - months[0]!);
  }

  #isOutOfReach(calendar: Calendar): boolean {
    const turns = this.#turnsFrom(calendar);
    return turns > MOST_TURNS && turns * TURN_MS > this.#field.world.progress.remainingMs;
  }

  #explainMiss(calendar: Calendar | null): string {
    if (!calendar) return "the calendar closed before the day was reached";
    if (calendar.day) return "that day is disabled in the calendar";
    const shown = monthAsText(calendar.months[0]!);
    return this.#isOutOfReach(calendar)
      ? `the calendar is at ${shown}, and its arrows would take too long. Pick the year in it first, or give a longer timeout.`
      : `the calendar goes no further than ${shown}`;
  }

  /** Months that scroll may take a click soon after a scroll for a way to stop it. */
  async #wasIgnored(): Promise<boolean> {
    const calendar = await lookWhenSettled(this.#field, this.#look);
    return calendar?.day?.isMarked === false && (await this.#shown()) === this.#before;
  }

  async #pick(day: string): Promise<void> {
    const { world } = this.#field;
    this.#day = day;
    world.progress.status = `was turning the calendar to ${day}`;
    const turner = new MonthTurner(this.#field, monthOfDay(day), this.#look);
    let calendar = await this.#reopen();
    calendar &&= await turner.jump(calendar);
    if (!calendar) {
      await closePopup(this.#field);
      calendar = await lookWhenSettled(this.#field, () => this.#reopen());
    }
    if (calendar && this.#turnsFrom(calendar) > MOST_TURNS) {
      if (this.picking.isTypable) calendar = await this.#turnByTyping();
      else if ((await ask(this.#field, "readSegments")).length > 0) {
        await closePopup(this.#field);
        return void (await lookWhenSettled(this.#field, () => fillSegments(this.#field, day)));
      }
    }
    if (calendar && !this.#isOutOfReach(calendar)) calendar = await turner.turn(calendar);
    if (calendar?.arrows.length === 0 && !calendar.day && !calendar.stack)
      calendar = await turner.zoomToMonth(calendar);
    for (let tries = 0; calendar?.day && !calendar.day.isDisabled && tries < 3; tries++) {
      const hasClicked = await clickInCalendar(this.#field, calendar.day.id);
      const mayBeIgnored = hasClicked && calendar.stack && tries === 0 && day === this.#text;
      const wasIgnored = mayBeIgnored && (await this.#wasIgnored());
      if (hasClicked && !wasIgnored) return;
      calendar = await this.#look();
    }
    throw new Error(`${world.progress.title}: ${this.#explainMiss(calendar)}`);
  }

  /** Many range pickers take any first click for a new start. Then the old start is clicked too, and the end once more. */
  async #keepStart(end: string, oldStart: string): Promise<void> {
    const { world } = this.#field;
    const readStart = async (): Promise<string> => (await ask(this.#field, "readRange"))?.otherText ?? "";
    const isDone = async (): Promise<boolean> =>
      (await readStart()) === oldStart && this.#shows(await this.#shown(), [end]);
    if (await lookWhenSettled(this.#field, isDone)) return;
    const hasRestarted = (await readStart()) !== oldStart || (await this.#look()) !== null;
    const earlier = daysIn(oldStart, end, this.picking.language).filter((day) => day <= end);
    // The calendar opened at the old range, and a start has the same order of day and month as its end.
    const isDayFirst = (text: string, day: string): boolean => parseInt(text) === Number(day.slice(8));
    const oldEnd = this.#oldDays.length === 1 ? this.#oldDays[0]! : "";
    const alike = earlier.filter((day) => oldEnd && isDayFirst(oldStart, day) === isDayFirst(this.#before!, oldEnd));
    const starts = earlier.length > 1 ? alike : earlier;
    if (!hasRestarted || earlier.length === 0) return;
    if (starts.length === 1) await this.#pick(starts[0]!);
    if (starts.length === 1 && !(await lookWhenSettled(this.#field, isDone))) await this.#pick(end);
    if ((await lookWhenSettled(this.#field, readStart)) !== oldStart)
      throw new Error(`${world.progress.title}: the picker began a new range. Fill its start, and then its end.`);
  }

  /** Some pickers stay in the start's field, until an OK or a click in the end's, so that the end has replaced the start. */
  async #pickEachInItsField([start, end]: string[]): Promise<void> {
    const range = await ask(this.#field, "readRange", RANGE_LEVELS);
    if (range?.isEnd !== false || !this.#shows(await ask(this.#field, "shownDate"), [end!])) return;
    if (start === end && this.#shows(range.otherText, [end!])) return;
    await this.#pick(start!);
    const confirmId = (await lookWhenSettled(this.#field, this.#look))?.confirmId;
    if (confirmId === undefined) await clickOn(this.#field.world.element(range.otherId));
    else await clickInCalendar(this.#field, confirmId);
    await lookWhenSettled(this.#field, () => this.#pick(end!));
    await waitForAnswer(this.#field, Date.now());
  }

  async write(text: string): Promise<undefined> {
    const { world } = this.#field;
    const days = daysOf(text);
    const range = days.length === 1 ? await ask(this.#field, "readRange") : null;
    // A calendar that is open at the end of a range has had its start, and waits for a click.
    const awaitsEnd = range?.isEnd && this.#wasOpen;
    const isSet = this.#oldDays.join() === text && (await this.#shown()) === this.#before;
    if (isSet && !awaitsEnd) return;
    for (const day of days) {
      const since = Date.now();
      await this.#pick(day);
      if (!world.canAnswer) return;
      await waitForAnswer(this.#field, since);
      if (!world.canAnswer && day === days.at(-1)) return;
    }
    if (days.length > 1) await this.#pickEachInItsField(days);
    if (range?.isEnd && range.otherText && !awaitsEnd) await this.#keepStart(text, range.otherText);
    const calendar = await this.#look();
    this.#hasBegunRange = range?.isEnd === false && calendar?.day?.isMarked === true;
    if (calendar?.confirmId !== undefined && !this.#hasBegunRange)
      await clickInCalendar(this.#field, calendar.confirmId);
  }

  /** Whether the page has yet to show a start that it has taken. */
  async awaitsEnd(): Promise<boolean> {
    return this.#hasBegunRange && !this.#shows(await this.#shown(), daysOf(this.#text));
  }

  async leave(): Promise<boolean> {
    if (this.#hasBegunRange) return false;
    if ((await this.#look())?.isPopup) return await leavePicker(this.#field, this.#look);
    // Until it is left, an input may show a day that the page has not taken.
    return await ask(this.#field, "leaveWidget", true);
  }

  async restore(before: string): Promise<void> {
    if (this.#oldDays.length === 1) await this.write(this.#oldDays[0]!);
    else if (this.picking.isTypable) {
      await retype(this.#field, before);
      await this.#field.call("blur");
    }
  }
}

/** Gives "plain" for a field that has no calendar, but can be typed in. */
export async function fillDate(
  field: PageElement,
  target: Target,
  text: string,
): Promise<Blocked | "plain" | undefined> {
  const { world, frame } = field;
  const { title } = world.progress;
  const unreal = daysOf(text).find((day) => !isRealDay(day));
  if (unreal && (await field.call("takesTyping")) === true) return "plain";
  if (unreal) throw new Error(`${title}: there is no such day as ${unreal}`);
  const picker = new DatePicker(field, target, text);
  if (await picker.open()) {
    const change = { before: await picker.read(), since: Date.now() };
    await writeValue(field, picker, text, change.before);
    if (world.canAnswer && (await picker.awaitsEnd()))
      frame.tab.note(
        `${title}: the day is the start of a range, which the page takes only with its end. Fill that next.`,
      );
    else await confirmValue(field, picker, text, change);
    return undefined;
  }
  const { isTypable, hadCalendar } = picker.picking;
  // Such a field would show the text, and not take the day.
  if (isTypable && hadCalendar) throw new Error(`${title}: its calendar did not open again. Click beside it first.`);
  if (isTypable) return "plain";
  if ((await ask(field, "readSegments")).length > 0) return await fillSegments(field, text);
  throw new Error(`${title}: it cannot be typed in, and a click opened no calendar`);
}
