//! From placed tables and single cells to a link for each cell of the fitted model.

use indexmap::IndexSet;

use super::anchors::Neighbours;
use super::like_fields::{self, Group};
use super::matching::Located;
use super::pairing::{self, Role};
use super::pivots::Pivots;
use super::placing::{Field, Placement};
use super::tables::Table;
use super::{Constants, Correspondence, Link, Locator, Version, records, singles};
use crate::marking::address::{Address, filled};
use crate::marking::checks::Check;
use crate::marking::fit::Resize;
use crate::support::input::fold;
use crate::workbook::Range;

/// Like fields end, above and below, at so many empty lines.
const MOST_EMPTY: usize = 4;
/// A label says what a cell is up to so far from it.
const LABEL_DISTANCE: u32 = 3;
/// A heading is the model's from this likeness on.
const SAME_HEADING: f32 = 0.55;

struct Placed {
    table: Table,
    placement: Placement,
    /// For each record of the fitted model.
    records: Vec<Option<u32>>,
    groups: Vec<Group>,
}

pub(super) struct Linker<'a> {
    locator: &'a Locator<'a>,
    pub located: Located,
    tables: Vec<Placed>,
    places: Correspondence,
}

impl<'a> Linker<'a> {
    pub fn new(locator: &'a Locator<'a>, constants: Constants) -> Self {
        let (ours, theirs) = (&locator.model.book.sheets, &locator.pupil.book.sheets);
        let likely = |sheet: usize| {
            let named = theirs.iter().position(|other| fold(&other.name) == fold(&ours[sheet].name));
            named.unwrap_or(sheet.min(theirs.len().saturating_sub(1)))
        };
        let places = Correspondence {
            resize: Resize::default(),
            constants,
            has_resized_lookup: false,
            is_free: false,
            unrelated: locator.unrelated.clone(),
            reserved: Vec::new(),
            is_in_place: false,
            links: Default::default(),
            odd: Default::default(),
            claimed: Default::default(),
            pivots: Pivots::all(locator.model, locator.pupil),
            anchors: Vec::new(),
            sheets: (0..ours.len()).map(likely).collect(),
        };
        Self { locator, located: Located::default(), tables: Vec::new(), places }
    }

    /// For a workbook that has the model's cells and words, each at its address.
    pub fn in_place(mut self) -> Correspondence {
        let Locator { task, model, .. } = self.locator;
        for cell in model.cells().chain(task.inputs.iter().copied().flat_map(Address::all_of)) {
            self.places.set(cell, Link { pupil: cell, is_confirmed: true, is_labelled: true, is_predicted: false });
        }
        self.places.is_in_place = true;
        self.places
    }

    pub fn add_table(&mut self, table: &Table, mut placement: Placement) {
        let Locator { placer, task, model, .. } = self.locator;
        let role = Role::of(placer, task, table);
        let records = pairing::records(placer, table, &placement, role, self.places.constants, self.tied_length(table));
        self.places.has_resized_lookup |= role == Role::Lookup && records.len() != table.length() as usize;
        self.places.resize.add(model.book, table.range(), table.direction, records.len() as u32);
        let groups =
            if role == Role::Data { like_fields::resized(placer, task, table, &placement) } else { Vec::new() };
        for group in &groups {
            self.places.resize.add(
                model.book,
                self.band_of(table, group),
                table.direction.turned(),
                group.lines.clone().count() as u32,
            );
            self.place_group(table, &mut placement, group);
        }
        self.note(table, placement, records, groups);
    }

    fn note(&mut self, table: &Table, placement: Placement, records: Vec<Option<u32>>, groups: Vec<Group>) {
        for field in &placement.fields {
            self.located.add(&field.ours, &field.theirs, placement.direction != table.direction);
        }
        self.tables.push(Placed { table: table.clone(), placement, records, groups });
    }

