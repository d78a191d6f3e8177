use std::io::{BufReader, Cursor, Write};
use std::path::Path;

use realrank::data::Item;
use realrank::files::Lines;
use realrank::formats::Warnings;
use realrank::formats::ace::read_items;
use serde_json::{Value, json};

use crate::common::{Scratch, command, json_lines, run, run_on};
use crate::python;

const DOG: &str = r#"(1 dog_n1@n_le 0.0 0 1 ("dogs"))"#;
const QUOTE: &str = r#"(root (2 狗_n_1 0.000000 0 1 ("狗" 5 "token [ +FORM \"狗)\" ]")))"#;
const NOTE: &str = "NOTE: 85 passive, 431 active edges in final generation chart; built 88 \
                    passives total. [2 results]\n";

pub fn generated() -> String {
    format!(
        "NOTE: tsdb run: (:application . \"answer\")\n\
         Dogs.\nDTREE =  {DOG}\nMRS = [ LTOP: h0\nRELS: < [ x CARG: \"]\" ] >\nHCONS: < > ]\n\
         狗 叫 了\nDTREE =  {QUOTE}\nMRS = [ LTOP: h0 ]\nNOTE: tsdb parse: (:total . 3)\n\n\
         \n\
         Dogs.\nDTREE =  {DOG}\n\n"
    )
}

pub fn pairs() -> String {
    let result = |id, surface, tree: &str| {
        let tree = tree.replace('\\', r"\\").replace('"', "\\\"");
        format!(
            "((:result-id . {id})(:surface . \"{surface}\")  (:derivation .\" {tree}\") \
             (:mrs .\"[ LTOP: h0 ]\")(:flags ((:ascore . 1.0)))(:score . 1.25))"
        )
    };
    let (dog, quote) = (result(0, "Dogs.", DOG), result(1, "狗 叫 了", QUOTE));
    format!(
        "(:results . ({dog} {quote} )) (:readings . 2) (:pedges . 77)\n\
         (:results . ()) (:readings . 0) \n\
         (:results . ({dog} )) (:readings . 1)\n"
    )
}

pub fn parsed() -> String {
    format!(
        "SENT: Dogs.\n[ LTOP: h0 ] ;  {DOG}\nprobability = 0.1\n[ LTOP: h0\nRELS: < > ] ;  {QUOTE}\n\n\n\
         SKIP: xx yy\n\n\n\
         SENT: Dogs\n[ LTOP: h0 ] ;  {DOG}\n\n\n"
    )
}

fn items(output: impl AsRef<[u8]>) -> realrank::Result<Vec<Item>> {
    let lines = Lines::new(Box::new(Cursor::new(output.as_ref().to_vec())), Path::new("out"));
    read_items(lines, Warnings::default()).collect()
}

/// The string and derivation of each candidate of each item.
fn read(output: impl AsRef<[u8]>) -> Value {
    let pairs = |item: Item| -> Value {
        item.candidates.into_iter().map(|one| json!([one.string, one.derivation()])).collect()
    };
    items(output).unwrap().into_iter().map(pairs).collect()
}

#[test]
fn an_input_without_results_keeps_its_place() {
    let expected = json!([[["Dogs.", DOG], ["狗 叫 了", QUOTE]], [], [["Dogs.", DOG]]]);
    for output in [generated(), pairs(), pairs().replace('\n', "\n\n\n")] {
        assert_eq!(read(&output), expected);
        assert_eq!(read(output.replace('\n', "\r\n")), expected);
        assert_eq!(read(output.trim_end()), expected);
    }
    assert_eq!(read("\nA.\nB.\n\n\n"), json!([[], [["A.", null], ["B.", null]], []]));
}

#[test]
fn the_parser_s_readings_are_candidates() {
    let expected = json!([[["Dogs.", DOG], ["Dogs.", QUOTE]], [], [["Dogs", DOG]]]);
    assert_eq!(read(parsed()), expected);
    let quiet = format!("[ LTOP: h0 ] ; {DOG}\n\n\nSKIP: xx\n\n\n");
    assert_eq!(read(quiet), json!([[[null, DOG]], []]));
    let announced = "SENT: A\n(:ninputs . 1) (:results . (((:derivation . \"(a)\")))) (:readings . 1)\n\n\n\
                     SKIP: B\n\n\n(:ninputs . 200) (:error . \"too many words\")\n\n\n";
    assert_eq!(read(announced), json!([[["A", "(a)"]], [], []]));
}

