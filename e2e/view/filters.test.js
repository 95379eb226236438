import assert from "node:assert/strict";
import { test } from "node:test";
import { card, everyRule, open, press, rules, score, tab } from "./page.js";

const files = (page) => page.locator(".file .path:first-child:not(.hit *)").allTextContents();

test("a map cell shows the findings that it counts, and no others", async (t) => {
  const page = await open(t, "reviewed");
  // Claude's card on web/CLAUDE.md cites this file.
  await press(page, /^docs\/style\.md: 1 finding/);
  assert.deepEqual(await rules(page), ["vague-rule"]);
  await press(page, /^Low/);
  await press(page, /^CLAUDE\.md: 2 findings/);
  assert.deepEqual(await rules(page), ["stale-command", "stale-path"], "a severity does not hide them");
  await press(page, /SKILL\.md: clean/);
  await page.getByText("No findings in this file").waitFor();
});

test("a map cell has a tooltip, and one in another folder clears the folder filter", async (t) => {
  const page = await open(t, "reviewed");
  assert.deepEqual((await page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.title))).slice(0, 3),
    ["CLAUDE.md: 2 findings, worst high", "docs/style.md: 1 finding, worst low", "web/CLAUDE.md: clean; 1 advisory finding from Claude"]);
  const pressedFolders = () => page.locator('.folder[aria-pressed="true"]').count();
  await press(page, /^web 100/);
  await press(page, /^web\/CLAUDE\.md: /);
  assert.equal(await pressedFolders(), 1);
  await press(page, /^CLAUDE\.md: /);
  assert.deepEqual([await pressedFolders(), await rules(page)], [0, ["stale-command", "stale-path"]]);
});

test("the text filter takes a place and a severity", async (t) => {
  const page = await open(t, "reviewed");
  for (const [text, left] of [
    ["CLAUDE.md:4", ["stale-command"]],
    ["CLAUDE.md:8", ["stale-path"]],
    ["CLAUDE.md:3", ["stale-path"]],
    ["web/CLAUDE.md:3", ["claude-contradiction"]],
    ["style.md:3", ["vague-rule"]],
    ["style.md:", ["vague-rule"]],
    ["CLAUDE.md:40", []],
    ["high", ["stale-command"]],
    ["low", ["vague-rule"]], // another card says "follow"
    ["Medium auth", ["stale-path"]],
    ["", everyRule],
  ]) {
    await page.getByLabel("Filter by text").fill(text);
    assert.deepEqual(await rules(page), left, text);
  }
});

test("Clean files lists the clean files", async (t) => {
  const page = await open(t, "reviewed");
  await press(page, /^Clean files/);
  assert.deepEqual(await files(page), [".claude/skills/release/SKILL.md", "web/CLAUDE.md"]);
  await press(page, /^Clean files/);
  assert.equal((await files(page)).length, 5);
});

test("on a phone the folders come before the findings", async (t) => {
  const page = await open(t, "reviewed", { viewport: { width: 360, height: 700 } });
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  assert.ok((await top("#folders")) < (await top("#map")) && (await top("#map")) < (await top("#list")));
  await press(page, /^web 100/);
  assert.deepEqual(await rules(page), ["claude-contradiction"]);
  assert.ok((await top("#list")) < 700, "the list comes into view");
});

test("a fixed card looks fixed", async (t) => {
  const page = await open(t, "reviewed");
  await tab(page, "Fixed");
  assert.deepEqual(await page.locator(".card .badge").allTextContents(), ["✓ fixed"]);
  assert.equal(await card(page, "docs/old.md").getAttribute("data-tone"), "green");
  assert.match(await page.locator(".card s").innerText(), /leads nowhere/);
});

test("marks what fails the check, and lists the lines at risk apart from the findings", async (t) => {
  const page = await open(t, "lantern");
  assert.deepEqual(await card(page, "fails the check").locator(".rule").allTextContents(), ["stale-command", "stale-path"]);
  assert.match(await page.locator(".verdict").innerText(), /\d+ of \d+ references verified/);
  const risky = await open(t, "floored");
  await tab(risky, "At risk");
  assert.match(await risky.locator(".card").innerText(), /CLAUDE\.md:8\s+shares test with src\/auth\.ts/);
  await press(risky, "CLAUDE.md:8");
  assert.match(await risky.locator(".row[aria-current]").innerText(), /only with a test/);
});

test("findings in installed files are one group, and those with one cause cost once", async (t) => {
  const page = await open(t, "installed");
  assert.match(await page.locator(".installed").innerText(), /^3 low findings in files that look installed[^]*3 findings in 1 file, listed in skills-lock\.json/);
  assert.ok(!(await rules(page)).includes("stale-link"));
  await press(page, /SKILL\.md: 3 findings/);
  assert.equal((await rules(page)).length, 3);
  await press(page, "Clear filters");
  await press(page, "Show them");
  assert.deepEqual([await rules(page), await score(page)], [["stale-link", "stale-link", "stale-link"], "81"]);
  await press(card(page, "SKILL.md:3"), "Dismiss");
  assert.equal(await score(page), "81");
  await press(card(page, "SKILL.md:4"), "Dismiss");
  assert.equal(await score(page), "82");
});

test("shows all projects, worst first, with their files to browse and search", async (t) => {
  const page = await open(t, "projects");
  assert.match(await page.locator(".verdict").innerText(), /Findings in 2 of 3 projects\s+1 more project could not be checked/);
  assert.deepEqual(await page.locator(".folder").allTextContents(), ["~/brokennot checked", "~/api96", "-gone99", "~/web100"]);
  assert.equal(await score(page), "98");
  await press(page, /^~\/api 96/);
  assert.deepEqual(await rules(page), ["memory-dead-link", "memory-promote"]);
  await press(card(page, "3 projects"), "~/web › MEMORY.md:2");
  assert.match(await page.locator(".row[aria-current]").innerText(), /emoji/);
  await press(page, "Close");
  await page.getByLabel("Filter by text").fill("~/api › MEMORY.md:1");
  assert.deepEqual(await rules(page), ["memory-dead-link"]);
  await press(page, "Clear filters");
  await press(page, /^~\/web 100/);
  await press(page, "Show 2 matching files");
  assert.deepEqual(await files(page), ["~/web › MEMORY.md", "~/web › colours.md"]);
  await press(page, "Clear filters");
  await page.getByLabel("Filter by text").fill("LITERALS tokens");
  assert.deepEqual(await files(page), ["~/web › colours.md"]);
  await press(page, "line 3");
  assert.match(await page.locator(".row[aria-current]").innerText(), /tokens, not literals/);
});