    /// Looks by themselves for the fields that matter and were not found with the rest of their table.
    pub fn add_scattered_fields(&mut self) {
        for index in 0..self.tables.len() {
            let Placed { table, placement, records, .. } = &self.tables[index];
            let is_missing = |field: &u32| {
                let range = table.field(*field);
                placement.fields.iter().all(|it| it.ours.range != range)
                    && self.places.resize.images(Address::first_of(range)).is_some()
            };
            let fields: std::collections::BTreeSet<u32> = table.touched.iter().copied().filter(is_missing).collect();
            let (rest, length) = (Table { touched: fields.clone(), fields, ..table.clone() }, records.len());
            if rest.fields.is_empty() {
                continue;
            }
            let placer = &self.locator.placer;
            let found = placer
                .places(&rest, &placer.seeds(&rest), &self.located)
                .into_iter()
                .find(|it| it.records.len() == length);
            if let Some(mut placement) = found {
                placement.fields.retain(|field| field.grounds.label.max(field.grounds.data) > SAME_HEADING);
                let records = placement.records.iter().copied().map(Some).collect();
                self.note(&rest, placement, records, Vec::new());
            }
        }
    }

    /// The length of the table that this one is computed from, record for record.
    fn tied_length(&self, table: &Table) -> Option<usize> {
        let uses = &self.locator.model.uses;
        let swept: Vec<Range> =
            uses.within(table.range()).into_iter().flat_map(|index| uses.all[index].swept.clone()).collect();
        let is_source = |it: &&Placed| {
            it.table.length() == table.length() && swept.iter().any(|range| range.meets(it.table.range()))
        };
        self.tables
            .iter()
            .filter(|it| it.records.len() != it.table.length() as usize)
            .find(is_source)
            .map(|it| it.records.len())
    }

    /// Like fields with their headings and totals: the lines in which all of them are filled, or none but the first.
    fn band_of(&self, table: &Table, group: &Group) -> Range {
        let cells =
            |line: u32| Address::all_of(Range::new(table.sheet, table.direction.area(&(line..=line), &group.fields)));
        let filled = |line: u32| cells(line).skip(1).filter(|&cell| self.locator.model.at(cell).is_some()).count();
        let end = |lines: &mut dyn Iterator<Item = u32>| {
            let mut empty = 0;
            let alike = lines.take_while(|&line| {
                empty = if filled(line) == 0 { empty + 1 } else { 0 };
                empty <= MOST_EMPTY && (filled(line) == 0 || filled(line) + 1 == cells(line).count())
            });
            alike.filter(|&line| filled(line) > 0).last()
        };
        let (first, last) = (*table.records.start(), *table.records.end());
        let lines = end(&mut (0..first).rev()).unwrap_or(first)..=end(&mut (last + 1..)).unwrap_or(last);
        Range::new(table.sheet, table.direction.area(&lines, &group.fields))
    }

    /// Like fields are paired in their order, whatever they hold.
    fn place_group(&mut self, table: &Table, placement: &mut Placement, group: &Group) {
        let (placer, span) = (&self.locator.placer, placement.span());
        let of_group = |field: &Field| group.fields.contains(&table.direction.field(field.ours.range.area.first));
        let best = placement
            .fields
            .iter()
            .filter(|it| of_group(it))
            .map(|it| it.grounds)
            .max_by(|a, b| a.weight().total_cmp(&b.weight()));
        let direction = placement.direction;
        placement
            .fields
            .retain(|it| !of_group(it) && !group.lines.contains(&direction.field(it.theirs.range.area.first)));
        for field in group.fields.clone() {
            let Some(lines) = self.lines_of(table, group, field) else { continue };
            let [one, all] = [direction.line(&span, *lines.start()), direction.area(&span, &lines)]
                .map(|area| Range::new(placement.sheet, area));
            let ours = placer.model.part(table.field(field), table.direction);
            self.located.ranges.extend((one != all).then_some([ours.range, all]));
            placement.fields.push(Field {
                ours,
                theirs: placer.pupil.part(one, direction),
                grounds: best.unwrap_or_default(),
            });
        }
    }

    /// The pupil's lines for one of some like fields.
    fn lines_of(&self, table: &Table, group: &Group, field: u32) -> Option<std::ops::RangeInclusive<u32>> {
        let first_cell = |field: u32| Address::first_of(table.field(field));
        let start = table.direction.field(self.places.resize.cell(first_cell(*group.fields.start())).cell);
        let images = table.direction.fields(self.places.resize.images(first_cell(field))?.area);
        Some(group.lines.start() + images.start() - start..=group.lines.start() + images.end() - start)
    }

