//! Times rivals in turn, so that a noisy moment hits them alike, and prints their ratios.

use std::hint::black_box;
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_millis(400);
const FEWEST_ROUNDS: usize = 5;

/// The best time of each rival, in seconds.
pub fn race<const N: usize>(mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < FEWEST_ROUNDS || start.elapsed() < BUDGET {
        for (rival, best) in rivals.iter_mut().zip(&mut best) {
            let start = Instant::now();
            rival();
            *best = best.min(start.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    best
}

/// A rival that calls `function` on each value, and drops what it returns.
pub fn over<'a, T>(values: &'a [String], mut function: impl FnMut(&'a str) -> T) -> impl FnMut() {
    move || {
        values
            .iter()
            .for_each(|value| drop(black_box(function(black_box(value)))))
    }
}

pub fn gigabytes_a_second(values: &[String], seconds: f64) -> String {
    format!(
        "{:.2}",
        values.iter().map(String::len).sum::<usize>() as f64 / seconds / 1e9
    )
}

/// How many times faster `ours` is than `theirs`, marked if that is under the target.
pub fn ratio(theirs: f64, ours: f64, target: f64) -> String {
    let ratio = theirs / ours;
    format!(
        "{ratio:.1}×{}",
        if ratio < target { " (missed)" } else { "" }
    )
}

pub fn heading(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

pub fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}
