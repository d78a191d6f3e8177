//! No output destroys an input, a link or a stream.

use std::fs::{self, File};
use std::os::unix::fs::{FileTypeExt, symlink};
use std::path::Path;
use std::process::Command;

use crate::common::{Scratch, command, fails, hiking_items, run};

const ARPA: &str = "\\data\\\nngram 1=4\n\\1-grams:\n-99 <s>\n-1 </s>\n-3 <unk>\n-1 a\n\\end\\\n";

#[test]
fn no_command_writes_over_any_of_its_inputs() {
    let scratch = Scratch::new();
    let files = [
        ("items.jsonl", hiking_items(2)),
        ("references", "a\nb\n".to_owned()),
        ("model", "1 1 (0) hspec a b\n".to_owned()),
        ("lm", ARPA.to_owned()),
        ("top.tdl", ":include \"words\".\n".to_owned()),
        ("words.tdl", "a := b.\n".to_owned()),
    ];
    for (name, content) in &files {
        scratch.write(name, content);
    }
    let ranker = "--model model --lexicon top.tdl";
    let systems = format!("--system a {ranker} --system b --lm lm");
    let with_items = ["items.jsonl", "references"];
    let with_ranker = ["items.jsonl", "references", "model", "top.tdl", "words.tdl"];
    let items = "items.jsonl --references references";
    for (line, inputs) in [
        (format!("convert {items} -o"), &with_items[..]),
        (format!("treebank label {items} -o"), &with_items),
        (format!("train {items} --lm lm -o"), &["items.jsonl", "references", "lm"]),
        (format!("eval {items} {ranker} --html"), &with_ranker),
        (format!("compare {items} {systems} --html"), &with_ranker),
        (format!("judge prepare {items} {systems} -o"), &with_ranker),
        (format!("judge prepare {items} {systems} -o form.html --key"), &with_ranker),
        ("model import model --lexicon top.tdl -o".to_owned(), &["model", "top.tdl", "words.tdl"]),
        ("model export model -o".to_owned(), &["model"]),
        ("lm import lm -o".to_owned(), &["lm"]),
        ("lm export lm -o".to_owned(), &["lm"]),
        ("lm build references -o".to_owned(), &["references"]),
    ] {
        for (index, input) in inputs.iter().enumerate() {
            let link = scratch.path(&format!("link{index}"));
            let _ = fs::remove_file(&link);
            symlink(input, &link).unwrap();
            for output in [input, link.as_str()] {
                let args: Vec<&str> = line.split(' ').chain([output]).collect();
                let ran = command(&args).current_dir(scratch.path("")).output().unwrap();
                let message = String::from_utf8(ran.stderr).unwrap();
                assert!(message.contains("also an input"), "{args:?}: {message}");
                assert!(!ran.status.success());
            }
        }
    }
    for (name, content) in &files {
        assert_eq!(&fs::read_to_string(scratch.path(name)).unwrap(), content);
    }
}

#[test]
fn a_table_of_a_profile_is_an_input_even_if_it_is_not_read() {
    let scratch = Scratch::new();
    scratch.write("profile/relations", "run:\n  run-id :integer :key\n");
    let table = scratch.write("profile/run", "0\n");
    fails(&["convert", &scratch.path("profile"), "-o", &table], &["also an input"]);
}

#[test]
fn output_that_is_appended_to_the_input_is_refused() {
    let scratch = Scratch::new();
    let items = scratch.write("items.jsonl", hiking_items(1));
    let appending = File::options().append(true).open(&items).unwrap();
    assert!(!command(&["convert", &items]).stdout(appending).status().unwrap().success());
    assert_eq!(fs::read_to_string(&items).unwrap(), hiking_items(1));
}

#[test]
fn a_link_to_standard_output_adds_to_the_open_stream() {
    let scratch = Scratch::new();
    let (items, link) = (scratch.write("items.jsonl", hiking_items(1)), scratch.path("link"));
    symlink("/proc/self/fd/1", &link).unwrap();
    let log = scratch.write("log", "earlier\n");
    for _ in 0..2 {
        let appending = File::options().append(true).open(&log).unwrap();
        let status = command(&["convert", &items, "-o", &link]).stdout(appending).status();
        assert!(status.unwrap().success());
    }
    let converted = run(&["convert", &items]).out;
    assert_eq!(fs::read_to_string(&log).unwrap(), format!("earlier\n{converted}{converted}"));
    assert!(Path::new(&link).is_symlink());
}

#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    let scratch = Scratch::new();
    let (items, link) = (scratch.write("items.jsonl", hiking_items(1)), scratch.path("link"));
    symlink("target", &link).unwrap();
    for _ in 0..2 {
        run(&["convert", &items, "-o", &link]);
        assert!(Path::new(&link).is_symlink());
        let written = fs::read_to_string(scratch.path("target")).unwrap();
        assert_eq!(written, run(&["convert", &items]).out);
    }
    symlink("circle", scratch.path("circle")).unwrap();
    fails(&["convert", &items, "-o", &scratch.path("circle")], &["circle"]);
}

#[test]
fn a_named_pipe_is_written_through() {
    let scratch = Scratch::new();
    let (items, pipe) = (scratch.write("items.jsonl", hiking_items(1)), scratch.path("pipe"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut writer = command(&["convert", &items, "-o", &pipe]).spawn().unwrap();
    assert_eq!(fs::read_to_string(&pipe).unwrap(), run(&["convert", &items]).out);
    assert!(writer.wait().unwrap().success());
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
}
