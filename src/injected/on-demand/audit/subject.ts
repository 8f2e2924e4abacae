import { type Finding, withoutNumbers } from "../../../core/shared/findings.ts";
import { truncate } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { idOf } from "../../dom/registry.ts";
import { attribute } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";
import { visibleText } from "../../dom/visible-text.ts";

function textOf(element: Element): string {
  const hasText = element instanceof HTMLElement && !element.matches("html,body,:read-write,textarea");
  return hasText ? visibleText(element) : "";
}

/** The element with what helps to find it in the source. */
export function subjectOf(element: Element): Pick<Finding, "subject" | "elementId"> {
  const attributes = ["id", "name", "class", "placeholder", "src", "href", "type"].flatMap((name) => {
    const value = attribute(element, name);
    return value ? ` ${name}=${JSON.stringify(truncate(value, 30))}` : [];
  });
  return {
    subject: `<${element.localName}${attributes.slice(0, 2).join("")}>${truncate(textOf(element), 30)}`,
    elementId: element.isConnected && !element.matches("html,body") ? idOf(element) : undefined,
  };
}

/** Tells an element from others by what a fix is unlikely to change. It starts with the tag. */
export function signatureOf(element: Element): string {
  const stated = ["type", "name", "placeholder", "src", "href"].map((name) => attribute(element, name) ?? "").join("");
  const traits = stated + textOf(element) || (element.classList[0] ?? "");
  return `${element.localName} ${withoutNumbers(traits.slice(0, 100))}`;
}

/** How many visible elements have each signature. */
export function countShown(signatures: string[]): number[] {
  const byTag = new Map<string, string[]>();
  const ofTag = (tag: string): string[] =>
    byTag.getOrInsertComputed(tag, () =>
      new DomCache().queryAll(document, CSS.escape(tag)).filter(isVisible).map(signatureOf),
    );
  return signatures.map((signature) => ofTag(signature.split(" ")[0]!).filter((each) => each === signature).length);
}
