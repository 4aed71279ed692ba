import { facts, folded, html, remark } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { table } from "./table.js";

/** @import { CodeDiff, Kernel, Resources } from "../lib/types.js" */

const LINES_AT_ONCE = 5000;

/** @type {[keyof Resources, string][]} */
const FIGURES = [
  ["instructions", "Instructions"],
  ["registers", "Registers"],
  ["shared_bytes", "Shared B"],
  ["stack_bytes", "Stack B"],
  ["spill_bytes", "Spills B"],
];

/** @param {Kernel} kernel @param {keyof Resources} key */
function figure({ previous, current }, key) {
  const [before, after] = [previous?.[key], current?.[key]];
  return previous && current && before !== after
    ? html("strong", {}, `${before ?? "?"} → ${after ?? "?"}`)
    : (after ?? before ?? "?");
}

/** @param {Kernel} kernel */
function diffOf({ diff = "", diff_cut }) {
  const lines = diff.split("\n");
  if (!diff)
    return remark(diff_cut ? "Its diff was not kept." : "There are no changed instructions to show.");
  const text = html("pre", { tabindex: 0 });
  const button = html("button", { onclick: showMore }, `Show more of the ${counted(lines.length, "line")}`);
  function showMore() {
    const start = text.childElementCount;
    for (const line of lines.slice(start, start + LINES_AT_ONCE))
      text.append(
        html(
          "span",
          { class: line.startsWith("+") ? "added" : line.startsWith("-") && "removed" },
          `${line}\n`,
        ),
      );
    button.hidden = text.childElementCount === lines.length;
  }
  showMore();
  return [
    text,
    button,
    diff_cut &&
      remark(
        "Only the start of the diff was kept. ",
        html("code", {}, "benchgate code-diff"),
        " shows all of it.",
      ),
  ];
}

/** One kernel's figures and instructions. @param {Kernel} kernel */
export const kernelDiff = (kernel) =>
  html(
    "div",
    {},
    facts(
      `${kernel.status}, ${kernel.architecture}`,
      ...FIGURES.map(([key, title]) => [
        `${title.replace(/ B$/, "")} `,
        figure(kernel, key),
        title.endsWith(" B") && "\u00a0B",
      ]),
    ),
    diffOf(kernel),
  );

/** @param {CodeDiff} code @param {number} index Its place among the report's. */
export function codeDiff({ not_compared, summary, kernels }, index) {
  /** @param {Kernel[]} some @param {string} id */
  const list = (some, id) =>
    table(
      some,
      [
        {
          title: "Kernel",
          cell: ({ name, status, architecture }) => [
            html("span", { class: "name" }, name),
            html("div", { class: "quiet" }, `${status}, ${architecture}`),
          ],
        },
        ...FIGURES.map(([key, title]) => ({
          title,
          cell: (/** @type {Kernel} */ kernel) => figure(kernel, key),
          kind: /registers|spill/.test(key) ? "number" : "number wide",
        })),
      ],
      {
        id: `${id} kernels ${index}`,
        first: 20,
        details: { key: ({ name, architecture }) => `${name} ${architecture}`, contents: diffOf },
      },
    );
  const differing = kernels.filter(({ status }) => status !== "identical");
  return html(
    "div",
    {},
    not_compared.map((reason) => remark(`Not compared: ${reason}`)),
    differing.length > 0 && list(differing, "differing"),
    summary.identical > 0 &&
      folded(
        `identical ${index}`,
        `${counted(summary.identical, "kernel")} of ${summary.kernels} identical`,
        () =>
          list(
            kernels.filter(({ status }) => status === "identical"),
            "identical",
          ),
      ),
  );
}
