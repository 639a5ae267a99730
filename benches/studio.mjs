// Times the studio from a save of `ogre` to the new odds drawn in Chromium.
//
// Usage: cargo build --release; npm ci --prefix tests/browser; node benches/studio.mjs
//
// Prints a Markdown table, and fails if a median is over the target. PROJECT1 and CHROMIUM name
// other programs to use.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const SAVES = 15;
const TARGET_MS = 250;

const { chromium } = createRequire(new URL("../tests/browser/", import.meta.url))("playwright-core");
const command = process.env.PROJECT1 ?? fileURLToPath(new URL("../target/release/project1", import.meta.url));
const executablePath =
  process.env.CHROMIUM ?? process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);

/** @param {number[]} all */
const median = (all) => all.toSorted((a, b) => a - b)[all.length >> 1];

/** @param {string[]} words */
function timed(...words) {
  const began = performance.now();
  const output = execFileSync(command, words, { encoding: "utf8", stdio: "pipe" });
  return { output, ms: performance.now() - began };
}

/**
 * Runs in the page. Gives the time at which a frame with this chance by script has been drawn.
 * @param {string} chance
 * @returns {Promise<number>}
 */
function drawn(chance) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("#script:not(.old) .answer")?.textContent?.includes(chance)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
}

const folder = mkdtempSync(join(tmpdir(), "project1-"));
const browser = await chromium.launch({ executablePath });
const startUp = Math.min(...Array.from({ length: 9 }, () => timed("--version").ms));

/**
 * @param {string} job
 * @param {string} extension Of the book; none for a folder.
 * @param {string} tab Whose work each save interrupts, unless it has finished.
 */
async function measure(job, extension, tab) {
  const home = mkdtempSync(join(folder, "book"));
  const [first, ...versions] = Array.from({ length: SAVES + 1 }, (_, at) => {
    const path = join(home, `${at}${extension}`);
    timed("init", path, "--template", "ogre", "--set", `knight.hp=${21 + at}`);
    const runs = [1, 2, 3].map(() => timed("odds", "--battle", path, "--format", "json"));
    const chance = `${(100 * JSON.parse(runs[0].output).wins[0]).toFixed(1)}%`;
    return { path, chance, solve: Math.min(...runs.map((run) => run.ms)) - startUp };
  });
  const studio = spawn(command, ["studio", "--battle", first.path, "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  const [totals, extras, page] = [[], [], await browser.newPage()];
  try {
    const [address] = await once(createInterface(studio.stdout), "line");
    await page.goto(`${address}#tab=${tab}`);
    await page.locator("#script", { hasText: first.chance }).waitFor();
    for (const { path, chance, solve } of versions) {
      const shown = page.evaluate(drawn, chance);
      await sleep(300);
      const savedAt = Date.now();
      if (extension) renameSync(path, first.path);
      else writeFileSync(join(first.path, "fighters.csv"), readFileSync(join(path, "fighters.csv")));
      const total = (await Promise.race([shown, sleep(60_000, 0, { ref: false })])) - savedAt;
      assert.ok(total > 0, `the page never showed ${chance}`);
      totals.push(total);
      extras.push(total - solve);
    }
  } finally {
    studio.kill("SIGINT");
    await page.close();
  }
  const times = [median(totals), median(versions.map(({ solve }) => solve)), median(extras), Math.max(...extras)];
  const isMet = median(extras) <= TARGET_MS;
  console.log(`| ${job} | ${times.map((ms) => `${ms.toFixed(0)} ms`).join(" | ")} | ${isMet ? "met" : "MISSED"} |`);
  if (!isMet) process.exitCode = 1;
}

try {
  console.log(`| Median of ${SAVES} saves | Save to odds | The solve | Beyond it | At worst | ${TARGET_MS} ms |\n|---|---|---|---|---|---|`);
  await measure("CSV, written in place", "", "fight");
  await measure("Workbook, renamed into place", ".xlsx", "fight");
  await measure("The same, with Strategy open", ".xlsx", "strategy");
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
