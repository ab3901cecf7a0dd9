//! One workbook against one model answer. It knows no files, folders or processes.
//!
//! [`locate`] finds the pupil's cells, [`fit`] gives the model the pupil's data, [`experiment`] tries formulas on
//! [`probe`]s, and the other [`checks`] look. Each gives [`Evidence`], which the [`policy`] turns into points.

pub(crate) mod address;
mod books;
pub(crate) mod cause;
pub(crate) mod checks;
mod comparison;
mod direction;
pub(crate) mod evidence;
mod experiment;
mod fit;
pub(crate) mod hue;
pub(crate) mod identity;
mod judging;
mod labels;
mod likeness;
pub(crate) mod locate;
pub(crate) mod message;
mod open_book;
pub(crate) mod policy;
mod probe;
mod readings;
pub(crate) mod rehearsal;
pub(crate) mod soundness;
pub(crate) mod starter;
mod syntax;
pub(crate) mod task;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod uses;
pub(crate) mod variation;

use checks::Check;
use comparison::Comparison;
use evidence::Evidence;
use locate::{Constants, Locator, Survey, Version};
use message::Message;
use open_book::OpenBook;
use readings::Readings;
use task::Task;
use task::item::Item;

use crate::Language;
use crate::calc::Refusal;
use crate::workbook::{Feature, Format, Workbook};

/// The evidence on each item. Where the workbook holds its work more than once, that of the best version.
///
/// # Errors
/// When the engine declines one of the workbooks as a whole.
pub(crate) fn mark(
    task: &Task,
    model: &Workbook,
    pupil: &Workbook,
    language: Language,
) -> Result<Vec<Evidence>, Refusal> {
    let (mut ours, mut theirs) = (OpenBook::open(model)?, OpenBook::open(pupil)?);
    let surveys = [Survey::of(&mut ours), Survey::of(&mut theirs)];
    let locator = Locator::new(task, &mut ours, &surveys[0], &surveys[1]);
    let best = task.items.iter().map(|item| obstacle(item, &mut ours, pupil)).collect();
    let places = locator.locate(&Version::default(), Constants::Pupils);
    let is_free = places.is_free;
    let comparison = Comparison {
        task,
        model: ours,
        pupil: theirs,
        places,
        own_results: Default::default(),
        model_fields: Default::default(),
        pupil_fields: Default::default(),
        language,
    };
    let mut all = Readings::new(&locator, comparison, best).try_all()?;
    if is_free {
        policy::doubt_all_places(&task.items, &mut all);
    }
    let cells = |item: &Item| if item.check == Check::Chart { locate::drawn(model, item) } else { item.cells.clone() };
    policy::share_doubts(&task.items, &mut all, cells);
    Ok(all)
}

/// Why an item cannot be judged in any version: the file's part was not read, or the model cannot be computed.
fn obstacle(item: &Item, model: &mut OpenBook, pupil: &Workbook) -> Option<Evidence> {
    let is_of_cells = matches!(item.check, Check::Formula | Check::Values | Check::Manual);
    if (pupil.format == Format::Xls && !is_of_cells)
        || (item.check == Check::Chart && pupil.has(Feature::UnreadObjects))
    {
        return Some(Evidence::unclear(Message::new("review.unread")));
    }
    let refusal =
        item.addresses().take_while(|_| item.check == Check::Formula).find_map(|cell| model.value(cell).err())?;
    Some(Evidence::unclear(Message::new("review.model_declined").with("cause", refusal)))
}
