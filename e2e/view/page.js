// What the tests in Chromium share. view_test.go writes the pages.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const browser = await launch();
after(() => browser.close());

export const address = (name) => pathToFileURL(join(process.env.PAGES, `${name}.html`)).href;

/** Opens a page from disk. The test fails if the page logs an error, throws, or asks for anything else. */
export async function open(t, name, options = {}, prepare = undefined) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], offline: true, ...options });
  const page = await context.newPage();
  const url = address(name);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (said) => said.type() === "error" && faults.push(said.text()));
  page.on("request", (request) => !request.url().startsWith(pathToFileURL(process.env.PAGES).href) && faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  // On a busy machine a toast would go before the test has seen it.
  await page.addInitScript(() => {
    const later = setTimeout;
    window.setTimeout = (call, delay) => (delay >= 3000 ? 0 : later(call, delay));
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

export const press = (within, name) => within.getByRole("button", { name }).first().click();
export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const card = (page, text) => page.locator(".card", { hasText: text });
export const rules = (page) => page.locator(".card .rule").allTextContents();
export const tiles = async (page) => (await page.locator(".tile strong").allTextContents()).join(" ");
export const score = (page) => page.locator(".ring strong").textContent();
export const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
export const steps = (prompt) => prompt.match(/^\d+\. .*/gm);

export async function copied(page, within, name) {
  await page.evaluate(() => document.getElementById("toast").replaceChildren());
  await press(within, name);
  await page.getByText(/^Copied /).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export const everyRule = ["stale-command", "stale-path", "memory-cut", "claude-contradiction", "vague-rule"];

/** Runs a command line as a shell would, in the fixture's repository. */
export const shell = (line, cwd = process.env.REPO) => spawnSync("bash", ["-c", line], { cwd, encoding: "utf8", env: { ...process.env, PATH: `${process.env.PAGES}:${process.env.PATH}` } });

/** Has the program write a page, and returns its name. */
export function make(name, flags, cwd = process.env.REPO) {
  const { status, stderr } = shell(`claudevet ${flags} --format html --output "$PAGES/${name}.html"`, cwd);
  assert.ok(status < 2, stderr);
  return name;
}
