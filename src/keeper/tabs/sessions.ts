import clockSource from "inline:injected/clock/index.ts";
import type { Connection } from "../../cdp/connection.ts";
import { ContextLostError, ignoreContextLost, SESSION_GONE } from "../../cdp/errors.ts";
import { ignore, messageOf } from "../../core/errors.ts";
import type { Setup } from "../../protocol/messages.ts";
import { MOCK_KEY } from "../../protocol/mocks.ts";
import { command, type Command } from "../../protocol/types.ts";
import type { Client } from "../client.ts";
import { recordSetter } from "../guards/credential-hosts.ts";
import { Interception } from "../guards/interception.ts";
import type { Space } from "../space.ts";
import { TabRecord } from "./tab-record.ts";

/** The keeper's session with a tab, or with one of its cross-process frames. All scripts send their commands on it. */
export interface SharedSession {
  id: string;
  targetId: string;
  tab: TabRecord;
  isTop: boolean;
  /** A worker gets no setups, unless it is a service worker and they are meant for it. */
  isWorker?: boolean;
  isServiceWorker?: boolean;
}

/** A session that ends with one client. If it `shadows` a shared session, the client sees its events as that one's. */
export interface OwnedSession {
  client: Client;
  targetId?: string;
  shadows?: string;
}

function appliesTo(
  { topOnly, forServiceWorkers }: Setup,
  { isTop, isWorker, isServiceWorker }: SharedSession,
): boolean {
  return isWorker ? Boolean(isServiceWorker && forServiceWorkers) : isTop || !topOnly;
}

/** All sessions, and the setups that they carry. */
export class Sessions {
  readonly shared = new Map<string, SharedSession>();
  readonly owned = new Map<string, OwnedSession>();
  /** Targets that we are attaching to by hand, whose `attachedToTarget` does not tell of a new target. */
  readonly attaching: string[] = [];
  readonly interception: Interception;
  readonly #connection: Connection;
  /** For each session, how to remove the init script of each setup. */
  readonly #initScripts = new Map<string, Map<string, () => Promise<void>>>();
  readonly #noted = new WeakSet<Setup>();

  constructor(connection: Connection) {
    this.#connection = connection;
    this.interception = new Interception(connection, this.shared);
  }

  of(scope: TabRecord | Space): SharedSession[] {
    return [...this.shared.values()].filter(({ tab }) => tab === scope || tab.space === scope);
  }

