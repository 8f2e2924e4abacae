// `fill` on anything but a plain field.
import { type Blocked, isBlocked } from "../core/blocked.ts";
import type { WidgetKind } from "../injected/input/fill.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { fillBoxes } from "./boxes.ts";
import { fillDate } from "./calendar.ts";
import { fillCell } from "./cell.ts";
import { fillDayAndTime } from "./day-and-time.ts";
import { chooseInDropdown } from "./dropdown.ts";
import { editorInFrame, fillEditor } from "./editor.ts";
import { fillMonth } from "./month.ts";
import { fillSegments } from "./segments.ts";
import { fillSlider } from "./slider.ts";
import { fillTime } from "./time.ts";

/** Gives "plain" for a field that has turned out to be a plain one. */
export async function fillWidget(
  field: PageElement,
  target: Target,
  kind: WidgetKind,
  text: string,
  leaves?: boolean,
): Promise<Blocked | "plain" | undefined> {
  switch (kind) {
    case "calendar":
      return await fillDate(field, target, text);
    case "month":
      return await fillMonth(field, target, text);
    case "dayAndTime":
      return await fillDayAndTime(field, target, text);
    case "time":
      return await fillTime(field, target, text, leaves);
    case "segments":
      return await fillSegments(field, text);
    case "dropdown": {
      const outcome = await chooseInDropdown(field, target, [text]);
      return isBlocked(outcome) ? outcome : undefined;
    }
    case "editor":
      return await fillEditor(field, text);
    case "boxes":
      return await fillBoxes(field, text);
    case "slider":
      return await fillSlider(field, text);
    case "cell":
      return await fillCell(field, target, text);
    case "frame": {
      const editor = await editorInFrame(field);
      if (editor) return await fillEditor(editor, text);
      throw new Error(
        `${field.world.progress.title}: it is a frame that holds no editor. Use contentFrame() to reach a field in it.`,
      );
    }
  }
}
