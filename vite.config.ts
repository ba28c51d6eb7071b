import {defineConfig} from "vite";

export default defineConfig({
  base: "./",
  environments: {
    // Node's side: the commands and the benchmark.
    ssr: {
      // Draco's decoder, a CommonJS module, reads this as it starts.
      define: {__dirname: "import.meta.dirname"},
      build: {
        outDir: "dist/cli",
        copyPublicDir: false,
        rolldownOptions: {input: {main: "cli/main.ts"}}
      },
      resolve: {noExternal: true, external: ["webgpu", "playwright-core"]}
    }
  }
});
