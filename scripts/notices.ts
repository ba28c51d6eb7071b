import {readdirSync, readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import type {Plugin} from "vite";

/** Vite's own list leaves out what workers bundle, so all builds add to this one. */
const bundled = new Set<string>();

/** Notes the packages that a build bundles. */
export function noteBundled(): Plugin {
  return {
    name: "note-bundled",
    buildEnd() {
      for (const id of this.getModuleIds()) {
        const [folder] = /^[^\0?]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id) ?? [];
        if (folder) bundled.add(folder);
      }
    }
  };
}

/** Writes the licence of every package that was bundled. */
export function writeNotices(path: string): void {
  const notices = [...bundled].map((folder) => {
    const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
    const {name, version, license = "see below"} = JSON.parse(read("package.json"));
    const files = readdirSync(folder).filter((file) =>
      /^(licen[cs]e|notice|third.?party)/i.test(file)
    );
    return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
  });
  const heading = "warpbook's builds include these packages, each under its own licence.";
  writeFileSync(path, `${[heading, ...notices.sort()].join(`\n\n${"=".repeat(80)}\n`)}\n`);
}
