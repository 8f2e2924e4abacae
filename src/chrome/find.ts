// Finds an installed browser.
import { BrowserUnavailableError } from "../core/errors.ts";
import { attempt, succeeds } from "../system/os.ts";

// A headless shell comes first in each list because it starts in half the time.
const COMMANDS = [
  "chromium-headless-shell",
  "chrome-headless-shell",
  "google-chrome-stable",
  "google-chrome",
  "chromium",
  "chromium-browser",
  "chrome",
  "microsoft-edge-stable",
  "microsoft-edge",
  "brave-browser",
  "brave",
];
const LINUX_FOLDERS = ["/usr/bin", "/usr/local/bin", "/opt/google/chrome", "/usr/lib/chromium", "/snap/bin"];
/** Ubuntu's `chromium-browser` is a script of this size at most, which starts the snap. */
const WRAPPER_BYTES = 16_000;
const LINUX_FILES = ["/opt/microsoft/msedge/msedge", "/opt/brave.com/brave/brave"];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser", "Google Chrome for Testing"];
const CACHED_FILES = ["chrome-headless-shell", "headless_shell", "chrome", ...MAC_APPS.map(insideApp)];

function insideApp(name: string): string {
  return `${name}.app/Contents/MacOS/${name}`;
}

function isProgram(path: string): boolean {
  return succeeds(() => {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  });
}

/** A snap may not write to a hidden folder of the home, which is where profiles are. */
export function isSnap(path: string): boolean {
  return succeeds(
    () =>
      path.startsWith("/snap/") ||
      /^\/snap\/|\/bin\/snap$/.test(Deno.realPathSync(path)) ||
      (Deno.statSync(path).size <= WRAPPER_BYTES && /^\s*exec\s+"?\/snap\/bin\//m.test(Deno.readTextFileSync(path))),
  );
}

/** The folders within `depth` levels of `folder`, the highest version first. */
function* foldersUnder(folder: string, depth: number): Generator<string> {
  const entries = attempt(() => [...Deno.readDirSync(folder)]) ?? [];
  const names = entries.flatMap(({ isFile, name }) => (isFile || name.startsWith(".") ? [] : name));
  for (const name of names.sort((a, b) => b.localeCompare(a, "en", { numeric: true }))) {
    yield `${folder}/${name}`;
    if (depth > 1) yield* foldersUnder(`${folder}/${name}`, depth - 1);
  }
}

function pathFolders(): string[] {
  return (Deno.env.get("PATH") ?? "").split(":").filter((folder) => folder.startsWith("/"));
}

export function isOnPath(name: string): boolean {
  return pathFolders().some((folder) => isProgram(`${folder}/${name}`));
}

function* inCache(cache: string | undefined): Generator<string> {
  const folders = cache ? [...foldersUnder(cache, 3)] : [];
  for (const file of CACHED_FILES) for (const folder of folders) yield `${folder}/${file}`;
}

function* candidates(installFolder: string | undefined): Generator<string> {
  const home = Deno.env.get("HOME") ?? "";
  // One that was downloaded on request stands in for a system browser that does not work.
  yield* inCache(installFolder);
  for (const name of COMMANDS) for (const folder of pathFolders()) yield `${folder}/${name}`;
  for (const name of COMMANDS) for (const folder of LINUX_FOLDERS) yield `${folder}/${name}`;
  yield* LINUX_FILES;
  for (const app of MAC_APPS) for (const base of ["", home]) yield `${base}/Applications/${insideApp(app)}`;
  const caches = [
    Deno.env.get("PLAYWRIGHT_BROWSERS_PATH"),
    `${Deno.env.get("XDG_CACHE_HOME") || `${home}/.cache`}/ms-playwright`,
    `${home}/Library/Caches/ms-playwright`,
    "/ms-playwright",
    Deno.env.get("PUPPETEER_CACHE_DIR"),
    `${home}/.cache/puppeteer`,
  ];
  for (const cache of caches) yield* inCache(cache);
}

function isHeadlessShell(executable: string): boolean {
  return /headless[-_]shell$/.test(executable);
}

export const MAC_APP_WARNING =
  "this headless browser is an app, so it may take the Dock icon and the links of the user's own; " +
  "`ego-browser install` gets a headless shell, which does not";

/** Chrome for Testing is an app apart, which no one browses with. */
export function isMacApp(executable: string): boolean {
  return /(?<!for Testing)\.app\/Contents\/MacOS\//.test(executable);
}

/** By the name of its folder in Puppeteer's cache or in Playwright's, whose build 1187 is Chrome 140. */
function isOutdated(path: string): boolean {
  return Number(/-(\d+)\.\d+\.\d+/.exec(path)?.[1]) < 140 || Number(/_shell-(\d+)\//.exec(path)?.[1]) < 1187;
}

export interface BrowserSearch {
  /** The value of EGO_BROWSER_CHROME: a path, or a name on PATH. */
  executable?: string;
  headed?: boolean;
  /** Where `ego-browser install` puts browsers. */
  installFolder?: string;
}

export function findBrowser({ executable, headed, installFolder }: BrowserSearch): string {
  if (executable) {
    const paths = executable.includes("/") ? [executable] : pathFolders().map((folder) => `${folder}/${executable}`);
    const found = paths.find(isProgram);
    if (!found) throw new BrowserUnavailableError(`EGO_BROWSER_CHROME is ${executable}, which is not a program.`);
    if (headed && isHeadlessShell(found)) {
      throw new BrowserUnavailableError(`--headed needs a full browser, and ${found} is a headless shell.`);
    }
    return found;
  }
  let snap: string | undefined;
  for (const path of candidates(installFolder)) {
    if (!isProgram(path) || (headed && isHeadlessShell(path))) continue;
    // Homebrew's commands start an app too.
    if (!headed && !isHeadlessShell(path) && (isMacApp(path) || Deno.build.os === "darwin"))
      return (
        candidates(installFolder).find((each) => isHeadlessShell(each) && !isOutdated(each) && isProgram(each)) ?? path
      );
    if (!isSnap(path)) return path;
    snap ??= path;
  }
  const but = snap ? ` but the snap ${snap}, which may not write to a hidden folder such as ~/.ego-browser` : "";
  throw new BrowserUnavailableError(
    `Found no Chrome, Chromium, Edge${headed ? " or Brave" : ", Brave or headless shell"}${but}. ` +
      `Run \`ego-browser install${headed ? " --headed" : ""}\`, or set EGO_BROWSER_CHROME to a browser's path.`,
  );
}
