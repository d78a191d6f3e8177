//! XLE's structures as a kind of structure.

use std::fmt;

use super::catalog::group_of;
use super::group::LfgGroup;
use super::settings::LfgTemplates;
use super::walker::LfgWalker;
use crate::features::{
    AnyWalker, Feature, FeatureKind, Key, NumericNames, TemplateId, TemplateSet,
};
use crate::{Error, Result, StructureKind};

impl TemplateSet for LfgTemplates {
    fn kinds(&self) -> &'static [StructureKind] {
        &[StructureKind::Xle]
    }

    fn walker(&self) -> Result<Box<dyn AnyWalker>> {
        Ok(Box::new(LfgWalker::new(self)))
    }

    fn groups(&self) -> Vec<&'static str> {
        LfgGroup::ALL.map(LfgGroup::name).into()
    }

    fn switch(&mut self, group: &str, on: bool) {
        match group.parse() {
            Ok(group) if on => _ = self.groups.insert(group),
            Ok(group) => _ = self.groups.remove(&group),
            Err(_) => {}
        }
    }

    fn has_group(&self, group: &str) -> bool {
        self.groups.iter().any(|present| present.name() == group)
    }

    fn parse_feature(&self, name: &str) -> Result<Feature> {
        let unknown = || Error::mismatch(format!("no template gives the property `{name}`"));
        let group = group_of(name).ok_or_else(unknown)?;
        let kind = FeatureKind::Count(TemplateId::in_group(group.name()));
        Ok(Feature { key: Key::of_name(name), kind, name: name.to_owned() })
    }

    fn import_feature(&mut self, name: &str) -> Result<Feature> {
        let name = self.include(name)?;
        self.parse_feature(&name)
    }

    fn numeric_names(&self) -> &'static NumericNames {
        &NumericNames::XLE
    }
}

impl fmt::Display for LfgTemplates {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<&str> = self.groups.iter().map(|group| group.name()).collect();
        out.write_str(&groups.join(", "))
    }
}
