//! `pivot`: a pivot table over the whole of the pupil's data sums them up as the model's does.

mod field;

use std::cmp::Reverse;

use field::Field;
pub(crate) use field::Fields;
use indexmap::IndexSet;

use super::aspects::aspects;
use super::rating::{Rating, doubtful_unless, share_out, yes_if};
use super::seen::{clipped, filled_in, key};
use super::wording::{listed, range_name};
use super::{Check, Definition};
use crate::marking::address::{Address, around};
use crate::marking::comparison::Comparison;
use crate::marking::evidence::Evidence;
use crate::marking::hue::Fit;
use crate::marking::likeness::number;
use crate::marking::message::{Message, Part};
use crate::marking::open_book::OpenBook;
use crate::marking::task::item::Item;
use crate::workbook::{Area, Cell, DataField, Feature, Grouping, PivotField, PivotTable, Range, Workbook};

aspects! {
    Fields = "fields",
    Values = "values",
    Filters = "filters",
}

pub(super) const DEFINITION: Definition = Definition {
    aspects: Aspect::NAMES,
    any: Aspect::NAMES,
    aspects_in: |book, item| Aspect::names_where(|aspect| table_of(book, item).is_some_and(|(_, it)| has(it, aspect))),
    lack: |book, item| table_of(book, item).is_none().then_some("lack.pivot"),
    judge: Some(judge),
    ..Definition::PLAIN
};

/// No more of a pupil's pivot tables are looked at, and no more fields in each role.
const MOST: usize = 30;
/// Fewer results than this may be equal by chance.
const FEWEST_RESULTS: usize = 5;

/// A pivot table with its sheet.
type Placed<'a> = (usize, &'a PivotTable);

pub(super) fn tables(book: &Workbook) -> impl Iterator<Item = Placed<'_>> {
    book.sheets.iter().enumerate().flat_map(|(index, sheet)| sheet.pivot_tables.iter().map(move |table| (index, table)))
}

fn table_of<'a>(book: &'a Workbook, item: &Item) -> Option<Placed<'a>> {
    let is_named = |(sheet, table): &Placed| {
        item.cells.iter().any(|it| it.sheet == *sheet && it.area.intersection(table.area).is_some())
    };
    tables(book).find(is_named)
}

fn has(table: &PivotTable, aspect: Aspect) -> bool {
    match aspect {
        Aspect::Fields => !table.row_fields.is_empty() || !table.column_fields.is_empty(),
        Aspect::Values => !table.data_fields.is_empty(),
        Aspect::Filters => !table.filter_fields.is_empty() || !table.slicer_fields.is_empty(),
    }
}

fn judge(comparison: &mut Comparison, item: &Item) -> Evidence {
    let (model, pupil) = (comparison.model.book, comparison.pupil.book);
    let Some(own) = table_of(model, item) else { return Evidence::agrees() };
    let mut asked = vec![own];
    for other in comparison.items().iter().filter(|it| it.check == Check::Pivot).filter_map(|it| table_of(model, it)) {
        asked.extend(asked.iter().all(|known| !std::ptr::eq(known.1, other.1)).then_some(other));
    }
    // In the model's order, so that every item shares them out alike.
    asked.sort_by_key(|(sheet, table)| (*sheet, table.area));
    let position = asked.iter().position(|it| std::ptr::eq(it.1, own.1)).unwrap_or(0);
    let ours: Vec<Summary> = asked.into_iter().map(|it| Summary::of_model(comparison, it)).collect();
    let theirs: Vec<Summary> = tables(pupil)
        .take(MOST)
        .map(|it| Summary::of(&mut comparison.pupil, &mut comparison.pupil_fields, it))
        .collect();
    let likeness = |ours: &Summary| {
        Vec::from_iter(
            theirs
                .iter()
                .map(|it| [Aspect::Fields, Aspect::Values, Aspect::Filters].map(|aspect| ours.fit(it, aspect))),
        )
    };
    let rate = |index: usize| {
        let (ours, theirs) = (&ours[position], &theirs[index]);
        let ratings =
            Aspect::among(&item.aspects).into_iter().map(|it| ours.rate(theirs, it, item.allows_any(it.name())));
        (theirs, Rating::worst(ratings.chain([ours.rate_source(comparison, theirs)])))
    };
    let versions = share_out(&Vec::from_iter(ours.iter().map(likeness)), position);
    match versions.into_iter().map(rate).min_by_key(|(_, rating)| Reverse(rating.fit())) {
        Some((found, Rating::Agrees)) => Evidence::agrees().at(Some(found.place)),
        _ if pupil.has(Feature::UnreadObjects) => Evidence::unclear(Message::new("looks.unread")),
        Some((found, rating)) => Evidence::from(rating).at(Some(found.place)),
        None => {
            let reason = Message::new(if theirs.is_empty() { "pivot.none" } else { "pivot.only_others" });
            Evidence::absent(
                reason.with("tables", listed(theirs.iter().map(|it| it.name.as_str()))).with("wanted", in_words(own.1)),
            )
        }
    }
}

