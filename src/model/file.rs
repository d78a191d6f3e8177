//! A log-linear model, used in place in its file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::settings::{BaseScore, Header, Settings};
use super::version1;
use crate::base::{Bucket, Container, Table};
use crate::features::{Key, LexicalTypes, NumericFeature};
use crate::kinds::Templates;
use crate::strings::StringTemplate;
use crate::{Error, FileKind, Result};

/// The sections of a model file, in order.
#[derive(Clone, Copy)]
enum Section {
    /// A structural feature's key to its weight, as a multiple of the header's unit.
    Counts,
    /// A numeric feature's key to the bits of its weight.
    Numeric,
    /// The hash of each rule name to 1.
    Rules,
    /// An entry's hash to the offset (high half) and length of its type in `LexiconText`.
    Lexicon,
    LexiconText,
    /// One feature name a line. This and `Weights` serve export only.
    Names,
    Weights,
}

/// Weights for features, with the templates, lexical types and LM identities that they assume.
///
/// Cloning is cheap, and threads may share one.
#[derive(Clone)]
pub struct Model(Arc<Opened>);

struct Opened {
    container: Container,
    header: Header,
}

impl Model {
    /// Maps a model file. This takes the same time at any size. Replacing the file by rename is
    /// safe. Once it has been overwritten in place, a ranker's calls fail.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Container::open(path, FileKind::Model)
            .and_then(Self::new)
            .map_err(|error| error.in_file(path))
    }

    /// Copies a model file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(Container::from_bytes(bytes, FileKind::Model)?)
    }

    pub(crate) fn new(container: Container) -> Result<Self> {
        let header = container.settings::<Header, version1::Header>()?;
        for table in [Section::Counts, Section::Numeric, Section::Rules, Section::Lexicon] {
            container.try_section::<Bucket>(table as usize)?;
        }
        container.try_section::<f64>(Section::Weights as usize)?;
        if let Some(templates) = header.settings.templates.set() {
            templates.walker().map_err(Error::bad_file)?;
        }
        Ok(Self(Arc::new(Opened { container, header })))
    }

    /// Writes the model file, replacing any earlier one whole.
    #[cfg(feature = "formats")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.check_unchanged()?;
        crate::base::files::write_file(path.as_ref(), |out| {
            Ok(out.write_all(self.0.container.as_bytes())?)
        })
    }

    /// Reads the whole file and checks its checksum, which opening does not.
    pub fn verify(&self) -> Result<()> {
        self.0.container.verify()
    }

    /// Every feature's name and weight.
    pub fn features(&self) -> impl Iterator<Item = (&str, f64)> {
        let names = self.section::<u8>(Section::Names).split(|&byte| byte == b'\n');
        let names = names.map(|name| str::from_utf8(name).unwrap_or("\u{fffd}"));
        names.zip(self.section::<f64>(Section::Weights).iter().copied())
    }

    /// The weight of the feature that explanations call `name`, such as `1 (0) hspec det noun` or
    /// `feature transfer`. Letter case matters only where it matters to the model.
    pub fn weight(&self, name: &str) -> Option<f64> {
        match NumericFeature::parse(name) {
            Some(numeric) => self.numeric_weight(numeric),
            None => {
                let of_structure = || self.templates().set()?.parse_feature(name).ok();
                let of_string = StringTemplate::parse_feature(name).map(|(_, feature)| feature);
                self.count_weight(of_string.or_else(of_structure)?.key)
            }
        }
    }

    /// Which structure the model looks at, and for what.
    pub fn templates(&self) -> &Templates {
        &self.settings().templates
    }

    /// How many n-gram models it was trained with, and so needs.
    pub fn lm_count(&self) -> usize {
        self.settings().lms.len()
    }

    /// Facts about the model, as labels and values.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let (header, settings) = (self.header(), self.settings());
        let mut facts = vec![("kind", "log-linear model".to_owned())];
        facts.extend(self.0.container.describe());
        facts.push(("features", self.feature_count().to_string()));
        facts.push(("training items", settings.training_items.to_string()));
        facts.push(("templates", settings.templates.to_string()));
        if !settings.string_templates.is_empty() {
            let names: Vec<_> = settings.string_templates.iter().map(|it| it.name()).collect();
            facts.push(("string templates", names.join(", ")));
        }
        if let Templates::Derivation(templates) = &settings.templates {
            let case = if templates.fold_case { "in any case" } else { "case-sensitive" };
            facts.push(("word forms", case.to_owned()));
            facts.push(("rule names", header.rule_names.to_string()));
            facts.push(("lexical entries", header.lexical_entries.to_string()));
        }
        facts.extend(settings.lms.iter().map(|lm| ("language model", lm.to_string())));
        if let Some(cascade) = &settings.cascade {
            facts.push((
                "neural model",
                format!("{}, on the {} best", cascade.neural, cascade.best),
            ));
            facts.extend(cascade.margin.map(|margin| ("neural margin", format!("{margin:.3}"))));
            facts.extend(cascade.probe.as_ref().map(|probe| ("encoder layers", probe.to_string())));
        }
        if !settings.required_features.is_empty() {
            facts.push(("required features", settings.required_features.join(" ")));
        }
        if settings.base != BaseScore::Optional {
            facts.push(("base score", format!("{:?}", settings.base).to_lowercase()));
        }
        facts
    }

    #[inline]
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        self.0.container.check_unchanged()
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        self.0.container.as_bytes()
    }

    pub(crate) fn header(&self) -> &Header {
        &self.0.header
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.header.settings
    }

    pub(crate) fn feature_count(&self) -> usize {
        self.section::<f64>(Section::Weights).len()
    }

    pub(crate) fn count_weights(&self) -> Table<'_> {
        Table(self.section(Section::Counts))
    }

    pub(crate) fn count_weight(&self, key: Key) -> Option<f64> {
        let units = self.count_weights().get(key.0).cast_signed();
        (units != 0).then(|| units as f64 * self.header().weight_unit)
    }

    #[inline]
    pub(crate) fn numeric_weight(&self, feature: NumericFeature<'_>) -> Option<f64> {
        let bits = Table(self.section(Section::Numeric)).get(feature.key().0);
        (bits != 0).then(|| f64::from_bits(bits))
    }

    pub(crate) fn knows_rule(&self, hash: u64) -> bool {
        Table(self.section(Section::Rules)).get(hash) != 0
    }

    pub(crate) fn lexical_types(&self) -> LexicalTypes<'_> {
        let places = Table(self.section(Section::Lexicon));
        LexicalTypes { places, text: self.section(Section::LexiconText) }
    }

    #[inline]
    fn section<Row: bytemuck::Pod>(&self, section: Section) -> &[Row] {
        self.0.container.section(section as usize)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Model").field(self.header()).finish()
    }
}

#[cfg(all(test, feature = "formats"))]
mod tests {
    use super::*;

    #[test]
    fn a_setting_of_a_later_version_is_refused_by_name() {
        let header = serde_json::json!({"settings": {"levitates": true}});
        let container = Container::build(FileKind::Model, &header, &[]).unwrap();
        let message = Model::new(container).unwrap_err().to_string();
        assert!(message.contains("levitates") && message.contains("upgrade"), "{message}");
    }
}
