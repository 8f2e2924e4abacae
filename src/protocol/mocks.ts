// Answers that stand in for a server's: those of a script's routes, and those of the mocks that the keeper holds.
import type { Protocol } from "devtools-protocol";
import type { UrlSource } from "../core/url-match.ts";
import { headerOf } from "./headers.ts";

export type Fulfilled = Omit<Protocol.Fetch.FulfillRequestRequest, "requestId">;

export interface Mock {
  url: UrlSource;
  answer: Fulfilled | { errorReason: Protocol.Network.ErrorReason };
}

/** The key of a mock's setup goes on with its pattern, as the script wrote it. */
export const MOCK_KEY = "mock ";

/** The server may not exist, so it is not asked whether the request is allowed. Undefined unless this is a preflight. */
export function answerToPreflight(request: Protocol.Network.Request): Fulfilled | undefined {
  const method = request.method === "OPTIONS" && headerOf(request.headers, "access-control-request-method");
  if (!method) return undefined;
  const names = headerOf(request.headers, "access-control-request-headers") ?? "*";
  const responseHeaders = [
    { name: "access-control-allow-methods", value: method },
    { name: "access-control-allow-headers", value: names },
  ];
  return allowingOrigin({ responseCode: 204, responseHeaders }, request);
}

/** Lets a page of another origin read the answer, unless that says for itself who may. */
export function allowingOrigin(
  answer: Fulfilled,
  request: Pick<Protocol.Network.Request, "url" | "headers">,
): Fulfilled {
  const { responseHeaders = [] } = answer;
  const origin = headerOf(request.headers, "origin");
  const hasRule = responseHeaders.some(({ name }) => name === "access-control-allow-origin");
  if (!origin || origin === URL.parse(request.url)?.origin || hasRule) return answer;
  const added = [
    { name: "access-control-allow-origin", value: origin },
    { name: "access-control-allow-credentials", value: "true" },
    { name: "vary", value: "Origin" },
  ];
  const others = responseHeaders.filter(({ name }) => !added.some((each) => each.name === name));
  return { ...answer, responseHeaders: [...others, ...added] };
}
