import {Command} from "commander";
import type {Outcome} from "../../cells/report/headless.js";
import {describeFailures, paramOption, type Params, runHeadless} from "../headless.js";

interface Options {
  param?: Params;
  print?: string[];
  json?: boolean;
}

export const run = new Command("run")
  .description("run every cell of a notebook in a headless Chrome")
  .argument("<notebook>", "a path, or a shipped notebook's name")
  .addOption(paramOption())
  .option("--print <NAME>", "print a variable's value", (name, names?: string[]) => [
    ...(names ?? []),
    name
  ])
  .option("--json", "print one JSON object: values, errors and adapter")
  .action(async (notebook: string, {param: params = {}, print, json}: Options) => {
    const request = {params, print: print ?? (json ? undefined : [])};
    const {values, errors, adapter} = await runHeadless(notebook, request).catch(
      ({message}: Error): Outcome => ({values: {}, errors: [{message}], adapter: null})
    );
    if (json) console.log(JSON.stringify({values, errors, adapter}));
    else {
      if (adapter) console.error(`Ran on ${adapter.name}${adapter.software ? " (software)" : ""}`);
      for (const [name, value] of Object.entries(values)) {
        console.log(`${name} = ${JSON.stringify(value, null, 2)}`);
      }
    }
    if (errors.length > 0) throw new Error(describeFailures(notebook, errors));
  });
