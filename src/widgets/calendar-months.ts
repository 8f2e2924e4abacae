// Turns an open calendar to a month: by its arrows, its lists of years and months, or the wheel.
import { wheelAction } from "../actions/pointer.ts";
import type { Arrow } from "../injected/on-demand/widgets/calendar-arrows.ts";
import type { Calendar, Overview } from "../injected/on-demand/widgets/calendar.ts";
import type { PageElement } from "../tab/world.ts";
import { ask, clickOn, lookWhenSettled, pointTo, pollFrames, pollUntilStill, REACTION_MS, retype } from "./gestures.ts";

const MOST_ROUNDS = 12;
const MOST_OVERVIEW_CLICKS = 130;
/** From this many months away, a list of years is faster than the arrows. */
const FAR_MONTHS = 18;

export async function clickInCalendar(field: PageElement, id: number): Promise<boolean> {
  await ask(field, "raiseField", id);
  return await clickOn(field.world.element(id));
}

function stateOf(view: Overview | null): string {
  return `${view?.kind} ${view?.years.join()}`;
}

export class MonthTurner {
  readonly #field: PageElement;
  /** In months since the year 0. */
  readonly #goal: number;
  readonly #year: number;
  readonly #read: () => Promise<Calendar | null>;

  constructor(field: PageElement, goal: number, read: () => Promise<Calendar | null>) {
    this.#field = field;
    this.#goal = goal;
    this.#year = Math.floor(goal / 12);
    this.#read = read;
  }

  /**
   * Waits until it has moved by so many months, since it may be drawn only some time after each click, and no longer
   * shows two views at once, as it does while they slide.
   */
  async #afterTurn({ months }: Calendar, byAtLeast = 1): Promise<Calendar | null> {
    // Of two months side by side, only one may turn.
    const hasMoved = (now: Calendar | null): boolean =>
      now?.months.length === months.length &&
      now.months.some((month, at) => Math.abs(month - months[at]!) >= byAtLeast);
    return await pollFrames(this.#field, this.#read, hasMoved);
  }

