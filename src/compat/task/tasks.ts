// The globals of the original's `taskSpace()` interface.
import type { SpaceTarget, TaskSpaces } from "../../api/task-spaces.ts";
import { SpaceHeldError } from "../../core/errors.ts";
import { checkOptions } from "../../core/options.ts";
import { quote } from "../../core/text.ts";
import { heldError, type SpaceInfo } from "../../protocol/messages.ts";
import type { Session } from "../../session/session.ts";
import { Labels } from "./labels.ts";
import { Task } from "./task.ts";

const NAME_IN_USE = "EGO_TASK_SPACE_NAME_IN_USE";

/** A task prints, and spreads, as these values. */
function showing(task: Task, values: object): Task {
  return Object.defineProperties(task, Object.getOwnPropertyDescriptors(values));
}

export class Tasks {
  readonly #session: Session;
  readonly #spaces: TaskSpaces;
  readonly #labels = new Map<number, Labels>();
  /** Calls that ask for a new space at once share its first page. */
  readonly #firstPages = new Map<number, Promise<unknown>>();

  constructor(session: Session, spaces: TaskSpaces) {
    this.#session = session;
    this.#spaces = spaces;
  }

  profiles(): { id: string; name: string; isDefault: true }[] {
    // With --once, the folder is a temporary one.
    const id = /\/profiles\/([^/]+)\/[^/]+$/.exec(this.#session.welcome.exitStateFile)?.[1] ?? "default";
    return [{ id, name: id, isDefault: true }];
  }

  async open(space: SpaceTarget, options?: { profileId?: string }): Promise<Task> {
    checkOptions("taskSpace", options, { profileId: "string" });
    const { id: profile } = this.profiles()[0]!;
    if ((options?.profileId ?? profile) !== profile)
      throw new Error(
        `taskSpace: this call has only the profile ${quote(profile)}. --profile NAME runs it in another.`,
      );
    const taken = (await this.#spaces.list()).find(({ name, ownership }) => name === space && ownership === "user");
    const { isConfined } = this.#session.welcome;
    if (taken) {
      const otherwise = isConfined
        ? ", or ask them to give it back"
        : ` or, if they agree, call claimTaskSpace(${taken.id})`;
      const message = `The name ${quote(taken.name)} is that of a space of the user's. Pick another name${otherwise}.`;
      throw Object.assign(new SpaceHeldError(message, "EGO_TASK_SPACE_INACTIVE"), { error_code: NAME_IN_USE });
    }
    const info = await this.#spaces.useOrCreate(space);
    if (info.ownership === "user") throw heldError(info, isConfined)!;
    const task = this.#task(info, false);
    const isNew = this.#labels.get(info.id)!.isUnused && this.#session.tabsOf(info.id).length === 0;
    if (isNew && info.ownership === "agent") void this.#firstPages.getOrInsertComputed(info.id, () => task.newPage());
    await this.#firstPages.get(info.id);
    return showing(task, { spaceId: info.id, name: info.name, ownership: info.ownership });
  }

  async claim(space: SpaceTarget): Promise<Task> {
    const info = await this.#spaces.claim(space);
    return showing(this.#task(info, true), info);
  }

  async takeOver(space?: SpaceTarget): Promise<Task> {
    const outcome = await this.#spaces.takeOver(space);
    return showing(this.#task(await this.#session.ensureSpace(), true), outcome);
  }

  #task(info: SpaceInfo, isFromUser: boolean): Task {
    const labels = this.#labels.getOrInsertComputed(info.id, () => new Labels(this.#session, info.id));
    return new Task(this.#session, this.#spaces, labels, info, isFromUser);
  }
}
