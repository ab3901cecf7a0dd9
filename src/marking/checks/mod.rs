//! The kinds of check. Each is a file with a [`Definition`], registered in [`Check`].

mod aspects;
mod chart;
mod counterpart;
mod filter;
pub(crate) mod gradient;
mod name;
mod number_format;
mod page;
mod pivot;
mod rating;
mod seen;
mod sheet;
mod sort;
mod style;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod validation;
mod values;
mod wording;

use serde::{Deserialize, Serialize};

pub(crate) use chart::charts;
pub(crate) use name::names_of;
pub(crate) use pivot::Fields as PivotFields;
pub(crate) use seen::clipped;
pub(crate) use sort::order as sort_order;

use crate::marking::comparison::Comparison;
use crate::marking::evidence::Evidence;
use crate::marking::message::Message;
use crate::marking::task::item::{Item, Requirement};
use crate::workbook::{Range, Workbook};

macro_rules! checks {
    ($($(#[$attribute:meta])* $name:ident => $definition:expr,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum Check {
            $($(#[$attribute])* $name,)*
        }

        impl Check {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$name => &$definition,)*
                }
            }
        }
    };
}

checks! {
    Formula => FORMULA,
    Values => values::DEFINITION,
    NumberFormat => number_format::DEFINITION,
    Style => style::DEFINITION,
    #[serde(alias = "color-rule")]
    ColourRule => COLOUR_RULE,
    Chart => chart::DEFINITION,
    Pivot => pivot::DEFINITION,
    Sort => sort::DEFINITION,
    Filter => filter::DEFINITION,
    Validation => validation::DEFINITION,
    Name => name::DEFINITION,
    Table => table::DEFINITION,
    Sheet => sheet::DEFINITION,
    Page => page::DEFINITION,
    Manual => MANUAL,
}

/// What a check can be told, and how it judges. All names are spelled as in the assignment file.
pub(crate) struct Definition {
    /// What `aspects` may name.
    pub aspects: &'static [&'static str],
    /// What `any` may name.
    pub any: &'static [&'static str],
    /// What `require` may say; nothing for a check that does not count cells.
    pub requirements: &'static [Requirement],
    /// Its keys besides these three, `cells`, and those that every item has.
    pub keys: &'static [&'static str],
    pub needs_cells: bool,
    /// The aspects that the model has at the item's cells or chart. They count where an item names none.
    pub aspects_in: fn(&Workbook, &Item) -> Vec<&'static str>,
    /// What the model lacks for such an item, if anything, as a key in `templates/errors/`.
    pub lack: fn(&Workbook, &Item) -> Option<&'static str>,
    /// Formulas and colour rules have none: they are tried together, with other data.
    pub judge: Option<fn(&mut Comparison, &Item) -> Evidence>,
}

impl Definition {
    /// What a check has unless it says otherwise.
    const PLAIN: Self = Self {
        aspects: &[],
        any: &[],
        requirements: &[],
        keys: &[],
        needs_cells: true,
        aspects_in: |_, _| Vec::new(),
        lack: |_, _| None,
        judge: None,
    };

    /// For a key that only some checks have.
    pub fn takes(&self, key: &str) -> bool {
        match key {
            "aspects" => !self.aspects.is_empty(),
            "any" => !self.any.is_empty(),
            "require" | "wrong-cells" => !self.requirements.is_empty(),
            _ => self.keys.contains(&key),
        }
    }
}

const CELL_BY_CELL: &[Requirement] = &[Requirement::AllCells, Requirement::OneCell];

const FORMULA: Definition = Definition {
    any: &["fallback", "words"],
    requirements: &[Requirement::AllCells, Requirement::OneCell, Requirement::Copyable],
    keys: &["tolerance", "uses", "avoids", "uses-name"],
    lack: |book, item| {
        let filled = |range: &Range| {
            book.sheets[range.sheet]
                .formulas()
                .any(|(cell, _, extent)| extent.area(cell).intersection(range.area).is_some())
        };
        (!item.cells.iter().all(filled)).then_some("lack.formula")
    },
    ..Definition::PLAIN
};

const COLOUR_RULE: Definition = Definition {
    any: &["colour"],
    requirements: CELL_BY_CELL,
    lack: |book, item| {
        let has_rule = |range: &Range| book.sheets[range.sheet].rules.iter().any(|rule| rule.touches(range.area));
        (!item.cells.iter().any(has_rule) && !gradient::is_asked_for(book, item)).then_some("lack.rule")
    },
    ..Definition::PLAIN
};

const MANUAL: Definition = Definition {
    needs_cells: false,
    judge: Some(|comparison, item| {
        let counterpart = item.cells.first().and_then(|&cells| comparison.range(cells));
        Evidence::unclear(Message::new("review.manual")).at(counterpart)
    }),
    ..Definition::PLAIN
};
