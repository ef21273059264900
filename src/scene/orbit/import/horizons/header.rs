//! What the header of a Horizons table says about its numbers, or why they cannot serve.

use glam::DMat3;

use super::records::{Columns, number};
use super::{ASK_FOR_VECTORS, Line};
use crate::scene::orbit::import::jpl::{AU, DAY};

/// The tilt of the J2000 ecliptic to the equator, as Horizons takes it, in seconds of arc.
const OBLIQUITY: f64 = 84_381.448;
/// By their numbers at JPL: n is the barycentre of the nth, and n99 the planet itself.
const PLANETS: [&str; 9] =
    ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune", "Pluto"];

pub struct Header<'a> {
    pub target: String,
    /// The body of the solar system that the target is.
    pub known: Option<&'static str>,
    pub radius: f64,
    pub centre: Centre,
    pub quantities: Quantities,
    /// In metres and seconds.
    pub length_unit: f64,
    pub time_unit: f64,
    pub to_ecliptic: DMat3,
    pub columns: Columns<'a>,
}

pub struct Centre {
    /// `None` is the solar system's barycentre.
    pub body: Option<&'static str>,
    /// The centre is not Earth, but the barycentre of Earth and Moon.
    pub is_earth_and_moon: bool,
}

#[derive(Clone, Copy)]
pub enum Quantities {
    Vectors,
    Elements { gm: Option<f64> },
}

/// The header's "Name : value {remark}" lines.
struct Fields<'a, 'b>(&'b [Line<'a>]);

impl<'a> Fields<'a, '_> {
    fn get(&self, name: &str) -> Option<&'a str> {
        let mut fields = self.0.iter().rev().filter_map(|(_, line)| line.split_once(':'));
        fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?.1.split('{').next().map(str::trim)
    }

    fn needed(&self, name: &str) -> Result<&'a str, String> {
        self.get(name).ok_or_else(|| {
            format!("its header has no \"{name}\" line; save all of Horizons' reply unchanged")
        })
    }
}

impl<'a> Header<'a> {
    pub fn read(lines: &[Line<'a>]) -> Result<Self, String> {
        let fields = Fields(lines);
        let target = fields.needed("Target body name")?;
        let (Some(kind), Some(columns)) = (fields.get("Output type"), Columns::find(lines)) else {
            return Err(format!(
                "this is an observer table or a list of approaches, which holds no orbit; {ASK_FOR_VECTORS}"
            ));
        };
        let to_ecliptic = to_ecliptic(&fields)?;
        check_columns(kind, &columns)?;
        let (length_unit, time_unit) = units(fields.needed("Output units")?)?;
        let quantities =
            if columns.has("EC") { Quantities::Elements { gm: gm(&fields) } } else { Quantities::Vectors };
        let radius =
            lines.iter().find_map(|(_, line)| number(line.split_once(" RAD=")?.1.split_whitespace().next()?));
        let id = id_of(target);
        let name = target.rsplit_once('(').filter(|_| id.is_some()).map_or(target, |(name, _)| name);
        Ok(Self {
            target: name.replace("(spacecraft)", "").trim().to_owned(),
            known: id.and_then(|id| if id == 0 { Some("Sun") } else { body_of(id) }),
            radius: radius.unwrap_or(0.0) * 1e3,
            centre: centre(&fields)?,
            quantities,
            length_unit,
            time_unit,
            to_ecliptic,
            columns,
        })
    }
}

fn check_columns(kind: &str, columns: &Columns) -> Result<(), String> {
    let lacks = |what: &str| format!("the table has no {what}; ask Horizons for state vectors (VEC_TABLE=2)");
    let time = columns.names[0].to_uppercase();
    if !kind.to_uppercase().starts_with("GEOMETRIC") {
        Err(format!(
            "these are {kind}, which allow for light's travel; ask Horizons for geometric ones (VEC_CORR=NONE)"
        ))
    } else if !["JDTDB", "JDCT", "JDTT"].contains(&time.as_str()) {
        Err(format!("its times are {time}; ask Horizons for times in TDB (TIME_TYPE=TDB)"))
    } else if columns.has("EC") {
        Ok(())
    } else if !columns.has("VX") {
        Err(lacks("velocities"))
    } else if !columns.has("X") {
        Err(lacks("positions"))
    } else {
        Ok(())
    }
}

fn units(units: &str) -> Result<(f64, f64), String> {
    match units.split(',').next().unwrap_or_default().trim().to_uppercase().as_str() {
        "KM-S" => Ok((1e3, 1.0)),
        "KM-D" => Ok((1e3, DAY)),
        "AU-D" => Ok((AU, DAY)),
        _ => Err(format!("its units are {units}; ask Horizons for km and seconds (OUT_UNITS=KM-S)")),
    }
}

/// The GM that the elements assume, in SI units.
fn gm(fields: &Fields) -> Option<f64> {
    let stated = fields.get("Keplerian GM").or_else(|| fields.get("System GM"))?.to_lowercase();
    let (value, unit) = stated.split_once(' ')?;
    let (length, time) =
        (if unit.contains("au") { AU } else { 1e3 }, if unit.contains("/d") { DAY } else { 1.0 });
    Some(number(value)? * length.powi(3) / time.powi(2))
}

/// Older replies name the plane on a line of its own.
fn to_ecliptic(fields: &Fields) -> Result<DMat3, String> {
    let frame = fields.needed("Reference frame")?;
    let plane = fields.get("Coordinate systm").unwrap_or(frame);
    let refusal = |what: &str| {
        format!(
            "its frame is \"{what}\"; ask Horizons for the J2000 ecliptic (REF_SYSTEM=ICRF, REF_PLANE=ECLIPTIC)"
        )
    };
    let (lower_frame, lower_plane) = (frame.to_lowercase(), plane.to_lowercase());
    if !(lower_frame.contains("icrf") || lower_frame.contains("j2000")) {
        Err(refusal(frame))
    } else if lower_plane.contains("of date") {
        Err(refusal(plane))
    } else if lower_plane.starts_with("ecliptic") {
        Ok(DMat3::IDENTITY)
    } else if ["icrf", "earth mean equator"].iter().any(|start| lower_plane.starts_with(start)) {
        Ok(DMat3::from_rotation_x(-(OBLIQUITY / 3600.0).to_radians()))
    } else {
        Err(refusal(plane))
    }
}

fn centre(fields: &Fields) -> Result<Centre, String> {
    let name = fields.needed("Center body name")?;
    let refusal = |centre: &str| {
        format!(
            "it is centred on {centre}; ask Horizons for the centre of the Sun (CENTER=500@10) or of a planet"
        )
    };
    let is_middle = |site: &&str| ["body center", "geocentric"].contains(&site.to_lowercase().as_str());
    if let Some(site) = fields.get("Center-site name").filter(|site| !is_middle(site)) {
        return Err(refusal(&format!("the site {site}")));
    }
    let id = id_of(name).ok_or_else(|| refusal(name))?;
    let body = if id == 0 { None } else { Some(body_of(id).ok_or_else(|| refusal(name))?) };
    Ok(Centre { body, is_earth_and_moon: id == 3 })
}

/// The number in "Earth (399)".
fn id_of(name: &str) -> Option<i64> {
    name.strip_suffix(')')?.rsplit_once('(')?.1.parse().ok()
}

fn body_of(id: i64) -> Option<&'static str> {
    match id {
        10 => Some("Sun"),
        301 => Some("Moon"),
        1..=9 => Some(PLANETS[id as usize - 1]),
        199..=999 if id % 100 == 99 => Some(PLANETS[id as usize / 100 - 1]),
        _ => None,
    }
}
