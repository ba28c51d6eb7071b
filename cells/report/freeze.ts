import {html} from "../editor/dom.js";
import {formatValue} from "../editor/values/format.js";
import {chosen, type Input, readInput} from "../runtime/inputs.js";

/** An element whose `snapshot` gives what stands for it in a report. */
type Snapshots = Element & {snapshot?: () => Promise<Element>};

/** `data-live` marks controls that mean nothing in a report. */
const DROPPED = "script, iframe, object, embed, link, meta, base, [data-live]";

/** Copies what a node shows now, as markup that needs no script, GPU or network. */
export async function freeze(node: Node, {snapshot = true} = {}): Promise<Node | string> {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.matches(DROPPED)) return "";
  const own = snapshot ? await (node as Snapshots).snapshot?.() : undefined;
  if (own) return freeze(own, {snapshot: own !== node});
  if (isInput(node)) return describeInput(node);
  if (node instanceof HTMLCanvasElement) {
    const {style, className, width, ariaLabel} = node;
    const attributes = {style: style.cssText, class: className, width, alt: ariaLabel ?? ""};
    return html`<img src=${node.toDataURL()} ${attributes} />`;
  }
  const copy = node.cloneNode() as Element;
  for (const {name, value} of node.attributes) {
    if (name.startsWith("on") || /^\s*javascript:/i.test(value)) copy.removeAttribute(name);
  }
  if (node instanceof HTMLImageElement && node.src)
    copy.setAttribute("src", await inline(node.src));
  if (node.matches("video, audio, source")) copy.removeAttribute("src");
  if (node instanceof HTMLButtonElement) copy.setAttribute("disabled", "");
  for (const child of await Promise.all([...node.childNodes].map((child) => freeze(child)))) {
    copy.append(child);
  }
  return copy;
}

function isInput(element: Element): element is Input {
  if (element.matches("input, select, textarea")) return true;
  const holdsMore = "form, table, canvas, img, figure";
  return (
    element.matches("form, [data-input]") && "value" in element && !element.querySelector(holdsMore)
  );
}

function describeInput(input: Input): Element {
  const label =
    input.querySelector("label")?.textContent?.trim() || input.getAttribute("data-input");
  const secret = input.matches("[type=password], :has([type=password])");
  const value =
    input.getAttribute("data-override") ??
    (chosen(input).join(", ") || formatValue(readInput(input)));
  const text = html`<b>${secret ? "•••" : value}</b>`;
  return label ? html`<div class="setting"><span>${label}</span> ${text}</div>` : text;
}

/** A picture that cannot be fetched is left out, as its address may hold the token. */
async function inline(url: string): Promise<string> {
  if (url.startsWith("data:")) return url;
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) return "";
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return reader.result as string;
}
