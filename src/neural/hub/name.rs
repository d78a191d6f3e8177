//! `OWNER/NAME`, or `OWNER/NAME@REVISION` for a branch, a tag or a commit.

pub(super) struct Name<'a> {
    pub(super) owner: &'a str,
    pub(super) name: &'a str,
    pub(super) revision: &'a str,
}

impl<'a> Name<'a> {
    /// The parts become paths in the cache, so none may lead out of it.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let (model, revision) = text.split_once('@').unwrap_or((text, "main"));
        let (owner, name) = model.split_once('/')?;
        let mut parts = [owner, name].into_iter().chain(revision.split('/'));
        parts.all(is_plain).then_some(Self { owner, name, revision })
    }
}

fn is_plain(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric())
        && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}
