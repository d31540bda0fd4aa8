// Brings the page to life. Everything but the flame graphs can be read without it.
/* global Graphs, LongTable, Timelines, labelCells, linkSubjects */

/**
 * Choosing a bucket in the legend leaves only that one in the bars, lined up to be compared.
 * @param {Element} figure
 */
function connectLegend(figure) {
    const buttons = [...figure.querySelectorAll("button")];
    for (const button of buttons) {
        button.addEventListener("click", () => {
            const chosen = button.ariaPressed === "true" ? undefined : button.dataset.series;
            buttons.forEach((each) => (each.ariaPressed = String(each.dataset.series === chosen)));
            for (const part of figure.querySelectorAll(".part")) {
                part.classList.toggle("chosen", part.getAttribute("data-series") === chosen);
            }
            figure.classList.toggle("has-choice", chosen !== undefined);
        });
    }
}

for (const table of document.querySelectorAll("table")) {
    labelCells(table);
    new LongTable(table);
}
document.querySelectorAll("figure.bars").forEach(connectLegend);
new Timelines();
const graphs = new Graphs();
linkSubjects(graphs.figures);
