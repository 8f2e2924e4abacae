// Picks options in a custom select, an autocomplete, a tag input, a listbox or a menu, and reads back what it then holds.
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { WrongGuessError } from "../core/errors.ts";
import {
  findOption,
  type Labelled,
  listLabels,
  optionShownAs,
  optionsNamedIn,
  partialMatches,
  showWanted,
  type Wanted,
} from "../core/shared/option-matching.ts";
import { lettersAndDigits } from "../core/shared/same-text.ts";
import { normalize, quote } from "../core/text.ts";
import type { Choice } from "../injected/on-demand/widgets/dropdown.ts";
import type { Dropdown } from "../injected/on-demand/widgets/option-popup.ts";
import type { ListOption } from "../injected/on-demand/widgets/options.ts";
import type { Target } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { setValue, stillThere, waitForAnswer, type Widget } from "./driver.ts";
import { ask, clickOn, isReachable, pollFrames, pressEnter, retype } from "./gestures.ts";
import { OptionPopup } from "./option-popup.ts";
import { SEPARATOR } from "./submenus.ts";
import { textWidget } from "./text.ts";

const MOST_TRIES = 4;
const PATH_MARK = / ?[/>›»] ?/;
/** A field with no room for all its choices counts them, as in "+2" or "3 selected". */
const COUNT = /^\+? ?\d+( \p{L}+){0,3}( \.\.\.)?$|\+ ?\d+/u;

/** Whether the text can be short for the label, as "NO" is for "Norway". */
function abbreviates(text: string, label: string): boolean {
  return new RegExp([...lettersAndDigits(text)].join(".*"), "u").test(lettersAndDigits(label));
}

/** Its value is a list of labels. */
class DropdownWidget implements Widget<Wanted[]> {
  /** The option that each text or pattern has turned out to mean. */
  readonly picked = new Map<Wanted, Labelled & Partial<ListOption>>();
  readonly #field: PageElement;
  readonly #target: Target;
  readonly #dropdown: Dropdown;
  readonly #popup: OptionPopup;
  #before: Choice | undefined;
  /** The options that have been clicked, as they were then, and how often the page had each label. */
  #clicked: { option: ListOption; shownCount: number }[] = [];
  /** What has been seen since the last click: the list's marks, if it could be opened, and the label elsewhere on the page. */
  #traces: { marked?: string[]; isElsewhere: boolean } | undefined;
  #goesByMarks = false;
  /** It has looked for an option, and has not found one yet. */
  #isSearching = false;

  constructor(field: PageElement, target: Target, dropdown: Dropdown) {
    this.#field = field;
    this.#target = target;
    this.#dropdown = dropdown;
    this.#popup = new OptionPopup(field, dropdown);
  }

