// Gives out refs, and passes the ref of an element that was redrawn on to its successor.
import { descendants, type OutlineNode } from "../../../core/shared/outline.ts";
import { normalize } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf, ids, refs } from "../../dom/registry.ts";
import { attribute, flatParent, referencedElements, rootOf, selfAndAncestors } from "../../dom/tree.ts";
import { isRendered } from "../../dom/visibility.ts";
import { Captions } from "../names/caption.ts";
import { FIELDS } from "../names/text-runs.ts";
import { hasWordsBeside, ROWS } from "../names/within.ts";
import { siblingKind } from "./repeated-rows.ts";

/** A ref, and what its element was like when it was given. */
interface Holder {
  ref: number;
  firstId: number;
  signature: string;
  tag: string;
  /** Another element was just like it, so neither can be known again. */
  hasTwin: boolean;
}

const MOST_REMEMBERED = 30_000;
/** The path of a `data:` URL is the whole page. */
const LONGEST_PATH = 500;
const CARD_LEVELS = 6;
const MOST_ELEMENTS_OF_A_CARD = 150;
const LONGEST_CARD = 500;
const ROWS_AND_DIALOGS = `${ROWS},dialog,[role$=dialog]`;
const NAMING = ["role", "type", "aria-label", "title", "alt", "placeholder"];

const byRef = new Map<number, Holder>();
const bySignature = new Map<string, Holder>();

/** The row, card or dialog that says what a control is for. */
function rowOf(element: Element, text: string): Element | null | undefined {
  const row = element.closest(ROWS_AND_DIALOGS);
  if (row?.localName === "tr") return row;
  const around = selfAndAncestors(flatParent(element))
    .take(CARD_LEVELS)
    .toArray()
    .filter((each) => (!row || row.contains(each)) && !each.getElementsByTagName("*").item(MOST_ELEMENTS_OF_A_CARD));
  const hasOtherWords = (each: Element): boolean => hasWordsBeside(each, [element]);
  const isCard = (each: Element): boolean =>
    [each.previousElementSibling, each.nextElementSibling].some(
      (other) => other && siblingKind(other) === siblingKind(each) && other.textContent.includes(text),
    ) && hasOtherWords(each);
  const card = around.find(isCard) ?? row;
  if (card) return card;
  // A card may be the only one in its list.
  const box = around.find(hasOtherWords);
  if (!box || box.matches("body,html,main,form") || box.textContent.length > LONGEST_CARD) return undefined;
  return box.hasAttribute("class") ||
    (box.parentElement !== document.body && box.parentElement?.childElementCount === 1)
    ? box
    : undefined;
}

/** Sums up what an element's role, name and row come from. That is far quicker than computing them, and as strict. */
class Signatures {
  readonly cache = new DomCache(true);
  readonly #captions = new Captions();
  readonly #rowTexts = new Map<Element, string>();
  /** In an app that routes by itself, the same button on another page is for another record. */
  readonly #page = location.pathname.slice(-LONGEST_PATH) + (/^#[/!][^?]*/.exec(location.hash)?.[0] ?? "");

  #textOf(element: Element): string {
    const text = element.textContent;
    const isComposed = text.trim() === "" || element.shadowRoot !== null || rootOf(element) !== document;
    return isComposed ? this.cache.shownText(element) : text;
  }

  of(element: Element): string {
    const isField = element.matches(FIELDS);
    const text = isField ? "" : this.#textOf(element).trim();
    const row = rowOf(element, text);
    const rowText = row && this.#rowTexts.getOrInsertComputed(row, () => normalize(this.#textOf(row)));
    const stated = element.hasAttributes() ? NAMING.map((name) => attribute(element, name)) : [];
    return [
      this.#page,
      element.localName,
      stated.join("\t").trimEnd(),
      text || this.#otherName(element, isField),
      rowText,
    ].join("\n");
  }

  #otherName(element: Element, isField: boolean): string {
    const labels = [...referencedElements(element, "aria-labelledby"), ...this.cache.labels(element)];
    if (labels.length > 0) return labels.map((label) => this.#textOf(label)).join();
    if (isField && element.parentElement instanceof HTMLTableCellElement)
      return `column ${element.parentElement.cellIndex} ${attribute(element, "name")}`;
    if (isField)
      return (
        this.#captions.of(element, element.matches("[type=checkbox],[type=radio]") ? "toggle" : "field")?.text ?? ""
      );
    return `${element.classList[0]} ${element.innerHTML.slice(0, 300)}`;
  }
}

