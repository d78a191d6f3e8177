use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use realrank::{Candidate, Error, ErrorKind, Model, Ranker, files};

use crate::common::{Scratch, fails, hiking_items, json_lines, project, run, run_on};
use crate::fixtures::*;

fn model_bytes() -> Vec<u8> {
    let scratch = Scratch::new();
    import(MEM).unwrap().save(scratch.path("m")).unwrap();
    fs::read(scratch.path("m")).unwrap()
}

#[test]
fn every_cut_of_a_model_file_is_refused() {
    let bytes = model_bytes();
    for len in 0..bytes.len() {
        assert_eq!(Model::from_bytes(&bytes[..len]).unwrap_err().kind(), ErrorKind::BadFile);
    }
}

#[test]
fn every_damaged_byte_is_found_by_opening_or_verifying_and_is_safe_to_use() {
    let bytes = model_bytes();
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0xa5;
        let Ok(model) = Model::from_bytes(&damaged) else { continue };
        assert!(model.verify().is_err(), "byte {at}");
        let ranker = Ranker::builder().model(model.clone()).build().unwrap();
        let _ = ranker.explain(&[Candidate::with_derivation("", DOGS_BARK)], &[0]);
        let _ = model.export_mem(&mut Vec::new());
    }
}

#[test]
fn inspect_describes_a_file_and_names_what_is_wrong_with_it() {
    let scratch = Scratch::new();
    let mut bytes = model_bytes();
    let described = run(&["inspect", &scratch.write("modèle", &bytes)]).out;
    assert!(
        described.contains("local trees, grandparenting 1, type 2-grams")
            && described.contains("ok")
    );
    fails(&["inspect", &scratch.write("cut", &bytes[..100])], &["cut", "has 100 of its"]);
    fails(&["inspect", &scratch.write("text", MEM)], &["text", "model import"]);
    *bytes.last_mut().unwrap() ^= 1;
    fails(&["inspect", &scratch.write("flipped", &bytes)], &["flipped", "checksum"]);
    bytes[8] = 99;
    fails(&["inspect", &scratch.write("newer", &bytes)], &["format version 99", "upgrade"]);
}

#[test]
fn compressed_files_may_be_empty_concatenated_or_cut() {
    let scratch = Scratch::new();
    for extension in ["gz", "xz", "zst", "GZ"] {
        let path = scratch.path(&format!("text.{extension}"));
        let path = Path::new(&path);
        let packed = |text: &str| {
            files::write_file(path, |out| Ok(out.write_all(text.as_bytes())?)).unwrap();
            fs::read(path).unwrap()
        };
        let read = |bytes: &[u8]| {
            fs::write(path, bytes).map_err(Error::from).and_then(|()| files::read_text(path))
        };
        let joined = [packed("one\n"), packed(""), packed("two\n")].concat();
        assert_eq!(read(&joined).unwrap(), "one\ntwo\n");
        assert_eq!(read(&[]).unwrap(), "");
        assert_fails(read(&joined[..joined.len() - 3]), "text.");
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let scratch = Scratch::new();
    let path = scratch.write("kept", "old");
    let failed = files::write_file(path.as_ref(), |out| {
        out.write_all(&[0; 1 << 20])?;
        Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
    });
    assert_fails(failed, "kept");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn writing_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    let (target, link) = (scratch.write("target", "old"), scratch.path("link"));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&target, &link).unwrap();
    files::write_file(link.as_ref(), |out| Ok(out.write_all(b"new")?)).unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_writer_that_is_killed_leaves_the_old_file_or_the_new() {
    let scratch = Scratch::new();
    let (output, item) = (scratch.path("out.jsonl"), items());
    for items_before_the_kill in [0, 1, 2000] {
        fs::write(&output, "old").unwrap();
        let mut writer = crate::common::command(&["convert", "-", "-o", &output]).spawn().unwrap();
        writer
            .stdin
            .as_mut()
            .unwrap()
            .write_all(item.repeat(items_before_the_kill).as_bytes())
            .unwrap();
        writer.kill().unwrap();
        writer.stdout.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
        writer.wait().unwrap();
        assert_eq!(fs::read(&output).unwrap(), b"old");
    }
    crate::common::run_on(&["convert", "-", "-o", &output], item.repeat(2000));
    assert_eq!(fs::read_to_string(&output).unwrap().lines().count(), 2000);
}

#[test]
fn a_model_may_be_replaced_while_it_ranks() {
    let scratch = Scratch::new();
    let path = scratch.write("m", model_bytes());
    let ranker = Ranker::builder().model(Model::open(&path).unwrap()).build().unwrap();
    let candidate = Candidate::with_derivation("", DOGS_BARK);
    let expected = ranker.score(&candidate).unwrap();
    std::thread::scope(|scope| {
        let replacing = scope
            .spawn(|| (0..10).for_each(|_| import("1 word-count").unwrap().save(&path).unwrap()));
        while !replacing.is_finished() {
            assert_eq!(ranker.score(&candidate).unwrap(), expected);
        }
    });
    assert_eq!(ranker.score(&candidate).unwrap(), expected);
    assert_eq!(Model::open(&path).unwrap().features().count(), 1);
}

#[test]
fn a_model_of_version_1_keeps_its_scores() {
    let model = project("tests/ranking/version1/derivation.model");
    let ranked = run_on(&["rank", "-", "--json", "--model", &model], hiking_items(2));
    // The last digit of a probability depends on the system's `exp`.
    let scores = |text| Vec::from_iter(json_lines(text).iter().map(|it| it["scores"].clone()));
    assert_eq!(scores(&ranked.out), scores(include_str!("version1/derivation.jsonl")));
    let every_template = "local trees, active edges, constituent weight 2, grandparenting 3, \
        type 3-grams, entry 2-grams, lengths, edge-words, punctuation, word-pairs";
    assert!(run(&["inspect", &model]).out.contains(every_template));
}
