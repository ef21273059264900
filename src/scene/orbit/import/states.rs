//! Plain state tables: a row for each body, with its name, mass, position and velocity.

use glam::DVec3;

use super::Found;
use super::jpl::{AU, DAY};
use super::table::{Column, Row, Table};
use crate::progress::Progress;
use crate::scene::SceneError;
use crate::sim::orbit::{GRAVITY_CONSTANT, NewBody, State};
use crate::text::from_spreadsheet;

pub const HEADER: &str = "name,mass,x,y,z,vx,vy,vz";

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale"];

/// The units that a heading may name, in SI units.
type Units = &'static [(&'static str, f64)];
const MASSES: Units = &[("kg", 1.0)];
const LENGTHS: Units = &[("m", 1.0), ("km", 1e3), ("au", AU)];
const SPEEDS: Units = &[("m/s", 1.0), ("km/s", 1e3), ("au/d", AU / DAY), ("au/day", AU / DAY)];

/// A column of numbers, and what 1 in it is in the scene's units.
#[derive(Clone, Copy)]
struct Measure(Column, f64);

impl Measure {
    fn read(self, row: &mut Row) -> Result<f64, String> {
        Ok(row.number(self.0)? * self.1)
    }
}

pub fn read(table: &Table, gravity_constant: f64, progress: &Progress) -> Result<Vec<Found>, SceneError> {
    let missing =
        |name: &str| table.error(format_args!("the table has no column for {name}; it needs {HEADER}"));
    let is_si = (gravity_constant / GRAVITY_CONSTANT - 1.0).abs() < 1e-2;
    let measure = |name, units| measure(table, name, units, is_si);
    let needed = |name, units| measure(name, units)?.ok_or_else(|| missing(name));
    let name = table.column("name")?.ok_or_else(|| missing("name"))?;
    let mass = needed("mass", MASSES)?;
    let position = [needed("x", LENGTHS)?, needed("y", LENGTHS)?, needed("z", LENGTHS)?];
    let velocity = [needed("vx", SPEEDS)?, needed("vy", SPEEDS)?, needed("vz", SPEEDS)?];
    let (radius, time) = (measure("radius", LENGTHS)?, table.column("time")?);
    let is_like_radius = |name: &&str| *name == "r" || strsim::jaro_winkler(name, "radius") > 0.87;
    if let (None, Some(misspelt)) = (radius, table.names().find(is_like_radius)) {
        return Err(
            table.error(format_args!("is the column {misspelt} the radius? Name it radius, or remove it"))
        );
    }

    let rows = table.read_rows(progress, |row| {
        let mut vector =
            |[x, y, z]: [Measure; 3]| Ok::<_, String>(DVec3::new(x.read(row)?, y.read(row)?, z.read(row)?));
        let state = State::new(vector(position)?, vector(velocity)?);
        let size = row.optional_number(radius.map(|radius| radius.0))?.zip(radius);
        let body = NewBody {
            mass: mass.read(row)?,
            radius: size.map_or(0.0, |(size, Measure(_, unit))| size * unit),
            ..NewBody::probe(from_spreadsheet(row.text(Some(name)).unwrap_or_default()), state)
        };
        body.check(gravity_constant).map_err(|refusal| refusal.0)?;
        Ok((time.map_or(Ok(0.0), |time| row.number(time))?, Found { line: row.line, body }))
    })?;

    if let [_, _, .., (_, Found { line, body })] = rows.as_slice()
        && TOTALS.iter().any(|word| body.name.trim_end_matches(':').eq_ignore_ascii_case(word))
    {
        let problem =
            "this looks like a spreadsheet's row of totals; remove it, or give the body another name";
        return Err(SceneError::new(table.path, problem).at_line(*line));
    }

    // The output of a run lists every body at several times.
    let last = rows.iter().map(|(time, _)| *time).fold(f64::NEG_INFINITY, f64::max);
    let count = rows.len();
    let found: Vec<Found> =
        rows.into_iter().filter(|(time, _)| *time == last).map(|(_, found)| found).collect();
    if found.len() < count {
        let (file, earlier) = (table.path.display(), count - found.len());
        progress
            .note(format!("{file}: took the rows at its last time, {last}, and not the {earlier} before it"));
    }
    Ok(found)
}

fn measure(
    table: &Table,
    name: &'static str,
    units: Units,
    is_si: bool,
) -> Result<Option<Measure>, SceneError> {
    let Some(column) = table.column(name)? else { return Ok(None) };
    let Some(unit) = table.unit(column) else { return Ok(Some(Measure(column, 1.0))) };
    let size = units.iter().find(|(symbol, _)| is_si && *symbol == unit).ok_or_else(|| {
        let remedy = "give it in the scene's own units, with no unit in its heading";
        table.error(format_args!("{name} is in {unit}, which this scene cannot convert; {remedy}"))
    })?;
    Ok(Some(Measure(column, size.1)))
}
