// One try at finding a locator's elements, through the frames that it enters.
import { ignoreContextLost } from "../cdp/errors.ts";
import { settlesWithin } from "../core/duration.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { NamesakesError, WrongGuessError } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { ControlStep, Step } from "../core/selectors/locator-steps.ts";
import type { ElementCall } from "../injected/element-calls.ts";
import type { QueryRequest } from "../injected/selectors/query.ts";
import type { TabFrame } from "../tab/frame.ts";
import type { Handle } from "../tab/handle.ts";
import { waitForParser } from "../tab/navigation.ts";
import { PageElement, type World } from "../tab/world.ts";
import { type Matches, queryDocument } from "./matches.ts";

/** What a call works on. */
export interface Target {
  frame: TabFrame;
  /** The element that the steps start from, instead of the document. */
  root?: Handle;
  steps: Step[];
  /** Runs before each try, to clear overlays away. */
  beforeTry?: () => Promise<void>;
  /** Runs now and then while the tries are blocked, until it says that it has dealt with a consent banner or a closed menu. */
  clearWay?: (target: Target) => Promise<boolean>;
  /** The call acts on the element, so the step log is told which one that was. */
  isActedOn?: boolean;
  /** The call reads what is there now, and would silently miss what has not been parsed yet. */
  needsWholeDocument?: boolean;
  /** Set if the call fails early on an idle page. It says whether that is so at the moment. */
  givesUpWhenIdle?: () => boolean;
}

/** Nothing matches now. With `final`, nothing ever will. */
export interface Absent extends Blocked {
  absent: true;
  final?: string;
}

/** The matches, with the steps that ran in their document. */
type Found = (Matches & { steps: Step[]; isBehindModal?: boolean }) | Absent;

const MOST_PLAIN_CHOICES = 3;
const FRAME_PATIENCE_MS = 3000;
export const NO_MATCH: Absent = { blocked: "found no match", absent: true };
const NO_FRAME: Absent = { blocked: "found no iframe to look in", absent: true };

/** A call tries many times, but gives its note only once. */
const noted = new WeakSet<Progress>();

export function isAbsent(value: unknown): value is Absent {
  return isBlocked(value) && "absent" in value;
}

/** A ref is unique in its tab, so it is looked for in every frame. */
async function frameOfRef(
  progress: Progress,
  target: Target,
  step: Step & { kind: "ref" },
): Promise<TabFrame | undefined> {
  const frames = [...new Set([target.frame, ...target.frame.tab.frames()])];
  const isHere = async (world: World): Promise<boolean> => (await queryDocument(world, [step], "count")).count > 0;
  const hasSuccessor = (world: World): Promise<boolean> => world.call("snapshot.findSuccessor", step.ref);
  for (const test of [isHere, hasSuccessor])
    for (const frame of frames)
      if (!frame.isDetached && frame.state.isolated && (await test(await frame.world(progress)))) return frame;
  return undefined;
}

async function theOnly(progress: Progress, matches: Matches, first?: ElementCall): Promise<PageElement | Absent> {
  if (matches.count === 0) return NO_MATCH;
  progress.element = matches.element ?? progress.element;
  if (matches.passedOver && !noted.has(progress)) {
    noted.add(progress);
    matches.world.frame.tab.note(`${progress.title} took the one exact match, ${matches.passedOver}`);
  }
  if (matches.count === 1)
    return new PageElement(
      matches.world,
      matches.ids[0]!,
      first && matches.first && { ...first, value: matches.first.value },
    );
  const { describeAmbiguity } = await import("./diagnosis/at-once.ts");
  const headline = `${progress.title}: strict mode violation: it matches ${matches.count} elements`;
  const message = [headline, ...(await describeAmbiguity(matches))].join("\n");
  throw matches.areNamesakes && matches.count <= MOST_PLAIN_CHOICES
    ? new NamesakesError(message)
    : new WrongGuessError(message);
}

/** One look, through all the frames that the steps enter. */
export async function findMatches(
  progress: Progress,
  target: Target,
  want: QueryRequest["want"],
  first?: ElementCall,
): Promise<Found> {
  let { frame, steps } = target;
  for (const step of steps) if (step.kind === "invalid") throw new SyntaxError(step.message);
  if (frame.isDetached) throw new Error(`${progress.title}: the frame was detached`);
  const refAt = steps.findLastIndex(({ kind }) => kind === "ref");
  const refStep = steps[refAt];
  if (refStep?.kind === "ref") {
    const home = await frameOfRef(progress, target, refStep);
    if (!home)
      return {
        ...NO_MATCH,
        final: await (await import("./diagnosis/at-once.ts")).describeLostRef(frame.tab, refStep, progress),
      };
    frame = home;
    steps = steps.slice(refAt);
  } else if (target.root) {
    steps = [{ kind: "element", id: (await target.root.element(progress)).id }, ...steps];
  }
  return await findFrom({ progress, target, want, first }, frame, steps);
}

