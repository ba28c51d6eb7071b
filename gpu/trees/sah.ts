import {emptyBoxes, halfArea} from "./boxes.js";
import type {Crew} from "./crew.js";
import {GrowingHierarchy, type Hierarchy} from "./hierarchy.js";
import type {Primitives} from "./primitives.js";
import {shared} from "./ranges.js";
import {indices, References} from "./references.js";
import type {Part} from "./subtree.js";

/** Parts depend on the scene alone, so that the tree is the same however many threads build it. */
const PARTS = 48;
const MIN_PART_SIZE = 4096;

type Branch = Hierarchy | Branch[];

/** Builds padded boxes top-down by the SAH, making at most `spare` more leaves by cutting. */
export async function buildSah(
  primitives: Primitives,
  effort: Pick<Part, "spare" | "polish">,
  crew: Crew
): Promise<Hierarchy> {
  const partSize = Math.max(MIN_PART_SIZE, primitives.count / PARTS);
  let nodes = 0;

  async function grow(part: Part): Promise<Branch> {
    if (part.primitives.length > partSize) {
      return Promise.all((await crew("splitPart", part)).map(grow));
    }
    const subtree = await crew("finishPart", part);
    nodes += subtree.count + 1;
    return subtree;
  }

  const trunk = await grow({...wholeScene(primitives), ...effort});
  const tree = new GrowingHierarchy(nodes, shared(Float32Array, 6 * nodes));
  const attach = (branch: Branch): number =>
    Array.isArray(branch) ? tree.join(attach(branch[0]), attach(branch[1])) : tree.graft(branch);
  attach(trunk);
  return tree;
}

function wholeScene(scene: Primitives): Omit<Part, "spare" | "polish"> {
  const {boxes} = scene;
  const primitives = indices(scene.count);
  const box = emptyBoxes(1);
  new References(boxes, primitives).bound(0, box);
  return {boxes, primitives, depth: 0, corners: scene.corners, sceneArea: halfArea(box, 0)};
}
