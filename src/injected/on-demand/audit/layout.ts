// Finds what is too wide for the viewport, and puts the view back after it has been resized.
import type { Finding } from "../../../core/shared/findings.ts";
import { flatChildren, focusedElement, isElement, openShadowRoots } from "../../dom/tree.ts";
import { textRect } from "../../dom/visibility.ts";
import { signatureOf, subjectOf } from "./subject.ts";

let view: { focused?: Element; offsets: [Element, ScrollToOptions][] } | undefined;

export function rememberView(): void {
  const all = [document, ...openShadowRoots(document)].flatMap((root) => [...root.querySelectorAll("*")]);
  const scrolled = all.filter((each) => each.scrollTop || each.scrollLeft || each === document.scrollingElement);
  view = {
    focused: focusedElement(),
    offsets: scrolled.map((each) => [each, { top: each.scrollTop, left: each.scrollLeft, behavior: "instant" }]),
  };
}

export function restoreView(): void {
  // A field that a size hides loses the focus.
  if (view?.focused instanceof HTMLElement && view.focused !== focusedElement())
    view.focused.focus({ preventScroll: true });
  for (const [element, offset] of view?.offsets ?? []) element.scrollTo(offset);
  view = undefined;
}

/** In an app whose frame stays put, this element scrolls in place of the document. */
function scrollsThePage(element: Element, style: CSSStyleDeclaration): boolean {
  const { clientWidth, clientHeight } = element;
  const fillsView = clientWidth > innerWidth * 0.6 && clientHeight > innerHeight * 0.7 && clientHeight <= innerHeight;
  const holdsContent = element.matches("main") || element.querySelector("main,h1") !== null;
  return fillsView && holdsContent && style.overflowX === "auto" && style.scrollSnapType === "none";
}

interface Overflow {
  element: Element;
  excess: number;
}

/** The outermost elements that reach past the edge. With `isClipped`, only those that are not put there on purpose. */
function pastTheEdge(parent: Element, excessOf: (element: Element) => number, isClipped: boolean): Overflow[] {
  return flatChildren(parent)
    .filter(isElement)
    .flatMap((element) => {
      const style = getComputedStyle(element);
      const isPlaced = style.position === "absolute" || style.transform !== "none" || style.animationName !== "none";
      if (style.display === "none" || style.position === "fixed" || (isClipped && isPlaced)) return [];
      const excess = excessOf(element);
      if (excess > 1) return isClipped && element.textContent.trim() === "" ? [] : [{ element, excess }];
      if (style.overflowX !== "visible" && element !== document.body)
        return scrollsThePage(element, style) ? pastTheEdge(element, excessOf, false) : [];
      return pastTheEdge(element, excessOf, isClipped);
    });
}

/** A wrapper is often only stretched by something in it that has a width of its own. */
function withOwnWidth(element: Element, room: number): Element | undefined {
  if (element.getBoundingClientRect().width <= room * 0.8) return undefined;
  const style = element.computedStyleMap();
  const hasOwnWidth = ["width", "min-width"].some(
    (name) => /^[\d.]+px$/.test(String(style.get(name))) && parseFloat(String(style.get(name))) > 0,
  );
  if (hasOwnWidth || element.matches("img,video,canvas,iframe,svg,table,pre")) return element;
  return flatChildren(element)
    .filter(isElement)
    .map((child) => withOwnWidth(child, room))
    .find(Boolean);
}

export function findOverflow(size: string): Finding | undefined {
  const root = document.documentElement;
  const { clientWidth, scrollWidth } = document.scrollingElement ?? root;
  const isRightToLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const excessOf = (element: Element): number => {
    // A long word reaches out of its element.
    const texts = flatChildren(element).filter((child) => child instanceof Text && child.data.trim());
    const spills = texts.length > 0 && getComputedStyle(element).overflowX === "visible";
    const boxes = [element.getBoundingClientRect(), ...(spills ? texts.map(textRect) : [])];
    const drawn = boxes.filter(({ width }) => width > 0);
    return Math.max(
      ...drawn.map(({ left, right }) => (isRightToLeft ? -left - scrollX : right + scrollX - clientWidth)),
    );
  };
  const scrolls = scrollWidth > clientWidth + 1;
  const isClipped = [root, document.body ?? root].some((each) => /hidden|clip/.test(getComputedStyle(each).overflowX));
  const found = pastTheEdge(root, excessOf, isClipped || !scrolls);
  const [widest] = found.sort((a, b) => b.excess - a.excess);
  if (!widest && (isClipped || !scrolls)) return undefined;
  const { element, excess } = widest ?? { element: document.body ?? root, excess: scrollWidth - clientWidth };
  const culprit = withOwnWidth(element, clientWidth) ?? element;
  const width = Math.round(Math.max(culprit.getBoundingClientRect().width, culprit.scrollWidth));
  const { subject, elementId } = subjectOf(culprit);
  const parent = width <= clientWidth && culprit.parentElement && subjectOf(culprit.parentElement).subject;
  return {
    kind: "overflow",
    key: `overflow ${size}`,
    title: `Overflow by ${Math.round(excess)} px at ${size}`,
    subject: `${parent ? `in ${parent.replace(/>.*/, ">")}, ` : ""}${width} px wide ${subject}`,
    elementId,
    conditions: { size, shown: { signature: signatureOf(culprit), count: 1 } },
  };
}
