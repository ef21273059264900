//! `flingbox float`: the float report of a model file.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use glam::DVec3;
use serde::Serialize;

use super::Failure;
use super::output::{Format, Output};
use crate::geometry::{Axis, FloatReport, Loading, Model, ModelSource, Unit, Verdict};
use crate::progress::Progress;
use crate::scene::model::{self, ModelFile};
use crate::text;

/// A centre of mass further than this many times the model's size from its middle is a slip.
const FURTHEST_CENTRE: f64 = 5.0;

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("weight").required(true), allow_negative_numbers = true)]
pub struct FloatArguments {
    /// An STL, OBJ or 3MF file
    model: PathBuf,
    /// The density of its material
    #[arg(long, value_name = "KG_M3", group = "weight", value_parser = positive)]
    density: Option<f64>,
    /// Its total mass
    #[arg(long, value_name = "KG", group = "weight", value_parser = positive)]
    mass: Option<f64>,
    /// In the file's own coordinates and unit [default: the centre of its material]
    #[arg(long, alias = "center-of-mass", value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    centre_of_mass: Option<DVec3>,
    /// Sea water is 1025
    #[arg(long, value_name = "KG_M3", default_value_t = 1000.0, value_parser = positive)]
    liquid_density: f64,
    /// What 1 in the file measures [default: the file's own unit, else mm]
    #[arg(long, ignore_case = true)]
    unit: Option<Unit>,
    /// The file's axis that points up [default: y for OBJ, else z]
    #[arg(long, ignore_case = true)]
    up: Option<Axis>,
    /// Makes the model this many times as long
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
    /// For a 3D print, the share of its core that is filled, such as 0.15 or 15%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    infill: Option<f64>,
    /// For a 3D print, the thickness of its walls in metres, or such as 1.2mm [default: 0.8mm]
    #[arg(long, value_name = "LENGTH", requires = "infill", value_parser = thickness)]
    wall: Option<f64>,
    #[arg(long, value_name = "F", value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

impl FloatArguments {
    pub fn execute(self) -> Result<(), Failure> {
        let Self { unit, up, scale, infill, wall, .. } = self;
        let progress = Progress::default();
        let file = ModelFile::read(&self.model, &progress)?;
        let model =
            file.model(&ModelSource { file: self.model.clone(), unit, up, scale, infill, wall }, &progress)?;
        let report = FloatReport::new(&model, &self.loading(&model)?, &progress).map_err(Failure::input)?;

        let mut output = Output::new(self.format);
        let (summary, repairs) = (Summary::of(&report), file.repairs.sentences());
        match self.format {
            Format::Table => write_table(&mut output, &file, &model, &report)?,
            Format::Jsonl => {
                let righting_lever = &report.righting_lever;
                output.json_line(&Line { kind: "float", summary, righting_lever, repairs })?;
            }
            Format::Csv => {
                // The table has no place for these, and they must not go unsaid.
                repairs.iter().try_for_each(|repair| writeln!(io::stderr(), "{repair}"))?;
                let levers = report
                    .righting_lever
                    .iter()
                    .map(|&[heel, righting_lever]| Lever { heel, righting_lever });
                output.csv_rows(levers.map(|lever| (lever, &summary)))?;
            }
        }
        Ok(output.flush()?)
    }

    fn loading(&self, model: &Model) -> Result<Loading, Failure> {
        let even = Loading::of_density(model, self.density.unwrap_or_default(), self.liquid_density);
        let centre_of_mass = self.centre_of_mass.map_or(even.centre_of_mass, |at| model.point_from_file(at));
        if centre_of_mass.length() > FURTHEST_CENTRE * model.size().length() {
            let (file, remedy) = (self.model.display(), "give it in the file's own coordinates and unit");
            return Err(Failure::input(format!(
                "{file}: --centre-of-mass lies far outside the model; {remedy}"
            )));
        }
        Ok(Loading { mass: self.mass.unwrap_or(even.mass), centre_of_mass, ..even })
    }
}

#[derive(Serialize)]
struct Summary {
    verdict: String,
    volume: f64,
    mass: f64,
    floats: bool,
    displacement: f64,
    draft: f64,
    freeboard: f64,
    metacentric_height: f64,
    upright_stable: bool,
    rest_tilt: f64,
    flooding_angle: Option<f64>,
    spare_load: f64,
    keel_ballast: Option<f64>,
}

impl Summary {
    fn of(report: &FloatReport) -> Self {
        Self {
            verdict: report.headline(),
            volume: report.volume,
            mass: report.mass,
            floats: report.floats(),
            displacement: report.displacement,
            draft: report.draft,
            freeboard: report.freeboard,
            metacentric_height: report.metacentric_height,
            upright_stable: report.verdict == Verdict::FloatsUpright,
            rest_tilt: report.rest_tilt,
            flooding_angle: report.flooding_angle,
            spare_load: report.spare_load,
            keel_ballast: report.ballast.map(|ballast| ballast.mass),
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(flatten)]
    summary: Summary,
    righting_lever: &'a [[f64; 2]],
    repairs: Vec<String>,
}

#[derive(Serialize)]
struct Lever {
    heel: f64,
    righting_lever: f64,
}

fn write_table(output: &mut Output, file: &ModelFile, model: &Model, report: &FloatReport) -> io::Result<()> {
    output.line(&report.headline())?;
    model::ballast_advice(report).iter().try_for_each(|advice| output.line(advice))?;
    output.line("")?;
    output.line(&format!("{}: {}", file.path.display(), model::measures(file, model)))?;
    model::findings(file, model).iter().try_for_each(|finding| output.line(finding))?;
    output.line("")?;
    output
        .table(["Figure", "Value"], model::figures(report).into_iter().map(|f| [f.name.into(), f.value]))?;
    output.line("")?;

    // One unit and one number of decimals, so that the column can be read as a curve.
    let (metres, unit) = model::lever_unit(report);
    let typical = text::significant(model.size().min_element() / metres, 5);
    let decimals = typical.split_once('.').map_or(0, |(_, decimals)| decimals.len()).min(6);
    let row = |&[heel, lever]: &[f64; 2]| {
        let rounded =
            (lever / metres * 10f64.powi(decimals as i32)).round() / 10f64.powi(decimals as i32) + 0.0;
        [format!("{heel}°"), format!("{rounded:.decimals$}")]
    };
    output.table(["Heel", &format!("Righting lever ({unit})")], report.righting_lever.iter().map(row))
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (1e-15..=1e15).contains(number));
    number.ok_or("give a number above 0, with a decimal point and no unit")
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(DVec3::from);
    point.filter(|point| point.is_finite()).ok_or("give three numbers with commas between, such as 10,0,-2.5")
}

fn share(text: &str) -> Result<f64, &'static str> {
    with_suffix(text, "%", 0.01).ok_or("give a share such as 0.15 or 15%")
}

fn thickness(text: &str) -> Result<f64, &'static str> {
    with_suffix(text, "mm", 0.001).ok_or("give a thickness such as 0.8mm")
}

fn with_suffix(text: &str, suffix: &str, worth: f64) -> Option<f64> {
    let (number, factor) = text.strip_suffix(suffix).map_or((text, 1.0), |number| (number, worth));
    number.trim().parse::<f64>().ok().map(|number| number * factor)
}
