import type { Tester } from "@jest/expect-utils";
import { kindOf } from "../../core/errors.ts";
import { INSPECT } from "../../core/text.ts";
import { SPEC } from "../../session/locator-spec.ts";

type Library = typeof import("@jest/expect-utils");
declare const require: (name: "@jest/expect-utils") => Library;

/** Stands in for a value in what is expected, as `expect.any(Number)` does. */
export class Pattern {
  /** The library knows a pattern by this mark. */
  readonly $$typeof = Symbol.for("jest.asymmetricMatcher");
  readonly asymmetricMatch: (value: unknown) => boolean;
  readonly #code: string;

  constructor(code: string, test: (value: unknown) => boolean) {
    this.#code = code;
    this.asymmetricMatch = test;
  }

  [INSPECT](): string {
    return this.#code;
  }
}

/** `loose` ignores undefined properties and classes. `subset` also lets objects have more properties. */
export type Strictness = "strict" | "loose" | "subset";

/** The library lets one member of a Set stand for several of the other's, and tells the two realms' classes apart. */
function compareCollections(a: unknown, b: unknown, isEqual: (a: unknown, b: unknown) => boolean): boolean | undefined {
  const kind = kindOf(a);
  // Our own objects, such as locators, keep what they hold out of sight.
  if (typeof a === "object" && a && SPEC in a) return a === b;
  if (kind !== kindOf(b) || (kind !== "Set" && kind !== "Map")) return undefined;
  const unpaired = [...(b as Set<unknown>)];
  const takeTwin = (member: unknown): boolean => {
    const index = unpaired.findIndex((other) => isEqual(member, other));
    return index !== -1 && unpaired.splice(index, 1).length > 0;
  };
  return [...(a as Set<unknown>)].every(takeTwin) && unpaired.length === 0;
}

function compareClasses(a: unknown, b: unknown): false | undefined {
  const classOf = (value: unknown): string | undefined => (value as object | undefined)?.constructor?.name;
  return classOf(a) === classOf(b) ? undefined : false;
}

export function equals(actual: unknown, expected: unknown, strictness: Strictness = "loose"): boolean {
  // Value matchers cannot await an import. The bundler runs a required module when it is first asked for.
  const library = require("@jest/expect-utils");
  const testers: Tester[] = [
    ...(strictness === "strict" ? [compareClasses, library.sparseArrayEquality] : []),
    (a, b) => compareCollections(a, b, (x, y) => equals(x, y, strictness)),
    library.iterableEquality,
    library.arrayBufferEquality,
    ...(strictness === "subset" ? [library.subsetEquality] : []),
  ];
  return library.equals(actual, expected, testers, strictness === "strict");
}
