import {isShader} from "../format/notebook.js";
import {messageOf} from "../../gpu/message.js";
import {html} from "../ui/dom.js";
import {convert, freeName} from "../format/operations.js";
import {readNotebook} from "../format/read.js";
import {publishingCommands} from "./commands/report.js";
import {enableOverlays} from "./running/overlays.js";
import {Engine} from "../runtime/engine.js";
import {vocabulary} from "../vocabulary/table.js";
import {SavedState} from "../host/saved-state.js";
import {call, currentNotebook} from "../host/server.js";
import {FileWatcher} from "../runtime/watch.js";
import {Autosave} from "./saving/autosave.js";
import {CellList} from "./list/cell-list.js";
import {showCellTools} from "./cell-tools.js";
import {LANGUAGES} from "../ui/languages/languages.js";
import {addCells, arrangingCommands} from "./commands/arranging.js";
import {cellCommands} from "./commands/cell.js";
import type {Command, Commands, Perform} from "./commands/command.js";
import {fileCommands} from "./commands/file.js";
import {bindKeys} from "./commands/keys.js";
import {movingCommands} from "./commands/moving.js";
import {openImportsOnClick, openingCommands} from "./commands/open-part.js";
import {openPalette, openShortcuts} from "./commands/palette.js";
import {runningCommands} from "./commands/running.js";
import {Dock} from "./dock/dock.js";
import {enableDragging} from "./list/drag.js";
import {Find} from "./list/find.js";
import {followLinks} from "./links.js";
import {attempt, dismiss, noticeBoard, notify} from "../ui/notices.js";
import {Outline} from "./list/outline.js";
import {compileWhileTyping} from "./running/compile-ahead.js";
import {fetchOffer} from "./running/gpu-choice.js";
import {requireWebGpu} from "./running/require-webgpu.js";
import {followView} from "./dock/in-view.js";
import {Runner} from "./running/runner.js";
import {Selection} from "./document/selection.js";
import {markShaders} from "./list/shader-marks.js";
import {Store} from "./document/store.js";
import {toolbar} from "./toolbar.js";

/** Asking beats a socket here: it works on any file system, and in any number of tabs. */
const POLL_MS = 1000;

/** Opens the page's notebook in the editor. */
export async function openNotebookPage(): Promise<void> {
  const offer = fetchOffer();
  const stored = await call("readNotebook", {});
  const store = new Store(readNotebook(stored.text, currentNotebook()));
  const engine = new Engine({
    vocabulary: new Map(Object.entries(vocabulary)),
    state: new SavedState(stored.memory, reportUnkept),
    display: (id, value) => list.views.get(id)!.output.add(value)
  });
  engine.gpu.offer = await offer;
  const autosave = new Autosave(store, engine, stored);
  await attempt(() => autosave.recover());
  const runner = new Runner(store, engine);
  const bench = {store, autosave, engine, runner, selection: new Selection(store)};
  const list: CellList = new CellList(bench);
  const [find, outline, dock] = [new Find(list), new Outline(list), new Dock(list)];
  const main = html`<main>${list.element}${appendButtons(list)}${dock.element}</main>`;
  const perform = offerCommands(list, find, outline, dock);
  showCellTools(list, perform);
  enableDragging(list);
  openImportsOnClick(list);
  markShaders(list, main);
  followLinks(main);
  followView(list, dock);
  compileWhileTyping(store, engine);

  document.body.replaceChildren(
    toolbar(bench, perform),
    noticeBoard(),
    find.element,
    outline.element,
    main
  );
  // A new notebook is ready to be typed in.
  if (store.cells.length === 2 && !store.cells[1].text) list.views.get(store.cells[1].id)!.edit();
  await enableOverlays(engine);
  await runner.start();
  showBusy(main, engine);
  void requireWebGpu(main, engine.gpu.offer);
  void poll(autosave, engine);
}

function reportUnkept(key: string, error: unknown): void {
  const message = `"${key}" holds in this tab, but is not kept for next time: ${messageOf(error)}.`;
  notify("state", {message, urgent: true});
}

