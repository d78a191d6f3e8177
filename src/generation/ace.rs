//! Parses a sentence and generates from its meaning.
//!
//! ACE gets one input at a time, and is started anew after anything but a whole answer. So no
//! answer can be taken for that of another input.

use std::collections::HashSet;
use std::env;
use std::io::{self, Cursor};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::inputs::Input;
use super::options::GenerationOptions;
use super::outcome::{Outcome, Trouble};
use super::process::{Process, Reply};
use crate::base::files::Lines;
use crate::base::platform::UTF8_LOCALE;
use crate::data::ItemCandidate;
use crate::formats::{Warnings, ace};
use crate::{Error, ErrorKind, Result, Stop};

/// ACE takes a longer line for two inputs.
const MAX_SENTENCE_BYTES: usize = 10_000;
/// Loading a large grammar from a slow disk.
const TIME_TO_START: Duration = Duration::from_secs(120);
/// The messages that name a word or a predicate which the grammar lacks.
const SIGNS_OF_A_GAP: [&str; 2] = ["lexemes do not span", "is not covered"];

/// A parser and a generator, each started when it is needed.
pub(crate) struct Ace<'a> {
    options: &'a GenerationOptions,
    stop: &'a Stop,
    /// By [`Task`].
    running: [Option<Process>; 2],
}

#[derive(Clone, Copy)]
enum Task {
    Parse,
    Generate,
}

type Answer = (Vec<ItemCandidate>, Option<Trouble>);

impl<'a> Ace<'a> {
    pub(crate) fn new(options: &'a GenerationOptions, stop: &'a Stop) -> Self {
        Self { options, stop, running: [None, None] }
    }

    /// Fails, with ACE's own words, unless it runs and loads the grammar.
    pub(crate) fn check(&self) -> Result<()> {
        let process = self.start(Task::Parse)?;
        if let Reply::Whole(_) = process.ask("", TIME_TO_START, self.stop)? {
            return Ok(());
        }
        let cause = format!("{} cannot load it", self.options.ace.display());
        let error = Error::mismatch(with_last_words(&cause, &process.take_messages()?));
        Err(error.in_file(self.options.grammar()?).with_option_remedy(
            "compile the grammar with this ACE, as `ace -g config.tdl -G grammar.dat` does, or name \
             another with {ace}",
        ))
    }

    /// Fails only if the work is stopped, or ACE cannot be started.
    pub(crate) fn regenerate(&mut self, input: &Input) -> Result<Outcome> {
        let (mrs, trouble) = match &input.mrs {
            Some(mrs) => (Some(mrs.clone()), None),
            None => self.parse(&input.sentence)?,
        };
        let Some(mrs) = mrs else { return Ok(Outcome { trouble, ..Outcome::default() }) };
        let (mut results, mut trouble) = self.ask(Task::Generate, &mrs)?;
        if !is_plainly_one_mrs(&mrs) {
            self.running[Task::Generate as usize] = None;
        }
        let most = usize::from(self.options.results.get());
        if results.len() > most {
            results.truncate(most);
            trouble = Some(Trouble::Limit(format!("more than {most} results")));
        }
        let realisation = |result: ItemCandidate| {
            Some((result.string?, without_token_structures(&result.structure?.text)))
        };
        let realisations = results.into_iter().filter_map(realisation).collect();
        Ok(Outcome { is_parsed: true, realisations, trouble })
    }

    /// The MRS of the best reading.
    fn parse(&mut self, sentence: &str) -> Result<(Option<String>, Option<Trouble>)> {
        if sentence.len() > MAX_SENTENCE_BYTES {
            let cause = format!("longer than {MAX_SENTENCE_BYTES} bytes");
            return Ok((None, Some(Trouble::Limit(cause))));
        }
        let (readings, trouble) = self.ask(Task::Parse, sentence)?;
        Ok((readings.into_iter().next().and_then(|reading| reading.mrs), trouble))
    }

    fn ask(&mut self, task: Task, input: &str) -> Result<Answer> {
        let process = match self.running[task as usize].take() {
            Some(process) => process,
            None => self.start(task)?,
        };
        // ACE keeps to its own limit, unless it loops where it does not look at the clock.
        let patience = Duration::from_secs(2 * u64::from(self.options.seconds.get()) + 5);
        let reply = process.ask(&input.replace(char::is_control, " "), patience, self.stop)?;
        let messages = process.take_messages()?;
        let trouble = match reply {
            Reply::Whole(printed) => match read_answer(printed, &messages) {
                Ok(answer) => {
                    self.running[task as usize] = Some(process);
                    return Ok(answer);
                }
                Err(error) => Trouble::Crash(error.to_string()),
            },
            Reply::Ended => Trouble::Crash(with_last_words("ACE crashed", &messages)),
            Reply::TooLong => Trouble::Limit("ACE's answer was too long".into()),
            Reply::TooLate => Trouble::Limit("ACE did not answer in time".into()),
        };
        Ok((Vec::new(), Some(trouble)))
    }

