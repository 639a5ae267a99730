// Small pieces that several panels use.
import { element } from "./views.js";

/** @import { Method, Problem } from "./types.js" */

/**
 * An element with attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {Node | string} label
 * @param {() => void} onClick
 * @param {Record<string, string>} [attributes]
 */
export function button(label, onClick, attributes = {}) {
  const made = make("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Gives a menu its options, unless it has them already.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} options Each is a value and its label.
 * @param {string} value
 */
export function fill(menu, options, value) {
  const present = [...menu.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(present) !== JSON.stringify(options)) {
    menu.replaceChildren(...options.map(([value, label]) => make("option", { value }, label)));
  }
  menu.value = value;
}

/**
 * Says whether some figures are exact or simulated.
 * @param {Method[]} figures
 */
export function methodOf(...figures) {
  const simulated = figures.filter((figure) => figure.method === "simulated").length;
  const exact = figures.some((figure) => figure.settled === false) ? "Exact bounds, not settled" : "Exact";
  const words = simulated === 0 ? exact : simulated === figures.length ? "Simulated" : "Simulated where marked ≈";
  return element("span", simulated > 0 ? "badge simulated" : "badge", words);
}

/** @param {Method} figure */
export const aboutSign = (figure) => (figure.method === "simulated" ? "≈" : "");

/**
 * A change in a chance, in percentage points.
 * @param {number} change
 */
export function points(change) {
  const size = Math.abs(100 * change);
  if (size < 1e-7) return element("span", "shift", "no change");
  const amount = size < 0.05 ? "under 0.1" : size.toFixed(1);
  return element("span", `shift ${change > 0 ? "up" : "down"}`, `${change > 0 ? "▲" : "▼"} ${amount} points`);
}

/** @param {Problem[]} problems */
export function problemList(problems) {
  const items = problems.map(({ file, sheet, cell, line, text, excerpt }) => {
    const spot = cell ? `cell ${cell}` : line ? `line ${line}` : "";
    const place = [sheet ?? file, spot].filter(Boolean).join(", ");
    const item = element("li", "", ...(place ? [element("strong", "place", place), " "] : []), text);
    if (excerpt) item.append(element("pre", "", excerpt));
    return item;
  });
  return element("ul", "problems", ...items);
}

/**
 * What the command would say beside the same answer.
 * @param {string[]} warnings
 */
export function remarks(warnings) {
  const items = warnings.map((warning) => element("li", "", warning.split("\n")[0]));
  return items.length > 0 ? [element("h4", "", "Warnings"), element("ul", "problems", ...items)] : [];
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number | null} side */
export const sideClass = (side) => (side === null ? "" : ["a", "b"][side]);
