import { STATUS_CODES } from "node:http";
import type { Host } from "../core/host.ts";
import type { Fulfilled } from "../protocol/mocks.ts";
import { contentTypeOf } from "../widgets/uploads.ts";
import { checkHeaders, headerList } from "../protocol/headers.ts";
import { toBytes } from "./paused-request.ts";

export interface Fulfillment {
  body?: string | Uint8Array;
  contentType?: string;
  headers?: Record<string, string | number>;
  json?: unknown;
  path?: string;
  status?: number;
}

/** The answer with which a route stands in for the server. */
export async function fulfillment(title: string, host: Host, options: Fulfillment): Promise<Fulfilled> {
  const { json, path, status = 200 } = options;
  if (json !== undefined && options.body !== undefined)
    throw new TypeError(`${title}: Can specify either body or json parameters`);
  if (!(Number.isInteger(status) && status >= 100 && status <= 999))
    throw new TypeError(`${title}: status is a whole number from 100 to 999`);
  const inline = json === undefined ? (options.body ?? "") : JSON.stringify(json);
  const content = path ? await host.readFile(path) : inline;
  if (typeof content !== "string" && !ArrayBuffer.isView(content))
    throw new TypeError(`${title}: body is text or a Buffer; use json for a value`);
  const body = toBytes(content);
  const given = Object.entries(options.headers ?? {}).map(([name, value]) => [name, String(value)] as const);
  const headers = checkHeaders(title, Object.fromEntries(given));
  const contentType = options.contentType ?? (json !== undefined ? "application/json" : path && contentTypeOf(path));
  if (contentType) headers["content-type"] = contentType;
  // The body is whole and decoded, whatever the server's headers said of its own.
  delete headers["content-encoding"];
  delete headers["transfer-encoding"];
  headers["content-length"] = String(body.length);
  return {
    responseCode: status,
    responsePhrase: STATUS_CODES[status] ?? "Unknown",
    responseHeaders: headerList(headers),
    body: body.toString("base64"),
  };
}