/// Whether the charts of two pivot tables show the same. There it matters which way round the fields are.
pub(super) fn rate_for_chart(comparison: &mut Comparison, ours: Placed, theirs: Placed) -> Rating {
    let (ours, theirs) =
        (Summary::of_model(comparison, ours), Summary::of(&mut comparison.pupil, &mut comparison.pupil_fields, theirs));
    let fit = match ours.fit(&theirs, Aspect::Fields) {
        Fit::No => Fit::No,
        // Other values are the pivot table's mistake, if that has an item.
        fit if comparison.items().iter().any(|it| it.check == Check::Pivot) => {
            fit.min(ours.fit(&theirs, Aspect::Values).max(Fit::Doubtful))
        }
        fit => fit.min(ours.fit(&theirs, Aspect::Values)),
    };
    Rating::of(
        fit.min(if ours.shows_the_same(&theirs) {
            Fit::Yes
        } else {
            all_match(&ours.rows, &theirs.rows).max(Fit::Doubtful)
        }),
        || {
            let reason = Message::new("pivot.in_chart").with("table", theirs.name.as_str());
            reason.with("found", in_words(theirs.table)).with("wanted", in_words(ours.table))
        },
    )
}

/// What a pivot table sums up, and by what.
pub(super) fn in_words(table: &PivotTable) -> Message {
    let part = |aspect| aspect_in_words(table, aspect);
    Message::new("pivot.summary").with("values", part(Aspect::Values)).with("fields", part(Aspect::Fields))
}

fn aspect_in_words(table: &PivotTable, aspect: Aspect) -> Part {
    let name = |name: &String| match field_named(table, name) {
        Some(PivotField { heading, grouping: Some(Grouping::Period(period)), .. })
            if PERIODS.contains(&period.as_str()) =>
        {
            Message::new(format!("pivot.by.{period}")).with("field", Part::quoted(heading.as_str())).into()
        }
        field => Part::quoted(field.map_or(name, |it| if it.grouping.is_none() { &it.heading } else { name }).as_str()),
    };
    let value = |data: &DataField| {
        let function =
            ["sum", "count", "average", "max", "min"].into_iter().find(|known| data.function.starts_with(known));
        let value = Message::new(format!("pivot.function.{}", function.unwrap_or("other")));
        let value = value.with("field", name(&data.field)).with("function", data.function.as_str());
        match data.shown_as.as_deref() {
            None => value,
            Some(way @ ("percentOfRow" | "percentOfCol" | "percentOfTotal")) => {
                Message::new(format!("pivot.as.{way}")).with("value", value)
            }
            Some(_) => Message::new("pivot.as.other").with("value", value),
        }
    };
    match aspect {
        Aspect::Fields => {
            listed(unfolded(table, &table.row_fields).iter().chain(unfolded(table, &table.column_fields)).map(name))
        }
        Aspect::Values => listed(table.data_fields.iter().map(value)),
        Aspect::Filters => listed(
            IndexSet::<&String>::from_iter(table.filter_fields.iter().chain(&table.slicer_fields))
                .into_iter()
                .map(name),
        ),
    }
}

const PERIODS: [&str; 4] = ["years", "quarters", "months", "days"];

fn field_named<'a>(table: &'a PivotTable, name: &str) -> Option<&'a PivotField> {
    table.fields.iter().find(|field| field.name == name)
}

/// Without the fields that are folded away under another.
fn unfolded<'a>(table: &PivotTable, names: &'a [String]) -> &'a [String] {
    let folded = names.iter().position(|name| field_named(table, name).is_some_and(|field| field.is_folded));
    &names[..folded.map_or(names.len(), |last| last + 1)]
}

/// A pivot table with what its fields hold.
struct Summary<'a> {
    table: &'a PivotTable,
    place: Range,
    name: String,
    /// With its headings, and down to its last filled row.
    source: Option<Range>,
    rows: Vec<Field>,
    columns: Vec<Field>,
    filters: Vec<Field>,
    values: Vec<Field>,
    /// The numbers that it shows, sorted.
    results: Vec<String>,
}

