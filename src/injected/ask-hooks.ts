import { FROM_HOOKS, type HookMessage, type HookQuestion, TO_HOOKS } from "../core/shared/page-hooks.ts";

/** A timer that came due this recently may not have run yet. */
export const OVERDUE_MS = 50;

/** The hooks answer at once. The answer is empty in a document that has none. */
export function askHooks(question: HookQuestion, relatedTarget?: Element): HookMessage {
  let answer: HookMessage = {};
  const take = (event: Event): void => {
    answer =
      event instanceof FocusEvent
        ? { root: event.relatedTarget }
        : ((event as CustomEvent<HookMessage | null>).detail ?? {});
  };
  performance.addEventListener(FROM_HOOKS, take);
  performance.dispatchEvent(new FocusEvent(`${TO_HOOKS}-${question}`, { relatedTarget }));
  performance.removeEventListener(FROM_HOOKS, take);
  return answer;
}

export function listensFor(element: Element, types: RegExp): boolean {
  return (askHooks("listeners", element).listensFor ?? []).some((type) => types.test(type));
}

/** Also true where the page's scripts ran before our hooks did. */
export function mayHaveTimers(): boolean {
  return askHooks("all-timers").timers?.some(({ dueAt }) => dueAt > performance.now() - OVERDUE_MS) ?? true;
}
