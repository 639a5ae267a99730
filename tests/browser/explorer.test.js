// The explorer tells a fight as it happened, on the page and in the studio.
import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BOOKS, folder, open, run } from "./desk.js";
import { retype, shows, start, visit } from "./studio.js";

const trail = (page) => page.locator(".trail li").allInnerTexts();
const settled = (page) => page.locator('.explorer[aria-busy="false"]').waitFor();

function book(sheets) {
  const made = mkdtempSync(join(folder, "book"));
  for (const [name, text] of Object.entries(sheets)) writeFileSync(join(made, `${name}.csv`), text);
  return made;
}

async function explore(t, ...options) {
  const page = await visit(t, `${(await start(t, "--battle", ...options)).address}#tab=explorer`);
  await settled(page);
  return page;
}

test("a trigger has its own line, and every result of a move is there", async (t) => {
  const page = await explore(t, join(BOOKS, "troll"), "--first", "Champion");
  const move = page.locator(".move", { hasText: "Longsword" });
  assert.equal(new Set(await move.locator(".text").allTextContents()).size, 40);
  const chances = (await move.locator(".outcome .full").allTextContents()).map((it) => it.split("/"));
  assert.ok(Math.abs(chances.reduce((sum, [top, bottom]) => sum + top / bottom, 0) - 1) < 1e-12);
  await move.locator(".outcome:visible", { hasText: "−8 HP" }).click();
  await settled(page);
  assert.deepEqual(await trail(page), ["Champion used Longsword on Troll: −8 HP\nTroll's Regenerate: +8 HP"]);
});

test("falls, reactions and swaps are told, and reserves and gauges are shown", async (t) => {
  const page = await explore(t, join(BOOKS, "bench"), "--set", "*.hp=1");
  assert.equal(await page.locator(".bench .fighter").count(), 4);
  for (const text of [/Knock-out/, /./]) {
    await page.locator(".outcome", { hasText: text }).first().click();
    await settled(page);
  }
  assert.match((await trail(page)).join("\n"), /Bulbasaur falls\nBulbasaur's Faint: readies Send Out\nBulbasaur reacted with Send Out.*\nSquirtle B comes in for Bulbasaur/);
  const timed = await explore(t, book({ fighters: "Fighter,HP,Speed\nHare,2,20\nSnail,2,50", moves: "Fighter,Move,Damage\nEveryone,Jab,1", rules: "Rule,Value\nTurns,timed\nDelay,speed" }));
  assert.deepEqual(await timed.locator(".wait small").allTextContents(), ["ready", "in 30"]);
});

test("a draw is told, and the hand is shown", async (t) => {
  const page = await explore(t, join(BOOKS, "deck"));
  await page.locator(".outcome", { hasText: "Hero draws 3 Slash, 2 Guard" }).click();
  await page.locator(".held", { hasText: "Slash" }).waitFor();
  assert.deepEqual(await page.locator(".held").allTextContents(), ["Slash ×3", "Guard ×2"]);
});

test("a move with very many outcomes goes a roll at a time, and one huge roll is rolled in full", async (t) => {
  const fighters = "Fighter,Side,Count,HP\nMage,,,900\nRat,Rats,3,30";
  const page = await explore(t, book({ fighters, moves: "Fighter,Move,Target,Damage\nMage,Storm,all foes,d20\nRat,Bite,,1..800" }));
  for (const status of ["More dice to roll", "More dice to roll", "Rat 1's turn"]) {
    assert.equal(await page.locator(".outcome").count(), 20);
    await page.click(".roll");
    await page.locator('.explorer[aria-busy="false"] .status', { hasText: status }).waitFor();
  }
  assert.match(await page.innerText(".status"), /level 1$/);
  const [listed, rolled] = [await page.locator(".outcome .text").allTextContents(), []];
  while (rolled.length < 6) {
    for (const button of [".roll", ".back"]) await page.click(button).then(() => settled(page));
    rolled.push((await trail(page))[3].split(": ")[1]);
  }
  assert.ok(rolled.some((text) => !listed.includes(text)), `${rolled}`);
});

test("an edit says what became of the story, and another pair starts afresh", async (t) => {
  const page = await explore(t, book({ fighters: "Fighter,HP,Might\nAda,9,0\nBo,9,0\nCy,9,0", moves: "Fighter,Move,Damage\nEveryone,Jab,d2 + might" }));
  await page.evaluate(() => [1, 2].forEach(() => document.querySelector(".roll").click()));
  await page.locator(".trail li").nth(1).waitFor();
  const told = await trail(page);
  for (const [cell, notice, kept] of [["Bo.hp", "can still happen", 2], ["Bo.might", "“Bo used Jab on Ada", 1]]) {
    await retype(page.getByRole("textbox", { name: cell, exact: true }), "5");
    await page.keyboard.press("Enter");
    await page.locator(".notice", { hasText: notice }).waitFor();
    assert.deepEqual(await trail(page), told.slice(0, kept));
  }
  await page.getByLabel("Second side").selectOption("Cy");
  await page.locator(".teams", { hasText: "Cy" }).waitFor();
  assert.deepEqual(await trail(page), []);
});

test("a reload keeps the fight that is being followed, and the keyboard can leave", async () => {
  run("report -o followed.html");
  const { page } = await open("followed.html");
  await page.locator(".story", { hasText: "typical" }).click();
  await page.click(".forward");
  const told = await trail(page);
  await page.reload();
  await page.locator('.story[aria-pressed="true"]', { hasText: "typical" }).waitFor();
  assert.deepEqual(await trail(page), told);
  await page.locator(".outcome").last().press("ArrowDown");
  assert.equal(await page.locator(".outcome").last().evaluate((it) => it === document.activeElement), true);
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(".roll:focus").count(), 1);
});

test("each side's best mix is shown at the opening and further on", async (t) => {
  run(`report --battle ${BOOKS}ambush -o ambush.html`);
  const { page: report } = await open("ambush.html");
  assert.match(await report.innerText("#mixes"), /88\.9%.*11\.1%/s);
  assert.match(await report.innerText(".mixing"), /88\.9%/);
  const page = await explore(t, join(BOOKS, "rivals"));
  await page.locator(".mixing", { hasText: "61.3%" }).waitFor();
  await page.locator(".outcome:visible").first().click();
  await page.locator(".mixing .mixes", { hasNotText: "61.3%" }).waitFor();
  await page.getByRole("tab", { name: "The fight" }).click();
  for (const mix of [/Wave 61\.3%.*Mirror 38\.7%/, /Bolt 53\.8%.*Dart 46\.2%/]) await shows(page, "mixes", mix);
});
