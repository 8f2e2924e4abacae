import { messageOf } from "../errors.ts";
import { didYouMean } from "../similarity.ts";
import { quote, type TextPattern } from "../text.ts";
import { parseCss } from "./css-parser.ts";
import { ARIA_ROLES, type RoleStep, STATE_ROLES, type Step } from "./locator-steps.ts";
import { splitOutside, unitEnd, unquote } from "./selector-scanner.ts";

const ATTRIBUTE_ENGINES = ["id", "data-testid", "data-test-id", "data-test"];
const ENGINES = ["css", "xpath", "text", "role", "nth", "visible", "ref", "aria-ref", ...ATTRIBUTE_ENGINES];
/** Further engines, by name. `compat` adds them. */
export const addedEngines = new Map<string, (body: string) => Step>();
const ROLE_FLAGS = ["checked", "disabled", "expanded", "pressed", "selected", "include-hidden"];
const ROLE_ATTRIBUTE =
  /^\s*\[\s*([\w-]+)\s*(?:([*^$]?=)\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\])+\/[a-z]*|[^\]\s]+)\s*([is])?\s*)?\]/s;

const ROLE_MISTAKES: Record<string, string> = {
  a: "link",
  input: "textbox",
  textarea: "textbox",
  select: "combobox",
  dropdown: "combobox",
  image: "img",
  nav: "navigation",
  modal: "dialog",
  header: "banner",
  footer: "contentinfo",
};

/** Refuses a role step that could never match. */
export function checkRole(step: RoleStep): RoleStep {
  const { role, states } = step;
  if (!ARIA_ROLES.has(role)) {
    const advice = Object.hasOwn(ROLE_MISTAKES, role) ? ` Use "${ROLE_MISTAKES[role]}".` : didYouMean(role, ARIA_ROLES);
    throw new SyntaxError(`${quote(role)} is not an ARIA role.${advice || " For plain text, use getByText."}`);
  }
  for (const [state, roles] of Object.entries(STATE_ROLES)) {
    if (states[state as keyof typeof STATE_ROLES] !== undefined && !roles.includes(role)) {
      throw new SyntaxError(`"${state}" is only supported for roles: ${roles.join(", ")}`);
    }
  }
  return step;
}

function parseRegExp(source: string): TextPattern | undefined {
  const [, body, flags] = /^\/(.+)\/([dgimsuvy]*)$/s.exec(source) ?? [];
  return body === undefined ? undefined : { source: new RegExp(body, flags).source, flags: flags! };
}

function parseText(body: string): Step {
  const quoted = unquote(body);
  if (quoted !== undefined) return { kind: "text", pattern: { text: quoted, exact: true }, own: true };
  return { kind: "text", pattern: parseRegExp(body) ?? { text: body, exact: false } };
}

