//! `realrank_warning`, and the queue in which a ranker's warnings wait for the host.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::c_char;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use parking_lot::{Mutex, MutexGuard};

use super::pointers::{HostText, handle, release};
use super::ranker::realrank_ranker;
use crate::base::error::excerpt;
use crate::{Forest, Ranker, Ranking, Warning, WarningKind, WarningLog};

/// A host that never asks for its warnings pays for no more than this many.
const MAX_WAITING: usize = 256;
const MAX_POSTPONED: usize = 256;
/// A host with endless new names of features is not flooded.
const MAX_NAMED_FEATURES: usize = 100;

/// What a warning is about. The numbers never change, and later versions may add more.
pub type realrank_warning_kind = i32;

/// A feature of yours that the model has no weight for. A ranker reports up to 100 of them.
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
/// Some of a forest's nodes are in no tree; or a neural model did not see all of its strings, but
/// those that another model chose.
pub const REALRANK_WARNING_PART_OF_FOREST: realrank_warning_kind = 7;
/// A doubt about the items or options of a job.
pub const REALRANK_WARNING_JOB: realrank_warning_kind = 8;

/// Something that may be right, but that your user should hear. Free it with
/// realrank_warning_free().
pub struct realrank_warning {
    kind: realrank_warning_kind,
    message: HostText,
    feature: Option<HostText>,
}

impl realrank_warning {
    pub(super) fn new(Warning { kind, message, .. }: Warning) -> Self {
        let kind = match kind {
            WarningKind::UnknownFeatures => REALRANK_WARNING_UNKNOWN_FEATURES,
            WarningKind::UnknownEntries => REALRANK_WARNING_UNKNOWN_ENTRIES,
            WarningKind::UnknownWords => REALRANK_WARNING_UNKNOWN_WORDS,
            WarningKind::UnknownStructures => REALRANK_WARNING_UNKNOWN_STRUCTURES,
            WarningKind::EmptyStrings => REALRANK_WARNING_EMPTY_STRINGS,
            WarningKind::MendedFile => REALRANK_WARNING_MENDED_FILE,
            WarningKind::PartOfForest => REALRANK_WARNING_PART_OF_FOREST,
            WarningKind::Job => REALRANK_WARNING_JOB,
        };
        Self { kind, message: HostText::new(message), feature: None }
    }

    fn about_feature(name: &str, is_last: bool) -> Self {
        let end = if is_last { "; further unknown names are not reported" } else { "" };
        let message = format!(
            "the model has no weight for the feature \"{}\", so it counts for nothing{end}",
            excerpt(name)
        );
        let warning = Self::new(Warning::new(WarningKind::UnknownFeatures, message));
        Self { feature: Some(HostText::new(name.to_owned())), ..warning }
    }
}

/// No call on it waits, so a forked child cannot deadlock.
pub(super) struct WarningQueue {
    log: Mutex<Log>,
    /// Takes the findings of a thread that finds `log` in use, for the next thread that holds it.
    postponed: SyncSender<Ranking>,
}

struct Log {
    said: WarningLog,
    named_features: BTreeSet<String>,
    has_named_nodes: bool,
    waiting: VecDeque<realrank_warning>,
    postponed: Receiver<Ranking>,
}

impl Log {
    fn add(&mut self, ranking: &Ranking) {
        // Each feature gets a warning of its own, so that a host can act on its name.
        for name in &ranking.unknown_features {
            let named = &mut self.named_features;
            if named.len() < MAX_NAMED_FEATURES && !named.contains(name) {
                named.insert(name.clone());
                let is_last = named.len() == MAX_NAMED_FEATURES;
                self.waiting.push_back(realrank_warning::about_feature(name, is_last));
            }
        }
        for warning in self.said.add(ranking) {
            if warning.kind != WarningKind::UnknownFeatures && self.waiting.len() < MAX_WAITING {
                self.waiting.push_back(realrank_warning::new(warning));
            }
        }
    }
}

impl WarningQueue {
    /// A queue that starts with the warnings from opening the ranker's parts.
    pub(super) fn new(ranker: &Ranker, waiting: Vec<Warning>) -> Self {
        let (sender, postponed) = sync_channel(MAX_POSTPONED);
        let log = Log {
            said: WarningLog::new(ranker),
            named_features: BTreeSet::new(),
            has_named_nodes: false,
            waiting: waiting.into_iter().map(realrank_warning::new).collect(),
            postponed,
        };
        Self { log: Mutex::new(log), postponed: sender }
    }

    pub(super) fn add(&self, ranking: &Ranking) {
        match self.lock() {
            Some(mut log) => log.add(ranking),
            None => _ = self.postponed.try_send(ranking.without_scores()),
        }
    }

    /// If another thread is using the queue, the warning is left to the next such forest.
    pub(super) fn add_forest(&self, forest: &Forest) {
        let Some(warning) = forest.warning() else { return };
        if let Some(mut log) = self.lock().filter(|log| !log.has_named_nodes) {
            log.has_named_nodes = true;
            log.waiting.push_back(realrank_warning::new(warning));
        }
    }

    fn lock(&self) -> Option<MutexGuard<'_, Log>> {
        let mut log = self.log.try_lock()?;
        while let Ok(ranking) = log.postponed.try_recv() {
            log.add(&ranking);
        }
        Some(log)
    }

    /// `None` also while another thread is using the queue.
    fn pop(&self) -> Option<realrank_warning> {
        self.lock()?.waiting.pop_front()
    }
}

/// Takes the oldest warning that the ranker's calls have given, or returns NULL if there is none.
/// Each thing is said once. Ask until NULL after making the ranker and after ranking, and show your
/// user the messages. If threads share the ranker, any of them may get any warning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_next_warning(
    ranker: *const realrank_ranker,
) -> *mut realrank_warning {
    // SAFETY: the header requires a handle to be NULL or live.
    let ranker = unsafe { ranker.as_ref() };
    // The queue does arithmetic on the findings that other threads left in it.
    let warning = super::float_traps::masked(|| ranker?.warnings.pop());
    warning.map_or(std::ptr::null_mut(), handle)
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

/// The name of the unknown feature, which `warning` owns; NULL for another kind, and
/// from a job, which names all such features in one message. `len` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_warning_feature(
    warning: *const realrank_warning,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(warning.as_ref().and_then(|warning| warning.feature.as_ref()), len) }
}

/// Frees a warning and its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_warning_free(warning: *mut realrank_warning) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(warning) }
}
