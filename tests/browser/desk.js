// What the tests share: a scratch folder, the command, and a browser.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const command =
  process.env.PROJECT1 ?? fileURLToPath(new URL("../../target/debug/project1", import.meta.url));
const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

const folder = mkdtempSync(join(tmpdir(), "project1-"));
// FIREFOX is the path of an ordinary Firefox, in which the tests then run instead. It cannot be told
// to prefer dark colours.
export const inFirefox = process.env.FIREFOX !== undefined;
const firefoxUserPrefs = { "dom.events.testing.asyncClipboard": true };
const browser = await (inFirefox
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX, firefoxUserPrefs })
  : chromium.launch({ executablePath }));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const run = (line) =>
  execFileSync(command, line.split(" "), { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
export const json = (line) => JSON.parse(run(`${line} --format json`));

/** Everything that could end a string, an element or a comment. */
export const NASTY = `</script><script>alert("q")</script> <!-- 'q' &amp; \\N --> 皮卡丘`;
const cell = `"${NASTY.replaceAll('"', '""')}"`;
writeFileSync(join(folder, "nasty.csv"), `Attack,Accuracy,Damage\n${cell},50,1\n`);
const fighter = (name) =>
  `[[fighter]]\nname = ${JSON.stringify(name)}\nhp = 1\nattacks = "nasty.csv"\n`;
writeFileSync(join(folder, "nasty.toml"), fighter(NASTY) + fighter("B"));

mkdirSync(join(folder, "nasty"));
const sheet = (name, text) => writeFileSync(join(folder, "nasty", `${name}.csv`), text);
sheet("fighters", `Fighter,HP,Note\n${cell},1,\nB,1,${cell}\n`);
sheet("moves", `Fighter,Move,Hits,Damage\nEveryone,${cell},2,1\n`);

export const BOOKS = fileURLToPath(new URL("../../data/books/", import.meta.url));

// The built-in fighters with Skip usable from the start.
mkdirSync(join(folder, "unlocked"));
for (const file of ["pikachu.txt", "blastoise.txt"]) {
  const attacks = readFileSync(new URL(`../../data/${file}`, import.meta.url), "utf8");
  writeFileSync(join(folder, "unlocked", file), attacks.replace(/,3$/m, ",0"));
}

/** Opens a file. `troubles` gathers console errors, dialogs and requests for anything else. */
export async function open(file, options = {}) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(join(folder, file)).href;
  const troubles = [];
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("dialog", (dialog) => troubles.push("dialog") && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && troubles.push(request.url()));
  await page.goto(url);
  return { page, troubles };
}
export { browser, command, folder };
