//! A table as people save it: any common separator, letter case or order of columns, under any title.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::numbers::Numbers;
use crate::progress::Progress;
use crate::scene::SceneError;

/// The most rows that a table may have.
pub const MAX_ROWS: usize = 2_000_000;
/// The header is looked for in so many lines that aren't blank.
const TITLE_LINES: usize = 100;
const SEPARATORS: [u8; 5] = *b",;\t| ";
/// The header is the line with most of these in it.
const TELLTALES: [&str; 16] =
    ["name", "mass", "x", "y", "z", "vx", "vy", "vz", "fullname", "e", "a", "q", "i", "om", "w", "ma"];

pub struct Table<'a> {
    pub path: &'a Path,
    /// From the header's line on.
    text: &'a str,
    header_line: usize,
    separator: u8,
    headings: Vec<Heading>,
}

struct Heading {
    /// In lower case, with letters and digits only.
    name: String,
    /// What stood in brackets after the name.
    unit: Option<String>,
}

impl Heading {
    fn new(cell: &str) -> Self {
        let cell = cell.to_lowercase();
        let (name, unit) =
            cell.split_once(['(', '[']).map_or((&*cell, None), |(name, unit)| (name, Some(unit)));
        let unit = unit.map(|unit| unit.trim_end_matches([')', ']', ' ', '"']).trim().to_owned());
        Self { name: name.chars().filter(|c| c.is_alphanumeric()).collect(), unit }
    }
}

#[derive(Clone, Copy)]
pub struct Column {
    index: usize,
    name: &'static str,
}

impl<'a> Table<'a> {
    /// Finds the header, if the text has one.
    pub fn find(text: &'a str, path: &'a Path) -> Option<Self> {
        let mut start = 0;
        let lines = text.split_inclusive(['\n', '\r']).map(|line| {
            start += line.len();
            (start - line.len(), line)
        });
        let mut best = (2, None);
        for (start, line) in lines.filter(|(_, line)| !line.trim().is_empty()).take(TITLE_LINES) {
            // Setting a reader up is slow, so it is spared the rows of data.
            let is_telltale = |word: &&str| TELLTALES.iter().any(|name| word.eq_ignore_ascii_case(name));
            if line.split(|c: char| !c.is_alphanumeric()).filter(is_telltale).nth(1).is_none() {
                continue;
            }
            // A title may well list the columns' names in a sentence, so spaces count for less.
            for (separator, worth) in SEPARATORS.into_iter().zip([1.0, 1.0, 1.0, 1.0, 0.9]) {
                let Some(Ok(record)) =
                    reader(&line[..line.floor_char_boundary(1 << 16)], separator).records().next()
                else {
                    continue;
                };
                let headings: Vec<Heading> = cells(&record, separator).map(Heading::new).collect();
                let found = TELLTALES.iter().filter(|name| headings.iter().any(|h| h.name == **name)).count();
                let score = (found as f64 * worth).round() as usize;
                if score > best.0 {
                    let header_line = 1 + line_breaks(&text.as_bytes()[..start]);
                    best =
                        (score, Some(Self { path, text: &text[start..], header_line, separator, headings }));
                }
            }
        }
        best.1
    }

    /// A problem with the header.
    pub fn error(&self, problem: impl std::fmt::Display) -> SceneError {
        SceneError::new(self.path, problem).at_line(self.header_line)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().map(|heading| heading.name.as_str())
    }

    pub fn column(&self, name: &'static str) -> Result<Option<Column>, SceneError> {
        let mut found = self.names().enumerate().filter(|(_, heading)| *heading == name);
        match (found.next(), found.next()) {
            (_, Some(_)) => Err(self.error(format_args!("two columns are named {name}; keep one"))),
            (first, None) => Ok(first.map(|(index, _)| Column { index, name })),
        }
    }

    pub fn unit(&self, column: Column) -> Option<&str> {
        self.headings[column.index].unit.as_deref()
    }

    /// Reads every row. Only empty rows, comments and repeats of the header are passed over.
    pub fn read_rows<T>(
        &self,
        progress: &Progress,
        mut read: impl FnMut(&mut Row) -> Result<T, String>,
    ) -> Result<Vec<T>, SceneError> {
        let error = |problem: String| SceneError::new(self.path, problem);
        if line_breaks(self.text.as_bytes()) > MAX_ROWS + 1 {
            return Err(error(format!(
                "it has more than the limit of {MAX_ROWS} rows; split it, or keep fewer"
            )));
        }
        let mut numbers = Numbers::default();
        let mut rows = self.each_row(&mut numbers, progress, &mut read)?;
        if let Some(wiser) = numbers.on_second_thought() {
            numbers = wiser;
            rows = self.each_row(&mut numbers, progress, &mut read)?;
        }
        match numbers.doubt(self.separator == b';') {
            Some((line, problem)) => Err(SceneError { line, ..error(problem) }),
            None if rows.is_empty() => {
                Err(self.error("there are no rows under the header; add one for each body"))
            }
            None => Ok(rows),
        }
    }

