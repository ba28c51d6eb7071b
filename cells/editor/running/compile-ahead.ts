import {recipesOf} from "../../../gpu/device/recipes.js";
import {Scope} from "../../../gpu/device/scope.js";
import type {Shader} from "../../../gpu/wgsl/shader.js";
import type {Cell} from "../../format/notebook.js";
import type {Engine} from "../../runtime/engine.js";
import {ShaderDrafts} from "../../runtime/shader-drafts.js";
import {nextTask} from "../../runtime/tasks.js";
import type {Store} from "../document/store.js";

/** Longer than the gap between two keys of a word. */
const PAUSE_MS = 250;

/**
 * When typing in a WGSL cell pauses, compiles the kernels that use it, as they would be if it ran
 * now. Nothing is launched. The compiler's time is most of the wait for an edit's result.
 */
export function compileWhileTyping(store: Store, engine: Engine): void {
  let timer: ReturnType<typeof setTimeout>;
  let typing = new AbortController();

  function stop(): void {
    clearTimeout(timer);
    typing.abort();
  }

  function start(cell: Cell): void {
    const [gpu, known] = [engine.gpu.current, engine.get(cell.id)];
    const shader = known?.results?.get(known.cell.name) as Shader | undefined;
    // What a `${…}` stands for is known only by running the cell.
    if (!gpu || !shader || shader.code === cell.text || cell.text.includes("${")) return;
    typing = new AbortController();
    const draft = engine.service(ShaderDrafts).draft(cell);
    // A draft's faults are reported if it is run.
    compile(new Scope(gpu), shader, draft, typing.signal).catch(() => {});
  }

  engine.changing.listen(stop);
  store.changed.listen(({cells}, cause) => {
    stop();
    if (cause !== "typing") return;
    const typed = store.cells.find((cell, index) => cell.text !== cells[index]?.text);
    if (typed?.type === "wgsl") timer = setTimeout(() => start(typed), PAUSE_MS);
  });
}

/** One kernel is worked on in each task, so that a key is never kept waiting for long. */
async function compile(
  scope: Scope,
  shader: Shader,
  draft: Shader,
  signal: AbortSignal
): Promise<void> {
  const {instrumentLike} = await import("../../../gpu/profile/instrument/instrument.js");
  let faulty = false;
  for (const recipe of recipesOf(shader)) {
    if (signal.aborted || faulty) return;
    recipe
      .compile(scope, (given) => (given === shader ? draft : given))
      .then((kernel) => (signal.aborted ? undefined : instrumentLike(scope, kernel, recipe.kernel)))
      .catch(() => (faulty = true));
    await nextTask();
  }
}
