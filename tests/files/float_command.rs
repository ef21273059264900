//! `flingbox float`, run as a user runs it.

use std::process::{Command, Output};

use serde_json::Value;

use crate::assert_close;
use crate::make::*;

fn float(flags: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("barge.stl"), binary_stl(&inside_out(barge(1)))).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_flingbox"));
    command.current_dir(folder.path()).arg("float").args(flags.split(' ')).output().unwrap()
}

fn printed(flags: &str) -> String {
    let output = float(flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_table_begins_with_the_verdict_and_names_repairs() {
    let table = printed("barge.stl --density 500");
    assert!(table.starts_with("It floats upright.\n"), "{table}");
    assert!(
        ["Turned 12 triangles", "50.00 mm", "41.67 mm", "7.42"].iter().all(|text| table.contains(text)),
        "{table}"
    );
    assert!(printed("barge.stl --density 500 --up x").contains("of lead at the keel would right it"));
}

#[test]
fn json_has_every_figure() {
    let flags = "barge.stl --mass 4.1 --liquid-density 1025 --centre-of-mass 1270,-300,90 --format jsonl";
    let report: Value = serde_json::from_str(&printed(flags)).unwrap();
    assert_eq!(
        (&report["type"], &report["floats"], &report["upright_stable"]),
        (&"float".into(), &true.into(), &true.into())
    );
    assert!(report["flooding_angle"].is_null());
    for (key, value) in
        [("volume", 0.008), ("displacement", 0.004), ("rest_tilt", 4.713_341), ("draft", 0.066_265)]
    {
        assert_close(report[key].as_f64().unwrap(), value, 1e-5);
    }
    assert_eq!(report["righting_lever"][36][0], 180.0);
}

#[test]
fn csv_has_a_row_for_each_heel() {
    let table = printed("barge.stl --density 500 --format csv");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((rows.len(), &rows[0][..3]), (38, ["heel", "righting_lever", "verdict"].as_slice()));
    assert_close(rows[3][1].parse().unwrap(), 0.007_415_305, 1e-6);
}

#[test]
fn bad_input_ends_with_status_2_and_its_cause() {
    for (flags, cause) in [
        ("barge.stl", "--density"),
        ("barge.stl --density 500 --mass 4", "cannot be used with"),
        ("barge.stl --density -5", "above 0"),
        ("barge.stl --density nan", "above 0"),
        ("barge.stl --mass 4 --centre-of-mass 1,2", "three numbers"),
        ("barge.stl --mass 4 --centre-of-mass -90000,0,0", "far outside"),
        ("gone.stl --mass 4", "gone.stl"),
    ] {
        let output = float(flags);
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{flags}");
    }
}
