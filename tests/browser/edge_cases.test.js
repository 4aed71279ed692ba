import assert from "node:assert/strict";
import test from "node:test";
import { click, complaints, open, page, setting, shows } from "./browser.js";

const { token, run, step } = setting;
const HISTORY = "benchmark?name=stepping";
const CAUTION = "Its definition changed too";

test("an address names its testbed, even while there is only one", async () => {
  for (const address of ["", HISTORY]) {
    await open(address);
    assert.match(page.url(), /testbed=h100/);
  }
});

test("the overview and the record say that a definition changed", async () => {
  for (const address of ["", "regressions"]) {
    await open(address);
    await shows("×545");
    await shows(CAUTION);
  }
});

test("a search does not match the name of the only suite, which is not shown", async () => {
  await open("?search=kern");
  await shows("No benchmark's name has");
});

test("an old commit shows its step", async () => {
  await open(`commits/${step}`);
  await page.getByRole("heading", { name: "Steps at this commit" }).waitFor();
});

test("Enter opens the commit that the readout shows", async () => {
  await open(`${HISTORY}&from=010d&to=050d`);
  await page.locator(".readout").getByText("Change 50").waitFor();
  const { x, y, width } = await page.locator(".u-over").boundingBox();
  await page.mouse.move(x + width / 2, y + 100);
  await page.locator(".readout").getByText("Change 30").waitFor();
  await page.locator(".chart").press("Enter");
  await page.getByRole("heading", { name: "Change 30" }).waitFor();
});

test("a sweep shows both directions, names every axis that matters, and orders its numbers", async () => {
  await open(`runs/${run}?down=N&across=Fill`);
  await shows(/3 got slower, and all 3 have T=f64 and N=6; 3 got faster, and all 3 have T=f32 and N=6/);
  assert.deepEqual(await page.locator(".heat thead th").allInnerTexts(), ["0.125", "0.25", "0.5"]);
  assert.match(await page.locator(".heat [data-verdict]").first().innerText(), /\+30%[^]*−30%/);
});

test("only a row with evidence links to Why, and other outputs show without unfolding", async () => {
  await open(`runs/${run}`);
  assert.equal(await page.locator("a[href*='why=untraced']").count(), 0);
  assert.equal(await page.locator("a.why").count(), 1);
  await page.locator(".row", { hasText: "rewritten" }).getByText("outputs differ").waitFor();
  await page.getByLabel("Filter").fill("bandwidth");
  await shows(/2.10\sTB\/s/);
});

test("a wrong report shows its check's output, and an unconfirmed one its row", async () => {
  await open(`runs/${setting.wrong}`);
  assert.match(await page.locator("h1").innerText(), /✗.*check/s);
  await shows("FAILED test_last_tile");
  await open(`runs/${setting.unconfirmed}`);
  assert.match(await page.locator(".row", { hasText: "shaky" }).innerText(), /unconfirmed/);
  assert.doesNotMatch(await page.locator("main").innerText(), /\b0 paired rounds/);
  await open("runs");
  for (const verdict of ["wrong", "unconfirmed"]) await shows(verdict);
});

test("a long diff can be read to its end", async () => {
  await open(`runs/${run}?why=traced&suite=kernels`);
  await click("button", "Show more of the 9,001 lines");
  assert.equal(await page.getByText("+MOV R8999").count(), 1);
});

test("on a phone, a long kernel name wraps and a tap's readout is on the screen", async () => {
  await page.setViewportSize({ width: 375, height: 667 });
  await open(`runs/${run}`);
  await click("button", "Details");
  const widths = await page
    .locator(".scroll")
    .first()
    .evaluate((one) => [one.scrollWidth, one.clientWidth]);
  assert.equal(widths[0], widths[1]);
  await open(HISTORY);
  await page.locator(".u-over").tap({ position: { x: 20, y: 20 } });
  const { y, height } = await page.locator(".readout").boundingBox();
  assert.ok(y + height <= 667.5);
});

test("an acceptance is confirmed even if the page cannot refresh, and can be undone", async () => {
  await open("regressions");
  await page.getByText("Accept this regression").click();
  await page.getByLabel("Reason").fill("é".repeat(600));
  await page.getByLabel("Write token").fill(token);
  await page.route("**/regressions?*", (route) => route.abort());
  await click("button", "Accept");
  await shows("Regression 1 was accepted");
  assert.equal(await page.getByText("not accepted").count(), 0);
  await page.unroute("**/regressions?*");
  await page.getByText("Reopen this regression").click();
  await page.getByLabel("Write token").fill(token);
  await click("button", "Reopen");
  await shows("Accept this regression");
  assert.ok(complaints.splice(0).every((text) => text.includes("ERR_FAILED")));
});
