import {defineConfig, type Plugin} from "vite";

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

export default defineConfig({
  base: "./",
  builder: {},
  plugins: [withoutKitCompilers()],
  worker: {format: "es"},
  environments: {
    // The page.
    client: {
      build: {
        outDir: "dist/page",
        target: "esnext",
        reportCompressedSize: false,
        chunkSizeWarningLimit: Infinity,
        // The vocabulary imports every word lazily, even the few that the page has loaded anyway.
        rolldownOptions: {checks: {ineffectiveDynamicImport: false}}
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
    // Node's side: the commands and the benchmark.
    ssr: {
      // Draco's decoder, a CommonJS module, reads this as it starts.
      define: {__dirname: "import.meta.dirname"},
      build: {
        outDir: "dist/cli",
        copyPublicDir: false,
        rolldownOptions: {
          input: {main: "cli/main.ts", node: "cli/node.ts", "apart-tasks": "cli/apart-tasks.ts"}
        }
      },
      resolve: {noExternal: true, external: ["webgpu", "playwright-core", "koffi", "rolldown"]}
    }
  }
});
