// Tells which items of one look at a list are those of the look before.
import type { ItemPlace } from "../injected/on-demand/lists/scan.ts";
import { isRow, type Item, type Layout, looksAlike, type Pairs } from "./items.ts";

/** The size that a numbered row is given when its number stands for its place. */
const NUMBERED_SIZE = 10;

export function isSamePlace(from: ItemPlace | null, to: ItemPlace | null, shift: number): boolean {
  if (!from || !to || Math.abs(from.across - to.across) >= 4) return false;
  return Math.abs(to.along - from.along - shift) < Math.max(1, Math.min(from.size, to.size) / 2);
}

function widestGap<R>(items: Item<R>[]): number {
  const places = items.flatMap(({ place, pinned }) => (place && !pinned ? place : []));
  const gaps = places.slice(1).map(({ along }, at) => along - places[at]!.along - places[at]!.size);
  return gaps.reduce((most, gap) => Math.max(most, gap), 0);
}

/** Whether a look begins where the one before did and has no hole, so that the list has not dropped items to save work. */
export function drawsFromStart<R>(before: Item<R>[], now: Item<R>[]): boolean {
  const startOf = (items: Item<R>[]): ItemPlace =>
    items.find(({ pinned }) => !pinned)?.place ?? { along: 0, across: 0, size: 1 };
  const { along, size } = startOf(before);
  return Math.abs(startOf(now).along - along) < size / 2 && widestGap(now) < widestGap(before) + size / 2;
}

/** Whether a feed has dropped its oldest items, so that it now begins with the last of those that it had. */
export function hasDroppedOldest<R>(before: Item<R>[], now: Item<R>[]): boolean {
  const [first] = now;
  const countIn = (items: Item<R>[]): number => items.filter((item) => looksAlike(item, before[0]!)).length;
  if (countIn(before) === 1 && countIn(now) === 1) return false;
  const sameElementAt = before.findIndex(
    ({ id, fingerprint }) => id === first?.id && fingerprint === first.fingerprint,
  );
  const isRestKept = (from: number): boolean =>
    before.slice(from).every((item, at) => item.placeholder || item.fingerprint === now[at]?.fingerprint);
  if (sameElementAt !== -1) return sameElementAt > 0 && isRestKept(sameElementAt);
  return before.findIndex((item, at) => item.fingerprint === first?.fingerprint && isRestKept(at)) > 0;
}

/** Whether all items are still there, though some have changed places, as in a wall of tiles that is laid out anew. */
export function hasOnlyMoved<R>(before: Item<R>[], now: Item<R>[]): boolean {
  const byElement = new Map(now.map(({ id, fingerprint }) => [id, fingerprint]));
  const isKept = ({ id, fingerprint }: Item<R>): boolean => byElement.get(id) === fingerprint;
  const hasColumns = new Set(now.map(({ place }) => Math.round(place?.across ?? 0))).size > 1;
  return hasColumns && before.every(isKept) && before.some(({ id }, at) => now[at]!.id !== id);
}

