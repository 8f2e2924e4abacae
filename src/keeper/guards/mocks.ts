// Answers requests from the mocks that last between calls, and keeps count for the note that names them.
import type { Connection } from "../../cdp/connection.ts";
import { messageOf } from "../../core/errors.ts";
import { truncate } from "../../core/text.ts";
import type { Setup } from "../../protocol/messages.ts";
import { allowingOrigin, answerToPreflight, MOCK_KEY } from "../../protocol/mocks.ts";
import { isFavicon } from "../../protocol/tab-model.ts";
import type { Protocol } from "../../protocol/types.ts";
import type { Client } from "../client.ts";
import type { Space } from "../space.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import { matchesUrl } from "./url-patterns.ts";

/** How often each mock has answered since a script was last told. */
const answered = new WeakMap<Space, Map<string, number>>();

/** The latest first, and the tab's before the space's. */
export function mocksOf(tab: TabRecord): Setup[] {
  return [...tab.space.setups.values(), ...tab.setups.values()].filter(({ mock }) => mock).reverse();
}

function nameOf(tab: TabRecord, setup: Setup): string {
  const owner = tab.setups.get(setup.key) === setup ? "page" : "context";
  return `${owner}.route(${truncate(setup.key.slice(MOCK_KEY.length), 100)})`;
}

/** Says whether a mock took the request. A person who holds the space gets the real site. */
export function answerFromMock(
  connection: Connection,
  { tab, id: sessionId }: { tab: TabRecord; id: string },
  { requestId, request }: Protocol.Fetch.RequestPausedEvent,
): boolean {
  if (tab.space.isHeld || isFavicon(request.url)) return false;
  for (const setup of mocksOf(tab)) {
    try {
      const { url, answer } = setup.mock!;
      if (!matchesUrl(url, request.url)) continue;
      const preflight = answerToPreflight(request);
      const given = preflight ?? answer;
      const fail = (errorReason: Protocol.Network.ErrorReason): void =>
        connection.post("Fetch.failRequest", { requestId, errorReason }, sessionId);
      if ("errorReason" in given) fail(given.errorReason);
      // Should Chrome refuse the answer, the request must not stay paused.
      else
        connection
          .send("Fetch.fulfillRequest", { ...allowingOrigin(given, request), requestId }, sessionId)
          .catch(() => fail("Failed"));
      const counts = answered.getOrInsert(tab.space, new Map<string, number>());
      if (!preflight) counts.set(nameOf(tab, setup), (counts.get(nameOf(tab, setup)) ?? 0) + 1);
      return true;
    } catch (error) {
      tab.space.note(`the mock ${nameOf(tab, setup)} is passed over: ${messageOf(error)}`);
    }
  }
  return false;
}

export function noteAnsweredMocks(client: Client): void {
  for (const space of client.followed) {
    const names = [...(answered.get(space) ?? [])].map(([name, count]) => (count > 1 ? `${name} ×${count}` : name));
    answered.delete(space);
    if (names.length > 0)
      client.note(`mocks answered in place of the server: ${names.join(", ")}; each lasts until unroute`);
  }
}
