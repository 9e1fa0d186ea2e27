export class Cache {
  #entries = new Map();

  constructor(capacity) {
    this.capacity = capacity;
  }

  /** Looks without counting as a use. */
  has(key) {
    return this.#entries.has(key);
  }

  get(key) {
    return this.#entries.get(key);
  }

  set(key, value) {
    this.#entries.set(key, value);
    if (this.#entries.size > this.capacity) this.#entries.delete(this.#entries.keys().next().value);
  }
}
