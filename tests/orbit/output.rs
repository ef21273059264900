//! What `run` prints of an orbit world.

use std::process::Command;

use serde_json::Value;

use crate::support::*;

fn run(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flingbox"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/orbit/scenes"));
    let output = command.arg("run").args(arguments.split(' ')).output().expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn json_lines(arguments: &str) -> Vec<Value> {
    run(&format!("{arguments} --format jsonl")).lines().map(|line| line.parse().expect("JSON")).collect()
}

#[test]
fn json_lines_have_states_and_collisions() {
    let [start, hit, end] = json_lines("merge.toml --until 10").try_into().unwrap();
    assert_eq!([&start["type"], &hit["type"], &end["type"]], ["state", "collision", "state"]);
    assert_close(start["energy"].as_f64().unwrap(), 0.5 * 3.0 * 0.01 + 0.5 * 1.01 - 3.0 / 4.0, 1e-14);
    assert_eq!(
        start["bodies"][1],
        serde_json::json!({ "name": "Small", "mass": 1.0, "position": [4.0, 0.0, 0.0], "velocity": [-1.0, 0.0, 0.1] })
    );
    assert_eq!([&hit["body"], &hit["other"], &end["bodies"][0]["name"]], ["Small", "Big", "Big"]);
}

#[test]
fn an_encounter_that_the_run_ends_in_is_reported_up_to_then() {
    let [start, pass, end] = json_lines("voyager-2-at-jupiter.toml --until 1979-07-15").try_into().unwrap();
    assert_eq!([&pass["type"], &pass["body"], &pass["other"]], ["encounter", "Voyager 2", "Jupiter"]);
    let number = |value: &Value| value.as_f64().unwrap();
    let speed = |state: &Value| {
        let velocity = |body: usize| {
            glam::DVec3::from([0, 1, 2].map(|axis| number(&state["bodies"][body]["velocity"][axis])))
        };
        velocity(11).distance(velocity(0))
    };
    assert_close(number(&pass["speed_before"]), speed(&start), 1e-6);
    assert_close(number(&pass["speed_after"]), speed(&end), 1e-6);
    assert_close(number(&end["time"]), 13.0 * DAY + 3.0 * 3600.0 + 58.0 * 60.0 + 14.017, 1e-6);
    assert!((60.0..120.0).contains(&number(&pass["turn_angle"])));
}

#[test]
fn the_table_has_units_and_dates_and_the_csv_is_a_state_table() {
    assert_says(run("apophis --until 10d"), &["Apophis passes Earth", "2029-04-13 21:4", "vx (m/s)"]);
    let csv = run("merge.toml --until 0 --format csv");
    assert_eq!(
        csv.lines().take(2).collect::<Vec<_>>(),
        ["time,name,mass,x,y,z,vx,vy,vz,radius", "0.0,Big,3.0,0.0,0.0,0.0,0.0,0.1,0.0,0.5"]
    );
}
