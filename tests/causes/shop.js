// A program in which tests/scripts/check-causes.sh plants a regression.
function price(cents) {
    const times = 1;
    let sum = cents;
    for (let i = 0; i < 2000 * times; i++) sum = (sum * 31 + i) % 1000003;
    return sum;
}

function send() {
    const pauseMs = 0;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
}

send();
let total = 0;
for (let cents = 0; cents < 2000; cents++) total += price(cents);
console.log(total > 0);
