// Draws over the page for a moment, and leaves it as it was.
import type { Box } from "../core/shared/geometry.ts";
import { openShadowRoots } from "./dom/tree.ts";

/** A box in viewport coordinates: filled, or outlined with a label. */
export interface Mark extends Box {
  fill?: string;
  label?: string;
}

export interface Overlay {
  marks: Mark[];
  style?: string;
  hideCaret?: boolean;
  finishAnimations?: boolean;
}

const shown = new Map<string, DisposableStack>();

function drawMark({ x, y, width, height, fill, label }: Mark): HTMLElement {
  const box = document.createElement("div");
  const look = fill ? `background:${fill}` : "outline:2px solid #e11d48;outline-offset:-1px";
  box.style.cssText = `position:absolute;left:${x + scrollX}px;top:${y + scrollY}px;width:${width}px;height:${height}px;${look}`;
  if (label) {
    const tag = box.appendChild(document.createElement("span"));
    tag.textContent = label;
    const place = y + scrollY >= 14 ? "bottom:100%" : "top:0";
    tag.style.cssText = `position:absolute;left:0;${place};padding:0 3px;background:#e11d48;color:#fff;font:bold 11px/14px sans-serif`;
  }
  return box;
}

function drawMarks(marks: Mark[]): () => void {
  const layer = document.createElement("div");
  layer.style.cssText =
    "all:initial!important;position:absolute!important;left:0!important;top:0!important;pointer-events:none!important";
  layer.ariaHidden = "true";
  layer.attachShadow({ mode: "open" }).append(...marks.map(drawMark));
  // As a popover it is in the top layer, above even a modal dialog.
  layer.popover = "manual";
  document.documentElement.append(layer);
  layer.showPopover();
  return () => layer.remove();
}

function adoptStyle(css: string): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return () => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== sheet));
}

function stopAnimation(animation: Animation, undo: DisposableStack): void {
  const isEndless = animation.effect?.getComputedTiming().endTime === Infinity || animation.playbackRate === 0;
  // One that follows a scroll position has no time to set.
  if (animation.timeline !== document.timeline) return;
  if (!isEndless) return animation.finish();
  // It is held just before its start. Unlike pause() or cancel(), that leaves it under the control of its style sheet.
  const { currentTime, playbackRate } = animation;
  Object.assign(animation, { playbackRate: 0, currentTime: -1 });
  undo.defer(() => Object.assign(animation, { playbackRate, currentTime }));
}

export function showOverlay(key: string, { marks, style = "", hideCaret, finishAnimations }: Overlay): void {
  hideOverlay(key);
  const css =
    style +
    (hideCaret && document.activeElement?.matches(":read-write") ? ":focus{caret-color:transparent!important}" : "");
  const undo = shown.getOrInsert(key, new DisposableStack());
  if (marks.length > 0) undo.defer(drawMarks(marks));
  if (css) undo.defer(adoptStyle(css));
  for (const root of finishAnimations ? [document, ...openShadowRoots(document)] : [])
    for (const animation of root.getAnimations()) stopAnimation(animation, undo);
}

export function hideOverlay(key: string): void {
  shown.get(key)?.dispose();
  shown.delete(key);
}
