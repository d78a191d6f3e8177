//! `realrank_warning`, and the queue in which a ranker's warnings wait for the host.

use std::collections::VecDeque;
use std::ffi::c_char;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard};

use super::pointers::{HostText, release};
use crate::base::lock_if_free;
use crate::{Ranker, Ranking, Warning, WarningKind, WarningLog};

/// A host that never asks for its warnings pays for no more than this many.
const MAX_WAITING: usize = 256;
const MAX_POSTPONED: usize = 256;

/// What a warning is about. The numbers never change, and later versions may add more.
pub type realrank_warning_kind = i32;

/// Features of yours that the model has no weight for, and that counted for nothing.
pub const REALRANK_WARNING_UNKNOWN_FEATURES: realrank_warning_kind = 1;
/// Lexical entries that the lexicon lacks, and that stood for themselves.
pub const REALRANK_WARNING_UNKNOWN_ENTRIES: realrank_warning_kind = 2;
/// An LM knows too few of the words.
pub const REALRANK_WARNING_UNKNOWN_WORDS: realrank_warning_kind = 3;
/// The model knows little of the structures.
pub const REALRANK_WARNING_UNKNOWN_STRUCTURES: realrank_warning_kind = 4;
/// Candidates with empty strings, perhaps for want of a `string_len`. They were ranked last.
pub const REALRANK_WARNING_EMPTY_STRINGS: realrank_warning_kind = 5;
/// A file had a fault, which was worked round.
pub const REALRANK_WARNING_MENDED_FILE: realrank_warning_kind = 6;

/// Something that may be right, but that your user should hear. Free it with
/// realrank_warning_free().
pub struct realrank_warning {
    kind: realrank_warning_kind,
    message: HostText,
}

/// No call on it waits, so a forked child cannot deadlock.
pub(super) struct WarningQueue {
    log: Mutex<Log>,
    /// Takes the findings of a thread that finds `log` in use, for the next thread that holds it.
    postponed: SyncSender<Ranking>,
}

struct Log {
    said: WarningLog,
    waiting: VecDeque<Warning>,
    postponed: Receiver<Ranking>,
}

impl Log {
    fn add(&mut self, ranking: &Ranking) {
        let room = MAX_WAITING.saturating_sub(self.waiting.len());
        self.waiting.extend(self.said.add(ranking).into_iter().take(room));
    }
}

impl WarningQueue {
    /// A queue that starts with the warnings from opening the ranker's parts.
    pub(super) fn new(ranker: &Ranker, waiting: Vec<Warning>) -> Self {
        let (sender, postponed) = sync_channel(MAX_POSTPONED);
        let log = Log { said: WarningLog::new(ranker), waiting: waiting.into(), postponed };
        Self { log: Mutex::new(log), postponed: sender }
    }

    pub(super) fn add(&self, ranking: &Ranking) {
        match self.lock() {
            Some(mut log) => log.add(ranking),
            None => _ = self.postponed.try_send(ranking.without_scores()),
        }
    }

    fn lock(&self) -> Option<MutexGuard<'_, Log>> {
        let mut log = lock_if_free(&self.log)?;
        while let Ok(ranking) = log.postponed.try_recv() {
            log.add(&ranking);
        }
        Some(log)
    }

    /// `None` also while another thread is using the queue.
    pub(super) fn pop(&self) -> Option<realrank_warning> {
        let Warning { kind, message } = self.lock()?.waiting.pop_front()?;
        let kind = match kind {
            WarningKind::UnknownFeatures => REALRANK_WARNING_UNKNOWN_FEATURES,
            WarningKind::UnknownEntries => REALRANK_WARNING_UNKNOWN_ENTRIES,
            WarningKind::UnknownWords => REALRANK_WARNING_UNKNOWN_WORDS,
            WarningKind::UnknownStructures => REALRANK_WARNING_UNKNOWN_STRUCTURES,
            WarningKind::EmptyStrings => REALRANK_WARNING_EMPTY_STRINGS,
            WarningKind::MendedFile => REALRANK_WARNING_MENDED_FILE,
        };
        Some(realrank_warning { kind, message: HostText::new(message) })
    }
}

/// What the warning is about, or 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_warning_about(
    warning: *const realrank_warning,
) -> realrank_warning_kind {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { warning.as_ref() }.map_or(0, |warning| warning.kind)
}

/// One NUL-terminated line that `warning` owns. "" for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_warning_message(
    warning: *const realrank_warning,
) -> *const c_char {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { warning.as_ref() }.map_or(c"".as_ptr(), |warning| warning.message.pointer())
}

/// Frees a warning and its message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_warning_free(warning: *mut realrank_warning) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(warning) }
}
