// The linter's rules that are the project's own.

function forbidding(selector, message) {
  return { create: (context) => ({ [selector]: (node) => context.report({ node, message }) }) };
}

export default {
  meta: { name: "own" },
  rules: {
    "no-tuple-declaration": forbidding(
      "VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression][init.elements.length>1]:not(:has(> ArrayExpression > SpreadElement))",
      "Declare each variable on a line of its own.",
    ),
    "no-tuple-assignment": forbidding(
      "AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression]",
      "Assign each variable on a line of its own.",
    ),
  },
};
