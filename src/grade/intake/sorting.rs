//! Decides which files are whose: whether a path is one pupil's work or a class's, and what belongs together.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::format::Format;
use super::names::{MoodleName, Stem};
use super::tree::{self, Content, Node};
use super::{Parcel, Piece};
use crate::input::fold;
use crate::{Error, Result};

/// The pupils that were found, and the files that are nobody's.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sorted {
    pub parcels: Vec<Parcel>,
    pub ignored: Vec<String>,
}

/// Sorts what `paths` lead to by pupil. `stem` is the name that the task asks for, in lower case.
pub(crate) fn sort(paths: &[PathBuf], stem: &str) -> Result<Sorted> {
    let mut sorter = Sorter { stem: Stem(stem), sorted: Sorted::default(), folders: HashMap::new() };
    let mut given = Vec::new();
    for path in paths {
        let (node, first) = (Node::on_disk(path)?, sorter.sorted.parcels.len());
        sorter.add_path(path, &node)?;
        given.extend(
            (first..sorter.sorted.parcels.len()).map(|_| node.format().is_some_and(|format| !format.is_work())),
        );
    }
    let Sorted { parcels, ignored } = sorter.sorted;
    let mut parcels = without_repeats(parcels, &given);
    tell_namesakes_apart(&mut parcels);
    Ok(Sorted { parcels, ignored })
}

struct Sorter<'a> {
    stem: Stem<'a>,
    sorted: Sorted,
    /// The files of the folders that bare workbooks lie in, each listed once.
    folders: HashMap<PathBuf, Vec<Node>>,
}

/// Whether the teacher named it, or it lies in what they named.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Given,
    Inner,
}

