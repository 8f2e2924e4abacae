// The one module that knows which form of the executable this is.
import { attempt } from "../system/os.ts";

/** Each bundle has its own copy of this module, so the launcher's path is kept on the global object. */
const LAUNCHER_FILE = Symbol.for("ego-browser.launcher");
const globals = globalThis as { [LAUNCHER_FILE]?: string };

/** Linux adds this to the path of a program whose file has been replaced, by an upgrade or by another first call. */
function ownProgram(): string {
  return Deno.execPath().replace(/ \(deleted\)$/, "");
}

/** The file that the user has installed, and that an upgrade replaces. */
export function installedProgram(): string | undefined {
  return Deno.build.standalone ? ownProgram() : globals[LAUNCHER_FILE];
}

/** That file, and the folder into which the packed form has unpacked itself. */
export function programFiles(): string[] {
  return [installedProgram(), Deno.build.standalone ? undefined : import.meta.dirname].flatMap((path) => path ?? []);
}

/** Changes when the installed program is replaced. Undefined while there is none. */
export function installedStamp(): string | undefined {
  const file = attempt(() => Deno.statSync(installedProgram()!));
  return file && [file.ino, file.size, Number(file.mtime)].join();
}

/** The system has no glibc that will do, so the packed form's launcher has started Deno through its own loader. */
export function usesOwnGlibc(): boolean {
  return !Deno.build.standalone && ownProgram().endsWith("/ld.so");
}

/** Starts another copy of this program as the keeper, as a runner, or for a script that needs rights. */
export function spawnSelf(role: "keeper" | "runner" | "script", options: Deno.CommandOptions): Deno.ChildProcess {
  const folder = import.meta.dirname;
  // `deno run` lets a process without rights import only what its first module names.
  const entry = role === "runner" ? "runner.mjs" : "main.mjs";
  const launcher = {
    DENO_DIR: `${folder}/cache`,
    DENO_NO_UPDATE_CHECK: "1",
    EGO_BROWSER_CALLER_DENO_DIR: Deno.env.get("DENO_DIR") ?? "",
  };
  const isPacked = !Deno.build.standalone;
  const forLoader = usesOwnGlibc() ? ["--library-path", "$ORIGIN", `${folder}/deno`] : [];
  return new Deno.Command(ownProgram(), {
    ...options,
    args: [...(isPacked ? [...forLoader, "run", ...RUNTIME_FLAGS.split(" "), `${folder}/${entry}`] : []), `--${role}`],
    env: { ...(isPacked && launcher), ...options.env },
  }).spawn();
}

/** Undoes the launcher's changes, so that a script and its children see the caller's environment. */
export function restoreCallerEnvironment(): void {
  const callersFolder = Deno.env.get("EGO_BROWSER_CALLER_DENO_DIR");
  if (callersFolder === undefined) return;
  globals[LAUNCHER_FILE] = Deno.env.get("EGO_BROWSER_LAUNCHER");
  for (const name of ["DENO_DIR", "DENO_NO_UPDATE_CHECK", "EGO_BROWSER_CALLER_DENO_DIR", "EGO_BROWSER_LAUNCHER"])
    Deno.env.delete(name);
  if (callersFolder) Deno.env.set("DENO_DIR", callersFolder);
}
