// Checks a pointer action on its first trusted event, when the page can no longer move the target away.
import type { Point } from "../../core/shared/geometry.ts";
import type { Verdict } from "../../core/shared/page-signal.ts";
import { isInClosedRoot, preview } from "../dom/tree.ts";
import { signal } from "../signals.ts";
import { takeChangedField } from "./leaving.ts";

export type Gesture = "move" | "press";

/** What a press has done to its target, before the release. */
export interface AfterPress {
  /** How far it has moved from under the pointer. */
  drift?: Point;
  /** The release cannot make a click on it any more. */
  lostBecause?: "disabled" | "replaced" | "moved";
  /** The field that the press has left was changed by that, so the page gets no click. */
  changedField?: string;
}

interface HitCheck {
  gesture: Gesture;
  targets: Element[];
  isHitAt: (point: Point) => boolean;
  afterPress: () => AfterPress;
  since: number;
  verdict: Verdict;
}

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const TOUCH_EVENTS = ["touchstart", "touchend"];
const PROBE_EVENT = `ego-probe-${BUILD_ID}`;
/** A script that dies during a hit check must not swallow later input. */
const LIFETIME_MS = 5000;

let hitCheck: HitCheck | undefined;
let isClickMissing = false;

function onEvent(event: Event): void {
  if (!hitCheck || !event.isTrusted || event.timeStamp > hitCheck.since + LIFETIME_MS) return;
  const isMove = event.type === "pointermove";
  if (isMove !== (hitCheck.gesture === "move")) return;
  if (hitCheck.verdict === null) {
    const path = event.composedPath();
    const { clientX, clientY } = event as MouseEvent;
    // The path leaves out what is inside a closed shadow root.
    const isHit = hitCheck.targets.some(isInClosedRoot)
      ? hitCheck.isHitAt({ x: clientX, y: clientY })
      : hitCheck.targets.some((target) => path.includes(target));
    hitCheck.verdict = isHit || (path[0] instanceof Element ? preview(path[0]) : "the document");
    signal({ verdict: hitCheck.verdict });
  }
  if (event.type === "pointerup") isClickMissing = true;
  if (event.type === "click") isClickMissing = !hitCheck.targets.some(({ isConnected }) => isConnected);
  if (hitCheck.verdict !== true && !isMove) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Listening from the start puts us ahead of the page's own listeners. `document.open()` removes them again. */
export function listenToPointer(): void {
  for (const type of [...PRESS_EVENTS, "pointermove"]) addEventListener(type, onEvent, true);
}

/** In a frame that is sandboxed without scripts, our listeners and timers do not run either. */
export function areScriptsEnabled(): boolean {
  // Where the tab's scripts are turned off, our listeners still run, but no timer does. The build renames a plain `.matches`.
  if (Reflect.get(matchMedia("(scripting: none)"), "matches")) return false;
  let ran = false;
  const target = document.createElement("i");
  target.addEventListener(PROBE_EVENT, () => (ran = true));
  target.dispatchEvent(new Event(PROBE_EVENT));
  return ran;
}

export function startHitCheck(check: Omit<HitCheck, "since" | "verdict">): void {
  endHitCheck();
  listenToPointer();
  // Only for now: a lasting touch listener would slow down scrolling.
  for (const type of TOUCH_EVENTS) addEventListener(type, onEvent, { capture: true, passive: false });
  isClickMissing = false;
  hitCheck = { ...check, since: performance.now(), verdict: null };
}

export function afterPress(): AfterPress {
  if (hitCheck?.verdict !== true) return {};
  const changedField = takeChangedField();
  if (!changedField) return hitCheck.afterPress();
  // Any verdict but `true` swallows the release.
  hitCheck.verdict = changedField;
  return { changedField };
}

/** The last press made no click on its target, as when the page draws that anew before the release. */
export function wasClickLost(): boolean {
  return isClickMissing;
}

export function endHitCheck(): Verdict {
  for (const type of TOUCH_EVENTS) removeEventListener(type, onEvent, true);
  const verdict = hitCheck?.verdict ?? null;
  hitCheck = undefined;
  return verdict;
}
