//! JPL's formats, generated for one made-up orbit whose states follow from Kepler's laws.

use flingbox::sim::orbit::State;
use glam::{DMat3, DVec3};

use crate::fuzz::{mutated, rounds};
use crate::make::*;

const AU: f64 = 149_597_870_700.0;
const DAY: f64 = 86_400.0;
const SUN: f64 = 1.327_124_400_412_794_2e20;
/// 1 January 2030.
const DATE: f64 = 2_462_502.5;
const SOLAR_SYSTEM: &str = "solar_system = true";

/// Perihelion 2 au, eccentricity 0.2, inclination 10°, node 80°, argument 70°, a quarter turn past perihelion.
fn state() -> State {
    let turn = |degrees: f64| DMat3::from_rotation_z(degrees.to_radians());
    let plane = turn(80.0) * DMat3::from_rotation_x(10f64.to_radians()) * turn(70.0);
    let semi_latus = 2.4 * AU;
    State::new(plane * DVec3::Y * semi_latus, plane * DVec3::new(-1.0, 0.2, 0.0) * (SUN / semi_latus).sqrt())
}

fn reply(kind: &str, columns: &str, records: &str) -> String {
    format!(
        "API SOURCE: NASA/JPL Horizons API\n   GM= n.a.   RAD= 1.5\n*****\n\
         Target body name: 999999 Example (2030 AA)  {{source: JPL#1}}\n\
         Center body name: Sun (10)  {{source: DE441}}\nCenter-site name: BODY CENTER\n\
         Keplerian GM    : 1.3271244004127942E+11 km^3/s^2\nOutput units    : KM-S\n\
         Output type     : GEOMETRIC {kind}\nReference frame : Ecliptic of J2000.0\n\
         *****\n{columns}\n*****\n$$SOE\n{records}$$EOE\n*****\n"
    )
}

fn numbers(state: State, length: f64, time: f64) -> [String; 6] {
    let (at, speed) = (state.position / length, state.velocity / length * time);
    [at.x, at.y, at.z, speed.x, speed.y, speed.z].map(|value| format!("{value:.15E}"))
}

fn csv_row(date: f64, numbers: [String; 6]) -> String {
    format!("{date}, A.D. 2030-Jan-01 00:00:00.0000, {},\n", numbers.join(", "))
}

fn csv_vectors(rows: &str) -> String {
    reply("cartesian states", "JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,", rows)
}

fn vectors() -> String {
    csv_vectors(&csv_row(DATE, numbers(state(), 1e3, 1.0)))
}

fn plain_vectors() -> String {
    let [x, y, z, vx, vy, vz] = numbers(state(), 1e3, 1.0);
    let record = format!("{DATE} = A.D. 2030-Jan-01 TDB\n X ={x} Y ={y} Z ={z}\n VX={vx} VY={vy} VZ={vz}\n");
    reply("cartesian states", "JDTDB\n X Y Z\n VX VY VZ", &record)
}

fn elements() -> String {
    let record =
        format!("{DATE} = A.D. 2030-Jan-01 TDB\n EC= 0.2 QR= {} IN= 10\n OM= 80 W = 70 TA= 90\n", 2e-3 * AU);
    reply("osculating elements", "JDTDB\n EC QR IN\n OM W TA", &record)
}

/// With the mean anomaly and the time of perihelion that Kepler's equation gives for `state`.
fn small_bodies() -> String {
    let mean = 0.2f64.acos() - 0.2 * 0.96f64.sqrt();
    let passage = DATE - mean / (SUN / (2.5 * AU).powi(3)).sqrt() / DAY;
    format!(
        "\"full_name\",\"epoch\",\"epoch_cal\",\"e\",\"a\",\"q\",\"i\",\"om\",\"w\",\"ma\",\"tp\"\n\
         \"  1 First\",{DATE},,.2,2.5,,10,80,70,{},\n\"  2 Second\",,2030-01-01.0,.2,,2,10,80,70,,{passage}\n\
         \"134340 Pluto (1930 BM)\",{DATE},,.25,39.5,,17,110,113,40,\n",
        mean.to_degrees()
    )
}

