import type { Blocked } from "../core/blocked.ts";
import { Progress } from "../core/progress.ts";
import { type PageSignal, SIGNAL_BINDING } from "../core/shared/page-signal.ts";
import { escapePageText } from "../core/text.ts";
import type { WithNodes } from "../injected/dom/registry.ts";
import type { ElementArguments, ElementCall, ElementCalls } from "../injected/element-calls.ts";
import type { InjectedApi } from "../injected/index.ts";
import type { OnDemandApi } from "../injected/on-demand/index.ts";
import type { ContextState } from "../protocol/tab-model.ts";
import type { Method, Params, Protocol, Result } from "../protocol/types.ts";
import type { TabFrame } from "./frame.ts";
import type { Tab } from "./tab.ts";

type CallArgument = Protocol.Runtime.CallArgument;
type RemoteObject = Protocol.Runtime.RemoteObject;
/** Our code in the isolated world. A name with a dot is in the on-demand bundle. */
export type PageCalls = InjectedApi & OnDemandApi;
export type Reply<K extends keyof PageCalls> = Awaited<ReturnType<PageCalls[K]>>;

const NOT_INJECTED = "ego-browser is not injected";
/** Gives the backend node ids of an array's nodes in the reply itself. */
const WITH_NODE_IDS = { serialization: "deep", maxDepth: 1, additionalParameters: { maxNodeDepth: 0 } } as const;

/** A function in the page threw. */
export class PageError extends Error {}

