#!/usr/bin/env node
const STEPS = 1;

function checksum(sum) {
    for (let i = 0; i < STEPS * 30000; i++) sum = (sum * 31 + i) % 1000003;
    return sum;
}

require("http")
    .createServer((request, response) => response.end(`${checksum(request.url.length)}`))
    .listen(process.argv[2], "127.0.0.1");
