//! The Sun, the planets, the Moon and Pluto at any date: SI, barycentric, J2000 ecliptic.
//!
//! The tables are from JPL's DE440. A date between two rows is reached by flying from the nearer.

use std::sync::LazyLock;

use glam::DVec3;

use super::epoch::{self, seconds_between};
use crate::progress::Progress;
use crate::sim::orbit::{Colour, Event, GRAVITY_CONSTANT, Kind, NewBody, OrbitWorld, Setup, State, Surface};
use crate::sim::{BodyId, Refusal, World};

const METRES_PER_KM: f64 = 1e3;
/// The first Julian date of 1900, and the last of 2100.
const DATES: std::ops::RangeInclusive<f64> = 2_415_020.5..=2_488_434.5;
/// The furthest that a record is flown.
const LONGEST_CARRY_DAYS: f64 = 3000.0 * 365.25;

/// The bodies with no states, and a row of their states for each Julian date.
struct Tables {
    bodies: Vec<NewBody>,
    rows: Vec<(f64, Vec<State>)>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    fn read<Row: serde::de::DeserializeOwned>(text: &'static str) -> impl Iterator<Item = Row> {
        csv::Reader::from_reader(text.as_bytes())
            .into_deserialize()
            .map(|row| row.expect("an embedded table"))
    }
    let body = |(name, gm, radius): (String, f64, f64)| {
        let (kind, surface, colour) = look(&name);
        NewBody {
            name: name.into(),
            mass: gm * METRES_PER_KM.powi(3) / GRAVITY_CONSTANT,
            radius: radius * METRES_PER_KM,
            kind: Some(kind),
            colour: Some(Colour(colour)),
            surface,
            ..NewBody::default()
        }
    };
    let bodies: Vec<_> =
        read(include_str!("../../../assets/data/solar-system-bodies.csv")).map(body).collect();
    let lines: Vec<(f64, String, [f64; 3], [f64; 3])> =
        read(include_str!("../../../assets/data/solar-system.csv")).collect();
    let rows = lines.chunks(bodies.len()).map(|row| {
        let states =
            row.iter().map(|line| State::new(DVec3::from(line.2), DVec3::from(line.3)) * METRES_PER_KM);
        (row[0].0, states.collect())
    });
    Tables { rows: rows.collect(), bodies }
});

fn look(name: &str) -> (Kind, Option<Surface>, [u8; 3]) {
    match name {
        "Sun" => (Kind::Star, None, [0xff, 0xd2, 0x7d]),
        "Mercury" => (Kind::Planet, Some(Surface::Rocky), [0xa8, 0x9f, 0x96]),
        "Venus" => (Kind::Planet, Some(Surface::Banded), [0xe8, 0xcf, 0x9a]),
        "Earth" => (Kind::Planet, Some(Surface::Earth), [0x4f, 0x94, 0xe8]),
        "Moon" => (Kind::Moon, Some(Surface::Rocky), [0xc2, 0xc2, 0xc4]),
        "Mars" => (Kind::Planet, Some(Surface::Rocky), [0xd9, 0x6f, 0x45]),
        "Jupiter" => (Kind::Planet, Some(Surface::Banded), [0xdd, 0xb0, 0x84]),
        "Saturn" => (Kind::Planet, Some(Surface::Ringed), [0xe6, 0xd2, 0x9c]),
        "Uranus" => (Kind::Planet, Some(Surface::Ice), [0x9f, 0xe0, 0xe6]),
        "Neptune" => (Kind::Planet, Some(Surface::Ice), [0x5b, 0x7f, 0xe8]),
        _ => (Kind::Planet, Some(Surface::Rocky), [0xcd, 0xb5, 0x9c]),
    }
}

fn index_of(name: &str) -> Option<usize> {
    TABLES.bodies.iter().position(|body| body.name.eq_ignore_ascii_case(name))
}

/// `G M` in m³/s² of one of the bodies. A planet other than Earth includes its moons.
pub fn gm(name: &str) -> Option<f64> {
    index_of(name).map(|index| TABLES.bodies[index].mass * GRAVITY_CONSTANT)
}

pub fn bodies_at(julian_date: f64) -> Result<Vec<NewBody>, Refusal> {
    if !DATES.contains(&julian_date) {
        let date = epoch::format(julian_date);
        return Err(Refusal(format!(
            "the solar system is not known at {date}; use an epoch from 1900 to 2100"
        )));
    }
    flown_to(julian_date, &Progress::default())
}