  /** A list of years may hold only those around the one that is shown. */
  async #selectYear(opened: Calendar): Promise<Calendar | null> {
    let calendar: Calendar | null = opened;
    for (let rounds = 0; calendar?.year && rounds < MOST_ROUNDS; rounds++) {
      const [nearest] = calendar.year.offered
        .filter(Boolean)
        .sort((a, b) => Math.abs(a - this.#year) - Math.abs(b - this.#year));
      if (nearest === undefined || nearest === Math.floor(calendar.months[0]! / 12)) break;
      const pattern = { source: `^${nearest}`, flags: "" };
      await this.#field.world.element(calendar.year.id).call("selectOptions", [{ pattern }], true);
      calendar = await this.#afterTurn(calendar);
    }
    return calendar;
  }

  /** Goes out from the days to the months and the years, and in again. Null if that has led nowhere. */
  async zoomToMonth(opened: Calendar): Promise<Calendar | null> {
    const openerId =
      Math.floor(opened.months[0]! / 12) === this.#year ? (opened.monthId ?? opened.year?.id) : opened.year?.id;
    if (openerId === undefined) return opened;
    const view = (await this.readOverview()) ?? (await this.#clickInOverview(openerId, null));
    if (!view) return await this.#read();
    await this.pickInOverview(view);
    return await this.#afterTurn(opened);
  }

  readonly readOverview = (): Promise<Overview | null> =>
    this.#field.world.call("widgets.readOverview", this.#year, this.#goal % 12);

  async #clickInOverview(id: number, before: Overview | null): Promise<Overview | null> {
    await clickInCalendar(this.#field, id);
    const look = (): Promise<[Overview | null, Calendar | null]> => Promise.all([this.readOverview(), this.#read()]);
    const hasChanged = ([view, days]: [Overview | null, Calendar | null]): unknown =>
      view ? stateOf(view) !== stateOf(before) : before && days;
    return (await pollFrames(this.#field, look, hasChanged, REACTION_MS / 2))[0];
  }

  /** Says whether it has got to the month, and clicked it. */
  async pickInOverview(opened: Overview): Promise<boolean> {
    let view: Overview | null = opened;
    for (let clicks = 0, mayZoomOut = true; view && clicks < MOST_OVERVIEW_CLICKS; clicks++) {
      const { kind, years, wantedId, captionId, arrows }: Overview = view;
      const left = this.#year - years.at(-1)!;
      const isThere = kind === "years" ? wantedId !== undefined : left === 0;
      const zoomsOut: boolean = mayZoomOut && kind === "months" && Math.abs(left) > 3;
      const onwardId = zoomsOut ? captionId : arrows.find((each) => each.direction === Math.sign(left))?.id;
      const id = isThere ? wantedId : onwardId;
      if (id === undefined) break;
      if (isThere && kind === "months") return await clickInCalendar(this.#field, id);
      mayZoomOut &&= !zoomsOut;
      const next = await this.#clickInOverview(id, view);
      if (!zoomsOut && stateOf(next) === stateOf(view)) break;
      view = next;
    }
    return false;
  }

  /** Comes near a month that is far away, if the calendar has a quick way. */
  async jump(opened: Calendar): Promise<Calendar | null> {
    const { year, months, arrows } = opened;
    if (!year || Math.abs(this.#goal - months[0]!) <= FAR_MONTHS) return opened;
    if (year.kind === "select") return await this.#selectYear(opened);
    if (year.kind === "button")
      return arrows.some(({ isYear }) => isYear) || opened.stack ? opened : await this.zoomToMonth(opened);
    await retype(this.#field.world.element(year.id), String(this.#year));
    return await this.#afterTurn(opened);
  }

  async #scrollToMonth(opened: Calendar): Promise<Calendar | null> {
    let calendar: Calendar | null = opened;
    // The wanted month is brought to the middle of those that are drawn, where the next scroll will not replace it.
    for (let rounds = 0; calendar?.stack && rounds < MOST_ROUNDS; rounds++) {
      const { months, stack }: Calendar = calendar;
      const left = this.#goal - months.toSorted((a, b) => a - b)[months.length >> 1]!;
      if (Math.abs(left) <= 1 && calendar.day) break;
      await pointTo(this.#field.world.element(stack.id), wheelAction(left * stack.monthPx));
      await pollFrames(this.#field, this.#read, (now) => now?.months.join() !== months.join(), REACTION_MS / 2);
      calendar = await lookWhenSettled(this.#field, this.#read);
      if (calendar?.months.join() === months.join()) break;
    }
    return calendar;
  }

  async turn(opened: Calendar): Promise<Calendar | null> {
    if (opened.stack && opened.arrows.length === 0) return await this.#scrollToMonth(opened);
    let calendar: Calendar | null = opened;
    /** How many months each kind of arrow has turned out to move. */
    const strides = new Map<boolean, number>();
    /** -1 once the arrows have turned out to go the other way, as in a script that runs from right to left. */
    let sense = 1;
    for (let rounds = 0; calendar && !calendar.day && rounds < MOST_ROUNDS; rounds++) {
      const before = calendar;
      const left = this.#goal - before.months[0]!;
      const ahead = (each: Calendar): Arrow[] =>
        each.arrows.filter(({ direction }) => direction * sense === Math.sign(left));
      const isYear =
        ahead(before).some((arrow) => arrow.isYear) &&
        (Math.abs(left) > 8 || ahead(before).every((arrow) => arrow.isYear));
      const stride = strides.get(isYear);
      const clicks = stride ? Math.max(1, Math.round(Math.abs(left) / stride)) : 1;
      let arrow = ahead(before).find((each) => each.isYear === isYear);
      for (let count = 0; arrow && count < clicks;) {
        const element = this.#field.world.element(arrow.id);
        if ((await element.call("isDisabled")) === false && (await clickOn(element))) count++;
        // The calendar is drawn anew for each month, or has reached its last.
        else
          arrow = ahead((await this.#read()) ?? { ...before, arrows: [] }).find(
            (each) => each.isYear === isYear && each.id !== element.id,
          );
      }
      calendar = await this.#afterTurn(before, arrow ? clicks * (stride ?? 1) : 1);
      // While months slide, the new caption may stand over the old days.
      if (calendar?.day) {
        await pollUntilStill(this.#field, async () => null, REACTION_MS);
        calendar = await this.#read();
      }
      const moved = calendar ? calendar.months[0]! - before.months[0]! : 0;
      if (moved === 0) break;
      if (Math.sign(moved) !== Math.sign(left)) sense = -sense;
      if (!stride) strides.set(isYear, Math.abs(moved));
    }
    return calendar;
  }
}
