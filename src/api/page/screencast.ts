import { checkOptions } from "../../core/options.ts";
import type { Recording, ScreencastOptions } from "../../session/recording/recording.ts";
import { TabPart, TABS } from "../tab-part.ts";
import { type Undoable, undoable } from "../undoable.ts";

/** Records a tab as a video. */
export class Screencast extends TabPart {
  #recording: Promise<Recording> | undefined;

  /**
   * Records the tab until `stop` or the end of the script.
   * @example await page.screencast.start({ path: "sign-in.mp4" }); await page.getByText("Sign in").click();
   */
  async start(options: ScreencastOptions): Promise<Undoable> {
    const title = "page.screencast.start";
    const rules = { path: "string", onFrame: "function", size: "object", quality: "number", fps: "number" } as const;
    checkOptions(title, options, rules);
    if (this.#recording) throw new Error(`${title}: Screencast is already started`);
    const starting = this[TABS].onTab(title, "read", {}, async (progress, tab) => {
      const { startRecording } = await import("../../session/recording/recording.ts");
      return await startRecording(progress, this[TABS].session, tab, options ?? {});
    });
    this.#recording = starting;
    await starting.catch((error: unknown) => {
      this.#recording = undefined;
      throw error;
    });
    return undoable(() => this.#recording === starting && this.stop());
  }

  /** Ends the recording, and waits until its file is whole. */
  async stop(): Promise<void> {
    const recording = this.#recording;
    this.#recording = undefined;
    await (await recording)?.stop();
  }
}
