//! Runs docs/tutorial.md as it is written.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::common::{Scratch, project};

#[test]
fn its_commands_print_what_it_shows() {
    let (scratch, page) =
        (Scratch::new(), fs::read_to_string(project("docs/tutorial.md")).unwrap());
    fs::create_dir(scratch.path("examples")).unwrap();
    fs::copy(project("examples/hiking.jsonl"), scratch.path("examples/hiking.jsonl")).unwrap();
    let parts = Vec::from_iter(page.split("```"));
    let prose = parts.iter().step_by(2).flat_map(|part| part.lines());
    let commands = Vec::from_iter(prose.filter_map(|line| line.strip_prefix("    ")));

    let built = Path::new(env!("CARGO_BIN_EXE_realrank")).parent().unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", &commands.join("\n")]).current_dir(scratch.path("")).env("PATH", path);
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let shown = Vec::from_iter(parts.iter().filter_map(|part| part.strip_prefix("text\n")));
    assert_eq!(shown.len(), 5);
    shown.iter().for_each(|text| assert!(printed.contains(text), "{text} is not in {printed}"));
}
