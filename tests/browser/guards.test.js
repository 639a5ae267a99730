// What the studio's server refuses, and how it starts and stops.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { BOOKS, browser, command, folder } from "./desk.js";
import { shows, start, visit } from "./studio.js";

const OGRE = join(BOOKS, "ogre");
const UPGRADE = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": "MDEyMzQ1Njc4OWFiY2RlZg==" };
const SCRIPTED = ["scripted", "scripted"];
const FIGHT = { book: "saved", fighters: null, trials: [] };
const ENDLESS = { kind: "balance", cell: "knight.ac", range: "1..90000", side: "knight", target: 0.5, play: SCRIPTED };

/** The status of a request whose path is sent just as it is written. */
function status(address, path, headers = {}, method = "GET", body = undefined) {
  return new Promise((resolve, reject) => {
    const asked = request({ host: address.hostname, port: address.port, path, headers, method, agent: false });
    asked.on("response", (response) => resolve(response.resume().statusCode));
    asked.on("upgrade", (response, socket) => socket.destroy() && resolve(response.statusCode));
    asked.on("error", reject).end(body);
  });
}

/** Opens a second socket from the studio's page, which keeps all that it hears in `heard`. */
async function socketPage(t, address) {
  const page = await visit(t, address);
  await page.evaluate(async (url) => {
    const socket = (window.socket = new WebSocket(url));
    window.heard = [];
    socket.onmessage = ({ data }) => window.heard.push(JSON.parse(data));
    socket.onclose = () => window.heard.push({ closed: true });
    await new Promise((opened) => (socket.onopen = opened));
  }, `ws://${address.host}${address.pathname}socket`);
  const send = (message) => page.evaluate((text) => window.socket.send(text), JSON.stringify(message));
  const hear = (key, id) =>
    page.evaluate(async ([key, id]) => {
      while (!window.heard.some((one) => key in one && one.id === id)) await new Promise((next) => setTimeout(next, 20));
    }, [key, id]);
  return { page, send, hear };
}

test("each run has its own token, and listens on loopback only", async (t) => {
  const [{ address }, other] = [await start(t), await start(t)];
  assert.match(address.href, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.equal(await status(address, other.address.pathname), 403);
  if (!existsSync("/proc/net/tcp")) return;
  const port = Number(address.port).toString(16).toUpperCase().padStart(4, "0");
  const listening = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${port} \\w+:0000 0A)`, "g"));
  assert.deepEqual(listening, ["0100007F"]);
});

test("every route needs the token, the Host and the Origin", async (t) => {
  const { address } = await start(t, "--battle", OGRE);
  const { pathname: home, port } = address;
  for (const [name, base, fine] of [["", {}, 200], ["main.js", {}, 200], ["socket", UPGRADE, 101]]) {
    const ask = (path, headers) => status(address, path + name, { ...base, ...headers });
    assert.equal(await ask(home), fine);
    assert.equal(await ask(home, { origin: address.origin }), fine);
    assert.equal(await ask(home, { host: `localhost:${port}`, origin: `http://localhost:${port}` }), fine);
    for (const path of ["/", `${home.slice(0, -2)}/`, `${home.slice(0, -1)}0/`, `/x${home}`]) assert.equal(await ask(path), 403, path);
    for (const host of [`rebound.test:${port}`, "127.0.0.1", `127.0.0.1:${port}.test`]) assert.equal(await ask(home, { host }), 403, host);
    for (const origin of ["null", "http://other.test", "http://127.0.0.1:1", `https://${address.host}`]) {
      assert.equal(await ask(home, { origin }), 403, origin);
    }
  }
});

test("another site that knows the address can neither connect nor frame the page", async (t) => {
  const { address } = await start(t, "--battle", OGRE);
  const site = createServer((_, response) => response.setHeader("content-type", "text/html").end(`<iframe src="${address}"></iframe>`));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage();
  t.after(() => page.close().then(() => site.close()));
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const connect = (url) =>
    new Promise((resolve) => Object.assign(new WebSocket(url), { onopen: () => resolve("open"), onerror: () => resolve("refused") }));
  assert.equal(await page.evaluate(connect, `ws://${address.host}${address.pathname}socket`), "refused");
  assert.notEqual(page.frames()[1].url(), address.href);
});

