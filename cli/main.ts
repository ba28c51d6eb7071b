#!/usr/bin/env node
import {Command} from "commander";
import manifest from "../package.json";
import {scene} from "./commands/scene.js";

const program = new Command("warpbook")
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();

program.addCommand(scene);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`warpbook: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
