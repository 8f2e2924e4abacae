import { ContextLostError } from "../cdp/errors.ts";
import { NAVIGATING } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import { ISOLATED_WORLD } from "../protocol/messages.ts";
import type { FrameState, WorldName } from "../protocol/tab-model.ts";
import type { Tab } from "./tab.ts";
import { type PageCalls, PageElement, type Reply, World } from "./world.ts";

/** A frame, through all the documents that it shows. */
export class TabFrame {
  readonly tab: Tab;
  /** Absent for the main frame, whose id changes when its tab is reopened. */
  readonly #childId: string | undefined;
  #lastState: FrameState | undefined;

  constructor(tab: Tab, childId?: string) {
    this.tab = tab;
    this.#childId = childId;
    if (childId) this.#lastState = tab.model.frames.get(childId);
  }

  get id(): string {
    return this.#childId ?? this.tab.model.mainFrame.id;
  }

  get isDetached(): boolean {
    return !this.tab.model.frames.has(this.id) || this.tab.closed !== undefined;
  }

  /** The last known state, if the frame is detached. */
  get state(): FrameState {
    const state = (this.#lastState = this.tab.model.frames.get(this.id) ?? this.#lastState);
    if (!state) throw new ContextLostError("The frame was detached");
    return state;
  }

  get parent(): TabFrame | undefined {
    const { parentId } = this.state;
    return parentId === undefined ? undefined : this.tab.frame(parentId);
  }

  children(): TabFrame[] {
    return this.tab.model.children(this.id).map(({ id }) => this.tab.frame(id));
  }

  /** A JavaScript world of the current document, once it exists. */
  async world(progress: Progress, name: WorldName = "isolated"): Promise<World> {
    const current = (): World | undefined => {
      if (this.isDetached) throw new ContextLostError("The frame was detached");
      const context = this.state[name];
      return context && new World(this, context, progress);
    };
    const ready = current();
    if (ready) return ready;
    // A frame that has loaded nothing yet gets its worlds only on demand.
    const request = { frameId: this.id, worldName: ISOLATED_WORLD };
    this.tab.connection.post("Page.createIsolatedWorld", request, this.state.sessionId);
    return await progress.until(this.tab.events, current);
  }

  /** Runs `work` in a world of its document, again if that document goes away. */
  async inWorld<T>(progress: Progress, name: WorldName, work: (world: World) => Promise<T>): Promise<T> {
    const { value } = await progress.retry<{ value: T }>(async () => {
      try {
        return { value: await work(await this.world(progress, name)) };
      } catch (error) {
        if (!(error instanceof ContextLostError) || this.isDetached) throw error;
        return NAVIGATING;
      }
    });
    return value;
  }

  /** Calls our code in whichever document it has. */
  call<K extends keyof PageCalls>(progress: Progress, name: K, ...args: Parameters<PageCalls[K]>): Promise<Reply<K>> {
    return this.inWorld(progress, "isolated", (world) => world.call(name, ...args));
  }

  /** The `<iframe>` that shows this frame. */
  async owner(progress: Progress): Promise<PageElement> {
    const { parent } = this;
    if (!parent) throw new Error("The main frame has no frame element");
    const world = await parent.world(progress);
    const { backendNodeId } = await world.send("DOM.getFrameOwner", { frameId: this.id });
    return await PageElement.adopt(world, backendNodeId);
  }
}
