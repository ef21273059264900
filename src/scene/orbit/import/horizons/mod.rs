//! The text that JPL Horizons gives: vectors or osculating elements, plain or CSV.

mod header;
mod records;

use std::path::Path;

use glam::DVec3;

use super::jpl::{Sighting, Target, conic};
use crate::progress::Progress;
use crate::scene::SceneError;
use crate::scene::orbit::solar_system::Record;
use crate::sim::orbit::{Elements, State};
use header::{Header, Quantities};
use records::Values;

const ASK_FOR_VECTORS: &str = "ask Horizons for a vector table (EPHEM_TYPE=VECTORS)";

/// A line's number and its text, trimmed.
type Line<'a> = (usize, &'a str);

pub fn is_one(text: &str) -> bool {
    text.contains("$$SOE") || text.contains("$$soe")
}

/// What to say of a reply from Horizons that holds no table.
pub fn explain_reply(text: &str) -> Option<String> {
    let text = unwrapped(text);
    let lower = text[..text.floor_char_boundary(1 << 16)].to_lowercase();
    let causes = [
        ("matching small-bodies", "its search matched several bodies; ask again with one's record number"),
        ("multiple major-bodies", "its search matched several bodies; ask again with one's ID"),
        ("no matches found", "its search matched no body; check the name, and ask again"),
    ];
    if let Some((_, cause)) = causes.iter().find(|(sign, _)| lower.contains(sign)) {
        return Some(format!("Horizons sent no table: {cause}"));
    }
    ["horizons", "no ephemeris", "revised:"].iter().any(|sign| lower.contains(sign)).then(|| {
        let said = text.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic));
        let complaints = ["error", "no ", "cannot"];
        let mut said = said.filter(|line| complaints.iter().any(|word| line.to_lowercase().contains(word)));
        let quote =
            said.next().map(|line| format!(", but said \"{}\"", &line[..line.floor_char_boundary(160)]));
        let remedy = "with a target, a start, a stop and a step";
        format!("Horizons sent no table{}; {ASK_FOR_VECTORS} {remedy}", quote.unwrap_or_default())
    })
}

/// The text itself, or what the web API's JSON holds.
fn unwrapped(text: &str) -> std::borrow::Cow<'_, str> {
    #[derive(serde::Deserialize)]
    struct Reply {
        result: Option<String>,
        error: Option<String>,
    }
    match serde_json::from_str(text) {
        Ok(Reply { error: Some(error), .. }) => format!("Horizons\nerror: {error}").into(),
        Ok(Reply { result: Some(result), .. }) => result.into(),
        _ => text.into(),
    }
}

/// The target of each table in the text.
pub fn read(text: &str, path: &Path, progress: &Progress) -> Result<Vec<Target>, SceneError> {
    let text = unwrapped(text);
    let lines = text.split('\n').flat_map(|line| line.trim_end().split('\r'));
    // A spreadsheet pads short lines with commas, and quotes those that hold any.
    let lines =
        (1..).zip(lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c))));
    let lines: Vec<Line> = lines.filter(|(_, line)| !line.is_empty()).collect();
    let find =
        |lines: &[Line], mark: &str| lines.iter().position(|(_, line)| line.eq_ignore_ascii_case(mark));

    let (mut rest, mut targets) = (lines.as_slice(), Vec::new());
    while let Some(start) = find(rest, "$$SOE") {
        let end = find(&rest[start..], "$$EOE").map(|length| start + length);
        let (header, body) = (&rest[..start], &rest[start + 1..end.unwrap_or(rest.len())]);
        let header = Header::read(header).map_err(|problem| SceneError::new(path, problem))?;
        targets.push(target(&header, body, end.is_some(), path, progress)?);
        rest = &rest[end.unwrap_or(rest.len())..];
    }
    if targets.is_empty() {
        return Err(SceneError::new(
            path,
            "$$SOE is not on a line of its own; save Horizons' reply unchanged",
        ));
    }
    Ok(targets)
}

fn target(
    header: &Header,
    body: &[Line],
    has_end: bool,
    path: &Path,
    progress: &Progress,
) -> Result<Target, SceneError> {
    let mut records = records::read(&header.columns, body);
    let mut broken = Vec::new();
    if !has_end {
        // The last number may have lost some of its digits.
        broken.extend(records.pop().map(|record| record.line));
    }
    let mut sightings = Vec::new();
    for record in &records {
        progress.check().map_err(|cancelled| SceneError::new(path, cancelled))?;
        match (record.julian_date, state(header, record)) {
            (_, Some(Err(problem))) => return Err(SceneError::new(path, problem).at_line(record.line)),
            (Some(julian_date), Some(Ok(state))) => sightings.push(Sighting {
                line: record.line,
                record: Record { julian_date, centre: header.centre.body, state },
                about_earth_and_moon: header.centre.is_earth_and_moon,
            }),
            _ => broken.push(record.line),
        }
    }
    if sightings.is_empty() {
        let problem =
            "the table has no whole record; ask Horizons again, and save all of its reply unchanged";
        return Err(SceneError { line: broken.first().copied(), ..SceneError::new(path, problem) });
    }
    if let Some(first) = broken.iter().min() {
        let (file, count) = (path.display(), broken.len());
        progress.note(format!("{file}, line {first}: left out records that are not whole ({count} in all)"));
    }
    Ok(Target {
        name: header.target.clone(),
        known: header.known,
        radius: header.radius,
        is_one_of_many: false,
        sightings,
    })
}

/// In SI units and the J2000 ecliptic; `None` if the record lacks a value.
fn state(header: &Header, record: &Values) -> Option<Result<State, String>> {
    let (length, time) = (header.length_unit, header.time_unit);
    let state = match header.quantities {
        Quantities::Vectors => Ok(State {
            position: DVec3::from(record.all(["X", "Y", "Z"])?) * length,
            velocity: DVec3::from(record.all(["VX", "VY", "VZ"])?) * (length / time),
        }),
        Quantities::Elements { gm } => {
            let [eccentricity, periapsis, true_anomaly] = record.all(["EC", "QR", "TA"])?;
            let from_motion = || {
                let [motion, axis] = record.all(["N", "A"])?;
                Some((motion.to_radians() / time).powi(2) * (axis * length).abs().powi(3))
            };
            conic(periapsis * length, eccentricity, record.all(["IN", "OM", "W"])?, gm.or_else(from_motion)?)
                .map(|orbit| Elements { true_anomaly: true_anomaly.to_radians(), ..orbit }.state())
        }
    };
    let turn = header.to_ecliptic;
    Some(state.map(|state| State { position: turn * state.position, velocity: turn * state.velocity }))
}