  async attach(targetId: string): Promise<string> {
    this.attaching.push(targetId);
    try {
      return (await this.#connection.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    } finally {
      this.attaching.splice(this.attaching.indexOf(targetId), 1);
    }
  }

  forget(sessionId: string): void {
    if (this.owned.has(sessionId))
      for (const remove of this.#initScripts.get(sessionId)?.values() ?? []) remove().catch(ignore);
    this.shared.delete(sessionId);
    this.owned.delete(sessionId);
    this.#initScripts.delete(sessionId);
    this.#connection.failSession(sessionId);
  }

  /** The client's own session beside a shared one, or beside the browser's. */
  privateSession(client: Client, shared?: SharedSession): Promise<string> {
    return client.privateSessions.getOrInsertComputed(shared?.id ?? "", () => this.#openPrivate(client, shared));
  }

  async #openPrivate(client: Client, shared?: SharedSession): Promise<string> {
    const sessionId = shared
      ? await this.attach(shared.targetId)
      : (await this.#connection.send("Target.attachToBrowserTarget")).sessionId;
    if (client.gone) {
      this.#connection.post("Target.detachFromTarget", { sessionId });
      throw new Error(SESSION_GONE.message);
    }
    this.owned.set(sessionId, { client, targetId: shared?.targetId, shadows: shared?.id });
    // The file chooser needs it.
    if (shared) this.#connection.post("Page.enable", {}, sessionId);
    return sessionId;
  }

  /** Records a setup and applies it to all that is open in its scope. */
  async register(client: Client, scope: TabRecord | Space, setup: Setup): Promise<void> {
    const setups = setup.private ? client.privateSetups.getOrInsert(scope, new Map<string, Setup>()) : scope.setups;
    recordSetter(setup, client);
    // What is set for a whole space replaces what its tabs had.
    if (setup.key === "viewport" && "tabs" in scope) for (const tab of scope.tabs) tab.setups.delete(setup.key);
    // One that is made again moves to the end, as the latest.
    setups.delete(setup.key);
    if (setup.commands.length > 0 || setup.value !== undefined) setups.set(setup.key, setup);
    const applying = this.of(scope).map(async (shared) => {
      if (!appliesTo(setup, shared)) return;
      const sessionId = setup.private ? await this.privateSession(client, shared) : shared.id;
      await this.#apply(shared, sessionId, scope, setup).catch(setup.isPerProcess ? ignore : ignoreContextLost);
    });
    try {
      await Promise.all(applying);
    } catch (error) {
      setups.delete(setup.key);
      throw error;
    }
  }

  /** Sends every setup to a new target. A paused target may not answer, so this resolves once they are sent. */
  async prepare(shared: SharedSession): Promise<void> {
    const send = (sessionId: string, scope: TabRecord | Space, setups: Iterable<Setup>): void => {
      for (const setup of setups) {
        if (!appliesTo(setup, shared)) continue;
        this.#apply(shared, sessionId, scope, setup).catch((error) => this.#noteFailure(shared, [setup], error));
      }
    };
    for (const scope of [shared.tab.space, shared.tab]) {
      for (const client of shared.tab.space.followers) {
        const setups = client.privateSetups.get(scope);
        if (!setups) continue;
        const sessionId = await this.privateSession(client, shared).catch((error) => {
          if (!client.gone) this.#noteFailure(shared, setups.values(), error);
        });
        if (sessionId) send(sessionId, scope, setups.values());
      }
    }
    for (const scope of [shared.tab.space, shared.tab]) send(shared.id, scope, scope.setups.values());
  }

  /** Tells once of each setup that a new target did not get, unless that target is gone. */
  #noteFailure({ id, tab }: SharedSession, setups: Iterable<Setup>, error: unknown): void {
    if (error instanceof ContextLostError || this.#connection.isClosed || !this.shared.has(id)) return;
    for (const setup of setups) {
      if (setup.isPerProcess || this.#noted.has(setup)) continue;
      this.#noted.add(setup);
      // An init script's key goes on with its source.
      const [name] = setup.key.split(" ");
      tab.space.note(`the setting "${name}" did not reach a new page or frame in tab ${tab.id}: ${messageOf(error)}`);
    }
  }

  /** The clock and the mocks are stored as data alone, which any later build can read. */
  #commandsOf(shared: SharedSession, { key, value, commands }: Setup): Command[] {
    if (key.startsWith(MOCK_KEY)) return this.interception.commandsForMocks(shared);
    if (key !== "clock" || !value) return commands.map((each) => this.interception.adapt(shared, each));
    const source = `${clockSource}.install(${JSON.stringify(value)})`;
    return [command("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true })];
  }

  async #apply(shared: SharedSession, sessionId: string, scope: TabRecord | Space, setup: Setup): Promise<void> {
    const key = `${scope instanceof TabRecord ? "tab" : "space"} ${setup.key}`;
    const scripts = this.#initScripts.getOrInsertComputed(sessionId, () => new Map<string, () => Promise<void>>());
    const replaced = scripts.get(key);
    scripts.delete(key);
    const replies = this.#commandsOf(shared, setup).map((each) => {
      if (each.method !== "Page.addScriptToEvaluateOnNewDocument") return this.#connection.sendCommand(each, sessionId);
      // Chrome runs them session by session, so all go on the shared one, where they keep their order.
      const reply = this.#connection.sendCommand(each, shared.id) as Promise<{ identifier: string }>;
      scripts.set(
        key,
        async () => await this.#connection.send("Page.removeScriptToEvaluateOnNewDocument", await reply, shared.id),
      );
      return reply;
    });
    await Promise.all([...replies, replaced?.()]);
  }
}
