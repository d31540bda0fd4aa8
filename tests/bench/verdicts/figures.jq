# The figures of the tables, from reports. Ratios are worked on as logarithms.

def mean: add / length;
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def deviation: mean as $mean | (map(pow(. - $mean; 2)) | add) / (length - 1) | sqrt;

def fixed($digits):
    (fabs * pow(10; $digits) | round | tostring) as $all
    | (("0" * ($digits + 1 - ($all | length))) // "") + $all
    | .[:-$digits] + "." + .[-$digits:];
def percent: (100 * . | fixed(2)) + "%";
def change: (if . < 0 then "-" else "+" end) + (100 * (exp - 1) | fixed(1)) + "%";
def row: "| " + (map(tostring) | join(" | ")) + " |";

# The mean with its 95% interval. The series for Student's t is good to 1% from six values.
def estimate:
    (1.96 + 2.372 / (length - 1) + 2.823 / pow(length - 1; 2)) as $t
    | ($t * deviation / (length | sqrt)) as $margin
    | mean
    | "\(change) [\(. - $margin | change), \(. + $margin | change)]";

# The same of a gate.
def measured: [.value, .low, .high | 1 + . / 100 | log | change] | "\(.[0]) [\(.[1]), \(.[2])]";

def log_ratios: transpose | map(.[1] / .[0] | log);

# Each round's ratio of the compared arm's value, or else its CPU time, to the reference's.
def rounds($quantity):
    . as $report
    | [.comparisons[0] | .reference, .arm]
    | map(. as $name | $report.arms[] | select(.name == $name) | .run_values)
    | map(sort_by(.name | [scan("[0-9]+") | tonumber]) | map(.values[$quantity]))
    | log_ratios;
def rounds: rounds("cpu_us_per_req");

def count(verdict): map(select(.verdict == verdict)) | length;
def tally:
    length, count("pass"), count("fail"), length - count("pass") - count("fail"),
    (map(.arms[0].runs) | "\(median) / \(max)"),
    (map(.seconds) | "\(median | round) / \(max | round)");
