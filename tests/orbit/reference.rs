//! Cases with known answers: from theory, from REBOUND's IAS15, and from JPL.

use flingbox::sim::Method;
use flingbox::sim::orbit::OrbitWorld;

use crate::support::*;

struct SwingBy {
    distance: f64,
    speeds: [f64; 2],
    turn_degrees: f64,
    position: [f64; 3],
    velocity: [f64; 3],
}

impl SwingBy {
    fn check(&self, mut world: OrbitWorld, frame_time: f64) {
        let flight = fly(&mut world, 600.0 * DAY, frame_time);
        let pass = flight.closest("Probe", "Jupiter");
        assert_eq!(flight.encounters.len(), 1);
        assert_close(pass.closest.distance(), self.distance, 1000.0);
        assert_close(pass.closest.time, 25_951_968.0, 5.0);
        assert_close(pass.speed_before(), self.speeds[0], 20.0);
        assert_close(pass.speed_after(), self.speeds[1], 20.0);
        assert_close(pass.turn_angle().to_degrees(), self.turn_degrees, 0.2);
        assert_near(state(&world, "Probe").position, self.position, 200e3);
        assert_near(state(&world, "Probe").velocity, self.velocity, 0.01);
    }
}

#[test]
fn passing_behind_jupiter_gains_speed() {
    let expected = SwingBy {
        distance: 500000000.0,
        speeds: [9331.248, 20678.958],
        turn_degrees: 97.901,
        position: [867878876745.0, 507800002255.0, 43118695484.0],
        velocity: [1404.49324, 18772.78075, 1554.78463],
    };
    expected.check(case("swing-by-gain"), DAY);
}

#[test]
fn passing_ahead_of_jupiter_loses_speed() {
    let expected = SwingBy {
        distance: 700000000.0,
        speeds: [20915.079, 8775.500],
        turn_degrees: 86.746,
        position: [880515165862.0, 169627208802.0, 47637839038.0],
        velocity: [1508.92446, 6356.46221, 1703.25071],
    };
    expected.check(case("swing-by-loss"), DAY);
}

#[test]
fn a_swing_by_is_right_at_ten_minutes_a_frame_and_in_one_frame() {
    let expected = SwingBy {
        distance: 200000000.0,
        speeds: [7205.022, 21492.426],
        turn_degrees: 124.355,
        position: [822653458375.0, 538019451740.0, 30547231647.0],
        velocity: [-346.7758, 19789.86263, 1097.09889],
    };
    expected.check(stepped_by(case("any-warp"), Method::Accurate, 4), 600.0);
    expected.check(stepped_by(case("any-warp"), Method::Accurate, 1), 600.0 * DAY);
}

#[test]
fn a_comet_is_back_at_aphelion_after_a_hundred_orbits() {
    let mut world = case("comet");
    fly(&mut world, 100.0 * std::f64::consts::TAU, 19.0);
    assert_near(state(&world, "Comet").position, [1.995, 0.0, 0.0], 1e-5);
}

#[test]
fn a_collision_keeps_mass_momentum_and_the_centre_of_mass() {
    let mut world = case("merge");
    let flight = fly(&mut world, 10.0, 1.0);
    let merged = world.body_named("Big").unwrap();
    assert_eq!((flight.collisions.len(), &*flight.collisions[0].body.name), (1, "Small"));
    assert_close(flight.collisions[0].offset.length(), 0.5 + 0.3, 1e-9);
    assert_close(merged.mass, 4.0, 1e-12);
    assert_close(merged.radius.powi(3), 0.5f64.powi(3) + 0.3f64.powi(3), 1e-12);
    assert_near(merged.state.velocity, [-0.25, 0.075, 0.025], 1e-9);
    assert_near(merged.state.position, [-1.5, 0.75, 0.25], 1e-7);
    assert_close(world.energy_drift(), 0.0, 1e-8);
}

fn check_three_bodies(name: &str, until: u32, expected: [(&str, [f64; 3]); 3], within: f64) {
    let mut world = case(name);
    let energy = world.energy();
    for time in 1..=until {
        fly(&mut world, time.into(), 1.0);
        assert_close(world.energy() / energy, 1.0, 1e-8);
    }
    for (name, position) in expected {
        assert_near(state(&world, name).position, position, within);
    }
}

#[test]
fn the_figure_eight_holds() {
    let expected = [
        ("A", [-0.590762574062881, -0.3537500215579145, 0.0]),
        ("B", [1.0802553755384487, 0.021606043995437075, 0.0]),
        ("C", [-0.4894928014755253, 0.3321439775625127, 0.0]),
    ];
    check_three_bodies("figure-eight", 300, expected, 1e-5);
}