    fn start(&self, task: Task) -> Result<Process> {
        let GenerationOptions { ace, seconds, megabytes, results, .. } = self.options;
        let mut command = Command::new(ace);
        // In any other kind of locale, ACE garbles what is not ASCII.
        command.env("LC_ALL", UTF8_LOCALE).arg("-g").arg(self.options.grammar()?).args([
            "--tsdb-notes".to_owned(),
            format!("--timeout={seconds}"),
            // The second includes the first, and unpacking needs some room.
            format!("--max-chart-megabytes={}", megabytes.get() - megabytes.get() / 5),
            format!("--max-unpack-megabytes={megabytes}"),
        ]);
        let is_whole = match task {
            Task::Parse => {
                command.arg("-1");
                ends_parse
            }
            Task::Generate => {
                // One more than is wanted shows that there are too many.
                command.args(["-e", "--show-realization-trees", "--udx", "-n"]);
                command.arg((u32::from(results.get()) + 1).to_string());
                ends_generation
            }
        };
        let messages =
            tempfile::tempfile().map_err(|error| Error::from(error).in_file(env::temp_dir()))?;
        Process::start(command, messages, is_whole).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => format!("ACE is missing: there is no program {ace:?}"),
                _ => format!("ACE cannot be run as {ace:?}: {error}"),
            };
            Error::new(ErrorKind::Argument, cause)
                .with_option_remedy("put it on the PATH, or name it with {ace}")
        })
    }
}

fn ends_parse(printed: &[u8]) -> bool {
    printed.ends_with(b"\n\n\n")
}

/// An empty line alone could be an empty sentence.
fn ends_generation(printed: &[u8]) -> bool {
    let lines = printed.strip_suffix(b"\n\n");
    let last = lines.and_then(|lines| lines.rsplit(|&byte| byte == b'\n').next());
    last.is_some_and(|line| line.starts_with(b"NOTE: tsdb parse:"))
}

fn read_answer(printed: Vec<u8>, messages: &str) -> Result<Answer> {
    let note = printed.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let note = String::from_utf8_lossy(note).into_owned();
    let lines = Lines::new(Box::new(Cursor::new(printed)), Path::new("ACE's answer"));
    let item = ace::read_items(lines, Warnings::default()).next().transpose()?.unwrap_or_default();
    let trouble = ace::reported_error(&note).map(|error| match item.is_incomplete {
        true => Trouble::Limit(cause(error.split(", "))),
        false => {
            let is_gap = |line: &&str| SIGNS_OF_A_GAP.iter().any(|sign| line.contains(sign));
            let gaps = messages.lines().filter(is_gap).flat_map(|line| line.split_once(": "));
            Trouble::Gap(cause(error.split(", ").chain(gaps.map(|(_, gap)| gap))))
        }
    });
    Ok((item.candidates, trouble))
}

/// ACE says the same again for each edge or predicate.
fn cause<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let mut seen = HashSet::new();
    Vec::from_iter(parts.filter(|part| seen.insert(*part))).join(", ")
}

/// `fact`, and the last of the `messages` that is no mere note.
fn with_last_words(fact: &str, messages: &str) -> String {
    match messages.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("NOTE:")) {
        Some(line) => format!("{fact}: {}", String::from_iter(line.chars().take(200))),
        None => fact.to_owned(),
    }
}

/// ACE finds the end of an MRS by its brackets, so it may give two answers to any other text.
fn is_plainly_one_mrs(mrs: &str) -> bool {
    let mut depth = 0;
    let stays_open = mrs.trim().strip_suffix(']').is_some_and(|inside| {
        inside.bytes().all(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth > 0
        })
    });
    let mut strings = mrs.split('"').skip(1).step_by(2);
    stays_open && depth == 1 && !strings.any(|string| string.contains(['[', ']', '\\']))
}

/// A generated word has a blank feature structure as its token, and those are most of the text.
fn without_token_structures(mut derivation: &str) -> String {
    let mut kept = String::new();
    while let Some((before, string)) = derivation.split_once('"') {
        let Some(end) = ace::closing_quote(string) else { break };
        kept.extend([before, "\"", if before == " -1 " { "" } else { &string[..end] }, "\""]);
        derivation = &string[end + 1..];
    }
    kept + derivation
}

#[cfg(test)]
mod tests {
    use super::{is_plainly_one_mrs, without_token_structures};

    #[test]
    fn only_the_tokens_of_a_tree_are_emptied() {
        let tree = r#"(1 a@le 0 0 1 ("\" -1 \"b" -1 "token [ +FORM \"x\" ]" -1 "token [ ]"))"#;
        assert_eq!(without_token_structures(tree), r#"(1 a@le 0 0 1 ("\" -1 \"b" -1 "" -1 ""))"#);
    }

    #[test]
    fn text_that_ace_may_take_for_two_meanings_is_not_plain() {
        assert!(is_plainly_one_mrs(r#"[ RELS: < [ "_a_n" ] [ named CARG: "A" ] > ]"#));
        for text in ["[ a ] [ b ]", "[ [ a ]", r#"[ CARG: "][" ]"#, "a [ b ]", ""] {
            assert!(!is_plainly_one_mrs(text), "{text}");
        }
    }
}
