//! What every subcommand prints with: notes, progress and tables.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use realrank::Result;
use realrank::job::{Message, Monitor, Progress};
use tabwriter::TabWriter;

/// The task of a job that prints as it goes.
pub const RANKING: &str = "ranking";

const COUNT: &str = "{spinner} {msg}: {human_pos} {prefix} [{elapsed}]";
const BAR: &str = "{msg} {wide_bar} {human_pos}/{human_len} {prefix} [{eta} left]";

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a line to standard error, clear of any progress bar.
pub fn note(message: impl Display) {
    let message = realrank::printable(&message.to_string());
    // With standard error gone there is nobody left to tell.
    let _ = BARS.suspend(|| writeln!(io::stderr(), "realrank: {message}"));
}

/// A running count of `unit`, such as "items". It shows only on a terminal, until it is dropped.
pub fn progress(task: &str, unit: &'static str) -> ProgressBar {
    let bar = ProgressBar::no_length().with_style(style(COUNT)).with_message(task.to_owned());
    let bar = BARS.add(bar.with_prefix(unit).with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

pub fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

/// Runs a job as a host does, and shows its progress and what it says.
pub fn watch<Output: Send>(
    task: &str,
    job: impl FnOnce(&Monitor) -> Result<Output> + Send,
) -> Result<Output> {
    let monitor = Monitor::new(|message| match message {
        Message::Note(text) => note(text),
        Message::Warning(warning) => warn(warning),
    });
    // Results that scroll by on the terminal show the progress by themselves.
    let is_shown = task != RANKING || !io::stdout().is_terminal();
    let bar = if is_shown { progress(task, "") } else { ProgressBar::hidden() };
    let show = |Progress { unit, done, total }| {
        if bar.length() != total {
            bar.set_style(style(if total.is_some() { BAR } else { COUNT }));
            total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
        }
        bar.set_prefix(unit);
        bar.set_position(done);
        true
    };
    monitor.watch(show, || job(&monitor))
}

/// Prints lines of tab-separated cells to standard output, in aligned columns.
pub fn print_table(rows: &str) -> Result<()> {
    let mut table = TabWriter::new(io::stdout().lock());
    table.write_all(rows.as_bytes())?;
    Ok(table.flush()?)
}

/// Users' text on one line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A number to two decimals, or a dash for none.
pub fn figure(value: Option<&f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.2}"))
}

/// The lines that [`print_table`] takes.
pub fn table(heading: String, rows: impl Iterator<Item = String>) -> String {
    std::iter::once(heading).chain(rows).map(|row| row + "\n").collect()
}
