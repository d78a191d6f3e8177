use realrank::ErrorKind;

use crate::*;

const PREAMBLE_BYTES: usize = 40;

fn sound_bytes() -> Vec<u8> {
    file_bytes(&estimate(&random_text(1, 30), EstimateOptions::default()))
}

#[test]
fn a_cut_file_does_not_open() {
    let bytes = sound_bytes();
    for length in (0..bytes.len()).step_by(37) {
        let error = LanguageModel::from_bytes(&bytes[..length]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadFile);
    }
}

#[test]
fn whatever_the_tables_hold_scoring_and_export_end() {
    let sound = sound_bytes();
    let text = random_text(1, 10) + "words it has never seen, some of them extraordinarily long";
    let sentences: Vec<&str> = text.lines().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let header_bytes = u32::from_le_bytes(sound[12..16].try_into().unwrap());
    let tables = PREAMBLE_BYTES + header_bytes as usize..sound.len();
    let mut refused_exports = 0;
    for _ in 0..400 {
        let mut bytes = sound.clone();
        let start = random.usize(tables.clone());
        let end = bytes.len().min(start + (1 << random.u32(..14)));
        match random.u8(..4) {
            0 => random.fill(&mut bytes[start..end]),
            kind => bytes[start..end].fill([0, 1, 0xff][kind as usize - 1]),
        }
        let lm = LanguageModel::from_bytes(&bytes).unwrap();
        assert_eq!(lm.verify().is_ok(), bytes == sound);
        assert_eq!(score_all(&lm, &sentences, false).len(), sentences.len());
        refused_exports += usize::from(lm.write_arpa(&mut std::io::sink()).is_err());
    }
    assert!(refused_exports > 100);
}
