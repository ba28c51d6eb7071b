import fc from "fast-check";
import {expect, test} from "vitest";
import {Words} from "./words.js";

const wordsOf = (text) => new Words(new TextEncoder().encode(text));

test("a float comes back exactly from any of its usual spellings", () => {
  const spellings = [
    String,
    (x) => x.toExponential(8),
    (x) => x.toPrecision(9).toUpperCase(),
    (x) => x.toExponential(20).replace("e", "0000000000000e")
  ];
  const float = fc.float({noNaN: true, noDefaultInfinity: true});
  const property = fc.property(float, fc.constantFrom(...spellings), (value, spell) => {
    expect(Math.fround(wordsOf(spell(value)).number()) + 0).toBe(value + 0);
  });
  fc.assert(property, {seed: 1, numRuns: 5000});
});

test.each([
  ["+1.5", 1.5],
  ["1.", 1],
  ["-.5", -0.5],
  ["1.e2", 100],
  ["1.5e+002", 150],
  ["2.5D-01", 0.25],
  ["3#note", 3],
  ["-nan(ind)", NaN],
  ["-1.#IND00", NaN],
  ["1.#INF", Infinity],
  ["inf", Infinity]
])("%s is %d", (text, value) => {
  expect(wordsOf(`${text} 7`).number()).toBe(value);
});

test.each(["1.2.3", "1e", "-", ".", "0x10", "1_000", "1.0,", "5mm", "−1"])(
  "%s is not a number",
  (text) => {
    expect(() => wordsOf(`${text} 7`).number()).toThrow(`"${text}" is not a number`);
  }
);

test("lines are counted whichever way they end", () => {
  const words = wordsOf("a\nb\r\nc\rd\n");
  while (words.seek() && !words.take("d")) words.endLine();
  expect(words.placed(new Error("here")).message).toBe("line 4: here");
});
