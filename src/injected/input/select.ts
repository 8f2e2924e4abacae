// A plain `<select>`, and the widget that a library may have put in its place.
import type { Blocked } from "../../core/blocked.ts";
import { findOption, type LabelPattern, showWanted } from "../../core/shared/option-matching.ts";
import { listSome, normalize, quote } from "../../core/text.ts";
import { askHooks } from "../ask-hooks.ts";
import { controlOf } from "../dom/states.ts";
import { isConcealed, isVisible } from "../dom/visibility.ts";
import { announceChange, type Identity, identityOf, unusable } from "./forms.ts";
import { hasNewTimer, microtasks } from "./leaving.ts";

export interface OptionChoice {
  valueOrLabel?: string;
  value?: string;
  label?: string;
  index?: number;
  pattern?: LabelPattern;
}

/** The widget that a library has put in the place of a hidden `<select>`. */
export function replacementOf(select: Element): Element | undefined {
  const WIDGET = "[role=combobox],[role=listbox],[aria-haspopup]";
  const { parentElement: parent, nextElementSibling: next } = select;
  const isWrapper = parent?.matches("div[tabindex],div:has(>input)") && parent.querySelectorAll("select").length === 1;
  // The older widgets have no roles at all.
  const isNamedAsOne =
    next?.matches(":is(div,span):not(:has(select,label,[name]:not([name=''])))") &&
    /select|chosen|dropdown/i.test(next.className);
  const hasRole = next?.matches(`${WIDGET},:has(${WIDGET})`);
  const candidates = [parent?.closest(WIDGET), hasRole && next, isWrapper && parent, isNamedAsOne && next];
  return candidates.flatMap((each) => each || []).find(isVisible);
}

function isChosen(option: HTMLOptionElement, { valueOrLabel, value, label, index }: OptionChoice): boolean {
  const hasLabel = (text: string): boolean => normalize(option.label) === normalize(text);
  return (
    (valueOrLabel === undefined || option.value === valueOrLabel || hasLabel(valueOrLabel)) &&
    (value === undefined || option.value === value) &&
    (label === undefined || hasLabel(label)) &&
    (index === undefined || option.index === index)
  );
}

function optionFor(
  options: HTMLOptionElement[],
  choice: OptionChoice,
  isExact: boolean,
): HTMLOptionElement | undefined {
  const exact = choice.pattern ? undefined : options.find((option) => isChosen(option, choice));
  const wanted = choice.pattern ?? choice.valueOrLabel;
  if (exact || isExact || wanted === undefined) return exact;
  const labelled = options.map((option) => ({ option, label: normalize(option.label), aliases: [] }));
  return findOption(labelled, wanted)?.option;
}

export interface Selection {
  values: string[];
  before: string[];
  /** The page has kept them, and has put off nothing that could change that. */
  isFinal: boolean;
  identity?: Identity;
}

function listOptions(select: HTMLSelectElement): string {
  const describe = ({ label, value }: HTMLOptionElement): string =>
    quote(label, 40) + (value === label ? "" : ` (${quote(value, 30)})`);
  return listSome([...select.options], 25, describe) || "none";
}

export async function selectOptions(
  element: Element,
  choices: OptionChoice[],
  force?: boolean,
): Promise<Blocked | Selection | { isCustom: true; labels?: string[] }> {
  const select = controlOf(element);
  if (!(select instanceof HTMLSelectElement) || (!force && !isVisible(select) && replacementOf(select)))
    return { isCustom: true };
  const obstacle = unusable(element, force);
  if (obstacle) return obstacle;
  const all = [...select.options];
  // The widget that dresses it may load its options as one types, so a part of a label is no match yet.
  const isDressed = !force && isConcealed(select) && replacementOf(select) !== undefined;
  let chosen = choices.map((choice) => optionFor(all, choice, isDressed));
  // A single select takes the first of its options that is among the choices.
  if (!select.multiple && chosen.some(Boolean)) chosen = [all.find((option) => chosen.includes(option))];
  const missing = choices[chosen.indexOf(undefined)];
  if (missing && isDressed) return { isCustom: true };
  if (missing) {
    const wanted = missing.pattern ? showWanted(missing.pattern) : JSON.stringify(missing.valueOrLabel ?? missing);
    return { blocked: `found the options ${listOptions(select)}, but no ${wanted},` };
  }
  const disabled = chosen.find((option) => option!.matches(":disabled"));
  if (disabled && !force)
    return { blocked: `found the option ${quote(disabled.label)} disabled: it did not become enabled` };
  const selected = (): string[] => [...select.selectedOptions].map(({ value }) => value);
  const before = selected();
  const changedAt = performance.now();
  select.selectedIndex = -1;
  for (const option of chosen) option!.selected = true;
  const values = selected();
  const identity = identityOf(select);
  announceChange(select);
  await microtasks();
  const isKept = JSON.stringify(selected()) === JSON.stringify(values);
  // The widget that dresses it may undo a change that it did not make.
  if (!isKept && isDressed) return { isCustom: true, labels: chosen.map((option) => option!.label) };
  const isPutOff = hasNewTimer(performance.now() - changedAt) || (askHooks("timers").frameAskedAt ?? -1) >= changedAt;
  return { values, before, identity, isFinal: isKept && !isPutOff };
}