function appendButtons(list: CellList): Element {
  const buttons = (["ts", "wgsl", "hlsl", "glsl", "md"] as const).map((type) => {
    const append = (): void => {
      const {store} = list.bench;
      const last = store.cells.at(-1);
      // Shift-Enter leaves an empty cell at the foot, which would be stranded above the new one.
      if (last?.type === "ts" && last.text === "") {
        store.apply(convert(last.id, type));
        return list.views.get(last.id)!.edit();
      }
      const name = isShader(type) ? freeName(store.cells, "shader") : "";
      addCells(list, store.cells.length, [{type, name}]);
      list.active!.edit();
    };
    return html`<button class="quiet" onclick=${append}>+ ${LANGUAGES[type].label}</button>`;
  });
  const openPart = async (): Promise<void> => {
    const {store, selection} = list.bench;
    if (store.cells.length > 0) selection.select(store.cells.at(-1)!.id);
    await openPalette(await openingCommands(list));
  };
  return html`<div class="append" role="group" aria-label="Add a cell">
    ${buttons}<button class="quiet" onclick=${() => attempt(openPart)}>+ A shipped part…</button>
  </div>`;
}

function offerCommands(list: CellList, find: Find, outline: Outline, dock: Dock): Perform {
  const parts = (): Promise<Command[]> => openingCommands(list);
  const groups: Commands = {
    Running: runningCommands(list),
    "This cell": [...cellCommands(list), dock.commands.forCell],
    Arranging: arrangingCommands(list),
    Moving: movingCommands(list),
    Notebook: [
      {
        id: "palette",
        title: "Command palette",
        anywhere: ["Mod-K", "Mod-Shift-P"],
        run: () =>
          openPalette(
            all.filter(({id}) => id !== "palette" && id !== "cell-menu"),
            parts()
          )
      },
      {
        id: "open-part",
        title: "Open a shipped shader or builder as a cell",
        run: async () => openPalette(await parts())
      },
      {
        id: "shortcuts",
        title: "Keyboard shortcuts",
        keys: ["H", "?"],
        run: () => openShortcuts(groups)
      },
      {
        id: "find",
        title: "Find and replace",
        anywhere: ["Mod-F"],
        keys: ["F"],
        run: () => find.open()
      },
      {id: "outline", title: "Show or hide the outline", keys: ["T"], run: () => outline.toggle()},
      dock.commands.forNotebook,
      {
        id: "cell-menu",
        title: "Commands for this cell",
        run: () => openPalette([...groups["This cell"], ...groups.Arranging])
      },
      ...fileCommands(list),
      ...publishingCommands(list)
    ]
  };
  const all = [groups.Notebook, ...Object.values(groups).slice(0, -1)].flat();
  bindKeys(all);
  return (id) => void attempt(all.find((command) => command.id === id)!.run);
}

/** Tells screen readers, and scripts that drive the page, whether any cell has yet to finish. */
function showBusy(main: Element, engine: Engine): void {
  const wait = (): void => {
    if (main.ariaBusy === "true") return;
    main.ariaBusy = "true";
    void engine.settled().then(() => (main.ariaBusy = "false"));
  };
  engine.statusChanged.listen((_, {state}) => state === "queued" && wait());
  wait();
}

/** Keeps looking for changes to the notebook's file, and to the files that its cells read. */
async function poll(autosave: Autosave, engine: Engine): Promise<never> {
  for (;;) {
    const waiting = new AbortController();
    await new Promise((resolve) => {
      setTimeout(resolve, POLL_MS);
      // A hidden tab's timers may be a minute late.
      addEventListener("focus", resolve, {signal: waiting.signal});
    });
    waiting.abort();
    // Autosave reports a server that is gone.
    await Promise.allSettled([autosave.check(), engine.service(FileWatcher).check()]);
    if (autosave.online && (await engine.options.state.retry())) dismiss("state");
  }
}
