//! Exports that XLE wrote.

use std::path::Path;

use realrank::formats::xle::{XleOptions, read_items};
use realrank::lfg::xle::{dependency_triples, outline};

use crate::common::shared;

#[test]
#[ignore = "needs ../shared"]
fn every_export_has_the_readings_that_an_independent_reader_counted() {
    let sources = std::fs::read_to_string(shared("xle/SOURCES.md")).unwrap();
    let rows: Vec<Vec<_>> =
        sources.lines().map(|row| row.split('|').map(str::trim).collect()).collect();
    let items = read_items(Path::new(&shared("xle")), &XleOptions::default()).unwrap();
    let items: Vec<_> = items.map(Result::unwrap).collect();
    assert_eq!(items.len(), 26);
    for item in items {
        let file = format!("{}.pl", item.id);
        let row = rows.iter().find(|row| row.get(1) == Some(&file.as_str())).unwrap();
        let (readings, notes) = (row[6], row[8]);
        assert_eq!(item.candidates.len().to_string(), readings, "{file}");
        assert_eq!(item.candidates.iter().any(|it| it.gold), notes.contains("select"), "{file}");
        for term in item.candidates.iter().filter_map(|it| it.xle()) {
            assert_eq!(
                outline(term).unwrap().is_empty(),
                notes.contains("no c-structure"),
                "{file}"
            );
            assert!(!dependency_triples(term).unwrap().is_empty(), "{file}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_reading_of_an_export_is_recognised_as_itself() {
    let folder = shared("xle");
    let options = XleOptions { correct: Some(folder.clone().into()), ..Default::default() };
    let plain = read_items(Path::new(&folder), &XleOptions::default()).unwrap();
    for (plain, paired) in plain.zip(read_items(Path::new(&folder), &options).unwrap()) {
        let gold =
            |item: &realrank::data::Item| Vec::from_iter(item.candidates.iter().map(|it| it.gold));
        let (selected, correct) = (gold(plain.as_ref().unwrap()), gold(&paired.unwrap()));
        let expected = if selected.contains(&true) { selected } else { vec![true; selected.len()] };
        assert_eq!(correct, expected, "{}", plain.unwrap().id);
    }
}
