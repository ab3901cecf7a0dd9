//! Who has entered, and with what.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Tournament, to_json, visible_files};
use crate::contest::Source;
use crate::contest::record::{FORMAT, read_json};
use crate::contest::source::Kind;
use crate::input::{decode, fold};
use crate::{Error, Result, write_file};

const CARD: &str = "entry.json";
const LONGEST_NAME: usize = 60;

/// What `entry.json` holds.
#[derive(Serialize, Deserialize)]
struct Card {
    format: u32,
    entrant: String,
    second: bool,
    /// The program, beside the card; `None` for our own bot.
    file: Option<String>,
}

/// One program in a tournament.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The name of its folder, such as `001-ana`.
    pub id: String,
    /// Who sent it.
    pub entrant: String,
    /// How it is listed: the entrant's name, followed by 2 for a second entry.
    pub name: String,
    file: Option<PathBuf>,
    pub(super) digest: String,
}

impl Entry {
    fn read(folder: &Path) -> Result<Self> {
        let Card { entrant, second, file, .. } = read_json(&folder.join(CARD), "an entry's card")?;
        let id = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = if second { format!("{entrant}2") } else { entrant.clone() };
        let entry = Self { id, entrant, name, file: file.map(|file| folder.join(file)), digest: String::new() };
        Ok(Self { digest: entry.source()?.digest(), ..entry })
    }

    pub(super) fn source(&self) -> Result<Source> {
        self.file.as_deref().map_or_else(|| Ok(Source::bot()), Source::read)
    }
}

impl Tournament {
    /// The entries, in the order of their arrival.
    ///
    /// # Errors
    /// When an entry's folder is damaged.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        visible_files(&self.folder.join("entries"))?.iter().filter(|p| p.is_dir()).map(|p| Entry::read(p)).collect()
    }

    /// Keeps a copy of `source` as the first or second entry of `entrant`.
    ///
    /// # Errors
    /// For a third entry, and for a name that is empty, too long, or could be taken for another entry's.
    pub fn enter(&self, entrant: &str, source: &Source) -> Result<Entry> {
        let entrant = tidy_name(entrant)?;
        let _lock = self.lock("entering")?;
        let entries = self.entries()?;
        let second = is_second_entry(&entrant, &entries)?;
        let last = entries.iter().filter_map(|entry| entry.id.split('-').next()?.parse::<u32>().ok()).max();
        let id = format!("{:03}-{}{}", u64::from(last.unwrap_or(0)) + 1, slug(&entrant), if second { "2" } else { "" });
        let file = (source.kind != Kind::Bot).then(|| source.file_name());

        // The folder is filled under a hidden name, so that no run sees half an entry.
        let [draft, folder] = [format!(".{id}"), id].map(|name| self.folder.join("entries").join(name));
        if let Some(file) = &file {
            write_file(&draft.join(file), &source.bytes)?;
        }
        write_file(&draft.join(CARD), &to_json(&Card { format: FORMAT, entrant, second, file })?)?;
        fs::rename(&draft, &folder).map_err(|e| Error::writing(&folder, &e))?;
        Entry::read(&folder)
    }
}

fn tidy_name(typed: &str) -> Result<String> {
    let name = decode(typed.as_bytes()).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    // Invisible characters and changes of writing direction would let one name pass for another.
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{2069}');
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(is_hidden) {
        let mend = format!("choose one of 1 to {LONGEST_NAME} visible characters");
        return Err(Error::new(format!("{typed:?} cannot be an entrant's name")).mend(mend));
    }
    Ok(name)
}

/// Both names that an entrant can be listed under are theirs from the first entry on.
fn is_second_entry(entrant: &str, entries: &[Entry]) -> Result<bool> {
    let listings = |name: &str| ["", "2"].map(|suffix| fold(name).replace(' ', "") + suffix);
    let ours = listings(entrant);
    let (own, others): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.entrant == entrant);
    if let Some(other) = others.iter().find(|other| listings(&other.entrant).iter().any(|name| ours.contains(name))) {
        let other = &other.entrant;
        return Err(Error::new(format!("the name \"{entrant}\" collides with the entrant \"{other}\""))
            .mend(format!("if it is the same person, enter as \"{other}\"; if not, choose another name")));
    }
    match own[..] {
        [] => Ok(false),
        // If the organiser has removed the first entry, its place is free again.
        [only] => Ok(only.name == entrant),
        _ => Err(Error::new(format!("\"{entrant}\" has already entered twice")).mend("the rules allow no third entry")),
    }
}

/// The name as far as it is safe in any file system and shell.
fn slug(name: &str) -> String {
    let plain = fold(name).replace('đ', "d");
    let words: Vec<&str> = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "entry".into() } else { words.join("-").chars().take(24).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entrant_has_two_entries_and_both_their_names() {
        let folder = tempfile::tempdir().unwrap();
        let tournament = Tournament::open_or_start(folder.path()).unwrap();
        let enter = |name| tournament.enter(name, &Source::bot()).map(|entry| (entry.id, entry.name));
        let refusal = |name| enter(name).unwrap_err().cause().to_owned();

        assert_eq!(enter("Đuro Čić").unwrap(), ("001-duro-cic".into(), "Đuro Čić".into()));
        for taken in ["đuro cic", "Đuro Čić2", "ĐuroČić 2"] {
            assert!(refusal(taken).contains("collides"), "{taken}");
        }
        assert_eq!(enter(" Đuro\u{a0} C\u{30c}ić").unwrap(), ("002-duro-cic2".into(), "Đuro Čić2".into()));
        assert!(refusal("Đuro Čić").contains("twice"));

        assert_eq!(enter("R2D2").unwrap().1, "R2D2");
        assert!(refusal("R2D").contains("collides"));
        assert_eq!(enter("../..").unwrap().0, "004-entry");
        for bad in ["", " ", "a\u{1b}[2J", "R2\u{200d}D2", &"x".repeat(61)] {
            assert!(tournament.enter(bad, &Source::bot()).unwrap_err().cause().contains("cannot be"), "{bad}");
        }
        assert_eq!(tournament.entries().unwrap().len(), 4);
    }
}
