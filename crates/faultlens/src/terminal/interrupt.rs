//! Ctrl-C and its kin. They end the process at once, unless work that must clean up is under way.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static HOLDS: Mutex<usize> = Mutex::new(0);

pub fn install() -> io::Result<()> {
    // A handler would undo `nohup`, under which standard error is never a terminal.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
        flag::register_conditional_default(signal, IDLE.clone())?;
    }
    Ok(())
}

pub fn is_received() -> bool {
    RECEIVED.load(SeqCst) != 0
}

/// Dies of the signal that was held off, so that a calling shell script stops too.
pub fn exit_if_received() {
    if is_received() {
        let _ = low_level::emulate_default_handler(RECEIVED.load(SeqCst) as i32);
    }
}

/// Holds signals off while it lives. Its owner must poll [`is_received`], and outlive its scratch files.
pub struct Hold(());

impl Hold {
    pub fn new() -> Self {
        let mut holds = HOLDS.lock().unwrap_or_else(PoisonError::into_inner);
        *holds += 1;
        IDLE.store(false, SeqCst);
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = HOLDS.lock().unwrap_or_else(PoisonError::into_inner);
        *holds -= 1;
        if *holds == 0 {
            IDLE.store(true, SeqCst);
            exit_if_received();
        }
    }
}
