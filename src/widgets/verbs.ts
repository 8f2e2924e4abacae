// The verbs that set a value. Plain controls are dealt with here, and a widget's code is loaded only when one is met.
import { changeInPage } from "../actions/forms.ts";
import { ContextLostError } from "../cdp/errors.ts";
import { type Blocked, isBlocked, NOT_VISIBLE } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import { quote } from "../core/text.ts";
import type { FillOptions, WidgetPlan } from "../injected/input/fill.ts";
import type { Identity } from "../injected/input/forms.ts";
import type { OptionChoice } from "../injected/input/select.ts";
import { endReportWithLook, type Target, withElement } from "../query/resolve.ts";
import { DialogOpenError } from "../tab/tab.ts";
import type { PageElement } from "../tab/world.ts";
import { confirmValue, hasSentRequest, stillThere, type Widget } from "./driver.ts";
import { confirmText, enterText } from "./text.ts";

/** A longer text names no row. */
const LONGEST_NAME = 150;

/** A widget's work takes many steps. A dialog that one of them opens is its result. */
async function unlessInterrupted<T>(element: PageElement, work: Promise<T>): Promise<T | undefined> {
  // Whatever goes wrong on the way leaves the widget in a state that the caller has not seen.
  endReportWithLook(element.world.progress, element.frame.tab);
  try {
    return await work;
  } catch (error) {
    if (error instanceof DialogOpenError) return undefined;
    if (error instanceof ContextLostError)
      throw new Error(
        `${element.world.progress.title}: the page navigated meanwhile, so the result could not be checked`,
      );
    throw error;
  }
}

/** Gives the text that a plain field has kept as it was left. The page may yet change it, a few frames later. */
export async function fill(
  progress: Progress,
  target: Target,
  text: string,
  options: FillOptions = {},
): Promise<string | undefined> {
  let kept: string | undefined;
  target.frame.tab.session.enteredTexts.push(text.slice(0, LONGEST_NAME));
  const asWidget = async (element: PageElement, { widget, id }: WidgetPlan): Promise<Blocked | "plain" | undefined> => {
    const { fillWidget } = await import("./fill.ts");
    return await unlessInterrupted(
      element,
      fillWidget(element.world.element(id), target, widget, text, options.leaves),
    );
  };
  const fillOnce = async (element: PageElement): Promise<unknown> => {
    const since = Date.now();
    let plan = await element.call("beginFill", text, options);
    if ("widget" in plan) {
      const outcome = await asWidget(element, plan);
      if (outcome !== "plain") return outcome;
      plan = await element.call("beginFill", text, { ...options, isPlain: true });
    }
    if (!("by" in plan)) return plan;
    const outcome = await enterText(element, plan);
    if (isBlocked(outcome)) return outcome;
    if (outcome?.retry && outcome.retry !== "keys")
      return await asWidget(element, { widget: outcome.retry, id: outcome.id });
    if (outcome && !options.force) await confirmText(element, target, outcome, since);
    if (outcome?.wasLeft && !outcome.isSecret) kept = outcome.wanted;
    if (plan.text.trim() !== text.trim())
      element.frame.tab.note(`${progress.title}: typed ${plan.text}, the format that the field asks for`);
    return undefined;
  };
  await withElement(progress, target, fillOnce, {
    first: () => ({ name: "beginFill", args: [text, options] }),
    withInput: true,
  });
  return kept;
}

export async function inputValue(element: PageElement): Promise<string | Blocked> {
  const value = await element.call("inputValue");
  if (typeof value === "string" || isBlocked(value)) return value;
  if (value.widget === "dropdown")
    return (await element.world.call("widgets.readChoice", value.id))?.values.join(", ") ?? "";
  return await (await import("./editor.ts")).readEditor(element.world.element(value.id));
}

export async function selectText(
  element: PageElement,
  pattern: string | RegExp | undefined,
  force?: boolean,
): Promise<Blocked | null | undefined> {
  const { selectInText } = await import("./editor.ts");
  if (pattern !== undefined && !force && (await element.call("isVisibleField")) !== true) return NOT_VISIBLE;
  return (await selectInText(element, pattern))
    ? null
    : await changeInPage(element, () => element.call("selectContents", force));
}

/** A plain `<select>`, by the values of its options. */
function selectWidget(select: PageElement, target: Target, identity?: Identity): Widget<string[]> {
  const read = async (control?: PageElement): Promise<string[] | undefined> => {
    const values = await control?.call("selectedValues");
    return isBlocked(values) ? undefined : values;
  };
  return {
    read: () => stillThere(select, target).then(read),
    afterLoad: { identity, read },
    async write(values) {
      const current = (await stillThere(select, target)) ?? select;
      const choices = values.map((value) => ({ value }));
      const outcome = await changeInPage(current, () => current.call("selectOptions", choices, true));
      return isBlocked(outcome) ? outcome : undefined;
    },
    isSame: (shown, wanted) => shown.join("\n") === wanted.join("\n"),
    describe: (values) => values.map((value) => quote(value)).join(", ") || "nothing",
  };
}

export async function selectOptions(
  progress: Progress,
  target: Target,
  choices: OptionChoice[],
  force?: boolean,
): Promise<string[]> {
  const select = async (element: PageElement): Promise<string[] | Blocked> => {
    const since = Date.now();
    const outcome = await changeInPage(element, () => element.call("selectOptions", choices, force));
    if (!outcome || isBlocked(outcome)) return outcome ?? [];
    if ("isCustom" in outcome) {
      const { chooseOptions } = await import("./choose.ts");
      const wanted = outcome.labels?.map((label) => ({ label })) ?? choices;
      const inPart = (part: Target, label: string): Promise<unknown> => selectOptions(progress, part, [{ label }]);
      return (await unlessInterrupted(element, chooseOptions(element, target, wanted, inPart, force))) ?? [];
    }
    const { values, before, isFinal, identity } = outcome;
    if (!force && (!isFinal || hasSentRequest(element, since)))
      await confirmValue(element, selectWidget(element, target, identity), values, { before, since });
    return values;
  };
  return await withElement(progress, target, select, { withInput: true });
}