  isSame(shown: Wanted[], wanted: Wanted[]): boolean {
    const labelsOf = (values: Wanted[]): Set<string> => new Set(values.map((each) => this.#labelOf(each)));
    const isSameAs = (values: Wanted[]): boolean => labelsOf(shown).symmetricDifference(labelsOf(values)).size === 0;
    // The old value was read before the options were known.
    return (
      isSameAs(wanted) || (wanted === this.#before?.values && this.#oldLabels.length > 0 && isSameAs(this.#oldLabels))
    );
  }

  /** The `<select>` behind it is read, if that has had the label which the field showed. */
  get afterLoad(): Widget<Wanted[]>["afterLoad"] {
    if (this.#clicked.at(-1)?.option.isCommand) return undefined;
    const { identity, heldOne, held, values = [] } = this.#before ?? {};
    return {
      identity: !held && heldOne === values.join() ? identity : undefined,
      read: async (select) => [normalize((await ask(select, "readFormControl")).value ?? "")],
    };
  }

  get #oldLabels(): string[] {
    const shown = this.#labelsIn(this.#before!);
    return shown.length === 0 && (this.#goesByMarks || this.#popup.isMultiple) ? [...this.#popup.markedAtFirst] : shown;
  }

  describe(values: Wanted[]): string {
    return values.map((each) => quote(this.#labelOf(each))).join(", ") || "nothing";
  }

  #labelOf(value: Wanted): string {
    return this.picked.get(value)?.label ?? (typeof value === "string" ? value : showWanted(value));
  }

  get #known(): Labelled[] {
    return [...this.picked.values(), ...this.#popup.seen.values()];
  }

  async #look(): Promise<Choice | undefined> {
    const field = await stillThere(this.#field, this.#target);
    return (field && (await ask(field, "readChoice"))) ?? undefined;
  }

  #isNew(text: string): boolean {
    const { texts = [], values = [], typed } = this.#before ?? {};
    return ![...texts, ...values, typed, ...this.#popup.queries].includes(text);
  }

  /** The option that a chip or a value stands for. Only a text that has just appeared may be a part of its label. */
  #optionOf(text: string): Labelled | undefined {
    // The field may show only the end of a path, which an old choice in another branch may share.
    const leaf = this.picked
      .values()
      .find(({ path, isSelected }) => path?.at(-1) === text && (isSelected || this.#isNew(text)));
    const exact = leaf ?? optionShownAs(this.#known, text);
    if (exact || !this.#isNew(text)) return exact;
    const stem = text.replace(/(…|\.{3})$/, "");
    const picked = [...this.picked.values()];
    const fits = stem === text ? partialMatches(picked, text) : picked.filter(({ label }) => label.startsWith(stem));
    return fits.length === 1 ? fits[0] : undefined;
  }

  #isCount(text: string): boolean {
    return COUNT.test(text) && !this.#optionOf(text) && (this.#popup.isMultiple || this.#popup.wantsSeveral);
  }

  /** The labels that the field itself shows, as far as they are known. */
  #labelsIn({ held, chips, alike, nearTexts, values, texts, typed, placeholder }: Choice): string[] {
    const isPicked = (text: string): boolean => this.picked.values().some(({ label }) => label === text);
    const isOption = (text: string): boolean => this.#known.some(({ label }) => label === text);
    const areChips = (group: string[]): boolean =>
      this.#popup.isMultiple ||
      (new Set(group).size > 1 && group.every((each) => isOption(each) && nearTexts.includes(each)));
    const row = alike.find((group) => group.length > 1 && group.some(isPicked) && areChips(group));
    const listed = (held ?? chips.length > 0) ? values : row;
    if (listed) return listed.filter((each) => !this.#isCount(each)).map((each) => this.#optionOf(each)?.label ?? each);
    // A field may show its choice as its placeholder.
    if (values.length === 0 && isOption(placeholder)) return [placeholder];
    const pieces = texts.length > 0 ? texts : [typed];
    const asPath = values[0]?.split(PATH_MARK).join(SEPARATOR);
    const whole = this.picked.values().find(({ label }) => label === asPath) ?? this.#optionOf(values[0] ?? "");
    const hasPaths = this.picked.values().some(({ path }) => path && path.length > 1);
    if (!whole && hasPaths && PATH_MARK.test(values[0] ?? "")) return [asPath!];
    const exact = whole ? [whole] : pieces.flatMap((each) => this.#optionOf(each) ?? []);
    const named = exact.length > 0 ? exact : optionsNamedIn(this.#known, pieces.join(" | "));
    // A first tag may stand below its field.
    if (named.length === 0 && this.#popup.hasNewTags) return alike.flat().filter(isPicked);
    return [...new Set(named.map(({ label }) => label))];
  }

  async read(): Promise<Wanted[] | undefined> {
    const choice = await this.#look();
    const [last] = this.#clicked.slice(-1);
    // A command may well take its own menu away.
    const asPicked = [...this.picked.values()].map(({ label }) => label);
    if (!choice) return last?.option.isCommand ? asPicked : undefined;
    if (!this.#before) return (this.#before = choice).values;
    const labels = this.#labelsIn(choice);
    if (choice.held || (!last && this.picked.size === 0)) return choice.held ? labels : choice.values;
    // A `<select>` that had the old choice, says which one the application has now.
    const { heldOne, values: oldValues } = this.#before;
    if (heldOne === oldValues.join() && !this.#popup.isMultiple) {
      if (choice.heldOne === heldOne) return oldValues;
      const other = this.#popup.seen.get(choice.heldOne ?? "")?.label;
      if (other && !this.picked.values().some(({ label, aliases }) => label === other || aliases.includes(other)))
        return [other];
    }
    // A count may also stand beside all that it counts.
    const isWhole = !choice.texts.some(
      (each) => this.#isCount(each) && (each !== String(labels.length) || labels.length < 2),
    );
    if (labels.length > 0 && isWhole && !this.#dropdown.isList) {
      // A field for several may show only the first.
      const mayHideSome = this.#popup.isMultiple && choice.chips.length === 0 && !this.isSame(labels, asPicked);
      if (!mayHideSome) return labels;
    }
    if (last?.option.isCommand) return asPicked;
    return await this.#readUnshown(choice, labels);
  }

  /** For a field that does not name its choices. Its list may mark them. */
  async #readUnshown(choice: Choice, labels: string[]): Promise<string[] | undefined> {
    const { world } = this.#field;
    const { isList } = this.#dropdown;
    const showsValue = this.#dropdown.showsValue || choice.hasPlaceholder;
    const isChanged = choice.values.some((each) => this.#isNew(each));
    const [last] = this.#clicked.slice(-1);
    const { marked, isElsewhere } = (this.#traces ??= {
      isElsewhere: !!last && (await world.call("widgets.countShown", last.option.label)) > last.shownCount,
      marked: await this.#popup.readMarks([...this.picked.values()].map(({ label }) => label)),
    });
    const role = await this.#field.call("attribute", "role");
    const isField = role === "combobox" || role === "textbox";
    if (!marked && labels.length > 0) return labels;
    if (!marked) return isField && !isChanged ? choice.values : undefined;
    // A list may mark its first option, or the first that a search finds, when that is only highlighted.
    const isFirst = this.#popup.queries.length > 0 || last?.option.label === this.#popup.seen.keys().next().value;
    const mayBeHighlight = !isList && !isChanged && !this.#popup.isMultiple && last?.option.isSelected && isFirst;
    const isBlank = choice.values.length === 0 || this.#popup.queries.includes(choice.typed);
    const isEmpty = !isList && isBlank && showsValue && !this.#popup.isMultiple;
    this.#goesByMarks = marked.length > 0 && !mayBeHighlight && !isEmpty;
    if (this.#goesByMarks) return marked;
    if (mayBeHighlight && !isEmpty && !isField) return undefined;
    if (!last || labels.length > 0 || this.#popup.isMultiple) return labels;
    if (isChanged) return abbreviates(choice.values.join(""), last.option.label) ? undefined : choice.values;
    // A picker that adds to a list of the page's stays empty itself.
    return showsValue && !isElsewhere ? choice.values : undefined;
  }

  async #click(option: ListOption): Promise<boolean> {
    const { world } = this.#field;
    const shownCount = await world.call("widgets.countShown", option.label);
    // An option without a role has been counted itself, and will be gone.
    const ownCount = (await world.element(option.id).call("attribute", "role")) ? 0 : 1;
    this.#clicked.push({ option, shownCount: Math.max(0, shownCount - ownCount) });
    this.#traces = undefined;
    return await clickOn(world.element(option.id));
  }

  /** Whether it is chosen already, so that a click could take it away again. */
  async #isChosen(option: Labelled & Partial<ListOption>): Promise<boolean> {
    if (option.isCommand) return false;
    if (option.isChecked || (option.isSelected && this.#popup.isMultiple)) return true;
    // An open field may hide its value behind the search.
    const isUntouched = this.#clicked.length === 0 && !this.#popup.isMultiple && this.#before?.texts.length;
    const choice = isUntouched ? this.#before : await this.#look();
    if (!choice || this.#dropdown.isList) return false;
    // Text in its input may have been typed, and never picked.
    const isOnlyTyped = choice.texts.length + choice.chips.length === 0 && !choice.held && this.#popup.list.searchId;
    const isTrusted = !isOnlyTyped || (option.isSelected && this.#popup.queries.length === 0);
    return isTrusted === true && this.#labelsIn(choice).includes(option.label);
  }

  async #pick(wanted: Wanted): Promise<void> {
    const { world } = this.#field;
    const { title } = world.progress;
    world.progress.status = `was looking for the option ${showWanted(wanted)}`;
    // A list may leave out what is chosen.
    const chips = (await this.#look())?.chips ?? [];
    const chip = chips.find(({ label }) => label === wanted);
    if (chip) return void this.picked.set(wanted, { label: chip.label, aliases: [] });
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const option = await this.#popup.find(wanted);
      if (!option && typeof wanted === "string" && (await this.#popup.typeNewTag(wanted, chips.length > 0))) {
        this.picked.set(wanted, { label: wanted, aliases: [] });
        this.#popup.isMultiple = true;
        return await pressEnter(this.#field);
      }
      if (!option) throw this.#popup.missing(wanted);
      if (option.isDisabled) throw new Error(`${title}: the option ${quote(option.label)} is disabled`);
      this.picked.set(wanted, option);
      if ((await this.#isChosen(option)) || (await this.#click(option))) return;
      await this.#popup.read();
    }
    throw new Error(`${title}: the page kept replacing the option ${showWanted(wanted)}`);
  }

  /** As with a `<select multiple>`, what was not asked for goes: by another click in the list, or else by its chip. */
  async #removeOthers(kept: string[]): Promise<void> {
    const tried = new Set(kept);
    const triedInList = new Set<string>();
    for (let choice; this.#field.world.canAnswer && (choice = await this.#look());) {
      const shown = this.#dropdown.isList ? [] : this.#labelsIn(choice);
      const { options } = await this.#popup.read();
      // One that shows the old choice beside the new is for several, whatever it says.
      this.#popup.isMultiple ||= shown.length > kept.length && kept.every((each) => shown.includes(each));
      if (!this.#popup.isMultiple && (kept.length > 0 || choice.chips.length === 0)) return;
      const marked = [...this.#popup.seen.values()].filter(
        (each) => each.isSelected && !each.isDisabled && !each.isCommand,
      );
      const others = choice.held ? shown : [...shown, ...marked.map(({ label }) => label)];
      const other = others.find((label) => !tried.has(label));
      if (other === undefined) return;
      const chip = choice.chips.find(({ label }) => (this.#optionOf(label)?.label ?? label) === other);
      const isListed =
        !triedInList.has(other) && options.some(({ label, isSelected }) => label === other && isSelected);
      (chip && isListed ? triedInList : tried).add(other);
      const since = Date.now();
      if (chip && !isListed) {
        const remover = this.#field.world.element(chip.removeId);
        // The list may lie over the chips.
        if (!(await isReachable(remover))) await this.#popup.close();
        await clickOn(remover);
      } else {
        const option = await this.#popup.find(other);
        if (option?.label === other && (option.isSelected || shown.includes(other))) await this.#click(option);
      }
      await waitForAnswer(this.#field, since);
    }
  }

  async write(wanted: Wanted[]): Promise<undefined> {
    const { world } = this.#field;
    this.#popup.wantsSeveral ||= wanted.length > 1;
    this.picked.clear();
    for (const each of wanted) {
      const since = Date.now();
      this.#isSearching = true;
      await this.#pick(each);
      this.#isSearching = false;
      if (!world.canAnswer) return;
      await waitForAnswer(this.#field, since);
    }
    if (wanted.length === 0) await this.#popup.open("");
    if (wanted.length === 0 && !this.#popup.isMultiple && !(await this.#look())?.chips.length)
      throw new Error(
        `${world.progress.title}: a custom dropdown cannot be emptied this way; use its own control for that`,
      );
    if (this.#clicked.at(-1)?.option.isCommand) return;
    await this.#removeOthers(wanted.map((each) => this.#labelOf(each)));
    const { confirmId } = this.#popup.list;
    if (confirmId !== undefined && (await this.#popup.isOpen())) await clickOn(world.element(confirmId));
  }

  async leave(): Promise<boolean> {
    // Some fields make a value of any text that is left in them.
    if (this.#isSearching && (await this.#look())?.typed === this.#popup.queries.at(-1))
      await retype(this.#field.world.element(this.#popup.searchId!), this.#before!.typed);
    // A search field that a button has shown may stay, and go on filtering the page.
    const search =
      this.#isSearching && this.#popup.searchId !== undefined && this.#field.world.element(this.#popup.searchId);
    this.#isSearching = false;
    if (search && search.id !== this.#field.id && !this.#before!.typed && (await search.call("isVisible")) === true)
      await retype(search, "");
    const wasOpen = await this.#popup.close(this.#clicked.at(-1)?.option.isCommand);
    // Until it is left, an input shows what was typed, whether or not the page took it. Chips may be taken only then.
    const { typed = "", chips = [] } = (await this.#look()) ?? {};
    const field = typed !== "" || chips.length > 0 ? await stillThere(this.#field, this.#target) : undefined;
    const hasLeft = field !== undefined && (await ask(field, "leaveWidget"));
    return wasOpen || hasLeft;
  }

  async leftover(): Promise<string | undefined> {
    const texts = this.#clicked.length > 0 ? ((await this.#look())?.texts ?? []) : [];
    return texts.some((text) => !this.#before!.texts.includes(text)) ? quote(texts.join(" ")) : undefined;
  }

  async restore(): Promise<void> {
    const before = this.#before!;
    const labels = this.#oldLabels;
    const wasPicked = this.#clicked.length > 0 || this.picked.size > 0;
    this.#popup.isMultiple ||= this.#popup.wantsSeveral;
    if (wasPicked && (this.#popup.isMultiple || labels.length > 0)) await this.write(labels);
    else if ((await this.#look())?.typed !== before.typed) {
      await retype(this.#field.world.element(this.#popup.searchId ?? this.#field.id), before.typed);
      await pollFrames(this.#field, this.#popup.read, ({ options }) => options.length > 0, 100);
    }
  }
}

/** Gives the labels of what it picked. */
export async function chooseInDropdown(
  element: PageElement,
  target: Target,
  wanted: Wanted[],
  force?: boolean,
): Promise<string[] | Blocked> {
  const { world } = element;
  const { title } = world.progress;
  const dropdown = await ask(element, "beginChoosing", force);
  if (isBlocked(dropdown)) return dropdown;
  const field = world.element(dropdown.id);
  if (dropdown.suggestions) {
    const [first = ""] = wanted;
    const option = findOption(dropdown.suggestions, first, title);
    if (option) return (await setValue(field, textWidget(field, target, {}), option.label)) ?? [option.label];
    const labels = listLabels(dropdown.suggestions) || "none";
    throw new WrongGuessError(`${title}: there is no option ${showWanted(first)}. It has ${labels}`);
  }
  const widget = new DropdownWidget(field, target, dropdown);
  await setValue(field, widget, wanted);
  return [...widget.picked.values()].map(({ label, path }) => path?.at(-1) ?? label);
}
