import type { Connection } from "../../cdp/connection.ts";
import type { Protocol } from "../../protocol/types.ts";

type Permission = Protocol.Browser.PermissionType;
/** By origin; undefined stands for all of them. */
type Grants = Map<string | undefined, Set<Permission>>;

/** Chrome denies whatever a grant leaves out, so each grant repeats those of earlier calls and other spaces. */
export class GrantedPermissions {
  readonly #connection: Connection;
  readonly #byContext = new Map<string | undefined, Grants>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async grant(browserContextId: string | undefined, origin: string | undefined, added: Permission[]): Promise<void> {
    const grants = this.#byContext.getOrInsertComputed(browserContextId, (): Grants => new Map());
    const before = grants.get(origin);
    grants.set(origin, new Set([...(before ?? []), ...added]));
    // An origin's own grant hides the one for all origins.
    const everywhere = grants.get(undefined) ?? [];
    const changed = [...grants].filter(([each]) => origin === undefined || each === origin);
    try {
      await Promise.all(changed.map(([each, own]) => this.#send(browserContextId, each, [...everywhere, ...own])));
    } catch (error) {
      // What Chrome refuses must not spoil later grants.
      if (before) grants.set(origin, before);
      else grants.delete(origin);
      throw error;
    }
  }

  async #send(browserContextId: string | undefined, origin: string | undefined, granted: Permission[]): Promise<void> {
    const sendWith = (parts: Permission[]): Promise<void> => {
      const permissions = [...new Set([...granted, ...parts, "clipboardSanitizedWrite" as const])];
      return this.#connection.send("Browser.grantPermissions", { permissions, origin, browserContextId });
    };
    if (!granted.includes("localNetworkAccess")) return await sendWith([]);
    // Chrome has split this permission in two. A version from before that refuses their names.
    await sendWith(["localNetwork", "loopbackNetwork"]).catch(() => sendWith([]));
  }

  /** Whether any origin has it. */
  has(browserContextId: string | undefined, permission: Permission): boolean {
    return [...(this.#byContext.get(browserContextId)?.values() ?? [])].some((granted) => granted.has(permission));
  }

  async clear(browserContextId: string | undefined): Promise<void> {
    this.#byContext.delete(browserContextId);
    await this.#connection.send("Browser.resetPermissions", { browserContextId });
    this.allowCopying(browserContextId);
  }

  /** A person's browser lets a Copy button work unasked. The headless shell does not. */
  allowCopying(browserContextId?: string): void {
    this.#connection.post("Browser.setPermission", {
      permission: { name: "clipboard-write" },
      setting: "granted",
      browserContextId,
    });
  }
}
