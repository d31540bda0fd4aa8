const modulus = require("modulus");

const STEPS = 1;

function checksum(sum) {
    for (let i = 0; i < STEPS * 5000000; i++) sum = (sum * 31 + i) % modulus;
    return sum;
}

process.exitCode = checksum(require("fs").readFileSync(process.argv[2])[0]) < 0 ? 1 : 0;
