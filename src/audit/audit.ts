// `page.audit`: gathers the faults of the current document, and compares them with those of the last audit.
import { withoutPasswords } from "../core/addresses.ts";
import type { Progress } from "../core/progress.ts";
import type { ClockState } from "../core/shared/clock.ts";
import type { Finding } from "../core/shared/findings.ts";
import type { Size } from "../core/shared/geometry.ts";
import { plural, truncate } from "../core/text.ts";
import type { Timeline } from "../injected/on-demand/audit/timeline.ts";
import { ISOLATED_WORLD } from "../protocol/messages.ts";
import { command } from "../protocol/types.ts";
import { refsOf } from "../query/on-demand.ts";
import { askFrames, settle, SETTLE_TIMEOUT_MS } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import type { World } from "../tab/world.ts";
import { compare, distinct, type Fault, isIncidental, remainingMs, type Run, withConditions } from "./findings.ts";
import { loggedFaults } from "./logged.ts";
import { writeReport } from "./report.ts";
import { type DeviceMetrics, findOverflows, nameOfSize } from "./sizes.ts";

const PHONE = { width: 390, height: 844 };
/** A timer of a young page, or of its last step, is waited for if it is due this soon after that. */
const LATE_WORK_MS = 2500;
const MOST_REMEMBERED = 300;

async function waitForLateWork(world: World, earlier: Fault[]): Promise<void> {
  const { progress, frame } = world;
  const rest = (): Promise<unknown> => settle(progress, frame.tab, { staleAfterMs: SETTLE_TIMEOUT_MS });
  await rest();
  const timeline = await world.call("audit.readTimeline");
  const lastStepAt = timeline.interactions.findLast(({ verb }) => !/resize|scroll/.test(verb))?.time;
  const until = Date.now() + (lastStepAt ?? timeline.startedAt) + LATE_WORK_MS - timeline.readAt;
  const needed = earlier.map((fault) => remainingMs(fault, timeline)).filter((each) => each < LATE_WORK_MS * 2);
  const neededUntil = Date.now() + Math.max(0, ...needed);
  const hasTimer = async (): Promise<boolean> =>
    Date.now() < until && Boolean(await world.call("slowWork", { timersMs: until - Date.now(), answerMs: 0 }));
  let hasWaited = false;
  while (Date.now() < neededUntil || (await hasTimer())) {
    await progress.sleep(50);
    hasWaited = true;
  }
  if (hasWaited) await rest();
}

async function withRefs(world: World, findings: Finding[]): Promise<Finding[]> {
  const ids = [...new Set(findings.flatMap(({ elementId }) => elementId ?? []))];
  const refs = await refsOf(world, ids);
  return findings.map((finding) => ({ ...finding, ref: refs[ids.indexOf(finding.elementId!)] }));
}

async function checkAccessibility(world: World): Promise<{ findings: Finding[]; skipsContrast: boolean }> {
  if (!(await world.call("audit.hasAxe"))) {
    const source = await world.progress.race(world.frame.tab.session.host.readLibrary("axe-core"));
    // axe pauses between its rules, and no timer fires in a page whose scripts are off.
    const timer = "setTimeout=(run,delay)=>delay?0:void Promise.resolve().then(run)";
    await world.callFunction(`function(module,define,${timer}){${new TextDecoder().decode(source)}\n}`, []);
  }
  const { findings, skipsContrast } = await world.call("audit.accessibilityFaults");
  return { findings: await withRefs(world, findings), skipsContrast };
}

/** The worlds of the frames that are a part of the app, and no other site's. */
function ownFrames({ frame: { tab }, progress }: World): Promise<World[]> {
  const isOwn = (url: string): boolean => url === "about:srcdoc" || url.startsWith(`${URL.parse(tab.url)?.origin}/`);
  const own = tab.frames().filter(({ parent, state }) => parent && state.isolated && isOwn(state.url));
  return Promise.all(own.map((frame) => frame.world(progress)));
}

/** What changes after input may be meant to, so input during the load hides the faults of that. */
function hasHurriedLoad({ interactions: [first], waits }: Run, found: Fault[]): boolean {
  const ends = waits.flatMap(([start, end]) => (first && start < first.time && first.time < end ? end : []));
  return found.some(({ isDoubtful, time = 0 }) => isDoubtful && ends.some((end) => end < time && time < end + 200));
}

function remarksOn(run: Run, found: Fault[], earlier: Fault[]): string[] {
  const steps = distinct(run.interactions.filter((each) => !isIncidental(each))).length;
  const isOld = ({ key, time }: Fault): boolean =>
    time !== undefined &&
    time > run.updatedAt &&
    earlier.some((each) => each.key === key && each.document === run.document);
  return [
    `Covers ${run.sizes.join(" and ")}, and ${steps > 0 ? `the load and ${plural(steps, "interaction")}` : "only the load: use the controls first to check them too"}.`,
    hasHurriedLoad(run, found) && "Input during the load may hide a shift or a flash: call page.settle() before it.",
    run.wasHeld && "It loaded while the user held the space, when errors are not kept: reload to check those.",
    found.some(isOld) && "What has happened stays listed until a reload.",
    !run.watchesTexts && "Flashes on this site are watched from its next load.",
    run.skipsContrast && "The page is too large to check contrast.",
    !run.hasViewportTag && "With no viewport meta tag, a phone shows it zoomed out.",
  ].filter((remark) => typeof remark === "string");
}

