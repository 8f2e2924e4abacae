// Decides which files a confined script may read and write. The caller and the keeper both ask it.
import { quote } from "../core/text.ts";
import { attempt, pathExists } from "./os.ts";
import { isOwnFile } from "./own-files.ts";

export interface FileFence {
  /** The working folder, or that of --files. */
  folder: string;
  /** The caller's HOME, which the keeper's may differ from. */
  userHome?: string;
  /** Where downloads and unnamed screenshots go. All profiles share these. */
  outputFolders: string[];
  /** Our own state and program, which may lie inside `folder`. */
  closed: string[];
  ownFilesLog: string;
}

export type FileAccess = "read" | "write";

export function confinedError(rule: string): Error {
  return new Error(`Refused by --confined: ${rule}`);
}

/** With its links resolved, also if its last parts do not exist yet. Undefined for a link that leads nowhere. */
export function realPathOf(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch {
    const [, parent = "", name = ""] = /^(.*)\/([^/]*)$/s.exec(path) ?? [];
    const canBeMade = path.startsWith("/") && path !== "/" && name !== ".." && !pathExists(path);
    const real = canBeMade ? realPathOf(parent || "/") : undefined;
    return real && `${real.replace(/\/$/, "")}/${name}`;
  }
}

/** Whether `path` is that folder or lies below it. */
export function isWithin(path: string, folder: string | undefined): boolean {
  return folder !== undefined && `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
}

/** Whether it is the user's home or a folder above it. */
export function isTooWide(folder: string, userHome: string | undefined): boolean {
  const real = realPathOf(folder) ?? "/";
  // MCP hosts may start a server without HOME. A user id that has no account, as in a container, has no home.
  const accountHome = attempt(() => process.getBuiltinModule("node:os").userInfo().homedir);
  return real === "/" || [userHome, accountHome].some((home) => home && isWithin(realPathOf(home) ?? home, real));
}

function hasDotPartBelow(folder: string, path: string): boolean {
  return isWithin(path, folder) && path.slice(folder.length).includes("/.");
}

/** The rule that keeps a script from this path, if one does. */
function obstacleTo(fence: FileFence, given: string, real: string, access: FileAccess): string | undefined {
  const outputFolder = fence.outputFolders.map(realPathOf).find((each) => isWithin(real, each));
  const folder = outputFolder ?? realPathOf(fence.folder) ?? "/";
  if (!outputFolder && isTooWide(folder, fence.userHome))
    return (
      `is closed: the working folder ${quote(folder, 200)} is or holds the user's home, so only downloads and ` +
      "screenshots without a path can be used. The user can open a folder with --files DIR"
    );
  // The files of /proc tell of other processes, and hold our own variables. /dev/shm holds plain files.
  if (!isWithin(real, folder) || /^\/(proc|sys|dev(?!\/shm\/))\//.test(real))
    return `is outside ${quote(folder, 200)} and the downloads`;
  // macOS ignores case, and a name that does not exist yet keeps the case that it was given.
  const isClosed = fence.closed.some((each) => isWithin(real.toLowerCase(), realPathOf(each)?.toLowerCase()));
  if (isClosed && !outputFolder) return "belongs to ego-browser itself";
  if (
    hasDotPartBelow(folder, real) ||
    [folder, fence.folder].some((each) => !outputFolder && hasDotPartBelow(each, given))
  )
    return "has, or is a link to, a part whose name starts with a dot";
  if (access === "read" && outputFolder && !isOwnFile(fence.ownFilesLog, real))
    return "is not a file that this profile has downloaded or saved, or has been changed since";
  if (access === "write" && pathExists(real) && !isOwnFile(fence.ownFilesLog, real))
    return "exists, and no script of this profile wrote it as it is now. Choose another name";
  return undefined;
}

/** `path` is absolute. Gives it with its links resolved. */
export function checkInsideFence(fence: FileFence, path: unknown, access: FileAccess): string {
  const given = String(path);
  const real = path === given && given.startsWith("/") && !given.includes("\0") ? realPathOf(given) : undefined;
  const obstacle = real ? obstacleTo(fence, given, real, access) : "leads to no file";
  if (obstacle) throw confinedError(`${quote(given, 200)} ${obstacle}`);
  return real!;
}

/** Chrome reads all that a folder holds, so each file in it has to be readable too. */
export function checkUpload(fence: FileFence, path: unknown): void {
  const real = checkInsideFence(fence, path, "read");
  if (!pathExists(real) || !Deno.statSync(real).isDirectory) return;
  for (const { name, isSymlink } of Deno.readDirSync(real)) {
    // A link to a folder could lead back to this one.
    if (isSymlink && pathExists(`${real}/${name}/.`))
      throw confinedError(`the folder ${quote(real, 200)} holds a link to another`);
    checkUpload(fence, `${real}/${name}`);
  }
}
