// Shortens a long look by what an agent seldom needs. A clipped text says so.
import { isToggle, ITEM, membersOf, type OutlineNode } from "../../core/shared/outline.ts";
import { plural, truncate } from "../../core/text.ts";
import { blocksOf, type Line, nodesOf, parentsOf, quoted, sizeOf } from "./format.ts";
import { ENTRY, foldRows, isField, membersIn, runsOf } from "./fold.ts";
import { findNeedlessRefs } from "./needless-refs.ts";

/** A look of this size is left as it is. */
const SHORT_LOOK = 600;
/** Up to this size, a control that stands alone keeps its ref. */
const MEDIUM_LOOK = 900;
const FEWEST_IN_RUN = 3;
/** A cut keeps or drops whole lines. */
const MOST_IN_LINE = 25;
const LONGEST_HELP = 60;
const LONGEST_URL = 40;
const LONGEST_TEXT = 240;
const LONGEST_OPTIONS = 120;
/** A clip has to save more than its mark takes. */
const LEAST_CLIPPED = 30;
const FEWEST_FORMATS = 6;
const PRESSED = /^(link|button|clickable)$/;
const MIXED = "controls";
const FEWEST_FOOTER_LINKS = 10;
const IN_TOOLBAR = /^(toolbar|group|button|separator)$/;
/** A placeholder that shows no example and no format. */
const PROMPT = /^(enter|type|input) (the|an?|your) [a-z ]{1,25}$/i;
const HINTS = ["name", "id", "class"];
const ONLY_GROUPS = /^(form|list|item|article|group|region|tablist|tabpanel|toolbar|search)$/;

function dropDetails(node: OutlineNode, index: number, line: OutlineNode[]): void {
  // A checkbox without a name is known by its row.
  if (node.role === "checkbox" && index === 1 && line.length > 2) for (const hint of HINTS) delete node.states?.[hint];
  if (ENTRY.test(node.role) && (node.name ?? node.states?.title)) delete node.url;
  else if (node.role === "link" && node.url) node.url = truncate(node.url, LONGEST_URL);
  if (/^(combobox|tab)$/.test(node.role)) delete node.states?.collapsed;
  if (node.role === "tab" && node.states?.selected) delete node.states.expanded;
  if (node.states?.current) delete node.states.selected;
  if (node.states?.type === "password" && /password/i.test(node.name ?? "")) delete node.states.type;
  // A counter is drawn as an icon and a rounded number, and its name has the exact one.
  if (node.role === "img" && /\d/.test(node.name ?? "") && /^\P{L}*\d[kKM]?$/u.test(node.text ?? "")) delete node.text;
  if (node.name && PROMPT.test(`${node.states?.placeholder}`)) delete node.states!.placeholder;
  delete node.states?.level;
  if (!isField(node)) delete node.states?.focused;
}

/** Lifts the content of a nameless box that has no like neighbour to be told from, and a control that is all of its row or group. */
function withoutBoxes(lines: Line[], depth = 0): Line[] {
  const blocks = blocksOf(lines);
  const byRole = Map.groupBy(blocks, ([line]) => line!.node.role);
  return blocks.flatMap(([first, ...rest]) => {
    const { role, name, id, text, parts, unread, states = {} } = first!.node;
    const [only, other] = parts?.filter((part) => part.text !== "") ?? [];
    const isFieldRow = role === "row" && only && (isField(only) || only.role === "button");
    const isSameGroup = role === "group" && name && only?.name === name;
    if ((isFieldRow || isSameGroup) && !other && !text && id === undefined && Object.keys(states).length === 0)
      return { ...first!, depth, node: only, standsFor: [first!] };
    const isBare = id === undefined && !text && !parts && !unread && Object.keys(states).length === 0;
    const isNeedless = rest.length === 0 ? !first!.sign : !name && byRole.get(role)!.length === 1;
    if (isBare && isNeedless && !first!.written && ONLY_GROUPS.test(role)) return withoutBoxes(rest, depth);
    return [{ ...first!, depth }, ...withoutBoxes(rest, depth + 1)];
  });
}

/** A label is often a link to help, with the name of its field. */
function isLabelOf(neighbours: (OutlineNode | undefined)[], { role, name }: OutlineNode): boolean {
  // A checkbox that selects a row is only named after the row's link.
  const isSame = (field: OutlineNode): boolean =>
    field.name?.replace(/:$/, "") === name!.replace(/:$/, "") && !(isToggle(field) && field.caption);
  return (
    /^(link|text|clickable)$/.test(role) && !!name && neighbours.some((each) => each && isField(each) && isSame(each))
  );
}

