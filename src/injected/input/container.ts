// Keeps a click on a row or a card off the controls that are inside it.
import { hasArea, overlap, type Point } from "../../core/shared/geometry.ts";
import { listensFor } from "../ask-hooks.ts";
import { flatContains, selfAndAncestors } from "../dom/tree.ts";
import { isVisible, viewport } from "../dom/visibility.ts";
import { wordRects } from "../dom/visible-text.ts";
import { isInViewport } from "./click-points.ts";

const CONTROLS =
  "a[href],button,input,select,textarea,summary,label,[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=option],[role^=menuitem]";
/** All that is inside these is their own face. */
const LEAVES =
  "button,label,summary,select,[role=combobox],[aria-haspopup=listbox],[role=checkbox],[role=radio],[role=switch],[contenteditable]";
const SHARES = [0.5, 0.25, 0.75, 0.08, 0.92];
const EDGE_PX = 3;
const MOST_TEXTS = 20;

function lettersOf(element: Element): string {
  return element.textContent.replace(/[^\p{L}\p{N}]/gu, "");
}

function isControl(element: Element, container: Element): boolean {
  if (element instanceof HTMLLabelElement) return element.control !== null;
  // An input without a border of its own is a part of the field that is drawn around it.
  if (element.matches("input:read-write,input[readonly],textarea"))
    return element.role !== "combobox" && parseFloat(getComputedStyle(element).borderLeftWidth) > 0;
  if (element.matches(CONTROLS)) return true;
  const areaOf = (each: Element): number => each.getBoundingClientRect().width * each.getBoundingClientRect().height;
  return areaOf(element) * 4 < areaOf(container) && (element.hasAttribute("onclick") || listensFor(element, /^click$/));
}

/** The control inside a container that would take a click on `hit`, unless the container is only a wrapper for it. */
export function innerControl(container: Element, hit: Element | undefined): Element | undefined {
  if (!hit || hit === container || container.matches(LEAVES) || !flatContains(container, hit)) return undefined;
  const between = selfAndAncestors(hit).toArray();
  const control = between.slice(0, between.indexOf(container)).findLast((each) => isControl(each, container));
  // What is in a component's shadow tree is how the component is made.
  if (!control || !container.contains(control)) return undefined;
  const words = lettersOf(container);
  if (words !== lettersOf(control)) return control;
  const hasOthers = container
    .querySelectorAll(CONTROLS)
    .values()
    .some((each) => !control.contains(each) && isVisible(each));
  return words === "" && hasOthers ? control : undefined;
}

/** Where a container may be free: on its words, then all over it, then along its edges. */
export function pointsAcross(container: Element): Point[] {
  const texts = wordRects(container).take(MOST_TEXTS).toArray();
  const { left, top, right, bottom } = overlap(container.getBoundingClientRect(), viewport());
  const along = (start: number, end: number): number[] => [
    ...SHARES.map((share) => start + (end - start) * share),
    start + EDGE_PX,
    end - EDGE_PX,
  ];
  const xs = along(left, right);
  const ys = along(top, bottom);
  const onWords = texts.filter(hasArea).map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
  return [...onWords, ...ys.flatMap((y) => xs.map((x) => ({ x, y })))].filter(isInViewport);
}
