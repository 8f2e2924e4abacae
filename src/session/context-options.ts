// Playwright's context options, as settings of a whole space that last.
import { type ProxySettings, proxyUrl } from "../core/addresses.ts";
import { messageOf } from "../core/errors.ts";
import { checkOptions, checkValue } from "../core/options.ts";
import { Progress } from "../core/progress.ts";
import type { Size } from "../core/shared/geometry.ts";
import { checkHeaders } from "../protocol/headers.ts";
import { CHROME_PERMISSIONS } from "../network/permissions.ts";
import { type Credentials, CREDENTIALS } from "../network/router.ts";
import type { StorageState } from "../network/storage-state.ts";
import { DEFAULT_VIEWPORT, type Setup } from "../protocol/messages.ts";
import { command, type Result } from "../protocol/types.ts";
import { callSource } from "../tab/evaluate.ts";
import {
  checkSize,
  geolocationSetup,
  MEDIA_RULES,
  type MediaOptions,
  mediaSetup,
  offlineSetup,
  viewportSetup,
} from "./emulation.ts";
import { headersSetup } from "./page-setup.ts";
import type { HarOptions } from "./recording/har.ts";
import type { Session } from "./session.ts";

export interface ContextOptions extends Omit<MediaOptions, "media"> {
  /** What a relative URL or URL pattern starts from, in `goto`, `route`, `request`, the waits and `toHaveURL`. */
  baseURL?: string;
  acceptDownloads?: boolean;
  javaScriptEnabled?: boolean;
  bypassCSP?: boolean;
  serviceWorkers?: "allow" | "block";
  offline?: boolean;
  /** Like `tracing.startHar`. It is saved by `context.close()`, or when the space closes. */
  recordHar?: HarOptions & { path: string };
  /** Null follows the window. */
  viewport?: Size | null;
  userAgent?: string;
  deviceScaleFactor?: number;
  isMobile?: boolean;
  hasTouch?: boolean;
  locale?: string;
  timezoneId?: string;
  geolocation?: { latitude: number; longitude: number; accuracy?: number };
  /** Like cookies, they are the profile's unless the space is isolated. */
  permissions?: string[];
  extraHTTPHeaders?: Record<string, string>;
  httpCredentials?: Credentials;
  ignoreHTTPSErrors?: boolean;
  /** It is loaded only when the space is created, so that it never replaces a newer login. */
  storageState?: string | StorageState;
  /** Only for an isolated space. */
  proxy?: { server: string; bypass?: string; username?: string; password?: string };
}

export const CONTEXT_RULES = {
  baseURL: "string",
  acceptDownloads: "boolean",
  javaScriptEnabled: "boolean",
  bypassCSP: "boolean",
  serviceWorkers: ["allow", "block"],
  offline: "boolean",
  recordHar: "object",
  viewport: "any",
  userAgent: "string",
  deviceScaleFactor: "number",
  isMobile: "boolean",
  hasTouch: "boolean",
  locale: "string",
  timezoneId: "string",
  ...MEDIA_RULES,
  geolocation: "object",
  permissions: "object",
  extraHTTPHeaders: "object",
  httpCredentials: "object",
  ignoreHTTPSErrors: "boolean",
  storageState: "any",
  proxy: "object",
  // Playwright's devices have these two.
  screen: "object",
  defaultBrowserType: "string",
} as const;

export function proxyOf(title: string, { proxy }: ContextOptions): ProxySettings | undefined {
  if (!proxy) return undefined;
  checkOptions(`${title}: proxy`, proxy, {
    server: "string",
    bypass: "string",
    username: "string",
    password: "string",
  });
  checkValue(`${title}: proxy.server`, proxy.server, "string");
  const url = proxyUrl(proxy.server);
  if (proxy.username)
    Object.assign(url, {
      username: encodeURIComponent(proxy.username),
      password: encodeURIComponent(proxy.password ?? ""),
    });
  return { http: url.href, https: url.href, bypass: proxy.bypass };
}

/** Chrome would refuse a wrong value only once there is a tab, where no one hears of it. */
export function checkContextOptions(title: string, options: ContextOptions): void {
  const { viewport, deviceScaleFactor = 1, locale, timezoneId, geolocation, permissions = [] } = options;
  if (options.baseURL !== undefined && !/^(https?|file):/.test(URL.parse(options.baseURL)?.protocol ?? ""))
    throw new TypeError(`${title}: baseURL is a whole URL, such as "http://localhost:3000"`);
  if (viewport) checkSize(`${title}: viewport`, viewport);
  if (!(deviceScaleFactor > 0 && deviceScaleFactor <= 10))
    throw new TypeError(`${title}: deviceScaleFactor is above 0, and at most 10`);
  try {
    new Intl.DateTimeFormat(locale, { timeZone: timezoneId });
  } catch (error) {
    throw new TypeError(`${title}: locale or timezoneId: ${messageOf(error)}`);
  }
  if (geolocation) geolocationSetup(title, geolocation);
  for (const name of permissions) checkValue(`${title}: each permission`, name, Object.keys(CHROME_PERMISSIONS));
  checkHeaders(title, { ...options.extraHTTPHeaders, "user-agent": options.userAgent });
  checkOptions(`${title}: httpCredentials`, options.httpCredentials, { ...CREDENTIALS, send: "string" });
}

