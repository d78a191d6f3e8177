//! The one spelling of DELPH-IN names and word forms, whichever program printed them.

/// Appends `text` in lower case. No other normalisation: `，` and `,` are different entries.
#[inline]
pub(crate) fn push_folded(text: &str, out: &mut String) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(text.chars().flat_map(char::to_lowercase));
    }
}

/// A name as Lisp may print it, `|odd name|`, `odd\,name` or `LKB::NAME`, without that dress.
/// A name is one symbol of a feature, so its spaces and quotes become underscores.
pub(crate) fn undressed(name: &str) -> String {
    let packaged = name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("lkb::"));
    let mut characters = name[if packaged { 5 } else { 0 }..].chars();
    let mut plain = String::new();
    while let Some(character) = characters.next() {
        plain.extend(match character {
            '|' => None,
            '\\' => characters.next(),
            _ => Some(character),
        });
    }
    plain.replace([' ', '\t', '\n', '\r', '"'], "_")
}

/// Appends the inside of a quoted form with only `"` and `\` escaped, on one line.
#[inline]
pub(crate) fn push_form(escaped: &str, fold_case: bool, out: &mut String) {
    let tidied;
    let form = if escaped.bytes().any(|byte| matches!(byte, b'\\' | b'\n' | b'\r')) {
        tidied =
            unescaped(escaped).replace('\\', r"\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
        &tidied
    } else {
        escaped
    };
    if fold_case { push_folded(form, out) } else { out.push_str(form) }
}

/// The text that the inside of a quoted form stands for.
pub(crate) fn unescaped(escaped: &str) -> String {
    let mut characters = escaped.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        character => Some(character),
    })
    .collect()
}

/// Appends a name or a quoted form. `None` if the quote does not close.
pub(crate) fn push_symbol(symbol: &str, fold_case: bool, out: &mut String) -> Option<()> {
    let Some(quoted) = symbol.strip_prefix('"') else {
        push_folded(symbol, out);
        return Some(());
    };
    let is_unescaped =
        |form: &&str| form.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0;
    out.push('"');
    push_form(quoted.strip_suffix('"').filter(is_unescaped)?, fold_case, out);
    out.push('"');
    Some(())
}