/** Of the links to help that follow each field, the first two show that there are such. */
function withoutLinkedLabels(lines: Line[]): Line[] {
  const isHelp = ({ role, name, states }: OutlineNode): boolean =>
    /^(link|clickable)$/.test(role) && /^(help|question(-circle)?)$/i.test(name ?? `${states?.icon}`);
  const helps = new Set(membersIn(lines).filter(isHelp).slice(2));
  for (const { node } of lines) {
    if (node.parts?.some(isField)) {
      // A row needs its cells, but for the last.
      node.parts = node.parts.filter(
        (part, at, all) => !helps.has(part) || (node.role === "row" && at < all.length - 1),
      );
      if (node.role === "item" && node.text === node.parts[0]!.name) delete node.text;
    }
    if (node.role !== "row" || node.parts?.length === 2)
      node.parts &&= node.parts.filter((part, at, all) => !isLabelOf([all[at - 1], all[at + 1]], part));
  }
  return lines.filter(({ node, depth }, at) => {
    const next = lines[at + 1];
    if (node.parts || (next?.depth ?? 0) > depth) return true;
    const label = node.role === "text" ? { role: "text", name: node.text } : node;
    const isLabel =
      next?.depth === depth &&
      !label.text &&
      isLabelOf([next.node, next.node.text ? undefined : next.node.parts?.[0]], label);
    return !isLabel && !(helps.has(node) && [lines[at - 1], next].some((line) => line && isField(line.node)));
  });
}

function isEntry(node: OutlineNode): boolean {
  const { role, name, states, text, parts, children } = node;
  const isOfKind = ENTRY.test(role) || role === "columnheader";
  return isOfKind && !!(name ?? states?.icon) && !text && !parts && !children && !isField(node);
}

/** One line for several. */
function joined(role: string, standsFor: Line[]): Line {
  const { depth, sign, node } = standsFor[0]!;
  const parts = standsFor.map((line) => line.node);
  for (const part of parts) delete part.states?.["new-tab"];
  const inView = parts.some((part) => part.inView);
  return { depth, sign, standsFor, node: { role, parts, inView, repeated: node.repeated } };
}

/** Writes a toolbar or a menu as one line. With `mixes`, links and buttons may share it. */
function joinRuns(lines: Line[], mixes: boolean): Line[] {
  const roleOf = (run: Line[]): string =>
    run.every(({ node }) => node.role === run[0]!.node.role) ? `${run[0]!.node.role}s` : MIXED;
  const join = (run: Line[]): Line[] =>
    run.length < FEWEST_IN_RUN
      ? run
      : [joined(roleOf(run), run.slice(0, MOST_IN_LINE)), ...join(run.slice(MOST_IN_LINE))];
  const kindOf = (line: Line): unknown => {
    const { role, name, states } = line.node;
    const isMixed = mixes && PRESSED.test(role) && name && !states?.type;
    return isEntry(line.node) && !line.marks ? `${line.sign}${line.depth}${isMixed ? MIXED : role}` : line;
  };
  return runsOf(lines, kindOf).flatMap(join);
}

/** An editor's buttons for formatting, of which `control` finds any by its usual name. */
function foldFormatting(lines: Line[]): Line[] {
  return blocksOf(lines).flatMap((block) => {
    const [first, ...rest] = block as [Line, ...Line[]];
    const members = membersIn(block);
    const names = members.flatMap(({ role, name }) => (role === "button" && name) || []);
    const isToolbar = members.every(
      ({ role, states }) => IN_TOOLBAR.test(role) && !states?.pressed && !states?.expanded,
    );
    const formats = [/^bold\b/i, /^italic\b/i].every((word) => names.some((name) => word.test(name)));
    if (!isToolbar || !formats || names.length < FEWEST_FORMATS || first.sign) return [first, ...foldFormatting(rest)];
    const written = `toolbar: … ${names.length} buttons that format, from ${quoted(names[0]!)} to ${quoted(names.at(-1)!)}`;
    return { depth: first.depth, node: { role: "text", inView: first.node.inView }, written, standsFor: block };
  });
}

/** A site's footer of many links, of which `control` finds any. */
function foldFooter(lines: Line[]): Line[] {
  return blocksOf(lines).flatMap((block) => {
    const [first, ...rest] = block as [Line, ...Line[]];
    if (first.node.role !== "contentinfo" || first.sign) return block;
    const members = membersIn(rest);
    const links = members.filter(({ role, name }) => role === "link" && name);
    const isOnlyLinks = members.every(
      ({ role, id, unread }) =>
        (role === "link" && !unread) || (id === undefined && !unread && !/^(alert|status)$/.test(role)),
    );
    if (links.length < FEWEST_FOOTER_LINKS || !isOnlyLinks) return block;
    const written = `contentinfo: … ${plural(rest.length, "line")}, with ${links.length} links from ${quoted(links[0]!.name!)} to ${quoted(links.at(-1)!.name!)}`;
    return { depth: first.depth, node: { role: "text", inView: first.node.inView }, written, standsFor: block };
  });
}

