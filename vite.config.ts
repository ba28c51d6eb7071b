import {defineConfig, type Plugin} from "vite";
import {noteBundled, writeNotices} from "./scripts/notices.js";

/** Notebook Kit would bring all of TypeScript, and a parser for a dialect that we do not run. */
function withoutKitCompilers(): Plugin {
  return {
    name: "without-kit-compilers",
    load: {
      filter: {id: /notebook-kit\/dist\/src\/javascript\/transpile\.js$/},
      handler: () => "export {};"
    }
  };
}

/** Draco's decoder is handed its WebAssembly, so it never reads a file. */
function dracoWithoutFiles(): Plugin {
  return {
    name: "draco-without-files",
    transform: {
      filter: {id: /draco_decoder_gltf_nodejs\.js$/},
      handler: (code) => code.replace('require("node:fs")', "null")
    }
  };
}

/** V8 compiles a module's `const` into the code that reads it, which speeds tree builds by a third. */
const KEEP_CONSTANTS = {topLevelVar: false};

/**
 * A browser fetches six files at a time, so a file for each word would cost a slow link many round
 * trips. Each group takes along what it imports and no earlier one has, so no two import each other.
 */
const PAGE_CHUNKS = [
  {name: "page", tags: ["$initial" as const]},
  {name: "words", test: /\/cells\/vocabulary\/(html|inputs|recorded|size-picker|sweep|view)\.ts$/},
  {
    name: "gpu",
    test: /\/gpu\/(device|parallel|profile|scene\/(arrange|shapes)|tracer|trees|wgsl)\b/
  },
  {name: "plot", test: /\/cells\/views\/plot\.ts$/},
  {name: "views", test: /\/cells\/(views|vocabulary)\/(?!md|tex)/}
];

export default defineConfig({
  base: "./",
  builder: {
    sharedConfigBuild: true,
    async buildApp(builder) {
      for (const environment of Object.values(builder.environments))
        await builder.build(environment);
      writeNotices("dist/page/third-party.txt");
    }
  },
  plugins: [withoutKitCompilers(), dracoWithoutFiles(), noteBundled()],
  worker: {
    format: "es",
    // A worker's imports would come one round trip after another.
    rolldownOptions: {output: {...KEEP_CONSTANTS, codeSplitting: false}},
    plugins: () => [dracoWithoutFiles(), noteBundled()]
  },
  environments: {
    // The page.
    client: {
      build: {
        outDir: "dist/page",
        target: "esnext",
        reportCompressedSize: false,
        chunkSizeWarningLimit: Infinity,
        // The vocabulary imports every word lazily, even the few that the page has loaded anyway.
        rolldownOptions: {
          checks: {ineffectiveDynamicImport: false},
          output: {codeSplitting: {groups: PAGE_CHUNKS}}
        }
      }
    },
    // What answers for our server on a static host.
    site: {
      consumer: "client",
      build: {
        outDir: "dist/page",
        emptyOutDir: false,
        copyPublicDir: false,
        lib: {
          entry: "cells/host/site/service-worker.ts",
          name: "site",
          formats: ["iife"],
          fileName: () => "service-worker.js"
        }
      }
    },
    // The profiler alone, as one file that needs no other.
    library: {
      consumer: "client",
      build: {
        outDir: "dist/library",
        copyPublicDir: false,
        minify: false,
        lib: {entry: "gpu/profile/library.ts", formats: ["es"], fileName: "warpbook"}
      }
    },
    // The recorder of captures, for a user's own code.
    capture: {
      consumer: "client",
      build: {
        outDir: "dist/library",
        emptyOutDir: false,
        copyPublicDir: false,
        minify: false,
        lib: {entry: "cells/capture-library.ts", formats: ["es"], fileName: "capture"}
      }
    },
    // What `warpbook capture` runs in each page and worker, before their own scripts.
    pageHook: {
      consumer: "client",
      build: {
        outDir: "dist/library",
        emptyOutDir: false,
        copyPublicDir: false,
        lib: {
          entry: "cli/capture/page-hook.ts",
          name: "warpbook",
          formats: ["iife"],
          fileName: () => "page-hook.js"
        }
      }
    },
    // Node's side: the commands and the benchmark.
    ssr: {
      // Draco's decoder, a CommonJS module, reads this as it starts.
      define: {__dirname: "import.meta.dirname"},
      build: {
        outDir: "dist/cli",
        copyPublicDir: false,
        rolldownOptions: {
          output: KEEP_CONSTANTS,
          input: {
            main: "cli/main.ts",
            site: "cli/site/main.ts",
            node: "cli/node.ts",
            "node-hook": "cli/capture/node-hook.ts",
            "gpu-process": "cli/gpu/process.ts",
            "tree-worker": "cli/commands/trace/tree-worker.ts",
            "subprocess-tasks": "cli/subprocess-tasks.ts"
          }
        }
      },
      resolve: {
        noExternal: true,
        external: ["webgpu", "playwright-core", "koffi", "rolldown", "sharp"]
      }
    }
  }
});
