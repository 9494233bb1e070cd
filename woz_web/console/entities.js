import { byId, make } from "../static/dom.js";

/**
 * @typedef {object} Table
 * @property {{label: string, value: string | null, refused: string[]}[]} belief
 * @property {string[]} requested
 * @property {string[]} columns
 * @property {{row: number, cells: string[], offered: boolean, fits: boolean}[]} entities
 * @property {number} found
 */

/**
 * @param {Table} table
 * @param {number | null} chosen
 * @param {string} what
 * @param {(row: number) => void} choose
 */
export function showTable(table, chosen, what, choose) {
  const asked = { label: "asks for", value: table.requested.join(", "), refused: [] };
  const items = [...table.belief, asked].map(({ label, value, refused }) => {
    const words = [value, ...refused.map((other) => `not ${other}`)].filter(Boolean).join(", ");
    return make("div", {}, make("dt", {}, label), make("dd", {}, words || "–"));
  });
  byId("belief").replaceChildren(...items);
  const cut = table.found > table.entities.length ? ` (${table.entities.length} shown)` : "";
  byId("found").textContent = `${what}: ${table.found}${cut}`;
  byId("columns").replaceChildren(...table.columns.map((column) => make("th", {}, column)));
  const rows = table.entities.map(({ row, cells: [name, ...cells], offered, fits }) => {
    const marks = [
      ...(offered ? [make("small", {}, "offered")] : []),
      ...(fits ? [] : [make("small", { className: "misfit" }, "no match")]),
    ];
    return make(
      "tr",
      { onclick: () => choose(row), ariaCurrent: String(row === chosen) },
      make("td", { title: name }, name, ...marks),
      ...cells.map((cell) => make("td", { title: cell }, cell)),
    );
  });
  byId("entities").replaceChildren(...rows);
}

/** Scroll the chosen row into view, below the table's heading. */
export function revealChosen() {
  const [box, row] = [byId("table"), byId("entities").querySelector('[aria-current="true"]')];
  if (!(row instanceof HTMLElement)) return;
  const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
  box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop - row.offsetHeight);
}
