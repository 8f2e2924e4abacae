// The tree of Playwright's `ariaSnapshot`: every role, with all else as plain text.
import type { Box } from "../../core/shared/geometry.ts";
import { normalize } from "../../core/text.ts";
import { stylingOf } from "../aria/accessible-name.ts";
import { holdsNoText } from "../dom/cache.ts";
import { holdsCredential } from "../dom/credentials.ts";
import { idOf, ids, withNodes, type WithNodes } from "../dom/registry.ts";
import { isTextField } from "../dom/states.ts";
import { attribute, checkDepth, flatChildren, isElement, referencedElements } from "../dom/tree.ts";
import { isHiddenFromAria } from "../dom/visibility.ts";
import { type Answers, NameLookup } from "./names/name-lookup.ts";

/** A node as `ariaSnapshotJSON` gives it. */
export interface AriaJson {
  role: string;
  name?: string;
  checked?: true | "mixed";
  disabled?: true;
  expanded?: true;
  active?: true;
  invalid?: true | string;
  level?: number;
  pressed?: true | "mixed";
  required?: true;
  selected?: true;
  ref?: string;
  cursor?: "pointer";
  box?: Box;
  url?: string;
  placeholder?: string;
  /** Its content, if that is only text. */
  text?: string;
  children?: (AriaJson | string)[];
}

type Content = (AriaJson | string)[];

const FIELD_ROLES = /^(checkbox|combobox|gridcell|listbox|radiogroup|searchbox|spinbutton|switch|textbox|tree)$/;

function joinTexts(content: Content): Content {
  const joined: Content = [];
  for (const part of content) {
    const last = joined.at(-1);
    if (typeof part === "string" && typeof last === "string") joined[joined.length - 1] = last + part;
    else joined.push(part);
  }
  return joined.map((part) => (typeof part === "string" ? normalize(part) : part)).filter(Boolean);
}

function validity(element: Element, role: string): Pick<AriaJson, "invalid" | "required"> {
  if (!FIELD_ROLES.test(role) && role !== "slider") return {};
  const invalid = attribute(element, "aria-invalid")?.trim() || "false";
  const isRequired = element.matches(":required") || attribute(element, "aria-required") === "true";
  return {
    ...(invalid !== "false" && { invalid: /^(spelling|grammar)$/.test(invalid) ? invalid : true }),
    ...(isRequired && role !== "slider" && { required: true }),
  };
}

function describe(names: NameLookup, element: Element, role: string, content: Content, hasBoxes: boolean): AriaJson {
  const name = role === "iframe" ? "" : names.name(element, role);
  const { checked, disabled, expanded, level, pressed, selected } = names.states(element, role);
  const { invalid, required } = validity(element, role);
  const stated = { name, checked, disabled, expanded, invalid, level, pressed, required, selected };
  const node: AriaJson = { role };
  let key: keyof typeof stated;
  for (key in stated) if (stated[key]) Object.assign(node, { [key]: stated[key] });
  if (hasBoxes) {
    const { x, y, width, height } = element.getBoundingClientRect();
    node.box = { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
  }
  const href = role === "link" ? attribute(element, "href") : null;
  const placeholder = role === "textbox" ? attribute(element, "placeholder") : null;
  if (href !== null) node.url = href.replace(/^(data:[^,]*,).+/s, "$1…");
  if (placeholder !== null && placeholder !== name) node.placeholder = placeholder;
  if (content.length === 1 && typeof content[0] === "string") {
    if (content[0] !== name) node.text = content[0];
  } else if (content.length > 0) node.children = content;
  return node;
}

export function tree(
  rootId: number | null,
  hasBoxes: boolean,
  answers?: Answers,
): WithNodes<{ nodes: AriaJson[]; questions: number[] }> {
  const names = new NameLookup(answers);
  const visited = new Set<Node>();

  function visit(node: Node, into: Content, inTextbox = false, depth = 0): void {
    checkDepth(depth);
    if (visited.has(node)) return;
    visited.add(node);
    if (node.nodeType === Node.TEXT_NODE && !inTextbox) into.push(node.nodeValue!);
    if (!isElement(node) || holdsNoText(node)) return;
    // What hides an ancestor has ended the walk there.
    const { isShown, isMasked, isBlock, before = "", after = "" } = names.cache.once(stylingOf, node);
    if (!isShown || (node.matches("optgroup,[aria-hidden]") && isHiddenFromAria(node))) return;
    const role = /^i?frame$/.test(node.localName) ? "iframe" : names.role(node);
    const isNode = role !== undefined && role !== "none" && role !== "presentation";
    const content = isNode ? [] : into;
    const gap = isBlock ? " " : "";
    content.push(gap + before);
    if (isTextField(node)) {
      if (isNode && !/^(checkbox|radio|file)$/.test(node.type) && !holdsCredential(node)) content.push(node.value);
    } else if (role !== "iframe" && !isMasked) {
      const owned = referencedElements(node, "aria-owns").filter((each) => !isHiddenFromAria(each));
      const children = flatChildren(node).concat(owned);
      for (const child of children) visit(child, content, isNode ? role === "textbox" : inTextbox, depth + 1);
    }
    content.push(after + gap);
    if (isNode) into.push(describe(names, node, role, joinTexts(content), hasBoxes));
  }

  const root = rootId === null ? (document.body ?? document.documentElement) : ids.element(rootId);
  const content: Content = [];
  if (root && !isHiddenFromAria(root)) visit(root, content);
  const nodes = joinTexts(content).map((part) => (typeof part === "string" ? { role: "text", text: part } : part));
  const questions = answers ? [] : [...names.questions];
  return withNodes({ nodes, questions: questions.map(idOf) }, questions);
}
