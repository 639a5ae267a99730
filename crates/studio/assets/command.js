// The command that prints what is on show, and the clipboard.

/** @import { Fight, Option, Saved } from "./types.js" */

/** @param {string} word */
function quoted(word) {
  if (/^[\w.,=+%/-]+$/.test(word)) return word;
  // Double quotes also work on Windows, but Unix shells look inside them.
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

/**
 * Options as a shell takes them.
 * @param {Option[]} options
 */
export const spelt = (options) => options.map(([flag, value]) => `${flag}${value.startsWith("-") ? "=" : " "}${quoted(value)}`).join(" ");

/**
 * @param {Map<string, string>} cells
 * @returns {Option[]}
 */
export const asSettings = (cells) => [...cells].map(([cell, value]) => ["--set", `${cell}=${value}`]);

/**
 * The command for a fight's odds. A sample is written to a folder first.
 * @param {Fight["book"]} book
 * @param {Saved | null} saved
 * @param {Option[]} options
 */
export function oddsCommand(book, saved, options) {
  if (typeof book === "string") return `project1 odds ${spelt([[saved?.flag ?? "--battle", saved?.path ?? ""], ...options])}`;
  const folder = `sample-${book.sample}`;
  return `project1 init ${folder} --template ${book.sample}; project1 odds ${spelt([["--battle", folder], ...options])}`;
}

/**
 * A button that copies some text, and says so. If the browser will not, it shows the text to select.
 * @param {string} label
 * @param {() => Promise<string> | string} text
 */
export function copyButton(label, text) {
  const made = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: label });
  made.addEventListener("click", async () => {
    // The fight's own panel says what is wrong with one that has no command.
    const words = await Promise.resolve(text()).catch(() => null);
    if (words === null) return;
    try {
      await navigator.clipboard.writeText(words);
      made.textContent = "Copied";
      setTimeout(() => (made.textContent = label), 1500);
    } catch {
      prompt("Press Ctrl-C to copy this.", words);
    }
  });
  return made;
}
