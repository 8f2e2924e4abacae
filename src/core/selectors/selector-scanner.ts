const CLOSERS: Record<string, string> = { "(": ")", "[": "]" };

/** The index after the unit that starts at `start`: an escape, a quoted string, a bracketed group or one character. */
export function unitEnd(source: string, start: number): number {
  const first = source[start]!;
  if (first === "\\") return start + /^\\(?:[\da-f]{1,6}\s?|.?)/is.exec(source.slice(start, start + 8))![0].length;
  const isQuote = first === '"' || first === "'";
  const closer = isQuote ? first : CLOSERS[first];
  if (!closer) return start + 1;
  for (let index = start + 1; index < source.length;) {
    if (source[index] === closer) return index + 1;
    index = isQuote && source[index] !== "\\" ? index + 1 : unitEnd(source, index);
  }
  throw new SyntaxError(`${first} is not closed`);
}

/** Splits at each `separator` that is outside quotes and brackets, or else outside what `skip` passes over. */
export function splitOutside(
  source: string,
  separator: string,
  skip: (source: string, index: number, partStart: number) => number = unitEnd,
): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let index = 0; index < source.length;) {
    if (source.startsWith(separator, index)) {
      parts.push(source.slice(start, index));
      start = index += separator.length;
    } else index = skip(source, index, start);
  }
  return [...parts, source.slice(start)];
}

/** The content of a string in either kind of quotes, or undefined if `source` is anything else. */
export function unquote(source: string): string | undefined {
  const content = /^(["'])((?:\\.|(?!\1)[^\\])*)\1$/s.exec(source)?.[2];
  return content?.replace(/\\(.)/gs, "$1");
}
