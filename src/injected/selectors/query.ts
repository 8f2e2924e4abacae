// Runs a locator's steps in this document.
import type { Progress } from "../../core/progress.ts";
import type { NamedStep, Step } from "../../core/selectors/locator-steps.ts";
import { textMatcher, type TextPattern } from "../../core/text.ts";
import type { AxNode } from "../aria/accessible-name.ts";
import { DomCache, slottedInto } from "../dom/cache.ts";
import { idOf, ids, refs } from "../dom/registry.ts";
import { attribute, inDocumentOrder, isElement, preview, type Root } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import type { ElementCall } from "../element-calls.ts";
import { invalidPart, queryCss } from "./css-engine.ts";
import { AxRequests, queryRole } from "./role-engine.ts";
import { type ShownByStep, ShownNames } from "./shown-names.ts";
import { hasOwnText, isSmallestWithText, LABELLED, labelTexts } from "./text-engine.ts";

export interface QueryRequest {
  steps: Step[];
  /** `one` prefers, among several matches, the only one whose name or text matches exactly. */
  want: "one" | "all" | "count";
  seesClosedRoots: boolean;
  /** A call to make on the element, if exactly one matches. It saves a round trip. */
  first?: ElementCall;
  /** Asks for a description of the element, if exactly one matches. */
  describes?: boolean;
  /** What a snapshot shows for the steps that an earlier reply asked about. */
  shown?: ShownByStep;
  /** What the accessibility tree says of the elements that came with an earlier reply's token. */
  answer?: { token: number; facts: AxNode[] };
}

export interface QueryResult {
  count: number;
  ids: number[];
  roleFoundNothing?: boolean;
  first?: { value: unknown };
  passedOver?: string;
  /** There is no result yet: these steps have to be looked up in a snapshot first. */
  toLookUp?: NamedStep[];
  element?: Progress["element"];
}

/** With a token, the elements that come with the reply have to be looked up in the accessibility tree. */
export type QueryReply = QueryResult | { token: number };

const IDS_OF_AMBIGUITY = 8;
const CONTROLS =
  "a[href],button,input,select,textarea,label,summary,[role=button],[role=link],[role=option],[role=tab]";

function queryXPath(scope: Root, path: string): Element[] {
  let result: XPathResult;
  try {
    const relative = path.startsWith("/") && scope !== document ? `.${path}` : path;
    result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    throw new SyntaxError(`Invalid selector: ${JSON.stringify(path)} is not an XPath that selects elements`);
  }
  return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)!).filter(isElement);
}

function queryHref(cache: DomCache, scope: Root, part: string): Element[] {
  const links = cache.queryAll(scope, "a[href],area[href]") as HTMLAnchorElement[];
  const wanted = URL.parse(part, document.baseURI)?.href;
  return links.filter(
    (link) =>
      [link.pathname, link.pathname + link.search, link.getAttribute("href")].includes(part) || link.href === wanted,
  );
}

/** The same steps, with the last name or text matched exactly. */
function exactVariant(steps: Step[]): Step[] | undefined {
  const index = steps.findLastIndex(({ kind }) => kind !== "visible");
  const last = steps[index];
  const inner = last?.kind === "each" && exactVariant(last.steps);
  if (inner) return steps.with(index, { kind: "each", steps: inner });
  const key = last?.kind === "role" ? "name" : "pattern";
  const pattern = (last as Partial<Record<typeof key, TextPattern>> | undefined)?.[key];
  if (
    !last ||
    last.kind === "control" ||
    !pattern ||
    !("text" in pattern) ||
    pattern.exact ||
    ("negate" in last && last.negate)
  )
    return undefined;
  return steps.with(index, { ...last, [key]: { ...pattern, exact: true } });
}

/** For a click: says how the exact match is a poorer choice than another match, if it is. */
function doubtAbout(exact: Element, matches: Element[]): string | undefined {
  const takesClicks = (each: Element): boolean =>
    !!each.closest(CONTROLS) || getComputedStyle(each).cursor === "pointer";
  const rival = !takesClicks(exact) && matches.find((each) => isVisible(each) && takesClicks(each));
  return rival ? `${preview(exact)}, which is no control. ${preview(rival)} matches too.` : undefined;
}

/** How many matches the next step needs from the start of the list, or from its end if negative. */
function matchesNeededBy(next: Step | undefined): number {
  if (next?.kind !== "nth") return Infinity;
  return next.index < 0 ? next.index : next.index + 1;
}

class Query {
  readonly tree = new AxRequests();
  readonly #request: QueryRequest;
  readonly #exact: Step[] | undefined;
  #cache!: DomCache;
  #shown!: ShownNames;
  #roleFoundNothing = false;

  constructor(request: QueryRequest) {
    this.#request = request;
    this.#exact = request.want === "one" ? exactVariant(request.steps) : undefined;
  }

