//! When two DELPH-IN names or word forms are the same, whichever program printed them.

use std::borrow::Cow;

use crate::base::hash_text;
use crate::features::unescaped;
use crate::words::unicode::composed;

/// Which differences of spelling a model overlooks. The case of a name never counts, and
/// compatibility forms always do: `，` and `,` are different entries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matching {
    /// Whether word forms are put in lower case.
    pub(crate) fold_case: bool,
    /// Whether composed and decomposed letters are the same, and the two small sigmas too.
    pub(crate) normalize_unicode: bool,
}

impl Matching {
    /// For whatever is not tied to a model's settings.
    pub(crate) const NAMES: Self = Self { fold_case: false, normalize_unicode: true };

    /// The spelling that all spellings of a rule, entry or type share.
    #[inline]
    pub(crate) fn canonical_name(self, name: &str) -> Cow<'_, str> {
        // No early exit, so that the compiler checks many bytes at once.
        let differs = |byte: u8| byte.is_ascii_uppercase() | !byte.is_ascii();
        if !name.bytes().fold(false, |found, byte| found | differs(byte)) {
            return Cow::Borrowed(name);
        }
        let mut lower = String::new();
        push_lower_case(name, &mut lower);
        match self.normalize_unicode {
            true => composed(&lower).replace('ς', "σ").into(),
            false => lower.into(),
        }
    }

    #[inline]
    pub(crate) fn name_hash(self, name: &str) -> u64 {
        hash_text(self.canonical_name(name).as_bytes())
    }

    /// The hash of a quoted form whose inside [`Self::push_form`] wrote.
    #[inline]
    pub(crate) fn form_hash(self, form: &str) -> u64 {
        if self.fold_case && self.normalize_unicode && !form.is_ascii() {
            return hash_text(form.replace('ς', "σ").as_bytes());
        }
        hash_text(form.as_bytes())
    }

    /// Appends the inside of a quoted form with only `"` and `\` escaped, on one line.
    #[inline]
    pub(crate) fn push_form(self, escaped: &str, out: &mut String) {
        let mut form = Cow::Borrowed(escaped);
        if escaped.bytes().any(|byte| matches!(byte, b'\\' | b'\n' | b'\r')) {
            let plain = unescaped(escaped).replace(['\n', '\r'], " ");
            form = plain.replace('\\', r"\\").replace('"', "\\\"").into();
        }
        let form = if self.normalize_unicode { composed(&form) } else { Cow::Borrowed(&*form) };
        if self.fold_case { push_lower_case(&form, out) } else { out.push_str(&form) }
    }

    /// Appends a name or a quoted form, and returns its hash. `None` if the quote does not close.
    pub(crate) fn push_symbol(self, symbol: &str, out: &mut String) -> Option<u64> {
        let Some(quoted) = symbol.strip_prefix('"') else {
            out.push_str(symbol);
            return Some(self.name_hash(symbol));
        };
        let inside = quoted.strip_suffix('"')?;
        let final_backslashes = inside.len() - inside.trim_end_matches('\\').len();
        if final_backslashes % 2 == 1 {
            return None;
        }
        let start = out.len();
        out.push('"');
        self.push_form(inside, out);
        out.push('"');
        Some(self.form_hash(&out[start..]))
    }
}

#[inline]
pub(crate) fn push_lower_case(text: &str, out: &mut String) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(text.chars().flat_map(char::to_lowercase));
    }
}

/// `name` without the package that Lisp may print before it.
pub(crate) fn without_package(name: &[u8]) -> &[u8] {
    match name.split_at_checked("lkb::".len()) {
        Some((package, rest)) if package.eq_ignore_ascii_case(b"lkb::") => rest,
        _ => name,
    }
}

/// The name that Lisp prints as `|odd name|`, `odd\,name` or `LKB::NAME`. A bar inside a name is
/// part of it. A name is one symbol of a feature, so its spaces and quotes become underscores.
pub(crate) fn unquote_lisp_symbol(printed: &str) -> String {
    let name = &printed[printed.len() - without_package(printed.as_bytes()).len()..];
    let name = match name.strip_prefix('|').and_then(|rest| rest.rsplit_once('|')) {
        Some((inside, after)) => unescaped(inside) + after,
        None => unescaped(name),
    };
    name.replace([' ', '\t', '\n', '\r', '"'], "_")
}
