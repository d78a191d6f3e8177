//! The values inside an item. A list where none belongs is refused at its first byte.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::NamedValue;
use crate::base::limits::{MAX_CANDIDATES, MAX_STRUCTURE_BYTES};
use crate::data::ItemId;

/// Reads anything but a list or an object, and holds what messages say was expected.
#[derive(Clone, Copy)]
struct Scalar(&'static str);

impl Scalar {
    /// `convert` gives `None` for a value of the wrong kind. Null is never wrong.
    fn read<'de, D: Deserializer<'de>, T>(
        self,
        parser: D,
        convert: impl FnOnce(Value) -> Option<T>,
    ) -> Result<Option<T>, D::Error> {
        let wrong = || de::Error::custom(format_args!("expected {}", self.0));
        match parser.deserialize_any(self)? {
            Value::Null => Ok(None),
            value => convert(value).map(Some).ok_or_else(wrong),
        }
    }
}

impl Visitor<'_> for Scalar {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }
}

#[derive(Default)]
pub(super) struct Name(pub(super) Option<ItemId>);

impl Name {
    pub(super) fn into_text(self) -> Option<String> {
        self.0.map(|name| name.to_string())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let convert = |value| match value {
            Value::Number(number) => Some(ItemId::Number(number)),
            Value::String(text) if text.len() <= MAX_STRUCTURE_BYTES => Some(ItemId::Text(text)),
            _ => None,
        };
        Scalar("a short string or a number").read(parser, convert).map(Self)
    }
}

/// Data frames and Lisp programs write truth values as 0 and 1.
#[derive(Default)]
pub(super) struct Flag(pub(super) Option<bool>);

impl Flag {
    pub(super) fn is_set(&self) -> bool {
        self.0 == Some(true)
    }
}

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let convert =
            |value: Value| value.as_bool().or((value == 0.0 || value == 1.0).then(|| value == 1.0));
        Scalar("true or false").read(parser, convert).map(Self)
    }
}

/// Programs that have only floats write it as `3.0`.
pub(super) struct Index(pub(super) usize);

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "a whole number from 0";
        let convert = |value: Value| value.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0);
        match Scalar(EXPECTED).read(parser, convert)? {
            Some(number) => Ok(Self(number as usize)),
            None => Err(de::Error::custom(format_args!("expected {EXPECTED}"))),
        }
    }
}

/// Adds a sentence, or a list of them, to those that it holds. Blank ones are left out.
pub(super) struct Sentences<'a>(pub(super) &'a mut Vec<String>);

impl Sentences<'_> {
    fn add<E: de::Error>(&mut self, sentence: &str) -> Result<(), E> {
        if self.0.len() == MAX_CANDIDATES {
            return Err(E::custom(format_args!("more than {MAX_CANDIDATES} references")));
        }
        self.0.extend((!sentence.trim().is_empty()).then(|| sentence.to_owned()));
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Sentences<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Sentences<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a sentence or a list of sentences")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(mut self, sentence: &str) -> Result<(), E> {
        self.add(sentence)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(sentence) = list.next_element::<Option<String>>()? {
            self.add(&sentence.unwrap_or_default())?;
        }
        Ok(())
    }
}

/// In the input's order, which a map would lose.
pub(super) struct Features(pub(super) Vec<NamedValue<'static>>);

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Features {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object of names and numbers")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, f64>()? {
            self.0.push(NamedValue { name: name.into(), value });
        }
        self.0.shrink_to_fit();
        Ok(self)
    }
}

/// The line with the lowest finite number for each `-Infinity`, if it has one outside its strings.
/// That is no JSON, but it is how Python writes a score that rules a candidate out.
pub(super) fn without_minus_infinity(line: &str) -> Option<String> {
    const MINUS_INFINITY: &str = "-Infinity";
    let (mut mended, mut copied) = (String::new(), 0);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, byte) in line.bytes().enumerate() {
        if byte == b'-' && !is_in_string && line[at..].starts_with(MINUS_INFINITY) {
            mended += &format!("{}{:e}", &line[copied..at], f64::MIN);
            copied = at + MINUS_INFINITY.len();
        }
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (copied > 0).then(|| mended + &line[copied..])
}
