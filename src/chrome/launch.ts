import { Connection } from "../cdp/connection.ts";
import { delay, resultWithin, settlesWithin } from "../core/duration.ts";
import { BrowserUnavailableError, ignore } from "../core/errors.ts";
import { printable, truncate } from "../core/text.ts";
import type { LaunchOptions } from "../protocol/messages.ts";
import { isInAgentSandbox, SANDBOX_ADVICE } from "../system/agent-sandbox.ts";
import { describeExit, removeIfPresent, signalProcess, succeeds } from "../system/os.ts";
import { pathThatRefusesAppLinks } from "./app-links.ts";
import type { Browser } from "./browser.ts";
import { findBrowser, isSnap } from "./find.ts";
import { chromeFlags } from "./flags.ts";
import { pipeTransport, spawnOnPipe } from "./pipe.ts";
import { needsVirtualDisplay, startVirtualDisplay } from "./virtual-display.ts";

const START_LIMIT_MS = 45_000;
const CLOSE_LIMIT_MS = 5000;
const ORPHAN_PATIENCE_MS = 2500;
const OLDEST_CHROME = 140;

export const SANDBOX_FAILURE = /No usable sandbox|SUID sandbox|Failed to move to new namespace/;
/** As the loaders of glibc and of musl say it. */
const LIBRARY_FAILURE = /error while loading shared libraries|Error loading shared library/;
const REMEDIES: [RegExp, string][] = [
  [LIBRARY_FAILURE, "A library is missing: `ego-browser doctor` gives the command to add it."],
  [
    SANDBOX_FAILURE,
    "Chrome's sandbox cannot start here. `ego-browser doctor` gives a way to let it, if there is one. To run without " +
      "its protection, set EGO_BROWSER_CHROME_ARGS=--no-sandbox.",
  ],
  [
    /Missing X server|platform failed to initialize/,
    "The display does not answer: unset DISPLAY and WAYLAND_DISPLAY to get a virtual one, or leave out --headed.",
  ],
];

/** These may hold a password or a token. Chrome gets the proxy through its flags, and `auto_proxy` is its own. */
const WITHHELD_VARIABLES = /(?<!^auto)_proxy$|^EGO_BROWSER_(CDP|GRID|SCRIPT_OPTIONS)/i;

/** Holds the id of the browser's process group. */
const groupFile = (userDataFolder: string): string => `${userDataFolder}/ego-browser.pid`;

function isRunningIn(userDataFolder: string, pid: number): boolean {
  const commandLine = (): string =>
    Deno.build.os === "linux"
      ? Deno.readTextFileSync(`/proc/${pid}/cmdline`)
      : new TextDecoder().decode(
          new Deno.Command("/bin/ps", { args: ["-ww", "-o", "args=", "-p", String(pid)] }).outputSync().stdout,
        );
  return succeeds(() => commandLine().includes(`--user-data-dir=${userDataFolder}`));
}

/** Kills a browser that was too frozen to exit with its keeper. The caller must hold the profile's lock. */
export async function endOrphanedBrowser(userDataFolder: string): Promise<void> {
  const pid = Number(await Deno.readTextFile(groupFile(userDataFolder)).catch(ignore));
  for (let waited = 0; pid > 1 && waited < CLOSE_LIMIT_MS && isRunningIn(userDataFolder, pid); waited += 25) {
    if (waited >= ORPHAN_PATIENCE_MS) signalProcess(-pid, "SIGKILL");
    await delay(25);
  }
}

/** The language of the caller's locale, such as `de-DE`. */
function languageOf({ LC_ALL, LC_MESSAGES, LANG }: Record<string, string>): string {
  return /^[a-z]{2,3}(_[A-Z]{2})?(?![a-z])/.exec(LC_ALL || LC_MESSAGES || LANG || "")?.[0].replace("_", "-") ?? "en-US";
}

/** With another home, Chrome still finds the user's display, settings and fonts. */
function withHome(environment: Record<string, string>, home: string): Record<string, string> {
  const places = {
    XAUTHORITY: ".Xauthority",
    XDG_CONFIG_HOME: ".config",
    XDG_CACHE_HOME: ".cache",
    XDG_DATA_HOME: ".local/share",
  };
  for (const [name, path] of Object.entries(places)) environment[name] ||= `${environment.HOME || home}/${path}`;
  return { ...environment, HOME: home };
}

