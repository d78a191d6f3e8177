//! Arguments that say what is measured and where the results go.

use std::io;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use realrank::eval::tables::{TableFormat, Tables};
use realrank::eval::{EVALUATION_OPTIONS, EvaluationOptions, Results};
use realrank::files::write_file;
use realrank::job::{self, JobOptions};
use realrank::options::NamedOption;
use realrank::{Error, Result};
use serde::Serialize;

use crate::console::watch;
use crate::item_args::RankedItemArgs;
use crate::named_options::{Given, OptionTable};
use crate::system_args::SystemArgs;

pub const HEADING: &str = "Results";
const STANDARD_OUTPUT: &str = "-";

#[derive(clap::Args)]
pub struct ResultArgs {
    #[command(flatten)]
    measuring: Given<Measuring>,
    /// Print JSON
    #[arg(long, help_heading = HEADING)]
    json: bool,
    /// Also write a report with charts, features and errors, as one page
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    html: Option<PathBuf>,
    /// Also write the tables as CSV; - prints them, as for each of these files
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    csv: Option<PathBuf>,
    /// Also write the tables as Markdown
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    markdown: Option<PathBuf>,
    /// Also write the tables as LaTeX
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    latex: Option<PathBuf>,
    /// Print and write only this table
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Tables::NAMES), help_heading = HEADING)]
    table: Option<String>,
    /// Also write each item's results as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    per_item: Option<PathBuf>,
}

struct Measuring;

impl OptionTable for Measuring {
    type Target = EvaluationOptions;

    const SECTIONS: &[(&str, &[NamedOption<EvaluationOptions>])] = &[(HEADING, EVALUATION_OPTIONS)];
}

impl ResultArgs {
    pub fn are_given(&self) -> bool {
        self.json
            || !self.measuring.is_empty()
            || self.table.is_some()
            || !self.outputs().is_empty()
    }

    pub fn outputs(&self) -> Vec<PathBuf> {
        let files = [&self.html, &self.csv, &self.markdown, &self.latex, &self.per_item];
        files.into_iter().flatten().cloned().collect()
    }

    /// How many of the forms that were asked for go to standard output.
    fn printed_forms(&self) -> usize {
        let outputs = self.outputs();
        usize::from(self.json) + outputs.iter().filter(|&path| path == STANDARD_OUTPUT).count()
    }

    /// Adds what is to be measured and kept.
    pub fn add_to(&self, options: &mut JobOptions) -> Result<()> {
        if self.printed_forms() > 1 {
            return Err(Error::argument("only one form of the results can go to standard output"));
        }
        for (name, file) in [("report", &self.html), ("per-item", &self.per_item)] {
            job::set(options, name, file.is_some().to_string().as_ref())?;
        }
        self.measuring.add_to(options)
    }

    /// Measures the systems in one pass over the items, and gives the results out.
    pub fn evaluate(&self, systems: SystemArgs, items: &RankedItemArgs) -> Result<()> {
        let mut options = systems.open(items)?;
        self.add_to(&mut options)?;
        let results =
            watch("evaluating", |monitor| job::evaluate(&options, &items.input.items(), monitor))?;
        self.write(&results, &title("Evaluation", items.input.paths()))
    }

    pub fn write(&self, results: &Results, title: &str) -> Result<()> {
        if let Some(path) = &self.html {
            write_text(path, &results.report(title)?)?;
        }
        if let Some(path) = &self.per_item {
            write_file(path, |out| results.write_items(out))?;
        }
        let chosen = self.table.as_ref().map(|name| results.tables().only(name)).transpose();
        // The work may have been long, so a wrong name gives all the tables before its error.
        let tables = chosen.clone().ok().flatten().unwrap_or_else(|| results.tables());
        let plain = (self.printed_forms() == 0).then(|| PathBuf::from(STANDARD_OUTPUT));
        for (path, format) in [
            (&self.csv, TableFormat::Csv),
            (&self.markdown, TableFormat::Markdown),
            (&self.latex, TableFormat::Latex),
            (&plain, TableFormat::Text),
        ] {
            if let Some(path) = path {
                write_text(path, &tables.render(format))?;
            }
        }
        if self.json {
            write_json(Path::new(STANDARD_OUTPUT), results)?;
        }
        chosen.map(drop)
    }
}

/// Names only the files, since a report is passed on and its author's folders are private.
pub fn title(subject: &str, paths: &[PathBuf]) -> String {
    let first = paths.first().and_then(|path| path.file_name()).filter(|&name| name != "-");
    match (first, paths.len()) {
        (None, _) => subject.to_owned(),
        (Some(name), 1) => format!("{subject} on {}", name.display()),
        (Some(name), count) => format!("{subject} on {} and {} more", name.display(), count - 1),
    }
}

fn write_text(path: &Path, text: &str) -> Result<()> {
    write_file(path, |out| Ok(out.write_all(text.as_bytes())?))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_file(path, |out| {
        serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}
