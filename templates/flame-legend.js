// What a flame graph's colours mean, and what its widths cannot show.
/* global AFTER, BEFORE, element, functionLink */
/* exported flameLegend, removedFunctions */

const MOST_REMOVED_NAMED = 5;

// A sampled profile misses rare functions by chance; those were not removed.
const LEAST_REMOVED_SHARE = 0.005;

/**
 * @param {FlameData} data
 * @param {number} fullChange
 */
function flameLegend({ frames, graph, write }, fullChange) {
    const legend = element("div", "legend");
    if (write.isDifferential) {
        const less = element("span", "", write.change(-fullChange));
        const more = element("span", "", write.change(fullChange));
        legend.append(less, element("i", "ramp"), more);
    }
    const used = new Set(frames.map((frame) => frame.series));
    for (const series of graph.series.filter((each) => used.has(each))) {
        const entry = element("span");
        entry.append(element("i", series.classes), series.name);
        legend.append(entry);
    }
    return legend;
}

/**
 * @param {FlameData} data
 * @param {View} view
 */
function removedFunctions({ functions, graph, root, write }, view) {
    const least = LEAST_REMOVED_SHARE * root.total[BEFORE];
    const removed = functions.filter(({ total }) => total[AFTER] === 0 && total[BEFORE] > least);
    const line = element("p", "removed");
    if (!removed.length) return line;
    line.append(`Only in ${graph.sides[BEFORE]}: `);
    removed.slice(0, MOST_REMOVED_NAMED).forEach(({ name, total }, i) => {
        line.append(i ? ", " : "", functionLink(view, name), ` ${write.change(-total[BEFORE])}`);
    });
    const more = removed.length - MOST_REMOVED_NAMED;
    if (more > 0) line.append(`, and ${more} more`);
    return line;
}
