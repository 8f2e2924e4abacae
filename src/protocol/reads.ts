// Tells a POST that only reads by what its body says. In doubt, it is a write.

const GRAPHQL_KEYS = new Set(["query", "variables", "operationName", "extensions"]);
const GRAPHQL_QUERY = /^\s*((query|fragment)\b[^{]*)?\{\s*[\w.]/;
const LONGEST_BODY = 100_000;

function isRead(operation: Record<string, unknown> | null): boolean {
  const { query, _method } = operation ?? {};
  if (_method === "GET") return true;
  const isGraphQl = typeof query === "string" && Object.keys(operation!).every((key) => GRAPHQL_KEYS.has(key));
  return isGraphQl && GRAPHQL_QUERY.test(query) && !/\bmutation\b/.test(query);
}

/** "GET" for a GraphQL query, and for a request that asks to be taken for a GET. */
export function effectiveMethod({ method, postData = "" }: { method: string; postData?: string }): string {
  if (method !== "POST" || postData.length > LONGEST_BODY || !/"(query|_method)"/.test(postData)) return method;
  try {
    return [JSON.parse(postData) as Record<string, unknown>].flat().every(isRead) ? "GET" : method;
  } catch {
    return method;
  }
}
