/** Something the user can do, from a key, a button or the palette. */
export interface Command {
  id: string;
  title: string;
  /** In command mode. "D D" is two keys in turn, and Mod is Ctrl or ⌘. */
  keys?: string[];
  /** In either mode. */
  anywhere?: string[];
  run: () => unknown;
}

/** Commands under the headings of the shortcut sheet. */
export type Commands = Record<string, Command[]>;

/** Runs a command by its id. */
export type Perform = (id: string) => void;
