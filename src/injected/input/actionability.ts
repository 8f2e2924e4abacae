import { type Blocked, NOT_VISIBLE } from "../../core/blocked.ts";
import { type Box, hasArea, type Point } from "../../core/shared/geometry.ts";
import { askHooks, listensFor } from "../ask-hooks.ts";
import { controlOf, isDisabled, isNativeToggle } from "../dom/states.ts";
import { attribute, flatContains, focusedElement, preview, rootOf, selfAndAncestors } from "../dom/tree.ts";
import { imageOf, isVisible } from "../dom/visibility.ts";
import { isInViewport, nestingItemOf, pointsFromFrame, pointsOn } from "./click-points.ts";
import { innerControl, pointsAcross } from "./container.ts";
import { type AfterPress, areScriptsEnabled, type Gesture, startHitCheck } from "./hit-target.ts";
import { beforeFocusing, isPopover, throwIfFieldChanged } from "./leaving.ts";

export interface ActionPointRequest {
  /** Which event to check on arrival, if any. */
  hitCheck?: Gesture;
  needsEnabled: boolean;
  force?: boolean;
  position?: Point;
  /** `always` is for a target that is in view in its own frame, while that frame is not. */
  scroll: "none" | "ifNeeded" | "always";
  tries: number;
}

export interface ActionPoint extends Point {
  isHitChecked: boolean;
  /** A press takes the focus from a field, whose message may then push the target away before the release. */
  leavesField: boolean;
  /** It is the document's first input, and would do nothing, perhaps since the application is still starting. */
  isUnheard: boolean;
  /** The page should hear of the pointer's arrival before its press. */
  needsHover: boolean;
}

export const DISABLED: Blocked = { blocked: "found it disabled: it did not become enabled" };
export const DETACHED: Blocked = { blocked: "lost it each time: the page kept replacing the element" };
export const INERT: Blocked = { blocked: "found it inert, and that did not change" };
const CLOSED_SELECT: Blocked = { blocked: "found it in a closed <select>, which takes selectOption(), not a click," };
const MOVING: Blocked = { blocked: "found it still moving: it did not come to rest" };
const OUT_OF_VIEW = { blocked: "found it outside the viewport: it could not be scrolled into view", isOutOfView: true };

/** A different one on each try gets a target out from under a sticky header or footer. */
const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];
const THROTTLED_FRAME_MS = 100;
const SHORTEST_FRAME_MS = 4;
const LAYOUT_PROPERTY = /^((min|max)?(height|width)|margin|padding|flex|grid)/i;

/** In a document that is sandboxed without scripts, our timers never fire, but our tasks do. */
export function afterTimers(delay = 0): Promise<unknown> {
  return new Promise((resolve) => {
    setTimeout(resolve, delay);
    void scheduler.postTask(() => resolve(undefined), { delay: delay + THROTTLED_FRAME_MS, priority: "background" });
  });
}

export function nextFrame(patience = THROTTLED_FRAME_MS): Promise<unknown> {
  return new Promise((resolve) => {
    if (!areScriptsEnabled()) resolve(undefined);
    requestAnimationFrame(resolve);
    setTimeout(resolve, patience);
  });
}

/** An animation of size or spacing, as of a panel that opens, moves other elements too. An endless one is a spinner. */
function changesLayout({ playState, effect }: Animation): boolean {
  if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  const properties = effect.getKeyframes().flatMap(Object.keys);
  return effect.getComputedTiming().endTime !== Infinity && properties.some((name) => LAYOUT_PROPERTY.test(name));
}

let frameAfterTyping: Promise<unknown> | undefined;

/** Some pages take typed text in only at the next frame, which no person could click ahead of. */
export function listenToTyping(): void {
  addEventListener("input", noteTyping, true);
}

function noteTyping(event: Event): void {
  if (event instanceof InputEvent) frameAfterTyping ??= nextFrame().then(() => (frameAfterTyping = undefined));
}

