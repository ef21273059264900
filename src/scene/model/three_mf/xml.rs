//! The elements of an XML part, one after another.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::damaged;
use crate::progress::Progress;
use crate::scene::model::Fault;

/// How deep elements may lie within elements.
const MAX_DEPTH: usize = 64;

pub struct Element<'a>(BytesStart<'a>);

/// Calls `visit` at the start of each element.
pub fn elements(
    xml: &[u8],
    progress: &Progress,
    mut visit: impl FnMut(&Element) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut reader = Reader::from_reader(xml);
    let mut depth = 0;
    loop {
        progress.check()?;
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(damaged(format!("its XML is nested past the limit of {MAX_DEPTH} levels")));
            }
            Event::Start(start) => {
                depth += 1;
                visit(&Element(start))?;
            }
            Event::Empty(start) => visit(&Element(start))?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(damaged("its XML is cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

impl Element<'_> {
    /// Without its namespace.
    pub fn name(&self) -> &[u8] {
        self.0.local_name().into_inner()
    }

    /// The values of some attributes, whatever their namespace.
    pub fn attributes<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Cow<'_, str>>; N], Fault> {
        let mut values = [const { None }; N];
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let key = attribute.key.local_name().into_inner();
            if let Some(place) = names.iter().position(|name| name.as_bytes() == key) {
                values[place] = Some(attribute.unescape_value().map_err(damaged)?);
            }
        }
        Ok(values)
    }

    /// Attributes that must be there and be numbers.
    pub fn numbers<T: FromStr + Copy + Default, const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[T; N], Fault> {
        let mut numbers = [T::default(); N];
        for ((number, value), name) in numbers.iter_mut().zip(self.attributes(names)?).zip(names) {
            *number = value.and_then(|value| value.trim().parse().ok()).ok_or_else(|| {
                damaged(format!("a {} has no number for {name}", String::from_utf8_lossy(self.name())))
            })?;
        }
        Ok(numbers)
    }
}
