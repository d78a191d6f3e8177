//! Moses n-best lists.
