//! Neural language models.