#[track_caller]
fn assert_state(opened: &Opened, name: &str, centre: State) {
    let off = opened.body(name).state - centre - state();
    assert!(off.position.length() < 10.0 && off.velocity.length() < 1e-5, "{off:?}");
}

const NAME: &str = "999999 Example (2030 AA)";

#[test]
fn every_form_of_horizons_text_gives_the_same_state() {
    let tilt = DMat3::from_rotation_x((84_381.448f64 / 3600.0).to_radians());
    let equatorial = State::new(tilt * state().position, tilt * state().velocity);
    let equatorial = csv_vectors(&csv_row(DATE, numbers(equatorial, 1e3, 1.0)));
    let frame = "Ecliptic of J2000.0";
    let labels = [" X =", " Y =", " Z =", " VX=", " VY=", " VZ="];
    for text in [
        vectors(),
        plain_vectors(),
        labels.iter().fold(plain_vectors(), |text, label| text.replace(label, " ")),
        elements(),
        csv_vectors(&csv_row(DATE, numbers(state(), AU, DAY))).replace("KM-S", "AU-D"),
        equatorial.replace(frame, "ICRF"),
        equatorial.replace(frame, "ICRF/J2000.0\nCoordinate systm: Earth Mean Equator and Equinox"),
        vectors().replace(frame, "ICRF/J2000.0\nCoordinate systm: Ecliptic and Mean Equinox"),
        format!("\u{feff}{}", plain_vectors().replace('\n', "\r\n\r\n")),
        serde_json::json!({ "result": vectors() }).to_string(),
    ] {
        let opened = import(&text, "").unwrap();
        assert_state(&opened, NAME, opened.body("Sun").state);
        assert_eq!((opened.world.epoch(), opened.world.bodies().count()), (Some(DATE), 12));
        assert_eq!(opened.body(NAME).radius, 1500.0);
    }
}

#[test]
fn the_centre_may_be_a_barycentre_or_a_planet() {
    let about = |centre: &str| import(vectors().replace("Sun (10)", centre), "").unwrap();
    assert_state(&about("Solar System Barycenter (0)"), NAME, State::default());
    let mars = about("Mars (499)");
    assert_state(&mars, NAME, mars.body("Mars").state);
    let pair = about("Earth-Moon Barycenter (3)");
    let [earth, moon] = ["Earth", "Moon"].map(|name| pair.body(name));
    assert_state(
        &pair,
        NAME,
        (earth.state * earth.mass + moon.state * moon.mass) * (earth.mass + moon.mass).recip(),
    );
}

#[test]
fn the_nearest_record_is_flown_to_the_epoch() {
    let wrong = csv_row(DATE - 50.0, numbers(state() * 2.0, 1e3, 1.0));
    let text = csv_vectors(&(wrong + &csv_row(DATE, numbers(state(), 1e3, 1.0))));
    let keys = "solar_system = true\nepoch = '2029-12-31'\nimport = [{ file = 'data.txt', name = 'Guest' }]";
    let opened = import(text, keys).unwrap();
    let State { position, velocity } = state();
    let expected = position - velocity * DAY - position * (SUN / position.length().powi(3) * DAY * DAY / 2.0);
    assert!((opened.body("Guest").state - opened.body("Sun").state).position.distance(expected) < 2e4);
}

#[test]
fn a_record_that_is_not_whole_is_left_out_with_a_note() {
    let whole = csv_row(DATE, numbers(state(), 1e3, 1.0));
    let torn_start = csv_vectors(&format!("E+01, 2.5E+00,\n{whole}"));
    let two = csv_vectors(&format!("{whole}{}", whole.replace("2462502", "2462503")));
    for text in [torn_start.as_str(), &two[..two.find("$$EOE").unwrap() - 6]] {
        let opened = import(text, SOLAR_SYSTEM).unwrap();
        assert_eq!(opened.world.epoch(), Some(DATE));
        assert!(opened.notes[0].contains("not whole (1 in all)"), "{:?}", opened.notes);
    }
}

