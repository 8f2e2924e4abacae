// Ends the wait for a locator once nothing more can come.
import type { Blocked } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import { AWAITED_TYPES } from "../protocol/page-work.ts";
import { askFrames } from "./settle.ts";
import type { Tab } from "./tab.ts";

const IDLE_MS = 1000;
/** Most waits are over sooner than this, and are not slowed by asking. */
const FIRST_CHECK_MS = 50;
/** A socket, a stream or a long poll may bring something for this long after it was last in use. */
const PUSH_MS = 10_000;
/** A picture's `load` handler may change the page, but one that hangs will not. */
const MEDIA_MS = 3000;
const IDLE = "The page is idle, so the wait ended early. A given { timeout } is waited out.";

/** Until when the network has been, or is, a possible source of change. */
function networkBusyAt({ model }: Tab): number {
  const now = Date.now();
  const { work, inFlight, mainFrame } = model;
  const awaitsPush = now - work.lastPromptedAt < PUSH_MS;
  const isBusy =
    mainFrame.requestedUrl !== undefined ||
    work.channels.some(({ activeAt }) => awaitsPush || now - activeAt < PUSH_MS) ||
    inFlight.values().some(({ type = "", isLongPoll, startedAt, unreadFrom = Infinity }) => {
      if (now > unreadFrom) return false;
      if (isLongPoll) return awaitsPush;
      return AWAITED_TYPES.test(type) || now - startedAt < MEDIA_MS;
    });
  return isBusy ? now : model.lastRequestEndedAt;
}

/** Gives what to call after each try that was blocked. That throws a timeout once the page has been idle for long enough. */
export function watchIdleness(progress: Progress, own: Tab): (last: Blocked, isScriptIdle: boolean) => Promise<void> {
  const startedAt = Date.now();
  let idleSince = startedAt;
  let lastInputs = own.evidence.inputs - own.evidence.blockedInputs;
  return async ({ blocked }, isScriptIdle) => {
    const { id, openerId, session, evidence } = own;
    const inputs = evidence.inputs - evidence.blockedInputs;
    if (!isScriptIdle || inputs !== lastInputs) idleSince = Date.now();
    lastInputs = inputs;
    if (Date.now() - startedAt < FIRST_CHECK_MS || progress.remainingMs === Infinity) return;
    // A popup and its opener can change each other.
    const tabs = [...session.tabs.values()].filter(
      (tab) => tab.sessionId && !tab.closed && (tab.id === id || tab.openerId === id || tab.id === openerId),
    );
    const networkAt = (): number => Math.max(...tabs.map(networkBusyAt));
    const askedAt = Date.now();
    idleSince = Math.max(idleSince, networkAt());
    if (idleSince >= askedAt) return;
    const frames = tabs.flatMap((tab) => tab.frames());
    const answers = await askFrames(progress, frames, (world) =>
      world.call("idleTime", askedAt - idleSince, progress.remainingMs),
    );
    const idleMs = Math.min(...answers.map((answer) => answer?.idleMs ?? 0), askedAt - idleSince);
    idleSince = Math.max(idleMs === 0 ? Date.now() : askedAt - idleMs, networkAt());
    if (askedAt - idleSince < IDLE_MS || !answers.every((answer) => answer?.isSure)) return;
    progress.status = blocked;
    progress.giveUp(IDLE);
  };
}
