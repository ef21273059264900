//! Calendar dates and Julian dates, both in TDB, which has no leap seconds.

use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, Timestamp};

use crate::sim::Refusal;

pub const SECONDS_PER_DAY: f64 = 86_400.0;
const J2000: DateTime = date(2000, 1, 1).at(12, 0, 0, 0);
const J2000_JULIAN_DATE: f64 = 2_451_545.0;

/// The Julian date of an ISO date, with or without a time, or of `today`.
pub fn parse(text: &str) -> Result<f64, Refusal> {
    let text = text.trim();
    let moment = if text.eq_ignore_ascii_case("today") {
        jiff::tz::Offset::UTC.to_datetime(Timestamp::now()).start_of_day()
    } else {
        // The parser would drop an offset from UTC without a word.
        let has_zone =
            text.split_once(['T', 't', ' ']).is_some_and(|(_, time)| time.contains(['+', '-', '[']));
        text.parse().ok().filter(|_| !has_zone).ok_or_else(|| {
            Refusal(format!(
                "\"{text}\" is not a date; write it like 2029-04-13 or 2029-04-13T21:46:00, in TDB and with no time zone"
            ))
        })?
    };
    Ok(J2000_JULIAN_DATE + moment.duration_since(J2000).as_secs_f64() / SECONDS_PER_DAY)
}

/// To the nearest millisecond. `None` outside the years -9999 to 9999.
pub fn calendar_date(julian_date: f64) -> Option<DateTime> {
    let milliseconds = (seconds_between(J2000_JULIAN_DATE, julian_date) * 1e3).round();
    J2000
        .checked_add(SignedDuration::from_millis(milliseconds as i64))
        .ok()
        .filter(|_| milliseconds.is_finite())
}

/// ISO, to the millisecond, with no time at midnight.
pub fn format(julian_date: f64) -> String {
    match calendar_date(julian_date) {
        Some(moment) if moment == moment.start_of_day() => moment.date().to_string(),
        Some(moment) => moment.to_string(),
        None => format!("Julian date {julian_date}"),
    }
}

/// To the nearest millisecond, since a Julian date has few digits beyond that.
pub fn seconds_between(from: f64, to: f64) -> f64 {
    ((to - from) * SECONDS_PER_DAY * 1e3).round() / 1e3
}

/// The Julian date at a scene's time.
pub fn after(epoch: f64, seconds: f64) -> f64 {
    epoch + seconds / SECONDS_PER_DAY
}