/** Whether the page has lately asked for a frame or set a timer. Without our hooks, it may have. */
function mayAwaitFrame(): boolean {
  const { frameAskedAt = Infinity, timersDueAt = Infinity } = askHooks("timers");
  return Math.max(frameAskedAt, timersDueAt) > performance.now() - 5 * THROTTLED_FRAME_MS;
}

/** Waiting for frames is what makes a click slow, so it is done only on a sign of movement. */
function mayBeMoving(element: Element): boolean {
  if (document.getAnimations().some(changesLayout)) return true;
  return selfAndAncestors(element).some(
    (each) =>
      // Animation by script leaves its trace in the inline style.
      /(^|[;\s])(left|top|right|bottom|inset|transform|translate|margin-\w+):/.test(attribute(each, "style") ?? "") ||
      each.getAnimations().some(({ playState }) => playState === "running"),
  );
}

async function movement(element: Element, isLikely = false): Promise<Blocked | undefined> {
  if (!isLikely && !mayBeMoving(element)) return undefined;
  const box = (): string => JSON.stringify(element.getBoundingClientRect());
  const before = box();
  const since = Number(document.timeline.currentTime);
  for (let frames = 0; frames < 2; frames++) {
    await nextFrame();
    if (!element.isConnected) return DETACHED;
    if (box() !== before) return MOVING;
  }
  // On a busy machine, frames may come while the animations' clock stands still.
  const isStalled = Number(document.timeline.currentTime) - since < SHORTEST_FRAME_MS;
  if (isStalled && document.getAnimations().some(changesLayout)) return MOVING;
  // An animation that has only just been started has not moved anything yet.
  const isStarting = selfAndAncestors(element).some((each) => each.getAnimations().some(({ pending }) => pending));
  return isStarting ? MOVING : undefined;
}

