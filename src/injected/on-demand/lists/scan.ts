// Measures and scrolls a long list for `collect` and `records`.
import { askHooks, listensFor, mayHaveTimers } from "../../ask-hooks.ts";
import { elementOf, idOf, ids } from "../../dom/registry.ts";
import { attribute, flatParent } from "../../dom/tree.ts";
import { clipsContent, isVisible } from "../../dom/visibility.ts";
import { nextFrame } from "../../input/actionability.ts";
import { drawnSpinners } from "../../spinners.ts";
import { ancestry, boxOf } from "./cells.ts";
import { hasText, textLength, WORDLESS_CONTENT } from "./text.ts";
import { LOADING_TEXT } from "./words.ts";

/** Where an item lies in all that its scroller holds. `along` is in the direction of scrolling. */
export interface ItemPlace {
  along: number;
  across: number;
  size: number;
}

/** An item is marked as loading or says so, or it shows nothing. */
export type PlaceholderKind = "loading" | "blank";

/** Its `key`, `link` and `label` tell it from the others. Each is empty where the item has none. */
export interface ItemState {
  /** Of its element, which a virtualised list may give another item to show. */
  id: number;
  /** Null for an item that is not drawn. */
  place: ItemPlace | null;
  placeholder: PlaceholderKind | null;
  /** It stays in view while the list scrolls, as a header does. */
  pinned: Pin;
  /** Its number in a grid that gives its rows one. */
  position?: number;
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

interface Scroller {
  id: number;
  isAcross: boolean;
  sign: 1 | -1;
}

export interface ListState extends ScrollState {
  scroller: Scroller;
  /** For `scrollStateIfUnchanged`. */
  version: number;
  items: ItemState[];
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
  /** A box without a scroll bar that cuts the list off, and so may follow the wheel. */
  wheelBox?: { id: number; height: number; hidesRoom: boolean };
}

const LOADING_MARKS = "[aria-busy=true],[class*=skeleton i],[class*=shimmer i]";
const KEY_ATTRIBUTES = ["data-id", "data-key", "data-row-key", "data-row-id", "row-id", "id"];
/** Frameworks make these anew each time that they draw a row. */
const GENERATED_ID = /^([:«_]|(ember|radix|mui|react|headlessui|ext|yui|v)[-_\d])/;
const LABEL_TEXTS = 6;

/** The list that was last placed, while the document stays as it was then. */
let unchanged: { version: number; scroller: Scroller; items: Element[] } | undefined;
let versions = 0;
let observer: MutationObserver | undefined;
/** Where each pinned item was first seen, by its text. */
const pinnedPlaces = new WeakMap<Element, Map<string, number>>();

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** Chrome draws nothing of `content-visibility: auto` away from the viewport, and it has no `innerText` there. */
function isSkipped(item: Element): boolean {
  const maySkip = (each: Element | null): boolean => !!each && getComputedStyle(each).contentVisibility === "auto";
  const isDoubtful =
    !item.checkVisibility({ contentVisibilityAuto: true }) || maySkip(item) || maySkip(item.firstElementChild);
  return isDoubtful && (item as HTMLElement).innerText === "";
}

function placeholderKind(item: Element): PlaceholderKind | null {
  const holds = (selector: string): boolean => item.matches(selector) || item.querySelector(selector) !== null;
  const text = item.textContent.trim();
  if (text === "" && holds(LOADING_MARKS)) return "loading";
  if (text === "") return item.shadowRoot || holds(WORDLESS_CONTENT) ? null : "blank";
  // Dots among page numbers stand for those that are left out.
  const isLoading = LOADING_TEXT.test(text) && !item.closest("nav,[class*=pagin i]");
  if (item.ariaBusy === "true" || isLoading) return "loading";
  return isSkipped(item) ? "blank" : null;
}

function identityOf(item: Element): Pick<ItemState, "key" | "link" | "label"> {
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

function showsSpinner(scroller: Element, items: Element[]): boolean {
  const spinners = drawnSpinners();
  if (spinners.length === 0) return false;
  const own = new Set(items);
  const around = ancestry(items[items.length >> 1], 5).at(-1) ?? scroller;
  const holders = scroller === pageScroller() ? [around] : [around, scroller];
  const paths = spinners.map(({ element }) => ancestry(element));
  return paths.some(
    (path) => holders.some((each) => path.includes(each)) && !path.some((each) => own.has(each) && hasText(each)),
  );
}

/** Whether the items' rows have siblings that are drawn and built as they are, but hold none of the items. */
function isSelection(items: Element[]): boolean {
  const rows = items.map((item) => item.closest("tr,li,[role=row]") ?? item);
  const own = new Set(rows[0] === rows.at(-1) && rows.length > 1 ? items : rows);
  const middle = [...own][own.size >> 1];
  const buildOf = ({ localName, role, firstElementChild: first }: Element): string =>
    [localName, role, first?.localName, first?.role].join();
  return [...(middle?.parentElement?.children ?? [])].some(
    (each) => !own.has(each) && buildOf(each) === buildOf(middle!) && hasText(each) && each.checkVisibility(),
  );
}

/** A list that starts at its bottom or right edge scrolls to negative offsets. */
function toScroller(element: Element, isAcross = false): Scroller {
  const { display, flexDirection, direction } = getComputedStyle(element);
  const isReversed = display.endsWith("flex") && flexDirection === (isAcross ? "row-reverse" : "column-reverse");
  const sign = isReversed !== (isAcross && direction === "rtl") && element !== document.scrollingElement ? -1 : 1;
  return { id: idOf(element), isAcross, sign };
}

/** A chat may be flipped, and each message flipped back, so that it starts at the bottom. */
function isUpsideDown(scroller: Element): boolean {
  const flips = (each: Element): boolean => new DOMMatrix(getComputedStyle(each).transform).d < 0;
  return ancestry(scroller, 3).filter(flips).length % 2 === 1;
}

function findScroller(item: Element): Scroller {
  const scrolls = (element: Element, axis: "overflowX" | "overflowY"): boolean => {
    const isPages = element === document.body && getComputedStyle(document.documentElement).overflow === "visible";
    return !isPages && element !== document.documentElement && /auto|scroll/.test(getComputedStyle(element)[axis]);
  };
  const { width } = item.getBoundingClientRect();
  for (const box of ancestry(flatParent(item))) {
    if (box.scrollHeight > box.clientHeight + 1 && scrolls(box, "overflowY")) return toScroller(box);
    const holdsRow = box.scrollWidth > box.clientWidth + 1 && width < box.clientWidth && !item.matches("tr,[role=row]");
    if (holdsRow && scrolls(box, "overflowX")) return toScroller(box, true);
  }
  return toScroller(pageScroller());
}

/** It `hidesRoom` if it holds little but the items, and it or a bare scroll bar beside it has room for far more. */
function findWheelBox(items: Element[], native: Element): ListState["wheelBox"] {
  const { bottom, height } = boxOf(items.at(-1)!);
  const around = ancestry(flatParent(items[items.length >> 1]!));
  const box = around.slice(0, Math.min(around.indexOf(native), 6)).find((each) => {
    if (each.clientHeight < 40 || each.clientHeight > innerHeight || each === document.body) return false;
    const isFull = bottom > each.getBoundingClientRect().bottom - height || each.scrollHeight > each.clientHeight + 1;
    return (isFull && clipsContent(each, getComputedStyle(each))) || listensFor(each, /wheel$/);
  });
  if (!box) return undefined;
  const drawn = bottom - boxOf(items[0]!).top;
  const isBar = (each: Element): boolean => getComputedStyle(each).overflowY !== "visible" && !hasText(each);
  const parts = [box, ...[...(box.parentElement?.children ?? [])].filter(isBar)];
  const hasRoom = parts.some(({ scrollHeight }) => scrollHeight - box.clientHeight > drawn * 1.5);
  const hidesRoom = hasRoom && drawn * 2 > box.clientHeight && textLength([box]) < textLength(items) * 1.5;
  return { id: idOf(box), height: box.clientHeight, hidesRoom };
}

function pinOf(item: Element | undefined, scroller: Element, known: Map<Element, Pin>): Pin {
  // An item that gets here is outside the box that scrolls.
  if (!item) return scroller === pageScroller() ? null : "top";
  return known.getOrInsertComputed(item, () => {
    const { position, top, bottom } = getComputedStyle(item);
    const sticks = (position === "sticky" || position === "fixed") && (top !== "auto" || bottom !== "auto");
    // A tall box that sticks is a window for the list, and no part of it.
    if (sticks && item.clientHeight < scroller.clientHeight / 2) return top === "auto" ? "bottom" : "top";
    return pinOf(flatParent(item), scroller, known);
  });
}

function scrollState({ id, isAcross, sign }: Scroller, items: Element[]): ScrollState {
  const scroller = elementOf(id);
  const window = isAcross ? scroller.clientWidth : scroller.clientHeight;
  return {
    offset: Math.max(0, sign * (isAcross ? scroller.scrollLeft : scroller.scrollTop)),
    window,
    end: (isAcross ? scroller.scrollWidth : scroller.scrollHeight) - window,
    showsSpinner: showsSpinner(scroller, items),
  };
}

/** Where the list is scrolled to, if the document has not changed since it was placed. That spares reading a long one again. */
export function scrollStateIfUnchanged(version: number): ScrollState | null {
  return unchanged?.version === version ? scrollState(unchanged.scroller, unchanged.items) : null;
}

function watchForChange(scroller: Scroller, items: Element[]): number {
  observer ??= new MutationObserver(() => {
    unchanged = undefined;
    observer!.disconnect();
  });
  observer.takeRecords();
  observer.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
  unchanged = { version: ++versions, scroller, items };
  return versions;
}

/** Without items, as while a virtualised list is redrawn, it goes by the scroller of the last ones. */
export function placeItems(itemIds: number[], lastScrollerId = -1): ListState {
  const present = itemIds.flatMap((id) => ids.element(id) ?? []).filter(({ isConnected }) => isConnected);
  // The first and the last may be a header and a footer, outside the part that scrolls.
  const middle = present[present.length >> 1];
  const found = middle ? findScroller(middle) : toScroller(ids.element(lastScrollerId) ?? pageScroller());
  const { isAcross, sign } = found;
  const scroller = elementOf(found.id);
  const state = scrollState(found, present);
  const firstPlaces = pinnedPlaces.getOrInsert(scroller, new Map());
  const origin = scroller === pageScroller() ? { top: 0, left: 0 } : scroller.getBoundingClientRect();
  const x = scroller.scrollLeft - origin.left;
  const y = scroller.scrollTop - origin.top;
  const known = new Map<Element, Pin>([[scroller, null]]);
  const mirror = isUpsideDown(scroller) ? origin.top * 2 + scroller.clientHeight : undefined;
  const placeOf = (item: Element, pinned: Pin): ItemPlace | null => {
    const { left, width, height, ...box } = boxOf(item).toJSON() as DOMRect;
    if (width === 0 && height === 0) return null;
    const top = mirror === undefined ? box.top : mirror - box.bottom;
    const [along, across, size] = isAcross ? [left + x, top + y, width] : [top + y, left + x, height];
    if (pinned === "bottom") return { along: state.end + state.window - size, across, size };
    const own = sign > 0 ? along : state.window - along - size;
    return { along: pinned ? firstPlaces.getOrInsert(item.textContent, own) : own, across, size };
  };
  const items = present.map((item) => {
    const pinned = isAcross ? null : pinOf(item, scroller, known);
    const placeholder = placeholderKind(item);
    return { id: idOf(item), place: placeOf(item, pinned), pinned, placeholder, ...identityOf(item) };
  });
  const isPage = scroller === pageScroller();
  return {
    ...state,
    items,
    scroller: found,
    version: watchForChange(found, present),
    wheelBox: middle && !isAcross ? findWheelBox(present, scroller) : undefined,
    isAbsolutelyPositioned: ancestry(middle, 3).some((each) => getComputedStyle(each).position === "absolute"),
    isWhole: present.length === itemIds.length,
    hasOwnScroller: !isPage,
    ignoresScrolling: isPage && !mayHaveTimers() && askHooks("scrolling").followsScrolling === false,
    asksForPassword: [...document.querySelectorAll("[type=password],[autocomplete~=username]")].some(isVisible),
    isSelection: isSelection(present),
    isBusy: ancestry(middle && flatParent(middle)).some((each) => each.ariaBusy === "true"),
  };
}

/** Gives the page time to draw the list. */
export async function scrollList({ id, isAcross, sign }: Scroller, offset: number): Promise<void> {
  const scroller = ids.element(id) ?? pageScroller();
  // The timers that this sets off are a reaction, however many like them came before.
  askHooks("input");
  scroller.scrollTo({ [isAcross ? "left" : "top"]: offset * sign, behavior: "instant" });
  // What watches for a list's end sees it only in the viewport.
  const { bottom } = scroller.getBoundingClientRect();
  if (scroller !== pageScroller() && (bottom > innerHeight + 1 || bottom < 0))
    scroller.scrollIntoView({ block: "end", behavior: "instant" });
  await nextFrame();
  await nextFrame();
}
