// Makes links of the names in the page's text: to a section, or to a function in a flame graph.
/* global addressOf, counted, element, plainView */
/* exported linkFunctions, linkSubjects */

/**
 * Links the functions in the tables of a graph's section, or of the page if it has no sections.
 * @param {HTMLElement} figure
 * @param {number} graph
 * @param {FlameData} data
 */
function linkFunctions(figure, graph, data) {
    const section = figure.closest("details");
    // Prose also names arms, and one may well be called "main".
    const arms = [...(section?.querySelectorAll("summary code") ?? [])];
    const places = section ? "td code, :scope > p code" : "td code";
    for (const code of (section ?? document).querySelectorAll(places)) {
        const text = code.textContent ?? "";
        const isArm = !code.closest("td") && arms.some((arm) => arm.textContent === text);
        if (isArm || code.closest("a")) continue;
        const module = code.closest("td")?.nextElementSibling?.textContent?.trim();
        const inModule = `${text} in ${module}`;
        const view = data.viewOfName(data.functionNamed.has(inModule) ? inModule : text);
        if (!view) continue;
        const link = element("a");
        link.href = addressOf({ ...plainView(graph), ...view });
        code.replaceWith(link);
        link.append(code);
    }
}

/**
 * Gives an address to each link that the report made to a section or a graph, which may be unread.
 * @param {Element[]} figures
 */
function linkSubjects(figures) {
    const graphs = new Map(figures.map((figure, index) => [figure, index]));
    for (const link of document.querySelectorAll("a[data-to]")) {
        const target = document.getElementById(link.getAttribute("data-to") ?? "");
        if (!target) continue;
        const graph = graphs.get(target);
        const view = { ...plainView(graph ?? 0), function: link.textContent ?? "" };
        link.setAttribute("href", graph === undefined ? `#${target.id}` : addressOf(view));
    }
    const overview = document.querySelector("[data-block=overview]");
    const lost = overview?.querySelectorAll("tr:has(a:not([href]))").length;
    if (!lost) return;
    const text = `No link in ${counted(lost, "row")}: the details were left out to keep the page small.`;
    overview.after(element("p", "aside", text));
}
