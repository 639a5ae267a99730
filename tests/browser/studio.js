// What the studio's tests share: a running studio, a copy of a book, and a page that reports trouble.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { BOOKS, browser, command, folder, inFirefox } from "./desk.js";

/** Long enough for an unoptimised build on a busy machine. */
const PATIENCE_MS = 180_000;

/**
 * Starts a studio that stops with the test.
 * @param {import("node:test").TestContext} test
 * @param {string[]} options
 */
export async function start(test, ...options) {
  const child = spawn(command, ["studio", "--no-open", ...options], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(child, "exit");
  test.after(() => child.kill());
  const failed = exit.then(([code]) => [`the studio ended with ${code}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return { child, exit, address: new URL(address) };
}

/**
 * Opens a page. The test fails on a console error, a dialog, or a request for anything else.
 * @param {import("node:test").TestContext} test
 * @param {URL | string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(test, address, options = {}) {
  const permissions = inFirefox ? [] : ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ permissions, ...options });
  const troubles = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("dialog", (dialog) => troubles.push("dialog") && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(new URL(".", address).href) || troubles.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(String(address));
  return page;
}

/**
 * Replaces a box's text key by key. Firefox sees no change in one that is only filled.
 * @param {import("playwright-core").Locator} box
 * @param {string} text
 */
export async function retype(box, text) {
  await box.selectText();
  await box.press("Backspace");
  await box.pressSequentially(text);
}

/**
 * A scratch copy of a sample.
 * @param {string} name
 */
export function copyOf(name) {
  const book = mkdtempSync(join(folder, name));
  cpSync(join(BOOKS, name), book, { recursive: true });
  return book;
}

/**
 * @param {string} file
 * @param {string} from
 * @param {string} to
 */
export function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  assert.ok(text.includes(from), `${file} has no ${from}`);
  writeFileSync(file, text.replace(from, to));
}

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * Waits for a panel to have a fresh answer with some text in it.
 * @param {import("playwright-core").Page} page
 * @param {string} id
 * @param {string | RegExp} hasText
 */
export const shows = (page, id, hasText) =>
  page.locator(`#${id}:not(.old) > :is(.answer, .preface)`, { hasText }).first().waitFor();
