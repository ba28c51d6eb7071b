import {accessSync, constants, existsSync, readFileSync} from "node:fs";
import {dirname} from "node:path";
import {Command} from "commander";
import {describeFailures, paramOption, type Params, runHeadless} from "../headless.js";
import {writeAtomically} from "../server/atomic.js";
import {explain} from "../server/refusal.js";

interface Options {
  output: string;
  param?: Params;
  json?: boolean;
}

export const exportReport = new Command("export")
  .description("run a notebook, and write it as one HTML file that needs no network or script")
  .argument("<notebook>", "a path, or a shipped notebook's name")
  .requiredOption("-o, --output <FILE>", "the report to write, ending in .html")
  .addOption(paramOption())
  .option("--json", "print one JSON object: output, bytes and adapter")
  .action(async (notebook: string, {output, param: params = {}, json}: Options) => {
    checkOutput(output);
    const {errors, adapter, report} = await runHeadless(notebook, {
      params,
      print: [],
      report: true
    });
    if (errors.length > 0) throw new Error(describeFailures(notebook, errors));
    try {
      writeAtomically(output, report!);
    } catch (error) {
      throw explain(error, output);
    }
    const bytes = Buffer.byteLength(report!);
    if (json) console.log(JSON.stringify({output, bytes, adapter}));
    else console.log(`Wrote ${output} (${Math.ceil(bytes / 1000).toLocaleString("en")} kB)`);
  });

/** Finds out before a long run whether its report can be written. */
function checkOutput(output: string): void {
  if (!/\.html?$/i.test(output)) throw new Error(`${output}: a report's name ends in .html`);
  if (existsSync(output) && /<notebook[\s>]/i.test(readFileSync(output, "utf8"))) {
    throw new Error(`${output} is a notebook, and a report would overwrite it`);
  }
  try {
    accessSync(dirname(output), constants.W_OK);
  } catch (error) {
    throw explain(error, dirname(output));
  }
}
