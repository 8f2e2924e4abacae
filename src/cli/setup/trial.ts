// A real launch, with a profile that is thrown away.
import type { Browser } from "../../chrome/browser.ts";
import { launch } from "../../chrome/launch.ts";
import { printNote } from "../../client/output.ts";
import type { Settings } from "../../client/settings.ts";
import { LONGEST_DELAY_MS, resultWithin } from "../../core/duration.ts";
import { ignore, messageOf } from "../../core/errors.ts";
import { pathExists, succeeds } from "../../system/os.ts";

const PAGE_LIMIT_MS = 30_000;
const SAMPLES = { Latin: ["A", "W"], CJK: ["漢", "字"], emoji: ["😀", "🚗"] };

export type Script = keyof typeof SAMPLES;
export type Trial = { version: string; missingFonts?: Script[] } | { failure: string };

/** Runs in the page. Without a font, two different characters are drawn as the same box. */
function scriptsWithoutFont(samples: Record<string, string[]>): string[] {
  const draw = (character: string): string => {
    const context = new OffscreenCanvas(48, 48).getContext("2d")!;
    context.font = "32px sans-serif";
    context.fillText(character, 4, 36);
    return context.getImageData(0, 0, 48, 48).data.join();
  };
  return Object.keys(samples).filter((script) => new Set(samples[script]!.map(draw)).size === 1);
}

async function drawSamples({ connection }: Browser): Promise<Script[]> {
  const { targetId } = await connection.send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await connection.send("Target.attachToTarget", { targetId, flatten: true });
  connection.events.listen(({ method }) => method === "Inspector.targetCrashed" && connection.failSession(sessionId));
  const expression = `(${scriptsWithoutFont.toString()})(${JSON.stringify(SAMPLES)})`;
  const { result } = await connection.send("Runtime.evaluate", { expression, returnByValue: true }, sessionId);
  if (!Array.isArray(result.value)) throw new Error(result.description);
  return result.value as Script[];
}

async function tryPage(browser: Browser): Promise<Trial> {
  const drawn = drawSamples(browser).then(
    (missingFonts) => ({ version: browser.version, missingFonts }),
    (error: unknown) => ({ failure: `${browser.version} started, but its page failed: ${messageOf(error)}` }),
  );
  const failure = `${browser.version} started, but drew no page in ${PAGE_LIMIT_MS / 1000} s`;
  return (await resultWithin<Trial>(drawn, PAGE_LIMIT_MS)) ?? { failure };
}

/** Beside the real profile, since a browser may be able to write to one place and not to another. */
function makeFolder(profileFolder: string): Disposable & { path: string } {
  // `sudo ego-browser install` must leave no folders of root's in the user's home.
  const absent: string[] = [];
  for (let path = profileFolder; path && !pathExists(path); path = path.replace(/\/[^/]*$/, "")) absent.push(path);
  let path: string;
  try {
    Deno.mkdirSync(profileFolder, { recursive: true, mode: 0o700 });
    path = Deno.makeTempDirSync({ dir: profileFolder, prefix: "doctor-" });
  } catch {
    // The socket's check tells of a home that cannot be used. This is where --once would go.
    path = Deno.makeTempDirSync({ prefix: "ego-browser-doctor-" });
  }
  // It fails where another call has begun to use the profile.
  const remove = (): void => [path, ...absent].forEach((each) => Deno.removeSync(each, { recursive: each === path }));
  return { path, [Symbol.dispose]: () => succeeds(remove) };
}

/** Starts the browser and has it draw text. An attached browser is only asked for its version. */
export async function tryBrowser({ launch: options, installFolder, profileFolder }: Settings): Promise<Trial> {
  // A launched browser does not keep the process alive.
  await using cleanup = new AsyncDisposableStack();
  cleanup.adopt(setInterval(ignore, LONGEST_DELAY_MS), clearInterval);
  const closedLater = (browser: Browser): Browser => cleanup.adopt(browser, () => browser.close());
  try {
    if (options.cdp) {
      const { attach } = await import("../../chrome/attach.ts");
      return { version: closedLater(await attach(options.cdp, printNote)).version };
    }
    const folder = cleanup.use(makeFolder(profileFolder));
    return await tryPage(closedLater(await launch(options, folder.path, installFolder)));
  } catch (error) {
    return { failure: messageOf(error) };
  }
}