#[test]
fn burraus_problem_comes_through_its_closest_approach() {
    let expected = [
        ("A", [3.0042926368636227, 0.511925234968476, 0.0]),
        ("B", [-1.3886265371105484, -0.47047605019616195, 0.0]),
        ("C", [-0.6916743524297392, 0.06922569917585505, 0.0]),
    ];
    check_three_bodies("pythagorean", 20, expected, 1e-4);
}

#[test]
fn two_burns_between_frames_make_a_hohmann_transfer() {
    let mut world = case("hohmann");
    fly(&mut world, 60.0, 5.0);
    let ship = world.body_named("Ship").unwrap();
    assert_near(ship.state.position, [0.4830331389095558, 2.960857812647406, 0.0], 1e-6);
    assert_close(
        ship.delta_v_spent,
        1.5f64.sqrt() - 1.0 + (1.0f64 / 3.0).sqrt() - (1.0f64 / 6.0).sqrt(),
        1e-12,
    );
    assert!(ship.burns.is_empty());
    assert_close(world.energy_drift(), 0.0, 1e-7);
}

fn check_planets(world: &OrbitWorld, expected: [(&str, [f64; 3]); 10], within: f64) {
    for (name, position) in expected {
        assert_near((state(world, name) - state(world, "Sun")).position, position, within);
    }
}

#[test]
fn the_planets_are_where_jpl_has_them_at_a_date_and_thirty_years_on() {
    let mut world = case("solar-system");
    let moon = |world: &OrbitWorld| (state(world, "Moon") - state(world, "Earth")).position;
    let at_the_date = [
        ("Mercury", [20951485918.0, -63587883815.0, -7116791605.0]),
        ("Venus", [64078650142.0, 86961422305.0, -2516688331.0]),
        ("Earth", [128020280830.0, -80725043762.0, -3493396.0]),
        ("Moon", [127730441300.0, -80959043517.0, 9230856.0]),
        ("Mars", [156193287498.0, 152735655102.0, -648584238.0]),
        ("Jupiter", [123245171171.0, 751727651064.0, -5852217966.0]),
        ("Saturn", [-1066841748386.0, 864537022513.0, 27280419110.0]),
        ("Uranus", [-2083164651641.0, -1841769464737.0, 20192728883.0]),
        ("Neptune", [-1131897734701.0, -4385907187756.0, 116402224460.0]),
        ("Pluto", [-4225240227934.0, -1059572627191.0, 1335502608551.0]),
    ];
    check_planets(&world, at_the_date, 500e3);
    assert_near(moon(&world), [-289839530.0, -233999755.0, 12724252.0], 100e3);

    let flight = fly(&mut world, 30.0 * YEAR, 30.0 * DAY);
    let later = [
        ("Mercury", [-53906577500.0, 11708317891.0, 5903366995.0]),
        ("Venus", [93607433328.0, -55319210609.0, -6159565887.0]),
        ("Earth", [127773120766.0, -81140911416.0, 1583384.0]),
        ("Moon", [127565364314.0, -81483351973.0, -35029963.0]),
        ("Mars", [193732895220.0, 87840194793.0, -2918150904.0]),
        ("Jupiter", [-125586937841.0, -781959548363.0, 6056448881.0]),
        ("Saturn", [-1175941278837.0, 723543320599.0, 34200967632.0]),
        ("Uranus", [2921151820889.0, -707403923955.0, -40461486919.0]),
        ("Neptune", [3471404196072.0, -2855080099881.0, -21212584177.0]),
        ("Pluto", [-170141914466.0, -4651887240754.0, 546888431714.0]),
    ];
    check_planets(&world, later, 20_000e3);
    assert_near(moon(&world), [-207756453.0, -342440557.0, -36613347.0], 3000e3);
    assert!(flight.encounters.is_empty(), "the Moon is not passing by");
}

#[test]
fn real_swing_bys_come_out_as_they_were_flown() {
    for (scene, craft, planet, days, distance, within, speed) in [
        ("voyager-2-at-jupiter", "Voyager 2", "Jupiter", 16.60902, 721_670e3, 7216.7e3, 21_091.0),
        ("voyager-2-at-neptune", "Voyager 2", "Neptune", 6.32256, 29_572e3, 295.72e3, 16_795.0),
        ("cassini-at-venus", "Cassini", "Venus", 16.0, 6334e3, 150e3, 40_553.0),
    ] {
        let mut world = case(scene);
        let flight = fly(&mut world, days * DAY, DAY);
        assert_close(flight.closest(craft, planet).closest.distance(), distance, within);
        assert_close((state(&world, craft) - state(&world, "Sun")).velocity.length(), speed, 100.0);
    }
}
