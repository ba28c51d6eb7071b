/** The values an option may take: a list, a range, or anything. */
type Rule<T> = readonly T[] | {min: number; max: number; whole?: boolean} | "any";

export type Rules<Options> = {[Name in keyof Options]-?: Rule<Options[Name]>};

/** Fills in defaults. Cells are not type-checked as they run, so a slip must fail here, by name. */
export function checkOptions<Options extends object>(
  caller: string,
  given: Partial<Options>,
  defaults: Options,
  rules: Rules<Options>
): Options {
  const options = {...defaults};
  for (const [name, value] of Object.entries(given)) {
    const rule: Rule<unknown> | undefined = Reflect.get(rules, name);
    if (!rule) {
      throw new TypeError(
        `${caller} has no option ${name}; it has ${Object.keys(rules).join(", ")}`
      );
    }
    if (value === undefined) continue;
    const expected = breach(rule, value);
    if (expected) {
      throw new RangeError(`${caller}: ${name} must be ${expected}, not ${JSON.stringify(value)}`);
    }
    Reflect.set(options, name, value);
  }
  return options;
}

function breach(rule: Rule<unknown>, value: unknown): string | undefined {
  if (rule === "any") return;
  if (!("min" in rule)) {
    return rule.includes(value)
      ? undefined
      : `one of ${rule.map((v) => JSON.stringify(v)).join(", ")}`;
  }
  const inRange = typeof value === "number" && value >= rule.min && value <= rule.max;
  if (inRange && (!rule.whole || Number.isInteger(value))) return;
  return `a ${rule.whole ? "whole " : ""}number from ${rule.min} to ${rule.max}`;
}
