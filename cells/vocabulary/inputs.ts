import * as library from "@observablehq/inputs";
import "@observablehq/inputs/dist/index.css";

/** Observable Inputs: `const n = view(Inputs.range([1, 8], {step: 1, label: "n"}))`. */
export const Inputs = library;
