//! Finds the likeliest division of a window into correct text and damage.
//!
//! This is Viterbi's algorithm with a beam. One path reads the characters as they are, as Latin
//! text. Each other path, a *lane*, reads their bytes in one charset. Going into a lane costs a
//! lot, so text is repaired only if it reads far better that way; a lane then runs on through
//! ASCII, so that the words of a line vouch for one another.

use std::ops::Range;

use super::units::{Units, byte_of, is_gap};
use crate::candidate::{COUNT, UTF_8};
use crate::model::{Cost, Model, State, bits};
use crate::reader::{Reader, next_utf8};
use crate::{Charset, Language};

/// Running on into another word, which may well be in another charset.
const NEW_WORD: Cost = bits(4);
/// Going back into the lane that was left last.
const REENTRY: Cost = bits(7);
const EXIT: Cost = bits(1);
/// Damage that touches a correct accented letter.
const TOUCHING: Cost = bits(6);
/// Damage that follows a Latin word and a space.
const IN_PROSE: Cost = bits(3);
/// The most that a character costs after itself, as in rules, padding and placeholders.
const REPEAT: Cost = bits(3);
/// Leaving as it is a character that a named charset claims.
const CLAIMED: Cost = bits(100);
/// The most that a suspect costs when UTF-8 gives it: it may be the next layer of damage.
const LAYER: Cost = bits(8);
/// How far a lane may fall behind the best lane, and behind the clean path.
const BEAM: Cost = bits(12);
const HEAD_START: Cost = bits(32);
/// A lane that runs on from an earlier word pays little, so its rivals get time to catch up.
const GRACE: Cost = bits(12);
const GRACE_UNITS: usize = 8;
/// A cost that no path reaches.
const FAR: Cost = Cost::MAX / 2;
/// Longer than the longest character.
const RING: usize = 8;

/// A charset that the damage may be in.
#[derive(Clone, Debug)]
pub struct Lane {
    pub reader: Reader,
    pub entry: Cost,
    /// Only peels off an outer layer of damage, so all that it gives is suspects.
    pub peels: bool,
}

/// Units that a lane reads best.
#[derive(Clone, Debug)]
pub struct Segment {
    pub units: Range<usize>,
    pub lane: usize,
    /// The segment before it on its path.
    previous: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Path {
    cost: Cost,
    state: State,
    /// Where the path went into its lane.
    start: u32,
    /// The last segment that it finished.
    previous: Option<u32>,
}

/// The best path in each lane that has reached one position.
#[derive(Clone, Copy, Debug, Default)]
struct Front {
    live: u16,
    least: Cost,
    paths: [Path; COUNT],
}

impl Front {
    fn clear(&mut self) {
        (self.live, self.least) = (0, FAR);
    }

    fn offer(&mut self, lane: usize, path: Path) {
        if self.live & 1 << lane == 0 || path.cost < self.paths[lane].cost {
            self.live |= 1 << lane;
            self.least = self.least.min(path.cost);
            self.paths[lane] = path;
        }
    }

