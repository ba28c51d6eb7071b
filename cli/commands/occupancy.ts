import {Command} from "commander";
import {wholeNumber} from "../profile/options.js";

export const occupancy = new Command("occupancy")
  .description("work out how many warps of a kernel can be resident")
  .requiredOption("--arch <name>", "an architecture, such as fiji, rdna2 or sm_86")
  .requiredOption("--registers <n>", "registers a lane", wholeNumber)
  .requiredOption("--workgroup-size <n>", "invocations in a workgroup", wholeNumber)
  .option("--shared-bytes <n>", "workgroup memory", wholeNumber)
  .option("--json", "print one JSON object")
  .action(
    async (options: {arch: string; registers: number; workgroupSize: number; json?: boolean}) => {
      const model = await import("../../gpu/profile/occupancy.js");
      const result = model.occupancy(options);
      const text = `${result.warps} of ${result.maxWarps} warps, limited by ${result.limitedBy} (modelled)`;
      console.log(options.json ? JSON.stringify(result) : text);
    }
  );
