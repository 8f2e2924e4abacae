// Drives a list that has no scroll bar and follows only the wheel. Where it is can be told only from its items.
import { tryPointer, wheelAction } from "../actions/pointer.ts";
import { isBlocked } from "../core/blocked.ts";
import { PageElement } from "../tab/world.ts";
import type { ListScan, Look } from "./scan.ts";

const TRIAL_MS = 100;
/** How long a list may take to follow the wheel, when the page shows no sign of work. */
const TURN_MS = 300;
const TO_START_PX = 20_000;
const SMALLEST_TURN_PX = 10;

function signatureOf<R>({ items }: Look<R>): string {
  const first = items[0]?.place?.along ?? 0;
  return JSON.stringify(items.map(({ fingerprint, place }) => [fingerprint, Math.round((place?.along ?? 0) - first)]));
}

/** How far the items have moved up, by those that both looks have. Undefined if they have none in common. */
function shiftBetween<R>(before: Look<R>, after: Look<R>, expected: number): number | undefined {
  const old = Map.groupBy(
    before.items.filter(({ pinned }) => !pinned),
    ({ fingerprint }) => fingerprint,
  );
  const shifts = after.items.flatMap(({ fingerprint, place }) =>
    (old.get(fingerprint) ?? []).map((item) => Math.round((item.place?.along ?? 0) - (place?.along ?? 0))),
  );
  const votes = [...Map.groupBy(shifts, (shift) => shift)].filter(([shift]) => shift >= 0);
  const fits = (shift: number): boolean =>
    after.items.every((item) =>
      before.items.every(
        (other) =>
          !item.place ||
          !other.place ||
          item.pinned ||
          other.pinned ||
          Math.abs(other.place.along - item.place.along - shift) > 2 ||
          Math.abs(other.place.across - item.place.across) > 2 ||
          other.fingerprint === item.fingerprint,
      ),
    );
  const ranked = votes.sort(
    ([a, first], [b, second]) =>
      Number(fits(b)) - Number(fits(a)) ||
      (fits(a) ? Math.abs(a - expected) - Math.abs(b - expected) : second.length - first.length),
  );
  return ranked[0]?.[0];
}

class WheelScan<R> {
  readonly #scan: ListScan<R>;
  readonly #box: PageElement;
  #seen: Look<R>;

  constructor(scan: ListScan<R>, seen: Look<R>) {
    this.#scan = scan;
    this.#seen = seen;
    this.#box = seen.world.element(seen.list.wheelBoxId!);
  }

  /** Says whether the list moved, and waits until it has come to rest. */
  async #turn(delta: number, patience: number): Promise<boolean> {
    const { progress, tab, work } = this.#scan;
    const stateOf = (look: Look<R>): string => signatureOf(look) + Math.round(look.items.at(-1)?.place?.along ?? 0);
    const before = stateOf(this.#seen);
    const wheel = wheelAction(delta);
    if (isBlocked(await tab.withInput(progress, () => tryPointer(this.#box, wheel, {}, 0)))) return false;
    work.onMove();
    const deadline = Date.now() + patience;
    for (let previous = before; ;) {
      await this.#box.world.call("nextFrame");
      this.#seen = await this.#scan.look();
      const now = stateOf(this.#seen);
      const isUnfinished = now === before || this.#seen.list.placeholders.some(Boolean) || work.isRequesting;
      if (patience > TRIAL_MS && isUnfinished && (await work.isPending(this.#seen))) continue;
      if (Date.now() > deadline || (now !== before && now === previous)) return now !== before;
      previous = now;
    }
  }

  /** A box that only cuts off a list's corners lets the wheel through to what is around it. */
  async follows(): Promise<boolean> {
    const { window } = this.#seen.list;
    for (const delta of [window / 4, -window / 4]) {
      const before = this.#seen.list.offset;
      if (await this.#turn(delta, TRIAL_MS)) return this.#seen.list.offset === before;
    }
    return false;
  }

  async run(): Promise<void> {
    const { collection, progress } = this.#scan;
    progress.status = "did not reach the start of the list";
    while (await this.#turn(-TO_START_PX, TRIAL_MS * 2));
    const box = await this.#box.call("boundingBox");
    const window = box && !isBlocked(box) ? box.height : this.#seen.list.window;
    let offset = 0;
    let delta = window / 2;
    for (let before = this.#seen; ; before = this.#seen) {
      const items = before.items.map((item) => ({
        ...item,
        place: item.place && { ...item.place, along: item.place.along + (item.pinned ? 0 : offset) },
      }));
      const news = await collection.add(items, { ...before.list, offset, window, isAbsolutelyPositioned: true });
      if (news === "outdated") throw this.#scan.failure("the list changed under it");
      if (news === "new") {
        progress.advancedAt = Date.now();
        this.#scan.work.onGrowth();
      }
      progress.status = `${this.#scan.had} and did not reach the end (set limit, until or timeout)`;
      // The second turn is for a list that has loaded more meanwhile.
      if (collection.isComplete || !((await this.#turn(delta, TURN_MS)) || (await this.#turn(delta, TURN_MS)))) return;
      let shift = shiftBetween(before, this.#seen, delta);
      // It has gone past items that were never seen.
      while (shift === undefined && delta >= SMALLEST_TURN_PX * 2) {
        delta /= 2;
        await this.#turn(-delta, TURN_MS);
        shift = shiftBetween(before, this.#seen, delta);
      }
      if (shift === undefined)
        throw this.#scan.failure("then the wheel moved the list past items that were never drawn");
      offset += shift;
    }
  }
}

/** Takes in all items of a list that follows the wheel, and says whether this is one. */
export async function scanByWheel<R>(scan: ListScan<R>): Promise<boolean> {
  const seen = scan.last!;
  const wheel = seen.list.wheelBoxId === undefined ? undefined : new WheelScan(scan, seen);
  if (!(await wheel?.follows())) return false;
  await wheel!.run();
  return true;
}
