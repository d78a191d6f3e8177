//! Trees of a forest at random, each as likely as any other.

use super::nodes::{Alternative, Forest};
use super::trees::{ForestTree, TreeWriter};

impl Forest {
    /// An endless sample, with replacement.
    pub(crate) fn random_trees(&self, seed: u64) -> impl Iterator<Item = ForestTree> {
        let (shares, mut random) = (self.running_shares(), fastrand::Rng::with_seed(seed));
        std::iter::repeat_with(move || {
            let choose = |node: usize| {
                let shares: &[f64] = &shares[node];
                let drawn = random.f64() * shares[shares.len() - 1];
                shares.partition_point(|&share| share <= drawn).min(shares.len() - 1)
            };
            TreeWriter::default().write(self, &self.completed_by(Vec::new(), choose))
        })
    }

    /// For each node, the running sum of its alternatives' trees, relative to the largest one's.
    fn running_shares(&self) -> Vec<Vec<f64>> {
        // Logarithms, since the counts themselves can overflow.
        let (mut ln_counts, mut by_node) = (Vec::<f64>::new(), Vec::new());
        for alternatives in self.nodes() {
            let ln_count =
                |it: &Alternative| it.daughters().iter().map(|&node| ln_counts[node]).sum();
            let mut shares: Vec<f64> = alternatives.iter().map(ln_count).collect();
            let (largest, mut sum) = (shares.iter().copied().fold(0.0, f64::max), 0.0);
            for share in &mut shares {
                sum += (*share - largest).exp();
                *share = sum;
            }
            ln_counts.push(largest + sum.ln());
            by_node.push(shares);
        }
        by_node
    }
}
