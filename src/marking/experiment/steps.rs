//! A mistake is charged once: an item that fails is tried apart from the earlier results that it rests on.

use super::repairs::Repair;
use super::trial::{State, Trial};
use super::{Case, Experiment, as_ranges};
use crate::marking::address::Address;
use crate::marking::books::{Side, Steps};
use crate::marking::evidence::{Evidence, Finding, Shortfall};
use crate::marking::message::Message;
use crate::workbook::Range;

impl<'a> Experiment<'a, '_> {
    /// Tries an item that has not passed apart from the earlier results that it rests on.
    pub(super) fn try_apart(&mut self, cases: &mut [Case<'a>], index: usize) {
        let item = cases[index].trial.item;
        let steps = self.doubtful_steps(&cases[index].trial);
        if !steps.is_empty() {
            let mut put_right = self.trial(item, self.places(item), Steps::PutRight(steps.clone()));
            let mut evidence = self.test(&mut put_right);
            if !evidence.is_earned() {
                // The pupil can check this reason on the sheet as it is.
                let steps = steps.into_iter().filter(|&step| !self.is_typed_and_unread(&put_right, step)).collect();
                let mut taken_over = self.trial(item, self.places(item), Steps::TakenOver(steps));
                let other = self.test(&mut taken_over);
                let is_lost = |it: &Evidence| matches!(it.finding, Finding::Differs { .. }) && it.is_confirmed;
                let is_short = is_lost(&evidence) && evidence.repair.as_ref().is_some_and(Repair::lengthens);
                if let (Finding::Differs { reason, .. }, true) = (&evidence.finding, other.is_earned() && is_short) {
                    evidence.finding = Finding::Unclear(reason.clone().and(Message::new("review.behind_a_mistake")));
                } else if other.is_earned()
                    || (is_lost(&other) && is_lost(&evidence) && other.repair.is_some() >= evidence.repair.is_some())
                {
                    evidence = other;
                }
            }
            // Right steps cannot spoil a result that was right, unless they went into the wrong cells.
            let is_wrong_now = |it: &Evidence| matches!(it.finding, Finding::Differs { how: Shortfall::Wrong, .. });
            evidence.is_confirmed &= !(self.books.places.is_free
                && is_wrong_now(&evidence)
                && cases[index].trial.count(State::is_fault) == 0);
            (cases[index].trial, cases[index].evidence) = (put_right, evidence);
            if !cases[index].evidence.is_earned() {
                self.look_elsewhere(cases, index);
            }
        }
        let Case { trial, evidence, .. } = &mut cases[index];
        if matches!(evidence.finding, Finding::Differs { how: Shortfall::Wrong | Shortfall::Fragile, .. })
            && evidence.is_confirmed
            && !item.is_helper()
            && evidence.repair.is_none()
        {
            self.charge_helpers(trial, evidence);
        }
    }

    /// A typed result that the pupil's formula does not read is nothing that it could follow.
    fn is_typed_and_unread(&self, trial: &Trial, step: Address) -> bool {
        let books = &self.books;
        let typed = books.place(step).filter(|place| place.constant(books.pupil.book).is_some());
        typed.is_some_and(|place| !books.survey.is_read(place.range())) && trial.has_formulas()
    }

    /// The steps that either workbook's formulas rest on, and that may not be as in the model.
    fn doubtful_steps(&mut self, trial: &Trial) -> Vec<Address> {
        let (item, with_rules) = (trial.item, trial.is_of_rules());
        let places = as_ranges(self.places(item).into_iter().flatten());
        let (ours, theirs) = (
            self.books.reach(Side::Model, &item.cells, with_rules),
            self.books.reach(Side::Pupil, &places, with_rules),
        );
        let is_own = |cell: Address| !with_rules && item.cells.iter().any(|&range| cell.is_in(range));
        let is_read = |cell: Address| {
            self.books.places.link(cell).is_some_and(|link| ours.contains(cell) || theirs.contains(link.pupil))
        };
        let mut steps: Vec<Address> =
            self.steps.iter().copied().filter(|&it| !self.exact.contains(&it) && !is_own(it) && is_read(it)).collect();
        steps.sort();
        steps
    }

    /// The cells on the way to these of the pupil's that stand for a helper of the model's, each after the model's.
    pub(super) fn helpers_of(&mut self, places: &[Range], with_rules: bool) -> Vec<(Address, Address)> {
        let reach = self.books.reach(Side::Pupil, places, with_rules);
        let books = &self.books;
        let is_helper = |&(cell, place): &(Address, Address)| {
            books.model_uses.index_at(cell).is_some()
                && !self.steps.contains(&cell)
                && !places.iter().any(|&it| place.is_in(it))
        };
        reach
            .cells(books.pupil.book)
            .filter_map(|place| Some((books.original(place)?, place)))
            .filter(is_helper)
            .collect()
    }

    /// The helpers behind a lost point are paid for. One of the pupil's own cannot be put right, so the teacher is asked
    /// about the next item that fails on it.
    fn charge_helpers(&mut self, trial: &Trial, evidence: &mut Evidence) {
        let places = as_ranges(self.places(trial.item).into_iter().flatten());
        let helpers = self.helpers_of(&places, trial.is_of_rules());
        self.steps.extend(helpers.into_iter().map(|(cell, _)| cell));
        let (reach, survey) = (self.books.reach(Side::Pupil, &places, trial.is_of_rules()), self.books.survey);
        let is_own_helper = |&index: &usize| {
            let used = &survey.uses.all[index];
            !used.is_rule
                && self.books.original(Address::first_of(used.range)).is_none()
                && !places.iter().any(|it| it.meets(used.range))
        };
        let own: Vec<usize> = reach.parts.keys().copied().filter(is_own_helper).collect();
        if let (Some(&shared), Finding::Differs { reason, .. }) =
            (own.iter().find(|it| self.suspects.contains(it)), &evidence.finding)
        {
            let question = self.about_formula("review.shared_helper", Address::first_of(survey.uses.all[shared].range));
            evidence.finding = Finding::Unclear(reason.clone().and(question));
        }
        self.suspects.extend(own);
    }
}
