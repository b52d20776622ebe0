//! Standard output, standard error and signals. Nothing here panics on a closed pipe.

pub mod interrupt;
mod progress;
mod visible;

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
pub use progress::ProgressBar;
pub use visible::{visible, visible_lines};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::BrightRed.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

static OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

pub fn is_output_closed() -> bool {
    OUTPUT_CLOSED.load(Ordering::Relaxed)
}

/// Prints exactly these bytes.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write(io::stdout().lock(), bytes)
}

/// Prints text whose colours are dropped unless a terminal wants them.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

fn write(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            OUTPUT_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result.context("could not write the result"),
    }
}

/// Prints a line, which may hold the user's text, on standard error.
pub fn say(text: &str) {
    say_styled(&visible_lines(text));
}

/// Prints a line of our own making on standard error.
pub fn say_styled(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn print_error(error: &anyhow::Error) {
    say_styled(&format!("{RED}error:{RED:#} {}", visible_lines(format!("{error:#}"))));
}
