//! Ctrl-C and its kin.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// When the command is told to stop, runs `clean_up` and exits.
pub fn catch(clean_up: impl FnOnce() + Send + 'static) {
    let is_told = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        // Without the handler, the signal still ends the command.
        let _ = signal_hook::flag::register(signal, Arc::clone(&is_told));
    }
    thread::spawn(move || {
        while !is_told.load(Relaxed) {
            thread::sleep(Duration::from_millis(20));
        }
        clean_up();
        exit();
    });
}

pub fn exit() -> ! {
    std::process::exit(130)
}

/// A handler would undo `nohup`. Only Linux tells safe code that a signal is ignored.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    ignored
        .is_none_or(|mask| mask & 1 == 0)
        .then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
