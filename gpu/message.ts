export function messageOf(error: unknown): string {
  // WebGPU's errors have a message, and are no Errors.
  return String((error as Partial<Error> | undefined)?.message ?? error);
}
