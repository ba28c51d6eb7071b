const waiting: (() => void)[] = [];
let channel: MessageChannel | undefined;

/** Lets the page handle its events. Unlike timers and frames, this keeps pace in a hidden tab. */
export function nextTask(): Promise<void> {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= () => waiting.shift()!();
  channel.port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}

/** Waits for the next frame, or in a hidden tab, which has none, for a timer. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

/** Rejects as soon as the signal aborts, whatever the work is waiting for. */
export function unlessAborted<T>(signal: AbortSignal, work: PromiseLike<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
