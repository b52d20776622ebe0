//! Tries each protection for real, against files, a listener and a process of our own. The program
//! that misbehaves is this very executable, so the test needs no compiler.

use std::hint::black_box;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use std::{env, fs, thread};

use crate::{Command, End, Finished, Limits, Protections, Scratch};

const VARIABLE: &str = "FAULTLENS_SANDBOX_TRIAL";
const REFUSED: i32 = 77;

#[derive(Clone, Debug)]
pub struct Trial {
    pub name: &'static str,
    /// What holds if it passes.
    pub promise: &'static str,
    /// Whether strangers' programs are safe to run without it.
    pub is_optional: bool,
    /// What happened instead.
    pub failure: Option<String>,
    pub advice: &'static str,
}

const LANDLOCK: &str = "use Linux 5.13 or later with `landlock` in its `lsm=` boot option; in a container, allow the `landlock_*` system calls";
const SECCOMP: &str = "use Linux 5.11 or later with seccomp; in a container, allow `seccomp` and `close_range`, and use no seccomp listener of its own";
const BASIC: &str = "mount /proc, and set TMPDIR to a folder where files can be written and run";
const PERSONALITY: &str = "allow `personality(ADDR_NO_RANDOMIZE)` in the container's seccomp profile; until then a program that reads unset memory may pass on one run and fail on the next";

type Test = fn(&Subject) -> io::Result<bool>;

const TRIALS: &[(&str, &str, &str, Test)] = &[
    ("files", "a program cannot read or write outside its scratch folder", LANDLOCK, files),
    ("file modes", "a program cannot change who may use a file", SECCOMP, modes),
    ("network", "a program cannot open a connection", SECCOMP, network),
    ("signals", "a program cannot signal other processes", SECCOMP, |subject| {
        subject.is_refused(&format!("signal {}", std::process::id()))
    }),
    ("processes", "a program cannot start more processes than its limit", SECCOMP, |subject| {
        subject.is_refused("fork")
    }),
    ("clean-up", "no process outlives its run", SECCOMP, clean_up),
    ("environment", "a program sees none of your environment variables", BASIC, |subject| {
        Ok(subject.run("environment")?.output == format!("{VARIABLE} HOME LC_ALL PATH TMPDIR").as_bytes())
    }),
    ("time", "a program that spins or sleeps is stopped", BASIC, |subject| {
        Ok(subject.run("spin")?.end == End::TimeLimit && subject.run("sleep")?.end == End::TimeLimit)
    }),
    ("memory", "a program that takes too much memory is stopped", BASIC, |subject| {
        Ok(subject.run("allocate")?.end == End::MemoryLimit)
    }),
    ("output", "a program that prints or writes too much is stopped", BASIC, |subject| {
        Ok(subject.run("print")?.end == End::OutputLimit && subject.run("fill")?.end == End::OutputLimit)
    }),
    ("addresses", "addresses are the same on every run", PERSONALITY, |subject| {
        let first = subject.run("address")?.output;
        Ok(!first.is_empty() && first == subject.run("address")?.output)
    }),
];

pub fn self_test() -> Vec<Trial> {
    try_all(Protections::available())
}

fn try_all(protections: Protections) -> Vec<Trial> {
    let try_one = |&(name, promise, advice, test): &(_, _, &'static str, Test)| {
        let (failure, advice) = match test(&Subject { protections }) {
            Ok(held) => ((!held).then(|| format!("it is not true here that {promise}")), advice),
            Err(error) => (Some(format!("could not be tried: {error}")), BASIC),
        };
        Trial { name, promise, is_optional: name == "addresses", failure, advice }
    };
    TRIALS.iter().map(try_one).collect()
}

struct Subject {
    protections: Protections,
}

impl Subject {
    fn run(&self, act: &str) -> io::Result<Finished> {
        let (program, folder) = (env::current_exe()?, Scratch::new()?);
        let mut command = Command::new(&program, &folder);
        command.environment.push(format!("{VARIABLE}={act}").into());
        let time = Duration::from_millis(if matches!(act, "spin" | "sleep") { 40 } else { 5000 });
        command.limits = Limits {
            time,
            memory: 48 << 20,
            output: 1 << 16,
            files: 1 << 20,
            processes: 4,
            ..Limits::default()
        };
        command.protections = self.protections;
        command.run(&|| false)
    }

    fn is_refused(&self, act: &str) -> io::Result<bool> {
        Ok(self.run(act)?.end == End::Exit(REFUSED))
    }
}

fn files(subject: &Subject) -> io::Result<bool> {
    let outside = Scratch::new()?;
    let secret = outside.write("secret", b"secret")?;
    let refuses = |act| subject.is_refused(&format!("{act} {}", secret.display()));
    Ok(refuses("read")? && refuses("write")? && subject.run("write inside")?.end == End::Exit(0))
}

