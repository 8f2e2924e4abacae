// Holds the profile's secrets, and enters them into pages. It knows which have been typed, and so are to be masked.
import type { Connection } from "../../cdp/connection.ts";
import { ignoreContextLost } from "../../cdp/errors.ts";
import { RecentSet } from "../../core/collections.ts";
import { isListed } from "../../core/domains.ts";
import { delay, settlesWithin } from "../../core/duration.ts";
import { ignore, messageOf } from "../../core/errors.ts";
import { SecretMask } from "../../core/secret-mask.ts";
import { LIMITS } from "../../core/limits.ts";
import { Signal } from "../../core/signal.ts";
import { quote } from "../../core/text.ts";
import type { FrameState } from "../../protocol/tab-model.ts";
import type { Params } from "../../protocol/types.ts";
import { type StoredSecret, changeSecrets, readSecrets } from "../../system/secret-store.ts";
import { callInFrame } from "../tabs/injected-calls.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import { RecordingMask } from "./recording-mask.ts";

const CODES_MASKED = 20;
const PASSWORDS_MASKED = 100;
/** A code that is about to change would be refused by the time that it is sent. */
const CODE_MARGIN_MS = 3000;
const PAGE_PATIENCE_MS = 1000;

/** Of an `otpauth:` URL, only the key is secret. */
function privatePart({ value, isTotp }: StoredSecret): string {
  return (isTotp && URL.parse(value)?.searchParams.get("secret")) || value;
}

export class Secrets {
  mask = new SecretMask();
  readonly maskChanged = new Signal();
  readonly recordings = new RecordingMask();
  readonly #folder: string;
  readonly #report: (note: string) => void;
  #stored: StoredSecret[] = [];
  /** It never shrinks, since a page may still show a secret that has been removed or replaced. */
  readonly #typed = new Set<string>();
  readonly #codes = new RecentSet(CODES_MASKED);
  readonly #passwords = new RecentSet(PASSWORDS_MASKED);

  constructor(profileFolder: string, report: (note: string) => void) {
    this.#folder = profileFolder;
    this.#report = report;
  }

  /** `ego-browser secret` writes the file without the keeper. Gives their names. */
  reload(): string[] {
    this.#stored = readSecrets(this.#folder, this.#report);
    const { size } = this.#typed;
    for (const secret of this.#stored) if (secret.isTyped !== false) this.#typed.add(privatePart(secret));
    if (this.#typed.size > size) this.#updateMask();
    return this.#stored.map(({ name }) => name);
  }

  /** For a password that a script had as plain text. It is held in memory only, to be taken out of URLs. */
  rememberPassword(value: string): void {
    if (typeof value !== "string" || value.length > LIMITS.secretLength || this.#passwords.has(value)) return;
    this.#passwords.add(value);
    this.#updateMask();
  }

  #updateMask(): void {
    this.mask = new SecretMask({ secrets: [...this.#typed, ...this.#codes], passwords: [...this.#passwords] });
    this.maskChanged.emit();
  }

  async #textOf({ value, isTotp }: StoredSecret): Promise<string> {
    if (!isTotp) return value;
    const totp = (await import("../../system/totp.ts")).parseTotp(value);
    if (totp.remaining() < CODE_MARGIN_MS) await delay(totp.remaining() + 10);
    return totp.generate();
  }

  /** The mask is in place, and stored for the next keeper, before the page has the text. */
  async #startMasking(secret: StoredSecret, text: string): Promise<void> {
    this.#typed.add(privatePart(secret));
    if (secret.isTotp) this.#codes.add(text);
    this.#updateMask();
    if (secret.isTyped !== false) return;
    const mark = (each: StoredSecret): StoredSecret => (each.name === secret.name ? { ...each, isTyped: true } : each);
    await changeSecrets(this.#folder, this.#report, (stored) => stored.map(mark)).catch((error: unknown) =>
      this.#report(`after a restart, the secret ${quote(secret.name)} is not masked: ${messageOf(error)}`),
    );
  }

  /** The document whose field has the focus, if the secret is meant for it. */
  async #focusedDocument(
    connection: Connection,
    tab: TabRecord,
    secret: StoredSecret,
    frameId?: string,
  ): Promise<{ frame: FrameState; origin: string }> {
    const frames = [...(tab.live?.model.frames.values() ?? [])].map((frame) => ({ ...frame }));
    // A script may have changed our code in the page, but `location` cannot be forged.
    const asking = frames.map((frame) =>
      callInFrame(connection, frame, "hasFocusedField()&&location.href").catch(ignore),
    );
    await settlesWithin(Promise.all(asking), PAGE_PATIENCE_MS);
    const answers = await Promise.all(asking.map((answer) => Promise.race([answer, Promise.resolve(false)])));
    const focused = frames.flatMap((frame, index) =>
      typeof answers[index] === "string" ? { frame, url: URL.parse(answers[index]) } : [],
    );
    const foreign = focused.find(
      ({ url }) => !url || !/^https?:$/.test(url.protocol) || !isListed(secret.domains, url),
    );
    if (foreign)
      throw new Error(
        `The secret ${quote(secret.name)} is for ${secret.domains.join(", ")}, and the field is in a frame of ${foreign.url?.host || "no host"}`,
      );
    const own = focused.find(({ frame }) => frame.id === (frameId ?? frame.id));
    if (!own) throw new Error(`The secret ${quote(secret.name)} was not entered: its field does not have the focus`);
    return { frame: own.frame, origin: own.url!.origin };
  }

  async enter(
    connection: Connection,
    tab: TabRecord,
    { name, frameId, asKeys }: Params<"Ego.enterSecret">,
  ): Promise<void> {
    this.reload();
    const secret = this.#stored.find((each) => each.name === name);
    if (!secret) throw new Error(`There is no secret ${quote(String(name))}`);
    const text = await this.#textOf(secret);
    tab.live?.model.work.onInput();
    for (const [index, part] of (asKeys ? [...text] : [text]).entries()) {
      const { frame, origin } = await this.#focusedDocument(connection, tab, secret, frameId);
      if (index === 0) {
        await this.#startMasking(secret, text);
        await this.recordings.onTyping(connection, origin, text);
      }
      // Input from the browser would go to whichever document has the focus by then. This can reach only the one that was checked.
      const call = `${asKeys ? "typeSecret" : "fillSecret"}(${JSON.stringify(part)})`;
      const isKept = await callInFrame(connection, frame, call).catch(ignoreContextLost);
      if (isKept === false) throw new Error(`The field did not keep the secret ${quote(name)}`);
      if (asKeys?.delay) await delay(Math.min(asKeys.delay, PAGE_PATIENCE_MS));
    }
  }
}
