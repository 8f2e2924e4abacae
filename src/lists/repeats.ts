// Finds the rows that a list shows a second time, because rows came in above them between two of its pages.
import type { Item, Pairs } from "./items.ts";

/** In a list with fewer different rows than this share, equal rows are no sign of anything. */
const DISTINCT_SHARE = 0.9;

export interface Evidence {
  /** The fresh rows directly follow the earlier ones. */
  isAtSeam: boolean;
  /** The list's stated length is as it was, or the rows are on one page. Equal text then proves nothing. */
  needsIdentity: boolean;
  /** The rows' keys only number the places of a page. */
  hasSlotKeys: boolean;
}

export function findRepeats<R>(earlier: Item<R>[], fresh: Item<R>[], evidence: Evidence): Pairs<R> {
  const keyOf = ({ key }: Item<R>): string => (evidence.hasSlotKeys ? "" : key);
  const signatureOf = (item: Item<R>): string => `${keyOf(item)}\n${item.link}\n${item.label}\n${item.fingerprint}`;
  const hasIdentity = (item: Item<R>): boolean => keyOf(item) !== "" || item.link !== "";
  const bySignature = Map.groupBy(earlier, signatureOf);
  const isDistinct = bySignature.size >= earlier.length * DISTINCT_SHARE;
  const originalOf = (item: Item<R> | undefined): Item<R> | undefined => {
    const equal = item && !item.placeholder && isDistinct ? bySignature.get(signatureOf(item)) : undefined;
    return equal?.length === 1 && (hasIdentity(item!) || !evidence.needsIdentity) ? equal[0] : undefined;
  };

  const repeats: Pairs<R> = new Map();
  for (let length = evidence.isAtSeam ? Math.min(earlier.length, fresh.length) : 0; length > 0; length--) {
    const originalAt = (at: number): Item<R> => earlier[earlier.length - length + at]!;
    // A row's values, such as its age, may have changed on the way.
    const isSameRow = (item: Item<R>, original: Item<R>): boolean =>
      originalOf(item) === original ||
      (length < fresh.length &&
        item.label === original.label &&
        (keyOf(item) ? item.key === original.key : length > 1 && isDistinct && item.link !== ""));
    if (!isSameRow(fresh[0]!, originalAt(0))) continue;
    const head = fresh.slice(0, length);
    if (!head.every((item, at) => isSameRow(item, originalAt(at)))) continue;
    head.forEach((item, at) => repeats.set(item, originalAt(at)));
    break;
  }
  if (evidence.needsIdentity) return repeats;
  for (const [at, item] of fresh.entries()) {
    const original = originalOf(item);
    if (!original || repeats.has(item)) continue;
    const isInRun = [-1, 1].some((step) => originalOf(fresh[at + step])?.index === original.index! + step);
    if (isInRun || hasIdentity(item)) repeats.set(item, original);
  }
  return repeats;
}
