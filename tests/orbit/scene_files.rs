//! The `[orbit]` table: reading it, refusing it, and writing it back.

use flingbox::progress::Progress;
use flingbox::scene::Scene;
use flingbox::scene::orbit::epoch;
use flingbox::scene::orbit::solar_system::{Record, carry};
use flingbox::sim::orbit::{Burn, Colour, DeltaV, Kind, Look, OrbitWorld, State, Surface};
use flingbox::sim::{Method, Stepping, World};
use glam::DVec3;

use crate::support::*;

#[test]
fn a_saved_world_opens_with_every_body_and_setting_and_flies_on_alike() {
    let mut scene = Scene::<OrbitWorld>::open("grand-tour").unwrap();
    fly(&mut scene.world, 2.5 * YEAR, YEAR);
    let mut opened =
        Scene::<OrbitWorld>::from_text(&scene.to_text("saved.toml").unwrap(), "saved.toml").unwrap().world;
    let saved = &mut scene.world;
    assert!(opened.bodies().eq(saved.bodies()));
    assert_eq!(
        (opened.time(), opened.epoch(), opened.stepping()),
        (saved.time(), saved.epoch(), saved.stepping())
    );
    assert_eq!(opened.body_named("Voyager 2").unwrap().burns.len(), 2);
    let pass = |world: &mut OrbitWorld| {
        fly(world, 4.5 * YEAR, YEAR).closest("Voyager 2", "Saturn").closest.distance()
    };
    assert_close(pass(&mut opened), pass(saved), 10e3);
}

#[test]
fn relative_to_follows_chains_in_any_order() {
    let world = parse(
        "body = [
            { name = 'Moon', relative_to = 'Planet', position = [1, 0, 0], velocity = [0, 1, 0] },
            { name = 'Planet', relative_to = 'Sun', gm = 1, position = [10, 0, 0], velocity = [0, 10, 0] },
            { name = 'Sun', gm = 1000, position = [100, 0, 0], velocity = [0, 100, 0] },
        ]",
    )
    .unwrap();
    assert_eq!(state(&world, "Moon"), State::new(DVec3::X * 111.0, DVec3::Y * 111.0));
    assert_eq!(
        world.bodies().map(|body| body.look.kind).collect::<Vec<_>>(),
        [Kind::Probe, Kind::Planet, Kind::Star]
    );
    // By default the innermost planet goes round in six seconds.
    let period = std::f64::consts::TAU * (1000.0f64 / 1001.0).sqrt();
    assert_close(world.stepping().frame_time() * 360.0, period, 1e-9);
}

#[test]
fn an_epoch_may_be_written_in_any_usual_way() {
    for written in ["\"2000-01-01T12:00\"", "\"2000-01-01 12:00:00.000\"", "2000-01-01T12:00:00"] {
        assert_eq!(parse(&format!("epoch = {written}")).unwrap().epoch(), Some(2_451_545.0));
    }
    assert_eq!(parse("epoch = 1900-01-01").unwrap().epoch(), Some(2_415_020.5));
    for date in ["1900-01-01", "1979-07-01T20:01:45.983", "2100-12-31T23:59:59"] {
        assert_eq!(epoch::format(solar_system(date).epoch().unwrap()), date);
    }
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    let one = |keys: &str| format!("body = [{{ name = 'Sun', position = [0, 0, 0], {keys} }}]");
    let belt = |keys: &str| format!("{}\nbelt = [{{ name = 'Ring', {keys} }}]", one("mass = 1"));
    for (table, words) in [
        (one("mass = -5"), ["Sun", "mass"]),
        (one("gm = -5"), ["Sun", "gm"]),
        (one("mas = 5"), ["line 3", "mas"]),
        (one("mass = 1, gm = 1"), ["Sun", "both"]),
        (one("velocity = [nan, 0, 0]"), ["Sun", "velocity"]),
        (one("colour = 'red'"), ["red", "#"]),
        (one("relative_to = 'Nemesis'"), ["Sun", "Nemesis"]),
        (one("relative_to = 'Sun'"), ["Sun", "circle"]),
        (one("burns = [{ at = -1, prograde = 1 }]"), ["Sun", "burn"]),
        (format!("solar_system = true\nepoch = 2000-01-01\n{}", one("mass = 1")), ["Sun", "name"]),
        (belt("count = 9999999999, distance = [1, 2]"), ["Ring", "limit"]),
        (belt("count = 5, distance = [1, 2], eccentricity = 1"), ["Ring", "eccentricity"]),
        ("gravity_constant = 0".into(), ["gravity_constant", "0"]),
        ("substeps = 0".into(), ["substeps", "0"]),
        ("ghosts = [0]".into(), ["ghosts", "substeps"]),
        ("solar_system = true".into(), ["solar_system", "epoch"]),
        ("solar_system = true\nepoch = 1899-12-31".into(), ["1899-12-31", "1900 to 2100"]),
        ("solar_system = true\nepoch = 2000-01-01\ngravity_constant = 1".into(), ["solar_system", "SI"]),
        ("epoch = '03/04/2029'".into(), ["epoch", "2029-04-13"]),
        ("epoch = '2029-04-13T12:00+02:00'".into(), ["epoch", "time zone"]),
        ("epoch = 2029-04-13T12:00:00Z".into(), ["epoch", "time zone"]),
    ] {
        assert_says(parse(&table).unwrap_err(), &words);
    }
}

