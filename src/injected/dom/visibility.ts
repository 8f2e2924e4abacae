// Whether an element can be seen. The tests of that come first, from the weakest to the strictest.
import { type Edges, hasArea, overlap } from "../../core/shared/geometry.ts";
import { attribute, flatChildren, flatClosest, flatContains, flatParent, isElement, rootOf, shadowOf } from "./tree.ts";

/** Further than the slides of a carousel go. */
const FAR_LEFT_PX = -9000;
const NO_CONTENT = /^(script|style|noscript|template|head|datalist|title|desc|defs|metadata|symbol)$/;
const OPAQUE = /^(input|textarea|select|img|iframe|frame|video|audio|canvas|progress|meter|embed)$/;

export function viewport(): Edges {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function textRect(node: Node): DOMRect {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Whether it takes part in layout, with a box of its own or through its children. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility()) return true;
  const { display } = getComputedStyle(element);
  const parent = flatParent(element);
  const hasNoBox = display === "contents" || (display !== "none" && element.matches("select option, select optgroup"));
  return hasNoBox && parent !== undefined && isRendered(parent);
}

/** A quicker `isRendered`, for a walk from the top that enters only what is drawn. */
export function isDrawn(element: Element, style: CSSStyleDeclaration): boolean {
  return !NO_CONTENT.test(element.localName) && (style.display === "contents" || element.checkVisibility());
}

/** The children that are drawn, or could be. */
export function drawnChildren(element: Element, style: CSSStyleDeclaration): Node[] {
  if (OPAQUE.test(element.localName) || style.contentVisibility === "hidden") return [];
  const children = flatChildren(element);
  return element instanceof HTMLDetailsElement && !element.open ? children.filter(isElement) : children;
}

/** It is rendered, and not `visibility: hidden`. Its box may be empty. */
export function isShown(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  return isRendered(element) && getComputedStyle(element).visibility === "visible";
}

/** A non-empty box and a visible style. Opacity does not count. */
export function isVisible(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return hasArea(element.getBoundingClientRect());
  if (element.localName === "area") return imageOf(element) !== undefined;
  if (getComputedStyle(element).display !== "contents") return false;
  return flatChildren(element).some((child) => (isElement(child) ? isVisible(child) : hasArea(textRect(child))));
}

/** The picture that an `<area>` is a part of. */
export function imageOf(area: Element): HTMLImageElement | undefined {
  const { name, id } = area.closest("map") ?? {};
  return [...rootOf(area).querySelectorAll<HTMLImageElement>("img[usemap]")].find(
    (image) => [name, id].includes(image.useMap.slice(1)) && isVisible(image),
  );
}

/** It has a box, and is neither `visibility: hidden` nor transparent. */
export function isPainted(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** It is painted, and some of it is in the viewport and not clipped away. */
export function isOnScreen(element: Element): boolean {
  if (!isPainted(element)) return false;
  let part = overlap(element.getBoundingClientRect(), viewport());
  for (let each = containerOf(element); each; each = containerOf(each))
    if (clipsContent(each, getComputedStyle(each))) part = overlap(part, each.getBoundingClientRect());
  return part.right - part.left >= 1 && part.bottom - part.top >= 1;
}

/** It is visible, and nothing covers its middle. */
export function isOnTop(element: Element): boolean {
  return isVisible(element) && flatContains(element, elementOver(element));
}

export function elementAt(x: number, y: number): Element | undefined {
  let element = document.elementFromPoint(x, y) ?? undefined;
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  return element;
}

/** What a click on the middle of an element's box would land on. */
export function elementOver(element: Element): Element | undefined {
  const { x, y, width, height } = element.getBoundingClientRect();
  return elementAt(x + width / 2, y + height / 2);
}

export function isClippedAway(element: Element): boolean {
  const { clip, clipPath } = getComputedStyle(element);
  return /^rect\((\dpx)(, \1){3}\)$/.test(clip) || /^inset\((50|100)%\)$/.test(clipPath);
}

/** It has a box, but is clipped away or transparent, as what is meant only for screen readers is. */
export function isConcealed(element: Element): boolean {
  return Number(getComputedStyle(element).opacity || 1) < 0.001 || isClippedAway(element);
}

/** What a page keeps to measure with or for later, and hides from people and screen readers alike. */
export function isHiddenCopy(element: Element): boolean {
  if (attribute(element, "aria-hidden") !== "true") return false;
  if (getComputedStyle(element).position === "absolute" && element.getBoundingClientRect().right < FAR_LEFT_PX)
    return true;
  if (!isConcealed(element)) return false;
  // What is only transparent may be shown by a hover.
  const { opacity, pointerEvents } = getComputedStyle(element);
  return opacity !== "0" || pointerEvents === "none" || element.querySelector("tr,[role=row]") !== null;
}

export function isHiddenFromAria(element: Element): boolean {
  if (element.localName === "optgroup" && !element.checkVisibility()) return true;
  if (!isShown(element)) return true;
  return flatClosest(element, (each) => attribute(each, "aria-hidden")?.toLowerCase() === "true") !== undefined;
}

export function clipsContent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === "visible" || element === document.body || element === document.documentElement) return false;
  return style.display !== "inline" && style.display !== "contents";
}

