import { writeFileSync } from "node:fs";
import test from "node:test";
import { click, open, page, setting, shows } from "./browser.js";

test("empty views say what to do next", async () => {
  for (const [address, advice] of [
    ["", "Push to it"],
    ["runs", "makes one"],
    ["compare", "import a history"],
  ]) {
    await open(address);
    await shows(advice);
  }
});

test("a job shows its progress, and then its report and logs", async () => {
  await open("");
  await shows("Building kernels");
  await click("link", /^1$/);
  await page.getByRole("status").getByText("Building kernels").waitFor();
  writeFileSync(setting.go, "");
  await shows("1 regression in 2 benchmarks");
  await page.getByText("kernels.current.build.log").click();
  await shows(setting.hostile);
});