impl<'a> Summary<'a> {
    fn of_model(comparison: &mut Comparison, placed: Placed<'a>) -> Self {
        let mut summary = Self::of(&mut comparison.model, &mut comparison.model_fields, placed);
        for field in
            [&mut summary.rows, &mut summary.columns, &mut summary.filters, &mut summary.values].into_iter().flatten()
        {
            field.counterpart = field.cells.and_then(|cells| comparison.range(cells));
        }
        summary
    }

    fn of(open: &mut OpenBook, known: &mut Fields, (sheet, table): Placed<'a>) -> Self {
        let book = open.book;
        let source = table.source_in(book).and_then(|range| {
            let last = filled_in(book, clipped(book, range)).next_back()?.cell.row;
            Some(Range::new(range.sheet, Area::new(range.area.first, Cell::new(last, range.area.last.col))))
        });
        let place = Range::new(sheet, table.area);
        let numbers = filled_in(book, place).map(|cell| cell.saved(book)).filter(|it| number(it).is_some());
        let mut results: Vec<String> = numbers.map(key).collect();
        results.sort();
        let mut field = |name: &String| {
            known.0.entry((place, name.clone())).or_insert_with(|| Field::of(open, table, source, name)).clone()
        };
        let mut fields = |names: &mut dyn Iterator<Item = &String>| names.take(MOST).map(&mut field).collect();
        Self {
            rows: fields(&mut unfolded(table, &table.row_fields).iter()),
            columns: fields(&mut unfolded(table, &table.column_fields).iter()),
            filters: fields(&mut table.filter_fields.iter().chain(&table.slicer_fields)),
            values: fields(&mut table.data_fields.iter().map(|data| &data.field)),
            results,
            name: range_name(book, place),
            table,
            place,
            source,
        }
    }

    fn rate(&self, theirs: &Self, aspect: Aspect, is_any: bool) -> Rating {
        Rating::of(if is_any { yes_if(has(theirs.table, aspect)) } else { self.fit(theirs, aspect) }, || {
            let [found, wanted] = [theirs, self].map(|it| aspect_in_words(it.table, aspect));
            let [own, its] = [self, theirs].map(|it| Vec::from_iter(it.rows.iter().chain(&it.columns).cloned()));
            let is_rearranged = aspect == Aspect::Fields && !is_any && all_match(&own, &its) == Fit::Yes;
            Message::new(format!("pivot.{}", if is_rearranged { "arrangement" } else { aspect.name() }))
                .with("table", theirs.name.as_str())
                .with("found", found)
                .with("wanted", wanted)
        })
    }

    fn fit(&self, theirs: &Self, aspect: Aspect) -> Fit {
        match aspect {
            // A column of the pupil's own, such as one of months, may part the data just as the model's field does.
            Aspect::Fields if self.shows_the_same(theirs) => Fit::Yes,
            Aspect::Fields => {
                let placed = |rows, columns| all_match(&self.rows, rows).min(all_match(&self.columns, columns));
                // The same fields, but nested where the model crosses them, or with dates cut into other periods.
                let [wanted, found] = [self, theirs].map(|it| Vec::from_iter(it.rows.iter().chain(&it.columns)));
                let is_among = |field: &Field, fields: &[&Field], is_ours: bool| {
                    fields.iter().any(|other| if is_ours { field.fit(other) } else { other.fit(field) } > Fit::No)
                };
                let is_extra_period = |field: &Field| {
                    matches!(field.grouping, Some(Grouping::Period(_)))
                        && wanted
                            .iter()
                            .any(|it| matches!(it.grouping, Some(Grouping::Period(_))) || it.heading == field.heading)
                };
                let is_akin = wanted.iter().all(|it| is_among(it, &found, true))
                    && found.iter().all(|it| is_among(it, &wanted, false) || is_extra_period(it));
                let fit = placed(&theirs.rows, &theirs.columns).max(placed(&theirs.columns, &theirs.rows));
                // Or the same columns in as many lines: dates that are the first of their months need no grouping.
                let has_its_lines = self.results.len() == theirs.results.len()
                    && wanted.len() == found.len()
                    && wanted.iter().all(|own| found.iter().any(|its| own.is_same_column(its)));
                // Or further fields beneath the model's, whose results are then the subtotals.
                let is_broken_down = !self.rows.is_empty()
                    && theirs.rows.get(..self.rows.len()).is_some_and(|it| placed(it, &theirs.columns) == Fit::Yes)
                    && self.results.iter().all(|it| theirs.results.binary_search(it).is_ok());
                fit.max(
                    yes_if(is_akin || is_broken_down || (has_its_lines && !self.results.is_empty())).min(Fit::Doubtful),
                )
            }
            Aspect::Values => {
                let found = || theirs.table.data_fields.iter().zip(&theirs.values);
                let best = |wanted| found().map(|found| value_fit(wanted, found)).max().unwrap_or(Fit::No);
                let worst = self.table.data_fields.iter().zip(&self.values).map(best).min();
                // The share of an only column is the share of the total.
                let worst =
                    worst.map(|it| if it == Fit::Doubtful && self.shows_the_same(theirs) { Fit::Yes } else { it });
                worst.unwrap_or(Fit::Yes).min(doubtful_unless(theirs.values.len() <= self.values.len()))
            }
            Aspect::Filters => {
                // A timeline or a slicer filters by the same dates, however they are grouped.
                let is_offered = |own: &Field| theirs.filters.iter().any(|its| own.is_same_column(its));
                let fit = |own: &Field| {
                    // A field of the rows or columns has a list to filter by anyway.
                    let is_shown = theirs.rows.iter().chain(&theirs.columns).any(|its| own.fit(its) == Fit::Yes);
                    let is_spare = self.rows.iter().chain(&self.columns).any(|it| it.heading == own.heading);
                    let least = if is_spare && is_shown { Fit::Doubtful } else { Fit::No };
                    each_is_among(std::slice::from_ref(own), &theirs.filters).max(least)
                };
                self.filters.iter().filter(|it| !is_offered(it)).map(fit).min().unwrap_or(Fit::Yes)
            }
        }
    }

