import { kindOf } from "../../core/errors.ts";
import type { WaitOptions } from "../../core/progress.ts";
import type { Step } from "../../core/selectors/locator-steps.ts";
import { checksum } from "../../core/shared/checksum.ts";
import { describeType, isRegExp, quote, toPattern } from "../../core/text.ts";
import { runCall } from "../../session/instrumentation.ts";
import { callOn, type LocatorSpec, narrow, targetIn } from "../../session/locator-spec.ts";
import type { Verb } from "../../widgets/form.ts";
import type { InputFiles } from "../../widgets/uploads.ts";
import { fill } from "../../widgets/verbs.ts";
import { create } from "../factory.ts";
import type { Secret } from "../secret.ts";

export type FormValue =
  string | number | boolean | Date | RegExp | Secret | InputFiles | readonly (string | number | RegExp)[];

function setControl(spec: LocatorSpec, verb: Verb, value: unknown, options?: WaitOptions): Promise<unknown> {
  if (verb !== "fill" || typeof value !== "string") return create.locator(spec)[verb](value as never, options);
  // Unlike `fill`, it leaves every field, so that no list of suggestions stays open.
  return runCall("locator.fill", [value], () =>
    callOn(spec, "fill", "input", [options], (progress, target) => fill(progress, target, value, { leaves: true })),
  );
}

function hintOf(value: unknown): boolean | number | undefined {
  if (typeof value === "boolean") return value;
  if (typeof value === "string" || typeof value === "number") return checksum(String(value));
  // A date, a file or a secret is no option's label.
  return Array.isArray(value) || isRegExp(value) ? undefined : -1;
}

export async function fillForm(
  spec: LocatorSpec,
  values: Record<string, FormValue>,
  options?: WaitOptions,
): Promise<void> {
  if (kindOf(values) !== "Object")
    throw new TypeError(`fillForm takes an object of names and values, not ${describeType(values)}`);
  const given = Object.entries<unknown>(values);
  for (const [name, value] of given) {
    if (name.trim() === "") throw new TypeError("fillForm: a name must not be empty");
    if (value === undefined || value === null || typeof value === "function" || kindOf(value) === "Promise")
      throw new TypeError(`fillForm: the value for ${quote(name)} is ${describeType(value)}. "" empties a field.`);
    if (kindOf(value) === "Date" && Number.isNaN(Number(value)))
      throw new TypeError(`fillForm: the date for ${quote(name)} is invalid`);
  }
  await callOn(spec, "fillForm", "read", [options], async (progress, scope) => {
    const names = given.map(([name]) => toPattern(name, false, "a name"));
    const entries = given.map(([name, value]) => {
      const form = { names, value: hintOf(value) };
      const step: Step = { kind: "control", name: toPattern(name, false, "a name"), prefersFields: true, form };
      const control = /^@\d+$/.test(name)
        ? narrow(spec, "locator", [name], [{ kind: "ref", ref: Number(name.slice(1)) }])
        : narrow(spec, "control", [name], [step]);
      const set = (verb: Verb, each: unknown): Promise<unknown> => setControl(control, verb, each, options);
      return { name, value, target: targetIn(scope.frame.tab, control), set };
    });
    const { FormFiller } = await import("../../widgets/form.ts");
    await new FormFiller(progress, scope, options?.timeout ?? spec.tabs.timeoutFor("input")).fill(entries);
  });
}