#[test]
fn a_planet_that_is_already_there_is_not_made_twice() {
    for planet in ["Earth (399)", "Jupiter Barycenter (5)", "Moon (301)"] {
        let opened = import(vectors().replace(NAME, planet), "").unwrap();
        assert_eq!(opened.world.bodies().count(), 11);
        assert!(opened.notes[0].contains("already in the solar system"));
    }
    import(vectors().replace(NAME, "Scout (spacecraft) (-5)"), "").unwrap().body("Scout");
}

#[test]
fn a_reply_that_cannot_serve_says_what_to_ask_for() {
    for (old, new, remedy) in [
        ("Output type ", "RA format ", "EPHEM_TYPE=VECTORS"),
        (", VX, VY, VZ,", ",", "no velocities; ask Horizons for state vectors"),
        ("J2000.0", "B1950.0", "B1950.0\"; ask Horizons for the J2000 ecliptic"),
        ("Ecliptic of J2000.0", "ICRF\nCoordinate systm: Body Mean Equator and Node of Date", "REF_PLANE"),
        ("GEOMETRIC", "ASTROMETRIC", "VEC_CORR=NONE"),
        ("JDTDB", "JDUT", "TIME_TYPE=TDB"),
        ("Sun (10)", "Io (501)", "CENTER=500@10"),
        ("BODY CENTER", "Greenwich", "CENTER=500@10"),
        ("2462502.5", "2562502.5", "1900 to 2100"),
    ] {
        assert_import_refused(vectors().replace(old, new), "", remedy);
    }
    assert_import_refused(
        "API SOURCE: NASA/JPL Horizons API\nCannot interpret date.",
        "",
        "Cannot interpret date",
    );
    assert_import_refused("Multiple major-bodies match string \"MARS*\"", "", "several bodies");
    assert_import_refused(vectors(), "substeps = 2", "solar_system = true");
}

#[test]
fn a_small_body_table_places_every_row() {
    for text in
        [small_bodies(), small_bodies().replace(',', ";").replace('.', ",").replace("full_name", "Full Name")]
    {
        let opened = import(text, "").unwrap();
        assert_state(&opened, "1 First", opened.body("Sun").state);
        assert_state(&opened, "2 Second", opened.body("Sun").state);
        assert_eq!((opened.world.bodies().count(), opened.notes.len()), (13, 1));
    }
}

#[test]
fn a_comet_on_a_parabola_is_placed_by_its_perihelion() {
    // By Barker's equation, it is 2 q from the Sun when a quarter turn past perihelion.
    let days = (2.0 * AU.powi(3) / SUN).sqrt() * 4.0 / 3.0 / DAY;
    let opened =
        import(format!("full_name,epoch,e,q,i,om,w,tp\nC,{DATE},1,1,0,0,0,{}\n", DATE - days), "").unwrap();
    let position = (opened.body("C").state - opened.body("Sun").state).position;
    assert!(position.distance(DVec3::Y * 2.0 * AU) < 100.0, "{position}");
}

#[test]
fn a_small_body_table_that_cannot_serve_is_explained() {
    assert_import_refused(small_bodies().replace("epoch", "other"), "", "no column for the epoch");
    assert_import_refused(small_bodies().replace("2030-01-01.0", ""), "", "line 3: this row has no epoch");
    assert_import_refused(small_bodies().replace(".2,2.5", "1.2,2.5"), "", "line 2: no orbit has");
    assert_import_refused(small_bodies().replace("epoch_cal", "equinox"), "", "only J2000");
}

#[test]
fn mutated_jpl_files() {
    let samples = [vectors(), plain_vectors(), elements(), small_bodies()];
    rounds(|random| {
        let text = mutated(random.choice(&samples).unwrap().as_bytes(), random);
        if let Ok(opened) = import(text, "") {
            assert!(opened.world.bodies().all(|body| body.state.position.is_finite()));
        }
    });
}
