//! What must hold for every configuration, tested on the generated ones.

mod blind_spots;
mod edges;
mod facts;
mod planning;
mod samples;
mod schedules;
