// The package ships no types. These serve our own code, and completion in cells.
declare module "@observablehq/inputs" {
  export type Input<T> = HTMLFormElement & {value: T};

  type Held<I> = I extends {value: infer T} ? T : never;

  interface Options<T> {
    label?: string | Node;
    /** The initial value. */
    value?: T;
    disabled?: boolean;
    width?: number | string;
    [option: string]: unknown;
  }
  interface NumberOptions extends Options<number> {
    step?: number | "any";
    /** Spaces the slider's values, as `Math.log` does. */
    transform?: (value: number) => number;
    format?: (value: number) => string;
  }
  interface ChoiceOptions<T, Value> extends Options<Value> {
    format?(choice: T, index: number): string | Node;
  }

  /** A slider with a number beside it. */
  export function range(extent?: [number, number], options?: NumberOptions): Input<number>;
  /** A field for a number. */
  export function number(
    extent?: [number, number] | NumberOptions,
    options?: NumberOptions
  ): Input<number>;
  /** A menu of choices. A Map gives each a label. */
  export function select<const T>(choices: Map<unknown, T>, options?: Options<T>): Input<T>;
  export function select<const T>(
    choices: Iterable<T>,
    options: Options<T[]> & {multiple: true | number}
  ): Input<T[]>;
  export function select<const T>(choices: Iterable<T>, options?: ChoiceOptions<T, T>): Input<T>;
  /** One of a few choices. A Map gives each a label. */
  export function radio<const T>(choices: Map<unknown, T>, options?: Options<T>): Input<T>;
  export function radio<const T>(choices: Iterable<T>, options?: ChoiceOptions<T, T>): Input<T>;
  /** Any of a few choices. A Map gives each a label. */
  export function checkbox<const T>(choices: Map<unknown, T>, options?: Options<T[]>): Input<T[]>;
  export function checkbox<const T>(
    choices: Iterable<T>,
    options?: ChoiceOptions<T, readonly T[]>
  ): Input<T[]>;
  /** On or off. */
  export function toggle(options?: Options<boolean>): Input<boolean>;
  /** A button, whose value counts its clicks. */
  export function button(content?: string | Node, options?: Options<number>): Input<number>;
  /** A line of text. */
  export function text(options?: Options<string>): Input<string>;
  /** Several lines of text. */
  export function textarea(options?: Options<string>): Input<string>;
  /** A colour, as `#rrggbb`. */
  export function color(options?: Options<string>): Input<string>;
  /** A day. */
  export function date(options?: Options<Date | string>): Input<Date | null>;
  /** A file from the reader's machine. */
  export function file(options?: Options<never> & {accept?: string}): Input<File | null>;
  /** A field that filters rows; its value is the rows that match. */
  export function search<Row>(rows: Iterable<Row>, options?: Options<never>): Input<Row[]>;
  /** A table; its value is the rows selected. */
  export function table<Row>(rows: Iterable<Row>, options?: Options<Row[]>): Input<Row[]>;
  /** Several inputs as one, whose value holds each of theirs. */
  export function form<const T extends object>(
    inputs: T,
    options?: object
  ): Input<{[K in keyof T]: T[K] extends undefined ? never : Held<T[K]>}>;
  /** Keeps one input in step with another. */
  export function bind<T extends Element>(target: T, source: Element): T;
}
