//! Columns of numbers, as a spreadsheet saves them.

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use super::InputFile;

/// The header is looked for in this many rows.
const MAX_TITLE_ROWS: usize = 32;

/// The named columns of one row.
pub struct Row<const N: usize> {
    pub line: u64,
    pub values: [f32; N],
}

/// Reads the columns that have these names in the header, in any order and letter case. Other columns,
/// empty rows, and rows above the header are passed over.
pub fn read<const N: usize>(
    file: &InputFile,
    names: [&str; N],
    max_rows: usize,
) -> Result<Vec<Row<N>>> {
    // The reader counts only `\n` as a line, and not one that it has yet to pass.
    let text = file.text()?.replace("\r\n", "\n").replace('\r', "\n");
    for separator in *b",;\t|" {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
        let mut records = builder.from_reader(text.as_bytes()).into_records().flatten();
        let is_header =
            |record: &StringRecord| names.iter().all(|name| columns(record, name).count() > 0);
        if let Some(header) = records.by_ref().take(MAX_TITLE_ROWS).find(is_header) {
            return rows(&text, &header, records, names, max_rows, separator)
                .with_context(|| file.name());
        }
    }
    let (file, names) = (file.name(), names.join(","));
    bail!("{file}: line 1: the first {MAX_TITLE_ROWS} rows have no header with the columns {names}")
}

fn rows<const N: usize>(
    text: &str,
    header: &StringRecord,
    records: impl Iterator<Item = StringRecord>,
    names: [&str; N],
    max_rows: usize,
    separator: u8,
) -> Result<Vec<Row<N>>> {
    if let Some(name) = names.iter().find(|name| columns(header, name).count() > 1) {
        bail!("line {}: there are two columns `{name}`", line_of(header, text));
    }
    let places = names.map(|name| columns(header, name).next().unwrap_or_default());
    let mut rows = Vec::new();
    for record in records.filter(|record| record.iter().any(|field| !field.is_empty())) {
        let mut row = Row { line: line_of(&record, text), values: [0.0; N] };
        ensure!(rows.len() < max_rows, "line {}: there are more than {max_rows} rows", row.line);
        let has_surplus = record.iter().skip(header.len()).any(|field| !field.is_empty());
        ensure!(!has_surplus, "line {}: it has more fields than the header", row.line);
        for ((value, name), place) in row.values.iter_mut().zip(names).zip(places) {
            let field = record.get(place).unwrap_or_default();
            // Where a comma separates no fields, it is the decimal sign.
            let number =
                if separator == b',' { field.parse() } else { field.replace(',', ".").parse() };
            *value = number.ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
                anyhow!("line {}: `{name}` is `{field:.40}`, but must be a finite number", row.line)
            })?;
        }
        rows.push(row);
    }
    Ok(rows)
}

fn columns(header: &StringRecord, name: &str) -> impl Iterator<Item = usize> {
    let is_named = move |field: &str| field.replace([' ', '-'], "_").eq_ignore_ascii_case(name);
    header.iter().enumerate().filter(move |(_, field)| is_named(field)).map(|(place, _)| place)
}

/// A record's position is that of the blank lines before it.
fn line_of(record: &StringRecord, text: &str) -> u64 {
    record.position().map_or(0, |position| {
        let blank_lines =
            text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
        position.line() + blank_lines.count() as u64
    })
}
