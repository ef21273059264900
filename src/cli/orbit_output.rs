//! What `run` prints of an orbit world.

use std::borrow::Cow;
use std::io;

use serde::Serialize;

use super::output::{Format, Output};
use super::run::Report;
use crate::scene::orbit::epoch;
use crate::sim::orbit::{Body, Encounter, Event, OrbitWorld};
use crate::sim::{Refusal, World};
use crate::text::{for_spreadsheet, significant};

/// In a table for people.
const DIGITS: usize = 7;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    State {
        time: f64,
        energy: f64,
        bodies: Vec<BodyState<'a>>,
    },
    Encounter {
        body: &'a str,
        other: &'a str,
        time: f64,
        distance: f64,
        speed_before: f64,
        speed_after: f64,
        turn_angle: f64,
    },
    Collision {
        time: f64,
        body: &'a str,
        other: &'a str,
    },
}

#[derive(Serialize)]
struct BodyState<'a> {
    name: &'a str,
    mass: f64,
    position: [f64; 3],
    velocity: [f64; 3],
}

/// After the time, the columns of a state table, so that it can be imported again.
#[derive(Serialize)]
struct Row<'a> {
    time: f64,
    name: Cow<'a, str>,
    mass: f64,
    x: f64,
    y: f64,
    z: f64,
    vx: f64,
    vy: f64,
    vz: f64,
    radius: f64,
}

impl Report for OrbitWorld {
    fn write_state(&self, output: &mut Output) -> io::Result<()> {
        let time = self.time();
        match output.format() {
            Format::Jsonl => {
                let bodies = self.bodies().map(|Body { name, mass, state, .. }| BodyState {
                    name,
                    mass,
                    position: state.position.to_array(),
                    velocity: state.velocity.to_array(),
                });
                output.json_line(&Line::State { time, energy: self.energy(), bodies: bodies.collect() })
            }
            Format::Csv => {
                output.csv_rows(self.bodies().map(|Body { name, mass, radius, state, .. }| {
                    let ([x, y, z], [vx, vy, vz]) = (state.position.to_array(), state.velocity.to_array());
                    Row { time, name: for_spreadsheet(name), mass, x, y, z, vx, vy, vz, radius }
                }))
            }
            Format::Table => write_table(self, output),
        }
    }

    /// CSV has one kind of row, and so no events.
    fn write_event(&self, event: &Event, output: &mut Output) -> io::Result<()> {
        match (event, output.format()) {
            (Event::Encounter(encounter), Format::Jsonl) => output.json_line(&Line::Encounter {
                body: &encounter.body.name,
                other: &encounter.other.name,
                time: encounter.closest.time,
                distance: encounter.closest.distance(),
                speed_before: encounter.speed_before(),
                speed_after: encounter.speed_after(),
                turn_angle: encounter.turn_angle().to_degrees(),
            }),
            (Event::Collision(hit), Format::Jsonl) => output.json_line(&Line::Collision {
                time: hit.time,
                body: &hit.body.name,
                other: &hit.other.name,
            }),
            (Event::Encounter(encounter), Format::Table) => output.line(&describe(self, encounter)),
            (Event::Collision(hit), Format::Table) => {
                output.line(&format!("{} hits {} at {}", hit.body.name, hit.other.name, when(self, hit.time)))
            }
            (Event::Departure { .. }, _) | (_, Format::Csv) => Ok(()),
        }
    }

    fn unfinished_events(&self) -> Vec<Event> {
        self.open_encounters().map(|encounter| Event::Encounter(Box::new(encounter))).collect()
    }

    fn counts_seconds(&self) -> bool {
        self.is_si()
    }

    fn time_of_date(&self, date: &str) -> Result<f64, Refusal> {
        let no_epoch =
            || Refusal("--until is a date, but the scene has no epoch; give a time, or add an epoch".into());
        let date = epoch::parse(date).map_err(|refusal| Refusal(format!("--until: {refusal}")))?;
        Ok(epoch::seconds_between(self.epoch().ok_or_else(no_epoch)?, date))
    }
}

/// A number, with its unit if the scene's are known.
fn quantity(world: &OrbitWorld, value: f64, si_unit: &str) -> String {
    let number = significant(value, DIGITS);
    if world.is_si() { format!("{number} {si_unit}") } else { number }
}

fn when(world: &OrbitWorld, time: f64) -> String {
    let date = world.epoch().and_then(|start| epoch::calendar_date(epoch::after(start, time.round())));
    let date = date.map(|date| format!(" ({} TDB)", date.strftime("%F %T"))).unwrap_or_default();
    format!("time {}{date}", quantity(world, time, "s"))
}

fn describe(world: &OrbitWorld, encounter: &Encounter) -> String {
    format!(
        "{} passes {} at {}: distance {}, speed {} before and {} after, turned by {:.2}°",
        encounter.body.name,
        encounter.other.name,
        when(world, encounter.closest.time),
        quantity(world, encounter.closest.distance(), "m"),
        quantity(world, encounter.speed_before(), "m/s"),
        quantity(world, encounter.speed_after(), "m/s"),
        encounter.turn_angle().to_degrees(),
    )
}

fn write_table(world: &OrbitWorld, output: &mut Output) -> io::Result<()> {
    output.line(&format!(
        "At {}, energy {}",
        when(world, world.time()),
        quantity(world, world.energy(), "J")
    ))?;
    let header = match world.is_si() {
        true => ["body", "mass (kg)", "x (m)", "y (m)", "z (m)", "vx (m/s)", "vy (m/s)", "vz (m/s)"],
        false => ["body", "mass", "x", "y", "z", "vx", "vy", "vz"],
    };
    let row = |Body { name, mass, state, .. }| {
        let ([x, y, z], [vx, vy, vz]) = (state.position.to_array(), state.velocity.to_array());
        let [mass, x, y, z, vx, vy, vz] = [mass, x, y, z, vx, vy, vz].map(|value| significant(value, DIGITS));
        [name.to_owned(), mass, x, y, z, vx, vy, vz]
    };
    output.table(header, world.bodies().map(row))?;
    output.line("")
}
