// Keeps what an audit needs of the past and the browser does not: the interactions, and the texts that came and went.
import { isLocalSite } from "../core/addresses.ts";
import type { Interaction } from "../core/shared/findings.ts";
import { normalize, truncate } from "../core/text.ts";
import { askHooks } from "./ask-hooks.ts";
import { attribute, isElement } from "./dom/tree.ts";
import { isPainted } from "./dom/visibility.ts";
import { shared } from "./dom/world-globals.ts";

export interface ShownText {
  text: string;
  element: WeakRef<Element>;
  shownAt: number;
  goneAt?: number;
  /** The text that took its place. */
  successor?: string;
  /** The texts that went as it came. */
  replaced?: string[];
  /** It was no placeholder or toast, going by the markup around it. */
  isContent: boolean;
  top: number;
}

const CONTROLS = "a,button,input,select,textarea,summary,label,[role],[onclick],[contenteditable]";
const TRANSIENT =
  "[aria-busy=true],[aria-live],[aria-hidden=true],[role=status],[role=progressbar],[role=timer],[role=tooltip],[contenteditable]," +
  "textarea,[class*=toast i],[class*=snackbar i],[class*=skeleton i],[class*=spinner i],[class*=loader i],[class*=loading i]";
const VERBS = { pointermove: "hover", pointerdown: "click", click: "click", keydown: "fill", input: "fill" };
const MOST_KEPT = 300;
const MOST_NODES = 2000;
/** Events of one element that are this close are one interaction. */
const MERGE_MS = 50;
/** How long texts are watched after a navigation or an interaction. */
const WATCH_MS = 4000;
/** A page with more nodes is read only after a pause, so that it is not slowed. */
const SMALL_PAGE_NODES = 600;
const PAUSE_MS = 100;
const CHANGES = { childList: true, characterData: true, subtree: true, attributeFilter: ["class", "style", "hidden"] };

export const past = shared("past", {
  interactions: [] as (Interaction & { element?: WeakRef<Element> })[],
  shownTexts: new Map<string, ShownText>(),
  goneTexts: [] as ShownText[],
  /** When the timers that were running at the first interaction were set, and are due. */
  earlyTimers: [] as { setAt: number; dueAt: number }[],
  watchesTexts: window === top && (isLocalSite(location.href) || /^(about|data):/.test(location.href)),
  writtenAt: undefined as number | undefined,
});

export const now = (): number => performance.timeOrigin + performance.now();

let watchUntil = 0;
let isReadingDue = false;
let isLarge = false;
const observer = new MutationObserver(readSoon);

function readSoon(): void {
  observer.disconnect();
  if (isReadingDue || now() > watchUntil) return;
  isReadingDue = true;
  // What is there at the start of a frame is what gets painted.
  if (isLarge) setTimeout(() => requestAnimationFrame(readTexts), PAUSE_MS);
  else requestAnimationFrame(readTexts);
}

function* textNodes(root: Node, budget: { nodes: number }): Generator<Text> {
  observer.observe(root, CHANGES);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node; budget.nodes-- > 0 && (node = walker.nextNode());) {
    if (!isElement(node)) yield node as Text;
    else if (node.shadowRoot) yield* textNodes(node.shadowRoot, budget);
  }
}

