import type {Engine} from "../runtime/engine.js";
import type {Results} from "./file.js";

/** Identifies the code that gives a variable its value: its cell's, and that of all it reads. */
export async function digestOf(engine: Engine, name: string): Promise<string | undefined> {
  const id = engine.graph.declarer(name);
  if (id === undefined) return;
  const texts = [id, ...engine.graph.ancestors(id)].map((id) => engine.get(id)!.cell.text.trim());
  const bytes = new TextEncoder().encode(JSON.stringify(texts.sort()));
  const digest = new DataView(await crypto.subtle.digest("SHA-256", bytes));
  return digest.getBigUint64(0).toString(16).padStart(16, "0");
}

/** The sweeps that were recorded with other code than the notebook has now. */
export async function outdatedSweeps(engine: Engine, {sweeps}: Results): Promise<string[]> {
  const names = Object.keys(sweeps);
  const digests = await Promise.all(names.map((name) => digestOf(engine, name)));
  return names.filter((name, index) => digests[index] && digests[index] !== sweeps[name].code);
}