#[test]
fn a_message_may_land_on_any_byte() {
    for output in [generated(), pairs(), parsed()] {
        let expected = read(&output);
        let messages: Vec<_> = output.match_indices("NOTE: tsdb").map(|(at, _)| at).collect();
        for at in 0..output.len() {
            let line =
                output.as_bytes()[..at].iter().rposition(|&b| b == b'\n').map_or(0, |n| n + 1);
            if !messages.contains(&line) {
                let (before, after) = output.as_bytes().split_at(at);
                assert_eq!(read([before, NOTE.as_bytes(), after].concat()), expected, "byte {at}");
            }
        }
    }
}

#[test]
fn every_report_of_a_limit_is_passed_on() {
    let result = r#"(:results . (((:surface . "A.")))) (:readings . 1)"#;
    for (output, report) in [
        ("NOTE: terminating search, too much RAM\n\n", "too much RAM"),
        ("A.\nNOTE: out of time while unpacking\n\n", "out of time"),
        ("NOTE: cancelling parsing, taking too long\nSKIP: a\n\n\n", "taking too long"),
        ("A.\nNOTE: tsdb parse:  (:total . 2) (:error . \"timeout\")\n\n", "timeout"),
        (&format!("{result} (:error . \"ran out of RAM while unpacking\")\n\n"), "out of RAM"),
        (&format!("{result}\n(:error . \"timeout, ran out of time\")\n\n"), "timeout"),
        (
            "(:p-input . \"<0:NOTE: hit RAM limit while unpacking\n2>\") (:readings . 0)\n",
            "RAM limit",
        ),
    ] {
        let printed = run_on(&["convert", "--format", "ace", "-"], output.repeat(2));
        let marks = json_lines(&printed.out).into_iter().map(|item| item["complete"] == false);
        // An item is handed on as soon as it has its results, so a later line cannot mark it.
        assert_eq!(Vec::from_iter(marks), [!output.contains("\n(:error"); 2], "{output}");
        let warning = printed.notes;
        assert_eq!(warning.lines().count(), 1, "{output}");
        assert!(warning.contains("item 1: the search") && warning.contains(report), "{warning}");
    }
    let quoted = "SKIP: out of time\nNOTE: ignoring `out of time while x'\n\n\n";
    assert_eq!(run_on(&["convert", "--format", "ace", "-"], quoted).notes, "");
}

#[test]
fn a_time_out_inside_a_sentence_leaves_it_whole() {
    let output = "Dogs bark.\nA dog baNOTE: cancelling generation, taking too long\n\
                  NOTE: out of time while unpacking\nrks.\n\n";
    assert_eq!(read(output), json!([[["Dogs bark.", null], ["A dog barks.", null]]]));
}

#[test]
fn a_message_without_a_marker_is_no_sentence() {
    let (stray, none) = ("MRS parsing error: unknown (near `h1')\n", NOTE.replace("[2", "[0"));
    let tree = format!("Dogs.\nDTREE =  {DOG}\n{NOTE}\n");
    let expected = json!([[["Dogs.", DOG]], [], [["Dogs.", DOG]]]);
    assert_eq!(read(format!("{tree}{stray}{none}\n{stray}{tree}")), expected);
    assert_eq!(read(parsed().replace("SENT:", &format!("{stray}SENT:"))), read(parsed()));
    assert_eq!(read(format!("{stray}[ LTOP: h0 ] ; {DOG}\n\n\n")), json!([[[null, DOG]]]));
    assert_eq!(read(pairs().replace("(:results", &format!("{stray}(:results"))), read(pairs()));
}

