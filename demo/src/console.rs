//! Results go to standard output; progress and remarks go to standard error.

use std::io::{self, BufReader, ErrorKind, Read, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a result, and tells whether anybody is still reading.
///
/// `println!` panics once a reader such as `head` has closed the pipe, which is no fault.
pub fn print_line(line: &str) -> Result<bool> {
    match writeln!(io::stdout(), "{line}") {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(error).context("cannot write to standard output"),
    }
}

/// Prints a line on standard error.
pub fn print_aside(line: &str) {
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{line}");
}

/// A progress bar that shows only on a terminal, and leaves nothing behind.
pub fn progress_bar(label: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("the template is well formed");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// The `should_stop` of a search that runs to its end. It takes the nodes so far, and shows them on a
/// terminal once they are many.
pub fn spinner() -> impl FnMut(u64) -> bool {
    let mut spinner = None;
    move |nodes| {
        if nodes > 3_000_000 {
            let style = || {
                ProgressStyle::with_template("{spinner} thinking: {human_pos} positions, {elapsed}")
            };
            let new =
                || progress_bar("", 0).with_style(style().expect("the template is well formed"));
            spinner.get_or_insert_with(new).set_position(nodes);
        }
        false
    }
}

/// Lines as they come, whatever their endings, with no byte-order mark. Bytes that are no UTF-8 become
/// `�`, and a line is cut after 1,024 bytes.
pub fn lines(input: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let (mut bytes, mut previous) = (BufReader::new(input).bytes(), 0);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        loop {
            let byte = match bytes.next() {
                Some(Ok(byte)) => byte,
                Some(Err(error)) => return Some(Err(error)),
                None if line.is_empty() => return None,
                None => break,
            };
            match (std::mem::replace(&mut previous, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => break,
                _ => line.extend((line.len() < 1024).then_some(byte)),
            }
        }
        Some(Ok(String::from_utf8_lossy(&line).replace('\u{feff}', "")))
    })
}
