import { request } from "../lib/api.js";
import { fill, html, link, remark, tokenField } from "../lib/dom.js";

/** @import { Repository } from "../lib/types.js" */

/** @param {() => void} done */
function tokenForm(done) {
  const field = tokenField();
  const complaint = html("p", { role: "alert" });
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      const answer = await request("session", {
        method: "POST",
        headers: { Authorization: `Bearer ${field.value.trim()}` },
      });
      const { repository } = await answer.json();
      if (`${location.hash.split("?")[0]}/`.toLowerCase().startsWith(`#/${repository.toLowerCase()}/`))
        done();
      else location.hash = `#/${repository}/`;
    } catch (error) {
      fill(complaint, error instanceof Error && error.message);
    }
  }
  return [
    html(
      "form",
      { class: "controls", onsubmit: submit },
      html("label", {}, "Read token", field),
      html("button", {}, "Sign in"),
    ),
    complaint,
    remark(
      "The operator makes one with ",
      html("code", {}, "benchgate-server --config FILE token create OWNER/NAME"),
      ". This browser keeps it in a cookie.",
    ),
  ];
}

/** @param {() => void} done */
export const signInView = (done) => [html("h1", {}, "This needs a token"), tokenForm(done)];

/** @param {boolean} maySkip Whether an only repository is opened at once. @param {() => void} reload */
export async function homeView(maySkip, reload) {
  /** @type {{repositories: Repository[], takes_tokens: boolean, signed_in: boolean}} */
  const { repositories, takes_tokens, signed_in } = await (await request("repositories")).json();
  if (repositories.length === 1 && maySkip) location.replace(`#/${repositories[0].name}/`);
  const signOut = () => request("session", { method: "DELETE" }).then(reload);
  return [
    html("h1", {}, "Repositories"),
    html(
      "ul",
      {},
      repositories.map(({ name }) => html("li", {}, link(`#/${name}/`, name))),
    ),
    repositories.length === 0 &&
      !takes_tokens &&
      remark(
        "There are none yet. Add a history with ",
        html("code", {}, "benchgate import data.js --database FILE"),
        ".",
      ),
    takes_tokens && [
      remark("A private repository shows here once you give its token."),
      ...tokenForm(reload),
    ],
    signed_in && html("button", { onclick: signOut }, "Sign out"),
  ];
}
