//! Aim assist: the user says which pass they want, and the throw or burn is solved for.

use egui::{ComboBox, Label, RichText, Ui};
use egui_phosphor::regular as icon;

use super::throw::Origin;
use super::units::Units;
use super::{OrbitView, Stage, trace};
use crate::app::kit::job::Job;
use crate::app::kit::{theme, widgets};
use crate::sim::orbit::{Aim, Body, Departure, Kind, NoPlan, OrbitWorld, Side, Solution, Subject};
use crate::sim::{BodyId, World};
use crate::timeline::Undo;

const MOST_TARGETS: usize = 40;

pub struct Assist {
    /// The body that makes a burn, or `None` for the throw that is being planned.
    pub burner: Option<BodyId>,
    /// The body that is thrown from, or that burns.
    own: Option<BodyId>,
    planet: BodyId,
    side: Side,
    distance: f64,
    /// What was last asked, and the world's time then.
    asked: Option<(Aim, f64)>,
    job: Option<Job<Result<Solution, NoPlan>>>,
    /// What came of it, in words.
    verdict: Option<Result<String, String>>,
    /// The time of the pass that was found.
    pub pass_time: Option<f64>,
}

/// The bodies that can be swung past, heaviest first.
fn targets(world: &OrbitWorld, except: Option<BodyId>) -> Vec<Body<'_>> {
    let can_be_passed = |body: &Body| Some(body.id) != except && world.sphere_of_influence(body.id).is_some();
    let mut bodies: Vec<_> = world.massive_bodies().filter(can_be_passed).collect();
    bodies.sort_by(|a, b| b.mass.total_cmp(&a.mass));
    bodies.truncate(MOST_TARGETS);
    bodies
}

/// Close enough for a strong turn, and well clear of the surface.
fn usual_distance(world: &OrbitWorld, planet: &Body) -> f64 {
    let sphere = world.sphere_of_influence(planet.id).unwrap_or(planet.radius);
    if planet.radius > 0.0 {
        (10.0 * planet.radius).min((0.8 * planet.radius * sphere).sqrt()).max(1.2 * planet.radius)
    } else {
        0.1 * sphere
    }
}

impl Assist {
    /// `None` if there is no planet to pass.
    pub fn new(world: &OrbitWorld, own: Option<BodyId>, burner: Option<BodyId>) -> Option<Self> {
        let planet = *targets(world, own).first()?;
        let distance = usual_distance(world, &planet);
        Some(Self {
            burner,
            own,
            planet: planet.id,
            side: Side::Gain,
            distance,
            asked: None,
            job: None,
            verdict: None,
            pass_time: None,
        })
    }

    pub fn choose_planet(&mut self, world: &OrbitWorld, planet: &Body) {
        (self.planet, self.distance) = (planet.id, usual_distance(world, planet));
    }

    pub fn can_aim_at(&self, world: &OrbitWorld, body: BodyId) -> bool {
        targets(world, self.own).iter().any(|target| target.id == body)
    }

    pub fn is_solving(&self) -> bool {
        self.job.is_some()
    }

    fn aim(&self, from: Departure) -> Aim {
        Aim { from, planet: self.planet, side: self.side, distance: self.distance }
    }

    fn solve(&mut self, from: Departure, world: &OrbitWorld) {
        let (aim, world) = (self.aim(from), world.clone());
        self.asked = Some((aim, world.time()));
        self.job = Some(Job::start(move |progress| world.aim(&aim, progress)));
    }
}

impl OrbitView {
    /// Solves a throw again whenever its wishes change, and takes in what has been solved.
    pub(super) fn tend_assist(&mut self, stage: &mut Stage) {
        let departure = self.throw.zip(self.aimed(stage)).map(|(throw, (site, _))| match throw.origin {
            Origin::Body(id) if site.clearance > 0.0 => Departure::Body { id, distance: site.clearance },
            _ => Departure::Point(site.base.position),
        });
        self.assist.take_if(|assist| assist.burner.is_some() && assist.burner != *stage.selected);
        let Some(assist) = &mut self.assist else { return };
        // The clearance of a body with no size depends on the zoom, which is no reason to solve again.
        let keep_departure = |new: Departure| match (assist.asked, new) {
            (Some((Aim { from: old @ Departure::Body { .. }, .. }, _)), Departure::Body { .. }) => old,
            _ => new,
        };
        if let Some(from) = departure.map(keep_departure)
            && assist.asked != Some((assist.aim(from), stage.world.time()))
        {
            assist.solve(from, stage.world);
        }
        match Job::finished(&mut assist.job, stage.ctx) {
            Some(Ok(solution)) => self.adopt(solution, stage),
            Some(Err(why)) => (assist.verdict, assist.pass_time) = (Some(Err(why.to_string())), None),
            None => {}
        }
    }

