// Explains why a locator matched nothing, well enough to fix it without another look at the page.

import { isBlocked } from "../../core/blocked.ts";
import { ignore } from "../../core/errors.ts";
import { Progress } from "../../core/progress.ts";
import type { Step } from "../../core/selectors/locator-steps.ts";
import { parseSelector } from "../../core/selectors/selector-parser.ts";
import { plural, type TextPattern, truncate } from "../../core/text.ts";
import type { NearMatch, Wanted } from "../../injected/on-demand/diagnosis/near-matches.ts";
import type { TabFrame } from "../../tab/frame.ts";
import type { World } from "../../tab/world.ts";
import { revealClosedRoots } from "../closed-roots.ts";
import { findMatches, findOne, type Target } from "../find.ts";
import { ask, type Matches, queryDocument } from "../matches.ts";
import { shownUrl } from "../on-demand.ts";
import { inert, quoted } from "../snapshot/format.ts";
import { fitting, inTime, lineFor, otherTabs, readableFrames } from "./report.ts";
import { suggestLocators } from "./suggest.ts";

const MISS_TIME_MS = 2300;

const MOST_ELSEWHERE = 3;
const MOST_CLOSEST = 3;
const CLEAR_LEAD = 0.15;
const FIELDS = "input:not([type=submit],[type=button]),textarea,select,[contenteditable],[role$=box],[role=switch]";
const PRESSED = "a[href],button,[role=button],[role^=menuitem],[role=tab]";

async function describeHover(world: World, hiddenId: number | undefined): Promise<string[]> {
  const id = hiddenId === undefined ? null : await world.call("diagnosis.whatReveals", hiddenId);
  return id === null
    ? []
    : [`It shows on a hover. First: await page.${(await suggestLocators(world, [id]))[0]!.code}.hover()`];
}

async function listed(
  heading: string,
  { world, ids }: Pick<Matches, "world" | "ids">,
  preferences = {},
): Promise<string[]> {
  return ids.length === 0
    ? []
    : [heading, ...(await suggestLocators(world, ids.slice(0, MOST_ELSEWHERE), preferences)).map(lineFor)];
}

function textOf(pattern: TextPattern | undefined): string[] {
  if (!pattern) return [];
  return "text" in pattern ? [pattern.text] : pattern.source.replace(/\\[a-z]|\{[\d,]+\}/gi, " ").split("|");
}

