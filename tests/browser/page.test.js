// The report page in Chromium, checked against the command's own output.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOKS, NASTY, json, open, run } from "./desk.js";

run("report -o battle.html");
const outcomes = (page) => page.locator("#outcomes button");

test("the headline figures are the command's", async () => {
  const { page, troubles } = await open("battle.html");
  const { wins } = json("odds");
  assert.equal(await page.textContent("#win-a"), wins[0].toFixed(4));
  assert.equal(await page.textContent("#win-b"), wins[1].toFixed(4));
  assert.equal(await page.locator("#wins li").count(), 15 + 12);
  const nodes = Number(json("count 12").levels[12].nodes).toLocaleString("en");
  assert.ok((await page.textContent("#growth")).includes(nodes));
  assert.deepEqual(troubles, []);
});

test("clicking down and back shows the tree's states and the odds from each", async () => {
  const { page, troubles } = await open("battle.html");
  const graph = json("tree 6 --merged");
  // From level 3 on, a state's odds are those of a battle that starts there with Skip unlocked.
  let [node, chance] = [graph.nodes[0], 1];
  for (const pick of [2, 1, 3, 3, 4, 2]) {
    const edges = graph.edges.filter((edge) => edge.from === node.id);
    const shown = await outcomes(page).locator("span:first-child").allTextContents();
    assert.deepEqual(shown, edges.map((edge) => edge.text));
    await outcomes(page).nth(pick).click();
    [node, chance] = [graph.nodes[edges[pick].to], chance * edges[pick].probability];

    assert.equal(await page.textContent("#status"), `Level ${node.level}: ${node.turn}'s turn`);
    assert.equal(await page.textContent("#state-1"), `${node.hp[1]} HP, ${node.pp[1]} PP`);
    const width = await page.locator("#hp-0").evaluate((bar) => parseFloat(bar.style.width));
    assert.ok(Math.abs(width - (100 * node.hp[0]) / 273) < 0.001);
    const [top, bottom] = (await page.textContent("#path-fraction")).split("/");
    assert.ok(Math.abs(top / bottom / chance - 1) < 1e-12);
    const line = `P_HP:${node.hp[0]} P_PP:${node.pp[0]} B_HP:${node.hp[1]} B_PP:${node.pp[1]}`;
    const rounded = await page.textContent("#path-chance");
    assert.ok(run(`part1 ${node.level}`).includes(`${line} PROB:${rounded}\n`));
    if (node.level >= 3) {
      const { wins } = json(`odds --data unlocked --hp ${node.hp} --pp ${node.pp} --first ${node.turn}`);
      assert.equal(await page.textContent("#odds-0"), wins[0].toFixed(4));
      assert.equal(await page.textContent("#odds-1"), wins[1].toFixed(4));
    }
  }
  await outcomes(page).first().click();
  await outcomes(page).first().click();
  assert.equal(await page.textContent("#end"), "This page goes no deeper.");
  await page.click("#back");
  assert.equal(await page.locator("#trail li").count(), 7);
  await page.click("#restart");
  assert.equal(await page.textContent("#odds-0"), await page.textContent("#win-a"));
  assert.deepEqual(troubles, []);
});

test("the keyboard alone steps down and back", async () => {
  const { page } = await open("battle.html");
  for (const key of ["Tab", "Tab", "Tab", "ArrowDown", "Enter", "ArrowUp", "ArrowRight"]) {
    await page.keyboard.press(key);
  }
  assert.deepEqual(await page.locator("#trail li").allTextContents(), [
    "Pikachu used Skull Bash. It's effective.",
    "Blastoise used Bite. It's effective.",
  ]);
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.textContent(":focus"), /Bite/);
});

test("names stay text, and a knock-out ends the path", async () => {
  run("report --battle nasty.toml -o nasty.html");
  const { page, troubles } = await open("nasty.html");
  assert.equal(await page.title(), `${NASTY} vs B`);
  assert.equal(await page.textContent("h1"), `${NASTY} vs B`);
  await outcomes(page).first().click();
  assert.equal(await page.textContent("#trail"), `${NASTY} used ${NASTY}. It's effective.`);
  assert.equal(await page.textContent("#status"), `Level 1: ${NASTY} wins`);
  assert.equal(await page.textContent("#odds-0"), "1.0000");
  assert.deepEqual(troubles, []);
});

test("it fits a phone, in light and in dark", async () => {
  const backgrounds = new Set();
  for (const [file, colorScheme] of [["battle.html", "light"], ["nasty.html", "dark"]]) {
    const { page } = await open(file, { colorScheme, viewport: { width: 340, height: 700 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, file);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});

test("a book's page follows a team fight from its initiative", async () => {
  const book = `--battle ${BOOKS}party --hp 9,9,14`;
  run(`report ${book} -o party.html`);
  const { page, troubles } = await open("party.html");
  assert.equal(await page.textContent("#win-a"), json(`odds ${book}`).wins[0].toFixed(4));
  assert.equal(await page.textContent("#status"), "Before the fight");
  assert.equal(await outcomes(page).count(), 6);
  await outcomes(page).filter({ hasText: "Knight, Cleric, Owlbear" }).click();
  await outcomes(page).filter({ hasText: "Knight used Longsword on Owlbear: -7 HP." }).click();
  assert.equal(await page.textContent("#status"), "Level 1: Cleric's turn");
  assert.equal(await page.textContent("#state-1"), "9 HP, 2 Cure uses");
  const { wins } = json(`odds ${book} --at owlbear.hp=7 --at turn=cleric`);
  assert.equal(await page.textContent("#odds-0"), wins[0].toFixed(4));
  assert.deepEqual(troubles, []);
});

test("a book's names and cells stay text", async () => {
  run("report --battle nasty -o nasty-book.html");
  const { page, troubles } = await open("nasty-book.html");
  assert.ok((await page.textContent("#fighters")).includes(`Note ${NASTY}`));
  assert.ok((await outcomes(page).first().textContent()).startsWith(`${NASTY} used ${NASTY}`));
  assert.deepEqual(troubles, []);
});
