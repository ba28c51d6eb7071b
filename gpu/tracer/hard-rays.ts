import {readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {run} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import {buildTree, type TreeOptions} from "../trees/build.js";
import {sceneOf} from "./test-scenes.js";
import {uploadRays} from "./rays.js";
import {readHits, trace, type TraceOptions} from "./trace.js";

/** The cases in a folder of NAME.tri, NAME.rays and NAME.hits. */
export function hardCases(folder: string): string[] {
  return readdirSync(folder).flatMap((file) => (file.endsWith(".tri") ? file.slice(0, -4) : []));
}

/** Traces a case for closest and for any hits, and describes each ray that comes out wrong. */
export async function wrongRays(
  scope: Scope,
  folder: string,
  name: string,
  treeOptions: Partial<TreeOptions>,
  traceOptions: Partial<TraceOptions>
): Promise<string[]> {
  const [positions, rays, expected] = ["tri", "rays", "hits"].map(
    (extension) =>
      new Float32Array(new Uint8Array(readFileSync(join(folder, `${name}.${extension}`))).buffer)
  );
  const tree = await buildTree(scope, sceneOf(positions), treeOptions);
  const wrong: string[] = [];
  for (const anyHit of [false, true]) {
    const job = await trace(scope, tree, uploadRays(scope, rays, {anyHit}), traceOptions);
    await run(scope, job);
    (await readHits(scope, job)).t.forEach((t, ray) => {
      const truth = expected[2 * ray];
      const agrees =
        t < 0 === truth < 0 && (anyHit || Math.abs(t - truth) <= 1e-4 * Math.abs(truth));
      if (!agrees)
        wrong.push(`${name}, ${anyHit ? "any" : "closest"} hit of ray ${ray}: ${t}, not ${truth}`);
    });
  }
  return wrong;
}
