import type {Stamps} from "./protocol.js";
import type {Run} from "./run.js";
import {address, currentNotebook, request} from "./server.js";

const watched = new Map<Run, Stamps>();

/** Has the cell run again when one of these files no longer has its stamp. */
export function watchFiles(run: Run, stamps: Stamps): void {
  if (run.signal.aborted) return;
  if (!watched.has(run)) run.signal.addEventListener("abort", () => watched.delete(run));
  watched.set(run, {...watched.get(run), ...stamps});
}

export async function fetchStamps(paths: string[]): Promise<Stamps> {
  const url = address("api/stamps", {notebook: currentNotebook()});
  return (await request(url, {method: "POST", body: JSON.stringify(paths)})).json();
}

/** Looks once at all the files that cells have read. */
export async function checkFiles(): Promise<void> {
  const runs = [...watched];
  if (runs.length === 0) return;
  const now = await fetchStamps([...new Set(runs.flatMap(([, stamps]) => Object.keys(stamps)))]);
  for (const [run, stamps] of runs) {
    const changed = Object.entries(stamps).some(([path, stamp]) => now[path] !== stamp);
    if (changed && watched.delete(run)) run.notebook.outdate();
  }
}
