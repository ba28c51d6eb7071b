import {expect, test} from "vitest";
import {assembleDump} from "./spirv.js";

const DUMP = `Dumped SPIRV:
; SPIR-V
; Version: 1.4
  OpCapability Shader
  OpExtension "SPV_KHR_maximal_reconvergence"
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "dawn_entry_point"
  OpExecutionMode %main LocalSize 64 1 1
  OpExecutionMode %main MaximallyReconvergesKHR
  %void = OpTypeVoid
  %type = OpTypeFunction %void
  %main = OpFunction %void None %type
  %start = OpLabel
  OpReturn
  OpFunctionEnd`;

test.each([
  ["same", true],
  ["other", false]
])("for the %s device, maximal reconvergence is asked for: %s", async (device, kept) => {
  const {words, entryPoint} = await assembleDump(DUMP, device);
  expect(entryPoint).toBe("dawn_entry_point");
  expect(new Uint32Array(Uint8Array.from(words).buffer).includes(6023)).toBe(kept);
  expect(Buffer.from(words).includes("maximal_reconvergence")).toBe(kept);
});
