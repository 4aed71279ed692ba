import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { click, open, page, setting, shows, site } from "./browser.js";

const { token, go } = setting;

test("the runs list a running job, and a cancelled bisect says so and can be resumed", async () => {
  await open("runs");
  await shows("Building kernels");
  await open("regressions");
  const step = await page.getByRole("link", { name: "Bisecting" }).getAttribute("href");
  const answer = await fetch(`${site}api/v1/repositories${step.slice(1).split("?")[0]}/cancel`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}` },
  });
  assert.ok(answer.ok);
  await shows("Its bisect was stopped");
  writeFileSync(go, "");
  await page.getByText("Resume the bisect").click();
  await page.getByLabel("Write token").fill(token);
  await click("button", "Resume");
  await shows("The culprit is");
});
