import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { card, copied, make, open, press, score, shell, tab } from "./page.js";

test("builds the command for a review from types of file and a model", async (t) => {
  const page = await open(t, "lantern");
  const panel = page.locator("#analyze");
  const command = () => copied(page, panel, "Copy the review command");
  assert.deepEqual(await panel.locator(".tick").allTextContents(), ["CLAUDE.md 4", "Rules 3", "Skills 3", "Subagents 1"]);
  assert.match(await command(), /^claudevet --analyze --open --base \w{12} --only claude-md --only rule --only skill --only subagent$/);
  for (const type of [/^CLAUDE/, /^Subagents/]) await panel.getByLabel(type).uncheck();
  await panel.getByLabel("Model").selectOption("opus");
  assert.match(await command(), /--base \w{12} --only rule --only skill --model opus$/);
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
  assert.match(fix, /^claudevet fix --finding \w+ --base \w{12} --user/);
  assert.match(shell(`${fix} --dry-run`).stdout, /^\+.*api\/src\/auth\/index\.ts/m);
  await press(card(page, "was moved"), "Dismiss");
  await press(page, "Make it permanent");
  await page.keyboard.type("it's $FINE");
  assert.match(shell(await copied(page, page, "Copy the command")).stdout, /^Dismissed 1 finding/);
  assert.match(readFileSync(join(process.env.REPO, ".claudevet.yml"), "utf8"), /s \$FINE/);
  assert.match(await (await open(t, "folder")).locator("#analyze pre").innerText(), /--base \w{12} \.\/web /);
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

test("a prompt's last command keeps its base after a commit", async (t) => {
  const page = await open(t, make("relative", "--base HEAD~1"));
  const [, command] = (await copied(page, card(page, "was moved"), "Copy fix prompt")).match(/run `(claudevet .*?)`/);
  t.after(() => shell("git reset -q --hard HEAD~1"));
  assert.equal(shell("git commit -q --allow-empty -m later").status, 0);
  assert.equal(JSON.parse(shell(`${command} --format json`).stdout).base.commit, shell("git rev-parse base").stdout.trim());
});

test("a page of another commit, or of single files, shows only commands that see the same", async (t) => {
  for (const flags of ["--head base", "CLAUDE.md web/CLAUDE.md"]) {
    const page = await open(t, make("narrow", flags));
    const command = await copied(page, page, "Copy the review command");
    const checked = (line) => JSON.parse(shell(`${line} --format json`).stdout).findings;
    assert.deepEqual(checked(command.replace("--analyze --open", "")), checked(`claudevet ${flags}`));
  }
  const page = await open(t, make("past", "--head base"));
  assert.match(await page.locator(".verdict").innerText(), /check this commit out/);
  assert.doesNotMatch(await page.locator("#list").innerText(), /claudevet fix/);
  await press(page, /^Dismiss$/);
  await tab(page, "Dismissed");
  assert.match(await page.locator("#list").innerText(), /^(?![^]*claudevet dismiss)[^]*ignore:/);
});

test("the page of all projects has the command that fixes one", async (t) => {
  const page = await open(t, "projects");
  await press(page, /^~\/api/);
  const patch = shell(`${await copied(page, page, /fixes this project/)} --dry-run`).stdout;
  assert.match(patch, /^-- \[Queues\]/m);
  assert.equal(patch.match(/^--- /gm).length, 1);
});
