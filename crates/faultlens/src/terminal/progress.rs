//! Progress on standard error: only on a terminal, and only once the work has proved long.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use faultlens_engine::{Event, Progress};
use indicatif::{ProgressDrawTarget, ProgressStyle};

use super::{interrupt, visible};

const QUIET_TIME: Duration = Duration::from_millis(600);
const TICK: Duration = Duration::from_millis(100);

/// Follows the engine's work and cancels it on Ctrl-C. Drop it before printing the result.
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    /// The thread that draws, and the sender whose end stops it.
    painter: Option<(Sender<()>, JoinHandle<()>)>,
    cancelled: Arc<AtomicBool>,
    shows_time_left: bool,
    _hold: interrupt::Hold,
}

impl ProgressBar {
    pub fn new() -> Self {
        Self::until(Arc::default())
    }

    /// Cancels the work also once `cancelled` is set.
    pub fn until(cancelled: Arc<AtomicBool>) -> Self {
        let bar = indicatif::ProgressBar::hidden();
        let painter = std::io::stderr().is_terminal().then(|| {
            let (stop, stopped) = mpsc::channel();
            let bar = bar.clone();
            let painter = thread::spawn(move || {
                let goes_on_for = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if goes_on_for(QUIET_TIME) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while goes_on_for(TICK) {
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            });
            (stop, painter)
        });
        Self { bar, painter, cancelled, shows_time_left: false, _hold: interrupt::Hold::new() }
    }

    /// For work whose units are alike.
    pub fn with_time_left(mut self) -> Self {
        self.shows_time_left = true;
        self
    }
}

impl Progress for ProgressBar {
    fn event(&self, event: Event) {
        match event {
            Event::Stage { name, total } => {
                let template = match total {
                    Some(_) if self.shows_time_left => "{spinner} {msg} {bar:24} {pos}/{len}, {eta} left",
                    Some(_) => "{spinner} {msg} {bar:24} {pos}/{len}",
                    None => "{spinner} {msg}",
                };
                self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
                self.bar.set_message(visible(name));
                self.bar.reset();
                self.bar.set_length(total.unwrap_or(0));
            }
            Event::Advanced(units) => self.bar.inc(units),
            Event::Tested { .. } => self.bar.inc(1),
        }
    }

    fn is_cancelled(&self) -> bool {
        interrupt::is_received() || self.cancelled.load(Ordering::Relaxed)
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            let _ = painter.join();
        }
    }
}