    fn lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut live = self.live;
        std::iter::from_fn(move || {
            let lane = live.trailing_zeros() as usize;
            live &= live.checked_sub(1)?;
            Some(lane)
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The segments of every path.
    finished: Vec<Segment>,
    /// Those of the best one, in order.
    pub segments: Vec<Segment>,
    ring: [Front; RING],
}

impl Search {
    /// `claimed` marks the units that must be repaired; it is empty when none must.
    pub fn run(&mut self, units: &Units, lanes: &mut [Lane], claimed: &[bool]) {
        self.segments.clear();
        if claimed.is_empty() && is_all_plain_utf8(&units.bytes) {
            return self.segments.push(Segment {
                units: 0..units.bytes.len(),
                lane: UTF_8,
                previous: None,
            });
        }
        let latin = Model::of(Language::Western);
        self.finished.clear();
        self.ring.iter_mut().for_each(Front::clear);
        let mut walk = Walk {
            ring: &mut self.ring,
            finished: &mut self.finished,
            units,
            lanes,
            latin,
            clean: Path {
                state: latin.start(),
                ..Path::default()
            },
        };
        let mut before = ' ';
        for (at, &look) in units.looks.iter().enumerate() {
            let is_suspect = !look.is_ascii();
            if is_suspect {
                walk.leave_lanes(at, before);
            }
            let limit = if claimed.is_empty() {
                walk.limit(at)
            } else {
                FAR
            };
            if is_suspect {
                walk.enter_lanes(at, before, limit);
            }
            walk.advance_lanes(at, limit);

            let mut cost = latin.step(&mut walk.clean.state, look);
            if is_suspect && look == before && !look.is_control() {
                cost = cost.min(REPEAT);
            }
            walk.clean.cost += cost
                + if claimed.get(at) == Some(&true) {
                    CLAIMED
                } else {
                    0
                };
            before = look;
        }
        walk.leave_lanes(units.looks.len(), before);

        let mut next = walk.clean.previous;
        while let Some(segment) = next.map(|index| &self.finished[index as usize]) {
            self.segments.push(segment.clone());
            next = segment.previous;
        }
        self.segments.reverse();
    }
}

/// A search under way.
struct Walk<'a> {
    ring: &'a mut [Front; RING],
    finished: &'a mut Vec<Segment>,
    units: &'a Units,
    lanes: &'a mut [Lane],
    latin: &'static Model,
    /// The best path that reads the text as it stands here.
    clean: Path,
}

impl Walk<'_> {
    /// The most that a lane may cost at `at`. The best may be a step or two on, in a long character.
    #[inline]
    fn limit(&self, at: usize) -> Cost {
        let leader = (at..at + 3).map(|at| self.ring[at % RING].least).min();
        (leader.unwrap_or(FAR) + BEAM).min(self.clean.cost + HEAD_START)
    }

    /// Makes the clean path the best of itself and the paths that leave their lanes at `at`.
    #[inline]
    fn leave_lanes(&mut self, at: usize, before: char) {
        let front = &self.ring[at % RING];
        let mut left = None;
        for lane in front.lanes() {
            let Path {
                cost, mut state, ..
            } = front.paths[lane];
            if cost >= self.clean.cost {
                continue;
            }
            let (exit, state) = if state.after_ascii {
                (EXIT, self.latin.resume(before, state))
            } else {
                let end = self.lanes[lane].reader.model.step(&mut state, ' ');
                let (stand_in, touching) = edge(self.units.looks[at]);
                (
                    EXIT + end + touching,
                    self.latin.resume(stand_in, State::default()),
                )
            };
            if cost + exit < self.clean.cost {
                (self.clean.cost, self.clean.state) = (cost + exit, state);
                left = Some(lane);
            }
        }
        if let Some(lane) = left {
            self.clean.previous = Some(self.finished.len() as u32);
            self.finished.push(Segment {
                units: front.paths[lane].start as usize..at,
                lane,
                previous: front.paths[lane].previous,
            });
        }
    }

