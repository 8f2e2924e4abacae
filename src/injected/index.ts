// Runs in an isolated world of every document, where the page's changes to built-ins do not reach.
import type { Progress } from "../core/progress.ts";
import { quote } from "../core/text.ts";
import { reportAlerts, watchAlerts } from "./alerts.ts";
import { type AxNode, computeName } from "./aria/accessible-name.ts";
import { domRole } from "./aria/roles.ts";
import { DomCache } from "./dom/cache.ts";
import { elementOf, idOf, ids, withNodes, type WithNodes } from "./dom/registry.ts";
import { watchPasswordFields } from "./dom/states.ts";
import { closedRoots, focusedElement, isInClosedRoot, openShadowRoots, preview, rootOf } from "./dom/tree.ts";
import { innerTexts } from "./dom/visible-text.ts";
import { actions, type ElementCalls, reads } from "./element-calls.ts";
import { forgetHistory, keepHistory, watchTextsOf } from "./history.ts";
import { listenToHooks } from "./hooks.ts";
import { DETACHED, listenToTyping, nextFrame } from "./input/actionability.ts";
import { listenToClipboard, reportNextPaste, writeClipboard } from "./input/clipboard.ts";
import { isInputProxy } from "./input/editors.ts";
import { endFill } from "./input/fill.ts";
import { endFocusGuard, guardFocus, listenToKeys } from "./input/focus-guard.ts";
import { afterPress, areScriptsEnabled, endHitCheck, listenToPointer, wasClickLost } from "./input/hit-target.ts";
import { listenForLongText } from "./input/long-text.ts";
import { listenForRejectedInput, takeRejectedDrop } from "./input/rejected-input.ts";
import { fillSecret, hasFocusedField, typeSecret } from "./input/secret-fields.ts";
import { holdsSensitiveText, isSensitive } from "./input/sensitive-fields.ts";
import { listenForEntries } from "./input/unsent-entries.ts";
import { hideOverlay, showOverlay } from "./overlay.ts";
import {
  idleTime,
  isAtRest,
  pendingWork,
  queuedTasks,
  slowWork,
  timersDueInMs,
  workAfterAFrame,
} from "./pending-work.ts";
import { copyPage } from "./print.ts";
import { type Advance, find, type QueryReply, type QueryRequest, resume } from "./selectors/query.ts";
import { maskTexts, pageTexts, restoreTexts } from "./text-mask.ts";
import { findWall, listenForWall } from "./walls.ts";

type AnyCall = (element: Element, ...args: unknown[]) => unknown;

const REDRAW_PATIENCE_MS = 1000;
const LARGE_PAGE_ELEMENTS = 5000;
const CLOSED_ROOT_SCAN_MS = 1000;
let lastScan = { elements: -1, time: 0 };
let hasClosedRoots = false;
let awaitsLoad = false;

function htmlWithShadowRoots(): string {
  const html = document.documentElement;
  const empty = (html.cloneNode() as Element).outerHTML;
  const end = empty.lastIndexOf("</");
  return empty.slice(0, end) + html.getHTML({ shadowRoots: openShadowRoots(document) }) + empty.slice(end);
}

const elementCalls = { ...reads, ...actions };

