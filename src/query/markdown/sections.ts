// Finds the headings of a Markdown text, and the sections under them.
import { hasWholeWords, normalize, textMatcher, type TextPattern } from "../../core/text.ts";

export interface Heading {
  title: string;
  level: number;
  /** Where its line starts. */
  start: number;
}

function plain(markdown: string): string {
  const words = markdown.replace(/!?\[((?:\\.|[^\]\\])*)\]\((?:\\.|[^)\\])*\)/g, "$1").replace(/\\(.)|[*`]/g, "$1");
  return normalize(words).replace(/ ?[¶§🔗]$| #$/u, "");
}

export function headingsOf(markdown: string): Heading[] {
  const headings: Heading[] = [];
  let fence: string | undefined;
  for (const { 1: ticks, 2: marks, 3: title, index } of markdown.matchAll(/^(`{3,})|^(#{1,6}) (.*)/gm)) {
    if (ticks && fence === undefined) fence = ticks;
    else if (ticks && ticks.length >= fence!.length) fence = undefined;
    else if (marks && fence === undefined) headings.push({ title: plain(title!), level: marks.length, start: index });
  }
  return headings;
}

/** A whole title beats a part of one. */
export function matchingHeadings(headings: Heading[], pattern: TextPattern): Heading[] {
  if ("source" in pattern) return headings.filter(({ title }) => textMatcher(pattern)(title));
  const wanted = normalize(pattern.text).replace(/^#+ /, "").replace(/…$/, "").toLowerCase();
  const tests = [
    (title: string): boolean => title === wanted,
    (title: string): boolean => hasWholeWords(title, wanted),
    (title: string): boolean => title.startsWith(wanted),
  ];
  return (
    tests.map((test) => headings.filter(({ title }) => test(title.toLowerCase()))).find(({ length }) => length > 0) ??
    []
  );
}

/** Each of the chosen headings with its text, up to the next heading that is not below it. */
export function sectionsUnder(markdown: string, headings: Heading[], chosen: Heading[]): string {
  const sections: string[] = [];
  let end = 0;
  for (const { start, level } of chosen) {
    if (start < end) continue;
    end = headings.find((next) => next.start > start && next.level <= level)?.start ?? markdown.length;
    sections.push(markdown.slice(start, end).trimEnd());
  }
  return sections.join("\n\n");
}
