//! XLE's Prolog export.
