//! Tests the bytes of a text sixteen at a time.

pub(crate) const BLOCK: usize = 16;

/// One bit for each index in a block, set if it passes `test`. A test without branches compiles
/// to a few vector instructions.
#[inline(always)]
pub(crate) fn bits(test: impl Fn(usize) -> bool) -> u16 {
    let mut flags = [0u8; BLOCK];
    for (index, flag) in flags.iter_mut().enumerate() {
        *flag = if test(index) { 0xff } else { 0 };
    }
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE2, and this instruction touches no memory.
    unsafe {
        std::arch::x86_64::_mm_movemask_epi8(bytemuck::cast(flags)) as u16
    }
    #[cfg(not(target_arch = "x86_64"))]
    (0..BLOCK).map(|index| u16::from(flags[index] & 1) << index).sum()
}

/// How many bytes of `text` in a row pass `test`, from `start` on.
#[inline(always)]
pub(crate) fn run_length(text: &[u8], start: usize, test: impl Fn(u8) -> bool) -> usize {
    let Some(last) = text.last_chunk::<BLOCK>() else {
        return text[start..].iter().take_while(|&&byte| test(byte)).count();
    };
    let mut at = start;
    while let Some(block) = text[at..].first_chunk::<BLOCK>() {
        match bits(|index| test(block[index])) {
            u16::MAX => at += BLOCK,
            passed => return at - start + passed.trailing_ones() as usize,
        }
    }
    let already_tested = BLOCK - (text.len() - at);
    let passed = u32::from(bits(|index| test(last[index]))) >> already_tested;
    at - start + passed.trailing_ones() as usize
}
