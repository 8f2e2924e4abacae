// The list that a custom dropdown opens, and the search for an option in it: by typing, scrolling or opening branches.
import { sendInput, typeText } from "../actions/input.ts";
import { WrongGuessError } from "../core/errors.ts";
import {
  echoes,
  exactMatches,
  listLabels,
  partialMatches,
  severalMatch,
  showWanted,
  textIn,
  type Wanted,
} from "../core/shared/option-matching.ts";
import { textMatcher } from "../core/text.ts";
import type { Dropdown, OptionList } from "../injected/on-demand/widgets/option-popup.ts";
import type { ListOption } from "../injected/on-demand/widgets/options.ts";
import type { PageElement } from "../tab/world.ts";
import { waitForAnswer } from "./driver.ts";
import {
  ask,
  clickBeside,
  clickOn,
  closePopup,
  closes,
  isReachable,
  pollFrames,
  pollWhileBusy,
  REACTION_MS,
  sendTo,
} from "./gestures.ts";
import { SEPARATOR, Submenus } from "./submenus.ts";

const SHORT_QUERY = 3;
const compareLabels = new Intl.Collator("en", { numeric: true }).compare;

type SeenOption = ListOption & { offset?: number };

export class OptionPopup {
  /** All that has been seen, by label, with where a list that scrolls had it. */
  readonly seen = new Map<string, SeenOption>();
  /** The labels that were marked as selected when they were first seen. */
  readonly markedAtFirst = new Set<string>();
  /** The texts that have been searched for. */
  readonly queries: string[] = [];
  /** As it was last read. */
  list: OptionList = { options: [], inputIds: [], isMultiple: false };
  isMultiple = false;
  wantsSeveral = false;
  /** The field that has been typed in. */
  searchId: number | undefined;
  readonly #field: PageElement;
  readonly #dropdown: Dropdown;
  readonly #newTags = new Set<string>();
  #submenus: Submenus | undefined;
  #hasOpened = false;

  constructor(field: PageElement, dropdown: Dropdown) {
    this.#field = field;
    this.#dropdown = dropdown;
  }