/** `by` is the nearest ancestor that has no room for its content, as a closed accordion has. Gives the same for children. */
export function collapsedBy(element: Element, style: CSSStyleDeclaration, by?: Element): Element | undefined {
  if (by) {
    const { position } = style;
    const escapes =
      position === "fixed" || (position === "absolute" && !flatContains(by, (element as HTMLElement).offsetParent));
    if (!escapes) return by;
  }
  if (!clipsContent(element, style)) return undefined;
  const { width, height } = element.getBoundingClientRect();
  return (height === 0 && style.overflowY !== "visible") || (width === 0 && style.overflowX !== "visible")
    ? element
    : undefined;
}

/** Whether it is laid out apart from the flow of the page. */
export function floats(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

export function floatsApartFrom(element: Element, other: Element): boolean {
  return floats(element) && !flatContains(element, other);
}

/** The next element that can clip it. */
function containerOf(element: Element): Element | null | undefined {
  return floats(element) && element instanceof HTMLElement ? element.offsetParent : flatParent(element);
}

export type Undo = () => void;

/** Changes how an element is laid out for a moment. An animation does it, since a page's observers hear nothing of that. */
export function override(element: Element, styles: Keyframe): Undo {
  const animation = element.animate([styles, styles], { duration: 1, fill: "both" });
  animation.pause();
  return () => animation.cancel();
}

/** Chrome neither draws `content-visibility: auto` away from the viewport, nor gives its `innerText`. */
export function showSkippedContent(roots: Element[]): Undo[] {
  const suspects = new Set<Element>();
  const addWithAncestors = (element: Element | undefined): void => {
    for (; element && !suspects.has(element); element = flatParent(element)) suspects.add(element);
  };
  for (const root of roots) {
    addWithAncestors(root);
    for (const inner of root.querySelectorAll("*")) suspects.add(inner);
  }
  const skipping = [...suspects].filter((each) => getComputedStyle(each).contentVisibility === "auto");
  return skipping.map((each) => override(each, { contentVisibility: "visible" }));
}

/** The element if it is fixed, or else what is fixed inside it, through wrappers that have no height either. */
function fixedIn(element: Element): Element[] {
  if (getComputedStyle(element).position === "fixed") return [element];
  const isWrapper = element.clientHeight === 0 && element.localName === "div" && element.checkVisibility();
  return isWrapper ? flatChildren(element).filter(isElement).flatMap(fixedIn) : [];
}

/** All elements that a person can see now, in document order. */
export function shownElements(root: Element = document.documentElement, found: Element[] = []): Element[] {
  if (!root.checkVisibility({ opacityProperty: true }) && getComputedStyle(root).display !== "contents") return found;
  const box = root.getBoundingClientRect();
  let children = root.localName === "svg" ? [] : flatChildren(root).filter(isElement);
  if (box.width <= 1 || box.height <= 1) {
    // A fixed pop-up escapes a wrapper that has no room.
    if (clipsContent(root, getComputedStyle(root))) children = isClippedAway(root) ? [] : children.flatMap(fixedIn);
  } else if (root.childElementCount > 0 && isClippedAway(root)) return found;
  else if (box.right + scrollX > 0 && root.checkVisibility({ visibilityProperty: true })) found.push(root);
  for (const child of children) shownElements(child, found);
  return found;
}
