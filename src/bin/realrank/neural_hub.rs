//! Neural models by name.