/** A run of like controls within a line tells its role once. */
function shareRoles({ role, parts = [] }: OutlineNode): void {
  if (role === MIXED) return parts.forEach((part) => (part.writtenRole = ""));
  for (const run of runsOf(parts, (part) => (isEntry(part) ? part.role : part))) {
    if (run.length < FEWEST_IN_RUN) continue;
    for (const part of run) part.writtenRole = "";
    if (role !== `${run[0]!.role}s`) run[0]!.writtenRole = `${run[0]!.role}s:`;
  }
}

/** Writes a sentence or a breadcrumb trail, in which texts and links take turns, as one line. */
function joinSentences(lines: Line[]): Line[] {
  const isPiece = (line: Line): boolean => {
    const { role, text, parts, isCode } = line.node;
    return role === "text"
      ? !!text && !parts && !isCode && !line.written
      : role === "link" && isEntry(line.node) && !line.marks;
  };
  const runs: Line[][] = [];
  for (const line of lines) {
    const last = runs.at(-1)?.at(-1);
    const isBeside = last?.depth === line.depth && last.sign === line.sign && last.node.role !== line.node.role;
    if (isBeside && isPiece(last) && isPiece(line) && runs.at(-1)!.length < MOST_IN_LINE) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  return runs.flatMap((run) => {
    if (run.length < FEWEST_IN_RUN) return run;
    for (const { node } of run) node.continuesCell = true;
    return joined("text", run);
  });
}

/** The rows of a form often repeat a list. */
function dropRepeatedOptions(lines: Line[]): void {
  const last = new Map<string | undefined, unknown>();
  for (const { name, states } of membersIn(lines)) {
    if (!states?.options) continue;
    if (last.get(name) === states.options) states.options = "as above";
    else last.set(name, states.options);
  }
}

function clipped(text: string, longest: number): string {
  if (text.length < longest + LEAST_CLIPPED) return text;
  const start = text.slice(0, longest).replace(/ \S{0,20}$|[\ud800-\udbff]$/, "");
  return `${start}… [+${text.length - start.length} chars]`;
}

function clipOptions({ states }: OutlineNode): void {
  if (typeof states?.options !== "string" || states.options.length < LONGEST_OPTIONS + LEAST_CLIPPED) return;
  const options = states.options.split(" | ");
  const unread = Number(/^… (\d+) more$/.exec(options.at(-1)!)?.[1] ?? 1);
  let size = 0;
  const kept = options.filter((option) => (size += option.length + 3) <= LONGEST_OPTIONS / (unread > 1 ? 2 : 1));
  states.options = [...kept, `… ${options.length - kept.length + unread - 1} more`].join(" | ");
}

/** What tells how a step went is kept whole: an alert, a question, an error, and what is new in a page. */
function clipTexts(lines: Line[]): void {
  const parents = parentsOf(lines);
  const isMessage: boolean[] = [];
  for (const [at, { node, sign }] of lines.entries()) {
    const members = membersOf(node);
    const tells = members.some(({ role, states }) => /^(alert|status|alertdialog)$/.test(role) || states?.invalid);
    isMessage.push(tells || isMessage[parents[at]!] === true);
    for (const member of members) clipOptions(member);
    if (isMessage[at] || sign || node.role === "row") continue;
    const isHelp = ITEM.test(node.role) && members.some((each) => isField(each) && each.role !== "checkbox");
    for (const member of members)
      if (member.text && !member.isCode && !isField(member))
        member.text = clipped(member.text, isHelp ? LONGEST_HELP : LONGEST_TEXT);
  }
}

/** `page` is all that was read, and `needless` what is left out with no mark. It changes the nodes in place. */
export function tighten(
  lines: Line[],
  page: Line[],
  isWholePage = true,
): { lines: Line[]; needless: Set<OutlineNode> } {
  if (sizeOf(lines) <= SHORT_LOOK) return { lines: foldRows(lines), needless: new Set() };
  for (const { node } of lines) membersOf(node).forEach(dropDetails);
  const isCrowded = isWholePage && sizeOf(foldRows(lines)) > MEDIUM_LOOK;
  const folded = foldRows(isCrowded ? foldFooter(lines) : lines);
  const reachedByName = findNeedlessRefs(page);
  const tight = withoutBoxes(joinSentences(joinRuns(withoutLinkedLabels(foldFormatting(folded)), isCrowded)));
  for (const { node } of tight) shareRoles(node);
  dropRepeatedOptions(tight);
  if (isWholePage && sizeOf(tight) > SHORT_LOOK) clipTexts(tight);
  const isLong = isWholePage && sizeOf(tight) > MEDIUM_LOOK;
  for (const node of reachedByName)
    if (
      node.writtenRole !== undefined ||
      (isLong && isEntry(node)) ||
      (node.role === "link" && (isLong || node.continuesCell))
    )
      delete node.id;
  return { lines: tight, needless: nodesOf(folded).difference(nodesOf(tight)) };
}
