// The studio in Chromium, checked against the command's own output.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BOOKS, NASTY, command, folder, inFirefox, json, run } from "./desk.js";
import { copyOf, edit, percent, retype, shows, start, visit } from "./studio.js";

const OGRE = join(BOOKS, "ogre");
const GUILD = join(BOOKS, "../guild/roster.toml");
const win = (options) => percent(json(`odds --battle ${options}`).wins[0]);
const tab = (page, name) => page.getByRole("tab", { name }).click();
const open = async (t, book) => visit(t, (await start(t, "--battle", book)).address);
const box = (page, name) => page.getByRole("textbox", { name, exact: true });

async function tryValue(page, name, value) {
  await retype(box(page, name), value);
  await box(page, name).press("Enter");
}

test("every panel has the command's figures", async (t) => {
  const book = copyOf("strikes");
  writeFileSync(join(book, "checks.csv"), "Check,Measure,Min,Max\nAda is ahead,wins,50%,\nIt drags on,rounds,9,\n");
  const page = await open(t, book);
  await shows(page, "script", "Exact");
  await shows(page, "script-fates", "Bruno");
  await shows(page, "script-length", "Exact");
  await tryValue(page, "Bruno.hp", "60");
  const options = `--battle ${book} --set bruno.hp=60`;
  await shows(page, "script", percent(json(`odds ${options}`).wins[0]));
  await shows(page, "best", percent(json(`odds ${options} --play optimal,scripted`).wins[0]));
  await page.selectOption("#menu-best", "second");
  await shows(page, "best", percent(json(`odds ${options} --play scripted,optimal`).wins[0]));

  await tab(page, "Checks");
  await shows(page, "checks", `Too lowIt drags onrounds: wanted at least 9${json(`odds ${options}`).mean_rounds.toFixed(2)} Exact`);

  await tab(page, "Sensitivity");
  const [top] = json(`sensitivity ${options}`).parameters.filter(({ kind }) => kind === "number");
  await shows(page, "sensitivity", top.parameter);
  await page.getByRole("button", { name: `Try ${top.parameter}=${top.values[0]}, which gives ${percent(top.wins[0])}` }).click();
  await shows(page, "script", percent(top.wins[0]));
});

test("the strategy's rules are the command's", async (t) => {
  const book = mkdtempSync(join(folder, "inn"));
  writeFileSync(join(book, "fighters.csv"), "Fighter,HP\nMonk,7\nBandit,8\n");
  writeFileSync(join(book, "moves.csv"), "Fighter,Move,Uses,Accuracy,Damage,Heal\nMonk,Jab,,70,1d3,\n,Tea,1,,,5\nBandit,Stab,,60,1d3,\n");
  const page = await open(t, book);
  await tab(page, "Strategy");
  const { rules, win } = json(`strategy monk --battle ${book}`);
  assert.ok(rules.length > 1);
  await shows(page, "strategy", `By these rules${percent(win)}`);
  assert.deepEqual(await page.locator(".rules strong").allTextContents(), rules.map((rule) => rule.move));
});

test("a save shows what changed, and a broken one keeps the last answer as old", async (t) => {
  const book = copyOf("ogre");
  const [page, before] = [await open(t, book), win(book)];
  await shows(page, "script", before);
  edit(join(book, "fighters.csv"), "Knight,28", "Knight,36");
  const after = win(book);
  await shows(page, "script", after);
  await shows(page, "changes", "Knight.hp 28 → 36");
  await shows(page, "changes", new RegExp(`Knight${before}.*${after}.*▲`));

  edit(join(book, "moves.csv"), "1d10+3", "1d10+bonsu");
  await page.locator("#errors", { hasText: /moves, cell J4.*bonsu/is }).waitFor();
  await page.locator("#script .old-mark").waitFor();
  assert.ok((await page.textContent("#script")).includes(after));

  edit(join(book, "moves.csv"), "bonsu", "bonus");
  await shows(page, "changes", "1d10+3 → 1d10+bonus");
  await shows(page, "script", win(book));
  assert.equal(await page.locator("#errors").count(), 0);
  await page.locator("#script .old-mark").waitFor({ state: "hidden" });
});

