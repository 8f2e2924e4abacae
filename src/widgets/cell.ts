// Text that turns into a field when it is clicked, as a table's cell does.
import { type Blocked, isBlocked } from "../core/blocked.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement, Reply } from "../tab/world.ts";
import { setValue, stillThere, type Widget } from "./driver.ts";
import { ask, clickOn, pollFrames, press, REACTION_MS } from "./gestures.ts";
import { textWidget } from "./text.ts";

export async function fillCell(cell: PageElement, target: Target, text: string): Promise<Blocked | undefined> {
  const { world } = cell;
  const mayBeButton = await ask(cell, "beginCell");
  const findEditor = (): Promise<Reply<"widgets.cellEditor">> => world.call("widgets.cellEditor");
  const open = async (): Promise<PageElement> => {
    for (const clickCount of mayBeButton ? [1] : [1, 2]) {
      if (!(await findEditor())) await clickOn((await stillThere(cell, target)) ?? cell, undefined, clickCount);
      const editor = await pollFrames(cell, findEditor, Boolean, REACTION_MS / 4);
      if (editor) return world.element(editor.id);
    }
    throw new Error(`${world.progress.title}: ${(await cell.call("whyNotFillable")) as string}`);
  };
  const read = async (): Promise<string | undefined> => (await world.call("widgets.cellText")) ?? undefined;
  const widget: Widget<string> = {
    ...textWidget(cell, target, { before: await read() }),
    read,
    async write(value) {
      const obstacle = await textWidget(await open(), target, {}).write(value);
      const editor = !isBlocked(obstacle) && world.canAnswer && (await findEditor());
      // Leaving may cancel the edit, so Enter is preferred where it cannot submit a form.
      if (editor && editor.takesEnter) await press(cell, "Enter");
      return obstacle;
    },
    async leave() {
      const editor = await findEditor();
      return editor !== null && (await world.call("widgets.leaveWidget", editor.id));
    },
    explain: undefined,
  };
  return await setValue(cell, widget, text);
}