function wantedBy(step: Step, previous: Step | undefined): Wanted | undefined {
  switch (step.kind) {
    case "role":
      return { texts: textOf(step.name), role: step.role };
    case "control":
      return { texts: textOf(step.name), ...(step.prefersFields ? { kind: FIELDS } : { isAnyControl: true }) };
    case "label":
      return { texts: textOf(step.pattern), kind: FIELDS };
    case "attribute":
      return { texts: textOf(step.pattern), kind: `[${step.name}]`, isMarkup: step.name === "id" };
    case "text":
    case "hasText":
      return { texts: textOf(step.pattern) };
    case "href":
      return { texts: [step.part], role: "link" };
    case "css":
    case "xpath": {
      const source = step.kind === "css" ? step.source : step.path;
      const words = [...source.matchAll(/[#.]([\w-]+)|=\s*([\w-]+)|"([^"]+)"|'([^']+)'/g)];
      const kind = /(?:^|[\s>/])(a|button|input|select|textarea|iframe|img|form|table|h[1-6])\b[^\s>/]*$/.exec(
        source,
      )?.[1];
      return { texts: words.slice(-2).map((match) => match.slice(1).join("")), kind, isMarkup: true };
    }
    case "has":
    case "each":
    case "and":
    case "or":
      return step.steps[0] && wantedBy(step.steps[0], undefined);
    default:
      return previous && wantedBy(previous, undefined);
  }
}

function isPlainlyFirst([first, second]: NearMatch[]): boolean {
  return first?.isClose === true && (!second || (!second.isClose && first.score - second.score >= CLEAR_LEAD));
}

function withHidden(step: Step): Step | Step[] {
  // A snapshot has no names for what is hidden, as in a closed menu, so its text has to do.
  if (step.kind === "control" && !step.prefersFields && !step.within && "text" in step.name) {
    const pattern = { ...step.name, exact: true };
    return [
      ...parseSelector(PRESSED),
      { kind: "hasText", pattern, negate: false },
      { kind: "visible", visible: false },
    ];
  }
  if (step.kind === "role") return { ...step, includeHidden: true };
  return step.kind === "visible" && step.visible ? [] : step;
}

class Miss {
  /** Its first suggestion is plainly what was meant, so the page need not be shown after it. */
  isPlain = false;
  readonly #progress: Progress;
  readonly #target: Target;
  /** The document in which the last steps ran, and those steps. */
  readonly #world: World;
  readonly #steps: Step[];

  constructor(progress: Progress, target: Target, world: World, steps: Step[]) {
    this.#progress = progress;
    this.#target = target;
    this.#world = world;
    this.#steps = steps;
  }

  get #preferences(): { prefersControl: boolean } {
    return { prefersControl: this.#steps.some(({ kind }) => kind === "control") };
  }

  get #otherFrames(): TabFrame[] {
    return readableFrames(this.#target.frame.tab).filter((frame) => frame !== this.#world.frame);
  }

  /** Adds to `lines` as it goes, so that what it has found counts if time runs out. */
  async explain(lines: string[]): Promise<void> {
    const { failedAt, before } = await this.#failingStep();
    const step = this.#steps[failedAt]!;
    if (step.kind === "nth")
      return void lines.push(`Before nth(${step.index}) it matches only ${plural(before, "element")}.`);
    lines.push(...(await this.#inMenus()));
    this.isPlain = lines.length > 0;
    if (this.isPlain) return;
    const reasons = await Promise.all([this.#inThisDocument(), this.#inOtherFrames(), this.#inOtherTabs()]);
    lines.push(...reasons.flat());
    this.isPlain = reasons[0].length === 0 && lines.length > 0;
    if (lines.length > 0) return;
    if (failedAt > 0) {
      lines.push(`Its first part matches ${plural(before, "element")}, but the rest finds nothing there.`);
    } else if (this.#steps.slice(1).some(({ kind }) => kind !== "nth" && kind !== "or"))
      lines.push("Already its first part matches nothing.");
    const wanted = wantedBy(step, this.#steps[failedAt - 1]);
    const hasScope = failedAt > 0 && !/^(has|hasText|and|or|visible)$/.test(step.kind);
    const scope = hasScope ? await queryDocument(this.#world, this.#steps.slice(0, failedAt), "one") : undefined;
    if (wanted) lines.push(...(await this.#closest({ ...wanted, scopeIds: scope?.ids })));
    const branches = this.isPlain ? [] : await this.#world.call("diagnosis.closedBranches");
    if (branches.length > 0)
      lines.push(`It may be in a closed branch, which press("ArrowRight") opens: ${branches.map(quoted).join(", ")}`);
    if (await this.#world.call("diagnosis.isMostlyCanvas"))
      lines.push(
        "Most of the page is a canvas, where locators see nothing. Use page.screenshot() and page.mouse.click(x, y).",
      );
  }

  async #failingStep(): Promise<{ failedAt: number; before: number }> {
    for (let failedAt = this.#steps.length - 1; failedAt > 0; failedAt--) {
      const { count } = await queryDocument(this.#world, this.#steps.slice(0, failedAt), "count");
      if (count > 0) return { failedAt, before: count };
    }
    return { failedAt: 0, before: 0 };
  }

  /** A click opens the menu by itself, once it is told which. */
  async #inMenus(): Promise<string[]> {
    const [step, other] = this.#steps;
    if (step?.kind !== "control" || step.prefersFields !== false || other || step.within || !("text" in step.name))
      return [];
    const name = quoted(step.name.text);
    const menus = new Set((await this.#world.call("diagnosis.menusTo", step.name.text)).map((each) => each.name));
    if (menus.size < 2 || menus.has("")) return [];
    const ways = [...menus].map((menu) => `  control(${name}, { in: ${quoted(menu)} })`);
    return ["Several of the site's closed menus have it. Use one of these:", ...ways];
  }

  async #inThisDocument(): Promise<string[]> {
    const world = this.#world;
    const loosened = async (heading: string, loosen: (step: Step) => Step | Step[]): Promise<string[]> => {
      const steps = this.#steps.flatMap(loosen);
      const isSame = JSON.stringify(steps) === JSON.stringify(this.#steps);
      if (isSame || steps.length === 0) return [];
      const matches = await queryDocument(world, steps, "one");
      const [id] = matches.ids;
      const hover = await describeHover(world, id);
      const reason = id === undefined || hover.length > 0 ? [] : ((await world.call("diagnosis.whatHides", id)) ?? []);
      return [await listed(heading, matches, this.#preferences), hover, reason].flat();
    };
    const inClosedRoots = async (): Promise<string[]> => {
      if (!(await revealClosedRoots(world))) return [];
      const matches = await ask(world, { steps: this.#steps, want: "one", seesClosedRoots: true });
      return await listed("It matches inside a closed shadow root:", matches);
    };
    const found = await Promise.all([
      loosened("It matches only what is hidden; open or reveal that first:", withHidden),
      loosened("It matches but for the state or level:", (step) =>
        step.kind === "role" ? { ...step, states: {} } : step,
      ),
      loosened("It matches, but in no row, card or section with that text:", (step) =>
        step.kind === "control" ? { ...step, within: undefined } : step,
      ),
      inClosedRoots(),
    ]);
    return found.flat();
  }

  /** A ref or a handle means nothing in another document. */
  async #search(frame: TabFrame): Promise<Matches | undefined> {
    if (this.#steps.some(({ kind }) => kind === "ref" || kind === "element")) return undefined;
    const matches = await queryDocument(await frame.world(this.#progress), this.#steps, "one");
    return matches.count > 0 ? matches : undefined;
  }

  async #inOtherFrames(): Promise<string[]> {
    const matches = (await inTime(this.#otherFrames.map((frame) => this.#search(frame)))).find(Boolean);
    if (!matches) return [];
    return await listed(`It matches ${matches.world.frame.parent ? "inside a" : "outside the"} frame:`, matches);
  }

  async #inOtherTabs(): Promise<string[]> {
    const found = await inTime(otherTabs(this.#target.frame.tab).map((other) => this.#search(other.mainFrame)));
    const other = found.findLast(Boolean)?.world.frame.tab;
    if (!other) return [];
    const where = `${other.openerId ? "a popup" : "another tab"}, ${inert(truncate(shownUrl(other.url), 120))}`;
    return [`It matches in ${where}. Go there first: await browser.switchTab("${other.id}")`];
  }

  /** It looks in the scope, if there is one, and then on the whole page. */
  async #closest(wanted: Wanted): Promise<string[]> {
    const search = async (world: World): Promise<(NearMatch & { world: World })[]> =>
      (await world.call("diagnosis.nearMatches", wanted, MOST_CLOSEST)).map((each) => ({ ...each, world }));
    const frames = wanted.scopeIds ? [] : this.#otherFrames;
    const [own, others] = await Promise.all([
      search(this.#world),
      inTime(frames.map(async (frame) => search(await frame.world(this.#progress)))),
    ]);
    const all = [...own, ...others.flat()].sort((a, b) => b.score - a.score);
    this.isPlain = isPlainlyFirst(all);
    const least = (all[0]?.score ?? 0) * (this.isPlain ? 0.6 : 0.35);
    const best = all.slice(0, MOST_CLOSEST).filter(({ score }) => score >= least);
    if (best.length === 0)
      return wanted.scopeIds ? this.#closest({ ...wanted, scopeIds: undefined }) : ["Nothing on the page is like it."];
    const lines = [wanted.scopeIds ? "Closest in it:" : "Closest on the page:"];
    for (const [world, group] of Map.groupBy(best, (each) => each.world)) {
      const ids = group.map(({ id }) => id);
      lines.push(...(await suggestLocators(world, ids, this.#preferences)).map(lineFor));
    }
    return lines;
  }
}

/** The iframes that a locator could enter, when the one that it names is not there. */
async function describeFrames(world: World): Promise<string[]> {
  const { ids } = await queryDocument(world, parseSelector("iframe, frame"), "one");
  return ids.length > 0
    ? await listed("The iframes there, each to be followed by .contentFrame():", { world, ids })
    : ["There is no iframe."];
}

export async function describeHidden(target: Target): Promise<string[]> {
  using progress = new Progress("The search for what hides it", MISS_TIME_MS);
  const element = await findOne(progress, target);
  if (isBlocked(element)) return [];
  return [
    (await element.world.call("diagnosis.whatHides", element.id)) ?? [],
    await describeHover(element.world, element.id),
  ].flat();
}

export async function describeMiss(target: Target): Promise<{ lines: string[]; isPlain: boolean }> {
  using progress = new Progress("The search for near matches", MISS_TIME_MS);
  const lines: string[] = [];
  let miss: Miss | undefined;
  const explain = async (): Promise<void> => {
    const matches = await findMatches(progress, target, "count");
    if (isBlocked(matches)) lines.push(...(await describeFrames(await target.frame.world(progress))));
    else if (matches.count > 0) lines.push("It matches now: it came just too late. Give it a longer timeout.");
    else if (matches.isBehindModal) lines.push("It matches only behind the modal that is open. Deal with that first.");
    else {
      miss = new Miss(progress, target, matches.world, matches.steps);
      await miss.explain(lines);
    }
  };
  // The page may change or stop answering meanwhile, and the timeout is still the error to report.
  await explain().catch(ignore);
  return { lines: fitting(lines), isPlain: miss?.isPlain === true && lines.length > 0 };
}
