/** A measured time, with its interval. */
export interface Timed {
  ms: number;
  msLow: number;
  msHigh: number;
  software?: boolean;
}

/** A change of time. As text, it fits between "is" and "than". */
export interface Verdict {
  faster: boolean;
  slower: boolean;
  /** The baseline's time over the row's. */
  speedUp: number;
  toString(): string;
}

/** Two builds of one kernel differ by this much, however steady each is. */
const LEAST_CHANGE = 1.01;

/**
 * How a row's time compares with a baseline's, for prose: "4% faster", "2.3× slower", or "no faster
 * or slower" if their intervals overlap or they are within 1%. Software's times decide nothing.
 */
export function versus(row: Timed | undefined, baseline: Timed | undefined): Verdict {
  const undecided = (speedUp: number, text: string): Verdict => ({
    faster: false,
    slower: false,
    speedUp,
    toString: () => text
  });
  if (!row || !baseline || row.software || baseline.software) {
    return undecided(NaN, "faster or slower (not timed on a GPU)");
  }
  const speedUp = baseline.ms / row.ms;
  const faster = row.msHigh < baseline.msLow && speedUp > LEAST_CHANGE;
  const slower = row.msLow > baseline.msHigh && 1 / speedUp > LEAST_CHANGE;
  if (!faster && !slower) return undecided(speedUp, "no faster or slower");
  const factor = faster ? speedUp : 1 / speedUp;
  const amount = factor < 1.5 ? `${Math.round(100 * (factor - 1))}%` : `${factor.toFixed(1)}×`;
  return {faster, slower, speedUp, toString: () => `${amount} ${faster ? "faster" : "slower"}`};
}
