//! State tables and scenes as people save them.

use std::process::Command;

use flingbox::scene::Scene;
use flingbox::sim::World;
use flingbox::sim::orbit::OrbitWorld;
use glam::DVec3;

use crate::fuzz::{mutated, rounds};
use crate::make::*;

const TOY: &str = "gravity_constant = 1";
const PLAIN: &str =
    "name,mass,x,y,z,vx,vy,vz\nSonne,1,0,0,0,0,0,0\nGrößte Sonde,0,2.25,0,0,0,0.6666666666666666,0\n";

#[test]
fn the_probe_of_a_table_flies_its_circle() {
    let mut opened = import(PLAIN, TOY).unwrap();
    while opened.world.time() < 5.0 {
        opened.world.step_to(5.0, &mut Vec::new()).unwrap();
    }
    let angle = 5.0 * (2.0 / 3.0) / 2.25f64;
    let expected = DVec3::new(angle.cos(), angle.sin(), 0.0) * 2.25;
    assert!(opened.body("Größte Sonde").state.position.distance(expected) < 1e-7);
}

#[test]
fn every_way_of_saving_gives_the_same_bodies() {
    let german = PLAIN.replace(',', ";").replace('.', ",");
    let expected = import(PLAIN, TOY).unwrap().body("Größte Sonde");
    for variant in [
        format!("\u{feff}{german};;;;;;;\n").replace('\n', "\r\n"),
        format!("sep=;\nMy bodies; name, mass\n\n{german}"),
        PLAIN.replace(',', "\t").replace("name\tmass\tx\ty\tz\tvx", "NAME\tMass\tX\tY\tZ\tV_x"),
        PLAIN.replace(',', " | "),
        PLAIN.replace("Größte Sonde", "\"Größte Sonde\"").replace(',', "   "),
        PLAIN.replace("2.25", "\"2,25\"").replace('\n', "\r"),
        PLAIN.replace('\n', ",,\n\n# a remark\n"),
        PLAIN.replace("Größte", "name,mass,x,y,z,vx,vy,vz\nGrößte"),
        "vz,vy,vx,colour,z,y,x,mass,name\n0,6.666666666666666D-1,−0,red,0,0,+2.25,0,Größte Sonde".into(),
    ] {
        assert_eq!(import(&variant, TOY).unwrap().body("Größte Sonde"), expected, "{variant}");
    }
    let wide: Vec<u8> = format!("\u{feff}{PLAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(wide, TOY).unwrap().body("Größte Sonde"), expected);
}

#[test]
fn a_mark_that_could_group_thousands_needs_other_numbers_to_settle_it() {
    let table = |x: &str, y: &str| format!("name;mass;x;y;z;vx;vy;vz\nA;0;{x};{y};0;0;0;0\n");
    let x = |x, y| import(table(x, y), TOY).unwrap().body("A").state.position.x;
    assert_eq!([x("1,500", "0,5"), x("1.500", "0.5"), x("0,125", "1")], [1.5, 1.5, 0.125]);
    assert_eq!([x("1.500", "2.000,5"), x("1,500", "2,000,000"), x("1 500", "0")], [1500.0; 3]);
    for (x, y) in [("1,500", "0"), ("1.500", "0"), ("1.500", "0,5"), ("1,500", "0.5")] {
        assert_import_refused(table(x, y), TOY, &format!("line 2: {x} is ambiguous"));
    }
}

#[test]
fn a_row_that_cannot_serve_is_named_and_never_dropped() {
    for (row, cause) in [
        ("B,0,1,2", "no z"),
        ("B,0,1,5,0,0,0,0,0", "9 cells under 8 headings"),
        ("B,heavy,1,0,0,0,0,0", "mass is \"heavy\""),
        ("B,0,nan,0,0,0,0,0", "not a finite number"),
        ("B,-1,1,0,0,0,0,0", "mass is -1"),
        (",0,1,0,0,0,0,0", "name"),
        ("Sonne,0,1,0,0,0,0,0", "named \"Sonne\" too"),
        ("Total,1,2.25,0,0,0,0,0", "row of totals"),
    ] {
        let text = format!("A title\n\n{PLAIN}\n{row}\n").replace('\n', "\r\n");
        let error = import(text, TOY).err().unwrap();
        assert!(error.line == Some(7) && error.problem.contains(cause), "{error}");
    }
}

#[test]
fn a_header_that_cannot_serve_is_explained() {
    assert_import_refused(PLAIN.replace(",vz", ",speed"), TOY, "no column for vz");
    assert_import_refused(PLAIN.replace("vz\n", "vz,x\n"), TOY, "two columns are named x");
    assert_import_refused(PLAIN.replace("vz\n", "vz,radious\n"), TOY, "Name it radius");
    assert_import_refused(PLAIN.replace(",x,", ",x (km),"), TOY, "x is in km");
    assert_import_refused("just words", TOY, "name,mass,x,y,z,vx,vy,vz");
    assert_import_refused(PLAIN, "import = [{ file = 'data.txt', name = 'One' }]", "holds 2 bodies");
    assert_import_refused(format!("{PLAIN}{}", "a\n".repeat(2_000_000)), TOY, "limit of 2000000 rows");
}

#[test]
fn units_in_headings_are_converted_in_an_si_scene() {
    let table = "name,mass [kg],x (km),y (au),z,vx (km/s),vy,vz,radius (km)\nA,0,2,1,3,4,5,0,6\n";
    let body = import(table, "").unwrap().body("A");
    assert_eq!(body.state.position, DVec3::new(2e3, 149_597_870_700.0, 3.0));
    assert_eq!((body.state.velocity, body.radius), (DVec3::new(4e3, 5.0, 0.0), 6e3));
}

#[test]
fn a_runs_own_output_comes_back_as_its_last_state() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    let probe = "[[orbit.body]]\nname = '=1+1, \"fast\"'\nposition = [1e11, 0, 0]\nvelocity = [0, 4e4, 0]\n";
    let keys = "solar_system = true\nepoch = '2030-01-01'";
    std::fs::write(&scene, format!("format = 1\n[orbit]\n{keys}\n{probe}")).unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_flingbox"));
    let table = run.arg("run").arg(scene).args(["--until", "10", "--format", "csv"]).output().unwrap().stdout;

    let opened = import(&table, "").unwrap();
    assert!((opened.body("=1+1, \"fast\"").state.position.y - 4e5).abs() < 1.0);
    assert!(opened.notes[0].contains("last time, 10"), "{:?}", opened.notes);
    let with_planets = import(&table, keys).unwrap();
    assert_eq!((opened.world.bodies().count(), with_planets.world.bodies().count()), (12, 12));
}

