// Declines consent banners, and closes offers and tours.
import { ignoreContextLost } from "../cdp/errors.ts";
import { isBlocked } from "../core/blocked.ts";
import { settlesWithin } from "../core/duration.ts";
import { ignore } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { Step } from "../core/selectors/locator-steps.ts";
import { quote } from "../core/text.ts";
import type { RuleStep } from "../injected/consent-rules.ts";
import type { Overlay, OverlayButton } from "../injected/on-demand/overlays/overlays.ts";
import { findMatches, findOne, type Target } from "../query/find.ts";
import { readFrame } from "../query/on-demand.ts";
import type { TabFrame } from "../tab/frame.ts";
import type { Tab } from "../tab/tab.ts";
import type { World } from "../tab/world.ts";
import { clickAction, tryPointer } from "./pointer.ts";

interface Found extends Overlay {
  world: World;
}

/** A banner may lead to its settings, and have an offer behind it. */
const MOST_ROUNDS = 6;
const CLICK_MS = 1500;
const LEAVING_MS = 2000;
const RULES_MS = 6000;
const POLL_MS = 25;

/** For an action: its element, and the iframe around that in each outer document. Empty if it has found none. */
type Blocking = Map<TabFrame, number>;

async function findOverlays(world: World, blocking?: Blocking, isInOverlay = false): Promise<Found[]> {
  const search = { isInOverlay, isForAction: !!blocking, targetId: blocking?.get(world.frame) };
  const { overlays, frames } = await world.call("overlays.findOverlays", search);
  // A frame that is stuck must not hold up an action that has nothing to do with it.
  const relevant = frames.filter(({ id, isOverlay }) => !blocking || isOverlay || id === search.targetId);
  const inner = await Promise.all(
    relevant.map(({ id, isOverlay }) => readFrame(world, id, (frame) => findOverlays(frame, blocking, isOverlay))),
  );
  return [...inner.flatMap((found) => found ?? []), ...overlays.map((overlay) => ({ ...overlay, world }))];
}

async function holdsWithin(
  { progress }: World,
  milliseconds: number,
  test: (tries: number) => Promise<boolean>,
): Promise<boolean> {
  const deadline = Date.now() + milliseconds;
  for (let tries = 0; !(await test(tries)); tries++) {
    if (Date.now() > deadline) return false;
    await progress.sleep(POLL_MS);
  }
  return true;
}

function click(world: World, id: number): Promise<boolean> {
  return holdsWithin(world, CLICK_MS, async (tries) => {
    const attempt = (): Promise<unknown> => tryPointer(world.element(id), clickAction({}), {}, tries);
    return !isBlocked(await world.frame.tab.withInput(world.progress, attempt).catch(ignoreContextLost));
  });
}

/** The frame of a banner is often hidden by the page around it, and not removed. */
async function isFrameHidden({ frame, progress }: World): Promise<boolean> {
  if (!frame.parent) return false;
  const owner = await frame.owner(progress);
  return (await owner.call("isVisible")) !== true || (await isFrameHidden(owner.world));
}

function leaves({ world, ...overlay }: Found): Promise<boolean> {
  const isGone = async (): Promise<boolean> =>
    !world.isCurrent || (await world.call("overlays.isGone", overlay)) || (await isFrameHidden(world));
  return holdsWithin(world, LEAVING_MS, async () => (await isGone().catch(ignoreContextLost)) ?? true);
}

/** The name of the library's rule that has declined the banner, if one has. */
async function declineByRules(world: World): Promise<string | undefined> {
  const { default: source } = await import("inline:injected/consent-rules.ts");
  const { objectId } = await world.callFunction(`function(){return ${source}}`, []);
  const call = async (name: string, value?: unknown): Promise<RuleStep> =>
    (
      await world.callFunction(`function(rules,value){return rules.${name}(value)}`, [{ objectId }, { value }], {
        returnByValue: true,
      })
    ).value as RuleStep;
  const run = async (): Promise<string | undefined> => {
    let step = await call("next");
    while ("code" in step) {
      const main = await world.frame.world(world.progress, "main");
      const result = await main.callFunction(`async function(){return !!await ${step.code}}`, []).catch(ignore);
      step = await call("next", { evalId: step.evalId, result: result?.value === true });
    }
    return step.rule ?? undefined;
  };
  const running = run().catch(ignoreContextLost);
  if (await world.progress.race(settlesWithin(running, RULES_MS))) return await running;
  await call("stop").catch(ignoreContextLost);
  return undefined;
}