/// On either side of the midpoint between two rows, the planets come from different rows of JPL's table.
#[test]
fn flying_forwards_and_flying_back_from_the_table_meet() {
    let (mut before, after) = (solar_system("2030-12-31"), solar_system("2031-01-02"));
    fly(&mut before, 2.0 * DAY, DAY);
    for (one, other) in before.bodies().zip(after.bodies()) {
        assert_near(one.state.position, other.state.position, 1000e3);
    }
}

#[test]
fn records_of_different_dates_are_carried_to_one() {
    let mut world = built_in("apophis");
    let mut record = |days: f64| {
        fly(&mut world, days * DAY, DAY);
        let relative = state(&world, "Apophis") - state(&world, "Earth");
        Record { julian_date: world.epoch().unwrap() + days, centre: Some("Earth"), state: relative }
    };
    let records = [record(0.0), record(5.0), record(8.0), record(30.0)];
    let doomed = Record { state: State::new(DVec3::X * 7e6, DVec3::ZERO), ..records[0] };
    let carried =
        carry(&[records.as_slice(), &[doomed]].concat(), records[1].julian_date, &Progress::default())
            .unwrap();
    let expected = state(&solar_system("2029-04-10"), "Earth") + records[1].state;
    for state in &carried[..4] {
        assert_near(state.as_ref().unwrap().position, expected.position, 100.0);
    }
    assert_says(carried[4].as_ref().unwrap_err(), &["meets Earth"]);
}

#[test]
fn a_scene_with_every_key_of_format_1_opens_with_its_values_and_keeps_them_when_saved() {
    let opened =
        Scene::<OrbitWorld>::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/orbit.toml"))
            .unwrap();
    let saved = Scene::from_text(&opened.to_text("saved.toml").unwrap(), "saved.toml").unwrap();
    for Scene { about, world } in [opened, saved] {
        let texts = [about.title, about.hint, about.view.select, about.view.follow, about.view.co_rotate];
        assert_eq!(texts.map(Option::unwrap), ["Every orbit key", "Open it.", "Ship", "Earth", "Moon"]);
        assert_eq!(
            (about.view.width, world.stepping()),
            (Some(1e9), Stepping::new(Method::Classic, 3, 60.0).unwrap())
        );
        assert_eq!(
            (world.epoch(), world.time(), world.ghost_substeps()),
            (Some(2_462_502.75), 3600.0, [1, 16].as_slice())
        );
        assert_near(
            state(&world, "Earth").position,
            state(&solar_system("2030-01-01T07:00"), "Earth").position,
            1.0,
        );
        assert_eq!(world.body_count(), 11 + 2 + 3 + 20);

        let named = |name| world.body_named(name).unwrap();
        let (ship, anchor, ring) = (named("Ship"), named("Anchor"), named("Ring 20"));
        assert_near((ship.state - named("Earth").state).velocity, [0.0, 7500.0, 0.0], 1e-9);
        let burn = Burn { at: 7200.0, delta_v: DeltaV { prograde: 1.0, normal: 2.0, radial: 3.0 } };
        assert_eq!((ship.burns, ship.delta_v_spent), ([burn].as_slice(), 12.5));
        let look =
            Look { kind: Kind::Moon, surface: Some(Surface::Ice), colour: Some(Colour([0x12, 0x34, 0x56])) };
        assert_eq!((anchor.mass, anchor.radius, anchor.fixed, anchor.look), (5e20, 4e5, true, look));
        assert_close(named("Rogue").mass, 1e21, 1e6);
        assert_eq!((named("Listed").radius, named("Renamed").state.velocity.y), (500.0, 18_000.0));
        let offset = (ring.state - named("Saturn").state).position;
        assert_close(offset.length(), 1.1e8, 1.2e7);
        assert_close(offset.truncate().to_angle().to_degrees(), 15.0, 6.5);
        assert_eq!((ring.look.kind, ring.look.colour), (Kind::Asteroid, Some(Colour([0xab, 0xcd, 0xef]))));
    }
}
