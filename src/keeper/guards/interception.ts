// The requests that the keeper decides on itself, since a setting that lasts must not reach further than it was meant to.
import type { Connection } from "../../cdp/connection.ts";
import { hostOf } from "../../core/addresses.ts";
import { describeBlocked } from "../../core/domains.ts";
import { ignore } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { isCredentialHeader, type Setup } from "../../protocol/messages.ts";
import { type CdpEvent, type Command, command, type Protocol } from "../../protocol/types.ts";
import type { Client } from "../client.ts";
import type { Space } from "../space.ts";
import type { SharedSession } from "../tabs/sessions.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import {
  addHost,
  admitHost,
  credentialsOf,
  headersOf,
  isSetBy,
  isSetterRunning,
  noteInitScript,
  noteWithheld,
} from "./credential-hosts.ts";
import { answerFromMock, mocksOf } from "./mocks.ts";

const HEADERS = "Network.setExtraHTTPHeaders";
const OFFLINE = "Network.emulateNetworkConditions";

const MEDIA_TYPES: Protocol.Network.ResourceType[] = ["Image", "Media"];
const PAUSE_MEDIA = command("Fetch.enable", { patterns: MEDIA_TYPES.map((resourceType) => ({ resourceType })) });

/** Style sheets still load, since they decide what a locator sees. Setting no headers makes `adapt` pause the media. */
export const NO_RENDERING: Setup = {
  key: "render",
  commands: [command("Emulation.setScriptExecutionDisabled", { value: true }), command(HEADERS)],
};

/** A tab's own setups come last, and so win. */
function setupsOf(tab: TabRecord): Setup[] {
  return [...tab.space.setups.values(), ...tab.setups.values()];
}

/** Chrome keeps one set of extra headers for a session, so those of the space and of the tab go together. */
function extraHeaders(tab: TabRecord): { name: string; value: string; setup: Setup }[] {
  const all = setupsOf(tab).flatMap((setup) =>
    Object.entries(headersOf(setup)).map(([name, value]) => ({ name, value, setup })),
  );
  return [...new Map(all.map((header) => [header.name, header])).values()];
}

/** Such a header is added to each request that may have it, and Chrome is not given it for all. */
function isGuarded({ name, setup }: { name: string; setup: Setup }): boolean {
  return isCredentialHeader(name) && !isSetterRunning(setup);
}

function isOffline(tab: TabRecord): boolean {
  const conditions = setupsOf(tab).flatMap(({ commands }) => commands.filter(({ method }) => method === OFFLINE));
  return (conditions.at(-1)?.params as { offline?: boolean } | undefined)?.offline === true;
}

/** Has Chrome pause the requests of a session that the keeper must decide on, and no others. */
function pausingFor({ tab, isServiceWorker }: SharedSession): Command {
  const pausesAll = mocksOf(tab).length > 0 || (isServiceWorker ? isOffline(tab) : extraHeaders(tab).some(isGuarded));
  if (pausesAll) return command("Fetch.enable");
  return tab.temporary?.render === false ? PAUSE_MEDIA : command("Fetch.disable");
}

export class Interception {
  readonly #connection: Connection;
  readonly #sessions: ReadonlyMap<string, SharedSession>;

  constructor(connection: Connection, sessions: ReadonlyMap<string, SharedSession>) {
    this.#connection = connection;
    this.#sessions = sessions;
  }

  /** What to send to a session for one command of a setup. */
  adapt(shared: SharedSession, given: Command): Command {
    const { tab, id, isServiceWorker } = shared;
    // Other spaces may use the same worker, so it cannot go offline as a whole.
    if (isServiceWorker && given.method === OFFLINE) return pausingFor(shared);
    if (given.method !== HEADERS) return given;
    const { guarded = [], plain = [] } = Object.groupBy(extraHeaders(tab), (each) =>
      isGuarded(each) ? "guarded" : "plain",
    );
    for (const { setup } of guarded) if (!setup.authorizedHosts) addHost(setup, hostOf(tab.url));
    this.#connection.request(pausingFor(shared), id, ignore);
    return command(HEADERS, { headers: Object.fromEntries(plain.map(({ name, value }) => [name, value])) });
  }

