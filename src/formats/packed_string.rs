//! XLE's packed strings.
