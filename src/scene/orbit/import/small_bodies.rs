//! Tables of orbital elements from JPL's Small-Body Database: heliocentric, J2000 ecliptic, au and degrees.

use super::jpl::{AU, DAY, Sighting, Target, conic};
use super::table::{Column, Row, Table};
use crate::progress::Progress;
use crate::scene::SceneError;
use crate::scene::orbit::epoch;
use crate::scene::orbit::solar_system::{self, Record};
use crate::text::from_spreadsheet;

const MODIFIED_JULIAN_ZERO: f64 = 2_400_000.5;
/// Past this eccentricity, the perihelion's distance and time place a body better than its mean anomaly.
const COMET_LIKE: f64 = 0.9;
const REMEDY: &str = "query the Small-Body Database again with full_name, epoch, e, a, q, i, om, w, ma and tp, at full precision";

pub fn is_one(table: &Table) -> bool {
    let count = |names: &[&str]| table.names().filter(|name| names.contains(name)).count();
    count(&["fullname", "e", "a", "q", "i", "om", "w", "ma"]) > count(&["x", "y", "z", "vx", "vy", "vz"])
}

struct Columns {
    names: [Option<Column>; 4],
    epochs: [Option<Column>; 3],
    equinox: Option<Column>,
    eccentricity: Column,
    angles: [Column; 3],
    sizes: [Option<Column>; 2],
    places: [Option<Column>; 2],
}

pub fn read(table: &Table, progress: &Progress) -> Result<Vec<Target>, SceneError> {
    let missing = |what: &str| table.error(format_args!("the table has no column for {what}; {REMEDY}"));
    let needed = |name| table.column(name)?.ok_or_else(|| missing(name));
    fn any_of<const N: usize>(
        table: &Table,
        names: [&'static str; N],
    ) -> Result<Option<[Option<Column>; N]>, SceneError> {
        let mut columns = [None; N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = table.column(name)?;
        }
        Ok(columns.iter().any(Option::is_some).then_some(columns))
    }
    let columns = Columns {
        epochs: any_of(table, ["epoch", "epochmjd", "epochcal"])?
            .ok_or_else(|| missing("the epoch, the date of its elements"))?,
        names: any_of(table, ["fullname", "name", "pdes", "spkid"])?.ok_or_else(|| missing("names"))?,
        equinox: table.column("equinox")?,
        eccentricity: needed("e")?,
        angles: [needed("i")?, needed("om")?, needed("w")?],
        sizes: any_of(table, ["a", "q"])?.ok_or_else(|| missing("a or q"))?,
        places: any_of(table, ["ma", "tp"])?.ok_or_else(|| missing("ma or tp"))?,
    };
    let sun = solar_system::gm("Sun").unwrap_or_default();
    table.read_rows(progress, |row| target(row, &columns, sun))
}

fn target(row: &mut Row, columns: &Columns, gm: f64) -> Result<Target, String> {
    let lacks = |what: &str| format!("this row has no {what}; remove the row, or {REMEDY}");
    let name = columns.names.iter().find_map(|&column| row.text(column)).ok_or_else(|| lacks("name"))?;
    if let Some(equinox) =
        row.text(columns.equinox).filter(|equinox| !equinox.to_uppercase().starts_with("J2000"))
    {
        return Err(format!("this row's equinox is {equinox}; only J2000 can be used"));
    }
    let julian_date = date(row, columns.epochs)?.ok_or_else(|| lacks("epoch"))?;
    let eccentricity = row.number(columns.eccentricity)?;
    let angles =
        [row.number(columns.angles[0])?, row.number(columns.angles[1])?, row.number(columns.angles[2])?];
    let from_axis = row.optional_number(columns.sizes[0])?.map(|axis| axis * (1.0 - eccentricity));
    let stated = row.optional_number(columns.sizes[1])?;
    let periapsis = if eccentricity > COMET_LIKE { stated.or(from_axis) } else { from_axis.or(stated) };
    let at_periapsis = conic(periapsis.ok_or_else(|| lacks("a or q"))? * AU, eccentricity, angles, gm)?;
    let elements = match (row.optional_number(columns.places[0])?, row.optional_number(columns.places[1])?) {
        (anomaly, Some(passage)) if anomaly.is_none() || eccentricity > COMET_LIKE => {
            at_periapsis.after((julian_date - passage) * DAY)
        }
        (Some(anomaly), _) if eccentricity != 1.0 => at_periapsis.with_mean_anomaly(anomaly.to_radians()),
        _ => return Err(lacks("ma or tp")),
    };
    let record = Record { julian_date, centre: Some("Sun"), state: elements.state() };
    Ok(Target {
        // The one planet of the scene that is a small body too.
        known: name.starts_with("134340").then_some("Pluto"),
        name: from_spreadsheet(name).to_owned(),
        radius: 0.0,
        is_one_of_many: true,
        sightings: vec![Sighting { line: row.line, record, about_earth_and_moon: false }],
    })
}

/// The Julian date, from whichever of its three forms the row has.
fn date(row: &mut Row, [julian, modified, calendar]: [Option<Column>; 3]) -> Result<Option<f64>, String> {
    if let Some(date) = row.optional_number(julian)? {
        return Ok(Some(date));
    }
    if let Some(date) = row.optional_number(modified)? {
        return Ok(Some(date + MODIFIED_JULIAN_ZERO));
    }
    // Such as 2022-01-21.5, where the day has decimals.
    let Some(text) = row.text(calendar) else { return Ok(None) };
    let (day, decimals) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let date = epoch::parse(day).ok().zip(format!("0.{decimals}").parse::<f64>().ok());
    date.map(|(day, share)| Some(day + share))
        .ok_or_else(|| format!("the epoch {text} is not a date such as 2022-01-21.5"))
}
