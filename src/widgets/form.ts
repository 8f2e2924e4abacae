// `fillForm`: sets many controls by their names, each with the verb that suits it, and reads them all back.
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { isError, kindOf, messageOf, WrongGuessError } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import { ISO_DATE, ISO_MONTH } from "../core/shared/date-format.ts";
import { keepsText } from "../core/shared/same-text.ts";
import { isRegExp, plural, quote } from "../core/text.ts";
import type { FormControl } from "../injected/on-demand/widgets/form.ts";
import { findOne } from "../query/find.ts";
import { endReportWithLook, type Target } from "../query/resolve.ts";
import { settle, settleIfNeeded } from "../tab/settle.ts";
import type { PageElement } from "../tab/world.ts";
import { stillThere } from "./driver.ts";
import { ask, clickOn } from "./gestures.ts";
import { keepOnly } from "./toggle-group.ts";

export type Verb = "fill" | "selectOption" | "setChecked" | "setInputFiles";

export interface FormEntry {
  name: string;
  value: unknown;
  target: Target;
  /** Makes a public call of its own, so that it has its own deadline and its own line in the step log. */
  set(verb: Verb, value: unknown): Promise<unknown>;
}

interface Done {
  element: PageElement;
  value: string | null;
}

const DAY_OR_TIME = /^(\d{4}-\d\d-\d\d|\d\d?:\d\d)/;
const FILE_PATH = /^(\.{0,2}\/|~\/).*\.\w{1,5}$/;
const SETTLE_MS = 2000;

function asText(value: unknown): unknown {
  if (typeof value === "number") return String(value);
  if (kindOf(value) !== "Date") return value;
  // `new Date("2027-02-23")` is midnight in UTC, and `new Date(2027, 1, 23)` is midnight here.
  const date = value as Date;
  return date.toJSON().endsWith("T00:00:00.000Z") ? date.toJSON().slice(0, 10) : date.toLocaleDateString("sv");
}

/** Two numbers for a slider, or two days, are the ends of a range. */
function valueFor({ kind }: FormControl, given: unknown): unknown {
  if (!Array.isArray(given)) return asText(given);
  const values = given.map(asText);
  const areDays = !/select|group/.test(kind) && values.every((each) => ISO_DATE.test(String(each)));
  return values.length === 2 && (kind === "range" || areDays) ? values.join(" to ") : values;
}

function verbFor({ kind }: FormControl, value: unknown): Verb {
  const [first] = [value].flat();
  const isFile = typeof first === "string" ? kind === "choice" && FILE_PATH.test(first) : "buffer" in Object(first);
  if (typeof value === "boolean") return "setChecked";
  if (kind === "file" || isFile) return "setInputFiles";
  if (Array.isArray(value) || isRegExp(value) || kind === "select" || kind === "group") return "selectOption";
  const isLabel = typeof value === "string" && !DAY_OR_TIME.test(value) && !ISO_MONTH.test(value) && value !== "";
  return isLabel && /choice|suggesting/.test(kind) ? "selectOption" : "fill";
}

export class FormFiller {
  readonly #progress: Progress;
  readonly #scope: Target;
  readonly #timeout: number;
  readonly #done = new Map<FormEntry, Done>();
  readonly #misses = new Map<FormEntry, string>();
  readonly #opened = new Set<number>();

  constructor(progress: Progress, scope: Target, timeout: number) {
    this.#progress = progress;
    this.#scope = scope;
    this.#timeout = timeout;
  }

  #settle(): Promise<unknown> {
    return settleIfNeeded(this.#progress, this.#scope.frame.tab, { limitMs: SETTLE_MS, staleAfterMs: SETTLE_MS });
  }