  /** The tags that have been made may stand below the field, where options would. */
  async #readOptions(): Promise<OptionList> {
    const list = await ask(this.#field, "readOptions");
    return {
      ...list,
      options: list.options.filter(({ label, isSelected }) => isSelected || !this.#newTags.has(label)),
    };
  }

  readonly read = async (): Promise<OptionList> => {
    this.list = await this.#readOptions();
    const { options, isMultiple, scroll } = this.list;
    const marked = options.filter((each) => each.isSelected && !each.isCommand && each.left === options[0]!.left);
    // Not every list for several says so. Of two that are marked, one may be only highlighted.
    const isSure = this.wantsSeveral || marked.every(({ isChecked }) => isChecked);
    this.isMultiple ||= isMultiple || new Set(marked.map(({ label }) => label)).size > (isSure ? 1 : 2);
    // Of two with one label, the one that is marked counts.
    for (const option of [...options, ...options.filter(({ isSelected }) => isSelected)]) {
      if (option.isSelected && !this.seen.has(option.label)) this.markedAtFirst.add(option.label);
      this.seen.set(option.label, { ...option, offset: scroll?.offset });
    }
    return this.list;
  };

  get hasNewTags(): boolean {
    return this.#newTags.size > 0;
  }

  #readUntil(wanted: string): Promise<OptionList> {
    return pollWhileBusy(this.#field, this.read, ({ options }) => exactMatches(options, wanted).length > 0);
  }

  /** A choice may open a dialog, whose lines are no options. */
  async isOpen(): Promise<boolean> {
    const known = new Set(this.seen.keys());
    const { options } = await this.#readOptions();
    return options.filter(({ label }) => known.has(label)).length * 2 > options.length;
  }

  async #clickField(): Promise<void> {
    const { surfaceId } = this.#dropdown;
    const spot = await ask(this.#field, "spotBesideChips", surfaceId);
    await clickOn(this.#field.world.element(surfaceId), spot ?? undefined);
  }

  async open(wanted: string): Promise<void> {
    if ((this.#dropdown.isOpen || this.#hasOpened) && (await this.read()).options.length > 0) return;
    this.#hasOpened = true;
    // The second click is for one that was open without saying so, and that the first has closed, or that was still closing.
    for (let clicks = 0; clicks < 2; clicks++) {
      await this.#clickField();
      const hasOptions = (): boolean => this.list.options.length > 0;
      const { searchId } = await this.#readUntil(wanted);
      // A pop-up may be drawn by work that cannot be seen to be under way.
      if (!hasOptions())
        await pollFrames(this.#field, this.read, hasOptions, searchId === undefined ? REACTION_MS : 100);
      if (hasOptions() || this.list.searchId !== undefined) return;
      const hasClosed = await this.#field.world.call("widgets.hasClosedSomething");
      if (!hasClosed && (await this.#field.call("attribute", "aria-expanded")) !== "false") return;
    }
  }

  async #search(query: string, wanted: string): Promise<void> {
    const { progress, frame } = this.#field.world;
    const search = this.#field.world.element((this.searchId = this.list.searchId!));
    const characters = [...query];
    const start = characters.slice(0, -1).join("");
    this.queries.push(query);
    // The last character is a key, which the older autocompletes wait for.
    const obstacle =
      (await search.call("selectContents", true)) ??
      (await sendTo(search, async () => {
        if (start) await sendInput(progress, frame, (devices, batch) => devices.insertText(batch, start));
        await typeText(progress, frame, characters.at(-1)!);
      }));
    if (obstacle) throw new Error(`${progress.title} ${obstacle.blocked}`);
    await this.#readUntil(wanted);
  }

  #isEcho(option: ListOption): boolean {
    return this.queries.some((query) => echoes(option, query));
  }

  /** Types a text that a tag input has no suggestion for. Says whether Enter can now make a tag of it. */
  async typeNewTag(text: string, hasChips: boolean): Promise<boolean> {
    const hasNoOptions = this.seen.values().every((option) => this.#isEcho(option));
    this.#dropdown.takesTags ||= hasChips && hasNoOptions;
    if (!this.#dropdown.takesTags || this.list.searchId === undefined) return false;
    if (this.queries.at(-1) !== text) await this.#search(text, text);
    this.#newTags.add(text);
    return this.list.options.length === 0 || this.list.options.some((option) => echoes(option, text));
  }

  async #scrollTo(offset: number): Promise<ListOption[]> {
    await this.#field.world.call("widgets.scrollOptions", offset);
    return (await this.read()).options;
  }

  /** Goes through a list that draws only a part of itself. If the labels are sorted, it tries a binary search first. */
  async #scan(wanted: string): Promise<void> {
    const isFound = (): boolean => exactMatches(this.list.options, wanted).length > 0;
    const labels = this.list.options.map(({ label }) => label);
    const isSorted =
      labels.length > 3 && labels.every((label, index) => index === 0 || compareLabels(labels[index - 1]!, label) <= 0);
    const { window, end } = this.list.scroll!;
    const known = this.seen.size;
    for (let low = 0, high = end; isSorted && high - low > window / 2 && !isFound();) {
      const middle = (low + high) / 2;
      const options = await this.#scrollTo(middle);
      if (this.seen.size === known && end < window * 4) break;
      if (compareLabels(wanted, options[options.length >> 1]?.label ?? "") < 0) high = middle;
      else low = middle;
      if (high - low <= window / 2 && !isFound()) await this.#scrollTo(low === 0 ? 0 : high);
    }
    for (let offset = 0; !isFound(); offset += window * 0.9) {
      const before = this.list.options.map(({ label }) => label).join();
      const options = await this.#scrollTo(offset);
      const isWhole = offset > 0 && options.length * 12 > end && options.map(({ label }) => label).join() === before;
      if (!isWhole && offset < (this.list.scroll?.end ?? 0)) continue;
      // At its end, a list may load more.
      await this.#scrollTo(this.list.scroll?.end ?? 0);
      const size = this.seen.size;
      await this.#readUntil(wanted);
      if (this.seen.size === size) return;
    }
  }

  /** Undefined if there is none. */
  async find(wanted: Wanted): Promise<ListOption | undefined> {
    const text = textIn(wanted);
    const exact = (): SeenOption[] => (text === wanted ? exactMatches(this.list.options, text) : []);
    const loose = (options: SeenOption[]): SeenOption[] =>
      typeof wanted === "string"
        ? partialMatches(options, wanted, this.searchId !== undefined)
        : options.filter((each) => textMatcher(wanted)(each.label) && !echoes(each, text));
    await this.open(text);
    const submenus = (this.#submenus ??= new Submenus(this.#field, this.read, this.list.options));
    if (text === wanted && text.includes(SEPARATOR) && exact().length === 0) {
      const item = await submenus.follow(text.split(SEPARATOR));
      if (item) return item;
    }
    // If less than the label is typed, the page has to write the label itself, which shows that it took the option.
    const isInField = this.list.searchId === this.#field.id && !this.isMultiple && !this.#dropdown.takesTags;
    const start = [...text].slice(0, -1).join("");
    if (isInField && text === wanted && start && exact().length === 0) await this.#search(start, text);
    // A label may have more than is searched by, as "Oslo (OSL)" has.
    const queries = [text, text.split(/[,(]/)[0]!.trim(), text.split(" ")[0]!, text.slice(0, SHORT_QUERY)];
    for (const query of new Set(queries)) {
      const hasLoose = (query !== text || text !== wanted) && loose(this.list.options).length > 0;
      if (exact().length > 0 || hasLoose || this.list.searchId === undefined || query === "") break;
      await this.#search(query, text);
      if (this.#dropdown.takesTags && this.seen.size === 0) break;
    }
    if (exact().length === 0 && this.list.scroll) await this.#scan(text);
    const nested = exact().length === 0 ? await submenus.find(wanted) : undefined;
    if (nested) return nested;
    const enabled = exact().filter(({ isDisabled }) => !isDisabled);
    const matches = [enabled, exact(), loose([...this.seen.values()])].find(({ length }) => length > 0) ?? [];
    // The same label twice, as under "Recent" too, is one choice. Two that differ below their first line are not.
    const named = matches.map((each) => ({ ...each, label: each.path?.join(SEPARATOR) ?? each.label }));
    if (new Set(named.map(({ label }) => label)).size > 1)
      throw severalMatch(named, wanted, this.#field.world.progress.title);
    const [match] = matches;
    if (!match || this.list.options.includes(match)) return match;
    const isCurrent = (): ListOption | undefined => this.list.options.find(({ label }) => label === match.label);
    if (!isCurrent() && match.offset !== undefined && this.list.scroll) await this.#scrollTo(match.offset);
    if (!isCurrent() && this.list.searchId !== undefined) await this.#search(match.label, match.label);
    return isCurrent();
  }

  missing(wanted: Wanted): Error {
    const { title } = this.#field.world.progress;
    const all = [...this.seen.values()];
    if (all.length + this.queries.length === 0)
      return new WrongGuessError(`${title}: it is not a <select>, and a click showed no options`);
    const offer = all.find(
      (each) => this.#isEcho(each) && each.label.includes(textIn(wanted)) && /^(create|add|use)\b/i.test(each.label),
    );
    const fill = `fill(${JSON.stringify(textIn(wanted))})`;
    let hint = all.length === 0 && this.queries.length > 0 ? `. If it takes free text, use ${fill}` : "";
    if (offer)
      hint = `. It offers to make a new one: ${fill}, then page.getByText(${JSON.stringify(offer.label)}).click()`;
    const { top = [], items = [] } = this.#submenus ?? {};
    const labels =
      listLabels(items.length > 0 ? [...top, ...items] : all.filter((each) => !this.#isEcho(each))) || "none";
    return new WrongGuessError(`${title}: there is no option ${showWanted(wanted)}. It showed ${labels}${hint}`);
  }

  /** Opens the list, looks for these labels, and closes it again without a choice. */
  async browse(labels: string[]): Promise<void> {
    await this.open(labels[0] ?? "");
    for (const label of labels)
      if (this.list.scroll && exactMatches(this.list.options, label).length === 0) await this.#scan(label);
    // A list that still fades out would be taken for that of the next field.
    if (await this.close()) await waitForAnswer(this.#field, Date.now(), REACTION_MS);
  }

  /** The labels that the list marks as chosen when it is opened anew. Undefined if a dialog now covers the field. */
  async readMarks(labels: string[]): Promise<string[] | undefined> {
    const surface = this.#field.world.element(this.#dropdown.surfaceId);
    if (!(await pollFrames(surface, () => isReachable(surface), Boolean, REACTION_MS / 2))) return undefined;
    for (const option of this.seen.values()) option.isSelected = false;
    // The value that has appeared meanwhile is no option.
    if (!this.#dropdown.isList) await this.#field.world.call("widgets.hasClosedSomething");
    await this.browse(labels);
    return [...this.seen.values()].flatMap(({ label, isSelected }) => (isSelected ? label : []));
  }

  /** Whether Escape is the way to close it, but could close a dialog too, and a click is possible instead. */
  async #mayLoseDialog(): Promise<boolean> {
    const field = this.#field;
    if ((await ask(field, "dialogAround")) === null || (await field.call("takesTyping")) === true) return false;
    return await isReachable(field.world.element(this.#dropdown.surfaceId));
  }

  /** Says whether it was open. One that ignores Escape is closed as it was opened, or else by leaving it. */
  async close(hasRunCommand = false): Promise<boolean> {
    if (this.#dropdown.isList || !(await this.isOpen())) return false;
    const goes = (): Promise<boolean> => closes(this.#field, () => this.isOpen(), REACTION_MS / 2);
    // A menu that stays after a command may have more to show.
    if (hasRunCommand) return await goes();
    const ways = [() => closePopup(this.#field), () => this.#clickField(), () => this.#field.call("blur")];
    if (await this.#mayLoseDialog()) ways.unshift(...ways.splice(1, 1));
    // Escape in a text field may cancel the edit of its whole form.
    else if ((await this.#field.call("takesTyping")) === true) ways.unshift(() => clickBeside(this.#field));
    for (const tryToClose of ways) {
      await tryToClose();
      if (await goes()) break;
    }
    return true;
  }
}
