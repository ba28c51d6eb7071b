import {once} from "node:events";
import {createReadStream, statSync} from "node:fs";
import {createServer, type IncomingMessage, type ServerResponse, STATUS_CODES} from "node:http";
import type {AddressInfo} from "node:net";
import {join} from "node:path";
import type {Duplex} from "node:stream";
import {buffer} from "node:stream/consumers";
import {pipeline} from "node:stream/promises";
import {constants, createGzip} from "node:zlib";
import {lookup} from "mrmime";
import {Refusal} from "../../cells/host/protocol.js";
import {answer, findRoute, MAX_NOTEBOOK_BYTES, routeOf} from "../../cells/host/routes.js";
import {packageRoot} from "../files/package-root.js";
import {Lender} from "../gpu/lender.js";
import {confine} from "./confine.js";
import {explain} from "../files/explain.js";
import {Guard} from "./guard.js";
import {StateStore} from "./state-store.js";
import {type HandlerOptions, serverHandlers} from "./handlers.js";
import {NotebookStore} from "./notebook-store.js";

export interface ServerOptions extends HandlerOptions {
  folder: string;
  /** Any free port, unless given. */
  port?: number;
  /** Where the token, trust and inputs are kept. Without it they last as long as the server. */
  stateFolder?: string;
}

export interface Server {
  /** The address of the start page or of a notebook, token included. */
  url(notebook?: string): string;
  close(): Promise<void>;
}

const pageFolder = join(packageRoot, "dist", "page");

const HEADERS = {
  // Isolation gives workers shared memory, and the page a finer clock.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  "Cache-Control": "no-store"
};

/** Serves the editor and a folder's notebooks, on the loopback address only. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const {folder, port = 0, stateFolder} = options;
  const store = new NotebookStore(folder, new StateStore(stateFolder));
  const guard = new Guard(store.states.secret(store.folder));
  const handlers = serverHandlers(store, options);
  const lender = new Lender();

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(`http://localhost${request.url}`);
    const get = (name: string): string => url.searchParams.get(name) ?? "";
    try {
      guard.admit(request, url, response);
      const route = findRoute(request.method!, url.pathname.slice(1));
      if (options.gpu === "server" && url.pathname === "/" && get("notebook")) lender.prepare();
      if (!route) return await sendPage(request, url.pathname, response);
      const body = await readBody(request, routeOf(route).maxBytes);
      const reply = await answer(handlers, route, url.searchParams, body);
      if ("file" in reply) {
        // Opened in a tab of its own, a user's file must not run as our page.
        response.setHeader("Content-Security-Policy", "sandbox");
        return await sendFile(reply.file, response);
      }
      response.setHeader("Content-Type", "application/json").end(reply.json);
    } catch (error) {
      throw explain(error, get("path") || get("notebook"));
    }
  }

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    respond(request, response).catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      const {status, message} = explain(error, "");
      response.setHeader("Cache-Control", "no-store");
      response.writeHead(status, {"Content-Type": "text/plain; charset=utf-8"}).end(message);
    });
  });
  server.on("upgrade", (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    try {
      const url = new URL(`http://localhost${request.url}`);
      guard.check(request, url);
      if (findRoute(request.method!, url.pathname.slice(1)) !== "readGpuOffer") {
        throw new Refusal(404, "there is no such socket");
      }
      // A loan that is resumed was checked when it began, and its notebook may have been renamed.
      const {searchParams: query} = url;
      if (!query.has("resume") && !store.read(query.get("notebook") ?? "").memory.trusted) {
        throw new Refusal(403, "the GPU is lent only to a notebook that is trusted");
      }
      lender.upgrade(request, stream, head, query);
    } catch (error) {
      const {status, message} = explain(error, "");
      stream.on("error", () => {});
      stream.end(
        `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`
      );
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  if (options.gpu === "server") lender.prepare();
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: (notebook) =>
      `${origin}/?${new URLSearchParams({token: guard.token, ...(notebook && {notebook})})}`,
    async close() {
      lender.close();
      server.close().closeAllConnections();
      await once(server, "close");
    }
  };
}

function readBody(request: IncomingMessage, maxBytes = MAX_NOTEBOOK_BYTES): Promise<string> {
  const {"content-length": length, "transfer-encoding": chunked} = request.headers;
  if (chunked || Number(length) > maxBytes) {
    throw new Refusal(
      413,
      `a request must state its length, which is ${maxBytes / 2 ** 20} MiB at most`
    );
  }
  return buffer(request).then(String);
}

function sendPage(request: IncomingMessage, path: string, response: ServerResponse): Promise<void> {
  if (request.method !== "GET") throw new Refusal(404, "there is no such route");
  // An asset that changes gets another name.
  if (path.startsWith("/assets/")) response.setHeader("Cache-Control", "private, max-age=31536000");
  const file = confine([pageFolder], pageFolder, path === "/" ? "index.html" : `.${path}`);
  // The page may be at the far end of a tunnel, which the server cannot tell.
  const gzip =
    /\.(js|css)$/.test(path) && /\bgzip\b/.test(request.headers["accept-encoding"] ?? "");
  return sendFile(file, response, {gzip});
}

async function sendFile(
  path: string,
  response: ServerResponse,
  {gzip = false} = {}
): Promise<void> {
  const stats = statSync(path);
  if (!stats.isFile()) throw Object.assign(new Error("not a file"), {code: "EISDIR"});
  const file = createReadStream(path);
  await once(file, "open");
  response.setHeader("Content-Type", lookup(path) ?? "application/octet-stream");
  if (!gzip) return pipeline(file, response.setHeader("Content-Length", stats.size));
  const zipper = createGzip({level: constants.Z_BEST_SPEED});
  await pipeline(file, zipper, response.setHeader("Content-Encoding", "gzip"));
}
