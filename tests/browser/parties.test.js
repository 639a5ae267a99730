// The page and the studio on fights with cards, reserves and reactions.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BOOKS, json, open, run } from "./desk.js";
import { percent, shows, start, visit } from "./studio.js";

for (const name of ["deck", "doubles"]) {
  const book = join(BOOKS, name);

  test(`the page of ${name} has the command's odds, and a fight that ends`, async () => {
    run(`report --battle ${book} -o ${name}.html`);
    const { page, troubles } = await open(`${name}.html`);
    const { wins } = json(`odds --battle ${book}`);
    assert.deepEqual(await page.locator(".winner strong").allInnerTexts(), wins.map(percent));
    await page.locator(".story", { hasText: "typical" }).click();
    await page.click(".finish");
    assert.match(await page.innerText(".notice"), /^The fight is over\./);
    assert.deepEqual(troubles, []);
  });

  test(`the studio has the odds of ${name}, and rolls a fight to its end`, async (t) => {
    const page = await visit(t, (await start(t, "--battle", book)).address);
    await shows(page, "script", percent(json(`odds --battle ${book}`).wins[0]));
    await page.getByRole("tab", { name: "Explorer" }).click();
    const roll = page.getByRole("button", { name: "Roll the dice" });
    await roll.waitFor();
    while (!(await page.getByText("The fight is over.").isVisible())) {
      const from = page.url();
      await roll.press("Enter");
      await page.waitForURL((url) => url.href !== from);
      await page.locator('.from-here[aria-busy="false"]').waitFor();
    }
  });
}
