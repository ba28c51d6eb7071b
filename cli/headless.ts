import {statSync} from "node:fs";
import {InvalidArgumentError, Option} from "commander";
import type {Failure, Outcome, Request} from "../cells/report/headless.js";
import {launchBrowser} from "./browser.js";
import {findNotebook} from "./find-notebook.js";
import {startServer} from "./server/server.js";

export type Params = Record<string, unknown>;

export function paramOption(): Option {
  const description = "override a variable or an input; VALUE is JSON, or else a string";
  return new Option("--param <NAME=VALUE>", description).argParser((text, params?: Params) => {
    const [, name, value] = /^([^=]+)=([^]*)$/.exec(text) ?? [];
    if (!name) throw new InvalidArgumentError("Write it as NAME=VALUE.");
    try {
      return {...params, [name]: JSON.parse(value)};
    } catch {
      return {...params, [name]: value};
    }
  });
}

/** Runs every cell of a notebook in a headless Chrome, until all have ended. */
export async function runHeadless(argument: string, request: Request): Promise<Outcome> {
  const {folder, notebook} = findNotebook(argument);
  const files = Object.values(request.params).flat().filter(isFile);
  const server = await startServer({folder, files});
  try {
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage({viewport: {width: 1280, height: 900}});
      await page.goto(`${server.url(notebook)}&headless`);
      // Playwright's own serializer is slow on large values, and strings pass as they are.
      const json = await page.evaluate(
        (request) => window.runHeadless(request).then(JSON.stringify),
        request
      );
      return JSON.parse(json);
    } finally {
      await browser.close();
    }
  } finally {
    await server.close();
  }
}

/** One message for all that failed, with each one's place. */
export function describeFailures(argument: string, failures: Failure[]): string {
  const describe = ({cell, names, line, message}: Failure): string => {
    if (cell === undefined) return message;
    const place = `cell ${cell}${names?.length ? ` (${names.join(", ")})` : ""}`;
    return `${argument}: ${place}${line ? `, line ${line}` : ""}: ${message}`;
  };
  return failures.map(describe).join("\n");
}

function isFile(value: unknown): value is string {
  try {
    return typeof value === "string" && statSync(value).isFile();
  } catch {
    return false;
  }
}
