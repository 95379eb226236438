// Reviews that the program really ran, with testdata/claude in the place of Claude Code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { card, copied, make, open, press, score, shell, tab, tiles } from "./page.js";

const repo = process.env.UPLOADS;

function afresh(t) {
  t.after(() => shell("claudevet runs delete --all; git checkout -q .", repo));
}

test("the picker's count is what its command reviews, with the configured model", async (t) => {
  afresh(t);
  for (const flags of ["", "--base base"]) {
    const page = await open(t, make("picker", flags, repo));
    const panel = page.locator("#analyze");
    const agrees = async (files) => {
      shell("claudevet runs delete --all", repo);
      const command = await copied(page, panel, "Copy the review command");
      const { analysis } = JSON.parse(shell(command.replace("--open", "--format json"), repo).stdout);
      assert.deepEqual([await panel.locator(".heading span").innerText(), analysis.files.length, analysis.model], [`${files} files`, files, "opus"], command);
    };
    assert.deepEqual(await panel.locator(".tick").allTextContents(), ["CLAUDE.md 3", "Rules 1", "Skills 2", "Other agents' files 1", "Linked documents 1"]);
    await agrees(7);
    await panel.getByLabel(/^CLAUDE/).uncheck();
    await panel.getByLabel(/^Linked/).check();
    await agrees(5);
  }
});

test("a confirmed finding counts, and shows its evidence and its correction", async (t) => {
  afresh(t);
  const page = await open(t, make("audited", "--analyze --base base", repo));
  const result = JSON.parse(shell("claudevet --analyze --base base --format json", repo).stdout);
  const found = card(page, "Five attempts");
  assert.match(await page.locator("#review").innerText(), /complete[^]*One number is out of date[^]*opus/);
  assert.match(await found.locator(".badges").innerText(), /high\s+new[^]*fails the check\s+confirmed[^]*Claude\s+stale/);
  assert.deepEqual([await score(page), (await tiles(page))[0]], [String(result.score), "1"]);
  const showsItsCase = async (within) => {
    assert.match((await within.locator(".evidence").allInnerTexts()).join(), /upload\.py:1\s+ATTEMPTS = 5[^]*has no ATTEMPTS = 3/);
    assert.deepEqual(await within.locator(".diff mark").allTextContents(), ["three", "five"]);
  };
  await showsItsCase(found);
  await press(found, "CLAUDE.md:3");
  await showsItsCase(page.getByRole("dialog"));
  const fix = await found.getByText(/^claudevet fix/).textContent();
  assert.match(shell(`${fix} --dry-run`, repo).stdout, /^\+- A failed upload gets five attempts/m);
});

test("a saved finding costs nothing, and once corrected is left only in its run", async (t) => {
  afresh(t);
  const unreviewed = JSON.parse(shell("claudevet --format json", repo).stdout);
  shell("claudevet --analyze", repo);
  let page = await open(t, make("saved", "", repo));
  assert.match(await card(page, "Five attempts").innerText(), /confirmed[^]*not in the score/);
  assert.equal(await score(page), String(unreviewed.score));
  assert.equal(shell(`${await card(page, "Five attempts").getByText(/^claudevet fix/).textContent()} --yes`, repo).status, 0);

  page = await open(t, make("saved", "", repo));
  assert.equal(await card(page, "Five attempts").count(), 0);
  await press(page, /complete, 1 finding/);
  await page.reload();
  assert.doesNotMatch(await card(page, "Five attempts").innerText(), /claudevet fix/);
});

test("an agent's run names no model and no cost", async (t) => {
  afresh(t);
  const [, request] = shell("claudevet review plan --only rule", repo).stdout.match(/^==== Request (\w+)/m);
  assert.equal(shell(`claudevet review answer <(echo '{"request": "${request}", "summary": "Sound.", "findings": []}')`, repo).status, 0);
  const page = await open(t, make("answered", "", repo));
  assert.match(await page.locator("#review").innerText(), /Answered by your agent/);
  assert.doesNotMatch(await page.locator("main").innerText(), /USD|--model/);
  await tab(page, "Files");
  assert.match(await page.locator(".file", { hasText: "names.mdc" }).innerText(), /Cursor/);
});