    fn shows_the_same(&self, theirs: &Self) -> bool {
        let counts = |it: &Self| [it.rows.len(), it.columns.len()];
        self.results.len() >= FEWEST_RESULTS && self.results == theirs.results && counts(self) == counts(theirs)
    }

    /// It falls short if the pupil's table goes on below its source.
    fn rate_source(&self, comparison: &Comparison, theirs: &Self) -> Rating {
        let pupil = comparison.pupil.book;
        let Some((ours, source)) = self.source.zip(theirs.source) else { return Rating::Agrees };
        let goes_on = |book, Range { sheet, area }| {
            let filled = |row| {
                filled_in(book, Range::new(sheet, Area::sized(Cell::new(row, area.first.col), 1, area.cols()))).count()
            };
            filled(area.last.row + 1) * 5 >= filled(area.last.row) * 4
        };
        if !goes_on(pupil, source) || goes_on(comparison.model.book, ours) {
            return Rating::Agrees;
        }
        let located = self.rows.iter().chain(&self.columns).chain(&self.values).filter_map(|field| field.counterpart);
        let ends =
            located.filter(|it| it.sheet == source.sheet).map(|it| Address { sheet: it.sheet, cell: it.area.last });
        let is_short = around(ends).is_some_and(|data| data.area.last.row > source.area.last.row);
        let reason = Message::new("pivot.short_source")
            .with("table", theirs.name.as_str())
            .with("source", range_name(pupil, source));
        if is_short { Rating::Differs(reason) } else { Rating::Doubtful(reason) }
    }
}

fn each_is_among(ours: &[Field], theirs: &[Field]) -> Fit {
    let best = |wanted: &Field| theirs.iter().map(|found| wanted.fit(found)).max().unwrap_or(Fit::No);
    ours.iter().map(best).min().unwrap_or(Fit::Yes)
}

fn all_match(ours: &[Field], theirs: &[Field]) -> Fit {
    each_is_among(ours, theirs).min(yes_if(ours.len() == theirs.len()))
}

fn value_fit((wanted, ours): (&DataField, &Field), (found, theirs): (&DataField, &Field)) -> Fit {
    let counts_rows = |data: &DataField, field: &Field| {
        field.is_full && (data.function == "count" || (data.function == "countNums" && field.has_only_numbers))
    };
    let fit = match counts_rows(wanted, ours) && counts_rows(found, theirs) {
        true => Fit::Yes,
        false => ours.fit(theirs).min(yes_if(wanted.function == found.function)),
    };
    // A share of the row is a share of the column once the table is turned.
    fit.min(if wanted.shown_as.is_some() && found.shown_as.is_some() {
        doubtful_unless(wanted.shown_as == found.shown_as)
    } else {
        yes_if(wanted.shown_as == found.shown_as)
    })
}
