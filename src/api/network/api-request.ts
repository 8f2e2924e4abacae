import { checkOptions, WAIT_RULES } from "../../core/options.ts";
import type { Cookie, CookieFilter, NewCookie } from "../../network/cookies.ts";
import { type Header, headerObject } from "../../protocol/headers.ts";
import type { Fetched, FetchOptions } from "../../network/http-client.ts";
import type { ExportOptions, StorageState } from "../../network/storage-state.ts";
import { decodeBody } from "../../system/text-file.ts";
import { create } from "../factory.ts";
import { TabPart, TABS } from "../tab-part.ts";
import { Request } from "./request.ts";

const RULES = {
  data: "any",
  failOnStatusCode: "boolean",
  form: "object",
  headers: "object",
  ignoreHTTPSErrors: "boolean",
  maxRedirects: "number",
  maxRetries: "number",
  method: "string",
  multipart: "object",
  params: "any",
  ...WAIT_RULES,
} as const;
const DEFAULT_TIMEOUT_MS = 30_000;

/** The answer to a call of `page.request`. */
export class APIResponse {
  readonly #fetched: Fetched;

  constructor(fetched: Fetched) {
    this.#fetched = fetched;
  }

  /** Its address, after any redirects. */
  url(): string {
    return this.#fetched.url;
  }

  /** The HTTP status. */
  status(): number {
    return this.#fetched.status;
  }

  /** The status as words. */
  statusText(): string {
    return this.#fetched.statusText;
  }

  /** Whether the status is from 200 to 299. */
  ok(): boolean {
    return this.status() >= 200 && this.status() <= 299;
  }

  /** Its headers in lower case. */
  headers(): Record<string, string> {
    return headerObject(this.#fetched.headers);
  }

  /** Its headers as a list. */
  headersArray(): Header[] {
    return [...this.#fetched.headers];
  }

  /** The body. */
  async body(): Promise<Buffer> {
    return this.#fetched.body;
  }

  /** The body as text. */
  async text(): Promise<string> {
    return decodeBody(this.#fetched.body, this.headers()["content-type"]);
  }

  /** The body as JSON. */
  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  /** Nothing: the body is freed with the object. */
  async dispose(): Promise<void> {}

  toJSON(): object {
    return { status: this.status(), url: this.url() };
  }
}

/** HTTP requests from the script with the browser's cookies. Cookies that they set reach the browser. */
export class APIRequestContext extends TabPart {
  /** Sends a request, or repeats one of the page. A path is relative to `baseURL`, or else to the page's address. */
  async fetch(target: string | Request, options?: FetchOptions): Promise<APIResponse> {
    if (!(target instanceof Request)) return await this.#send("fetch", target, options);
    const copy = { method: target.method(), headers: target.headers(), data: target.postDataBuffer() ?? undefined };
    return await this.#send("fetch", target.url(), { ...copy, ...options });
  }

  /**
   * Sends a GET request.
   * @example console.log(await (await page.request.get("/api/items")).json());
   */
  async get(url: string, options?: FetchOptions): Promise<APIResponse> {
    return await this.#send("get", url, options);
  }

  /**
   * Sends a POST request.
   * @example console.log((await page.request.post("/api/items", { data: { name: "Plums" } })).status());
   */
  async post(url: string, options?: FetchOptions): Promise<APIResponse> {
    return await this.#send("post", url, options);
  }

  /** Sends a PUT request. */
  async put(url: string, options?: FetchOptions): Promise<APIResponse> {
    return await this.#send("put", url, options);
  }

  /** Sends a PATCH request. */
  async patch(url: string, options?: FetchOptions): Promise<APIResponse> {
    return await this.#send("patch", url, options);
  }

  /** Sends a DELETE request. */
  async delete(url: string, options?: FetchOptions): Promise<APIResponse> {
    return await this.#send("delete", url, options);
  }

  /** Sends a HEAD request. */
  async head(url: string, options?: FetchOptions): Promise<APIResponse> {
    return await this.#send("head", url, options);
  }

  /** The same as `context.cookies`. */
  async cookies(urls?: string | readonly string[]): Promise<Cookie[]> {
    return await create.context(this[TABS]).cookies(urls);
  }

  /** The same as `context.addCookies`. */
  async addCookies(cookies: readonly NewCookie[]): Promise<void> {
    await create.context(this[TABS]).addCookies(cookies);
  }

  /** The same as `context.clearCookies`. */
  async clearCookies(filter?: CookieFilter): Promise<void> {
    await create.context(this[TABS]).clearCookies(filter);
  }

  /** The same as `context.storageState`. */
  async storageState(options?: ExportOptions): Promise<StorageState> {
    return await create.context(this[TABS]).storageState(options);
  }

  /** Nothing: it holds nothing open. */
  async dispose(): Promise<void> {}

  async #send(name: string, url: string, options: FetchOptions | undefined): Promise<APIResponse> {
    const title = `request.${name}`;
    const tabs = this[TABS];
    checkOptions(title, options, RULES);
    const href = tabs.completeUrl(url, title);
    const method = name === "fetch" ? (options?.method ?? "GET") : name;
    return await tabs.inSpace(title, { timeout: DEFAULT_TIMEOUT_MS, ...options }, async (progress, space) => {
      const { fetchWithCookies } = await import("../../network/http-client.ts");
      const request = {
        ...options,
        method: method.toUpperCase(),
        credentials: tabs.session.router.credentialsOf(space.id),
      };
      return new APIResponse(await fetchWithCookies(progress, tabs.session, space, href, request));
    });
  }
}
