// Writes locators for elements, and runs each to check that it finds that element and no other.
import type { Step } from "../../core/selectors/locator-steps.ts";
import { parseSelector } from "../../core/selectors/selector-parser.ts";
import type { TextPattern } from "../../core/text.ts";
import type { Container, LocatorCandidates } from "../../injected/on-demand/diagnosis/locator-candidates.ts";
import type { World } from "../../tab/world.ts";
import { queryDocument } from "../matches.ts";
import { readNamed, refsOf } from "../on-demand.ts";
import { quoted } from "../snapshot/format.ts";

/** A locator, from the page on, as code and as steps. */
export interface Written {
  code: string;
  steps: Step[];
}

export interface Suggestion extends Written {
  ref: number;
  states: string[];
  /** The text around it, for a locator that tells it from its like only by position or markup. */
  context?: string;
}

interface Preferences {
  prefersTestId?: boolean;
  /** The script used `control`, so it is answered in kind. */
  prefersControl?: boolean;
}

const LONGEST_TEXT = 60;
/** On a large page each check is slow. After this long, only the quickest kind of locator is tried. */
const SEARCH_MS = 1200;

function chain(...parts: Written[]): Written {
  const code = parts.map((part) => part.code).filter(Boolean);
  return { code: code.join("."), steps: parts.flatMap(({ steps }) => steps) };
}

function byCss(selector: string, method = "locator"): Written {
  const code = /^[^'\\\n]*"[^'\\\n]*$/.test(selector)
    ? `'${quoted(selector).slice(1, -1).replaceAll('\\"', '"')}'`
    : quoted(selector);
  return { code: `${method}(${code})`, steps: parseSelector(selector) };
}

/** The start of a long text, which matches as well as the whole. */
function start(text: string): string {
  return text.length <= LONGEST_TEXT ? text : text.slice(0, LONGEST_TEXT).replace(/ \S*$|[\ud800-\udbff]$/, "");
}

/** The loose form and then, for a text that is whole, the exact one. */
function byText(text: string | undefined, write: (text: string, exact: boolean) => Written): Written[] {
  if (!text) return [];
  return start(text) === text ? [write(text, false), write(text, true)] : [write(start(text), false)];
}

function byRole(role: string, text?: string, exact = false): Written {
  const options = text ? `, { name: ${quoted(text)}${exact ? ", exact: true" : ""} }` : "";
  const name = text ? { text, exact } : undefined;
  return { code: `getByRole("${role}"${options})`, steps: [{ kind: "role", role, name, states: {} }] };
}

function byMethod(
  method: string,
  step: { kind: "text" | "label" } | { kind: "attribute"; name: string },
): (text: string, exact: boolean) => Written {
  return (text, exact) => ({
    code: `${method}(${quoted(text)}${exact ? ", { exact: true }" : ""})`,
    steps: [{ ...step, pattern: { text, exact } }],
  });
}

function byControl(name: string, within?: string): Written {
  const pattern = (text: string): TextPattern => ({ text, exact: false });
  return {
    code: `control(${quoted(name)}${within ? `, { in: ${quoted(within)} }` : ""})`,
    steps: [{ kind: "control", name: pattern(name), within: within ? pattern(within) : undefined }],
  };
}

/** The forms of `control` that could find it. */
function byControlName({ name, text, containers }: LocatorCandidates, hasNamesake: boolean): Written[] {
  const shown = start(name || text);
  if (!shown) return [];
  const texts = containers.flatMap((container) => container.hasText ?? container.name ?? []);
  const narrowed = texts.filter((within) => within !== shown).map((within) => byControl(shown, start(within)));
  return hasNamesake ? narrowed : [byControl(shown), ...narrowed];
}

function byContainer({ role, css, name, hasText }: Container): Written {
  const base = role ? byRole(role, name && start(name)) : byCss(css!);
  if (!hasText) return base;
  const filter: Step = { kind: "hasText", pattern: { text: hasText, exact: false }, negate: false };
  return chain(base, { code: `filter({ hasText: ${quoted(hasText)} })`, steps: [filter] });
}

/** The locators that go by what a person sees, the best first. */
function byMeaning(
  { role, name, label, placeholder, text, testId }: LocatorCandidates,
  prefersTestId: boolean,
): Written[] {
  const step: Step = { kind: "attribute", name: "data-testid", pattern: { text: testId ?? "", exact: true } };
  const byTestId =
    testId && testId.length <= LONGEST_TEXT ? [{ code: `getByTestId(${quoted(testId)})`, steps: [step] }] : [];
  const named = role ? byText(name, (each, exact) => byRole(role, each, exact)) : [];
  const others = [
    ...byText(label, byMethod("getByLabel", { kind: "label" })),
    ...byText(placeholder, byMethod("getByPlaceholder", { kind: "attribute", name: "placeholder" })),
    ...byText(text, byMethod("getByText", { kind: "text" })),
  ];
  // What has a name and no role is a drawn field, which only its caption names.
  const captioned = name && !role && !label ? [byControl(start(name))] : [];
  const seen = named.length > 0 ? named : [...captioned, ...others];
  return prefersTestId ? [...byTestId, ...seen] : [...seen, ...byTestId];
}

class Checker {
  readonly #world: World;
  readonly #deadline = Date.now() + SEARCH_MS;
  readonly #found = new Map<string, number[]>();

