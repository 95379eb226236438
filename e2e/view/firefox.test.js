// Run by view_test.go. Firefox has rules of its own for the storage and the clipboard of a page that is opened from disk.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { findProgram } from "./browser.js";

// The browser's own requests, such as for updates, end here.
const deadEnd = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1").unref();
await once(deadEnd, "listening");

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
  timeout: 120000,
  extraPrefsFirefox: {
    "network.proxy.type": 1, "network.proxy.socks": "127.0.0.1", "network.proxy.socks_port": deadEnd.address().port,
    "network.proxy.socks5_remote_dns": true, "network.proxy.failover_direct": false,
  },
});
after(() => browser.close());

/** Opens a page from disk. The test fails if the page throws. */
async function open(t, name, prepare = undefined) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport({ width: 1280, height: 1200 });
  await page.goto(pathToFileURL(join(process.env.PAGES, `${name}.html`)).href);
  await page.evaluate(() => {
    const later = setTimeout;
    window.setTimeout = (call, delay) => (delay >= 3000 ? 0 : later(call, delay));
  });
  if (prepare) await page.evaluate(prepare);
  return page;
}

const press = (page, name) => page.locator(`::-p-xpath(//button[starts-with(normalize-space(), "${name}") and not(@role)])`).click();
const shown = (page, text) => page.waitForFunction((wanted) => document.body.innerText.includes(wanted), {}, text);
const cards = (page) => page.$$eval(".card", (all) => all.length);

test("a dismissal, the filters and the plan last across a reload", async (t) => {
  const page = await open(t, "origin-one");
  await press(page, "Dismiss");
  await shown(page, "Dismissed in this browser.");
  await press(page, "Medium");
  await page.click(".card input");
  await page.reload();
  await shown(page, "3 of 4 findings");
  await shown(page, "1 in the plan");
  await page.click("#tab-dismissed");
  await press(page, "Restore");
  await page.click("#tab-findings");
  await page.keyboard.press("Escape");
  await page.reload();
  assert.equal(await cards(page), 5);
});

test("Back closes a file", async (t) => {
  const page = await open(t, "reviewed");
  await press(page, "docs/style.md:3");
  await page.waitForSelector("dialog[open]");
  await page.evaluate(() => history.back());
  await page.waitForSelector("dialog[open]", { hidden: true });
  assert.equal(await cards(page), 5);
});

test("a copied prompt can be pasted", async (t) => {
  const page = await open(t, "reviewed");
  await press(page, "Copy all prompts");
  await shown(page, "Copied a fix plan");
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await page.waitForFunction(() => document.querySelector("textarea").value);
  assert.equal((await page.$eval("textarea", (field) => field.value)).match(/^\d+\. /gm).length, 5);
});

test("works where the browser refuses storage and the clipboard", async (t) => {
  const page = await open(t, "reviewed", () => {
    Storage.prototype.setItem = () => { throw new Error("refused"); };
    navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
  });
  await press(page, "Dismiss");
  await shown(page, "Dismissed until you reload");
  await press(page, "Copy all prompts");
  await page.waitForSelector("dialog[open]");
  assert.equal((await page.evaluate(() => getSelection().toString())).match(/^\d+\. /gm).length, 4);
});