  run(): QueryResult {
    const { steps, want, seesClosedRoots, first } = this.#request;
    this.#cache = new DomCache(seesClosedRoots);
    this.#shown = new ShownNames(this.#request.shown);
    this.#roleFoundNothing = false;
    let found = this.#all(steps, document);
    const toLookUp = this.tree.open.size === 0 ? this.#shown.toLookUp(this.#cache) : [];
    if (toLookUp.length > 0) return { count: 0, ids: [], toLookUp };
    const roleFoundNothing = this.#roleFoundNothing;
    let passedOver: string | undefined;
    if (found.length > 1 && this.#exact) {
      const matches = new Set(found);
      const whole = this.#all(this.#exact, document).filter((element) => matches.has(element));
      // To pick a hidden one would let a check that it is hidden pass while another is on screen.
      if (whole.length === 1 && (isVisible(whole[0]!) || !found.some(isVisible))) {
        passedOver = first?.name === "actionPoint" ? doubtAbout(whole[0]!, found) : undefined;
        found = whole;
      }
    }
    const listed = want === "all" ? found : found.slice(0, want === "one" ? IDS_OF_AMBIGUITY : 0);
    return { count: found.length, ids: listed.map(idOf), roleFoundNothing, passedOver };
  }

  #all(steps: Step[], scope: Root): Element[] {
    let current: Root[] = [scope];
    steps.forEach((step, index) => (current = this.#apply(step, steps[index + 1], current, scope)));
    return current.filter(isElement);
  }

  #apply(step: Step, next: Step | undefined, current: Root[], scope: Root): Root[] {
    const cache = this.#cache;
    const elements = (): Element[] => current.map((root) => (isElement(root) ? root : document.documentElement));
    const inEach = (query: (root: Root) => Element[]): Element[] => [...new Set(current.flatMap(query))];
    const where = (selector: string, test: (element: Element) => boolean): Element[] =>
      inEach((root) => cache.queryAll(root, selector).filter(test));

    switch (step.kind) {
      case "css": {
        const invalid = invalidPart(step.selectors);
        if (invalid)
          throw new SyntaxError(`Invalid selector ${JSON.stringify(step.source)}: ${invalid} is not valid CSS`);
        return inEach((root) => queryCss(cache, root, step.selectors));
      }
      case "xpath":
        // A mistake in it should show while there is nothing yet to look in.
        if (current.length === 0) queryXPath(document.createElement("i"), step.path);
        return inEach((root) => queryXPath(root, step.path));
      case "href":
        return inEach((root) => queryHref(cache, root, step.part));
      case "role": {
        const enough = matchesNeededBy(next);
        const found = inEach((root) =>
          this.#shown.complete(cache, step, root, queryRole(cache, this.tree, root, step, enough)),
        );
        this.#roleFoundNothing ||= found.length === 0;
        return found;
      }
      case "text": {
        const test = textMatcher(step.pattern);
        const matches = (element: Element): boolean =>
          (step.own ? hasOwnText : isSmallestWithText)(cache, element, test);
        // Bare text that a slot shows has no element of its own within the scope.
        const slotsShowing = (root: Root): Element[] =>
          slottedInto(root).flatMap((node) => (node instanceof Text && test(node.data) && node.assignedSlot) || []);
        return inEach((root) => [
          ...[...(isElement(root) ? [root] : []), ...cache.queryAll(root, "*")].filter(matches),
          ...slotsShowing(root),
        ]);
      }
      case "label": {
        const test = textMatcher(step.pattern);
        const labelled = (root: Root): Element[] =>
          cache.queryAll(root, LABELLED).filter((element) => labelTexts(cache, element).some(test));
        return inEach((root) => this.#shown.complete(cache, step, root, labelled(root)));
      }
      case "control":
        return inEach((root) => this.#shown.complete(cache, step, root, []));
      case "attribute": {
        const test = textMatcher(step.pattern, (text) => text);
        return where(`[${CSS.escape(step.name)}]`, (element) => test(attribute(element, step.name)!));
      }
      case "hasText": {
        const test = textMatcher(step.pattern);
        return elements().filter((element) => test(cache.shownText(element)) !== step.negate);
      }
      case "has":
        return elements().filter((element) => this.#all(step.steps, element).length > 0 !== step.negate);
      case "visible":
        return elements().filter((element) => isVisible(element) === step.visible);
      case "nth":
        return current.slice(step.index, step.index + 1 || undefined);
      case "and": {
        const others = new Set(this.#all(step.steps, scope));
        return elements().filter((element) => others.has(element));
      }
      case "or":
        return inDocumentOrder([...elements(), ...this.#all(step.steps, scope)]);
      case "each":
        return inEach((root) => this.#all(step.steps, root));
      case "ref":
        return [refs.element(step.ref) ?? []].flat().filter((element) => element.isConnected);
      case "element":
        return [ids.element(step.id) ?? []].flat();
      case "elements":
        return step.ids.flatMap((id) => ids.element(id) ?? []);
      case "anyFrame":
      case "frame":
        throw new SyntaxError("A locator inside has, and, or cannot enter a frame");
      case "invalid":
        throw new SyntaxError(step.message);
    }
  }
}

const MOST_SUSPENDED = 1000;
const suspended = new Map<number, Query>();
let lastToken = 0;

export function runQuery(request: QueryRequest): { reply: QueryReply; questions?: Iterable<Element> } {
  const { answer } = request;
  const query = answer ? suspended.get(answer.token) : new Query(request);
  if (!query) throw new Error(`More than ${MOST_SUSPENDED} role lookups ran at once`);
  if (answer) {
    suspended.delete(answer.token);
    query.tree.answer(answer.facts);
  }
  const reply = query.run();
  if (query.tree.open.size === 0) return { reply };
  suspended.set(++lastToken, query);
  // A script that is killed leaves its query here.
  suspended.delete(lastToken - MOST_SUSPENDED);
  return { reply: { token: lastToken }, questions: query.tree.open };
}
