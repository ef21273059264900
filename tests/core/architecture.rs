//! Keeps the import order that docs/architecture.md states.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The modules of each layer, from the top, as the page's table lists them.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    first_cells
        .map(|cell| cell.split(',').map(|name| name.trim_matches([' ', '`']).into()).collect())
        .collect()
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// Each file of a module, with its code less the comments.
fn code_of(module: &str) -> impl Iterator<Item = (PathBuf, String)> {
    sources(&Path::new(ROOT).join("src").join(module)).into_iter().map(|file| {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter_map(|line| line.split("//").next()).collect::<Vec<_>>().join("\n");
        (file, code)
    })
}

#[track_caller]
fn assert_free_of(module: &str, forbidden: &[&str]) {
    for (file, code) in code_of(module) {
        let found = forbidden.iter().find(|word| code.contains(**word));
        assert_eq!(found, None, "in {}", file.display());
    }
}

#[test]
fn the_page_lists_every_module() {
    let mut listed = layers().concat();
    let (_, library) = code_of("lib").next().unwrap();
    let mut declared: Vec<_> =
        library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    listed.sort();
    declared.sort_unstable();
    assert_eq!(listed, declared);
}

#[test]
fn imports_point_only_down() {
    let layers = layers();
    for (depth, layer) in layers.iter().enumerate() {
        for module in layer {
            // A grouped import could hide a module from this search.
            assert_free_of(module, &["crate::{"]);
            for other in layers[..=depth].concat().iter().filter(|other| *other != module) {
                assert_free_of(module, &[&format!("crate::{other}"), &format!("super::super::{other}::")]);
            }
        }
    }
}

#[test]
fn the_two_worlds_do_not_know_each_other() {
    for (orbit, tank) in
        [("sim/orbit", "sim/tank"), ("scene/orbit", "scene/tank"), ("app/orbit_view", "app/tank_view")]
    {
        assert_free_of(orbit, &["::tank"]);
        assert_free_of(tank, &["::orbit"]);
    }
}

#[test]
fn only_the_app_knows_the_window_and_the_simulation_has_no_clock_or_file() {
    for module in layers().concat().iter().filter(|module| *module != "app") {
        assert_free_of(module, &["egui", "macroquad"]);
    }
    for module in ["sim", "geometry"] {
        assert_free_of(module, &["std::fs", "std::time", "std::env", "::now()"]);
    }
}
