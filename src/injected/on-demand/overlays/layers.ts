// Finds what floats over the page: banners, dialogs and pop-ups.
import { flatContains, selfAndAncestors } from "../../dom/tree.ts";
import { elementAt, isOnScreen } from "../../dom/visibility.ts";
import { findModal } from "../modal.ts";

export const DIALOGS = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
const NAMED_BANNERS = "[id*=cookie i],[id*=consent i],body>[class*=cookie i],body>[class*=consent i]";
const STEP_PX = 160;
/** A thin bar touches the edge, and a box in a corner keeps a margin from it. */
const EDGES_PX = [8, 48];
/** A tour's box is placed absolutely, as much of a page is, but far above the rest. */
const HIGH_Z_INDEX = 100;

function floats(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element);
  return /fixed|sticky/.test(position) || (position === "absolute" && Number(zIndex) >= HIGH_Z_INDEX);
}

function stepsAlong(length: number): number[] {
  const count = Math.max(1, Math.round(length / STEP_PX));
  const inner = Array.from({ length: count - 1 }, (_, step) => ((step + 1) * length) / count);
  return [...inner, ...EDGES_PX.flatMap((edge) => [edge, length - edge])];
}

/** An app may lay its whole self out as fixed. */
function isAppFrame(element: Element): boolean {
  return (
    element.matches("html,body") ||
    (!element.matches(DIALOGS) && element.querySelector("main,[role=main],nav,[role=grid]") !== null)
  );
}

/** The innermost come first. */
export function findLayers(): Element[] {
  const hits = new Set(stepsAlong(innerWidth).flatMap((x) => stepsAlong(innerHeight).map((y) => elementAt(x, y))));
  const floating = [...hits].flatMap((hit) =>
    selfAndAncestors(hit)
      .filter((each) => each.matches(DIALOGS) || floats(each))
      .toArray(),
  );
  const named = [...document.querySelectorAll(NAMED_BANNERS)].filter(
    (each) => !each.matches("a,button,input") && !each.parentElement!.closest(NAMED_BANNERS),
  );
  const layers = [
    ...new Set([findModal() ?? [], floating, [...document.querySelectorAll(DIALOGS)], named].flat()),
  ].filter(isOnScreen);
  const depthOf = (layer: Element): number => layers.filter((other) => flatContains(other, layer)).length;
  return layers.filter((layer) => !isAppFrame(layer)).sort((a, b) => depthOf(b) - depthOf(a));
}