function hitsAt(target: Element, { x, y }: Point): Element[] {
  const root = rootOf(target);
  // The first is the host where the point is on slotted text, and the second is then the element that shows it.
  return [root.elementFromPoint(x, y), root.elementsFromPoint(x, y)[0]].flatMap((hit) => {
    for (let inner; hit?.shadowRoot && (inner = hit.shadowRoot.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
    return hit ?? [];
  });
}

function coveredBy(target: Element, hit: Element | undefined): Blocked {
  if (!hit) return OUT_OF_VIEW;
  if (flatContains(hit, target) && getComputedStyle(target).pointerEvents === "none") {
    return { blocked: "found it with pointer-events: none, and that did not change" };
  }
  if (selfAndAncestors(target).some((each) => attribute(each, "inert") !== null)) {
    return INERT;
  }
  const layer = selfAndAncestors(hit)
    .filter((each) => !flatContains(each, target))
    .find((each) => each.matches("dialog,[role=dialog]") || /fixed|sticky/.test(getComputedStyle(each).position));
  return { blocked: `found it covered by ${preview(layer ?? hit)}, which did not go away` };
}

export function isCutOff(element: Element): boolean {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  return (
    (width <= innerWidth && (left < 0 || right > innerWidth)) ||
    (height <= innerHeight && (top < 0 || bottom > innerHeight))
  );
}

export function scrollTo(element: Element, alignment: ScrollLogicalPosition, position?: Point): void {
  const boxed =
    selfAndAncestors(element.localName === "area" ? imageOf(element) : element).find((each) =>
      hasArea(each.getBoundingClientRect()),
    ) ?? element;
  boxed.scrollIntoView({
    block: alignment,
    inline: alignment === "center" ? "nearest" : alignment,
    behavior: "instant",
  });
  if (position && pointsOn(element, position).length === 0) {
    const { left, top } = element.getBoundingClientRect();
    scrollBy({
      left: left + position.x - innerWidth / 2,
      top: top + position.y - innerHeight / 2,
      behavior: "instant",
    });
  }
}

/** A component that has this one control takes clicks on its behalf, anywhere on its face. */
function componentAround(control: Element): Element[] {
  const CONTROLS =
    "a[href],button,input,select,textarea,dialog,[tabindex],[role=button],[role=tab],[role=checkbox],[role=radio],[role=switch]";
  const root = rootOf(control);
  if (!(root instanceof ShadowRoot) || !control.matches(CONTROLS) || root.host.querySelector(CONTROLS)) return [];
  const [face, own] = [root.host, control].map((each) => each.getBoundingClientRect()) as [DOMRect, DOMRect];
  // A larger host is a section of the page, in which an overlay is one.
  const isCompact = face.height <= Math.max(64, own.height * 1.5);
  return isCompact && root.querySelectorAll(CONTROLS).length === 1 ? [root.host] : [];
}

/** In a diagram, a label lets the pointer through to the shape that it is drawn on. */
function shapeLabelledBy(element: Element): Element[] {
  if (!(element instanceof SVGTextContentElement) || getComputedStyle(element).pointerEvents !== "none") return [];
  return selfAndAncestors(element)
    .filter((each) => each.localName === "g")
    .take(2)
    .filter((group) => group.querySelectorAll("text").length <= 3)
    .toArray();
}

/** The words of a menu item, a tab or the like may let the pointer through to it. */
function itemLabelledBy(element: Element): Element[] {
  const item = element.parentElement?.closest(
    "[role^=menuitem],[role=option],[role=tab],[role=treeitem],[role=checkbox],[role=radio],[role=switch],[role=combobox],summary,label,li",
  );
  const isLabel = item && !element.matches("a,button,input,select,textarea,[role],[tabindex]");
  return isLabel && getComputedStyle(element).pointerEvents === "none" ? [item] : [];
}

/** One way to reach an element: a surface to aim at, and the elements that may take the event. */
class Approach {
  readonly surface: Element;
  readonly receivers: Element[];
  readonly #labels: Element[];

  constructor(surface: Element, element: Element, labels: Element[]) {
    this.surface = surface;
    this.#labels = labels;
    this.receivers = [
      element.closest("button,a,[role=button],[role=link]") ?? element,
      element,
      ...labels,
      // A dropdown may draw its value over its own input.
      ...(element.matches("[role=combobox] input") ? [element.closest("[role=combobox]")!] : []),
      ...componentAround(element),
      ...shapeLabelledBy(element),
      ...itemLabelledBy(element),
    ];
  }

  isHitAt(point: Point): boolean {
    return hitsAt(this.surface, point).some((hit) => {
      // A link inside a label takes the click for itself, and so does a tree item inside another.
      const isDiverted =
        this.#labels.some((label) => label.contains(hit.closest("a[href],button"))) ||
        (nestingItemOf(this.surface) === this.surface && nestingItemOf(hit) !== this.surface);
      return !isDiverted && this.receivers.some((receiver) => flatContains(receiver, hit));
    });
  }

  findPoint({ position, force, needsEnabled }: ActionPointRequest): Point | Blocked {
    const points = pointsOn(this.surface, position);
    if (this.#labels.includes(this.surface) && points[0]) {
      points.push({ x: this.surface.getBoundingClientRect().left + 2, y: points[0].y });
    }
    const point = points.find((each) => force || this.isHitAt(each));
    if (!point) return coveredBy(this.surface, points[0] && hitsAt(this.surface, points[0])[0]);
    // A hover sets nothing off, and a position says just where to click.
    return needsEnabled && !position && !force ? this.#offInnerControls(point) : point;
  }

  #offInnerControls(middle: Point): Point | Blocked {
    const { surface } = this;
    const controlAt = (point: Point): Element | undefined => innerControl(surface, hitsAt(surface, point)[0]);
    const control = controlAt(middle);
    if (!control) return middle;
    const free = pointsAcross(surface).find((point) => this.isHitAt(point) && !controlAt(point));
    // A link that is stretched over its card stands for the card.
    const isStretched = control.localName === "a" && surface.querySelectorAll("a[href]").length === 1;
    return (
      free ??
      (isStretched
        ? middle
        : { blocked: `found other controls all over it, such as ${preview(control)}, and no free point` })
    );
  }

  /** `box` is where the surface was at the press. */
  afterPress(point: Point, box: DOMRect, request: ActionPointRequest): AfterPress {
    const { surface } = this;
    if (!surface.isConnected) {
      // An option that is picked on the press goes away too, but no copy of it takes its place.
      const there = selfAndAncestors(hitsAt(document.documentElement, point)[0]);
      const isTwin = (each: Element): boolean =>
        each.localName === surface.localName && each.textContent === surface.textContent;
      return there.some(isTwin) ? { lostBecause: "replaced" } : {};
    }
    if (this.receivers[0]!.matches(":disabled")) return { lostBecause: "disabled" };
    if (this.isHitAt(point)) return {};
    const { x, y } = surface.getBoundingClientRect();
    const hasMoved = isVisible(surface) && Math.hypot(x - box.x, y - box.y) > 1;
    if (hasMoved && "blocked" in this.findPoint(request)) scrollTo(surface, "center", request.position);
    const now = this.findPoint(request);
    if (!("blocked" in now)) return { drift: { x: now.x - point.x, y: now.y - point.y } };
    // A menu that opens on the press covers its button, which is no loss.
    return hasMoved && !surface.closest("[aria-expanded=true]") ? { lostBecause: "moved" } : {};
  }
}

/** Says whether the least scrolling is enough and leaves the page still: an open list may close when that moves. */
function scrollWithinPage(approach: Approach, request: ActionPointRequest): boolean {
  const x = scrollX;
  const y = scrollY;
  approach.surface.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return scrollX === x && scrollY === y && !("blocked" in approach.findPoint({ ...request, force: false }));
}

/** A component stands for the button in its shadow tree. */
function isOwnDisabledButton({ shadowRoot }: Element, { x, y }: Point): boolean {
  const button = shadowRoot?.elementsFromPoint(x, y)[0]?.closest("button:disabled");
  return !!button && shadowRoot!.contains(button);
}

function isUnheard(hit: Element | undefined): boolean {
  if (!hit || rootOf(hit) !== document || (askHooks("timers").lastInputAt ?? 1) > 0) return false;
  const acts = hit.closest(
    "a[href]:not([href='#']),label,input,select,summary,:read-write,form button:not([type=button])",
  );
  const listens = (each: Element | Document): boolean =>
    listensFor(each as Element, /click|menu|^(mouse|pointer)(down|up)/);
  return !acts && ![...selfAndAncestors(hit), document].some(listens);
}

/** Brings an element into view and finds a point, in its frame's viewport, at which it takes pointer events. */
export async function actionPoint(element: Element, request: ActionPointRequest): Promise<ActionPoint | Blocked> {
  const { force, position, scroll, tries } = request;
  if (frameAfterTyping && mayAwaitFrame()) await frameAfterTyping;
  if (!element.isConnected) return DETACHED;
  if (request.hitCheck === "press" && !force) throwIfFieldChanged();
  // A styled checkbox hides its input and draws in its label, which is what a person clicks.
  const isToggle = isNativeToggle(element) || element.matches("button:is([role=switch],[role=checkbox],[role=radio])");
  const labels = isToggle && !position ? [...((element as HTMLButtonElement).labels ?? [])] : [];
  const surfaces = [element, ...labels].filter(isVisible);
  if (surfaces.length === 0 && force) {
    throw new Error(
      `${preview(element)} is not visible, so even force finds no point on it. dispatchEvent() needs none.`,
    );
  }
  if (surfaces.length === 0) return element.matches("select option") ? CLOSED_SELECT : NOT_VISIBLE;
  if (!force && request.needsEnabled && isDisabled(controlOf(element))) return DISABLED;
  const moving = force ? undefined : await movement(surfaces[0]!);
  if (moving) return moving;

  let obstacle: Blocked | undefined;
  for (const surface of surfaces) {
    const approach = new Approach(surface, element, labels);
    let point = approach.findPoint(request);
    const isReachable = !("blocked" in point) && (!force || approach.isHitAt(point));
    if (scroll === "always" || (scroll === "ifNeeded" && (!isReachable || isCutOff(surface)))) {
      const before = surface.getBoundingClientRect().toJSON() as object;
      const isDone = tries === 0 && scroll === "ifNeeded" && scrollWithinPage(approach, request);
      if (!isDone) scrollTo(surface, ALIGNMENTS[tries % ALIGNMENTS.length]!, position);
      const scrolled =
        scroll === "always" || JSON.stringify(before) !== JSON.stringify(surface.getBoundingClientRect());
      const unsettled = scrolled ? await movement(surface, true) : undefined;
      if (unsettled && !force) return unsettled;
      point = approach.findPoint(request);
    }
    if ("blocked" in point) {
      obstacle ??= point;
      continue;
    }
    if (!force && request.needsEnabled && isOwnDisabledButton(element, point)) return DISABLED;
    // An event on an embedded document goes to that document, where we would not see it.
    const [hit] = hitsAt(surface, point);
    const isEmbedded = hit?.matches("iframe,frame,object,embed");
    const isHitChecked = request.hitCheck !== undefined && !force && !isEmbedded && areScriptsEnabled();
    const afterPress = approach.afterPress.bind(approach, point, surface.getBoundingClientRect(), request);
    const isHitAt = approach.isHitAt.bind(approach);
    if (isHitChecked) startHitCheck({ gesture: request.hitCheck!, targets: approach.receivers, isHitAt, afterPress });
    const focused = focusedElement();
    const leavesField = focused !== element && focused?.matches(":read-write,select") === true;
    const isPress = isHitChecked && request.hitCheck === "press";
    if (isPress) beforeFocusing(element);
    const needsHover = isPress && isEntryOfPopup(element);
    return { ...point, isHitChecked, leavesField, needsHover, isUnheard: isPress && isUnheard(hit) };
  }
  return obstacle!;
}

/** A list may choose the entry that it last saw pointed at, whichever is clicked. */
function isEntryOfPopup(element: Element): boolean {
  if (element.matches(":hover,input,button,a[href]")) return false;
  const around = [...selfAndAncestors(element, 6)].slice(1);
  return around.some(isPopover) && around.some((each) => getComputedStyle(each).zIndex !== "auto");
}

/** Moves a point from an iframe's viewport to this one, and checks that the iframe is on top there. */
export async function pointThroughFrame(iframe: Element, inner: Point, force: boolean): Promise<Point | Blocked> {
  const moving = force ? undefined : await movement(iframe);
  if (moving) return moving;
  const point = pointsFromFrame(iframe, [inner])[0]!;
  if (!isInViewport(point)) return OUT_OF_VIEW;
  const hits = hitsAt(iframe, point);
  return force || hits.includes(iframe) ? point : coveredBy(iframe, hits[0]);
}

/** Waits for a visible element to rest, and scrolls it into view if it is not wholly there. */
export async function reveal(element: Element): Promise<Blocked | null> {
  if (!element.checkVisibility() && !isVisible(element)) return NOT_VISIBLE;
  // A feed loads more only if its observer has seen the end out of view, for which it needs a frame.
  const moving = await movement(element, true);
  if (moving) return moving;
  const block = isCutOff(element) ? "center" : "nearest";
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  // A frame's ancestors scroll in other processes.
  if (window !== top) await movement(element, true);
  return null;
}

export function boundingBox(element: Element): Box | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.getClientRects().length > 0 ? { x, y, width, height } : null;
}
