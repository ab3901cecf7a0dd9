//! `cargo bench --bench games [-- chomp|triples]`. The Chomp baseline needs a C++ compiler named `c++`.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use playsheet::games::chomp::{Board, Solution};

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, benchmark) in [("chomp", chomp as fn()), ("triples", triples)] {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            benchmark();
        }
    }
}

/// The result, and the seconds of the fastest of three runs.
fn timed<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let runs = (0..3).map(|_| {
        let start = Instant::now();
        (black_box(work()), start.elapsed().as_secs_f64())
    });
    runs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn chomp() {
    let folder = tempfile::tempdir().unwrap();
    let sieve = folder.path().join("sieve");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/sieve.cpp");
    assert!(Command::new("c++").args(["-O2", source, "-o"]).arg(&sieve).status().unwrap().success());

    println!("board   lost positions   playsheet   C++ sieve   ratio");
    for (cols, rows) in [(10, 12), (12, 12), (14, 14)] {
        let (solution, ours) = timed(|| Solution::of(Board::new(cols, rows).unwrap()).unwrap());
        let (output, theirs) =
            timed(|| Command::new(&sieve).args([cols, rows].map(|n| n.to_string())).output().unwrap());
        let lost = solution.lost_positions().len();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), lost.to_string());
        println!("{cols}×{rows} {lost:>16} {ours:>9.3} s {theirs:>9.3} s {:>7.1}", theirs / ours);
    }
}

/// The baseline is the smallest grid: in linear time a cell costs the same in all of them.
fn triples() {
    println!("grid        players   read and score   per cell");
    for players in [1, 2, 26] {
        for side in [250, 1000, 4000] {
            let mut random = fastrand::Rng::with_seed(1);
            let mut input = format!("{side} {side}\n{players}\n").into_bytes();
            for _ in 0..side {
                input.extend((0..side).map(|_| b'A' + random.u8(..players)).chain([b'\n']));
            }
            let (_, seconds) = timed(|| playsheet::read_grid_from(&input[..]).unwrap().scores());
            let each = seconds * 1e9 / f64::from(side * side);
            println!("{side:>4}×{side:<4} {players:>9} {seconds:>14.4} s {each:>7.1} ns");
        }
    }
}
