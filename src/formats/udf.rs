//! DELPH-IN derivations.
