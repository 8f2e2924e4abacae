// Finds the tab or the folded section of a form that holds a field which is not on show.
import { hasWholeWords, normalize } from "../../../core/text.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute, referencedElements, rootOf, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { openerOf } from "../collapsed.ts";
import { findModal } from "../modal.ts";
import { withoutMarks } from "../names/caption.ts";
import { formOf } from "../names/form-choice.ts";

/** A click on one of these would do more than show a part of this page. */
const NO_OPENERS = "a[href]:not([href^='#'],[href^=javascript i]),form button:not([type=button],[role=tab]),input";

function tabOf(panel: Element): Element | undefined {
  const id = CSS.escape(attribute(panel, "id") ?? "");
  const targets = `[aria-controls="${id}"],[href="#${id}"],[data-target="#${id}"],[data-bs-target="#${id}"]`;
  const tabs = id ? rootOf(panel).querySelectorAll(`:is(${targets}):is([role=tab],[class*=tab] *)`) : [];
  const labels = referencedElements(panel, "aria-labelledby").filter(({ role }) => role === "tab");
  return [...labels, ...tabs].find(isVisible);
}

/** The labels in a part of the page that are this name or, if there are none, that have it as whole words. */
function labelsIn(root: Element, name: string): Element[] {
  const wanted = withoutMarks(normalize(name)).toLowerCase();
  const labels = new DomCache(true).queryAll(root, "label,legend,:is(input,select,textarea)[aria-label]");
  const textOf = (label: Element): string =>
    withoutMarks(normalize(label.ariaLabel ?? label.textContent)).toLowerCase();
  const whole = labels.filter((each) => textOf(each) === wanted);
  return whole.length > 0 ? whole : labels.filter((each) => hasWholeWords(textOf(each), wanted));
}

/**
 * What has to be clicked next to show the field with this name. Null unless there is one such way, and it is a part of
 * the form of the fields that are `set`: a panel that has their names too is another form, as "Sign up" is beside "Log in".
 */
export function sectionWith(
  name: string,
  set: { name: string; id: number }[],
  scopeId?: number,
): { id: number; title: string } | null {
  const root = scopeId === undefined ? (findModal() ?? document.body) : elementOf(scopeId);
  const forms = new Set(set.flatMap(({ id }) => formOf(elementOf(id)) ?? []));
  const openers = labelsIn(root, name).flatMap((label) => {
    const isHidden = (each: Element): boolean =>
      each.matches("details:not([open])") || !each.checkVisibility({ visibilityProperty: true });
    const panel = selfAndAncestors(label).filter(isHidden).toArray().at(-1);
    const isOtherForm = forms.size > 0 && !forms.has(formOf(label)!);
    if (!panel || isOtherForm || set.some((each) => labelsIn(panel, each.name).length > 0)) return [];
    return tabOf(panel) ?? openerOf(panel) ?? [];
  });
  const [opener, other] = new Set(openers);
  if (!opener || other || opener.matches(NO_OPENERS)) return null;
  return { id: idOf(opener), title: withoutIcons(drawnText(opener), opener) };
}
