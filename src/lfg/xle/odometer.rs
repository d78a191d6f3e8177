//! Steps through the readings of a packed term, the last choice turning fastest.

use super::contexts::{Context, Gate};

pub(super) struct Odometer<'a> {
    gates: &'a [Gate],
    /// The gates to evaluate, each after its inputs.
    order: &'a [Context],
    /// 0 where a gate is false. A choice holds the number of its current alternative.
    values: Vec<u32>,
    /// The positions in `order` of the choices that have an alternative left.
    unfinished: Vec<usize>,
    /// How many gates have been evaluated so far.
    pub(super) steps: usize,
}

impl<'a> Odometer<'a> {
    pub(super) fn new(gates: &'a [Gate], order: &'a [Context]) -> Self {
        Self { gates, order, values: vec![0; gates.len()], unfinished: Vec::new(), steps: 0 }
    }

    /// Moves to the next reading, at first to the first. False after the last.
    pub(super) fn advance(&mut self) -> bool {
        let mut first = 0;
        if self.steps > 0 {
            let Some(position) = self.unfinished.pop() else { return false };
            self.pick(position, self.values[self.order[position]] + 1);
            first = position + 1;
        }
        self.steps += 1 + self.order.len() - first;
        for (position, &gate) in self.order.iter().enumerate().skip(first) {
            let holds = match self.gates[gate] {
                Gate::True | Gate::Undefined(_) => true,
                Gate::Not(input) => !self.holds(input),
                Gate::And(one, other) => self.holds(one) & self.holds(other),
                Gate::Or(one, other) => self.holds(one) | self.holds(other),
                Gate::Alternative { choice, number } => self.values[choice] == number,
                Gate::Choice { context, .. } if self.holds(context) => {
                    self.pick(position, 1);
                    continue;
                }
                Gate::Choice { .. } => false,
            };
            self.values[gate] = u32::from(holds);
        }
        true
    }

    fn pick(&mut self, position: usize, number: u32) {
        let gate = self.order[position];
        self.values[gate] = number;
        if matches!(self.gates[gate], Gate::Choice { size, .. } if number < size) {
            self.unfinished.push(position);
        }
    }

    pub(super) fn holds(&self, context: Context) -> bool {
        self.values[context] != 0
    }
}
