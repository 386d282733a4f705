//! Finds the likeliest division of a window into correct text and damage.
//!
//! This is Viterbi's algorithm with a beam. One path reads the characters as they are, as Latin
//! text. Each other path, a *lane*, reads their bytes in one charset. Going into a lane costs a
//! lot, so text is repaired only if it reads far better that way; a lane then runs on through
//! ASCII, so that the words of a line vouch for one another.

use std::ops::Range;

use super::units::{Units, byte_of};
use crate::Language;
use crate::candidate::COUNT;
use crate::model::{Cost, Model, State, bits};
use crate::reader::Reader;

/// Going back into the lane that was left last.
const REENTRY: Cost = bits(7);
const EXIT: Cost = bits(1);
/// Damage that touches a correct accented letter.
const TOUCHING: Cost = bits(6);
/// Leaving as it is a character that a named charset claims.
const CLAIMED: Cost = bits(100);
/// The most that a suspect costs when UTF-8 gives it: it may be the next layer of damage.
const LAYER: Cost = bits(8);
const BEAM: Cost = bits(26);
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
    paths: [Path; COUNT],
}

impl Front {
    fn offer(&mut self, lane: usize, path: Path) {
        if self.live & 1 << lane == 0 || path.cost < self.paths[lane].cost {
            self.live |= 1 << lane;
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
        let latin = Model::of(Language::Western);
        let length = units.bytes.len();
        self.finished.clear();
        self.ring.iter_mut().for_each(|front| front.live = 0);
        let mut clean = Path {
            state: latin.start(),
            ..Path::default()
        };
        let mut last_best = 0;
        for at in 0..=length {
            let (look, is_suspect) = units
                .looks
                .get(at)
                .map_or((' ', true), |&c| (c, !c.is_ascii()));
            let before = at.checked_sub(1).map_or(' ', |i| units.looks[i]);
            if is_suspect {
                self.leave_lanes(at, before, lanes, &mut clean, at == length);
            }
            if at == length {
                break;
            }

            // In the middle of a character the best path is not at `at`, but it was a step ago.
            let front = &self.ring[at % RING];
            let costs = front.lanes().map(|lane| front.paths[lane].cost);
            let best = costs.fold(clean.cost, Cost::min);
            let limit = best.min(last_best + bits(8)) + BEAM;
            last_best = best;
            let is_claimed = claimed.get(at) == Some(&true);
            let limit = if claimed.is_empty() { limit } else { Cost::MAX };

            if is_suspect {
                self.enter_lanes(at, before, lanes, clean, limit);
            }
            for lane in self.ring[at % RING].lanes() {
                let mut path = self.ring[at % RING].paths[lane];
                if path.cost <= limit
                    && let Some(length) = advance(&mut lanes[lane], &mut path, units, at)
                {
                    self.ring[(at + length) % RING].offer(lane, path);
                }
            }
            self.ring[at % RING].live = 0;
            clean.cost += latin.step(&mut clean.state, look) + Cost::from(is_claimed) * CLAIMED;
        }

        self.segments.clear();
        let mut next = clean.previous;
        while let Some(segment) = next.map(|index| &self.finished[index as usize]) {
            self.segments.push(segment.clone());
            next = segment.previous;
        }
        self.segments.reverse();
    }

    /// Makes `clean` the best of itself and the paths that leave their lanes at `at`.
    fn leave_lanes(
        &mut self,
        at: usize,
        before: char,
        lanes: &[Lane],
        clean: &mut Path,
        end: bool,
    ) {
        let latin = Model::of(Language::Western);
        if end {
            clean.cost += latin.step(&mut clean.state, ' ');
        }
        let front = &self.ring[at % RING];
        let mut left = None;
        for lane in front.lanes() {
            let mut path = front.paths[lane];
            let state = if path.state.after_ascii && !end {
                latin.resume(before, path.state)
            } else {
                path.cost += lanes[lane].reader.model.step(&mut path.state, ' ');
                path.cost += if end { 0 } else { TOUCHING };
                latin.start()
            };
            if path.cost + EXIT < clean.cost {
                (clean.cost, clean.state) = (path.cost + EXIT, state);
                left = Some(Segment {
                    units: path.start as usize..at,
                    lane,
                    previous: path.previous,
                });
            }
        }
        if let Some(segment) = left {
            clean.previous = Some(self.finished.len() as u32);
            self.finished.push(segment);
        }
    }

    fn enter_lanes(
        &mut self,
        at: usize,
        before: char,
        lanes: &[Lane],
        mut clean: Path,
        limit: Cost,
    ) {
        let last_lane = clean.previous.map(|i| self.finished[i as usize].lane);
        let mut before = before;
        if !clean.state.after_ascii {
            clean.cost += Model::of(Language::Western).step(&mut clean.state, ' ') + TOUCHING;
            before = ' ';
        }
        for (index, lane) in lanes.iter().enumerate() {
            let is_again = last_lane == Some(index);
            let cost = clean.cost
                + if is_again {
                    lane.entry.min(REENTRY)
                } else {
                    lane.entry
                };
            if cost <= limit {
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
}

/// Reads one character in `lane`, and returns how many units it takes.
#[inline]
fn advance(lane: &mut Lane, path: &mut Path, units: &Units, at: usize) -> Option<usize> {
    let model = lane.reader.model;
    if units.bytes[at].is_ascii() {
        path.cost += model.step(&mut path.state, units.looks[at]);
        return Some(1);
    }
    let (c, length) = lane.reader.next(&units.bytes[at..])?;
    let mut cost = model.step(&mut path.state, c);
    if lane.reader.is_utf8() && byte_of(c).is_some() {
        cost = cost.min(LAYER);
    } else if lane.peels {
        return None;
    }
    path.cost += cost;
    Some(length)
}
