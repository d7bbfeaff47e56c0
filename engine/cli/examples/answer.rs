//! Times what the page's worker does, natively, for `./dev bench` and for profiling.
//!
//! `answer PACKS RUNS OTHER TIMED` reads two encoded requests. It answers `OTHER`, so that the engine forgets
//! its last plan, and then `TIMED`. It prints the seconds of each run as a JSON array.

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, hint};

use planscope_api::Engine;
use planscope_protocol::{Reply, decode, encode};

/// As in the `planscope` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [packs, runs, other, timed] = arguments.as_slice() else {
        return Err("usage: answer PACKS RUNS OTHER TIMED".into());
    };
    let (packs, other, timed) = (Path::new(packs), fs::read(other)?, fs::read(timed)?);
    let mut engine = Engine::default();
    let mut seconds = Vec::new();
    for _ in 0..runs.parse()? {
        serve(&mut engine, packs, &other)?;
        let start = Instant::now();
        serve(&mut engine, packs, &timed)?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    println!("{seconds:?}");
    Ok(())
}

fn serve(engine: &mut Engine, packs: &Path, request: &[u8]) -> Result<(), Box<dyn Error>> {
    let request = decode(request).ok_or("The request is from another version of the page.")?;
    loop {
        let answer = engine.answer(&request);
        hint::black_box(encode(&answer));
        let Reply::NeedPacks(names) = answer.reply else { return Ok(()) };
        for name in names {
            let bytes = fs::read(packs.join(format!("{name}.pack")))?;
            engine.add_pack(bytes).map_err(|error| error.to_string())?;
        }
    }
}
