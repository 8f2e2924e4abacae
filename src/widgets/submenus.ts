// Finds an item below the top level of a menu, of a tree or of cascading columns.
import { WrongGuessError } from "../core/errors.ts";
import { exactMatches, type Labelled, listLabels, showWanted, type Wanted } from "../core/shared/option-matching.ts";
import { textMatcher } from "../core/text.ts";
import type { OptionList } from "../injected/on-demand/widgets/option-popup.ts";
import type { ListOption } from "../injected/on-demand/widgets/options.ts";
import type { PageElement } from "../tab/world.ts";
import { clickOn, lookWhenSettled, pointTo, pollFrames, REACTION_MS } from "./gestures.ts";

/** An item whose label is its whole path, such as "Export > PDF". */
interface NestedItem extends Labelled {
  path: string[];
}

export const SEPARATOR = " > ";
const MOST_LEVELS = 4;
/** A tree with more branches has to be given a path. */
const MOST_BRANCHES = 40;
const ARRIVAL_MS = 200;

function nested(path: string[]): NestedItem {
  return { path, label: path.join(SEPARATOR), aliases: path.slice(-1) };
}

export class Submenus {
  readonly top: ListOption[];
  /** Those below the top that have been seen, in that order. */
  readonly items: NestedItem[] = [];
  readonly #field: PageElement;
  readonly #read: () => Promise<OptionList>;
  #needsClick = false;

  constructor(field: PageElement, read: () => Promise<OptionList>, shown: ListOption[]) {
    this.#field = field;
    this.#read = read;
    // A cascade that has a value opens with all its columns.
    this.top = shown.filter(({ left }) => Math.abs(left - shown[0]!.left) < 40);
  }

  /** Gives the items that appear. `above` are those of the parent's level and of the levels before it. */
  async #open(parent: ListOption, above: ListOption[]): Promise<ListOption[]> {
    const element = this.#field.world.element(parent.id);
    const isOpen = async (): Promise<boolean> => (await element.call("attribute", "aria-expanded")) === "true";
    const keyOf = (item: ListOption): string => `${item.id} ${item.label}`;
    // The last submenu may stay for a while. A column is replaced at once.
    const known = new Set((!parent.isCommand || (await isOpen()) ? above : (await this.#read()).options).map(keyOf));
    const read = async (): Promise<ListOption[]> =>
      (await this.#read()).options.filter((item) => !known.has(keyOf(item)) && !above.some(({ id }) => id === item.id));
    const appears = async (limitMs: number): Promise<boolean> =>
      (await pollFrames(this.#field, read, ({ length }) => length > 0, limitMs)).length > 0;
    const hover = async (): Promise<boolean> => {
      await pointTo(element);
      return await appears(this.#needsClick ? 0 : REACTION_MS / 2);
    };
    // A menu ignores a pointer that seems to be on its way to the last submenu, and some menus want a click.
    if (!parent.isCommand || (!(await hover()) && !(await hover()))) {
      if (!(await isOpen())) await clickOn(element);
      this.#needsClick = await appears(REACTION_MS);
    }
    const children = await lookWhenSettled(this.#field, read);
    return children.filter(({ left }) => Math.abs(left - children[0]!.left) < 40);
  }

  /** Notes the items under `level`. Gives the one at the end of `route`, if one is given, and opens nothing else then. */
  async #walk(
    level: ListOption[],
    above: ListOption[],
    path: string[],
    route?: string[],
  ): Promise<ListOption | undefined> {
    const onRoute = route && exactMatches(level, route[path.length]!).slice(0, 1);
    if (route?.length === path.length + 1)
      return onRoute![0] && { ...onRoute![0], ...nested([...path, onRoute![0].label]) };
    for (const parent of onRoute ?? level) {
      // A column need not say which of its items lead further. A click on a command would run it.
      const leadsOn = parent.hasSubmenu || (route && !parent.isCommand);
      if (!leadsOn || parent.isDisabled || (!route && path.length + 1 === MOST_LEVELS)) continue;
      const own = [...path, parent.label];
      const shown = [...above, ...level];
      const children = await this.#open(parent, shown);
      this.items.push(...children.map(({ label }) => nested([...own, label])));
      const found = await this.#walk(children, shown, own, route);
      if (found) return found;
    }
    return undefined;
  }

  /** Opens the branches of a tree that lie on the route, or else all of them. */
  async #expand(route?: string[]): Promise<ListOption | undefined> {
    const isOnRoute = ({ path = [] }: ListOption): boolean =>
      path.every((label, level) => !route || label.toLowerCase() === route[level]?.toLowerCase());
    const opened = new Set<string>();
    let { options } = await this.#read();
    while (opened.size < MOST_BRANCHES) {
      const found = options.find((each) => route && each.path?.length === route.length && isOnRoute(each));
      if (found) return { ...found, ...nested(found.path!) };
      const branch = options.find((each) => each.expanderId && isOnRoute(each) && !opened.has(each.path!.join()));
      if (!branch) break;
      opened.add(branch.path!.join());
      const expander = this.#field.world.element(branch.expanderId!);
      // One that the pointer has opened would be closed by the click.
      await pointTo(expander);
      const isShut = (await this.#read()).options.some((each) => each.id === branch.id && each.expanderId);
      if (isShut) await clickOn(expander);
      ({ options } = await lookWhenSettled(this.#field, this.#read));
    }
    this.items.push(...options.flatMap(({ path = [] }) => (path.length > 1 ? nested(path) : [])));
    return undefined;
  }

  get #isTree(): boolean {
    return this.top.some(({ path }) => path);
  }

  /** Leaves the menus open on the way to the item. */
  async follow(route: string[]): Promise<ListOption | undefined> {
    if (this.#isTree) return await this.#expand(route);
    const { options } = await this.#read();
    const top = this.top.map((old) => options.find(({ label }) => label === old.label) ?? old);
    const item = await this.#walk(top, [], [], route);
    if (!item?.isCommand || item.isDisabled) return item;
    // A menu that answers the pointer's arrival after a delay would open again once the click has closed it.
    await pointTo(this.#field.world.element(item.id));
    await this.#field.world.progress.sleep(ARRIVAL_MS);
    return item;
  }

  /** Looks in all branches, since two may have the label. */
  async find(wanted: Wanted): Promise<ListOption | undefined> {
    if (
      typeof wanted === "string" ? wanted.includes(SEPARATOR) : this.top.some(({ label }) => textMatcher(wanted)(label))
    )
      return undefined;
    this.items.length = 0;
    await (this.#isTree ? this.#expand() : this.#walk(this.top, [], []));
    const matches =
      typeof wanted === "string"
        ? exactMatches(this.items, wanted)
        : this.items.filter(({ path }) => textMatcher(wanted)(path.at(-1)!));
    if (matches.length > 1)
      throw new WrongGuessError(
        `${this.#field.world.progress.title}: ${showWanted(wanted)} is in several submenus. Give one of ${listLabels(matches)}`,
      );
    return matches[0] && (await this.follow(matches[0].path));
  }
}