impl Sorter<'_> {
    fn add_path(&mut self, path: &Path, node: &Node) -> Result<()> {
        if matches!(&node.content, Content::Folder(_)) && node.pieces().is_empty() {
            return Err(Error::new("there are no files in this folder")
                .in_file(path)
                .mend("name the folder of the submissions"));
        }
        if let Some(members) = self.class_in(node, Level::Given) {
            self.add_class(&members);
            return Ok(());
        }
        let mut nodes = vec![node.clone()];
        nodes.extend(self.companions(path, node));
        let pupil = self.name_for(path, node);
        self.add_parcel(pupil, &nodes.iter().collect::<Vec<_>>());
        Ok(())
    }

    /// The files beside a bare one that belong with it.
    fn companions(&mut self, path: &Path, node: &Node) -> Vec<Node> {
        let moodle = MoodleName::parse(&node.name).map(|moodle| moodle.participant);
        if !matches!((node.format(), moodle), (Some(Format::Workbook(_)), _) | (Some(_), Some(_))) {
            return Vec::new();
        }
        let (stem, folder) = (self.stem, path.parent().unwrap_or(Path::new("")));
        let files = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let paths = tree::list_folder(folder).unwrap_or_default();
            paths.iter().filter(|path| path.is_file()).map(|path| Node::file(path)).collect()
        });
        let others = || files.iter().filter(|other| other.name != node.name);
        if moodle.is_some() {
            return others()
                .filter(|other| MoodleName::parse(&other.name).map(|m| m.participant) == moodle)
                .cloned()
                .collect();
        }
        let documents = |belongs: &dyn Fn(&Node) -> bool| -> Vec<Node> {
            others()
                .filter(|other| matches!(other.format(), Some(Format::Document(_))) && belongs(other))
                .cloned()
                .collect()
        };
        let owner = stem.owner(node.stem());
        let alone = !others().any(|other| matches!(other.format(), Some(Format::Workbook(_))));
        let only_text = others().filter(|other| other.holds(Format::is_text)).count() == 1;
        let rules: [&dyn Fn(&Node) -> bool; 3] = [
            &|other| fold(other.stem()) == fold(node.stem()),
            &|other| other.holds(Format::is_text) && stem.owner(other.stem()) == owner,
            &|other| alone && other.holds(Format::is_text) && (only_text || stem.is_in(other.stem())),
        ];
        rules.into_iter().map(documents).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// What to call the one pupil whose work `path` is.
    fn name_for(&self, path: &Path, node: &Node) -> String {
        let inner = node.children().and_then(|children| <[Node; 1]>::try_from(children).ok());
        let inner = inner.as_ref().map(|[only]| only.stem()).filter(|name| self.stem.is_person(name));
        if let Some(name) = inner.filter(|_| !self.stem.is_person(node.stem())) {
            return name.to_owned();
        }
        let folder = path.parent().map(tree::name_of).filter(|folder| !self.stem.owner(folder).is_empty());
        folder.filter(|_| self.stem.owner(node.stem()).is_empty()).unwrap_or_else(|| node.stem().to_owned())
    }

    /// The members of the class in a folder or zip; `None` if it is one pupil's.
    fn class_in(&self, node: &Node, level: Level) -> Option<Vec<Node>> {
        if MoodleName::parse(&node.name).is_some() || (level == Level::Inner && self.stem.is_person(node.stem())) {
            return None;
        }
        let children = node.children()?;
        if children.iter().any(|child| MoodleName::parse(&child.name).is_some()) {
            return Some(children);
        }
        let groups = self.groups(&children);
        let whole = groups.iter().filter(|group| self.is_whole(group)).count();
        let works: Vec<&Node> = children.iter().filter(|child| child.holds(Format::is_work)).collect();
        let holds_class = match (&works[..], children.len()) {
            // A folder around the class, such as unzipping makes.
            ([only], 1) => match self.class_in(only, level) {
                Some(members) => return Some(members),
                None => false,
            },
            ([only], _) => self.class_in(only, Level::Inner).is_some(),
            _ => false,
        };
        let is_class = match level {
            Level::Inner => whole >= 3,
            Level::Given => whole >= 2 || self.is_loose_class(node, &children),
        };
        (is_class || holds_class).then_some(children)
    }

    /// Whether these could be a pupil's whole submission, and more than another version of one.
    fn is_whole(&self, group: &[&Node]) -> bool {
        let (first, holds) = (group[0], |wanted| group.iter().any(|node| node.holds(wanted)));
        let is_folder = first.format().is_none();
        let is_packed =
            group.iter().any(|node| matches!(node.format(), Some(Format::Zip | Format::Foreign("foreign.archive"))));
        let is_named = !self.stem.owner(first.stem()).is_empty();
        !self.stem.is_variant(first.stem())
            && (is_packed
                || (holds(Format::is_work) && holds(Format::is_text))
                || (is_folder && is_named && (holds(Format::is_work) || self.stem.is_person(first.stem()))))
    }

    /// Whether files that do not come in pairs still bear several pupils' names, or are an inbox with one zip so far.
    fn is_loose_class(&self, node: &Node, children: &[Node]) -> bool {
        let owners = |wanted| -> HashSet<String> {
            children.iter().filter(|child| child.holds(wanted)).map(|child| self.stem.owner(child.stem())).collect()
        };
        let (works, texts) = (owners(Format::is_work), owners(Format::is_text));
        let nameless = works.contains("") || texts.contains("");
        let is_folder = node.format().is_none();
        let only_zips =
            children.iter().all(|child| child.format() == Some(Format::Zip) || !child.holds(Format::is_work));
        if self.stem.is_person(node.stem()) || (!is_folder && self.stem.is(node.stem())) {
            return false;
        }
        works.len() >= 3
            || (!nameless && (works.len() == 2 || (is_folder && only_zips && works.len() == 1 && texts.is_empty())))
    }

    /// The nodes by pupil: works by their names, and each document with the work of its name or else of its owner.
    fn groups<'n>(&self, nodes: &'n [Node]) -> Vec<Vec<&'n Node>> {
        let key = |node: &Node| match MoodleName::parse(&node.name) {
            Some(moodle) => format!("/{}", moodle.participant),
            None => fold(node.stem()),
        };
        let (leaders, followers): (Vec<&Node>, Vec<&Node>) = nodes
            .iter()
            .partition(|node| node.format().is_none_or(Format::is_work) && !self.stem.is_draft(node.stem()));
        let mut groups: IndexMap<String, Vec<&Node>> = IndexMap::new();
        let mut by_owner: HashMap<String, String> = HashMap::new();
        for node in leaders {
            groups.entry(key(node)).or_default().push(node);
            by_owner.entry(self.stem.owner(node.stem())).or_insert_with(|| key(node));
        }
        for node in followers {
            let own = key(node);
            let leader = by_owner.get(&self.stem.owner(node.stem())).filter(|_| !groups.contains_key(&own));
            groups.entry(leader.cloned().unwrap_or(own)).or_default().push(node);
        }
        groups.into_values().collect()
    }

    fn add_class(&mut self, members: &[Node]) {
        for group in self.groups(members) {
            let first = group[0];
            let is_named = !self.stem.owner(first.stem()).is_empty();
            let is_pupil = MoodleName::parse(&first.name).is_some()
                || group.iter().any(|node| node.holds(Format::is_work))
                || (is_named && (first.format().is_none() || group.iter().any(|node| node.holds(Format::is_text))));
            match self.class_in(first, Level::Inner) {
                Some(inner) => {
                    self.add_class(&inner);
                    self.sorted.ignored.extend(group[1..].iter().map(|node| node.source.clone()));
                }
                None if is_pupil => self.add_parcel(first.stem().to_owned(), &group),
                None => self.sorted.ignored.extend(group.iter().map(|node| node.source.clone())),
            }
        }
    }

    fn add_parcel(&mut self, pupil: String, nodes: &[&Node]) {
        let main = nodes
            .iter()
            .find(|node| node.holds(Format::is_work))
            .filter(|_| nodes[0].format().is_none())
            .unwrap_or(&nodes[0]);
        let moodle = MoodleName::parse(&main.name).or_else(|| MoodleName::parse(&pupil));
        self.sorted.parcels.push(Parcel {
            participant: moodle.as_ref().map(|moodle| moodle.participant),
            pupil: moodle.map_or(pupil.as_str(), |moodle| moodle.pupil).trim().to_owned(),
            source: main.source.clone(),
            pieces: nodes.iter().flat_map(|node| node.pieces()).collect(),
        });
    }
}

