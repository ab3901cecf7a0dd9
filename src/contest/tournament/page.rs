//! The leaderboard: one HTML file that needs no other. Entrants' code and stderr stay off it.

use std::collections::HashMap;

use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde_json::json;

use super::pairings::Outcome;
use super::{Standing, Standings};
use crate::contest::{Cause, GameRecord};
use crate::games::super_xo::{Game, MoveState, Square};
use crate::texts::Texts;
use crate::{Error, Language, Result};

const PAGE: &str = include_str!("../../../templates/contest/leaderboard.html");
const STYLE: &str = include_str!("../../../templates/contest/leaderboard.css");
const SCRIPT: &str = include_str!("../../../templates/contest/replay.js");

pub(super) fn render(standings: &Standings, results: &[Outcome], texts: &Texts, language: Language) -> Result<String> {
    let played = || results.iter().filter_map(|(places, record)| Some((*places, record.as_ref()?)));
    let replay_of: HashMap<_, _> = played().zip(0..).flat_map(|(([a, b], _), i)| [([a, b], i), ([b, a], i)]).collect();
    let name_at: HashMap<_, _> = standings.entries.iter().map(|line| (line.arrival, &line.name)).collect();
    let replays = played().map(|(places, record)| {
        json!({"names": places.map(|place| name_at[&place]), "games": record.games.iter().map(replay).collect::<Vec<_>>()})
    });
    // With no "<" in it, nothing in the data can end its script element.
    let replays = replays.collect::<serde_json::Value>().to_string().replace('<', "\\u003c");

    let decimal_sign = texts.get("decimal_sign");
    let seconds = standings.rules.move_limit.to_string().replace('.', decimal_sign);
    let values = context! {
        language => language.code(),
        rules => texts.fill("rules", &[("games", &standings.rules.games), ("seconds", &seconds)]),
        pending => (standings.pending > 0).then(|| texts.fill("pending", &[("count", &standings.pending)])),
        causes => Cause::ALL.map(Cause::key).to_vec(),
        lines => standings.entries.iter().enumerate().map(|(i, _)| line(standings, i, &replay_of)).collect::<Vec<_>>(),
        any_games => !replay_of.is_empty(),
        replays => Value::from_safe_string(replays),
        style => Value::from_safe_string(STYLE.into()),
        script => Value::from_safe_string(SCRIPT.into()),
    };
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let texts = texts.clone();
    environment.add_function("text", move |key: String| texts.get(&key).to_owned());
    // The name's ending turns escaping on.
    let page = environment.render_named_str("leaderboard.html", PAGE, values);
    page.map_err(|e| Error::new(format!("cannot make the leaderboard: {e}")))
}

fn line(standings: &Standings, index: usize, replay_of: &HashMap<[usize; 2], usize>) -> Value {
    let own = &standings.entries[index];
    let meeting = |(other, wins): (&Standing, &Option<u32>)| {
        context! {
            opponent => other.name.as_str(),
            sibling => other.entrant == own.entrant,
            wins => *wins,
            losses => other.wins_against[index],
            replay => replay_of.get(&[own.arrival, other.arrival]).copied(),
        }
    };
    context! {
        rank => own.rank,
        tied => standings.entries.iter().filter(|other| other.rank == own.rank).count() > 1,
        name => own.name.as_str(),
        wins => own.wins,
        draws => own.draws,
        losses => own.losses,
        games => own.games,
        forfeits => own.forfeits.values().copied().collect::<Vec<_>>(),
        meetings => standings.entries.iter().zip(&own.wins_against).map(meeting).collect::<Vec<_>>(),
    }
}

/// A game as `replay.js` reads it, kept short because a contest has tens of thousands.
fn replay(record: &GameRecord) -> serde_json::Value {
    let game = Game::replay(record.moves.iter().copied());
    let digits = |square: &Square| format!("{}{}", square.row(), square.column());
    let legal = game.states().iter().filter_map(|state| match state {
        MoveState::Played(square) => Some(digits(square)),
        _ => None,
    });
    let ending = match (&record.forfeit, record.winner) {
        (Some(forfeit), _) => forfeit.cause.key(),
        (None, Some(_)) => "line",
        (None, None) => "draw",
    };
    json!([
        record.starter as usize,
        record.winner.map(|side| side as usize),
        legal.collect::<String>(),
        ending,
        game.winning_line().iter().map(digits).collect::<String>(),
        game.foul().map(|foul| record.moves[foul.number - 1]),
    ])
}
