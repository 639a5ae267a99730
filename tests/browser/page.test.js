// The report page in Chromium, checked against the command's own output.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOKS, NASTY, inFirefox, json, open, run } from "./desk.js";

run("report -o battle.html");
run(`report --battle ${BOOKS}../siege/battle.toml -o siege.html`);
run(`report --battle ${BOOKS}ogre -o ogre.html`);
run("report --battle nasty.toml -o nasty.html");

const PHONE = { viewport: { width: 340, height: 600 } };
const outcomes = (page) => page.locator(".outcome:visible");
const texts = (page, selector) => page.locator(selector).allInnerTexts();
const status = async (page) => (await page.locator(".status > *").allTextContents()).join(", ");
const level = async (page) => Number((await status(page)).match(/evel (\d+)$/)[1]);
const story = (page, title) => page.locator(".story", { hasText: title }).click();
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;

/** Checks the full figures of both sides' chances. */
async function assertWins(page, selector, wins, within = 2e-6) {
  const found = await page.locator(`${selector} :is(.a, .b) .full`).allTextContents();
  assert.equal(found.length, 2);
  found.forEach((chance, side) => assert.ok(Math.abs(chance - wins[side]) < within, `${found} for ${wins}`));
}

test("the headline figures are the command's, as percentages with the full figure at hand", async () => {
  const { page, troubles } = await open("battle.html");
  const { wins } = json("odds");
  assert.deepEqual(await texts(page, ".winner strong"), wins.map(percent));
  assert.equal(await page.locator(".winner .figure").first().getAttribute("title"), wins[0].toFixed(9));
  assert.doesNotMatch(await page.innerText("main"), /\b0\.\d{3,}(?![\d%])|\de-\d+%|refill always/);
  await page.click("text=Full figures");
  assert.deepEqual(await texts(page, ".winner strong"), wins.map((chance) => chance.toFixed(9)));
  assert.equal(await page.locator("#wins li").count(), 15 + 12);
  const nodes = Number(json("count 12").levels[12].nodes).toLocaleString("en");
  assert.ok((await page.textContent("#growth")).includes(nodes));
  assert.match(await page.textContent("#rules"), /PP \(power points\).*such as Skip, can be picked like any other/s);
  assert.deepEqual(troubles, []);
});

