// Writes down which JavaScript a thread was in, from V8's profiler.
//
// profsum has Node require this file in the runs that explain a rise, and reads the result with
// summarize/record/timelines.c.
"use strict";
const fs = require("fs");
const { fileURLToPath } = require("url");

const INTERVAL_US = 400;

/** @typedef {import('inspector').Profiler.Profile} Profile */
/** @typedef {import('inspector').Profiler.ProfileNode} ProfileNode */

/**
 * V8 knows where a caller starts, and how many of a function's own samples fell on each line.
 * @param {ProfileNode} node
 * @param {number} caller
 * @param {string[]} lines  gets a frame for the function, and one for each of those lines
 * @returns {{own: number, bySample: number[]}} the numbers of those frames
 */
function addFrames(node, caller, lines) {
    const { functionName, url, lineNumber } = node.callFrame;
    const file = url.startsWith("file:///") ? fileURLToPath(url) : url;
    const place = `${functionName || "(anonymous)"}\t${file}`.replaceAll("\n", " ");
    /** @param {number} line */
    const add = (line) => lines.push(`frame ${caller} ${file ? line : 0} ${place}`);
    const bySample = (node.positionTicks ?? []).flatMap(({ line, ticks }) =>
        Array(ticks).fill(add(line)),
    );
    return { own: add(lineNumber + 1), bySample };
}

/**
 * @param {Profile} profile
 * @param {string} thread
 * @returns {string}
 */
function timeline(profile, thread) {
    /** @type {string[]} */
    const lines = [];
    const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
    const frames = new Map([[profile.nodes[0].id, { own: 0, bySample: Array(0) }]]);
    // The loop also visits the entries that it adds.
    for (const [id, { own }] of frames) {
        for (const child of nodes.get(id)?.children ?? []) {
            frames.set(child, addFrames(/** @type {ProfileNode} */ (nodes.get(child)), own, lines));
        }
    }
    let timeUs = profile.startTime;
    profile.samples?.forEach((id, index) => {
        timeUs += profile.timeDeltas?.[index] ?? 0;
        const frame = frames.get(id);
        lines.push(`at ${thread} ${timeUs}000 ${frame?.bySample.pop() ?? frame?.own ?? 0}`);
    });
    return lines.join("\n") + "\n";
}

/** @param {string} folder */
function startSampling(folder) {
    const thread = fs.readlinkSync("/proc/thread-self").replace(/.*\//, "");
    const { writeFileSync } = fs;
    const session = new (require("inspector").Session)();
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.setSamplingInterval", { interval: INTERVAL_US });
    session.post("Profiler.start");
    const stop = () =>
        session.post("Profiler.stop", (error, result) => {
            try {
                if (!error)
                    writeFileSync(`${folder}/${thread}.stacks`, timeline(result.profile, thread));
            } catch {
                // The program must not notice.
            }
        });
    process.on("exit", stop);
    // A server is stopped by this signal, which a listener would keep from ending it.
    process.prependOnceListener("SIGTERM", () => {
        stop();
        if (!process.listenerCount("SIGTERM")) process.kill(process.pid, "SIGTERM");
    });
}

if (process.env.PROFSUM_STACKS && process.features.inspector) {
    startSampling(process.env.PROFSUM_STACKS);
}
