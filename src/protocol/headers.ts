import { checkValue } from "../core/options.ts";

export interface Header {
  name: string;
  value: string;
}

/** Chrome joins the values of a repeated header with line breaks. */
export function headerList(headers: Record<string, string>): Header[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split("\n").map((value) => ({ name, value })));
}

/** `name` is in lower case. */
export function headerOf(headers: Record<string, string>, name: string): string | undefined {
  return Object.entries(headers).find(([each]) => each.toLowerCase() === name)?.[1];
}

export function headerObject(headers: Header[]): Record<string, string> {
  const byName = Map.groupBy(headers, ({ name }) => name.toLowerCase());
  return Object.fromEntries(
    [...byName].map(([name, all]) => [name, all.map(({ value }) => value).join(name === "set-cookie" ? "\n" : ", ")]),
  );
}

/** Headers from a script, in lower case. A line break could smuggle in another header, so it is refused. */
export function checkHeaders(title: string, headers: Record<string, string | undefined>): Record<string, string> {
  checkValue(`${title}: the headers`, headers, "object");
  const given = Object.entries(headers).filter((entry): entry is [string, string] => entry[1] !== undefined);
  for (const [name, value] of given) {
    checkValue(`${title}: header ${JSON.stringify(name)}`, value, "string");
    const isRepeated = name.toLowerCase() === "set-cookie";
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || (isRepeated ? /[\r\0]/ : /[\r\n\0]/).test(value))
      throw new TypeError(`${title}: header ${JSON.stringify(name)} has an invalid name or a line break`);
  }
  return Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
}
