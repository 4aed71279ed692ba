import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { click, complaints, open, page, server, setting, shows, signIn, site } from "./browser.js";

const PROMISE = "The report will take this page's place";
const { token, readToken, revoke } = setting;

async function write(path) {
  const headers = { Authorization: `Bearer ${token}` };
  const answer = await fetch(`${site}api/v1/repositories/acme/kernels/${path}`, { method: "POST", headers });
  assert.ok(answer.ok, await answer.text());
}

test("empty views say what to do next", async () => {
  await signIn(readToken);
  for (const [address, advice] of [
    ["", "Push to it"],
    ["runs", "makes one"],
    ["compare", "import a history"],
  ]) {
    await open(address);
    await shows(advice);
  }
});

test("a job's page stops promising a report when the server or the token is gone", async () => {
  await open("jobs/2");
  await shows(PROMISE);
  server.isDown = true;
  await shows("The server is not answering");
  assert.ok(await page.getByText(PROMISE).isHidden());
  server.isDown = false;
  await shows(PROMISE);
  execFileSync(revoke[0], revoke.slice(1));
  await shows("This needs a token");
  assert.ok(complaints.splice(0).every((text) => /401|502/.test(text)));
  await signIn(token);
});

test("the queue updates while it has the focus, and a cancelled job says so", async () => {
  await open("jobs/3");
  await write("jobs/3/cancel");
  await shows("ended without a report");
  assert.equal(await page.getByText(PROMISE).count(), 0);
  await open("");
  await page.getByRole("link", { name: /^1$/ }).focus();
  await write("jobs/2/cancel");
  await page.getByRole("link", { name: /^2$/ }).waitFor({ state: "detached" });
  assert.equal(await page.locator(":focus").innerText(), "1");
});

test("an open log grows while its job runs", async () => {
  let log = "first line";
  await page.route("**/jobs/1/logs", (route) =>
    route.fulfill({ json: { logs: [{ name: "run.log", bytes: log.length }] } }),
  );
  await page.route("**/jobs/1/logs/run.log", (route) => route.fulfill({ body: log }));
  await open("jobs/1");
  await page.getByText("run.log").click();
  await shows("first line");
  log += "\nsecond line";
  await shows("second line");
  await page.unrouteAll();
});

test("a job shows its progress and then its report, and the lists notice that it has ended", async () => {
  const [overview, runs] = await Promise.all(
    ["", "runs"].map(async (address) => {
      const other = await page.context().newPage();
      await other.goto(`${site}#/acme/kernels/${address}`);
      await other.getByText(address ? "There are none" : "no results yet").waitFor();
      return other;
    }),
  );
  await open("");
  await shows("Building kernels");
  await click("link", /^1$/);
  await page.getByRole("status").getByText("Building kernels").waitFor();
  await page.evaluate(() => {
    const note = () => (window.hasFlashed ||= document.body.textContent.includes("without a report"));
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
  });
  writeFileSync(setting.go, "");
  await shows("1 regression in 2 benchmarks");
  assert.equal(await page.evaluate(() => window.hasFlashed), false);
  assert.match(
    await page.locator("summary", { hasText: "kernels.current.build.log" }).innerText(),
    / \d+\sB$/,
  );
  await page.getByText("kernels.current.build.log").click();
  await shows(setting.hostile);
  await runs.getByText("Change times, build.sh").first().waitFor();
  await overview.getByText("1 regressed").waitFor();
  await runs.getByRole("row", { name: "narrowed to 1 benchmark" }).getByRole("link").first().click();
  await runs.getByText("This is a narrowed run, which does not decide the check").waitFor();
});
