import type { Readable } from "node:stream";
import { LIMITS } from "../../core/limits.ts";
import { checkValue } from "../../core/options.ts";
import { quote } from "../../core/text.ts";
import type { DownloadState } from "../../protocol/messages.ts";
import { startCall } from "../../session/instrumentation.ts";
import type { TabSet } from "../../session/tab-set.ts";
import type { Tab } from "../../tab/tab.ts";
import { create } from "../factory.ts";
import type { Page } from "./page.ts";

const CHUNK_BYTES = 1 << 20;

/** What `saveAs` has written, which may be in the downloads folder too. */
const savedPaths = new Set<string>();

type DownloadOutcome = NonNullable<DownloadState["outcome"]>;

/** A file that the page downloads. Unless it is saved elsewhere, it is kept in the downloads folder, under a safe form of its name. */
export class Download {
  static readonly #known = new WeakMap<DownloadState, Download>();
  readonly #tabs: TabSet;
  readonly #tab: Tab;
  readonly #state: DownloadState;
  readonly #outcome: Promise<DownloadOutcome>;
  #savedPath: string | undefined;

  private constructor(tabs: TabSet, tab: Tab, state: DownloadState) {
    this.#tabs = tabs;
    this.#tab = tab;
    this.#state = state;
    tabs.session.downloadNotes.set(state.guid, undefined);
    this.#outcome = new Promise((resolve) => {
      const listening = tab.connection.events.listen(({ method, params }) => {
        if (method !== "Ego.download" || params.guid !== state.guid || !params.outcome) return;
        listening[Symbol.dispose]();
        resolve(params.outcome);
      });
    });
  }

  /** @internal */
  static of(tabs: TabSet, tab: Tab, state: DownloadState): Download {
    return Download.#known.getOrInsertComputed(state, () => new Download(tabs, tab, state));
  }

  /** Where it comes from. */
  url(): string {
    return this.#state.url;
  }

  /** The name that the site gives it. */
  suggestedFilename(): string {
    return this.#state.suggestedFilename;
  }

  /** The page that started it. */
  page(): Page {
    return create.page(this.#tabs);
  }

  /** Waits for it to finish, and gives the file's path. */
  async path(): Promise<string> {
    const path = await this.#finished("path");
    return this.#savedPath ?? path;
  }

  /**
   * Waits for it to finish, and saves the file. The one in the downloads folder is removed when the script ends.
   * @example
   * const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export").click()]);
   * await download.saveAs("export.csv");
   */
  async saveAs(path: string): Promise<void> {
    checkValue("download.saveAs: the path", path, "string");
    const { host, downloadNotes, endings } = this.#tabs.session;
    const original = await this.#finished("saveAs");
    const saved = await host.copyFile(original, path);
    if (!this.#savedPath)
      endings.add(async () => {
        if (!savedPaths.has(original)) await host.removeFile(original);
      });
    this.#savedPath = saved;
    savedPaths.add(saved);
    downloadNotes.delete(this.#state.guid);
    host.note(`download ${quote(this.#state.suggestedFilename)} was saved to ${saved}`);
  }

  /** Waits for it to end, and gives why it failed, or null. */
  async failure(): Promise<string | null> {
    const outcome = await this.#ended("failure");
    return "failure" in outcome ? outcome.failure : null;
  }

  /** Waits for it to finish, and reads the file. */
  async createReadStream(): Promise<Readable> {
    const { host } = this.#tabs.session;
    const path = await this.#finished("createReadStream");
    async function* chunks(): AsyncGenerator<Buffer> {
      for (
        let offset = 0, bytes;
        (bytes = await host.readFile(path, { offset, length: CHUNK_BYTES })).length > 0;
        offset += bytes.length
      )
        yield Buffer.from(bytes);
    }
    return (await import("node:stream")).Readable.from(chunks(), { objectMode: false });
  }

  /** Stops it, unless it has finished. */
  async cancel(): Promise<void> {
    await startCall("download.cancel").progress.race(
      this.#tab.connection.send("Ego.cancelDownload", { guid: this.#state.guid }),
    );
  }

  /** Waits for it to finish, and removes the file. */
  async delete(): Promise<void> {
    const outcome = await this.#ended("delete");
    const { host, downloadNotes } = this.#tabs.session;
    if ("path" in outcome) await host.removeFile(outcome.path);
    downloadNotes.delete(this.#state.guid);
  }

  toJSON(): object {
    return { suggestedFilename: this.suggestedFilename(), url: this.url() };
  }

  #ended(method: string): Promise<DownloadOutcome> {
    return startCall(`download.${method}`, { timeout: LIMITS.downloadMs }).progress.race(this.#outcome);
  }

  async #finished(method: string): Promise<string> {
    const outcome = await this.#ended(method);
    if ("failure" in outcome) throw new Error(`download.${method}: the download failed: ${outcome.failure}`);
    return outcome.path;
  }
}
