import {Turns} from "../../gpu/device/turns.js";

const HAS_DEVICE = "has a device";
const TURN = "turn on the GPU";
const LOOK_MS = 500;
/** No turn is meant to last this long: the tab that has it may have hung. */
const PATIENCE_MS = 5000;

let present: Promise<unknown> | undefined;

/** Takes turns with this browser's other notebooks too, so that none disturbs another's timing. */
export class TurnsAcrossTabs extends Turns {
  #others = false;
  #lookedAt = -Infinity;

  constructor() {
    super();
    present ??= new Promise((held) => {
      void navigator.locks.request(HAS_DEVICE, {mode: "shared"}, () => new Promise(() => held(0)));
    });
  }

  override take<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    return super.take(signal, async () => {
      // A lock is a trip to another process, which a tab that is alone need not make.
      if (performance.now() - this.#lookedAt > LOOK_MS) await this.#look();
      const release = this.#others ? await lock() : undefined;
      try {
        signal.throwIfAborted();
        return await task();
      } finally {
        release?.();
      }
    });
  }

  async #look(): Promise<void> {
    await present;
    const {held = []} = await navigator.locks.query();
    this.#others = held.filter(({name}) => name === HAS_DEVICE).length > 1;
    this.#lookedAt = performance.now();
  }
}

/** Resolves to a function that gives the lock back. */
function lock(): Promise<() => void> {
  return new Promise((resolve) => {
    let granted = false;
    const hold = (): Promise<void> => {
      granted = true;
      return new Promise((release) => resolve(release));
    };
    navigator.locks
      .request(TURN, {signal: AbortSignal.timeout(PATIENCE_MS)}, hold)
      .catch(() => (granted ? undefined : navigator.locks.request(TURN, {steal: true}, hold)))
      // Being robbed in turn is no fault of the task's.
      .catch(() => {});
  });
}
