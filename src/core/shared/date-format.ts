// Days as people write them. Ours are strings such as "2027-02-23".
import { monthsNamed, tokensOf, yearOf } from "./month-names.ts";

export const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
export const ISO_MONTH = /^\d{4}-(0[1-9]|1[0-2])$/;
export const ISO_DAY_AND_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d?:\d\d(?::\d\d)?)$/;
/** A time within a longer text. */
export const SHOWN_TIME = /\d\d?:\d\d(:\d\d)?(\s?[ap]\.?m\b\.?)?/i;
const TIME = /\d\d?:\d\d(:\d\d)?/g;
const PART = /(\p{L})\1(?:\1\1)?/giu;
const THREE_PARTS = /(?<!\p{L})\p{L}{2,4}( ?[./-] ?)\p{L}{2,4}\1\p{L}{2,4}(?!\p{L})/gu;

/** Writes a day in the format that `hints` state, such as "MM/DD/YYYY" or "ДД.ММ.ГГГГ". Undefined unless they state exactly one. */
export function inStatedFormat(isoDate: string, hints: string[]): string | undefined {
  const [year, month, day] = isoDate.split("-") as [string, string, string];
  const written = new Set<string>();
  for (const [format] of hints.join("\n").matchAll(THREE_PARTS)) {
    const used = new Set<string>();
    const text = format.replace(PART, (letters) => {
      // The letters for the day and the year differ between languages, and those for the month do not.
      const other = letters.length === 4 ? "year" : "day";
      const part = /^[mм]{2}$/i.test(letters) ? "month" : other;
      used.add(part);
      return { year, month, day }[part];
    });
    if (used.size === 3 && !/\p{L}/u.test(text)) written.add(text);
  }
  return written.size === 1 ? [...written][0] : undefined;
}

/** The format of a day that is written in numbers, if it can have only one. Dots always have the day first. */
export function formatOfDay(text: string): string | undefined {
  const [, first, mark, second] = /^(\d\d)([./-])(\d\d)\2\d{4}$/.exec(text) ?? [];
  if (Number(second) > 12) return `MM${mark}DD${mark}YYYY`;
  return mark === "." || Number(first) > 12 ? `DD${mark}MM${mark}YYYY` : undefined;
}

export function isRealDay(day: string): boolean {
  return ISO_DATE.test(day) && new Date(day).toJSON()?.startsWith(day) === true;
}

/** The month of a day, counted in months since the year 0. */
export function monthOfDay(day: string): number {
  return Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7)) - 1;
}

export function monthAsText(month: number): string {
  return `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, "0")}`;
}

/** Every day that these numbers can be, with one of the `named` months. `year` stands in for a short or missing one. */
function readings(numbers: string[], named: () => number[], year: string): string[] {
  const orders = numbers.length === 3 ? ["ymd", "dmy", "mdy"] : ["d", "dy", "yd", "dm", "md"];
  return orders.flatMap((order) => {
    if (order.length !== numbers.length) return [];
    const part = (letter: string): string | undefined => numbers[order.indexOf(letter)];
    const written = part("y") ?? year;
    const fullYear = written.length === 2 ? year.slice(0, 2) + written : yearOf(written);
    const isNamed = numbers.length < 3 && named().length > 0;
    if (isNamed === order.includes("m")) return [];
    const months = isNamed ? named().map((month) => String(month + 1)) : [part("m")!];
    return months.map((month) => `${fullYear}-${month.padStart(2, "0")}-${part("d")!.padStart(2, "0")}`);
  });
}

function parse(text: string, language?: string): { numbers: string[]; named: () => number[] } {
  const tokens = tokensOf(text.replace(TIME, "").replace(/\b(\d{4})(\d\d)(\d\d)\b/, "$1 $2 $3"));
  return {
    numbers: tokens.filter((token) => /\d/.test(token)),
    named: () => monthsNamed(tokens, language).filter((month) => month !== undefined),
  };
}

/** Every day that a text can stand for: "02/03/2027" has two. A short or missing year is taken from `near`. */
export function daysIn(text: string, near: string, language?: string): string[] {
  const { numbers, named } = parse(text, language);
  // Among other numbers, only a day with its full year counts.
  const runs = numbers.flatMap((_, at) => [numbers.slice(at, at + 2), numbers.slice(at, at + 3)]);
  const candidates = numbers.length > 3 ? runs.filter((run) => run.some(yearOf)) : [numbers];
  return [...new Set(candidates.flatMap((run) => readings(run, named, near.slice(0, 4))))].filter(isRealDay);
}

/** Whether a text can be that day, or that range of two. */
export function showsDays(text: string, [first, last]: string[], language?: string): boolean {
  if (!last) return daysIn(text, first!, language).includes(first!);
  const { numbers, named } = parse(text, language);
  const isDay = (some: string[], day: string): boolean => readings(some, named, day.slice(0, 4)).includes(day);
  return numbers.some((_, at) => isDay(numbers.slice(0, at), first!) && isDay(numbers.slice(at), last));
}

/** Whether a text can be that month, as "June 2027" and "06/27" and its first day can be "2027-06". */
export function showsMonth(text: string, month: string, language?: string): boolean {
  const { numbers, named } = parse(text, language);
  const yearAt = numbers.findLastIndex((each) => each === month.slice(0, 4) || each === month.slice(2, 4));
  if (yearAt === -1 || numbers.length > 2) return showsDays(text, [`${month}-01`], language);
  const months = numbers.length === 1 ? named().map((each) => each + 1) : [Number(numbers[1 - yearAt])];
  return months.includes(Number(month.slice(5)));
}
