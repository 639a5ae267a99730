// Builds the page from nodes and never from markup, so that users' text stays text.

/** The classes of the first side, the second, and neither. */
export const SIDE_CLASSES = ["a", "b", "neither"];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * A coloured part of a bar.
 * @param {string} className
 * @param {number} share
 * @param {"width" | "height"} [extent]
 */
export function fill(className, share, extent = "width") {
  const part = element("i", className);
  part.style[extent] = `${100 * share}%`;
  return part;
}

/**
 * A button that does nothing while it is marked as disabled. Unlike one that is `disabled`, it
 * keeps the keyboard's focus.
 * @param {string} className
 * @param {(event: MouseEvent) => void} act
 * @param {...(string | Node)} children
 */
export function actionButton(className, act, ...children) {
  const button = element("button", className, ...children);
  button.type = "button";
  button.addEventListener("click", (event) => button.ariaDisabled === "true" || act(event));
  return button;
}
