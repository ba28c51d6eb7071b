import {perRun, plain, scoped, words} from "./word.js";

/**
 * Every name that a cell can use without importing it. A line names a module that exports the
 * word under the same name; the doc comment on that export is what hover and completion show.
 */
export const vocabulary = words({
  // The notebook
  Plot: plain(() => import("./plot.js")),
  openFile: plain(() => import("../runtime/files.js")),

  // The device
  wgsl: plain(() => import("../../gpu/device/shader.js")),
  createBuffer: scoped(() => import("../../gpu/device/buffers.js")),
  readBuffer: scoped(() => import("../../gpu/device/buffers.js")),
  compileKernel: scoped(() => import("../../gpu/device/kernel.js")),
  run: scoped(() => import("../../gpu/device/job.js")),
  sequence: plain(() => import("../../gpu/device/job.js")),

  // Scenes
  scenePicker: plain(() => import("../views/scene-picker.js")),
  loadScene: perRun(() => import("../scenes/load.js"))

  // Trees and rays

  // The profiler
});
