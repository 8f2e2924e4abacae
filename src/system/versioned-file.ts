import { ignore, messageOf } from "../core/errors.ts";
import { attempt, removeIfPresent, succeeds } from "./os.ts";

const SLOW_FLUSH_MS = 3;
const SLOW_DISK_RETRY_MS = 60_000;

let isSlowUntil = 0;

/**
 * Gets a file's content onto the disk before it is renamed, so that a power cut cannot leave it empty.
 * A disk that has just been slow at this is flushed in the background, since calls wait for some of these writes.
 */
function flush(path: string): void {
  const file = Deno.openSync(path);
  const start = performance.now();
  if (start < isSlowUntil) {
    void file
      .syncData()
      .catch(ignore)
      .then(() => file.close());
    return;
  }
  using _closing = file;
  try {
    file.syncDataSync();
  } catch (error) {
    // Some network and FUSE file systems cannot flush at all, which is no reason not to save.
    if (/^(ENOSPC|EDQUOT|EIO)$/.test((error as { code?: string }).code ?? "")) throw error;
  }
  if (performance.now() - start > SLOW_FLUSH_MS) isSlowUntil = start + SLOW_DISK_RETRY_MS;
}

/** A JSON file with a format version, private to the user and replaced in one step. */
export class VersionedFile<T extends object> {
  readonly #path: string;
  readonly #version: number;
  readonly #isValid: (content: T) => boolean;

  constructor(path: string, version: number, isValid: (content: T) => boolean) {
    this.#path = path;
    this.#version = version;
    this.#isValid = isValid;
  }

  /** A file that this build cannot read is renamed, so that no later write replaces it, and `report` is told. */
  read(report: (note: string) => void): T | undefined {
    let text: string;
    try {
      text = Deno.readTextFileSync(this.#path);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return undefined;
      throw error;
    }
    const content = attempt(() => JSON.parse(text.replace(/^\ufeff/, "")) as (T & { version: number }) | null);
    if (content?.version === this.#version && succeeds(() => Boolean(this.#isValid(content)))) return content;
    const isNewer = content && content.version > this.#version;
    const problem = isNewer ? `is of a newer ego-browser (format ${content.version})` : "is damaged";
    const aside = `${this.#path}.unread-${Date.now()}`;
    Deno.renameSync(this.#path, aside);
    report(`${this.#path} ${problem}, so it was not loaded; it is kept as ${aside}`);
    return undefined;
  }

  write(content: T): void {
    const unfinished = `${this.#path}.new`;
    try {
      Deno.writeTextFileSync(unfinished, JSON.stringify({ version: this.#version, ...content }), { mode: 0o600 });
      flush(unfinished);
      Deno.renameSync(unfinished, this.#path);
    } catch (error) {
      removeIfPresent(unfinished);
      throw new Error(`Could not save ${this.#path}; its last saved content is intact: ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  remove(): void {
    removeIfPresent(this.#path);
  }
}
