import {halfArea} from "../boxes.js";
import {type Hierarchy, topDown} from "../hierarchy.js";

/** What a subtree of so many primitives costs as one leaf, in visits to a node, or Infinity. */
export type LeafCost = (node: number, primitives: number) => number;

/** Chooses the wide nodes and the leaves with the least SAH cost (Ylitie and others 2017). */
export class Collapse {
  /** By node, how many primitives lie under it. */
  readonly sizes: Uint32Array;
  readonly sahCost: number;
  readonly #children: Int32Array;
  /** By node, where its entries in the next two start. It has one for each slot that it can fill. */
  readonly #starts: Uint32Array;
  /** The least cost of a subtree in at most so many slots. */
  readonly #costs: Float32Array;
  /** The slots that its first child then gets, or 0 if it stays whole. */
  readonly #shares: Uint8Array;
  /** By node, the slots that its first child gets if it is a wide node, or 0 if it is a leaf. */
  readonly #nodeShares: Uint8Array;

  constructor(
    tree: Hierarchy,
    readonly width: number,
    leafCost: LeafCost
  ) {
    const {boxes, children, count, root} = tree;
    const bottomUp = topDown(tree).reverse();
    const sizes = (this.sizes = new Uint32Array(count));
    this.#children = children;
    this.#starts = new Uint32Array(count);
    let entries = 0;
    for (const node of bottomUp) {
      const left = children[2 * node];
      sizes[node] = left < 0 ? 1 : sizes[left] + sizes[children[2 * node + 1]];
      this.#starts[node] = entries;
      entries += this.#mostSlots(node);
    }
    const costs = (this.#costs = new Float32Array(entries).fill(Infinity));
    const shares = (this.#shares = new Uint8Array(entries));
    this.#nodeShares = new Uint8Array(count);
    const rootArea = halfArea(boxes, 6 * root) || 1;
    for (const node of bottomUp) {
      const first = this.#starts[node];
      const last = first + this.#mostSlots(node) - 1;
      if (last > first) this.#distribute(node);
      const area = halfArea(boxes, 6 * node) / rootArea;
      const ownCost = leafCost(node, sizes[node]);
      const asLeaf = ownCost < Infinity ? area * ownCost : Infinity;
      const asNode = area + costs[last];
      if (asNode < asLeaf) this.#nodeShares[node] = shares[last];
      const whole = Math.fround(Math.min(asLeaf, asNode));
      for (let at = first; at <= last; at++) {
        if (costs[at] < whole) continue;
        costs[at] = whole;
        shares[at] = 0;
      }
    }
    this.sahCost = costs[this.#starts[root]];
  }

  isLeaf(node: number): boolean {
    return this.#nodeShares[node] === 0;
  }

  /** A wide node's children. A root that is a leaf is its own only child. */
  spread(node: number): number[] {
    return this.#open(node, this.#mostSlots(node), this.#nodeShares[node], []);
  }

  #open(node: number, slots: number, share: number, nodes: number[]): number[] {
    if (share === 0) nodes.push(node);
    else {
      this.#fill(this.#children[2 * node], share, nodes);
      this.#fill(this.#children[2 * node + 1], slots - share, nodes);
    }
    return nodes;
  }

  #fill(node: number, slots: number, nodes: number[]): void {
    this.#open(node, slots, this.#shares[this.#starts[node] + slots - 1], nodes);
  }

  #mostSlots(node: number): number {
    return Math.min(this.width, this.sizes[node]);
  }

  /** Notes the best way to share each number of slots between a node's two children. */
  #distribute(node: number): void {
    const costs = this.#costs;
    const left = this.#children[2 * node];
    const right = this.#children[2 * node + 1];
    const own = this.#starts[node] - 1;
    for (let share = 1; share <= this.#mostSlots(left); share++) {
      const most = Math.min(this.#mostSlots(right), this.width - share);
      for (let rest = 1; rest <= most; rest++) {
        const cost = costs[this.#starts[left] + share - 1] + costs[this.#starts[right] + rest - 1];
        if (cost >= costs[own + share + rest]) continue;
        costs[own + share + rest] = cost;
        this.#shares[own + share + rest] = share;
      }
    }
  }
}
