//! The paired bootstrap test of corpus BLEU or chrF (Koehn 2004), as `sacrebleu --paired-bs` does it.
//!
//! It draws the very samples that sacreBLEU draws, so a reader can reproduce a p-value with either.

use super::counts::Counts;

const SAMPLES: usize = 1000;

/// The p-value, given both systems' counts for each item. It is 1 if their score is the same, where
/// sacreBLEU would call a system significantly different from itself.
pub(crate) fn paired_bootstrap(items: &[[impl Counts; 2]]) -> f64 {
    let observed = distance(items.iter());
    if observed == 0.0 {
        return 1.0;
    }
    let mut random = Pcg64::seeded_as_in_sacrebleu();
    let resample = |_| distance(items.iter().map(|_| &items[random.below(items.len() as u32)]));
    let distances: Vec<f64> = (0..SAMPLES).map(resample).collect();
    // Taking the mean out makes them samples of what chance alone does.
    let mean = distances.iter().sum::<f64>() / SAMPLES as f64;
    let larger = distances.iter().filter(|&&distance| distance - mean > observed).count();
    (larger + 1) as f64 / (SAMPLES + 1) as f64
}

fn distance<'a, Of: Counts + 'a>(items: impl Iterator<Item = &'a [Of; 2]>) -> f64 {
    let add = |sums: [Of; 2], item: &[Of; 2]| [sums[0].plus(item[0]), sums[1].plus(item[1])];
    let [first, second] = items.fold(Default::default(), add);
    (first.corpus_score() - second.corpus_score()).abs()
}

/// NumPy's default generator: PCG XSL RR 128/64 (O'Neill 2014), each output used in two halves.
struct Pcg64 {
    state: u128,
    increment: u128,
    unused_half: Option<u32>,
}

impl Pcg64 {
    const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

    /// The state of `numpy.random.default_rng(12345)`.
    fn seeded_as_in_sacrebleu() -> Self {
        Self {
            state: 0x1905_e033_5aae_9634_9199_b0d0_9775_add5,
            increment: 0xc9c7_353e_6e2b_1f28_7d76_1f2d_4027_fae7,
            unused_half: None,
        }
    }

    fn next_u32(&mut self) -> u32 {
        if let Some(half) = self.unused_half.take() {
            return half;
        }
        self.state = self.state.wrapping_mul(Self::MULTIPLIER).wrapping_add(self.increment);
        let folded = (self.state >> 64) as u64 ^ self.state as u64;
        let output = folded.rotate_right((self.state >> 122) as u32);
        self.unused_half = Some((output >> 32) as u32);
        output as u32
    }

    /// A uniform index, by the method of Lemire (2019).
    fn below(&mut self, count: u32) -> usize {
        let biased = count.wrapping_neg() % count;
        loop {
            let product = u64::from(self.next_u32()) * u64::from(count);
            if product as u32 >= biased {
                return (product >> 32) as usize;
            }
        }
    }
}
