// The page that `--report html=FILE` writes. It holds its report, and has no server.

import { html } from "./lib/dom.js";
import { Page, showView } from "./lib/page.js";
import { trackScrolling } from "./lib/state.js";
import { headline, reportPart } from "./parts/report.js";
import { whyView } from "./parts/why.js";

/** @type {import("./lib/types.js").Report} */
const report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const page = new Page([...new Set(report.benchmarks.map(({ suite }) => suite))]);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

function show() {
  showView(
    main,
    whyView(page, report) ?? [html("h1", {}, headline(report)), ...reportPart(page, report, null)],
  );
}

trackScrolling();
addEventListener("hashchange", show);
show();
