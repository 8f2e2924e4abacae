import { withoutPasswords } from "../core/addresses.ts";
import { messageOf } from "../core/errors.ts";
import { LIMITS, megabytes } from "../core/limits.ts";
import type { SecretMask } from "../core/secret-mask.ts";
import { quote } from "../core/text.ts";
import type { SpaceName } from "../protocol/messages.ts";
import { succeeds } from "../system/os.ts";
import { VersionedFile } from "../system/versioned-file.ts";
import type { Client } from "./client.ts";
import { type SavedSpace, Space } from "./space.ts";
import type { SavedTab, TabRecord } from "./tabs/tab-record.ts";

interface SavedSpaces {
  nextId: number;
  /** Why the keeper that wrote this ended. Absent while it runs, and so after it was killed. */
  endedBy?: string;
  spaces: SavedSpace[];
}

type StateEntries = [key: string, value: string][];

const SAVE_DELAY_MS = 250;
/** Each of a space's files is named by one of these and the space's id. */
const FILE_KINDS = ["state", "cookies", "local-storage", "indexed-db", "steps", "results", "trace"] as const;
type FileKind = (typeof FILE_KINDS)[number];

function isValid({ nextId, spaces }: SavedSpaces): boolean {
  const hasSetups = ({ setups }: SavedSpace | SavedTab): boolean =>
    setups.every(({ commands }) => Array.isArray(commands));
  const isTab = (tab: SavedTab): boolean => typeof tab.id === "string" && typeof tab.url === "string" && hasSetups(tab);
  const isSpace = (space: SavedSpace): boolean =>
    space.id < nextId && typeof space.name === "string" && space.tabs.every(isTab) && hasSetups(space);
  return Number.isInteger(nextId) && spaces.every(isSpace);
}

/** Without the list of spaces, a new one must still not inherit the state or the logins of an old one. */
function highestIdIn(folder: string): number {
  const pattern = new RegExp(`^(?:${FILE_KINDS.join("|")})-(\\d+)`);
  return Math.max(0, ...[...Deno.readDirSync(folder)].map(({ name }) => Number(pattern.exec(name)?.[1] ?? 0)));
}

/** All the spaces of a profile, and their files. */
export class Spaces {
  all: Space[];
  /** Why the last keeper ended, if it had tabs open. */
  readonly restartedAfter: string | undefined;
  readonly folder: string;
  /** Tells of a fault with the files, which concerns no one space. */
  readonly report: (note: string) => void;
  readonly mask: () => SecretMask;
  readonly #file: VersionedFile<SavedSpaces>;
  #nextId: number;
  #saveTimer: NodeJS.Timeout | undefined;
  #endedBy: string | undefined;

  constructor(folder: string, report: (note: string) => void, mask: () => SecretMask) {
    this.folder = folder;
    this.report = report;
    this.mask = mask;
    this.#file = new VersionedFile(`${folder}/spaces.json`, 1, isValid);
    const saved = this.#file.read(report);
    this.all = (saved?.spaces ?? []).map((space) => new Space(space));
    this.#nextId = saved?.nextId ?? highestIdIn(folder) + 1;
    const endedBy = saved?.endedBy ?? "a crash of the keeper";
    for (const tab of this.tabs()) tab.lostBy = endedBy;
    if (this.tabs().length > 0) this.restartedAfter = endedBy;
  }

  tabs(): TabRecord[] {
    return this.all.flatMap((space) => space.tabs);
  }

  /** Digits stand for an id only if that space's own name is not digits: workers are often named 1, 2 and so on. */
  find(given: SpaceName): Space | undefined {
    if (typeof given === "number") return this.all.find(({ id }) => id === given);
    const name = typeof given === "string" ? given : given.name;
    const named = this.all.find((space) => space.name === name);
    if (named || typeof given !== "string" || !/^\d+$/.test(name)) return named;
    return this.all.find((space) => space.id === Number(name) && !/^\d+$/.test(space.name));
  }