  /** Gives false if the control is not ready for its value yet. */
  async #trySet(entry: FormEntry): Promise<boolean> {
    const element = await findOne(this.#progress, entry.target);
    if (isBlocked(element)) return false;
    const control = await ask(element, "readFormControl");
    if (control.isDisabled) return false;
    const value = valueFor(control, entry.value);
    const verb = verbFor(control, value);
    const choices = control.kind === "group" && Array.isArray(value) && (await ask(element, "readGroup"));
    this.#progress.liftDeadline();
    const asFreeText = (error: unknown): Promise<unknown> => {
      const isUnlisted = error instanceof WrongGuessError && control.kind === "suggesting" && typeof value === "string";
      if (!isUnlisted) throw error;
      return entry.set("fill", value);
    };
    const setting = entry.set(verb, value).catch(asFreeText);
    const result = await setting.finally(() => this.#progress.restartDeadline(this.#timeout));
    if (!element.world.canAnswer) {
      if (verb === "fill" || element.frame.tab.dialog) throw new Error("it led to another page or to a dialog");
      // A search box or a filter often acts as soon as it has its choice.
      await this.#settle();
      return true;
    }
    if (choices) await keepOnly(element, choices, result as string[]);
    const current = await stillThere(element, entry.target);
    const isReadable = current && (typeof value !== "object" || Array.isArray(value) || isRegExp(value));
    const shown = isReadable ? (await ask(current, "readFormControl")).value : null;
    const hasChanged = typeof result === "string" && shown && !keepsText(shown, result);
    this.#done.set(entry, { element: current ?? element, value: hasChanged ? result : shown });
    return true;
  }

  /** Goes round for as long as one control makes another appear. Gives those that never did. */
  async #setAll(entries: FormEntry[]): Promise<FormEntry[]> {
    for (let waiting = entries, isLastRound = false; ;) {
      const left: FormEntry[] = [];
      for (const entry of waiting) {
        const isOver = await this.#trySet(entry).catch((error: unknown) => {
          this.#progress.throwIfAborted();
          if (!isError(error) || error.name === "AbortError") throw error;
          this.#done.delete(entry);
          return this.#misses.set(
            entry,
            messageOf(error).replace(/^(.*?\)\.\w+\(\)|.*?fillForm(\(\))?(?=: strict)):? /, ""),
          );
        });
        if (!isOver) left.push(entry);
      }
      if (left.length === 0 || (isLastRound && left.length === waiting.length)) return left;
      isLastRound = true;
      waiting = left;
      await settle(this.#progress, this.#scope.frame.tab, { limitMs: this.#progress.remainingMs / 2 });
    }
  }

  /** Opens the tab or the section that holds one of these controls. Says whether there was one. */
  async #reveal(absent: FormEntry[]): Promise<boolean> {
    const progress = this.#progress;
    const root = await this.#findRoot();
    if (isBlocked(root)) return false;
    const world = root?.world ?? (await this.#scope.frame.world(progress));
    const set = [...this.#done].flatMap(([{ name }, { element }]) =>
      element.world.context === world.context ? { name, id: element.id } : [],
    );
    for (const { name, target } of absent) {
      const section =
        isBlocked(await findOne(progress, target)) && (await world.call("widgets.sectionWith", name, set, root?.id));
      if (!section || this.#opened.has(section.id)) continue;
      this.#opened.add(section.id);
      await world.frame.tab.withInput(progress, () => clickOn(world.element(section.id)));
      world.frame.tab.note(`${progress.title} opened ${quote(section.title, 60)} for ${quote(name)}`);
      await this.#settle();
      return true;
    }
    return false;
  }

  /** Undefined for the whole page. */
  async #findRoot(): Promise<PageElement | Blocked | undefined> {
    const scope = this.#scope;
    return scope.steps.length > 0 || scope.root ? await findOne(this.#progress, scope) : undefined;
  }

  /** The controls that no longer hold what they did, and how each has changed. */
  async #changed(): Promise<Map<FormEntry, string>> {
    const changed = new Map<FormEntry, string>();
    await this.#settle();
    for (const [entry, { element, value }] of this.#done) {
      if (value === null) continue;
      const current = element.world.isCurrent ? await stillThere(element, entry.target) : undefined;
      const now = current && (await ask(current, "readFormControl")).value;
      if (now === undefined) changed.set(entry, "it was set, and has since left the page");
      else if (now !== null && now !== value && !keepsText(now, value, now))
        changed.set(entry, `it was set, and the page has since changed it to ${quote(now)}`);
    }
    return changed;
  }

  async #whyNotReady({ target }: FormEntry): Promise<{ lines: string[]; isPlain: boolean }> {
    if (!isBlocked(await findOne(this.#progress, target))) return { lines: ["it is disabled"], isPlain: false };
    const { describeMiss } = await import("../query/diagnosis/diagnose.ts");
    const { lines, isPlain } = await describeMiss(target);
    return { lines: ["there is no such control", ...lines], isPlain };
  }

  /** Those of the scope, or else of the forms that were filled in. With none, all may hint at a name that was missed. */
  async #emptyRequired(hasAbsent: boolean): Promise<string[]> {
    const scope = this.#scope;
    const root = await this.#findRoot();
    if (isBlocked(root)) return [];
    if (root) return await root.world.call("widgets.emptyRequiredFields", root.id);
    const used = [...this.#done.values()].map(({ element }) => element).filter(({ world }) => world.isCurrent);
    if (used.length === 0)
      return hasAbsent ? await (await scope.frame.world(this.#progress)).call("widgets.emptyRequiredFields") : [];
    const lastOfFrames = new Map(used.map((element) => [element.frame, element])).values();
    const names = lastOfFrames.map(({ world, id }) => world.call("widgets.emptyRequiredFields", id, true));
    return (await Promise.all(names)).flat();
  }

  async fill(entries: FormEntry[]): Promise<void> {
    const progress = this.#progress;
    await this.#settle();
    let absent = await this.#setAll(entries);
    while (absent.length > 0 && (await this.#reveal(absent))) absent = await this.#setAll(absent);
    // One control may reset another, as a country does the region.
    const reset = [...(await this.#changed()).keys()];
    await this.#setAll(reset);
    for (const [entry, change] of reset.length > 0 ? await this.#changed() : []) this.#misses.set(entry, change);
    let needsLook = this.#misses.size > 0;
    for (const entry of absent) {
      const { lines, isPlain } = await this.#whyNotReady(entry);
      this.#misses.set(entry, lines.join("\n"));
      needsLook ||= !isPlain;
    }
    if (this.#misses.size === 0) return;
    const missed = entries.filter((entry) => this.#misses.has(entry));
    const lines = [...Map.groupBy(missed, (entry) => this.#misses.get(entry)!)].map(
      ([reason, alike]) => `  ${alike.map(({ name }) => quote(name)).join(", ")}: ${reason.replaceAll("\n", "\n    ")}`,
    );
    const empty = (await this.#emptyRequired(absent.length > 0)).map((name) => quote(name, 60));
    if (empty.length > 0) lines.push(`Required, and still empty: ${empty.join(", ")}`);
    if (needsLook) endReportWithLook(progress, this.#scope.frame.tab);
    const others = missed.length < entries.length ? "; the others are set" : "";
    const headline = `${progress.title} could not set ${missed.length} of ${plural(entries.length, "control")}`;
    throw new Error([headline + others, ...lines].join("\n"));
  }
}
