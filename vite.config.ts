import {defineConfig} from "vite";

export default defineConfig({
  base: "./",
  environments: {
    // Node's side: the commands and the benchmark.
    ssr: {
      build: {
        outDir: "dist/cli",
        copyPublicDir: false,
        rolldownOptions: {input: {main: "cli/main.ts"}}
      },
      resolve: {noExternal: true, external: ["webgpu", "playwright-core"]}
    }
  }
});
