import assert from "node:assert/strict";
import test from "node:test";
import { click, complaints, open, page, setting, shows, signIn } from "./browser.js";

const { runs, hostile, token, readToken } = setting;
const rowNames = () => page.locator(".row a.name").allInnerTexts();
const colourOf = (locator) => locator.evaluate((element) => getComputedStyle(element).color);
const CAUTION = "rgb(138, 97, 0)";

test("the list of runs has subjects, times and failures, and no empty last page", async () => {
  await signIn(readToken);
  await open("runs");
  assert.equal(await page.locator(".row").count(), 50);
  assert.equal(await page.getByText("Older runs").count(), 0);
  const [ungated, broken, sweep] = await page.locator(".row").allInnerTexts();
  assert.ok(ungated.includes(hostile));
  assert.match(broken, /Break one suite\s+1 benchmark: 1 regressed, 1 error/);
  assert.match(sweep, /Tune unique_by_key\s+480 benchmarks: 4 regressed, 1 failed[^]*\d\d:\d\d/);
  assert.equal(await colourOf(page.locator(".row .badge").first()), CAUTION);
});

test("the headline is the comment's, and a regression is never green", async () => {
  await open(`runs/${runs.broken}`);
  assert.match(await page.locator("h1").innerText(), /Error, the current side failed to build; 1 regression/);
  await shows('from = "array/*"');
  await open(`runs/${runs.ungated}`);
  assert.match(await page.locator("h1").innerText(), /1 regression, 1 improvement .*not gated/);
  assert.equal(await colourOf(page.locator("h1 .badge")), CAUTION);
});

test("a heat map's cell shows its worst verdict, and its title the suite and the metric", async () => {
  await open(`runs/${runs.sweep}?down=KeyT&across=ValueT`);
  await shows("kernels: base (time)");
  const marked = page.locator(".heat [data-verdict]");
  assert.deepEqual(await marked.evaluateAll((cells) => cells.map(({ dataset }) => dataset.verdict)), [
    "failed",
    "regressed",
  ]);
  assert.match(await marked.last().innerText(), /✗ \+\d.\d%\s+4 of 16/);
});

test("the search, the order, opened rows and the axes survive Show more, a reload and Back", async () => {
  await open(`runs/${runs.sweep}`);
  await page.getByLabel("Filter").fill("valuet=i32  KeyT=I1");
  await click("button", "Change");
  await click("button", "Change");
  await click("button", "Details");
  await page.getByLabel("Across").selectOption("Segment");
  await click("button", "Show more of the 32");
  const names = await rowNames();
  assert.equal(names.length, 32);
  const leaveAndReturn = async () => {
    await click("link", "Runs");
    await shows("Break one suite");
    await page.goBack();
  };
  for (const act of [() => {}, () => page.reload(), leaveAndReturn]) {
    await act();
    await page.locator(".rounds").waitFor();
    assert.deepEqual(await rowNames(), names);
    assert.equal(await page.locator("[aria-sort=descending]").innerText(), "Change");
    assert.equal(await page.getByLabel("Across").inputValue(), "Segment");
  }
});

test("a changed row leads to its bars, launch, counters and code", async () => {
  await open(`runs/${runs.sweep}?search=KeyT%3DI64+ValueT%3DI32+2%5E28+Segment%3D8`);
  await shows("and 3 more");
  assert.equal(await page.locator(".reason").count(), 1);
  await page.locator(".row").getByRole("link", { name: "Why" }).click();
  await shows("For one iteration");
  assert.deepEqual(await page.locator("h2").allInnerTexts(), [
    "Kernels, copies and waits",
    "Launch",
    "Counters",
    "Machine code",
    "To look further",
  ]);
  assert.deepEqual(await page.locator(".activity .name").allInnerTexts(), [
    "reverse<float>",
    "device to host",
    hostile,
  ]);
  await shows(/2×, 8\sKiB/);
  const widths = await page.locator(".bar").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
  assert.ok(Math.abs(widths[0] / widths[1] - 177 / 193) < 0.01 && widths[2] === 0);
  assert.deepEqual(await page.locator(".narrow strong").allInnerTexts(), ["512", "40", "48\u00a0%"]);
  await shows("+STL [R1], R2");
  await click("link", "The whole report");
  await page.locator(".heat").waitFor();
  assert.equal((await rowNames()).length, 1);
});

