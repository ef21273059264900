//! TOML as people type it, and errors in words that they can act on.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::SceneError;

/// Keys whose values are words from a fixed list, so that their letter case carries no meaning.
const KEYWORD_KEYS: [&str; 7] = ["method", "material", "unit", "up", "kind", "surface", "look"];

/// A scene's text and its file's name: what is needed to turn a position into a message.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> Text<'a> {
    /// Parses the text, with keys and keywords in lower case.
    pub fn parse(self) -> Result<Spanned<DeTable<'a>>, SceneError> {
        let mut root = DeTable::parse(self.text).map_err(|error| {
            let remedy = remedy_near(self.text, error.span().map_or(0, |span| span.start));
            self.error_at(error.span().map(|span| span.start), format!("{}; {remedy}", error.message()))
        })?;
        self.fold_case(root.get_mut())?;
        Ok(root)
    }

    /// Words an error from reading the parsed text into a type.
    pub fn explain(self, error: &toml::de::Error) -> SceneError {
        let message =
            error.message().replace("unknown field", "unknown key").replace("missing field", "missing key");
        let problem = match likely_meant(&message) {
            Some((typed, meant)) => format!("unknown key or word `{typed}`; did you mean `{meant}`?"),
            None => message,
        };
        self.error_at(error.span().map(|span| span.start), problem)
    }

    pub fn error_at(self, offset: Option<usize>, problem: String) -> SceneError {
        let line =
            offset.map(|offset| 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count());
        SceneError { line, ..SceneError::new(self.path, problem) }
    }

    fn fold_case(self, table: &mut DeTable<'a>) -> Result<(), SceneError> {
        if table.keys().any(|key| key.get_ref().contains(char::is_uppercase)) {
            for (key, value) in std::mem::take(table) {
                let (span, lower) = (key.span(), key.get_ref().to_lowercase());
                if table.insert(Spanned::new(span.clone(), lower.clone().into()), value).is_some() {
                    let problem =
                        format!("`{lower}` is given twice, in different letter case; keep one spelling");
                    return Err(self.error_at(Some(span.start), problem));
                }
            }
        }
        for (key, value) in table.iter_mut() {
            match value.get_mut() {
                DeValue::String(word) if KEYWORD_KEYS.contains(&key.get_ref().as_ref()) => {
                    *word = word.to_lowercase().into();
                }
                other => self.fold_case_within(other)?,
            }
        }
        Ok(())
    }

    fn fold_case_within(self, value: &mut DeValue<'a>) -> Result<(), SceneError> {
        match value {
            DeValue::Table(table) => self.fold_case(table),
            DeValue::Array(items) => {
                items.iter_mut().try_for_each(|item| self.fold_case_within(item.get_mut()))
            }
            _ => Ok(()),
        }
    }
}

/// The remedy for a syntax error, going by what stands on its line.
fn remedy_near(text: &str, offset: usize) -> &'static str {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let line = [before.rsplit('\n').next(), after.split('\n').next()].map(Option::unwrap_or_default).concat();
    let signs = [
        (&['\r'][..], "save the file with ordinary line ends (LF or CRLF)"),
        (
            &['\u{a0}', '\u{202f}', '\u{200b}'],
            "this line has a non-breaking or invisible space; type it again",
        ),
        (&['“', '”', '„', '‘', '’'], "use straight quotes (\"), not curly ones"),
        (&['−', '–'], "use a plain hyphen (-) as the minus sign"),
        (&[';'], "put commas between a list's items, not semicolons, and write numbers with a decimal point"),
        (&['\\'], "write a path with / between its folders"),
    ];
    let usual =
        "write `key = value`, numbers with a decimal point, text in quotes, and titles and comments after #";
    signs
        .into_iter()
        .find(|(marks, _)| line.trim_end_matches('\r').contains(*marks))
        .map_or(usual, |(_, remedy)| remedy)
}

/// From "unknown key `mas`, expected one of `mass`, ...", the word typed and a close one that is allowed.
fn likely_meant(message: &str) -> Option<(&str, &str)> {
    let mut quoted = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    let typed = quoted.next()?;
    let (likeness, meant) =
        quoted.map(|known| (strsim::jaro_winkler(typed, known), known)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.85).then_some((typed, meant))
}