#[test]
fn only_ace_s_own_messages_are_skipped() {
    let sentences = ["NOTE: ignore the bell.", "WARNING: Wet paint.", "ERROR: 2 files are lost."];
    let (block, expected) = (sentences.join("\n"), json!([sentences.map(|it| json!([it, null]))]));
    assert_eq!(read(format!("{block}\n\n")), expected);
    let own = "NOTE: ignore\nWARNING: EP '_x_n' is not covered\nNOTE: 3 transfer results\t[1 ms]\n";
    assert_eq!(read(format!("{own}{block}\n{}\n", NOTE.replace("[2", "[3"))), expected);

    for lost in ["SENT: today.\n\n", "Go on.\nSKIP: this.\n\n", "SKIP: this.\nGo on.\n\n"] {
        assert!(items(lost).unwrap_err().to_string().contains("hold no reading"), "{lost}");
    }
    let unknown = items(format!("WARNING: new\nA.\nB.\n{NOTE}\n")).unwrap_err();
    assert!(unknown.to_string().contains("do not merge"), "{unknown}");
}

#[test]
fn a_bracket_in_a_name_cuts_nothing_off() {
    let tree = r#"(2 r 0 0 1 (1 name["x[1("] 0 0 1 ("x[1(")))"#;
    let output =
        format!("X\nDTREE = {tree}\nMRS = [ RELS: < [ _[_n LBL: h1 ] > ]\nY\nDTREE = {DOG}\n\n");
    assert_eq!(read(output), json!([[["X", tree], ["Y", DOG]]]));
}

#[test]
fn empty_lines_at_the_end_are_inputs_only_if_they_can_be() {
    let scratch = Scratch::new();
    let summary = "NOTE: generated 1 / 1 sentences, avg 9k, time 0.1s\n";
    assert_eq!(read(format!("A.\n{NOTE}\n{summary}\n\n")), json!([[["A.", null]]]));

    let noted = "A.\nNOTE: tsdb parse:\n\nNOTE: tsdb parse:\n\n\n\n";
    assert_eq!(read(noted), json!([[["A.", null]], []]));

    let file = scratch.write("a.ace", "A.\n\n\n\n");
    let alone = run(&["convert", &file]);
    assert_eq!(json_lines(&alone.out).len(), 3);
    assert!(
        alone.notes.contains("the 2 empty lines at its end count as inputs"),
        "{}",
        alone.notes
    );
    for (references, count) in [("A.\n", 1), ("A.\nB.\n", 2)] {
        let printed = run(&["convert", &file, "--references", &scratch.write("ref", references)]);
        assert_eq!((json_lines(&printed.out).len(), printed.notes.as_str()), (count, ""));
    }
    assert!(run(&["convert", &scratch.write("b.ace", "A.\n")]).notes.contains("may be cut off"));
}

#[test]
fn stray_line_breaks_between_pairs_change_nothing() {
    for place in [" (:", "(:surface", " ((:", " ))"] {
        assert_eq!(read(pairs().replace(place, &format!("\n{place}"))), read(pairs()), "{place}");
    }
    let in_string = "(:results . (((:derivation .\" (1 man_n1\n0.0)\")) ))\n(:readings . 1)";
    assert_eq!(read(in_string), json!([[[null, "(1 man_n1 0.0)"]]]));
}

