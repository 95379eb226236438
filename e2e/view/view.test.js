// Run by view_test.go. The other files of tests are imported, so that all share one browser.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { address, card, copied, everyRule, focused, make, open, press, rules, score, shell, steps, tab, tiles } from "./page.js";
import "./filters.test.js";
import "./dismissals.test.js";
import "./navigation.test.js";
import "./commands.test.js";
import "./review.test.js";

test("shows the score, the totals, the trend, the launch cost and the folders", async (t) => {
  const page = await open(t, "reviewed");
  assert.equal(await score(page), "83");
  assert.match(await page.locator(".verdict").innerText(), /Check failed\s+Down 10 from 93/);
  assert.equal(await tiles(page), "1 2 1 2");
  assert.equal(await page.locator(".point").count(), 6);
  assert.deepEqual(await page.locator(".share .figure").allTextContents(), ["40", "12", "9"]);
  assert.deepEqual(await page.locator(".folder").allTextContents(), ["(root)83", "web100"]);
  assert.deepEqual(await page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.dataset.tone)), ["high", "low", "clean", "clean", "med"]);
});

test("filters, and a second click clears", async (t) => {
  const page = await open(t, "reviewed");
  for (const [name, left] of [
    [/^CLAUDE\.md: 2 findings/, ["stale-command", "stale-path"]],
    [/^Low/, ["vague-rule"]],
    ["New only", ["stale-command", "stale-path"]],
    [/^web 100/, ["claude-contradiction"]],
  ]) {
    await press(page, name);
    assert.deepEqual(await rules(page), left);
    await press(page, name);
    assert.deepEqual(await rules(page), everyRule);
  }
  await page.getByLabel("Filter by kind").selectOption("stale");
  await page.getByLabel("Filter by severity").selectOption("med");
  assert.deepEqual(await rules(page), ["stale-path"]);
  await press(page, "Clear filters");
  await page.getByLabel("Filter by text").fill("QUEUES index");
  assert.deepEqual(await rules(page), ["memory-cut"]);
  await page.getByLabel("Filter by text").fill("no such words");
  await page.getByText("No finding passes these filters").waitFor();
});

test("copies one prompt, a plan from high to low, or all", async (t) => {
  const page = await open(t, "reviewed");
  const one = await copied(page, card(page, "index is cut"), "Copy fix prompt");
  assert.equal(steps(one).length, 1);
  assert.match(one, /update the index/);
  await card(page, "good code").getByLabel("Add to plan").check();
  await card(page, "npm run lint").getByLabel("Add to plan").check();
  await press(page, /^Medium/);
  assert.deepEqual(steps(await copied(page, page, "Copy fix plan")), ["1. CLAUDE.md:4 (high, stale, stale-command)", "2. docs/style.md:3 (low, quality, vague-rule)"]);
  await press(page, "Clear filters");
  assert.equal(steps(await copied(page, page, "Copy all prompts")).length, 5);
});

test("a dismissal lasts across reloads, and can be restored", async (t) => {
  const page = await open(t, "reviewed");
  await press(card(page, "npm run lint"), "Dismiss");
  for (const _ of ["before a reload", "after it"]) {
    assert.deepEqual(await rules(page), everyRule.slice(1));
    assert.deepEqual([await tiles(page), await score(page)], ["0 2 1 2", "93"]);
    assert.match(await page.locator(".verdict").innerText(), /Check failed[^]*the check scored 83/);
    await page.reload();
  }
  await tab(page, "Dismissed");
  await press(page, "Restore");
  await page.reload();
  await tab(page, "Findings");
  assert.deepEqual([await rules(page), await tiles(page)], [everyRule, "1 2 1 2"]);
});

