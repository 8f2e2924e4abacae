// Walks the document through shadow roots and slots.
import { LIMITS } from "../../core/limits.ts";
import { normalize, printable, truncate } from "../../core/text.ts";
import { shared } from "./world-globals.ts";

export type Root = Document | ShadowRoot | Element;

/** Closed shadow roots that the browser has shown us, by host. */
export const closedRoots = shared("closedRoots", new WeakMap<Element, ShadowRoot>());

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}

/** A form's fields shadow its properties by name, and fields called `id` or `children` are common. */
export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

/** Without utility classes that hold only under a condition, such as `disabled:text-disabled`. */
export function classesOf(element: Element | null): string {
  return ((element && attribute(element, "class")) ?? "").replace(/(?<!\S)[^\s:]*:\S*/g, "");
}

export function parentOrHost(node: Node): Element | undefined {
  return node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : undefined);
}

/** The parent in the tree as it is drawn, where a slotted element is inside its slot. */
export function flatParent(element: Element): Element | undefined {
  const closed = element.parentElement && closedRoots.get(element.parentElement);
  if (!closed) return element.assignedSlot ?? parentOrHost(element);
  const slots = [...closed.querySelectorAll("slot")];
  return element.assignedSlot ?? slots.find((slot) => slot.assignedNodes().includes(element)) ?? parentOrHost(element);
}

export function flatChildren(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function* selfAndAncestors(element: Element | null | undefined, most = Infinity): Generator<Element> {
  for (let each = element; each && most-- > 0; each = flatParent(each)) yield each;
}

/** Like `closest`, in the tree as it is drawn. It is several times faster than a search of `selfAndAncestors`. */
export function flatClosest(
  element: Element | null | undefined,
  test: (each: Element) => boolean,
): Element | undefined {
  for (let each = element; each; each = flatParent(each)) if (test(each)) return each;
  return undefined;
}

export function flatContains(ancestor: Element, element: Element | null | undefined): boolean {
  return flatClosest(element, (each) => each === ancestor) !== undefined;
}

export function rootOf(node: Node): Document | ShadowRoot {
  const root = node.getRootNode();
  return root !== document && root instanceof ShadowRoot ? root : document;
}

export function focusedElement(): Element | undefined {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element && element !== document.body ? element : undefined;
}

export function isInClosedRoot(node: Node): boolean {
  const root = rootOf(node);
  return root instanceof ShadowRoot && (root.mode === "closed" || isInClosedRoot(root.host));
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedElements(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (ids === null) return [];
  if (ids === "" && name === "aria-labelledby") return [...(element.ariaLabelledByElements ?? [])];
  return ids.split(/\s+/).flatMap((id) => rootOf(element).getElementById(id) ?? []);
}

export function inDocumentOrder(elements: Iterable<Element>): Element[] {
  const hosts = (element: Element): Element[] => {
    const root = rootOf(element);
    return root instanceof ShadowRoot ? [...hosts(root.host), element] : [element];
  };
  const chains = [...new Set(elements)].map(hosts);
  if (chains.length > 50 && chains.every((chain) => chain.length === 1)) {
    // Comparing two of many siblings walks the ones between them, so one pass is faster than a sort.
    const wanted = new Set(chains.flat());
    return [...document.querySelectorAll("*")].filter((element) => wanted.has(element));
  }
  chains.sort((a, b) => {
    const depth = a.findIndex((element, index) => element !== b[index]);
    if (depth === -1 || depth >= b.length) return a.length - b.length;
    // A host's own children come before its shadow tree.
    if (depth < a.length - 1 && a[depth]!.contains(b[depth]!)) return 1;
    if (depth < b.length - 1 && b[depth]!.contains(a[depth]!)) return -1;
    return a[depth]!.compareDocumentPosition(b[depth]!) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  });
  return chains.map((chain) => chain.at(-1)!);
}

/** An element in a few words of HTML, for an error message. It never shows a value. */
export function preview(element: Element): string {
  const shown = ["id", "class", "role", "type", "name", "aria-label"].flatMap((name) => {
    const value = attribute(element, name);
    return value ? ` ${name}=${JSON.stringify(truncate(value, 40))}` : [];
  });
  const text =
    element instanceof HTMLElement &&
    element.localName !== "textarea" &&
    getComputedStyle(element).getPropertyValue("-webkit-text-security") === "none"
      ? element.innerText
      : "";
  const tag = element.localName;
  return printable(
    `<${tag}${shown.slice(0, 3).join("")}>${text.trim() && `${truncate(normalize(text), 60)}</${tag}>`}`,
  );
}

export function openShadowRoots(root: ParentNode): ShadowRoot[] {
  return [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) =>
    shadowRoot ? [shadowRoot, ...openShadowRoots(shadowRoot)] : [],
  );
}

/** Each level costs stack, in the page and in the script. */
export function checkDepth(depth: number): void {
  if (depth > LIMITS.domDepth)
    throw new RangeError(
      `elements are nested over the limit of ${LIMITS.domDepth} deep. Read an inner part through a locator, or use innerText().`,
    );
}
