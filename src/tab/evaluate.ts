import mainWorldSource from "inline:injected/main-world.ts";
import { ContextLostError, ContextMissingError } from "../cdp/errors.ts";
import { ignore, kindOf } from "../core/errors.ts";
import { decode, encode, type Encoded } from "../core/shared/serializer.ts";
import { describeType } from "../core/text.ts";
import type { Protocol } from "../protocol/types.ts";
import { Handle, handles } from "./handle.ts";
import { PageError, type World } from "./world.ts";

/** A function to run in the page, or its source. It cannot see the script's variables. */
export type PageFunction<Args extends unknown[] = never[], R = unknown> = string | ((...args: Args) => R | Promise<R>);

/** The page navigated while a script's function ran there. It is never run a second time. */
export class EvaluationInterruptedError extends Error {}

const FEW_ELEMENTS = 3;

export function sourceOf(code: unknown, title: string): string {
  if (typeof code === "string") return JSON.stringify(code);
  if (typeof code !== "function")
    throw new TypeError(`${title} takes a function or a string, not ${describeType(code)}`);
  const source = String(code);
  const isMethod = /^(async\s+)?(?!(async|function)\b)[\w$]+\s*\(/.test(source);
  return isMethod ? `(function(o){for(var k in o)return o[k]})({${source}\n})` : `(${source}\n)`;
}

function encodeArguments(args: unknown[], title: string): { encoded: Encoded; used: Handle[] } {
  const used: Handle[] = [];
  const special = (value: unknown): Encoded | undefined => {
    const handle = value instanceof Handle ? value : handles.get(value as object);
    if (handle) return ["handle", used.push(handle) - 1];
    if (kindOf(value) === "Locator")
      throw new TypeError(`${title}: a Locator cannot be an argument; use locator.evaluate(fn)`);
    if (typeof value === "function" || kindOf(value) === "Promise") {
      throw new TypeError(`${title}: ${describeType(value)} cannot be sent to the page as an argument`);
    }
    return undefined;
  };
  return { encoded: encode(args, { special }), used };
}

/** Source that calls a function with an argument, for an init script. */
export function callSource(code: (...args: never[]) => unknown, argument: unknown, title: string): string {
  const { encoded, used } = encodeArguments([argument], title);
  if (used.length > 0) throw new TypeError(`${title}: a handle cannot be an argument here`);
  return `${mainWorldSource}.run(${sourceOf(code, title)},false,${JSON.stringify(encoded)});`;
}

/** The same node, as another frame of its process sees it. */
async function moveNode(world: World, objectId: string): Promise<Protocol.Runtime.RemoteObject> {
  return await world.resolveNode((await world.send("DOM.describeNode", { objectId })).node.backendNodeId);
}

/** A frame can reach into another of its origin, so a node that it gives may not be its own. */
export async function toHandle(world: World, remote: Protocol.Runtime.RemoteObject): Promise<Handle> {
  const { objectId, subtype } = remote;
  if (subtype !== "node" || world.frame.tab.model.frames.size === 1) return Handle.ofValue(world, remote);
  const foreignRoot = await world.callFunction(
    "function(node){const owner=node.ownerDocument??node;return owner===document?null:owner.documentElement}",
    [{ objectId }],
  );
  const frameId =
    foreignRoot.objectId && (await world.send("DOM.describeNode", { objectId: foreignRoot.objectId })).node.frameId;
  if (!frameId) return Handle.ofValue(world, remote);
  const home = await world.frame.tab.frame(frameId).world(world.progress, "main");
  return Handle.ofValue(home, await moveNode(home, objectId!));
}

/** Unlike `evaluateHandle`, it does not wait for a promise. */
export async function propertyHandle(world: World, handle: Handle, name: string): Promise<Handle> {
  const args = [await toCallArgument(handle, world), { value: name }];
  return await toHandle(
    world,
    await world.callFunction("function(value,name){return value[name]}", args, { awaitPromise: false }),
  );
}

async function toCallArgument(handle: Handle, world: World): Promise<Protocol.Runtime.CallArgument> {
  const { objectId, unserializableValue, ...remote } = await handle.remote(world.progress);
  if (objectId && handle.frame !== world.frame) {
    const isReachable = handle.isElement && handle.frame.state.sessionId === world.context.sessionId;
    const moved = isReachable ? await moveNode(world, objectId).catch(ignore) : undefined;
    if (!moved?.objectId) throw new Error(`${world.progress.title}: the handle belongs to another frame`);
    return { objectId: moved.objectId };
  }
  return objectId || unserializableValue ? { objectId, unserializableValue } : { value: remote.value as unknown };
}

async function run(
  world: World,
  code: unknown,
  args: unknown[],
  byValue: boolean,
): Promise<Protocol.Runtime.RemoteObject> {
  const { title } = world.progress;
  const declaration = `function(){return ${mainWorldSource}.run(${sourceOf(code, title)},...arguments)}`;
  const { encoded, used } = encodeArguments(args, title);
  const remotes = await Promise.all(used.map((handle) => toCallArgument(handle, world)));
  try {
    // It may click or submit as well as read.
    world.frame.tab.session.writes.onEvaluate(world.frame.tab);
    const callArguments = [{ value: byValue }, { value: encoded }, ...remotes];
    return await world.callFunction(declaration, callArguments, { returnByValue: byValue, userGesture: true });
  } catch (error) {
    if (error instanceof PageError) error.message = `${title}: ${error.message}`;
    if (!(error instanceof ContextLostError) || error instanceof ContextMissingError) throw error;
  }
  throw new EvaluationInterruptedError(
    `${title}: Execution context was destroyed, most likely because of a navigation`,
  );
}

export async function evaluate(world: World, code: unknown, args: unknown[]): Promise<unknown> {
  return decode((await run(world, code, args, true)).value as Encoded);
}

export async function evaluateHandle(world: World, code: unknown, args: unknown[]): Promise<Handle> {
  return await toHandle(world, await run(world, code, args, false));
}

/** Some elements of the isolated world as one array in the page's own. */
export async function toPageArray(isolated: World, main: World, ids: number[]): Promise<Handle> {
  if (ids.length > FEW_ELEMENTS) {
    const eventType = crypto.randomUUID();
    const listen = (type: string): unknown => {
      const elements: unknown[] = [];
      const listener = (event: Event): void => void (elements[elements.length] = event.composedPath()[0]);
      addEventListener(type, listener, true);
      addEventListener(`${type}-end`, () => removeEventListener(type, listener, true), { once: true });
      return elements;
    };
    const array = await evaluateHandle(main, listen, [eventType]);
    if (await isolated.call("handOver", ids, eventType)) return array;
  }
  const each = ids.map((id) => Handle.ofElement(isolated.element(id)));
  return await evaluateHandle(main, (elements: unknown) => elements, [each]);
}
