#!/usr/bin/env node
import {Command} from "commander";
import manifest from "../package.json";
import {occupancy} from "./commands/occupancy.js";
import {profile} from "./commands/profile.js";
import {scene} from "./commands/scene.js";

const program = new Command("warpbook")
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();

program.addCommand(profile);
program.addCommand(occupancy);
program.addCommand(scene);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`warpbook: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
