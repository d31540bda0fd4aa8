const STEPS: i64 = 1;

#[inline(never)]
fn checksum(mut sum: i64) -> i64 {
    for i in 0..STEPS * 3_000_000 {
        sum = (sum * 31 + i) % 1_000_003;
    }
    sum
}

fn main() {
    let input = std::fs::read(std::env::args().nth(1).unwrap()).unwrap();
    assert!(checksum(input[0].into()) != 7);
}
