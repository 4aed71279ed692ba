// Chromium, in front of a proxy that puts the server behind a path prefix.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";

export const setting = JSON.parse(process.env.SETTING);

/** A test sets `isDown` to stand for a server that has stopped. */
export const server = { isDown: false };

const proxy = http.createServer((request, response) => {
  if (server.isDown || !request.url.startsWith("/bench/")) return response.writeHead(502).end();
  const { method, headers } = request;
  const onward = http.request({
    host: "127.0.0.1",
    port: setting.port,
    path: request.url.slice("/bench".length),
    method,
    headers,
  });
  onward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  request.pipe(onward);
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
export const site = `http://127.0.0.1:${proxy.address().port}/bench/`;

const browser = await chromium.launch({
  executablePath: setting.chromium,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
export const page = await (await browser.newContext({ hasTouch: true })).newPage();
page.setDefaultTimeout(60_000);

/** A test that expects one takes it out. */
export const complaints = [];
page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.stack));
const isOwn = (url) => url.startsWith(setting.file ?? site) || url.startsWith("data:");
page.on("request", (request) => isOwn(request.url()) || complaints.push(`it loaded ${request.url()}`));

afterEach(async () => {
  assert.deepEqual(complaints.splice(0), []);
  assert.equal(await page.locator("main img").count(), 0);
});

after(async () => {
  await browser.close();
  proxy.closeAllConnections();
  proxy.close();
});

export async function open(address) {
  await page.goto("about:blank");
  await page.goto(`${site}#/acme/kernels/${address}`);
  await page.locator("h1").waitFor();
}

export async function signIn(token) {
  await page.request.post(`${site}api/v1/session`, { headers: { Authorization: `Bearer ${token}` } });
}

export const shows = (text) => page.getByText(text).locator("visible=true").first().waitFor();

export const click = (role, name) => page.getByRole(role, { name }).first().click();
