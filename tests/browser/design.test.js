// Making up fights, measuring and tuning them, and taking the result to the command.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BOOKS, command, folder, json, open, run } from "./desk.js";
import { edit, percent, retype, shows, start, visit } from "./studio.js";

const studio = async (t, ...options) => visit(t, (await start(t, "--battle", ...options)).address);
const win = (options) => percent(json(`odds --battle ${options}`).wins[0]);

/** A small party, with a bestiary and a run that can be solved. */
function cave() {
  const [book, bestiary] = ["cave", "bestiary"].map((name) => mkdtempSync(join(folder, name)));
  const write = (home, sheets) => Object.entries(sheets).forEach(([name, text]) => writeFileSync(join(home, `${name}.csv`), text));
  write(bestiary, { fighters: "Fighter,HP,CR,Untranslated\nRat,3,0,\nBat,4,1,Echolocation", moves: "Fighter,Move,Accuracy,Damage\nEveryone,Bite,60,d3" });
  write(book, {
    fighters: "Fighter,Side,HP\nAda,Heroes,9",
    moves: "Fighter,Move,Uses,Accuracy,Damage\nAda,Jab,,70,d3\n,Blast,1,,4",
    rules: `Rule,Value\nInclude,${bestiary}`,
    encounters: "Encounter,Foes\nMouth,2 Rat\nDeep,Bat",
    measures: "Measure,Value\nLeft,Ada.hp",
    checks: "Check,Fighters,Measure,Min,Max\nA fair fight,\"Heroes,Bat\",wins,50%,70%",
    knobs: "Cell,Min,Max,Step\nBat.hp,2,30,2",
  });
  return { book, bestiary };
}

/** The odds that the copied command prints. */
async function copied(page, button) {
  await page.click(button);
  await page.locator(button, { hasText: "Copied" }).waitFor();
  const line = await page.evaluate(() => navigator.clipboard.readText());
  return JSON.parse(execSync(`${line.replaceAll("project1 ", `${command} `)} --format json`, { cwd: folder, stdio: "pipe" }));
}

test("the page and the studio show a run, its measures, its moves and what is not played", async (t) => {
  const { book } = cave();
  const { encounters: [, deep], moves, measures } = json(`odds --battle ${book} --encounters all --details`);
  run(`report --battle ${book} --encounters all -o cave.html`);
  const [{ page: report, troubles }, live] = [await open("cave.html"), await studio(t, book)];
  await shows(live, "script-run", "Deep");
  for (const [page, prefix] of [[report, "#"], [live, "#script-"]]) {
    const figures = [deep.reached, deep.won, deep.reached - deep.won].map(percent);
    assert.deepEqual(await page.locator(`${prefix}run tr:has-text("Deep") td`).allInnerTexts(), [...figures, deep.hp_lost.toFixed(1)]);
    assert.ok((await page.innerText(`${prefix}accounts tr:has-text("Jab")`)).includes(moves[0].damage.toFixed(1)));
    assert.equal(await page.locator(`${prefix}measures .column`).count(), measures[0].values.length);
    assert.match(await page.locator(".odds-bar").first().innerText(), /Heroes win\n.*Bat is played without: Echolocation/s);
  }
  assert.deepEqual(troubles, []);
});

test("the builder makes up a fight from an included bestiary, which is followed", async (t) => {
  const { book, bestiary } = cave();
  const page = await studio(t, book);
  await page.getByText("Make up a fight").click();
  await page.getByLabel("Deep").uncheck();
  await shows(page, "script", win(`${book} --encounters Mouth`));
  for (const search of ["ra", "cr 1"]) {
    await retype(page.getByLabel("Add a foe"), search);
    await page.keyboard.press("Enter");
  }
  await retype(page.getByLabel("How many Rat"), "2");
  await page.keyboard.press("Tab");
  const { wins, measures } = json(`odds --battle ${book} --fighters Heroes,2Rat+Bat`);
  await shows(page, "script", new RegExp(`${percent(wins[0])}.*Left${measures[0].mean.toPrecision(3)}`));
  assert.deepEqual((await copied(page, "#copy")).wins, wins);
  edit(join(bestiary, "fighters.csv"), "Rat,3", "Rat,1");
  await shows(page, "script", win(`${book} --fighters Heroes,2Rat+Bat`));
});

test("the options given at the start are shown and copied, and a typed cell moves its slider", async (t) => {
  const given = ["--fighters", "Heroes, 2 Rat", "--goal", "-Left", "--measure", "Long=round > 2", "--at", "ada.hp=7", "--set", "rat.hp=4"];
  const page = await studio(t, cave().book, ...given);
  await page.locator("#given", { hasText: '--fighters "Heroes, 2 Rat" --goal=-Left --measure "Long=round > 2" --at ada.hp=7 --set rat.hp=4' }).waitFor();
  await retype(page.getByLabel("Any other cell"), "ada.BLAST.uses=2");
  await page.keyboard.press("Enter");
  await shows(page, "best", /Goal.*in the book/);
  const slider = page.getByRole("slider", { name: "Ada.Blast.uses slider" });
  assert.deepEqual([await slider.inputValue(), await slider.getAttribute("min")], ["2", "0"]);
  for (const [id, button] of [["script", "#copy"], ["best", "#best .copy"]]) {
    const { wins } = await copied(page, button);
    assert.equal(await page.locator(`#${id} .winner .full`).first().textContent(), wins[0].toFixed(9));
  }
});

test("a pair from attack files copies as a command too, and a narrow window marks old odds", async (t) => {
  const { address } = await start(t, "--battle", join(BOOKS, "../guild"), "--hp", "15,16,17,18,19");
  const page = await visit(t, address, { viewport: { width: 400, height: 700 } });
  await shows(page, "script", percent((await copied(page, "#copy")).wins[0]));
  await retype(page.locator(".row [type=text]").first(), "-1");
  await page.keyboard.press("Enter");
  await page.locator("#numbers .old-mark").waitFor();
});

test("knobs are sliders, and Tune proposes the command's changes", async (t) => {
  const { book } = cave();
  const [page, { changes: [{ after }] }] = [await studio(t, book), json(`tune ${book}`)];
  const slider = page.locator("#knobs [type=range]");
  assert.deepEqual(await slider.evaluate(({ min, max, step }) => [min, max, step]), ["2", "30", "2"]);
  await page.getByRole("button", { name: "Tune" }).click();
  await shows(page, "tune", `Bat.hp 4 → ${after}`);
  await page.getByRole("button", { name: "Copy as --set" }).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `--set Bat.hp=${after}`);
  await page.getByRole("button", { name: "Try these" }).click();
  await page.locator("#tally:not(.old)", { hasText: "✓ 1" }).waitFor();
  assert.equal(await slider.inputValue(), `${after}`);
});

test("where best play is refused, smart play is offered, and is called a floor", async (t) => {
  const { address } = await start(t, "--battle", join(BOOKS, "melee"), "--max-work", "1e8");
  const page = await visit(t, `${address}#effort=1e8`);
  await page.getByRole("button", { name: "Play smart" }).click();
  await shows(page, "best", "is a floor");
  const { wins } = await copied(page, "#best .copy");
  assert.ok(Math.abs((await page.locator("#best .winner .short").first().textContent()).slice(1, -1) - 100 * wins[0]) <= 0.55);
});
