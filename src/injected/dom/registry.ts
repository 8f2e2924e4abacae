import { shared } from "./world-globals.ts";

/** Numbers for elements, which do not keep them alive.  */
class Numbering {
  readonly #numbers = new WeakMap<Element, number>();
  readonly #elements = new Map<number, WeakRef<Element>>();
  readonly #collected = new FinalizationRegistry<number>((number) => {
    if (!this.element(number)) this.#elements.delete(number);
  });

  numberOf(element: Element): number | undefined {
    return this.#numbers.get(element);
  }

  element(number: number): Element | undefined {
    return this.#elements.get(number)?.deref();
  }

  /** An element that had the number before loses it. */
  assign(element: Element, number: number): number {
    const former = this.element(number);
    if (former) this.#numbers.delete(former);
    this.#numbers.set(element, number);
    this.#elements.set(number, new WeakRef(element));
    this.#collected.register(element, number);
    return number;
  }
}

/** How scripts name an element of this document between two messages. */
export const ids = shared("ids", new Numbering());
/** The numbers in snapshots. The keeper hands them out, so they are unique in the task space. */
export const refs = shared("refs", new Numbering());

const last = shared("last", { id: 0 });

export function idOf(element: Element): number {
  return ids.numberOf(element) ?? ids.assign(element, ++last.id);
}

/** Gives an empty placeholder if the element has been garbage-collected. */
export function elementOf<T extends Element = Element>(id: number): T {
  return (ids.element(id) ?? document.createElement("template")) as T;
}

/** A reply as JSON, then elements for which the caller gets backend node ids. */
export type WithNodes<T> = [json: string & { reply?: T }, ...elements: Element[]];

export function withNodes<T>(reply: T, elements: Iterable<Element> = []): WithNodes<T> {
  return [JSON.stringify(reply), ...elements];
}
