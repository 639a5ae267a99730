// A card whose answer takes time. It shows progress, and keeps its last answer, marked as old.
import { make, problemList } from "./parts.js";
import { Refusal, isCancelled } from "./server.js";
import { element } from "./views.js";

/** @import { Progress } from "./types.js" */

export class Panel {
  #bar = make("progress", { "aria-label": "Progress" });
  #status = element("small", "");
  #trouble = element("div", "trouble");
  #body = element("div", "answer");
  /** For what is known before the answer is. */
  preface = element("div", "preface");
  #clock = 0;
  #turn = 0;

  /**
   * @param {string} id
   * @param {(Node | string)[]} heading The title, and any controls beside it.
   */
  constructor(id, ...heading) {
    const [title, ...controls] = heading;
    const head = element("header", "", element("h2", "", title), element("span", "badge old-mark", "Old"), ...controls);
    const working = element("div", "progress", this.#bar, this.#status);
    this.element = make("section", { id, class: "card panel" }, head, working, this.#trouble, this.preface, this.#body);
  }

  /** Says that the answer shown is for a fight that has since changed. */
  expire() {
    this.#begin();
    this.#status.textContent = "Waiting";
  }

  /** Stops showing work, and leaves any answer marked as old. */
  rest() {
    clearInterval(this.#clock);
    this.element.ariaBusy = "false";
  }

  /** @param {(Node | string)[]} content */
  show(...content) {
    this.rest();
    this.element.classList.remove("old");
    this.#trouble.replaceChildren();
    this.#body.replaceChildren(...content);
  }

  /** @param {Node} more */
  append(more) {
    this.#body.append(more);
  }

  /**
   * Shows an answer when it comes, and returns it, or else the refusal. Cancelling throws.
   * @template Answer
   * @param {(onProgress: (progress: Progress) => void) => Promise<Answer>} ask
   * @param {(answer: Answer) => (Node | string)[]} view
   * @returns {Promise<Answer | Refusal>}
   */
  async load(ask, view) {
    const [turn, began] = [this.#begin(), performance.now()];
    let parts = "Working";
    const tick = () => {
      this.#status.textContent = `${parts}, ${Math.round((performance.now() - began) / 1000)} s`;
    };
    tick();
    this.#clock = setInterval(tick, 250);
    try {
      const answer = await ask(({ done, total }) => {
        parts = total ? `${done} of ${total} fights` : `${done} tried`;
        if (total) this.#bar.value = done / total;
      });
      this.show(...view(answer));
      return answer;
    } catch (error) {
      if (turn === this.#turn) this.rest();
      if (!(error instanceof Refusal)) throw error;
      this.#trouble.replaceChildren(problemList(error.problems));
      return error;
    }
  }

  #begin() {
    clearInterval(this.#clock);
    this.#bar.removeAttribute("value");
    this.#trouble.replaceChildren();
    this.element.ariaBusy = "true";
    this.element.classList.toggle("old", this.#body.hasChildNodes());
    return ++this.#turn;
  }
}

/**
 * Lets work go on by itself. Being cancelled is no error.
 * @param {Promise<unknown>} work
 */
export function inBackground(work) {
  work.catch((error) => {
    if (!isCancelled(error)) reportError(error);
  });
}