#[test]
fn a_scene_that_is_mistyped_gets_the_remedy_for_its_slip() {
    for (line, remedy) in [
        ("mass = 1,5", "decimal point"),
        ("position = [1; 0; 0]", "semicolons"),
        ("mass = −1", "hyphen"),
        ("colour = “red”", "straight quotes"),
        ("mass\u{a0}= 1", "non-breaking"),
        ("My first scene", "titles and comments after #"),
    ] {
        let text = format!("format = 1\r\n[orbit]\r\n[[orbit.body]]\r\nname = 'A'\r\n{line}\r\n");
        let error = Scene::<OrbitWorld>::from_text(&text, "scene.toml").err().unwrap();
        assert!(error.line == Some(5) && error.problem.contains(remedy), "{error}");
    }
}

#[test]
fn mutated_tables_and_scenes() {
    let scene = "format = 1\n[orbit]\ngravity_constant = 1\nsubsteps = 2\n[[orbit.body]]\nname = \"A\"\nmass = 1.5\n\
        position = [0, 0, 0]\n[[orbit.body]]\nname = \"B\"\nrelative_to = \"A\"\nposition = [1.25, 0, 0]\n";
    rounds(|random| {
        let table = if random.bool() { PLAIN.into() } else { PLAIN.replace(',', ";").replace('.', ",") };
        let table = import(mutated(table.as_bytes(), random), TOY).map(|opened| opened.world);
        let text = String::from_utf8_lossy(&mutated(scene.as_bytes(), random)).into_owned();
        let scene = Scene::<OrbitWorld>::from_text(&text, "scene.toml").map(|scene| scene.world);
        for world in [table, scene].into_iter().flatten() {
            assert!(world.bodies().all(|body| body.state.position.is_finite() && body.mass >= 0.0));
        }
    });
}
