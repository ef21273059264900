//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

/// The marks that may be decimal, and their names.
const MARKS: [(char, &str); 2] = [('.', "point"), (',', "comma")];

/// Reads one table's numbers. `1,234` could mean two things, so it is taken for a decimal only if the table's
/// other numbers show that it is: [`Numbers::doubt`] tells.
#[derive(Default)]
pub struct Numbers {
    /// For each mark, whether some number shows it to be the decimal one.
    shown: [bool; 2],
    /// For each mark, the first line and cell in which it could be either.
    doubtful: [Option<(usize, String)>; 2],
    /// The mark that some number shows to group thousands.
    groups: Option<usize>,
}

impl Numbers {
    /// A finite number, or `None`.
    pub fn read(&mut self, cell: &str, line: usize) -> Option<f64> {
        let plain = cell.parse::<f64>().ok();
        if plain.is_some() && (self.shown == [true, false] || !cell.contains('.')) {
            return plain.filter(|number| number.is_finite());
        }
        let spaced: Vec<&str> = cell.split([' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_']).collect();
        let digits = |group: &&str| group.chars().take_while(char::is_ascii_digit).count();
        if spaced[1..].iter().any(|group| digits(group) != 3) {
            return None;
        }
        let text = spaced.concat().replace('−', "-").replace(['d', 'D'], "e");
        let Some(last) = text.rfind(['.', ',']) else {
            return text.parse().ok().filter(|number: &f64| number.is_finite());
        };
        let (whole, fraction) = (&text[..last], &text[last + 1..]);
        let mark = usize::from(text[last..].starts_with(','));
        let (this, other) = (MARKS[mark].0, MARKS[1 - mark].0);
        let plain = if whole.contains(this) {
            // A mark that comes twice groups thousands.
            (self.shown[1 - mark], self.groups) = (true, Some(mark));
            is_grouped(&text, this).then(|| text.replace(this, ""))?
        } else if whole.contains(other) && !is_grouped(whole, other) {
            return None;
        } else if self.groups == Some(mark) && is_grouped(&text, this) {
            text.replace(this, "")
        } else {
            if whole.contains(other) {
                self.groups = Some(1 - mark);
            }
            if is_grouped(&text, this) {
                self.doubtful[mark].get_or_insert_with(|| (line, cell.to_owned()));
            } else {
                self.shown[mark] = true;
            }
            format!("{}.{fraction}", whole.replace(other, ""))
        };
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A reader for a second pass, if a later number showed an earlier one's mark to group thousands.
    pub fn on_second_thought(&self) -> Option<Self> {
        let mark = self.groups.filter(|&mark| self.doubtful[mark].is_some() && !self.shown[mark])?;
        Some(Self { groups: Some(mark), ..Self::default() })
    }

    /// The line of a number that is still ambiguous, and the problem. Semicolons between cells hint at decimal
    /// commas; without them a point needs no proof.
    pub fn doubt(&self, has_semicolons: bool) -> Option<(Option<usize>, String)> {
        let is_decimal =
            [(self.shown[0] || !has_semicolons) && !self.shown[1], self.shown[1] && !self.shown[0]];
        if let Some(mark) = self.groups.filter(|&mark| self.shown[mark]) {
            return Some((
                None,
                format!(
                    "its {}s mark decimals in some numbers and thousands in others; save the table without thousands separators",
                    MARKS[mark].1
                ),
            ));
        }
        let mark = (0..2).find(|&mark| self.doubtful[mark].is_some() && !is_decimal[mark])?;
        let (line, cell) = self.doubtful[mark].as_ref()?;
        let cause = format!("{cell} is ambiguous: its {} may mark decimals or thousands", MARKS[mark].1);
        Some((
            Some(*line),
            format!("{cause}; save the table without thousands separators, and with one more decimal"),
        ))
    }
}

/// Whether the text is a whole number with a mark before every three digits.
fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(mark);
    let all_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && all_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && all_digits(group))
}