test("clicking down shows the tree's states and the odds from each, until the page says that it stops", async () => {
  const { page, troubles } = await open("battle.html");
  const graph = json("tree 6 --merged");
  // From level 3 on, a state's odds are those of a battle that starts there with Skip unlocked.
  let [node, chance] = [graph.nodes[0], 1];
  for (const pick of [2, 1, 3, 3, 4, 2]) {
    const edges = graph.edges.filter((edge) => edge.from === node.id);
    const attacks = (await texts(page, ".move h4")).map((label) => label.replace(/ \(.*/, ""));
    assert.deepEqual(attacks, [...new Set(edges.map((edge) => edge.attack))]);
    await outcomes(page).nth(pick).click();
    [node, chance] = [graph.nodes[edges[pick].to], chance * edges[pick].probability];

    assert.equal(await status(page), `${node.turn}'s turn, Level ${node.level}`);
    assert.deepEqual(await texts(page, ".position .hp b"), node.hp.map(String));
    assert.deepEqual(await texts(page, ".stat"), node.pp.map((pp) => `${pp} PP`));
    const [top, bottom] = (await page.textContent(".path-chance .full")).split(/\/| = /);
    assert.ok(Math.abs(top / bottom / chance - 1) < 1e-12);
    if (node.level >= 3) {
      const { wins } = json(`odds --data unlocked --hp ${node.hp} --pp ${node.pp} --first ${node.turn}`);
      await assertWins(page, ".shares", wins);
    }
  }
  assert.equal(await outcomes(page).count(), 0);
  assert.match(await page.innerText(".notice"), /^The page stops here\. .* as far as level 6/);
  await page.click(".restart");
  assert.deepEqual(await texts(page, ".shares b"), await texts(page, ".winner strong"));
  assert.deepEqual(troubles, []);
});

test("a typical fight and a win for each side go on to the knock-out", async () => {
  for (const [file, sides] of [["battle.html", ["Pikachu", "Blastoise"]], ["ogre.html", ["Knight", "Ogre"]]]) {
    const { page, troubles } = await open(file);
    for (const [title, winner] of [["typical", 1], [`win for ${sides[0]}`, 0], [`win for ${sides[1]}`, 1]]) {
      await story(page, title);
      await page.click(".finish");
      assert.equal(await page.innerText(".notice"), `The fight is over. ${sides[winner]} wins.`);
      assert.equal((await texts(page, ".position .hp b"))[1 - winner], "0");
      assert.equal((await texts(page, ".shares b"))[winner], "100%");
      await page.click(".back");
      assert.match(await page.textContent(".outcome.ahead"), /Knock-out/);
    }
    assert.deepEqual(troubles, []);
  }
});

test("a draw is explained by its cause, with the position that it sticks in", async () => {
  const { page } = await open("siege.html");
  const { draw } = json(`odds --battle ${BOOKS}../siege/battle.toml`);
  const told = await page.innerText(".draw");
  assert.ok(told.startsWith(`Never ends: ${percent(draw)} Both sides run too low on PP`), told);
  assert.match(told, /Catapult has \d+ HP, 0 PP\. It cannot use Boulder \(needs 1 PP\)/);
  await story(page, "never ends");
  await page.click(".finish");
  assert.match(await page.innerText(".notice"), /^Neither side can win from here/);
  assert.deepEqual(await texts(page, ".position .hp b"), [...told.matchAll(/has (\d+) HP/g)].map((it) => it[1]));

  run(`report --battle ${BOOKS}skirmish -o skirmish.html`);
  const timed = await open("skirmish.html");
  assert.match(await timed.page.innerText(".draw"), /^Time is up: 79\.2% Both sides still stand/);
});

test("outcomes are grouped by move, with crits marked and no inner scroll", async () => {
  const { page } = await open("ogre.html");
  await outcomes(page).filter({ hasText: "Knight, Ogre" }).click();
  assert.deepEqual(await texts(page, ".move h4"), ["Longsword on Ogre", "Surge on Ogre", "Second Wind", "Potion"]);
  const crits = await page.locator(".move").nth(1).locator(".outcome.crit .full").allTextContents();
  const sum = crits.map((fraction) => fraction.split("/")).reduce((all, [top, bottom]) => all + top / bottom, 0);
  assert.ok(Math.abs(sum - 1 / 20) < 1e-12, `${crits}`);
  const scrolls = (all) => all.filter((one) => /auto|scroll/.test(getComputedStyle(one).overflowY)).length;
  assert.equal(await page.locator(".explorer *").evaluateAll(scrolls), 0);
});

test("the keyboard alone steps down and back, and never loses the focus", async () => {
  const { page } = await open("battle.html");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  for (let tabs = 0; tabs < 20 && (await page.locator(".outcome:focus").count()) === 0; tabs++) await press("Tab");
  await press("ArrowLeft");
  assert.equal(await page.locator(".outcome:focus").count(), 1);
  await press("ArrowDown", "Enter", ...Array(9).fill("ArrowDown"), "ArrowRight");
  assert.deepEqual(await texts(page, ".trail li"), ["Pikachu used Skull Bash: 50 damage", "Blastoise used Bite: 60 damage"]);
  await press("ArrowLeft");
  assert.match(await page.textContent(".move:has(:focus)"), /^Bite/);

  while ((await outcomes(page).count()) > 0) await press("Enter");
  const deepest = await level(page);
  await press("Enter", "Enter");
  assert.equal(await level(page), deepest);
  await press("ArrowLeft");
  assert.equal(await level(page), deepest - 1);
  assert.equal(await page.locator(".outcome:focus").count(), 1);
});

test("each of two quick clicks is a step, and so is a roll of the dice", async () => {
  const { page } = await open("battle.html");
  await outcomes(page).first().dblclick({ delay: 30, position: { x: 9, y: 9 } });
  assert.equal(await level(page), 2);
  await page.click(".roll");
  assert.equal(await level(page), 3);
});

test("a path has a link, and the browser's Back follows it", async () => {
  const { page, troubles } = await open("battle.html");
  for (const pick of [2, 1, 3]) await outcomes(page).nth(pick).click();
  const [link, told] = [page.url(), await texts(page, ".trail li")];
  assert.ok(link.endsWith("#at=2.1.3"));
  await page.goBack();
  await page.waitForSelector(".status:has-text('Level 2')");

  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual(await texts(page, ".trail li"), told);
  await page.goto(link.replace("1.3", "1.<b>"));
  await page.waitForSelector(".notice:has-text('not in this fight')");
  assert.equal(await level(page), 2);
  assert.deepEqual(troubles, []);
});

test("names stay text, and a knock-out ends the path", async () => {
  const { page, troubles } = await open("nasty.html");
  assert.equal(await page.title(), `${NASTY} vs B`);
  assert.equal(await page.textContent("h1"), `${NASTY} vs B`);
  await outcomes(page).first().click();
  assert.equal(await page.textContent(".trail"), `${NASTY} used ${NASTY}: 1 damage Knock-out`);
  assert.equal(await status(page), `${NASTY} wins, Level 1`);
  assert.deepEqual(troubles, []);
});

/** The words that are on more than one line. */
function brokenWords() {
  const [walker, broken] = [document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/[A-Za-z]{2,}/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}

test("it fits a phone with no word broken, in light and in dark", async () => {
  const backgrounds = new Set();
  for (const [file, colorScheme] of [["battle.html", "light"], ["ogre.html", "dark"], ["nasty.html", "dark"]]) {
    const { page } = await open(file, { colorScheme, ...PHONE });
    await story(page, "typical");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), file);
    // Firefox takes the nasty name for one word, which is wider than its column.
    if (!inFirefox || file !== "nasty.html") assert.deepEqual(await page.evaluate(brokenWords), [], file);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, inFirefox ? 1 : 2);
});