test("an error that only the solver meets also names its cell", async (t) => {
  const book = copyOf("ogre");
  const page = await open(t, book);
  await shows(page, "script", "33.6%");
  edit(join(book, "moves.csv"), "1d10+3", "10 / (hp - 5)");
  await page.locator("#script.old .trouble", { hasText: /moves, cell J4/i }).waitFor();
  assert.ok((await page.textContent("#script")).includes("33.6%"));
});

test("a book that is broken from the start is shown once it is mended", async (t) => {
  const book = copyOf("ogre");
  edit(join(book, "fighters.csv"), "Knight,28", "Knight,many");
  const page = await open(t, book);
  await page.locator("#errors", { hasText: /fighters, cell B2/i }).waitFor();
  edit(join(book, "fighters.csv"), "many", "28");
  await shows(page, "script", "33.6%");
});

test("a workbook is followed through Excel's and LibreOffice's ways of saving", async (t) => {
  const home = mkdtempSync(join(folder, "office"));
  const at = (name) => join(home, name);
  for (const hp of [28, 20, 40]) run(`init ${at(`${hp}.xlsx`)} --template ogre --set knight.hp=${hp}`);
  renameSync(at("28.xlsx"), at("fight.xlsx"));
  const page = await open(t, at("fight.xlsx"));
  await shows(page, "script", "33.6%");

  writeFileSync(at("~$fight.xlsx"), "lock");
  renameSync(at("20.xlsx"), at("A1B2C3D4"));
  renameSync(at("fight.xlsx"), at("5E6F7A8B.tmp"));
  renameSync(at("A1B2C3D4"), at("fight.xlsx"));
  rmSync(at("5E6F7A8B.tmp"));
  await shows(page, "changes", "Knight.hp 28 → 20");
  await shows(page, "script", win(at("fight.xlsx")));

  writeFileSync(at(".~lock.fight.xlsx#"), "lock");
  const bytes = readFileSync(at("40.xlsx"));
  writeFileSync(at("fight.xlsx"), bytes.subarray(0, 1000));
  await page.waitForSelector("#errors");
  writeFileSync(at("fight.xlsx"), bytes);
  await shows(page, "changes", "Knight.hp 20 → 40");
  await shows(page, "script", win(at("fight.xlsx")));
});

test("trials leave the files alone, copy as a command that a shell takes, and reset", async (t) => {
  const book = copyOf("ogre");
  const files = () => readdirSync(book).map((name) => [name, statSync(join(book, name)).mtimeMs]);
  const [untouched, page] = [files(), await open(t, book)];
  await page.getByRole("slider", { name: "Knight.hp slider" }).press("ArrowRight");
  await shows(page, "script", win(`${book} --set knight.hp=29`));
  await shows(page, "script", /from 33.6%.* in the book/);
  await page.locator("summary", { hasText: "Club" }).press("Enter");
  await box(page, "Ogre.Club.damage").press("End");
  await page.getByRole("slider", { name: "Ogre.Club.damage slider" }).press("ArrowLeft");
  await page.locator("#options", { hasText: "2d8) + 3" }).waitFor();

  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  const options = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(options, `project1 odds --battle ${book} --set Knight.hp=29 --set "Ogre.Club.damage=if(roll = 20, 4d8, 2d8) + 3"`);
  await shows(page, "script", percent(JSON.parse(execSync(`${options.replace("project1", command)} --format json`)).wins[0]));

  await tryValue(page, "Knight.hp", "-4");
  await page.locator("#script.old .trouble", { hasText: "Knight.hp" }).waitFor();
  await page.click("#reset");
  await shows(page, "script", "33.6%");
  assert.equal(await box(page, "Knight.hp").inputValue(), "28");
  assert.deepEqual(files(), untouched);
});

