// What a document is still working on, apart from its requests.
import { BRIEF_TIMER_MS, SHORT_TIMER_MS, TIMER_WORK } from "../core/shared/page-hooks.ts";
import { askHooks, OVERDUE_MS } from "./ask-hooks.ts";
import { attribute, openShadowRoots, preview } from "./dom/tree.ts";
import { isVisible } from "./dom/visibility.ts";
import { shared } from "./dom/world-globals.ts";
import { afterTimers, nextFrame } from "./input/actionability.ts";
import { areScriptsEnabled } from "./input/hit-target.ts";
import { drawnSpinners } from "./spinners.ts";

/** A longer animation, such as a toast's countdown, is no transition. */
const LONGEST_TRANSITION_MS = 1500;
/** A script's own animation has no known end, so it counts only for this long after an input. */
const LONGEST_FADE_MS = 800;
/** A spinner that no input has started may be a part of the design, so it counts only for this long. */
const UNPROMPTED_SPINNER_MS = 2000;
/** The script hears of an answer up to this long after the page. */
const NEWS_LAG_MS = 150;
const COLOURS = /color$|shadow$|^(fill|stroke|outline-.*)$/;
const WORKER_WORK = { what: "waiting for an answer from a worker" };
const TRANSITION_WORK = { what: "a transition is running" };
const SPINNER_WORK = "a spinner is turning";

export interface PendingWork {
  what: string;
  /** How long it has been seen for. */
  ageMs?: number;
}

const firstSeenAt = shared("firstSeenAt", new WeakMap<Element, number>());

function ageOf(element: Element): number {
  return performance.now() - firstSeenAt.getOrInsertComputed(element, () => performance.now());
}

function endsWithin({ playState, effect, timeline }: Animation, milliseconds: number): boolean {
  return (
    playState === "running" &&
    timeline === document.timeline &&
    Number(effect?.getComputedTiming().endTime) <= milliseconds
  );
}

function busyRegion(): PendingWork | null {
  const busy = [...document.querySelectorAll("[aria-busy=true]")].findLast(isVisible);
  return busy ? { what: `${preview(busy)} is marked as busy`, ageMs: ageOf(busy) } : null;
}

export function timersDueInMs(): number {
  return (askHooks("timers").timersDueAt ?? 0) - performance.now();
}

/**
 * Whether a repeating timer has yet to take up the last answer: a brief one may be looking out for it, and one that the
 * answer has set leads to the next request of a chain.
 */
function takesUpAnswer(answeredAt: number, graceMs: number): boolean {
  const now = performance.now();
  if (now - answeredAt > SHORT_TIMER_MS + graceMs) return false;
  return (askHooks("all-timers").timers ?? []).some(({ setAt, delay, dueAt, repeatedAt }) => {
    if (repeatedAt === null || delay > SHORT_TIMER_MS || dueAt < now - graceMs) return false;
    if (delay <= BRIEF_TIMER_MS) return answeredAt + delay > now - graceMs;
    return repeatedAt > 0 && repeatedAt < answeredAt && setAt > answeredAt - NEWS_LAG_MS;
  });
}

/** The work that settling waits for. A timer that has come due within `graceMs` counts, since it may not have run yet. */
export function pendingWork({ withTransitions = true, graceMs = 0, answeredAt = -Infinity } = {}): PendingWork | null {
  if (document.readyState === "loading") return { what: "the document is still loading" };
  const now = performance.now();
  const { timersDueAt = 0, lastInputAt = -Infinity } = askHooks("timers");
  if (timersDueAt > Math.max(0, now - graceMs) || takesUpAnswer(answeredAt, graceMs)) return { what: TIMER_WORK };
  if ((askHooks("workers").workerAwaitedUntil ?? 0) > now) return WORKER_WORK;
  const animations = document.getAnimations();
  if (withTransitions && animations.some((each) => endsWithin(each, LONGEST_TRANSITION_MS))) return TRANSITION_WORK;
  const ages = drawnSpinners(animations).flatMap(({ element, startedAt }) => {
    const ageMs = startedAt === undefined ? ageOf(element) : now - startedAt;
    // An animation's start is that of its frame, which may lie just before the input.
    const isPrompted = lastInputAt > 0 && startedAt !== undefined && startedAt > lastInputAt - OVERDUE_MS;
    return isPrompted || ageMs < UNPROMPTED_SPINNER_MS ? ageMs : [];
  });
  return ages.length > 0 ? { what: SPINNER_WORK, ageMs: Math.min(...ages) } : busyRegion();
}