test("it serves no file from the disk, and takes none", async (t) => {
  writeFileSync(join(folder, "private.txt"), "private");
  const { address } = await start(t, "--battle", OGRE);
  const paths = ["private.txt", "../private.txt", "..%2fprivate.txt", "fighters.csv", join(folder, "private.txt"), encodeURIComponent(join(OGRE, "fighters.csv"))];
  for (const path of paths) assert.equal(await status(address, address.pathname + path), 404, path);
  assert.equal(await status(address, `${address.pathname}main.js`, {}, "PUT", "x"), 405);
  const { send, hear } = await socketPage(t, address);
  await send({ lane: "a", id: 1, job: { fight: { ...FIGHT, book: { sample: OGRE } }, question: { kind: "outline" } } });
  await hear("problems", 1);
  await send({ lane: "a", id: 2, job: { fight: FIGHT, question: { kind: "strategy", side: "knight", output: "made" } } });
  await hear("closed");
});

test("a request's size is limited", async (t) => {
  const { address } = await start(t, "--battle", OGRE);
  const long = "x".repeat(66_000);
  assert.equal(await status(address, address.pathname, {}, "POST", long), 413);
  assert.equal(await status(address, address.pathname, { padding: long }), 431);
  const { page, send, hear } = await socketPage(t, address);
  await send({ lane: long, id: 1 });
  await hear("closed");
  await shows(page, "script", "33.6%");
});

test("a newer job cancels the older one in its lane, and no other", async (t) => {
  const { address } = await start(t, "--battle", OGRE, "--max-work", "1e15");
  const { page, send, hear } = await socketPage(t, address);
  await send({ lane: "a", id: 1, job: { fight: FIGHT, question: ENDLESS } });
  await hear("progress", 1);
  await send({ lane: "b", id: 2, job: { fight: FIGHT, question: { kind: "outline" } } });
  await hear("answer", 2);
  assert.equal(await page.evaluate(() => window.heard.some((one) => one.cancelled)), false);
  await send({ lane: "a", id: 3, job: { fight: FIGHT, question: { kind: "odds", play: SCRIPTED } } });
  await hear("cancelled", 1);
  await hear("answer", 3);
});

test("Ctrl-C stops it in mid-solve with code 0, and the page says so", async (t) => {
  const { address, child, exit } = await start(t, "--battle", OGRE, "--max-work", "1e15");
  const { page, send, hear } = await socketPage(t, address);
  await send({ lane: "a", id: 1, job: { fight: FIGHT, question: ENDLESS } });
  await hear("progress", 1);
  child.kill("SIGINT");
  assert.deepEqual(await exit, [0, null]);
  await page.getByText("The studio has stopped").waitFor();
});

test("a busy port, a missing book and options for no book are errors", async (t) => {
  const { address } = await start(t);
  const cases = [[["--port", address.port], /port \d+.*--port/], [["--battle", "missing.xlsx"], /missing\.xlsx/], [["--set", "a.hp=1"], /--battle/]];
  for (const [options, words] of cases) {
    const ran = spawnSync(command, ["studio", "--no-open", ...options], { cwd: folder, encoding: "utf8", timeout: 60_000 });
    assert.deepEqual([ran.status, ran.stdout], [2, ""]);
    assert.match(ran.stderr, words);
  }
});

test("it opens the address that it prints", { skip: process.platform !== "linux" }, () => {
  const tools = mkdtempSync(join(folder, "tools"));
  writeFileSync(join(tools, "xdg-open"), `#!/bin/sh\necho "$1" > ${tools}/opened\nkill -INT $PPID\n`);
  chmodSync(join(tools, "xdg-open"), 0o755);
  const ran = spawnSync(command, ["studio"], { env: { PATH: tools }, encoding: "utf8", timeout: 60_000 });
  assert.equal(readFileSync(join(tools, "opened"), "utf8"), ran.stdout);
});
