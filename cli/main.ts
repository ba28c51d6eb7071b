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
  .enablePositionalOptions()
  .addHelpText(
    "after",
    `
Examples:
  warpbook                                    open the editor on this folder
  warpbook ray-tracer                         open a shipped notebook
  warpbook run mine.html --print runs         run a notebook without a window
  warpbook export ray-tracer -o report.html   write a report
  warpbook profile kernel.wgsl --workgroups 64
  warpbook occupancy --arch sm_86 --registers 64 --workgroup-size 128

Each command has help of its own: warpbook run --help`
  );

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
