//! Learns the Super X-O bot's evaluation from nothing, by self-play. It takes a few minutes on one core:
//!
//! ```text
//! cargo run --release --example train_super_xo -- src/games/super_xo/bot/weights.bin
//! ```

// The search is private to the library, so it is compiled in here once more.
#[allow(dead_code, unused_imports)]
#[path = "../src/games/super_xo/mod.rs"]
mod super_xo;

use std::collections::VecDeque;

use fastrand::Rng;
use super_xo::Position;
use super_xo::bot::board::Board;
use super_xo::bot::network::{FEATURES, HIDDEN, Network, SCALE, SCORE_SCALE, features};
use super_xo::bot::search::{Budget, Search};
use super_xo::bot::{square_of, wins_at_once};

const ROUNDS: usize = 300;
const GAMES_PER_ROUND: usize = 200;
const STEPS_PER_ROUND: usize = 40_000;
const REMEMBERED_SAMPLES: usize = 600_000;
/// How far a position's target leans on what happened later rather than on its own search.
const LAMBDA: f32 = 0.7;

struct Sample {
    features: [[u16; 4]; 9],
    /// The mover's chance of winning.
    target: f32,
}

/// The network in floating point, laid out as [`Network`] is.
struct Model(Vec<[f32; HIDDEN]>);

impl Model {
    fn random(random: &mut Rng) -> Self {
        let mut rows = vec![[0.0; HIDDEN]; FEATURES + 1];
        rows.as_flattened_mut().fill_with(|| (random.f32() - 0.45) * 0.05);
        rows[FEATURES] = std::array::from_fn(|i| if i % 2 == 0 { 0.3 } else { -0.3 });
        Self(rows)
    }

    /// One step of gradient descent on the cross-entropy. Gives the squared error before the step.
    fn learn(&mut self, sample: &Sample, rate: f32) -> f32 {
        let active = sample.features.as_flattened().iter().map(|&feature| usize::from(feature));
        let sums = active.clone().fold([0.0; HIDDEN], |sums, row| std::array::from_fn(|i| sums[i] + self.0[row][i]));
        let (hidden, output) = (sums.map(|sum: f32| sum.max(0.0)), self.0[FEATURES]);
        let error = sigmoid(hidden.iter().zip(output).map(|(unit, weight)| unit * weight).sum()) - sample.target;

        let slopes = std::array::from_fn(|i| if hidden[i] > 0.0 { output[i] } else { 0.0 });
        for (row, slopes) in active.map(|row| (row, slopes)).chain([(FEATURES, hidden)]) {
            self.0[row].iter_mut().zip(slopes).for_each(|(weight, slope)| *weight -= rate * error * slope);
        }
        error * error
    }

    fn to_bytes(&self) -> [u8; (FEATURES + 1) * HIDDEN * 2] {
        let weights = self.0.as_flattened();
        std::array::from_fn(|i| ((weights[i / 2] * SCALE as f32).round() as i16).to_le_bytes()[i % 2])
    }
}

fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Plays one game, with random moves at the start and now and then, so that lopsided positions are seen too.
fn self_play(search: &mut Search, budget: Budget, random: &mut Rng) -> Vec<Sample> {
    let (mut position, mut samples, mut explored) = (Position::default(), Vec::new(), Vec::new());
    let opening = random.usize(1..8);
    while position.outcome().is_none() {
        let board = Board::from(&position);
        let Some((best, score)) = search.best(&board, budget, random) else { break };
        let play = |square| position.play(square).ok();
        let exploration = (samples.len() < opening || random.f32() < 0.04)
            .then(|| random.choice(position.legal_moves()).and_then(play))
            .flatten()
            .filter(|next| wins_at_once(next).is_none());
        samples.push(Sample { features: features(&board), target: sigmoid(score as f32 / SCORE_SCALE as f32) });
        explored.push(exploration.is_some());
        position = exploration.or_else(|| square_of(best).and_then(play)).expect("the search gives legal moves");
    }
    // What followed a random move says nothing of the position before it.
    for i in (1..samples.len()).rev().filter(|&i| !explored[i - 1]) {
        samples[i - 1].target += LAMBDA * (1.0 - samples[i].target - samples[i - 1].target);
    }
    samples
}

fn main() -> std::io::Result<()> {
    let path = std::env::args_os().nth(1).ok_or_else(|| std::io::Error::other("name the file to write"))?;
    let mut random = Rng::with_seed(1);
    let mut model = Model::random(&mut random);
    let mut samples = VecDeque::new();
    for round in 0..ROUNDS {
        let progress = round as f32 / ROUNDS as f32;
        let mut search = Search::new(Network::from_bytes(&model.to_bytes()), 15);
        let budget = Budget::Positions(200 + (1200.0 * progress) as u64);
        for _ in 0..GAMES_PER_ROUND {
            samples.extend(self_play(&mut search, budget, &mut random));
        }
        samples.drain(..samples.len().saturating_sub(REMEMBERED_SAMPLES));

        let rate = 0.01 * (1.0 - progress) + 0.0005;
        let error: f32 = (0..STEPS_PER_ROUND).map(|_| model.learn(&samples[random.usize(..samples.len())], rate)).sum();
        eprintln!("round {round}: mean squared error {:.4}", error / STEPS_PER_ROUND as f32);
    }
    std::fs::write(path, model.to_bytes())
}
