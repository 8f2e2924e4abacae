// `selectOption` on anything but a plain `<select>`. On a form or a page, it finds the control that offers the label.
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { WrongGuessError } from "../core/errors.ts";
import type { Step } from "../core/selectors/locator-steps.ts";
import {
  type Labelled,
  type Wanted,
  exactMatches,
  textIn,
  showWanted,
  partialMatches,
  listLabels,
} from "../core/shared/option-matching.ts";
import { normalize, quote, textMatcher, toPattern } from "../core/text.ts";
import type { OptionChoice } from "../injected/input/select.ts";
import type { GroupControl } from "../injected/on-demand/widgets/group.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { chooseInDropdown } from "./dropdown.ts";
import { ask, pollWhileBusy } from "./gestures.ts";
import { OptionPopup } from "./option-popup.ts";
import { setRating } from "./rating.ts";
import { confirmStillChecked } from "./toggle-group.ts";
import { setChecked } from "./toggle.ts";

interface Offer extends Labelled {
  control: GroupControl;
}

/** Picks in one control of a group, which may be a plain `<select>`. */
type SelectByLabel = (target: Target, label: string) => Promise<unknown>;

const MOST_DROPDOWNS = 12;

function offersOf(controls: GroupControl[]): Offer[] {
  return controls.flatMap((control) => [...new Set(control.labels)].map((label) => ({ label, aliases: [], control })));
}

function matching(controls: GroupControl[], wanted: Wanted): Offer[] {
  const offers = offersOf(controls);
  return typeof wanted === "string"
    ? exactMatches(offers, wanted)
    : offers.filter(({ label }) => textMatcher(wanted)(label));
}

async function labelsOf({ world }: PageElement, { id }: GroupControl, wanted: string): Promise<string[]> {
  const dropdown = await ask(world.element(id), "beginChoosing");
  if (isBlocked(dropdown)) return [];
  const popup = new OptionPopup(world.element(dropdown.id), dropdown);
  await popup.browse([wanted]);
  return [...popup.seen.keys()];
}

/** Dropdowns are opened only if nothing that is on show has the label, and then all are, since two may have it. */
async function findOffer(group: PageElement, wanted: Wanted): Promise<Offer> {
  const { title } = group.world.progress;
  const text = textIn(wanted);
  const shown = showWanted(wanted);
  const read = async (): Promise<GroupControl[]> => (await ask(group, "readGroup")) ?? [];
  const controls = await pollWhileBusy(group, read, (now) => matching(now, wanted).length > 0);
  const closed = matching(controls, wanted).length > 0 ? [] : controls.filter(({ kind }) => kind === "dropdown");
  if (closed.length > MOST_DROPDOWNS)
    throw new WrongGuessError(`${title}: it holds ${closed.length} dropdowns; name one of them`);
  for (const control of closed) control.labels = await labelsOf(group, control, text);

  const exact = matching(controls, wanted);
  const offers = exact.length > 0 || text !== wanted ? exact : partialMatches(offersOf(controls), text);
  if (offers.length === 1) return offers[0]!;
  const lines = [...Map.groupBy(offers.length > 0 ? offers : offersOf(controls), ({ control }) => control.name)].map(
    ([name, own]) => `\n  ${quote(name)}: ${listLabels(own)}`,
  );
  if (offers.length > 0)
    throw new WrongGuessError(
      `${title}: ${shown} fits several choices; name the control:${lines.slice(0, 10).join("")}`,
    );
  const untried = controls.flatMap(({ kind, name }) => (kind === "autocomplete" ? quote(name) : []));
  const rest = untried.length > 0 ? `\nAn autocomplete has to be named: ${untried.join(", ")}` : "";
  throw new WrongGuessError(`${title}: nothing in it offers ${shown}${lines.slice(0, 10).join("")}${rest}`);
}

function labelOf(title: string, { valueOrLabel, label, value, pattern }: OptionChoice): Wanted {
  if (pattern) return pattern;
  const text = valueOrLabel ?? label ?? value;
  if (text === undefined)
    throw new TypeError(`${title}: the options of a custom dropdown are picked by their label, not by index`);
  return normalize(text);
}

export async function chooseOptions(
  element: PageElement,
  target: Target,
  choices: OptionChoice[],
  select: SelectByLabel,
  force?: boolean,
): Promise<string[] | Blocked> {
  const { world } = element;
  const wanted = choices.map((choice) => labelOf(world.progress.title, choice));
  const [controls, rating] = await Promise.all([ask(element, "readGroup"), ask(element, "readRating")]);
  // The radio buttons of a scale may have words that only screen readers get.
  const isNamed = controls?.length && wanted.some((each) => typeof each !== "string" || !/^\d/.test(each));
  if (rating && !isNamed) return (await setRating(element, wanted, rating)) ?? wanted.map(textIn);
  if (controls?.length === 0) return { blocked: "found no dropdown, radio button or checkbox in it" };
  if (!controls) return await chooseInDropdown(element, target, wanted, force);
  const offers: Offer[] = [];
  for (const each of wanted) {
    const offer = await findOffer(element, each);
    const { label, control } = offer;
    const own: Target = { frame: element.frame, steps: [{ kind: "element", id: control.id }] };
    const byName: Step = { kind: "control", name: toPattern(label, true, "a label"), prefersFields: true };
    if (control.kind !== "toggle") await select(own, label);
    else await setChecked(world.progress, own, true, {}, { ...target, steps: [...target.steps, byName] });
    offers.push(offer);
  }
  const toggles = offers.flatMap(({ control }) => (control.kind === "toggle" ? control : []));
  if (toggles.length > 0 && offers.length > 1 && world.canAnswer) await confirmStillChecked(element, toggles);
  return offers.map(({ label }) => label);
}
