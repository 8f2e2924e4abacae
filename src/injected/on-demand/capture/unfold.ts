// Lays out, for a screenshot, what a person would see only by scrolling.
import { askHooks, mayHaveTimers } from "../../ask-hooks.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf } from "../../dom/registry.ts";
import { flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { clipsContent, elementAt, override, showSkippedContent, type Undo } from "../../dom/visibility.ts";
import { nextFrame } from "../../input/actionability.ts";

const TALLEST_PX = 16_000;
/** A page's main scroller takes at least this much of the viewport. */
const MAIN_SHARE = 0.35;
/** A page that has asked for a frame within this time may be looking at its position in each. */
const ANIMATING_MS = 1000;
/** The browser loads these, or they run their own scripts, once they are near the viewport. */
const LAZY_ELEMENTS = "[loading=lazy i],iframe,object,embed,video";

let undos: Undo[] = [];

function hiddenHeight(element: Element): number {
  const style = getComputedStyle(element);
  return clipsContent(element, style) && /auto|scroll/.test(style.overflowY)
    ? element.scrollHeight - element.clientHeight
    : 0;
}

/** Makes a scroller, and all around it, tall enough for its content. */
function expand(scroller: Element): void {
  const extra = Math.min(hiddenHeight(scroller), TALLEST_PX);
  const { scrollTop } = scroller;
  const heights = selfAndAncestors(scroller)
    .map((each) => [each, each.getBoundingClientRect().height + extra] as const)
    .toArray();
  for (const [each, height] of heights) {
    const position = getComputedStyle(each).position === "fixed" ? { position: "absolute" } : {};
    undos.push(
      override(each, {
        boxSizing: "border-box",
        minHeight: `${height}px`,
        maxHeight: "none",
        flexShrink: 0,
        ...position,
      }),
    );
  }
  undos.push(() => scroller.scrollTo({ top: scrollTop, behavior: "instant" }));
}

function scrollersToExpand(element: Element | undefined): Element[] {
  const { height = 0 } = element?.getBoundingClientRect() ?? {};
  if (element)
    return selfAndAncestors(flatParent(element))
      .filter((each) => hiddenHeight(each) > 1 && each.clientHeight < height)
      .toArray();
  const isMain = (each: Element): boolean =>
    each.clientWidth * each.clientHeight > innerWidth * innerHeight * MAIN_SHARE && hiddenHeight(each) > 1;
  return selfAndAncestors(elementAt(innerWidth * 0.6, innerHeight * 0.6))
    .filter(isMain)
    .toArray();
}

/** False only if nothing in the page could notice being scrolled. */
function mayLoadOnScroll(): boolean {
  const { frameAskedAt = Infinity } = askHooks("timers");
  const cache = new DomCache(true);
  return (
    mayHaveTimers() ||
    performance.now() - frameAskedAt < ANIMATING_MS ||
    askHooks("scrolling").followsScrolling !== false ||
    document.getAnimations().length > 0 ||
    cache.queryAll(document, LAZY_ELEMENTS).length > 0 ||
    // A closed shadow root may hold one.
    cache.hyphenated(document).length > 0
  );
}

/** Lazy pictures and sections load only once they have been near the viewport. */
async function scrollThrough(element: Element): Promise<void> {
  const x = scrollX;
  const y = scrollY;
  const top = element.getBoundingClientRect().top + y;
  const height = Math.min(Math.max(element.scrollHeight, element.getBoundingClientRect().height), TALLEST_PX * 2);
  if (height <= innerHeight || !mayLoadOnScroll()) return;
  for (let offset = 0; offset < height; offset += innerHeight) {
    window.scrollTo({ top: top + offset, behavior: "instant" });
    await nextFrame();
    await nextFrame();
  }
  window.scrollTo({ left: x, top: y, behavior: "instant" });
}

/** For an element, or else for the whole page. It says whether a scroller in the picture still shows only a part. */
export async function unfold(elementId: number | null): Promise<{ hasChanged: boolean; isPartial: boolean }> {
  const element = elementId === null ? undefined : elementOf(elementId);
  const root = element ?? document.documentElement;
  const scrollers = scrollersToExpand(element);
  undos.push(...showSkippedContent([root]));
  scrollers.forEach(expand);
  await scrollThrough(root);
  const isTall = Math.max(root.scrollHeight, root.getBoundingClientRect().height) > innerHeight;
  return {
    hasChanged: undos.length > 0 || isTall,
    isPartial: [root, ...scrollers].some((each) => hiddenHeight(each) > 20 && !each.matches("textarea,select")),
  };
}

export function foldBack(): void {
  for (const undo of undos) undo();
  undos = [];
}