/// `grade inbox/*` names a workbook and its PDF, or each of a pupil's files from Moodle: they are one submission.
fn without_repeats(parcels: Vec<Parcel>, is_document: &[bool]) -> Vec<Parcel> {
    let place = |piece: &Piece| (piece.file.clone(), piece.entry);
    let works = parcels.iter().zip(is_document).filter(|(_, is_document)| !**is_document);
    let taken: HashSet<_> = works.flat_map(|(parcel, _)| &parcel.pieces).map(place).collect();
    let mut seen = HashSet::new();
    let mut is_new = |parcel: &Parcel, is_document: bool| {
        let mut places: Vec<_> = parcel.pieces.iter().map(place).collect();
        places.sort();
        !(is_document && places.iter().all(|place| taken.contains(place)))
            && (parcel.participant.is_none() || seen.insert((parcel.participant, places)))
    };
    parcels
        .into_iter()
        .zip(is_document)
        .filter(|(parcel, is_document)| is_new(parcel, **is_document))
        .map(|(parcel, _)| parcel)
        .collect()
}

fn tell_namesakes_apart(parcels: &mut [Parcel]) {
    let details: [fn(usize, &Parcel) -> String; 2] = [
        |_, parcel| parcel.participant.map_or_else(|| parcel.source.clone(), |participant| participant.to_string()),
        |index, _| (index + 1).to_string(),
    ];
    for detail in details {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for parcel in &*parcels {
            *counts.entry(parcel.pupil.to_lowercase()).or_default() += 1;
        }
        for (index, parcel) in parcels.iter_mut().enumerate() {
            if counts[&parcel.pupil.to_lowercase()] > 1 || parcel.pupil.is_empty() {
                parcel.pupil = format!("{} ({})", parcel.pupil, detail(index, parcel)).trim().to_owned();
            }
        }
    }
}
