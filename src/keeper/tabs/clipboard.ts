import type { Connection } from "../../cdp/connection.ts";
import type { Browser } from "../../chrome/browser.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { ClipboardContent } from "../../core/shared/page-hooks.ts";
import type { PageSignal } from "../../core/shared/page-signal.ts";
import { Signal } from "../../core/signal.ts";
import type { Command, Protocol } from "../../protocol/types.ts";
import type { GrantedPermissions } from "../guards/permissions.ts";
import type { Space } from "../space.ts";
import { callInFrame } from "./injected-calls.ts";
import type { SharedSession } from "./sessions.ts";
import type { TabRecord } from "./tab-record.ts";

/** An isolated space, or undefined for all the others together. */
type Owner = Space | undefined;

const LONGEST_CONTENT = 1 << 20;
/** The clipboard holds what was put there for one paste. */
const LENT = Symbol("lent");
const PASTE_PATIENCE_MS = 500;
/** One page that is busy or shows a dialog keeps the others from the clipboard no longer than this. */
const STALL_MS = 5000;

const ownerOf = ({ space }: TabRecord): Owner => (space.isolated ? space : undefined);

function isPaste({ method, params }: Command): boolean {
  if (method !== "Input.dispatchKeyEvent") return false;
  const { type, key = "", modifiers, commands } = params as Protocol.Input.DispatchKeyEventRequest;
  return (
    type !== "keyUp" &&
    (Boolean(commands?.length) || key === "Paste" || (Boolean(modifiers) && /^(v|insert)$/i.test(key)))
  );
}

/** The browser has one clipboard. Before a tab can read it, it is given back what that tab's space, or the profile, last copied. */
export class SharedClipboard {
  readonly #connection: Connection;
  readonly #isMac: boolean;
  readonly #permissions: GrantedPermissions;
  readonly #contents = new Map<Owner, ClipboardContent>();
  /** Those whose content the real clipboard may hold. A page can claim a copy that it did not make, so none is taken out. */
  #writers = new Set<Owner | typeof LENT>([undefined]);
  readonly #pasted = new Signal<TabRecord>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ connection, isMac }: Browser, permissions: GrantedPermissions) {
    this.#isMac = isMac;
    this.#connection = connection;
    this.#permissions = permissions;
  }

  handle({ tab }: SharedSession, { copied, pasted }: PageSignal): void {
    if (pasted) this.#pasted.emit(tab);
    if (!copied) return;
    this.#writers.add(ownerOf(tab));
    this.#contents.set(
      ownerOf(tab),
      copied.text.length + (copied.html?.length ?? 0) > LONGEST_CONTENT ? { text: "" } : copied,
    );
  }

  /** Whether the command could let the tab read what another owner copied. */
  wouldLeak(tab: TabRecord, given: Command): boolean {
    if (this.#writers.size === 1 && this.#writers.has(ownerOf(tab))) return false;
    const mayRunPageCode = /^(Input\.|Runtime\.(evaluate|callFunctionOn))/.test(given.method);
    return (
      isPaste(given) || (mayRunPageCode && this.#permissions.has(tab.space.browserContextId, "clipboardReadWrite"))
    );
  }

  /** Puts back what the tab's owner last copied, and keeps it there while `use` runs. */
  withOwnContent(tab: TabRecord, use: () => Promise<unknown>): Promise<void> {
    return this.#inTurn(async () => {
      await this.#restore(tab);
      await settlesWithin(use(), PASTE_PATIENCE_MS);
    });
  }

  /** Pastes into whatever has the focus, and says whether the page got the event. What was copied before is not lost. */
  paste(tab: TabRecord, content: ClipboardContent, isPersonsClipboard: boolean): Promise<boolean> {
    const press = (key: Partial<Protocol.Input.DispatchKeyEventRequest>): Promise<unknown> =>
      Promise.all(
        [{ type: "rawKeyDown" as const, commands: ["paste"] }, { type: "keyUp" as const }].map((event) =>
          this.#connection.send("Input.dispatchKeyEvent", { ...key, ...event }, tab.live?.sessionId),
        ),
      );
    return this.#inTurn(async () => {
      if (isPersonsClipboard && !tab.space.isolated && !this.#writers.has(LENT) && this.#writers.size === 1) {
        const frames = [...(tab.live?.model.frames.values() ?? [])];
        const asking = frames.map((frame) => callInFrame(this.#connection, frame, "reportNextPaste()"));
        await settlesWithin(Promise.allSettled(asking), PASTE_PATIENCE_MS);
        await settlesWithin(press({}), PASTE_PATIENCE_MS);
      }
      this.#writers = new Set([LENT]);
      await this.#write(tab, content);
      const { promise: arrival, resolve } = Promise.withResolvers<void>();
      using _listening = this.#pasted.listen((each) => each === tab && resolve());
      const modifiers = this.#isMac ? 4 : 2;
      await settlesWithin(press({ key: "v", code: "KeyV", windowsVirtualKeyCode: 86, modifiers }), STALL_MS);
      const hasArrived = await settlesWithin(arrival, PASTE_PATIENCE_MS);
      if (isPersonsClipboard) await this.#restore(tab).catch(ignore);
      return hasArrived;
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(ignore);
    return result;
  }

  async #restore(tab: TabRecord): Promise<void> {
    await this.#write(tab, this.#contents.get(ownerOf(tab)) ?? { text: "" });
    this.#writers = new Set([ownerOf(tab)]);
  }

  async #write(tab: TabRecord, content: ClipboardContent): Promise<void> {
    const writing = callInFrame(
      this.#connection,
      tab.live?.model.mainFrame,
      `writeClipboard(${JSON.stringify(content)})`,
    );
    if (!(await settlesWithin(writing, STALL_MS)) || (await writing) !== true)
      throw new Error("The clipboard could not be written in this page");
  }

  forget(space: Space): void {
    this.#contents.delete(space);
  }
}
