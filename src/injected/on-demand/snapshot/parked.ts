// Tells the menus and panels that a page hides by putting them out of reach.
import { hasArea, meets } from "../../../core/shared/geometry.ts";
import type { DomCache } from "../../dom/cache.ts";
import { flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { clipsContent, isClippedAway, viewport } from "../../dom/visibility.ts";

const FAR_LEFT_PX = -900;
const FAR_UP_PX = -5000;
const BUTTONS = "a,button,input[type=button],input[type=submit]";

/** Whether it keeps its place in the window, so that no scrolling can bring it in. */
function isPinned(element: Element): boolean {
  for (const each of selfAndAncestors(element)) {
    const style = getComputedStyle(each);
    if (each !== element && clipsContent(each, style)) return false;
    if (style.position === "fixed") return !(each as HTMLElement).offsetParent;
  }
  return false;
}

/** A field or a text that is put aside is no such thing: it stands for what is drawn, or is meant for screen readers. */
export function isParked(element: Element, style: CSSStyleDeclaration): boolean {
  const { position } = style;
  if ((position !== "absolute" && position !== "fixed") || element.matches(":focus-within,[aria-live]")) return false;
  // A link that skips to a part of the page shows only to the keyboard, and a closed list only to screen readers.
  const isOutOfSight = (): boolean =>
    isClippedAway(element) || (element.clientHeight <= 1 && clipsContent(element, style));
  if (element.matches("a[href^='#'],ul:has(a[href*='#']),[role=listbox]") && isOutOfSight()) return true;
  if (position === "fixed" && style.opacity === "0") return element.textContent.trim() !== "";
  const box = element.getBoundingClientRect();
  if (!hasArea(box) || meets(box, viewport())) return false;
  const isFarLeft = style.direction === "ltr" && parseFloat(style.left) + box.width < FAR_LEFT_PX;
  if (!isFarLeft && !(parseFloat(style.top) + box.height < FAR_UP_PX) && !isPinned(element)) return false;
  return element.matches(BUTTONS) || element.querySelector(`${BUTTONS},li,label`) !== null;
}

export function isInParked(element: Element, cache: DomCache): boolean {
  const parent = flatParent(element);
  return isParked(element, getComputedStyle(element)) || (!!parent && cache.once(isInParked, parent));
}
