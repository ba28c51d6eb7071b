/** Tells whoever asked that something happened. */
export class Emitter<Details extends unknown[] = []> {
  readonly #listeners = new Set<(...details: Details) => void>();

  /** Returns a function that stops the listening. */
  listen(listener: (...details: Details) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(...details: Details): void {
    for (const listener of this.#listeners) listener(...details);
  }

  next(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.listen(() => resolve(stop()));
    });
  }
}
