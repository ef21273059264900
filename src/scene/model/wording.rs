//! A model and its float report in words, the same in the window and on the command line.

use super::ModelFile;
use crate::geometry::{FloatReport, Model, Verdict, counted};
use crate::text::in_units;

/// One line of a report.
pub struct Figure {
    pub name: &'static str,
    /// With its unit.
    pub value: String,
    pub meaning: &'static str,
}

/// The figures that follow the verdict.
pub fn figures(report: &FloatReport) -> Vec<Figure> {
    let figure = |name, value, meaning| Figure { name, value, meaning };
    let mut figures = vec![
        figure("Mass", mass(report.mass), "What it weighs, with any ballast"),
        figure("Volume", volume(report.volume), "Of its material, without voids and hollows"),
        figure("Displacement", volume(report.displacement), "The liquid that it pushes aside"),
    ];
    if !matches!(report.verdict, Verdict::Sinks | Verdict::Hovers) {
        let flooding = report.flooding_angle.map_or("none".into(), |angle| format!("{angle:.1}°"));
        figures.extend([
            figure("Draft", length(report.draft), "The depth of its lowest point, held upright"),
            figure("Freeboard", length(report.freeboard), "The height of its lowest rim, or else of its top"),
            figure(
                "Metacentric height",
                length(report.metacentric_height),
                "Above 0, it rights itself from a small heel",
            ),
            figure("Flooding angle", flooding, "The heel at which liquid comes in over a rim"),
            figure(
                "Spare load",
                mass(report.spare_load),
                "What it can still carry, level, before it goes under",
            ),
        ]);
    }
    figures
}

/// What would right a model that doesn't stay upright.
pub fn ballast_advice(report: &FloatReport) -> Option<String> {
    report.needs_righting().then(|| match report.ballast {
        Some(ballast) => format!("{} of lead at the keel would right it.", mass(ballast.mass)),
        None => "No ballast that it can carry would right it; make it lighter or wider.".into(),
    })
}

/// A model's size and its file's count of triangles.
pub fn measures(file: &ModelFile, model: &Model) -> String {
    let [x, y, z] = model.size().to_array().map(length);
    format!("{x} by {z}, and {y} high ({} triangles)", file.triangles)
}

/// The unit for a report's righting levers: its length in metres, and its symbol.
pub fn lever_unit(report: &FloatReport) -> (f64, &'static str) {
    if report.draft + report.freeboard < 1.0 { (1e-3, "mm") } else { (1.0, "m") }
}

/// What was repaired in a file and what was found in its model, a sentence each.
pub fn findings(file: &ModelFile, model: &Model) -> Vec<String> {
    let found = [
        (model.sealed_voids(), "Found # sealed void~, kept dry."),
        (model.hollows().len(), "Found # open hollow~ that can hold air and flood."),
    ];
    let found = found.into_iter().filter(|&(count, _)| count > 0).map(|(count, text)| counted(count, text));
    file.repairs.sentences().into_iter().chain(found).collect()
}

fn length(metres: f64) -> String {
    in_units(metres, &[(1e-3, "mm"), (1.0, "m")], 4)
}

fn mass(kilograms: f64) -> String {
    in_units(kilograms, &[(1e-6, "mg"), (1e-3, "g"), (1.0, "kg"), (1e3, "t")], 4)
}

fn volume(cubic_metres: f64) -> String {
    in_units(cubic_metres, &[(1e-9, "mm³"), (1e-6, "cm³"), (1e-3, "L"), (1.0, "m³")], 4)
}
