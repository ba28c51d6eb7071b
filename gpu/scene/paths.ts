/** The path of a file that another names, as seen from where that other's own path starts. */
export function beside(path: string, reference: string): string {
  const parts = path.split(/[\\/]/).slice(0, -1);
  for (const part of reference.split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** What names have in common if they differ only in case, or in how an accent is encoded. */
export function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** In lower case, with its dot, and looking through a final `.gz`. */
export function extensionOf(path: string): string {
  return /(\.[^./]+?)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? "";
}
