// A flame graph's frames, and the questions that can be asked of them. The page's scripts are
// joined, in the order of their names, into one module.
/* exported readFrames, findFrames, formatCost, formatChange, frameChange, AFTER, BEFORE */

/**
 * @typedef {object} Series A bucket.
 * @property {number} id
 * @property {string} name
 * @property {string} classes
 */

/**
 * @typedef {object} Graph As summarize/render/html_flame.c writes it.
 * @property {number} decimals
 * @property {string} unit
 * @property {boolean} isPruned
 * @property {string[]} sides The names of AFTER and BEFORE; empty unless it is differential.
 * @property {Series[]} series
 * @property {number[][]} frames Parent, name, series, then total and self cost for each side.
 */

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {Series | undefined} series
 * @property {Frame | undefined} parent
 * @property {Frame[]} children Widest first.
 * @property {number} depth
 * @property {number[]} total By side.
 * @property {number[]} self By side.
 */

const AFTER = 0;
const BEFORE = 1;

/**
 * @param {Graph} graph
 * @param {string[]} names
 * @returns {Frame[]} Widest first, and parents before their children.
 */
function readFrames(graph, names) {
    const series = new Map(graph.series.map((each) => [each.id, each]));
    /** @type {Frame[]} */
    const frames = [];
    for (const [parentId, nameId, seriesId, ...costs] of graph.frames) {
        const parent = parentId < 0 ? undefined : frames[parentId];
        const frame = {
            name: names[nameId],
            series: series.get(seriesId),
            parent,
            children: [],
            depth: parent ? parent.depth + 1 : 0,
            total: [costs[0], costs[2] ?? 0],
            self: [costs[1], costs[3] ?? 0],
        };
        parent?.children.push(frame);
        frames.push(frame);
    }
    return frames;
}

/**
 * A query is a substring in any case, or a /regular expression/ as in a rule file.
 * @param {string} query
 * @returns {(name: string) => boolean}
 * @throws {SyntaxError}
 */
function nameTest(query) {
    const parts = /^\/(.+)\/(i?)$/.exec(query);
    if (parts) {
        const pattern = new RegExp(parts[1], parts[2]);
        return (name) => pattern.test(name);
    }
    const lowered = query.toLowerCase();
    return (name) => name.toLowerCase().includes(lowered);
}

/**
 * The frames that match, and by side the cost of the stacks that hold any, each counted once.
 * @param {Frame[]} frames
 * @param {string} query
 * @returns {{matches: Set<Frame>, total: number[]}}
 * @throws {SyntaxError}
 */
function findFrames(frames, query) {
    const test = nameTest(query);
    const matches = new Set(frames.filter((frame) => frame.parent && test(frame.name)));
    /** @type {Set<Frame | undefined>} */
    const counted = new Set();
    const total = [0, 0];
    for (const frame of frames) {
        if (counted.has(frame.parent)) {
            counted.add(frame);
        } else if (matches.has(frame)) {
            counted.add(frame);
            total[AFTER] += frame.total[AFTER];
            total[BEFORE] += frame.total[BEFORE];
        }
    }
    return { matches, total };
}

/** @param {number[]} costs By side. */
function frameChange(costs) {
    return costs[AFTER] - costs[BEFORE];
}

/**
 * With the tables' decimals, or up to two more where those would show nothing but zeros.
 * @param {number} cost
 * @param {{decimals: number, unit: string}} style
 */
function formatCost(cost, { decimals, unit }) {
    const isTiny = decimals > 0 && cost !== 0 && Math.abs(cost) < 0.5 * 10 ** -decimals;
    const digits = isTiny ? decimals + 2 : decimals;
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    return cost.toLocaleString("en-US", options) + unit;
}

/**
 * @param {number} change
 * @param {{decimals: number, unit: string}} style
 */
function formatChange(change, { decimals, unit }) {
    const text = formatCost(Math.abs(change), { decimals, unit: unit === "%" ? " pp" : unit });
    return /[1-9]/.test(text) ? (change > 0 ? "+" : "-") + text : text;
}
