//! Paths and command runners that the integration tests share.
#![allow(dead_code, reason = "each test binary uses a different part")]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// A file of the checkout.
pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A file of the evaluation data beside the checkout. Tests that use it are marked ignored.
pub fn shared(path: &str) -> String {
    let full = project(&format!("../shared/data/{path}"));
    assert!(Path::new(&full).exists(), "{full} is missing");
    full
}

/// A folder that goes away with the test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, with any folders above it, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

/// A program that was built for the target. `REALRANK_EMULATOR` names what runs it, if not this machine.
pub fn target_program(path: &str) -> Command {
    let Some(emulator) = std::env::var_os("REALRANK_EMULATOR") else { return Command::new(path) };
    let mut command = Command::new(emulator);
    command.arg(path);
    command
}

pub fn command(args: &[&str]) -> Command {
    let mut command = target_program(env!("CARGO_BIN_EXE_realrank"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// What a successful run printed.
pub struct Printed {
    pub out: String,
    pub notes: String,
}

fn output(args: &[&str], input: &[u8]) -> Output {
    let mut child = command(args).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// Runs `realrank` on standard input `input` and expects success.
pub fn run_on(args: &[&str], input: impl AsRef<[u8]>) -> Printed {
    let output = output(args, input.as_ref());
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "realrank {args:?} failed: {notes}");
    Printed { out: String::from_utf8(output.stdout).unwrap(), notes }
}

/// Runs `realrank` and expects success.
pub fn run(args: &[&str]) -> Printed {
    run_on(args, "")
}

/// Runs `realrank` and expects a clean failure whose message holds each of `expected`.
#[track_caller]
pub fn fails(args: &[&str], expected: &[&str]) {
    let output = output(args, b"");
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{args:?}: {}, {message}", output.status);
    for part in expected {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

/// One JSON value a line.
pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// The first `count` items of the hiking example.
pub fn hiking_items(count: usize) -> String {
    let all = std::fs::read_to_string(project("examples/hiking.jsonl")).unwrap();
    all.split_inclusive('\n').take(count).collect()
}
