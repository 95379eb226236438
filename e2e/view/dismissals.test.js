import assert from "node:assert/strict";
import { test } from "node:test";
import { address, card, everyRule, open, press, rules, score, tab } from "./page.js";

const verdict = (page) => page.locator(".verdict").innerText();

test("a dismissal leaves the base's score alone", async (t) => {
  const page = await open(t, "reviewed");
  await press(card(page, "index is cut"), "Dismiss");
  assert.equal(await score(page), "86");
  assert.match(await verdict(page), /Down 7 from 93[^]*the check scored 83 \(down 10 from 93\)/);
});

test("at the floor the page gives the points lost", async (t) => {
  const page = await open(t, "floored");
  assert.match(await verdict(page), /170 points lost; the score stops at 2\s+30 points better than the base, which lost 200/);
  assert.deepEqual(await page.locator(".point").evaluateAll((points) => points.map((point) => point.title.split(": ")[1])), ["90", "2, 200 points lost", "2, 170 points lost"]);
  const heights = await page.locator(".point").evaluateAll((points) => points.map((point) => point.getBoundingClientRect().top));
  assert.ok(heights[0] < heights[2] && heights[2] < heights[1], "the line shows the progress");
});

test("another repository at the same path has its own dismissals", async (t) => {
  const page = await open(t, "origin-one");
  await press(page, /^Dismiss$/);
  await page.goto(address("origin-two"));
  assert.deepEqual(await rules(page), everyRule);
  await page.goto(address("origin-one"));
  assert.deepEqual(await rules(page), everyRule.slice(1));
});

test("dismissals that are filed under the path go to the first repository that is opened", async (t) => {
  const page = await open(t, "reviewed");
  await press(page, /^Dismiss$/);
  for (const [name, left] of [["origin-one", everyRule.slice(1)], ["origin-two", everyRule], ["origin-one", everyRule.slice(1)]]) {
    await page.goto(address(name));
    assert.deepEqual(await rules(page), left, name);
  }
});

test("a double click or a held key acts on one card", async (t) => {
  const page = await open(t, "floored");
  const left = async () => Number(await page.locator("#tab-findings .size").textContent());
  const hold = async (name) => {
    await page.getByRole("button", { name, exact: true }).first().focus();
    for (let i = 0; i < 4; i++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
  };
  await page.getByRole("button", { name: "Dismiss", exact: true }).first().dblclick();
  assert.equal(await left(), 39);
  await hold("Dismiss");
  assert.equal(await left(), 38);
  await press(page, /^Dismiss$/);
  await press(page, /^Dismiss$/);
  await tab(page, "Dismissed");
  await page.getByRole("button", { name: "Restore" }).first().dblclick();
  assert.equal(await left(), 37);
  await hold("Restore");
  assert.equal(await left(), 38);
});

test("an old finding that the change dismisses is not new", async (t) => {
  const page = await open(t, "floored");
  await tab(page, "Dismissed");
  assert.deepEqual(await page.locator(".card .badge").allTextContents(), ["med", "dismissed by this change"]);
});
