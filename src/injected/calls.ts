// All that a script or the keeper can ask of a document, apart from the on-demand bundle.
import type { Progress } from "../core/progress.ts";
import type { Point } from "../core/shared/geometry.ts";
import { quote } from "../core/text.ts";
import { computeName } from "./aria/accessible-name.ts";
import { domRole } from "./aria/roles.ts";
import { DomCache } from "./dom/cache.ts";
import { holdsSensitiveText, isSensitive } from "./dom/credentials.ts";
import { elementOf, ids, withNodes, type WithNodes } from "./dom/registry.ts";
import { closedRoots, focusedElement, isInClosedRoot, openShadowRoots, preview, rootOf } from "./dom/tree.ts";
import { innerTexts } from "./dom/visible-text.ts";
import { actions, type ElementCalls, reads } from "./element-calls.ts";
import { DETACHED, nextFrame } from "./input/actionability.ts";
import { isInputProxy } from "./input/editors.ts";
import { areScriptsEnabled } from "./input/hit-target.ts";
import { type QueryReply, type QueryRequest, runQuery } from "./selectors/query.ts";

export { reportAlerts } from "./alerts.ts";
export { idOf } from "./dom/registry.ts";
export { watchTextsOf } from "./history.ts";
export { nextFrame } from "./input/actionability.ts";
export { reportNextPaste, writeClipboard } from "./input/clipboard.ts";
export { endFill } from "./input/fill.ts";
export { endFocusGuard, guardFocus } from "./input/focus-guard.ts";
export { afterPress, endHitCheck, wasClickLost } from "./input/hit-target.ts";
export { refocusLeftField } from "./input/leaving.ts";
export { takeRejectedDrop } from "./input/rejected-input.ts";
export { fillSecret, hasFocusedField, typeSecret } from "./input/secret-fields.ts";
export { hideOverlay, showOverlay } from "./overlay.ts";
export {
  idleTime,
  isAtRest,
  pendingWork,
  isYetToBeDrawn,
  queuedTasks,
  slowWork,
  timersDueInMs,
  workAfterAFrame,
} from "./pending-work.ts";
export { copyPage } from "./print.ts";
export { maskTexts, pageTexts, restoreTexts } from "./text-mask.ts";
export { findWall } from "./walls.ts";

type AnyCall = (element: Element, ...args: unknown[]) => unknown;

const REDRAW_PATIENCE_MS = 1000;
const LARGE_PAGE_ELEMENTS = 5000;
const CLOSED_ROOT_SCAN_MS = 1000;
let lastScan = { elements: -1, time: 0 };
let hasClosedRoots = false;

const elementCalls = { ...reads, ...actions };

export function on(id: number, name: keyof ElementCalls, args: unknown[]): unknown {
  const element = ids.element(id);
  if (!element || (name in actions && !element.isConnected)) return DETACHED;
  return (elementCalls[name] as AnyCall)(element, ...args);
}

function describeTarget(element: Element): Progress["element"] {
  const role = domRole(element);
  const name = role && computeName(new DomCache(), element);
  return {
    description: name ? `${role} ${quote(name, 60)}` : preview(element),
    isSecret: holdsSensitiveText(element),
  };
}

/** Runs a query, and makes the call that it has brought along if it finds its one element. */
export async function find(request: QueryRequest): Promise<WithNodes<QueryReply>> {
  const { first, describes } = request;
  const { reply, questions } = runQuery(request);
  if ("token" in reply || reply.count !== 1) return withNodes(reply, questions);
  const id = reply.ids[0]!;
  const element = describes ? describeTarget(ids.element(id)!) : undefined;
  return withNodes({ ...reply, element, first: first && { value: await on(id, first.name, first.args) } });
}

export const nodes = (elementIds: number[]): WithNodes<null> => withNodes(null, elementIds.map(elementOf));
export const title = (): string => document.title;
export const contentType = (): string => document.contentType;
export const isFocusSecret = (): boolean => [focusedElement() ?? []].flat().some(isSensitive);
export const isFocusInCodeEditor = (): boolean => [focusedElement() ?? []].flat().some(isInputProxy);

export function content(includeShadow: boolean): string {
  const { doctype, documentElement: html } = document;
  const start = doctype ? new XMLSerializer().serializeToString(doctype) : "";
  if (!includeShadow) return start + (html?.outerHTML ?? "");
  const empty = (html.cloneNode() as Element).outerHTML;
  const end = empty.lastIndexOf("</");
  return start + empty.slice(0, end) + html.getHTML({ shadowRoots: openShadowRoots(document) }) + empty.slice(end);
}

export async function redraw(): Promise<void> {
  // Reading a box makes Chrome compute the style, which frames inherit and media listeners then hear of.
  document.documentElement?.getBoundingClientRect();
  // A frame that is out of view is not drawn.
  if (window === top && !document.hidden) await nextFrame(REDRAW_PATIENCE_MS);
}

export function metrics(): Record<"w" | "h" | "sx" | "sy" | "pw" | "ph" | "dpr", number> & { offset: Point } {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? document.documentElement ?? {};
  // On a phone, a page that is too wide makes the window wider than the part that is shown.
  const isPhone = Math.round(visualViewport!.width * visualViewport!.scale) === screen.width;
  const shown = isPhone ? visualViewport! : { width: innerWidth, height: innerHeight, offsetLeft: 0, offsetTop: 0 };
  const w = Math.round(shown.width);
  const h = Math.round(shown.height);
  return {
    w,
    h,
    offset: { x: shown.offsetLeft, y: shown.offsetTop },
    sx: scrollX,
    sy: scrollY,
    pw: Math.max(scrollWidth, w),
    ph: Math.max(scrollHeight, h),
    dpr: devicePixelRatio,
  };
}

export function texts(elementIds: number[], kind: "textContent" | "innerText"): string[] {
  const elements = elementIds.map(elementOf);
  return kind === "innerText" ? innerTexts(elements) : elements.map(({ textContent }) => textContent);
}

/** Hands elements to the page's own world through events, which is far faster than one lookup for each. */
export function handOver(elementIds: number[], eventType: string): boolean {
  const elements = elementIds.map(elementOf);
  const canReachWindow =
    elements.every((element) => element.isConnected && !isInClosedRoot(element)) && areScriptsEnabled();
  for (const element of canReachWindow ? elements : []) element.dispatchEvent(new Event(eventType, { composed: true }));
  dispatchEvent(new Event(`${eventType}-end`));
  return canReachWindow;
}

/** Only the browser can find closed shadow roots. On a large page that has not changed, the last search stands. */
export function planClosedRootScan(): WithNodes<{ hasClosedRoots: boolean }> {
  const scan = { elements: document.getElementsByTagName("*").length, time: performance.now() };
  const isFresh =
    scan.elements > LARGE_PAGE_ELEMENTS &&
    scan.elements === lastScan.elements &&
    scan.time - lastScan.time < CLOSED_ROOT_SCAN_MS;
  if (!isFresh) lastScan = scan;
  return withNodes({ hasClosedRoots }, isFresh || !document.documentElement ? [] : [document.documentElement]);
}

/** Takes any nodes of the closed roots. */
export function addClosedRoots(...nodes: Node[]): void {
  for (const node of nodes) {
    for (let root = rootOf(node); root instanceof ShadowRoot; root = rootOf(root.host)) {
      if (root.mode === "closed") closedRoots.set(root.host, root);
      hasClosedRoots = true;
    }
  }
}
