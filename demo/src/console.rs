//! Results go to standard output; progress and remarks go to standard error.

use std::io::{self, ErrorKind, Write};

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