  /** A response from the cache would pass the mocks by. */
  commandsForMocks(shared: SharedSession): Command[] {
    const cacheDisabled = mocksOf(shared.tab).length > 0;
    return [pausingFor(shared), command("Network.setCacheDisabled", { cacheDisabled })];
  }

  /** From here on, the client's credentials go only to the hosts that it has used, and those that its tabs show. */
  onClientClosed(client: Client): void {
    for (const shared of this.#sessions.values()) {
      const ended = shared.isWorker ? [] : setupsOf(shared.tab).filter((setup) => isSetBy(setup, client));
      for (const setup of ended) addHost(setup, hostOf(shared.tab.url));
      if (ended.some(({ key }) => key === "headers"))
        this.#connection.request(this.adapt(shared, command(HEADERS)), shared.id, ignore);
    }
  }

  /** A service worker that other spaces use too fetches for a tab only what that tab has asked for. */
  isForTab({ tab, targetId, isServiceWorker }: SharedSession, url: string): boolean {
    const isShared =
      isServiceWorker &&
      [...this.#sessions.values()].some((other) => other.targetId === targetId && other.tab.space !== tab.space);
    return !isShared || [...(tab.live?.model.inFlight.values() ?? [])].some((request) => url.startsWith(request.url));
  }

  handle(shared: SharedSession, { method, params }: CdpEvent): void {
    const { tab, id: sessionId } = shared;
    if (tab.isHidden) return;
    if (method === "Page.frameNavigated" && /^https?:/.test(params.frame.url))
      noteInitScript(tab.space, setupsOf(tab), hostOf(params.frame.url));
    if (method === "Network.requestWillBeSent")
      for (const setup of setupsOf(tab))
        if (credentialsOf(setup).length > 0) admitHost(setup, hostOf(params.request.url));
    if (method !== "Fetch.requestPaused") return;
    const { url, headers } = params.request;
    const { requestId, resourceType, frameId } = params;
    const isForTab = this.isForTab(shared, url);
    const fail = (errorReason: Protocol.Network.ErrorReason): void =>
      this.#connection.post("Fetch.failRequest", { requestId, errorReason }, sessionId);
    const pass = (changed?: Protocol.Fetch.HeaderEntry[]): void =>
      this.#connection.post("Fetch.continueRequest", { requestId, headers: changed }, sessionId);
    if (isForTab && answerFromMock(this.#connection, shared, params)) return;
    if (shared.isServiceWorker) return isForTab && isOffline(tab) ? fail("InternetDisconnected") : pass();
    if (tab.temporary?.render === false && MEDIA_TYPES.includes(resourceType)) return fail("Aborted");
    const host = hostOf(url);
    const { sent = [], withheld = [] } = Object.groupBy(extraHeaders(tab).filter(isGuarded), ({ setup }) =>
      admitHost(setup, host) ? "sent" : "withheld",
    );
    if (resourceType === "Document" && frameId === tab.targetId)
      for (const { setup } of withheld) noteWithheld(tab.space, setup, host);
    if (sent.length === 0) return pass();
    const others = Object.entries(headers).filter(([name]) => !sent.some((each) => each.name === name.toLowerCase()));
    pass([...others.map(([name, value]) => ({ name, value })), ...sent.map(({ name, value }) => ({ name, value }))]);
  }
}

function requestedUrl({ method, params }: CdpEvent): string {
  if (method === "Network.requestWillBeSent") return params.request.url;
  return method === "Network.webSocketCreated" || method === "Network.webTransportCreated" ? params.url : "";
}

/** Names a host that the allow-list has kept a page from, once for each space. */
export function noteBlockedHost(space: Space, allowed: string[], event: CdpEvent): void {
  const text = describeBlocked(allowed, requestedUrl(event));
  if (!text || space.blockedHosts.has(text) || space.blockedHosts.size >= LIMITS.hosts) return;
  space.blockedHosts.add(text);
  space.note(text);
}
