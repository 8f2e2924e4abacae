/** "Not yet": why a try did not go through. A try that can never go through throws. */
export interface Blocked {
  blocked: string;
}

export function isBlocked(value: unknown): value is Blocked {
  return typeof value === "object" && value !== null && "blocked" in value;
}

/** If a call times out with this status, its error says what hides the element. */
export const NOT_VISIBLE: Blocked & { hidden: true } = {
  blocked: "found it hidden: it did not become visible",
  hidden: true,
};

export const LOST_FOCUS: Blocked = { blocked: "lost the focus before the text arrived, each time" };

export const NAVIGATING: Blocked = { blocked: "found no settled document" };
