import assert from "node:assert/strict";
import test from "node:test";
import { open, page, setting, shows } from "./browser.js";

const openReport = () => (setting.file ? page.goto(setting.file) : open(`runs/${setting.run}`));
const rowOf = (name) => page.locator(".row", { hasText: name }).first();
const fits = () =>
  page.locator("html, .scroll").evaluateAll((all) => all.every((one) => one.scrollWidth <= one.clientWidth));
const boxes = (side) =>
  page
    .locator(`.timeline[data-side=${side}] .lane > :is(.piece-0, .piece-1):not(.launch)`)
    .evaluateAll((blocks) => blocks.map((block) => block.getBoundingClientRect().toJSON()));

test("a benchmark's time on the GPU stands beside its own, and its memory shows when it changes", async () => {
  await openReport();
  await shows("peak memory rose by up to 100%");
  assert.equal(await page.locator(".row").count(), 5);
  assert.equal(await page.getByText("too noisy").count(), 0);
  assert.match(await rowOf("rms_norm").innerText(), /regressed[^]*900\sµs[^]*68\.0\sµs[^]*\+70%/);
  assert.match(await rowOf("peak_memory").innerText(), /softmax[^]*512\sMiB/);
  assert.match(await rowOf("unjoined").innerText(), /refused[^]*no gain/);
  await rowOf("rms_norm").getByRole("button", { name: "Details" }).click();
  await shows("Peak memory 256");
});

test("a report names kernels that nothing runs, and libraries that differ", async () => {
  await openReport();
  await shows("No benchmark in this report runs 1 of the 2 kernels that changed: forgotten.");
  await shows("Triton 3.3 → 3.4");
});

test("Why draws two kernels side by side, and then one after the other, on a phone too", async () => {
  await page.setViewportSize({ width: 375, height: 667 });
  await openReport();
  await shows("An overlap was lost");
  assert.ok(await fits());
  const cell = await rowOf("rms_norm").getByText("+70%").boundingBox();
  assert.ok(cell.x + cell.width < 375);
  await rowOf("overlap").getByRole("link", { name: "Why" }).click();
  await shows("One iteration");
  const [[one, beside], [first, after]] = [await boxes("previous"), await boxes("current")];
  assert.ok(beside.left < one.right && beside.top >= one.bottom);
  assert.ok(after.left >= first.right - 1 && after.top === first.top && after.right > 1.5 * one.right);
  assert.equal(await page.locator(".timeline .launch").count(), 4);
  assert.ok(await fits());
});

if (!setting.file) {
  test("a history names a library's new version, and blames no commit for its step", async () => {
    await open("benchmark?name=steady&suite=kernels");
    await shows("◆ PyTorch 2.9 → 2.10");
    assert.equal(await page.locator("main table .badge.regressed").count(), 0);
    assert.ok(await fits());
  });
}
