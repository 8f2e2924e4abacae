import { ContextLostError, ignoreContextLost } from "../cdp/errors.ts";
import type { Progress } from "../core/progress.ts";
import { rememberSecret } from "../core/secrets.ts";
import type { ClipboardContent } from "../core/shared/page-hooks.ts";
import type { Params } from "../protocol/types.ts";
import type { TabFrame } from "../tab/frame.ts";
import { watchNavigations } from "../tab/navigation.ts";
import { DialogOpenError, type Tab, TabGoneError } from "../tab/tab.ts";
import { listenToSignals } from "../tab/world.ts";
import { Devices, InputBatch } from "./devices.ts";

export interface InputOptions<T> {
  /** Does not wait for a navigation that the input starts. */
  noWaitAfter?: boolean;
  /** A call into the page after the input. Any round trip lets a navigation request arrive, so this one serves. */
  after?: () => Promise<T>;
  /** Resolves when the page reports that it has handled the input, which saves waiting for Chrome and for `after`. */
  confirmed?: Promise<T>;
}

/**
 * Sends input, and waits for a navigation that it starts. Input that raises a dialog or closes its tab has done
 * its work, and gives undefined, as does input after which the document is gone.
 */
export async function sendInput<T>(
  progress: Progress,
  frame: TabFrame,
  send: (devices: Devices, batch: InputBatch) => Promise<void> | void,
  { noWaitAfter, after, confirmed }: InputOptions<T> = {},
): Promise<T | undefined> {
  const { tab } = frame;
  const batch = new InputBatch(progress);
  using navigations = watchNavigations(progress, frame);
  using _listening = listenToSignals(tab, ({ invalidField }) => {
    if (invalidField) tab.note(`${progress.title}: the browser did not submit the form. ${invalidField}`);
  });
  tab.evidence.onInput();
  await send(Devices.of(tab), batch);
  progress.status = "was sent, but the page did not finish handling it";
  try {
    let isConfirmed = false;
    const orConfirmed = <V>(work: Promise<V>): Promise<V | T> => (confirmed ? Promise.race([confirmed, work]) : work);
    void confirmed?.then(() => (isConfirmed = true));
    await orConfirmed(batch.handled().catch(ignoreContextLost));
    const ask = after ?? (() => progress.race(tab.ping(frame.state.sessionId)).then(() => undefined));
    const result = isConfirmed ? confirmed : orConfirmed(ask().catch(ignoreContextLost));
    // Once a navigation has begun, the page answers only when that is over.
    await progress.race(Promise.race([result, navigations.started]));
    if (navigations.isPending() && noWaitAfter) return undefined;
    await navigations.finished();
    return await result;
  } catch (error) {
    if (error instanceof DialogOpenError || error instanceof TabGoneError || error instanceof ContextLostError)
      return undefined;
    throw error;
  }
}

/** Whatever has the focus may be in any frame. */
async function isFocusIn(
  progress: Progress,
  tab: Tab,
  test: "isFocusSecret" | "isFocusInCodeEditor",
): Promise<boolean> {
  const frames = tab.dialog ? [] : tab.frames().filter(({ state }) => state.isolated);
  const asking = frames.map((frame) => frame.call(progress, test).catch(() => false));
  return (await Promise.all(asking)).includes(true);
}

/** For text that goes to whatever has the focus. */
export async function rememberIfSecret(progress: Progress, tab: Tab, text: string): Promise<void> {
  if (!progress.element && (await isFocusIn(progress, tab, "isFocusSecret"))) rememberSecret(text);
}

/** A code editor takes inserted lines for typing, and indents them. Pasted, they stay as they are. */
export async function insertText(progress: Progress, tab: Tab, text: string): Promise<void> {
  const isCode = text.includes("\n") && (await isFocusIn(progress, tab, "isFocusInCodeEditor"));
  if (isCode && (await paste(progress, tab.mainFrame, { text }))) return;
  await sendInput(progress, tab.mainFrame, (devices, batch) => devices.insertText(batch, text));
}

/** Types text key by key. A dialog before the last key is an error, since the rest was not typed. */
export async function typeText<T>(
  progress: Progress,
  frame: TabFrame,
  text: string,
  { delay, after }: { delay?: number; after?: () => Promise<T> } = {},
): Promise<T | undefined> {
  await rememberIfSecret(progress, frame.tab, text);
  const send = async (devices: Devices, batch: InputBatch): Promise<void> => {
    for (const character of text.replaceAll("\r\n", "\n")) {
      await batch.handled();
      await devices.typeCharacter(batch, character, delay);
    }
  };
  return await sendInput(progress, frame, send, { after });
}

/** Pastes through the real clipboard, which the keeper owns. Says whether the page got the event. */
export async function paste(progress: Progress, frame: TabFrame, content: ClipboardContent): Promise<boolean> {
  const { connection, id: tabId } = frame.tab;
  let hasArrived = true;
  await sendInput(progress, frame, (_, batch) =>
    batch.add(connection.send("Ego.paste", { tabId, content }).then((reply) => ({ hasArrived } = reply))),
  );
  return hasArrived;
}

export async function enterSecret(
  progress: Progress,
  frame: TabFrame,
  request: Omit<Params<"Ego.enterSecret">, "tabId">,
): Promise<undefined> {
  const { connection, id: tabId } = frame.tab;
  const entering = (): Promise<void> =>
    connection.send("Ego.enterSecret", { ...request, tabId }).catch((error: Error) => {
      error.message = `${progress.title}: ${error.message}`;
      throw error;
    });
  return void (await sendInput(progress, frame, (_, batch) => batch.add(entering())));
}
