import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { card, copied, open, press, score, shell, tab } from "./page.js";

test("builds the command for a review from types of file and a model", async (t) => {
  const page = await open(t, "lantern");
  const panel = page.locator("#analyze");
  const command = () => copied(page, panel, "Copy the review command");
  assert.deepEqual(await panel.locator(".tick").allTextContents(), ["CLAUDE.md 3", "Imports 1", "Rules 3", "Skills 3", "Subagents 1"]);
  assert.equal(await command(), "claudevet --analyze --open --base base --only '**' --model sonnet");
  for (const type of [/^CLAUDE/, /^Imports/, /^Subagents/]) await panel.getByLabel(type).uncheck();
  await panel.getByLabel("Model").selectOption("opus");
  assert.equal(await command(), "claudevet --analyze --open --base base --only rule --only skill --model opus");
  assert.match(await panel.innerText(), /6 files/);
  for (const type of [/^Rules/, /^Skills/]) await panel.getByLabel(type).uncheck();
  assert.equal(await panel.getByRole("button").count(), 0);
});

test("a failed review gives the command that retries it", async (t) => {
  const page = await open(t, "reviewed");
  assert.match(await copied(page, page, "Copy the retry command"), /^claudevet --analyze --open --base \w+ --only CLAUDE\.md --model sonnet$/);
  await press(page, /complete, 2 findings/);
  assert.equal(await page.getByRole("button", { name: "Copy the retry command" }).count(), 0);
});

test("a card's commands carry the base, --user and the folder, and work", async (t) => {
  t.after(() => rmSync(join(process.env.REPO, "api/.claudevet.yml"), { force: true }));
  t.after(() => rmSync(join(process.env.REPO, ".claudevet.yml"), { force: true }));
  const page = await open(t, "user");
  const fix = await card(page, "was moved").getByText(/^claudevet fix/).textContent();
  assert.match(fix, /^claudevet fix --finding \w+ --base base --user/);
  assert.match(shell(`${fix} --dry-run`).stdout, /^\+.*api\/src\/auth\/index\.ts/m);
  await press(card(page, "was moved"), "Dismiss");
  await press(page, "Make it permanent");
  await page.keyboard.type("it's $FINE");
  assert.match(shell(await copied(page, page, "Copy the command")).stdout, /^Dismissed 1 finding/);
  assert.match(readFileSync(join(process.env.REPO, ".claudevet.yml"), "utf8"), /s \$FINE/);
  assert.match(await (await open(t, "folder")).locator("#analyze pre").innerText(), /--base base \.\/web /);
});

test("with --user there is one score, and ~ in paths", async (t) => {
  const page = await open(t, "user");
  assert.ok(Number(await score(page)) < 100);
  assert.equal(await page.locator(".point").count(), 0);
  await press(card(page, "~/.claude/CLAUDE.md:2"), "Dismiss");
  await tab(page, "Dismissed");
  assert.doesNotMatch(await page.locator("#list").innerText(), /\.claudevet\.yml/, "a personal path has no place in the team's file");
  assert.ok(!(await page.content()).includes(process.env.HOME));
});
