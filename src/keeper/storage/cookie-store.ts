import type { Connection } from "../../cdp/connection.ts";
import { messageOf } from "../../core/errors.ts";
import { truncate } from "../../core/text.ts";
import type { Protocol } from "../../protocol/types.ts";
import { VersionedFile } from "../../system/versioned-file.ts";
import type { Space } from "../space.ts";
import type { Spaces } from "../spaces.ts";

type Cookie = Protocol.Network.CookieParam;

export function storable(cookie: Protocol.Network.Cookie): Cookie {
  const { name, value, domain, path, secure, httpOnly, sameSite, priority, sourceScheme, partitionKey } = cookie;
  const expires = cookie.session ? undefined : cookie.expires;
  return { name, value, domain, path, secure, httpOnly, sameSite, priority, sourceScheme, partitionKey, expires };
}

export function identity({ name, domain, path, partitionKey }: Cookie): string {
  return JSON.stringify([name, domain, path, partitionKey]);
}

/**
 * Keeps cookies across restarts. Chrome drops session cookies when it exits, writes the others only every 30 s,
 * and keeps nothing of an isolated space.
 */
export class SavedCookies {
  readonly #connection: Connection;
  readonly #spaces: Spaces;
  /** By the isolated space, or by `#spaces` for the profile's. */
  readonly #lastSaved = new WeakMap<Space | Spaces, string>();

  constructor(connection: Connection, spaces: Spaces) {
    this.#connection = connection;
    this.#spaces = spaces;
  }

  /**
   * Restores an isolated space's cookies, or else the profile's. What Chrome has kept may be from before a login or a
   * logout, so it is brought into line with ours.
   */
  async restore(space?: Space): Promise<void> {
    const { report } = this.#spaces;
    const saved = this.#file(space).read(report)?.cookies;
    if (!saved) return;
    const present = space ? [] : await this.#read();
    const wanted = new Set(saved.map(identity));
    const kept = new Set(present.map((cookie) => JSON.stringify(cookie)));
    const changes = [
      ...present.flatMap((cookie) => (wanted.has(identity(cookie)) ? [] : { ...cookie, expires: 1 })),
      ...saved.filter((cookie) => !kept.has(JSON.stringify(cookie))),
    ];
    const set = (cookies: Cookie[]): Promise<void> =>
      this.#connection.send("Storage.setCookies", { cookies, browserContextId: space?.browserContextId });
    // One cookie that Chrome refuses fails the whole batch.
    const setEach = async (): Promise<void> => {
      const results = await Promise.allSettled(changes.map((cookie) => set([cookie])));
      const refused = changes.filter((_, index) => results[index]!.status === "rejected");
      const domains = truncate([...new Set(refused.map(({ domain }) => domain))].join(", "), 200);
      if (refused.length > 0)
        report(`the browser refused ${refused.length} of the saved cookies, so a login may be lost: ${domains}`);
    };
    if (changes.length > 0) await set(changes).catch(setEach);
  }

  /** Throws if they cannot be read or written. The cookies of a browser or a context that is gone stay as they were saved. */
  async save(space?: Space): Promise<void> {
    const cookies = await this.#read(space).catch((error: unknown) => {
      if (this.#connection.isClosed || space?.isClosed) return undefined;
      throw new Error(`The latest cookies could not be saved: ${messageOf(error)}`);
    });
    const text = JSON.stringify(cookies);
    if (!cookies || text === this.#lastSaved.get(space ?? this.#spaces) || space?.isClosed) return;
    this.#file(space).write({ cookies });
    this.#lastSaved.set(space ?? this.#spaces, text);
  }

  async #read(space?: Space): Promise<Cookie[]> {
    const { cookies } = await this.#connection.send("Storage.getCookies", {
      browserContextId: space?.browserContextId,
    });
    // Such a cookie ends with one document, and would come back as one for every page.
    return cookies.filter(({ partitionKeyOpaque }) => !partitionKeyOpaque).map(storable);
  }

  #file(space?: Space): VersionedFile<{ cookies: Cookie[] }> {
    const path = space ? `${this.#spaces.pathOf(space, "cookies")}.json` : `${this.#spaces.folder}/cookies.json`;
    return new VersionedFile(path, 1, ({ cookies }) => cookies.every(({ name }) => typeof name === "string"));
  }
}