export function describeException({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  const whole = exception?.description ?? (exception && "value" in exception ? String(exception.value) : text);
  return whole.replace(/\n\s+at [^]*/, "");
}

/** Hears what our code reports: in one document, or else in any of the tab's. */
export function listenToSignals(tab: Tab, listener: (message: PageSignal) => void, context?: ContextState): Disposable {
  return tab.events.listen(({ method, params, sessionId }) => {
    if (method !== "Runtime.bindingCalled" || params.name !== SIGNAL_BINDING) return;
    const isWanted = !context || (params.executionContextId === context.id && sessionId === context.sessionId);
    if (isWanted) listener(JSON.parse(params.payload) as PageSignal);
  });
}

/** One JavaScript world of one document, for the length of one public call. */
export class World {
  readonly frame: TabFrame;
  readonly context: ContextState;
  readonly progress: Progress;

  constructor(frame: TabFrame, context: ContextState, progress: Progress) {
    this.frame = frame;
    this.context = context;
    this.progress = progress;
  }

  get objectGroup(): string {
    return this.frame.tab.session.welcome.clientId;
  }

  element(id: number): PageElement {
    return new PageElement(this, id);
  }

  /** The same world with no deadline, for tidying up, which has to happen after a timeout too. */
  get untimed(): World {
    return new World(this.frame, this.context, new Progress(this.progress.title, 0));
  }

  /** Whether its document is still the frame's. */
  get isCurrent(): boolean {
    const { main, isolated } = this.frame.state;
    return !this.frame.isDetached && [main, isolated].some((context) => context?.uniqueId === this.context.uniqueId);
  }

  /** False once input has led away from its document, or has raised a dialog. */
  get canAnswer(): boolean {
    return this.isCurrent && !this.frame.tab.dialog;
  }

  async send<M extends Method>(method: M, params?: Params<M>): Promise<Result<M>> {
    this.progress.throwIfAborted();
    return await this.progress.race(this.frame.tab.send(method, params, this.context.sessionId, this.progress));
  }

  async callFunction(
    functionDeclaration: string,
    args: CallArgument[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest> = {},
  ): Promise<RemoteObject> {
    const { result, exceptionDetails } = await this.send("Runtime.callFunctionOn", {
      functionDeclaration,
      arguments: args,
      uniqueContextId: this.context.uniqueId,
      objectGroup: this.objectGroup,
      awaitPromise: true,
      ...options,
    });
    if (exceptionDetails) throw new PageError(escapePageText(describeException(exceptionDetails)));
    return result;
  }

  /** Calls our code in the isolated world. */
  async call<K extends keyof PageCalls>(name: K, ...args: Parameters<PageCalls[K]>): Promise<Reply<K>> {
    const values = args.map((value) => ({ value }));
    return (await this.callInjected(name, values)).value as Reply<K>;
  }

  /** For a call that takes nodes. Those that have left the page are passed over. */
  async callOnNodes<K extends keyof PageCalls>(name: K, backendNodeIds: Iterable<number>): Promise<Reply<K>> {
    const resolved = await Promise.allSettled([...backendNodeIds].map((id) => this.resolveNode(id)));
    const objectIds = resolved.flatMap((each) => (each.status === "fulfilled" && each.value.objectId) || []);
    const args = objectIds.map((objectId) => ({ objectId }));
    const { value } = (await this.callInjected(name, args)) as { value: Reply<K> };
    for (const objectId of objectIds) this.release(objectId);
    return value;
  }

  /** For a call that answers `withNodes`. */
  async callForNodes<K extends keyof PageCalls>(
    name: K,
    ...args: Parameters<PageCalls[K]>
  ): Promise<{ reply: Reply<K> extends WithNodes<infer T> ? T : never; backendNodeIds: number[] }> {
    const values = args.map((value) => ({ value }));
    const options = { serializationOptions: WITH_NODE_IDS };
    const { deepSerializedValue, objectId } = await this.callInjected(name, values, options);
    const [json, ...nodes] = deepSerializedValue!.value as [{ value: string }, ...NodeValue[]];
    if (nodes.length > 0) this.release(objectId);
    // A node that comes twice is described only once.
    const described = new Map(
      nodes.filter((node) => node.value).map((node) => [node.weakLocalObjectReference, node.value]),
    );
    const backendNodeIds = nodes.map(
      (node) => (node.value ?? described.get(node.weakLocalObjectReference))!.backendNodeId,
    );
    return { reply: JSON.parse(json.value) as never, backendNodeIds };
  }

  async callInjected(
    name: keyof PageCalls,
    args: CallArgument[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest> = { returnByValue: true },
  ): Promise<RemoteObject> {
    const isOnDemand = name.includes(".");
    const api = `globalThis.ego${BUILD_ID}${isOnDemand ? "onDemand" : ""}`;
    try {
      const declaration = `function(name,...args){if(!${api})throw"${NOT_INJECTED}";return ${api}[name](...args)}`;
      return await this.callFunction(declaration, [{ value: name }, ...args], options);
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      // What our own code throws is meant for the agent, and only lacks the name of the call.
      if (error.message !== NOT_INJECTED)
        throw new Error(`${this.progress.title}: ${error.message.replace(/^\w*Error: /, "")}`);
    }
    // The keeper injects only its own build's first bundle, and none into a frame that has loaded nothing.
    const bundle = isOnDemand ? import("inline:injected/on-demand/index.ts") : import("inline:injected/index.ts");
    await this.callFunction(`function(){${api}||${(await bundle).default}}`, []);
    return await this.callInjected(name, args, options);
  }

  async resolveNode(backendNodeId: number): Promise<RemoteObject> {
    const { objectGroup, context } = this;
    return (await this.send("DOM.resolveNode", { backendNodeId, objectGroup, executionContextId: context.id })).object;
  }

  /** Hears what our code in this document reports. */
  listen(listener: (message: PageSignal) => void): Disposable {
    return listenToSignals(this.frame.tab, listener, this.context);
  }

  release(objectId: string | undefined): void {
    if (objectId) this.frame.tab.connection.post("Runtime.releaseObject", { objectId }, this.context.sessionId);
  }
}

interface NodeValue {
  value?: { backendNodeId: number };
  weakLocalObjectReference?: number;
}

/** An element, by its number in a document's isolated world. */
export class PageElement {
  readonly world: World;
  readonly id: number;
  /** A call that the lookup already made, and its result. If the next call is the same, it needs no round trip. */
  #made: (ElementCall & { value: unknown }) | undefined;

  constructor(world: World, id: number, made?: ElementCall & { value: unknown }) {
    this.world = world;
    this.id = id;
    this.#made = made;
  }

  static async adopt(world: World, backendNodeId: number): Promise<PageElement> {
    const { objectId } = await world.resolveNode(backendNodeId);
    const { value } = (await world.callInjected("idOf", [{ objectId }])) as { value: number };
    world.release(objectId);
    return new PageElement(world, value);
  }

  get frame(): TabFrame {
    return this.world.frame;
  }

  /** Is blocked if the element has left the page. */
  async call<K extends keyof ElementCalls>(
    name: K,
    ...args: ElementArguments<K>
  ): Promise<Awaited<ReturnType<ElementCalls[K]>> | Blocked> {
    const made = this.#made;
    this.#made = undefined;
    const isMade = made?.name === name && JSON.stringify(made.args) === JSON.stringify(args);
    return (isMade ? made.value : await this.world.call("on", this.id, name, args)) as
      Awaited<ReturnType<ElementCalls[K]>> | Blocked;
  }

  async backendNodeId(): Promise<number> {
    return (await this.world.callForNodes("nodes", [this.id])).backendNodeIds[0]!;
  }

  /** The frame that this element shows, if it is an iframe. */
  async contentFrame(): Promise<TabFrame | undefined> {
    const { node } = await this.world.send("DOM.describeNode", { backendNodeId: await this.backendNodeId() });
    const isChild = node.frameId !== undefined && node.frameId !== this.frame.id;
    return isChild ? this.frame.tab.frame(node.frameId!) : undefined;
  }
}