function readTexts(): void {
  if (!isReadingDue) return;
  const time = now();
  const budget = { nodes: MOST_NODES };
  const texts = new Map<Element, string>();
  for (const { parentElement, data } of textNodes(document, budget))
    if (parentElement && data.length < 300) texts.set(parentElement, (texts.get(parentElement) ?? "") + data);
  const before = past.shownTexts;
  const added: ShownText[] = [];
  const shown = new Map<string, ShownText>();
  for (const [element, data] of texts) {
    const text = normalize(data);
    if (!text || shown.has(text) || !isPainted(element)) continue;
    if (!before.has(text)) {
      const { top, bottom, width } = element.getBoundingClientRect();
      const isContent = width > 1 && bottom > 0 && top < innerHeight && !element.closest(TRANSIENT);
      added.push({ text, element: new WeakRef(element), shownAt: time, isContent, top });
    }
    shown.set(text, before.get(text) ?? added.at(-1)!);
  }
  const replaced = [...before.keys()].filter((text) => !shown.has(text));
  for (const each of added) each.replaced = replaced;
  for (const each of replaced.map((text) => before.get(text)!)) {
    if (!each.isContent || time - each.shownAt > WATCH_MS) continue;
    const successor =
      added.find(({ element }) => element.deref() === each.element.deref()) ??
      added.find(({ top }) => Math.abs(top - each.top) < 100);
    if (past.goneTexts.length < MOST_KEPT) past.goneTexts.push({ ...each, goneAt: time, successor: successor?.text });
  }
  past.shownTexts = shown;
  isLarge = MOST_NODES - budget.nodes > SMALL_PAGE_NODES;
  isReadingDue = false;
}

function watchTexts(): void {
  if (!past.watchesTexts) return;
  watchUntil = now() + WATCH_MS;
  if (!isReadingDue) observer.observe(document, CHANGES);
}

function pathOf(element: Element): string {
  let index = 0;
  for (let each = element.previousElementSibling; each && index < 100; each = each.previousElementSibling) index++;
  return `${element.parentElement ? pathOf(element.parentElement) : ""}/${element.localName}${index}`;
}

/** A quick name, since it is taken during the input. It never holds what was typed. */
function nameOf(element: Element, isField: boolean): string {
  const source = isField ? (element as HTMLInputElement).labels?.[0] : element;
  const text = source && !source.getElementsByTagName("*").item(20) ? normalize(source.textContent) : "";
  const stated = ["placeholder", "title", "name", "id"].map((name) => attribute(element, name)).find(Boolean);
  return truncate(attribute(element, "aria-label") || text || (stated ?? ""), 40);
}

function record(verb: string, element?: Element): void {
  const { interactions } = past;
  const last = interactions.at(-1);
  const isSameTarget = last !== undefined && last.element?.deref() === element;
  if (isSameTarget && (verb === "hover" || (verb === last.verb && now() - last.time < MERGE_MS))) return;
  // What has changed before an interaction is not its doing.
  if (element && !isLarge) readTexts();
  if (!last && past.watchesTexts && performance.now() < WATCH_MS)
    past.earlyTimers = askHooks("all-timers").timers?.filter(({ repeatedAt }) => repeatedAt === null) ?? [];
  if (isSameTarget && last.verb === "hover") interactions.pop();
  const isField = element?.matches("input,select,textarea,:read-write") === true;
  const name = element ? nameOf(element, isField) : "";
  const path = element && (isField || !name) ? pathOf(element) : undefined;
  interactions.push({ verb, name, path, time: now(), element: element && new WeakRef(element) });
  // The first one stays, since it marks the end of what the page did by itself.
  if (interactions.length > MOST_KEPT) interactions.splice(1, 1);
  if (element && verb !== "hover") watchTexts();
}

function onInput(event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || (event.type === "input" && target.matches("[type=checkbox],[type=radio]")))
    return;
  const { key = "" } = event as KeyboardEvent;
  record(key.length > 1 ? `press ${key}` : VERBS[event.type as keyof typeof VERBS], target.closest(CONTROLS) ?? target);
}

/** For a site that is not local, once it has been audited. */
export function watchTextsOf(origin: string): void {
  past.watchesTexts ||= window === top && location.origin === origin;
  watchTexts();
}

/** A document that is written into the window has nothing to do with the last one. */
export function forgetHistory(): void {
  Object.assign(past, { interactions: [], shownTexts: new Map(), goneTexts: [], earlyTimers: [], writtenAt: now() });
}

export function keepHistory(): void {
  for (const type of Object.keys(VERBS)) addEventListener(type, onInput, { capture: true, passive: true });
  addEventListener("scroll", () => record("scroll"), { capture: true, passive: true });
  addEventListener("resize", () => record("resize"));
  watchTexts();
  // Until the first frame, the observer would only slow the parser, for which every node is a change.
  readSoon();
}
