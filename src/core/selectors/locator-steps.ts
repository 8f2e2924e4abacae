// A locator as data: steps that each turn a list of elements into the next.
import type { TextPattern } from "../text.ts";
import type { ComplexSelector } from "./css-parser.ts";

export interface RoleStates {
  checked?: boolean | "mixed";
  disabled?: boolean;
  expanded?: boolean;
  level?: number;
  pressed?: boolean | "mixed";
  selected?: boolean;
}

export interface RoleStep {
  kind: "role";
  role: string;
  name?: TextPattern;
  description?: TextPattern;
  states: RoleStates;
  includeHidden?: boolean;
}

/** The control that a snapshot shows under a name. */
export interface ControlStep {
  kind: "control";
  name: TextPattern;
  /** Text of its row, card or section. */
  within?: TextPattern;
  /** One of the snapshot's own words for a role, such as `clickable`. */
  role?: string;
  /** A field beats a link or a button of the same name. False for other input, such as a click. */
  prefersFields?: boolean;
  /** For `fillForm`: all of its names, and this one's value, which is a checksum for a text and absent for choices. */
  form?: { names: TextPattern[]; value?: boolean | number };
}

/** The steps that can go by the names in a snapshot. */
export type NamedStep = ControlStep | RoleStep | { kind: "label"; pattern: TextPattern };

export type Step =
  | NamedStep
  | { kind: "css"; source: string; selectors: ComplexSelector[] }
  | { kind: "xpath"; path: string }
  /** With `own`, one of the element's own text nodes has to match. */
  | { kind: "text"; pattern: TextPattern; own?: boolean }
  | { kind: "attribute"; name: string; pattern: TextPattern }
  | { kind: "href"; part: string }
  | { kind: "hasText"; pattern: TextPattern; negate: boolean }
  | { kind: "has"; steps: Step[]; negate: boolean }
  | { kind: "visible"; visible: boolean }
  | { kind: "nth"; index: number }
  /** `each` runs its steps inside every element separately. */
  | { kind: "and" | "or" | "each"; steps: Step[] }
  /** Goes on inside the one iframe matched so far. */
  | { kind: "frame" }
  /** Goes on in whichever frame the rest matches: this one, or one inside it. */
  | { kind: "anyFrame" }
  | { kind: "ref"; ref: number }
  | { kind: "element"; id: number }
  | { kind: "elements"; ids: number[] }
  /** A selector that did not parse. As in Playwright, it fails when it is used. */
  | { kind: "invalid"; message: string };

/** Which roles have each state. */
export const STATE_ROLES = {
  checked: ["checkbox", "menuitemcheckbox", "menuitemradio", "option", "radio", "switch", "treeitem"],
  pressed: ["button"],
  selected: ["columnheader", "gridcell", "option", "row", "rowheader", "tab", "treeitem"],
  level: ["heading", "listitem", "row", "treeitem"],
  expanded: (
    "application button checkbox columnheader combobox gridcell link listbox menuitem menuitemcheckbox " +
    "menuitemradio row rowheader switch tab treeitem"
  ).split(" "),
};

export const ARIA_ROLES = new Set(
  (
    "alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox " +
    "complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid " +
    "gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar " +
    "menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar " +
    "radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status " +
    "strong subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree " +
    "treegrid treeitem"
  ).split(" "),
);
