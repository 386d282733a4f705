//! Shares a block of lines among the cores, for the commands whose guesses cost more than their I/O.

use std::sync::Mutex;
use std::{iter, thread};

use memchr::{memchr, memchr_iter};

/// Less than this is done before a thread has started.
const LEAST_SHARE: usize = 32 << 10;

/// Converts lines one by one, each without regard to the others.
pub trait Worker: Clone + Send {
    /// Appends what `value` becomes, or gives `None` if that needs a message.
    fn convert(&mut self, value: &[u8], out: &mut String) -> Option<()>;
}

pub struct Crew<W> {
    /// The worker that the members are cloned from, once they are needed.
    fresh: W,
    members: Vec<Member<W>>,
    cores: usize,
    output: Vec<u8>,
}

struct Member<W> {
    worker: W,
    output: String,
    is_done: bool,
}

impl<W: Worker> Crew<W> {
    pub fn new(fresh: W) -> Self {
        Self {
            fresh,
            members: Vec::new(),
            cores: thread::available_parallelism().map_or(1, usize::from),
            output: Vec::new(),
        }
    }

    /// A worker for a single line.
    pub fn one(&mut self) -> &mut W {
        &mut self.hire(1)[0].worker
    }

    pub fn workers(&self) -> impl Iterator<Item = &W> {
        self.members.iter().map(|member| &member.worker)
    }

    /// What whole `lines` become, unless one needs a message.
    pub fn convert(&mut self, lines: &[u8]) -> Option<&[u8]> {
        let count = (lines.len() / LEAST_SHARE).clamp(1, self.cores);
        let jobs = Mutex::new(self.hire(count).iter_mut().zip(shares(lines, count)));
        let next = || jobs.lock().ok()?.next();
        let work = || iter::from_fn(next).for_each(|(member, lines)| member.convert(lines));
        thread::scope(|scope| {
            for _ in 1..count {
                // If a thread cannot start, its share falls to another.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        self.output.clear();
        for member in &self.members[..count] {
            self.output
                .extend_from_slice(member.is_done.then_some(member.output.as_bytes())?);
        }
        Some(&self.output)
    }

    fn hire(&mut self, count: usize) -> &mut [Member<W>] {
        self.members
            .resize_with(count.max(self.members.len()), || Member {
                worker: self.fresh.clone(),
                output: String::new(),
                is_done: false,
            });
        &mut self.members[..count]
    }
}

impl<W: Worker> Member<W> {
    fn convert(&mut self, lines: &[u8]) {
        self.output.clear();
        let mut start = 0;
        self.is_done = memchr_iter(b'\n', lines).all(|end| {
            let (value, line_end) = super::split_end(&lines[start..end]);
            let converted = self.worker.convert(value, &mut self.output);
            self.output.push_str(line_end);
            start = end + 1;
            converted.is_some()
        });
    }
}

/// `lines` in `count` pieces of about one size, some of which may be empty.
fn shares(mut lines: &[u8], count: usize) -> impl Iterator<Item = &[u8]> {
    (1..=count).rev().map(move |left| {
        let even = lines.len() / left;
        let end = memchr(b'\n', &lines[even..]).map_or(lines.len(), |end| even + end + 1);
        lines.split_off(..end).unwrap_or_default()
    })
}
