import type { Size } from "../core/shared/geometry.ts";

/** The context options of a device. */
export interface Device {
  userAgent: string;
  viewport: Size;
  deviceScaleFactor: number;
  isMobile: boolean;
  hasTouch: boolean;
}

const CHROME = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0";
const WINDOWS = `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${CHROME} Safari/537.36`;
const android = (system: string, kind = "Mobile "): string =>
  `Mozilla/5.0 (Linux; Android ${system}) ${CHROME} ${kind}Safari/537.36`;
const apple = (system: string, version: string): string =>
  `Mozilla/5.0 (${system} OS ${version.replaceAll(".", "_")} like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/${version} Mobile/15E148 Safari/604.1`;
const iPhone = (version: string): string => apple("iPhone; CPU iPhone", version);

function device(userAgent: string, width: number, height: number, deviceScaleFactor: number, isMobile = true): Device {
  return { userAgent, viewport: { width, height }, deviceScaleFactor, isMobile, hasTouch: isMobile };
}

/** By Playwright's names. A viewport is the screen without the browser's bars. */
export const devices: Record<string, Device> = {
  "iPhone SE": device(iPhone("10.3.1"), 320, 568, 2),
  "iPhone 12": device(iPhone("14.4"), 390, 664, 3),
  "iPhone 13": device(iPhone("15.0"), 390, 664, 3),
  "iPhone 14": device(iPhone("16.0"), 390, 664, 3),
  "iPhone 15": device(iPhone("17.5"), 393, 659, 3),
  "iPhone 15 Pro": device(iPhone("17.5"), 393, 659, 3),
  "iPhone 15 Pro Max": device(iPhone("17.5"), 430, 739, 3),
  "iPad Mini": device(apple("iPad; CPU", "12.2"), 768, 1024, 2),
  "iPad Pro 11": device(apple("iPad; CPU", "12.2"), 834, 1194, 2),
  "Pixel 5": device(android("11; Pixel 5"), 393, 727, 2.75),
  "Pixel 7": device(android("14; Pixel 7"), 412, 839, 2.625),
  "Galaxy S24": device(android("14; SM-S921U"), 360, 780, 3),
  "Galaxy Tab S4": device(android("8.1.0; SM-T837A", ""), 712, 1138, 2.25),
  "Desktop Chrome": device(WINDOWS, 1280, 720, 1, false),
  "Desktop Chrome HiDPI": device(WINDOWS, 1280, 720, 2, false),
};
