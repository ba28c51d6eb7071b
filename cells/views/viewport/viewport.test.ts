import {expect, test} from "vitest";
import {eventually, shareBrowser} from "../../../test/editor.js";

const browser = await shareBrowser();
const TREE = "const tree = await buildTree(await loadScene(shapes.sphere(8)));";

test("a click shows that pixel's ray and warp, again after an edit, until the camera moves", async () => {
  const tab = await browser.open([TREE, "await viewport(tree, {width: 64})"]);
  const [canvas, inspector] = ["canvas", ".inspector"].map((part) => tab.output(2).locator(part));
  await canvas.click({position: {x: 8, y: 8}});
  await inspector.getByText("hits nothing").waitFor();
  await canvas.click();
  await inspector.getByText(/hits triangle \d+/).waitFor();
  await inspector.getByText(/of 32 lanes active/).waitFor();
  await tab.edit(2, 'await viewport(tree, {width: 32, traversal: "if-if"})');
  await inspector.getByText(/pixel \(1[56], [89]\)/).waitFor();
  await canvas.press("ArrowLeft");
  await inspector.waitFor({state: "hidden"});

  // A drag is no click, even if it ends where it began.
  await canvas.hover();
  const {x, y, width, height} = await canvas.boundingBox();
  await tab.page.mouse.down();
  for (const away of [40, 0]) await tab.page.mouse.move(x + width / 2 + away, y + height / 2);
  await tab.page.mouse.up();
  expect(await inspector.isHidden()).toBe(true);
  expect([await tab.faults(), tab.errors]).toEqual([[], []]);
});

test("an animation changes the picture as it plays", async () => {
  const tab = await browser.open([
    TREE,
    "const animate = (seconds) => placeMesh(tree.scene, {scale: (globalThis.time = seconds) ? 0.3 : 1});",
    "await viewport(tree, {width: 32, animate})",
    "await viewport(tree, {width: 32})"
  ]);
  await tab.page.waitForFunction("globalThis.time > 0");
  const lit = (cell) =>
    tab
      .output(cell)
      .locator("canvas")
      .evaluate(async (canvas) => {
        const {data} = (await canvas.snapshot()).getContext("2d").getImageData(0, 0, 32, 18);
        return data.filter((value, i) => i % 4 === 0 && value > data[0] + 40).length;
      });
  const still = await lit(4);
  expect(still).toBeGreaterThan(50);
  await eventually(() => lit(3)).toBeLessThan(still / 4);
});