/** What stays the same while a lookup goes from frame to frame. */
interface Lookup {
  progress: Progress;
  target: Target;
  want: QueryRequest["want"];
  first?: ElementCall;
}

async function findFrom(lookup: Lookup, frame: TabFrame, steps: Step[]): Promise<Found> {
  const { progress, target, want, first } = lookup;
  if (target.needsWholeDocument) await waitForParser(progress, frame);
  const world = await frame.world(progress);
  const at = steps.findIndex(({ kind }) => kind === "frame" || kind === "anyFrame" || kind === "control");
  const step = steps[at];
  if (!step) return { ...(await queryDocument(world, steps, want, { first, describes: target.isActedOn })), steps };
  const outer = steps.slice(0, at);
  const rest = steps.slice(at + 1);
  if (step.kind === "control") {
    const found = await findControl(lookup, world, outer, step, rest);
    return isBlocked(found) || found.count > 0 ? found : { ...found, world, steps };
  }
  if (step.kind === "anyFrame") {
    const frames = frame.tab
      .frames()
      .filter((each) => each === frame || (each.state.isolated && isInside(each, frame)));
    return await findInOneOf(
      lookup,
      frames.map((each) => [each, rest]),
    );
  }
  const iframe = await theOnly(progress, await queryDocument(world, outer, "one"));
  if (isBlocked(iframe)) return NO_FRAME;
  const inner = await iframe.contentFrame();
  if (!inner) {
    const shown = await iframe.call("preview");
    if (isBlocked(shown) || /^<i?frame/.test(shown)) return NO_FRAME;
    throw new Error(`${progress.title}: ${shown} is not an <iframe>`);
  }
  if (/^(about:blank)?$/.test(inner.state.url)) await iframe.call("wakeLazyFrame");
  return await findFrom(lookup, inner, rest);
}

function isInside({ parent }: TabFrame, outer: TabFrame): boolean {
  return !!parent && (parent === outer || isInside(parent, outer));
}

async function findControl(
  lookup: Lookup,
  world: World,
  outer: Step[],
  step: ControlStep,
  rest: Step[],
): Promise<Found> {
  const scopeIds = outer.length > 0 ? (await queryDocument(world, outer, "all")).ids : undefined;
  const { findControls } = await import("./names.ts");
  const { reachable, covered } = await findControls(world, step, scopeIds);
  // An index counts through all the frames.
  const nth = rest[0]?.kind === "nth" ? rest[0].index : undefined;
  const chosen = nth === undefined ? reachable : reachable.slice(nth, nth + 1 || undefined);
  const byFrame = Map.groupBy(chosen, (each) => each.world.frame);
  if (byFrame.size === 0) byFrame.set(world.frame, []);
  const places = [...byFrame].map(([frame, own]): [TabFrame, Step[]] => [
    frame,
    [{ kind: "elements", ids: own.map(({ id }) => id) }, ...rest.slice(nth === undefined ? 0 : 1)],
  ]);
  const found = await findInOneOf(lookup, places, true);
  const areNamesakes = chosen.every(({ name }) => "text" in step.name && name === step.name.text);
  return isBlocked(found) ? found : { ...found, isControl: true, areNamesakes, isBehindModal: covered.length > 0 };
}

/** Runs steps in several frames, of which only one may have matches. With `sumsCounts`, a count may span them. */
async function findInOneOf(lookup: Lookup, places: [TabFrame, Step[]][], sumsCounts = false): Promise<Found> {
  const { progress, target, want } = lookup;
  const search = async ([frame, steps]: [TabFrame, Step[]]): Promise<Found | undefined> => {
    const finding = findFrom({ ...lookup, first: undefined }, frame, steps);
    if (frame === target.frame) return await finding;
    // A frame that is stuck or leaves must not hide what is in the others.
    const lenient = finding.catch(ignoreContextLost);
    return (await progress.race(settlesWithin(lenient, FRAME_PATIENCE_MS))) ? await lenient : undefined;
  };
  if (places.length === 1) return await findFrom(lookup, ...places[0]!);
  const results = await Promise.all(places.map(search));
  const found = results.filter((each): each is Exclude<Found, Absent> => !!each && !isBlocked(each) && each.count > 0);
  if (found.length <= 1) return found[0] ?? results[0] ?? NO_MATCH;
  const count = found.reduce((sum, each) => sum + each.count, 0);
  if (want === "count" && sumsCounts) return { ...found[0]!, count };
  const { describeAmbiguity } = await import("./diagnosis/at-once.ts");
  const offers = await Promise.all(found.map(describeAmbiguity));
  const headline = `${progress.title}: strict mode violation: it matches ${count} elements in multiple frames`;
  throw new WrongGuessError([headline, ...new Set(offers.flat())].join("\n"));
}

/** `first` is the call that will be made on the element next. */
export async function findOne(progress: Progress, target: Target, first?: ElementCall): Promise<PageElement | Absent> {
  const matches = await findMatches(progress, target, "one", first);
  return isBlocked(matches) ? matches : await theOnly(progress, matches, first);
}
