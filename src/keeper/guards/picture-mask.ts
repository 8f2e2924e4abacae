// Keeps typed secrets out of screenshots and PDFs. The page's text comes here, so that no page is given a secret.
import type { Connection } from "../../cdp/connection.ts";
import { ignoreContextLost } from "../../cdp/errors.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { SecretMask } from "../../core/secret-mask.ts";
import type { FrameState } from "../../protocol/tab-model.ts";
import { callInFrame } from "../tabs/injected-calls.ts";
import type { TabRecord } from "../tabs/tab-record.ts";

const PAGE_PATIENCE_MS = 8000;

/** How many pictures of each tab are being taken. The last one to end puts the text back. */
const underWay = new WeakMap<TabRecord, number>();

async function maskFrame(connection: Connection, frame: FrameState, mask: SecretMask): Promise<void> {
  const texts = ((await callInFrame(connection, frame, "pageTexts()")) ?? []) as string[];
  const changes = mask
    .inPieces(texts)
    .flatMap((masked, index) => (masked === texts[index] ? [] : [[texts[index], masked]]));
  if (changes.length > 0) await callInFrame(connection, frame, `maskTexts(${JSON.stringify(changes)})`);
}

export async function withSecretsMasked<T>(
  connection: Connection,
  tab: TabRecord,
  mask: SecretMask,
  takePicture: () => Promise<T>,
): Promise<T> {
  const frames = (): FrameState[] => [...(tab.live?.model.frames.values() ?? [])];
  underWay.set(tab, (underWay.get(tab) ?? 0) + 1);
  const masking = Promise.all(frames().map((frame) => maskFrame(connection, frame, mask).catch(ignoreContextLost)));
  const restore = (): void => {
    underWay.set(tab, underWay.get(tab)! - 1);
    for (const frame of underWay.get(tab) === 0 ? frames() : [])
      callInFrame(connection, frame, "restoreTexts()").catch(ignore);
  };
  if (!(await settlesWithin(masking, PAGE_PATIENCE_MS))) {
    void masking.then(restore, restore);
    throw new Error("No picture was taken: the page or one of its frames is too busy to be searched for secrets");
  }
  try {
    await masking;
    return await takePicture();
  } finally {
    restore();
  }
}
