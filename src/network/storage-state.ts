// Playwright's storage state: logins as one JSON file.
import { kindOf } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { ObjectStore, OriginStorage } from "../core/shared/origin-storage.ts";
import { describeType, plural, quote } from "../core/text.ts";
import type { Protocol } from "../protocol/types.ts";
import { parseJsonFile } from "../system/json-file.ts";
import { decodeText } from "../system/text-file.ts";
import type { SpaceView, TabOwner } from "../tab/tab.ts";
import { type Cookie, CookieJar, isOnDomain, toCookieParam } from "./cookies.ts";

export interface StorageState {
  cookies: Cookie[];
  origins: OriginStorage[];
}

const COOKIE_BYTES = 4096;
const LOCAL_STORAGE_CHARACTERS = 5 * 1024 * 1024;

const isWebOrigin = (origin: unknown): boolean =>
  typeof origin === "string" && /^https?:$/.test(URL.parse(origin)?.protocol ?? "");

export interface ExportOptions {
  /** Also saves it there, for you alone to read. */
  path?: string;
  /** Includes the sites that only other spaces have used. */
  all?: boolean;
  indexedDB?: boolean;
}

export async function exportState(
  { connection, host }: TabOwner,
  space: SpaceView,
  { path, all, indexedDB }: ExportOptions = {},
): Promise<StorageState> {
  const { origins, hosts } = await connection.send("Ego.readStorage", { spaceId: space.id, all, indexedDB });
  const every = await new CookieJar(connection, space).read();
  const state = {
    cookies: every.filter(({ domain }) => hosts?.some((each) => isOnDomain(each, domain)) ?? true),
    origins,
  };
  const others = every.length - state.cookies.length;
  if (others > 0)
    host.note(
      `storageState left out ${plural(others, "cookie")} of sites that this space has not used; { all: true } includes them`,
    );
  if (path !== undefined) await host.writeFile(path, Buffer.from(JSON.stringify(state, null, 2)), { isPrivate: true });
  return state;
}

function listAt<T>(where: string, value: T[] | undefined): T[] {
  if (value === undefined || Array.isArray(value)) return value ?? [];
  throw new TypeError(`${where} must be an array, not ${describeType(value)}`);
}

/** What Chrome would drop without a word is refused here, before anything has changed. */
function importedCookie(where: string, given: Cookie): Protocol.Network.CookieParam {
  const cookie = toCookieParam(where, given);
  const { name, value, domain = "", path = "", secure, sameSite } = cookie;
  if (!URL.canParse(`http://${domain.replace(/^\./, "")}`) || /[/\s]|:\d*$/.test(domain))
    throw new TypeError(`${where}.domain must be a host name, without a scheme or a port`);
  if (!path.startsWith("/")) throw new TypeError(`${where}.path must start with /`);
  if (new Blob([name, value]).size > COOKIE_BYTES) throw new TypeError(`${where} is over ${COOKIE_BYTES} bytes`);
  if (/^__(Secure|Host)-/i.test(name) && !secure) throw new TypeError(`${where}: a cookie of that name must be secure`);
  if (cookie.partitionKey && !secure) throw new TypeError(`${where}: a cookie with a partitionKey must be secure`);
  if (/^__Host-/i.test(name) && (domain.startsWith(".") || path !== "/"))
    throw new TypeError(`${where}: a __Host- cookie needs the path / and a domain without a leading dot`);
  // Firefox and WebKit export "None" for a cookie that named no sameSite.
  return sameSite === "None" && !secure ? { ...cookie, sameSite: undefined } : cookie;
}

/** The names of the parts that hold something and are not imported, such as Playwright's `credentials` and `opfs`. */
function otherParts(state: StorageState): string[] {
  const besides = (object: object, taken: RegExp): [string, unknown][] =>
    Object.entries(object).filter(([name]) => !taken.test(name));
  const ofOrigins = (state.origins ?? []).flatMap((entry) => besides(entry, /^(origin|localStorage|indexedDB)$/));
  const filled = [...besides(state, /^(cookies|origins)$/), ...ofOrigins].filter(
    ([, part]) => typeof part === "object" && Object.keys(part ?? {}).length > 0,
  );
  return [...new Set(filled.map(([name]) => quote(name, 40)))];
}

export async function importState(
  progress: Progress,
  session: TabOwner,
  space: SpaceView,
  given: string | StorageState,
): Promise<void> {
  const title = typeof given === "string" ? `${progress.title}: ${given}` : progress.title;
  const state = (
    typeof given === "string" ? parseJsonFile(decodeText(await session.host.readFile(given), given), given) : given
  ) as StorageState;
  if (kindOf(state) !== "Object" || (state.cookies ?? state.origins) === undefined)
    throw new TypeError(`${title}: a storage state is an object { cookies, origins }`);
  const cookies = listAt(`${title}: cookies`, state.cookies).map((cookie, index) =>
    importedCookie(`${title}: cookies[${index}]`, cookie),
  );
  const items = new Map<string, Required<OriginStorage>>();
  for (const [index, entry] of listAt(`${title}: origins`, state.origins).entries()) {
    const where = `${title}: origins[${index}]`;
    if (!isWebOrigin(entry?.origin)) throw new TypeError(`${where}.origin must be an http or https origin`);
    const list = listAt(`${where}.localStorage`, entry.localStorage);
    const wrong = list.findIndex((item) => typeof item?.name !== "string" || typeof item.value !== "string");
    if (wrong !== -1) throw new TypeError(`${where}.localStorage[${wrong}] needs a name and a value, both strings`);
    if (list.reduce((sum, { name, value }) => sum + name.length + value.length, 0) > LOCAL_STORAGE_CHARACTERS)
      throw new TypeError(`${where}.localStorage is over the 5 MB that a site may keep`);
    const databases = listAt(`${where}.indexedDB`, entry.indexedDB);
    for (const [at, database] of databases.entries()) {
      const isStore = (store: ObjectStore): boolean => typeof store?.name === "string" && Array.isArray(store.records);
      if (
        typeof database?.name !== "string" ||
        !(database.version >= 1) ||
        !listAt(`${where}.indexedDB[${at}].stores`, database.stores).every(isStore)
      )
        throw new TypeError(
          `${where}.indexedDB[${at}] needs a name, a version, and stores that each have a name and records`,
        );
    }
    if (list.length + databases.length === 0) continue;
    const { origin } = new URL(entry.origin);
    const merged = items.getOrInsertComputed(origin, () => ({ origin, localStorage: [], indexedDB: [] }));
    merged.localStorage = merged.localStorage.concat(list);
    merged.indexedDB.push(...databases.map((database) => ({ ...database, stores: database.stores ?? [] })));
  }
  // To set an expired cookie is to delete the live one of that name.
  const { expired = [], live = [] } = Object.groupBy(cookies, ({ expires = Infinity }) =>
    expires <= Date.now() / 1000 ? "expired" : "live",
  );
  if (expired.length > 0) {
    const names = expired.slice(0, 5).map(({ name, domain }) => `${quote(name, 40)} for ${domain}`);
    session.host.note(`${progress.title} skipped ${plural(expired.length, "expired cookie")}: ${names.join(", ")}`);
  }
  const leftOut = otherParts(state).slice(0, 5).join(", ");
  if (leftOut)
    session.host.note(`${progress.title} left out ${leftOut}: it takes only cookies, localStorage and indexedDB`);
  await new CookieJar(session.connection, space).add(title, live);
  await session.connection.send("Ego.writeStorage", { spaceId: space.id, origins: [...items.values()] });
}
