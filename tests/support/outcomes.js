import assert from "node:assert/strict";

/** A case is a name, a page, a script, the page's `model` afterwards and, if the script has to fail, a pattern for that. */
export async function check({ ego, server }, cases, expectedNotes = []) {
  const steps = cases.map(([, html, script]) => `[${JSON.stringify(server.page(html))}, ${script}]`);
  const { value, error, notes } = await ego.report(`
    const outcomes = [];
    for (const [url, script] of [${steps}]) {
      await page.goto(url);
      const failure = await script(page.locator("#field")).then(() => "", (error) => error.message);
      outcomes.push([await page.evaluate("window.model ?? null"), failure]);
    }
    return outcomes;`);
  assert.equal(error, null);
  const wrong = cases.flatMap(([name, , , model, pattern = /^$/], index) => {
    const [actual, failure] = value[index];
    const isRight = JSON.stringify(actual) === JSON.stringify(model) && pattern.test(failure);
    return isRight ? [] : `${name}: ${JSON.stringify(actual)} ${failure}`;
  });
  assert.equal(wrong.join("\n"), "");
  assert.equal(notes.length, expectedNotes.length, notes.join("\n"));
  expectedNotes.forEach((pattern, index) => assert.match(notes[index], pattern));
}
