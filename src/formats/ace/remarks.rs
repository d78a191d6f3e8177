//! The messages of ACE's that say nothing of an input's results.
//!
//! A sentence may start with `NOTE:` too, so only what ACE can print while it parses or generates
//! is listed. A `*` stands for any text.

const NOTES: &[&str] = &[
    "* readings [forest]*",
    "* transfer results*",
    "* passive edges were connected to roots",
    "* types, * lexemes, * rules*",
    "EP '*",
    "ERROR! lexeme *",
    "avoided falling into a circular list*",
    "couldn't instantiate dublin *",
    "couldn't read a complete mrs",
    "failed to build lexical chart",
    "generated unidiomatic output*",
    "generation reset",
    "generation server watching *",
    "glb hash: *",
    "ignore",
    "ignoring `*",
    "ignoring unreadable MRS",
    "killing rule chain *",
    "lexemes do not span *",
    "loading frozen grammar *",
    "negative lexical chart length",
    "no PCFG helper tree",
    "nothing to parse",
    "post reduction gap",
    "semantic index hash *",
    "unify filters: *",
    "using dublin tree *",
];

const WARNINGS: &[&str] = &[
    "*(to suppress this warning, use `*",
    "ACE only fully supports *",
    "EP '*",
    "UNEXPECTED punctuation lexical rule *",
    "added new feature `*",
    "ambiguity in generator *",
    "cannot enable *",
    "deprecated type name |*",
    "duplicate MRS *",
    "edge #*",
    "failed to install tokens *",
    "generation overflow*",
    "grammar rule `*",
    "illformed input MRS",
    "lattice mapping rule '*",
    "lexeme '*",
    "ought to install new orthography *",
    "ran up against orthographemic *",
    "reconstruction: *",
    "rule * daughters but tree node has *",
    "rule chain from '*",
    "suppressing more lattice mapping *",
    "token structure had *",
    "unable to find lexeme '*",
    "unable to find rule '*",
    "unable to find semi-predicate *",
    "unknown lexeme '*",
];

const ERRORS: &[&str] = &[
    "DEADLY SIGNAL*",
    "bad string in token avm",
    "cyclic result of lattice mapping *",
    "edge #*",
    "found a frozen edge #*",
    "generation overflowed!",
    "malformed ubertagger line*",
    "morpho: *",
    "no glb for '*",
    "no such type '*",
    "no such type `*",
    "no type is appropriate for feature *",
    "not enough room for that many itsdb *",
    "token structure string *",
    "toklist or toklast *",
    "tried to decompose *",
    "tried to wellform *",
    "trigger rules call for *",
    "unknown HCONS type *",
    "yy-mode input *",
];

pub(super) fn is_remark(line: &str) -> bool {
    let (patterns, text) = match line.split_once(": ") {
        Some(("NOTE", text)) => (NOTES, text),
        Some(("WARNING", text)) => (WARNINGS, text),
        Some(("ERROR", text)) => (ERRORS, text),
        _ => return false,
    };
    patterns.iter().any(|pattern| fits(text, pattern))
}

fn fits(text: &str, pattern: &str) -> bool {
    let Some((before_last, end)) = pattern.rsplit_once('*') else { return text == pattern };
    let mut parts = before_last.split('*');
    let after_start = parts.next().and_then(|start| text.strip_prefix(start));
    let skip = |rest| parts.try_fold(rest, |rest: &str, part| Some(rest.split_once(part)?.1));
    after_start.and_then(skip).is_some_and(|rest| rest.ends_with(end))
}
