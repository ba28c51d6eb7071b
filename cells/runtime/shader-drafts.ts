import type {Shader} from "../../gpu/wgsl/shader.js";
import type {Cell} from "../format/notebook.js";

/** The shaders that cells would make of the text that is being typed in them. */
export class ShaderDrafts {
  readonly #drafts = new Map<number, Shader>();

  draft({id, name, text}: Cell): Shader {
    const draft = {code: text, name};
    this.#drafts.set(id, draft);
    return draft;
  }

  /** Kernels are kept by their shaders' identity, so a cell that makes its draft gets that very one. */
  adopt(id: number, made: Shader): Shader {
    const draft = this.#drafts.get(id);
    this.#drafts.delete(id);
    const isSame = draft?.code === made.code && draft.name === made.name && !made.language;
    return isSame ? draft : made;
  }
}
