//! Generation treebanks.
