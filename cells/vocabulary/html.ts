import * as dom from "../editor/dom.js";

/** Makes HTML from a template. Interpolated strings stay text; elements are inserted. */
export const html = dom.html;

/** Makes SVG from a template. Interpolated strings stay text; elements are inserted. */
export const svg = dom.svg;
