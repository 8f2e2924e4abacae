// An item of a list, as one look at the list has found it.
import type { ItemState, ListState } from "../injected/on-demand/lists/scan.ts";

export interface Item<R> extends ItemState {
  result: R;
  /** Equal for equal results. */
  fingerprint: string;
  /** Where it is among the results. */
  index?: number;
  /** The list has shown it before, in another place. */
  isRepeat?: boolean;
}

export type Layout = Pick<ListState, "offset" | "window" | "end" | "isAbsolutelyPositioned">;
/** From each item of a look to the same item as it was seen before. */
export type Pairs<R> = Map<Item<R>, Item<R>>;

/** Neither a placeholder, nor a header that stays in view. */
export function isRow<R>({ placeholder, pinned }: Item<R>): boolean {
  return !placeholder && !pinned;
}

/** The same row, though its values may have changed. */
export function looksAlike<R>(a: Item<R>, b: Item<R>): boolean {
  return a.fingerprint === b.fingerprint || (a.label !== "" && a.label === b.label);
}
