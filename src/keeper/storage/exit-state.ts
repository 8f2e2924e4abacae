// A script in `process.exit()` cannot wait for the keeper, so it leaves the changes to its `state` in a file.
import { messageOf } from "../../core/errors.ts";
import type { ExitState } from "../../protocol/messages.ts";
import { removeIfPresent } from "../../system/os.ts";
import type { Spaces } from "../spaces.ts";

export function exitStateFile(folder: string, clientId: string): string {
  return `${folder}/parting-${clientId}.json`;
}

/** Says whether there was such a file. */
export function saveExitState(path: string, spaces: Spaces): boolean {
  try {
    const { others = [], ...first } = JSON.parse(Deno.readTextFileSync(path)) as ExitState;
    for (const { space, changes } of [first, ...others])
      if (changes.length > 0) spaces.mergeState(typeof space === "string" ? { name: space } : space, changes);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    spaces.report(`the state of a script that called process.exit() was not saved: ${messageOf(error)}`);
  }
  removeIfPresent(path);
  return true;
}

/** The files that were left when an earlier keeper ended. */
export function exitStateFilesIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name }) => (name.startsWith("parting-") ? `${folder}/${name}` : []));
}