/** It has a script from a file, and nothing to see. */
export function isYetToBeDrawn(): boolean {
  const { body } = document;
  if (!body || body.getElementsByTagName("*").length > 50 || !document.querySelector("script[src]")) return false;
  const hasOwnContent = (each: Element): boolean =>
    each.matches("canvas,iframe,input,video") || each.localName.includes("-");
  return (
    body.innerText.trim() === "" &&
    ![...body.querySelectorAll("*")].some((each) => hasOwnContent(each) && each.clientHeight > 0)
  );
}

/** Lets a frame pass, and the timers that are overdue. Says whether the content changed meanwhile. */
export async function changesInAFrame(): Promise<boolean> {
  let hasChanged = false;
  const observer = new MutationObserver(() => (hasChanged = true));
  observer.observe(document, { childList: true, characterData: true, subtree: true });
  await nextFrame();
  if (areScriptsEnabled()) await afterTimers();
  observer.disconnect();
  return hasChanged;
}

/** Lets the page run the tasks that it has queued, which is much sooner than a frame. */
export function queuedTasks(): Promise<unknown> {
  return Promise.race([scheduler.postTask(() => {}, { priority: "background" }), nextFrame()]);
}

/** Gives a function that ends the watch, and says whether a script has faded or folded something, as jQuery does. */
function watchFades(): () => boolean {
  const { lastInputAt = -Infinity } = askHooks("timers");
  if (performance.now() - lastInputAt > LONGEST_FADE_MS) return () => false;
  const stepOf = (style: string | null): string | undefined =>
    /(?<![\w-])(opacity|height): [\d.]+/.exec(style ?? "")?.[0];
  let hasMoved = false;
  const observer = new MutationObserver((changes) => {
    hasMoved ||= changes.some(({ target, oldValue }) => {
      const step = stepOf(attribute(target as Element, "style"));
      return step !== undefined && step !== stepOf(oldValue);
    });
  });
  observer.observe(document, { attributeFilter: ["style"], attributeOldValue: true, subtree: true });
  return () => {
    observer.disconnect();
    return hasMoved;
  };
}

/**
 * Most buttons fade to another colour under the pointer. That is not worth a wait, but a state may be read from the colour.
 * Says whether there was any, of whose end the page hears in the next frame.
 */
function finishColourTransitions(): boolean {
  const isOfColour = (each: Animation): boolean =>
    each instanceof CSSTransition && COLOURS.test(each.transitionProperty);
  const running = document
    .getAnimations()
    .filter((each) => isOfColour(each) && endsWithin(each, LONGEST_TRANSITION_MS));
  for (const each of running) each.finish();
  return running.length > 0;
}

export interface DocumentWork {
  work: PendingWork | null;
  hasChanged: boolean;
  wantsFrame: boolean;
  /** A timer of a few milliseconds is running, as between two steps of drawing. */
  hasBriefTimer: boolean;
}

/** `sinceAnswerMs` is how long ago the last request that counts as work ended. */
export async function workAfterAFrame(sinceAnswerMs = Infinity): Promise<DocumentWork> {
  const startedAt = performance.now();
  const isFading = watchFades();
  const hasChanged = await changesInAFrame();
  const hasFinished = finishColourTransitions();
  const { frameAskedAt = 0, briefTimersDueAt = 0 } = askHooks("timers");
  const graceMs = performance.now() - startedAt;
  const answeredAt = startedAt - sinceAnswerMs;
  return {
    work: isFading() || hasFinished ? TRANSITION_WORK : pendingWork({ graceMs, answeredAt }),
    hasChanged,
    wantsFrame: frameAskedAt >= startedAt,
    hasBriefTimer: briefTimersDueAt > startedAt || takesUpAnswer(answeredAt, graceMs),
  };
}

