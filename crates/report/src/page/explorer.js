// Walks the graph that the library computed. It follows edges and multiplies their chances; what
// an attack does, and the odds from each state, come ready in the data.

/**
 * @typedef {[branch: number, target: number]} Edge
 * @typedef {[hp: number[], pp: number[], winner: number | null, odds: string[],
 *   thousandths: number[], edges: Edge[]]} Vertex
 * @typedef {{text: string, chance: string, fraction: [string, string]}} Branch
 * @typedef {{fighters: string[], actors: number[], precision: number, branches: Branch[],
 *   vertices: Vertex[]}} Graph
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Graph} */
const graph = JSON.parse(byId("graph").textContent ?? "");

/** @type {Edge[]} The edges taken from the root. */
const path = [];

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @returns {[bigint, bigint]} The path's probability in lowest terms. */
function pathFraction() {
  let [top, bottom] = [1n, 1n];
  for (const [branch] of path) {
    top *= BigInt(graph.branches[branch].fraction[0]);
    bottom *= BigInt(graph.branches[branch].fraction[1]);
  }
  let [divisor, rest] = [bottom, top];
  while (rest > 0n) [divisor, rest] = [rest, divisor % rest];
  return [top / divisor, bottom / divisor];
}

/**
 * Rounds a positive fraction as the command does: halves to even, and never to 0 or 1.
 * @param {[bigint, bigint]} fraction
 */
function decimal([top, bottom]) {
  /** @param {number} places */
  const scaled = (places) => {
    const product = top * 10n ** BigInt(places);
    const [whole, twice] = [product / bottom, 2n * (product % bottom)];
    return String(twice > bottom || (twice === bottom && whole % 2n === 1n) ? whole + 1n : whole);
  };
  let places = graph.precision;
  if (100n * top >= bottom) {
    while (top < bottom && (scaled(places) === "0" || scaled(places).length > places)) places++;
    const digits = scaled(places).padStart(places + 1, "0");
    return `${digits[0]}.${digits.slice(1)}`;
  }
  let exponent = 0;
  while (top * 10n ** BigInt(exponent) < bottom) exponent++;
  const digits = scaled(exponent + places - 1);
  if (digits.length > places) exponent--;
  const tail = places > 1 ? `.${digits.slice(1, places)}` : "";
  return `${digits[0]}${tail}e-${String(exponent).padStart(2, "0")}`;
}

function render() {
  const [hp, pp, winner, odds, thousandths, edges] = graph.vertices[path.at(-1)?.[1] ?? 0];
  const [fullHp] = graph.vertices[0];
  const actor = graph.fighters[graph.actors[path.length]];
  const turn = winner === null ? `${actor}'s turn` : `${graph.fighters[winner]} wins`;
  byId("status").textContent = `Level ${path.length}: ${turn}`;
  for (const side of [0, 1]) {
    byId(`state-${side}`).textContent = `${hp[side]} HP, ${pp[side]} PP`;
    byId(`hp-${side}`).style.width = `${(100 * hp[side]) / fullHp[side]}%`;
    byId(`share-${side}`).style.width = `${thousandths[side] / 10}%`;
  }
  odds.forEach((chance, ending) => (byId(`odds-${ending}`).textContent = chance));
  const fraction = pathFraction();
  byId("path-chance").textContent = decimal(fraction);
  byId("path-fraction").textContent = fraction[1] === 1n ? "1" : fraction.join("/");

  byId("outcomes").replaceChildren();
  for (const edge of edges) {
    const { text, chance } = graph.branches[edge[0]];
    const button = element("button", element("span", text), element("span", chance));
    button.addEventListener("click", () => stepDown(edge));
    byId("outcomes").append(button);
  }
  byId("end").hidden = edges.length > 0;
  byId("end").textContent = winner === null ? "This page goes no deeper." : "The fight is over.";
  byId("trail").replaceChildren(
    ...path.map(([branch], level) => {
      const step = element("li", graph.branches[branch].text);
      step.className = ["by-a", "by-b"][graph.actors[level]];
      return step;
    }),
  );
  // Unlike `disabled`, this lets a button keep the keyboard's focus.
  for (const id of ["back", "restart"]) byId(id).ariaDisabled = String(path.length === 0);
}

function outcomes() {
  return [...byId("outcomes").querySelectorAll("button")];
}

/** @param {Edge} edge */
function stepDown(edge) {
  path.push(edge);
  render();
  (outcomes()[0] ?? byId("back")).focus();
}

/** Steps back, and returns the button of the outcome that was undone. */
function stepBack() {
  const undone = path.pop();
  render();
  const edges = graph.vertices[path.at(-1)?.[1] ?? 0][5];
  return undone && outcomes()[edges.indexOf(undone)];
}

byId("back").addEventListener("click", stepBack);
byId("restart").addEventListener("click", () => {
  path.length = 0;
  render();
});
byId("explorer").addEventListener("keydown", (event) => {
  const buttons = outcomes();
  const at = buttons.findIndex((button) => button === document.activeElement);
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "ArrowDown") buttons.at((at + 1) % buttons.length)?.focus();
  else if (event.key === "ArrowUp") buttons.at(Math.max(at, 0) - 1)?.focus();
  else if (event.key === "ArrowRight") buttons[at]?.click();
  else if (event.key === "ArrowLeft" || event.key === "Backspace") stepBack()?.focus();
  else return;
  event.preventDefault();
});
render();
