import {html} from "../editor/dom.js";
import {version} from "../../package.json";
import {collectMargins} from "../editor/margin.js";
import {type Cell, isProse, type Notebook} from "../format/notebook.js";
import {currentGpu} from "../runtime/device.js";
import type {Engine} from "../runtime/engine.js";
import {freeze} from "./freeze.js";
import {listing} from "./listing.js";

const POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'";

/** Writes what the outputs show now as one HTML file that needs no script, GPU or network. */
export async function writeReport(
  {title, cells}: Notebook,
  engine: Engine,
  shownBy: (id: number) => Element[]
): Promise<string> {
  const margins = collectMargins(document, (shader) => engine.shaderCell(shader));
  const section = async (edited: Cell): Promise<Element> => {
    const {id, pinned} = edited;
    // The code beside a result is the code that gave it.
    const {cell = edited, status} = engine.get(id) ?? {};
    const shown = cell.hidden ? [] : await Promise.all(shownBy(id).map((part) => freeze(part)));
    const listed = cell.text.trim() !== "" && (pinned || !isProse(cell.type));
    return html`<section class="cell" data-type=${cell.type}>
      ${listed ? listing({...cell, pinned}, margins.get(id)) : null}${shown}
      ${status?.state === "failed" ? html`<p class="fault">${status.fault.message}</p>` : null}
    </section>`;
  };
  const sections = await Promise.all(cells.map(section));

  const page = document.implementation.createHTMLDocument(title);
  page.documentElement.lang = "en";
  page.head.prepend(html.fragment`<meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content=${POLICY} />
    <meta name="viewport" content="width=device-width, initial-scale=1" />`);
  page.head.append(Object.assign(page.createElement("style"), {textContent: styles()}));
  page.body.className = "report";
  page.body.append(html`<main>${sections}${provenance(engine.options.params)}</main>`);
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}

/** The page's own style sheet, and those of the views that it has loaded. */
function styles(): string {
  const sheets = [...document.styleSheets].filter(({href}) => href?.startsWith(location.origin));
  return sheets.flatMap(({cssRules}) => [...cssRules].map(({cssText}) => cssText)).join("\n");
}

function provenance(params: ReadonlyMap<string, unknown> = new Map()): Element {
  const adapter = currentGpu()?.adapter;
  const software = ", a software adapter whose times say nothing about GPUs";
  const facts = [
    `Made with warpbook ${version} on ${new Date().toISOString().slice(0, 10)}`,
    /(Chrome|Firefox|Safari)\/\d+/.exec(navigator.userAgent)?.[0].replace("/", " "),
    adapter && `Measured on ${adapter.name}${adapter.software ? software : ""}`,
    ...[...params].map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
  ];
  return html`<footer class="note">${facts.filter(Boolean).join(" · ")}</footer>`;
}
