// Which option a given text means, and which options a field shows.
import { WrongGuessError } from "../errors.ts";
import { listSome, quote, textMatcher } from "../text.ts";

export interface Labelled {
  label: string;
  aliases: string[];
}

/** A whole amount as people write it, such as `$350,000` or `1.500 €`. */
const AMOUNT = /^(\p{Sc} ?)?[1-9]\d{0,2}([,. ]\d{3})*( ?\p{Sc})?$/u;

/** A row that offers to make a new option of the typed text, or says that there is none, only repeats that text. */
export function echoes({ label }: Labelled, wanted: string): boolean {
  return (
    /^(create|add|use|search|no)\b/i.test(label) &&
    !/^(create|add|use|search|no)\b/i.test(wanted) &&
    new RegExp(`["'“«: ]${RegExp.escape(wanted)}["'”»…. ]*$`, "i").test(label)
  );
}

export function exactMatches<T extends Labelled>(options: T[], wanted: string): T[] {
  const tests = [
    ({ label }: T) => label === wanted,
    ({ aliases }: T) => aliases.includes(wanted),
    ({ label, aliases }: T) => [label, ...aliases].some((each) => each.toLowerCase() === wanted.toLowerCase()),
    ({ label }: T) => AMOUNT.test(label) && label.replace(/\D/g, "") === wanted,
  ];
  return tests.map((test) => options.filter(test)).find(({ length }) => length > 0) ?? [];
}

let segmenter: Intl.Segmenter | undefined;

/** The words in lower case, each between spaces. "C++" and "C#" are words of their own. */
function wordsOf(text: string): string {
  const segments = [...(segmenter ??= new Intl.Segmenter("en", { granularity: "word" })).segment(text.toLowerCase())];
  const words = segments.flatMap(({ segment, index, isWordLike, input }) =>
    isWordLike ? segment + (/^[+#]+(?![\p{L}\p{N}])/u.exec(input.slice(index + segment.length))?.[0] ?? "") : [],
  );
  return ` ${words.join("  ")} `;
}

/** The options that have the text as whole words. */
export function partialMatches<T extends Labelled>(options: T[], wanted: string, isTyped = false): T[] {
  const words = wordsOf(wanted);
  if (words.trim() === "") return [];
  const matches = options.filter((each) => wordsOf(each.label).includes(words) && !(isTyped && echoes(each, wanted)));
  const whole = matches.filter(({ label }) => wordsOf(label) === words);
  return whole.length > 0 ? whole : matches;
}

/** The one option that a text or a pattern stands for, if any. Several are an error. */
export function findOption<T extends Labelled>(options: T[], wanted: Wanted, title?: string): T | undefined {
  const exact = typeof wanted === "string" ? exactMatches(options, wanted) : [];
  if (exact.length > 0) return exact[0];
  const matches =
    typeof wanted === "string"
      ? partialMatches(options, wanted)
      : options.filter(({ label }) => textMatcher(wanted)(label));
  if (new Set(matches.map(({ label }) => label)).size <= 1) return matches[0];
  throw severalMatch(matches, wanted, title);
}

/** The option whose whole label a field's text is, apart from its punctuation. */
export function optionShownAs<T extends Labelled>(options: T[], text: string): T | undefined {
  const words = wordsOf(text);
  return exactMatches(options, text)[0] ?? options.find(({ label }) => words.trim() && wordsOf(label) === words);
}

/** The options that a text such as "Sort: Pro Plus, Team" names. The longest label is taken first, so this has no "Pro". */
export function optionsNamedIn<T extends Labelled>(options: T[], text: string): T[] {
  let rest = wordsOf(text);
  return options
    .toSorted((a, b) => b.label.length - a.label.length)
    .filter(({ label }) => {
      const words = wordsOf(label);
      const isNamed = words.trim() !== "" && rest.includes(words);
      if (isNamed) rest = rest.replace(words, "|");
      return isNamed;
    });
}

export interface LabelPattern {
  source: string;
  flags: string;
}

export type Wanted = string | LabelPattern;

export function showWanted(wanted: Wanted): string {
  return typeof wanted === "string" ? quote(wanted) : `/${wanted.source}/${wanted.flags}`;
}

export function severalMatch(matches: Labelled[], wanted: Wanted, title?: string): Error {
  const verb = typeof wanted === "string" ? "is part of" : "matches";
  const prefix = title ? `${title}: ` : "";
  return new WrongGuessError(`${prefix}${showWanted(wanted)} ${verb} several options: ${listLabels(matches)}`);
}

/** What to type to search for it. Of a pattern, that is the longest plain text in its first alternative. */
export function textIn(wanted: Wanted): string {
  if (typeof wanted === "string") return wanted;
  const runs = wanted.source.split("|")[0]!.split(/\\[a-z]|\[.*?\]|\{.*?\}|\(\?[:=!]|\\?.[?*]|(?<!\\)[()^$.+]/i);
  return runs
    .map((run) => run.replaceAll("\\", "").trim())
    .reduce((best, run) => (run.length > best.length ? run : best));
}

export function listLabels(options: Labelled[]): string {
  const labels = [...new Set(options.map(({ label }) => label))];
  return listSome(labels, 25, (label) => quote(label, 60));
}
