// Drives a list that has no scroll bar and follows only the wheel. Where it is can be told only from its items.
import { tryPointer, wheelAction } from "../actions/pointer.ts";
import { isBlocked } from "../core/blocked.ts";
import { keepTrying } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { isRow, looksAlike } from "./items.ts";
import { isSamePlace } from "./pairing.ts";
import type { ListScan, Look } from "./scan.ts";

const TRIAL_MS = 100;
/** How long a list may take to follow the wheel, when the page shows no sign of work. */
const TURN_MS = 300;
const TO_START_PX = 20_000;
const SMALLEST_TURN_PX = 10;

function stateOf<R>({ items }: Look<R>): string {
  return JSON.stringify(items.map(({ fingerprint, place }) => [fingerprint, Math.round(place?.along ?? 0)]));
}

/** How far the items have moved up, by those that both looks have. Undefined if they have none in common. */
function shiftBetween<R>(before: Look<R>, after: Look<R>, expected: number): number | undefined {
  const [old, now] = [before, after].map(({ items }) => items.filter((item) => item.place && isRow(item)));
  const pairs = now!.flatMap((item) => old!.map((other) => [item, other] as const));
  const equal = pairs.filter(([item, other]) => item.fingerprint === other.fingerprint);
  const shifts = new Set(equal.map(([item, other]) => Math.round(other.place!.along - item.place!.along)));
  const conflictsAt = (shift: number): number =>
    pairs.filter(([item, other]) => isSamePlace(item.place, other.place, shift) && !looksAlike(item, other)).length;
  return [...shifts]
    .filter((shift) => shift >= 0)
    .sort((a, b) => conflictsAt(a) - conflictsAt(b) || Math.abs(a - expected) - Math.abs(b - expected))[0];
}

export class Wheel<R> {
  readonly #scan: ListScan<R>;
  readonly #box: PageElement;
  readonly #window: number;
  #delta: number;
  #offset = 0;
  /** Where the first item lay at the start. */
  #origin = 0;
  /** What the list showed when the wheel last failed to move it. */
  #endState: string | undefined;

  constructor(scan: ListScan<R>, { id, height }: { id: number; height: number }) {
    this.#scan = scan;
    this.#box = scan.last!.world.element(id);
    this.#window = height;
    this.#delta = height / 2;
  }

  /** Says whether the list moved, and waits until it has come to rest. */
  async #turn(delta: number, patience = TURN_MS): Promise<boolean> {
    const { progress, tab, target, work } = this.#scan;
    const { status } = progress;
    const before = stateOf(this.#scan.plain!);
    const turn = (tries: number): Promise<unknown> =>
      tab.withInput(progress, () => tryPointer(this.#box, wheelAction(delta), {}, tries));
    // Once the list is known to need the wheel, something that covers it must not pass for its end.
    if (patience > TRIAL_MS) await keepTrying(progress, target, turn);
    else if (isBlocked(await turn(0))) return false;
    progress.status = status;
    work.onMove();
    const deadline = Date.now() + patience;
    for (let previous = before; ;) {
      await this.#box.world.call("nextFrame");
      const seen = await this.#scan.look();
      const now = stateOf(this.#scan.plain!);
      if (patience > TRIAL_MS && now === before && (await work.isPending(seen))) continue;
      if (Date.now() > deadline || (now !== before && now === previous)) return now !== before;
      previous = now;
    }
  }

  /** A box that only cuts off a list's corners lets the wheel through to what is around it. */
  async follows(): Promise<boolean> {
    const { window, offset, wheelBox } = this.#scan.plain!.list;
    for (const delta of [window / 4, -window / 4])
      if (await this.#turn(delta, wheelBox?.hidesRoom ? TURN_MS : TRIAL_MS))
        return this.#scan.plain!.list.offset === offset;
    if (wheelBox?.hidesRoom)
      throw this.#scan.failure("it has room for more, but follows neither a scroll bar nor the wheel");
    return false;
  }

  async toStart(): Promise<void> {
    while (await this.#turn(-TO_START_PX, TRIAL_MS * 2));
    this.#offset = 0;
    this.#origin = this.#scan.plain!.items.find(({ pinned }) => !pinned)?.place?.along ?? 0;
  }

  async forward(goal: number): Promise<void> {
    const before = this.#scan.plain!;
    // A turn may go further than asked, so it covers half of what is drawn below the window.
    const below = (before.items.findLast(isRow)?.place?.along ?? 0) - this.#origin - this.#window;
    const delta = Math.max(SMALLEST_TURN_PX, Math.min(this.#delta, goal - this.#offset), below / 2);
    // The second turn is for a list that has loaded more meanwhile.
    const hasMoved = (await this.#turn(delta)) || (await this.#turn(this.#delta));
    this.#endState = hasMoved ? undefined : stateOf(this.#scan.plain!);
    let shift = hasMoved ? shiftBetween(before, this.#scan.plain!, delta) : 0;
    // It has gone past items that were never seen.
    while (shift === undefined && this.#delta >= SMALLEST_TURN_PX * 2) {
      this.#delta /= 2;
      await this.#turn(-this.#delta);
      shift = shiftBetween(before, this.#scan.plain!, this.#delta);
    }
    if (shift === undefined) throw this.#scan.failure("then the wheel moved the list past items that were never drawn");
    this.#offset += shift;
  }

  /** The look as it would be if the list had a scroll bar. */
  asScrolled(seen: Look<R>): Look<R> {
    const offset = this.#offset;
    const end = stateOf(seen) === this.#endState ? offset : offset + this.#window;
    const items = seen.items.map(({ place, ...item }) => ({
      ...item,
      place: place && { ...place, along: place.along - this.#origin + (item.pinned ? 0 : offset) },
    }));
    const traits = { isAbsolutelyPositioned: true, ignoresScrolling: false, hasOwnScroller: false };
    return { ...seen, items, list: { ...seen.list, ...traits, offset, end, window: this.#window } };
  }
}
