import { suite } from "uvu";
import * as assert from "uvu/assert";
import { Pacer } from "../../src/api/map/pacer.ts";

const test = suite("the pace of a map");

/** The delays of four tabs that are ready at the same moment. */
function delaysAfter(durations) {
  const pacer = new Pacer(4);
  for (const duration of durations) pacer.onItemDone(duration);
  return [1, 2, 3, 4].map(() => pacer.delayMs(1000));
}

test("the first items start at once", () => {
  assert.equal(delaysAfter([]), [0, 0, 0, 0]);
});

test("later ones are spread over the time of the quickest recent item", () => {
  assert.equal(delaysAfter([4, 80, 60, 900, 80]), [0, 15, 30, 45]);
});

test("slow items are held back only briefly", () => {
  assert.equal(delaysAfter([5000, 5000]), [0, 25, 50, 75]);
});

test("tabs that are already out of step do not wait", () => {
  const pacer = new Pacer(4);
  pacer.onItemDone(80);
  assert.equal(
    [0, 20, 45, 65].map((now) => pacer.delayMs(now)),
    [0, 0, 0, 0],
  );
});

test.run();
