// Finds elements by role and accessible name.
import type { RoleStates, RoleStep } from "../../core/selectors/locator-steps.ts";
import { normalize, textMatcher } from "../../core/text.ts";
import { type AxNode, computeName, namesOf, treeHasName } from "../aria/accessible-name.ts";
import { withoutIcons } from "../aria/icons.ts";
import { namePrefilter } from "../aria/name-prefilter.ts";
import { isPlainName } from "../aria/plain-names.ts";
import { domRole, isCustomElement, selectorsForRole } from "../aria/roles.ts";
import type { DomCache } from "../dom/cache.ts";
import { domStates } from "../dom/states.ts";
import { inDocumentOrder, type Root } from "../dom/tree.ts";
import { isHiddenFromAria } from "../dom/visibility.ts";

const FEW_CANDIDATES = 200;
const MANY_CUSTOM_ELEMENTS = 200;
/** Custom elements that the tree has found to have no role. On a page made of them, asking again is too slow. */
const roleless = new WeakSet<Element>();

/** The accessibility tree cannot be read from the page, so a query runs again once the nodes that it needs have come. */
export class AxRequests {
  readonly open = new Set<Element>();
  readonly #answers = new Map<Element, AxNode>();
  readonly #candidates = new Map<RoleStep, Map<Root, Element[]>>();

  ask(element: Element): AxNode | undefined {
    const facts = this.#answers.get(element);
    if (!facts) this.open.add(element);
    return facts;
  }

  answer(facts: AxNode[]): void {
    [...this.open].forEach((element, index) => {
      this.#answers.set(element, facts[index]!);
      if (facts[index]!.role === "generic") roleless.add(element);
    });
    this.open.clear();
  }

  /** Narrowing is the slow part, so its result serves every run of the query. */
  candidates(step: RoleStep, scope: Root, narrow: () => Element[]): Element[] {
    const byScope = this.#candidates.getOrInsert(step, new Map());
    return byScope.getOrInsertComputed(scope, narrow).filter((element) => element.isConnected);
  }
}

export function hasStates(actual: RoleStates, wanted: RoleStates): boolean {
  return Object.entries(wanted).every(([state, value]) => actual[state as keyof RoleStates] === value);
}

function narrow(cache: DomCache, scope: Root, step: RoleStep): Element[] {
  const selector = cache.present(scope, selectorsForRole(step.role)).join();
  const possible = selector ? cache.queryAll(scope, selector) : [];
  let custom = cache.hyphenated(scope).filter((each) => isCustomElement(each) && !domRole(each));
  if (custom.length > MANY_CUSTOM_ELEMENTS) custom = custom.filter((each) => !roleless.has(each));
  const named = step.name ? possible.filter(namePrefilter(cache, scope, step.name, possible.length)) : possible;
  return [...named.filter((each) => domRole(each) === step.role), ...custom].filter(
    (each) => step.includeHidden || !isHiddenFromAria(each),
  );
}

/** With `enough`, only that many matches are needed from the start of the list, or from its end if negative. */
export function queryRole(
  cache: DomCache,
  tree: AxRequests,
  scope: Root,
  step: RoleStep,
  enough = Infinity,
  ignoresIcons = false,
): Element[] {
  const { role, name, description, states, includeHidden } = step;
  const wantsStates = Object.keys(states).length > 0;
  const nameMatches = name && textMatcher(name);

  /** Undefined until the tree has answered. */
  function matches(element: Element): boolean | undefined {
    const isStated = domRole(element) === role;
    if (isStated && wantsStates && !hasStates(domStates(element, role), states)) return false;
    let facts: AxNode | undefined;
    const needsName = name && treeHasName(role) && (isCustomElement(element) || !isPlainName(cache, element, role));
    if (!isStated || description || needsName) {
      facts = tree.ask(element);
      if (!facts) return undefined;
      if (!isStated && (facts.role !== role || !hasStates(facts.states, states))) return false;
      if (description && !textMatcher(description)(normalize(facts.description))) return false;
    }
    if (!nameMatches) return true;
    const names = namesOf(facts?.name ?? "", computeName(cache, element, includeHidden));
    return names.some((each) => nameMatches(ignoresIcons ? withoutIcons(each, element) : each));
  }

  const candidates = tree.candidates(step, scope, () => narrow(cache, scope, step));
  const custom = candidates.filter((element) => domRole(element) !== role);
  const stated = custom.length > 0 ? candidates.slice(0, -custom.length) : candidates;
  const found: Element[] = [];
  // Asking about some more than are needed saves round trips when a few turn out not to match.
  let unanswered = 0;
  for (const element of enough < 0 ? stated.toReversed() : stated) {
    if (found.length >= Math.abs(enough) || unanswered >= Math.abs(enough) + 20) break;
    const verdict = matches(element);
    if (verdict) found.push(element);
    else if (verdict === undefined) unanswered++;
  }
  if (enough < 0) found.reverse();
  const customFound = custom.filter(matches);
  if (customFound.length > 0) return inDocumentOrder([...found, ...customFound]);
  // A snapshot leaves the icons out of a name.
  const mayHaveIcons = found.length + unanswered === 0 && name && !ignoresIcons && candidates.length <= FEW_CANDIDATES;
  return mayHaveIcons ? queryRole(cache, tree, scope, step, enough, true) : found;
}
