/** A part of the browser's storage. Where that is blocked or full, it keeps nothing. */
export class Shelf {
  #prefix;
  #area;

  /**
   * @param {string} name
   * @param {"localStorage" | "sessionStorage"} area
   */
  constructor(name, area = "localStorage") {
    this.#prefix = `${name} `;
    this.#area = area;
  }

  /** @returns {string[]} in order */
  keys() {
    const all = this.#use((storage) => Object.keys(storage)) ?? [];
    const own = all.filter((key) => key.startsWith(this.#prefix));
    return own.map((key) => key.slice(this.#prefix.length)).sort();
  }

  /** @param {string} key */
  get(key) {
    return this.#use((storage) => JSON.parse(storage.getItem(this.#prefix + key) ?? "null"));
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    this.#use((storage) => storage.setItem(this.#prefix + key, JSON.stringify(value)));
  }

  /** @param {string} key */
  remove(key) {
    this.#use((storage) => storage.removeItem(this.#prefix + key));
  }

  /**
   * @template T
   * @param {(storage: Storage) => T} use
   */
  #use(use) {
    try {
      return use(window[this.#area]);
    } catch {
      return undefined;
    }
  }
}
