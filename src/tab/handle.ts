import type { Progress } from "../core/progress.ts";
import type { ContextState } from "../protocol/tab-model.ts";
import type { Protocol } from "../protocol/types.ts";
import type { TabFrame } from "./frame.ts";
import { PageElement, World } from "./world.ts";

type RemoteObject = Protocol.Runtime.RemoteObject;

/** The handle behind each `JSHandle` and `ElementHandle`, so that they can be arguments of `evaluate`. */
export const handles = new WeakMap<object, Handle>();

/** A value in one document. An element is made known to the page's world, or to ours, when that is first needed. */
export class Handle {
  readonly frame: TabFrame;
  readonly #origin: ContextState;
  #remote: RemoteObject | undefined;
  #elementId: number | undefined;
  #disposed = false;

  private constructor(world: Pick<World, "frame" | "context">, remote?: RemoteObject, elementId?: number) {
    this.frame = world.frame;
    this.#origin = world.context;
    this.#remote = remote;
    this.#elementId = elementId;
  }

  static ofValue(mainWorld: Pick<World, "frame" | "context">, remote: RemoteObject): Handle {
    return new Handle(mainWorld, remote);
  }

  static ofElement({ world, id }: PageElement): Handle {
    return new Handle(world, undefined, id);
  }

  get isElement(): boolean {
    return this.#elementId !== undefined || this.#remote?.subtype === "node";
  }

  get description(): string {
    return this.isElement ? "JSHandle@node" : describeRemote(this.#remote!);
  }

  async remote(progress: Progress): Promise<RemoteObject> {
    const origin = this.#world(progress);
    if (this.#remote) return this.#remote;
    const backendNodeId = await origin.element(this.#elementId!).backendNodeId();
    return (this.#remote = await (await this.frame.world(progress, "main")).resolveNode(backendNodeId));
  }

  async element(progress: Progress): Promise<PageElement> {
    const origin = this.#world(progress);
    const isolated = await this.frame.world(progress);
    if (this.#elementId === undefined) {
      const { node } = await origin.send("DOM.describeNode", { objectId: this.#remote!.objectId });
      this.#elementId = (await PageElement.adopt(isolated, node.backendNodeId)).id;
    }
    return isolated.element(this.#elementId);
  }

  /** Where a script's function on it runs. */
  async mainWorld(progress: Progress): Promise<World> {
    return this.#isOfWorker ? this.#world(progress) : await this.frame.world(progress, "main");
  }

  get #isOfWorker(): boolean {
    return this.frame.tab.model.workers.get(this.#origin.sessionId)?.context?.uniqueId === this.#origin.uniqueId;
  }

  dispose(): void {
    this.#disposed = true;
    const objectId = this.#remote?.objectId;
    if (objectId) this.frame.tab.connection.post("Runtime.releaseObject", { objectId }, this.#origin.sessionId);
  }

  #world(progress: Progress): World {
    const world = new World(this.frame, this.#origin, progress);
    if (this.#disposed) throw new Error(`${progress.title}: the handle is disposed`);
    const isPrimitive = !this.isElement && !this.#remote?.objectId;
    if (world.isCurrent || isPrimitive || this.#isOfWorker) return world;
    throw new Error(
      `${progress.title}: the handle's document is gone, after a navigation. A locator would find the element again.`,
    );
  }
}

/** A remote value as `console.log` in the page would put it in text. */
export function describeRemote(remote: RemoteObject): string {
  const { type, subtype, preview, description } = remote;
  if (type === "undefined") return "undefined";
  if ("value" in remote) return String(remote.value);
  if (subtype === "node") return "JSHandle@node";
  if (preview && subtype === "array") {
    const items = preview.properties.filter(({ name }) => /^\d+$/.test(name));
    return `[${items.map(({ value }) => value).join(", ")}]`;
  }
  if (preview && description === "Object")
    return `{${preview.properties.map(({ name, value }) => `${name}: ${value}`).join(", ")}}`;
  return remote.unserializableValue ?? description ?? type;
}