    #[inline]
    fn enter_lanes(&mut self, at: usize, mut before: char, limit: Cost) {
        let mut clean = self.clean;
        if !clean.state.after_ascii {
            let (stand_in, touching) = edge(before);
            clean.cost += self.latin.step(&mut clean.state, stand_in) + touching;
            clean.state = self.latin.start();
            before = ' ';
        } else if matches!(self.units.looks[..at], [.., 'a'..='z', ' ']) {
            clean.cost += IN_PROSE;
        } else if matches!(self.units.bytes[..at], [.., 0x80..=0xFF, 0x40..0x80]) {
            // These two may be the first character of the damage, with an ASCII trail byte.
            clean.cost += TOUCHING;
        }
        let is_named = limit == FAR;
        let limit = limit
            + if self.clean.state.after_ascii {
                GRACE
            } else {
                0
            };
        if clean.cost + REENTRY > limit {
            return;
        }
        let last_lane = clean.previous.map(|i| self.finished[i as usize].lane);
        // Two long characters of UTF-8 in a row are no accident.
        let is_plain = !is_named && starts_plain_utf8(&self.units.bytes[at..]);
        let count = if is_plain {
            UTF_8 + 1
        } else {
            self.lanes.len()
        };
        for (index, lane) in self.lanes[..count].iter().enumerate() {
            let most = if last_lane == Some(index) {
                REENTRY
            } else {
                FAR
            };
            let cost = clean.cost + lane.entry.min(most);
            // Up to its first control, windows-1252 reads just as the clean path does.
            let is_idle =
                lane.reader.charset == Charset::WINDOWS_1252 && !self.units.looks[at].is_control();
            if cost <= limit && !is_idle {
                let path = Path {
                    cost,
                    state: lane.reader.model.resume(before, clean.state),
                    start: at as u32,
                    previous: clean.previous,
                };
                self.ring[at % RING].offer(index, path);
            }
        }
    }

    #[inline]
    fn advance_lanes(&mut self, at: usize, limit: Cost) {
        let (bytes, look) = (&self.units.bytes[at..], self.units.looks[at]);
        let follows_gap = at > 0 && is_gap(self.units.bytes[at - 1]);
        let new_word = if follows_gap && !look.is_ascii() {
            NEW_WORD
        } else {
            0
        };
        for lane in self.ring[at % RING].lanes() {
            let mut path = self.ring[at % RING].paths[lane];
            let is_newcomer = path.previous.is_some() && at < path.start as usize + GRACE_UNITS;
            // A costly entry is paid once, and a long text may yet make up for it.
            let slack = self.lanes[lane].entry / 2 + if is_newcomer { GRACE } else { 0 };
            if path.cost <= limit + slack
                && let Some((cost, length)) = self.lanes[lane].read(&mut path.state, bytes, look)
            {
                path.cost += cost
                    + if path.start as usize == at {
                        0
                    } else {
                        new_word
                    };
                self.ring[(at + length) % RING].offer(lane, path);
            }
        }
        self.ring[at % RING].clear();
    }
}

impl Lane {
    /// Reads one character, and returns its cost and how many units it takes.
    #[inline]
    fn read(&mut self, state: &mut State, bytes: &[u8], look: char) -> Option<(Cost, usize)> {
        let model = self.reader.model;
        if look.is_ascii() {
            return Some((model.step(state, look), 1));
        }
        if !self.reader.is_utf8() {
            let symbol = self.reader.next(bytes)?;
            return Some((
                model.step_beyond_ascii(state, symbol.entry()),
                symbol.length(),
            ));
        }
        let (c, length) = next_utf8(bytes)?;
        let layer = if state.after_ascii && !self.peels {
            LAYER + bits(4)
        } else {
            LAYER
        };
        let cost = model.step(state, c);
        match byte_of(c) {
            Some(_) => Some((cost.min(layer), length)),
            None => (!self.peels).then_some((cost, length)),
        }
    }
}

/// How the clean path sees damage that touches the suspect `c`, and what that costs. A quotation
/// mark expects a word beside it, but a letter does not.
fn edge(c: char) -> (char, Cost) {
    match c {
        '«' | '»' | '“' | '”' | '\u{A0}' => ('s', 0),
        _ => (' ', TOUCHING),
    }
}

fn starts_plain_utf8(bytes: &[u8]) -> bool {
    let is_long = |at: usize| matches!(bytes.get(at..).and_then(next_utf8), Some((_, 3)));
    is_long(0) && is_long(3)
}

/// Whether each run of suspects opens with plain UTF-8 and is valid throughout. This commonest
/// damage needs no search.
fn is_all_plain_utf8(bytes: &[u8]) -> bool {
    let mut runs = bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    runs.all(|run| starts_plain_utf8(run) && str::from_utf8(run).is_ok())
}
