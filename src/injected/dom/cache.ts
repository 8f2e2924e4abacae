import { generatedTextFilter } from "./generated-content.ts";
import { closedRoots, isElement, type Root, rootOf } from "./tree.ts";

/** Leaves out the commonest elements that can have no shadow root, which is faster than asking each. */
export const MAY_HOST = ":not(td,a,tr,button,li,img,input,option,path)";
const LABELABLE = /^(button|input|meter|output|progress|select|textarea)$|-/;

interface Trees {
  roots: Root[];
  /** Those of the roots that a slot shows. They count as inside the scope themselves. */
  slotted: Set<Root>;
  hyphenated: Element[];
}

/** Caches what one pass over the page has computed. It must not outlive a change to the page. */
export class DomCache {
  /** Whether closed shadow roots count as part of the page. */
  readonly seesClosedRoots: boolean;
  readonly mayGenerateText = generatedTextFilter();
  readonly #texts = new Map<Node, string>();
  readonly #labels = new Map<Root, Map<Element, Element[]>>();
  readonly #trees = new Map<Root, Trees>();
  readonly #answers = new Map<unknown, Map<Element, unknown>>();

  constructor(seesClosedRoots = false) {
    this.seesClosedRoots = seesClosedRoots;
  }

  /** What `read` gives for the element. It is asked once in a pass. */
  once<T>(read: (element: Element, cache: DomCache) => T, element: Element): T {
    const answers = this.#answers.getOrInsertComputed(read, () => new Map());
    return answers.getOrInsertComputed(element, () => read(element, this)) as T;
  }

  /** Matches below `scope`: those of its own tree, then those of each shadow tree and of what its slots show. */
  queryAll(scope: Root, selector: string): Element[] {
    const { roots, slotted } = this.#treesOf(scope);
    const found: Element[] = [];
    for (const root of roots) {
      if (slotted.has(root) && (root as Element).matches(selector)) found.push(root as Element);
      // Iterating over a NodeList takes three times as long.
      for (let all = root.querySelectorAll(selector), index = 0, { length } = all; index < length; index++)
        found.push(all[index]!);
    }
    return found;
  }

  /** Those of the selectors that match anything below `scope`. Chrome searches for one alone far faster than for a list. */
  present(scope: Root, selectors: string[]): string[] {
    const { roots } = this.#treesOf(scope);
    return roots.length > 1 ? selectors : selectors.filter((selector) => scope.querySelector(selector));
  }

  /** Whether `scope` is in a shadow tree, or the document has one that this pass can see. */
  meetsShadowRoots(scope: Root): boolean {
    return rootOf(scope) !== document || this.#treesOf(document).roots.length > 1;
  }

  /** The elements below `scope` that may be custom elements. */
  hyphenated(scope: Root): Element[] {
    return this.#treesOf(scope).hyphenated;
  }

  /** The text that `getByText` goes by: with shadow trees and button values, without scripts. */
  text(node: Element | ShadowRoot): string {
    let text = this.#texts.get(node);
    if (text !== undefined) return text;
    text = "";
    if (node instanceof HTMLInputElement) text = /^(submit|button|reset)$/.test(node.type) ? node.value : "";
    else if (!holdsNoText(node)) {
      for (let child = node.firstChild; child; child = child.nextSibling) {
        if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
        else if (isElement(child)) text += this.text(child);
      }
      if (isElement(node) && node.shadowRoot) text += this.text(node.shadowRoot);
    }
    this.#texts.set(node, text);
    return text;
  }

  /** With what its slots show from outside its own tree. */
  shownText(element: Element): string {
    return (
      this.text(element) +
      slottedInto(element)
        .map((node) => (isElement(node) ? this.text(node) : node.nodeValue))
        .join("")
    );
  }

  /** Like `element.labels`, which searches the whole document again for each element. */
  labels(element: Element): Element[] {
    if (!LABELABLE.test(element.localName)) return [];
    const root = rootOf(element);
    const byControl = this.#labels.getOrInsertComputed(root, () =>
      Map.groupBy(root.querySelectorAll("label"), (label) => label.control ?? label),
    );
    return byControl.get(element) ?? [];
  }

  #treesOf(scope: Root): Trees {
    const known = this.#trees.get(scope);
    if (known) return known;
    const roots: Root[] = [];
    const hyphenated: Element[] = [];
    const enter = (element: Element): void => {
      const shadow = element.shadowRoot ?? (this.seesClosedRoots ? closedRoots.get(element) : undefined);
      if (shadow) visit(shadow);
    };
    const visit = (root: Root): void => {
      roots.push(root);
      if (isElement(root)) enter(root);
      const all = root.querySelectorAll(MAY_HOST);
      for (let index = 0, count = all.length; index < count; index++) {
        const element = all[index]!;
        if (element.localName.includes("-")) hyphenated.push(element);
        enter(element);
      }
    };
    visit(scope);
    const slotted = new Set<Root>(slottedInto(scope).filter(isElement));
    for (const element of slotted) {
      if ((element as Element).localName.includes("-")) hyphenated.push(element as Element);
      visit(element);
    }
    this.#trees.set(scope, { roots, slotted, hyphenated });
    return { roots, slotted, hyphenated };
  }
}

export function holdsNoText(node: Node): boolean {
  return /^(SCRIPT|NOSCRIPT|STYLE|HEAD|style|script)$/.test(node.nodeName) || node.parentNode === document.head;
}

/** For an element in a shadow tree: the nodes of the trees around it that its slots show. */
export function slottedInto(scope: Root): Node[] {
  if (!isElement(scope) || rootOf(scope) === document) return [];
  const slots = [scope, ...scope.querySelectorAll("slot")].filter((each) => each instanceof HTMLSlotElement);
  return slots.flatMap((slot) => (slot.assignedNodes().length > 0 ? slot.assignedNodes({ flatten: true }) : []));
}
