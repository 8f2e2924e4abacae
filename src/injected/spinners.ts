// Finds the signs with which a page tells a person to wait.
import { flatParent } from "./dom/tree.ts";
import { isOnScreen } from "./dom/visibility.ts";

const INDETERMINATE = "[role=progressbar]:not([aria-valuenow],[aria-hidden=true]),progress:indeterminate";
const LOADER_CLASS = /spin|loader|loading|skeleton|shimmer/i;
/** A logo or a globe that turns is larger or slower than this. */
const LARGEST_PX = 128;
const SLOWEST_TURN_MS = 2500;

export interface Spinner {
  element: Element;
  /** When its animation began, by `performance.now()`. */
  startedAt?: number;
}

function spinnerOf({ playState, effect, startTime }: Animation): Spinner[] {
  if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return [];
  const { endTime, duration } = effect.getComputedTiming();
  if (endTime !== Infinity || Number(duration) > SLOWEST_TURN_MS) return [];
  const element = effect.target;
  // A control may keep its spinner turning, unseen, in a pseudo-element.
  const pseudo = effect.pseudoElement && getComputedStyle(element, effect.pseudoElement);
  if (pseudo && (pseudo.opacity === "0" || pseudo.visibility !== "visible")) return [];
  const turns = (): boolean =>
    effect.getKeyframes().some(({ rotate, transform }) => rotate ?? String(transform).includes("rotate")) &&
    (effect.pseudoElement !== null || (element.clientWidth <= LARGEST_PX && !/[\p{L}\d] /u.test(element.textContent)));
  const isSpinner =
    element.closest(INDETERMINATE) !== null ||
    [element, flatParent(element)].some((each) => LOADER_CLASS.test(each?.classList.value ?? "")) ||
    turns();
  return isSpinner ? [{ element, startedAt: Number(startTime ?? performance.now()) }] : [];
}

/** The spinners and endless progress bars that a person sees now. */
export function drawnSpinners(animations = document.getAnimations()): Spinner[] {
  const animated = animations.flatMap(spinnerOf).filter(({ element }) => isOnScreen(element));
  const stated = [...document.querySelectorAll(INDETERMINATE)].filter(
    (bar) => isOnScreen(bar) && !animated.some(({ element }) => bar.contains(element)),
  );
  return [...animated, ...stated.map((element) => ({ element }))];
}
