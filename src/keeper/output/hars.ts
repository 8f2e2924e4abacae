// Records the requests of a space or a tab, between calls too. They stay in memory, so that no secret reaches the disk.
import type { Connection } from "../../cdp/connection.ts";
import { hostOf, MASK } from "../../core/addresses.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore, messageOf } from "../../core/errors.ts";
import { LIMITS, megabytes } from "../../core/limits.ts";
import { plural } from "../../core/text.ts";
import type { HarEntry } from "../../protocol/har.ts";
import { headerOf } from "../../protocol/headers.ts";
import type { HarSettings, RecordedHar } from "../../protocol/messages.ts";
import { isFavicon, isPreflight } from "../../protocol/tab-model.ts";
import type { CdpEvent, Params, Protocol } from "../../protocol/types.ts";
import { checkInsideFence } from "../../system/file-fence.ts";
import type { Client } from "../client.ts";
import type { Secrets } from "../guards/secrets.ts";
import { matchesUrl } from "../guards/url-patterns.ts";
import type { Space } from "../space.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import type { Targets } from "../tabs/targets.ts";
import { credentialsIn, harMask, type RecordedRequest, toEntry, tokensIn } from "./har-entries.ts";

const BODIES_PATIENCE_MS = 3000;
/** About what the headers and times of an entry take up. */
const ENTRY_BYTES = 2000;

/** Chrome has no body to give for these. */
function isEmpty({ method }: Protocol.Network.Request, { status, headers }: Protocol.Network.Response): boolean {
  return method === "HEAD" || status === 204 || headerOf(headers, "content-length") === "0";
}

class Recording {
  readonly owner: TabRecord | Space;
  /** The script that it ends with, if any. */
  readonly script: Client | undefined;
  readonly settings: HarSettings;
  readonly #connection: Connection;
  readonly #requests: RecordedRequest[] = [];
  readonly #open = new Map<string, RecordedRequest>();
  readonly #credentials = new Set<string>();
  readonly #reading = new Set<Promise<void>>();
  readonly gaps = new Set<string>();
  #bytes = 0;

  constructor(connection: Connection, owner: TabRecord | Space, script: Client | undefined, settings: HarSettings) {
    this.#connection = connection;
    this.owner = owner;
    this.script = script;
    this.settings = settings;
  }

