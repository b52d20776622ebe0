//! Progress as plain lines on standard error, for long runs whose output is kept.

use faultlens_engine::{Event, Progress};

pub struct Log;

impl Progress for Log {
    fn event(&self, event: Event) {
        if let Event::Stage { name, .. } = event {
            eprintln!("{name}");
        }
    }
}
