// What the readers of whole pages have in common.
import { ignoreContextLost } from "../cdp/errors.ts";
import { settlesWithin } from "../core/duration.ts";
import type { Progress } from "../core/progress.ts";
import { maskSecrets } from "../core/secrets.ts";
import { truncate } from "../core/text.ts";
import type { Answers } from "../injected/on-demand/names/name-lookup.ts";
import type { World } from "../tab/world.ts";
import { readAxNodes } from "./accessibility-tree.ts";

const DEFAULT_MAX_CHARS = 20_000;
const FRAME_PATIENCE_MS = 3000;

/** Fetches the accessibility nodes of the elements whose role or name the markup did not settle. */
export async function answer(world: World, questions: number[], backendNodeIds: number[]): Promise<Answers> {
  const facts = await readAxNodes(world, backendNodeIds.slice(0, questions.length));
  return questions.map((id, index) => [id, facts[index]!]);
}

/** Reads with names as `getByRole` sees them. It reads twice if the first pass needed accessibility nodes. */
export async function readNamed<T extends { questions: number[] }>(
  world: World,
  read: (answers?: Answers) => Promise<{ reply: T; backendNodeIds: number[] }>,
): Promise<T> {
  const { reply, backendNodeIds } = await read();
  if (reply.questions.length === 0) return reply;
  return (await read(await answer(world, reply.questions, backendNodeIds))).reply;
}

/** The refs of some elements of one document. Those that have none get one. */
export async function refsOf(world: World, ids: number[]): Promise<number[]> {
  if (ids.length === 0) return [];
  const { tab } = world.frame;
  const request = tab.connection.send("Ego.reserveRefs", { tabId: tab.id, count: ids.length });
  const { first } = await world.progress.race(request);
  // The refs of a document that has just gone are stale, like any others of it.
  const refs = await world.call("snapshot.assignRefs", ids, first).catch(ignoreContextLost);
  return refs ?? ids.map((_, index) => first + index);
}

/** Reads the document in an iframe. Undefined if it is stuck or goes away, which must not cost the rest of the page. */
export async function readFrame<T>(
  world: World,
  id: number,
  read: (inner: World) => Promise<T>,
): Promise<T | undefined> {
  const attempt = async (): Promise<T | undefined> => {
    const frame = await world.element(id).contentFrame();
    if (!frame || frame.isDetached) return undefined;
    const ready = frame.world(world.progress).then(async (inner) => {
      if (inner.context.sessionId !== world.context.sessionId) await frame.tab.ping(inner.context.sessionId);
      return inner;
    });
    return (await settlesWithin(ready, FRAME_PATIENCE_MS)) ? await read(await ready) : undefined;
  };
  return await attempt().catch((error) => ignoreContextLost(error) ?? attempt().catch(ignoreContextLost));
}

export function checkMaxChars({ title }: Progress, maxChars = DEFAULT_MAX_CHARS): number {
  if (!(maxChars >= 1)) throw new TypeError(`${title}: maxChars must be 1 or more, or Infinity for no limit`);
  return Math.floor(maxChars);
}

/** A URL without its password, or without its content if it is one of `data:`. */
export function shownUrl(url: string): string {
  return url.startsWith("data:") ? truncate(url, 40) : maskSecrets(url);
}
