//! The records between `$$SOE` and `$$EOE`.

use super::Line;

/// One moment's numbers, by their labels.
pub struct Values<'a> {
    pub line: usize,
    pub julian_date: Option<f64>,
    cells: Vec<(&'a str, &'a str)>,
}

impl Values<'_> {
    pub fn all<const N: usize>(&self, labels: [&str; N]) -> Option<[f64; N]> {
        let mut values = [0.0; N];
        for (value, label) in values.iter_mut().zip(labels) {
            *value = number(self.cells.iter().find(|cell| cell.0.eq_ignore_ascii_case(label))?.1)?;
        }
        Some(values)
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The names of a table's columns, the date's first.
pub struct Columns<'a> {
    pub names: Vec<&'a str>,
    is_csv: bool,
}

impl<'a> Columns<'a> {
    /// From the last lines of the header, which begin with the name of the Julian date.
    pub fn find(header: &[Line<'a>]) -> Option<Self> {
        let start = header
            .iter()
            .rposition(|(_, line)| line.get(..2).is_some_and(|jd| jd.eq_ignore_ascii_case("JD")))?;
        let first = header[start].1;
        let is_csv = first.contains(',');
        let names = if is_csv {
            first.split(',').map(str::trim).collect()
        } else {
            let values = header[start + 1..].iter().flat_map(|(_, line)| line.split_whitespace());
            first.split_whitespace().take(1).chain(values.filter(|name| !name.starts_with('*'))).collect()
        };
        Some(Self { names, is_csv })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|column| column.eq_ignore_ascii_case(name))
    }
}

pub fn read<'a>(columns: &Columns<'a>, body: &[Line<'a>]) -> Vec<Values<'a>> {
    if columns.is_csv {
        return body.iter().map(|&line| csv_record(columns, line)).collect();
    }
    body.chunk_by(|_, &(_, next)| date_of(next).is_none()).map(|lines| plain_record(columns, lines)).collect()
}

fn csv_record<'a>(columns: &Columns<'a>, (line, text): Line<'a>) -> Values<'a> {
    let mut cells: Vec<_> = columns.names.iter().copied().zip(text.split(',')).collect();
    if text.split(',').count() != columns.names.len() {
        cells.clear();
    }
    Values { line, julian_date: cells.first().and_then(|cell| number(cell.1)), cells }
}

/// A plain record begins "2461041.5 = A.D. 2026-Jan-01 ...".
fn date_of(line: &str) -> Option<f64> {
    number(line.split_once('=')?.0)
}

fn plain_record<'a>(columns: &Columns<'a>, lines: &[Line<'a>]) -> Values<'a> {
    let words =
        lines[1..].iter().flat_map(|(_, line)| line.split([' ', '\t', '='])).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    let cells = if lines[1..].iter().any(|(_, line)| line.contains('=')) {
        words.windows(2).map(|pair| (pair[0], pair[1])).collect()
    } else if words.len() + 1 == columns.names.len() {
        columns.names[1..].iter().copied().zip(words).collect()
    } else {
        Vec::new()
    };
    Values { line: lines[0].0, julian_date: date_of(lines[0].1), cells }
}
