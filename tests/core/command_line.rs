//! The program as it is used from a terminal.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const ORBIT: &str = "format = 1\n[orbit]\ngravity_constant = 1\nframe_time = 0.1\n\n[[orbit.body]]\nname = \"Sun\"\n\
                     mass = 1\nposition = [0, 0, 0]\n\n[[orbit.body]]\nname = \"Probe\"\nposition = [1, 0, 0]\n\
                     velocity = [0, 1, 0]\n";
const TANK: &str = "format = 1\n[tank]\nsize = [1, 1, 1]\nliquids = [{ density = 1000, depth = 0.5 }]\n\n\
                    [[tank.body]]\nname = \"Probe\"\nshape = { sphere = 0.1 }\nmaterial = \"wood\"\n\
                    position = [0, 0.7, 0]\n";

fn flingbox(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flingbox"));
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Runs the program in a folder that holds `scene` as scene.toml.
fn with_scene(scene: &str, arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    let home = ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, folder.path()));
    flingbox(arguments).current_dir(folder.path()).envs(home).output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn state_times(scene: &str, flags: &str) -> Vec<f64> {
    let lines = printed(with_scene(scene, &format!("run scene.toml --format jsonl {flags}")));
    let objects = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    objects.filter(|object| object["type"] == "state").map(|state| state["time"].as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_refused(output: Output, words: &[&str]) {
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{said}");
    assert!(words.iter().all(|word| said.contains(word)), "{said:?} should name {words:?}");
    assert!(!said.contains("panicked"), "{said}");
}

#[test]
fn help_lists_the_commands_and_scenes_and_version_the_version() {
    let help = printed(flingbox("--help").output().unwrap());
    assert!(["run", "float", "playground", "--substeps"].iter().all(|word| help.contains(word)), "{help}");
    assert!(printed(flingbox("--version").output().unwrap()).contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn states_come_at_the_start_at_ends_of_frames_and_at_the_very_end() {
    assert_eq!(state_times(ORBIT, "--until 0"), [0.0]);
    assert_eq!(state_times(ORBIT, "--until 2.6 --frame-time 0.5 --every 1"), [0.0, 1.0, 2.0, 2.6]);
    assert_eq!(state_times(ORBIT, "--until 2 --frame-time 0.5 --every 0.7"), [0.0, 1.0, 1.5, 2.0]);
    assert_eq!(state_times(TANK, "--until 1s --every 0.05").len(), 21);
    assert_eq!(
        state_times(&ORBIT.replace("gravity_constant = 1", ""), "--until 1.5D --frame-time 12h"),
        [0.0, 129_600.0]
    );
}

#[test]
fn a_bad_scene_is_refused_with_its_file_place_and_cause() {
    for (wrong, right, words) in [
        ("mass = -5", "mass = 1", &["mass", "Sun"][..]),
        ("mas = 1", "mass = 1", &["line 8", "`mas`", "`mass`"]),
        ("position = [nan, 0, 0]", "position = [0, 0, 0]", &["position", "Sun"]),
        ("substeps = 0", "frame_time = 0.1", &["substeps"]),
        ("frame_time = 0,1", "frame_time = 0.1", &["line 4", "decimal point"]),
        ("format = 99", "format = 1", &["format 99", "update"]),
        ("", "format = 1", &["format = 1"]),
        ("format = 1\n[tank]", "format = 1", &["one world"]),
    ] {
        let output = with_scene(&ORBIT.replace(right, wrong), "run scene.toml --until 1");
        assert_refused(output, &[words, &["scene.toml"]].concat());
    }
    assert_refused(with_scene("", "run nowhere.toml --until 1"), &["nowhere.toml"]);
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    for scene in [ORBIT, TANK] {
        let run = |text: &str| printed(with_scene(text, "run scene.toml --until 1 --format jsonl"));
        let capitals =
            scene.replace("position", "Position").replace("wood", "Wood").replace("format", "FORMAT");
        for variant in [format!("\u{feff}{scene}"), scene.replace('\n', "\r\n\r\n"), capitals] {
            assert_eq!(run(&variant), run(scene));
        }
    }
}

#[test]
fn a_bad_flag_is_refused_by_name() {
    for (flags, word) in [
        ("--until -1", "--until"),
        ("--until soon", "--until"),
        ("--until inf", "--until"),
        ("--until 1y", "plain number"),
        ("--until 2030-01-01", "epoch"),
        ("--until 1e300", "limit"),
        ("--until 1 --substeps 0", "--substeps"),
        ("--until 1 --frame-time 0", "above 0"),
        ("--until 1 --method magic", "classic"),
        ("--until 1 --format xml", "jsonl"),
    ] {
        assert_refused(with_scene(ORBIT, &format!("run scene.toml {flags}")), &[word]);
    }
}

#[test]
fn names_stay_text_in_tables_and_on_the_terminal() {
    for scene in [ORBIT, TANK] {
        let scene = scene.replace("Probe", r"=cmd|\u001b[2J");
        assert!(!printed(with_scene(&scene, "run scene.toml --until 0")).contains('\u{1b}'));
        let table = printed(with_scene(&scene, "run scene.toml --until 0 --format csv"));
        assert!(table.contains("'=cmd") && !table.contains(",=cmd"), "{table}");
        let refused = with_scene(
            &scene.replace("position = [", "position = [inf, 0, 0] #"),
            "run scene.toml --until 0",
        );
        assert!(!refused.status.success() && !refused.stderr.contains(&0x1b));
    }
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    for format in ["table", "csv", "jsonl"] {
        let mut run = flingbox(&format!("run playground --until 1e6 --every 0 --format {format}"));
        let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
    }
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn without_a_display_the_window_says_so() {
    assert_refused(with_scene("", ""), &["no display", "flingbox run"]);
    assert_refused(with_scene("format = 99", "scene.toml"), &["scene.toml", "format 99"]);
}
