import type {Scope} from "../../../gpu/device/scope.js";
import {messageOf} from "../../../gpu/message.js";
import type {RenderOptions} from "../../../gpu/tracer/render/render.js";
import type {Size} from "../../../gpu/tracer/render/view.js";
import type {Tree} from "../../../gpu/trees/tree.js";
import {html} from "../../ui/dom.js";
import type {Viewpoint} from "./viewpoints.js";

/** Shows, under a viewport, the ray of the pixel that was clicked. */
export class Inspector {
  readonly marker = html`<span class="marker" hidden></span>`;
  readonly element = html`<div class="inspector" hidden></div>`;
  #shown?: Scope;

  constructor(
    readonly scope: Scope,
    readonly tree: Tree,
    readonly options: Partial<RenderOptions>,
    readonly size: Size,
    readonly viewpoint: Viewpoint
  ) {}

  /** Lets a click choose a pixel, and Enter the middle one. */
  listen(canvas: HTMLElement, onChoice: () => void): void {
    const choose = (across: number, down: number): void => {
      onChoice();
      this.viewpoint.chosen = [across, down];
      void this.show();
    };
    let {camera} = this.viewpoint;
    canvas.addEventListener("pointerdown", () => ({camera} = this.viewpoint));
    canvas.addEventListener("click", ({offsetX, offsetY, detail}) => {
      // A drag also ends in a click.
      if (detail > 1 || camera !== this.viewpoint.camera) return;
      choose(offsetX / canvas.clientWidth, offsetY / canvas.clientHeight);
    });
    canvas.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey) return;
      event.stopPropagation();
      choose(0.5, 0.5);
    });
  }

  /** Shows the viewpoint's pixel, if it has one. So after an edit, the same ray is seen again. */
  async show(): Promise<void> {
    const {element, marker, size} = this;
    const {chosen, camera} = this.viewpoint;
    this.#shown?.dispose();
    element.hidden = marker.hidden = !chosen;
    if (!chosen) return;
    const scope = (this.#shown = this.scope.child());
    const [x, y] = [size.width, size.height].map((side, axis) =>
      Math.max(0, Math.min(side - 1, Math.floor(chosen[axis] * side)))
    );
    Object.assign(marker.style, {left: `${100 * chosen[0]}%`, top: `${100 * chosen[1]}%`});
    const note = html`<p role="status">Following the ray…</p>`;
    element.replaceChildren(
      html`<button type="button" data-live onclick=${() => this.close()}>Close</button>`,
      note
    );
    try {
      const {pixelFigures} = await import("./pixel-view.js");
      const width = Math.min(element.clientWidth || Infinity, 640);
      const pixel = {x, y, ...size, camera};
      for await (const figure of pixelFigures(scope, this.tree, pixel, this.options, width)) {
        note.before(figure);
      }
      note.remove();
    } catch (error) {
      note.replaceChildren(html`<span role="alert">${messageOf(error)}</span>`);
    }
  }

  close(): void {
    this.viewpoint.chosen = undefined;
    void this.show();
  }
}
