import {Counters, Modelled} from "./counters.js";
import {BANKS, Cache, LINE_BYTES, loadUnitWavefronts, SECTOR_BYTES} from "./memory-model.js";
import type {Access, Branch, Plan, Step} from "./plan.js";
import type {Lanes, Observer} from "./replay.js";

const MAX_GAPS = 32;

/** All that is known of one site. */
export class SiteTally {
  executions = 0;
  laneExecutions = 0;
  readonly counters = new Counters();
  readonly modelled = new Modelled();
  /** How often neighbouring lanes were found so many bytes apart, from one pair in each request. */
  readonly gaps = new Map<number, number>();
  pairs = 0;

  samplePair(lanes: Lanes, addresses: Uint32Array): void {
    const at = (this.executions * 7) % (lanes.length - 1);
    const [a, b] = [lanes[at], lanes[at + 1]];
    const gap = Math.abs((addresses[b] - addresses[a]) / (b - a));
    if (gap === 0) return;
    this.pairs++;
    const seen = this.gaps.get(gap);
    if (seen || this.gaps.size < MAX_GAPS) this.gaps.set(gap, (seen ?? 0) + 1);
  }
}

/** Where a storage variable starts, in an address space that holds all buffers. */
export type Placement = Record<string, number>;

/** Counts what the warps of one dispatch do, site by site. */
export class Tally implements Observer {
  readonly sites: SiteTally[];
  /** How many sites have run. */
  reached = 0;
  instructions = 0;
  laneInstructions = 0;
  readonly l1 = Cache.l1();
  readonly #l2 = Cache.l2();
  /** The distinct addresses of the request at hand, in order. */
  readonly #distinct = new Uint32Array(64);
  readonly #banks = new Uint16Array(BANKS);

  constructor(
    plan: Plan,
    readonly placement: Placement
  ) {
    this.sites = plan.sites.map(() => new SiteTally());
  }

  step(step: Step, lanes: Lanes): void {
    const {counters, modelled} = this.#visit(step.id, lanes);
    counters.instructions += step.instructions;
    counters.laneInstructions += step.instructions * lanes.length;
    counters.textureRequests += step.textureRequests;
    counters.barriers += step.barriers;
    modelled.lsuInstructions += step.barriers;
    modelled.lsuWavefronts += step.barriers;
    this.instructions += step.instructions;
    this.laneInstructions += step.instructions * lanes.length;
  }

  branch(branch: Branch, lanes: Lanes, divergent: boolean): void {
    const {counters} = this.#visit(branch.id, lanes);
    counters.branches++;
    if (divergent) counters.divergentBranches++;
  }

  idle(branch: Branch, laneInstructions: number): void {
    this.sites[branch.id].counters.idleLaneInstructions += laneInstructions;
  }

  outOfBounds(step: Step): void {
    this.sites[step.id].counters.outOfBounds++;
  }

  access(access: Access, lanes: Lanes, addresses: Uint32Array): void {
    const site = this.#visit(access.id, lanes);
    const {counters} = site;
    const count = this.#sortDistinct(lanes, addresses);
    const requests = access.pieces.length;
    if (access.mode === "atomic") counters.atomicConflicts += lanes.length - count;
    if (count > 1) site.samplePair(lanes, addresses);
    switch (access.variable.space) {
      case "storage":
        return this.#storage(access, site, count, lanes, addresses);
      case "workgroup":
        return this.#workgroup(access, site, count);
      case "uniform":
        counters.constantRequests += requests;
        counters.constantReplays += requests * (count - 1);
        return;
      default:
        counters.privateRequests += requests;
        if (count > 1) counters.divergentPrivateRequests += requests;
    }
  }

  #storage(
    access: Access,
    site: SiteTally,
    count: number,
    lanes: Lanes,
    addresses: Uint32Array
  ): void {
    const {counters, modelled} = site;
    const {mode, pieces} = access;
    const distinct = this.#distinct;
    const base = this.placement[access.variable.name];
    let wavefronts = 0;
    for (let p = 0; p < pieces.length; p++) {
      const {offset, width} = pieces[p];
      let sectors = 0;
      let previous = -4;
      for (let i = 0; i < count; i++) {
        // Pieces are aligned, so none straddles two sectors.
        const sector = Math.floor((base + offset + distinct[i]) / SECTOR_BYTES);
        if (sector === previous) continue;
        if (sector >> 2 !== previous >> 2) counters.cacheLines++;
        previous = sector;
        sectors++;
        this.#move(mode, sector, modelled);
      }
      const bytes = count * width;
      counters.requests++;
      counters.sectors += sectors;
      counters.idealSectors += Math.ceil(bytes / SECTOR_BYTES);
      counters.idealCacheLines += Math.ceil(bytes / LINE_BYTES);
      counters.bytesUsed += bytes;
      counters.bytesFetched += sectors * SECTOR_BYTES;
      if (mode === "load") {
        counters.loadRequests++;
        counters.loadSectors += sectors;
        if (count === 1 && lanes.length > 1) counters.uniformLoads++;
      } else if (mode === "store") {
        counters.storeRequests++;
        counters.storeSectors += sectors;
      } else {
        counters.atomicRequests++;
        counters.atomicSectors += sectors;
      }
      if (p === 0 || width !== pieces[p - 1].width) {
        wavefronts = loadUnitWavefronts(lanes, addresses, width);
      }
      modelled.lsuInstructions++;
      modelled.lsuWavefronts += wavefronts;
    }
  }

  #move(mode: Access["mode"], sector: number, modelled: Modelled): void {
    const inL1 = mode !== "atomic" && this.l1.touch(sector);
    if (mode !== "load") {
      modelled.l2WriteSectors++;
      this.#l2.touch(sector);
    } else if (inL1) {
      modelled.l1HitSectors++;
    } else {
      modelled.l2ReadSectors++;
      if (!this.#l2.touch(sector)) modelled.dramReadSectors++;
    }
  }

  #workgroup({mode, pieces}: Access, {counters, modelled}: SiteTally, count: number): void {
    const banks = this.#banks;
    for (const {offset, width} of pieces) {
      banks.fill(0);
      let wavefronts = 0;
      let words = 0;
      let next = 0;
      for (let i = 0; i < count; i++) {
        const address = this.#distinct[i] + offset;
        // Two f16s may share a word, which is then read once.
        for (next = Math.max(next, address >> 2); next * 4 < address + width; next++, words++) {
          wavefronts = Math.max(wavefronts, ++banks[next % BANKS]);
        }
      }
      counters.sharedRequests++;
      if (mode === "load") counters.sharedLoadWavefronts += wavefronts;
      else counters.sharedStoreWavefronts += wavefronts;
      counters.bankConflicts += wavefronts - Math.ceil(words / BANKS);
      modelled.lsuInstructions++;
      modelled.lsuWavefronts += wavefronts;
    }
  }

  #visit(id: number, lanes: Lanes): SiteTally {
    const site = this.sites[id];
    if (site.executions++ === 0) this.reached++;
    site.laneExecutions += lanes.length;
    return site;
  }

  /** An insertion sort: requests are short, and often in order already. */
  #sortDistinct(lanes: Lanes, addresses: Uint32Array): number {
    const distinct = this.#distinct;
    let count = 0;
    for (let i = 0; i < lanes.length; i++) {
      const address = addresses[lanes[i]];
      let at = count;
      while (at > 0 && distinct[at - 1] > address) at--;
      if (at > 0 && distinct[at - 1] === address) continue;
      for (let j = count++; j > at; j--) distinct[j] = distinct[j - 1];
      distinct[at] = address;
    }
    return count;
  }
}