    fn adopt(&mut self, solution: Solution, stage: &mut Stage) {
        let (Solution { subject, delta_v, pass, prediction }, units) = (solution, Units::of(stage.world));
        match (&subject, self.aimed(stage), &mut self.throw) {
            (Subject::New(probe), Some((site, _)), Some(throw)) => {
                let relative = probe.state - site.base;
                (throw.velocity, throw.offset) = (relative.velocity, Some(relative.position));
            }
            _ => subject
                .command()
                .into_iter()
                .for_each(|command| stage.send(command, Undo::Step("Aimed burn"))),
        }
        let now = self.vantage.now(stage);
        for vertex in
            trace::path(&now, &stage.lens(), &prediction.path, &prediction.paths, now.time..pass.time)
        {
            self.vantage.take_in(vertex.position, stage);
        }
        if let Some(assist) = &mut self.assist {
            let (distance, wait) =
                (units.near().text(pass.distance()), units.duration(pass.time - stage.world.time()));
            assist.verdict =
                Some(Ok(format!("Passes at {distance} in {wait}, for {}", units.speed().text(delta_v))));
            assist.pass_time = Some(pass.time);
        }
    }

    pub(super) fn assist_controls(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let (world, near) = (stage.world, Units::of(stage.world).near());
        let Some(assist) = &mut self.assist else { return };
        let tip = "The planet to swing past. You can also click it in the picture.";
        widgets::field(ui, "Swing past", tip, |ui| {
            let chosen = world.body(assist.planet).map_or("", |planet| planet.name);
            let list = ComboBox::from_id_salt("target")
                .selected_text(chosen)
                .width(110.0)
                .truncate()
                .show_ui(ui, |ui| {
                    for planet in targets(world, assist.own) {
                        if ui.selectable_label(planet.id == assist.planet, planet.name).clicked() {
                            assist.choose_planet(world, &planet);
                        }
                    }
                });
            widgets::named(list.response, "Planet to pass", tip);
        });
        ui.horizontal(|ui| {
            ui.selectable_value(&mut assist.side, Side::Gain, "Gain speed")
                .on_hover_text("Pass behind the planet");
            ui.selectable_value(&mut assist.side, Side::Lose, "Lose speed")
                .on_hover_text("Pass ahead of the planet");
        });
        let mut distance = assist.distance / near.size;
        if widgets::number_field(
            ui,
            "Distance",
            &mut distance,
            1e-20..=1e20,
            near.name,
            "From the planet's centre, at the closest",
        ) {
            assist.distance = distance * near.size;
        }
        if let Some(body) = assist.burner.and_then(|id| world.body(id)) {
            let at = self
                .burns
                .chosen
                .and_then(|index| body.burns.get(index))
                .map_or(world.time(), |burn| burn.at);
            let tip = "Solve the chosen burn, or else one made now. It takes the place of any later burns.";
            if widgets::button(ui, icon::MAGIC_WAND, "Solve the burn", tip).clicked() {
                stage.set_paused(true);
                assist.solve(Departure::Burn { id: body.id, at }, world);
            }
        }
        match (&assist.job, &assist.verdict) {
            (Some(job), _) => widgets::progress_row(ui, "Solving", job.progress()),
            (None, Some(Ok(found))) => {
                drop(ui.add(Label::new(RichText::new(found).color(theme::GREEN)).wrap()))
            }
            (None, Some(Err(why))) => {
                drop(ui.add(Label::new(RichText::new(why).color(theme::ORANGE)).wrap()))
            }
            (None, None) => {}
        }
    }
}

/// Whether a body is one that aim assist steers by a burn, and not one that it throws from.
pub fn is_steered(body: &Body) -> bool {
    body.mass == 0.0 && !body.fixed && matches!(body.look.kind, Kind::Probe | Kind::Asteroid)
}
