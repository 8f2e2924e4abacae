import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { truncate } from "../../core/text.ts";
import type { LoggedStep, Replay } from "../../protocol/messages.ts";
import { SCRIPT_FAILED, SCRIPT_KILLED, SCRIPT_STOPPED, UNDER_WAY } from "../../protocol/steps.ts";
import { VersionedFile } from "../../system/versioned-file.ts";
import type { Client } from "../client.ts";
import type { Space } from "../space.ts";
import type { Spaces } from "../spaces.ts";

const SAVE_DELAY_MS = 1000;
const LONGEST_TEXT = 500;

/** The latest steps of each space's scripts. They last through a restart. */
export class StepLog {
  readonly #spaces: Spaces;
  readonly #steps = new WeakMap<Space, LoggedStep[]>();
  readonly #unsaved = new Set<Space>();
  /** The calls that each script is in, by space. They are not stored. */
  readonly #running = new Map<Client, Map<Space, LoggedStep[]>>();
  /** The scripts that have told how they ended. */
  readonly #failed = new WeakSet<Client>();

  constructor(spaces: Spaces) {
    this.#spaces = spaces;
  }

  /** The steps that have ended, and then those that are under way. */
  read(space: Space): LoggedStep[] {
    return [...this.#ended(space), ...this.#running.values().flatMap((spaces) => spaces.get(space) ?? [])];
  }

  #ended(space: Space): LoggedStep[] {
    return this.#steps.getOrInsertComputed(space, () => this.#file(space).read(this.#spaces.report)?.steps ?? []);
  }

  /** The steps of a script that are under way take the place of those that it sent before. */
  add(space: Space, added: LoggedStep[], script?: Client): void {
    const short = (text: string): string => truncate(this.#spaces.mask().inReport(String(text)), LONGEST_TEXT);
    const bounded = added.slice(-LIMITS.steps).map(({ time, line, action, element, outcome, replay }) => ({
      time: truncate(String(time), LONGEST_TEXT),
      line: Number(line) || undefined,
      action: short(action),
      element: element && short(element),
      outcome: short(outcome),
      replay: replay && this.#storable(replay),
    }));
    const { running = [], ended = [] } = Object.groupBy(bounded, ({ outcome }) =>
      outcome === UNDER_WAY ? "running" : "ended",
    );
    if (script && !script.gone) this.#running.getOrInsert(script, new Map()).set(space, running);
    if (script && ended.some(({ action }) => action === SCRIPT_FAILED || action === SCRIPT_STOPPED))
      this.#failed.add(script);
    this.#steps.set(space, [...this.#ended(space), ...ended].slice(-LIMITS.steps));
    for (const client of space.followers)
      if (client.person) client.emit({ method: "Ego.steps", params: { spaceId: space.id, steps: bounded } });
    if (ended.length === 0) return;
    if (this.#unsaved.size === 0) setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
    if (!space.personal) this.#unsaved.add(space);
  }

  #storable(replay: Replay): Replay | undefined {
    if (JSON.stringify(replay).length > LIMITS.replayLength) return undefined;
    const { inReport } = this.#spaces.mask();
    return { ...replay, code: inReport(String(replay.code)), value: replay.value && inReport(String(replay.value)) };
  }

  /** For what happens to a space apart from a script's calls. */
  addEvent(space: Space, action: string, outcome = "ok"): void {
    this.add(space, [{ time: new Date().toISOString(), action, outcome }]);
  }

  onScriptEnded(script: Client, wasKilled: boolean): void {
    const running = this.#running.get(script) ?? new Map<Space, LoggedStep[]>();
    this.#running.delete(script);
    for (const space of new Set([...script.used, ...running.keys()])) {
      const step = running.get(space)?.at(-1);
      if (space.isClosed) continue;
      if (wasKilled && !this.#failed.has(script) && (step || space === script.selected))
        this.addEvent(space, SCRIPT_KILLED, step ? `It was waiting for ${step.action}` : "It had not finished");
      // The viewers have yet to hear that the step is over.
      else if (step) this.add(space, []);
    }
  }

  save(): void {
    for (const space of this.#unsaved) {
      try {
        if (!space.isClosed) this.#file(space).write({ steps: this.#ended(space) });
      } catch (error) {
        this.#spaces.report(messageOf(error));
      }
    }
    this.#unsaved.clear();
  }

  #file(space: Space): VersionedFile<{ steps: LoggedStep[] }> {
    return new VersionedFile(`${this.#spaces.pathOf(space, "steps")}.json`, 1, ({ steps }) =>
      steps.every(({ action }) => typeof action === "string"),
    );
  }
}
