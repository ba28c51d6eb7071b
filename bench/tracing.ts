import {mkdtemp, rm, writeFile} from "node:fs/promises";
import {tmpdir} from "node:os";
import {join} from "node:path";
import type {Scope} from "../gpu/device/scope.js";
import type {Scene} from "../gpu/scene/scene.js";
import {buildPeers, type Cast, commandCasters, disagreements, execute} from "./tracing/casters.js";
import {threeCaster} from "./tracing/three.js";

/** Eye, target, field of view and light, where the peers' published figures fix them. */
const VIEWS: Record<string, string | undefined> = {
  staircase: "0,1.6,4.9 0,1.9,0 50 0,3,2",
  dragon: "0,0.135,0.2 -0.005,0.12,0 45 0.2,0.4,0.3",
  sponza: "-110,20,-4 100,45,-4 60 0,110,-4"
};

const PEERS = ["cuda_rt", "driver_rt", "three-mesh-bvh"];

export interface TracingRow {
  workload: string;
  caster: string;
  mraysPerSecond: number;
  buildMs: number;
  /** Rays whose hit is not the driver's. */
  disagreeing: number;
}

/** Casts 4,194,304 primary, diffuse and shadow rays at each scene with `warpbook trace` and each peer. */
export async function benchmarkTracing(
  scope: Scope,
  scenes: Record<string, Scene>,
  peers: string
): Promise<TracingRow[]> {
  await buildPeers(peers);
  const folder = await mkdtemp(join(tmpdir(), "warpbook-bench-"));
  const rows: TracingRow[] = [];
  try {
    for (const [name, scene] of Object.entries(scenes)) {
      const triangles = join(folder, "scene.tri");
      await writeFile(triangles, scene.positions);
      const view = (VIEWS[name] ?? ownView(scene)).split(" ");
      await execute(join(peers, "make_rays"), [triangles, join(folder, "rays"), ...view]);
      const casters = {
        ...commandCasters(peers),
        "three-mesh-bvh": await threeCaster(scope.device, scene.positions)
      };
      for (const kind of ["primary", "diffuse", "shadow"]) {
        const workload = {triangles, rays: join(folder, `rays.${kind}`), anyHit: kind === "shadow"};
        const casts: Record<string, Cast> = {};
        for (const [caster, cast] of Object.entries(casters)) casts[caster] = await cast(workload);
        for (const [caster, {hits, ...times}] of Object.entries(casts)) {
          const disagreeing = disagreements(hits, casts.driver_rt.hits, workload.anyHit);
          rows.push({workload: `${name} ${kind}`, caster, ...times, disagreeing});
        }
      }
    }
  } finally {
    await rm(folder, {recursive: true});
  }
  print(rows);
  return rows;
}

function ownView({camera: {eye, at, fovDegrees}, lights, bounds}: Scene): string {
  const light = lights.find((light) => light.kind === "point")?.position ?? bounds.max;
  return [eye, at, fovDegrees, light].join(" ");
}

function print(rows: TracingRow[]): void {
  const table = (title: string, cell: (row: TracingRow) => number): void => {
    const cells: Record<string, Record<string, number>> = {};
    for (const row of rows) (cells[row.workload] ??= {})[row.caster] = Math.round(cell(row));
    console.log(title);
    console.table(cells);
  };
  table("Millions of rays a second (measured)", (row) => row.mraysPerSecond);
  table("Rays whose hit is not driver_rt's (counted)", (row) => row.disagreeing);
  table("Milliseconds to build (measured)", (row) => row.buildMs);
  const speeds = (caster: string): number[] =>
    rows.filter((row) => row.caster === caster).map((row) => row.mraysPerSecond);
  for (const peer of PEERS) {
    const ratios = speeds(peer).map((theirs, index) => speeds("warpbook")[index] / theirs);
    const mean = ratios.reduce((a, b) => a * b) ** (1 / ratios.length);
    console.log(
      `Against ${peer}: ${mean.toFixed(2)}× by geometric mean, of ${ratios.map((r) => r.toFixed(2)).join(", ")}`
    );
  }
}