    fn each_row<T>(
        &self,
        numbers: &mut Numbers,
        progress: &Progress,
        read: &mut impl FnMut(&mut Row) -> Result<T, String>,
    ) -> Result<Vec<T>, SceneError> {
        let error = |problem: String| SceneError::new(self.path, problem);
        let width =
            self.headings.iter().rposition(|heading| !heading.name.is_empty()).map_or(0, |last| last + 1);
        let (mut reader, mut record) = (reader(self.text, self.separator), StringRecord::new());
        let mut rows = Vec::new();
        let (mut line, mut counted) = (self.header_line, 0);
        while reader.read_record(&mut record).map_err(|cause| error(cause.to_string()))? {
            // The reader places a record before the empty lines that lead up to it.
            let start = record.position().map_or(counted, |position| position.byte() as usize);
            let start = start
                + self.text.as_bytes()[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            line += line_breaks(&self.text.as_bytes()[counted..start]);
            counted = start;
            progress.check().map_err(|cancelled| error(cancelled.to_string()))?;

            let cells: Vec<&str> = cells(&record, self.separator).collect();
            if self.holds_no_data(&cells) {
                continue;
            }
            let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let outcome = if used > width {
                let remedy = "put names and decimal commas in quotes if they hold the separator";
                Err(format!("this row has {used} cells under {width} headings; {remedy}"))
            } else {
                read(&mut Row { line, cells, numbers })
            };
            rows.push(outcome.map_err(|problem| error(problem).at_line(line))?);
        }
        Ok(rows)
    }

    fn holds_no_data(&self, cells: &[&str]) -> bool {
        let is_comment = cells.first().is_some_and(|first| first.starts_with('#'))
            && cells.iter().filter(|cell| cell.ends_with(|c: char| c.is_ascii_digit())).count() < 3;
        let is_ruler =
            cells.iter().all(|cell| cell.starts_with("```") || cell.chars().all(|c| "-=:".contains(c)));
        let is_header = || {
            // Building a heading is slow, and a row of data is told by its digits first.
            cells.len() > 2
                && !cells[1..3].iter().any(|cell| cell.ends_with(|c: char| c.is_ascii_digit()))
                && cells
                    .iter()
                    .zip(&self.headings)
                    .all(|(cell, heading)| Heading::new(cell).name == heading.name)
        };
        is_comment || is_ruler || is_header()
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// Trimmed, and out of the quotes that a space after the separator hides from the reader.
fn cells(record: &StringRecord, separator: u8) -> impl Iterator<Item = &str> {
    let cells = record.iter().filter(move |cell| separator != b' ' || !cell.is_empty());
    cells.map(|cell| {
        let quoted = cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
        quoted.unwrap_or(cell).trim()
    })
}

fn line_breaks(text: &[u8]) -> usize {
    // Counts that fit in a byte are added many at a time.
    let in_chunk = |chunk: &[u8], mark: u8| {
        usize::from(chunk.iter().fold(0u8, |sum, &byte| sum.wrapping_add(u8::from(byte == mark))))
    };
    let count = |mark| text.chunks(224).map(|chunk| in_chunk(chunk, mark)).sum::<usize>();
    count(b'\n').max(count(b'\r'))
}

pub struct Row<'a> {
    pub line: usize,
    cells: Vec<&'a str>,
    numbers: &'a mut Numbers,
}

impl<'a> Row<'a> {
    /// The cell's text; `None` if it is empty or the table has no such column.
    pub fn text(&self, column: Option<Column>) -> Option<&'a str> {
        self.cells.get(column?.index).copied().filter(|cell| !cell.is_empty())
    }

    pub fn optional_number(&mut self, column: Option<Column>) -> Result<Option<f64>, String> {
        let (Some(cell), Some(Column { name, .. })) = (self.text(column), column) else { return Ok(None) };
        let not_a_number = || {
            let cell = &cell[..cell.floor_char_boundary(40)];
            format!(
                "{name} is \"{cell}\", which is not a finite number; write one such as -1.5e3, with no unit"
            )
        };
        self.numbers.read(cell, self.line).map(Some).ok_or_else(not_a_number)
    }

    pub fn number(&mut self, column: Column) -> Result<f64, String> {
        let missing = || format!("this row has no {}; fill it in, or remove the row", column.name);
        self.optional_number(Some(column))?.ok_or_else(missing)
    }
}
