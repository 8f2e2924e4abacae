// Advice for common mistakes, from an error and the source that raised it.
import { CLASSES } from "../api/classes.ts";
import { PAGE_MATCHERS } from "../api/expect/expect.ts";
import { VALUE_MATCHERS } from "../api/expect/value-matchers.ts";
import { nearest } from "../core/similarity.ts";
import { isAsyncFunction } from "../session/instrumentation.ts";
import type { Globals } from "./context.ts";
import { NO_LAUNCH } from "./modules.ts";

export interface Mistake {
  error: Error;
  source: string;
  /** The line that failed, or nothing. */
  line: string;
  globals: Globals;
  isRepl: boolean;
}

const PAGE_GLOBALS =
  /^(document|window|location|localStorage|sessionStorage|history|getComputedStyle|innerWidth|innerHeight|scroll(To|Y|X)|alert|HTML\w*Element|Element|Node|MutationObserver|XMLHttpRequest|DOMParser|requestAnimationFrame)$/;
const TYPESCRIPT =
  /^\s*(export\s+)?(interface|enum|type)\s+\w+|\b(const|let|var)\s+\w+\s*:|[(,]\s*\w+\??\s*:\s*[A-Za-z][\w.<>[\]| ]*[,)=]|\)\s*:\s*\w[\w<>[\]| ]*\s*(=>|\{)|\sas\s+(any|const|unknown|string|number|[A-Z]\w*)\b|[\w)\]]![.;,)[]|\w<[A-Z]?\w+(\[\])?(, ?\w+)*>\(/;
const NOT_TYPESCRIPT = "This looks like TypeScript. Scripts are plain JavaScript: leave the types out.";
/** Which kind of object a name usually holds. */
const USUAL_NAMES: [RegExp, string][] = [
  [/^(page|popup)\d*$|Page$/, "Page"],
  [/^browser$/, "Browser"],
  [/^taskSpaces$/, "TaskSpaces"],
  [/^context(\(...\))?$/, "BrowserContext"],
  [/^keyboard$/, "Keyboard"],
  [/^mouse$/, "Mouse"],
  [/^route$/, "Route"],
  [/^dialog$/, "Dialog"],
  [/^download$/, "Download"],
  [/^(res|resp|response)$/, "Response"],
  [/^(req|request)$/, "Request"],
  [/^(frameLocator|contentFrame)\(...\)$/, "FrameLocator"],
  [/^(locator|getBy\w+|first|last|nth|filter|and|or)\(...\)$/, "Locator"],
];

const PAGE_FIELDS = ["keyboard", "mouse", "touchscreen", "request", "localStorage", "sessionStorage", "screencast"];

/** For names that other tools have, where the nearest spelling would mislead. */
export const ADVICE: Record<string, string> = {
  "Page.waitFor": "Use locator.waitFor(), page.waitForURL() or page.waitForTimeout().",
  "Page.waitForNetworkIdle": "Use page.settle().",
  "Page.waitForXPath": "page.locator() takes XPath.",
  "Page.$x": "page.locator() takes XPath.",
  "Page.select": "Use locator.selectOption().",
  "Page.setViewport": "Use page.setViewportSize().",
  "Page.cookies": "Use page.context().cookies().",
  "Page.setCookie": "Use page.context().addCookies().",
  "Page.evaluateOnNewDocument": "Use page.addInitScript().",
  "Page.setRequestInterception": "Use page.route().",
  "Page.setUserAgent": 'Use cdp("Emulation.setUserAgentOverride", { userAgent }).',
  "Page.accessibility": "Use page.snapshot().",
  "Page.navigate": "Use page.goto().",
  "Page.scroll": "Use page.mouse.wheel() or locator.scrollIntoViewIfNeeded().",
  "Locator.text": "Use innerText() or textContent().",
  "Locator.getText": "Use innerText() or textContent().",
  "Locator.value": "Use inputValue().",
  "Locator.exists": "Use count() or isVisible().",
  "Locator.select": "Use selectOption().",
  "Locator.uploadFile": "Use setInputFiles().",
  "Locator.parent": 'Use locator("..").',
  "Locator.map": "A locator is no array: use (await locator.all()) or locator.evaluateAll(fn).",
  "Locator.forEach": "A locator is no array: use (await locator.all()).",
};

/** Each type's members, and whether each gives a promise. */
function membersByType(): Map<string, Map<string, "async" | "sync">> {
  return new Map(
    Object.entries(CLASSES).map(([type, { prototype }]) => {
      const members = new Map<string, "async" | "sync">(
        type === "Page" ? PAGE_FIELDS.map((name) => [name, "sync"]) : [],
      );
      for (let level: unknown = prototype; level !== Object.prototype; level = Object.getPrototypeOf(level)) {
        for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
          if (name !== "constructor") members.set(name, isAsyncFunction(value) ? "async" : "sync");
        }
      }
      return [type, members];
    }),
  );
}

function declares(source: string, name: string): boolean {
  const word = RegExp.escape(name);
  return new RegExp(
    `\\b(const|let|var|function|class)\\s+([[{][^=]*)?(?<![\\w$])${word}(?![\\w$])|[(,]\\s*${word}\\s*[,)][^(]*(=>|\\{)|\\b${word}\\s*=>`,
  ).test(source);
}

