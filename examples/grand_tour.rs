//! Works out the built-in grand tour, and prints it as a scene:
//!
//! ```sh
//! cargo run --example grand_tour > grand-tour.toml && mv grand-tour.toml assets/scenes/orbit
//! ```
//!
//! The launch is steered to the first pass, and a burn after each pass to the next. Each pass is then
//! shifted a little, so that the burn after it is as small as it can be.

use std::error::Error;

use flingbox::progress::Progress;
use flingbox::scene::Scene;
use flingbox::scene::orbit::epoch::{self, SECONDS_PER_DAY};
use flingbox::sim::orbit::{Burn, DeltaV, Forecast, Goal, NewBody, OrbitWorld, State, Subject};
use glam::{DMat2, DQuat, DVec2, DVec3};
use lambert_izzo::{LambertInput, RevolutionBudget, TransferWay, lambert};

type Outcome<T> = Result<T, Box<dyn Error>>;

const HEADER: &str = r#"# Written by examples/grand_tour.rs. The planets' states are from JPL's DE440.
format = 1
title = "Voyager 2's grand tour"
hint = "A reconstruction, flown from Earth past all four giants. Speed up time and read each card."

[view]
select = "Voyager 2"
width = 4.0e12

[orbit]
solar_system = true
epoch = "1977-08-20T14:29:00"
frame_time = 86400.0
"#;

/// Voyager 2's passes: the planet, the date, and the distance from its centre in metres.
const PASSES: [(&str, &str, f64); 4] = [
    ("Jupiter", "1979-07-09T22:00", 721_670e3),
    ("Saturn", "1981-08-26T03:00", 161_000e3),
    ("Uranus", "1986-01-24T18:00", 107_000e3),
    ("Neptune", "1989-08-25T04:00", 29_500e3),
];
const LAUNCH_DISTANCE: f64 = 6_700e3;
const BURN_DELAY: f64 = 40.0 * SECONDS_PER_DAY;

fn main() -> Outcome<()> {
    let world = Scene::<OrbitWorld>::from_text(HEADER, "grand-tour.toml")?.world;
    let forecast = Forecast::new(&world, 18.0 * 365.25 * SECONDS_PER_DAY, &Progress::default())?;
    let (mut probe, mut goals) = first_guess(&world, &forecast)?;
    for leg in 0..goals.len() {
        if leg + 1 < goals.len() {
            goals[leg] = cheapest_pass(&forecast, &probe, &goals, leg)?;
        }
        probe = fly_leg(&forecast, &probe, &goals, leg)?;
    }

    println!("{HEADER}\n[[orbit.body]]\nname = \"{}\"", probe.name);
    println!(
        "position = {:?}\nvelocity = {:?}",
        probe.state.position.to_array(),
        probe.state.velocity.to_array()
    );
    println!("burns = [");
    for Burn { at, delta_v: DeltaV { prograde, normal, radial } } in probe.burns {
        println!("    {{ at = {at:?}, prograde = {prograde:?}, normal = {normal:?}, radial = {radial:?} }},");
    }
    println!("]");
    Ok(())
}

/// Joins the planets at their dates by two-body arcs, which give the launch and the plane of each pass.
fn first_guess(world: &OrbitWorld, forecast: &Forecast) -> Outcome<(NewBody, Vec<Goal>)> {
    let body = |name: &str| world.body_named(name).ok_or("a planet is missing");
    let (sun, earth, start) = (body("Sun")?, body("Earth")?, world.epoch().ok_or("no epoch")?);
    let state =
        |id, time| Some(forecast.paths().state_at(id, time)? - forecast.paths().state_at(sun.id, time)?);
    let (mut from, mut from_time) = (earth.state - sun.state, 0.0);
    let (mut goals, mut launch) = (Vec::<Goal>::new(), DVec3::ZERO);
    for (name, date, distance) in PASSES {
        let (planet, time) = (body(name)?.id, epoch::seconds_between(start, epoch::parse(date)?));
        let to = state(planet, time).ok_or("the forecast is too short")?;
        let arc = lambert(&LambertInput {
            r1: from.position.to_array(),
            r2: to.position.to_array(),
            tof: time - from_time,
            mu: sun.mass * world.gravity_constant(),
            way: TransferWay::Short,
            revolutions: RevolutionBudget::SingleOnly,
        })
        .map_err(|error| error.to_string())?;
        let leaving = DVec3::from(arc.single.v1) - from.velocity;
        match goals.last_mut() {
            Some(last) => last.pole = last.approach.cross(leaving).normalize(),
            None => launch = leaving,
        }
        // The last pass leads nowhere, and like the real one goes over the north pole.
        let approach = (DVec3::from(arc.single.v2) - to.velocity).normalize();
        let pole = DVec3::Z.cross(approach).normalize();
        goals.push(Goal { planet, distance, approach, pole, time, keep_time: true });
        (from, from_time) = (to, time);
    }
    let speed =
        (launch.length_squared() + 2.0 * world.gravity_constant() * earth.mass / LAUNCH_DISTANCE).sqrt();
    let state = earth.state + State::new(launch.normalize() * LAUNCH_DISTANCE, launch.normalize() * speed);
    Ok((NewBody::probe("Voyager 2", state), goals))
}

/// The probe with its launch, or a new burn, steered to the pass at the end of this leg.
fn fly_leg(forecast: &Forecast, probe: &NewBody, goals: &[Goal], leg: usize) -> Outcome<NewBody> {
    let steered = |control: DVec3| {
        let mut probe = probe.clone();
        let delta_v = DeltaV { prograde: control.x, normal: control.y, radial: control.z };
        match leg {
            0 => probe.state.velocity += control,
            _ => probe.burns.push(Burn { at: goals[leg - 1].time + BURN_DELAY, delta_v }),
        }
        probe
    };
    let subject = |control| Subject::New(steered(control));
    Ok(steered(forecast.steer(subject, DVec3::ZERO, &goals[leg], &Progress::default())?.0))
}

/// The distance and tilt of this leg's pass that make the next burn least, by the Gauss-Newton method.
fn cheapest_pass(forecast: &Forecast, probe: &NewBody, goals: &[Goal], leg: usize) -> Outcome<Goal> {
    let goal = goals[leg];
    let shifted = |shift: DVec2| Goal {
        distance: goal.distance * (1.0 + shift.x),
        pole: DQuat::from_axis_angle(goal.approach, shift.y) * goal.pole,
        ..goal
    };
    let next_burn = |shift: DVec2| -> Outcome<DVec3> {
        let mut goals = goals.to_vec();
        goals[leg] = shifted(shift);
        let onward = fly_leg(forecast, &fly_leg(forecast, probe, &goals, leg)?, &goals, leg + 1)?;
        let DeltaV { prograde, normal, radial } = onward.burns[leg].delta_v;
        Ok(DVec3::new(prograde, normal, radial))
    };
    let mut shift = DVec2::ZERO;
    for _ in 0..3 {
        let (burn, nudge) = (next_burn(shift)?, 2e-3);
        let a = (next_burn(shift + DVec2::X * nudge)? - burn) / nudge;
        let b = (next_burn(shift + DVec2::Y * nudge)? - burn) / nudge;
        let normal_equations = DMat2::from_cols_array(&[a.dot(a), a.dot(b), a.dot(b), b.dot(b)]);
        shift -= normal_equations.inverse() * DVec2::new(a.dot(burn), b.dot(burn));
    }
    Ok(shifted(shift))
}
