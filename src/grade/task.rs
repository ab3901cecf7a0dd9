//! All the work on one submission that opens the pupil's files.

use serde::{Deserialize, Serialize};

use super::copies::Profile;
use super::inbox::STEM;
use super::intake::{Parcel, unpack};
use super::judge::{Step, judge_watched};
use super::{Settings, Verdict};
use crate::calc::Office;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Task {
    pub parcel: Parcel,
    pub settings: Settings,
    /// Reading them has crashed or hung before, so they are judged as files without a text.
    pub spare_documents: bool,
}

/// How far a task has got; it tells which file a crash is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Opening,
    Playing,
    Reading,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub verdict: Verdict,
    pub profile: Profile,
}

impl Task {
    pub fn run(&self, office: Option<&dyn Office>, reached: &dyn Fn(Stage)) -> Outcome {
        let mut submission = unpack(&self.parcel, STEM, self.settings.language);
        if self.spare_documents {
            submission.documents.iter_mut().for_each(|(_, document)| document.bytes.clear());
        }
        let mut profile = Profile::default();
        let verdict = judge_watched(&submission, &self.settings, office, &mut |step| match step {
            Step::Playing(book) => {
                reached(Stage::Playing);
                profile = Profile::of(book);
            }
            Step::Reading => reached(Stage::Reading),
        });
        Outcome { verdict, profile }
    }
}
