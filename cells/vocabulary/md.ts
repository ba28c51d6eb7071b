import MarkdownIt from "markdown-it";
import type {Run} from "../runtime/run.js";

const OPTIONS = {html: true, linkify: true, typographer: true};

/** Stands for an interpolated `<` while Markdown is parsed, so that a value never makes a tag. */
const BRACKET = "\ue000";

const withoutMath = new MarkdownIt(OPTIONS);
let withMath: typeof withoutMath | undefined;

/** Makes HTML from Markdown, with TeX between dollars. Interpolated elements are inserted. */
export async function md(
  run: Run
): Promise<(strings: readonly string[], ...values: unknown[]) => HTMLElement> {
  // TeX is large, and most prose has none.
  const markdown = /\$(?!\{)/.test(run.cell.text) ? await loadMath() : withoutMath;
  return (strings, ...values) => {
    const nodes: Node[] = [];
    const interpolate = (value: unknown): string => {
      if (Array.isArray(value)) return value.map(interpolate).join("");
      if (value instanceof Node) return `<a data-slot=${nodes.push(value) - 1}></a>`;
      return String(value).replaceAll("<", BRACKET);
    };
    const root = document.createElement("div");
    const source = String.raw({raw: strings}, ...values.map(interpolate));
    root.className = "prose";
    root.innerHTML = markdown.render(source).replaceAll(BRACKET, "&lt;");
    for (const slot of root.querySelectorAll<HTMLElement>("a[data-slot]")) {
      slot.replaceWith(nodes[Number(slot.dataset.slot)]);
    }
    return root;
  };
}

async function loadMath(): Promise<typeof withoutMath> {
  const {default: exported} = await import("@vscode/markdown-it-katex");
  // The package is CommonJS, with a default export of its own.
  const plugin = (exported as unknown as {default: (...parameters: unknown[]) => void}).default;
  return (withMath ??= new MarkdownIt(OPTIONS).use(plugin, {output: "mathml"}));
}
