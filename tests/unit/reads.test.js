import assert from "node:assert/strict";
import { suite } from "uvu";
import { effectiveMethod } from "../../src/protocol/reads.ts";

const test = suite("reads");
const methodOf = (body) => effectiveMethod({ method: "POST", postData: JSON.stringify(body) });

test("a POST that says that it only reads is a GET", () => {
  for (const body of [
    { query: "query Me { id }", variables: {} },
    { query: "{ me { id } }" },
    [{ query: "fragment F on User { id } query { me { ...F } }" }],
    { _method: "GET", where: {} },
  ])
    assert.equal(methodOf(body), "GET", JSON.stringify(body));
});

test("any other is a write", () => {
  for (const body of [
    { query: "mutation { remove }" },
    { query: "query A { id } mutation B { remove }", operationName: "B" },
    [{ query: "{ id }" }, { query: "mutation { remove }" }],
    { query: "{ id }", name: "A saved search" },
    { query: "DELETE FROM users" },
    { query: '{"delete": 1}' },
    { _method: "DELETE" },
    ["query", null],
  ])
    assert.equal(methodOf(body), "POST", JSON.stringify(body));
});

test.run();
