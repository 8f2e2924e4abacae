import { kindOf } from "./errors.ts";

/** Text to look for, in a form that survives JSON. Without `exact`, a string matches any part, in any case. */
export type TextPattern = { text: string; exact: boolean } | { source: string; flags: string };

/** Zero-width spaces and soft hyphens. */
const UNSEEN = /[\u200b\u00ad]/g;

/** A method of this name decides how `console.log` shows an object. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

export function isRegExp(value: unknown): value is RegExp {
  return kindOf(value) === "RegExp";
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function toPattern(value: unknown, exact: boolean | undefined, what: string): TextPattern {
  if (isRegExp(value)) return { source: value.source, flags: value.flags };
  if (typeof value === "string") return { text: value, exact: exact === true };
  throw new TypeError(`${what} must be a string or a RegExp, not ${describeType(value)}`);
}

export function describeType(value: unknown): string {
  if (kindOf(value) === "Promise") return "a Promise (is an await missing?)";
  if (value === undefined || value === null) return String(value);
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** Collapses white space and drops the characters that a reader cannot see. */
export function normalize(text: string): string {
  return text.replace(UNSEEN, "").replace(/\s+/g, " ").trim();
}

/** A test for a pattern. A RegExp sees the text as it is, or without what cannot be seen; a string is compared after `prepare`. */
export function textMatcher(pattern: TextPattern, prepare = normalize): (text: string) => boolean {
  if ("source" in pattern) {
    const regExp = new RegExp(pattern.source, pattern.flags);
    const test = (text: string): boolean => text.search(regExp) !== -1;
    return (text) => test(text) || (text.search(UNSEEN) !== -1 && test(text.replace(UNSEEN, "")));
  }
  const wanted = prepare(pattern.text);
  if (pattern.exact) return (text) => prepare(text) === wanted;
  const lower = wanted.toLowerCase();
  return (text) => prepare(text).toLowerCase().includes(lower);
}

export function truncate(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Spells out the control characters, other than tabs and line feeds, with which text could steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[^\t\n -~\xa0-\u2027\u202a-\uffff]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Escapes, as Markdown would, what could make a page's text pass for a note, a `Page:` line or an element's ref. */
export function escapePageText(text: string): string {
  return text
    .replace(/^([^\S\n]*)\[ego\]/gm, "$1\\[ego\\]")
    .replace(/^([^\S\n]*Page):(?= +("|\w+:))/gm, "$1\\:")
    .replace(/\[(ref=\w+)\]/g, "\\[$1\\]");
}

/** Text from a page, quoted so that it stays on one line and cannot pass for ours. */
export function quote(text: string, maxLength = 120): string {
  return printable(JSON.stringify(truncate(text, maxLength)));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function unescapeCss(text: string): string {
  return text.replace(
    /\\(?:([\da-f]{1,6})\s?|(.))/gis,
    (_, hex: string, character?: string) => character ?? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)),
  );
}

/** Swaps the spaces and tabs of code for noncharacters, which get through the steps that collapse white space. */
export function protectSpaces(code: string): string {
  return code.replace(/[ \xa0]/g, "\ufdd0").replaceAll("\t", "\ufdd1");
}

export function restoreSpaces(text: string): string {
  return text
    .replace(/[\ufdd0\ufdd1]+$/gm, "")
    .replaceAll("\ufdd0", " ")
    .replaceAll("\ufdd1", "\t");
}

/** Two letters or digits of the scripts that put spaces between their words. */
const WITHIN_WORD = /^[\dA-Za-z\xc0-\u02af\u0370-\u06ff\u1e00-\u1fff]{2}$/;

/** Whether `part` is in `text` without cutting a word or a number in two. */
export function hasWholeWords(text: string, part: string): boolean {
  const joins = (at: number): boolean => at > 0 && WITHIN_WORD.test(text.slice(at - 1, at + 1));
  for (let at = part ? text.indexOf(part) : -1; at !== -1; at = text.indexOf(part, at + 1))
    if (!joins(at) && !joins(at + part.length)) return true;
  return false;
}

/** The first of some items, and how many more there are. */
export function listSome<T>(items: T[], most: number, describe: (item: T) => string, separator = ", "): string {
  const listed = items.slice(0, most).map(describe).join(separator);
  return items.length > most ? `${listed} and ${items.length - most} more` : listed;
}
