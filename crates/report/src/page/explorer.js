// Walks the graph that the library computed. It follows edges and multiplies their chances; what
// an attack does, and the odds from each state, come ready in the data.

/**
 * @typedef {[branch: number, target: number]} Edge
 * @typedef {[stats: number[], status: number, odds: string[], thousandths: number[],
 *   edges: Edge[]]} Vertex
 * @typedef {{text: string, side: number, chance: string, fraction: [string, string]}} Branch
 * @typedef {{stats: string[], fullHp: number}} Fighter
 * @typedef {{fighters: Fighter[], statuses: [text: string, isOver: boolean][], firstLevel: number,
 *   precision: number, isFixed: boolean, branches: Branch[], vertices: Vertex[]}} Graph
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
 * Rounds a positive fraction as the command does: halves to even, and never to 0 or 1 unless
 * the decimals are fixed.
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
  if (graph.isFixed || 100n * top >= bottom) {
    const hidesDigits = () => scaled(places) === "0" || scaled(places).length > places;
    while (!graph.isFixed && top < bottom && hidesDigits()) places++;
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
  const [stats, status, odds, thousandths, edges] = graph.vertices[path.at(-1)?.[1] ?? 0];
  const [turn, isOver] = graph.statuses[status];
  const level = graph.firstLevel + path.length;
  byId("status").textContent = level < 0 ? "Before the fight" : `Level ${level}: ${turn}`;
  const left = [...stats];
  graph.fighters.forEach((fighter, at) => {
    const own = left.splice(0, fighter.stats.length);
    const amounts = fighter.stats.map((name, stat) => `${own[stat]} ${name}`);
    byId(`state-${at}`).textContent = amounts.join(", ");
    byId(`hp-${at}`).style.width = `${(100 * own[0]) / fighter.fullHp}%`;
  });
  for (const side of [0, 1]) byId(`share-${side}`).style.width = `${thousandths[side] / 10}%`;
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
  byId("end").textContent = isOver ? "The fight is over." : "This page goes no deeper.";
  byId("trail").replaceChildren(
    ...path.map(([branch]) => {
      const step = element("li", graph.branches[branch].text);
      step.className = ["by-a", "by-b"][graph.branches[branch].side];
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
  const edges = graph.vertices[path.at(-1)?.[1] ?? 0][4];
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
