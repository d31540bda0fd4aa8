// Finds names by text or by regular expression, without ever holding up the page.
/* exported NameSearch */

const LONGEST_SEARCH_MS = 3000;

/** @typedef {Uint8Array | string} Found By name, whether it matches; or why there is no answer. */

/** The whole program of the worker, which is sent the names and then patterns. */
function searchInWorker() {
    /** @type {string[]} */
    let names = [];
    self.onmessage = ({ data }) => {
        if (Array.isArray(data)) names = data;
        else self.postMessage(Uint8Array.from(names, (name) => Number(data.test(name))));
    };
}

/** The page's policy accepts a worker's address only as a trusted type, where there are any. */
function workerAddress() {
    const program = new Blob([`(${searchInWorker})()`], { type: "text/javascript" });
    const address = URL.createObjectURL(program);
    const rules = { createScriptURL: () => address };
    const policy = Reflect.get(window, "trustedTypes")?.createPolicy("search", rules) ?? rules;
    return policy.createScriptURL(address);
}

class NameSearch {
    /** @param {string[]} names */
    constructor(names) {
        this.names = names;
        /** @type {string[] | undefined} */
        this.lowered = undefined;
        /** @type {string | undefined} */
        this.address = undefined;
        /** @type {Worker | undefined} */
        this.worker = undefined;
        /** @type {number | undefined} Set while the worker is busy. */
        this.timer = undefined;
    }

    /**
     * A query is a substring in any case, or a /regular expression/. One with a bare slash inside,
     * such as /usr/lib/, is a path. A later search cancels this one.
     * @param {string} query
     * @param {(found: Found) => void} answer
     */
    find(query, answer) {
        this.cancel();
        const parts = /^\/((?:[^\\/]|\\.)+)\/(i?)$/.exec(query);
        if (!parts) {
            const text = query.toLowerCase();
            this.lowered ??= this.names.map((name) => name.toLowerCase());
            const found = new Uint8Array(this.lowered.length);
            this.lowered.forEach((name, i) => (found[i] = name.includes(text) ? 1 : 0));
            answer(found);
            return;
        }
        try {
            this.findInWorker(new RegExp(parts[1], parts[2]), answer);
        } catch (error) {
            if (!(error instanceof SyntaxError)) throw error;
            answer("Not a valid regular expression");
        }
    }

    /**
     * A pattern can take hours, and only a worker can be stopped.
     * @param {RegExp} pattern
     * @param {(found: Found) => void} answer
     */
    findInWorker(pattern, answer) {
        if (!this.worker) {
            this.address ??= workerAddress();
            this.worker = new Worker(this.address ?? "");
            this.worker.postMessage(this.names);
        }
        /** @param {string} reason */
        const giveUp = (reason) => {
            this.cancel();
            answer(reason);
        };
        this.timer = setTimeout(giveUp, LONGEST_SEARCH_MS, "This expression takes too long");
        this.worker.onerror = () => giveUp("Regular expressions need the page opened as a file");
        this.worker.onmessage = ({ data }) => {
            clearTimeout(this.timer);
            this.timer = undefined;
            answer(data);
        };
        this.worker.postMessage(pattern);
    }

    cancel() {
        if (this.timer === undefined) return;
        clearTimeout(this.timer);
        this.worker?.terminate();
        this.timer = this.worker = undefined;
    }
}
