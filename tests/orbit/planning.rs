//! Predictions with burns, aim assist and fan throws. Each plan is checked by flying it.

use flingbox::progress::Progress;
use flingbox::sim::orbit::{
    Aim, Burn, Command, DeltaV, Departure, Encounter, Forecast, NoPlan, OrbitWorld, Side, Subject, fan,
};
use flingbox::sim::{Method, World};
use glam::DVec3;

use crate::support::*;

fn check_aim(mut world: OrbitWorld, from: Departure, planet: &str, side: Side, distance: f64) {
    let aim = Aim { from, planet: id(&world, planet), side, distance };
    let solution = world.aim(&aim, &Progress::default()).unwrap_or_else(|why| panic!("{aim:?}: {why}"));
    world.apply(&solution.subject.command().expect("something to do")).expect("a valid command");
    let name = world.body(solution.prediction.id).expect("the subject").name.to_owned();
    let frame_time = world.stepping().frame_time();
    let flight =
        fly(&mut world, solution.prediction.path.last().time.min(1.4 * solution.pass.time), frame_time);
    let is_meant = |one: &&Encounter| {
        *one.body.name == name
            && &*one.other.name == planet
            && (one.before.time..one.after.time).contains(&solution.pass.time)
    };
    let pass = flight.encounters.iter().find(is_meant).expect("the pass");
    assert_close(pass.closest.distance(), distance, 0.01 * distance);
    let primary = world.primary(aim.planet).expect("a primary").id;
    let centre = solution.prediction.paths.state_at(primary, pass.closest.time).expect("a path");
    let is_behind = pass.closest.relative().position.dot((pass.closest.other - centre).velocity) < 0.0;
    assert_eq!(is_behind, side == Side::Gain, "{aim:?}");
    // A pass by a moon changes the speed round its planet, while an encounter has that round the sun.
    assert!(planet == "Moon" || (pass.speed_after() > pass.speed_before()) == is_behind, "{aim:?}");
}

#[test]
fn from_earth_a_pass_behind_or_ahead_of_jupiter_is_found_on_any_date() {
    let mut random = fastrand::Rng::with_seed(1);
    for attempt in 0..24 {
        let world = solar_system(&format!(
            "{}-{:02}-{:02}",
            random.u32(1900..2100),
            1 + attempt % 12,
            random.u32(1..29)
        ));
        let from = Departure::Body { id: id(&world, "Earth"), distance: 6.7e6 };
        let side = if attempt < 18 { Side::Gain } else { Side::Lose };
        check_aim(world, from, "Jupiter", side, 1e8 * 50f64.powf(random.f64()));
    }
}

#[test]
fn a_throw_at_toy_scale_is_found_from_all_round_by_either_method() {
    for step in 0..8 {
        let (sin, cos) = (f64::from(step) * 0.8).sin_cos();
        let from = Departure::Point(DVec3::new(cos, sin, 0.0) * 70.0);
        let method = if step == 0 { Method::Classic } else { Method::Accurate };
        for side in [Side::Gain, Side::Lose] {
            check_aim(stepped_by(built_in("playground"), method, 2), from, "Goliath", side, 14.0);
        }
    }
}

#[test]
fn a_burn_from_a_parking_orbit_reaches_the_moon_or_another_planet() {
    let world = built_in("earth-and-moon");
    let from = Departure::Burn { id: id(&world, "Geostationary"), at: 5000.0 };
    check_aim(world.clone(), from, "Moon", Side::Lose, 4e6);
    let mut world = world;
    world.set_stepping(world.stepping().with(None, None, Some(DAY)).unwrap());
    check_aim(world, from, "Venus", Side::Gain, 9e6);
}

#[test]
fn an_aim_that_cannot_be_met_says_why() {
    let world = solar_system("2030-01-01");
    let (earth, jupiter) = (id(&world, "Earth"), id(&world, "Jupiter"));
    let good = Aim {
        from: Departure::Body { id: earth, distance: 7e6 },
        planet: jupiter,
        side: Side::Gain,
        distance: 1e9,
    };
    let beside_jupiter = state(&world, "Jupiter").position + DVec3::X * 1e9;
    for (aim, words) in [
        (Aim { distance: 6e7, ..good }, ["hit Jupiter", "radius"]),
        (Aim { distance: 1e11, ..good }, ["outside", "Jupiter"]),
        (Aim { planet: id(&world, "Sun"), ..good }, ["Sun", "no swing-by"]),
        (Aim { planet: earth, distance: 1e7, ..good }, ["starts at Earth", "another"]),
        (Aim { from: Departure::Point(beside_jupiter), ..good }, ["starts within", "Jupiter"]),
        (Aim { from: Departure::Body { id: earth, distance: 1e6 }, ..good }, ["inside", "Earth"]),
    ] {
        assert_says(world.aim(&aim, &Progress::default()).unwrap_err(), &words);
    }
    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(matches!(world.aim(&good, &cancelled), Err(NoPlan::Cancelled(_))));
}

#[test]
fn a_burn_on_a_predicted_path_turns_it_there_and_nowhere_before() {
    let (world, progress) =
        (toy(&[sun(), probe("Ship", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0])]), Progress::default());
    let burn = Burn { at: 2.0, delta_v: DeltaV { prograde: 1.5f64.sqrt() - 1.0, ..DeltaV::default() } };
    let subject = Subject::WithBurns(id(&world, "Ship"), vec![burn]);
    let prediction = Forecast::new(&world, 20.0, &progress).unwrap().predict(&subject, &progress).unwrap();
    let (site, orbit) = prediction.burn_site(&world, 2.0).unwrap();
    assert_near(site.velocity, [-2f64.sin(), 2f64.cos(), 0.0], 1e-8);
    assert_near(DeltaV::axes(orbit).z_axis, site.position, 1e-8);
    assert_close(prediction.path.state_at(1.999).unwrap().velocity.length(), 1.0, 1e-6);
    assert_close(prediction.path.state_at(2.001).unwrap().velocity.length(), 1.5f64.sqrt(), 1e-5);
    let apoapsis = prediction.path.state_at(2.0 + std::f64::consts::PI * 8f64.sqrt()).unwrap();
    assert_near(apoapsis.position, site.position * -3.0, 1e-6);
}

#[test]
fn in_a_fan_those_that_pass_behind_gain_energy_and_those_ahead_lose_it() {
    let mut world = case("swing-by-gain");
    let (middle, first) = (world.body_named("Probe").unwrap().to_new(), world.next_id());
    world.apply(&Command::Spawn(fan(&middle, DVec3::ZERO, 0.05, 200).into())).unwrap();
    let start = world.clone();
    let flight = fly(&mut world, 600.0 * DAY, 10.0 * DAY);
    let mut gains = Vec::new();
    for pass in flight.encounters.iter().filter(|pass| pass.body.id >= first) {
        let gain = world.orbital_energy(pass.body.id).unwrap() - start.orbital_energy(pass.body.id).unwrap();
        // The energy changes by the planet's velocity times the change in the probe's.
        let kick = pass.after.relative().velocity - pass.before.relative().velocity;
        assert_close(gain, pass.closest.other_velocity().dot(kick), 0.1 * 13e3 * kick.length());
        gains.push(gain);
    }
    assert!(
        gains.len() > 150 && gains.iter().any(|&gain| gain > 1e8) && gains.iter().any(|&gain| gain < 0.0)
    );
}
