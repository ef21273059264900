//! Standard output as JSON Lines, CSV or a table for people.

use std::io::{self, BufWriter, StdoutLock, Write};

use clap::ValueEnum;
use serde::Serialize;

use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Table,
    /// For spreadsheets
    Csv,
    /// One JSON object a line, at full precision
    Jsonl,
}

pub struct Output {
    format: Format,
    writer: BufWriter<StdoutLock<'static>>,
    has_csv_header: bool,
}

impl Output {
    pub fn new(format: Format) -> Self {
        Self { format, writer: BufWriter::with_capacity(1 << 16, io::stdout().lock()), has_csv_header: false }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn json_line(&mut self, object: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.writer, object)?;
        self.writer.write_all(b"\n")
    }

    /// Writes flat structs as rows, under one header of their field names for the whole output.
    ///
    /// Users' text must have been through [`text::for_spreadsheet`].
    pub fn csv_rows<R: Serialize>(&mut self, rows: impl IntoIterator<Item = R>) -> io::Result<()> {
        // In memory first, so that a closed pipe is reported as itself and not as a CSV error.
        let mut table = csv::WriterBuilder::new().has_headers(!self.has_csv_header).from_writer(Vec::new());
        for row in rows {
            table.serialize(row)?;
            self.has_csv_header = true;
        }
        self.writer.write_all(&table.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    /// One line for people.
    pub fn line(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.writer, "{}", text::for_terminal(line))
    }

    /// Aligned columns for people: the first to the left, the rest to the right.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> io::Result<()> {
        let rows: Vec<[String; N]> = std::iter::once(header.map(String::from))
            .chain(rows.into_iter().map(|row| row.map(|cell| text::for_terminal(&cell).into_owned())))
            .collect();
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        for row in &rows {
            for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
                let padding = " ".repeat(width - cell.chars().count());
                match column {
                    0 => write!(self.writer, "{cell}{padding}")?,
                    _ => write!(self.writer, "  {padding}{cell}")?,
                }
            }
            writeln!(self.writer)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