test("the cells of a grid that the fight looks up can be tried", async (t) => {
  const book = copyOf("rivals");
  const page = await open(t, book);
  await page.locator("summary", { hasText: "Electric" }).press("Enter");
  await tryValue(page, "types.Electric.Water", "1");
  await shows(page, "script", win(`${book} --set types.electric.water=1`));
  assert.equal(await page.locator("input[type=text][aria-label^='types.']").count(), 3);
  edit(join(book, "types.csv"), "Electric,2", "Electric,3");
  await shows(page, "script", win(book));
  await tab(page, "Sensitivity");
  await shows(page, "sensitivity", /types\.Water\.Electric.*Sparker\.Bolt\.damage… \/ 2 …: /);
});

test("a save replaces the trial of its own cell, and no other", async (t) => {
  const book = copyOf("ogre");
  const page = await open(t, book);
  await tryValue(page, "Knight.hp", "20");
  await tryValue(page, "Ogre.hp", "40");
  edit(join(book, "fighters.csv"), "Knight,28", "Knight,30");
  await shows(page, "script", win(`${book} --set ogre.hp=40`));
  assert.equal(await page.textContent("#options"), "--set Ogre.hp=40");
});

test("Balance this finds the command's value, which can then be tried", async (t) => {
  const page = await open(t, OGRE);
  await page.getByRole("button", { name: "Balance this: Ogre.hp" }).press("Enter");
  await retype(page.getByLabel("Chance to win"), "60");
  await retype(page.getByLabel("Values to try"), "35..50");
  await page.keyboard.press("Enter");
  const { above } = json(`balance --battle ${OGRE} --vary ogre.hp=35..50 --for knight --target 0.6`);
  await shows(page, "balance", `${above.value} gives ${percent(above.win)}`);
  await page.getByRole("button", { name: `Try ${above.value}` }).press("Enter");
  await shows(page, "script", percent(above.win));
});

test("a roster's heat map opens a cell's fight, and follows its attack files", async (t) => {
  const home = mkdtempSync(join(folder, "guild"));
  cpSync(join(GUILD, ".."), home, { recursive: true });
  const roster = join(home, "roster.toml");
  const page = await open(t, roster);
  await tab(page, "Roster");
  const { pairings } = json(`matrix --battle ${roster}`);
  await shows(page, "roster", "Exact");
  assert.equal(await page.locator(".heat button").count(), pairings.length);
  const { fighters: [a, b], wins } = pairings.at(-1);
  await page.getByRole("button", { name: `${a} beats ${b}: ${percent(wins[0])}` }).press("Enter");
  await page.getByRole("heading", { name: `${a} vs ${b}` }).waitFor();
  await shows(page, "script", percent(wins[0]));
  writeFileSync(join(home, `${a.toLowerCase()}.csv`), "Attack,Accuracy,Damage\nTap,100,30\n");
  await shows(page, "changes", `${a}.Tap added`);
  await page.goBack();
  await page.locator(".heat").waitFor();
});

/** A roster in which whoever acts first has the edge. */
function roster(rules = "") {
  const book = mkdtempSync(join(folder, "roster"));
  writeFileSync(join(book, "fighters.csv"), "Fighter,HP\nAda,5\nBo,6\nCy,9\n");
  writeFileSync(join(book, "moves.csv"), "Fighter,Move,Accuracy,Damage\nEveryone,Jab,70,1d4\n");
  writeFileSync(join(book, "rules.csv"), `Rule,Value\n${rules}`);
  return book;
}

