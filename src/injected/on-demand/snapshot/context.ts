// What an element's content inherits, as a walk goes down the document.
import { type Edges, meets, overlap } from "../../../core/shared/geometry.ts";
import { invitesPointer } from "../../dom/states.ts";
import { attribute, flatParent, referencedElements, selfAndAncestors } from "../../dom/tree.ts";
import { clipsContent, collapsedBy, isHiddenFromAria, isVisible } from "../../dom/visibility.ts";

export interface Context {
  /** The part of the viewport in which it can show. */
  view: Edges;
  depth: number;
  /** The ancestor that has no room for it. */
  collapsed?: Element;
  /** The nearest element around it that has a ref. */
  control?: Element;
  /** The cursor is inherited, so it does not make this element clickable. */
  hasPointer?: boolean;
  isAriaHidden?: boolean;
  isInert?: boolean;
  /** It is a part of a button or a link, which takes its clicks. */
  inControl?: boolean;
  /** Its text is the name of a control. */
  isLabel?: boolean;
  inRow?: boolean;
  /** It floats above the page, as a menu or a window does. */
  isRaised?: boolean;
}

const RAISED_Z_INDEX = 1000;

export function isInView(element: Element, { view }: Context): boolean {
  return meets(element.getBoundingClientRect(), view);
}

function isAriaHidden(element: Element): boolean {
  return attribute(element, "aria-hidden") === "true";
}

function namesItsControl(element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  if (!control || !isVisible(control) || isHiddenFromAria(control) || isHiddenFromAria(element)) return false;
  const labelledBy = referencedElements(control, "aria-labelledby");
  return labelledBy.length > 0 ? labelledBy.includes(element) : !attribute(control, "aria-label");
}

export function contextAround(root: Element, view: Edges): Context {
  return { view, depth: 0, isAriaHidden: selfAndAncestors(flatParent(root)).some(isAriaHidden) };
}

/** `view` is that in which the element itself can show. */
export function contextIn(element: Element, style: CSSStyleDeclaration, outer: Context, view: Edges): Context {
  return {
    view: clipsContent(element, style) ? overlap(view, element.getBoundingClientRect()) : view,
    depth: outer.depth + 1,
    collapsed: collapsedBy(element, style, outer.collapsed),
    control: outer.control,
    hasPointer: invitesPointer(style),
    isAriaHidden: outer.isAriaHidden || isAriaHidden(element),
    isInert: outer.isInert || element.hasAttribute("inert"),
    inControl: outer.inControl,
    isLabel: outer.isLabel || (outer.depth > 0 && namesItsControl(element)),
    inRow: outer.inRow,
    isRaised: outer.isRaised || (style.position !== "static" && Number(style.zIndex) >= RAISED_Z_INDEX),
  };
}
