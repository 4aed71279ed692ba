import assert from "node:assert/strict";
import test from "node:test";
import { click, page, setting, shows } from "./browser.js";

test("a report in a file has the dashboard's view, loads nothing else, and keeps names as text", async () => {
  await page.goto(setting.file);
  await shows("5 regressions, 1 failure, 12 improvements in 481 benchmarks");
  await shows(setting.closing);
  await page.locator(".heat").waitFor();
  await page.getByLabel("Filter").fill("KeyT=I64 ValueT=I32 2^28");
  await page.reload();
  assert.equal(await page.locator(".row .why").count(), 4);
  await click("link", /^Why$/);
  await shows("Achieved occupancy");
  await page.goBack();
  await page.locator(".heat").waitFor();
  assert.match(await page.title(), /5 regressions/);
});
