// These packages ship no types. What is declared here is what we use of them.

declare module "@observablehq/runtime" {
  export interface Observer {
    pending?(): void;
    rejected?(error: unknown): void;
  }
  export interface Variable {
    define(name: string, inputs: string[], definition: (...inputs: never[]) => unknown): Variable;
    delete(): void;
    _inputs: Variable[];
    _outputs: Set<Variable>;
  }
  export interface Module {
    variable(observer: Observer): Variable;
    builtin(name: string, value: unknown): void;
    value(name: string): Promise<unknown>;
  }
  export class Runtime {
    module(): Module;
    _computing: Promise<void> | null;
    _computeSoon(): Promise<void>;
    _computeNow(): Promise<void>;
  }
}

declare module "@observablehq/inspector" {
  export class Inspector {
    constructor(node: Element);
    fulfilled(value: unknown): void;
  }
}
