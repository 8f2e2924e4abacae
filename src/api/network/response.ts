import { type Header, headerList, headerObject } from "../../protocol/headers.ts";
import type { ResponseBody } from "../../network/response-body.ts";
import type { Traffic } from "../../session/traffic.ts";
import { decodeBody } from "../../system/text-file.ts";
import type { Exchange } from "../../tab/network.ts";
import type { Frame } from "../page/frame.ts";
import type { Request } from "./request.ts";

/** The answer to a request of the page. */
export class Response {
  /** On the result of `goto` and `reload`: false if they did not wait for a late image or frame. */
  declare loaded?: boolean;
  readonly #request: Request;
  readonly #traffic: Traffic;
  readonly #received: NonNullable<Exchange["response"]>;
  #body: ResponseBody | undefined;

  constructor(request: Request, traffic: Traffic) {
    this.#request = request;
    this.#traffic = traffic;
    this.#received = traffic.exchange.response!;
  }

  /** Its address. */
  url(): string {
    return this.#request.url();
  }

  /** The HTTP status. */
  status(): number {
    return this.#received.status;
  }

  /** The status as words. */
  statusText(): string {
    return this.#received.statusText;
  }

  /** Whether the status is from 200 to 299. */
  ok(): boolean {
    return this.status() === 0 || (this.status() >= 200 && this.status() <= 299);
  }

  /** Its headers in lower case, without cookies. */
  headers(): Record<string, string> {
    return headerObject(headerList(this.#received.headers));
  }

  /** Its headers as they arrived, with cookies. */
  async allHeaders(): Promise<Record<string, string>> {
    return headerObject(await this.headersArray());
  }

  /** The same as a list. */
  async headersArray(): Promise<Header[]> {
    return await this.#traffic.wireHeaders("receivedHeaders", this.#received.headers);
  }

  /** One header, or null. */
  async headerValue(name: string): Promise<string | null> {
    return (await this.allHeaders())[name.toLowerCase()] ?? null;
  }

  /** Each value of a repeated header. */
  async headerValues(name: string): Promise<string[]> {
    return (await this.headersArray())
      .filter((header) => header.name.toLowerCase() === name.toLowerCase())
      .map(({ value }) => value);
  }

  /** Waits for the whole body. For a stream that stays open it fails, and tells what has come so far. */
  async body(): Promise<Buffer> {
    return (await this.#read()).bytes;
  }

  /** The body as text, by its declared charset. */
  async text(): Promise<string> {
    const { bytes, isUtf8 } = await this.#read();
    return decodeBody(bytes, isUtf8 ? undefined : this.headers()["content-type"]);
  }

  /**
   * The body as JSON.
   * @example
   * const [response] = await Promise.all([page.waitForResponse(/api/), page.getByRole("button", { name: "Sign in" }).click()]);
   * console.log(await response.json());
   */
  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  /** Waits for the body to end. Gives null, or why it broke off. */
  async finished(): Promise<Error | null> {
    const { exchange } = this.#traffic;
    await this.#traffic.when(
      "response.finished",
      () => exchange.end,
      () => null,
    );
    return exchange.end && !exchange.end.failure ? null : new Error(exchange.end?.failure ?? "The page navigated away");
  }

  /** The request that it answers. */
  request(): Request {
    return this.#request;
  }

  /** The frame that asked for it. */
  frame(): Frame {
    return this.#request.frame();
  }

  /** Whether a service worker gave it. */
  fromServiceWorker(): boolean {
    return this.#received.fromServiceWorker === true;
  }

  /** `HTTP/1.1`, `HTTP/2.0` and the like. */
  async httpVersion(): Promise<string> {
    const { protocol = "http/1.1" } = this.#received;
    return protocol === "h2" ? "HTTP/2.0" : protocol.toUpperCase();
  }

  /** The certificate's details, or null. */
  async securityDetails(): Promise<object | null> {
    if (!this.#received.securityDetails) return null;
    const { issuer, protocol, subjectName, validFrom, validTo } = this.#received.securityDetails;
    return { issuer, protocol, subjectName, validFrom, validTo };
  }

  /** The server's address, or null. */
  async serverAddr(): Promise<{ ipAddress: string; port: number } | null> {
    const { remoteIPAddress: ipAddress, remotePort: port = 0 } = this.#received;
    return ipAddress ? { ipAddress, port } : null;
  }

  toJSON(): object {
    return { status: this.status(), url: this.url(), ...(this.loaded !== undefined && { loaded: this.loaded }) };
  }

  async #read(): Promise<ResponseBody> {
    const { fulfilledBody } = this.#traffic.exchange;
    if (this.#request.redirectedTo())
      throw new Error(`response.body: Response body is unavailable for redirect responses: ${this.url()}`);
    return (this.#body ??= fulfilledBody ? { bytes: Buffer.from(fulfilledBody) } : await this.#traffic.body());
  }
}