function parseName(operator: string, value: string, caseFlag: string | undefined): TextPattern {
  const regExp = parseRegExp(value);
  if (regExp) return regExp;
  const text = unquote(value) ?? value;
  if (operator === "=" && caseFlag !== "i") return { text, exact: true };
  const start = operator === "=" || operator === "^=" ? "^" : "";
  const end = operator === "=" || operator === "$=" ? "$" : "";
  return { source: start + text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&") + end, flags: caseFlag === "i" ? "i" : "" };
}

function parseRole(body: string): Step {
  const role = /^[\w-]*/.exec(body)![0];
  const step: RoleStep = { kind: "role", role: role.toLowerCase(), states: {} };
  for (let rest = body.slice(role.length); rest.trim();) {
    const [whole, name = "", operator = "=", value = "true", caseFlag] = ROLE_ATTRIBUTE.exec(rest) ?? [];
    if (!whole) throw new SyntaxError(`expected [name="…"] or the like at ${quote(rest)}`);
    rest = rest.slice(whole.length);
    const plain = unquote(value) ?? value;
    if (name === "name" || name === "description") step[name] = parseName(operator, value, caseFlag);
    else if (name === "level" && /^\d+$/.test(plain)) step.states.level = Number(plain);
    else if (!ROLE_FLAGS.includes(name) || !/^(true|false|mixed)$/.test(plain)) {
      throw new SyntaxError(`${whole.trim()} is none of name, level, ${ROLE_FLAGS.join(", ")} with a fitting value`);
    } else if (name === "include-hidden") step.includeHidden = plain === "true";
    else Object.assign(step.states, { [name]: plain === "mixed" ? plain : plain === "true" });
  }
  return checkRole(step);
}

export function parseEngine(engine: string, body: string): Step {
  if (ATTRIBUTE_ENGINES.includes(engine)) {
    return { kind: "attribute", name: engine, pattern: { text: unquote(body) ?? body, exact: true } };
  }
  switch (engine) {
    case "css":
      return { kind: "css", source: body, selectors: parseCss(body) };
    case "xpath":
      return { kind: "xpath", path: body };
    case "text":
      return parseText(body);
    case "role":
      return parseRole(body);
    case "nth":
      if (!/^-?\d+$/.test(body)) throw new SyntaxError("nth= takes a whole number");
      return { kind: "nth", index: Number(body) };
    case "visible":
      if (body !== "true" && body !== "false") throw new SyntaxError("visible= takes true or false");
      return { kind: "visible", visible: body === "true" };
    case "ref":
    case "aria-ref":
      if (!/^e?\d+$/.test(body)) throw new SyntaxError("a ref is the number that a snapshot shows, as in @12");
      return { kind: "ref", ref: Number(body.replace("e", "")) };
  }
  const parseAdded = addedEngines.get(engine);
  if (parseAdded) return parseAdded(body);
  throw new SyntaxError(`${engine}= is not a selector engine.${didYouMean(engine, ENGINES)}`);
}

function parsePart(part: string): Step {
  const [, engine, body = ""] = /^([a-z][\w-]*)\s*=(.*)$/is.exec(part) ?? [];
  if (engine) return parseEngine(engine, body.trim());
  const ref = /^(?:@(.*)|\[ref=(e?\d+)\])$/s.exec(part);
  if (ref) return parseEngine("ref", ref[1] ?? ref[2]!);
  if (unquote(part) !== undefined) return parseText(part);
  return parseEngine(/^(\(*\/|\(*\.\.?\/|\.\.$)/.test(part) ? "xpath" : "css", part);
}

/** Only strings and escapes can hide a `>>`. */
function skipInChain(source: string, index: number, start: number): number {
  // In text=Don't and text='90s, the quote is only a character.
  const opensString =
    /["']/.test(source[index]!) &&
    !/^\s*text\s*=\s*\S/.test(source.slice(start, index)) &&
    !/^\s*text\s*=\s*(["'])(?:\\.|(?!\1)[^\\])*$/s.test(source.slice(start));
  return opensString ? unitEnd(source, index) : index + (source[index] === "\\" ? 2 : 1);
}

/** In `*css=li >> text=new`, the star marks the part whose elements are wanted; the rest must be inside them. */
function parseChain(parts: string[]): Step[] {
  const starred = parts.findIndex((part) => /^\*[a-z][\w-]*\s*=/i.test(part));
  const steps = parts.map((part, index) => parsePart(index === starred ? part.slice(1) : part));
  if (starred === -1 || starred === parts.length - 1) return steps;
  return [...steps.slice(0, starred + 1), { kind: "has", steps: steps.slice(starred + 1), negate: false }];
}

/** Reads a selector string: CSS, XPath, `engine=…` or a ref, chained by `>>`. */
export function parseSelector(source: string): Step[] {
  try {
    return parseChain(splitOutside(source, ">>", skipInChain).map((part) => part.trim()));
  } catch (error) {
    return [{ kind: "invalid", message: `Invalid selector ${quote(source)}: ${messageOf(error)}` }];
  }
}
