//! The inner loops of the product, written once for every kind of SIMD vector.
//!
//! A tile of the output stays in registers while its sums run over all the features (Goto and van
//! de Geijn 2008).

use crate::neural::activations::LANES;

/// One feature of [`LANES`] tokens.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct PanelRow(pub(super) [f32; LANES]);

/// Activations cut into panels of [`LANES`] columns.
pub(super) struct Panels {
    /// All `height` rows of the first panel, then those of the second, and so on.
    pub(super) rows: Vec<PanelRow>,
    pub(super) height: usize,
    pub(super) width: usize,
}

/// Writes `weights` times `input` to `output`. The processor must have the kernel's instructions.
pub(super) type Kernel = unsafe fn(weights: &[f32], input: &Panels, output: &mut [f32]);

/// [`LANES`] numbers in registers. Holding a `Simd` proves that the processor has its instructions.
pub(super) trait Simd: Copy {
    type Vector: Copy;

    fn load(self, row: &PanelRow) -> Self::Vector;
    /// `sum + weight × input`
    fn mul_add(self, weight: f32, input: Self::Vector, sum: Self::Vector) -> Self::Vector;
    fn store(self, vector: Self::Vector, output: &mut [f32; LANES]);
}

/// Fills the columns of `output` that belong to `PANELS` panels from `first_panel` on, in tiles of
/// `ROWS` rows.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "counted loops are what the compiler unrolls")]
pub(super) fn multiply_panels<S: Simd, const ROWS: usize, const PANELS: usize>(
    simd: S,
    weights: &[f32],
    input: &Panels,
    first_panel: usize,
    output: &mut [f32],
) {
    let Panels { height, width, .. } = *input;
    let mut panels: [&[PanelRow]; PANELS] = [&[]; PANELS];
    for panel in 0..PANELS {
        panels[panel] = &input.rows[(first_panel + panel) * height..][..height];
    }
    let zero = simd.load(&PanelRow([0.0; LANES]));

    for (weights, output) in weights.chunks(ROWS * height).zip(output.chunks_mut(ROWS * width)) {
        // A tile that is cut short repeats its last row, and does not store the repeats.
        let last_row = weights.len() / height - 1;
        let mut rows: [&[f32]; ROWS] = [&[]; ROWS];
        for row in 0..ROWS {
            rows[row] = &weights[row.min(last_row) * height..][..height];
        }

        let mut sums = [[zero; PANELS]; ROWS];
        for feature in 0..height {
            let mut inputs = [zero; PANELS];
            for panel in 0..PANELS {
                inputs[panel] = simd.load(&panels[panel][feature]);
            }
            for row in 0..ROWS {
                let weight = rows[row][feature];
                for panel in 0..PANELS {
                    sums[row][panel] = simd.mul_add(weight, inputs[panel], sums[row][panel]);
                }
            }
        }

        for (sums, output) in sums.into_iter().zip(output.chunks_exact_mut(width)) {
            for (sum, output) in sums.into_iter().zip(&mut output.as_chunks_mut().0[first_panel..])
            {
                simd.store(sum, output);
            }
        }
    }
}

/// Plain arrays, which the compiler turns into the target's baseline vectors, such as NEON.
#[derive(Clone, Copy)]
struct Portable;

impl Simd for Portable {
    type Vector = [f32; LANES];

    #[inline(always)]
    fn load(self, row: &PanelRow) -> Self::Vector {
        row.0
    }

    #[inline(always)]
    fn mul_add(self, weight: f32, input: Self::Vector, mut sum: Self::Vector) -> Self::Vector {
        for (sum, input) in sum.iter_mut().zip(input) {
            // Without an instruction for it, a fused operation is a slow library call.
            *sum = match cfg!(target_arch = "aarch64") {
                true => weight.mul_add(input, *sum),
                false => weight * input + *sum,
            };
        }
        sum
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector, output: &mut [f32; LANES]) {
        *output = vector;
    }
}

pub(super) fn portable(weights: &[f32], input: &Panels, output: &mut [f32]) {
    /// A row takes four registers, of NEON's 32 or SSE's 16.
    const ROWS: usize = if cfg!(target_arch = "aarch64") { 4 } else { 2 };
    for panel in 0..input.width / LANES {
        multiply_panels::<_, ROWS, 1>(Portable, weights, input, panel, output);
    }
}