#[test]
fn a_sentence_may_hold_anything() {
    for sentence in [r#"He said "no"."#, r#"(See "x") a\b"#, "5\"", "NOTE: 3 dogs", "An ERROR: x"] {
        let pairs =
            format!("(:results . (((:surface . \"{sentence}\")  (:derivation .\" (a)\")) ))");
        assert_eq!(read(pairs), json!([[[sentence, "(a)"]]]));
        assert_eq!(read(format!("{sentence}\nDTREE =  (a)\n\n")), json!([[[sentence, "(a)"]]]));
        assert_eq!(read(format!("SENT: {sentence}\n[ ] ; (a)\n\n")), json!([[[sentence, "(a)"]]]));
    }
    assert_eq!(read(r#"(:results . (((:surface . "a \"b\""))))"#), json!([[["a \"b\"", null]]]));
}

#[test]
fn errors_name_the_cause() {
    for (output, expected) in [
        ("(:results . (((:result-id . 0) (:derivation .\" (12 sb-hd_mc_c 1.0 0 3 (5 ", "cut off"),
        (
            "\nA.\nDTREE =  (12 sb-hd_mc_c 1.0 0 3 (5",
            "out, line 3, item 2: ACE's output is cut off",
        ),
        ("A.\nDTREE =  (a)\nB", "cut off"),
        ("A.\nDTREE =  (a)\n\nB.\n", "item 2: ACE's output is cut off"),
        ("A dog barks.\n\nKim sleeps.\nKim sl", "line 4, item 2: ACE's output is cut off"),
        ("SENT: A\n", "cut off"),
        ("(:ninputs . 2) (:copies . 4)", "cut off"),
        (&format!("MRS parsing error: x\nA.\nB.\n{NOTE}\n"), "counts 2 sentences, but 3 lines"),
        (&format!("Dogs bWARNING: odd\nark.\n{NOTE}\n"), "line 1, item 1: a message may"),
        ("A.\nDTREE = (a)\nB.\nodd\nDTREE = (b)\n\n", "do not merge"),
        ("SENT: A\n[ LTOP: h0 ]\n\n\n", "without -T"),
        ("SENT: A\n[ LTOP: h0 ] ;  (\"S\" (\"a\"))\n\n\n", "without --report-labels"),
    ] {
        let message = items(output).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_answer_is_handed_over_before_more_is_written() {
    let blocks = ["A.\nDTREE =  (a)\n\n", "SENT: A\n[ ] ; (a)\n\n", "(:results . ())\n", "\n"];
    for block in blocks {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(block.as_bytes()).unwrap();
        let (answer, answered) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let lines = Lines::new(Box::new(BufReader::new(reader)), Path::new("-"));
            let first = read_items(lines, Warnings::default()).next();
            answer.send(matches!(first, Some(Ok(_))))
        });
        let first = answered.recv_timeout(std::time::Duration::from_secs(60));
        assert_eq!(first, Ok(true), "{block}");
    }
}

#[test]
#[ignore = "needs Python"]
fn pairs_read_as_in_pydelphin() {
    const RESULTS: &str = r#"
import json, sys
from delphin import ace
responses = [ace._tsdb_response({"results": []}, line.strip()) for line in sys.argv[1].splitlines()]
print(json.dumps([[[one["surface"], one["derivation"]] for one in r["results"]] for r in responses]))
"#;
    let output = pairs().replace("(:flags ((:ascore . 1.0)))", "");
    assert_eq!(read(&output), python(RESULTS, &[&output]));
}

#[test]
fn a_pipe_needs_no_format_and_other_formats_are_not_taken_for_sentences() {
    let output = "\nDogs bark.\nDTREE = (1 bark 0 0 1 (\"bark\"))\n\nCats sleep.\n\n";
    let named = run_on(&["convert", "--format", "ace"], output).out;
    assert_eq!((run_on(&["convert"], output).out, named.lines().count()), (named.clone(), 3));
    assert_eq!(run_on(&["convert"], format!("\u{feff}\r\n{named}")).out, named);

    for other in [
        "0 ||| a ||| f= 1 ||| -1\n\n",
        "My items\n\n{\"candidates\": []}\n\n",
        "Dogs {bark|sleep}.\n\n",
        "(S (N dogs) (V bark))\n\n",
        "Dogs bark.\nBark dogs.",
    ] {
        let mut child = command(&["convert"]).spawn().unwrap();
        child.stdin.take().unwrap().write_all(other.as_bytes()).unwrap();
        let refused = child.wait_with_output().unwrap();
        let message = String::from_utf8(refused.stderr).unwrap();
        assert!(!refused.status.success() && message.contains("--format"), "{other}: {message}");
    }
}

#[test]
fn results_that_the_generator_counted_and_withheld_are_an_error() {
    let answer = |results: &str, readings| {
        format!("(:results . ({results})) (:readings . {readings}) (:pedges . 9) \n\n")
    };
    let one = r#"((:surface . "A."))"#;
    assert_eq!(items(answer(one, 1) + &answer("", 1) + &answer(one, 2)).unwrap().len(), 3);
    let error = items(answer(one, 1) + &answer("", 3)).unwrap_err().to_string();
    assert!(
        error.contains("found 2 results but gave 0") && error.contains("without -n"),
        "{error}"
    );
}