test("a roster's headline and heat map follow the rule First, and show draws as draws", async (t) => {
  const book = roster("First,Bo\nRounds,3\n");
  const page = await open(t, book);
  assert.notEqual(win(`${book} --fighters ada,bo`), win(`${book} --fighters ada,bo --first ada`));
  await shows(page, "script", win(`${book} --fighters ada,bo`));
  await tab(page, "Roster");
  for (const [a, b] of [["Ada", "Bo"], ["Ada", "Cy"], ["Cy", "Bo"]]) {
    const { wins, draw } = json(`odds --battle ${book} --fighters ${a},${b}`);
    const cell = page.getByRole("button", { name: `${a} beats ${b}: ${percent(wins[0])}, and ${percent(draw)} drawn` });
    assert.equal(await cell.getAttribute("class"), wins[0] > wins[1] ? "ahead" : "behind");
  }
  await page.getByRole("button", { name: "Cy beats Bo" }).click();
  await shows(page, "script", win(`${book} --fighters cy,bo`));
});

test("before and after a save are the same fight", async (t) => {
  const book = roster();
  const [page, fighters] = [await open(t, book), join(book, "fighters.csv")];
  const save = (rows) => writeFileSync(fighters, `Fighter,HP\n${rows.join("\n")}\n`);
  const before = win(`${book} --fighters cy,ada`);
  await shows(page, "script", win(`${book} --fighters ada,bo`));

  save(["Cy,8", "Ada,5", "Bo,6"]);
  await shows(page, "changes", new RegExp(`Cy${before}.*${win(`${book} --fighters cy,ada`)}.*▼`));
  save(["Di,3", "Cy,8", "Ada,5", "Bo,6"]);
  await shows(page, "changes", "This fight has no odds from before the save.");

  // The match-up that was picked goes when the book comes down to one.
  await page.getByLabel("First side").selectOption("Bo");
  const picked = win(`${book} --fighters cy,bo`);
  save(["Cy,8", "Bo,6"]);
  await page.getByRole("heading", { name: "Cy vs Bo" }).waitFor();
  await shows(page, "changes", new RegExp(`Cy${picked}.*${picked}.*no change`));
  save(["Cy,8", "Ed,6"]);
  await shows(page, "changes", "Ed (was Bo)");
});

test("a row that two fighters share is marked as that in the sensitivity chart", async (t) => {
  const book = roster();
  edit(join(book, "moves.csv"), "Everyone", '"Ada, Bo, Cy"');
  const page = await open(t, book);
  await tab(page, "Sensitivity");
  await shows(page, "sensitivity", "Ada.Jab, shared with Bo");
});

test("with no battle it offers the samples, and says which figures are simulated", async (t) => {
  const page = await visit(t, (await start(t, "--max-work", "1e8")).address);
  await page.getByRole("link", { name: /^ogre/ }).press("Enter");
  await shows(page, "script", "33.6%");
  await page.getByRole("link", { name: "All samples" }).click();
  await page.getByRole("link", { name: /^melee/ }).click();
  for (const id of ["script", "script-length", "script-fates"]) await shows(page, id, "Simulated");
});

test("slow work shows progress, and the page answers meanwhile", async (t) => {
  const page = await visit(t, (await start(t, "--battle", OGRE, "--max-work", "1e15")).address);
  await page.getByRole("button", { name: "Balance this: Knight.ac" }).click();
  await retype(page.getByLabel("Values to try"), "1..90000");
  await page.keyboard.press("Enter");
  await page.locator("#balance .progress", { hasText: /\d+ (tried|of)/ }).waitFor();
  await page.keyboard.press("Escape");
  await tryValue(page, "Knight.hp", "20");
  await shows(page, "script", win(`${OGRE} --set knight.hp=20`));
});

