// The page's frame: which book is on show, and how the studio stands with it.
import { chosen, onChoice, setTrials, trials } from "./address.js";
import { make } from "./parts.js";
import { sampleList } from "./samples.js";
import { brokenBook } from "./saves.js";
import { Server } from "./server.js";
import { element, figuresToggle } from "./views.js";
import { Workbench } from "./workbench.js";

/** @import { News, Saved } from "./types.js" */

const status = make("p", { id: "status", role: "status" }, "Connecting");
const alert = make("div", { role: "alert" });
const stage = element("div", "");
const server = new Server(hear, () => {
  const words = "Start it again, and open the new address that it prints.";
  alert.replaceChildren(make("section", { id: "errors", class: "card" }, element("h2", "", "The studio has stopped"), words));
  status.replaceChildren("Stopped");
  document.body.classList.add("stale");
  news = null;
});

/** @type {{book: string, workbench: Workbench} | null} */
let open = null;
/** @type {News | null} */
let news = null;

const bar = element("header", "bar", element("strong", "", "Studio"), status, figuresToggle());
document.querySelector("main")?.replaceChildren(bar, alert, stage);
onChoice(draw);

/** @param {News} latest */
function hear(latest) {
  const [seen, { saved }] = [news?.saved, latest];
  news = latest;
  if (saved) {
    const isBroken = saved.problems.length > 0;
    alert.replaceChildren(isBroken ? brokenBook(saved.problems, saved.revision > 0) : "");
    document.body.classList.toggle("stale", isBroken);
    const time = new Date().toLocaleTimeString();
    status.replaceChildren("Following ", element("code", "", saved.path), `, read at ${time}`);
    if (seen && saved.changedIn > seen.revision) dropOvertakenTrials(saved);
  }
  draw();
}

/**
 * A trial would hide what was just typed into its cell, so the spreadsheet wins.
 * @param {Saved} saved
 */
function dropOvertakenTrials({ changes }) {
  const changed = new Set(changes.map(({ name }) => name.toLowerCase()));
  setTrials(new Map([...trials()].filter(([cell]) => !changed.has(cell.toLowerCase()))));
}

function draw() {
  if (!news) return;
  const { saved, samples } = news;
  const sample = samples.find(({ name }) => name === chosen("sample"));
  if (saved?.revision === 0) return;
  const book = saved?.path ?? sample?.name;
  if (open?.book !== book || !stage.hasChildNodes()) {
    open?.workbench.close();
    open = book === undefined ? null : { book, workbench: new Workbench(server, sample ? { sample: book } : "saved") };
    stage.replaceChildren(open?.workbench.element ?? sampleList(samples));
    const back = make("a", { href: "#" }, "All samples");
    if (!saved) status.replaceChildren(...(sample ? ["The sample ", element("code", "", sample.name), " · ", back] : []));
  }
  open?.workbench.update(saved);
}
