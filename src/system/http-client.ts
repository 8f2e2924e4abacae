// The one way in which our own requests leave this process: as the browser's do, by its proxy and with its roots.
import { PROXY_VARIABLES } from "../core/addresses.ts";
import type { NetworkSettings } from "../core/host.ts";
import { withVariables } from "./os.ts";
import { proxyFor } from "./proxy-rules.ts";

/** Servers commonly close an idle connection after 5 s, and a request that is sent just then would be lost. */
const IDLE_CONNECTION_MS = 3000;
const MOST_CLIENTS = 16;

const clients = new Map<string, Deno.HttpClient>();

/** Requests that share a client share its connections, and save a TLS handshake each. Use it before the next await. */
export function sharedHttpClient(caCerts: string[] | undefined, proxyUrl?: string): Deno.HttpClient {
  const key = JSON.stringify([proxyUrl, caCerts]);
  if (!clients.has(key) && clients.size >= MOST_CLIENTS) {
    // Their running requests go on.
    for (const client of clients.values()) client.close();
    clients.clear();
  }
  return clients.getOrInsertComputed(key, () => {
    // Deno would also take a proxy from these.
    using _variables = withVariables(Object.fromEntries(PROXY_VARIABLES.map((name) => [name, undefined])));
    // As in Chrome, a SOCKS proxy looks the names up.
    const proxy = proxyUrl ? { url: proxyUrl.replace(/^socks5:/, "socks5h:") } : undefined;
    return Deno.createHttpClient({ allowHost: true, caCerts, proxy, poolIdleTimeout: IDLE_CONNECTION_MS });
  });
}

/** Follows no redirect, since the next address may have to go another way. */
export function fetchOnce({ proxy, caCerts }: NetworkSettings, given: string, init: RequestInit): Promise<Response> {
  const url = new URL(given);
  const headers = new Headers(init.headers);
  const server = proxyFor(proxy, url);
  const { protocol, username, password } = URL.parse(server ?? "") ?? {};
  if (protocol === "socks4:") throw new Error("only the browser can use a SOCKS4 proxy; requests need SOCKS5 or HTTP");
  // Deno sends an HTTPS proxy its password only for a tunnel.
  if (protocol === "https:" && username && url.protocol === "http:") {
    const login = new TextEncoder().encode(decodeURIComponent(`${username}:${password}`));
    headers.set("proxy-authorization", `Basic ${login.toBase64()}`);
  }
  // Chrome resolves *.localhost to loopback by itself, and the system's resolver may not.
  if (!server && /\.localhost\.?$/.test(url.hostname) && url.protocol === "http:") {
    headers.set("host", url.host);
    url.hostname = "localhost";
  }
  return fetch(url, { ...init, headers, redirect: "manual", client: sharedHttpClient(caCerts, server) } as RequestInit);
}
