// Keeps typed secrets out of recordings. A frame cannot wait for the keeper as a screenshot does, so the page covers them itself.
import coverSource from "inline:injected/secret-echoes.ts";
import type { Connection } from "../../cdp/connection.ts";
import { ignoreContextLost } from "../../cdp/errors.ts";
import { ignore } from "../../core/errors.ts";
import { ISOLATED_WORLD } from "../../protocol/messages.ts";
import type { Client } from "../client.ts";
import type { TabRecord } from "../tabs/tab-record.ts";

export class RecordingMask {
  /** A document is given only what has been typed into one of its own origin. */
  readonly #typedByOrigin = new Map<string, Set<string>>();
  readonly #recorded = new Map<TabRecord, { clients: Set<Client>; identifier?: string }>();

  async onTyping(connection: Connection, origin: string, text: string): Promise<void> {
    this.#typedByOrigin.getOrInsert(origin, new Set<string>()).add(text);
    await Promise.all(this.#recorded.keys().map((tab) => this.#update(connection, tab).catch(ignoreContextLost)));
  }

  async onRecording(connection: Connection, client: Client, tab: TabRecord): Promise<void> {
    this.#recorded.getOrInsertComputed(tab, () => ({ clients: new Set<Client>() })).clients.add(client);
    if (this.#typedByOrigin.size > 0) await this.#update(connection, tab);
  }

  /** Chrome draws on for a moment after it is told to stop, so the cover lasts as long as the script. */
  onClientClosed(connection: Connection, client: Client): void {
    for (const [tab, { clients }] of this.#recorded) {
      if (!clients.delete(client) || clients.size > 0) continue;
      if (this.#typedByOrigin.size > 0) this.#update(connection, tab).catch(ignore);
      this.#recorded.delete(tab);
    }
  }

  async #update(connection: Connection, tab: TabRecord): Promise<void> {
    const recording = this.#recorded.get(tab)!;
    const { sessionId } = tab.live ?? {};
    if (!sessionId) return;
    const { clients, identifier: earlier } = recording;
    // A script may have changed the built-ins of our world, but neither `location` nor an operator.
    const source = [...this.#typedByOrigin]
      .map(([origin, texts]) => {
        const secrets = JSON.stringify(clients.size > 0 ? [...texts] : []);
        return `if(location.origin===${JSON.stringify(origin)})${coverSource}.cover(${secrets});`;
      })
      .join("");
    const script = { source, worldName: ISOLATED_WORLD, runImmediately: true };
    const { identifier } = await connection.send("Page.addScriptToEvaluateOnNewDocument", script, sessionId);
    recording.identifier = identifier;
    for (const each of [earlier, clients.size === 0 && identifier])
      if (each) connection.post("Page.removeScriptToEvaluateOnNewDocument", { identifier: each }, sessionId);
  }
}
