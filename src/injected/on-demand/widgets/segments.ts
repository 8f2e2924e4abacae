// Tells the parts of a date or a time apart by their names in the markup, or by their ranges, which are the same in every language.
import { withLatinDigits } from "../../../core/shared/month-names.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";

export type SegmentKind = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

export interface Segment {
  id: number;
  kind: SegmentKind;
  /** A number, or else "a" or "p". */
  text: string;
  /** The same for each option, if it is a `<select>`. */
  options?: string[];
}

function kindOf(maxima: number[], index: number): SegmentKind | undefined {
  const max = maxima[index]!;
  const isSixty = (each: number): boolean => each >= 45 && each <= 60;
  const minuteAt = maxima.findIndex(isSixty);
  if (index === minuteAt - 1) return "hour";
  if (isSixty(max)) return index === minuteAt ? "minute" : "second";
  if (max > 999) return "year";
  if (max >= 28 && max <= 31) return "day";
  if (minuteAt !== -1 && (index > minuteAt || !max)) return "period";
  return max === 12 ? "month" : undefined;
}

function namedKind(part: Element): SegmentKind | undefined {
  const name = part.ariaLabel?.toLowerCase().replace("am/pm", "period") ?? "";
  return /^(year|month|day|hour|minute|second|period)(?=s?\W*$)/.exec(name)?.[0] as SegmentKind | undefined;
}

function maximumOf(part: Element): number {
  if (part instanceof HTMLSelectElement) return Math.max(...[...part.options].map(({ label }) => parseInt(label) || 0));
  return Number(part.ariaValueMax ?? attribute(part, "max"));
}

export function greatestNumber(id: number): number {
  return maximumOf(elementOf(id));
}

/** Marks of the writing direction may surround the digits. */
function plain(text: string): string {
  return withLatinDigits(text)
    .replace(/\p{Cf}/gu, "")
    .trim();
}

function describe(part: Element, kind: SegmentKind): Segment {
  const id = idOf(part);
  if (part instanceof HTMLSelectElement) {
    // In any language, the morning comes first.
    const periods = [...Array<string>(Math.max(0, part.length - 2)).fill(""), "a", "p"];
    const options = kind === "period" ? periods : [...part.options].map(({ label }) => plain(label));
    return { id, kind, options, text: options[part.selectedIndex] ?? "" };
  }
  const text = plain(part instanceof HTMLInputElement ? part.value : part.textContent);
  return { id, kind, text: (kind === "period" ? /^[ap]/ : /^\d+$/).exec(text.toLowerCase())?.[0] ?? "" };
}

/** Empty unless the element holds exactly one date or time. */
export function readSegments(fieldId: number): Segment[] {
  const parts = new DomCache(true)
    .queryAll(elementOf(fieldId), "[role=spinbutton],input[type=number],select")
    .filter(isVisible);
  const kinds = parts.map((part, index) => namedKind(part) ?? kindOf(parts.map(maximumOf), index));
  if (parts.length < 2 || kinds.includes(undefined) || new Set(kinds).size < kinds.length) return [];
  return parts.map((part, index) => describe(part, kinds[index]!));
}
