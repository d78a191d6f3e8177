//! Scratch space that calls borrow without ever waiting, so a forked child cannot deadlock.

use parking_lot::Mutex;

const SLOTS: usize = 64;

pub(crate) struct Pool<Scratch>(Box<[Mutex<Option<Box<Scratch>>>]>);

impl<Scratch: Default> Pool<Scratch> {
    pub(crate) fn new() -> Self {
        Self((0..SLOTS).map(|_| Mutex::default()).collect())
    }

    /// Runs `work` on free scratch space, else on new. What `is_worth_keeping` refuses is freed.
    pub(crate) fn with<Output>(
        &self,
        work: impl FnOnce(&mut Scratch) -> Output,
        is_worth_keeping: impl FnOnce(&Scratch) -> bool,
    ) -> Output {
        let mut slot = self.0.iter().find_map(Mutex::try_lock);
        // Taken out, so that a panic drops it rather than leaving it half used.
        let mut scratch = slot.as_mut().and_then(|slot| slot.take()).unwrap_or_default();
        let output = work(&mut scratch);
        if let Some(slot) = &mut slot
            && is_worth_keeping(&scratch)
        {
            **slot = Some(scratch);
        }
        output
    }
}