test("a recent jump shows as a step to be confirmed, on the overview and on its own page", async () => {
  await open("?search=MPY+ju");
  await shows("1 worse, to be confirmed");
  await shows("a step, still to be confirmed");
  await page.locator(".leaf a").click();
  await page.getByRole("row", { name: /045cccc.*×10.0.*still to be confirmed/ }).waitFor();
});

test("the y axis has room for its labels, which all differ", async () => {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      if (this.textAlign === "right")
        (window.labels ??= new Map()).set(y, { text, left: x - this.measureText(text).width });
      fillText.call(this, text, x, y);
    };
  });
  await open("benchmark?name=throughput");
  await page.locator(".chart").getByText(setting.longUnit).waitFor();
  await page.waitForFunction(() => window.labels?.size > 2);
  const labels = await page.evaluate(() => [...window.labels.values()]);
  assert.ok(labels.every(({ left }) => left >= 0));
  assert.equal(new Set(labels.map(({ text }) => text)).size, labels.length);
});

test("the compare form explains its mistakes", async () => {
  await open("compare");
  for (const [previous, current, explanation] of [
    ["", "Change 12", "Previous is empty"],
    ["no such words", "Change 12", "no measured commit has “no such words”"],
    ["Change 12", "Change", "Current: several commits match “Change”"],
    ["012cccc", "Change 12", "are the same commit"],
    ["Change 12", "Change 1", "Previous is the newer of the two"],
  ]) {
    await page.getByLabel("Previous").fill(previous);
    await page.getByLabel("Current").fill(current);
    await page.keyboard.press("Enter");
    await shows(explanation);
  }
});

test("a sweep, a trace and a long unit all fit a phone", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  const why = new URLSearchParams({
    why: "base/KeyT=I64/ValueT=I32/Elements=2^28/Segment=1",
    suite: "kernels",
  });
  for (const address of [
    "",
    "commits/030cccc",
    "regressions",
    "runs",
    `runs/${runs.sweep}`,
    `runs/${runs.sweep}?${why}`,
  ]) {
    await open(address);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, address);
    const cut = await page
      .locator(".scroll:has(.row)")
      .evaluateAll((tables) =>
        tables.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.innerText.slice(0, 60)),
      );
    assert.deepEqual(cut, [], address);
  }
});

test("a regression that is being bisected shows how far that has got", async () => {
  await page.route(/regressions\?state=open/, async (route) => {
    const json = await (await route.fetch()).json();
    Object.assign(json.regressions[0], { commit: null, bisect_job: 7, bisect_steps: 2, commits_in_range: 8 });
    await route.fulfill({ json });
  });
  await open("regressions");
  await shows(/It began in the 8 commits after 029cccc, up to 030cccc. Bisecting, at step 3 of about 6/);
  await page.unrouteAll({ behavior: "wait" });
});

test("a regression shows its culprit, and only a write token accepts it", async () => {
  await open("");
  await click("link", "1 open regression");
  await shows(`The culprit is 030cccc, “${hostile}”`);
  const feed = await page
    .getByRole("link", { name: "Atom feed" })
    .evaluate(async ({ href }) => (await fetch(href)).text());
  assert.match(feed, /4 benchmarks got slower at 030cccc/);
  await page.getByText("Accept this regression").click();
  await page.getByLabel("Reason").fill(hostile);
  await page.getByLabel("Your name").fill("Ada");
  await page.getByLabel("Write token").fill(readToken);
  await click("button", "Accept");
  await shows("may not write");
  assert.equal(complaints.splice(0).length, 1);
  await page.getByLabel("Write token").fill(token);
  await click("button", "Accept");
  await shows(`Accepted by Ada: ${hostile}`);
  await shows("None is open");
  const kept = JSON.stringify([
    await page.context().storageState(),
    await page.evaluate(() => history.state),
    page.url(),
  ]);
  assert.ok(!kept.includes(token));
});
