//! LFG templates.
