// What a snapshot says of one element, beside its role and name.
import type { RoleStates } from "../../../core/selectors/locator-steps.ts";
import type { OutlineNode } from "../../../core/shared/outline.ts";
import { normalize, truncate } from "../../../core/text.ts";
import { holdsCredential } from "../../dom/credentials.ts";
import { isSecret, isUnloadedFrame } from "../../dom/states.ts";
import { attribute, referencedElements } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";
import { innerTexts } from "../../dom/visible-text.ts";
import { opensSubmenu } from "../popups.ts";

export type States = NonNullable<OutlineNode["states"]>;

const LONGEST_VALUE = 1000;
const LONGEST_URL = 200;
const TYPES_WITH_A_FORMAT = /^(password|file|date|time|datetime-local|month|week|color)$/;
const TYPES_WITHOUT_VALUE = /^(checkbox|radio|button|submit|reset|image)$/;

/** As short as it can be while it still leads there from the tab's page. */
export function linkTarget(element: Element, origin: string): string | undefined {
  const href = attribute(element, "href")?.trim();
  if (!href || href === "#") return undefined;
  if (/^data:/i.test(href)) return `${/^[^;,]{0,40}/.exec(href)![0]},…`;
  const url = URL.parse(href, document.baseURI);
  if (!url) return truncate(href, LONGEST_URL);
  if (url.protocol === "javascript:") return undefined;
  if (url.protocol === "data:") return "data:…";
  url.password = "";
  const isHere = url.hash && url.href.split("#")[0] === location.href.split("#")[0] && window === top;
  const isNear = url.origin === origin && /^https?:/.test(url.protocol) && !url.pathname.startsWith("//");
  if (isHere) return truncate(url.hash, LONGEST_URL);
  return truncate(isNear ? url.pathname + url.search + url.hash : url.href, LONGEST_URL);
}

function valueOf(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.files) return [...element.files].map(({ name }) => name).join(", ");
    return TYPES_WITHOUT_VALUE.test(element.type) ? undefined : element.value;
  }
  const stated = attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow");
  const isGauge = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  return stated ?? (isGauge && element.hasAttribute("value") ? `${element.value}/${element.max}` : undefined);
}

export function roleStates({ checked, pressed, expanded, selected, disabled, level }: RoleStates): States {
  const states: States = {};
  for (const [name, value] of Object.entries({ level, checked, pressed, selected, expanded, disabled })) {
    if (value) states[name] = value;
  }
  if (expanded === false) states.collapsed = true;
  return states;
}

function errorOf(field: Element): string {
  const messages = ["aria-errormessage", "aria-describedby"].map((name) =>
    referencedElements(field, name).filter(isVisible),
  );
  const shown = messages.map((elements) => normalize(innerTexts(elements).join(" "))).find(Boolean);
  return shown ?? (isSecret(field) ? "" : ((field as Partial<HTMLInputElement>).validationMessage ?? ""));
}

export function propertiesOf(element: Element, name: string): States {
  const states: States = {};
  const says = (aria: string): boolean => !/^(false|)$/.test(attribute(element, aria) ?? "");
  const isField = element.matches("input,textarea,select");
  if (element instanceof HTMLInputElement && TYPES_WITH_A_FORMAT.test(element.type)) states.type = element.type;
  if (element.localName === "summary") states[element.closest("details")?.open ? "expanded" : "collapsed"] = true;
  if ((isField && element.hasAttribute("required")) || says("aria-required")) states.required = true;
  if ((isField && element.hasAttribute("readonly")) || says("aria-readonly")) states.readonly = true;
  if ((isField && element.matches(":user-invalid")) || says("aria-invalid")) states.invalid = true;
  const error = states.invalid && errorOf(element);
  if (error) states.error = truncate(error, 200);
  if (opensSubmenu(element)) states.submenu = true;
  if (isField && element.hasAttribute("multiple")) states.multiple = true;
  if (says("aria-current")) states.current = true;
  if (says("aria-busy")) states.busy = true;
  if (says("aria-sort") && attribute(element, "aria-sort") !== "none") states.sort = attribute(element, "aria-sort")!;
  const isSortable = /^(draggable|sortable)/.test(attribute(element, "aria-roledescription") ?? "");
  if (isSortable || attribute(element, "draggable") === "true") states.draggable = true;
  const rowCount = Number(attribute(element, "aria-rowcount"));
  if (rowCount > 0 && rowCount > element.querySelectorAll("tr,[role=row]").length) states.rows = rowCount;
  if (element.matches("a[href][target=_blank i]")) states["new-tab"] = true;
  if (isUnloadedFrame(element)) states["loads-on-scroll"] = true;
  const value = valueOf(element);
  if (value && holdsCredential(element, name)) states.filled = true;
  else if (value) states.value = truncate(value, LONGEST_VALUE);
  const placeholder = isField && !value && normalize(attribute(element, "placeholder") ?? "");
  if (placeholder && placeholder !== name) states.placeholder = truncate(placeholder, 100);
  return states;
}
