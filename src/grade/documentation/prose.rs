//! Whether formulas come with sentences, rather than bare labels.

use super::quote;
use crate::input::fold;

/// Words that labels lack and sentences rarely do, without accents.
const GLUE: &str = "a az egy es ha hogy nem meg mar van volt vagy de is ez ezt azt ami amely akkor csak minden \
                    the an and if that which is are it of to when with for not each";
/// A sentence has this many words if it has glue and a full stop; one more for want of a stop, and three for want of glue.
const SENTENCE: usize = 4;
/// Explanations in a part of their own, after the formulas, are enough from this many words on.
const WORDS_APART: usize = 80;
/// Fewer words than this, none of them among the formulas, are only an introduction.
const INTRODUCTION: usize = 50;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Amount {
    None,
    Little,
    Enough,
}

pub(super) struct Prose {
    pub amount: Amount,
    pub quote: Option<String>,
}

/// Weighs the prose of a text whose formulas start at `places`.
pub(super) fn around(text: &str, places: &[usize]) -> Prose {
    let bounds: Vec<usize> = [0].into_iter().chain(places.iter().copied()).chain([text.len()]).collect();
    let stretches: Vec<Vec<Vec<&str>>> = bounds.windows(2).map(|pair| sentences(&text[pair[0]..pair[1]])).collect();
    let words = |stretches: &[Vec<Vec<&str>>]| stretches.iter().flatten().map(Vec::len).sum::<usize>();
    // What stands before the first formula or after the last may be about anything.
    let between = &stretches[1..stretches.len() - 1];
    let amount = match between.iter().filter(|sentences| !sentences.is_empty()).count() {
        explained if explained >= 3 || words(&stretches[1..]) >= WORDS_APART => Amount::Enough,
        0 if words(&stretches) == 0 || (words(&stretches) < INTRODUCTION && between.len() > 2) => Amount::None,
        _ => Amount::Little,
    };
    Prose {
        amount,
        quote: between.iter().chain(&stretches).flatten().next().map(|sentence| quote(&sentence.join(" "))),
    }
}

/// The runs of words that read as sentences. A formula or a colon ends a run; a number or an address inside one does not.
fn sentences(text: &str) -> Vec<Vec<&str>> {
    let mut runs = vec![Vec::new()];
    for chunk in text.split_whitespace() {
        let is_formula = chunk.contains(['=', '$', '!']) && chunk.len() > 1 && !chunk.ends_with('!');
        if !is_formula {
            runs.last_mut().into_iter().for_each(|run| run.push(chunk));
        }
        if is_formula || chunk.ends_with([':', '.', '!', '?']) {
            runs.push(Vec::new());
        }
    }
    runs.retain(|run| is_sentence(run));
    runs
}

fn is_sentence(run: &[&str]) -> bool {
    let bare = run.iter().map(|chunk| chunk.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: Vec<String> =
        bare.filter(|word| !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '-')).map(fold).collect();
    let has_glue = words.iter().any(|word| GLUE.split_whitespace().any(|glue| glue == word));
    let has_stop = run.last().is_some_and(|last| last.ends_with(['.', '!', '?']));
    words.len() >= SENTENCE + usize::from(!has_stop) + 3 * usize::from(!has_glue)
}