/** Pairs the items of a look with those of the look before that are the same item of the list. */
export function pairByPlace<R>(before: Item<R>[], now: Item<R>[], layout: Layout): Pairs<R> {
  // Row numbers are places that no measuring can change.
  const isNumbered = [...before, ...now].every(({ position }) => position);
  const isAbsolutelyPositioned = isNumbered || layout.isAbsolutelyPositioned;
  const window = isNumbered ? 0 : layout.window;
  const placeOf = ({ position, place }: Item<R>): ItemPlace | null =>
    isNumbered ? { along: position! * NUMBERED_SIZE, across: 0, size: NUMBERED_SIZE } : place;
  const old = Map.groupBy(before, ({ fingerprint }) => fingerprint);
  const fresh = Map.groupBy(now, ({ fingerprint }) => fingerprint);
  const moved = (from: Item<R>, to: Item<R>): number => (placeOf(to)?.along ?? 0) - (placeOf(from)?.along ?? 0);
  const matchOf = ({ fingerprint }: Item<R>): Item<R> | undefined =>
    old.get(fingerprint)?.length === 1 && fresh.get(fingerprint)!.length === 1 ? old.get(fingerprint)![0] : undefined;
  // Something that loads above moves all the items alike. A long way off, it is another item that looks the same.
  const moves = now
    .flatMap((item) => (matchOf(item) ? moved(matchOf(item)!, item) : []))
    .sort((a, b) => Math.abs(a) - Math.abs(b));
  const byElement = new Map(before.map((item) => [item.id, item]));
  const kept = now.filter(({ id }) => byElement.has(id));
  // A feed that drops its oldest rows moves the rest any way at all, and they stay the same elements.
  const areIntact = kept.every(
    ({ id, fingerprint }) => id !== before[0]!.id && byElement.get(id)!.fingerprint === fingerprint,
  );
  const isTrimmed = !isAbsolutelyPositioned && kept.length > 0 && areIntact;
  const trimmed = isTrimmed ? moved(byElement.get(kept[0]!.id)!, kept[0]!) : 0;
  // A list that corrects its estimate of the items' sizes moves several of them a long way together.
  const hasJumped = isAbsolutelyPositioned && moves.length > 1 && Math.abs(moves[0]! - moves[1]!) < 2;
  const shift = hasJumped || Math.abs(moves[0] ?? Infinity) < window / 2 ? moves[0]! : trimmed;
  const isInPlace = (from: Item<R>, to: Item<R>): boolean => isSamePlace(placeOf(from), placeOf(to), shift);

  const pairs = new Map<Item<R>, Item<R>>();
  const free = new Set(before);
  const isRecycled =
    now.length <= before.length &&
    (isAbsolutelyPositioned || now.some(({ id, fingerprint }) => byElement.get(id)?.fingerprint !== fingerprint));
  const pair = (find: (item: Item<R>) => Item<R> | undefined): void => {
    for (const item of now) {
      const found = pairs.has(item) ? undefined : find(item);
      if (found && free.delete(found)) pairs.set(item, found);
    }
  };
  // A spacer for the rows that are not drawn moves on as the list scrolls, and leaves its place to one of them.
  const mayMove = (item: Item<R>): boolean => item.placeholder !== "blank" || !item.place;
  const isNear = (from: Item<R>, to: Item<R>): boolean => Math.abs(moved(from, to) - shift) < window / 2;
  pair((item) =>
    [byElement.get(item.id)].find((each) => each?.fingerprint === item.fingerprint && isInPlace(each, item)),
  );
  pair((item) => old.get(item.fingerprint)?.find((each) => free.has(each) && isInPlace(each, item)));
  pair((item) => [matchOf(item)].find((each) => each && mayMove(item) && isNear(each, item)));
  // Once an element is known to show another item than before, being the same element says nothing.
  const reusesElements = pairs.entries().some(([item, earlier]) => item.id !== earlier.id && byElement.has(item.id));
  const hasMoved = (from: Item<R> | undefined, to: Item<R>): boolean =>
    from?.fingerprint === to.fingerprint && mayMove(to) && (!isRecycled || isNear(from, to));
  if (!reusesElements) pair((item) => [byElement.get(item.id)].find((each) => hasMoved(each, item)));
  // What is left in an old item's place is that item with new content, such as a placeholder that has been filled in.
  // If nothing at all has stayed, other items have taken the places of the old ones.
  const hasAnchor = isAbsolutelyPositioned || pairs.size > 0 || kept.length > 0;
  const mayChange = (item: Item<R>): boolean =>
    hasAnchor || !!item.placeholder || old.get(item.fingerprint)!.length > 1;
  // With nothing else to go by, an item that is only near an old one's place is another.
  const isLoose = pairs.size === 0;
  const fits = (from: Item<R>, to: Item<R>): boolean =>
    isInPlace(from, to) &&
    (!isLoose || !!from.placeholder || from.id === to.id || Math.abs(moved(from, to) - shift) < 2);
  pair((item) => free.values().find((each) => fits(each, item) && (mayChange(each) || looksAlike(each, item))));
  return pairs;
}

/**
 * Whether a look at a virtualised list shows another version of it than the look before: other rows stand in the places
 * of the old ones, they have changed order, one has come in between them, or the list has shrunk to before them.
 */
export function isOtherVersion<R>(before: Item<R>[], now: Item<R>[], pairs: Pairs<R>, hasResized: boolean): boolean {
  const copies = Map.groupBy(before, ({ fingerprint }) => fingerprint);
  const isReal = (item: Item<R>): boolean => isRow(item) && item.label !== "";
  const rows = now.filter(isReal);
  // Rows that were all alike were placeholders, in words that we do not know.
  const known = rows.filter((item) => {
    const earlier = pairs.get(item);
    return earlier && isReal(earlier) && (copies.get(earlier.fingerprint)?.length ?? 1) === 1;
  });
  const replaced = known.filter((item) => !looksAlike(item, pairs.get(item)!));
  // The last row may only have said that more are loading, but then the list has grown and the row above has stayed.
  if (replaced.some((item) => !hasResized || known.length === 1 || pairs.get(item) !== before.at(-1))) return true;
  const isOneColumn = rows.every(({ place }) => place && Math.abs(place.across - rows[0]!.place!.across) < 4);
  if (!isOneColumn || rows.length === 0) return false;
  // That one row alone has turned up in another place is no proof that the list has only moved.
  const only = known.length === 1 && before.length > 1 ? known[0]! : undefined;
  const earlier = only && pairs.get(only)!;
  const hasMoved = earlier?.place && !isSamePlace(earlier.place, only!.place, 0);
  if (hasMoved && earlier.id !== only!.id && !hasResized) return true;
  const order = known.map((item) => pairs.get(item)!).flatMap(({ index, isRepeat }) => (isRepeat ? [] : index!));
  if (order.some((index, at) => index < order[at - 1]!)) return true;
  const lastPaired = rows.findLastIndex((item) => pairs.has(item));
  if (lastPaired !== -1) return rows.slice(0, lastPaired).some((item) => !pairs.has(item));
  const end = before.findLast(isReal)?.place;
  return !!end && rows[0]!.place!.along < end.along + end.size / 2;
}
