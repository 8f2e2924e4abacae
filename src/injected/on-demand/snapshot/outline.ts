// The call that reads a document for a snapshot, a look or a search.
import type { NamedStep } from "../../../core/selectors/locator-steps.ts";
import { type Edges, overlap } from "../../../core/shared/geometry.ts";
import {
  descendants,
  onlyInteractive,
  onlyMatching,
  type OutlineNode,
  type Placement,
} from "../../../core/shared/outline.ts";
import { textMatcher, type TextPattern } from "../../../core/text.ts";
import { isCustomElement } from "../../aria/roles.ts";
import { elementOf, idOf, ids, withNodes, type WithNodes } from "../../dom/registry.ts";
import { flatContains, focusedElement } from "../../dom/tree.ts";
import { viewport } from "../../dom/visibility.ts";
import { pendingWork } from "../../pending-work.ts";
import { findDrawnEditors } from "../code.ts";
import { collapsedTitles } from "../collapsed.ts";
import { findModal, isOver } from "../modal.ts";
import { matchingControls, RANK } from "../names/controls.ts";
import { type Answers, NameLookup } from "../names/name-lookup.ts";
import { findMentions } from "../names/within.ts";
import { passOnRefs } from "./refs.ts";
import { isInParked } from "./parked.ts";
import { controlRuledOut, matchRuledOut, Unread } from "./repeated-rows.ts";
import { Walk } from "./walk.ts";

export interface OutlineRequest {
  /** The element to read, instead of the document. */
  rootId?: number;
  /** Asks only for the controls that this step names. */
  named?: NamedStep;
  /** The elements in which to look for those, instead of the document. */
  scopeIds?: number[];
  /** Absent when all is to be read. */
  budget?: number;
  interactive: boolean;
  onlyInView: boolean;
  /** Leaves out the closed menus that are only moved out of reach. */
  skipsParked?: boolean;
  find?: TextPattern;
  view?: Edges;
  /** Set if each ref is to have its box, and shapes are to be listed. */
  placement?: Placement;
  /** The origin of the tab's page, to which link targets are relative. */
  origin: string;
  /** Snapshots of one kind can be compared. */
  kind?: string;
  isDiff?: boolean;
  /** The elements that listen for the pointer. Absent if they are too many to name: the reply then asks about each. */
  listening?: number[];
  /** Present on the second pass, which requests nothing more. */
  answers?: Answers;
}

export interface Outline {
  title: string;
  nodes: OutlineNode[];
  hasModal: boolean;
  isPdf: boolean;
  work?: string;
  /** The titles of the collapsed sections that hold what `find` looks for. */
  collapsedMatches: string[];
  /** The elements that come with the reply: first those to look up in the tree, then those that may be listening. */
  questions: number[];
  mayListen: number[];
}

const MOST_COLLAPSED = 8;

function collapsedWith(hidden: Element[], pattern: TextPattern): string[] {
  const test = textMatcher(pattern);
  const contentOf = (panel: Element): string =>
    [...panel.childNodes].map((child) => (child.nodeName === "SUMMARY" ? "" : child.textContent)).join("");
  return collapsedTitles(hidden.filter((panel) => test(contentOf(panel)))).slice(0, MOST_COLLAPSED);
}

export function outline(request: OutlineRequest): WithNodes<Outline> {
  const { rootId, budget = Infinity, interactive, find, origin, answers, placement } = request;
  const root = rootId === undefined ? document.documentElement : ids.element(rootId);
  const { named } = request;
  const scopes = request.scopeIds?.map(elementOf);
  const modal = rootId === undefined && root ? findModal() : undefined;
  const mentions = named?.kind === "control" && named.within ? findMentions(named.within) : undefined;
  const names = new NameLookup(answers);
  const listening = new Set(request.listening?.map((id) => ids.element(id)));
  const unread = new Unread(request.kind, request.isDiff === true);
  const view = overlap(viewport(), request.view ?? viewport());
  const page = {
    names,
    listening,
    origin,
    modal,
    focused: focusedElement(),
    editors: findDrawnEditors(names.cache),
    showsShapes: !!placement,
  };
  const lacksMatch = named ? controlRuledOut(named, mentions) : find && matchRuledOut(find);
  const walk = new Walk(page, { ...request, budget, view, lacksMatch }, unread);

  const isModalInScope = modal && (!scopes || scopes.some((scope) => scope !== modal && flatContains(scope, modal)));
  let nodes = [isModalInScope && modal, ...(scopes ?? [root])].flatMap((each) => (each ? walk.read(each) : []));
  if (named && root) nodes = matchingControls(nodes, { step: named, names, modal, scopes: scopes ?? [root], mentions });
  // What is in a closed menu gives way to a whole name that can be seen, but never to a part of one.
  for (const node of named?.kind === "control" && nodes.length > 1 ? nodes : [])
    if (node.role !== "iframe" && isInParked(elementOf(node.id!), names.cache))
      node.rank = Math.max(node.rank!, RANK.wholeOther) + 0.25;
  for (const node of modal ? nodes : []) {
    const control = descendants([node]).find(({ id }) => id !== undefined);
    if (control && isOver(modal!, elementOf(control.id!))) node.isOverModal = true;
  }
  if (!named) passOnRefs(nodes);
  if (find) nodes = onlyMatching(nodes, find);
  if (interactive) nodes = onlyInteractive(nodes);
  let questions = answers ? [] : [...names.questions];
  // The tree seldom knows a name better than the markup, so it is not worth asking once a whole name has been found.
  if (nodes.some(({ role, rank = Infinity }) => role !== "iframe" && rank <= RANK.whole))
    questions = questions.filter(isCustomElement);
  const mayListen = request.listening ? [] : walk.plain;
  if (questions.length + mayListen.length === 0) unread.remember();
  return withNodes(
    {
      title: document.title,
      nodes,
      hasModal: !!modal,
      isPdf: document.contentType === "application/pdf",
      work: pendingWork({ withTransitions: false })?.what,
      collapsedMatches: find ? collapsedWith(walk.hidden, find) : [],
      questions: questions.map(idOf),
      mayListen: mayListen.map(idOf),
    },
    [...questions, ...mayListen],
  );
}
