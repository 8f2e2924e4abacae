// uvu's suites, with each test in one of two tiers: `test(...)` runs in `npm test`, and `test.full(...)` in `npm run test:full`.
import { suite as uvuSuite } from "uvu";
import "./machine-roots.js";

const { EGO_BROWSER_TEST_TIER: selectedTier, EGO_BROWSER_TEST_NAME: selectedName = "" } = process.env;
export const NO_TESTS = "No test is selected.";

/** A suite whose plain tests are of `tier`. Without a test to run it runs no hooks, and so starts no browser. */
export function suite(name, { tier = "quick" } = {}) {
  const inner = uvuSuite(name);
  let count = 0;
  const inTier = (own) => {
    const ifSelected = (add) => (title, body) => {
      if ((selectedTier ?? own) !== own || !new RegExp(selectedName).test(title)) return false;
      count++;
      add(title, body);
      return true;
    };
    const skip = ifSelected((title, reason) => {
      console.log(`Skipped "${title}": ${reason}.`);
      inner.skip(title);
    });
    return Object.assign(ifSelected(inner), { skip });
  };
  const bodies = new Set();
  return Object.assign(inTier(tier), {
    full: inTier("full"),
    /** For a loop over cases of one behaviour: the first is of the suite's tier, and the others are of the full one. */
    variant(title, body) {
      const isFirst = !bodies.has(String(body));
      bodies.add(String(body));
      return inTier(isFirst ? tier : "full")(title, body);
    },
    before: inner.before,
    after: inner.after,
    run: () => (count > 0 ? inner.run() : console.log(NO_TESTS)),
  });
}

export const test = suite("");
