import type { Connection } from "../../cdp/connection.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { Params, Result } from "../../protocol/types.ts";

const BROWSER_PATIENCE_MS = 1000;

/** By session. They last across calls, so that a busy page can be told from a stuck one. */
const unanswered = new Map<string, { since: number; answered: Promise<unknown> }>();

export async function pingPage(
  connection: Connection,
  { sessionId, patience }: Params<"Ego.pingPage">,
): Promise<Result<"Ego.pingPage">> {
  const { since, answered } = unanswered.getOrInsertComputed(sessionId, () => {
    const ping = connection.send("Runtime.evaluate", { expression: "0" }, sessionId);
    return { since: Date.now(), answered: ping.catch(ignore).then(() => unanswered.delete(sessionId)) };
  });
  if (await settlesWithin(answered, patience)) return {};
  const isBrowserSilent = !(await settlesWithin(connection.send("Browser.getVersion"), BROWSER_PATIENCE_MS));
  return { silentForMs: Date.now() - since, isBrowserSilent };
}
