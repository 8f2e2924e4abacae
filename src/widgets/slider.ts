// A slider, or a spinbutton that is no input.
import { sendInput, typeText } from "../actions/input.ts";
import type { Blocked } from "../core/blocked.ts";
import { quote } from "../core/text.ts";
import type { PageElement } from "../tab/world.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, type KeyPair, lookWhenSettled, pointAway, pointTo, pollFrames, stepTo } from "./gestures.ts";

/** A longer way is dragged first, since each key takes a millisecond or two. */
const MOST_KEYS = 300;

export async function fillSlider(slider: PageElement, text: string): Promise<Blocked | undefined> {
  const { world, frame } = slider;
  const { progress } = world;
  const goal = text.trim() === "" ? NaN : Number(text);
  const { min, max, isVertical, trackLength, handleId } = await ask(slider, "readSlider");
  const handle = world.element(handleId);
  if (!(goal >= min && goal <= max))
    throw new Error(
      `${progress.title}: it takes a number${max < Number.MAX_VALUE ? ` from ${min} to ${max}` : ""}, not ${quote(text)}`,
    );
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
  const widget: Widget<number> = {
    read,
    write,
    isSame: (shown, wanted) => shown === wanted,
    describe: String,
    explain: (shown) => `it cannot be set to ${goal}; the nearest that it came is ${shown}`,
  };
  return await setValue(slider, widget, goal);
}
