import type {IncomingMessage} from "node:http";
import type {Duplex} from "node:stream";
import {type WebSocket, WebSocketServer} from "ws";
import {MAX_MESSAGE_BYTES} from "../../gpu/wire/messages.js";
import {Loan} from "./loan.js";

/** Each loan is a process with a device of its own. */
const MAX_LOANS = 32;
/** A process that was started for a page waits this long for the page to ask. */
const SPARE_MS = 60_000;
const TRY_AGAIN_LATER = 1013;
const GONE = 4410;

/** Lends the server's GPU to pages, over WebSockets. */
export class Lender {
  readonly #loans = new Map<string, Loan>();
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    // This shrinks a profiler's trace fivefold, at 100 MB a second.
    perMessageDeflate: {zlibDeflateOptions: {level: 4}}
  });

  #spare?: Loan;

  /** Starts a process for a page that is expected, as opening a GPU takes most of a second. */
  prepare(): void {
    if (this.#spare) return;
    const spare = (this.#spare = this.#start());
    setTimeout(() => this.#spare === spare && spare.end(), SPARE_MS).unref();
  }

  /** Takes a request that has been admitted. The page names its loan, to come back to it. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer, query: URLSearchParams): void {
    this.#sockets.handleUpgrade(request, stream, head, (socket) => {
      const id = query.get("loan") ?? "";
      const loan = this.#loans.get(id);
      if (loan) return loan.attach(socket);
      if (query.has("resume")) return refuse(socket, GONE, "The server no longer holds it.");
      if (this.#loans.size >= MAX_LOANS) {
        return refuse(
          socket,
          TRY_AGAIN_LATER,
          `${MAX_LOANS} pages have the server's GPU: close one.`
        );
      }
      this.#loans.set(id, this.#spare ?? this.#start());
      this.#spare = undefined;
      this.#loans.get(id)!.attach(socket);
    });
  }

  /** Ends every loan. Their pages see the link drop, and wait for the server to come back. */
  close(): void {
    for (const socket of this.#sockets.clients) socket.terminate();
    for (const loan of this.#loans.values()) loan.end();
    this.#spare?.end();
  }

  #start(): Loan {
    const loan: Loan = new Loan(() => {
      if (this.#spare === loan) this.#spare = undefined;
      for (const [id, other] of this.#loans) if (other === loan) this.#loans.delete(id);
    });
    return loan;
  }
}

function refuse(socket: WebSocket, code: number, reason: string): void {
  socket.on("error", () => {}).close(code, reason);
}
