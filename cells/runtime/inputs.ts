import type {Run} from "./run.js";

/** An element that has a value, and dispatches `input` when it changes. */
export type Input = Element & {value: unknown};

/** What a reader set an input to. */
interface Setting {
  /** The cell's text and the input's default at the time, as JSON. */
  code: string;
  initial?: string;
  /** Only if JSON can hold it. */
  value?: unknown;
  /** The labels chosen, which identify values that JSON cannot hold. */
  chosen: string[];
}

/** Values such as files, which last as long as the page. */
const unstorable = new WeakMap<Setting, unknown>();

export function readInput(input: Input): unknown {
  if (!(input instanceof HTMLInputElement)) return input.value;
  if (input.type === "range" || input.type === "number") return input.valueAsNumber;
  if (input.type === "checkbox") return input.checked;
  if (input.type === "file") return input.multiple ? input.files : input.files?.[0];
  return input.value;
}

/** Returns whether the input took the value. If it did not, it is left as it was. */
function writeInput(input: Input, value: unknown): boolean {
  const previous = readInput(input);
  const key = input.matches("input[type=checkbox]") ? "checked" : "value";
  // An input's value may be read-only, or its setter may refuse by throwing.
  const write = (value: unknown): void => {
    try {
      Reflect.set(input, key, value);
    } catch {}
  };
  write(value);
  const now = readInput(input);
  const taken = now === value || (isPlain(value) && asJson(now) === asJson(value));
  if (!taken) write(previous);
  return taken;
}

export function rememberInput(run: Run, name: string, input: Input, initial: unknown): void {
  if (input.querySelector("[type=password]")) return;
  const value = readInput(input);
  const setting: Setting = {code: run.cell.text, initial: asJson(initial), chosen: chosen(input)};
  if (isPlain(value)) setting.value = value;
  else unstorable.set(setting, value);
  void run.notebook.memory.set(`input ${name}`, setting);
}

/** Restores what the reader last set, unless the author has since written another default. */
export function recallInput(run: Run, name: string, input: Input): void {
  const setting = run.notebook.memory.get<Setting>(`input ${name}`);
  if (!setting) return;
  if (setting.code !== run.cell.text && setting.initial !== asJson(readInput(input))) return;
  const value = "value" in setting ? setting.value : unstorable.get(setting);
  if (value === undefined || !writeInput(input, value)) choose(input, setting.chosen);
}

/** Sets an input to a `--param`, which may be a choice's label, and returns the value to use. */
export function overrideInput(input: Input, param: unknown): unknown {
  if (writeInput(input, param)) return param;
  if (choose(input, [param].flat().map(String))) return readInput(input);
  input.setAttribute("data-override", typeof param === "string" ? param : JSON.stringify(param));
  return param;
}

/** Says which parameters are none of their input's choices, as a slip of the keys would be. */
export function overrideWarnings(): string[] {
  return [...document.querySelectorAll<HTMLElement>("[data-override]")].flatMap((input) => {
    const labels = [...choices(input).keys()].join(", ");
    const param = `${input.dataset.input}=${input.dataset.override}`;
    return labels ? `${param} was taken as it is, though its input offers only: ${labels}` : [];
  });
}

type Choice = HTMLOptionElement | HTMLInputElement;

function choices(input: Element): Map<string, Choice> {
  const found = input.querySelectorAll<Choice>(
    "option, label > :is([type=radio], [type=checkbox])"
  );
  return new Map([...found].map((c) => [("text" in c ? c : c.parentNode!).textContent!.trim(), c]));
}

/** The labels of the options, radio buttons and boxes that are chosen in an input. */
export function chosen(input: Element): string[] {
  return [...choices(input)].flatMap(([label, choice]) =>
    choice.matches(":checked") ? label : []
  );
}

function choose(input: Input, labels: string[]): boolean {
  const all = choices(input);
  if (labels.length === 0 || !labels.every((label) => all.has(label))) return false;
  for (const [label, choice] of all) {
    Reflect.set(choice, "text" in choice ? "selected" : "checked", labels.includes(label));
  }
  all.get(labels[0])!.dispatchEvent(new Event("input", {bubbles: true}));
  return true;
}

function isPlain(value: unknown): boolean {
  if (typeof value !== "object") return ["string", "number", "boolean"].includes(typeof value);
  const scalar = (part: unknown): boolean => (typeof part !== "object" || !part) && isPlain(part);
  if (value === null) return true;
  if (Array.isArray(value)) return value.every(scalar);
  return value.constructor === Object && Object.values(value).flat().every(scalar);
}

function asJson(value: unknown): string | undefined {
  return isPlain(value) ? JSON.stringify(value) : undefined;
}
