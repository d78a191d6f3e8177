//! Searching an f-structure, which may have cycles.

use super::f_structure::Value;

/// Finds the values that can be reached from some others, in time that follows their number.
#[derive(Default)]
pub(crate) struct Traversal {
    found: Vec<Value>,
    is_found: Vec<bool>,
}

impl Traversal {
    /// `starts` and all that repeating `step` leads to, each once, breadth first.
    pub(crate) fn reach<Next: IntoIterator<Item = Value>>(
        &mut self,
        starts: impl IntoIterator<Item = Value>,
        mut step: impl FnMut(Value) -> Next,
    ) -> &[Value] {
        self.found.drain(..).for_each(|value| self.is_found[value.index()] = false);
        starts.into_iter().for_each(|value| self.add(value));
        let mut done = 0;
        while let Some(&value) = self.found.get(done) {
            step(value).into_iter().for_each(|value| self.add(value));
            done += 1;
        }
        &self.found
    }

    fn add(&mut self, value: Value) {
        if self.is_found.len() <= value.index() {
            self.is_found.resize(value.index() + 1, false);
        }
        if !std::mem::replace(&mut self.is_found[value.index()], true) {
            self.found.push(value);
        }
    }
}
