// Finds the dialog or overlay that covers the page.
import { type Box, hasArea } from "../../core/shared/geometry.ts";
import { ids } from "../dom/registry.ts";
import { attribute, flatContains, focusedElement, selfAndAncestors } from "../dom/tree.ts";
import { elementAt, elementOver, floatsApartFrom, isOnScreen, isOnTop, isVisible } from "../dom/visibility.ts";

const CONTROLS = "a[href],button,input,select,textarea,iframe";

/** Where some elements are drawn. Null for one that is hidden, or is behind a modal. */
export function uncoveredBoxes(elementIds: number[]): (Box | null)[] {
  const modal = findModal();
  return elementIds.map((id) => {
    const element = ids.element(id);
    const rect = element?.getBoundingClientRect();
    if (!element || !rect || !hasArea(rect)) return null;
    const { x, y, width, height } = rect;
    const isBehind = modal && !flatContains(modal, element) && !isOnTop(element);
    return isBehind ? null : { x, y, width, height };
  });
}

function fixedAround(element: Element | undefined): Element | undefined {
  return selfAndAncestors(element).find((each) => getComputedStyle(each).position === "fixed");
}

function layerAround(element: Element | undefined): Element | undefined {
  const isLayer = (each: Element): boolean =>
    getComputedStyle(each).position === "absolute" && each.textContent.trim() === "";
  return fixedAround(element) ?? selfAndAncestors(element).filter(isLayer).toArray().at(-1);
}

/** The box that stands on a backdrop without being inside it, as that of a guided tour does. */
function boxAbove(layer: Element): Element | undefined {
  const floats = (each: Element): boolean => floatsApartFrom(each, layer);
  const boxes = document
    .querySelectorAll(CONTROLS)
    .values()
    .filter(isOnTop)
    .map((control) => selfAndAncestors(control).filter(floats).toArray().at(-1));
  return boxes.filter(Boolean).toArray().at(-1);
}

/** A layer over the whole viewport, with some of the page under it. */
function backdrop(): Element | undefined {
  const layer = layerAround(elementAt(2, innerHeight / 2));
  const { width = 0, height = 0 } = layer?.getBoundingClientRect() ?? {};
  if (!layer || width < innerWidth * 0.95 || height < innerHeight * 0.95) return undefined;
  const content = document.querySelectorAll("a[href],button,input,select,textarea,h1,h2,p,td,li").values().take(200);
  const coversSome = content.some(
    (element) => !flatContains(layer, element) && isVisible(element) && flatContains(layer, elementOver(element)),
  );
  return coversSome ? layer : undefined;
}

/** The dialog or overlay that keeps a person from the rest of the page. */
export function findModal(): Element | undefined {
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const isModal = (element: Element): boolean =>
    (element.matches("dialog:modal") || attribute(element, "aria-modal") === "true") && isOnScreen(element);
  const stated =
    selfAndAncestors(middle).find(isModal) ??
    [...document.querySelectorAll("dialog,[aria-modal]")].findLast(isModal) ??
    selfAndAncestors(focusedElement()).find(isModal);
  if (stated) return stated;
  const layer = backdrop();
  if (!layer) return undefined;
  const dialog = [...document.querySelectorAll("dialog,[role=dialog],[role=alertdialog]")].findLast(isVisible);
  const box = dialog ?? (layer.textContent.trim() === "" ? boxAbove(layer) : undefined);
  return box ?? (fixedAround(layer) && (fixedAround(middle) ?? layer));
}

/** Whether an element floats where a person can reach it while the modal is open. */
export function isOver(modal: Element, element: Element): boolean {
  return (
    !flatContains(element, modal) &&
    isOnTop(element) &&
    selfAndAncestors(element).some((each) => floatsApartFrom(each, modal))
  );
}