function isLost({ ref, hasTwin }: Holder): boolean {
  return !hasTwin && !refs.element(ref)?.isConnected;
}

/** Passes on the refs of the holders that have exactly one successor. */
function passOn(holders: Holder[], signatures: Signatures): void {
  for (const [tag, own] of Map.groupBy(holders, (holder) => holder.tag)) {
    const drawn = signatures.cache.queryAll(document, CSS.escape(tag)).filter(isRendered);
    const bySignatureNow = Map.groupBy(drawn, (element) => signatures.of(element));
    for (const { ref, signature } of own) {
      const [successor, another] = bySignatureNow.get(signature) ?? [];
      if (successor && !another && refs.numberOf(successor) === undefined) refs.assign(successor, ref);
    }
  }
}

/** Says whether a ref whose element has left the page now stands for its successor. */
export function findSuccessor(ref: number): boolean {
  const holder = byRef.get(ref);
  if (holder && isLost(holder)) passOn([holder], new Signatures());
  return refs.element(ref)?.isConnected === true;
}

function passOnTo(elementIds: number[], signatures: Signatures): void {
  if (bySignature.size === 0 || !byRef.values().some(isLost)) return;
  const fresh = elementIds
    .flatMap((id) => ids.element(id) ?? [])
    .filter((element) => refs.numberOf(element) === undefined);
  passOn(fresh.flatMap((element) => bySignature.get(signatures.of(element)) ?? []).filter(isLost), signatures);
}

/** Gives the nodes of an outline the refs that their elements had before a redraw. */
export function passOnRefs(nodes: OutlineNode[]): void {
  if (byRef.size === 0) return;
  const withIds = [...descendants(nodes)].filter(({ id }) => id !== undefined);
  const signatures = new Signatures();
  const elementIds = withIds.map(({ id }) => id!);
  passOnTo(elementIds, signatures);
  for (const node of withIds) {
    const element = elementOf(node.id!);
    node.ref ??= refs.numberOf(element);
    const holder = node.ref === undefined ? undefined : byRef.get(node.ref);
    if (!holder) continue;
    if (holder.firstId !== node.id) node.formerId = holder.firstId;
    // A ref stands for what the latest snapshot showed under it, and an element may have been given other text since.
    const signature = signatures.of(element);
    if (signature !== holder.signature) keep(element, holder.ref, signature);
  }
}

function keep(element: Element, ref: number, signature: string): void {
  const earlier = bySignature.get(signature);
  const hasTwin = earlier !== undefined && earlier.ref !== ref && refs.element(earlier.ref)?.isConnected === true;
  if (hasTwin) earlier.hasTwin = true;
  const former = byRef.get(ref);
  if (former) bySignature.delete(former.signature);
  const holder = { ref, firstId: former?.firstId ?? idOf(element), signature, tag: element.localName, hasTwin };
  byRef.set(ref, holder);
  bySignature.set(signature, holder);
  for (const map of [byRef, bySignature] as Map<unknown, Holder>[])
    if (map.size > MOST_REMEMBERED) map.delete(map.keys().next().value);
}

export function identify(...nodes: Node[]): number[] {
  return nodes.filter((node) => node instanceof Element).map(idOf);
}

/** Numbers the elements from `first` on. One that has a ref by now keeps it. */
export function assignRefs(elementIds: number[], first: number): number[] {
  const signatures = new Signatures();
  passOnTo(elementIds, signatures);
  return elementIds.map((id, index) => {
    const element = ids.element(id);
    const known = element && refs.numberOf(element);
    if (!element || known !== undefined) return known ?? first + index;
    keep(element, first + index, signatures.of(element));
    return refs.assign(element, first + index);
  });
}
