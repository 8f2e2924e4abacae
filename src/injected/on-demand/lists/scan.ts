// Measures and scrolls a long list for `collect` and `records`.
import { askHooks, listensFor, mayHaveTimers } from "../../ask-hooks.ts";
import { idOf, ids } from "../../dom/registry.ts";
import { attribute, flatContains, flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { clipsContent, isVisible } from "../../dom/visibility.ts";
import { nextFrame } from "../../input/actionability.ts";
import { drawnSpinners } from "../../spinners.ts";
import { LOADING_TEXT } from "./words.ts";

/** Where an item lies in all that its scroller holds. `along` is in the direction of scrolling. */
export interface ItemPlace {
  along: number;
  across: number;
  size: number;
}

/** An item is marked as loading or says so, or it shows nothing. */
export type PlaceholderKind = "loading" | "blank";

/** What tells an item from the others. Each is empty where the item has none. */
export interface ItemIdentity {
  /** The id that the markup gives it. */
  key: string;
  /** Where its first link leads. */
  link: string;
  /** That link and its first words, which stay as they are while its values change. */
  label: string;
}

export interface ScrollState {
  offset: number;
  /** The size of the scroller's window, and the greatest offset. */
  window: number;
  end: number;
  /** One that is in or right by the list, and in none of its items. */
  showsSpinner: boolean;
}

type Pin = "top" | "bottom" | null;

export interface ListState extends ScrollState {
  /** Null for an item that is not drawn. */
  places: (ItemPlace | null)[];
  placeholders: (PlaceholderKind | null)[];
  identities: ItemIdentity[];
  /** The items are put in place one by one, so their order in the document may not be the list's. */
  isAbsolutelyPositioned: boolean;
  isBusy: boolean;
  /** None of the items has left the page. */
  isWhole: boolean;
  /** The list scrolls in a box of its own, not with the page. */
  hasOwnScroller: boolean;
  /** Nothing in the page listens for its scrolling, or observes what comes into view. */
  ignoresScrolling: boolean;
  asksForPassword: boolean;
  /** The locator leaves out some of the list's rows. */
  isSelection: boolean;
  /** The items that stay in view while the list scrolls, as its header does. */
  pinned: Pin[];
  /** A box without a scroll bar that cuts the list off, and so may follow the wheel. */
  wheelBoxId?: number;
}

/** What one call knows of its list in this document. */
interface Scan {
  scroller: Element;
  isAcross: boolean;
  sign: 1 | -1;
  /** The last items that were seen. */
  items: Element[];
  pinnedPlaces: Map<string, number>;
  changes?: { observer: MutationObserver; hasChanged: boolean };
}

const LOADING_MARKS = "[aria-busy=true],[class*=skeleton i],[class*=shimmer i]";
export const WORDLESS_CONTENT = "img,svg,picture,video,canvas,iframe,input,textarea,select,button,a[href]";
const KEY_ATTRIBUTES = ["data-id", "data-key", "data-row-key", "data-row-id", "row-id", "id"];
/** Frameworks make these anew each time that they draw a row. */
const GENERATED_ID = /^([:«_]|(ember|radix|mui|react|headlessui|ext|yui|v)[-_\d])/;
const LABEL_TEXTS = 6;
/** A call that was killed never ends its scan. */
const MOST_SCANS = 10;

const scans = new Map<string, Scan>();

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scanOf(scanId: string): Scan {
  if (scans.size > MOST_SCANS) endScan(scans.keys().next().value!);
  const create = (): Scan => ({
    scroller: pageScroller(),
    isAcross: false,
    sign: 1,
    items: [],
    pinnedPlaces: new Map(),
  });
  return scans.getOrInsertComputed(scanId, create);
}

export function endScan(scanId: string): void {
  scans.get(scanId)?.changes?.observer.disconnect();
  scans.delete(scanId);
}

/** Chrome draws nothing of `content-visibility: auto` away from the viewport, and it has no `innerText` there. */
function isSkipped(item: Element): boolean {
  const maySkip = (each: Element | null): boolean => !!each && getComputedStyle(each).contentVisibility === "auto";
  const isDoubtful =
    !item.checkVisibility({ contentVisibilityAuto: true }) || maySkip(item) || maySkip(item.firstElementChild);
  return isDoubtful && (item as HTMLElement).innerText === "";
}

function placeholderKind(item: Element | undefined): PlaceholderKind | null {
  if (!item) return null;
  const holds = (selector: string): boolean => item.matches(selector) || item.querySelector(selector) !== null;
  const text = item.textContent.trim();
  if (text === "" && holds(LOADING_MARKS)) return "loading";
  if (text === "") return item.shadowRoot || holds(WORDLESS_CONTENT) ? null : "blank";
  if (item.ariaBusy === "true" || LOADING_TEXT.test(text)) return "loading";
  return isSkipped(item) ? "blank" : null;
}

function identityOf(item: Element | undefined): ItemIdentity {
  if (!item) return { key: "", link: "", label: "" };
  const key = KEY_ATTRIBUTES.map((name) => attribute(item, name)).find((value) => value && !GENERATED_ID.test(value));
  const anchor = item.matches("a[href]") ? item : item.querySelector("a[href]:not([href='#'],[href^=javascript])");
  const link = (anchor && attribute(anchor, "href")) ?? "";
  const texts: string[] = [];
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  while (texts.length < LABEL_TEXTS && !/\p{L}/u.test(texts.at(-1) ?? "") && walker.nextNode()) {
    const text = walker.currentNode.nodeValue!.trim().slice(0, 80);
    if (text) texts.push(text);
  }
  // The first may be the row's number. Those between it and the first word are values.
  const word = texts.length > 1 && /\p{L}/u.test(texts.at(-1)!) ? texts.at(-1) : "";
  return { key: key ?? "", link, label: [texts[0], word, link].filter(Boolean).join("\n") };
}

function showsSpinner({ scroller, items }: Scan): boolean {
  const spinners = drawnSpinners();
  if (spinners.length === 0) return false;
  const own = new Set(items);
  const around =
    selfAndAncestors(items[items.length >> 1])
      .take(5)
      .toArray()
      .at(-1) ?? scroller;
  return spinners.some(
    ({ element }) =>
      (flatContains(around, element) || (scroller !== pageScroller() && flatContains(scroller, element))) &&
      !selfAndAncestors(element).some((each) => own.has(each) && each.textContent.trim() !== ""),
  );
}

export function asksForPassword(): boolean {
  return [...document.querySelectorAll("input[type=password],input[autocomplete~=username]")].some(isVisible);
}

/** Whether the items have siblings that are drawn and built as they are. */
function isSelection(items: Element[]): boolean {
  const middle = items[items.length >> 1];
  const own = new Set(items);
  return [...(middle?.parentElement?.children ?? [])].some(
    (each) =>
      !own.has(each) &&
      each.localName === middle!.localName &&
      each.role === middle!.role &&
      each.firstElementChild?.localName === middle!.firstElementChild?.localName &&
      each.firstElementChild?.role === middle!.firstElementChild?.role &&
      each.textContent.trim() !== "" &&
      each.checkVisibility(),
  );
}

/** A list that starts at its bottom or right edge scrolls to negative offsets. */
function directionOf(element: Element, isAcross: boolean): 1 | -1 {
  const { display, flexDirection, direction } = getComputedStyle(element);
  const isReversed = display.endsWith("flex") && flexDirection === (isAcross ? "row-reverse" : "column-reverse");
  return isReversed !== (isAcross && direction === "rtl") && element !== document.scrollingElement ? -1 : 1;
}

function findScroller(item: Element): { element: Element; isAcross: boolean } {
  const page = pageScroller();
  const around = selfAndAncestors(flatParent(item))
    .filter((each) => each !== page && each !== document.documentElement)
    .toArray();
  const scrolls = (element: Element, axis: "overflowX" | "overflowY"): boolean => {
    const isPages = element === document.body && getComputedStyle(document.documentElement).overflow === "visible";
    return !isPages && /auto|scroll/.test(getComputedStyle(element)[axis]);
  };
  for (const element of around) {
    if (element.scrollHeight > element.clientHeight + 1 && scrolls(element, "overflowY"))
      return { element, isAcross: false };
    const holdsRow =
      element.scrollWidth > element.clientWidth + 1 &&
      item.getBoundingClientRect().width < element.clientWidth &&
      !item.matches("tr,[role=row]");
    if (holdsRow && scrolls(element, "overflowX")) return { element, isAcross: true };
  }
  return { element: page, isAcross: false };
}

function findWheelBox(item: Element, last: Element, native: Element): Element | undefined {
  const around = selfAndAncestors(flatParent(item)).toArray();
  return around
    .slice(0, around.indexOf(native))
    .slice(0, 6)
    .find((box) => {
      const style = getComputedStyle(box);
      const isFull =
        last.getBoundingClientRect().bottom > box.getBoundingClientRect().bottom - last.getBoundingClientRect().height;
      const mayFollow = box.clientHeight >= 40 && box.clientHeight <= innerHeight && box !== document.body;
      return (
        mayFollow &&
        ((clipsContent(box, style) && (isFull || box.scrollHeight > box.clientHeight + 1)) || listensFor(box, /wheel$/))
      );
    });
}

function pinOf(item: Element, scroller: Element, known: Map<Element, Pin>): Pin {
  if (item === scroller) return null;
  return known.getOrInsertComputed(item, () => {
    const style = getComputedStyle(item);
    // A tall box that sticks is a window for the list, and no part of it.
    const sticks =
      (style.position === "sticky" || style.position === "fixed") &&
      (style.top !== "auto" || style.bottom !== "auto") &&
      item.clientHeight < scroller.clientHeight / 2;
    if (sticks) return style.top === "auto" ? "bottom" : "top";
    const parent = flatParent(item);
    if (parent) return pinOf(parent, scroller, known);
    // It is outside the box that scrolls.
    return scroller === pageScroller() ? null : "top";
  });
}

function ignoresScrolling(): boolean {
  return !mayHaveTimers() && askHooks("scrolling").followsScrolling === false;
}

function scrollState(scan: Scan): ScrollState {
  const { scroller, isAcross, sign } = scan;
  const window = isAcross ? scroller.clientWidth : scroller.clientHeight;
  return {
    offset: Math.max(0, sign * (isAcross ? scroller.scrollLeft : scroller.scrollTop)),
    window,
    end: (isAcross ? scroller.scrollWidth : scroller.scrollHeight) - window,
    showsSpinner: showsSpinner(scan),
  };
}

/** Where the list is scrolled to, if the document has not changed since the last call. That spares reading a long one again. */
export function scrollStateIfUnchanged(scanId: string): ScrollState | null {
  const scan = scanOf(scanId);
  if (scan.changes && !scan.changes.hasChanged) return scrollState(scan);
  watchForChange(scanId);
  return null;
}

export function watchForChange(scanId: string): void {
  const scan = scanOf(scanId);
  scan.changes?.observer.disconnect();
  const observer = new MutationObserver(() => {
    scan.changes!.hasChanged = true;
    observer.disconnect();
  });
  observer.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
  scan.changes = { observer, hasChanged: false };
}

/** Without items, as while a virtualised list is redrawn, it goes by the scroller of the last ones. */
export function placeItems(scanId: string, itemIds: number[]): ListState {
  const scan = scanOf(scanId);
  const items = itemIds.map((id) => ids.element(id));
  const present = items.filter((item): item is Element => item?.isConnected === true);
  // The first and the last may be a header and a footer, outside the part that scrolls.
  const middle = present[present.length >> 1];
  if (middle) {
    const { element, isAcross } = findScroller(middle);
    Object.assign(scan, { scroller: element, isAcross, sign: directionOf(element, isAcross), items: present });
  }
  const { scroller, isAcross, sign } = scan;
  const state = scrollState(scan);
  const origin = scroller === pageScroller() ? { top: 0, left: 0 } : scroller.getBoundingClientRect();
  const x = scroller.scrollLeft - origin.left;
  const y = scroller.scrollTop - origin.top;
  const known = new Map<Element, Pin>();
  const pinned = items.map((item) => (item?.isConnected && !isAcross ? pinOf(item, scroller, known) : null));
  const places = items.map((item, index) => {
    const { left = 0, top = 0, width = 0, height = 0 } = item?.getBoundingClientRect() ?? {};
    if (width === 0 && height === 0) return null;
    const [along, across, size] = isAcross ? [left + x, top + y, width] : [top + y, left + x, height];
    if (pinned[index] === "bottom") return { along: state.end + state.window - size, across, size };
    const own = sign > 0 ? along : state.window - along - size;
    return { along: pinned[index] ? scan.pinnedPlaces.getOrInsert(item!.textContent, own) : own, across, size };
  });
  const around = selfAndAncestors(middle).take(3).toArray();
  const wheelBox = middle && !isAcross ? findWheelBox(middle, present.at(-1)!, scroller) : undefined;
  return {
    ...state,
    places,
    pinned,
    placeholders: items.map(placeholderKind),
    identities: items.map(identityOf),
    wheelBoxId: wheelBox && idOf(wheelBox),
    isAbsolutelyPositioned: around.some((each) => getComputedStyle(each).position === "absolute"),
    isWhole: present.length === items.length,
    hasOwnScroller: scroller !== pageScroller(),
    ignoresScrolling: scroller === pageScroller() && ignoresScrolling(),
    asksForPassword: asksForPassword(),
    isSelection: isSelection(present),
    isBusy: selfAndAncestors(middle && flatParent(middle)).some((each) => each.ariaBusy === "true"),
  };
}

/** Scrolls the list that was last placed, and gives the page time to draw it. */
export async function scrollList(scanId: string, offset: number): Promise<void> {
  const { scroller, isAcross, sign } = scanOf(scanId);
  // The timers that this sets off are a reaction, however many like them came before.
  askHooks("input");
  scroller.scrollTo({ [isAcross ? "left" : "top"]: offset * sign, behavior: "instant" });
  await nextFrame();
  await nextFrame();
}
