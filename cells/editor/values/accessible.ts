/** Mends what Observable's Plot and Inputs leave for screen readers to guess. */
export function makeAccessible(root: Element): void {
  // A label counts only on an element that has a role.
  for (const mark of root.querySelectorAll("svg :is(g, path)[aria-label]:not([role])")) {
    mark.setAttribute("role", "group");
  }
  for (const slider of root.querySelectorAll("form [type=range]:not([aria-label], [id])")) {
    slider.ariaLabel = slider.closest("form")!.querySelector("label")?.textContent ?? "Slider";
  }
}
