//! Numbers and users' names, made fit for people, terminals and spreadsheets.

use std::borrow::Cow;

/// `value` to so many significant digits, with an exponent only when it is very large or small.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let scientific = format!("{value:.*e}", digits.saturating_sub(1));
    // The exponent is read after rounding, so that 9.999 counts as 10.0.
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..=8) => format!("{value:.*}", (digits as i32 - 1 - exponent).max(0) as usize),
        _ => scientific,
    }
}

/// The value in the largest of `units` that it reaches. Far less than the smallest is written as 0.
pub fn in_units(value: f64, units: &[(f64, &str)], digits: usize) -> String {
    let (size, name) = units.iter().rfind(|(size, _)| value.abs() >= size * 0.9995).unwrap_or(&units[0]);
    let count = value / size;
    format!("{} {name}", significant(if count.abs() < 1e-3 { 0.0 } else { count }, digits))
}

/// Text whose control characters are spelt out, so that it cannot steer a terminal.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Whether a spreadsheet would run this text as a formula, or would once our guards were taken off.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Text for a CSV cell: a leading apostrophe keeps a spreadsheet from running it as a formula.
pub fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`for_spreadsheet`].
pub fn from_spreadsheet(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}
