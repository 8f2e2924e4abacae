// Reads a run of page numbers, and tells which of them is current.
import { flatChildren, flatContains } from "../../dom/tree.ts";
import { ownText } from "../../dom/visible-text.ts";
import { siblingKind } from "../snapshot/repeated-rows.ts";
import { addressOf } from "./addresses.ts";
import { ancestry } from "./cells.ts";
import { asWords, isControl, isUsable } from "./controls.ts";
import { PAGERS } from "./surroundings.ts";

const SELECTED =
  "[aria-selected=true],[aria-pressed=true],:is([data-active],[data-selected]):not([data-active=false],[data-selected=false])";

/** `parts` are a number's element and its wrappers. A `control` is one that can be clicked. */
interface PageNumber {
  page: number;
  parts: Element[];
  control?: Element;
}

type PageNumbers = { page: number; lastPage: number; next?: Element; back?: Element };

function numberOf(element: Element): number {
  return Number(/^\[?(\d{1,6})\]?$/.exec(ownText(element))?.[1]);
}

function findCurrent(run: PageNumber[]): PageNumber[] | undefined {
  const classesOf = ({ parts }: PageNumber): string => parts.map(({ classList }) => classList.value).join(" ");
  const lookOf = ({ parts }: PageNumber): string =>
    String(parts.map((each) => getComputedStyle(each)).map((style) => style.fontWeight + style.backgroundColor));
  const standsOut = (trait: (number: PageNumber) => string): PageNumber[] => {
    const groups = [...Map.groupBy(run, trait).values()];
    return groups.length === 2 ? groups.filter(({ length }) => length === 1).flat() : [];
  };
  const marked = (selector: string): PageNumber[] =>
    run.filter(({ parts }) => parts.some((each) => each.matches(selector)));
  return [
    marked("[aria-current]:not([aria-current=false])"),
    marked(SELECTED),
    run.filter((each) => /\b(active|current|selected)\b/.test(asWords(classesOf(each)))),
    run.filter(({ control }) => !control || addressOf(control)?.href === location.href),
    standsOut(classesOf),
    standsOut(lookOf),
  ].find(({ length }) => length === 1);
}

export function readPageNumbers(nearby: Element[]): PageNumbers | undefined {
  const numbered = nearby.filter((each) => numberOf(each) > 0 && !each.closest("select,[role=listbox]"));
  const levelOf = (element: Element): Element | undefined =>
    ancestry(element, 6).find((around) => numbered.some((other) => other !== element && flatContains(around, other)));
  for (const [group, members] of Map.groupBy(numbered, levelOf)) {
    if (!group || members.length > 25) continue;
    const controlAround = (member: Element): Element | undefined => ancestry(member, 4).find(isControl);
    // One listener may serve all of them.
    const arePlain = group.closest(PAGERS) !== null && !members.some(controlAround);
    const run = members.map((member): PageNumber => {
      const around = ancestry(member, 6);
      const control = [arePlain ? member : controlAround(member)].find((each) => each && isUsable(each));
      return { page: numberOf(member), parts: around.slice(0, around.indexOf(group)), control };
    });
    // The current page may be bare text between the links.
    const bare = flatChildren(group).flatMap((child) => /^\W*(\d+)\W*$/.exec(child.nodeValue ?? "")?.[1] ?? []);
    const [page = 0, other] = findCurrent(run)?.map((each) => each.page) ?? bare.map(Number);
    const neighbour = run.find((each) => Math.abs(each.page - page) === 1);
    if (!page || other || !neighbour || !run.some(({ control }) => control)) continue;
    // The choice of a page's size may be among them.
    const kindOf = ({ parts }: PageNumber): string => parts.map(siblingKind).join();
    const offered = run.filter((each) => each.control && kindOf(each) === kindOf(neighbour)).map((each) => each.page);
    const controls = new Map(run.flatMap((each) => (each.control ? [[each.page, each.control]] : [])));
    const back = controls.get(1) ?? controls.get(page - 1);
    return { page, lastPage: Math.max(page, ...offered), next: controls.get(page + 1), back };
  }
  return undefined;
}
