//! The options of reading by name, for the hosts that name files of items.

use super::format::Format;
use super::source::ItemSource;
use crate::base::options::{Choice, NamedOption, OptionValue, add, set};
use crate::formats::moses::Totals;

/// Every option, in the order of the command's help.
pub const READING_OPTIONS: &[NamedOption<ItemSource>] = &[
    NamedOption {
        name: "format",
        value: OptionValue::OneOf("FORMAT", Format::names),
        help: "The items' format [default: by extension, or by what a folder holds, else jsonl; in a \
               pipe, jsonl or ace]",
        set: |source, name| set(&mut source.format, Format::named(name)?),
    },
    NamedOption {
        name: "references",
        value: OptionValue::Many("FILE"),
        help: "A text file with a sentence for each item, or a profile to join on i-id; may be repeated",
        set: |source, path| add(&mut source.references, path.into()),
    },
    NamedOption {
        name: "encoding",
        value: OptionValue::One("NAME"),
        help: "The encoding of all text that is read, such as latin1 [default: utf-8]",
        set: |source, name| name.to_string_lossy().parse().map(|it| source.encoding = it),
    },
    NamedOption {
        name: "totals",
        value: OptionValue::OneOf("KIND", Totals::names),
        help: "What an n-best list's totals are [default: as their signs and order show]",
        set: |source, name| set(&mut source.totals, Totals::named(name)?),
    },
    NamedOption {
        name: "correct",
        value: OptionValue::One("PATH"),
        help: "XLE files that hold only the correct readings of the items",
        set: |source, path| set(&mut source.correct, path.into()),
    },
];

impl Choice for Format {
    const CHOICES: &[(Self, &str, &str)] = &[
        (Self::Jsonl, "jsonl", "JSON Lines, an item a line"),
        (Self::Profile, "profile", "A DELPH-IN test-suite profile, which is a folder"),
        (Self::Ace, "ace", "What the ACE generator or parser prints"),
        (Self::Moses, "moses", "A translation n-best list"),
        (Self::Fairseq, "fairseq", "What fairseq-generate or fairseq-interactive prints"),
        (Self::Parallel, "parallel", "A file for each system, with a translation a line"),
        (Self::Xle, "xle", "XLE's Prolog export: a file, or a folder of them"),
        (Self::Packed, "packed", "XLE's packed strings, an item a line"),
        (Self::Template, "template", "Text with choices such as {Hello|Hi}, an item a line"),
        (Self::Lines, "lines", "Plain text: a candidate a line, and a blank line between items"),
    ];
}

impl Choice for Totals {
    const CHOICES: &[(Self, &str, &str)] =
        &[(Self::Scores, "scores", "Higher is better"), (Self::Costs, "costs", "Lower is better")];
}
