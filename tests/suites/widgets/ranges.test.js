// Values that have several parts, and ratings, in libraries' own widgets.
import assert from "node:assert/strict";
import { openLibrary, serveLibraries } from "../../support/libraries.js";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("ranges", { "*": serveLibraries });

/** Each is a name, what it is given and, if that is written otherwise, what the page then has. */
const CASES = [
  ["Price", [50, 70]],
  ["Weight", "5 to 8", [5, 8]],
  ["Service", 4],
  ["Taste", 4],
  ["Month", "2033-06"],
  ["Expiry", "2028-06"],
  ["Meeting", "2027-03-23T14:30"],
  ["Call", "2027-03-23 14:30", "2027-03-23T14:30"],
  ["Alarm", "14:30"],
  ["Stay", ["2027-01-23", "2027-01-28"]],
  ["Arrival", "2027-01-27"],
];

async function outcomeOf([name, value]) {
  const model = () => page.evaluate(() => window.model());
  const before = await model();
  const failure = await page.fillForm({ [name]: value }, { timeout: 20_000 }).catch(({ message }) => message);
  return { before, after: await model(), failure };
}

test.full(
  "a range, a month, a day with its time, a calendar in the page and stars take their value",
  async (context) => {
    await openLibrary(context, "ranges");
    for (const [name, value, kept = value] of CASES) {
      const { before, after, failure } = await context.ego.value(outcomeOf, [name, value]);
      assert.deepEqual([name, after, failure], [name, { ...before, [name]: kept }, undefined]);
    }
  },
);

test.full("each is an error if the page refuses it", async (context) => {
  await openLibrary(context, "ranges?refuse");
  for (const [name, value] of CASES) {
    const { before, after, failure } = await context.ego.value(outcomeOf, [name, value]);
    assert.deepEqual(after, before);
    assert.match(`${name} ${failure}`, /did not keep/);
  }
});

test.full("a value that a control cannot have is refused before anything is clicked", async (context) => {
  await openLibrary(context, "ranges");
  for (const [name, value, pattern] of [
    ["Service", [2, 4], /one of 1, 2, 3, 4, 5, not "2", "4"/],
    ["Price", [20, 700], /from 0 to 100, not "700"/],
    ["Price", [70, 20], /its lower end first/],
  ]) {
    const { before, after, failure } = await context.ego.value(outcomeOf, [name, value]);
    assert.deepEqual(after, before);
    assert.match(failure, pattern);
  }
});

test.run();
