import katex from "katex";

function renderer(displayMode: boolean) {
  return (strings: TemplateStringsArray, ...values: unknown[]): Element => {
    const root = document.createElement("span");
    // MathML needs no fonts or style sheet, so a report shows it as it is.
    katex.render(String.raw(strings, ...values), root, {displayMode, output: "mathml"});
    return root;
  };
}

/** Sets TeX in a line; `tex.block` sets it as a display. */
export const tex = Object.assign(renderer(false), {block: renderer(true)});
