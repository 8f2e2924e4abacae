import { isBlocked } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import { descendants } from "../core/shared/outline.ts";
import type { Mark } from "../injected/overlay.ts";
import { assignRefs, readOutline } from "../query/snapshot/read.ts";
import type { Tab } from "../tab/tab.ts";
import { boxInTab } from "./pointer.ts";

/** A labelled box for each ref that the picture shows. */
export function refMarks(progress: Progress, tab: Tab, fullPage: boolean): Promise<Mark[]> {
  return tab.mainFrame.inWorld(progress, "isolated", async (top) => {
    const outline = await readOutline(top, { interactive: true, onlyInView: !fullPage });
    const nodes = [...descendants(outline.nodes)].filter(({ id }) => id !== undefined);
    await assignRefs(outline, nodes);
    const marks: Mark[] = [];
    for (const [world, own] of Map.groupBy(nodes, (node) => outline.worlds.get(node)!)) {
      const ids = own.map(({ id }) => id!);
      const boxes = await world.call("capture.uncoveredBoxes", ids);
      // Where a unit square lands gives the offset and scale of the whole frame.
      const unit = await boxInTab(progress, world.frame, { x: 0, y: 0, width: 1, height: 1 });
      if (isBlocked(unit)) continue;
      boxes.forEach((box, index) => {
        if (!box) return;
        const x = unit.x + box.x * unit.width;
        const y = unit.y + box.y * unit.height;
        marks.push({
          x,
          y,
          width: box.width * unit.width,
          height: box.height * unit.height,
          label: `${own[index]!.ref}`,
        });
      });
    }
    return marks;
  });
}