test("agrees with the command line on the prompt, the dismissal's line and the score", async (t) => {
  const claudevet = (args) => shell(`claudevet --base base ${args}`);
  const config = join(process.env.REPO, ".claudevet.yml");
  t.after(() => rmSync(config));
  const page = await open(t, "lantern");
  assert.equal(await page.locator(".point").count(), 2);
  await press(page, "New only");
  assert.ok(claudevet("--format prompt").stdout.startsWith(await copied(page, page, /^Copy (all|\d) prompts/)));
  const before = await score(page);
  await press(card(page, "api/src/auth.ts"), "Dismiss");
  await press(page, "Make it permanent");
  await press(page, "Copy the line");
  await page.getByText("A dismissal needs a reason").waitFor();
  await page.keyboard.type('kept: "for now", #1');
  const existing = "ignore:\n  - {rule: stale-link, file: CLAUDE.md, reason: another}\n";
  for (const text of [await copied(page, page, "Copy the line"), existing + (await copied(page, page, "copy the entry alone"))]) {
    writeFileSync(config, text);
    const result = JSON.parse(claudevet("--format json").stdout);
    assert.deepEqual(result.dismissed.map((finding) => [finding.ref, finding.reason]), [["api/src/auth.ts", 'kept: "for now", #1']]);
    assert.notEqual(await score(page), before);
    assert.equal(await score(page), String(result.score));
  }
  const { base, at_risk: atRisk } = JSON.parse(shell("claudevet --base HEAD --format json").stdout);
  assert.deepEqual(atRisk, [], "an edit of the configuration puts no line at risk");
  // The finding is older than this base, and now dismissed both here and in the configuration.
  await page.goto(address(make("again", "--base HEAD")));
  assert.match(await page.locator(".move").innerText(), new RegExp(`from ${base.score}$`));
});

test("works where the browser refuses storage and the clipboard", async (t) => {
  const page = await open(t, "reviewed", {}, () => {
    Object.defineProperty(window, "localStorage", { get() { throw new Error("refused"); } });
    navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
  });
  await press(page, /^Dismiss$/);
  await page.getByText("Dismissed until you reload").waitFor();
  await press(page, "Copy all prompts");
  await page.getByRole("dialog").waitFor();
  assert.equal(steps(await page.evaluate(() => getSelection().toString())).length, 4);
});

test("shows a file with its findings, its importers and its cut", async (t) => {
  const page = await open(t, "reviewed");
  const sheet = page.getByRole("dialog");
  await press(page, "docs/style.md:3");
  assert.match(await sheet.locator('.row[data-line="3"] + .inline').innerText(), /nothing to check/);
  await press(sheet.locator(".chain"), "CLAUDE.md");
  assert.deepEqual(await sheet.locator("mark").allTextContents(), ["src/auth.ts", "npm run lint", "src/auth.ts"]);
  await press(sheet, "Close");
  await press(page, /MEMORY\.md:3/);
  assert.match(await sheet.locator(".cut + .row").innerText(), /Queues/);
});

test("shows Claude's review, and any saved run in its place", async (t) => {
  const page = await open(t, "reviewed");
  const review = () => page.locator("#review").innerText();
  assert.match(await review(), /1 of 2 reviews failed[^]*disagree on indentation[^]*sonnet[^]*0\.42 USD · 1m13s/);
  assert.match(await card(page, "Tabs and spaces").innerText(), /changed since/);
  await press(page, /failed, 0 findings/);
  assert.match(await review(), /the API answered 529/);
  assert.ok(!(await rules(page)).includes("claude-contradiction"));
  await press(page, /complete, 2 findings/);
  assert.match(await review(), /One step is repeated[^]*opus/);
  // Its line has been rewritten, so it stands above the text.
  await press(card(page, "stated twice"), "CLAUDE.md:4");
  assert.match(await page.locator("#sheet .body > .inline").innerText(), /stated twice/);
  await press(page, "Close");
  await press(page, "Show the newest");
  assert.deepEqual(await rules(page), everyRule);
});

