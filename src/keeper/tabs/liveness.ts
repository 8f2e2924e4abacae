import type { Connection } from "../../cdp/connection.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { Params, Result } from "../../protocol/types.ts";

const BROWSER_PATIENCE_MS = 1000;

/** Knows for how long each page has not answered, across calls, so that a busy page can be told from a stuck one. */
export class Liveness {
  readonly #connection: Connection;
  readonly #pings = new Map<string, { since: number; answered: Promise<unknown> }>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async pingPage({ sessionId, patience }: Params<"Ego.pingPage">): Promise<Result<"Ego.pingPage">> {
    const { since, answered } = this.#pings.getOrInsertComputed(sessionId, () => ({
      since: Date.now(),
      answered: this.#connection
        .send("Runtime.evaluate", { expression: "0" }, sessionId)
        .catch(ignore)
        .then(() => this.#pings.delete(sessionId)),
    }));
    if (await settlesWithin(answered, patience)) return {};
    const isBrowserSilent = !(await settlesWithin(this.#connection.send("Browser.getVersion"), BROWSER_PATIENCE_MS));
    return { silentForMs: Date.now() - since, isBrowserSilent };
  }
}
