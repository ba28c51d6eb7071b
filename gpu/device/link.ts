import {link, WeslParseError, withLoggerAsync} from "wesl/core";
import {type Place, placeAt, type Shader, ShaderError} from "./shader.js";

/** A root module and what it may import. */
export interface Program {
  main: Shader;
  /** By WESL path under `package::`, with slashes: "trees/bvh2". */
  modules?: Record<string, Shader>;
  /** For `@if`. */
  conditions?: Record<string, boolean>;
  /** WGSL expressions, imported as `constants::name`. */
  constants?: Record<string, string | number>;
}

/** Plain WGSL, and the way back from it to what was written. */
export interface Linked {
  code: string;
  locate: (offset: number) => Place;
}

/** Joins a program's modules into one piece of plain WGSL. */
export async function linkProgram({main, modules, ...options}: Program): Promise<Linked> {
  const files = new Map(Object.entries({...modules, main}).map(([k, v]) => [`./${k}.wesl`, v]));
  const weslSrc = Object.fromEntries([...files].map(([path, {code}]) => [path, code]));
  const shaderAt = (path = "") => files.get(`./${path.replace(/^\.\//, "")}`);
  try {
    // The linker prints its errors as well as throwing them.
    const {dest: code, sourceMap} = await withLoggerAsync(
      () => {},
      () => link({weslSrc, ...options})
    );
    return {
      code,
      locate(offset) {
        const {src, position} = sourceMap.destToSrc(offset);
        return placeAt(shaderAt(src.path) ?? {name: "linked WGSL", code: src.text}, position);
      }
    };
  } catch (error) {
    const fault = linkerFault(error);
    const shader = shaderAt(fault?.file);
    throw fault && shader ? new ShaderError(placeAt(shader, fault.offset), fault.reason) : error;
  }
}

interface Fault {
  file: string;
  offset: number;
  reason: string;
}

function linkerFault(error: unknown): Fault | undefined {
  if (error instanceof WeslParseError) {
    const reason = /error: (.*)/.exec(error.message)?.[1] ?? error.message;
    return {file: error.src.debugFilePath, offset: error.span[0], reason};
  }
  if (error instanceof Error && "weslLocation" in error) {
    const reason = error.message.split("\n")[0].replace(/ in file: .*/, "");
    return {...(error.weslLocation as Omit<Fault, "reason">), reason};
  }
}
