/** Turns a cell's value into what JSON can hold. Undefined if it has more parts than the limit. */
export function toJson(value: unknown, limit = Infinity): unknown {
  const path = new Set<object>();
  let parts = 0;

  function convert(value: unknown): unknown {
    if (++parts > limit) return null;
    if (typeof value === "bigint")
      return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null) return value ?? null;
    if ("toJSON" in value && typeof value.toJSON === "function" && value.toJSON() === undefined)
      return undefined;
    if (value instanceof Date) return value.toJSON();
    if (value instanceof Node) return value.textContent;
    const tag = Object.prototype.toString.call(value);
    if (tag.startsWith("[object GPU")) return tag;
    if (path.has(value)) return "[circular]";
    path.add(value);
    const converted = convertParts(value);
    path.delete(value);
    return converted;
  }

  function convertParts(value: object): unknown {
    if (value instanceof ArrayBuffer) return convert(new Uint8Array(value));
    const listed = Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value);
    if (!listed) {
      const entries = value instanceof Map ? [...value] : Object.entries(value);
      return Object.fromEntries(entries.map(([key, part]) => [key, convert(part)]));
    }
    const items = value as unknown[];
    return items.length > limit ? void (parts = Infinity) : Array.from(items, convert);
  }

  const converted = convert(value);
  return parts > limit ? undefined : converted;
}
