import assert from "node:assert/strict";
import test from "node:test";
import { click, complaints, open, page, setting, shows, site } from "./browser.js";

const { hostile, step, early, token } = setting;
const REVERSE = "benchmark?name=array%2Freverse";
const firstRow = () => page.locator("tbody tr").first().innerText();

test("a private page asks once for a token, which no script or address ever sees", async () => {
  await open(REVERSE);
  await page.getByLabel("Read token").fill("wrong");
  await page.keyboard.press("Enter");
  await shows("unknown or revoked");
  await page.getByLabel("Read token").fill(token);
  await page.keyboard.press("Enter");
  await shows("59 commits on h100");
  await page.reload();
  await shows("59 commits on h100");
  assert.equal(await page.evaluate(() => document.cookie + localStorage.length), "0");
  assert.ok(!page.url().includes(token));
  assert.ok(complaints.splice(0).every((text) => text.includes("401")));
});

test("the overview says what changed and where, and finds benchmarks", async () => {
  await page.goto(site);
  await shows("4 regressed");
  assert.equal(await page.locator(".subject").innerText(), hostile);
  await shows("Nothing is waiting");
  await page.getByLabel("Search").fill("REVERSE");
  await page.waitForFunction(() => document.querySelectorAll(".spark").length === 1);
  await page.reload();
  await page.locator(".leaf a").press("Enter");
  await shows("lower is better");
});

test("a benchmark's chart zooms, overlays testbeds, and follows the keyboard", async () => {
  await open(REVERSE);
  await shows("Now H100, driver 580");
  await page.locator(".chart canvas").waitFor();
  await page.locator(".chart").press("ArrowLeft");
  await page.locator(".readout").getByText("Change 58").waitFor();
  await click("button", "Last 25");
  await page.waitForURL(/from=035c+&to=059c+/);
  await page.getByLabel("Overlay").click();
  await page.locator(".readout").getByText("mi210: ").waitFor();
  await page.waitForURL(/from=035c+&to=059c+/);
  assert.match(
    await page
      .getByRole("link", { name: step.slice(0, 7) })
      .first()
      .getAttribute("href"),
    new RegExp(`/acme/kernels/commit/${step}$`),
  );
});

test("a chart zooms by keyboard and by touch, and a point opens its commit", async () => {
  await open(`${REVERSE}&from=010c&to=050c`);
  await page.waitForURL(/from=010c+&to=050c+/);
  await page.locator(".chart").press("+");
  await page.waitForURL(/from=030c+&to=050c+/);
  await page.reload();
  const { x, y, width } = await page.locator(".u-over").boundingBox();
  const devtools = await page.context().newCDPSession(page);
  /** Each step has a share of the chart's width for each finger. */
  async function touch(...steps) {
    for (const [i, shares] of [...steps, []].entries()) {
      await devtools.send("Input.dispatchTouchEvent", {
        type: i === 0 ? "touchStart" : shares.length > 0 ? "touchMove" : "touchEnd",
        touchPoints: shares.map((share, id) => ({ id, x: x + share * width, y: y + 100 })),
      });
    }
  }
  await touch([0.4, 0.6], [0.35, 0.65], [0.3, 0.7]);
  await page.waitForURL(/from=035c+&to=045c+/);
  await touch([0.2], [0.4], [0.6]);
  await page.waitForURL(/from=037c+&to=041c+/);
  await touch([0.25]);
  await page.locator(".readout").getByText("Change 38").waitFor();
  await page.mouse.click(x + width / 2, y + 100);
  await page.getByRole("heading", { name: "Change 39" }).waitFor();
  await page.goBack();
  await page.locator(".chart").press("Enter");
  await page.getByRole("heading", { name: "Change 41" }).waitFor();
});

test("a report has its plot, rounds, sortable table, heat map and machine code", async () => {
  await open("");
  await click("link", "its own run");
  await shows("4 regressions in 10 benchmarks");
  assert.equal(await page.locator(".plot g").count(), 10);
  assert.match(await firstRow(), /regressed/);
  await page.getByRole("button", { name: "Benchmark" }).press("Enter");
  assert.ok((await firstRow()).includes(hostile));
  await page.getByRole("button", { name: "Details" }).first().press("Enter");
  assert.equal(await page.locator(".rounds circle").count(), 16);
  assert.deepEqual(
    (await page.locator(".heat tbody tr").allInnerTexts()).map((line) => line.includes("✗")),
    [false, true],
  );
  await shows("24 → 40");
  await page.getByRole("button", { name: "Details" }).last().click();
  await shows("+STL [R1], R2");
});

test("any two commits can be compared, and downloaded", async () => {
  await open("compare");
  await shows("No change in 10 benchmarks");
  await page.getByLabel("Previous").fill(early);
  await page.getByLabel("Current").fill(step);
  await page.keyboard.press("Enter");
  await shows("4 regressions in 10 benchmarks");
  await page.getByLabel("Previous").fill("Change 12");
  await page.keyboard.press("Enter");
  await page.waitForURL(/previous=012c+&/);
  await open("compare?current=005cccc");
  await shows("previous 004cccc");
  assert.match(page.url(), /testbed=h100/);
  const [download] = await Promise.all([page.waitForEvent("download"), click("link", "CSV")]);
  assert.equal(download.suggestedFilename(), "report.csv");
});

test("every view fits a phone, in the dark", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  for (const address of ["", REVERSE, "runs", "runs/89", "compare", `commits/${step}`]) {
    await open(address);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, address);
  }
});

test("a wrong address says so, and signing out locks the pages again", async () => {
  await open("runs/9999");
  await shows("no such run");
  await click("link", "Runs");
  await click("button", "Sign out");
  await shows("This needs a token");
  assert.equal(complaints.splice(0).length, 2);
});