fn flown_to(julian_date: f64, progress: &Progress) -> Result<Vec<NewBody>, Refusal> {
    let after = TABLES.rows.partition_point(|row| row.0 < julian_date).clamp(1, TABLES.rows.len() - 1);
    let midway = 0.5 * (TABLES.rows[after - 1].0 + TABLES.rows[after].0);
    let (row_date, states) = &TABLES.rows[after - usize::from(julian_date < midway)];
    let placed = |(body, state): (&NewBody, State)| NewBody { state, ..body.clone() };
    let bodies: Vec<_> = TABLES.bodies.iter().zip(states.iter().copied()).map(placed).collect();
    let mut flight = Flight::new(&bodies, *row_date, julian_date < *row_date)?;
    flight.go_to(julian_date, progress)?;
    Ok(bodies.iter().zip(flight.world.bodies().map(|body| flight.turned(body.state))).map(placed).collect())
}

/// A small body's state at some date: SI, J2000 ecliptic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub julian_date: f64,
    /// The body that the state is relative to; `None` for the barycentre.
    pub centre: Option<&'static str>,
    pub state: State,
}

/// Flies each record among the planets, forwards or back, to its barycentric state at `julian_date`.
///
/// One that hits something on the way, or is too far off in time, has a refusal in its place.
pub fn carry(
    records: &[Record],
    julian_date: f64,
    progress: &Progress,
) -> Result<Vec<Result<State, Refusal>>, Refusal> {
    let planets = bodies_at(julian_date)?;
    let too_far = Refusal("its date is over 3000 years from the epoch; use a nearer record".into());
    let mut results = vec![Err(too_far); records.len()];
    for backwards in [false, true] {
        let days_off = |index: usize| (records[index].julian_date - julian_date).abs();
        let mut order: Vec<usize> = (0..records.len())
            .filter(|&index| (records[index].julian_date > julian_date) == backwards)
            .filter(|&index| days_off(index) <= LONGEST_CARRY_DAYS)
            .collect();
        order.sort_by(|&a, &b| days_off(b).total_cmp(&days_off(a)));
        let Some(start) = order.first().map(|&index| records[index].julian_date) else { continue };
        let mut flight = Flight::new(&flown_to(start, progress)?, start, backwards)?;
        for group in order.chunk_by(|&a, &b| days_off(a) == days_off(b)) {
            flight.go_to(records[group[0]].julian_date, progress)?;
            flight.release(group.iter().map(|&index| &records[index]))?;
        }
        flight.go_to(julian_date, progress)?;
        let index_of_probe = |id: BodyId| order[id.0 as usize - planets.len()];
        for probe in flight.world.probes() {
            // The planets have drifted a little from the tables', and what orbits one must stay with it.
            let primary = flight.world.primary(probe.id);
            let shift = primary.map(|body| planets[body.id.0 as usize].state - flight.turned(body.state));
            results[index_of_probe(probe.id)] = Ok(flight.turned(probe.state) + shift.unwrap_or_default());
        }
        for event in &flight.events {
            if let Event::Collision(hit) = event {
                results[index_of_probe(hit.body.id)] = Err(Refusal(format!(
                    "its path meets {} between its own date and the epoch; choose an epoch nearer its date",
                    hit.other.name
                )));
            }
        }
    }
    Ok(results)
}

/// The solar system in flight. To go back in time, it flies forwards with every velocity reversed.
struct Flight {
    world: OrbitWorld,
    start: f64,
    backwards: bool,
    events: Vec<Event>,
}

impl Flight {
    fn new(bodies: &[NewBody], start: f64, backwards: bool) -> Result<Self, Refusal> {
        let mut flight =
            Self { world: OrbitWorld::new(Setup::default())?, start, backwards, events: Vec::new() };
        let turned = |body: &NewBody| NewBody { state: flight.turned(body.state), ..body.clone() };
        let bodies: Vec<_> = bodies.iter().map(turned).collect();
        flight.world.spawn(&bodies)?;
        Ok(flight)
    }

    fn turned(&self, state: State) -> State {
        if self.backwards { state.reversed() } else { state }
    }

    fn go_to(&mut self, julian_date: f64, progress: &Progress) -> Result<(), Refusal> {
        let time = seconds_between(self.start, julian_date).abs();
        while self.world.time() < time {
            progress.report((self.world.time() / time) as f32).map_err(|stop| Refusal(stop.to_string()))?;
            self.world.step_to(time, &mut self.events).map_err(|lost| Refusal(lost.to_string()))?;
        }
        Ok(())
    }

    fn release<'a>(&mut self, records: impl Iterator<Item = &'a Record>) -> Result<(), Refusal> {
        let probe = |(record, number): (&Record, u32)| {
            let centre = match record.centre {
                None => Some(State::default()),
                Some(name) => {
                    index_of(name).and_then(|index| Some(self.world.body(BodyId(index as u32))?.state))
                }
            };
            let unknown = || Refusal("its centre is not in the solar system; ask for one on the Sun".into());
            Ok(NewBody::probe(
                &format!("record {number}"),
                centre.ok_or_else(unknown)? + self.turned(record.state),
            ))
        };
        let probes = records.zip(self.world.next_id().0..).map(probe).collect::<Result<Vec<_>, Refusal>>()?;
        self.world.spawn(&probes)
    }
}
