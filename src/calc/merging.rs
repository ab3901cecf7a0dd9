//! LibreOffice's values under Excel's way with overlapping rules.
//!
//! LibreOffice applies the first rule that matches; Excel also takes from weaker ones what the first leaves open.

use super::{Cell, Embedded, Engine, Grid, Look, Program, Range, Refusal, Rgb, Rule, Value, Workbook};
use crate::{Error, Result};

pub(super) struct Merging<'a> {
    office: Box<dyn Engine + 'a>,
    rules: Embedded<'a>,
    book: &'a Workbook,
}

impl<'a> Merging<'a> {
    /// The engine itself where merging cannot matter.
    pub fn around(office: Box<dyn Engine + 'a>, book: &'a Workbook) -> Result<Box<dyn Engine + 'a>, Refusal> {
        if book.program == Program::Excel && book.sheets.iter().any(|sheet| may_merge(&sheet.rules)) {
            return Ok(Box::new(Self { office, rules: Embedded::rules_only(book)?, book }));
        }
        Ok(office)
    }
}

fn may_merge(rules: &[Rule]) -> bool {
    let adds_to = |weak: &Rule, strong: &Rule| {
        weak.paint.fill.is_some() > strong.paint.fill.is_some()
            || weak.paint.font.is_some() > strong.paint.font.is_some()
    };
    let overlap = |weak: &Rule, strong: &Rule| weak.areas.iter().any(|&area| strong.touches(area));
    rules.iter().enumerate().any(|(rank, strong)| {
        !strong.stops && rules[rank + 1..].iter().any(|weak| adds_to(weak, strong) && overlap(weak, strong))
    })
}

/// The two round tints differently.
fn alike(a: Rgb, b: Rgb) -> bool {
    a.channels().into_iter().zip(b.channels()).all(|(a, b)| a.abs_diff(b) <= 4)
}

impl Engine for Merging<'_> {
    fn enter(&mut self, sheet: usize, cell: Cell, value: Value) {
        self.rules.enter(sheet, cell, value.clone());
        self.office.enter(sheet, cell, value);
    }

    fn values(&mut self, range: Range) -> Result<Grid<Value>> {
        self.office.values(range)
    }

    fn looks(&mut self, range: Range) -> Result<Grid<Look>> {
        let shown = self.office.looks(range)?;
        let unmerged = self.rules.looks_with(&mut *self.office, range, Program::LibreOffice)?;
        let merged = self.rules.looks_with(&mut *self.office, range, Program::Excel)?;
        Grid::try_from_fn(range.area, |cell| match (shown[cell], unmerged[cell], merged[cell]) {
            (shown, unmerged, merged) if !alike(shown.fill, unmerged.fill) && !alike(shown.fill, merged.fill) => {
                Err(Error::new(format!(
                    "it reads a colour rule of {} otherwise than Excel would",
                    self.book.place(range.sheet, cell)
                )))
            }
            (shown, unmerged, merged) => Ok(if merged == unmerged { shown } else { merged }),
        })
    }
}
