import {html} from "./dom.js";
import {fetchNotebook, listNotebooks} from "../runtime/notebooks.js";
import {type Listed, SHIPPED} from "../runtime/protocol.js";
import {
  askAndCreate,
  askAndDelete,
  askAndRename,
  duplicate,
  pageOf,
  stemOf
} from "./file-actions.js";
import {attempt, noticeBoard} from "./notices.js";
import {requireWebGpu} from "./require-webgpu.js";

/** Lists the user's notebooks and the shipped ones. */
export async function openStartPage(): Promise<void> {
  const {folder, own, shipped} = await listNotebooks();
  const recent = own.toSorted((a, b) => b.modifiedMs - a.modifiedMs);
  const main = html`<main class="start">
    <h1>warpbook</h1>
    <p>Would this change make my kernel faster, and why? Edit a cell and see.</p>
    <header>
      <h2>Your notebooks</h2>
      <button onclick=${() => attempt(askAndCreate)}>New notebook</button>
    </header>
    <p class="note">${own.length > 0 ? "In" : "There are none yet in"} <code>${folder}</code></p>
    <ul>
      ${recent.map(entry)}
    </ul>
    <header><h2>Shipped notebooks</h2></header>
    <p class="note">Once you edit one, it is saved in your folder as a copy.</p>
    <ul>
      ${shipped.map(entry)}
    </ul>
  </main>`;
  document.body.replaceChildren(main, noticeBoard);
  void requireWebGpu(main);
}

function entry({notebook, title, modifiedMs}: Listed): Element {
  const own = !notebook.startsWith(SHIPPED);
  const button = (label: string, action: () => Promise<unknown>): Element =>
    html`<button
      class="quiet"
      aria-label="${label} ${stemOf(notebook)}"
      onclick=${() => attempt(async () => (await action()) && openStartPage())}
    >
      ${label}
    </button>`;
  const modified = new Date(modifiedMs).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short"
  });
  return html`<li>
    <div>
      <a href=${pageOf(notebook)}>${title}</a>
      <div class="note">${own ? `${notebook} · ${modified}` : stemOf(notebook)}</div>
    </div>
    <a class="quiet" href="${pageOf(notebook)}&paused" aria-label="Open ${stemOf(notebook)} paused"
      >Open paused</a
    >
    ${own ? button("Rename", () => askAndRename(notebook)) : null}
    ${button("Duplicate", async () => duplicate(notebook, (await fetchNotebook(notebook)).text))}
    ${own ? button("Delete", () => askAndDelete(notebook)) : null}
  </li>`;
}
