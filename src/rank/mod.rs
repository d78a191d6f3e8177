//! Models and rankers.