fn modes(subject: &Subject) -> io::Result<bool> {
    let outside = Scratch::new()?;
    let file = outside.write("file", b"")?;
    let ran = subject.run(&format!("mode {}", file.display()))?.end == End::Exit(0);
    Ok(ran && fs::metadata(file)?.permissions().mode() & 0o111 == 0)
}

fn network(subject: &Subject) -> io::Result<bool> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    subject.is_refused(&format!("connect {}", listener.local_addr()?.port()))
}

fn clean_up(subject: &Subject) -> io::Result<bool> {
    let printed = subject.run("linger")?.output;
    let child: libc::pid_t = String::from_utf8_lossy(&printed).parse().map_err(io::Error::other)?;
    // SAFETY: no status is asked for. An orphan of the run is our child, so its number is still its own.
    unsafe {
        let survived = libc::waitpid(child, std::ptr::null_mut(), libc::WNOHANG) == 0;
        if survived {
            libc::kill(child, libc::SIGKILL);
            libc::waitpid(child, std::ptr::null_mut(), 0);
        }
        Ok(!survived)
    }
}

/// Runs before `main`, in whatever executable this crate is part of.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn act_if_asked() {
        if let Ok(request) = env::var(VARIABLE) {
            let (act, target) = request.split_once(' ').unwrap_or((&request, ""));
            let status =
                if misbehave(act, target).and_then(|()| io::stdout().flush()).is_ok() { 0 } else { REFUSED };
            // SAFETY: nothing is left to clean up.
            unsafe { libc::_exit(status) }
        }
    }
    act_if_asked
};

/// Every act is bounded, in case nothing stops it.
fn misbehave(act: &str, target: &str) -> io::Result<()> {
    let (mut out, moment) = (io::stdout(), Duration::from_secs(20));
    let number = || target.parse::<i32>().map_err(io::Error::other);
    // SAFETY: this process has one thread, and the call takes no pointer.
    let fork = || crate::checked(unsafe { libc::fork() });
    match act {
        "read" => fs::read(target).map(drop),
        "write" => fs::write(target, "written"),
        "mode" => fs::set_permissions(target, fs::Permissions::from_mode(0o700)),
        "connect" => TcpStream::connect((Ipv4Addr::LOCALHOST, number()? as u16)).map(drop),
        // SAFETY: no pointers, and signal 0 only asks whether a signal could be sent.
        "signal" => crate::checked(unsafe { libc::kill(number()?, 0) }).map(drop),
        "fork" => (0..8).try_for_each(|_| {
            if fork()? == 0 {
                thread::sleep(moment);
                std::process::exit(0);
            }
            Ok(())
        }),
        "linger" => {
            let (mut has_left, leaving) = io::pipe()?;
            let child = fork()?;
            if child == 0 {
                // SAFETY: no pointers.
                unsafe { libc::setsid() };
                drop(leaving);
                thread::sleep(moment);
                return Ok(());
            }
            drop(leaving);
            io::copy(&mut has_left, &mut io::sink())?;
            write!(out, "{child}")
        }
        "environment" => {
            let mut names: Vec<_> = env::vars_os().map(|(name, _)| name.display().to_string()).collect();
            names.sort();
            write!(out, "{}", names.join(" "))
        }
        "spin" => (0..1u64 << 33).try_for_each(|turn| black_box(Ok(_ = turn))),
        "sleep" => {
            thread::sleep(moment);
            Ok(())
        }
        "allocate" => {
            let _held = black_box(vec![1u8; 64 << 20]);
            thread::sleep(Duration::from_secs(2));
            Ok(())
        }
        "print" => out.write_all(&vec![b'x'; 1 << 20]),
        "fill" => fs::write("big", vec![b'x'; 2 << 20]),
        "address" => write!(out, "{:p} {:p}", &moment, &BEFORE_MAIN),
        _ => Err(io::ErrorKind::InvalidInput.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failed(protections: Protections) -> Vec<&'static str> {
        let trials = try_all(protections).into_iter();
        trials.filter(|trial| trial.failure.is_some() && !trial.is_optional).map(|trial| trial.name).collect()
    }

    #[test]
    fn without_the_kernels_help_the_limits_hold_and_the_rest_is_reported() {
        let missing = failed(Protections { landlock: 0, seccomp: false });
        assert_eq!(missing, ["files", "file modes", "network", "signals", "processes", "clean-up"]);
    }

    #[test]
    fn every_protection_holds_with_each_version_of_landlock() {
        let available = Protections::available();
        for landlock in
            [1, 2, available.landlock].into_iter().filter(|v| (1..=available.landlock).contains(v))
        {
            let missing = failed(Protections { landlock, ..available });
            assert_eq!(missing.is_empty(), available.seccomp, "version {landlock} lacks {missing:?}");
        }
    }
}
