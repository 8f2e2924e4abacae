// What our hooks in the page's own world and our code in the isolated world say to each other. They use events on
// `performance`, which both worlds share and whose listeners `document.open()` leaves alone.

export const FROM_HOOKS = `ego-hook-${BUILD_ID}`;
export const TO_HOOKS = `ego-ask-${BUILD_ID}`;

export interface ClipboardContent {
  text: string;
  html?: string;
}

/** A window of Chrome's own, which is no part of the page's picture and which CDP cannot answer. */
export type BrowserPrompt = "passkey" | "account" | "folder" | "camera" | "screen" | "payment" | "device" | "share";

/** Times are by `performance.now()`. */
export interface PendingTimer {
  setAt: number;
  delay: number;
  dueAt: number;
  /** When it last came round, if it repeats. */
  repeatedAt: number | null;
}

export interface HookMessage {
  copied?: ClipboardContent;
  prompted?: BrowserPrompt;
  /** The page called `print()`. One that `listens` for printing would notice being printed a second time. */
  printed?: { listens: boolean };
  /** When the last timer that counts as pending work is due, by `performance.now()`. */
  timersDueAt?: number;
  /** The same for timers of up to `BRIEF_TIMER_MS`. */
  briefTimersDueAt?: number;
  /** Absent in a document that had scripts before it had our hooks. */
  timers?: PendingTimer[];
  /** A handler of a click or a key has put some of its work off for this long. */
  deferredMs?: number;
  lastInputAt?: number;
  /** When a worker that has said nothing since was started or sent a message. */
  workerAskedAt?: number;
  /** Until when settling waits for a worker's answer. */
  workerAwaitedUntil?: number;
  /** When the page last asked for an animation frame. */
  frameAskedAt?: number;
  /** The events, among those that are tracked, that the element itself listens for. */
  listensFor?: string[];
  /** Whether the page has listened for the viewport's scrolling, or observed what comes into view. */
  followsScrolling?: boolean;
  /** Whether the page has looked at the files of a drop since it was last asked. */
  hasReadDrop?: boolean;
  /** The element's closed shadow root. */
  root?: EventTarget | null;
}

/** `input` only tells of input. The question about listeners has the element as its `relatedTarget`. */
export type HookQuestion =
  "input" | "timers" | "all-timers" | "workers" | "listeners" | "scrolling" | "drops" | "shadowRoot";

export const TIMER_WORK = "a timer is running";
/** Settling waits for timers of up to this long. */
export const SHORT_TIMER_MS = 1000;
/** A timer of up to this long only splits one piece of work into several tasks. */
export const BRIEF_TIMER_MS = 100;
