// Shows the page at other sizes for a moment, to find what overflows there.
import { settlesWithin } from "../core/duration.ts";
import type { Finding } from "../core/shared/findings.ts";
import type { Size } from "../core/shared/geometry.ts";
import type { Protocol } from "../protocol/types.ts";
import { settle } from "../tab/settle.ts";
import { World } from "../tab/world.ts";

export type DeviceMetrics = Protocol.Emulation.SetDeviceMetricsOverrideRequest;

const SETTLE_MS = 1000;
const RESTORE_PATIENCE_MS = 5000;

export const nameOfSize = ({ width, height }: Size): string => `${width}×${height}`;

async function resize(world: World, metrics: DeviceMetrics | undefined): Promise<void> {
  if (metrics) await world.send("Emulation.setDeviceMetricsOverride", metrics);
  else await world.send("Emulation.clearDeviceMetricsOverride");
  await world.call("redraw");
  // Transitions, and scripts that measure the page, adapt to a size some time later.
  await settle(world.progress, world.frame.tab, { limitMs: SETTLE_MS, staleAfterMs: SETTLE_MS });
}

async function restore(world: World, metrics: DeviceMetrics | undefined): Promise<void> {
  await resize(world, metrics);
  await world.call("audit.restoreView");
}

/** `metrics` are the tab's own, or absent where it follows a window. */
export async function findOverflows(
  world: World,
  sizes: Size[],
  current: Size,
  metrics?: DeviceMetrics,
): Promise<Finding[]> {
  const find = async (size: Size): Promise<Finding[]> =>
    [(await world.call("audit.findOverflow", nameOfSize(size))) ?? []].flat();
  const others = sizes.filter((size) => nameOfSize(size) !== nameOfSize(current));
  const findings = others.length < sizes.length ? await find(current) : [];
  if (others.length === 0) return findings;
  await world.call("audit.rememberView");
  try {
    for (const size of others) {
      const screen = { screenWidth: size.width, screenHeight: size.height };
      await resize(world, { deviceScaleFactor: 0, mobile: false, ...metrics, ...size, ...screen });
      findings.push(...(await find(size)));
    }
  } finally {
    await settlesWithin(restore(world.untimed, metrics), RESTORE_PATIENCE_MS);
  }
  return findings;
}
