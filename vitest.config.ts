import {defineConfig} from "vitest/config";

export default defineConfig({
  test: {
    include: ["{bench,cells,cli,docs,gpu,notebooks}/**/*.test.ts"],
    // SwiftShader already uses every core.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000
  }
});
