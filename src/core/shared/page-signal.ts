import type { HookMessage } from "./page-hooks.ts";

export const SIGNAL_BINDING = "egoSignal";

/** Where a pointer event went: `true` for the target, else what it hit. Null means that the document got none. */
export type Verdict = true | string | null;

/** A document as HTML that needs no scripts. */
export interface PageCopy {
  html: string;
  /** An address of the document's own origin, to serve the copy from. */
  url: string;
  title: string;
  /** The names of those that are defined, which styles can tell by `:defined`. */
  customElements: string[];
}

/** What our code in a page reports as it happens. */
export interface PageSignal extends Pick<HookMessage, "copied" | "prompted" | "deferredMs"> {
  verdict?: Verdict;
  /** The field holds the text that it was given. */
  filled?: true;
  /** The browser did not submit a form, because of this field. */
  invalidField?: string;
  /** The document has begun or ceased to have entries that were not sent. */
  hasEntries?: boolean;
  /** The document seems to be a challenge, a captcha or a block. */
  hasWall?: true;

  /** The document has got a real paste. */
  pasted?: true;
  /** An alert or a toast has appeared, perhaps in the place of another text. An empty one only takes that away. */
  alert?: { text: string; replaces?: string };
  /** The page has called `print()`, and this is a copy of it. */
  printed?: PageCopy & { listens: boolean };
}
