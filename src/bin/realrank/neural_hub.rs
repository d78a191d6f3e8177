//! Neural models by name, with a progress bar for each file that has to be downloaded.

use std::path::PathBuf;

use indicatif::ProgressBar;
use realrank::Result;
use realrank::neural::hub::{self, Progress};

use crate::console;

const MEGABYTE: u64 = 1_000_000;
const BAR: &str = "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} [{eta} left]";

/// The folder of a model: `name_or_folder` itself, or the cached copy of the Hub's model.
pub fn resolve(name_or_folder: &str) -> Result<PathBuf> {
    let mut bar = ProgressBar::hidden();
    hub::resolve(name_or_folder, |progress| {
        if bar.message() != progress.file || bar.length() != progress.total_bytes {
            bar.finish_and_clear();
            bar = start_bar(name_or_folder, progress);
        }
        bar.set_position(progress.bytes);
        Ok(())
    })
}

fn start_bar(model: &str, Progress { file, total_bytes, .. }: Progress<'_>) -> ProgressBar {
    let bar = console::progress(file, "bytes");
    if let Some(total) = total_bytes {
        bar.set_length(total);
        bar.set_style(console::style(BAR));
        if total >= MEGABYTE {
            console::note(format_args!("downloading {file} of {model} ({} MB)", total / MEGABYTE));
        }
    }
    bar
}
