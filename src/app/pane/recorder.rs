//! Keeps the recent history of a few bodies, for plots and their export.

use std::collections::VecDeque;

use super::{Quantity, View};
use crate::sim::BodyId;
use crate::text::for_spreadsheet;

/// Bodies that were lately selected or thrown are recorded, up to this many.
const MOST_BODIES: usize = 8;
/// Five minutes of play at normal speed.
const MOST_SAMPLES: usize = 18_000;

#[derive(Default)]
pub struct Recorder {
    /// The one that was watched last comes last.
    tracks: Vec<Track>,
}

pub struct Track {
    pub body: BodyId,
    pub name: String,
    /// Plotted even while another body is selected.
    pub is_pinned: bool,
    /// One value for each quantity, of which the first is time.
    pub samples: VecDeque<Vec<f64>>,
}

impl Recorder {
    pub fn clear(&mut self) {
        self.tracks.clear();
    }

    pub fn watch(&mut self, body: BodyId) {
        let known = self.tracks.iter().position(|track| track.body == body);
        let track = known.map_or_else(
            || Track { body, name: String::new(), is_pinned: false, samples: VecDeque::new() },
            |index| self.tracks.remove(index),
        );
        if self.tracks.len() == MOST_BODIES {
            self.tracks.remove(self.tracks.iter().position(|track| !track.is_pinned).unwrap_or(0));
        }
        self.tracks.push(track);
    }

    pub fn record<V: View>(&mut self, world: &V::World) {
        for track in &mut self.tracks {
            let (Some(name), Some(sample)) = (V::name_of(world, track.body), V::measure(world, track.body))
            else {
                continue;
            };
            name.clone_into(&mut track.name);
            // After a rewind or an undo, what was recorded of the later time no longer holds.
            track.samples.truncate(track.samples.partition_point(|old| old.first() < sample.first()));
            if track.samples.len() == MOST_SAMPLES {
                track.samples.pop_front();
            }
            track.samples.push_back(sample);
        }
    }

    pub fn tracks_mut(&mut self) -> impl Iterator<Item = &mut Track> {
        self.tracks.iter_mut()
    }

    /// The selected body's track and the pinned ones, in an order that selection doesn't change.
    pub fn shown(&self, selected: Option<BodyId>) -> Vec<&Track> {
        let mut shown: Vec<_> =
            self.tracks.iter().filter(|track| track.is_pinned || Some(track.body) == selected).collect();
        shown.sort_by_key(|track| track.body);
        shown
    }
}

/// One row for each sample of each track, under a header that gives the units.
pub fn to_csv(quantities: &[Quantity], tracks: &[&Track]) -> Result<Vec<u8>, csv::Error> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let heading = |quantity: &Quantity| match quantity.unit {
        "" => quantity.name.to_lowercase(),
        unit => format!("{} ({unit})", quantity.name.to_lowercase()),
    };
    table.write_record(std::iter::once("name".into()).chain(quantities.iter().map(heading)))?;
    for track in tracks {
        for sample in &track.samples {
            table.serialize((for_spreadsheet(&track.name), sample))?;
        }
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
