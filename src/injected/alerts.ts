// Reports alerts and toasts as they appear, since they are often gone by the time that anyone looks.
import { isVisible } from "./dom/visibility.ts";
import { visibleText } from "./dom/visible-text.ts";
import { signal } from "./signals.ts";

const ALERTS =
  "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],[class*=toast i],[class*=snackbar i]";
/** A live region with one of these is a part of the page. */
const SECTIONS = "h1,h2,table,[role=grid],button~button~button";
const PROGRESS = /^(loading|saving|updating|searching|please wait)\b.{0,30}$/i;
/** A longer live region is a part of the page. */
const LONGEST_TEXT = 300;
const PAUSE_MS = 80;
/** The pause is this many times as long as a search, so that a large page that keeps changing is not slowed. */
const PAUSE_FACTOR = 25;
const WATCHED = {
  childList: true,
  characterData: true,
  subtree: true,
  attributeFilter: ["class", "style", "hidden", "open"],
};

let shown = new Map<Element, string>();
let pauseMs = PAUSE_MS;
const observer = new MutationObserver(searchSoon);

/** Reports those that are new, and gives all that are shown. */
export function reportAlerts(): string[] {
  const now = new Map<Element, string>();
  let outer: Element | undefined;
  for (const element of document.querySelectorAll<HTMLElement>(ALERTS)) {
    if (
      outer?.contains(element) ||
      element.textContent.length > LONGEST_TEXT * 2 ||
      element.offsetWidth <= 1 ||
      !isVisible(element)
    )
      continue;
    // Of a container of toasts, each counts by itself.
    if (element.role !== "alert" && element.querySelector("[role=alert],[role=status]")) continue;
    const isSection = !element.matches("[role=alert],[role=status]") && element.querySelector(SECTIONS) !== null;
    const text = isSection ? "" : visibleText(element);
    if (!/\p{L}/u.test(text) || text.length > LONGEST_TEXT) continue;
    now.set((outer = element), text);
    // A status that is rewritten is still there, so only its last text counts.
    const replaces = element.role === "alert" ? undefined : shown.get(element);
    if (shown.get(element) !== text) signal({ alert: { text: PROGRESS.test(text) ? "" : text, replaces } });
  }
  shown = now;
  return [...now.values()];
}

function searchSoon(): void {
  observer.disconnect();
  setTimeout(() => {
    const started = performance.now();
    reportAlerts();
    pauseMs = Math.max(PAUSE_MS, (performance.now() - started) * PAUSE_FACTOR);
    observer.observe(document, WATCHED);
  }, pauseMs);
}

/** Not while the document is parsed, where every node would be a change. */
export function watchAlerts(): void {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", searchSoon, { once: true });
  else searchSoon();
}
