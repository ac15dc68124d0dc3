// Sorts and filters the tables of the report. It reads only the page, and writes no markup.
"use strict";

const byId = (id) => document.getElementById(id);
const rows = [...byId("properties").tBodies[0].rows];
const collator = new Intl.Collator("en", { numeric: true });

function keyOf(cell, numeric) {
    const text = cell.dataset.key || (cell.querySelector("b") || cell).textContent;
    return numeric ? Number(text.replace(/,/g, "")) : text;
}

// A heading sorts one way, then the other, and then gives back the first order. Numbers start with the largest.
function makeSortable(table) {
    const body = table.tBodies[0];
    const original = [...body.rows];
    const headings = [...table.querySelectorAll("th[data-sort]")];

    function sortBy(heading) {
        const numeric = heading.dataset.sort === "number";
        const cycle = numeric ? ["descending", "ascending"] : ["ascending", "descending"];
        const order = cycle[cycle.indexOf(heading.getAttribute("aria-sort")) + 1];
        const compare = numeric ? (left, right) => left - right : collator.compare;
        const keyed = original.map((row) => [keyOf(row.cells[heading.cellIndex], numeric), row]);
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        if (order) {
            heading.setAttribute("aria-sort", order);
            keyed.sort(([left], [right]) => (order === "ascending" ? compare(left, right) : compare(right, left)));
        }
        body.replaceChildren();
        keyed.forEach(([, row]) => body.append(row));
    }

    for (const heading of headings) {
        const button = document.createElement("button");
        button.append(...heading.childNodes);
        button.addEventListener("click", () => sortBy(heading));
        heading.append(button);
    }
}

const verdictOf = (row) => row.cells[0].textContent;
const isAudit = byId("properties").className === "findings";
const firstWords = isAudit ? [...new Set(rows.map(verdictOf))] : ["true", "false", "unknown", "error"];
const verdicts = new Map([
    ["all that do not pass", (row) => row.className !== "holds"],
    ["fail", (row) => row.className === "fails"],
    ["pass", (row) => row.className === "holds"],
    ...firstWords.map((name) => [name, (row) => verdictOf(row) === name]),
]);

const texts = new Map();
function textOf(row) {
    if (!texts.has(row)) {
        const parts = row.querySelectorAll("td:not(:nth-child(2)), td > details > summary, pre");
        texts.set(row, Array.from(parts, (part) => part.textContent).join("\n").toLowerCase());
    }
    return texts.get(row);
}

function filter() {
    const hasVerdict = verdicts.get(byId("verdict").value) || (() => true);
    const model = byId("model").value;
    const words = byId("text").value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const row of rows) {
        const matches =
            hasVerdict(row) &&
            (!model || row.dataset.model === model) &&
            words.every((word) => textOf(row).includes(word));
        row.toggleAttribute("hidden", !matches);
        shown += matches;
    }
    byId("shown").textContent = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")} shown`;
}

function choose(control, value) {
    byId(control).value = value;
    filter();
    byId("filters").scrollIntoView();
    byId(control).focus();
}

// The name of a model becomes a button that shows its properties.
function offerModel(row) {
    const button = document.createElement("button");
    byId("model").add(new Option(row.cells[0].textContent, row.dataset.model));
    button.append(...row.cells[0].childNodes);
    button.addEventListener("click", () => choose("model", row.dataset.model));
    row.cells[0].append(button);
}

// A tree that several properties share is in the page once, and is copied where it is wanted.
function copyTree(event) {
    const link = event.target.closest("tr") && event.target.querySelector("figure > a");
    if (link) {
        const copy = byId(link.hash.slice(1)).cloneNode(true);
        copy.removeAttribute("id");
        link.replaceWith(copy);
    }
}

// A count in the headline shows its rows. Without this it leads to the first of them.
function offerCount(link) {
    if (!byId(link.hash.slice(1))) {
        link.replaceWith(link.textContent);
    }
    const choice = { fails: "fail", error: "error", undecided: "unknown", holds: "pass" }[link.hash.slice(1)];
    link.addEventListener("click", (event) => {
        event.preventDefault();
        byId("model").value = byId("text").value = "";
        choose("verdict", choice);
    });
}

for (const [name, test] of verdicts) {
    byId("verdict").add(new Option(`${name} (${rows.filter(test).length.toLocaleString("en")})`, name));
}
document.querySelectorAll("#models tbody tr").forEach(offerModel);
document.querySelectorAll("h1 a").forEach(offerCount);
document.addEventListener("toggle", copyTree, true);
document.querySelectorAll("table").forEach(makeSortable);
byId("model").parentNode.hidden = !byId("models");
byId("filters").addEventListener("input", filter);
byId("filters").hidden = false;
filter();
