// Reads the names of months, and digits, in any language that `Intl` knows.

const COMMON_LANGUAGES = "en de fr es it pt nl zh pl ru".split(" ");
/** Thai calendars count from the Buddha's time. */
const BUDDHIST_OFFSET = 543;
/** A language may inflect the name beside a day or a year. */
const STYLES = [
  { month: "long" },
  { month: "short" },
  { month: "long", day: "numeric" },
  { month: "long", year: "numeric" },
] as const;
const known = new Map<string, Map<string, number>>();
let allLanguages: string[] | undefined;

/** Each script's digits are ten code points in a row, from its zero on. */
export function withLatinDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    let value = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0)! - value - 1))) value++;
    return String(value % 10);
  });
}

/** Words and numbers, in lower case. */
export function tokensOf(text: string): string[] {
  return withLatinDigits(text.toLowerCase()).match(/[\p{L}\p{M}]+|\d+/gu) ?? [];
}

export function yearOf(token: string): number | undefined {
  if (/^(1[89]|2[01])\d\d$/.test(token)) return Number(token);
  return /^2[4-6]\d\d$/.test(token) ? Number(token) - BUDDHIST_OFFSET : undefined;
}

function namesIn(language: string): Map<string, number> {
  return known.getOrInsertComputed(language, () => {
    const names = new Map<string, number>();
    for (const style of STYLES) {
      const format = new Intl.DateTimeFormat(language, { ...style, calendar: "gregory", timeZone: "UTC" });
      const months = Array.from({ length: 12 }, (_, month) => tokensOf(format.format(Date.UTC(2001, month, 15))));
      // Only a word that no other month has tells the month.
      const isOwn = (word: string): boolean => !/\d/.test(word) && months.flat().filter((w) => w === word).length === 1;
      months.forEach((words, month) => words.filter(isOwn).forEach((word) => names.set(word, month)));
    }
    for (const [name, month] of language === "en" ? [...names] : []) names.set(name.slice(0, 4), month);
    return names;
  });
}

/** The page's own language comes first, since "listopad" is October in Croatian and November in Czech. */
function* languages(own = ""): Generator<string> {
  if (/^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2})?$/i.test(own)) yield* Intl.DateTimeFormat.supportedLocalesOf(own);
  yield* COMMON_LANGUAGES;
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  yield* (allLanguages ??= Intl.DateTimeFormat.supportedLocalesOf([
    ...letters.flatMap((first) => letters.map((second) => first + second)),
    "fil",
  ]));
}

/** For each token, the month from 0 that it names, in the first language that has any of them. */
export function monthsNamed(tokens: string[], pageLanguage?: string): (number | undefined)[] {
  // Chinese has no space between the word for "year" and the month.
  const words = tokens.map((token) => token.replace(/^年/, ""));
  const long = words.filter((word) => /\D{4}/.test(word));
  const any = words.filter((word) => /\D{3}|\D月/.test(word));
  const find = (some: string[], limit: number): string | undefined =>
    languages(pageLanguage)
      .take(some.length > 0 ? limit : 0)
      .find((each) => some.some((word) => namesIn(each).has(word)));
  // A short word may be a weekday, so a longer one decides. Loading all languages is slow, and comes last.
  const common = COMMON_LANGUAGES.length;
  const language = find(long, common) ?? find(any, 2) ?? find(long, Infinity) ?? find(any, Infinity);
  return words.map((word) => (language ? namesIn(language).get(word) : undefined));
}

/** The last month that a text names together with its year, counted in months since the year 0. */
export function findMonth(text: string, pageLanguage?: string): number | undefined {
  const tokens = tokensOf(text);
  const yearAt = tokens.findLastIndex(yearOf);
  if (yearAt === -1) return undefined;
  const near = [-1, 1, -2, 2, -3, 3, -4].map((offset) => tokens[yearAt + offset] ?? "");
  const number = near.slice(0, 4).find((token) => /^(0?[1-9]|1[0-2])$/.test(token));
  const named = monthsNamed(near, pageLanguage).find((each) => each !== undefined);
  const month = named ?? (number ? Number(number) - 1 : undefined);
  return month === undefined ? undefined : yearOf(tokens[yearAt]!)! * 12 + month;
}