function isUnawaited(source: string, name: string): boolean {
  const call = new RegExp(
    `(?<![\\w$.])${RegExp.escape(name)}\\s*=(?![=>])\\s*(?!await\\b)\\S[^;\\n]*?\\.([\\w$]+)\\([^.;\\n]*$`,
    "m",
  );
  const method = call.exec(source.replace(/(["'`])(?:\\.|(?!\1).)*\1|;/g, (text) => (text === ";" ? "\n" : '""')))?.[1];
  return method !== undefined && isAsyncMember(method);
}

function isAsyncMember(name: string): boolean {
  return [...membersByType().values()].some((members) => members.get(name) === "async");
}

function undefinedName({ error, source, line, globals, isRepl }: Mistake): string | undefined {
  const [, name] = /([\w$]+) is not defined/.exec(error.message) ?? [];
  if (!name) return undefined;
  if (error.name !== "ReferenceError") {
    if (!declares(source, name) && !/^(page|state|require|process|Buffer)$/.test(name)) return undefined;
    return `The function runs in the page and cannot see the script's \`${name}\`. Pass values as the argument: evaluate((${name}) => …, ${name})`;
  }
  // `evaluate<string>(…)` is valid JavaScript: two comparisons.
  if (new RegExp(`\\w<${RegExp.escape(name)}[^()]*>\\(`).test(line)) return NOT_TYPESCRIPT;
  if (PAGE_GLOBALS.test(name))
    return `\`${name}\` is in the page, not in the script: await page.evaluate(() => ${name}…)`;
  if (/^(chromium|playwright|puppeteer|test)$/.test(name)) return NO_LAUNCH;
  if (name === "context") return "Use page.context().";
  if (Object.hasOwn(globals, name))
    return `An imported module does not see the script's globals. Pass \`${name}\` to its function.`;
  const guess = nearest(name, Object.getOwnPropertyNames(globals), 0.7);
  if (guess) return `Did you mean \`${guess}\`?`;
  return declares(source, name) || isRepl ? undefined : "Variables do not last between calls; `state` does.";
}

function memberAdvice(owner: string, member: string): string | undefined {
  if (/^(expect\(...\)|not)$/.test(owner)) {
    const matcher = nearest(member, [...PAGE_MATCHERS, ...Object.keys(VALUE_MATCHERS)]);
    return matcher && `Did you mean \`${matcher}\`?`;
  }
  const types = membersByType();
  const type = USUAL_NAMES.find(([pattern]) => pattern.test(owner))?.[1];
  const advice = ADVICE[`${type}.${member}`] ?? (type ? undefined : ADVICE[`Locator.${member}`]);
  if (advice) return advice;
  const candidates = type
    ? types.get(type)!.keys()
    : ["Locator", "Page"].flatMap((each) => [...types.get(each)!.keys()]);
  const guess = nearest(member, candidates, type ? 0.45 : 0.7);
  if (guess === member) return undefined;
  const owners = [...types].filter(([, members]) => members.has(member)).map(([name]) => name);
  if (type && owners.length > 0)
    return `\`${member}\` belongs to ${owners.slice(0, 3).join(", ")}, not to ${type}.${guess ? ` Did you mean \`${guess}\`?` : ""}`;
  return guess ? `Did you mean \`${guess}\`?` : type && `help("${type}") lists what it has.`;
}

function missingMember({ error, source, line }: Mistake): string | undefined {
  if (error.name !== "TypeError") return undefined;
  const [, read] = /^Cannot read properties of undefined \(reading '(.+)'\)/.exec(error.message) ?? [];
  const written = read && new RegExp(`[\\w$]+\\.[\\w$]+(?=\\.${RegExp.escape(read)})`).exec(line)?.[0];
  const path = written || /^(.+?) is not (a function|iterable)/.exec(error.message)?.[1];
  if (!path) return undefined;
  const parts = path.split(/\.(?=[\w$])/);
  const isIteration = /^\S+ is not iterable|its return value is not iterable/.test(error.message);
  const last = parts.at(-1)!;
  if (isIteration && (isAsyncMember(last) || isUnawaited(source, last))) return "It is a Promise: an await is missing.";
  const owner = parts.at(-2);
  if (!owner) return undefined;
  const called = /^([\w$]+)\(...\)$/.exec(owner)?.[1];
  if (called ? isAsyncMember(called) : isUnawaited(source, owner)) {
    return `\`${called ? `${called}()` : owner}\` is a Promise: an await is missing, as in (await …).${last}`;
  }
  return read && !USUAL_NAMES.some(([pattern]) => pattern.test(owner)) ? undefined : memberAdvice(owner, last);
}

function shortTimeout({ error }: Mistake): string | undefined {
  const milliseconds = Number(/^.* in (\d+) ms$/m.exec(error.message)?.[1]);
  if (error.name !== "TimeoutError" || !(milliseconds <= 120) || milliseconds === 100) return undefined;
  return `Timeouts are in milliseconds: for ${milliseconds} s, write ${milliseconds * 1000}.`;
}

function syntax({ error, line }: Mistake): string | undefined {
  if (error.name !== "SyntaxError" || !("line" in error)) return undefined;
  if (TYPESCRIPT.test(line)) return NOT_TYPESCRIPT;
  if (/[“”‘’]/.test(line)) return "The line has typographic quotes; use straight ones.";
  if (line.startsWith("```")) return "A Markdown fence has to go round the whole script, with no text outside it.";
  return /\bawait\b/.test(line.slice(0, (error as { column?: number }).column))
    ? "If this await is inside a function, that function must be async."
    : undefined;
}

function offline({ error }: Mistake): string | undefined {
  return error.message.includes("net::ERR_INTERNET_DISCONNECTED")
    ? "Offline mode lasts between calls. If it was set, page.context().setOffline(false) ends it."
    : undefined;
}

export function hintFor(mistake: Mistake): string | undefined {
  return (
    syntax(mistake) ?? undefinedName(mistake) ?? missingMember(mistake) ?? shortTimeout(mistake) ?? offline(mistake)
  );
}