  handle(tab: TabRecord, { method, params, sessionId }: CdpEvent): void {
    const { requestId = "" } = params as { requestId?: string };
    const open = this.#open.get(requestId);
    if (!open && this.#bytes + ENTRY_BYTES > LIMITS.harBytes) return void this.#takes(ENTRY_BYTES);
    if (tab.personsRequests.has(requestId)) return void this.gaps.add("what the user did while they held the space");
    switch (method) {
      case "Network.webSocketCreated":
        return void this.gaps.add("WebSockets");
      case "Network.requestWillBeSentExtraInfo":
      case "Network.responseReceivedExtraInfo":
        return this.#remember(params.headers);
      case "Network.requestWillBeSent":
        if (open) Object.assign(open, { response: params.redirectResponse, body: Buffer.alloc(0), end: params });
        this.#open.delete(requestId);
        this.#remember(params.request.headers);
        return this.#add(params, sessionId);
      case "Network.responseReceived":
        if (open) open.response = params.response;
        if (open && isEmpty(open.sent.request, params.response)) open.body = Buffer.alloc(0);
        return this.#remember(params.response.headers);
      case "Network.loadingFailed":
        if (open) open.end = { timestamp: params.timestamp, failure: params.errorText };
        return void this.#open.delete(requestId);
      case "Network.loadingFinished":
        if (open) open.end = params;
        if (open && !this.settings.omitsContent)
          this.#read(open, "body", this.#connection.send("Network.getResponseBody", { requestId }, sessionId));
        return void this.#open.delete(requestId);
    }
  }

  async finish({ browserContextId }: Space, { mask }: Secrets): Promise<RecordedHar> {
    await settlesWithin(Promise.all(this.#reading), BODIES_PATIENCE_MS);
    // Chrome does not tell a page of the cookies that its service worker sends.
    const { cookies } = await this.#connection.send("Storage.getCookies", { browserContextId });
    const hosts = [...new Set(this.#requests.map(({ sent }) => `.${hostOf(sent.request.url)}`))];
    for (const { name, value, domain } of cookies)
      if (hosts.some((host) => host.endsWith(domain))) this.#remember({ cookie: `${name}=${value}` });
    const hide = harMask(mask.values, [...this.#credentials, ...this.#requests.flatMap(tokensIn)]);
    const entries = this.#requests.map((request) => toEntry(request, hide));
    const log = { version: "1.2", creator: { name: "ego-browser", version: VERSION }, entries };
    const lacksBody = ({ response, body, end }: RecordedRequest): boolean =>
      response ? !body && !this.settings.omitsContent : !end;
    const { length } = this.#requests.filter(lacksBody);
    const isAltered = ({ response: { content } }: HarEntry, index: number): boolean =>
      /script|css|html/.test(content.mimeType) &&
      !!content.text?.includes(MASK) &&
      !this.#requests[index]!.body!.includes(MASK);
    const altered = entries.filter(isAltered).length;
    if (altered > 0)
      this.gaps.add(`text that equals a secret in ${altered} of the pages and scripts, so a replay may differ`);
    if (entries.length === 0) this.gaps.add("any request");
    if (length > 0) this.gaps.add(`the body of ${plural(length, "response")}, unfinished or not kept by the browser`);
    return { path: this.settings.path, text: JSON.stringify({ log }, null, 2), gaps: [...this.gaps] };
  }

  #remember(headers: Protocol.Network.Headers): void {
    for (const value of credentialsIn(headers)) this.#credentials.add(value);
  }

  #takes(bytes: number): boolean {
    const fits = this.#bytes + bytes <= LIMITS.harBytes;
    if (fits) this.#bytes += bytes;
    else this.gaps.add(`what came past the limit of ${megabytes(LIMITS.harBytes)}`);
    return fits;
  }

  #add(sent: Protocol.Network.RequestWillBeSentEvent, sessionId?: string): void {
    const { requestId, request } = sent;
    const { urlFilter } = this.settings;
    if (!request.url.startsWith("http") || isFavicon(request.url) || isPreflight(sent)) return;
    try {
      if ((urlFilter && !matchesUrl(urlFilter, request.url)) || !this.#takes(ENTRY_BYTES + request.url.length)) return;
    } catch (error) {
      return void this.gaps.add(`its later requests, since ${messageOf(error)}`);
    }
    const recorded = { sent };
    this.#requests.push(recorded);
    this.#open.set(requestId, recorded);
    if (!request.hasPostData || this.settings.omitsContent) return;
    const asking = this.#connection.send("Network.getRequestPostData", { requestId }, sessionId);
    const reading = asking.then(({ postData, base64Encoded }) => ({ body: postData, base64Encoded }));
    this.#read(recorded, "postData", reading);
  }

  #read(
    request: RecordedRequest,
    part: "body" | "postData",
    asking: Promise<Protocol.Network.GetResponseBodyResponse>,
  ): void {
    const reading: Promise<void> = asking
      .then(({ body, base64Encoded }) => {
        if (this.#takes(body.length)) request[part] = Buffer.from(body, base64Encoded ? "base64" : "utf8");
      }, ignore)
      .then(() => void this.#reading.delete(reading));
    this.#reading.add(reading);
  }
}

export class Hars {
  readonly #connection: Connection;
  readonly #secrets: Secrets;
  readonly #recordings = new WeakMap<Space, Map<string, Recording>>();

  constructor(connection: Connection, targets: Targets, secrets: Secrets) {
    this.#connection = connection;
    this.#secrets = secrets;
    targets.tabEvents.listen(({ shared: { tab }, event }) => {
      if (!event.method.startsWith("Network.") || tab.isHidden || tab.hasShownLocalPage) return;
      const recordings = this.#recordings.get(tab.space);
      for (const [name, recording] of recordings ?? []) {
        if (recording.script?.gone) {
          recordings!.delete(name);
          tab.space.note(`the HAR ${recording.settings.path} was not saved: its script exited or was killed first`);
        } else if (recording.owner === tab || recording.owner === tab.space) recording.handle(tab, event);
      }
    });
  }

  /** Says whether it is new. Another script may be the one to write the file, so the fence is asked now. */
  start(client: Client, space: Space, owner: TabRecord | Space, params: Params<"Ego.startHar">): boolean {
    const { name, urlFilter, omitsContent } = params;
    const recordings = this.#recordings.getOrInsert(space, new Map<string, Recording>());
    const folder = client.fence?.folder ?? client.folder;
    const path = params.path.startsWith("/") || !folder ? params.path : `${folder}/${params.path}`;
    if (client.fence) checkInsideFence(client.fence, path, "write");
    if (recordings.has(name)) return false;
    if (recordings.size >= LIMITS.hars) throw new Error(`A space records at most ${LIMITS.hars} HARs at once`);
    const script = params.private ? client : undefined;
    recordings.set(name, new Recording(this.#connection, owner, script, { path, urlFilter, omitsContent }));
    return true;
  }

  /** The browser does not see these. */
  onScriptsRequest(space: Space): void {
    for (const { gaps } of this.#recordings.get(space)?.values() ?? []) gaps.add("what was sent with page.request");
  }

  stop(space: Space, wanted?: string): Promise<RecordedHar[]> {
    const recordings = this.#recordings.get(space);
    const ended = [...(recordings ?? [])].filter(([name]) => name === (wanted ?? name));
    for (const [name] of ended) recordings!.delete(name);
    const kept = ended.filter(([, { script }]) => !script?.gone);
    return Promise.all(kept.map(([, recording]) => recording.finish(space, this.#secrets)));
  }
}
