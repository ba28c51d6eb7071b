import {describe, expect, test} from "vitest";
import {useScope} from "../device/test-scope.js";
import {hardCases, wrongRays} from "./hard-rays.js";
import {traversals} from "./traversals.js";

const scope = useScope({minimal: true});
const folder = `${import.meta.dirname}/fixtures`;

describe.each(["kd-ropes", "bvh2", "bvh4"])("a %s tree", (kind) => {
  test.for(Object.keys(traversals[kind]))(
    "walked by %s passes every hard ray",
    async (traversal) => {
      const wrong = [];
      for (const name of hardCases(folder)) {
        wrong.push(...(await wrongRays(scope(), folder, name, {kind}, {traversal})).slice(0, 3));
      }
      expect(hardCases(folder)).toHaveLength(13);
      expect(wrong).toEqual([]);
    }
  );
});
