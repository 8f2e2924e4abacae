import type { Protocol } from "devtools-protocol";
import { ignore, messageOf } from "../../core/errors.ts";
import { readStream } from "../../tab/stream.ts";
import type { Tab } from "../../tab/tab.ts";

/** An MP4 file that Chrome encodes. It holds the video until `finish`, which gives its absolute path. */
export async function startMp4(
  title: string,
  tab: Tab,
  path: string,
  format: Protocol.Page.StartScreenRecordingRequest,
): Promise<{ finish(): Promise<string> }> {
  // A script that was killed has left its recording running.
  const left = await tab.send("Page.stopScreenRecording").catch(ignore);
  if (left) tab.send("IO.close", { handle: left.stream }).catch(ignore);
  await tab.send("Page.startScreenRecording", format).catch((error: unknown) => {
    const advice = "Update it, or use a path that ends in .webm, which needs ffmpeg";
    throw new Error(`${title}: this browser does not record MP4 (${messageOf(error)}). ${advice}`, { cause: error });
  });

  return {
    async finish() {
      const { stream } = await tab.send("Page.stopScreenRecording").catch((error: unknown) => {
        throw new Error(`The recording was lost, and ${path} was not written: ${messageOf(error)}`, {
          cause: error,
        });
      });
      const bytes = await readStream(tab, stream);
      if (!bytes.length) throw new Error(`The page drew nothing, so ${path} was not written`);
      return await tab.session.host.writeFile(path, bytes);
    },
  };
}
