import type {CountedSite} from "./count.js";
import {addScaled, Counters, Modelled, type ModelledTotals, ratio, rounded} from "./counters.js";

/** Splits items by a key, in the order in which keys first occur. Those without one are left out. */
export function groups<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  const byKey = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) (byKey.get(key) ?? byKey.set(key, []).get(key)!).push(item);
  }
  return [...byKey.values()];
}

/** Adds up sites, each scaled from its sample to its dispatch. */
export function sum(sites: CountedSite[]): {counters: Counters; modelled: ModelledTotals} {
  const [counters, modelled] = [new Counters(), new Modelled()];
  for (const {tally, scale} of sites) {
    addScaled(counters, tally.counters, scale);
    addScaled(modelled, tally.modelled, scale);
  }
  const {l1HitSectors, l2ReadSectors, dramReadSectors} = modelled;
  const l1HitRate = ratio(l1HitSectors, counters.loadSectors);
  const l2HitRate = ratio(l2ReadSectors - dramReadSectors, l2ReadSectors);
  return {counters, modelled: {...rounded(modelled), l1HitRate, l2HitRate}};
}