function chromeEnvironment(userDataFolder: string, home: string | undefined): Record<string, string> {
  const environment = Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => !WITHHELD_VARIABLES.test(name)),
  );
  const isWritable = (folder = ""): boolean =>
    folder !== "" && succeeds(() => Deno.removeSync(Deno.makeTempFileSync({ dir: folder })));
  // The first caller's TMPDIR may be removed while Chrome runs, or be too long for Chrome's own socket.
  if (Deno.build.os === "linux" && isWritable("/tmp")) environment.TMPDIR = "/tmp";
  if (!isWritable(environment.HOME)) environment.XDG_CONFIG_HOME = environment.XDG_CACHE_HOME = userDataFolder;
  // Without a UTF-8 locale, which most containers lack, Chrome cannot open a file whose name is not ASCII.
  if (Deno.build.os === "linux")
    Object.assign(environment, {
      LANGUAGE: environment.LANGUAGE || languageOf(environment).replace("-", "_"),
      LC_ALL: "C.UTF-8",
      PATH: pathThatRefusesAppLinks(userDataFolder, environment.PATH),
    });
  return home ? withHome(environment, home) : environment;
}

/** The warning for a browser that starts, but would silently leave things out. `product` is such as `Chrome/139.0.1.2`. */
export function describeOldBrowser(product: string): string | undefined {
  if (!(Number(/\/(\d+)\./.exec(product)?.[1]) < OLDEST_CHROME)) return undefined;
  return `${product} is older than Chrome ${OLDEST_CHROME}: it misses what is in closed shadow roots, and some downloads`;
}

function remediesFor(executable: string, output: string): string[] {
  // Under a filter of system calls, what Chrome prints as it crashes rarely names the call.
  if (!LIBRARY_FAILURE.test(output) && isInAgentSandbox()) return [SANDBOX_ADVICE];
  const remedies = REMEDIES.filter(([symptom]) => symptom.test(output)).map(([, remedy]) => remedy);
  if (isSnap(executable)) remedies.push("It is a snap, which may not write to a hidden folder: use another browser.");
  return remedies;
}

function launchFailure(executable: string, what: string, output: string): BrowserUnavailableError {
  const lines = output.split("\n").filter((line) => line.trim() && !/dbus|crashpad\/|^\s*#\d+ |^\s+r\w+: /.test(line));
  const lastLines = lines.slice(-8).map((line) => `  ${printable(truncate(line, 400))}`);
  const headline = `The browser ${executable} ${what}${lastLines.length > 0 ? ":" : "."}`;
  return new BrowserUnavailableError([headline, ...lastLines, ...remediesFor(executable, output)].join("\n"));
}

/** Starts Chrome on a pipe. It exits when the pipe closes, and it does not keep this process alive. */
export async function launch(
  options: LaunchOptions,
  userDataFolder: string,
  installFolder?: string,
  home?: string,
): Promise<Browser> {
  const { headed = false } = options;
  const executable = findBrowser({ ...options, installFolder });
  await endOrphanedBrowser(userDataFolder);
  succeeds(() => Deno.mkdirSync(userDataFolder, { recursive: true, mode: 0o700 }));
  for (const name of ["Lock", "Socket", "Cookie"]) removeIfPresent(`${userDataFolder}/Singleton${name}`);
  const flags = chromeFlags(userDataFolder, options, languageOf(Deno.env.toObject()));
  const display = needsVirtualDisplay(options) ? await startVirtualDisplay(userDataFolder) : undefined;
  const child = spawnOnPipe(executable, [...(display?.flags ?? []), ...flags], {
    ...chromeEnvironment(userDataFolder, home),
    ...display?.variables,
  });
  const { pid } = child;
  succeeds(() => Deno.writeTextFileSync(groupFile(userDataFolder), String(pid), { mode: 0o600 }));
  const exited = child.status.then(describeExit);
  let output = "";
  const outputEnded = (async () => {
    const decoder = new TextDecoder();
    for await (const bytes of child.stderr) output = (output + decoder.decode(bytes, { stream: true })).slice(-16_000);
  })().catch(ignore);
  const killGroup = (): boolean => signalProcess(-pid, "SIGKILL");

  const connection = new Connection(pipeTransport(child));
  const answer = connection.send("Browser.getVersion").catch(() => exited);
  const version = (await resultWithin(answer, START_LIMIT_MS)) ?? `did not answer in ${START_LIMIT_MS / 1000} s`;
  if (typeof version === "string") {
    killGroup();
    await settlesWithin(outputEnded, 500);
    await display?.close();
    throw launchFailure(executable, version, output);
  }
  child.unref();

  return {
    connection,
    version: version.product,
    headed,
    isMac: Deno.build.os === "darwin",
    hasVirtualDisplay: display !== undefined,
    keepsProfile: true,
    process: { pid, executable },
    async close() {
      // A clean exit writes cookies and storage to disk.
      connection.post("Browser.close");
      await settlesWithin(exited, connection.isClosed ? 500 : CLOSE_LIMIT_MS);
      killGroup();
      // Every helper holds stderr, so its end means that they are all gone.
      await settlesWithin(Promise.all([exited, outputEnded]), 1000);
      await display?.close();
    },
  };
}
