import injectedSource from "inline:injected/index.ts";
import type { Connection } from "../../cdp/connection.ts";
import type { FrameState, WorldName } from "../../protocol/tab-model.ts";
import type { TabRecord } from "./tab-record.ts";

/** Calls our code in a frame's isolated world. `call` starts with the name of a function, as in `copyPage().html`. */
export async function callInFrame(
  connection: Connection,
  frame: FrameState | undefined,
  call: string,
): Promise<unknown> {
  if (!frame?.isolated) return undefined;
  const expression = `(globalThis.ego${BUILD_ID}||(${injectedSource},ego${BUILD_ID})).${call}`;
  const request = {
    expression,
    uniqueContextId: frame.isolated.uniqueId,
    userGesture: true,
    returnByValue: true,
    awaitPromise: true,
  };
  return (await connection.send("Runtime.evaluate", request, frame.sessionId)).result.value;
}

/** Runs an expression in each of a tab's frames that has this world. It resolves once all have answered or failed. */
export function evaluateInFrames(
  connection: Connection,
  { live }: TabRecord,
  world: WorldName,
  expression: string,
): Promise<unknown> {
  const contexts = [...(live?.model.frames.values() ?? [])].flatMap((frame) => frame[world] ?? []);
  return Promise.allSettled(
    contexts.map(({ uniqueId, sessionId }) =>
      connection.send("Runtime.evaluate", { expression, uniqueContextId: uniqueId }, sessionId),
    ),
  );
}
