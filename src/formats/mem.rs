//! Models as .mem files.
