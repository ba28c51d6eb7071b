import {readFileSync} from "node:fs";
import {basename, extname, isAbsolute, join, relative} from "node:path";
import {stripVTControlCharacters} from "node:util";
import {autoType, csvParse, tsvParse} from "d3-dsv";
import type {Plugin} from "rolldown";
import type {Bundle} from "../../cells/runtime/protocol.js";
import {confine} from "./confine.js";
import type {Neighbours} from "./neighbours.js";

/** The default export of each kind of data file. The bundler knows JSON and text itself. */
const DATA: Record<string, (text: string, name: string) => unknown> = {
  ".wgsl": (code, name) => ({code, name}),
  ".wesl": (code, name) => ({code, name}),
  ".csv": (text) => csvParse(text, autoType),
  ".tsv": (text) => tsvParse(text, autoType)
};

/** Bundles what a cell imports: a local file or an installed package, with all that it imports. */
export async function bundle(neighbours: Neighbours, specifier: string): Promise<Bundle> {
  const {home, readable} = neighbours;
  const local = /^\.{0,2}\//.test(specifier);
  const stamps = local ? neighbours.stamps([specifier]) : {};
  const confined: Plugin = {
    name: "confined",
    async resolveId(source, importer, {isEntry}) {
      // Observable writes `npm:name@version/path`; here it means the version that is installed.
      const name = source.replace(/^npm:(@?[^@]+)(?:@[^/]*)?/, "$1");
      const wanted = isEntry && local ? neighbours.find(source) : name;
      const found = await this.resolve(wanted, importer ?? join(home, "cell.js"));
      if (found && !found.external) return found;
      if (/^[./]/.test(source)) throw new Error(`there is no file ${source}`);
      throw new Error(`${name} is not a package installed for the browser in this folder`);
    },
    load(id) {
      if (!isAbsolute(id)) return;
      const path = confine(readable, home, id);
      if (!path.includes("node_modules"))
        Object.assign(stamps, neighbours.stamps([relative(home, path)]));
      const parse = DATA[extname(path)];
      if (!parse) return;
      const value = parse(new TextDecoder().decode(readFileSync(path)), basename(path));
      return {code: `export default ${JSON.stringify(value)}`, moduleType: "js"};
    }
  };
  try {
    const {build} = await import("rolldown");
    const {output} = await build({
      input: {module: specifier},
      cwd: home,
      platform: "browser",
      tsconfig: false,
      logLevel: "silent",
      write: false,
      plugins: [confined],
      resolve: {extensionAlias: {".js": [".js", ".ts"]}},
      output: {codeSplitting: false}
    });
    return {stamps, code: output[0].code};
  } catch (error) {
    const {message} = (error as {errors?: Error[]}).errors?.[0] ?? (error as Error);
    return {
      stamps,
      error: `Cannot import ${specifier}: ${stripVTControlCharacters(message).trim()}`
    };
  }
}
