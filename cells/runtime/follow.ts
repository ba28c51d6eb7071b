import type {Run} from "./run.js";
import {follow, type Live, Stream} from "./stream.js";
import {nextFrame} from "./tasks.js";

/** If a value is still to come or will change, as a promise or a generator, gives its stream. */
export function streamOf(run: Run, value: unknown, name = ""): Stream | undefined {
  if (typeof value !== "object" || value === null) return;
  const {signal} = run;
  let stream = new Stream();
  const feed = (work: Promise<void>): void => {
    work.catch((error: unknown) => stream.fail(error));
    run.track(work);
  };
  if (follow in value) {
    const [track, progress] = [run.track.bind(run), run.progress.bind(run)];
    stream = (value as Live)[follow]({name, signal, track, progress});
  } else if (Object.prototype.toString.call(value).endsWith("Generator]")) {
    feed(pump(value as AsyncGenerator, stream, signal));
  } else if (value instanceof Promise) {
    feed(value.then((result) => stream.push(result)));
  } else return;
  signal.addEventListener("abort", () => stream.close(signal.reason));
  return stream;
}

async function pump(values: AsyncGenerator, stream: Stream, signal: AbortSignal): Promise<void> {
  let empty = true;
  for await (const value of values) {
    stream.push(value);
    empty = false;
    await nextFrame();
    if (signal.aborted) return;
  }
  if (empty) stream.push(undefined);
}
