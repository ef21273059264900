//! What `run` prints of a tank.

use std::borrow::Cow;
use std::io;

use glam::{DQuat, DVec3};
use serde::Serialize;

use super::output::{Format, Output};
use super::run::Report;
use crate::sim::World;
use crate::sim::tank::{Body, Event, Forces, TankWorld};
use crate::text::{for_spreadsheet, significant};

#[derive(Serialize)]
#[serde(tag = "type", rename = "state")]
struct State<'a> {
    time: f64,
    level: f64,
    gauges: Vec<f64>,
    spilled: f64,
    bodies: Vec<BodyState<'a>>,
}

#[derive(Serialize)]
struct BodyState<'a> {
    name: &'a str,
    mass: f64,
    position: DVec3,
    velocity: DVec3,
    rotation: DQuat,
    spin: DVec3,
    submerged: f64,
    draft: f64,
    flooded: f64,
    forces: Forces,
}

impl<'a> BodyState<'a> {
    fn of(body: &'a Body, world: &TankWorld) -> Self {
        Self {
            name: body.name(),
            mass: body.mass(),
            position: body.pose().position,
            velocity: body.velocity(),
            rotation: body.pose().rotation,
            spin: body.spin(),
            submerged: body.submerged(),
            draft: world.draft(body),
            flooded: body.flooded(),
            forces: body.forces(),
        }
    }
}

/// A body, or a gauge with the surface's height as its `y`.
#[derive(Default, Serialize)]
struct Row<'a> {
    time: f64,
    level: f64,
    name: Cow<'a, str>,
    mass: Option<f64>,
    x: f64,
    y: f64,
    z: f64,
    vx: Option<f64>,
    vy: Option<f64>,
    vz: Option<f64>,
    qx: Option<f64>,
    qy: Option<f64>,
    qz: Option<f64>,
    qw: Option<f64>,
    submerged: Option<f64>,
    draft: Option<f64>,
    flooded: Option<f64>,
    weight_y: Option<f64>,
    buoyancy_y: Option<f64>,
    drag_y: Option<f64>,
    contact_y: Option<f64>,
}

impl State<'_> {
    fn write_csv(&self, world: &TankWorld, output: &mut Output) -> io::Result<()> {
        let (time, level) = (self.time, self.level);
        let bodies = self.bodies.iter().map(|body| {
            let DVec3 { x, y, z } = body.position;
            let ([vx, vy, vz], [qx, qy, qz, qw]) =
                (body.velocity.to_array().map(Some), body.rotation.to_array().map(Some));
            let Forces { weight, buoyancy, drag, contact } = body.forces;
            let [weight_y, buoyancy_y, drag_y, contact_y] =
                [weight, buoyancy, drag, contact].map(|force| Some(force.y));
            let [mass, submerged, draft, flooded] =
                [body.mass, body.submerged, body.draft, body.flooded].map(Some);
            let name = for_spreadsheet(body.name);
            #[rustfmt::skip]
            let row = Row {
                time, level, name, mass, x, y, z, vx, vy, vz, qx, qy, qz, qw,
                submerged, draft, flooded, weight_y, buoyancy_y, drag_y, contact_y,
            };
            row
        });
        let gauges = world.setting().gauges.iter().zip(&self.gauges).zip(1..).map(|((at, &y), number)| Row {
            time,
            level,
            name: format!("gauge {number}").into(),
            x: at.x,
            y,
            z: at.y,
            ..Row::default()
        });
        output.csv_rows(bodies.chain(gauges))
    }

    fn write_table(&self, output: &mut Output) -> io::Result<()> {
        let mut heading =
            format!("time {} s, level {} m", significant(self.time, 6), significant(self.level, 5));
        if !self.gauges.is_empty() {
            let heights: Vec<String> = self.gauges.iter().map(|&height| significant(height, 5)).collect();
            heading += &format!(", gauges {} m", heights.join(", "));
        }
        if self.spilled > 0.0 {
            heading += &format!(", spilled {} m³", significant(self.spilled, 4));
        }
        output.line(&heading)?;
        if !self.bodies.is_empty() {
            let header = [
                "body",
                "mass kg",
                "x m",
                "y m",
                "z m",
                "speed m/s",
                "tilt °",
                "submerged %",
                "draft m",
                "flooded %",
            ];
            output.table(header, self.bodies.iter().map(BodyState::cells))?;
        }
        output.line("")
    }
}

impl BodyState<'_> {
    fn cells(&self) -> [String; 10] {
        let fixed = |value: f64, decimals: i32| {
            let scale = 10f64.powi(decimals);
            // Adding zero turns a rounded -0 into 0.
            format!("{:.*}", decimals as usize, (value * scale).round() / scale + 0.0)
        };
        [
            self.name.to_owned(),
            significant(self.mass, 4),
            fixed(self.position.x, 4),
            fixed(self.position.y, 4),
            fixed(self.position.z, 4),
            fixed(self.velocity.length(), 4),
            fixed((self.rotation * DVec3::Y).angle_between(DVec3::Y).to_degrees(), 1),
            fixed(100.0 * self.submerged, 1),
            fixed(self.draft, 4),
            fixed(100.0 * self.flooded, 1),
        ]
    }
}

impl Report for TankWorld {
    fn write_state(&self, output: &mut Output) -> io::Result<()> {
        let state = State {
            time: self.time(),
            level: self.level(),
            gauges: self.gauge_heights().collect(),
            spilled: self.spilled(),
            bodies: self.bodies().iter().map(|body| BodyState::of(body, self)).collect(),
        };
        match output.format() {
            Format::Jsonl => output.json_line(&state),
            Format::Csv => state.write_csv(self, output),
            Format::Table => state.write_table(output),
        }
    }

    /// Splashes are for show, and what flows shows in the states.
    fn write_event(&self, _event: &Event, _output: &mut Output) -> io::Result<()> {
        Ok(())
    }
}
