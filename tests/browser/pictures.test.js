// The pictures in the programs that show them: SVG in Chromium, and DOT in Graphviz.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { NASTY, open, run } from "./desk.js";

const TREES = ["tree 2", "tree 4 --merged", "tree --path pikachu", "tree 2 --battle nasty.toml"];
const CHARTS = [
  "sweep --vary pikachu.hp=200..400:10",
  "sweep --vary pikachu.hp=200..400:10 --vary blastoise.bite.damage=40..80:5",
  "matrix",
  "matrix --battle nasty.toml",
  "matrix --within 13",
];

for (const line of [...TREES, ...CHARTS]) {
  test(`no text overlaps or leaves the picture: ${line}`, async () => {
    run(`${line} -o picture.svg`);
    const { page, troubles } = await open("picture.svg");
    const clashes = await page.evaluate(() => {
      const frame = document.documentElement.getBoundingClientRect();
      const texts = [...document.querySelectorAll("text")];
      const boxes = texts.map((text) => text.getBoundingClientRect());
      const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
      const strays = (box) =>
        box.left < 0 || box.top < 0 || box.right > frame.right || box.bottom > frame.bottom;
      return texts
        .filter((_, at) => strays(boxes[at]) || boxes.slice(0, at).some((b) => meet(b, boxes[at])))
        .map((text) => text.textContent);
    });
    assert.deepEqual([...clashes, ...troubles], []);
  });
}

test("Graphviz accepts the DOT and draws the names as typed", () => {
  const drawn = TREES.map((line) => {
    const options = { input: run(`${line} --format dot`), encoding: "utf8", maxBuffer: 1 << 28 };
    const { objects } = JSON.parse(execFileSync("dot", ["-Tjson"], options));
    return objects[0]._ldraw_.find(({ op }) => op === "T").text;
  });
  assert.deepEqual(drawn, [...Array(3).fill("Pikachu 273 HP, 100 PP"), `${NASTY} 1 HP`]);
});