    pub fn finish(mut self, version: &Version) -> Correspondence {
        let tables = std::mem::take(&mut self.tables);
        tables.iter().for_each(|placed| self.link_found_fields(placed));
        tables.iter().for_each(|placed| self.note_odd_records(placed));
        let mut wanted = self.wanted_cells(&tables);
        wanted.retain(|cell| version.looks_for(cell.sheet));
        let labels = self.link_singles(&wanted, &tables, version);
        self.places.anchors = std::mem::take(&mut self.located.anchors);
        tables.iter().for_each(|placed| self.link_other_fields(placed));
        for cell in wanted {
            let is_labelled = labels.iter().any(|label| {
                let is_before =
                    (label.cell.row == cell.cell.row || label.cell.col == cell.cell.col) && label.cell < cell.cell;
                label.sheet == cell.sheet && is_before && label.distance(cell) <= LABEL_DISTANCE
            });
            for fitted in self.places.resize.images(cell).into_iter().flat_map(Address::all_of) {
                let link = self.places.place(cell, fitted).map(|link| {
                    let is_labelled = link.is_labelled || (link.is_predicted && is_labelled);
                    // An empty cell is the answer's place only if something says so.
                    let is_known = !link.is_predicted || is_labelled || self.locator.pupil.at(link.pupil).is_some();
                    Link { is_labelled, is_confirmed: link.is_confirmed && is_known, ..link }
                });
                self.places.links.extend(link.map(|link| (fitted, Some(link))));
            }
        }
        let answers = self
            .locator
            .task
            .items
            .iter()
            .filter(|it| matches!(it.check, Check::Formula | Check::Values))
            .flat_map(|it| &it.cells);
        let answers = answers.filter(|&&range| !self.locator.task.inputs.iter().any(|it| it.meets(range)));
        let stays = |range: &&Range| {
            let [first, last] =
                [Address::first_of, Address::last_of].map(|end| Some(self.places.cell(end(**range))?.cell));
            first == Some(range.area.first) && last.is_some_and(|it| it.col == range.area.last.col)
        };
        let (stayed, moved): (Vec<&Range>, Vec<&Range>) = answers.partition(stays);
        self.places.is_free = moved.len() > stayed.len();
        self.places
    }

    /// With no cell located, so that the model keeps its data and an answer is found by its results alone.
    pub fn unlinked(self, reserved: Vec<Range>) -> Correspondence {
        Correspondence { is_free: true, reserved, ..self.places }
    }

    fn link_found_fields(&mut self, placed: &Placed) {
        let Placed { table, placement, groups, .. } = placed;
        for field in &placement.fields {
            let own = table.direction.field(field.ours.range.area.first);
            let link = Link {
                pupil: field.theirs.first(),
                is_confirmed: field.grounds.confirm(field.ours.is_computed()),
                is_labelled: field.grounds.label >= SAME_HEADING,
                is_predicted: field.theirs.filled == 0.0,
            };
            let group = groups.iter().find(|group| group.fields.contains(&own));
            let line = placement.line(field);
            let lines = group.and_then(|group| self.lines_of(table, group, own)).unwrap_or(line..=line);
            self.link_field(placed, own, Some((link, *lines.start())));
        }
    }

    fn note_odd_records(&mut self, Placed { table, placement, records, .. }: &Placed) {
        let (direction, fitted) = (table.direction, self.places.resize.range(table.range()));
        for index in records::odd(&self.locator.placer, placement, records) {
            let line = direction.record(fitted.area.first) + index as u32;
            let area = direction.area(&(line..=line), &direction.fields(fitted.area));
            self.places.odd.extend(Address::all_of(Range { area, ..fitted }));
        }
    }

    /// A field that was not found is expected beside its neighbours, unless another stands there.
    fn link_other_fields(&mut self, placed: &Placed) {
        let Placed { table, placement, .. } = placed;
        let lines: Vec<u32> = placement.fields.iter().map(|field| placement.line(field)).collect();
        for &field in &table.fields {
            let first = Address::first_of(table.field(field));
            if self
                .places
                .resize
                .images(first)
                .is_some_and(|images| !self.places.links.contains_key(&Address::first_of(images)))
            {
                let expected =
                    Neighbours::of(first, &self.places.anchors).carried().filter(|it| it.sheet == placement.sheet);
                let line = expected.map(|it| placement.direction.field(it.cell)).filter(|line| !lines.contains(line));
                let link = |pupil| Link { pupil, is_confirmed: true, is_labelled: false, is_predicted: true };
                self.link_field(placed, field, expected.map(link).zip(line));
            }
        }
    }

