//! Runs a target so that one finding does not hide the next.

use std::path::Path;
use std::sync::{LazyLock, Mutex, mpsc};
use std::{env, fs, panic, thread};

use faultlens_lang::SIMULATOR_STACK;

static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Keeps the shortest input for each line that panics, in the folder `$FINDINGS`. Without it, a panic ends the run.
pub fn keep_findings() {
    let Some(folder) = env::var_os("FINDINGS") else { return };
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(|at| format!("{}-{}", at.file(), at.line())).unwrap_or_default();
        let path = Path::new(&folder).join(place.rsplit("crates/").next().unwrap().replace('/', "-"));
        let input = INPUT.lock().unwrap();
        if fs::metadata(&path).ok().is_none_or(|known| known.len() > input.len() as u64) {
            fs::write(path, &*input).unwrap();
        }
    }));
}

/// Calls `target` on a thread with the stack that the product gives it.
pub fn run(input: &[u8], target: fn(&[u8])) {
    type Job = (fn(&[u8]), mpsc::Sender<()>);
    static WORKER: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        let work = move || {
            for (target, _done) in jobs {
                let input = INPUT.lock().unwrap().clone();
                _ = panic::catch_unwind(|| target(&input));
            }
        };
        thread::Builder::new().stack_size(SIMULATOR_STACK).spawn(work).unwrap();
        sender
    });
    *INPUT.lock().unwrap() = input.to_vec();
    let (done, wait) = mpsc::channel();
    WORKER.send((target, done)).unwrap();
    _ = wait.recv();
}
