// Finds a field's caption: the text that a person takes for its label, though the markup does not tie the two.
import { normalize } from "../../../core/text.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { DomCache } from "../../dom/cache.ts";
import { attribute, flatParent, rootOf, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";
import { FIELDS, neighboursOf, type TextRun } from "./text-runs.ts";

export interface Caption {
  /** As it is written, with its colon or asterisk. */
  text: string;
  /** The markup calls it a label or a caption, or it ends in a colon. */
  isMarked: boolean;
}

/** A toggle's words often follow it. A group's come before its first member. */
export type CaptionKind = "field" | "toggle" | "group";

const MOST_LEVELS = 12;
/** One label may stand for a box and the field that it turns on. */
const MOST_FIELDS_OF_A_LABEL = 3;
const LONGEST_CAPTION = 80;
const LONGEST_TOGGLE_CAPTION = 150;
/** Room for a line of help between a caption and the field below it. */
const ABOVE_PX = 48;

const TALLEST_TOOLBAR_PX = 130;
const EDITORS = "textarea,[contenteditable]:not([contenteditable=false])";
const TITLE_PX = 20;
const BOUNDARIES = "body,main,form,li,dialog,[role=dialog],table:has(tr+tr)";
const NOT_BARE_TEXT = "[placeholder],[type=checkbox],[type=radio],[type=file]";
const CELLS = "td,[role=cell],[role=gridcell]";

export function withoutMarks(caption: string): string {
  return caption.replace(/^[\s*]+|(?<![\s:：*])[\s:：*]+$/g, "");
}

function isMarked({ text, holder }: TextRun): boolean {
  const saysSo = (each: Element): boolean =>
    each.matches("label,dt,th") ||
    (/label|caption/i.test(attribute(each, "class") ?? "") && !each.querySelector(FIELDS));
  return /[:：]\s*\*?$/.test(text) || selfAndAncestors(holder).take(2).some(saysSo);
}

function isSentence({ text, holder }: TextRun): boolean {
  return /[.!。]$/.test(text) && (text.includes(" ") || holder.localName === "p");
}

function fontSize({ holder }: TextRun): number {
  return parseFloat(getComputedStyle(holder).fontSize);
}

function isTitle(run: TextRun): boolean {
  return run.holder.closest("h1,h2,h3,legend") !== null || fontSize(run) >= TITLE_PX;
}

function isStronger(run: TextRun, other: TextRun): boolean {
  const [weight, otherWeight] = [run, other].map(({ holder }) => Number(getComputedStyle(holder).fontWeight));
  return fontSize(run) > fontSize(other) || weight! > otherWeight!;
}

/** How far a text is from a box that it could label, from above or from the same line. */
function distance(text: DOMRect, box: DOMRect): number {
  const across = Math.max(box.left - text.right, text.left - box.right);
  const down = box.top - text.bottom;
  if (text.top >= box.bottom) return Infinity;
  if (down < -2) return Math.max(0, across) / 100;
  // The title of a setting is a little higher than its switch, at the other end of the row.
  if (across >= 0) return down < 12 ? ABOVE_PX * 2 + across / 100 : Infinity;
  return down <= ABOVE_PX ? 10 + down : Infinity;
}

function hasBorder(element: Element): boolean {
  const { borderLeftWidth, borderBottomWidth } = getComputedStyle(element);
  return parseFloat(borderLeftWidth) > 0 && parseFloat(borderBottomWidth) > 0;
}

/** The box that is drawn around a bare input. What else it holds is the value, a unit or a placeholder. */
function frameOf(field: Element): Element | undefined {
  if (field.localName !== "input" || hasBorder(field)) return undefined;
  const frame = selfAndAncestors(field).take(5).find(hasBorder);
  return frame && frame.clientHeight < field.clientHeight + 50 ? frame : undefined;
}

function holdsOtherField(wrapper: Element, field: Element): boolean {
  if (wrapper.childElementCount > 30) return true;
  return wrapper
    .querySelectorAll(FIELDS)
    .values()
    .some((each) => !each.contains(field) && !field.contains(each) && isVisible(each));
}

/** An editor's row of buttons stands between it and its caption. */
function toolbarOf(field: Element): Element | undefined {
  if (!field.matches(EDITORS)) return undefined;
  const bar = selfAndAncestors(field, MOST_LEVELS).find((each) =>
    each.previousElementSibling?.querySelector("button,[role=button]"),
  )?.previousElementSibling;
  if (!bar || bar.querySelectorAll("button,[role=button]").length < 3 || bar.querySelector(EDITORS)) return undefined;
  const { bottom, height } = bar.getBoundingClientRect();
  const gap = field.getBoundingClientRect().top - bottom;
  return height < TALLEST_TOOLBAR_PX && gap > -2 && gap < ABOVE_PX ? bar : undefined;
}

/** A select on the line of a bare text field says how to take its text, as an operator or a country code does. */
function sharesCaption(field: Element, other: Element): boolean {
  if (other.localName !== "select" || !field.matches("input,textarea") || field.matches(NOT_BARE_TEXT)) return false;
  const box = field.getBoundingClientRect();
  const { top, bottom } = other.getBoundingClientRect();
  return top < box.bottom && bottom > box.top;
}

/** The words after a toggle, unless its line has each toggle after its words. */
function runAfterToggle(inner: Element, box: DOMRect): TextRun | undefined {
  const after = neighboursOf(inner, "after", true);
  const [next] = after;
  if (!next || next instanceof Element || next.box.top >= box.bottom || next.box.bottom <= box.top) return undefined;
  const last = after.at(-1);
  if (last instanceof Element && attribute(last, "type") === attribute(inner, "type")) {
    const first = neighboursOf(inner, "before", true).at(-1);
    if (first && !(first instanceof Element)) return undefined;
  }
  return next;
}

export class Captions {
  readonly #cache = new DomCache();
  readonly #headers = new Map<Element, TextRun[]>();
  readonly #labelsFor = new Map<Node, Map<string, HTMLLabelElement>>();

  /** With `hasPlaceholder`, the field has words already, which a section's title must not replace. */
  of(field: Element, kind: CaptionKind, hasPlaceholder = false): Caption | undefined {
    const label = this.#labelOfWrapper(field);
    if (label) return { text: label, isMarked: true };
    const toolbar = kind === "field" ? toolbarOf(field) : undefined;
    const overToolbar = toolbar && this.of(toolbar, kind, hasPlaceholder);
    if (overToolbar) return overToolbar;
    const cell = field.closest(CELLS);
    const headers = cell ? this.#headersAbove(cell) : [];
    const fillsCell = headers.length > 0 && this.#cache.text(cell!).trim() === "";
    // The box in a header selects all rows, and the next column's title is not its name.
    const limit = headers.length > 0 ? cell : field.closest("thead th,[role=columnheader]");
    const runs = fillsCell ? [] : this.#runsAround(field, kind, limit);
    const longest = kind === "toggle" ? LONGEST_TOGGLE_CAPTION : LONGEST_CAPTION;
    const fitting = runs.filter(
      (run) =>
        run.text.length <= longest &&
        !(run.isLink && (hasPlaceholder || (kind === "toggle" && cell) || run.holder.closest("li,nav"))) &&
        (isMarked(run) || (kind === "toggle" && runs.length === 1) || !isSentence(run)) &&
        !(isTitle(run) && (hasPlaceholder || run.holder.closest("h1"))),
    );
    const [nearest, second] = fitting;
    // A line of help often stands between a caption and its field, in smaller or lighter type.
    const isHelp =
      second && !isTitle(second) && second.box.bottom <= nearest!.box.top + 2 && isStronger(second, nearest!);
    const best = fitting.find(isMarked) ?? (isHelp ? second : nearest);
    if (best) return { text: best.text, isMarked: isMarked(best) };
    if (headers.length === 0) return undefined;
    const { left, width } = cell!.getBoundingClientRect();
    const header = headers.find(({ box }) => box.left <= left + width / 2 && left + width / 2 < box.right);
    return header?.text ? { text: header.text, isMarked: false } : undefined;
  }

  /** A `<label for>` that names a field's container, or its hidden twin, and so is no label to the browser. */
  #labelOfWrapper(field: Element): string | undefined {
    const root = rootOf(field);
    const labels = this.#labelsFor.getOrInsertComputed(root, () => {
      const all = [...root.querySelectorAll<HTMLLabelElement>("label[for]")];
      const loose = all.filter(({ control }) => !control || !isVisible(control));
      return new Map(loose.map((label) => [label.htmlFor, label]));
    });
    for (const each of labels.size > 0 ? selfAndAncestors(field).take(MOST_LEVELS) : []) {
      const label = labels.get(attribute(each, "id") || " ");
      if (label && each.querySelectorAll(FIELDS).length <= MOST_FIELDS_OF_A_LABEL)
        return normalize(this.#cache.text(label));
    }
    return undefined;
  }

  /** The column headers, if the cell is in a table of data. */
  #headersAbove(cell: Element): TextRun[] {
    const table = cell.closest("table,[role=table],[role=grid],[role=treegrid]");
    if (!table) return [];
    return this.#headers.getOrInsertComputed(table, () => {
      const row = table.querySelector("tr,[role=row]");
      const cells = [...(row?.children ?? [])];
      const isHeader = (each: Element): boolean =>
        each.matches("th,thead td,[role=columnheader]") || each.matches(":empty");
      if (cells.length < 2 || !cells.every(isHeader)) return [];
      return cells.map((holder) => ({
        text: withoutIcons(normalize(this.#cache.text(holder))),
        holder,
        box: holder.getBoundingClientRect(),
      }));
    });
  }

  /** The texts that are placed as its caption could be, the nearest first. */
  #runsAround(field: Element, kind: CaptionKind, limit: Element | null): TextRun[] {
    const runs: TextRun[] = [];
    const distances = new Map<TextRun, number>();
    const otherFields: DOMRect[] = [];
    const frame = frameOf(field);
    let box = field.getBoundingClientRect();
    let isAlone = true;
    for (const inner of selfAndAncestors(field).take(MOST_LEVELS)) {
      const parent = flatParent(inner);
      if (!parent || inner === limit || inner.matches(BOUNDARIES)) break;
      // The row above holds a caption only where each row is one cell.
      const isLaterRow = inner.localName === "tr" && inner.childElementCount > 1 && inner.previousElementSibling;
      if (isLaterRow && (runs.length > 0 || isAlone)) break;
      const isInFrame = frame !== undefined && frame !== inner && frame.contains(inner);
      const following = kind === "toggle" && isAlone && runs.length === 0 && runAfterToggle(inner, box);
      if (following) return [following];
      for (const each of neighboursOf(inner, "before", kind === "toggle")) {
        if (each instanceof Element) {
          if (!sharesCaption(field, each)) otherFields.push(each.getBoundingClientRect());
        } else if (isInFrame && !isMarked(each)) continue;
        else {
          const own = distance(each.box, box);
          distances.set(each, own);
          if (own < Infinity && otherFields.every((other) => distance(each.box, other) > own)) runs.push(each);
        }
      }
      isAlone &&= !holdsOtherField(parent, field);
      if (isAlone && runs.length === 0 && kind === "field") {
        // A floating label comes after its field in the markup.
        const [next] = neighboursOf(inner, "after", false);
        if (next && !(next instanceof Element) && next.holder.closest("label") && next.box.top < box.bottom)
          return [next];
      }
      // Text on the field's own line may be a unit, with the caption further out.
      const hasCaption = runs.some((run) => isMarked(run) || run.box.bottom <= box.top + 2);
      if (hasCaption || (runs.length > 0 && (!isAlone || inner.localName === "tr"))) break;
      const isOnlyWrapper = runs.length === 0 && parent.getBoundingClientRect().height < box.height + ABOVE_PX;
      if (isAlone && isOnlyWrapper && kind !== "toggle") box = parent.getBoundingClientRect();
    }
    return runs.sort((a, b) => distances.get(a)! - distances.get(b)!);
  }
}