function on(id: number, name: keyof ElementCalls, args: unknown[]): unknown {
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

/** Makes the call that a query has brought along, if it has found its one element. */
async function conclude({ reply, questions, request: { first, describes } }: Advance): Promise<WithNodes<QueryReply>> {
  if ("token" in reply || reply.count !== 1) return withNodes(reply, questions);
  const id = reply.ids[0]!;
  const element = describes ? describeTarget(ids.element(id)!) : undefined;
  return withNodes({ ...reply, element, first: first && { value: await on(id, first.name, first.args) } });
}

/** `document.open()` removes all listeners, so this runs again after it. */
function listen(): void {
  listenToPointer();
  listenToTyping();
  listenForRejectedInput();
  listenToKeys();
  listenForEntries();
  listenForLongText();
  listenToClipboard();
  listenToHooks();
  listenForWall();
  watchAlerts();
  keepHistory();
}

const api = {
  copyPage,
  hasFocusedField,
  typeSecret,
  fillSecret,
  pageTexts,
  maskTexts,
  restoreTexts,
  writeClipboard,
  reportNextPaste,
  pendingWork,
  workAfterAFrame,
  isAtRest,
  slowWork,
  idleTime,
  queuedTasks,
  timersDueInMs,
  guardFocus: () => guardFocus(),
  endFocusGuard,
  find: (request: QueryRequest) => conclude(find(request)),
  resume: (token: number, facts: AxNode[]) => conclude(resume(token, facts)),
  on,
  endHitCheck,
  wasClickLost,
  afterPress,
  takeRejectedDrop,
  endFill,
  nextFrame,
  showOverlay,
  hideOverlay,
  idOf,
  title: () => document.title,
  contentType: () => document.contentType,
  isFocusSecret: (): boolean => [focusedElement() ?? []].flat().some(isSensitive),
  isFocusInCodeEditor: (): boolean => [focusedElement() ?? []].flat().some(isInputProxy),
  hasLoaded: (state: string) =>
    (document.readyState === "complete" && !awaitsLoad) || (state !== "load" && document.readyState !== "loading"),
  content: (includeShadow: boolean) =>
    (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") +
    (includeShadow ? htmlWithShadowRoots() : (document.documentElement?.outerHTML ?? "")),
  reportAlerts,
  watchTextsOf,
  findWall,
  nodes: (elementIds: number[]): WithNodes<null> => withNodes(null, elementIds.map(elementOf)),

  async redraw(): Promise<void> {
    // Reading a box makes Chrome compute the style, which frames inherit and media listeners then hear of.
    document.documentElement?.getBoundingClientRect();
    // A frame that is out of view is not drawn.
    if (window === top && !document.hidden) await nextFrame(REDRAW_PATIENCE_MS);
  },

  write(html: string): void {
    document.open();
    forgetHistory();
    listen();
    // A written document is "complete" before its images have loaded.
    awaitsLoad = areScriptsEnabled();
    addEventListener("load", () => (awaitsLoad = false), { once: true });
    document.write(html);
    document.close();
  },

  metrics() {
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
  },

  texts(elementIds: number[], kind: "textContent" | "innerText"): string[] {
    const elements = elementIds.map(elementOf);
    return kind === "innerText" ? innerTexts(elements) : elements.map(({ textContent }) => textContent);
  },

  /** Hands elements to the page's own world through events, which is far faster than one lookup for each. */
  handOver(elementIds: number[], eventType: string): boolean {
    const elements = elementIds.map(elementOf);
    const canReachWindow =
      elements.every((element) => element.isConnected && !isInClosedRoot(element)) && areScriptsEnabled();
    for (const element of canReachWindow ? elements : [])
      element.dispatchEvent(new Event(eventType, { composed: true }));
    dispatchEvent(new Event(`${eventType}-end`));
    return canReachWindow;
  },

  /** Only the browser can find closed shadow roots. On a large page that has not changed, the last search stands. */
  planClosedRootScan(): WithNodes<{ hasClosedRoots: boolean }> {
    const scan = { elements: document.getElementsByTagName("*").length, time: performance.now() };
    const isFresh =
      scan.elements > LARGE_PAGE_ELEMENTS &&
      scan.elements === lastScan.elements &&
      scan.time - lastScan.time < CLOSED_ROOT_SCAN_MS;
    if (!isFresh) lastScan = scan;
    return withNodes({ hasClosedRoots }, isFresh || !document.documentElement ? [] : [document.documentElement]);
  },

  /** Takes any nodes of the closed roots. */
  addClosedRoots(...nodes: Node[]): void {
    for (const node of nodes) {
      for (let root = rootOf(node); root instanceof ShadowRoot; root = rootOf(root.host)) {
        if (root.mode === "closed") closedRoots.set(root.host, root);
        hasClosedRoots = true;
      }
    }
  },
};

export type InjectedApi = typeof api;

// The name differs between builds, so a script never calls into another build's code.
Object.assign(globalThis, { [`ego${BUILD_ID}`]: api });
listen();
watchPasswordFields();