test("the explorer reaches a knock-out, goes back, and has a link that keeps the trials", async (t) => {
  const { address } = await start(t, "--battle", OGRE);
  const page = await visit(t, address);
  await tryValue(page, "Ogre.hp", "31");
  await tab(page, "Explorer");
  const [position, ending] = [page.locator(".position"), page.getByText("The fight is over.")];
  const depth = () => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("at")?.split(".").length ?? 0;
  const step = async (act) => {
    const from = page.url();
    await act();
    await page.waitForURL((url) => url.href !== from);
    await page.locator('.from-here[aria-busy="false"]').waitFor();
  };
  await page.locator(".from-here", { hasText: win(`${OGRE} --set ogre.hp=31`) }).waitFor();
  await step(() => page.locator(".outcome").first().press("Enter"));
  await page.locator(".badge.best").first().waitFor();
  await step(() => page.getByRole("button", { name: "Play the best move" }).press("Enter"));
  while (!(await ending.isVisible())) await step(() => page.getByRole("button", { name: "Roll the dice" }).press("Enter"));
  const [end, link, hp] = [depth(), page.url(), await page.locator(".teams").textContent()];
  assert.equal(await position.locator(".out").count(), 1);

  await step(() => page.getByRole("button", { name: "← Back" }).press("Enter"));
  assert.equal(depth(), end - 1);
  assert.equal(await position.locator(".out").count(), 0);
  await page.goBack();
  await ending.waitFor();

  const other = await visit(t, link);
  await other.getByText("The fight is over.").waitFor();
  assert.equal(await other.locator(".teams").textContent(), hp);
  assert.match(hp, /\/31 HP/);
});

test("names and cells stay text", async (t) => {
  const book = mkdtempSync(join(folder, "nasty"));
  const cell = `"${NASTY.replaceAll('"', '""')}"`;
  const fighters = join(book, "fighters.csv");
  writeFileSync(fighters, `Fighter,HP\n${cell},3\n<img src=x>,3\nC,2\n`);
  writeFileSync(join(book, "moves.csv"), `Fighter,Move,Hits,Accuracy,Damage\nEveryone,${cell},2,50,1\n,<b>,,10,1\n`);
  writeFileSync(join(book, "checks.csv"), `Check,Fighters,Measure,Max\n${cell},"C,<img src=x>",rounds,99\n`);
  const page = await open(t, book);
  await shows(page, "script", NASTY);
  for (const name of ["Sensitivity", "Strategy", "Checks", "Roster"]) {
    await tab(page, name);
    await shows(page, name.toLowerCase(), NASTY);
  }
  await tab(page, "Explorer");
  await page.locator("#exploring", { hasText: NASTY }).waitFor();
  edit(fighters, ",3", ",4");
  await shows(page, "changes", `${NASTY}.hp`);
  edit(fighters, "C,2", "C,<img src=y>");
  await page.locator("#errors", { hasText: "<img src=y>" }).waitFor();
  assert.equal(await page.locator("body :is(script, img, b:empty)").count(), 0);
});

test("it works by keyboard, at phone width, in the dark", async (t) => {
  const { address } = await start(t, "--battle", GUILD, "--hp", "15,15,15,15,15");
  const page = await visit(t, address, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await shows(page, "script", "Exact");
  const colours = await page.evaluate(() => ["backgroundColor", "color"].map((key) => getComputedStyle(document.body)[key]));
  const [paper, ink] = colours.map((colour) => Number(/\d+/.exec(colour)));
  assert.ok(inFirefox || (paper < 64 && ink > 192), String(colours));

  const focused = () => page.evaluate(() => document.activeElement.id);
  for (let presses = 0; (await focused()) !== "tab-fight"; presses++) {
    assert.ok(presses < 20, "Tab does not reach the tabs");
    await page.keyboard.press("Tab");
  }
  for (const key of ["sensitivity", "strategy", "checks", "roster", "explorer", "fight"]) {
    await page.keyboard.press("ArrowRight");
    assert.equal(await focused(), `tab-${key}`);
    await page.locator(`#page-${key} :is(.answer > *, #exploring button)`).first().waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), `${key} is too wide`);
  }
  await page.locator(".groups summary").last().press("Enter");
  await page.getByRole("slider").last().focus();
  const { y } = await page.locator(".glance").boundingBox();
  assert.ok(y >= 0 && y < 700, "the odds are off the screen while sliding");
});
