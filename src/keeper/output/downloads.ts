import type { Browser } from "../../chrome/browser.ts";
import { holdsWithin } from "../../core/duration.ts";
import { ignore, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { Signal } from "../../core/signal.ts";
import { quote, truncate } from "../../core/text.ts";
import type { DownloadState } from "../../protocol/messages.ts";
import type { CdpEvent } from "../../protocol/types.ts";
import { pathExists, removeIfPresent } from "../../system/os.ts";
import { recordOwnFile } from "../../system/own-files.ts";
import type { KeeperOptions } from "../keeper.ts";
import type { Spaces } from "../spaces.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import type { Targets } from "../tabs/targets.ts";
import { type PrintedPage, printPage } from "./printing.ts";

const CANCEL_PATIENCE_MS = 1000;

/** A page suggests the name, so it is made into one plain file name. */
function safeFileName(suggested: string): { stem: string; extension: string } {
  const name = suggested.replace(/[\p{C}/\\:]/gu, "_").replace(/^[.\s-]+|[.\s]+$/g, "") || "download";
  const [, stem = name, extension = ""] = /^(.+?)((?:\.tar)?\.\w{1,10})$/s.exec(name) ?? [];
  return { stem: [...stem].slice(0, 55).join(""), extension };
}

function refusesDownloads({ space }: TabRecord): boolean {
  return (space.setups.get("context")?.value as { acceptDownloads?: boolean } | undefined)?.acceptDownloads === false;
}

/** Follows each download to its end, and gives the file a readable name. */
export class Downloads {
  readonly #browser: Browser;
  readonly #spaces: Spaces;
  readonly #targets: Targets;
  readonly #folder: string;
  readonly #ownFilesLog: string | undefined;
  readonly #running = new Map<string, { tab: TabRecord; state: DownloadState }>();
  /** The PDFs of a tab are made one at a time. */
  readonly #printQueues = new WeakMap<TabRecord, { length: number; done: Promise<void>; isOverLimit?: boolean }>();
  readonly #canceled = new Set<string>();
  readonly #ended = new Signal();

  constructor(browser: Browser, spaces: Spaces, targets: Targets, { downloadsFolder, ownFilesLog }: KeeperOptions) {
    this.#browser = browser;
    this.#spaces = spaces;
    this.#targets = targets;
    this.#folder = downloadsFolder;
    this.#ownFilesLog = ownFilesLog;
    for (const space of spaces.all) {
      for (const { guid, suggestedFilename } of space.downloads.splice(0)) {
        this.#removePartial(guid);
        space.note(`download ${quote(suggestedFilename)} is lost: the browser ended before it had finished`);
      }
    }
  }

  async cancel(guid: string): Promise<void> {
    const running = this.#running.get(guid);
    if (!running) return;
    this.#canceled.add(guid);
    const { browserContextId } = running.tab.space;
    await this.#browser.connection.send("Browser.cancelDownload", { guid, browserContextId });
  }

  /** Waits for those that are running. It cancels what is left after that, and gives the names. */
  async finish(patience: number): Promise<string[]> {
    await holdsWithin(this.#ended, () => !this.isBusy, patience);
    const lost = [...this.#running.values()].map(({ state }) => state);
    for (const { guid } of lost) this.cancel(guid).catch(ignore);
    await holdsWithin(this.#ended, () => !this.isBusy, CANCEL_PATIENCE_MS);
    for (const { guid } of lost) this.#removePartial(guid);
    return lost.map(({ suggestedFilename }) => suggestedFilename);
  }

  #removePartial(guid: string): void {
    for (const suffix of ["", ".crdownload"]) removeIfPresent(`${this.#folder}/${guid}${suffix}`);
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  enable(browserContextId?: string): void {
    const { connection, attachment, headed } = this.#browser;
    // A person's own downloads keep going where they always went.
    const isPersons = attachment && headed && !browserContextId;
    const behavior = isPersons ? "default" : "allowAndName";
    const downloadPath = isPersons ? undefined : this.#folder;
    connection.post("Browser.setDownloadBehavior", { behavior, downloadPath, browserContextId, eventsEnabled: true });
  }

  handle({ method, params }: CdpEvent): void {
    if (method === "Browser.downloadWillBegin") {
      const { guid, url, suggestedFilename, frameId } = params;
      const tabs = this.#spaces.tabs();
      const source = tabs.find((tab) => tab.live?.model.frames.has(frameId));
      // A link to a file with target=_blank opens a tab that never gets a document.
      const isEmptyPopup = source?.live?.model.mainFrame.navigations === 0;
      const tab = (isEmptyPopup && tabs.find(({ id }) => id === source.openerId)) || source;
      if (!tab) return;
      // A full browser closes that tab by itself, and a headless shell does not.
      if (isEmptyPopup && source.openedAtAddress) this.#targets.close(source).catch(ignore);
      this.#begin(tab, { guid, url, suggestedFilename });
      if (refusesDownloads(tab)) this.cancel(guid).catch(ignore);
    } else if (method === "Browser.downloadProgress" && params.state !== "inProgress") {
      // Chrome calls every download that did not finish canceled.
      const failure = this.#canceled.delete(params.guid)
        ? "canceled"
        : "it was interrupted, as when the server drops the connection or the disk is full";
      this.#end(params.guid, params.state === "canceled" ? failure : undefined, params.filePath);
    }
  }

  /** What a page prints becomes a PDF download. */
  print(tab: TabRecord, page: PrintedPage): void {
    const queue = this.#printQueues.getOrInsert(tab, { length: 0, done: Promise.resolve() });
    if (queue.length >= LIMITS.waitingPrints) {
      if (!queue.isOverLimit)
        tab.space.note(`the page keeps printing: it gets no PDF while ${LIMITS.waitingPrints} are still being made`);
      queue.isOverLimit = true;
      return;
    }
    const guid = crypto.randomUUID();
    this.#begin(tab, { guid, url: page.url, suggestedFilename: `${truncate(page.title, 100) || "print"}.pdf` });
    queue.length++;
    queue.done = queue.done.then(async () => {
      const failure = await printPage(this.#browser.connection, this.#targets, tab, page)
        .then((bytes) => Deno.writeFile(`${this.#folder}/${guid}`, bytes))
        .then(() => undefined, messageOf);
      if (--queue.length === 0) this.#printQueues.delete(tab);
      this.#end(guid, failure);
    });
  }

  #begin(tab: TabRecord, state: DownloadState): void {
    const { guid, suggestedFilename } = state;
    this.#running.set(guid, { tab, state });
    tab.space.downloads.push({ guid, suggestedFilename });
    this.#spaces.saveNow();
    tab.emit({ method: "Ego.download", params: state });
  }

  #end(guid: string, failure?: string, filePath?: string): void {
    const download = this.#running.get(guid);
    if (!download) return;
    this.#running.delete(guid);
    const { tab, state } = download;
    tab.space.downloads = tab.space.downloads.filter((each) => each.guid !== guid);
    this.#spaces.changed();
    // A small file may have arrived before it could be canceled.
    if (refusesDownloads(tab)) {
      this.#removePartial(guid);
      failure = "this space takes no downloads. Pass { acceptDownloads: true } to allow them";
    }
    const outcome = failure ? { failure } : this.#keep(state, filePath);
    const result = "path" in outcome ? `was saved to ${outcome.path}` : `failed: ${outcome.failure}`;
    tab.space.note(`download ${quote(state.suggestedFilename)} ${result}`, "path" in outcome ? guid : undefined);
    tab.emit({ method: "Ego.download", params: { ...state, outcome } });
    this.#ended.emit();
  }

  #keep({ guid, suggestedFilename }: DownloadState, filePath?: string): NonNullable<DownloadState["outcome"]> {
    const received = filePath ?? `${this.#folder}/${guid}`;
    if (!pathExists(received)) {
      return { failure: "the file is on the browser's machine, not this one; fetch its URL with page.request.get()" };
    }
    if (!received.endsWith(guid)) return { path: received };
    const { stem, extension } = safeFileName(suggestedFilename);
    try {
      for (let copy = 0; ; copy++) {
        const path = `${this.#folder}/${stem}${copy > 0 ? `-${copy}` : ""}${extension}`;
        if (pathExists(path)) continue;
        Deno.renameSync(received, path);
        if (this.#ownFilesLog) recordOwnFile(this.#ownFilesLog, Deno.realPathSync(path), Deno.statSync(path));
        return { path };
      }
    } catch (error) {
      return { failure: messageOf(error) };
    }
  }
}