  /** A script that gave digits is told which space they stood for. */
  get(given: SpaceName, client?: Client): Space {
    const space = this.find(given);
    const name = typeof given === "object" ? given.name : given;
    if (space && typeof name === "string" && name !== space.name && !client?.person)
      client?.note(`no task space is named "${name}", so it was taken as the id of ${quote(space.name)}`);
    if (space) return space;
    const known = this.all.slice(-10).map((each) => `${each.id} ${quote(each.name, 40)}`);
    throw new Error(`task space not found: ${name}\nSpaces: ${known.join(", ") || "none"}`);
  }

  tab(id: string): TabRecord {
    const tab = this.tabs().find((each) => each.id === id);
    if (!tab) throw new Error(`The tab is gone: ${id} has been closed`);
    return tab;
  }

  create(name: string, isolated: boolean): Space {
    if (name.trim() === "" || name.length > LIMITS.spaceNameLength) {
      throw new Error(`A task space needs a name of 1 to ${LIMITS.spaceNameLength} characters`);
    }
    const space = new Space({ id: this.#nextId++, name, isolated });
    this.all.push(space);
    try {
      this.save();
    } catch (error) {
      this.all.pop();
      throw error;
    }
    return space;
  }

  remove(space: Space): void {
    space.isClosed = true;
    this.all = this.all.filter((each) => each !== space);
    this.save();
    const paths = FILE_KINDS.flatMap((kind) => ["", ".json", ".jsonl"].map((end) => this.pathOf(space, kind) + end));
    for (const path of paths) succeeds(() => Deno.removeSync(path, { recursive: true }));
  }

  /** Without an ending. What is kept there is removed with the space. */
  pathOf({ id }: Space, kind: FileKind): string {
    return `${this.folder}/${kind}-${id}`;
  }

  readState(space: Space): StateEntries {
    return this.#stateFile(space).read(this.report)?.entries ?? [];
  }

  mergeState(name: SpaceName, changes: [key: string, value: string | null][]): void {
    const space = typeof name === "object" ? (this.find(name) ?? this.create(name.name, false)) : this.get(name);
    const merged = new Map(this.readState(space));
    for (const [key, value] of changes) {
      if (value === null) merged.delete(key);
      else merged.set(key, value);
    }
    const entries = [...merged];
    const size = new Blob(entries.flat()).size;
    if (size > LIMITS.stateBytes) {
      throw new Error(
        `state was not saved: it is ${megabytes(size)}, and the limit is ${megabytes(LIMITS.stateBytes)}. ` +
          "Write large results to a file.",
      );
    }
    this.#stateFile(space).write({ entries });
  }

  /** Saves soon: navigations come in bursts. */
  changed(): void {
    this.#saveTimer ??= setTimeout(() => this.saveNow(), SAVE_DELAY_MS).unref();
  }

  /** A failure is reported, and does not stop the caller. */
  saveNow(): void {
    try {
      this.save();
    } catch (error) {
      this.report(messageOf(error));
    }
  }

  flush(): void {
    if (this.#saveTimer) this.save();
  }

  /** The last save. What happens to tabs while the browser closes is not kept. */
  seal(endedBy: string): void {
    this.#endedBy = endedBy;
    this.#write();
  }

  save(): void {
    if (this.#endedBy === undefined) this.#write();
  }

  #write(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    const spaces = this.all.filter((space) => !space.personal).map((space) => space.toJSON());
    const { inReport, values } = this.mask();
    // A stored URL is loaded again, so it gets no mask: a password in it is left empty.
    const storable = (url: string): string => withoutPasswords(url, values.passwords, "");
    for (const space of spaces) {
      space.notes = space.notes.map(inReport);
      for (const tab of space.tabs) {
        const { url, title, opened } = tab;
        tab.url = storable(url);
        tab.title = inReport(title);
        tab.opened = opened && {
          requested: storable(opened.requested),
          landed: opened.landed && storable(opened.landed),
        };
      }
    }
    this.#file.write({ nextId: this.#nextId, endedBy: this.#endedBy, spaces });
  }

  #stateFile(space: Space): VersionedFile<{ entries: StateEntries }> {
    return new VersionedFile(`${this.pathOf(space, "state")}.json`, 1, ({ entries }) =>
      entries.every(([key, value]) => typeof key === "string" && JSON.parse(value) !== undefined),
    );
  }
}
