// What a page and a context can both set up.
import bindingsSource from "inline:injected/bindings.ts";
import { ignore, isError } from "../core/errors.ts";
import { checkValue } from "../core/options.ts";
import { decode, encode, type Encoded } from "../core/shared/serializer.ts";
import { quote } from "../core/text.ts";
import { checkHeaders } from "../protocol/headers.ts";
import type { Setup } from "../protocol/messages.ts";
import { command } from "../protocol/types.ts";
import { decodeText } from "../system/text-file.ts";
import { callSource } from "../tab/evaluate.ts";
import type { TabFrame } from "../tab/frame.ts";
import type { TabSet } from "./tab-set.ts";

export type InitScript<A> = string | ((arg: A) => unknown) | { content?: string; path?: string };
/** How often each init script and each binding has been added. */
const added = new WeakMap<TabSet, Map<string, number>>();

function remember(tabs: TabSet, item: string): number {
  const counts = added.getOrInsert(tabs, new Map());
  counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts.get(item)!;
}

/** Makes a setting that lasts beyond the script. */
export function setLasting(tabs: TabSet, method: string, setup: Setup): Promise<void> {
  return tabs.configure(method, (_, scope) => tabs.session.setUp(scope, setup));
}

/** Gives a way to remove it. */
export function addInitScript<A>(
  tabs: TabSet,
  script: InitScript<A>,
  arg: A | undefined,
): Promise<() => Promise<void>> {
  const { session } = tabs;
  const readSource = (title: string): string | Promise<string> | undefined => {
    if (typeof script === "function") return callSource(script, arg, title);
    if (typeof script === "string") return script;
    const { content, path } = script ?? {};
    return content ?? (path && session.host.readFile(path).then((bytes) => decodeText(bytes, path)));
  };
  return tabs.configure("addInitScript", async ({ title }, scope) => {
    // Without an await, a script that is not read from a file is set up before the caller's next call.
    const read = readSource(title);
    const source = typeof read === "object" ? await read : read;
    if (typeof source !== "string") throw new TypeError(`${title} takes a function, a string, { content } or { path }`);
    // A script that is run again replaces its init scripts instead of adding them once more.
    const key = `init ${remember(tabs, source)} ${source}`;
    const commands = [command("Page.addScriptToEvaluateOnNewDocument", { source: `{${source}\n}` })];
    await session.setUp(scope, { key, commands });
    return () => session.setUp(scope, { key, commands: [] });
  });
}

export function headersSetup(title: string, given: Record<string, string>): Setup {
  const headers = checkHeaders(title, given);
  return { key: "headers", commands: [command("Network.setExtraHTTPHeaders", { headers })], value: headers };
}

/** It gets the page and the frame that called it. */
type PageCallback = (page: TabSet, frame: TabFrame | undefined, args: never[]) => unknown;

/** Gives the pages a global function that runs in the script. */
export function connectBinding(
  tabs: TabSet,
  name: string,
  binding: PageCallback,
): { applied: Promise<unknown>; listening: Disposable } {
  const { session } = tabs;
  const { connection, welcome } = session;
  const channel = `${welcome.clientId}_${crypto.randomUUID().slice(0, 8)}`.replace("-", "_");

  const listening = connection.events.listen(({ method, params, tabId, sessionId }) => {
    const tab = session.tabs.get(tabId ?? "");
    if (method !== "Runtime.bindingCalled" || params.name !== channel || !tab) return;
    const { executionContextId, payload } = params;
    const answer = async (): Promise<void> => {
      const [call, args] = JSON.parse(payload) as [number, Encoded];

      const frame = tab.frameOfContext(executionContextId, sessionId);
      const outcome = await Promise.try(binding, tabs.pageOf(tab), frame, decode(args) as never[]).then(
        (value) => [false, encode(value)],
        (error) => [
          true,
          encode(isError(error) ? Object.assign(new Error(error.message), { name: error.name, stack: "" }) : error),
        ],
      );
      const callArguments = [call, ...outcome].map((value) => ({ value }));
      const functionDeclaration = `function(){${channel}_answer(...arguments)}`;
      await tab.send(
        "Runtime.callFunctionOn",
        { functionDeclaration, executionContextId, arguments: callArguments },
        sessionId,
      );
    };
    // The page may have left, or have called the channel with something of its own.
    answer().catch(ignore);
  });
  session.holds.add(listening);
  const source = `${bindingsSource}.expose(${JSON.stringify(name)},"${channel}")`;
  const applied = tabs.keep({
    key: channel,
    cleanupExpression: `globalThis.${channel}_end?.()`,
    commands: [
      command("Runtime.enable"),
      command("Runtime.addBinding", { name: channel }),
      command("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }),
    ],
  });
  return { applied, listening };
}

/** Gives a way to remove it. */
export async function exposeBinding(tabs: TabSet, name: string, binding: PageCallback): Promise<() => Promise<void>> {
  const title = `${tabs.kind}.exposeFunction`;
  checkValue(`${title}: the name`, name, "string");
  if (remember(tabs, `binding ${name}`) > 1)
    throw new Error(`${title}: Function ${quote(name)} has been already registered`);
  const { applied, listening } = connectBinding(tabs, name, binding);
  await tabs.configure("exposeFunction", () => applied);
  return async () => {
    listening[Symbol.dispose]();
    tabs.session.holds.delete(listening);
    added.get(tabs)!.delete(`binding ${name}`);
    const removal = command("Page.addScriptToEvaluateOnNewDocument", {
      source: `delete globalThis[${JSON.stringify(name)}]`,
      runImmediately: true,
    });
    await tabs.keep({ key: `removal ${crypto.randomUUID()}`, commands: [removal] });
  };
}
