import { byId, make } from "../static/dom.js";

/**
 * @typedef {object} Table
 * @property {{label: string, value: string | null}[]} belief
 * @property {string[]} requested
 * @property {string[]} columns
 * @property {{row: number, cells: string[], offered: boolean}[]} entities
 * @property {number} found
 */

/**
 * @param {Table} table
 * @param {number | null} chosen
 * @param {string} what
 * @param {(row: number) => void} choose
 */
export function showTable(table, chosen, what, choose) {
  const belief = [...table.belief, { label: "asks for", value: table.requested.join(", ") }];
  const items = belief.map(({ label, value }) =>
    make("div", {}, make("dt", {}, label), make("dd", { title: value ?? "" }, value || "–")),
  );
  byId("belief").replaceChildren(...items);
  const cut = table.found > table.entities.length ? ` (${table.entities.length} shown)` : "";
  byId("found").textContent = `${what}: ${table.found}${cut}`;
  byId("columns").replaceChildren(...table.columns.map((column) => make("th", {}, column)));
  const rows = table.entities.map(({ row, cells: [name, ...cells], offered }) =>
    make(
      "tr",
      { onclick: () => choose(row), ariaCurrent: String(row === chosen) },
      make("td", { title: name }, name, ...(offered ? [make("small", {}, "offered")] : [])),
      ...cells.map((cell) => make("td", { title: cell }, cell)),
    ),
  );
  byId("entities").replaceChildren(...rows);
  const [box, row] = [byId("table"), rows.find(({ ariaCurrent }) => ariaCurrent === "true")];
  if (row) {
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop - row.offsetHeight);
  }
}