test("text from files and from the model stays text", async (t) => {
  const page = await open(t, "hostile");
  const isInert = async (shown) => {
    assert.match(await page.locator(shown).innerText(), /<img src=x onerror=.*<U\+001B>\[31m<U\+202E>/);
    assert.equal(await page.locator("body :is(img, script, a, iframe)").count(), 3, "the page has two scripts and a skip link");
  };
  await isInert("#review");
  await isInert(".installed");
  await press(page, "Show them");
  await press(page, /^Dismiss$/);
  for (const name of ["At risk", "Fixed", "Dismissed", "Notes", "Findings", "Files"]) {
    await tab(page, name);
    await isInert("#list");
  }
  await page.locator(".file button").first().click();
  await isInert(".stretch");
  assert.match(await page.title(), /claudevet$/);
});

test("needs no mouse", async (t) => {
  const page = await open(t, "reviewed");
  const keys = async (...names) => { for (const name of names) await page.keyboard.press(name); };
  for (let stops = 0; !/^CLAUDE\.md: /.test(await focused(page)); stops++) {
    assert.ok(stops < 12, "the map is out of reach");
    await keys("Tab");
  }
  await keys("ArrowRight", "Enter");
  assert.deepEqual(await rules(page), ["vague-rule"]);
  assert.match(await focused(page), /^docs\/style\.md: /);
  await keys("Escape", "/", "l", "i", "n", "t");
  assert.deepEqual(await rules(page), ["stale-command"]);
  await keys("Escape");
  await card(page, "npm run lint").getByRole("button").first().focus();
  await keys("Enter");
  assert.ok(await page.getByRole("dialog").isVisible());
  await keys("Escape", "Tab", "Space", "Tab", "Tab", "Enter", "Enter");
  assert.deepEqual(await rules(page), everyRule.slice(2), "the focus moves on to the next card's Dismiss");
});

for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
  test(`is accessible and fits at ${width} pixels in the ${colorScheme} theme`, async (t) => {
    const page = await open(t, "reviewed", { colorScheme, viewport: { width, height: 800 } });
    await page.evaluate(axe.source);
    const isSound = async () => {
      const violations = await page.evaluate(async () => (await axe.run({ resultTypes: ["violations"] })).violations);
      assert.deepEqual(violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html} ${node.failureSummary}`)), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    };
    await isSound();
    await press(page, /^Dismiss$/);
    await tab(page, "Dismissed");
    await isSound();
    await tab(page, "Files");
    await press(page.locator(".files"), /MEMORY\.md/);
    await isSound();
  });
}

test("tells a clean project from one without files", async (t) => {
  const [clean, empty] = [await open(t, "clean"), await open(t, "empty")];
  assert.deepEqual([await score(clean), await clean.locator(".empty h3").textContent()], ["100", "No findings"]);
  assert.deepEqual([await score(empty), await empty.locator(".empty h3").textContent()], ["–", "No instruction files"]);
});

// What keeps the page quick is how little it draws, which a busy machine does not change; the times are only logged.
test("draws a small part of 2,000 findings and of 100,000 lines", async (t) => {
  const page = await open(t, "long");
  const elements = () => page.locator("*").count();
  const timed = (selector) => page.locator(selector).first().evaluate((button) => {
    const start = performance.now();
    button.click();
    document.body.getBoundingClientRect();
    return Math.round(performance.now() - start);
  });
  const load = await page.evaluate(() => Math.round(performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd));
  assert.deepEqual([await tiles(page), await score(page), await page.locator(".card").count()], ["500 1,000 500 6", "2", 50]);
  assert.ok((await elements()) < 3000);
  t.diagnostic(`load ${load} ms, filter ${await timed(".tile")} ms, dismiss ${await timed('[data-key^="dismiss"]')} ms`);
  await press(page, "Show 50 more of 449");
  assert.equal(await page.locator(".card").count(), 100);
  assert.equal(steps(await copied(page, page, "Copy 499 prompts")).length, 499);
  await press(page, "long.md: clean");
  await press(page, "Read it");
  await page.locator(".stretch").last().evaluate((last) => last.scrollIntoView(false));
  await page.getByText("The last line.").waitFor();
  assert.ok((await elements()) < 6000);
});
