// A slider with one handle or two, or a spinbutton that is no input.
import { sendInput, typeText } from "../actions/input.ts";
import type { Blocked } from "../core/blocked.ts";
import { NUMBER_RANGE } from "../core/shared/same-text.ts";
import { quote } from "../core/text.ts";
import type { Slider } from "../injected/on-demand/widgets/slider.ts";
import type { PageElement } from "../tab/world.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, type KeyPair, lookWhenSettled, pointAway, pointTo, pollFrames, stepTo } from "./gestures.ts";

/** A longer way is dragged first, since each key takes a millisecond or two. */
const MOST_KEYS = 300;

function checkBounds({ world }: PageElement, text: string, min: number, max: number): number {
  const goal = text.trim() === "" ? NaN : Number(text);
  if (goal >= min && goal <= max) return goal;
  const bounds = max < Number.MAX_VALUE ? ` from ${min} to ${max}` : "";
  throw new Error(`${world.progress.title}: it takes a number${bounds}, not ${quote(text)}`);
}

/** Moves one handle. */
async function sliderWidget(slider: PageElement, state: Slider, goal: number): Promise<Widget<number>> {
  const { world, frame } = slider;
  const { progress } = world;
  const { min, max, isVertical, trackLength, handleId } = state;
  const handle = world.element(handleId);
  const readNow = async (): Promise<number> => {
    const { value } = await ask(slider, "readSlider");
    return Math.abs(value - goal) < 1e-9 ? goal : (value ?? NaN);
  };
  const readShown = (): Promise<number> => pollFrames(slider, readNow, Number.isFinite);
  // Its tooltip may be written only as the pointer comes to it.
  const read = async (): Promise<number> => {
    const value = await readNow();
    if (Number.isFinite(value)) return value;
    await pointAway(slider);
    await pointTo(handle);
    return await readShown();
  };
  const before = await read();
  if (!Number.isFinite(before))
    throw new Error(`${progress.title}: it shows no number. Drag its handle, or press the arrow keys.`);
  const drag = async (to: number, moves = 8): Promise<void> => {
    const start = await pointTo(handle);
    await sendInput(progress, frame, async (devices, batch) => {
      devices.mouseDown(batch);
      try {
        await batch.handled();
        const isBounded = max < Number.MAX_VALUE;
        const first = await readShown();
        for (let offset = 0, rounds = 0, last; rounds < moves; rounds++) {
          const value = await readShown();
          // Some state their value only once they are let go.
          if (value === to || Number.isNaN(value) || (value === last && rounds === 1)) break;
          last = value;
          if (isBounded) offset += ((to - value) / (max - min)) * trackLength;
          else if (value === first) offset = (Math.sign(to - value) * trackLength) / 10;
          else offset *= (to - first) / (value - first);
          await devices.move(
            batch,
            isVertical ? { x: start.x, y: start.y - offset } : { x: start.x + offset, y: start.y },
            2,
          );
          await batch.handled();
          await world.call("nextFrame");
        }
      } finally {
        devices.mouseUp(batch);
      }
    });
  };
  const write = async (to: number): Promise<undefined> => {
    await handle.call("focus");
    await ask(slider, "setSliderBeside", to);
    const arrows: KeyPair[] = [
      ["ArrowUp", "ArrowDown"],
      ["ArrowRight", "ArrowLeft"],
    ];
    const isFar = Math.abs(to - (await read())) > MOST_KEYS;
    if (isFar && trackLength > 0) await drag(to);
    const isFocused = (await handle.call("hasFocus")) === true;
    if (isFocused && trackLength === 0 && (await slider.call("takesTyping")) === true)
      await typeText(progress, frame, String(to));
    const value = isFocused
      ? await stepTo(slider, read, to, [...(isFar ? [["PageUp", "PageDown"] as KeyPair] : []), ...arrows])
      : await read();
    if (value === to || value !== before || trackLength === 0) return;
    await drag(to);
    // One that states its value a move late has been corrected too far.
    const reached = await lookWhenSettled(slider, read);
    if (reached !== to && reached !== value) await drag(to, 1);
  };
  return {
    read,
    write,
    isSame: (shown, wanted) => shown === wanted,
    describe: String,
    explain: (shown) => `it cannot be set to ${goal}; the nearest that it came is ${shown}`,
  };
}

async function fillRange(field: PageElement, handleIds: number[], texts: string[]): Promise<Blocked | undefined> {
  const handles = handleIds.map((id) => field.world.element(id));
  const states = await Promise.all(handles.map((each) => ask(each, "readSlider")));
  // Each handle may state the other's value as its own limit.
  const bounds = { min: states[0]!.min, max: states[1]!.max };
  const goals = texts.map((text) => checkBounds(field, text, bounds.min, bounds.max));
  if (goals[0]! > goals[1]!) throw new Error(`${field.world.progress.title}: a range takes its lower end first`);
  const parts: Widget<number>[] = [];
  for (const [at, handle] of handles.entries())
    parts.push(await sliderWidget(handle, { ...states[at]!, ...bounds }, goals[at]!));
  const read = async (): Promise<number[]> => [(await parts[0]!.read())!, (await parts[1]!.read())!];
  const widget: Widget<number[]> = {
    read,
    async write(values) {
      // One handle cannot pass the other.
      const order = values[0]! >= (await read())[1]! ? [1, 0] : [0, 1];
      for (const at of order) await parts[at]!.write(values[at]!);
      return undefined;
    },
    isSame: (shown, wanted) => shown.join() === wanted.join(),
    describe: (values) => values.join(" to "),
  };
  return await setValue(field, widget, goals);
}

export async function fillSlider(slider: PageElement, text: string): Promise<Blocked | undefined> {
  const ends = NUMBER_RANGE.exec(text)?.slice(1);
  const handleIds = ends ? await ask(slider, "readHandles") : [];
  if (handleIds.length > 0) return await fillRange(slider, handleIds, ends!);
  const state = await ask(slider, "readSlider");
  const goal = checkBounds(slider, text, state.min, state.max);
  return await setValue(slider, await sliderWidget(slider, state, goal), goal);
}
