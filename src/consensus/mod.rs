//! Minimum Bayes risk (Kumar and Byrne 2004): a string is as good as its chrF against the others.

pub(crate) mod chrf;
pub(crate) mod ngrams;
pub(crate) mod overlap;