test("on a phone the HP stays in view while stepping, and never covers the focus", async () => {
  const { page } = await open("ogre.html", PHONE);
  await outcomes(page).filter({ hasText: "Knight, Ogre" }).click();
  for (const key of ["ArrowDown", "Enter", "ArrowDown", "ArrowLeft"]) {
    await page.keyboard.press(key);
    const [hp, focus] = await Promise.all([".position", ":focus"].map((it) => page.locator(it).boundingBox()));
    assert.ok(hp.y >= 0 && hp.y + hp.height <= focus.y && focus.y < 600, JSON.stringify({ key, hp, focus }));
  }
});

test("a book's page follows a team fight from its initiative", async () => {
  const book = `--battle ${BOOKS}party --hp 9,9,14`;
  run(`report ${book} --depth 1 -o party.html`);
  const { page, troubles } = await open("party.html");
  const whole = json(`odds ${book}`);
  await assertWins(page, ".headline", whole.wins, 1e-9);
  assert.deepEqual(await texts(page, ".fates td .short"), whole.fates.map(({ falls }) => percent(falls)));
  assert.equal(await status(page), "Before the fight, ");
  assert.equal(await outcomes(page).count(), 6);
  await outcomes(page).filter({ hasText: "Knight, Cleric, Owlbear" }).click();
  await page.locator(".move", { hasText: "Longsword on Owlbear" }).locator(".outcome", { hasText: "−7 HP" }).first().click();
  assert.equal(await status(page), "Cleric's turn, Round 1, level 1");
  assert.ok((await texts(page, ".stat")).includes("2 uses of Cure"));
  await assertWins(page, ".shares", json(`odds ${book} --at owlbear.hp=7 --at order=knight,cleric,owlbear --at turn=cleric`).wins);
  assert.deepEqual(troubles, []);
});

test("with --play the page follows best play, and marks its moves", async () => {
  for (const battle of ["--hp 100,130", `--battle ${BOOKS}ogre --hp 14,20 --first Knight`]) {
    run(`report ${battle} --play optimal,random -o best.html`);
    const { page, troubles } = await open("best.html");
    const { wins } = json(`odds ${battle} --play optimal,random`);
    await assertWins(page, ".headline", wins, 1e-8);
    await assertWins(page, ".shares", wins);
    const best = json(`advise ${battle}`).moves[0].attack;
    assert.ok((await page.textContent(".move:has(.badge.best) h4")).startsWith(best));
    await page.click(".play-best");
    assert.ok((await page.textContent(".trail")).includes(`used ${best}`));
    assert.deepEqual(troubles, []);
  }
});

test("under best play a book's odds from here are the command's", async () => {
  const battle = `--battle ${BOOKS}party --hp 12,10,25 --play optimal,scripted`;
  run(`report ${battle} -o party-best.html`);
  const { page, troubles } = await open("party-best.html");
  await assertWins(page, ".shares", json(`odds ${battle}`).wins);
  await outcomes(page).filter({ hasText: "Knight, Cleric, Owlbear" }).click();
  await page.locator(".outcome", { hasText: "−7 HP" }).first().click();
  const position = "--at owlbear.hp=18 --at order=knight,cleric,owlbear --at turn=cleric";
  await assertWins(page, ".shares", json(`odds ${battle} ${position}`).wins);
  assert.deepEqual(troubles, []);
});

test("a simulated book's page says so, and still reaches the end of a fight", async () => {
  run(`report --battle ${BOOKS}melee --max-work 3e7 -o melee.html`);
  const { page, troubles } = await open("melee.html", PHONE);
  assert.match(await page.innerText("#odds .badge"), /^Simulated, [\d,]+ fights$/);
  assert.match(await page.innerText(".winner strong"), /^≈/);
  await story(page, "typical");
  await page.click(".finish");
  assert.match(await page.innerText(".notice"), /^The fight is over/);
  assert.ok((await page.locator(".position").boundingBox()).height < 330);
  assert.deepEqual(troubles, []);
});

test("a book's names and cells stay text", async () => {
  run("report --battle nasty -o nasty-book.html");
  const { page, troubles } = await open("nasty-book.html");
  assert.ok((await page.textContent("#fighters")).includes(`Note ${NASTY}`));
  await outcomes(page).first().click();
  assert.ok((await page.textContent(".trail")).startsWith(`${NASTY} used ${NASTY}`));
  assert.deepEqual(troubles, []);
});
