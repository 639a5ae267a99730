// Chances as percentages, with the full figure at hand.
import { actionButton, element } from "./elements.js";

/**
 * Nothing but 0 and 1 shows as 0% or 100%. `percent` in `figure.rs` does the same.
 * @param {number} share
 */
export function percentText(share) {
  const points = 100 * share;
  if (share <= 0) return "0%";
  if (share >= 1) return "100%";
  if (share < 1e-6) return "<0.0001%";
  if (share < 1e-3) return `${points.toPrecision(2)}%`;
  if (share > 0.999) return ">99.9%";
  if (Math.abs(points - Math.round(points)) < 1e-9) return `${Math.round(points)}%`;
  return `${(Math.round(10 * points) / 10).toFixed(1)}%`;
}

/**
 * A percentage. Its full figure shows on hovering, and in its place under `figuresToggle`.
 * @param {import("./types.js").Figure | number} figure
 */
export function percent(figure) {
  const { text, full } =
    typeof figure === "number"
      ? { text: percentText(figure), full: String(Number(figure.toPrecision(9))) }
      : figure;
  const made = element("span", "figure", element("span", "short", text), element("span", "full", full));
  made.title = full;
  return made;
}

/** @param {import("./types.js").Chance} chance */
export function chanceFigure([value, fraction]) {
  if (!fraction) return percent(value);
  return percent({ value, text: percentText(value), full: fraction.replace(/\/1$/, "") });
}

/** A button that switches every percentage on the page to its full figure, and back. */
export function figuresToggle() {
  const toggle = () => {
    button.ariaPressed = String(document.documentElement.classList.toggle("full-figures"));
  };
  const button = actionButton("figures-toggle", toggle, "Full figures");
  button.ariaPressed = String(document.documentElement.classList.contains("full-figures"));
  return button;
}