/** Says whether nothing that can be turned off is still on. */
async function untickAll({ world, id }: Found): Promise<boolean> {
  const ticked = (): Promise<number[]> => world.call("overlays.tickedOptions", id);
  for (const option of await ticked())
    if ((await ticked()).includes(option) && !(await click(world, option))) return false;
  return (await ticked()).length === 0;
}

export async function dismissOverlays(progress: Progress, tab: Tab, blocking?: Blocking): Promise<void> {
  /** The steps that have been tried, none of which is worth trying twice. */
  const tried = new Set<string>();

  function isFirst({ world, text }: Found, name: string): boolean {
    const key = `${world.frame.id} ${text} ${name}`;
    if (tried.has(key)) return false;
    tried.add(key);
    return true;
  }

  async function press(overlay: Found, button: OverlayButton | undefined, done: string): Promise<boolean> {
    if (!button || !isFirst(overlay, button.label) || !(await click(overlay.world, button.id))) return false;
    if (await leaves(overlay)) tab.note(`${done} ${quote(overlay.text, Infinity)} with ${quote(button.label)}.`);
    return true;
  }

  async function step(overlay: Found): Promise<boolean> {
    const { world, kind, decline, save, settings, close } = overlay;
    if (kind === "offer") return await press(overlay, close, "Closed");
    if (kind === "toast") return await press(overlay, close, "Closed the message that was in the way,");
    if (await press(overlay, decline, "Declined the consent banner")) return true;
    if (isFirst({ ...overlay, text: "" }, "rules")) {
      const rule = await declineByRules(world);
      if (rule && (await leaves(overlay))) tab.note(`Declined the consent banner ${quote(overlay.text)}.`);
      return true;
    }
    if (
      save &&
      (await untickAll(overlay)) &&
      (await press(overlay, save, "Turned off all that is optional in the consent banner"))
    )
      return true;
    if (settings && isFirst({ ...overlay, text: "" }, "settings") && (await click(world, settings.id))) {
      const offersMore = async (): Promise<boolean> =>
        (await findOverlays(await tab.mainFrame.world(progress))).some((each) => each.decline ?? each.save);
      await holdsWithin(world, LEAVING_MS, offersMore);
      return true;
    }
    return await press(overlay, close, "Closed, without accepting it, the consent banner");
  }

  /** Says whether it has done something, after which the page has to be read again. */
  async function stepOnOneOf(found: Found[]): Promise<boolean> {
    for (const overlay of found) if (await step(overlay)) return true;
    for (const { kind, text } of found) {
      const what = kind === "consent" ? "a consent banner that could not be declined" : "an overlay that did not close";
      tab.note(`Left ${what}: ${quote(text)}. Nothing was accepted.`);
    }
    return false;
  }

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const found = await findOverlays(await tab.mainFrame.world(progress), blocking).catch(ignoreContextLost);
    if (found && !(await stepOnOneOf(found))) return;
  }
}

/** Whether the target is there, but a modal keeps a locator from seeing it. */
async function isBehindModal(progress: Progress, target: Target): Promise<boolean> {
  const steps = target.steps.flatMap((step): Step[] =>
    step.kind === "role"
      ? [
          { ...step, includeHidden: true },
          { kind: "visible", visible: true },
        ]
      : [step],
  );
  const found = await findMatches(progress, { ...target, steps }, "count");
  return !isBlocked(found) && (found.count > 0 || found.isBehindModal === true);
}

/** Declines a consent banner, or closes a toast, if that is what keeps an action from its element. Says whether there was one. */
export async function declineIfInTheWay(progress: Progress, target: Target): Promise<boolean> {
  const { tab } = target.frame;
  const blocking: Blocking = new Map();
  const element = await findOne(progress, target);
  for (
    let each = isBlocked(element) ? undefined : element;
    each;
    each = each.frame.parent && (await each.frame.owner(progress))
  )
    blocking.set(each.frame, each.id);
  const found = await findOverlays(await tab.mainFrame.world(progress), blocking);
  if (found.length === 0 || (blocking.size === 0 && !(await isBehindModal(progress, target)))) return false;
  await dismissOverlays(progress, tab, blocking);
  return true;
}
