// The line to the server: questions go out, and answers, progress and news of saves come in.

/** @import { Fight, News, Problem, Progress, Question } from "./types.js" */

/** The server would not answer, and says why. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems.map((problem) => problem.text).join("\n"));
    this.problems = problems;
  }
}

/** @param {unknown} error */
export const isCancelled = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * @typedef {object} Waiting
 * @property {number} id
 * @property {(answer: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(progress: Progress) => void} onProgress
 */

export class Server {
  /** @type {Map<string, Waiting>} */
  #lanes = new Map();
  #count = 0;
  #socket;

  /**
   * @param {(news: News) => void} onNews
   * @param {() => void} onClose
   */
  constructor(onNews, onClose) {
    const address = new URL("socket", location.href);
    address.protocol = "ws:";
    this.#socket = new WebSocket(address);
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.news) return onNews(message.news);
      const waiting = this.#lanes.get(message.lane);
      if (!waiting || message.cancelled || waiting.id !== message.id) return;
      if (message.progress) return waiting.onProgress(message.progress);
      this.#lanes.delete(message.lane);
      if (message.problems) waiting.reject(new Refusal(message.problems));
      else waiting.resolve(message.answer);
    };
    this.#socket.onclose = () => {
      this.cancelAll();
      onClose();
    };
  }

  /**
   * Asks a question, and cancels the one before it in the same lane.
   * @param {string} lane
   * @param {Fight} fight
   * @param {Question} question
   * @param {{onProgress?: (progress: Progress) => void, signal?: AbortSignal}} [options]
   * @returns {Promise<any>}
   */
  ask(lane, fight, question, { onProgress = () => {}, signal } = {}) {
    this.cancel(lane);
    const id = ++this.#count;
    signal?.addEventListener("abort", () => this.#lanes.get(lane)?.id === id && this.cancel(lane));
    return new Promise((resolve, reject) => {
      this.#lanes.set(lane, { id, resolve, reject, onProgress });
      if (!this.#send({ lane, id, job: { fight, question } })) this.cancel(lane);
    });
  }

  /** @param {string} lane */
  cancel(lane) {
    const waiting = this.#lanes.get(lane);
    if (!waiting) return;
    this.#lanes.delete(lane);
    this.#send({ lane, id: waiting.id });
    waiting.reject(new DOMException("A newer question took its place.", "AbortError"));
  }

  cancelAll() {
    for (const lane of [...this.#lanes.keys()]) this.cancel(lane);
  }

  /** @param {object} message */
  #send(message) {
    const isOpen = this.#socket.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify(message));
    return isOpen;
  }
}
