//! The replay of a real apply as bars along a clock. Times are milliseconds.

use planscope_protocol::{Job, JobStatus, Play};

pub const SPEEDS: [u32; 5] = [1, 5, 20, 100, 500];
/// A replay starts at the lowest speed that takes no longer than this.
const MAX_REPLAY_MS: u32 = 30_000;

pub fn fitting_speed(duration: u32) -> u32 {
    SPEEDS.into_iter().find(|speed| duration / speed <= MAX_REPLAY_MS).unwrap_or(SPEEDS[SPEEDS.len() - 1])
}

/// Formats a duration: `8 ms`, `2.1 s`, `4 min 05 s` or `1 h 02 min`.
pub fn duration(milliseconds: u32) -> String {
    let seconds = milliseconds / 1000;
    match seconds {
        0 => format!("{milliseconds} ms"),
        1..60 => format!("{seconds}.{} s", milliseconds % 1000 / 100),
        60..3600 => format!("{} min {:02} s", seconds / 60, seconds % 60),
        _ => format!("{} h {:02} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// The nearest time after `time`, or before it, at which something starts or ends.
pub fn next_event(play: &Play, time: u32, forwards: bool) -> u32 {
    let events = play.jobs.iter().flat_map(|job| [job.start, job.end]);
    match forwards {
        true => events.filter(|&event| event > time).min().unwrap_or(play.rounds).min(play.rounds),
        false => events.filter(|&event| event < time).max().unwrap_or(0),
    }
}

/// The jobs to list, in their own order. If there are more than `limit`, those that failed and the longest
/// are kept.
pub fn rows(play: &Play, limit: usize) -> Vec<&Job> {
    let mut ranked: Vec<(usize, &Job)> = play.jobs.iter().enumerate().collect();
    let went_well = |job: &Job| matches!(job.status, JobStatus::Done | JobStatus::Skipped);
    ranked.sort_by_key(|(_, job)| (went_well(job), std::cmp::Reverse(job.end - job.start)));
    ranked.truncate(limit);
    ranked.sort_by_key(|&(index, _)| index);
    ranked.into_iter().map(|(_, job)| job).collect()
}