  constructor(world: World) {
    this.#world = world;
  }

  get isLate(): boolean {
    return Date.now() > this.#deadline;
  }

  async matches({ code, steps }: Written): Promise<number[]> {
    if (steps.some(({ kind }) => kind === "invalid")) return [];
    if (!this.#found.has(code)) this.#found.set(code, (await queryDocument(this.#world, steps, "all")).ids);
    return this.#found.get(code)!;
  }

  async finds(written: Written, id: number): Promise<boolean> {
    const ids = await this.matches(written);
    return ids.length === 1 && ids[0] === id;
  }
}

async function locatorFor(
  checker: Checker,
  id: number,
  facts: LocatorCandidates,
  { hasTwin = false, hasNamesake = false },
  { prefersTestId = false, prefersControl = false }: Preferences,
): Promise<Written | undefined> {
  const meant = byMeaning(facts, prefersTestId);
  const [byId, ...byMarkup] = facts.css.map((css) => byCss(css));
  const plain = meant.length > 0 ? meant : [...(facts.role ? [byRole(facts.role)] : []), byId!];
  const candidates = [
    ...(prefersControl ? byControlName(facts, hasNamesake) : []),
    // Running a locator that is known to be ambiguous can take long.
    ...plain.filter(({ code }) => !hasTwin || code.startsWith("getByTestId")),
    ...facts.containers.flatMap((container) => plain.slice(0, 2).map((own) => chain(byContainer(container), own))),
    byId!,
    ...byMarkup.slice(0, -1),
  ];
  for (const candidate of candidates) if (!checker.isLate && (await checker.finds(candidate, id))) return candidate;
  const index = checker.isLate ? -1 : (await checker.matches(plain[0]!)).indexOf(id);
  if (index !== -1) return chain(plain[0]!, { code: `nth(${index})`, steps: [{ kind: "nth", index }] });
  const path = byCss(facts.path);
  return path.code.length < 150 && (await checker.finds(path, id)) ? path : undefined;
}

async function candidatesOf(world: World, ids: number[]): Promise<(LocatorCandidates | null)[]> {
  return (await readNamed(world, (answers) => world.callForNodes("diagnosis.locatorCandidates", ids, answers)))
    .locatorCandidates;
}

/** The way from the page into a frame. Undefined if no selector reaches one of the iframes. */
async function wayInto({ frame, progress }: World): Promise<Written | undefined> {
  if (!frame.parent) return { code: "", steps: [] };
  const { world, id } = await frame.owner(progress);
  const [[facts], outer] = await Promise.all([candidatesOf(world, [id]), wayInto(world)]);
  const checker = new Checker(world);
  for (const css of facts && outer ? [...facts.css, facts.path] : []) {
    const written = byCss(css, "frameLocator");
    if (await checker.finds(written, id)) return chain(outer!, written, { code: "", steps: [{ kind: "frame" }] });
  }
  return undefined;
}

/** A locator for a later visit to the page. That of a read does not go by the text, which will be another by then. */
export async function lastingLocator(world: World, id: number, isRead: boolean): Promise<string | undefined> {
  const [[found], way] = await Promise.all([candidatesOf(world, [id]), wayInto(world)]);
  if (!found || !way) return undefined;
  const isNamedByText = isRead && found.name === found.text;
  const facts = isRead ? { ...found, text: "", name: isNamedByText ? "" : found.name } : found;
  const own = await locatorFor(new Checker(world), id, facts, {}, {});
  return own && chain(way, own).code;
}

/** A locator and a ref for each element. One that nothing else reaches is located by its ref. */
export async function suggestLocators(
  world: World,
  ids: number[],
  preferences: Preferences = {},
): Promise<Suggestion[]> {
  const [locatorCandidates, refs, way] = await Promise.all([
    candidatesOf(world, ids),
    refsOf(world, ids),
    wayInto(world),
  ]);
  const checker = new Checker(world);
  const looks = locatorCandidates.map((each) => (each ? byMeaning(each, false)[0]?.code : undefined));
  // To a verb for fields, a colon after a name makes no difference.
  const names = locatorCandidates.map((each) => (each?.name || each?.text)?.replace(/[\s:*]+$/, ""));
  const contexts = locatorCandidates.map((each) => each?.context);
  const isRepeated = (all: unknown[], index: number): boolean =>
    all.indexOf(all[index]) !== all.lastIndexOf(all[index]);
  // When time runs out on a large page, the refs are still of use.
  const orRef = (error: unknown): undefined => {
    if (!world.progress.timedOut) throw error;
  };
  const suggestions: Suggestion[] = [];
  for (const [index, facts] of locatorCandidates.entries()) {
    const ref = refs[index]!;
    const alike = { hasTwin: isRepeated(looks, index), hasNamesake: isRepeated(names, index) };
    const own = facts && way && (await locatorFor(checker, ids[index]!, facts, alike, preferences).catch(orRef));
    const hasText = own?.steps.some((step) => step.kind === "hasText" || (step.kind === "control" && step.within));
    suggestions.push({
      ...(own ? chain(way, own) : byCss(`@${ref}`)),
      ref,
      states: facts?.states ?? ["gone"],
      context: alike.hasTwin && !hasText && !isRepeated(contexts, index) ? contexts[index] : undefined,
    });
  }
  return suggestions;
}
