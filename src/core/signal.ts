/** Something that is undone when its `using` block ends. */
export function disposable(dispose: () => void): Disposable {
  return { [Symbol.dispose]: dispose };
}

/** One typed event. Listeners run at once and in order. */
export class Signal<T = void> {
  readonly #listeners = new Set<(value: T) => void>();

  listen(listener: (value: T) => void): Disposable {
    this.#listeners.add(listener);
    return disposable(() => this.#listeners.delete(listener));
  }

  emit(value: T): void {
    for (const listener of [...this.#listeners]) listener(value);
  }
}