/** Whether the document shows no sign of work, not even of a frame to draw. It takes no frame to tell. */
export async function isAtRest(sinceAnswerMs: number): Promise<boolean> {
  const answeredAt = performance.now() - sinceAnswerMs;
  await queuedTasks();
  const { frameAskedAt = -Infinity } = askHooks("timers");
  return performance.now() - frameAskedAt > OVERDUE_MS && !pendingWork({ graceMs: OVERDUE_MS, answeredAt });
}

export interface Horizon {
  /** A timer counts if it is due within this time. */
  timersMs: number;
  /** One that has been set in the last `sinceMs` counts if it is due within `dueMs`. */
  newTimers?: { sinceMs: number; dueMs: number };
  /** So does one that repeats, unless it has come round in the last `sinceMs`. */
  repeating?: { sinceMs: number; dueMs: number };
  /** How long a worker may take to answer. */
  answerMs: number;
}

/** Work that is too slow for settling to wait for, but may yet bring something. Undefined where timers are unknown. */
export function slowWork(horizon: Horizon): (PendingWork & { isRepeating?: boolean }) | null | undefined {
  const now = performance.now();
  const { timersMs, newTimers, repeating } = horizon;
  const { timers } = askHooks("all-timers");
  if (now - (askHooks("workers").workerAskedAt ?? -Infinity) < horizon.answerMs) return WORKER_WORK;
  if (!timers) return areScriptsEnabled() ? undefined : null;
  const pending = timers.filter(({ dueAt }) => dueAt > now - OVERDUE_MS);
  const isComing = pending.some(
    ({ setAt, dueAt, repeatedAt }) =>
      repeatedAt === null &&
      (dueAt - now < timersMs || (newTimers && now - setAt < newTimers.sinceMs && dueAt - now < newTimers.dueMs)),
  );
  if (isComing) return { what: TIMER_WORK };
  const isUntried = pending.some(({ dueAt, delay, repeatedAt }) => {
    if (repeatedAt === null || !repeating || dueAt - now > repeating.dueMs) return false;
    const lastRunAt = repeatedAt > now - OVERDUE_MS ? repeatedAt - delay : repeatedAt;
    return lastRunAt < now - repeating.sinceMs;
  });
  return isUntried ? { what: "a repeating timer is running", isRepeating: true } : null;
}

let changes: { observer: MutationObserver; lastAt: number; askedAt: number } | undefined;
const CHANGE_WATCH_MS = 2000;

/** How long ago the document last changed, or else the first of a run of calls was made. */
function unchangedForMs(): number {
  const now = performance.now();
  if (!changes) {
    const observer = new MutationObserver(() => {
      changes!.lastAt = performance.now();
      if (changes!.lastAt - changes!.askedAt < CHANGE_WATCH_MS) return;
      observer.disconnect();
      changes = undefined;
    });
    for (const root of [document, ...openShadowRoots(document)])
      observer.observe(root, { childList: true, characterData: true, attributes: true, subtree: true });
    changes = { observer, lastAt: now, askedAt: now };
  }
  changes.askedAt = now;
  return now - changes.lastAt;
}

/**
 * How long the document has been idle, up to `sinceMs`: it has not changed, and nothing is under way that could change
 * it within `withinMs`. It is not sure yet while a repeating timer has still to show what it does.
 */
export async function idleTime(sinceMs: number, withinMs: number): Promise<{ idleMs: number; isSure: boolean }> {
  await queuedTasks();
  const idleMs = Math.min(sinceMs, unchangedForMs());
  const slow = slowWork({ timersMs: withinMs, repeating: { sinceMs: idleMs, dueMs: withinMs }, answerMs: withinMs });
  const animations = document.getAnimations();
  const refresh = document.querySelector<HTMLMetaElement>("meta[http-equiv=refresh i]");
  const isBusy =
    (slow !== null && !slow?.isRepeating) ||
    document.readyState === "loading" ||
    animations.some((each) => endsWithin(each, Number(each.currentTime) + withinMs)) ||
    drawnSpinners(animations).length > 0 ||
    busyRegion() !== null ||
    parseFloat(refresh?.content ?? "") * 1000 < performance.now() + withinMs ||
    [...document.querySelectorAll<HTMLMediaElement>("video,audio")].some(({ paused, loop }) => !paused && !loop);
  return { idleMs: isBusy ? 0 : idleMs, isSure: slow === null };
}