    /// `to` is a pattern for the links, and the pupil's first line for the field.
    fn link_field(&mut self, Placed { table, placement, records, .. }: &Placed, field: u32, to: Option<(Link, u32)>) {
        let (direction, fitted) = (table.direction, self.places.resize.range(table.field(field)));
        for cell in Address::all_of(fitted) {
            let record = records
                .get((direction.record(cell.cell) - direction.record(fitted.area.first)) as usize)
                .copied()
                .flatten();
            let further = direction.field(cell.cell) - direction.field(fitted.area.first);
            match to.zip(record) {
                Some(((link, line), record)) => {
                    let pupil =
                        Address { sheet: placement.sheet, cell: placement.direction.cell(record, line + further) };
                    self.places.set(cell, Link { pupil, ..link });
                }
                None => drop(self.places.links.insert(cell, None)),
            }
        }
    }

    /// The model's cells that the assignment touches, outside the tables that were placed.
    fn wanted_cells(&self, tables: &[Placed]) -> IndexSet<Address> {
        let Locator { task, model, judged, reach, .. } = self.locator;
        let computed = judged.iter().flat_map(|&range| Address::all_of(range)).filter(|&cell| model.at(cell).is_some());
        let all = computed.chain(filled(model.book, &task.inputs)).chain(reach.cells(model.book));
        let is_loose = |cell: &Address| {
            !tables.iter().any(|it| it.table.holds(*cell)) && self.places.resize.images(*cell).is_some()
        };
        let mut cells: IndexSet<Address> = all.filter(is_loose).collect();
        // Texts can wait: they are looked for as labels too.
        cells.sort_by_cached_key(|&cell| model.at(cell).is_none_or(|entry| entry.is_word()));
        cells
    }

    /// Gives the model's labels that were found.
    fn link_singles(&mut self, wanted: &IndexSet<Address>, tables: &[Placed], version: &Version) -> Vec<Address> {
        let Locator { task, model, pupil, loose: [ours, theirs], .. } = self.locator;
        let judged = task.items.iter().flat_map(|item| &item.cells).map(|range| range.sheet);
        let sheets: IndexSet<usize> =
            judged.chain(wanted.iter().map(|cell| cell.sheet)).chain(tables.iter().map(|it| it.table.sheet)).collect();
        let is_label = |cell: &Address| {
            sheets.contains(&cell.sheet)
                && version.looks_for(cell.sheet)
                && model.at(*cell).is_some_and(|entry| entry.is_word())
                && !tables.iter().any(|it| it.table.holds(*cell))
                && !task.is_input(*cell)
        };
        // The sheet on which the work was found before is left out of another version.
        let is_meant = |ours: Address, theirs: Address| {
            version.sheets.is_none_or(|sheets| (ours.sheet == sheets.0) == (theirs.sheet == sheets.1))
        };
        let free: Vec<Address> =
            theirs.iter().copied().filter(|&cell| !self.places.claims(cell) && !self.located.claims(cell)).collect();
        let mut labels = Vec::new();
        for is_of_version in [true, false] {
            let is_now = |cell: &Address| version.sheets.is_some_and(|sheets| cell.sheet == sheets.0) == is_of_version;
            let Some(sample) = wanted.iter().chain(ours).copied().find(is_now) else { continue };
            let cells = wanted.iter().copied().filter(is_now);
            let texts = ours
                .iter()
                .copied()
                .filter(is_label)
                .filter(is_now)
                .filter(|&cell| self.places.resize.images(cell).is_some());
            let candidates = free.iter().copied().filter(|&cell| is_meant(sample, cell));
            for single in singles::locate([model, pupil], cells, texts, candidates, &mut self.located) {
                let is_text = is_label(&single.model);
                labels.extend((is_text && single.grounds.data > 0.4).then_some(single.model));
                let is_turned = tables
                    .iter()
                    .any(|it| it.table.sheet == single.model.sheet && it.placement.direction != it.table.direction);
                let first = self.places.resize.cell(single.model);
                for fitted in self.places.resize.images(single.model).into_iter().flat_map(Address::all_of) {
                    let link = |place| Link {
                        pupil: place,
                        is_confirmed: single.is_confirmed || is_text,
                        is_labelled: single.grounds.label >= SAME_HEADING,
                        is_predicted: pupil.at(single.pupil).is_none(),
                    };
                    fitted
                        .carried(first, single.pupil, is_turned)
                        .map(link)
                        .into_iter()
                        .for_each(|link| self.places.set(fitted, link));
                }
            }
        }
        labels
    }
}
