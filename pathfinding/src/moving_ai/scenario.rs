//! The `.scen` format.

use alloc::string::String;
use alloc::vec::Vec;

use glam::{IVec2, ivec2};

use super::unexpected;
use crate::grid::{index_of, numbered_lines, size_from_text};
use crate::{ParseError, ParseErrorKind};

const FIELDS: &str = "nine fields (bucket, map, width, height, start x, y, goal x, y, length)";

/// One row of a scenario.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ScenarioQuery {
    /// The row's line in the file, from 1.
    pub line: usize,
    /// The group of queries of about this length.
    pub bucket: u32,
    /// The map's name. In published files it is unreliable.
    pub map_name: String,
    /// The map's width and height.
    pub map_size: IVec2,
    /// Where the route begins.
    pub start: IVec2,
    /// Where it ends.
    pub goal: IVec2,
    /// The length of the best route, rounded.
    pub length: f64,
}

impl ScenarioQuery {
    /// Whether `cost` is within 0.0051 of the length. Some published files keep only two decimals.
    pub fn agrees_with(&self, cost: f64) -> bool {
        (cost - self.length).abs() <= 0.0051
    }
}

/// Reads a scenario: the line `version 1`, which may be left out, and then a query on each line.
///
/// A query's fields are its bucket, the map's name, width and height, the start's x and y, the
/// goal's x and y, and the length. Tabs, semicolons, commas or spaces separate them, and a
/// spreadsheet's quotes and decimal commas are understood.
///
/// # Errors
/// For another version, a missing field, a field that is no number, or a point off its map.
pub fn parse_scenario(text: &str) -> Result<Vec<ScenarioQuery>, ParseError> {
    let is_empty = |row: &str| row.chars().all(is_padding);
    let rows = || numbered_lines(text).filter(|(_, row)| !is_empty(row));

    // Whatever stands above the version line is a title, unless a query comes first.
    let header = rows()
        .take_while(|&(line, row)| read_query(line, row).is_err())
        .find_map(|(line, row)| Some((line, version_in(row)?)));
    let header_line = match header {
        Some((line, "1" | "1.0")) => line,
        Some((line, version)) => return Err(unexpected("version 1", version).at(line)),
        None if rows().next().is_none() => {
            return Err(ParseErrorKind::MissingHeader { key: "version" }.at(1));
        }
        None => 0,
    };
    rows()
        .filter(|&(line, _)| line > header_line)
        .map(|(line, row)| read_query(line, row).map_err(|kind| kind.at(line)))
        .collect()
}

/// What may stand around a field or a row without being part of it.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"')
}

fn version_in(row: &str) -> Option<&str> {
    let (key, version) = row.trim_matches(is_padding).split_once(is_padding)?;
    key.eq_ignore_ascii_case("version").then(|| version.trim_matches(is_padding))
}

fn read_query(line: usize, row: &str) -> Result<ScenarioQuery, ParseErrorKind> {
    // The bucket is a bare number, so what follows it is the separator.
    let row = row.trim_matches(is_padding);
    let after_bucket =
        row.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '"');
    let separator = after_bucket
        .trim_start_matches(' ')
        .chars()
        .next()
        .filter(|c| matches!(c, '\t' | ',' | ';'));
    let split = |is_separator: &dyn Fn(char) -> bool| -> Vec<&str> {
        let fields = row.split(is_separator).map(|field| field.trim_matches(is_padding));
        fields.filter(|field| !field.is_empty()).collect()
    };
    let mut fields = split(&|letter| Some(letter) == separator);
    if fields.len() < 9 && !matches!(separator, Some(',' | ';')) {
        fields = split(&char::is_whitespace); // Spaces, or a mixture of tabs and spaces.
    }
    // The map's name may hold the separator, so the fields after it are counted from the end.
    let [bucket, name @ .., width, height, start_x, start_y, goal_x, goal_y, length] = &fields[..]
    else {
        return Err(unexpected(FIELDS, row));
    };
    // A name that is missing, or ends in a bare number, means that the fields have slipped.
    if name.is_empty() || name.len() > 1 && name[name.len() - 1].parse::<f64>().is_ok() {
        return Err(unexpected(FIELDS, row));
    }

    let map_size = size_from_text(whole(width)?, whole(height)?)?;
    let point = |x, y| match ivec2(whole(x)?, whole(y)?) {
        point if index_of(map_size, point).is_some() => Ok(point),
        point => Err(ParseErrorKind::PointOffMap { point, size: map_size }),
    };
    Ok(ScenarioQuery {
        line,
        bucket: whole(bucket)?,
        map_name: name.join(" "),
        map_size,
        start: point(start_x, start_y)?,
        goal: point(goal_x, goal_y)?,
        length: (length.replace(',', ".").parse().ok())
            .filter(|length| (0.0..f64::INFINITY).contains(length))
            .ok_or_else(|| unexpected("a length of zero or more", length))?,
    })
}

fn whole<T: core::str::FromStr>(field: &str) -> Result<T, ParseErrorKind> {
    field.parse().map_err(|_| unexpected("a whole number", field))
}
