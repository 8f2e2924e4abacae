/** The process exit codes of the command line. */
export const EXIT = { ok: 0, failed: 1, usage: 2, noBrowser: 3, spaceHeld: 4, timeout: 124, brokenPipe: 141 } as const;

/** Errors cross from one bundle of the executable to another, where `instanceof` would not know them. */
const EXIT_CODE = Symbol.for("ego-browser exit code");

/** A wait or an action ran out of time. */
export class TimeoutError extends Error {
  override name = "TimeoutError";
}

/** What `expect` throws. */
export class AssertionError extends Error {
  override name = "AssertionError";
}

/** The command line, or a setting in the environment, is wrong. */
export class UsageError extends Error {
  get [EXIT_CODE](): number {
    return EXIT.usage;
  }
}

/** No browser could be started or reached. */
export class BrowserUnavailableError extends Error {
  get [EXIT_CODE](): number {
    return EXIT.noBrowser;
  }
}

export type HeldCode = "EGO_TASK_SPACE_USER_IN_CONTROL" | "EGO_TASK_SPACE_INACTIVE";

/** A person holds the space. */
export class SpaceHeldError extends Error {
  readonly error_code: HeldCode;

  constructor(message: string, code: HeldCode) {
    super(message);
    this.error_code = code;
  }

  get [EXIT_CODE](): number {
    return EXIT.spaceHeld;
  }
}

export function exitCodeOf(error: unknown): number {
  return (error as { [EXIT_CODE]?: number } | undefined)?.[EXIT_CODE] ?? EXIT.failed;
}

/** The built-in kind of a value. Unlike `instanceof`, it holds for values of another realm. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isError(value: unknown): value is Error {
  return value instanceof Error || kindOf(value) === "Error";
}

export function messageOf(error: unknown): string {
  return isError(error) ? error.message : String(error);
}

/** For a promise whose failure has no consequence. */
export function ignore(): void {}

/** `fetch` hides the reason in the cause, behind the URL. */
export function describeFetchFailure(error: unknown): string {
  return messageOf(isError(error) && error.cause ? error.cause : error).replace(/^error sending request.*?\): /, "");
}

export const CERTIFICATE_REMEDY =
  "To trust its issuer, run `ego-browser stop` and start with --ca-cert FILE. To skip the check in one space: taskSpaces.useOrCreate(name, { ignoreHTTPSErrors: true }).";

/** The line to add to the message of a failed request, if its cause has a remedy. */
export function remedyFor(reason: string): string {
  return /certificate/i.test(reason) ? `\n${CERTIFICATE_REMEDY}` : "";
}

/** A locator or a label fits several things, or no option. As after a miss, the report then ends with a look. */
export class WrongGuessError extends Error {}

/** A few controls have the name that was given. The page would add nothing to the choice between them. */
export class NamesakesError extends WrongGuessError {}