function hindranceOf({ session, spaceId }: Tab): string | undefined {
  const { clock, context } = session.spaces.get(spaceId)?.settings ?? {};
  if ((clock as ClockState | undefined)?.isPaused) return "the clock is paused";
  return (context as { javaScriptEnabled?: boolean } | undefined)?.javaScriptEnabled === false
    ? "scripts are off"
    : undefined;
}

function watchTextsFromNextLoad(tab: Tab): Promise<void> {
  const source = `globalThis.ego${BUILD_ID}?.watchTextsOf(${JSON.stringify(URL.parse(tab.url)?.origin)})`;
  const commands = [command("Page.addScriptToEvaluateOnNewDocument", { source, worldName: ISOLATED_WORLD })];
  return tab.connection.send("Ego.setup", {
    scope: { tabId: tab.id },
    setup: { key: "audit", commands, topOnly: true },
  });
}

async function auditDocument(world: World, wanted: Size[] | undefined, setting?: DeviceMetrics): Promise<string> {
  const { progress } = world;
  const { tab } = world.frame;
  // A fragment is a part of the address only in an app that routes by it.
  const address = tab.url.replace(/#(?![/!]).*/, "");
  const swap = (text?: string): Promise<{ previous?: string }> =>
    progress.race(tab.connection.send("Ego.swapAudit", { tabId: tab.id, key: `${BUILD_ID} ${address}`, text }));
  const { previous } = await swap();
  const remembered = previous === undefined ? undefined : (JSON.parse(previous) as Fault[]);
  const earlier = remembered ?? [];
  await waitForLateWork(world, earlier);

  progress.status = "was checking accessibility";
  const worlds = [world, ...(await ownFrames(world))];
  const signatures = earlier.flatMap(({ conditions }) => conditions.shown?.signature ?? []);
  const [access, counts] = await Promise.all([
    Promise.all(worlds.map(checkAccessibility)),
    Promise.all(worlds.map((each) => each.call("audit.countShown", signatures))),
  ]);

  progress.status = "was trying the sizes";
  const { w, h, dpr } = await world.call("metrics");
  // A raw command may have given the tab another size than its setting.
  const metrics = setting && !setting.mobile ? { ...setting, width: w, height: h, deviceScaleFactor: dpr } : setting;
  const current = { width: metrics?.width ?? w, height: metrics?.height ?? h };
  const sizes = [...new Map((wanted ?? [PHONE, current]).map((size) => [nameOfSize(size), size])).values()];
  const overflows = await tab.withInput(progress, () => findOverflows(world, sizes, current, metrics));

  progress.status = "was reading the errors";
  const readFrame = async (each: World): Promise<Timeline> => {
    const timeline = await each.call("audit.readTimeline");
    const slow = timeline.findings.filter(({ kind }) => kind === "slow");
    return { ...timeline, findings: await withRefs(each, slow) };
  };
  const timeline = await world.call("audit.readTimeline");
  const inFrames = (await askFrames(progress, tab.frames().slice(1), readFrame)).flatMap((each) => each ?? []);
  const logged = await loggedFaults(progress, tab);
  const run: Run = {
    ...timeline,
    ...logged,
    interactions: [timeline, ...inFrames].flatMap((each) => each.interactions).sort((a, b) => a.time - b.time),
    document: `${world.context.uniqueId} ${timeline.startedAt}`,
    sizes: sizes.map(nameOfSize),
    shown: new Map(signatures.map((each, index) => [each, Math.max(...counts.map((own) => own[index]!))])),
    skipsContrast: access.some((each) => each.skipsContrast),
    hindrance: logged.wasHeld ? "reload first" : hindranceOf(tab),
  };
  const found = [
    ...logged.findings.filter(({ time }) => !timeline.isWritten || time! >= timeline.startedAt),
    ...(await withRefs(world, [...overflows, ...timeline.findings])),
    ...[...inFrames, ...access].flatMap(({ findings }) => findings),
  ].map((finding) => withConditions(finding, run));

  const comparison = compare(earlier, found, run);
  const { fresh, remaining, unchecked } = comparison;
  const faults = [...fresh, ...remaining, ...unchecked.map(({ fault }) => fault)].slice(0, MOST_REMEMBERED);
  await swap(JSON.stringify(faults));
  if (!run.watchesTexts) await progress.race(watchTextsFromNextLoad(tab));
  const start = `Audit of ${truncate(withoutPasswords(address), 100)}`;
  return writeReport(start, comparison, !remembered, remarksOn(run, found, earlier));
}

export async function audit(progress: Progress, tab: Tab, sizes?: Size[], metrics?: DeviceMetrics): Promise<string> {
  const { unreachableUrl } = tab.model.mainFrame;
  if (unreachableUrl) throw new Error(`${progress.title}: ${withoutPasswords(unreachableUrl)} did not load`);
  return await tab.mainFrame.inWorld(progress, "isolated", (world) => auditDocument(world, sizes, metrics));
}
