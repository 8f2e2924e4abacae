/** Makes an entry the latest. Past the limit, the oldest is dropped, and its key is given. */
export function setLatest<K, V>(map: Map<K, V>, key: K, value: V, limit: number): K | undefined {
  map.delete(key);
  map.set(key, value);
  const oldest = map.size > limit ? map.keys().next().value : undefined;
  if (oldest !== undefined) map.delete(oldest);
  return oldest;
}

/** The latest of some strings, the oldest first. */
export class RecentSet extends Set<string> {
  /** It has had to forget some. */
  hasDropped = false;
  readonly #limit: number;

  constructor(limit: number, items: string[] = []) {
    super();
    this.#limit = limit;
    for (const item of items) this.add(item);
  }

  override add(item: string): this {
    this.delete(item);
    super.add(item);
    if (this.size > this.#limit) this.hasDropped = this.delete(this.values().next().value!);
    return this;
  }
}
