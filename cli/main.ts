#!/usr/bin/env node
import {Command} from "commander";
import manifest from "../package.json";
import {exportReport} from "./commands/export.js";
import {merge} from "./commands/merge.js";
import {occupancy} from "./commands/occupancy.js";
import {profile} from "./commands/profile.js";
import {run} from "./commands/run.js";
import {scene} from "./commands/scene.js";
import {serve} from "./commands/serve.js";
import {traceCommand} from "./commands/trace.js";

const program = new Command("warpbook")
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();

program.addCommand(serve, {isDefault: true});
program.addCommand(run);
program.addCommand(exportReport);
program.addCommand(merge);
program.addCommand(profile);
program.addCommand(occupancy);
program.addCommand(scene);
program.addCommand(traceCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`warpbook: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
