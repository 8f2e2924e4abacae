import type { ComplexSelector, Compound, Direction, Pseudo } from "../../core/selectors/css-parser.ts";
import { textMatcher } from "../../core/text.ts";
import { type DomCache, holdsNoText } from "../dom/cache.ts";
import { inDocumentOrder, isElement, parentOrHost, type Root } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { hasOwnText, isSmallestWithText } from "./text-engine.ts";

const NEAR_PIXELS = 50;

/** How far `box` is from `anchor`, if it lies in that direction. */
function distance(direction: Direction, box: DOMRect, anchor: DOMRect, limit?: number): number | undefined {
  const gaps = {
    "right-of": box.left - anchor.right,
    "left-of": anchor.left - box.right,
    below: box.top - anchor.bottom,
    above: anchor.top - box.bottom,
  };
  if (direction === "near") {
    const total = Object.values(gaps).reduce((sum, gap) => sum + Math.max(gap, 0), 0);
    return total > (limit ?? NEAR_PIXELS) ? undefined : total;
  }
  const gap = gaps[direction];
  if (gap < 0 || gap > (limit ?? Infinity)) return undefined;
  const offsets = direction.endsWith("of")
    ? [anchor.bottom - box.bottom, box.top - anchor.top]
    : [box.left - anchor.left, anchor.right - box.right];
  return offsets.reduce((sum, offset) => sum + Math.max(offset, 0), gap);
}

function isScope({ pseudos }: Compound): boolean {
  return pseudos.some(({ name }) => name === "scope");
}

/** CSS whose combinators cross open shadow roots, with Playwright's pseudo-classes. It sees only inside its scope. */
export function queryCss(cache: DomCache, scope: Root, selectors: ComplexSelector[]): Element[] {
  const scopeElement = isElement(scope) ? scope : document.documentElement;
  const innerMatches = new Map<Pseudo, Element[]>();
  const distanceOf = new Map<Element, number>();

  function allOf(selector: ComplexSelector): Element[] {
    const scopeAt = selector.findIndex(isScope);
    const besideScope = scopeAt >= 0 && /[+~]/.test(selector[scopeAt + 1]?.combinator ?? "");
    const from = besideScope ? (parentOrHost(scopeElement) ?? scope) : scope;
    const last = selector.length - 1;
    const candidates = scopeAt === last ? [scopeElement] : cache.queryAll(from, selector[last]!.native || "*");
    const boundary = scopeAt >= 0 ? undefined : scope;
    return candidates.filter((element) => matches(element, selector, last, boundary));
  }

  function matches(element: Element, selector: ComplexSelector, index: number, boundary?: Root): boolean {
    const { native, pseudos, combinator } = selector[index]!;
    if (native && !element.matches(native)) return false;
    if (!pseudos.every((pseudo) => matchesPseudo(element, pseudo))) return false;
    if (index === 0) return true;
    const step = (from: Element): Element | null | undefined =>
      combinator === " " || combinator === ">" ? parentOrHost(from) : from.previousElementSibling;
    for (let other = step(element); other && other !== boundary; other = step(other)) {
      if (matches(other, selector, index - 1, boundary)) return true;
      if (combinator === ">" || combinator === "+") break;
    }
    return false;
  }

  function matchesPseudo(element: Element, pseudo: Pseudo): boolean {
    switch (pseudo.name) {
      case "visible":
        return isVisible(element);
      case "scope":
        return element === scopeElement;
      case "has-text":
        return !holdsNoText(element) && textMatcher(pseudo.pattern)(cache.shownText(element));
      case "text":
        return isSmallestWithText(cache, element, textMatcher(pseudo.pattern));
      case "text-is":
        return hasOwnText(cache, element, textMatcher(pseudo.pattern));
      case "has":
        return queryCss(cache, element, pseudo.selectors).length > 0;
      case "is":
      case "not": {
        const isMatch = pseudo.selectors.some((each) => matches(element, each, each.length - 1, scope));
        return isMatch === (pseudo.name === "is");
      }
      case "nth-match":
        return inner(pseudo)[pseudo.position - 1] === element;
      case "layout": {
        const box = element.getBoundingClientRect();
        const distances = inner(pseudo)
          .filter((anchor) => anchor !== element)
          .flatMap(
            (anchor) => distance(pseudo.direction, box, anchor.getBoundingClientRect(), pseudo.maxDistance) ?? [],
          );
        if (distances.length > 0) distanceOf.set(element, Math.min(...distances));
        return distances.length > 0;
      }
    }
  }

  function inner(pseudo: Pseudo & { selectors: ComplexSelector[] }): Element[] {
    return innerMatches.getOrInsertComputed(pseudo, () => queryCss(cache, scope, pseudo.selectors));
  }

  const lists = selectors.map(allOf);
  const found = lists.length === 1 ? lists[0]! : inDocumentOrder(lists.flat());
  if (distanceOf.size === 0) return found;
  return found.sort((a, b) => (distanceOf.get(a) ?? 0) - (distanceOf.get(b) ?? 0));
}

/** The first part that the browser cannot parse. Matching alone would not get to every part. */
export function invalidPart(selectors: ComplexSelector[]): string | undefined {
  for (const { native, pseudos } of selectors.flat()) {
    try {
      if (native) document.createDocumentFragment().querySelector(native);
    } catch {
      return native;
    }
    const inner = invalidPart(pseudos.flatMap((pseudo) => ("selectors" in pseudo ? pseudo.selectors : [])));
    if (inner) return inner;
  }
  return undefined;
}