/** These make up the setting "context". An option that a later call leaves out keeps its value. */
const GENERAL = [
  "viewport",
  "deviceScaleFactor",
  "isMobile",
  "hasTouch",
  "userAgent",
  "locale",
  "timezoneId",
  "ignoreHTTPSErrors",
  "baseURL",
  "acceptDownloads",
  "javaScriptEnabled",
  "bypassCSP",
] as const;
const MEDIA = Object.keys(MEDIA_RULES) as (keyof typeof MEDIA_RULES)[];

/** Runs in the page. An insecure one has no service workers. */
function refuseServiceWorkers(): void {
  const register = async (): Promise<void> => console.warn("Service Worker registration blocked by ego-browser");
  if (navigator.serviceWorker) Object.assign(navigator.serviceWorker, { register });
}

/** A worker that another space has registered is passed by. */
function serviceWorkersSetup(title: string, isBlocked: boolean): Setup {
  const source = callSource(refuseServiceWorkers, undefined, title);
  const refusal = isBlocked ? [command("Page.addScriptToEvaluateOnNewDocument", { source })] : [];
  return {
    key: "serviceWorkers",
    commands: [command("Network.setBypassServiceWorker", { bypass: isBlocked }), ...refusal],
  };
}

async function setupsFor(
  title: string,
  session: Session,
  given: ContextOptions,
  before: { context?: ContextOptions; media?: MediaOptions },
): Promise<Setup[]> {
  const { geolocation, permissions, extraHTTPHeaders, httpCredentials, offline, serviceWorkers } = given;
  const has = (...names: (keyof ContextOptions)[]): boolean => names.some((name) => given[name] !== undefined);
  const pick = (names: readonly (keyof ContextOptions)[]): ContextOptions =>
    Object.fromEntries(names.filter((name) => has(name)).map((name) => [name, given[name]]));
  const all = { ...before.context, ...pick(GENERAL) };
  const { viewport = DEFAULT_VIEWPORT, hasTouch, locale, timezoneId, ignoreHTTPSErrors } = all;
  const { javaScriptEnabled, bypassCSP } = all;
  const userAgent = all.userAgent ?? (locale && (await session.connection.send("Browser.getVersion")).userAgent);
  const commands = [
    hasTouch !== undefined && command("Emulation.setTouchEmulationEnabled", { enabled: hasTouch }),
    userAgent && command("Emulation.setUserAgentOverride", { userAgent, acceptLanguage: locale }),
    ignoreHTTPSErrors !== undefined && command("Security.setIgnoreCertificateErrors", { ignore: ignoreHTTPSErrors }),
    javaScriptEnabled !== undefined && command("Emulation.setScriptExecutionDisabled", { value: !javaScriptEnabled }),
    bypassCSP !== undefined && command("Page.setBypassCSP", { enabled: bypassCSP }),
  ].filter((each) => typeof each === "object");
  const setups: (Setup | false | undefined | "")[] = [
    has(...GENERAL) && { key: "context", commands, value: all },
    has("viewport", "deviceScaleFactor", "isMobile") &&
      (viewport
        ? viewportSetup(viewport, all)
        : { key: "viewport", topOnly: true, commands: [command("Emulation.clearDeviceMetricsOverride")] }),
    given.locale && {
      key: "locale",
      commands: [command("Emulation.setLocaleOverride", { locale })],
      isPerProcess: true,
    },
    given.timezoneId && {
      key: "timezone",
      commands: [command("Emulation.setTimezoneOverride", { timezoneId: timezoneId! })],
      isPerProcess: true,
    },
    has(...MEDIA) && mediaSetup({ ...before.media, ...pick(MEDIA) }),
    offline !== undefined && offlineSetup(offline),
    serviceWorkers && serviceWorkersSetup(title, serviceWorkers === "block"),
    geolocation && geolocationSetup(title, geolocation),
    permissions && { key: "permissions", commands: [], value: permissions.map((name) => CHROME_PERMISSIONS[name]) },
    extraHTTPHeaders && headersSetup(title, extraHTTPHeaders),
    httpCredentials && {
      key: "httpCredentials",
      commands: [],
      value: { ...httpCredentials, origin: httpCredentials.origin && new URL(httpCredentials.origin).origin },
    },
  ];
  return setups.filter((each) => typeof each === "object");
}

/** A space that was made for options which then fail is removed again. */
export async function applyContextOptions(
  progress: Progress,
  session: Session,
  { id, isNew }: Result<"Ego.selectSpace">,
  options: ContextOptions,
): Promise<void> {
  const space = session.spaces.get(id)!;
  // A script that resumes after a hand-off repeats its first line, and the space has these options already.
  if (space.ownership !== "agent") return;
  try {
    for (const setup of await setupsFor(progress.title, session, options, space.settings))
      await session.setUp({ spaceId: id }, setup);
    if (isNew && options.storageState !== undefined)
      await (await import("../network/storage-state.ts")).importState(progress, session, space, options.storageState);
    if (options.recordHar) {
      const { path, ...others } = options.recordHar;
      const { startHar } = await import("./recording/har.ts");
      const recording = { scope: { spaceId: id }, name: "recordHar", path };
      await startHar(`${progress.title}: recordHar`, session.currentPage.contextOf(id), recording, others);
    }
  } catch (error) {
    if (isNew) await session.closeSpace(id);
    throw error;
  }
}
