//! C programs, compiled against the header and linked to the library that cargo built.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::common::{Scratch, assert_close, json_lines, project, run, shared, target_program};

const VALGRIND: [&str; 4] = [
    "valgrind",
    "--error-exitcode=1",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect",
];

fn library(name: &str) -> String {
    std::env::current_exe().unwrap().with_file_name(name).to_str().unwrap().to_owned()
}

/// Runs a program in the folder of the small files that the checks open.
fn output_of(command: &[&str]) -> String {
    let files = project("tests/c_abi/files");
    // Tools are found by name, and only what a test has compiled has a path.
    let mut program = if command[0].starts_with('/') {
        target_program(command[0])
    } else {
        Command::new(command[0])
    };
    let output = program.args(&command[1..]).current_dir(files).output();
    let output = output.unwrap_or_else(|error| panic!("{}: {error}", command[0]));
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn compiler() -> String {
    std::env::var("REALRANK_TARGET_CC").unwrap_or_else(|_| "cc".to_owned())
}

/// A header beside the source is found before the current one.
fn compile(scratch: &Scratch, source: &str, library_name: &str, flags: &[&str]) -> String {
    let (program, include) = (scratch.path("program"), project("include"));
    let compiler = compiler();
    let strict =
        [&*compiler, "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-g", "-pthread"];
    let files =
        ["-I", &include, &project(source), &library(library_name), "-lm", "-ldl", "-o", &program];
    output_of(&[&strict, flags, &files].concat());
    program
}

fn run_checks(source: &str, flags: &[&str], runner: &[&str], arguments: &[&str]) {
    let scratch = Scratch::new();
    let program = compile(&scratch, &format!("tests/c_abi/{source}"), "librealrank.so", flags);
    assert_eq!(output_of(&[runner, &[&program], arguments].concat()), "the contract holds\n");
}

fn run_contract(flags: &[&str], runner: &[&str]) {
    run_checks("contract.c", flags, runner, &["../v1/v1.model", "../v1/v1.lm"]);
    run_checks("options.c", flags, runner, &[]);
    run_checks("warnings.c", flags, runner, &[]);
    run_checks("forests.c", flags, runner, &[]);
    run_checks("calls.c", flags, runner, &[]);
}

/// Has C do some jobs, and the command the same.
fn run_jobs(flags: &[&str]) {
    let (from_c, scratch) = (Scratch::new(), Scratch::new());
    let items = project("examples/hiking.jsonl");
    let text = scratch.write("text", "The dog barks at night.\nThe trail is steep.\n");
    run_checks("jobs.c", flags, &[], &[&items, &text, &from_c.path("")]);

    let (lm, model) = (scratch.path("text.lm"), scratch.path("model"));
    run(&["lm", "build", &text, "--order", "3", "--smoothing", "witten-bell", "-o", &lm]);
    let options = ["--lm", &lm, "--variance", "0.1,1", "--folds", "3", "--ngram", "2"];
    let train = ["train", &items, "-o", &model, "--cross-validate", "--json"];
    let folds = run(&[&train[..], &options].concat()).out;
    let systems = ["-s", "trained", "--model", &model, "--lm", &lm, "-s", "given", "--input-order"];
    let comparison = run(&[&["compare", &items, "--top", "2"][..], &systems].concat()).out;

    let written = |name| fs::read(from_c.path(name)).unwrap();
    assert!(written("text.lm") == fs::read(&lm).unwrap());
    assert!(written("without.lm") == written("text.lm"));
    assert!(written("model") == fs::read(&model).unwrap());
    let parse = |json: &[u8]| serde_json::from_slice::<serde_json::Value>(json).unwrap();
    assert_eq!(parse(&written("folds.json")), parse(folds.as_bytes()));
    assert_eq!(String::from_utf8(written("comparison.txt")).unwrap(), comparison);
}

#[test]
fn jobs_give_what_the_command_does_and_leave_no_thread() {
    run_jobs(&[]);
}

#[test]
#[ignore = "needs AddressSanitizer"]
fn jobs_leak_nothing() {
    run_jobs(&["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
}

/// The shell joins the streams, so that anything that the library prints is seen.
fn run_under_memory_caps(digits: &str, percent: &str) {
    run_checks(
        "memory.c",
        &[],
        &["sh", "-c", r#""$0" "$@" 2>&1 || echo failed"#],
        &[digits, percent],
    );
}

#[test]
fn too_little_memory_gives_a_status() {
    run_under_memory_caps("5", "6");
}

#[test]
#[ignore = "needs a gigabyte of memory"]
fn too_little_memory_for_the_longest_list_gives_a_status() {
    run_under_memory_caps("6", "50");
}

#[test]
fn the_library_stays_loaded_once_it_has_been_called() {
    let scratch = Scratch::new();
    let (source, program) = (project("tests/c_abi/unloading.c"), scratch.path("program"));
    output_of(&[&compiler(), "-I", &project("include"), &source, "-ldl", "-o", &program]);
    assert_eq!(output_of(&[&program, &library("librealrank.so")]), "goes\nstays\n");
}

#[test]
fn the_contract_holds() {
    run_contract(&[], &[]);
}

#[test]
#[ignore = "needs AddressSanitizer"]
fn the_contract_holds_under_address_sanitizer() {
    run_contract(&["-fsanitize=address,undefined", "-fno-sanitize-recover=all"], &[]);
}

#[test]
#[ignore = "needs Valgrind"]
fn the_contract_holds_under_valgrind() {
    run_contract(&[], &VALGRIND);
}

#[test]
fn a_program_and_files_of_version_1_give_their_scores() {
    let scratch = Scratch::new();
    let program = compile(&scratch, "tests/c_abi/v1/program.c", "librealrank.so", &[]);
    let expected = fs::read_to_string(project("tests/c_abi/v1/scores.txt")).unwrap();
    assert_eq!(output_of(&[&program, &project("tests/c_abi/v1")]), expected);
    for name in ["v1.model", "v1-lfg.model", "v1.lm"] {
        assert!(run(&["inspect", &project(&format!("tests/c_abi/v1/{name}"))]).out.contains("ok"));
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn the_example_links_statically_and_scores_as_the_command_does() {
    let scratch = Scratch::new();
    let (items, model, lm) =
        (project("examples/hiking.jsonl"), scratch.path("model"), project("tests/c_abi/v1/v1.lm"));
    run(&["train", &items, "--lm", &lm, "--variance", "1", "-o", &model]);
    let expected =
        &json_lines(&run(&["rank", &items, "--json", "--model", &model, "--lm", &lm]).out)[0];
    let program = compile(&scratch, "examples/rank.c", "librealrank.a", &[]);
    let printed = output_of(&[&VALGRIND[..], &[&program, &model, &lm]].concat());
    let winner = printed.lines().next().unwrap();
    assert!(winner.ends_with("The dog barks loudly at night."), "{printed}");
    assert_close(
        winner.split_whitespace().nth(1).unwrap().parse().unwrap(),
        expected["scores"][0].as_f64().unwrap(),
        1e-6,
    );
}

#[test]
#[ignore = "needs a C++ compiler and nm"]
fn the_header_is_cpp_too_and_declares_all_that_is_exported() {
    let header = project("include/realrank.h");
    output_of(&[
        "c++",
        "-std=c++11",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-pedantic",
        "-fsyntax-only",
        "-x",
        "c++",
        &header,
    ]);
    let symbols = output_of(&[
        "nm",
        "--dynamic",
        "--defined-only",
        "--format=just-symbols",
        &library("librealrank.so"),
    ]);
    let header = fs::read_to_string(header).unwrap();
    let before_brackets = header.split('(').filter_map(|text| text.rsplit([' ', '*']).next());
    // The name of a callback's type stands in brackets.
    let is_function = |name: &&str| name.starts_with("realrank_") && !name.ends_with(')');
    let declared: BTreeSet<&str> = before_brackets.filter(is_function).collect();
    assert_eq!(symbols.lines().collect::<BTreeSet<_>>(), declared);
}

#[test]
#[ignore = "needs ../shared"]
fn real_generator_output_gets_the_scores_of_incr_tsdb() {
    let scratch = Scratch::new();
    let data = |name: &str| shared(&format!("erg-generation/{name}"));
    let model = scratch.path("model");
    run(&[
        "model",
        "import",
        &data("generation.mem.xz"),
        "--lexicon",
        &data("lexicon.tsv"),
        "-o",
        &model,
    ]);
    let mut table = String::new();
    for item in json_lines(&run(&["convert", &data("test.jsonl.xz")]).out) {
        for candidate in item["candidates"].as_array().unwrap() {
            table +=
                &format!("{}\t\t{}\t-\t-\n", item["id"], candidate["derivation"].as_str().unwrap());
        }
    }
    let program =
        compile(&scratch, "tests/c_abi/score_table.c", "librealrank.so", &["-D_DEFAULT_SOURCE"]);
    let scores = output_of(&[&program, &model, &scratch.write("items.tsv", table)]);
    let expected = fs::read_to_string(data("test.scores")).unwrap();
    assert_eq!(scores.lines().count(), 12_205);
    for (score, expected) in scores.lines().zip(expected.lines()) {
        assert_close(score.parse().unwrap(), expected.parse().unwrap(), 1e-4);
    }
}
