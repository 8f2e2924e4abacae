// The size and the media that a page is shown in.
import type { DeviceMetrics } from "../audit/sizes.ts";
import { ignoreContextLost } from "../cdp/errors.ts";
import { checkOptions } from "../core/options.ts";
import type { Progress } from "../core/progress.ts";
import type { Size } from "../core/shared/geometry.ts";
import type { Setup } from "../protocol/messages.ts";
import { command } from "../protocol/types.ts";
import type { Tab, TabOwner } from "../tab/tab.ts";
import type { TabSet } from "./tab-set.ts";

/** Null ends the emulation of one. */
export interface MediaOptions {
  colorScheme?: "light" | "dark" | "no-preference" | null;
  contrast?: "no-preference" | "more" | null;
  forcedColors?: "active" | "none" | null;
  media?: "screen" | "print" | null;
  reducedMotion?: "reduce" | "no-preference" | null;
}

/** A context has these, and a page also has `media`. */
export const MEDIA_RULES = {
  colorScheme: ["light", "dark", "no-preference", null],
  contrast: ["no-preference", "more", null],
  forcedColors: ["active", "none", null],

  reducedMotion: ["reduce", "no-preference", null],
} as const;

const LARGEST_VIEWPORT = 16_384;

/** A page hears of a new size or medium, and hands it down to the frames of other sites, only as it is next drawn. */
async function redraw(progress: Progress, tab: Tab): Promise<void> {
  if (tab.dialog) return;
  for (const frame of tab.frames().filter((each) => !each.parent || each.children().length > 0))
    await frame.call(progress, "redraw").catch(ignoreContextLost);
}

function emulate(tabs: TabSet, method: string, setup: Setup): Promise<void> {
  return tabs.onTab(`page.${method}`, "aside", {}, async (progress, tab) => {
    await progress.race(tabs.session.setUp({ tabId: tab.id }, setup));
    await redraw(progress, tab);
  });
}

export function checkSize(title: string, size: Size): void {
  if (![size?.width, size?.height].every((side) => Number.isInteger(side) && side > 0 && side <= LARGEST_VIEWPORT))
    throw new TypeError(`${title} takes { width, height }, whole numbers from 1 to ${LARGEST_VIEWPORT}`);
}

type Device = { deviceScaleFactor?: number; isMobile?: boolean };

export function deviceMetrics(
  { width, height }: Size,
  { deviceScaleFactor = 1, isMobile = false }: Device = {},
): DeviceMetrics {
  return { width, height, screenWidth: width, screenHeight: height, deviceScaleFactor, mobile: isMobile };
}

export function viewportSetup({ width, height }: Size, device?: Device): Setup {
  return {
    key: "viewport",
    commands: [command("Emulation.setDeviceMetricsOverride", deviceMetrics({ width, height }, device))],
    topOnly: true,
    value: { width, height },
  };
}

export function mediaSetup(value: MediaOptions): Setup {
  const features = Object.entries({
    "prefers-color-scheme": value.colorScheme,
    "prefers-contrast": value.contrast,
    "forced-colors": value.forcedColors,
    "prefers-reduced-motion": value.reducedMotion,
  }).map(([name, setting]) => ({ name, value: setting ?? "" }));
  return {
    key: "media",
    commands: [command("Emulation.setEmulatedMedia", { media: value.media ?? "", features })],
    value,
  };
}

export function geolocationSetup(
  title: string,
  position: { latitude: number; longitude: number; accuracy?: number } | null,
): Setup {
  checkOptions(title, position ?? undefined, { latitude: "number", longitude: "number", accuracy: "number" });
  if (position && !(Math.abs(position.latitude) <= 90 && Math.abs(position.longitude) <= 180))
    throw new TypeError(`${title}: latitude is from -90 to 90, and longitude from -180 to 180`);
  return {
    key: "geolocation",
    commands: [command("Emulation.setGeolocationOverride", position ? { accuracy: 0, ...position } : {})],
  };
}

export function offlineSetup(offline: boolean): Setup {
  const conditions = { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
  return {
    key: "offline",
    forServiceWorkers: true,
    commands: [command("Network.emulateNetworkConditions", conditions)],
  };
}

/** A tab's own setting, or else its space's. */
export function settingOf<T>(
  { tab, session, spaceId }: Pick<TabSet, "tab" | "spaceId"> & { session: TabOwner },
  key: string,
): T | undefined {
  return (tab?.settings[key] ?? session.spaces.get(spaceId!)?.settings[key]) as T | undefined;
}

export async function setViewportSize(tabs: TabSet, size: Size): Promise<void> {
  checkOptions("page.setViewportSize", size, { width: "number", height: "number" });
  checkSize("page.setViewportSize", size);
  await emulate(tabs, "setViewportSize", viewportSetup(size, settingOf(tabs, "context")));
}

export async function emulateMedia(tabs: TabSet, options: MediaOptions): Promise<void> {
  checkOptions("page.emulateMedia", options, { ...MEDIA_RULES, media: ["screen", "print", null] });
  const given = Object.entries(options).filter(([, each]) => each !== undefined);
  await emulate(
    tabs,
    "emulateMedia",
    mediaSetup({ ...settingOf<MediaOptions>(tabs, "media"), ...Object.fromEntries(given) }),
  );
}
