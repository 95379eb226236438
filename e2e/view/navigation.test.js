import assert from "node:assert/strict";
import { test } from "node:test";
import { address, card, everyRule, focused, open, press, rules } from "./page.js";

/** Waits until the page has taken the closed sheet's entry out of the history. */
const settled = (page) => page.waitForFunction(() => history.state?.sheet === null);

test("Back closes a file, and Forward opens it again", async (t) => {
  const page = await open(t, "reviewed");
  const sheet = page.getByRole("dialog");
  await press(page, "docs/style.md:3");
  await press(sheet.locator(".chain"), "CLAUDE.md");
  await page.goBack();
  await sheet.waitFor({ state: "hidden" });
  assert.deepEqual([page.url(), await page.evaluate(() => history.state.sheet)], [address("reviewed"), null]);
  await page.goForward();
  await sheet.getByRole("heading", { name: "CLAUDE.md" }).waitFor();
  await page.keyboard.press("Escape");
  await settled(page);
  await page.goBack();
  assert.equal(page.url(), "about:blank", "a closed file leaves no step behind");
});

test("a reload keeps the filters, the plan and the open file", async (t) => {
  const page = await open(t, "reviewed");
  await press(page, /^Medium/);
  await page.getByLabel("Filter by text").fill("auth");
  await card(page, "good code").waitFor({ state: "hidden" });
  await page.getByLabel("Add to plan").check();
  await press(page, "CLAUDE.md:3");
  await page.reload();
  await press(page.getByRole("dialog"), "Close");
  assert.deepEqual([await rules(page), await page.getByLabel("Filter by text").inputValue()], [["stale-path"], "auth"]);
  assert.match(await page.locator("#plan").innerText(), /1 in the plan/);
});

test("Escape keeps the reader's place in a long list", async (t) => {
  const page = await open(t, "long");
  for (const filter of ["", "handler1"]) {
    await page.getByLabel("Filter by text").fill(filter);
    await press(page.locator("#list"), /^Show 50 more/);
    const id = await page.locator(".card").nth(70).getAttribute("data-id");
    const read = page.locator(`[data-id="${id}"]`);
    await read.evaluate((element) => element.scrollIntoView());
    await read.evaluate(() => scrollBy(0, 12));
    await read.getByRole("button").first().click();
    const before = (await read.boundingBox()).y;
    await page.keyboard.press("Escape");
    await settled(page);
    await page.keyboard.press("Escape");
    assert.equal(await page.getByLabel("Filter by text").inputValue(), "");
    assert.ok(Math.abs((await read.boundingBox()).y - before) < 2, `with the filter "${filter}"`);
  }
});

test("a See also link marks its line", async (t) => {
  const page = await open(t, "reviewed");
  await press(card(page, "Tabs and spaces"), "docs/style.md:4");
  const marked = page.locator(".row[aria-current]");
  assert.equal(await marked.innerText(), "Indent with tabs.");
  assert.equal(await marked.evaluate((row) => getComputedStyle(row).outlineStyle), "solid");
});

test("one key reaches Undo or the plan", async (t) => {
  const page = await open(t, "reviewed");
  await press(page, /^Dismiss$/);
  await press(page, /^Dismiss$/);
  await page.keyboard.press("u");
  assert.deepEqual(await rules(page), everyRule.slice(1));
  await page.keyboard.press("u");
  assert.deepEqual(await rules(page), everyRule);
  await page.getByLabel("Add to plan").first().check();
  await page.keyboard.press("p");
  assert.match(await focused(page), /^Copy fix plan/);
  await page.keyboard.type("/up");
  assert.equal(await page.getByLabel("Filter by text").inputValue(), "up");
});

test("a double click opens a file and leaves it open", async (t) => {
  const page = await open(t, "reviewed", { viewport: { width: 1900, height: 900 } });
  await page.getByRole("button", { name: "CLAUDE.md:4" }).dblclick();
  assert.ok(await page.getByRole("dialog").isVisible());
});

test("a reload keeps the focus, also behind an open file", async (t) => {
  const page = await open(t, "reviewed");
  await page.getByRole("button", { name: "docs/style.md:3" }).focus();
  await page.reload();
  assert.equal(await focused(page), "docs/style.md:3");
  await page.keyboard.press("Enter");
  await page.reload();
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "docs/style.md:3");
});

test("a place that is pasted from a terminal finds its findings", async (t) => {
  const page = await open(t, "reviewed");
  for (const [pasted, left] of [
    ["CLAUDE.md:4:", ["stale-command"]], ["CLAUDE.md:3: med:", ["stale-path"]], ["./CLAUDE.md", ["stale-command", "stale-path"]], ["./web/CLAUDE.md:3", ["claude-contradiction"]],
  ]) {
    await page.getByLabel("Filter by text").fill(pasted);
    assert.deepEqual(await rules(page), left, pasted);
  }
});
