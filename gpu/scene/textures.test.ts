import {expect, test} from "vitest";
import {MAX_TEXELS} from "./limits.js";
import {readTextures, shrink} from "./textures.js";

test("shrinking averages blocks, the short ones at the edge too", () => {
  const pixels = new Uint8Array([0, 10, 100, 20, 30, 200].flatMap((value) => [value, 0, 0, 255]));
  expect(shrink({width: 3, height: 2, pixels}, 2)).toEqual({
    width: 2,
    height: 1,
    pixels: Uint8Array.of(15, 0, 0, 255, 150, 0, 0, 255)
  });
});

test("textures share the limit between them", async () => {
  const decodeImage = () => ({width: 4096, height: 2049, pixels: new Uint8Array(4 * 4096 * 2049)});
  const image = {name: "image", open: async () => new Uint8Array()};
  const textures = await readTextures(
    new Map([
      [0, image],
      [1, image]
    ]),
    {decodeImage, progress() {}}
  );
  const texels = [...textures.values()].map(({width, height}) => width * height);
  expect(texels).toEqual([2048 * 1025, 2048 * 1025]);
  expect(texels[0] + texels[1]).toBeLessThan(MAX_TEXELS);
});
