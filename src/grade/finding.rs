//! What was found about the items, before weights are applied.

use super::Witness;

/// How much of an item is earned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Share {
    Nothing,
    Half,
    /// A person must decide; the reason tells them what to look at.
    Open,
    All,
}

#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub item: &'static str,
    pub share: Share,
    /// Empty when all is earned.
    pub reason: String,
    pub witness: Option<Witness>,
    pub evidence: Vec<String>,
}

impl Finding {
    pub fn new(item: &'static str, share: Share, reason: impl Into<String>) -> Self {
        Self { item, share, reason: reason.into(), witness: None, evidence: Vec::new() }
    }

    pub fn earned(item: &'static str) -> Self {
        Self::new(item, Share::All, "")
    }

    pub fn quoting(self, evidence: impl IntoIterator<Item = String>) -> Self {
        Self { evidence: evidence.into_iter().collect(), ..self }
    }
}
