// Tells a field that has only reformatted a text from one that has dropped, capped or reordered it.
import { normalize } from "../text.ts";
import { ISO_DATE, ISO_DAY_AND_TIME, ISO_MONTH, SHOWN_TIME, showsDays, showsMonth } from "./date-format.ts";
import { tokensOf } from "./month-names.ts";

/** One number, with a currency or a unit around it. */
const AMOUNT =
  /^([-−]?)(?:\p{Sc}|\p{Lu}{1,3}[ $]|\p{Ll}{2}\.? )? ?([-−]?)([.,]?\d[\d.,'’ ]*)(?:\p{Sc}|[%°\p{L}]+\.?)?$/u;
const TIME = /^(\d\d?):(\d\d)(?::00)? ?(?:([ap])\.?m\.?)?$/i;
/** What a mask shows of itself: a country code, zeros, or letters as in "dd/mm/yyyy". */
const EMPTY_MASK = /^(\+\d{1,3})?([^\p{L}\p{N}]|0|(\p{L})\3+)*$/u;
export const NUMBER_RANGE = /^(-?[\d.]+)(?: ?(?:to|[-–]) ?)(-?[\d.]+)$/;
const COUNTRY_CODE = /^\+\d{1,3}\D/;

/** The numbers that a text can stand for. "1,234" has two, since languages differ in their decimal mark. */
function numbersIn(text: string): number[] {
  const [, sign, innerSign, written] = AMOUNT.exec(text) ?? [];
  return [".", ","].flatMap((mark) => {
    const [whole = "x", fraction = "", ...rest] = written?.trim().split(mark) ?? [];
    const isValid =
      /^(\d*|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3})$/.test(whole) && /^\d*$/.test(fraction) && rest.length === 0;
    return isValid ? Number(`${sign || innerSign ? "-" : ""}0${whole.replace(/\D/g, "")}.${fraction}`) : [];
  });
}

function minutesIn(text: string): number | undefined {
  const [, hour, minute, period] = TIME.exec(text) ?? [];
  if (hour === undefined) return undefined;
  const hours = period ? (Number(hour) % 12) + (/p/i.test(period) ? 12 : 0) : Number(hour);
  return hours * 60 + Number(minute);
}

export function lettersAndDigits(text: string): string {
  return tokensOf(text).join("");
}

/** Whether a field that shows `shown` has kept `wanted`. `before` is what it showed at first. */
export function keepsText(rawShown: string, rawWanted: string, before = ""): boolean {
  const shown = normalize(rawShown);
  const wanted = normalize(rawWanted);
  if (shown === wanted) return true;
  if (wanted === "") return EMPTY_MASK.test(shown);
  // Every character of a mail address counts.
  if (/^\S+@\S+\.\S+$/.test(wanted)) return shown.toLowerCase() === wanted.toLowerCase();
  if (ISO_DATE.test(wanted)) return showsDays(shown, [wanted]);
  if (ISO_MONTH.test(wanted) && showsMonth(shown, wanted)) return true;
  const [, day, time] = ISO_DAY_AND_TIME.exec(wanted) ?? [];
  const [shownTime] = SHOWN_TIME.exec(shown) ?? [];
  if (day && shownTime) return showsDays(shown.replace(shownTime, " "), [day]) && keepsText(shownTime, time!);
  if (TIME.test(wanted) && TIME.test(shown)) return minutesIn(wanted) === minutesIn(shown);

  const given = /^-?\d*\.?\d+$/.test(wanted) ? [Number(wanted)] : numbersIn(wanted);
  const held = numbersIn(shown);
  // A longer run of digits is a card's or an account's, which a double cannot hold.
  const isAmount = given.length > 0 && held.length > 0 && Math.abs(given[0]!) < 1e15;
  const keepsLetters = lettersAndDigits(shown.replace(/\d/g, "")).includes(lettersAndDigits(wanted.replace(/\d/g, "")));
  if (isAmount) return keepsLetters && given.some((number) => held.includes(number));

  const essence = lettersAndDigits(wanted);
  if (essence === "") return false;
  if ([shown, shown.replace(COUNTRY_CODE, "")].some((each) => lettersAndDigits(each) === essence)) return true;
  // Parts may be padded, as in "03/02/2027", or have something put around them, as in "https://example.com".
  const parts = (text: string): string =>
    ` ${tokensOf(text)
      .join(" ")
      .replace(/\b0(?=\d\b)/g, "")} `;
  return parts(shown) === parts(wanted) || (rawShown !== before && parts(shown).includes(parts(wanted)));
}
